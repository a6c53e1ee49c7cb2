"""Trained weights, and how they turn a row into probabilities and a class."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.logistic_regression.cross_entropy import Logistic, probabilities_of
from app.arrays import TOLERANCE, Integers, Matrix, Vector, ties_for_highest, with_bias
from app.modelling.activations import sigmoid
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell
from app.trace.step import Step, state


@state
class Trained(Outcome):
    kind = "done"
    weights: Vector
    loss: float

    def model(self, problem: Logistic, steps: tuple[Step, ...]) -> Odds:
        return Odds(problem, self.weights)


@state
class Score(Step):
    kind = "score"
    scores: Vector


@state
class Squash(Step):
    kind = "probability"
    scores: Vector
    predictions: Vector


@state
class Verdict(Answer):
    winner: int
    scores: Vector
    predictions: Vector


@dataclass(frozen=True)
class LogisticModel:
    features: list[str]
    classes: list[Cell]
    positive: Cell  # with two classes; and then
    weights: Vector | None  # intercept first
    class_weights: Matrix | None  # with more: a row for each class


def is_binary(problem: Logistic) -> bool:
    return len(problem.target.classes) == 2


def weight_names(problem: Logistic) -> list[str]:
    names = ["the intercept", *(column.name for column in problem.inputs)]
    return names if is_binary(problem) else [f"{name} ({label})" for label in problem.target.labels for name in names]


@dataclass(frozen=True)
class Odds:
    problem: Logistic
    weights: Vector

    @property
    def sets(self) -> Matrix:
        """One row of weights, or one for each class."""
        return self.weights.reshape(-1, len(self.problem.inputs) + 1)

    def scores(self, matrix: Matrix) -> Matrix:
        return with_bias(matrix) @ self.sets.T

    def probabilities(self, matrix: Matrix) -> Matrix:
        """A column for each class."""
        scores = self.scores(matrix)
        if not is_binary(self.problem):
            return probabilities_of(scores)
        return sigmoid(scores * np.where(np.arange(2) == self.problem.target.positive, 1, -1))

    def predict(self, matrix: Matrix) -> Integers:
        probabilities, positive = self.probabilities(matrix), self.problem.target.positive
        if is_binary(self.problem):
            return np.where(
                probabilities[:, positive] >= self.problem.settings.threshold * (1 - TOLERANCE), positive, 1 - positive
            )
        winners: Integers = ties_for_highest(probabilities.T).argmax(axis=0)
        return winners

    def answer(self, query: Query) -> Iterator[Step]:
        row, target = query.point[None], self.problem.target
        scores, winner = self.scores(row), int(self.predict(row)[0])
        predictions = probabilities_of(scores)[0]
        yield Score(scores[0])
        yield Squash(scores[0], predictions)
        shares = dict(zip(target.labels, self.probabilities(row)[0].tolist(), strict=True))
        yield Verdict(target.classes[winner], shares, winner, scores[0], predictions)

    def described(self) -> LogisticModel:
        problem, target = self.problem, self.problem.target
        sets = np.array([problem.weights_in_data_units(weights) for weights in self.sets])
        names = [column.name for column in problem.inputs]
        if is_binary(problem):
            return LogisticModel(names, list(target.classes), target.classes[target.positive], sets[0], None)
        return LogisticModel(names, list(target.classes), None, None, sets)
