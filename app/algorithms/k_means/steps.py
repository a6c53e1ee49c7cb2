"""What each step of k-means records, and how its details follow from that. Clusters and rows count from 0."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from app.algorithms.k_means.clusters import Clusters
from app.algorithms.k_means.settings import KMeansSettings
from app.arrays import Integers, Matrix, Vector, ties_for_lowest
from app.modelling.distances import distances
from app.modelling.problem import Problem, remembered
from app.trace.step import Details, Step, state

KMeans = Problem[KMeansSettings]


def cluster_name(cluster: int) -> str:
    """A to Z, then AA, AB and so on."""
    return (cluster_name(cluster // 26 - 1) if cluster >= 26 else "") + chr(ord("A") + cluster % 26)


@dataclass(frozen=True)
class Grouping:
    labels: Integers
    squared_gaps: Vector


def grouping(problem: KMeans, centroids: Matrix) -> Grouping:
    """The rows grouped by these centroids, as training grouped them."""
    return _grouping(problem, centroids.tobytes())


@remembered
def _grouping(problem: KMeans, key: bytes) -> Grouping:
    centroids = np.frombuffer(key).reshape(-1, len(problem.inputs))
    clusters = Clusters(problem.matrix, centroids, problem.settings.distance)
    return Grouping(clusters.labels, clusters.squared_gaps(centroids))


def distances_to(problem: KMeans, point: Vector, centroids: Matrix) -> Vector:
    return distances(point[:, None], centroids, problem.settings.distance)[:, 0]


def squared_distance_to_nearest(problem: KMeans, centroids: Matrix) -> Vector:
    squares: Vector = np.square(distances(problem.matrix.T, centroids, problem.settings.distance).min(axis=0))
    return squares


@state
class Pick(Step):
    kind = "pick"
    cluster: int
    row: int
    probability: float
    weight: float | None  # with k-means++, the row's squared distance to the nearest centroid so far
    centroids: Matrix


@state
class Start(Step):
    kind = "start"
    centroids: Matrix
    rows: tuple[int, ...] = ()  # empty when the centroids were given
    probabilities: tuple[float, ...] = ()
    seed: int | None = None

    def details(self, problem: KMeans) -> Details:
        def pick(cluster: int) -> Pick:
            row, weight = self.rows[cluster], None
            if cluster and problem.settings.init == "k-means++":
                weight = float(distances_to(problem, problem.matrix[row], self.centroids[:cluster]).min() ** 2)
            return Pick(cluster, row, self.probabilities[cluster], weight, self.centroids[: cluster + 1])

        return Details(len(self.rows), pick)


@state
class AssignRow(Step):
    kind = "assign-row"
    row: int
    distances: Vector
    cluster: int
    was: int | None
    tied: tuple[int, ...]  # later clusters that are just as near
    sizes: Integers  # of the rows assigned so far
    error: float  # likewise

    @property
    def changes(self) -> bool:
        return self.cluster != self.was


@state
class Assign(Step):
    kind = "assign"
    iteration: int
    centroids: Matrix
    grouped_by: Matrix | None  # the centroids of the assignment before
    sizes: Integers
    moved: int
    error: float

    @property
    def changes(self) -> bool:
        return self.moved > 0

    @property
    def is_landmark(self) -> bool:
        return self.iteration <= 2 or not self.moved

    def labels_before(self, problem: KMeans) -> Integers:
        if self.grouped_by is None:
            return np.full(problem.row_count, -1)
        return grouping(problem, self.grouped_by).labels

    def movers(self, problem: KMeans) -> Integers:
        return np.flatnonzero(grouping(problem, self.centroids).labels != self.labels_before(problem))

    def details(self, problem: KMeans) -> Details:
        def assign_row(row: int) -> AssignRow:
            now, was = grouping(problem, self.centroids), int(self.labels_before(problem)[row])
            lengths = distances_to(problem, problem.matrix[row], self.centroids)
            cluster = int(now.labels[row])
            tied = tuple(other for other in np.flatnonzero(ties_for_lowest(lengths)).tolist() if other != cluster)
            sizes = np.bincount(now.labels[: row + 1], minlength=len(self.centroids))
            error = float(now.squared_gaps[: row + 1].sum())
            return AssignRow(row, lengths, cluster, None if was < 0 else was, tied, sizes, error)

        return Details(problem.row_count, assign_row, lambda: self.movers(problem).tolist())


@state
class MoveCentroid(Step):
    kind = "move-centroid"
    cluster: int
    size: int
    centroids: Matrix  # those up to this one have moved


@state
class Update(Step):
    kind = "update"
    iteration: int
    centroids: Matrix
    grouped_by: Matrix
    sizes: Integers
    error: float

    @property
    def changes(self) -> bool:
        return bool(self.shifted())

    @property
    def is_landmark(self) -> bool:
        return self.iteration == 2

    def shifted(self) -> list[int]:
        still = np.isclose(self.centroids, self.grouped_by, rtol=1e-13, atol=0).all(axis=1)
        return np.flatnonzero(~still).tolist()

    def details(self, problem: KMeans) -> Details:
        def move(cluster: int) -> MoveCentroid:
            so_far = np.vstack([self.centroids[: cluster + 1], self.grouped_by[cluster + 1 :]])
            return MoveCentroid(cluster, int(self.sizes[cluster]), so_far)

        return Details(len(self.centroids), move, self.shifted)


@state
class Repair(Step):
    """An empty cluster has no mean, so its centroid is moved onto the row that is worst served."""

    kind = "repair"
    iteration: int
    cluster: int
    row: int
    squared_gap: float
    centroids: Matrix
    grouped_by: Matrix
