"""An immutable table of typed columns."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from app.arrays import Integers, Vector
from app.errors import Refusal
from app.lazy import cached_property
from app.words import listed, quoted

Cell = float | int | str | None
MOST_NUMBERED_CLASSES = 12
_PIXEL = re.compile(r"(pixel|px)[ _]?\d+([ _,x]\d+)?|\d+x\d+", re.IGNORECASE)


class Kind(StrEnum):
    REAL = "real"
    WHOLE = "whole"
    BINARY = "binary"
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    IDENTIFIER = "identifier"
    DATE = "date"


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or positions in `labels` when the column holds text. NaN is a missing cell either way."""

    name: str
    kind: Kind
    values: Vector
    labels: tuple[str, ...] | None = None

    @property
    def numeric(self) -> bool:
        return self.labels is None

    @property
    def names_rows(self) -> bool:
        return self.kind in (Kind.IDENTIFIER, Kind.DATE)

    @cached_property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @cached_property
    def distinct(self) -> int:
        return len(self.labels if self.labels is not None else np.unique(self.values[~np.isnan(self.values)]))

    @cached_property
    def spread(self) -> float:
        return float(np.nanstd(self.values)) if self.distinct > 1 else 0.0

    @property
    def holds_classes(self) -> bool:
        """Categories, or a few whole numbers that repeat."""
        repeats = self.distinct < len(self.values) - self.missing
        few_codes = self.kind == Kind.WHOLE and self.distinct <= MOST_NUMBERED_CLASSES and repeats
        return not self.numeric or self.kind == Kind.BINARY or few_codes

    def cell(self, row: int) -> Cell:
        return self._cell_of(float(self.values[row]))

    def cells(self, offset: int, limit: int) -> list[Cell]:
        return list(map(self._cell_of, self.values[min(offset, len(self.values)) :][:limit].tolist()))

    def _cell_of(self, value: float) -> Cell:
        if math.isnan(value):
            return None
        return plain_number(value) if self.labels is None else self.labels[int(value)]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    target: str | None = None
    notes: tuple[str, ...] = ()
    doubts: dict[str, str] = field(default_factory=dict)  # questions for its owner, by the choice that settles each
    history: tuple[str, ...] = ()  # the edits that made it, in words
    id: str | None = None  # None for a table given in place
    assigned_row_ids: Integers | None = None  # None until rows are added or removed; see row_ids

    @property
    def row_ids(self) -> Integers:
        """One ascending ID per row, which stays the same when other rows are added or deleted."""
        return np.arange(self.row_count) if self.assigned_row_ids is None else self.assigned_row_ids

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def size_in_bytes(self) -> int:
        return sum(column.values.nbytes + sum(map(sys.getsizeof, column.labels or ())) for column in self.columns)

    @cached_property
    def pixels(self) -> tuple[Column, ...]:
        """The columns that make each row a square picture, line by line, if their names say so."""
        found = tuple(column for column in self.columns if column.numeric and _PIXEL.fullmatch(column.name))
        return found if len(found) >= 16 and math.isqrt(len(found)) ** 2 == len(found) else ()

    def with_values(self, values: Mapping[str, Vector]) -> Table:
        """A copy in which some columns hold other numbers, or other positions among their labels."""
        columns = (replace(each, values=values[each.name]) if each.name in values else each for each in self.columns)
        return replace(self, columns=tuple(columns))

    def column(self, name: str, control: str | None = None) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        names = listed((quoted(column.name) for column in self.columns), "or", most=20)
        raise Refusal(f"There is no column {quoted(name)} in {self.name}. Choose from {names}.", control)

    def rows(self, offset: int, limit: int) -> list[list[Cell]]:
        return list(map(list, zip(*(column.cells(offset, limit) for column in self.columns), strict=True)))


def plain_number(value: float) -> float | int:
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
