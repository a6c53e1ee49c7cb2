from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from app.modelling.problem import Problem
from app.modelling.settings import NO_CATEGORIES, ClassifierSettings, Control

CriterionName = Literal["entropy", "gain-ratio", "gini", "variance"]
DEEPEST = 250


class TreeSettings(ClassifierSettings):
    criterion: Annotated[
        CriterionName,
        Field(title="Measure", description="How a split is scored. A regression tree always uses variance."),
        Control(
            "front",
            {"entropy": "Information gain", "gain-ratio": "Gain ratio", "gini": "Gini", "variance": "Variance"},
            follows_columns=True,
        ),
    ] = "entropy"
    max_depth: Annotated[
        Annotated[int, Field(ge=0, le=DEEPEST)] | Literal["auto", "none"],
        BeforeValidator(lambda depth: "none" if depth is None else depth),
        Field(title="Depth", description="The most questions on any path. Automatic: no limit up to 200 rows, then 5."),
        Control(
            "front",
            {"auto": "Automatic", "none": "No limit"} | {str(n): str(n) for n in (1, 2, 3, 4, 5, 6, 8, 10)},
            sweep=(1, 2, 3, 4, 6, 8, 12),
        ),
    ] = "auto"
    min_rows: Annotated[
        int,
        Field(ge=1, le=10**9, title="Fewest rows in a branch", description="A split that leaves fewer is not tried."),
        Control(sweep=(1, 2, 5, 10, 20)),
    ] = 1
    min_gain: Annotated[
        float, Field(ge=0, title="Least gain", description="A node whose best split scores less becomes a leaf.")
    ] = 0
    categorical_splits: Annotated[
        Literal["multiway", "binary"],
        Field(title="Splits on categories", description="ID3 gives each category a branch; CART makes two branches."),
        Control("convention", {"multiway": "A branch for each category", "binary": "One category against the rest"}),
    ] = "multiway"

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if all(feature.numeric for feature in problem.features):
            inactive["categorical_splits"] = NO_CATEGORIES
        return inactive
