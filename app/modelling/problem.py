"""A table as one algorithm sees it, with that algorithm's settings."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import wraps
from math import isqrt
from threading import Lock
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache

from app.arrays import Integers, Matrix, Vector, mean_of
from app.config import Limits
from app.lazy import cached_property
from app.modelling.settings import Settings
from app.tables.table import Cell, Column, Table, plain_number
from app.words import shortened

S = TypeVar("S", bound=Settings, covariant=True)
P = ParamSpec("P")
R = TypeVar("R")
MISSING = "(missing)"
UNSEEN = -1.0  # the value of a category that training never saw
MEMO_ENTRIES = 24


@dataclass(frozen=True, eq=False)
class Feature:
    """A column over the rows in use: numbers, or positions in `categories`."""

    name: str
    values: Vector
    categories: tuple[str, ...] | None = None

    @property
    def numeric(self) -> bool:
        return self.categories is None

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def spread(self) -> float:
        gaps = self.values - mean_of(self.values)
        return math.sqrt(gaps @ gaps / len(gaps))

    @property
    def is_switch(self) -> bool:
        """Whether it is only ever 0 or 1."""
        return self.extent == (0, 1) and bool((self.values == self.values.round()).all())

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {category: code for code, category in enumerate(self.categories or ())}


@dataclass(frozen=True)
class Input:
    """A column of the matrix: a feature as (value − centre) / spread, or one category of a feature as 0 or 1."""

    name: str
    feature: int
    category: int | None = None
    centre: float = 0.0
    spread: float = 1.0

    def encode(self, values: Vector) -> Vector:
        if self.category is not None:
            return np.where(values == self.category, 1.0, 0.0)
        if (self.centre, self.spread) == (0, 1):
            return values
        scaled = (values - self.centre) / self.spread
        return np.where(np.abs(scaled) < 1e-13, 0.0, scaled)  # a value on the mean is 0, not 1e-16


@dataclass(frozen=True, eq=False)
class Target:
    """Numbers to predict, or positions in `classes`."""

    name: str
    values: Vector
    classes: tuple[Cell, ...] = ()
    positive: int = 1
    stands_for: tuple[str, ...] = ()  # where two categories are regressed on, those that count as 0 and 1

    @cached_property
    def codes(self) -> Integers:
        """−1 for a row with no label."""
        return np.nan_to_num(self.values, nan=-1).astype(np.intp)

    @property
    def strata(self) -> Integers:
        """The groups that a split shares out evenly."""
        return self.codes if self.classes else np.zeros(len(self.values), dtype=np.intp)

    @cached_property
    def commonest_first(self) -> list[int]:
        """The order in which classes are counted off, the same at every step."""
        counts = np.bincount(self.codes + 1, minlength=len(self.classes) + 1)[1:] if self.classes else ()
        return sorted(range(len(self.classes)), key=lambda code: -counts[code])

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(str, self.classes))

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.labels or self.stands_for)}


@dataclass(frozen=True, eq=False)
class Problem(Generic[S]):
    table: Table
    settings: S
    limits: Limits
    rows: Integers  # the table's rows that are in use; everywhere else, a row is a position in this
    features: tuple[Feature, ...]
    inputs: tuple[Input, ...]
    targets: tuple[Target, ...]  # none, one, or for a network several
    scaled_because: str = ""
    notes: tuple[str, ...] = ()
    held_out: Problem[S] | None = None  # the test rows, seen through the training rows' categories and scaling
    memo: LRUCache[Hashable, Any] = field(init=False, default_factory=lambda: LRUCache(MEMO_ENTRIES))
    memo_lock: Lock = field(init=False, default_factory=Lock)

    @property
    def maybe_target(self) -> Target | None:
        return self.targets[0] if self.targets else None

    @property
    def target(self) -> Target:
        assert self.maybe_target, "only supervised algorithms have a target"
        return self.maybe_target

    @property
    def scaled(self) -> bool:
        return bool(self.scaled_because)

    @property
    def row_count(self) -> int:
        return len(self.rows)

    @cached_property
    def picture_side(self) -> int | None:
        """Where each row is a square picture, how many pixels it has along a side."""
        pixels = [column.name for column in self.table.pixels]
        return isqrt(len(pixels)) if pixels == [feature.name for feature in self.features] else None

    def on_rows(self, rows: Integers, table: Table | None = None) -> Problem[S]:
        """Other rows of the table, or of one with the same columns, encoded as these are."""
        table = table or self.table
        features = (
            replace(each, values=_recoded(table.column(each.name), rows, each.code_of)) for each in self.features
        )
        targets = (replace(each, values=_recoded(table.column(each.name), rows, each.code_of)) for each in self.targets)
        return replace(self, table=table, rows=rows, features=tuple(features), targets=tuple(targets), held_out=None)

    def table_row(self, row: int) -> int:
        """Marks number the test rows on from the training rows."""
        if self.held_out and row >= self.row_count:
            return int(self.held_out.rows[row - self.row_count])
        return int(self.rows[row])

    @cached_property
    def matrix(self) -> Matrix:
        """A row for each row in use and a column for each input, stored column by column."""
        return self.encode([feature.values for feature in self.features])

    def encode(self, features: list[Vector]) -> Matrix:
        return np.array([column.encode(features[column.feature]) for column in self.inputs]).T

    @cached_property
    def centres(self) -> Vector:
        return np.array([column.centre for column in self.inputs])

    @cached_property
    def spreads(self) -> Vector:
        return np.array([column.spread for column in self.inputs])

    @cached_property
    def means(self) -> Vector:
        means: Vector = self.matrix.mean(axis=0)
        return means

    @cached_property
    def corners(self) -> list[Vector]:
        """Each input's lowest value, and its highest."""
        return [self.matrix.min(axis=0), self.matrix.max(axis=0)]

    @cached_property
    def numeric_inputs(self) -> list[int]:
        return [index for index, column in enumerate(self.inputs) if self.features[column.feature].numeric]

    @cached_property
    def feature_index(self) -> dict[str, int]:
        return {feature.name: index for index, feature in enumerate(self.features)}

    def weights_in_data_units(self, weights: Vector) -> Vector:
        """A bias and a weight for each input, as they would be without scaling."""
        slopes = weights[1:] / self.spreads
        return np.array([weights[0] - slopes @ self.centres, *slopes])

    def weights_from_data_units(self, weights: Vector) -> Vector:
        return np.array([weights[0] + weights[1:] @ self.centres, *(weights[1:] * self.spreads)])

    def row_name(self, row: int) -> str:
        """The row's own name where the table has a column of names, and otherwise its number in the table."""
        position = self.table_row(row)
        for column in self.table.columns:
            if column.names_rows and not column.numeric and (name := column.cell(position)):
                return shortened(str(name))
        return f"Row {position + 1:,}"

    @property
    def has_row_names(self) -> bool:
        return any(column.names_rows and not column.numeric for column in self.table.columns)


def _recoded(column: Column, rows: Integers, code_of: dict[str, int]) -> Vector:
    """The column's values as positions among some categories, if there are any."""
    if not code_of:
        return column.values[rows]
    present, places = np.unique(column.values[rows], return_inverse=True)
    labels = (
        MISSING if value != value else column.labels[int(value)] if column.labels else str(plain_number(value))
        for value in present.tolist()
    )
    return np.array([code_of.get(label, UNSEEN) for label in labels], dtype=float)[places]


def remembered(work: Callable[Concatenate[Problem[Any], P], R]) -> Callable[Concatenate[Problem[Any], P], R]:
    """Keeps the last few results with the problem, so that stepping through details does not repeat work per row."""

    @wraps(work)
    def recall(problem: Problem[Any], /, *args: P.args, **kwargs: P.kwargs) -> R:
        key = (work, args, tuple(kwargs.items()))
        with problem.memo_lock:
            result: R | None = problem.memo.get(key)
        if result is None:
            result = work(problem, *args, **kwargs)
            with problem.memo_lock:
                problem.memo[key] = result
        return result

    return recall
