"""Plain figures of the rows with a line or two, and nothing of what the SVM makes of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.shared.cells import table_of
from app.algorithms.shared.plots import View
from app.algorithms.svm.machine import Contest, rows_in
from app.algorithms.svm.moves import placed
from app.algorithms.svm.settings import SvmSettings
from app.algorithms.svm.working import row_label
from app.arrays import Vector
from app.scene.figures.layers import Segment
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Layout

Named = tuple[str, int | None, Vector]  # a line's name, tone and weights


def line_key(tone: int | None) -> str:
    return f"line-{tone}"


def rows_with_lines(
    moment: Moment[SvmSettings], contest: Contest | None, lines: Sequence[Named] = (), row: int | None = None
) -> Layout:
    problem = placed(moment.problem)
    if not moment.axes:
        return table_of(problem, lambda each: each == row, row or 0)
    view, codes = View(replace(moment, problem=problem)), problem.target.codes
    playing = np.isin(view.rows, rows_in(problem, contest) if contest else view.rows)
    layers: list[Layer] = [
        *(segment for line in lines for segment in _across(view, *line)),
        view.points(codes, view.rows[~playing], faded=True),
        view.points(codes, view.rows[playing], unnamed=row),
        *view.query_point(None),
    ]
    if row is not None:
        layers.append(replace(view.spotlight(row, int(codes[row])), label=row_label(moment.problem, row)))
    description, legend = view.description("with no street drawn"), Legend(problem.target.labels)
    caption = view.caption("What is drawn is" * bool(lines))
    return Plane("plane", description, *view.axes(margin=0.12), layers, not view.hides_inputs, legend, caption)


def _across(view: View, name: str, tone: int | None, weights: Vector) -> list[Segment]:
    """Right across the frame, with its name off centre, since lines tend to cross in the middle."""
    bias, *slopes = view.slice_of(weights[:1], weights[None, 1:])[0]
    middle, spans = np.array([((axis.low + axis.high) / 2, axis.span) for axis in view.axes()]).T
    normal = slopes * spans  # in a frame that is 1 by 1
    if not (length := np.hypot(*normal)):
        return []
    foot, along = -normal / length * (bias + slopes @ middle) / length, np.array([-normal[1], normal[0]]) / length
    start, end = (tuple(middle + spans * (foot + reach * along)) for reach in (-2, 2.6))
    return [Segment(start, end, tone, name, strong=True, key=line_key(tone))]
