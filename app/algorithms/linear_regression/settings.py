from typing import Annotated, Any, Literal

from pydantic import Field

from app.modelling.descent import DescentSettings
from app.modelling.problem import Problem
from app.modelling.settings import NO_NUMBERS, Control, ScaleSetting

LOSS_NAMES = {
    "mean": "mean squared error",
    "half-mean": "half mean squared error",
    "sum": "squared error",
    "half-sum": "half squared error",
}


class LinearSettings(DescentSettings):
    method: Annotated[
        Literal["formula", "gradient-descent"],
        Field(title="Method", description="The formula goes straight to the best line; descent searches for it."),
        Control(
            "front", {"formula": "Formula", "gradient-descent": "Gradient descent"}, resets=("weights", "max_epochs")
        ),
    ] = "formula"
    degree: Annotated[
        int,
        Field(ge=1, le=12, title="Degree", description="Above 1, the powers of each numeric feature are terms too."),
        Control("front", resets=("weights",), sweep=(1, 2, 3, 5, 7, 9)),
    ] = 1
    loss: Annotated[
        Literal["mean", "half-mean", "sum", "half-sum"],
        Field(title="The loss", description="All give the same line, but their gradients differ by a factor."),
        Control("convention", {name: text.capitalize() for name, text in LOSS_NAMES.items()}),
    ] = "mean"
    scale: ScaleSetting = "auto"

    @property
    def descends(self) -> bool:
        """The formula has no use for starting weights, so giving some asks for descent."""
        return self.method == "gradient-descent" or self.weights is not None

    def uses_batches(self, problem: Problem[Any]) -> bool:
        return self.descends and super().uses_batches(problem)

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if not self.descends:
            names = ("learning_rate", "batch_size", "max_epochs", "order", "loss")
            inactive |= dict.fromkeys(names, "the method is the formula, not gradient descent")
        if not problem.numeric_inputs:
            inactive["degree"] = NO_NUMBERS
        return inactive
