"""The network itself: convolution, ReLU, pooling, scores and softmax, and the same way back for the gradient.

Arrays run over filters, then places line by line, then pictures.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.arrays import Integers, Matrix, Vector
from app.lazy import cached_property
from app.modelling.activations import softmax

FILTER_SIDE, POOL_SIDE = 3, 2
FILTER_AREA = FILTER_SIDE**2


class Weights(NamedTuple):
    """The flat vector that descent moves, in its parts and in its order."""

    filters: Matrix  # a row for each filter
    filter_biases: Vector
    votes: Matrix  # a row for each class, and a column for each pooled number
    class_biases: Vector

    def flat(self) -> Vector:
        return np.concatenate([part.ravel() for part in self])


class Forward(NamedTuple):
    patches: Matrix  # for each weight of a filter, the pixel that lies under it at each place
    sums: Matrix
    maps: Matrix
    pooled: Matrix
    scores: Matrix  # a row for each picture, and likewise
    probabilities: Matrix

    def losses(self, codes: Integers) -> Vector:
        """Each picture's −ln(the probability of its own class), from the scores, since that may have rounded to 0."""
        below_top = self.scores - self.scores.max(axis=1, keepdims=True)
        losses: Vector = np.log(np.exp(below_top).sum(axis=1)) - below_top[np.arange(len(codes)), codes]
        return losses


class Backward(NamedTuple):
    """How fast each picture's loss grows with each score, and with each sum."""

    errors: Matrix
    blame: Matrix


@dataclass(frozen=True)
class Network:
    side: int
    filters: int
    classes: int
    ink: float  # the darkest training pixel, by which every sum of products is divided

    @property
    def map_side(self) -> int:
        return self.side - FILTER_SIDE + 1

    @property
    def pooled_side(self) -> int:
        return -(-self.map_side // POOL_SIDE)

    @cached_property
    def ends(self) -> list[int]:
        """Where each part of the weights ends."""
        votes = self.classes * self.filters * self.pooled_side**2
        return [int(end) for end in np.cumsum([self.filters * FILTER_AREA, self.filters, votes, self.classes])]

    @property
    def weight_count(self) -> int:
        return self.ends[-1]

    @cached_property
    def covered(self) -> Integers:
        """For each weight of a filter, which pixel it covers at each place."""
        return _squares(self.side, FILTER_SIDE, stride=1, count=self.map_side)

    @cached_property
    def blocks(self) -> Integers:
        """For each corner of a pooling block, its place in the map."""
        return _squares(self.map_side, POOL_SIDE, stride=POOL_SIDE, count=self.pooled_side)

    def parts(self, weights: Vector) -> Weights:
        first, second, third, _ = self.ends
        filters, votes = weights[:first].reshape(self.filters, -1), weights[second:third].reshape(self.classes, -1)
        return Weights(filters, weights[first:second], votes, weights[third:])

    def forward(self, weights: Weights, pictures: Matrix) -> Forward:
        patches = pictures.T[self.covered]
        sums = (weights.filters / self.ink) @ patches.reshape(FILTER_AREA, -1) + weights.filter_biases[:, None]
        sums = sums.reshape(self.filters, -1, len(pictures))
        maps = np.maximum(sums, 0)
        pooled = maps[:, self.blocks].max(axis=1)
        scores = pooled.reshape(-1, len(pictures)).T @ weights.votes.T + weights.class_biases
        return Forward(patches, sums, maps, pooled, scores, softmax(scores))

    def backward(self, weights: Weights, seen: Forward, codes: Integers) -> Backward:
        errors = seen.probabilities - (codes[:, None] == np.arange(self.classes))
        # ReLU passes blame only through a positive sum, and pooling only to the first of a block's largest.
        unclaimed = (weights.votes.T @ errors.T).reshape(seen.pooled.shape) * (seen.pooled > 0)
        blame = np.zeros_like(seen.sums)
        for corner in self.blocks:
            claimed = unclaimed * (seen.maps[:, corner] == seen.pooled)
            blame[:, corner] += claimed
            unclaimed -= claimed
        return Backward(errors, blame)

    def gradient(self, weights: Weights, seen: Forward, codes: Integers) -> Vector:
        """Of the pictures' losses added up."""
        errors, blame = self.backward(weights, seen, codes)
        blame = blame.reshape(self.filters, -1)
        filters = blame @ seen.patches.reshape(FILTER_AREA, -1).T / self.ink
        votes = errors.T @ seen.pooled.reshape(-1, len(codes)).T
        return Weights(filters, blame.sum(axis=1), votes, errors.sum(axis=0)).flat()


def _squares(side: int, size: int, stride: int, count: int) -> Integers:
    """The cells of count × count small squares in a grid. One that overhangs the edge repeats its last line."""
    lines = np.minimum(np.arange(size)[:, None] + stride * np.arange(count), side - 1)
    cells: Integers = (lines[:, None, :, None] * side + lines[None, :, None, :]).reshape(size**2, count**2)
    return cells
