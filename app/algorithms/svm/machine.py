"""One class against one other: the rows that take part, and the street that their pushes make.

A row's push is its multiplier α, and its side y is +1 or −1. The solver works with the signed push, y × α.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from app.algorithms.svm.kernels import Kernel, kernel_of
from app.algorithms.svm.moves import placed
from app.algorithms.svm.settings import Svm
from app.arrays import TOLERANCE, Integers, Mask, Matrix, Vector
from app.lazy import cached_property
from app.modelling.problem import remembered

CLOSE_ENOUGH = 1e-3  # the disagreement at which sweeps stop, as in LIBSVM


@dataclass(frozen=True)
class Contest:
    positive: int
    negative: int
    c: float | None  # None for no cap: a hard margin


@dataclass(frozen=True, eq=False)
class Machine:
    contest: Contest
    support: Integers  # the rows whose multiplier is not 0
    multipliers: Vector
    bias: float
    weights: Vector | None  # with the linear kernel; bias first
    level: Annotated[float, Field(exclude=True)]  # the bias when rows are measured from the kernel's origin

    @property
    def width(self) -> float | None:
        """From kerb to kerb. A bent street has no one width, nor has one whose pushes cancel out."""
        length = 0 if self.weights is None else float(np.linalg.norm(self.weights[1:]))
        return 2 / length if length else None

    def sides(self, problem: Svm, rows: Integers) -> Vector:
        return np.where(problem.target.codes[rows] == self.contest.positive, 1.0, -1.0)

    def signed(self, problem: Svm) -> Vector:
        return self.multipliers * self.sides(problem, self.support)

    def push_of(self, row: int) -> float:
        return float(self.multipliers[self.support == row].sum())

    def scores(self, problem: Svm, points: Matrix) -> Vector:
        kernel = kernel_of(problem)
        if self.weights is not None:
            return snapped((points - kernel.origin) @ self.weights[1:] + self.level)
        return snapped(kernel.sums(points, placed(problem).matrix[self.support], self.signed(problem)) + self.level)

    def clearances(self, problem: Svm, rows: Integers) -> Vector:
        """Side × score: 1 on the row's own kerb, less inside the street, and negative on the wrong side."""
        return self.sides(problem, rows) * self.scores(problem, placed(problem).matrix[rows]) + 0.0


def violates(clearances: Vector) -> Mask:
    return clearances < 1 - CLOSE_ENOUGH


def snapped(scores: Vector) -> Vector:
    """A row that is on the line or on a kerb, but for rounding, is exactly on it."""
    whole = np.round(scores) + 0.0
    return np.where(np.abs(scores - whole) <= TOLERANCE, whole, scores)


def tidied(values: Vector) -> Vector:
    """As on paper: a value within rounding of a short decimal is that decimal."""
    short = np.array([float(f"{value:.6g}") for value in values.tolist()])
    return np.where(np.abs(values - short) <= 1e-12 * np.abs(values), short, values) + 0.0


@dataclass(frozen=True, eq=False)
class Arena:
    """A contest's rows. Vectors here have an entry for each of them, in this order."""

    contest: Contest
    kernel: Kernel
    rows: Integers
    points: Matrix
    sides: Vector

    @cached_property
    def bounds(self) -> tuple[Vector, Vector]:
        """The least and the most that each signed push may be."""
        cap = self.contest.c or np.inf
        return np.where(self.sides > 0, 0, -cap), np.where(self.sides > 0, cap, 0)

    def pushes_of(self, machine: Machine | None) -> Vector:
        pushes = np.zeros(len(self.rows))
        if machine:
            places = np.searchsorted(self.rows, machine.support)
            pushes[places] = machine.multipliers * self.sides[places]
        return pushes

    def wishes(self, pushes: Vector) -> Vector:
        """For each row, the level that would put it exactly on its own kerb."""
        used = np.flatnonzero(pushes)
        return self.sides - self.kernel.sums(self.points, self.points[used], pushes[used])

    def extremes(self, pushes: Vector, wishes: Vector) -> tuple[float, float]:
        """The highest wish among rows whose signed push can rise, and the lowest among those whose can fall."""
        least, most = self.bounds
        return float(wishes[pushes < most].max()), float(wishes[pushes > least].min())

    def disagreement(self, pushes: Vector, wishes: Vector) -> float:
        """It is 0 exactly when the optimality (KKT) conditions hold."""
        highest, lowest = self.extremes(pushes, wishes)
        return highest - lowest if highest - lowest > TOLERANCE else 0.0

    def free(self, pushes: Vector) -> Integers:
        """The rows that push, but not as hard as they may. They belong exactly on a kerb."""
        least, most = self.bounds
        return np.flatnonzero((least < pushes) & (pushes < most))

    def slopes(self, pushes: Vector) -> Vector:
        used = np.flatnonzero(pushes)
        offsets = self.points[used] - self.kernel.origin
        slopes = pushes[used] @ offsets
        return tidied(np.where(np.abs(slopes) > 1e-14 * (np.abs(pushes[used]) @ np.abs(offsets)), slopes, 0))

    def machine(self, pushes: Vector, wishes: Vector) -> Machine:
        used, free = np.flatnonzero(pushes), self.free(pushes)
        wanted = wishes[free].mean() if len(free) else sum(self.extremes(pushes, wishes)) / 2
        bias = level = float(tidied(snapped(np.array([wanted])))[0])
        weights = None
        if self.kernel.name == "linear":
            slopes = self.slopes(pushes)
            bias = float(snapped(np.array([level - slopes @ self.kernel.origin]))[0])
            weights = np.array([bias, *slopes])
        return Machine(self.contest, self.rows[used], np.abs(pushes[used]), bias, weights, level)


def rows_in(problem: Svm, contest: Contest) -> Integers:
    codes = problem.target.codes
    return np.flatnonzero((codes == contest.positive) | (codes == contest.negative))


def arena_of(problem: Svm, contest: Contest) -> Arena:
    rows = rows_in(problem, contest)
    sides = np.where(problem.target.codes[rows] == contest.positive, 1.0, -1.0)
    return Arena(contest, kernel_of(problem), rows, placed(problem).matrix[rows], sides)


@remembered
def standings(problem: Svm, machine: Machine) -> tuple[Integers, Vector]:
    """The contest's rows, and the clearance of each."""
    rows = rows_in(problem, machine.contest)
    return rows, machine.clearances(problem, rows)
