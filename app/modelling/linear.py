"""What linear and logistic regression have in common: a weighted sum per row, and a gradient of Σ error × input."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from app.arrays import Integers, Matrix, Vector
from app.errors import Refusal
from app.lazy import cached_property
from app.modelling.descent import curvatures
from app.trace.step import Step, state
from app.words import listed


@state
class RowError(Step):
    """One row under the current weights. Each vector has one entry, or with softmax one for each class."""

    kind = "row"
    row: int
    scores: Vector
    predictions: Vector
    errors: Vector  # prediction − target

    @property
    def changes(self) -> bool:
        return False


class LinearObjective:
    """The weights are flat: one set, intercept first, for each column of `targets`."""

    steepest_link = 1.0  # how fast a prediction can change with its score

    def __init__(self, inputs: Matrix, targets: Matrix, l2: float = 0) -> None:
        self.inputs, self.targets, self.l2 = inputs, np.asfortranarray(targets), l2
        self.row_count, self.width = len(inputs), len(inputs.T)
        self.penalties = np.tile(np.arange(self.width) > 0, targets.shape[1]) * l2  # the intercept goes free

    def link(self, scores: Matrix) -> Matrix:
        """From scores to predictions."""
        return scores

    def factor(self, rows: int) -> float:
        """What Σ error × input is multiplied by in the gradient."""
        return 1 / rows

    def scores(self, weights: Vector, inputs: Matrix) -> Matrix:
        scores: Matrix = weights.reshape(-1, self.width).dot(inputs.T).T  # stored class by class, where sums are quick
        return scores

    def errors(self, weights: Vector, rows: Integers) -> Matrix:
        return self.link(self.scores(weights, self.inputs[rows])) - self.targets[rows]

    def gradients(self, rows: Integers, size: int) -> Iterator[Callable[[Vector], Vector]]:
        inputs, targets = self.inputs[rows], self.targets[rows]  # gathered once, so that a batch is a mere slice
        for start in range(0, len(rows), size):
            yield partial(self._batch_gradient, inputs[start : start + size], targets[start : start + size])

    def _batch_gradient(self, inputs: Matrix, targets: Matrix, weights: Vector) -> Vector:
        return self.gradient_of(self.link(self.scores(weights, inputs)) - targets, inputs, weights, len(inputs))

    def gradient_of(self, errors: Matrix, inputs: Matrix, weights: Vector, rows: int) -> Vector:
        gradient: Vector = errors.T.dot(inputs).ravel() * self.factor(rows)
        return gradient + self.penalties * weights if self.l2 else gradient

    def row_step(self, weights: Vector, row: int) -> RowError:
        scores = self.scores(weights, self.inputs[[row]])
        predictions = self.link(scores)[0]
        return RowError(row, scores[0], predictions, predictions - self.targets[row])

    def work(self, in_batches: bool) -> int:
        return self.row_count * (self.width + 20) * len(self.targets.T)

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        return curvatures(self.inputs)

    def suggested_rate(self, batch_size: int) -> float:
        """Well under the 2 / curvature at which updates overshoot, and slow enough on easy data to be watched."""
        bend = self.steepest_link * self.factor(batch_size)
        gentlest, sharpest = (bend * batch_size * curvature + self.l2 for curvature in self.curvatures)
        if batch_size < self.row_count:  # a batch with one far-out row bends more than the table does
            sharpest = 8 * (sharpest + bend * float(np.einsum("ij,ij->i", self.inputs, self.inputs).max()))
        return min(1.8 / sharpest, 0.2 / (gentlest * self.steepest_link**0.5))


def given_weights(given: list[float] | None, names: list[str]) -> Vector:
    """Zeros, unless some are given."""
    if given and len(given) != len(names):
        raise Refusal(f"Give {len(names)} starting weights, for {listed(names)}.", "weights")
    return np.array(given or [0] * len(names), dtype=float)
