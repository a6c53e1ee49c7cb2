"""The loss of a network on some rows, as gradient descent needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from app.algorithms.neural_network.design import Design, Neural
from app.algorithms.neural_network.network import Pass, parts_of
from app.arrays import Integers, Matrix, Vector
from app.lazy import cached_property
from app.modelling.descent import Epoch
from app.trace.step import Stopped

CLOSE, CLOSE_IN_SQUARES = 0.02, 0.002  # the share of the loss of guessing that counts as none
RATES = {"adam": 0.015, "momentum": 0.05, "sgd": 0.3}


class NetworkLoss:
    def __init__(self, design: Design, rows: Neural) -> None:
        self.design, self.network, self.settings = design, design.network, design.problem.settings
        self.inputs, self.targets = design.inputs(rows.matrix), design.targets(rows)
        self.row_count = rows.row_count
        self.penalised = np.where(self.network.is_bias, 0.0, 1.0)
        self.trained = np.maximum(self.penalised, self.settings.train_biases)  # 1 for each weight that may move

    def passed(self, weights: Vector, rows: Integers | slice) -> Pass:
        """Some rows, forward and back."""
        done = self.network.forward(weights, self.inputs[rows])
        done.backward(self.targets[rows])
        return done

    def penalty(self, weights: Vector) -> float:
        l2, l1 = self.settings.l2, self.settings.l1
        return float(self.penalised.dot(l2 / 2 * weights * weights + l1 * np.abs(weights))) if l2 or l1 else 0.0

    def _with_penalty(self, gradient: Vector, weights: Vector) -> Vector:
        if self.settings.l2:
            gradient += self.settings.l2 * self.penalised * weights
        if self.settings.l1:
            gradient += self.settings.l1 * self.penalised * np.sign(weights)
        return gradient

    def evaluate(self, weights: Vector) -> tuple[float, Vector]:
        loss, slopes, share = 0.0, np.zeros(len(weights)), self.network.row_share(self.row_count)
        for part in parts_of(self.row_count):
            done = self.passed(weights, part)
            loss, slopes = loss + float(done.losses(self.targets[part]).sum()), slopes + done.slopes
        return share * loss + self.penalty(weights), self._with_penalty(share * self.trained * slopes, weights)

    def unpenalised(self, weights: Vector) -> float:
        """The loss on these rows alone, for which there is no need to go backward."""
        parts = parts_of(self.row_count)
        losses = (self.network.forward(weights, self.inputs[part]).losses(self.targets[part]) for part in parts)
        return self.network.row_share(self.row_count) * sum(float(each.sum()) for each in losses)

    def gradients(self, rows: Integers, size: int) -> Iterator[Callable[[Vector], Vector]]:
        inputs, targets, room = self.inputs[rows], self.targets[rows], 0
        for start in range(0, len(rows), size):
            if room != (room := min(size, len(rows) - start)):  # the first batch, or a short last one
                batch, shares = Pass(self.network, room), self.network.row_share(room) * self.trained
            yield partial(self._gradient, batch, shares, inputs[start : start + size], targets[start : start + size])

    def _gradient(self, batch: Pass, shares: Vector, inputs: Matrix, targets: Matrix, weights: Vector) -> Vector:
        return self._with_penalty(shares * batch.forward(weights, inputs).backward(targets), weights)

    def work(self, in_batches: bool) -> int:
        return self.row_count * (self.network.weight_count + 30 * sum(self.network.widths[1:]))

    def suggested_rate(self, batch_size: int) -> float:
        """Lower where many numbers, or large ones, feed one sum, since their moves add up."""
        *sources, _ = self.network.widths
        crowding = max(sources[0] / 2 * self.design.input_size**2, max(sources) / 12, 1)
        rate = RATES[self.settings.optimizer] / crowding**0.5
        if self.settings.optimizer == "adam":  # whose moves do not depend on the size of the gradient
            return float(rate)
        steepness = self.network.row_share(batch_size) * batch_size * self.design.input_size
        return float(rate / steepness / (8 if self.network.output == "linear" else 1))

    def reason_to_stop(self, epoch: Epoch, is_last: bool) -> Stopped | None:
        close = CLOSE if self.network.loss == "cross-entropy" else CLOSE_IN_SQUARES
        if epoch.loss > (close * self.guessing or CLOSE_IN_SQUARES**2):
            return None
        return Stopped("converged", "The training loss is close to 0, so there is little left to learn.")

    @cached_property
    def guessing(self) -> float:
        """The loss of giving every row the same answer, the average one."""
        return self._compute_group_mean_loss(np.zeros(self.row_count, dtype=np.intp))

    @cached_property
    def irreducible_loss(self) -> float:
        """The lowest loss of any model. It is above 0 where rows with equal inputs have different targets."""
        return self._compute_group_mean_loss(np.unique(self.inputs, axis=0, return_inverse=True)[1].ravel())

    def _compute_group_mean_loss(self, groups: Integers) -> float:
        """Return the loss of answering each row with the mean target of its group, where `groups` count from 0."""
        network, sizes = self.network, np.bincount(groups)
        means = np.column_stack([np.bincount(groups, column) / sizes for column in self.targets.T])
        if network.loss == "cross-entropy":
            shares = means if network.output == "softmax" else np.hstack([means, 1 - means])
            total = -sizes @ (shares * np.log(np.maximum(shares, 1e-300))).sum(axis=1)
        else:
            total = np.square(self.targets - means[groups]).sum() * network.error_factor / 2
        return float(total * network.row_share(self.row_count))
