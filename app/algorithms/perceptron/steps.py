"""What the perceptron records at each epoch, and how each row's turn follows from that. Rows count from 0."""

from bisect import bisect_left

import numpy as np

from app.algorithms.perceptron.rule import STRETCH, Perceptron, rule_for
from app.arrays import Matrix, Unlisted, Vector
from app.modelling.problem import remembered
from app.trace.step import Details, Step, state


@state
class Start(Step):
    kind = "start"
    positive: int  # the class that this perceptron tells from the rest
    weights: Vector  # bias first


@state
class Visit(Step):
    kind = "row"
    row: int
    score: float
    output: int
    target: int
    error: int
    before: Vector
    weights: Vector
    mistakes: int  # so far in this epoch

    @property
    def changes(self) -> bool:
        return self.error != 0


@state
class Epoch(Step):
    kind = "epoch"
    positive: int
    epoch: int
    weights: Vector
    mistakes: int
    updates: int  # in all, up to the end of this epoch
    checkpoints: Unlisted[Matrix]  # the weights before each stretch of rows, and
    mistakes_before: Unlisted[tuple[int, ...]]  # the mistakes made by then

    @property
    def changes(self) -> bool:
        return self.mistakes > 0

    @property
    def before(self) -> Vector:
        first: Vector = self.checkpoints[0]
        return first

    def details(self, problem: Perceptron) -> Details:
        return Details(problem.row_count, lambda row: self.visit(problem, row), lambda: _all_mistakes(problem, self))

    def visit(self, problem: Perceptron, row: int) -> Visit:
        rule, settings, stretch = rule_for(problem, self.positive), problem.settings, row // STRETCH
        mistakes = _mistakes(problem, self, stretch)
        earlier = bisect_left(mistakes, row)
        wrong = mistakes[earlier : earlier + 1] == [row]
        before = rule.tidied(self.checkpoints[stretch] + rule.corrections[mistakes[:earlier]].sum(axis=0))
        score = float(before[0] + np.dot(before[1:], problem.matrix[row]))
        target, other = (1, settings.low) if rule.is_positive[row] else (settings.low, 1)
        return Visit(
            row,
            score if abs(score) > rule.band[row] else 0.0,
            other if wrong else target,
            target,
            wrong * settings.error_size * (1 if target == 1 else -1),
            before,
            rule.tidied(before + rule.corrections[row]) if wrong else before,
            self.mistakes_before[stretch] + earlier + wrong,
        )


@remembered
def _mistakes(problem: Perceptron, epoch: Epoch, stretch: int) -> list[int]:
    return rule_for(problem, epoch.positive).sweep(epoch.checkpoints[stretch], stretch * STRETCH)[1]


@remembered
def _all_mistakes(problem: Perceptron, epoch: Epoch) -> list[int]:
    rule = rule_for(problem, epoch.positive)
    return [row for index, weights in enumerate(epoch.checkpoints) for row in rule.sweep(weights, index * STRETCH)[1]]
