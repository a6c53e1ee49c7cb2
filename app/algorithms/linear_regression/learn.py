"""Least squares: the weights whose squared errors add up to the least, by formula or by gradient descent."""

from collections.abc import Generator, Iterator

from app.algorithms.linear_regression.least_squares import SquaredError, best_slopes, best_weights, centred
from app.algorithms.linear_regression.model import Fitted
from app.algorithms.linear_regression.steps import (
    Errors,
    Intercept,
    Products,
    Slopes,
    Sums,
    is_simple,
    residuals,
    sum_columns,
)
from app.algorithms.linear_regression.terms import Linear, converted, term_names
from app.arrays import Vector
from app.modelling.descent import Descent
from app.modelling.linear import given_weights
from app.trace.step import Step, Stopped

NOT_UNIQUE = " On these rows some terms repeat what others say, so the coefficients are not unique: others fit as well."


def learn(problem: Linear) -> Iterator[Step]:
    if problem.settings.descends:
        start = converted(problem, given_weights(problem.settings.weights, term_names(problem)), to_data_units=False)
        stopped, weights = yield from Descent(SquaredError(problem), problem.settings).run(start)
    else:
        stopped, weights = yield from _by_formula(problem)
    if not best_slopes(problem)[1]:
        stopped = Stopped(stopped.reason, stopped.text + NOT_UNIQUE)
    gaps, spread = residuals(problem, weights), centred(problem)[1][:, -1]
    error, variation = float(gaps @ gaps), float(spread @ spread)
    yield Fitted(stopped, weights, error, variation, 1 - error / variation if variation else None)


def _by_formula(problem: Linear) -> Generator[Step, None, tuple[Stopped, Vector]]:
    if is_simple(problem):
        origin, columns = sum_columns(problem)
        yield Sums(origin, columns.sum(axis=0))
    else:
        yield Products(centred(problem)[0])
    yield Slopes(*best_slopes(problem))
    weights = best_weights(problem)
    yield Intercept(weights)
    gaps = residuals(problem, weights)
    yield Errors(weights, float(gaps @ gaps))
    return Stopped("finished", "No other weights give a smaller squared error."), weights
