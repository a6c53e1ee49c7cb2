"""A neural network: start from small random weights, and let backpropagation bring the loss down."""

from collections.abc import Iterator

import numpy as np

from app.algorithms.neural_network.design import Design, Neural
from app.algorithms.neural_network.model import Trained
from app.algorithms.neural_network.objective import NetworkLoss
from app.algorithms.neural_network.training import Backpropagation
from app.arrays import Vector
from app.errors import Refusal
from app.trace.step import Step


def learn(problem: Neural) -> Iterator[Step]:
    design = Design(problem)
    design.check()
    objective = NetworkLoss(design, problem)
    stopped, weights = yield from Backpropagation(objective, problem.settings).run(_start(objective))
    yield Trained(stopped, weights, objective.evaluate(weights)[0], objective)


def _start(objective: NetworkLoss) -> Vector:
    with np.errstate(over="ignore", invalid="ignore"):
        weights = objective.design.starting_weights()
        loss, gradient = objective.evaluate(weights)
        if not loss + gradient.dot(gradient) + objective.design.input_size < 1e200:
            raise Refusal("These numbers are too large to work with. Standardise, or use smaller weights.", "scale")
    return weights
