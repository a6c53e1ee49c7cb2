"""The result of k-means, and how it places a new row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.k_means.anomalies import Anomaly
from app.algorithms.k_means.steps import KMeans, cluster_name, distances_to
from app.arrays import Integers, Matrix, Vector, ties_for_lowest
from app.modelling.distances import nearest
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.trace.step import Step, state


@state
class Clustered(Outcome):
    kind = "done"
    iteration: int
    centroids: Matrix
    sizes: Integers
    error: float
    anomalies: tuple[Anomaly, ...]

    def model(self, problem: KMeans, steps: tuple[Step, ...]) -> Centroids:
        return Centroids(problem, self)


@state
class Measure(Step):
    kind = "distances"
    distances: Vector


@state
class NearestCluster(Answer):
    cluster: int
    distances: Vector
    tied: tuple[int, ...]


@dataclass(frozen=True)
class FarRow:
    row: int  # of the table, counting from 0
    name: str
    cluster: str
    distance: float  # in the units that were clustered, since those decide which rows are farthest


@dataclass(frozen=True)
class KMeansModel:
    features: list[str]
    clusters: list[str]
    centroids: Matrix
    sizes: Integers
    squared_error: float  # in the data's units; the steps' error is in the units that were clustered
    iterations: int
    anomalies: list[FarRow]


@dataclass(frozen=True)
class Centroids:
    problem: KMeans
    result: Clustered

    def predict(self, matrix: Matrix) -> Integers:
        origin = self.problem.matrix[0]
        return nearest((matrix - origin).T, self.result.centroids - origin, self.problem.settings.distance)[0]

    def answer(self, query: Query) -> Iterator[Step]:
        lengths = distances_to(self.problem, query.point, self.result.centroids)
        yield Measure(lengths)
        cluster = int(self.predict(query.point[None])[0])
        tied = tuple(other for other in np.flatnonzero(ties_for_lowest(lengths)).tolist() if other != cluster)
        yield NearestCluster(cluster_name(cluster), None, cluster, lengths, tied)

    def described(self) -> KMeansModel:
        problem, result = self.problem, self.result
        error = result.error
        if problem.scaled:
            gaps = problem.matrix - result.centroids[self.predict(problem.matrix)]
            error = float(np.square(gaps * problem.spreads).sum())
        names = [cluster_name(cluster) for cluster in range(len(result.centroids))]
        centroids = problem.centres + problem.spreads * result.centroids
        anomalies = [
            FarRow(problem.table_row(each.row), problem.row_name(each.row), names[each.cluster], each.distance)
            for each in result.anomalies
        ]
        features = [column.name for column in problem.inputs]
        return KMeansModel(features, names, centroids, result.sizes, error, result.iteration, anomalies)
