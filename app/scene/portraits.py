"""Pictures of a table itself, before any algorithm has seen it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from app.arrays import Integers, Vector, sampled
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.histogram import Histogram
from app.scene.figures.layers import Halos, Points, dot_radius
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Figure, Room, arrange
from app.scene.marks import MOST_SEPARATE_DOTS, row_key
from app.scene.numbers import datum
from app.scene.scales import Axis
from app.tables.table import Column, Table, plain_number

MOST_CORRELATED = 10
MOST_DRAWN = 1500
ROOMS = {"roomy": Room(560, 460), "narrow": Room(340, 0)}
CHART = Room(260, 0)


def number_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.numeric and not column.names_rows and column.distinct]


def chosen_axes(table: Table, across: str, up: str) -> tuple[Column, Column] | None:
    """The named columns; otherwise the first measurement, against the target if that is one, or else the second."""
    numbers = {
        column.name: column
        for column in sorted(number_columns(table), key=lambda c: c.holds_classes and c.distinct <= 5)
    }
    if len(numbers) < 2:
        return None
    first = numbers.get(across) or next(
        column for column in numbers.values() if column.name not in (table.target, up) or len(numbers) == 2
    )
    others = [column for column in numbers.values() if column is not first]
    return first, numbers.get(up) or next(
        (c for c in others if c.name == table.target and not c.holds_classes), others[0]
    )


def classes_of(table: Table, name: str | None) -> tuple[Integers, Sequence[str]]:
    target = table.column(name) if name else None
    if target is None or not target.holds_classes or target.distinct > 50:
        return np.full(table.row_count, -1), ()
    values = np.unique(target.values[~np.isnan(target.values)])
    labels = target.labels or [str(plain_number(value)) for value in values.tolist()]
    return np.where(np.isnan(target.values), -1, values.searchsorted(target.values)), labels


def scatters(table: Table, axes: tuple[Column, Column] | None, far: list[int], listed: range) -> dict[str, Markup]:
    """One plot for a wide page and one for a narrow. Among however many rows, the `listed` can be pointed at."""
    plane = axes and scatter(table, axes, table.target, far, listed)
    return {name: arrange(plane, room).svg(name) for name, room in ROOMS.items()} if plane else {}


def scatter(table: Table, axes: tuple[Column, Column], by: str | None, far: list[int], listed: range) -> Plane:
    (x, y), (tones, labels) = axes, classes_of(table, by)
    complete = ~np.isnan(x.values + y.values)
    rows = np.flatnonzero(complete)
    count = len(rows)
    if count > MOST_DRAWN:
        rows = rows[sampled(len(rows), MOST_DRAWN)]
    ringed = np.array([row for row in far if complete[row]], dtype=np.intp)
    groups = [rows]
    if len(rows) > MOST_SEPARATE_DOTS:
        own = np.array(
            sorted({*ringed.tolist(), *(row for row in listed if row < table.row_count and complete[row])}),
            dtype=np.intp,
        )
        groups = [np.setdiff1d(rows, own), own]
    radius = dot_radius(len(rows))
    layers: list[Layer] = [Halos(x.values[ringed], y.values[ringed], radius + 8)]
    layers += [
        Points(x.values[each], y.values[each], tones[each], each, radius=radius + 1.5 * place)
        for place, each in enumerate(groups)
    ]
    across, up = (
        replace(
            Axis.around(c.name, float(np.nanmin(c.values)), float(np.nanmax(c.values))),
            column=c.name,
            whole=c.kind != "real",
        )
        for c in axes
    )
    caption = f"A sample of {len(rows):,} of {count:,} rows is drawn." * (len(rows) < count)
    return Plane(
        "plane", f"Plot of {y.name} against {x.name}.", across, up, layers, legend=Legend(labels), caption=caption
    )


def table_figure(table: Table, lit: str = "", rows: Collection[int] = ()) -> Grid:
    """The table as it is, perhaps with a column framed or some rows lit."""

    def line(row: int) -> Row:
        cells = (column.cell(row) for column in table.columns)
        texts = (each if isinstance(each, str) else "" if each is None else datum(each) for each in cells)
        named = zip(table.columns, texts, strict=True)
        return Row(
            [Cell(text.replace(",", "") if column.names_rows and column.numeric else text) for column, text in named],
            row_key(row),
            row in rows,
        )

    headings = [Heading(column.name, column.numeric, lit=column.name == lit) for column in table.columns]
    return Grid("table", table.name, headings, table.row_count, line, min(rows, default=0))


def column_figure(column: Column) -> Figure | None:
    present = column.values[~np.isnan(column.values)]
    if column.names_rows or not len(present):
        return None
    if column.labels is None:
        return Histogram("chart", present)
    counts = np.bincount(present.astype(np.intp))
    shown = sorted(np.argsort(-counts, kind="stable")[:5].tolist())
    title = "Rows" if len(shown) == len(counts) else f"Rows, for {len(shown)} of {len(counts):,} values"
    return Bars("chart", title, [Bar(column.labels[code], float(counts[code])) for code in shown], float(counts.max()))


def column_chart(column: Column, index: int) -> Markup | None:
    figure = column_figure(column)
    return arrange(figure, CHART).svg(f"column{index}") if figure else None


def pearson(first: Vector, second: Vector) -> float | None:
    """Over the rows that have both. None where one never varies."""
    both = ~np.isnan(first + second)
    a, b = (values if both.all() else values[both] for values in (first, second))
    if len(a) < 2 or not (np.ptp(a) and np.ptp(b)):
        return None
    a, b = ((values - values.min()) / np.ptp(values) for values in (a, b))  # or tiny products would underflow
    a, b = a - a.mean(), b - b.mean()
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


def correlations(columns: list[Column]) -> list[tuple[str, list[float | None]]]:
    """Pearson's r for each pair of the first few columns."""

    shown = columns[:MOST_CORRELATED]
    return [
        (first.name, [pearson(first.values, second.values) for second in shown[:place]])
        for place, first in enumerate(shown)
    ]


def blank_plane() -> dict[str, Markup]:
    plane = Plane("plane", "A blank plane to draw on.", Axis("x", 0, 10, column="x"), Axis("y", 0, 10, column="y"), [])
    return {name: arrange(plane, room).svg(name) for name, room in ROOMS.items()}
