from typing import Annotated, Any, Literal

from pydantic import Field

from app.modelling.problem import Problem
from app.modelling.settings import Control, DistanceSetting, Quantity, ScaleSetting, Seed, Settings


class KMeansSettings(Settings):
    k: Annotated[
        int | None,
        Field(ge=1, title="Clusters", description="How many clusters to find: 3, or one for each given centroid."),
        Control("front", resets=("centroids",), sweep=(2, 3, 4, 5, 6, 8)),
    ] = None
    init: Annotated[
        Literal["random", "k-means++"],
        Field(title="Start", description="How the starting centroids are drawn from the rows."),
        Control(
            "front",
            {"random": "Random rows", "k-means++": "k-means++"},
            resets=("centroids",),
            overruled_by=("centroids", "Placed by hand"),
        ),
    ] = "random"
    seed: Annotated[
        Seed | None,
        Field(title="Seed", description="Decides the draw. By default, whichever of the first ten seeds ends best."),
        Control(resets=("centroids",), sweep=(0, 1, 2, 3, 4, 5)),
    ] = None
    centroids: Annotated[
        list[list[Quantity]] | None,
        Field(min_length=1, title="Starting centroids", description="In the data’s units, like [[1, 1], [7, 10]]."),
        Control(follows_columns=True),
    ] = None
    max_iterations: Annotated[
        int, Field(ge=1, le=1000, title="Most iterations", description="Iteration 1 is the start and first assignment.")
    ] = 300
    anomalies: Annotated[
        int,
        Field(ge=0, le=20, title="Anomalies", description="How many of the rows farthest from their centroid to mark."),
    ] = 2
    distance: DistanceSetting = "euclidean"
    scale: ScaleSetting = "auto"

    @property
    def clusters(self) -> int:
        return self.k or (len(self.centroids) if self.centroids else 3)

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if self.centroids:
            inactive |= dict.fromkeys(("init", "seed"), "the starting centroids are given")
        return inactive
