"""The terms of the model: an intercept, every input, and the higher powers of the numeric ones."""

import numpy as np
from numpy.polynomial import Polynomial

from app.algorithms.linear_regression.settings import LinearSettings
from app.arrays import Matrix, Vector, with_bias
from app.errors import Refusal, TooLarge
from app.modelling.problem import Problem, remembered
from app.words import quoted, superscript

Linear = Problem[LinearSettings]
WORK_BUDGET = 2e10  # rows × terms²
MIN_POWERED_SPREAD = 1e-140  # of spread ** power; below it a coefficient in the data’s units could overflow


@remembered
def terms_of(problem: Linear) -> list[tuple[int, int]]:
    """Each as an input and its power. A power is left out where the input has too few values to need it."""
    terms = [(index, 1) for index in range(len(problem.inputs))]
    for power in range(2, problem.settings.degree + 1):
        terms += [
            (index, power)
            for index in problem.numeric_inputs
            if problem.table.column(problem.inputs[index].name).distinct > 2
        ]
    if (
        problem.row_count * len(terms) ** 2 > WORK_BUDGET
        or problem.row_count * len(terms) > 3 * problem.limits.max_cells
    ):
        raise TooLarge(
            f"{len(terms):,} terms are too many for this table. Use fewer features or a lower degree.", "degree"
        )
    for index, power in terms[len(problem.inputs) :]:
        feature = problem.features[problem.inputs[index].feature]
        if 0 < feature.spread < MIN_POWERED_SPREAD ** (1 / power):
            raise Refusal(
                f"The values of {quoted(feature.name)} are too small to raise to that power. Choose a lower degree.",
                "degree",
            )
    return terms


def term_names(problem: Linear) -> list[str]:
    powers = (problem.inputs[index].name + superscript(power) * (power > 1) for index, power in terms_of(problem))
    return ["the intercept", *powers]


def design(problem: Linear, matrix: Matrix) -> Matrix:
    """A column for each term."""
    if problem.settings.degree > 1:
        with np.errstate(over="ignore"):
            matrix = np.column_stack([matrix[:, index] ** power for index, power in terms_of(problem)])
        if not np.abs(matrix).max() < 1e70:
            raise Refusal("These numbers are too large to raise to that power. Choose a lower degree.", "degree")
    return with_bias(matrix)


@remembered
def design_of(problem: Linear) -> Matrix:
    terms_of(problem)  # which refuses a table that is too large
    return design(problem, problem.matrix)


def converted(problem: Linear, weights: Vector, to_data_units: bool) -> Vector:
    """The same polynomial in the data's units, or from them."""
    result = np.array([weights[0], *np.zeros(len(weights) - 1)])
    places = {term: place for place, term in enumerate(terms_of(problem), 1)}
    for (index, power), place in places.items():
        centre, spread = problem.inputs[index].centre, problem.inputs[index].spread
        inner = Polynomial([-centre / spread, 1 / spread] if to_data_units else [centre, spread])
        for lower, part in enumerate(weights[place] * (inner**power).coef):
            result[places[index, lower] if lower else 0] += part
    return result
