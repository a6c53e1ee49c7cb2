"""A fitted line, plane or curve, and how it answers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from app.algorithms.linear_regression.least_squares import best_slopes
from app.algorithms.linear_regression.terms import Linear, converted, design, term_names
from app.arrays import Matrix, Vector
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.trace.step import Step, state


@state
class Fitted(Outcome):
    kind = "done"
    weights: Vector
    squared_error: float
    variation: float  # the squared error of always answering with the mean
    r_squared: float | None

    def model(self, problem: Linear, steps: tuple[Step, ...]) -> Fit:
        return Fit(problem, self)


@state
class Estimate(Answer):
    parts: Vector  # what each term adds


@dataclass(frozen=True)
class LinearModel:
    target: str
    terms: list[str]
    intercept: float
    coefficients: Vector
    unique: bool
    squared_error: float
    r_squared: float | None  # on the training rows


@dataclass(frozen=True)
class Fit:
    problem: Linear
    result: Fitted

    def predict(self, matrix: Matrix) -> Vector:
        return design(self.problem, matrix) @ self.result.weights

    def answer(self, query: Query) -> Iterator[Step]:
        parts = design(self.problem, query.point[None])[0] * self.result.weights
        yield Estimate(float(self.predict(query.point[None])[0]), None, parts)

    def described(self) -> LinearModel:
        problem, result = self.problem, self.result
        weights, names = converted(problem, result.weights, to_data_units=True), term_names(problem)[1:]
        unique = best_slopes(problem)[1]
        return LinearModel(
            problem.target.name, names, weights[0], weights[1:], unique, result.squared_error, result.r_squared
        )
