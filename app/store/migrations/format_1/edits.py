"""Format 1: replaying stored edits. Each function returns the edited table and its history entry."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from app.arrays import Mask, Vector
from app.store.migrations.format_1.numbers import MISSING_TEXTS, infer_numeric_kind, normalize_text, parse_number
from app.tables.table import Cell, Column, Kind, Table
from app.words import counted, listed, quoted


def apply_edits(table: Table, edits: Iterable[dict[str, Any]]) -> Table:
    for edit in edits:
        arguments = {name: value for name, value in edit.items() if name != "action"}
        table, entry = _ACTIONS[edit["action"]](table, **arguments)
        table = replace(table, history=(*table.history, entry))
    return table


def _set_cells(table: Table, row: int, cells: dict[str, Cell]) -> tuple[Table, str]:
    changes = []
    for name, cell in cells.items():
        old = table.column(name)
        new = _write_cells(old, [row], cell)
        table = _replace_column(table, name, new)
        if old.cell(row) != new.cell(row):
            changes.append(f"{name} from {_format_cell(old.cell(row))} to {_format_cell(new.cell(row))}")
    return table, f"Row {row + 1:,}: {listed(changes) or 'nothing changed'}"


def _add_row(table: Table, cells: dict[str, Cell]) -> tuple[Table, str]:
    columns = tuple(replace(column, values=np.append(column.values, np.nan)) for column in table.columns)
    table = replace(table, columns=columns, assigned_row_ids=np.append(table.row_ids, table.row_ids[-1] + 1))
    return _set_cells(table, table.row_count - 1, cells)[0], f"Added row {table.row_count:,}"


def _delete_row(table: Table, row: int) -> tuple[Table, str]:
    return _filter_rows(table, np.arange(table.row_count) != row), f"Deleted what was row {row + 1:,}"


def _keep_sample(table: Table, rows: int, seed: int) -> tuple[Table, str]:
    mask = np.random.RandomState([seed, 0]).permutation(table.row_count) < rows
    return _filter_rows(table, mask), f"Kept a random {mask.sum():,} of {table.row_count:,} rows"


def _fill_missing(table: Table, column: str, using: str | None, value: Cell) -> tuple[Table, str]:
    old = table.column(column)
    if value is None and old.missing < table.row_count:
        value = _compute_fill_value(old, using)
    new = _write_cells(old, np.flatnonzero(np.isnan(old.values)).tolist(), value)
    entry = f"Filled {counted(old.missing, 'missing cell')} of {column} with {_format_cell(value)}"
    return _replace_column(table, column, new), entry


def _compute_fill_value(column: Column, statistic: str | None) -> Cell:
    present = column.values[~np.isnan(column.values)]
    if not column.numeric or statistic == "commonest":
        values, counts = np.unique(present, return_counts=True)
        return column.cell(int(np.argmax(column.values == values[counts.argmax()])))
    if statistic == "mean":
        mean = float(present[0] + (present - present[0]).sum() / len(present))
        result = mean if abs(mean) > 1e-13 * abs(present[0]) else 0.0
    else:
        result = float(np.median(present))
    return _simplify_number(float(f"{result:.12g}"))


def _drop_missing(table: Table, column: str | None) -> tuple[Table, str]:
    columns = table.columns if column is None else [table.column(column)]
    mask = np.any([np.isnan(candidate.values) for candidate in columns], axis=0)
    return _filter_rows(
        table, ~mask
    ), f"Dropped {counted(int(mask.sum()), 'row')} with no {column or 'value somewhere'}"


def _set_column(
    table: Table, column: str, name: str | None = None, kind: str | None = None, order: list[str] | None = None
) -> tuple[Table, str]:
    new = table.column(column)
    changes = []
    if kind or order:
        new = _convert_kind(new, Kind.ORDINAL if order else Kind(str(kind)))
        changes.append(f"is {new.kind}")
    if order:
        new = _reorder_labels(new, list(map(normalize_text, order)))
        changes.append(f"runs {listed(order)}")
    if name is not None and normalize_text(name) != column:
        new = replace(new, name=normalize_text(name))
        changes.append(f"is called {new.name}")
    target = new.name if table.target == column else table.target
    return replace(_replace_column(table, column, new), target=target), f"{column} {listed(changes) or 'is unchanged'}"


def _set_target(table: Table, column: str) -> tuple[Table, str]:
    questions = {topic: text for topic, text in table.doubts.items() if topic != "target"}
    return replace(table, target=column, doubts=questions), f"The target is {column}"


_ACTIONS: dict[str, Callable[..., tuple[Table, str]]] = {
    "set-cells": _set_cells,
    "add-row": _add_row,
    "delete-row": _delete_row,
    "keep-sample": _keep_sample,
    "fill-missing": _fill_missing,
    "drop-missing": _drop_missing,
    "set-column": _set_column,
    "set-target": _set_target,
}


def _simplify_number(value: float) -> float | int:
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _format_cell(cell: Cell) -> str:
    if cell is None:
        return "missing"
    return quoted(cell) if isinstance(cell, str) else str(cell).replace("-", "−")


def _parse_cell(text: str) -> float:
    number = parse_number(text)
    return np.nan if number is None else number


def _replace_column(table: Table, name: str, new: Column) -> Table:
    return replace(table, columns=tuple(new if column.name == name else column for column in table.columns))


def _filter_rows(table: Table, mask: Mask) -> Table:
    columns = tuple(_normalize_column(replace(column, values=column.values[mask])) for column in table.columns)
    return replace(table, columns=columns, assigned_row_ids=table.row_ids[mask])


def _write_cells(column: Column, rows: list[int], cell: Cell) -> Column:
    text = "" if cell is None else normalize_text(str(cell))
    labels = column.labels
    values = column.values.copy()
    if labels is None:
        values[rows] = _parse_cell(text)
    elif text in MISSING_TEXTS:
        values[rows] = np.nan
    elif not labels and parse_number(text) is not None:
        return _write_cells(Column(column.name, Kind.WHOLE, values), rows, cell)
    else:
        if text not in labels and len(text) > 1:
            text = next((label for label in labels if label.casefold() == text.casefold()), text)
        labels = labels if text in labels else (*labels, text)
        values[rows] = labels.index(text)
    return _normalize_column(Column(column.name, column.kind, values, labels))


def _normalize_column(column: Column) -> Column:
    """Remove unused labels, and update a kind that depends on the values."""
    if column.labels is None:
        is_inferred = column.kind in (Kind.WHOLE, Kind.BINARY)
        return replace(column, kind=infer_numeric_kind(column.values)) if is_inferred else column
    used_codes = np.unique(column.values[~np.isnan(column.values)])
    column = _reorder_labels(column, [column.labels[int(code)] for code in used_codes])
    if column.kind in (Kind.NOMINAL, Kind.BINARY):
        return replace(column, kind=Kind.BINARY if len(used_codes) == 2 else Kind.NOMINAL)
    return column


def _reorder_labels(column: Column, order: list[str]) -> Column:
    codes = {label: float(code) for code, label in enumerate(order)}
    return replace(column, values=_map_labels(column, lambda label: codes.get(label, np.nan)), labels=tuple(order))


def _map_labels(column: Column, convert: Callable[[str], float]) -> Vector:
    lookup = np.array([*map(convert, column.labels or ()), np.nan])
    return lookup.take(np.nan_to_num(column.values, nan=-1).astype(np.intp))


def _convert_kind(column: Column, kind: Kind) -> Column:
    if kind in (Kind.REAL, Kind.WHOLE):
        return Column(column.name, kind, column.values if column.numeric else _map_labels(column, _parse_cell))
    if column.numeric and kind in (Kind.NOMINAL, Kind.ORDINAL, Kind.BINARY):
        numbers = np.unique(column.values[~np.isnan(column.values)])
        codes = np.where(np.isnan(column.values), np.nan, numbers.searchsorted(column.values))
        return Column(column.name, kind, codes, tuple(str(_simplify_number(number)) for number in numbers.tolist()))
    return replace(column, kind=kind)
