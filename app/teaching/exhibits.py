"""What a lesson's link puts on the stage, and the numbers in it that the prose may quote."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from app.algorithms.evaluation.report import report
from app.arrays import Mask
from app.errors import Refusal
from app.modelling.steps import Answer
from app.runs.recording import Playback, Recording
from app.scene import portraits
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Curve
from app.scene.layout import MEDIUM, Layout, Wide, beside
from app.scene.numbers import OpenProbability, coordinates, datum, mark_probabilities, number, percent
from app.scene.palette import INK, colour
from app.scene.story import Story
from app.tables.outliers import outliers
from app.tables.table import Column, Table
from app.trace.step import plain
from app.trace.trace import Path
from app.words import listed, quoted

_PLACEHOLDER = re.compile(r"\{(?P<name>[a-z][^{}:]*)(?::(?P<form>[^{}]*))?\}")
Numbers = Mapping[str, Callable[[], Any]]


@dataclass(frozen=True)
class Exhibit:
    layout: Callable[[], Layout]
    url: str  # to explore it
    numbers: Numbers
    story: Story | None = None
    question: str = ""  # that it puts to the room by itself


def run_numbers(recording: Recording, playback: Playback, path: Path) -> Numbers:
    moment, last = playback.moment(path, recording.axes()), playback.trace.steps[-1]
    numbers: dict[str, Callable[[], Any]] = {
        "rows": lambda: recording.problem.row_count,
        "model": lambda: plain(recording.model.described()),
        "working": lambda: {line.label: line.value for line in playback.explain(moment).working},
    }
    if moment.step.kind not in ("both", "turn"):  # a comparison has no state of its own
        numbers["state"] = lambda: plain(moment.step)
    if recording.algorithm.is_supervised:
        numbers["evaluation"] = lambda: plain(report(recording.exam))
    if isinstance(last, Answer):
        shares = last.probabilities
        marked = shares and dict(zip(shares, mark_probabilities(shares.values()), strict=True))
        numbers |= {"answer": lambda: last.value, "probability": lambda: marked}
    return numbers


def quoting(text: str, numbers: Numbers) -> str:
    """The text with each {name} replaced by its number."""
    return _PLACEHOLDER.sub(lambda found: _printed(_looked_up(found["name"], numbers), found["form"], found[0]), text)


def _looked_up(name: str, numbers: Numbers) -> Any:
    value: Any = numbers
    for part in name.split("."):
        choices = {str(place): each for place, each in enumerate(value, 1)} if isinstance(value, list) else value
        if not isinstance(choices, Mapping) or part not in choices:
            known = f" Choose {listed(choices, 'or', most=14)}." if isinstance(choices, Mapping) and choices else ""
            raise Refusal(f"In {{{name}}} there is no {quoted(part)}.{known}")
        value = choices[part]() if callable(choices[part]) else choices[part]
    return value


def _printed(value: Any, form: str | None, written: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(each, int | float) for each in value):
        return coordinates(value)
    if not isinstance(value, int | float):
        raise Refusal(
            f"{written} is not one number." + (f" Add one of {listed(value, 'or')}." if isinstance(value, dict) else "")
        )
    if form not in (None, "%", *"0123456789"):
        raise Refusal(f"After the colon in {written}, put % or a number of decimals.")
    if form not in (None, "%") and isinstance(value, OpenProbability) and round(value, int(form)) in (0, 1):
        return number(value)
    return percent(value) if form == "%" else number(value) if form is None else datum(round(value, int(form)))


class TableLook(BaseModel):
    """How a lesson shows a link to a dataset."""

    show: Literal["both", "table", "long", "plot", "outliers", "trend"] = "both"
    across: str = ""
    up: str = ""
    by: str | None = None  # the column that colours the points
    column: str = ""  # to frame in the table


def table_exhibit(table: Table, look: TableLook, url: str) -> Exhibit:
    for name in filter(None, (look.across, look.up, look.column)):
        table.column(name)
    axes, by = portraits.chosen_axes(table, look.across, look.up), table.target if look.by is None else look.by
    tones, labels = portraits.classes_of(table, None if by == "nothing" else by)
    groups = {label: tones == tone for tone, label in enumerate(labels)}
    numbers: dict[str, Callable[[], Any]] = {"rows": lambda: table.row_count, "columns": lambda: len(table.columns)}
    if axes is None and look.show in ("plot", "outliers", "trend"):
        raise Refusal(f"{table.name} has no two columns of numbers to plot.")
    if axes:
        x, y = (column.values for column in axes)
        numbers["correlation"] = lambda: portraits.pearson(x, y)
        numbers["within"] = lambda: {label: portraits.pearson(x[rows], y[rows]) for label, rows in groups.items()}
    numbers["outliers"] = lambda: [table.rows(each.row, 1)[0] for each in outliers(table)]

    def layout() -> Layout:
        grid = portraits.table_figure(table, look.column)
        if look.show == "long":
            return _long(table)
        if look.show == "table" or axes is None:
            return grid
        far = [each.row for each in outliers(table)] if look.show == "outliers" else []
        plane = portraits.scatter(table, axes, by if labels else None, far, range(0))
        if look.show == "trend":
            lines = [_trend(axes, rows, colour(tone)) for tone, rows in enumerate(groups.values())] or [
                _trend(axes, tones < 0, INK)
            ]
            plane = replace(plane, layers=[*plane.layers, *filter(None, lines)])
        return Wide(beside((plane, 1.3), (grid, 1)), plane, MEDIUM) if look.show == "both" else plane

    return Exhibit(layout, url, numbers)


def _trend(axes: tuple[Column, Column], rows: Mask, ink: str) -> Curve | None:
    x, y = (column.values[rows & ~np.isnan(axes[0].values + axes[1].values)] for column in axes)
    if (correlation := portraits.pearson(x, y)) is None:
        return None
    ends = np.array([x.min(), x.max()])
    return Curve(ends, y.mean() + correlation * y.std() / x.std() * (ends - x.mean()), width=3.5, ink=ink)


def _long(table: Table) -> Grid:
    """The same cells, one to a line."""
    wide, names = portraits.table_figure(table), table.columns[0].names_rows
    variables = range(names, len(table.columns))

    def line(index: int) -> Row:
        row, place = divmod(index, len(variables))
        cells = wide.row(row).cells
        return Row(
            [
                cells[0] if names else Cell(f"{row + 1:,}"),
                Cell(table.columns[variables[place]].name),
                cells[variables[place]],
            ]
        )

    headings = [Heading(table.columns[0].name if names else "Row"), Heading("Variable"), Heading("Value")]
    return Grid("table", f"{table.name}, the long way", headings, table.row_count * len(variables), line)
