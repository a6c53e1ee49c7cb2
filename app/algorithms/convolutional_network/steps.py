"""One picture's way through the network, as steps. Each stage has a detail for every number that it works out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.convolutional_network.network import Forward, Network, Weights
from app.algorithms.convolutional_network.settings import ConvolutionSettings
from app.arrays import Unlisted, Vector
from app.lazy import cached_property
from app.modelling.problem import Problem
from app.trace.step import Details, Step, state

Pictures = Problem[ConvolutionSettings]


@dataclass(frozen=True, eq=False)
class Look:
    """What the network, with some weights, makes of one picture."""

    network: Network
    weights: Weights
    picture: Vector

    @cached_property
    def seen(self) -> Forward:
        return self.network.forward(self.weights, self.picture[None])


@state
class WorkOut(Step):
    kind = "number"
    index: int
    value: float
    values: Vector  # those of its stage so far


@state
class Stage(Step):
    values: Vector  # filter by filter and line by line, or class by class
    look: Unlisted[Look]

    @property
    def is_landmark(self) -> bool:
        return True

    def details(self, problem: Pictures) -> Details:
        def make(index: int) -> WorkOut:
            return WorkOut(index, float(self.values[index]), self.values[: index + 1])

        return Details(len(self.values), make, landmarks=self._landmarks())

    def _landmarks(self) -> list[int]:
        return []

    def _peaks(self, values: Vector) -> list[int]:
        """Where each filter's map is highest. Much of a map is blank, with nothing to work out."""
        maps = values.reshape(self.look.network.filters, -1)
        return [which * maps.shape[1] + int(each.argmax()) for which, each in enumerate(maps)]


@state
class Convolve(Stage):
    kind = "convolution"

    def _landmarks(self) -> list[int]:
        return self._peaks(self.values)


@state
class Rectify(Stage):
    kind = "relu"

    def _landmarks(self) -> list[int]:
        sums = self.look.seen.sums.ravel()
        return [*self._peaks(-sums)[::2], *self._peaks(sums)[1::2]]


@state
class Pool(Stage):
    kind = "pooling"

    def _landmarks(self) -> list[int]:
        return self._peaks(self.values)


@state
class Score(Stage):
    kind = "scores"


@state
class Share(Stage):
    kind = "softmax"


def stages(look: Look) -> Iterator[Stage]:
    seen = look.seen
    yield Convolve(seen.sums.ravel(), look)
    yield Rectify(seen.maps.ravel(), look)
    yield Pool(seen.pooled.ravel(), look)
    yield Score(seen.scores[0], look)
    yield Share(seen.probabilities[0], look)


@state
class JudgePicture(Step):
    kind = "picture"
    row: int
    probabilities: Vector
    loss: float
    look: Unlisted[Look]

    @classmethod
    def of(cls, look: Look, row: int, code: int) -> JudgePicture:
        return cls(row, look.seen.probabilities[0], float(look.seen.losses(np.array([code]))[0]), look)

    @property
    def changes(self) -> bool:
        return False

    @property
    def is_landmark(self) -> bool:
        return True
