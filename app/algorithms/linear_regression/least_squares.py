"""The squared error of a weighted sum: as something to descend, and solved outright."""

import numpy as np

from app.algorithms.linear_regression.terms import Linear, design_of
from app.arrays import Matrix, Vector, mean_of
from app.lazy import cached_property
from app.modelling.descent import Epoch
from app.modelling.linear import LinearObjective
from app.modelling.problem import remembered
from app.trace.step import Stopped

CLOSE_ENOUGH = 1e-6  # of the target's spread
BLOCK_ROWS = 2000


def condensed(table: Matrix) -> Matrix:
    """A few rows with the same sums of products as all of these, and so the same squared errors (QR's R)."""
    if len(table) > BLOCK_ROWS >= 4 * table.shape[1]:  # blocks stay in the processor's cache
        table = np.vstack([condensed(table[start : start + BLOCK_ROWS]) for start in range(0, len(table), BLOCK_ROWS)])
    return np.asarray(np.linalg.qr(table, mode="r"))


class SquaredError(LinearObjective):
    def __init__(self, problem: Linear) -> None:
        super().__init__(design_of(problem), problem.target.values[:, None])
        self.halved, self.averaged = "half" in problem.settings.loss, "mean" in problem.settings.loss

    def factor(self, rows: int) -> float:
        return (1 if self.halved else 2) / (rows if self.averaged else 1)

    @cached_property
    def _condensed(self) -> tuple[Matrix, Matrix, float]:
        level = mean_of(self.targets[:, 0])  # taken out first, which keeps the digits of a target far from zero
        few = condensed(np.hstack([self.inputs, self.targets - level]))
        return few[:, :-1].copy(), few[:, -1:].copy(), level

    def evaluate(self, weights: Vector) -> tuple[float, Vector]:
        inputs, targets, level = self._condensed
        lowered = weights.copy()
        lowered[0] -= level
        errors = self.scores(lowered, inputs) - targets
        loss = float(np.vdot(errors, errors)) * self.factor(self.row_count) / 2
        return loss, self.gradient_of(errors, inputs, weights, self.row_count)

    def work(self, in_batches: bool) -> int:
        return super().work(in_batches) if in_batches else self.width**2

    @cached_property
    def _flat_enough(self) -> float:
        """No weight is farther from its best than the steepness over the gentlest curvature."""
        size = float(self.targets.std()) or abs(float(self.targets[0, 0]))
        return CLOSE_ENOUGH * size * self.curvatures[0] * self.factor(self.row_count) * self.row_count

    def reason_to_stop(self, epoch: Epoch, is_last: bool) -> Stopped | None:
        if epoch.steepness > self._flat_enough:
            return None
        return Stopped("converged", "The gradient has all but vanished, so the weights are at the bottom of the bowl.")


@remembered
def centred(problem: Linear) -> tuple[Vector, Matrix]:
    """The means of each term and of the target, and those columns less their means."""
    columns = np.vstack([design_of(problem).T[1:], problem.target.values])
    means = np.array([mean_of(column) for column in columns])
    columns -= means[:, None]
    return means, columns.T


@remembered
def best_slopes(problem: Linear) -> tuple[Vector, bool]:
    """And whether no others fit as well. Centring, and QR in place of the sums, keep every digit that the data has."""
    few = condensed(centred(problem)[1])
    lengths = np.linalg.norm(few, axis=0)
    lengths[lengths == 0] = 1
    slopes, _, rank, _ = np.linalg.lstsq(few[:, :-1] / lengths[:-1], few[:, -1], rcond=1e-12)
    slopes[np.abs(slopes) < 1e-14 * lengths[-1]] = 0
    return slopes / lengths[:-1], bool(rank == len(slopes))


def best_weights(problem: Linear) -> Vector:
    means, slopes = centred(problem)[0], best_slopes(problem)[0]
    intercept = means[-1] - means[:-1] @ slopes  # the best fit passes through the means
    return np.array([intercept if abs(intercept) > 1e-13 * abs(means[-1]) else 0, *slopes])
