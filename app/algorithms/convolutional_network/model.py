"""A trained network, and how it reads a picture."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.convolutional_network.network import FILTER_SIDE, Network
from app.algorithms.convolutional_network.steps import Look, Pictures, stages
from app.algorithms.convolutional_network.training import in_chunks, network_of
from app.arrays import Integers, Matrix, Unlisted, Vector, ties_for_highest
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell
from app.trace.step import Step, state


@dataclass(frozen=True)
class Marks:
    """How the network does on some pictures."""

    loss: float
    right: int
    rows: int


def winners(probabilities: Matrix) -> Integers:
    firsts: Integers = ties_for_highest(probabilities.T).argmax(axis=0)
    return firsts


def marked(network: Network, weights: Vector, problem: Pictures) -> Marks:
    loss, right, codes = 0.0, 0, problem.target.codes
    for part, seen in in_chunks(network, weights, problem.matrix):
        loss += seen.losses(codes[part]).sum()
        right += int((winners(seen.probabilities) == codes[part]).sum())
    return Marks(float(loss) / len(codes), right, len(codes))


@state
class Trained(Outcome):
    kind = "done"
    weights: Vector
    training: Marks
    test: Marks | None

    def model(self, problem: Pictures, steps: tuple[Step, ...]) -> Reader:
        return Reader(problem, network_of(problem), self.weights)


@state
class Reading(Answer):
    winner: int
    look: Unlisted[Look]


@dataclass(frozen=True)
class ConvolutionModel:
    side: int
    classes: list[Cell]
    filters: list[Matrix]  # in the data's units, so for the pixels as they are
    filter_biases: Vector
    class_weights: Matrix  # a row for each class, over the pooled maps: filter by filter, line by line
    class_biases: Vector


@dataclass(frozen=True)
class Reader:
    problem: Pictures
    network: Network
    weights: Vector

    def probabilities(self, matrix: Matrix) -> Matrix:
        return np.vstack([seen.probabilities for _, seen in in_chunks(self.network, self.weights, matrix)])

    def predict(self, matrix: Matrix) -> Integers:
        return winners(self.probabilities(matrix))

    def answer(self, query: Query) -> Iterator[Step]:
        look, target = Look(self.network, self.network.parts(self.weights), query.point), self.problem.target
        yield from stages(look)
        winner = int(winners(look.seen.probabilities)[0])
        shares = dict(zip(target.labels, look.seen.probabilities[0].tolist(), strict=True))
        yield Reading(target.classes[winner], shares, winner, look)

    def described(self) -> ConvolutionModel:
        network, parts = self.network, self.network.parts(self.weights)
        filters = list((parts.filters / network.ink).reshape(-1, FILTER_SIDE, FILTER_SIDE))
        classes = list(self.problem.target.classes)
        return ConvolutionModel(network.side, classes, filters, parts.filter_biases, parts.votes, parts.class_biases)
