"""What is recorded for each k, and how each row's turn at being left out follows from that. Rows count from 0."""

import math

import numpy as np

from app.algorithms.k_nearest_neighbours.search import nearest_rows
from app.algorithms.k_nearest_neighbours.settings import Knn, chosen_k
from app.algorithms.k_nearest_neighbours.vote import Neighbours, decide, distances_from, misses, neighbours_among
from app.arrays import Integers, Vector, sampled
from app.modelling.problem import remembered
from app.modelling.sample import SAMPLE_SIZE
from app.tables.table import Cell
from app.trace.step import Details, Step, state

MOST_PAIRS = SAMPLE_SIZE**2
FEWEST_TESTED = 100


@state
class Remember(Step):
    kind = "remember"
    rows: int
    inputs: int


@state
class LeaveOut(Step):
    kind = "leave-out"
    k: int
    row: int
    neighbours: Neighbours
    value: Cell  # what they say
    miss: float | None  # that less the row's own number
    is_right: bool | None  # for a class
    tested: int  # this and the next two are totals so far
    right: int | None
    squared_error: float | None

    @property
    def changes(self) -> bool:
        """Nothing is ever altered, so the rows worth skipping to are those that their neighbours get wrong."""
        return self.is_right is False or bool(self.miss)


@state
class TryK(Step):
    kind = "try-k"
    k: int
    tested: int  # how many rows were left out in turn
    right: int | None  # for classes
    squared_error: float | None  # for numbers

    @property
    def score(self) -> float:
        """The share that is right, or the root of the mean squared miss."""
        return (
            self.right / self.tested if self.right is not None else math.sqrt((self.squared_error or 0) / self.tested)
        )

    @property
    def error(self) -> float:
        """The less the better: how many rows are wrong, or the score of numbers."""
        return self.score if self.right is None else self.tested - self.right

    def details(self, problem: Knn) -> Details:
        if not self.tested:
            return Details.of(())
        return Details(
            self.tested,
            lambda turn: self.leave_out(problem, turn),
            lambda: np.flatnonzero(left_out_misses(problem, self.k)).tolist(),
        )

    def leave_out(self, problem: Knn, turn: int) -> LeaveOut:
        row, classes = int(tested_rows(problem)[turn]), problem.target.classes
        lengths = distances_from(problem, problem.matrix[row])
        lengths[row] = np.inf
        neighbours = neighbours_among(lengths, others_nearest(problem)[turn, : self.k])
        said, so_far = float(left_out_answers(problem, self.k)[turn]), left_out_misses(problem, self.k)[: turn + 1]
        miss, running = float(so_far[-1]), totals(problem, so_far)
        if classes:
            return LeaveOut(self.k, row, neighbours, classes[int(said)], None, not miss, turn + 1, *running)
        return LeaveOut(self.k, row, neighbours, said, miss, None, turn + 1, *running)


def totals(problem: Knn, missed_by: Vector) -> tuple[int | None, float | None]:
    """How many classes are right, or the squared error of numbers."""
    return (int((missed_by == 0).sum()), None) if problem.target.classes else (None, float(missed_by @ missed_by))


@remembered
def tested_rows(problem: Knn) -> Integers:
    """Each is measured against every other row, so the longer the table, the fewer are tested. All are drawn."""
    count = max(MOST_PAIRS // problem.row_count, FEWEST_TESTED) if problem.row_count > 1 else 0
    return sampled(problem.row_count, count)


@remembered
def others_nearest(problem: Knn) -> Integers:
    """Each tested row's neighbours but for itself. One search serves every k, as a smaller one takes the first few."""
    rows, count = tested_rows(problem), min(chosen_k(problem) + 1, problem.row_count)
    found, _ = nearest_rows(problem.matrix, problem.matrix[rows], count, problem.settings.distance)
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last, axis=1)[:, :-1]


@remembered
def left_out_answers(problem: Knn, k: int) -> Vector:
    return decide(problem.target, others_nearest(problem)[:, :k]) if problem.row_count > 1 else np.empty(0)


def left_out_misses(problem: Knn, k: int) -> Vector:
    return misses(problem.target, tested_rows(problem), left_out_answers(problem, k))
