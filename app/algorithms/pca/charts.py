"""PCA's figures that need no pair of columns: scores, variances, loadings and tables."""

from collections.abc import Callable, Sequence

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.pca.analysis import Pca, analysis_of
from app.algorithms.pca.settings import PcaSettings
from app.algorithms.pca.steps import Entry, Turn, first_angle, turn
from app.algorithms.pca.working import input_name
from app.algorithms.shared.cells import name_cell, name_heading
from app.algorithms.shared.plots import MOST_NAMED
from app.arrays import Integers, Matrix, Vector
from app.modelling.problem import remembered
from app.modelling.sample import sample_rows
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Curve, Points, Spotlight
from app.scene.figures.legend import Legend
from app.scene.figures.plane import NO_AXIS, Layer, Plane
from app.scene.marks import row_key
from app.scene.numbers import brief, percent
from app.scene.palette import CLASS_COLOURS, RULE, colour
from app.scene.scales import Axis

Now = Moment[PcaSettings]
MOST_DOTS, MOST_COLUMNS, MOST_BARS = 350, 6, 8


def drawn_rows(problem: Pca) -> Integers:
    rows = sample_rows(problem)
    return rows if len(rows) <= MOST_DOTS else rows[np.linspace(0, len(rows) - 1, MOST_DOTS).astype(int)]


def sample_note(problem: Pca) -> str:
    return f" {MOST_DOTS} of {problem.row_count:,} rows are drawn." * (problem.row_count > MOST_DOTS)


@remembered
def _groups(problem: Pca) -> tuple[Integers, list[str]]:
    """The table's own classes, which PCA never sees, to colour the scores by."""
    name, rows = problem.table.target, drawn_rows(problem)
    if name and name not in problem.feature_index and (column := problem.table.column(name)).holds_classes:
        known, firsts, tones = np.unique(column.values[problem.rows[rows]], return_index=True, return_inverse=True)
        if len(known) <= len(CLASS_COLOURS) and not np.isnan(known).any():
            return tones, [str(column.cell(problem.rows[rows[first]])) for first in firsts]
    return np.full(len(rows), -1), []


def seen_along(
    moment: Now, components: Sequence[int], row: int | None = None, under: Callable[[Matrix], list[Layer]] | None = None
) -> Plane:
    """The rows by their scores on two components, or on one. `under` makes layers to go beneath those scores."""
    problem, analysis, rows = moment.problem, analysis_of(moment.problem), drawn_rows(moment.problem)
    lit = [moment.query.point] if moment.query else [] if row is None else [problem.matrix[row]]
    scores = analysis.scores(np.vstack([problem.matrix[rows], *lit]), analysis.directions[list(components)])
    reach = np.abs(scores).max(axis=0)
    across, *up = (
        Axis.around(
            f"Component {index + 1} ({percent(analysis.shares[index])})", -half, half, 0.08 if len(rows) > 6 else 0.2
        )
        for index, half in zip(components, np.maximum(reach, reach.max() / 100).tolist(), strict=True)
    )
    scores = scores if up else np.column_stack([scores, np.zeros(len(scores))])
    tones, labels = (np.full(len(rows), -1), []) if under else _groups(problem)
    is_named = problem.has_row_names and problem.row_count <= MOST_NAMED
    names = ["" if each == row else problem.row_name(each) for each in rows.tolist()] if is_named else []
    layers = [
        *(under(scores[: len(rows)]) if under else ()),
        Points(scores[: len(rows), 0], scores[: len(rows), 1], tones, rows, names),
    ]
    if lit:
        name, key = ("New row", "query") if row is None else (problem.row_name(row), row_key(row))
        layers.append(Spotlight(tuple(scores[-1]), None, name, key))
    caption = f"PCA never saw the colours, which show {problem.table.target}." * bool(labels)
    caption += "The cloud is seen face on to the plane in which the line turns." * bool(under)
    description = f"Plot of the rows by their scores on {' and '.join(axis.label for axis in (across, *up))}."
    legend, caption = Legend(labels), caption + sample_note(problem)
    return Plane("scores", description, across, up[0] if up else NO_AXIS, layers, True, legend, caption)


def score_plot(moment: Now, row: int | None = None) -> Plane:
    return seen_along(moment, range(min(analysis_of(moment.problem).kept, 2)), row)


def variance_curve(problem: Pca, step: Turn) -> Plane:
    analysis = analysis_of(problem)
    angles = first_angle(analysis) + np.arange(0, 181, 5)
    variances = np.array([turn(analysis, step.component, degrees).variance for degrees in angles.tolist()])
    xs, past = angles.astype(float), angles <= step.degrees
    layers: list[Layer] = [
        Curve(xs, variances, ink=RULE),
        Curve(xs[past], variances[past], width=3, ink=colour(0)),
        Spotlight((step.degrees, step.variance), 0, radius=9),
    ]
    across, up = Axis("Angle, in degrees", xs[0] - 6, xs[-1] + 6), Axis("Variance", 0, float(variances.max()) * 1.15)
    return Plane("turning", "The variance along the line, at each angle.", across, up, layers)


def share_bars(problem: Pca, found: int, lit: int | None = None) -> Bars:
    analysis = analysis_of(problem)
    first = max(min(found, len(analysis.shares)) - MOST_BARS, 0) if lit is not None else 0
    bars = [
        Bar(
            f"Component {index + 1}",
            100 * share if index < found else None,
            lit=index == lit,
            strong=index < min(found, analysis.kept),
        )
        for index, share in list(enumerate(analysis.shares.tolist()))[first : first + MOST_BARS]
    ]
    return Bars("shares", "Variance explained, %", bars, 100 * float(analysis.shares[0]))


def loading_bars(problem: Pca, component: int) -> Bars:
    loadings = analysis_of(problem).directions[component].tolist()
    bars = [Bar(input_name(problem, index), loading, int(loading < 0)) for index, loading in enumerate(loadings)]
    return Bars("loadings", f"Loadings of component {component + 1}", bars, 1)


def matrix_table(problem: Pca, lit_row: int | None = None, entry: Entry | None = None, is_blank: bool = False) -> Grid:
    """Part-way through, the entries after `entry` are blank."""
    covariance = analysis_of(problem).covariance
    start = max((entry.second if entry else 0) - MOST_COLUMNS + 1, 0)
    columns = range(start, min(start + MOST_COLUMNS, len(covariance)))

    def row(index: int) -> Row:
        def is_known(other: int) -> bool:
            place = max(index, other), min(index, other)
            return not is_blank and (not entry or place <= (entry.first, entry.second))

        cells = (Cell(brief(covariance[index, other]) * is_known(other)) for other in columns)
        return Row([Cell(input_name(problem, index), soft=True), *cells], lit=index == lit_row)

    headings = [Heading(input_name(problem, i), True, lit=bool(entry and i == entry.second)) for i in columns]
    return Grid(
        "matrix", "The covariance matrix, C", [Heading("", needed=True), *headings], len(covariance), row, lit_row or 0
    )


def row_table(problem: Pca, title: str, names: Sequence[str], values: Callable[[int], Vector], lit: int | None) -> Grid:
    """Part-way through, the rows after the lit one are blank."""

    def row(index: int) -> Row:
        cells = (Cell(brief(value) * (lit is None or index <= lit)) for value in values(index)[:MOST_COLUMNS].tolist())
        return Row([name_cell(problem, index), *cells], row_key(index), index == lit)

    headings = [name_heading(problem), *(Heading(name, numeric=True) for name in names[:MOST_COLUMNS])]
    return Grid("rows", title, headings, problem.row_count, row, lit or 0)
