from typing import Annotated

from pydantic import Field

from app.modelling.problem import Problem
from app.modelling.settings import ClassifierSettings, Control, DistanceSetting, ScaleSetting

USUAL_K = 3


class NeighboursSettings(ClassifierSettings):
    k: Annotated[
        int | None,
        Field(ge=1, title="Neighbours", description="k, the number of rows that have a say: 3, or all of fewer rows."),
        Control("front", sweep=(1, 3, 5, 9, 15, 25, 45)),
    ] = None
    distance: DistanceSetting = "euclidean"
    scale: ScaleSetting = "auto"


Knn = Problem[NeighboursSettings]


def chosen_k(problem: Knn) -> int:
    return problem.settings.k or min(USUAL_K, problem.row_count)
