"""Each step of linear regression as figures: the fit, beside the sums, the weights or the error's map."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.linear_regression.explain import wording
from app.algorithms.linear_regression.explain_formula import SUM_NAMES
from app.algorithms.linear_regression.least_squares import SquaredError, centred
from app.algorithms.linear_regression.lecture import PRINTED_LINE, SOURCE, beside_the_lecture
from app.algorithms.linear_regression.model import Estimate, Fitted
from app.algorithms.linear_regression.settings import LinearSettings
from app.algorithms.linear_regression.steps import (
    AddRow,
    Errors,
    Intercept,
    Residual,
    Slopes,
    Sums,
    residuals,
    sum_columns,
)
from app.algorithms.linear_regression.terms import Linear, design, design_of, term_names
from app.algorithms.shared.cells import name_cell, name_heading, short_datum
from app.algorithms.shared.descent_scenes import descending_weights, loss_map, weight_bars
from app.algorithms.shared.plots import View, over_bars, tones_of
from app.arrays import Integers, Vector
from app.modelling.descent import Batch, MoveWeight
from app.modelling.linear import RowError
from app.modelling.sample import sample_rows
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Curve, Points, Spotlight
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.residuals import Residuals
from app.scene.figures.space import Space
from app.scene.layout import MEDIUM, Figure, Layout, Wide, above, beside
from app.scene.marks import row_key
from app.scene.numbers import brief
from app.scene.palette import colour
from app.scene.scales import Axis


def draw(moment: Moment[LinearSettings]) -> Layout:
    problem, weights = moment.problem, _weights(moment)
    if len(problem.inputs) == 1 and moment.axes:
        fit: Figure = _line(moment, weights)
    elif len(problem.numeric_inputs) == len(term_names(problem)) - 1 == 2 == len(set(moment.axes)):
        fit = _plane(moment, weights)
    else:
        fit = _predicted_against_actual(moment, weights)
    side = _side(moment, weights)
    if isinstance(side, Bars) and len(side.bars) <= 4:
        return over_bars(fit, side)
    return Wide(
        beside((fit, 1.3), (side, 1)), above((fit, 1.25), (side, 1)), least=620 if isinstance(side, Grid) else MEDIUM
    )


def _weights(moment: Moment[LinearSettings]) -> Vector | None:
    """None until there is something to draw. With its slope alone, a line is held at the means."""
    top = moment.steps[-1] if moment.query else moment.lineage[0]
    if isinstance(top, Slopes):
        means = centred(moment.problem)[0]
        return np.array([means[-1] - means[:-1] @ top.slopes, *top.slopes])
    return top.weights if isinstance(top, Intercept | Errors | Fitted) else descending_weights(moment)


def _row(moment: Moment[LinearSettings]) -> int | None:
    if isinstance(moment.step, Batch) and len(rows := moment.step.rows(moment.problem)) == 1:
        return int(rows[0])
    return moment.step.row if isinstance(moment.step, AddRow | Residual | RowError) else None


def _answer(moment: Moment[LinearSettings]) -> float | None:
    value = moment.step.value if isinstance(moment.step, Estimate) else None
    return value if isinstance(value, float) else None


def _line(moment: Moment[LinearSettings], weights: Vector | None) -> Plane:
    problem, view, row, answer = moment.problem, View(moment), _row(moment), _answer(moment)
    across, up = view.axes()
    if problem.settings.descends and not moment.query and 0 < up.low < 2 * up.span:
        up = replace(up, low=-0.05 * up.high)  # a line that starts from zero weights is in sight
    if answer is not None:
        up = replace(up, low=min(up.low, answer - up.span / 20), high=max(up.high, answer + up.span / 20))
    layers: list[Layer] = []
    caption = ""
    if weights is not None:
        xs = np.linspace(across.low, across.high, 80)
        if not moment.query and not isinstance(moment.lineage[0], Slopes | Intercept):
            rows = view.rows
            layers.append(Residuals(*view.places(rows), design_of(problem)[rows] @ weights, rows))
        if beside_the_lecture(problem) and isinstance(moment.step, Errors | Fitted | Estimate):
            layers.append(Curve(xs, PRINTED_LINE[0] + PRINTED_LINE[1] * xs, dashed=True, width=1.5))
            caption = f"Dashed: the line printed in {SOURCE}. "
        layers.append(Curve(xs, design(problem, xs[:, None]) @ weights, width=3, ink=colour(0), id="fit"))
    layers.append(view.points(tones_of(problem), unnamed=row))
    if row is not None:
        layers.append(view.spotlight(row, None))
    if isinstance(moment.step, Intercept):
        layers.append(Spotlight((problem.means[0], centred(problem)[0][-1]), 0, "The means"))
    layers += view.query_point(None if answer is None else 0, answer)
    return Plane(
        "plane",
        view.description(f"against {problem.target.name}"),
        across,
        up,
        layers,
        caption=caption + view.caption(),
    )


def _plane(moment: Moment[LinearSettings], weights: Vector | None) -> Space:
    problem, view, row = moment.problem, View(moment), _row(moment)
    target, (first, second) = problem.target, view.inputs
    points = np.column_stack([*view.places(view.rows), target.values[view.rows]])
    lit = None if row is None else np.array([*view.place_of_row(row), target.values[row]])
    if moment.query and (answer := _answer(moment)) is not None:
        lit = np.array([*view.place(moment.query.point), answer])
    up = Axis.around(target.name, float(target.values.min()), float(target.values.max()))
    hollow = None
    if test := problem.held_out:
        hollow = np.column_stack([*view.places(sample_rows(test), test), test.target.values[sample_rows(test)]])
    sheet = None if weights is None else lambda x, y: weights[0] + weights[first + 1] * x + weights[second + 1] * y
    return Space(
        "plane",
        view.description(f"with {target.name} upward, and the fitted plane"),
        (*view.axes(), up),
        points,
        view.rows,
        sheet,
        lit,
        hollow,
    )


def _predicted_against_actual(moment: Moment[LinearSettings], weights: Vector | None) -> Plane:
    problem, view, row = moment.problem, View(moment), _row(moment)
    actual, rows = problem.target.values, view.rows
    axis = Axis.around(f"Actual {problem.target.name}", float(actual.min()), float(actual.max()))
    ends = np.array([axis.low, axis.high])

    def predicted(rows: Integers) -> Vector:
        values = np.full(len(rows), actual.mean()) if weights is None else design_of(problem)[rows] @ weights
        return np.clip(values, axis.low, axis.high)

    layers: list[Layer] = [Curve(ends, ends, dashed=True)]
    if (test := problem.held_out) and weights is not None:
        shown = sample_rows(test)
        xs, ys = np.clip([test.target.values[shown], design(problem, test.matrix[shown]) @ weights], *ends)
        layers.append(Points(xs, ys, 0 * shown, shown + problem.row_count, radius=view.radius, hollow=True))
    layers += [
        Points(actual[rows], predicted(rows), np.zeros(len(rows), dtype=np.intp), rows),
    ]
    if row is not None:
        layers.append(Spotlight((actual[row], predicted(np.array([row]))[0]), 0, problem.row_name(row), row_key(row)))
    if (answer := _answer(moment)) is not None:
        layers.append(Curve(ends, np.full(2, answer), width=2.5, ink=colour(1)))
    caption = (
        "With no model yet, the best guess is the mean. "
        if weights is None
        else "Perfect predictions would lie on the dashed line. "
    )
    caption += "The solid line is the new row’s. " * (answer is not None)
    description = f"Predicted against actual {problem.target.name} for {problem.row_count:,} rows."
    return Plane("plane", description, axis, replace(axis, label="Predicted"), layers, caption=caption + view.caption())


def _side(moment: Moment[LinearSettings], weights: Vector | None) -> Figure:
    problem, step, result = moment.problem, moment.step, moment.steps[-1]
    assert isinstance(result, Fitted)
    if isinstance(step, Estimate):
        bars = [Bar(name, part) for name, part in zip(term_names(problem), step.parts.tolist(), strict=True)]
        return Bars("weights", "What each term adds", bars, float(np.abs(step.parts).max()))
    if weights is not None and len(weights) == 2 and problem.settings.descends and not moment.query:
        return loss_map(moment, weights, wording(problem), SquaredError)
    if weights is not None and isinstance(moment.lineage[0], Errors):
        return _residual_table(problem, weights, _row(moment))
    if isinstance(moment.steps[1], Sums) and not isinstance(step, Fitted):
        return _sums_table(problem, moment.lineage[0] is moment.steps[0], _row(moment))
    full = float(np.abs(result.weights[1:]).max())
    bars_of = weight_bars(
        result.weights if weights is None else weights,
        wording(problem),
        full,
        step.index if isinstance(step, MoveWeight) else None,
    )
    return replace(bars_of, bars=[replace(bar, value=None) for bar in bars_of.bars]) if weights is None else bars_of


def _sums_table(problem: Linear, blank: bool, current: int | None) -> Grid:
    columns, count = sum_columns(problem)[1], problem.row_count

    def line(row: int) -> Row:
        known = 2 if blank or (current is not None and row > current) else 4
        if row == count:
            return Row(
                [Cell("Σ"), *(Cell("" if known == 2 else short_datum(total), 0) for total in columns.sum(axis=0))]
            )
        cells = [Cell(short_datum(value) * (position < known)) for position, value in enumerate(columns[row].tolist())]
        return Row([Cell(""), *cells], row_key(row), row == current)

    widest = [short_datum(total) for total in columns.sum(axis=0)]
    headings = [Heading(name[1:], True, needed=True, widest=text) for name, text in zip(SUM_NAMES, widest, strict=True)]
    return Grid(
        "table",
        "The table of sums",
        [Heading(""), *headings],
        count + 1,
        line,
        count if current is None and not blank else current or 0,
    )


def _residual_table(problem: Linear, weights: Vector, current: int | None) -> Grid:
    gaps = residuals(problem, weights)

    def line(row: int) -> Row:
        known = current is None or row <= current
        cells = [Cell(brief(value) * known) for value in (gaps[row], gaps[row] ** 2)]
        return Row([name_cell(problem, row), *cells], row_key(row), row == current)

    headings = [name_heading(problem), Heading("Residual", True, needed=True), Heading("Squared", True, needed=True)]
    return Grid("table", "Each row’s miss", headings, problem.row_count, line, current or 0)
