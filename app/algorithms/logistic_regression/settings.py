from typing import Annotated, Any, Literal

from pydantic import Field

from app.modelling.descent import DescentSettings
from app.modelling.problem import Problem
from app.modelling.settings import ClassifierSettings, Control, ScaleSetting


class LogisticSettings(DescentSettings, ClassifierSettings):
    method: Annotated[
        Literal["gradient-descent", "newton"],
        Field(title="Method", description="Newton’s method also uses how the loss bends, and needs far fewer steps."),
        Control("front", {"gradient-descent": "Gradient descent", "newton": "Newton"}, resets=("batch_size",)),
    ] = "gradient-descent"
    threshold: Annotated[
        float,
        Field(
            ge=0,
            le=1,
            title="Threshold",
            description="With two classes, the least probability that counts as positive.",
        ),
    ] = 0.5
    l2: Annotated[
        float,
        Field(
            ge=0,
            le=1e6,
            title="L2 penalty",
            description="Adds l2 / 2 × the squared weights, bar the intercept, to the loss.",
        ),
        Control(sweep=(0, 0.001, 0.01, 0.1, 1, 10)),
    ] = 0
    scale: ScaleSetting = "auto"

    def uses_batches(self, problem: Problem[Any]) -> bool:
        return self.method != "newton" and super().uses_batches(problem)

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if self.method == "newton":
            names = ("learning_rate", "batch_size", "order")
            inactive |= dict.fromkeys(names, "the method is Newton’s, not gradient descent")
        if len(problem.target.classes) > 2:
            inactive["threshold"] = "with more than two classes the highest probability wins"
        return inactive
