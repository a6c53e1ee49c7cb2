"""Practice with linear regression: the least-squares line, and one step of gradient descent."""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Moment, Part, Posed, Solved
from app.algorithms.linear_regression.explain import explain
from app.algorithms.linear_regression.model import Fitted
from app.algorithms.linear_regression.questions import ask
from app.algorithms.linear_regression.settings import LinearSettings
from app.algorithms.linear_regression.steps import Residual
from app.modelling.descent import Epoch
from app.modelling.linear import RowError
from app.scene.arithmetic import Square, ratio, term, total
from app.scene.numbers import datum
from app.tables.table import Cell

SUBJECTS = (
    ("Four students noted how long they revised, and their marks.", "Hours", "Mark"),
    ("Four seedlings were measured, in centimetres, at different ages.", "Weeks", "Height"),
    ("A taxi driver noted four trips.", "Kilometres", "Fare"),
    ("A café noted what four groups of guests paid.", "Guests", "Bill"),
)
SPACINGS = ((0, 1, 2, 3), (0, 1, 3, 4), (0, 2, 4, 6))  # each gives a slope with at most two decimals
STEP_ROWS = 3


def _is_asked(moment: Moment[LinearSettings]) -> bool:
    return ask(moment, explain(moment)) is not None


def _draft_line(random: RandomState) -> Draft:
    _, x, y = SUBJECTS[random.randint(len(SUBJECTS))]
    xs = random.randint(1, 4) + np.array(SPACINGS[random.randint(len(SPACINGS))])
    ys = random.randint(3, 9) + random.randint(1, 4) * xs + random.randint(-2, 3, len(xs))
    rows: list[list[Cell]] = np.column_stack([xs, ys]).tolist()
    return Draft([x, y], rows, {}, [x], y, {x: int(xs[-1]) + random.randint(1, 3)})


def _pose_line(solved: Solved) -> Posed | None:
    draft, fitted = solved.draft, solved.trace.steps[-1]
    assert isinstance(fitted, Fitted) and draft.row
    rows = (solved.at((5, row)) for row in range(2, len(draft.rows) + 1))
    missed = next((each for each in rows if isinstance(each.step, Residual) and each.step.residual), None)
    if not missed or fitted.weights.min() < 0.5 or not _is_asked(missed):
        return None
    story, x, y = next(subject for subject in SUBJECTS if subject[2] == draft.target)
    return Posed(
        f"{story} Fit the least-squares line y = β₀ + β₁x, where x is {x} and y is {y}. A residual is actual − "
        f"prediction. R² compares the line’s squared error with that of always answering with the mean of y. "
        f"In a new row, {x} is {draft.row[x]}.",
        [solved.at((2,)), solved.at((3,)), solved.at((4,)), missed, solved.at((6,)), solved.predicted[-1]],
    )


def _draft_step(random: RandomState) -> Draft:
    xs = np.sort(random.choice(np.arange(1, 6), STEP_ROWS, replace=False))
    rows: list[list[Cell]] = np.column_stack([xs, 2 * xs + random.randint(-1, 4, STEP_ROWS)]).tolist()
    weights, rate = [random.randint(-1, 4), random.randint(1, 4)], float(random.choice([0.03, 0.06]))
    return Draft(["x", "y"], rows, {"weights": weights, "learning_rate": rate, "max_epochs": 1}, ["x"], "y")


def _pose_step(solved: Solved) -> Posed | None:
    epoch, settings = solved.trace.steps[2], solved.draft.settings
    if not isinstance(epoch, Epoch) or epoch.gradient is None or np.abs(epoch.gradient).min() < 1.9:
        return None  # a weight would hardly move
    moments = [solved.at((3, place)) for place in range(1, STEP_ROWS + 3)]
    if not all(_is_asked(each) for each in moments) or not all(
        each.step.errors.all() for each in moments if isinstance(each.step, RowError)
    ):
        return None
    intercept, slope = map(datum, settings["weights"])
    return Posed(
        f"The line y = β₀ + β₁x starts with β₀ = {intercept} and β₁ = {slope}. Take one step of gradient descent on "
        f"the mean squared error, with a learning rate of {datum(settings['learning_rate'])}. A row’s error is "
        "prediction − actual. The gradient is twice the mean of the errors for β₀, and twice the mean of error × x "
        "for β₁. Both use the starting line.",
        moments,
    )


def _scaffold_line(parts: Sequence[Part]) -> None:
    sums, slope_part, intercept_part, residual, r_squared, prediction = parts
    problem, step, query = residual.moment.problem, residual.moment.step, prediction.moment.query
    assert isinstance(step, Residual) and query
    n, (sx, sy, sxy, sxx) = problem.row_count, (sums.copy_line(index) for index in range(4))
    numerator = slope_part.add_line("Numerator", term(n) * sxy - sx * sy)
    denominator = slope_part.add_line("Denominator", term(n) * sxx - Square(sx))
    slope = slope_part.add_line("Slope β₁", numerator / denominator)
    mean_x, mean_y = intercept_part.add_line("Mean of x", sx / n), intercept_part.add_line("Mean of y", sy / n)
    intercept = intercept_part.add_line("Intercept β₀", mean_y - slope * mean_x)
    predicted = residual.add_line("Prediction", intercept + slope * problem.matrix[step.row, 0])
    residual.add_line("Residual", term(problem.target.values[step.row]) - predicted)
    r_squared.copy_line(0)
    prediction.add_line("Prediction", intercept + slope * query.point[0])


def _scaffold_step(parts: Sequence[Part]) -> None:
    problem = parts[0].moment.problem
    errors = [
        part.add_line("Error", part.copy_line(0) - y)
        for part, y in zip(parts[:STEP_ROWS], problem.target.values, strict=True)
    ]
    products = [error * x for error, x in zip(errors, problem.matrix[:, 0], strict=True)]
    for part, terms, weight in zip(parts[STEP_ROWS:], (errors, products), problem.settings.weights, strict=True):
        gradient = part.add_line("Gradient", ratio(2, STEP_ROWS) * total(terms))
        part.add_line(part.question.blanks[-1].label, term(weight) - term(problem.settings.learning_rate) * gradient)


LEAST_SQUARES = Exercise("least-squares", "The least-squares line", _draft_line, _pose_line, _scaffold_line)
GRADIENT_STEP = Exercise("gradient-step", "A step of gradient descent", _draft_step, _pose_step, _scaffold_step)
