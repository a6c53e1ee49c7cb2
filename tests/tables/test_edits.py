import pytest
from pydantic import TypeAdapter

from app.errors import Refusal
from app.tables.builtin import BUILT_IN, built_in_table
from app.tables.edits import Edit, edited
from app.tables.outliers import outliers
from tests.support import run, steps_of, table

SMALL = table(["n", "size", "y"], [[1, "big", "a"], [None, "small", "b"], [7, None, "a"], [2, "big", "c"]])


def after(*edits, start=SMALL):
    return edited(start, TypeAdapter(list[Edit]).validate_python(edits))


def test_cells_and_rows_change_in_a_new_table_only():
    before = SMALL.rows(0, 9)
    changed = after(
        {"action": "set-cells", "row": 0, "cells": {"n": "1,5", "size": "SMALL", "y": "new"}},
        {"action": "add-row", "cells": {"n": 9}},
        {"action": "delete-row", "row": 3},
    )
    assert changed.rows(0, 9) == [[1.5, "small", "new"], [None, "small", "b"], [7, None, "a"], [9, None, None]]
    assert (changed.column("n").kind, changed.column("y").labels) == ("real", ("a", "b", "new"))
    assert changed.history[0] == "Row 1: n from 1 to 1.5, size from “big” to “small” and y from “a” to “new”"
    assert SMALL.rows(0, 9) == before


@pytest.mark.parametrize(
    ("edit", "row", "expected"),
    [
        ({"column": "n"}, 1, 2),
        ({"column": "n", "using": "mean"}, 1, pytest.approx(10 / 3)),
        ({"column": "n", "value": 0}, 1, 0),
        ({"column": "size"}, 2, "big"),
    ],
)
def test_filling_missing_cells(edit, row, expected):
    assert after({"action": "fill-missing", **edit}).column(edit["column"]).cell(row) == expected


def test_dropping_missing_cells_and_sampling():
    assert after({"action": "drop-missing", "column": "n"}).row_count == 3
    assert after({"action": "drop-missing"}).rows(0, 9) == [[1, "big", "a"], [2, "big", "c"]]
    sample = after({"action": "keep-sample", "rows": 2})
    assert sample.row_count == 2 and all(row in SMALL.rows(0, 9) for row in sample.rows(0, 9))


def test_a_kind_can_be_changed_and_changed_back():
    coded = after({"action": "set-column", "column": "n", "kind": "nominal"})
    assert coded.column("n").cells(0, 9) == ["1", None, "7", "2"]
    assert after({"action": "set-column", "column": "n", "kind": "whole"}, start=coded).rows(0, 9) == SMALL.rows(0, 9)


def test_an_ordinals_order_is_the_order_of_its_branches_and_a_renamed_target_stays_the_target():
    order = ["Rainy", "Overcast", "Sunny"]
    edits = (
        {"action": "set-column", "column": "Outlook", "order": order},
        {"action": "set-column", "column": "PlayTennis", "name": "Play"},
    )
    tennis = after(*edits, start=built_in_table("play-tennis"))
    assert (tennis.column("Outlook").kind, tennis.target, tennis.rows(0, 14)) == (
        "ordinal",
        "Play",
        built_in_table("play-tennis").rows(0, 14),
    )
    assert list(steps_of(run("decision-tree", tennis), "node")[0].split.categories) == order


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"action": "set-cells", "row": 0, "cells": {"n": "12o"}}, "needs numbers"),
        ({"action": "set-cells", "row": 4, "cells": {}}, "no row 4"),
        ({"action": "set-cells", "row": 0, "cells": {"n": "1,250"}}, "could be 1250 or 1.25"),
        ({"action": "delete-row", "row": -1}, "no row -1"),
        ({"action": "set-column", "column": "n", "name": "y"}, "is taken"),
        ({"action": "set-column", "column": "y", "kind": "real"}, "“a” is not one"),
        ({"action": "set-column", "column": "y", "kind": "binary"}, "3 different values"),
        ({"action": "set-column", "column": "y", "order": ["a", "b"]}, "each category"),
        ({"action": "fill-missing", "column": "size", "using": "mean"}, "has no mean"),
        ({"action": "set-target", "column": "z"}, "no column “z”"),
    ],
)
def test_an_edit_that_cannot_be_made_is_refused(edit, cause):
    with pytest.raises(Refusal, match=cause):
        after(edit)


def test_the_two_fruit_outliers_are_found_explained_and_repaired():
    raw = built_in_table("fruit-raw")
    banana, apple = outliers(raw)
    assert "swapped" in banana.reason and "ten times too small" in apple.reason
    mended = after(
        *({"action": "set-cells", "row": each.row, "cells": each.repair} for each in (banana, apple)), start=raw
    )
    assert outliers(mended) == []
    assert mended.column("Length").values == pytest.approx(built_in_table("fruit").column("Length").values, abs=0.05)


def test_clean_tables_have_no_outliers():
    assert [name for name in BUILT_IN if outliers(built_in_table(name))] == ["fruit-raw"]
