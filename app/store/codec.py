"""Format 2: a typed table as a list of binary blocks.

    block 0    the header: the columns, the target and the order of each text column's labels
    block 1…   the rows whose IDs fall in one fixed range

A row block depends only on the IDs and cells of its own rows. An edit to one row therefore changes one row block, and
two versions share all the others. The blocks hold nothing that is not in the table.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.arrays import Integers
from app.tables.table import Column, Kind, Table

CELLS_PER_BLOCK = 2048
MISSING_INDEX = -1


def encode_table(table: Table) -> list[bytes]:
    """Return the blocks of the columns, row IDs and target of `table`."""
    return [_encode_header(table), *_encode_rows(table)]


def decode_table(name: str, blocks: Sequence[bytes]) -> Table:
    """Return the table that `encode_table` turned into `blocks`."""
    header, order_differences = _unpack_block(blocks[0])
    label_counts = [column["label_count"] for column in header["columns"] if column["label_count"] is not None]
    label_orders = iter(np.split(np.frombuffer(order_differences, "<i4").cumsum(), np.cumsum(label_counts)))
    numeric_count = len(header["columns"]) - len(label_counts)
    rows, strings = _decode_rows(blocks[1:], _get_row_dtype(numeric_count, len(label_counts)))
    numeric_columns, text_columns = iter(rows["numbers"].T), iter(rows["texts"].T)
    columns = []
    for column in header["columns"]:
        if column["label_count"] is None:
            values, labels = next(numeric_columns).astype(float), None
        else:
            values, labels = _decode_text_column(next(text_columns), strings, next(label_orders))
        columns.append(Column(column["name"], Kind(column["kind"]), values, labels))
    return Table(name, tuple(columns), header["target"], assigned_row_ids=rows["id"].astype(np.intp))


def _get_row_dtype(numeric_count: int, text_count: int) -> np.dtype[np.void]:
    """`texts` holds indices into the strings of the block, or MISSING_INDEX."""
    return np.dtype([("id", "<i4"), ("numbers", "<f8", (numeric_count,)), ("texts", "<i4", (text_count,))])


def _pack_block(metadata: Any, payload: bytes) -> bytes:
    return json.dumps(metadata, separators=(",", ":")).encode() + b"\n" + payload


def _unpack_block(block: bytes) -> tuple[Any, bytes]:
    metadata, _, payload = block.partition(b"\n")
    return json.loads(metadata), payload


def _list_by_first_appearance(indices: Integers) -> Integers:
    """Return the distinct values of `indices` other than MISSING_INDEX, ordered by their first position."""
    distinct, first_positions = np.unique(indices[indices != MISSING_INDEX], return_index=True)
    return distinct[first_positions.argsort()]


def _get_label_indices(column: Column, offset: int = 0) -> Integers:
    return np.nan_to_num(column.values + offset, nan=MISSING_INDEX).astype(np.intp)


def _encode_header(table: Table) -> bytes:
    """Label orders are stored as differences, which compress to almost nothing for an identifier column."""
    columns = []
    orders = [np.empty(0, np.intp)]
    for column in table.columns:
        label_count = None if column.labels is None else len(column.labels)
        columns.append({"name": column.name, "kind": column.kind, "label_count": label_count})
        if label_count is not None:
            orders.append(_list_by_first_appearance(_get_label_indices(column)))
            assert len(orders[-1]) == label_count, "format 2 cannot store a label that no row uses"
    differences = np.diff(np.concatenate(orders), prepend=0).astype("<i4")
    return _pack_block({"columns": columns, "target": table.target}, differences.tobytes())


def _encode_rows(table: Table) -> Iterator[bytes]:
    numeric_columns = [column for column in table.columns if column.numeric]
    text_columns = [column for column in table.columns if not column.numeric]
    rows = np.empty(table.row_count, _get_row_dtype(len(numeric_columns), len(text_columns)))
    rows["id"] = table.row_ids
    for index, column in enumerate(numeric_columns):
        rows["numbers"][:, index] = column.values
    strings: list[str] = []
    for index, column in enumerate(text_columns):
        rows["texts"][:, index] = _get_label_indices(column, len(strings))
        strings += column.labels or ()

    block_indices = table.row_ids // max(CELLS_PER_BLOCK // len(table.columns), 1)
    for start, stop in pairwise([0, *np.flatnonzero(np.diff(block_indices)) + 1, table.row_count]):
        block = rows[start:stop]
        is_present = block["texts"] != MISSING_INDEX
        used_indices, block["texts"][is_present] = np.unique(block["texts"][is_present], return_inverse=True)
        yield _pack_block([strings[index] for index in used_indices.tolist()], block.tobytes())


def _decode_rows(blocks: Sequence[bytes], row_dtype: np.dtype[np.void]) -> tuple[NDArray[np.void], list[str]]:
    """Return all rows, with `texts` as indices into the returned list of distinct strings."""
    string_indices: dict[str, int] = {}
    parts = []
    for block in blocks:
        strings, payload = _unpack_block(block)
        indices = [string_indices.setdefault(string, len(string_indices)) for string in strings]
        part = np.frombuffer(payload, row_dtype).copy()
        part["texts"] = np.array([*indices, MISSING_INDEX])[part["texts"]]
        parts.append(part)
    return np.concatenate(parts), list(string_indices)


def _decode_text_column(
    string_indices: Integers, strings: list[str], label_order: Integers
) -> tuple[NDArray[np.float64], tuple[str, ...]]:
    """Return the values and labels of a Column. `label_order[n]` is the label index of the nth string to appear."""
    used_indices = _list_by_first_appearance(string_indices)[label_order.argsort()]
    label_indices = np.full(len(strings) + 1, np.nan)
    label_indices[used_indices] = np.arange(len(used_indices))
    return label_indices[string_indices], tuple(strings[index] for index in used_indices.tolist())
