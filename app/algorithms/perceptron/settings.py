from typing import Annotated, Any, Literal

from pydantic import Field

from app.modelling.problem import Problem
from app.modelling.settings import (
    ClassifierSettings,
    Control,
    Quantity,
    ScaleSetting,
)


class PerceptronSettings(ClassifierSettings):
    learning_rate: Annotated[
        float,
        Field(gt=0, le=1e6, title="Rate", description="How much of each correction is added to the weights."),
        Control("front", sweep=(0.1, 0.5, 1, 2)),
    ] = 1
    weights: Annotated[
        list[Quantity] | None,
        Field(
            min_length=1,
            title="Starting weights",
            description="Bias first, in the data’s units, like [-1, 0.5, 0.5]. Zeros if not given.",
        ),
        Control(follows_columns=True),
    ] = None
    max_epochs: Annotated[
        int | None,
        Field(
            ge=0,
            le=10_000,
            title="Most epochs",
            description="Passes over the table: by default 300, or fewer if it is large. 0 trains nothing.",
        ),
    ] = None
    order: Annotated[
        Literal["table", "shuffled"],
        Field(
            title="Order of the rows", description="Shuffling once, before training, helps on a table sorted by class."
        ),
        Control(options={"table": "As in the table", "shuffled": "Shuffled"}),
    ] = "table"
    outputs: Annotated[
        Literal["0-1", "plus-minus"],
        Field(title="Outputs", description="The numbers that stand for the two classes."),
        Control("convention", {"0-1": "0 and 1", "plus-minus": "−1 and +1"}),
    ] = "0-1"
    at_zero: Annotated[
        Literal["positive", "negative", "mistake"],
        Field(title="A score of exactly 0", description="What becomes of a row that lies on the line."),
        Control("convention", {"positive": "Is positive", "negative": "Is negative", "mistake": "Is always a mistake"}),
    ] = "positive"
    update: Annotated[
        Literal["difference", "sign"],
        Field(title="The error", description="With outputs −1 and +1 the difference is ±2, and some books use ±1."),
        Control("convention", {"difference": "Is target − output", "sign": "Is just its sign"}),
    ] = "difference"
    scale: ScaleSetting = "auto"

    @property
    def low(self) -> int:
        """The output that stands for the negative class."""
        return 0 if self.outputs == "0-1" else -1

    @property
    def error_size(self) -> int:
        return 1 - self.low if self.update == "difference" else 1

    def is_training_random(self, problem: Problem[Any]) -> bool:
        return self.order == "shuffled"

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if self.outputs == "0-1":
            inactive["update"] = "with outputs 0 and 1 the difference is its own sign"
        return inactive
