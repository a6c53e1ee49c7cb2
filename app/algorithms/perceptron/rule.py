"""Rosenblatt's rule: go through the rows in order, and after each mistake add rate × error × row to the weights."""

import math

import numpy as np

from app.algorithms.perceptron.settings import PerceptronSettings
from app.arrays import TOLERANCE, Matrix, Vector, with_bias
from app.lazy import cached_property
from app.modelling.problem import Problem, remembered

Perceptron = Problem[PerceptronSettings]
STRETCH = 1000  # rows between checkpoints
LOOK_AHEAD = 24


def zero_band(problem: Perceptron, inputs: Matrix) -> Vector:
    """How near to zero each row's score must be to count as zero."""
    band: Vector = TOLERANCE * problem.settings.learning_rate * np.sqrt(np.einsum("ij,ij->i", inputs, inputs))
    return band


class Rule:
    """The rule for one class against the rest."""

    def __init__(self, problem: Perceptron, positive: int) -> None:
        settings, inputs = problem.settings, with_bias(problem.matrix)
        self.is_positive = problem.target.codes == positive
        self.band = zero_band(problem, inputs)
        # A row's correction points towards its own side, so the row is right when weights · correction > 0.
        size = settings.learning_rate * settings.error_size
        inputs *= np.where(self.is_positive, size, -size)[:, None]
        self.corrections = inputs
        wrong_at_zero = {"positive": ~self.is_positive, "negative": self.is_positive, "mistake": True}[settings.at_zero]
        self.wrong_up_to = np.where(wrong_at_zero, size, -size) * self.band

    def sweep(self, weights: Vector, start: int) -> tuple[Vector, list[int]]:
        """One stretch of rows: the weights afterwards, and the rows that were mistakes.

        The weights stand still between mistakes, so the rows ahead are scored together to find the next one.
        """
        corrections, wrong_up_to = self.corrections[start : start + STRETCH], self.wrong_up_to[start : start + STRETCH]
        weights, mistakes = weights.copy(), []
        row, ahead, end = 0, LOOK_AHEAD, len(corrections)
        while row < end:
            stop = row + ahead
            found = (corrections[row:stop].dot(weights) <= wrong_up_to[row:stop]).tobytes().find(1)
            if found < 0:
                row, ahead = stop, 4 * ahead
            else:
                row += found
                weights += corrections[row]
                mistakes.append(start + row)
                row, ahead = row + 1, LOOK_AHEAD
        return self.tidied(weights), mistakes

    def tidied(self, weights: Vector) -> Vector:
        """Rounded to 12 digits of a correction, so that 0.1 + 0.2 − 0.3 is 0 and weights that repeat are seen to."""
        rounded = [round(weight, places) for weight, places in zip(weights.tolist(), self._places, strict=True)]
        # What is left of an earlier rounding, once a correction has been undone, is 0 too.
        return np.array(
            [
                weight * (abs(weight) > 30 * 10.0**-places) + 0.0
                for weight, places in zip(rounded, self._places, strict=True)
            ]
        )

    @cached_property
    def _places(self) -> list[int]:
        largest = np.abs(self.corrections[:STRETCH]).max(axis=0).tolist()
        return [11 - math.floor(math.log10(size or largest[0])) for size in largest]


@remembered
def rule_for(problem: Perceptron, positive: int) -> Rule:
    return Rule(problem, positive)
