"""What the formula records on its way to the best line."""

import numpy as np

from app.algorithms.linear_regression.least_squares import centred
from app.algorithms.linear_regression.terms import Linear, design_of
from app.arrays import Matrix, Vector
from app.modelling.problem import remembered
from app.trace.step import Details, Step, state


@remembered
def sum_columns(problem: Linear) -> tuple[Vector, Matrix]:
    """x, y, xy and x² for each row. A column far from zero is measured from its first value, to keep its digits."""
    pair = np.column_stack([problem.matrix[:, 0], problem.target.values])
    origin = np.where(np.abs(pair[0]) > 300 * np.ptp(pair, axis=0), pair[0], 0)
    x, y = (pair - origin).T
    return origin, np.column_stack([x, y, x * y, x * x])


@state
class AddRow(Step):
    kind = "add-row"
    row: int
    values: Vector  # x, y, xy, x²
    sums: Vector  # of the rows so far


@state
class Sums(Step):
    kind = "sums"
    origin: Vector  # what x and y are measured from
    sums: Vector  # Σx, Σy, Σxy, Σx²

    def details(self, problem: Linear) -> Details:
        columns = sum_columns(problem)[1]
        return Details(len(columns), lambda row: AddRow(row, columns[row], columns[: row + 1].sum(axis=0)), list)


@state
class TermProducts(Step):
    kind = "term-products"
    term: int
    products: Vector  # with each term, then with the target
    means: Vector


@state
class Products(Step):
    """With several terms: the sums of products of every two, each measured from its mean."""

    kind = "products"
    means: Vector  # of each term, then of the target

    def details(self, problem: Linear) -> Details:
        return Details(len(self.means) - 1, lambda term: TermProducts(term, products_of(problem)[term], self.means))


@remembered
def products_of(problem: Linear) -> Matrix:
    columns = centred(problem)[1]
    return columns.T @ columns


@state
class Equation(Step):
    kind = "equation"
    term: int
    slopes: Vector


@state
class Slopes(Step):
    kind = "slopes"
    slopes: Vector
    unique: bool

    def details(self, problem: Linear) -> Details:
        return Details(len(self.slopes) * (not is_simple(problem)), lambda term: Equation(term, self.slopes))


@state
class Intercept(Step):
    kind = "intercept"
    weights: Vector


@state
class Residual(Step):
    kind = "residual"
    row: int
    prediction: float
    residual: float  # target − prediction
    squared_error: float  # of the rows so far


@state
class Errors(Step):
    kind = "errors"
    weights: Vector
    squared_error: float

    def details(self, problem: Linear) -> Details:
        def residual(row: int) -> Residual:
            gaps = residuals(problem, self.weights)
            return Residual(
                row, problem.target.values[row] - gaps[row], gaps[row], float(gaps[: row + 1] @ gaps[: row + 1])
            )

        return Details(problem.row_count, residual, list)


def is_simple(problem: Linear) -> bool:
    """One term that varies: the lecture's formula applies."""
    low, high = problem.features[0].extent
    return design_of(problem).shape[1] == 2 and low < high


def residuals(problem: Linear, weights: Vector) -> Vector:
    """From the centred columns, so that an offset costs no digits, and with mere rounding noise as 0."""
    means, columns = centred(problem)
    miss = means[-1] - means[:-1] @ weights[1:] - weights[0]
    noise = 1e-14 * (abs(means[-1]) + np.abs(means[:-1] * weights[1:]).sum())
    gaps = columns @ np.append(-weights[1:], 1) + (miss if abs(miss) > noise else 0)
    return np.where(np.abs(gaps) > 1e-12 * np.abs(columns[:, -1]).max(), gaps, 0.0)
