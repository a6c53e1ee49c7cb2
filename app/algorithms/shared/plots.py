"""A problem's rows as the parts of figures: axes, points, handles and captions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.arrays import Integers, Matrix, Vector
from app.modelling.problem import Problem, remembered
from app.modelling.sample import sample_rows
from app.scene.figures.bars import Bars
from app.scene.figures.layers import Points, Spotlight, dot_radius
from app.scene.figures.plane import NO_AXIS
from app.scene.layout import Layout, above
from app.scene.marks import XY, Grip, row_key
from app.scene.palette import DISTINCT_BY_LOOK
from app.scene.scales import Axis
from app.words import listed

MOST_NAMED = 20
_GOLDEN = 0.6180339887498949


def telling_inputs(problem: Problem[Any], groups: Integers | None = None) -> list[int]:
    """The numeric input that says most about the target (or the groups), and the one that adds most to it."""
    inputs, rows, target = problem.numeric_inputs, sample_rows(problem), problem.maybe_target
    if len(inputs) <= 2 or (target is None and groups is None):
        return inputs[:2]

    def explained(values: Vector) -> float:
        if groups is None and not problem.target.classes:
            shared = (values @ (problem.target.values[rows] - problem.target.values[rows].mean())) ** 2
        else:
            codes = (problem.target.codes if groups is None else groups)[rows] + 1  # −1 is for no label
            shared = (np.bincount(codes, values) ** 2 / np.maximum(np.bincount(codes), 1)).sum()
        return float(shared / (values @ values or 1))

    centred = {index: problem.matrix[rows, index] - problem.matrix[rows, index].mean() for index in inputs}
    first = max(inputs, key=lambda index: explained(centred[index]))
    lead = centred.pop(first)
    return [first, max(centred, key=lambda i: explained(centred[i] - lead * (lead @ centred[i]) / (lead @ lead or 1)))]


@remembered
def _directions(problem: Problem[Any], drawn: tuple[int, ...]) -> Matrix:
    """How every input tends to change along each axis, by least squares. A strip has nothing upward."""
    centred = problem.matrix[sample_rows(problem)] - problem.means
    directions = np.zeros((2, len(problem.inputs)))
    if len(drawn) < len(problem.inputs):
        directions[: len(drawn)] = np.linalg.lstsq(centred[:, drawn], centred)[0]
    directions[:, drawn] = np.eye(2)[:, : len(drawn)]
    return directions


class View:
    """The plane of two inputs, or the strip of one, in which a moment is drawn."""

    def __init__(self, moment: Moment[Any], axes: Sequence[int] | None = None) -> None:
        self.problem, self.query = moment.problem, moment.query
        self.inputs = list(dict.fromkeys(moment.axes if axes is None else axes))
        self.rows = sample_rows(self.problem)
        self.radius = dot_radius(len(self.rows))

    @property
    def is_strip(self) -> bool:
        return len(self.inputs) == 1

    @property
    def target_is_up(self) -> bool:
        """With one input and a number to predict, the strip's height shows that number."""
        return self.is_strip and self.problem.maybe_target is not None and not self.problem.target.classes

    @property
    def hides_inputs(self) -> bool:
        return len(self.inputs) < len(self.problem.inputs)

    def axes(self, also: Iterable[Vector] = (), margin: float = 0.08) -> tuple[Axis, Axis]:
        """They hold every row and the query, and `also` points that the run will visit."""
        points = [*also, *([self.query.point] if self.query else [])]
        if test := self.problem.held_out:
            points += test.corners
        across, *up = (self._axis(index, [float(point[index]) for point in points], margin) for index in self.inputs)
        if self.target_is_up:
            target = self.problem.target
            values = np.append(target.values, test.target.values) if test else target.values
            height = Axis.around(target.name, float(values.min()), float(values.max()))
            return across, replace(height, column=target.name * self.problem.table.column(target.name).numeric)
        return across, up[0] if up else NO_AXIS

    def _axis(self, index: int, also: list[float], margin: float) -> Axis:
        column = self.problem.inputs[index]
        feature = self.problem.features[column.feature]
        ends = [*column.encode(np.array(feature.extent)).tolist(), *(value for value in also if value == value)]
        axis = Axis.around(column.name, min(ends), max(ends), margin if len(self.rows) > 6 else 0.3)
        whole = self.problem.table.column(feature.name).kind in ("whole", "binary")
        return replace(axis, centre=column.centre, spread=column.spread, whole=whole, column=feature.name)

    def place(self, point: Vector) -> XY:
        return float(point[self.inputs[0]]), 0.0 if self.is_strip else float(point[self.inputs[1]])

    def places(self, rows: Integers, among: Problem[Any] | None = None) -> tuple[Vector, Vector]:
        problem = among or self.problem
        xs = problem.matrix[rows, self.inputs[0]]
        if self.target_is_up:
            return xs, problem.target.values[rows]
        if self.is_strip:
            return xs, ((rows * _GOLDEN + 0.5) % 1 - 0.5) * min(
                len(self.rows) / 40, 1.5
            )  # evenly scattered, and the same at every step
        return xs, problem.matrix[rows, self.inputs[1]]

    def place_of_row(self, row: int) -> XY:
        xs, ys = self.places(np.array([row]))
        return float(xs[0]), float(ys[0])

    def points(
        self, tones: Integers, rows: Integers | None = None, *, faded: bool = False, unnamed: int | None = None
    ) -> Points:
        """`tones` has an entry for every row of the problem."""
        problem, rows = self.problem, self.rows if rows is None else rows
        names: list[str] = []
        if problem.has_row_names and problem.row_count <= MOST_NAMED and not faded:
            names = ["" if row == unnamed else problem.row_name(row) for row in rows.tolist()]
        elif problem.maybe_target and len(labels := problem.target.labels) > DISTINCT_BY_LOOK and not faded:
            firsts = set(np.unique(tones[rows], return_index=True)[1].tolist())
            names = [labels[tones[row]] if place in firsts else "" for place, row in enumerate(rows.tolist())]
        held_out = None if faded else self.test_points()
        return Points(*self.places(rows), tones[rows], rows, names, self.radius, faded, held_out=held_out)

    def test_points(self) -> Points | None:
        test = self.problem.held_out
        if test is None:
            return None
        rows = sample_rows(test)
        keys = rows + self.problem.row_count
        return Points(*self.places(rows, test), tones_of(test)[rows], keys, radius=self.radius, hollow=True)

    def spotlight(self, row: int, tone: int | None) -> Spotlight:
        return Spotlight(self.place_of_row(row), tone, self.problem.row_name(row), row_key(row))

    def query_point(self, tone: int | None, height: float | None = None) -> list[Spotlight]:
        """The row to predict, which can be dragged. Nothing, if it has no value for an axis.

        Where the target is up, `height` is its prediction.
        """
        if self.query is None or np.isnan(self.query.point[self.inputs]).any():
            return []
        names = (self.problem.inputs[index].name for index in self.inputs)
        fields = {f"row.{name}": part for name, part in zip(names, ("{0,1,0}", "{0,0,1}"), strict=False)}
        grip = Grip("The new row", fields | {"step": ""})
        x, y = self.place(self.query.point)
        if self.target_is_up:
            y = float(self.problem.target.values.mean()) if height is None else height
        return [Spotlight((x, y), tone, "New row", "query", grip)]

    def slice(self) -> tuple[Vector, Matrix]:
        """The plane that is drawn, among all the inputs: a point in it, and its directions across and up.

        It is tilted to pass as near the rows as it can, so that regions drawn in it mostly agree with their colours.
        """
        return self.query.point if self.query else self.problem.means, _directions(self.problem, tuple(self.inputs))

    def inputs_at(self, xs: Vector, ys: Vector) -> Matrix:
        """A row of all the inputs for each place in the slice."""
        point, directions = self.slice()
        x0, y0 = self.place(point)
        return point + np.column_stack([xs - x0, ys - y0]) @ directions

    def slice_of(self, biases: Vector, weights: Matrix) -> Matrix:
        """Linear scores over all inputs as a + b·x + c·y in this plane: a row (a, b, c) for each."""
        point, directions = self.slice()
        origin = point - self.place(point) @ directions
        return np.column_stack([biases + weights @ origin, weights @ directions.T])

    def caption(self, sliced: str = "") -> str:
        """`sliced` names what is drawn as a slice when inputs are hidden."""
        parts = ["Up and down means nothing: it only spreads the rows out."] * (self.is_strip and not self.target_is_up)
        if self.hides_inputs and sliced:
            through = "the new row" if self.query else "the middle of the data"
            parts.append(f"{sliced} a slice through {through}: some features are out of sight.")
        if self.problem.held_out:
            parts.append("Hollow marks are test rows.")
        if len(self.rows) < self.problem.row_count:
            parts.append(f"A sample of {len(self.rows):,} of {self.problem.row_count:,} rows is drawn.")
        return " ".join(parts)

    def description(self, of: str) -> str:
        names = listed(self.problem.inputs[index].name for index in self.inputs)
        return f"Plot of {self.problem.row_count:,} rows by {names}, {of}."


def over_bars(figure: Layout, bars: Bars) -> Layout:
    """A few bars take only the height that they need."""
    return above((figure, 15 - min(len(bars.bars), 6)), (bars, 1 + min(len(bars.bars), 6)))


def tones_of(problem: Problem[Any]) -> Integers:
    """Each row's class, or −1 throughout where the target is a number."""
    return problem.target.codes if problem.target.classes else np.full(problem.row_count, -1)


def line_grips(view: View, weights: Vector, field: str, **others: str) -> Callable[[XY, XY], tuple[Grip, Grip]]:
    """Dragging one handle swings the line about the other, and sets `field` to its weights in the data's units."""
    problem, (across, up) = view.problem, view.inputs
    slopes = problem.weights_in_data_units(weights)[1:][[across, up]]

    def grip(moved: XY, fixed: XY) -> Grip:
        (x0, y0), (x1, y1) = (
            problem.centres[[across, up]] + problem.spreads[[across, up]] * end for end in (moved, fixed)
        )
        # The line through (x, y) and (x1, y1) has weights (x·y1 − x1·y, y − y1, x1 − x), times any factor.
        factor = float(f"{(slopes @ (y0 - y1, x1 - x0)) / ((y0 - y1) ** 2 + (x1 - x0) ** 2):.2g}")
        x1, y1 = (float(f"{value:.4g}") for value in (x1, y1))
        parts = {-1: (0, y1, -x1), across: (-y1, 0, 1), up: (x1, -1, 0)}
        texts = ("{" + ",".join(f"{factor * value:.12g}" for value in parts[index]) + "}" for index in sorted(parts))
        return Grip("A handle on the line", {field: f"[{','.join(texts)}]"} | others, digits=3)

    return lambda first, second: (grip(first, second), grip(second, first))
