"""Probabilities from scores, and the loss that judges them."""

from dataclasses import dataclass

import numpy as np

from app.algorithms.logistic_regression.settings import LogisticSettings
from app.arrays import Matrix, Vector, with_bias
from app.lazy import cached_property
from app.modelling.activations import sigmoid, softmax
from app.modelling.descent import Descent, Epoch
from app.modelling.linear import LinearObjective
from app.modelling.problem import Problem
from app.trace.step import Stopped
from app.words import listed, shortened

Logistic = Problem[LogisticSettings]
FLAT = 1e-5
CONFIDENT = 0.02  # a loss this low, with the classes apart, has shown what there is to see
MAX_SEPARATED_LOSS_RATIO = 0.05  # of the baseline loss; below it, one separated class ends a run of default length
LOOK_EVERY = 50
PARTIAL_SEPARATION_INTERVAL = 2000  # epochs; long enough for fully separable classes to be separated first
MOST_JUMPS = 100
UNBOUNDED = "so larger weights always lower the loss and would keep growing for ever."


def probabilities_of(scores: Matrix) -> Matrix:
    """One score for each row is the positive class's; several are one for each class."""
    return sigmoid(scores) if scores.shape[1] == 1 else softmax(scores)


class CrossEntropy(LinearObjective):
    """The mean of −ln(the probability given to the row's own class)."""

    def __init__(self, problem: Logistic) -> None:
        target = problem.target
        scored = [target.positive] if len(target.classes) == 2 else range(len(target.classes))
        super().__init__(
            with_bias(problem.matrix), np.where(target.codes[:, None] == scored, 1.0, 0.0), problem.settings.l2
        )
        self.steepest_link = 0.25 if len(scored) == 1 else 0.5
        self.is_newton = problem.settings.method == "newton"
        self.problem = problem

    def link(self, scores: Matrix) -> Matrix:
        return probabilities_of(scores)

    def judged(self, weights: Vector) -> tuple[Vector, Matrix]:
        """Each row's −ln p and its probabilities. The first comes from the scores, as p may have rounded to 0."""
        scores = self.scores(weights, self.inputs)
        if scores.shape[1] == 1:
            highest, powers = np.maximum(scores, 0), np.exp(-np.abs(scores))  # against a second score of 0
            sums, own = 1 + powers, scores * self.targets
            return (np.log(sums) + (highest - own))[:, 0], np.maximum(powers, scores >= 0) / sums
        scores -= scores.max(axis=1, keepdims=True)
        powers = np.exp(scores)
        sums = powers.sum(axis=1, keepdims=True)
        return np.log(sums[:, 0]) - (scores * self.targets).sum(axis=1), powers / sums

    def evaluate(self, weights: Vector) -> tuple[float, Vector]:
        surprises, probabilities = self.judged(weights)
        loss = surprises.sum() / self.row_count + self.penalties.dot(weights * weights) / 2
        return float(loss), self.gradient_of(probabilities - self.targets, self.inputs, weights, self.row_count)

    def bends(self, weights: Vector) -> Matrix:
        """The second derivatives of the loss."""
        probabilities = self.link(self.scores(weights, self.inputs)).T
        blocks = [
            [(self.inputs.T * (p * ((first == second) - q))) @ self.inputs for second, q in enumerate(probabilities)]
            for first, p in enumerate(probabilities)
        ]
        bends: Matrix = np.block(blocks) / self.row_count + np.diag(self.penalties)
        return bends

    @cached_property
    def baseline_loss(self) -> float:
        """The loss of predicting the class frequencies for every row."""
        frequencies = np.unique(self.problem.target.codes, return_counts=True)[1] / self.row_count
        return float(-frequencies @ np.log(frequencies))

    def separates_all_rows(self, weights: Vector) -> bool:
        return bool(self.judged(weights)[0].max() < np.log(2))

    def find_separated_classes(self, weights: Vector) -> list[str]:
        """Return the labels of the softmax classes that a difference of two scores separates from all other rows."""
        scores, labels = self.scores(weights, self.inputs), []
        for code, is_member in enumerate(self.targets.T == 1 if scores.shape[1] > 1 else ()):
            leads = scores[:, [code]] - scores
            if (leads[is_member].min(axis=0, initial=np.inf) > leads[~is_member].max(axis=0)).any():
                labels.append(shortened(self.problem.target.labels[code], 20))
        return labels

    def describe_separation(self, weights: Vector) -> str:
        """Return a clause that says what is linearly separated, for a run that stops as `separated`."""
        if self.separates_all_rows(weights):
            return "The classes are separated"
        if labels := self.find_separated_classes(weights):
            return f"{listed(labels, most=2)} {'are each' if labels[1:] else 'is'} separated from the rest"
        return "Some rows are separated from the rest"

    def _stop_as_separated(self, weights: Vector) -> Stopped:
        if self.separates_all_rows(weights):
            return Stopped("separated", f"The classes can be told apart perfectly, {UNBOUNDED}")
        return Stopped("separated", f"Part of the table can be told apart perfectly, {UNBOUNDED}")

    def reason_to_stop(self, epoch: Epoch, is_last: bool) -> Stopped | None:
        is_flat = epoch.steepness <= (FLAT**2 if self.is_newton else FLAT)
        worth_a_look = is_flat or is_last or epoch.loss < CONFIDENT or epoch.epoch % LOOK_EVERY == 0
        if not self.l2 and worth_a_look and self.separates_all_rows(epoch.weights):
            return self._stop_as_separated(epoch.weights)
        is_due = self.problem.settings.max_epochs is None and epoch.epoch % PARTIAL_SEPARATION_INTERVAL == 0
        is_fitted = is_due and epoch.loss < MAX_SEPARATED_LOSS_RATIO * self.baseline_loss
        if not self.l2 and (is_flat or is_fitted) and self.find_separated_classes(epoch.weights):
            return self._stop_as_separated(epoch.weights)
        if not is_flat:
            return None
        # On level ground Newton's steps shrink to nothing, unless the ground only levels out at infinity.
        if (
            self.is_newton
            and not self.l2
            and np.abs(self.scores(epoch.weights - epoch.before, self.inputs)).max() > 0.1
        ):
            return self._stop_as_separated(epoch.weights)
        return Stopped("converged", "The gradient has all but vanished, so the loss is as good as at its lowest.")


@dataclass(frozen=True, eq=False)
class Newton(Descent):
    """The same loop, but each update goes to the bottom of the bowl that matches the loss's slope and bend."""

    objective: CrossEntropy

    @property
    def rate(self) -> None:
        return None

    @property
    def batch_size(self) -> int:
        return self.objective.row_count

    def moved(self, weights: Vector, gradient: Vector) -> Vector:
        bends = self.objective.bends(weights)
        lengths = np.sqrt(np.diag(bends)) + 1e-30  # so that a column's units do not decide what counts as flat
        jump = np.linalg.lstsq(bends / lengths / lengths[:, None], gradient / lengths, rcond=1e-12)[0] / lengths
        jump /= max(np.abs(self.objective.scores(jump, self.objective.inputs)).max() / 1000, 1)
        loss = self.objective.evaluate(weights)[0]
        for _ in range(30):  # far from the bottom the bowl is a poor guess, so a jump that lands higher is halved
            if self.objective.evaluate(weights - jump)[0] <= loss * (1 + 1e-13):
                break
            jump /= 2
        landed: Vector = weights - jump
        return landed

    def epoch_limits(self) -> tuple[int, int]:
        last = min(MOST_JUMPS if self.settings.max_epochs is None else self.settings.max_epochs, MOST_JUMPS)
        return last, last
