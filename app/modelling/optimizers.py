"""Which way an update goes, given its gradient and those that came before."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.arrays import Vector

KEPT, KEPT_OF_SQUARES = 0.9, 0.999  # how much of its memory an optimiser carries from one update to the next
EPSILON = 1e-8


class Optimizer:
    """Plain descent, which remembers nothing. The others replace their arrays and never alter them, so that a
    shallow copy is a checkpoint."""

    def direction(self, gradient: Vector) -> Vector:
        """What the rate multiplies. The gradient is remembered."""
        return gradient

    def after(self, gradient: Vector) -> Self:
        """A copy that has met one more gradient."""
        later = copy(self)
        later.direction(gradient)
        return later

    @property
    def nbytes(self) -> int:
        return sum(getattr(part, "nbytes", 0) for part in vars(self).values())


@dataclass
class Momentum(Optimizer):
    velocity: Vector

    def direction(self, gradient: Vector) -> Vector:
        self.velocity = KEPT * self.velocity + gradient
        return self.velocity


@dataclass
class Adam(Optimizer):
    """Kingma and Ba (2015): the running mean of the gradient, over the root of the running mean of its square."""

    mean: Vector
    squares: Vector
    updates: int = 0

    def direction(self, gradient: Vector) -> Vector:
        self.updates += 1
        self.mean = KEPT * self.mean + (1 - KEPT) * gradient
        self.squares = KEPT_OF_SQUARES * self.squares + (1 - KEPT_OF_SQUARES) * gradient * gradient
        of_mean, of_squares = self.corrections
        direction: Vector = self.mean / of_mean / (np.sqrt(self.squares / of_squares) + EPSILON)
        return direction

    @property
    def corrections(self) -> tuple[float, float]:
        """Both means start at 0, so early on they are too small by these factors."""
        return 1 - KEPT**self.updates, 1 - KEPT_OF_SQUARES**self.updates


PLAIN = Optimizer()


def optimizer_named(name: str, weight_count: int) -> Optimizer:
    zeros = np.zeros(weight_count)
    return {"sgd": PLAIN, "momentum": Momentum(zeros), "adam": Adam(zeros, zeros)}[name]
