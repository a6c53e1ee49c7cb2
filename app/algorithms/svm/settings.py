from typing import Annotated, Any, Literal

from pydantic import Field

from app.modelling.problem import Problem
from app.modelling.settings import (
    ClassifierSettings,
    Control,
    Quantity,
    ScaleSetting,
)

MOST_MOVES = 30


class SvmSettings(ClassifierSettings):
    kernel: Annotated[
        Literal["linear", "rbf", "polynomial"],
        Field(title="Kernel", description="How alike two rows count as. All but the linear one let the street bend."),
        Control("front", {"linear": "Linear", "rbf": "RBF", "polynomial": "Polynomial"}),
    ] = "linear"
    c: Annotated[
        Annotated[float, Field(ge=1e-6, le=1e9)] | Literal["auto"],
        Field(
            title="Cap C",
            description="The hardest that one row may push. A small C gives a wide street with rows inside it. "
            "With auto there is no cap if straight lines separate a small table, and otherwise C is 1.",
        ),
        Control("front", sweep=(0.01, 0.1, 1, 10, 100)),
    ] = "auto"
    gamma: Annotated[
        Annotated[float, Field(gt=0, le=1e6)] | Literal["auto"],
        Field(
            title="Gamma",
            description="For RBF and polynomial kernels: the larger, the more sharply the street can bend. "
            "With auto it is 1 over the sum of the inputs’ variances.",
        ),
        Control(sweep=(0.01, 0.1, 1, 10, 100)),
    ] = "auto"
    degree: Annotated[int, Field(ge=1, le=8, title="Degree", description="The polynomial kernel’s power.")] = 3
    moved: Annotated[
        list[list[Quantity]] | None,
        Field(
            max_length=MOST_MOVES,
            title="Moved rows",
            description="A row’s number, then its new value for each numeric feature, like [[1, 0.5, 2]]. "
            "Dragging a point at the last step sets this.",
        ),
        Control(follows_columns=True),
    ] = None
    scale: ScaleSetting = "auto"

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if self.kernel == "linear":
            inactive["gamma"] = "the kernel is linear"
        if self.kernel != "polynomial":
            inactive["degree"] = "the kernel is not polynomial"
        return inactive


Svm = Problem[SvmSettings]
