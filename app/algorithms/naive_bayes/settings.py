from typing import Annotated, Any, Literal

from pydantic import Field

from app.modelling.problem import Problem
from app.modelling.settings import NO_CATEGORIES, NO_NUMBERS, ClassifierSettings, Control


class NaiveBayesSettings(ClassifierSettings):
    smoothing: Annotated[
        Annotated[float, Field(ge=0, le=1e6)] | Literal["auto"],
        Field(
            title="Smoothing",
            description="What is added to every count of a category. Automatic: plain counts, "
            "but 1 is added for a prediction that would meet a zero.",
        ),
        Control(
            "front",
            {"auto": "Automatic", "0": "None", "0.5": "Add 0.5", "1": "Add 1", "2": "Add 2"},
            sweep=(0, 0.5, 1, 2, 10),
        ),
    ] = "auto"
    variance: Annotated[
        Literal["sample", "population"],
        Field(title="Variance", description="What a class’s squared distances from its mean are divided by."),
        Control("convention", {"sample": "Divides by n − 1", "population": "Divides by n"}),
    ] = "sample"

    @property
    def added(self) -> float:
        """What is added to every count, unless a prediction calls for more."""
        return 0.0 if self.smoothing == "auto" else self.smoothing

    def divisor(self, count: int) -> int:
        """A single row has no sample variance, and is taken to have 0."""
        return max(count - (self.variance == "sample"), 1)

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if all(feature.numeric for feature in problem.features):
            inactive["smoothing"] = NO_CATEGORIES
        if not problem.numeric_inputs:
            inactive["variance"] = NO_NUMBERS
        return inactive
