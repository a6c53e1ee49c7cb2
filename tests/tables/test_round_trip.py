"""A download, uploaded again, is the same table, and is safe in a spreadsheet."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.tables.builtin import BUILT_IN, built_in_table
from app.tables.table import Column, Kind, Table
from app.tables.writing import export_csv
from tests.support import read

TEXTS = ["+", "-", "'+", "''-", "=1+1", "@a", "-1", "02139", "1,5", "NA", "No", "no", "Total", "a;b", 'say "a"', "é"]


def create_table(cells_by_name):
    columns = []
    for name, cells in cells_by_name.items():
        labels = tuple(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
        values = np.array([labels.index(cell) if isinstance(cell, str) else cell for cell in cells], float)
        columns.append(Column(name, Kind.NOMINAL if labels else Kind.REAL, values, labels or None))
    return Table("name", tuple(columns))


def list_rows(table):
    return [[column.name for column in table.columns], *table.rows(0, table.row_count)]


@st.composite
def generate_tables(draw):
    row_count = draw(st.integers(1, 6))
    cell_strategies = st.sampled_from([st.sampled_from(TEXTS), st.floats(-1e60, 1e60), st.just(1.125)])
    names = draw(st.lists(st.sampled_from([*TEXTS, "2020", "x"]), min_size=1, max_size=4, unique=True))
    return create_table(
        {
            name: draw(st.lists(st.none() | draw(cell_strategies), min_size=row_count, max_size=row_count))
            for name in names
        }
    )


@settings(max_examples=200)
@given(generate_tables())
def test_a_download_reads_back_cell_for_cell_and_holds_no_formula(table):
    content = export_csv(table)
    assert list_rows(read(content)) == list_rows(table)
    for written_row, row in zip(csv.reader(io.StringIO(content.decode("utf-8-sig"))), list_rows(table), strict=True):
        assert not any(text[0] in "=+-@" for text, cell in zip(written_row, row, strict=True) if isinstance(cell, str))


@pytest.mark.parametrize("dataset", BUILT_IN)
def test_a_built_in_table_reads_back_with_the_same_cells_and_column_roles(dataset):
    table = built_in_table(dataset)
    copy = read(export_csv(table))
    assert list_rows(copy) == list_rows(table)
    assert [column.names_rows for column in copy.columns] == [column.names_rows for column in table.columns]


def test_signs_as_classes_download_as_plain_csv_and_survive_being_saved_again():
    table = create_table({"x": [1, 2, 3], "class": ["+", "-", "+"]})
    assert export_csv(table).decode("utf-8-sig") == "x,class\r\n1,'+\r\n2,'-\r\n3,'+\r\n"
    assert list_rows(read("x;class\n1;'+\n2;'-\n3;'+")) == list_rows(table)


def test_a_download_that_was_changed_by_hand_goes_through_the_general_reader():
    content = export_csv(create_table({"name": ["a", "Total"], "x": [1, 2]}))
    assert read(content + b"b,3\r\n").rows(0, 3) == [["a", 1], ["Total", 2], ["b", 3]]
