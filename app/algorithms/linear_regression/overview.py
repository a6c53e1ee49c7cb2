"""A whole regression at a glance: its timeline, and its working as tables."""

from app.algorithms.entry import Steps
from app.algorithms.linear_regression.explain import wording
from app.algorithms.linear_regression.model import Fitted
from app.algorithms.linear_regression.steps import Sums, residuals, sum_columns
from app.algorithms.linear_regression.terms import Linear, converted, term_names
from app.algorithms.shared.descent_scenes import descent_sheet, descent_timeline
from app.algorithms.shared.sheets import MOST_ROWS, cut_short
from app.scene.numbers import datum, number, shown_digits
from app.scene.story import Sheet
from app.scene.timeline import Timeline


def timeline(problem: Linear, steps: Steps) -> Timeline:
    if problem.settings.descends:
        return descent_timeline(steps, wording(problem))
    return Timeline(
        ["Data", "Sums", "Slope" if isinstance(steps[1], Sums) else "Slopes", "Intercept", "Errors", "Done"]
    )


def sheets(problem: Linear, steps: Steps) -> list[Sheet]:
    result, shown = steps[-1], range(min(problem.row_count, MOST_ROWS))
    assert isinstance(result, Fitted)
    some = cut_short(len(shown), problem.row_count, "rows")
    made = [descent_sheet(steps, wording(problem))] if problem.settings.descends else []
    if isinstance(steps[1], Sums):
        rows = [[problem.row_name(row), *map(datum, sum_columns(problem)[1][row])] for row in shown]
        totals = frozenset((len(rows), column) for column in range(1, 5))
        made.append(
            Sheet("The sums", ("Row", "x", "y", "xy", "x²"), [*rows, ["Σ", *map(datum, steps[1].sums)]], totals, some)
        )

    # One more digit than the other tables, since these are the numbers that people copy.
    weights = converted(problem, result.weights, to_data_units=True)
    rows = [
        [name, number(weight, shown_digits.get() + 1)]
        for name, weight in zip(term_names(problem), weights, strict=True)
    ]
    fit = "" if result.r_squared is None else f"R² on the training rows is {number(result.r_squared)}."
    made.append(Sheet("The model, in the data’s units", ("Term", "Weight"), rows, note=fit))
    gaps, actual = residuals(problem, result.weights), problem.target.values
    rows = [
        [problem.row_name(row), *map(number, (actual[row], actual[row] - gaps[row], gaps[row], gaps[row] ** 2))]
        for row in shown
    ]
    header = ("Row", problem.target.name, "Prediction", "Residual", "Squared")
    return [*made, Sheet("The errors", header, rows, note=f"Squared error {number(result.squared_error)}.{some}")]
