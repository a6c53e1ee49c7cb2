"""Logistic regression: turn each weighted sum into a probability, and bring the cross-entropy down."""

from collections.abc import Iterator

import numpy as np

from app.algorithms.logistic_regression.cross_entropy import CrossEntropy, Logistic, Newton
from app.algorithms.logistic_regression.model import Trained, weight_names
from app.errors import TooLarge
from app.modelling.descent import Descent
from app.modelling.linear import given_weights
from app.trace.step import Step

NEWTON_BUDGET = 1.5e9  # rows × weights², the cost of one step
MOST_NEWTON_WEIGHTS = 600


def learn(problem: Logistic) -> Iterator[Step]:
    settings, objective = problem.settings, CrossEntropy(problem)
    given = given_weights(settings.weights, weight_names(problem)).reshape(-1, objective.width)
    start = np.concatenate([problem.weights_from_data_units(weights) for weights in given])
    if objective.is_newton and (
        len(start) > MOST_NEWTON_WEIGHTS or problem.row_count * len(start) ** 2 > NEWTON_BUDGET
    ):
        raise TooLarge(
            f"{len(start):,} weights are too many for Newton’s method on this table. Use gradient descent.", "method"
        )
    descent = Newton(objective, settings) if objective.is_newton else Descent(objective, settings)
    stopped, weights = yield from descent.run(start)
    yield Trained(stopped, weights, objective.evaluate(weights)[0])
