"""What each step of PCA records, and how its details follow. Inputs, rows and components count from 0.

A step about one row has no `row` when that is the row to predict.
"""

from __future__ import annotations

import math

import numpy as np

from app.algorithms.pca.analysis import Analysis, Pca, analysis_of
from app.algorithms.pca.directions import without_noise
from app.arrays import Matrix, Vector
from app.modelling.problem import remembered
from app.trace.step import NO_DETAILS, Details, Step, state

TURNS, DEGREES_A_TURN = 12, 15


@state
class Mean(Step):
    kind = "mean"
    input: int
    mean: float


@state
class CentreRow(Step):
    kind = "centre-row"
    row: int | None
    means: Vector
    centred: Vector


@state
class Centre(Step):
    kind = "centre"
    means: Vector

    def details(self, problem: Pca) -> Details:
        def make(index: int) -> Step:
            if (row := index - len(self.means)) < 0:
                return Mean(index, float(self.means[index]))
            return CentreRow(row, self.means, problem.matrix[row] - self.means)

        return Details(len(self.means) + problem.row_count, make)


def centred_column(problem: Pca, index: int) -> Vector:
    centred: Vector = problem.matrix[:, index] - analysis_of(problem).means[index]
    return centred


@state
class Product(Step):
    kind = "product"
    row: int
    product: float
    total: float  # of the rows so far


@state
class Entry(Step):
    kind = "entry"
    first: int
    second: int
    total: float  # of the rows' products
    value: float
    variances: Vector  # the diagonal so far

    def details(self, problem: Pca) -> Details:
        def make(row: int) -> Product:
            products = (centred_column(problem, self.first) * centred_column(problem, self.second))[: row + 1]
            total = without_noise(products.sum(), np.abs(products).sum())
            return Product(row, float(products[-1]) + 0.0, float(total))

        return Details(problem.row_count, make)


@state
class Covariance(Step):
    kind = "covariance"
    variances: Vector
    covariance: Matrix

    def details(self, problem: Pca) -> Details:
        """The matrix is symmetric, so only the entries up to the diagonal are worked out, line by line."""

        def make(index: int) -> Entry:
            first = (math.isqrt(8 * index + 1) - 1) // 2
            second = index - first * (first + 1) // 2
            value = float(self.covariance[first, second])
            return Entry(
                first, second, value * (problem.row_count - 1), value, self.variances[: first + (first == second)]
            )

        return Details(math.comb(len(self.variances) + 1, 2), make, nested=True)


@state
class Turn(Step):
    """A trial direction. It is there to show why the eigenvector is best, and plays no part in finding it."""

    kind = "turn"
    component: int
    degrees: int
    direction: Vector
    variance: float


@state
class Check(Step):
    """One line of C v = λ v."""

    kind = "check"
    component: int
    input: int
    multiplied: float  # by the covariance matrix
    stretched: float  # by the variance


def turning_plane(analysis: Analysis, component: int) -> Matrix:
    """Two directions between which a trial line turns: the table's own two columns, or this component and the next."""
    return np.eye(2) if len(analysis.means) == 2 else analysis.directions[component : component + 2]


def turn(analysis: Analysis, component: int, degrees: int) -> Turn:
    angle, plane = math.radians(degrees), turning_plane(analysis, component)
    direction = without_noise(np.array([math.cos(angle), math.sin(angle)]) @ plane, 0.01)
    size = np.abs(direction) @ np.abs(analysis.covariance) @ np.abs(direction)
    return Turn(component, degrees, direction, float(without_noise(direction @ analysis.covariance @ direction, size)))


def first_angle(analysis: Analysis) -> int:
    return 0 if len(analysis.means) == 2 else -90


@state
class Direction(Step):
    kind = "direction"
    component: int
    direction: Vector
    variance: float
    share: float

    @property
    def is_landmark(self) -> bool:
        return self.component < 2

    def details(self, problem: Pca) -> Details:
        analysis = analysis_of(problem)
        turns = TURNS * (self.component + 1 < len(self.direction) and self.variance > 0)

        def make(index: int) -> Step:
            if index < turns:
                return turn(analysis, self.component, first_angle(analysis) + index * DEGREES_A_TURN)
            return self.check(analysis, index - turns)

        return Details(turns + len(self.direction), make, landmarks=range(turns * (len(self.direction) == 2)) or [0])

    def check(self, analysis: Analysis, index: int) -> Check:
        line = analysis.covariance[index]
        multiplied = without_noise(line @ self.direction, np.abs(line) @ np.abs(self.direction))
        return Check(self.component, index, float(multiplied), float(self.variance * self.direction[index]) + 0.0)


@remembered
def all_scores(problem: Pca) -> Matrix:
    return analysis_of(problem).scores(problem.matrix)


@remembered
def squared_errors(problem: Pca) -> Vector:
    errors: Vector = np.square(analysis_of(problem).misses(problem.matrix, all_scores(problem))).sum(axis=1)
    return errors


@state
class ProjectRow(Step):
    kind = "project-row"
    row: int | None
    scores: Vector
    squares: float | None = None  # of all the scores so far


@state
class Project(Step):
    kind = "project"
    squares: float  # of all the scores: n − 1 times the variance kept

    @property
    def is_landmark(self) -> bool:
        return True

    def details(self, problem: Pca) -> Details:
        def make(row: int) -> ProjectRow:
            scores = all_scores(problem)[: row + 1]
            return ProjectRow(row, scores[-1], float(np.einsum("ij,ij->", scores, scores)))

        return Details(problem.row_count, make)


@state
class AddComponent(Step):
    kind = "add-component"
    scores: Vector  # those used so far
    rebuilt: Vector
    error: float


@state
class RebuildRow(Step):
    kind = "rebuild-row"
    row: int | None
    point: Vector
    scores: Vector
    rebuilt: Vector
    error: float
    total_error: float | None = None  # of the rows so far

    def details(self, problem: Pca) -> Details:
        def make(component: int) -> AddComponent:
            partial = rebuild_row(analysis_of(problem), self.point, self.scores[: component + 1])
            return AddComponent(partial.scores, partial.rebuilt, partial.error)

        return Details(len(self.scores), make) if self.row is None else NO_DETAILS


def rebuild_row(
    analysis: Analysis, point: Vector, scores: Vector, row: int | None = None, total: float | None = None
) -> RebuildRow:
    error = float(np.square(analysis.misses(point, scores)).sum())
    return RebuildRow(row, point, scores, analysis.rebuilt(scores), error, total)


@state
class Rebuild(Step):
    kind = "rebuild"
    total_error: float

    def details(self, problem: Pca) -> Details:
        def make(row: int) -> RebuildRow:
            total = float(squared_errors(problem)[: row + 1].sum())
            return rebuild_row(analysis_of(problem), problem.matrix[row], all_scores(problem)[row], row, total)

        return Details(problem.row_count, make)
