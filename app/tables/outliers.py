"""Rows that lie far from their kind, with the likely slip where there is one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.arrays import Mask
from app.tables.table import Cell, Column, Kind, Table, plain_number
from app.words import listed, shortened

FAR = 5  # in robust standard deviations
FEWEST_ROWS = 8
MOST_SHARE = 0.015  # a column with more far values than this has a long tail, not slips
MOST_LISTED = 10


@dataclass(frozen=True)
class Outlier:
    row: int
    reason: str
    repair: dict[str, Cell] | None  # the cells that would mend it


@dataclass(frozen=True)
class _Usual:
    """The bulk of one column, among the rows of one class."""

    column: Column
    middle: float
    spread: float

    def distance(self, value: float) -> float:
        return abs(value - self.middle) / self.spread

    @property
    def extent(self) -> str:
        low, high = (float(f"{self.middle + side * 2 * self.spread:.3g}") for side in (-1, 1))
        return f"{plain_number(low):,} to {plain_number(high):,}".replace("-", "−")


def outliers(table: Table) -> list[Outlier]:
    """The farthest first. Each row is judged within its class, where the target has classes."""
    measured = [c for c in table.columns if c.numeric and c.kind in (Kind.REAL, Kind.WHOLE) and not c.holds_classes]
    measured = [column for column in measured if column not in table.pixels]  # a stray dot of ink is no error
    found = [each for name, rows in _groups(table) for each in _far_rows(measured, rows, name)]
    return [_explained(*each[1:]) for each in sorted(found, key=lambda each: -each[0])[:MOST_LISTED]]


def _groups(table: Table) -> list[tuple[str, Mask]]:
    target = table.column(table.target) if table.target else None
    if not target or not target.holds_classes or target.distinct > 50:
        return [("the other rows", np.ones(table.row_count, dtype=bool))]
    classes = (target.values == code for code in np.unique(target.values[~np.isnan(target.values)]))
    return [(f"the other {shortened(str(target.cell(int(rows.argmax()))))} rows", rows) for rows in classes]


def _far_rows(columns: list[Column], rows: Mask, group: str) -> Iterator[tuple[float, int, list[_Usual], str]]:
    far: dict[int, list[_Usual]] = {}
    for column in columns:
        members = np.flatnonzero(rows & ~np.isnan(column.values))
        values = column.values[members]
        if len(values) < FEWEST_ROWS:
            continue
        middle = float(np.median(values))
        spread = max(
            1.4826 * float(np.median(np.abs(values - middle))), float(np.ptp(np.quantile(values, [0.15, 0.85]))) / 2.07
        )
        strays = members[np.abs(values - middle) > FAR * spread]
        if spread and len(strays) <= max(2, MOST_SHARE * len(values)):
            for row in strays.tolist():
                far.setdefault(row, []).append(_Usual(column, middle, spread))
    for row, usuals in far.items():
        yield max(usual.distance(usual.column.values[row]) for usual in usuals), row, usuals, group


def _explained(row: int, usuals: list[_Usual], group: str) -> Outlier:
    values = [float(usual.column.values[row]) for usual in usuals]
    facts = [
        f"{shortened(usual.column.name)} is {plain_number(value):,} (usually {usual.extent})".replace(" -", " −")
        for usual, value in zip(usuals, values, strict=True)
    ]
    reason = f"Far from {group}: {listed(facts, most=3)}."
    guesses = {"The two look swapped.": values[::-1]} if len(values) == 2 else {}
    for words, factor in (("small", 10), ("large", 0.1)):
        guesses[f"It looks ten times too {words}."] = [float(f"{value * factor:.12g}") for value in values]
    for slip, mended in guesses.items():
        if all(
            usual.distance(value) < 2.5 and usual.middle > 3 * usual.spread
            for usual, value in zip(usuals, mended, strict=True)
        ):
            cells: dict[str, Cell] = {
                usual.column.name: plain_number(value) for usual, value in zip(usuals, mended, strict=True)
            }
            return Outlier(row, f"{reason} {slip}", cells)
    return Outlier(row, reason, None)
