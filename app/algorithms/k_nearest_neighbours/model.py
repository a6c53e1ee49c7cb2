"""The remembered rows, and how they answer: measure, rank, and vote or take the mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.k_nearest_neighbours.search import nearest_rows
from app.algorithms.k_nearest_neighbours.settings import Knn
from app.algorithms.k_nearest_neighbours.vote import Neighbours, count_votes, decide, distances_from, neighbours_among
from app.arrays import Integers, Matrix, Vector
from app.modelling.distances import Metric, distances
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell
from app.trace.step import Details, Step, state


@state
class Ready(Outcome):
    kind = "done"
    k: int

    def model(self, problem: Knn, steps: tuple[Step, ...]) -> Memory:
        return Memory(problem, self.k)


@state
class MeasureRow(Step):
    kind = "distance"
    row: int
    distance: float
    measured: int  # rows so far


@state
class MeasureAll(Step):
    kind = "distances"
    point: Vector
    measured: int

    def details(self, problem: Knn) -> Details:
        return Details(self.measured, lambda row: self.measure(problem, row))

    def measure(self, problem: Knn, row: int) -> MeasureRow:
        length = distances(problem.matrix[row, :, None], self.point[None], problem.settings.distance)
        return MeasureRow(row, length.item(), row + 1)


@state
class Rank(Step):
    kind = "rank"
    neighbours: Neighbours


@state
class Verdict(Answer):
    neighbours: Neighbours
    votes: Integers | None  # for each class


@dataclass(frozen=True)
class NeighboursModel:
    features: list[str]
    classes: list[Cell]  # none for regression
    k: int
    distance: Metric
    rows: int
    spreads: Vector  # what a gap in each feature is divided by: 1 unless standardised


@dataclass(frozen=True)
class Memory:
    problem: Knn
    k: int

    def nearest(self, matrix: Matrix) -> Integers:
        return nearest_rows(self.problem.matrix, matrix, self.k, self.problem.settings.distance)[0]

    def predict(self, matrix: Matrix) -> Integers | Vector:
        decided = decide(self.problem.target, self.nearest(matrix))
        return decided.astype(np.intp) if self.problem.target.classes else decided

    def probabilities(self, matrix: Matrix) -> Matrix:
        return count_votes(self.problem.target, self.nearest(matrix)) / self.k

    def answer(self, query: Query) -> Iterator[Step]:
        problem, target = self.problem, self.problem.target
        yield MeasureAll(query.point, problem.row_count)
        nearest = self.nearest(query.point[None])
        neighbours = neighbours_among(distances_from(problem, query.point), nearest[0])
        yield Rank(neighbours)
        decided = decide(target, nearest).item()
        if target.classes:
            votes = count_votes(target, nearest)[0]
            shares = dict(zip(target.labels, (votes / self.k).tolist(), strict=True))
            yield Verdict(target.classes[int(decided)], shares, neighbours, votes)
        else:
            yield Verdict(decided, None, neighbours, None)

    def described(self) -> NeighboursModel:
        problem = self.problem
        names, classes = [column.name for column in problem.inputs], list(problem.target.classes)
        return NeighboursModel(names, classes, self.k, problem.settings.distance, problem.row_count, problem.spreads)
