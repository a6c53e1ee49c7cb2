import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from app.store.codec import decode_table, encode_table
from app.tables.builtin import BUILT_IN, built_in_table
from app.tables.edits import Edit, edited
from app.tables.table import Column, Kind, Table


def describe_table(table):
    columns = [(column.name, column.kind, column.labels, repr(column.values.tolist())) for column in table.columns]
    return table.target, table.row_ids.tolist(), columns


@st.composite
def generate_tables(draw):
    row_ids = sorted(draw(st.sets(st.integers(0, 9000), min_size=1, max_size=12)))
    columns = []
    for name in draw(st.lists(st.text(), min_size=1, max_size=5, unique=True)):
        cell = draw(st.sampled_from([st.floats(allow_infinity=False), st.none() | st.text("a\n\0é“", max_size=2)]))
        cells = draw(st.lists(cell, min_size=len(row_ids), max_size=len(row_ids)))
        if isinstance(cells[0], float):
            columns.append(Column(name, Kind.REAL, np.array(cells)))
        else:
            labels = tuple(draw(st.permutations(sorted(set(cells) - {None}))))
            values = np.array([np.nan if cell is None else labels.index(cell) for cell in cells], float)
            columns.append(Column(name, Kind.ORDINAL, values, labels))
    return Table("name", tuple(columns), columns[0].name, assigned_row_ids=np.array(row_ids))


@given(generate_tables())
def test_a_table_decodes_to_the_same_values_labels_and_row_ids(table):
    assert describe_table(decode_table("name", encode_table(table))) == describe_table(table)


@pytest.mark.parametrize("dataset", BUILT_IN)
def test_every_built_in_table_round_trips(dataset):
    table = built_in_table(dataset)
    assert describe_table(decode_table("name", encode_table(table))) == describe_table(table)


@pytest.mark.parametrize(
    "edit",
    [
        {"action": "delete-row", "row": 0},
        {"action": "add-row", "cells": {"name": "new"}},
        {"action": "set-cells", "row": 7, "cells": {"name": "renamed", "x": 1}},
        {"action": "set-cells", "row": 0, "cells": {"group": "a"}},  # removes the first label of its column
    ],
)
def test_an_edit_to_one_row_changes_one_row_block(edit):
    indices = np.arange(20_000.0)
    names = Column("name", Kind.IDENTIFIER, indices, tuple(f"row {index}" for index in indices))
    groups = Column("group", Kind.NOMINAL, np.where(indices == 0, 0, 1 + indices % 2), ("typo", "a", "b"))
    table = Table("name", (names, Column("x", Kind.REAL, indices / 7), groups))
    original_blocks = encode_table(table)
    edited_blocks = encode_table(edited(table, [TypeAdapter(Edit).validate_python(edit)]))
    assert len(original_blocks) > 10 and len(set(edited_blocks[1:]) - set(original_blocks)) == 1
