"""Changes to a table. Each gives a new one and leaves the old as it was. Rows count from 0."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from app.arrays import Mask, Vector, mean_of, random_stream
from app.errors import Refusal
from app.tables.columns import LARGEST_NUMBER, MISSING_ANYWHERE, MISSING_NUMBER, plain_kind, tidy
from app.tables.numerals import read_number, typed_number
from app.tables.table import Cell, Column, Kind, Table, plain_number
from app.words import counted, listed, quoted


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_max_length=1000)

    def applied(self, table: Table) -> tuple[Table, str]:
        """The new table, and what was done in words."""
        raise NotImplementedError


class SetCells(Change):
    action: Literal["set-cells"]
    row: int
    cells: dict[str, Cell]

    def applied(self, table: Table) -> tuple[Table, str]:
        row, changed, changes = _checked_row(table, self.row), table, []
        for name, cell in self.cells.items():
            changed = _with(changed, name, _written(changed.column(name), [row], cell))
            if (old := table.column(name).cell(row)) != (new := changed.column(name).cell(row)):
                changes.append(f"{name} from {_shown(old)} to {_shown(new)}")
        return changed, f"Row {row + 1:,}: {listed(changes) or 'nothing changed'}"


class AddRow(Change):
    action: Literal["add-row"]
    cells: dict[str, Cell] = {}

    def applied(self, table: Table) -> tuple[Table, str]:
        columns = tuple(replace(column, values=np.append(column.values, np.nan)) for column in table.columns)
        longer = replace(table, columns=columns, assigned_row_ids=np.append(table.row_ids, table.row_ids[-1] + 1))
        filled, _ = SetCells(action="set-cells", row=table.row_count, cells=self.cells).applied(longer)
        return filled, f"Added row {filled.row_count:,}"


class DeleteRow(Change):
    action: Literal["delete-row"]
    row: int

    def applied(self, table: Table) -> tuple[Table, str]:
        kept = np.arange(table.row_count) != _checked_row(table, self.row)
        return _only(table, kept), f"Deleted what was row {self.row + 1:,}"


class KeepSample(Change):
    action: Literal["keep-sample"]
    rows: int = Field(ge=1)
    seed: int = Field(0, ge=0, lt=2**32)

    def applied(self, table: Table) -> tuple[Table, str]:
        kept = random_stream(self.seed).permutation(table.row_count) < self.rows
        return _only(table, kept), f"Kept a random {kept.sum():,} of {table.row_count:,} rows"


class FillMissing(Change):
    action: Literal["fill-missing"]
    column: str
    using: Literal["median", "mean", "commonest"] | None = Field(
        None, description="By default the median, or commonest."
    )
    value: Cell = Field(None, description="Something to fill in instead.")

    def applied(self, table: Table) -> tuple[Table, str]:
        column = table.column(self.column)
        gaps = np.isnan(column.values)
        value = self._typical(column, column.values[~gaps]) if self.value is None else self.value
        filled = _written(column, np.flatnonzero(gaps).tolist(), value)
        return _with(
            table, column.name, filled
        ), f"Filled {counted(column.missing, 'missing cell')} of {column.name} with {_shown(value)}"

    def _typical(self, column: Column, present: Vector) -> Cell:
        if not len(present) or (not column.numeric and self.using in ("median", "mean")):
            raise Refusal(f"{quoted(column.name)} has no {self.using or 'typical value'}. Give a value to fill in.")
        if column.numeric and self.using != "commonest":
            middle = mean_of(present) if self.using == "mean" else float(np.median(present))
            return plain_number(float(f"{middle:.12g}"))
        values, counts = np.unique(present, return_counts=True)
        return column.cell(int(np.argmax(column.values == values[counts.argmax()])))


class DropMissing(Change):
    action: Literal["drop-missing"]
    column: str | None = Field(None, description="By default, any column.")

    def applied(self, table: Table) -> tuple[Table, str]:
        columns = table.columns if self.column is None else [table.column(self.column)]
        gaps = np.any([np.isnan(column.values) for column in columns], axis=0)
        return _only(
            table, ~gaps
        ), f"Dropped {counted(int(gaps.sum()), 'row')} with no {self.column or 'value somewhere'}"


class SetColumn(Change):
    action: Literal["set-column"]
    column: str
    name: str | None = None
    kind: Kind | None = None
    order: list[str] | None = Field(None, description="Every category, lowest first. It makes the column ordinal.")

    def applied(self, table: Table) -> tuple[Table, str]:
        column, done = table.column(self.column), []
        if self.kind or self.order:
            column = _as_kind(column, Kind.ORDINAL if self.order else self.kind or column.kind)
            done.append(f"is {column.kind}")
        if self.order:
            column = _in_order(column, list(map(tidy, self.order)))
            done.append(f"runs {listed(self.order)}")
        if self.name is not None and (name := tidy(self.name)) != column.name:
            if not name or any(other.name == name for other in table.columns):
                raise Refusal(
                    f"A column needs a name of its own, and {quoted(name)} is {'taken' if name else 'blank'}."
                )
            column = replace(column, name=name)
            done.append(f"is called {name}")
        target = column.name if table.target == self.column else table.target
        return replace(
            _with(table, self.column, column), target=target
        ), f"{self.column} {listed(done) or 'is unchanged'}"


class SetTarget(Change):
    action: Literal["set-target"]
    column: str

    def applied(self, table: Table) -> tuple[Table, str]:
        doubts = {topic: doubt for topic, doubt in table.doubts.items() if topic != "target"}
        return replace(table, target=table.column(self.column).name, doubts=doubts), f"The target is {self.column}"


Edit = Annotated[
    SetCells | AddRow | DeleteRow | KeepSample | FillMissing | DropMissing | SetColumn | SetTarget,
    Field(discriminator="action"),
]


def edited(table: Table, edits: Iterable[Change]) -> Table:
    for edit in edits:
        table, done = edit.applied(table)
        table = replace(table, history=(*table.history, done))
    return table


def _shown(cell: Cell) -> str:
    return "missing" if cell is None else quoted(cell) if isinstance(cell, str) else str(cell).replace("-", "−")


def _checked_row(table: Table, row: int) -> int:
    if not 0 <= row < table.row_count:
        raise Refusal(f"There is no row {row}: rows count from 0, and this table has {table.row_count:,}.", "row")
    return row


def _with(table: Table, name: str, column: Column) -> Table:
    return replace(table, columns=tuple(column if other.name == name else other for other in table.columns))


def _only(table: Table, kept: Mask) -> Table:
    if not kept.any():
        raise Refusal("That would leave no rows at all.")
    columns = tuple(_settled(replace(column, values=column.values[kept])) for column in table.columns)
    return replace(table, columns=columns, assigned_row_ids=table.row_ids[kept])


def _number(column: Column, text: str) -> float:
    if text.lower() in MISSING_NUMBER:
        return np.nan
    number = typed_number(text)
    if number is None or abs(number) > LARGEST_NUMBER:
        raise Refusal(f"{quoted(column.name)} needs numbers, and {quoted(text)} is not one that can be used.")
    return number


def _written(column: Column, rows: Sequence[int], cell: Cell) -> Column:
    text, labels, values = "" if cell is None else tidy(str(cell)), column.labels, column.values.copy()
    if labels is None:
        values[rows] = _number(column, text)
    elif text in MISSING_ANYWHERE:
        values[rows] = np.nan
    elif not column.distinct and read_number(text) is not None:  # an empty column becomes what is first put in it
        return _written(Column(column.name, Kind.WHOLE, values), rows, cell)
    else:
        if text not in labels:
            text = next((label for label in labels if len(text) > 1 and label.casefold() == text.casefold()), text)
        labels = labels if text in labels else (*labels, text)
        values[rows] = labels.index(text)
    return _settled(Column(column.name, column.kind, values, labels))


def _settled(column: Column) -> Column:
    """Without the categories that no row has any longer, and of a kind that still fits its values."""
    if column.labels is None:
        return replace(column, kind=plain_kind(column.values)) if column.kind in (Kind.WHOLE, Kind.BINARY) else column
    used = np.unique(column.values[~np.isnan(column.values)])
    column = _in_order(column, [column.labels[int(code)] for code in used], complete=False)
    if column.kind in (Kind.NOMINAL, Kind.BINARY):
        return replace(column, kind=Kind.BINARY if len(used) == 2 else Kind.NOMINAL)
    return column


def _in_order(column: Column, order: list[str], complete: bool = True) -> Column:
    labels = column.labels or ()
    if complete and sorted(order) != sorted(labels):
        raise Refusal(
            f"The order must name each category of {quoted(column.name)} once: {listed(map(quoted, labels))}."
        )
    place = {label: float(position) for position, label in enumerate(order)}
    return replace(
        column, values=_looked_up(column, [place.get(label, np.nan) for label in labels]), labels=tuple(order)
    )


def _looked_up(column: Column, by_code: list[float]) -> Vector:
    return np.array([*by_code, np.nan]).take(np.nan_to_num(column.values, nan=-1).astype(np.intp))


def _as_kind(column: Column, kind: Kind) -> Column:
    if kind in (Kind.REAL, Kind.WHOLE):
        values = (
            column.values
            if column.labels is None
            else _looked_up(column, [_number(column, each) for each in column.labels])
        )
        if kind == Kind.WHOLE and plain_kind(values) == Kind.REAL:
            raise Refusal(f"{quoted(column.name)} has fractions in it, so it cannot be whole. Choose real.")
        return Column(column.name, kind, values)
    if kind == Kind.BINARY and column.distinct > 2:
        raise Refusal(f"{quoted(column.name)} has {column.distinct:,} different values, and a binary column has two.")
    if column.numeric and kind in (Kind.NOMINAL, Kind.ORDINAL, Kind.BINARY):
        numbers = np.unique(column.values[~np.isnan(column.values)])
        codes = np.where(np.isnan(column.values), np.nan, numbers.searchsorted(column.values))
        return Column(column.name, kind, codes, tuple(str(plain_number(number)) for number in numbers.tolist()))
    return replace(column, kind=kind)
