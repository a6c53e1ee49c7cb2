"""Trained perceptrons, and how they answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.perceptron.rule import Perceptron, zero_band
from app.arrays import TOLERANCE, Integers, Matrix, Vector, ties_for_highest, with_bias
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell
from app.trace.step import Reason, Step, state


@dataclass(frozen=True, eq=False)
class Ending:
    """How one perceptron's training ended."""

    positive: int
    reason: Reason
    weights: Vector
    epochs: int
    updates: int
    repeats: int | None = None  # the earlier epoch that ended with the same weights


@state
class Trained(Outcome):
    kind = "done"
    endings: tuple[Ending, ...]

    def model(self, problem: Perceptron, steps: tuple[Step, ...]) -> Weights:
        return Weights(problem, self.endings)


@state
class WeightedSum(Step):
    kind = "score"
    positive: int
    score: float


@state
class Decision(Answer):
    winner: int
    scores: Vector


@dataclass(frozen=True)
class UnitModel:
    positive: Cell
    weights: Vector
    epochs: int
    updates: int
    reason: Reason


@dataclass(frozen=True)
class PerceptronModel:
    features: list[str]
    classes: list[Cell]
    weights: Vector | None  # bias first, with two classes; with more, see `perceptrons`
    updates: int
    perceptrons: list[UnitModel]


@dataclass(frozen=True)
class Weights:
    problem: Perceptron
    endings: tuple[Ending, ...]

    def scores(self, matrix: Matrix) -> Matrix:
        """A row for each perceptron."""
        inputs = with_bias(matrix)
        scores = np.array([ending.weights for ending in self.endings]) @ inputs.T
        return np.where(np.abs(scores) > zero_band(self.problem, inputs), scores, 0.0)

    def predict(self, matrix: Matrix) -> Integers:
        scores, positive = self.scores(matrix), self.endings[0].positive
        if len(self.endings) > 1:
            size = zero_band(self.problem, with_bias(matrix)) / TOLERANCE
            winners: Integers = ties_for_highest(scores, size).argmax(axis=0)
            return winners
        fires = scores[0] >= 0 if self.problem.settings.at_zero == "positive" else scores[0] > 0
        return np.where(fires, positive, 1 - positive)

    def class_scores(self, matrix: Matrix) -> Matrix:
        scores = self.scores(matrix).T
        return scores if len(self.endings) > 1 else scores * np.where(np.arange(2) == self.endings[0].positive, 1, -1)

    def answer(self, query: Query) -> Iterator[Step]:
        scores, winner = self.scores(query.point[None])[:, 0], int(self.predict(query.point[None])[0])
        for ending, score in zip(self.endings, scores.tolist(), strict=True):
            yield WeightedSum(ending.positive, score)
        yield Decision(self.problem.target.classes[winner], None, winner, scores)

    def described(self) -> PerceptronModel:
        classes = self.problem.target.classes
        units = [
            UnitModel(
                classes[end.positive],
                self.problem.weights_in_data_units(end.weights),
                end.epochs,
                end.updates,
                end.reason,
            )
            for end in self.endings
        ]
        names, weights = [column.name for column in self.problem.inputs], units[0].weights if len(units) == 1 else None
        return PerceptronModel(names, list(classes), weights, sum(unit.updates for unit in units), units)
