"""From scores to probabilities, and the other bends that a neuron can give its sum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from app.arrays import Matrix


def sigmoid(scores: Matrix) -> Matrix:
    probabilities: Matrix = 1 / (1 + np.exp(-np.maximum(scores, -700)))
    return probabilities


def softmax(scores: Matrix) -> Matrix:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Matrix = powers / powers.sum(axis=1, keepdims=True)
    return shares


class Activation(NamedTuple):
    title: str
    of: Callable[[Matrix], Matrix]
    slope: Callable[[Matrix], Matrix]  # in terms of what it gave, which a backward pass has to hand


ACTIVATIONS = {
    "sigmoid": Activation("sigmoid", sigmoid, lambda given: given * (1.0 - given)),
    "tanh": Activation("tanh", np.tanh, lambda given: 1.0 - given * given),
    "relu": Activation("ReLU", lambda sums: np.maximum(sums, 0.0), np.sign),
    "linear": Activation("linear", lambda sums: sums, np.ones_like),
}
