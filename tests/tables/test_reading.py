"""Files as people save them. In these cases, / separates lines."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.config import Limits
from app.errors import Refusal, TooLarge
from app.tables.reading import Choices, read_file
from tests.support import read


def lines(text):
    return text.replace(" / ", "\n")


def contents(table):
    return [[column.name for column in table.columns], *table.rows(0, 1000)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("len;kind / 1,5;a / 2,25;b / -3,0;a", [["len", "kind"], [1.5, "a"], [2.25, "b"], [-3, "a"]]),
        ("\ufeffName;Mass / Plum;4,120 / Fig;2,750", [["Name", "Mass"], ["Plum", 4.12], ["Fig", 2.75]]),
        ('Size,Price / 30,"$30,000" / 70,"$40,000"', [["Size", "Price"], [30, 30000], [70, 40000]]),
        ("a;b / 1.234,5;12% / 2.000;−3%", [["a", "b"], [1234.5, 12], [2000, -3]]),
        ("region,y / EU,1 / NA,0 / None,1", [["region", "y"], ["EU", 1], ["NA", 0], ["None", 1]]),
        (
            "x,y / 1,a / NA,? / n/a,b / ?,b / 2,",
            [["x", "y"], [1, "a"], [None, None], [None, "b"], [None, "b"], [2, None]],
        ),
        ("x,y / 1,No / 2,No  / 3,no / 4,Yes", [["x", "y"], [1, "No"], [2, "No"], [3, "No"], [4, "Yes"]]),
        ("x,y / 1,Aa / 2,aa / 3,AA", [["x", "y"], [1, "Aa"], [2, "aa"], [3, "AA"]]),
        ("x,y,, / 1,a,, / 2,b,,", [["x", "y"], [1, "a"], [2, "b"]]),
        ("x,x / 1,2 / 3,4", [["x", "x (2)"], [1, 2], [3, 4]]),
        ("1,2 / 3,4", [["Column 1", "Column 2"], [1, 2], [3, 4]]),
        ("hot,no / mild,yes / hot,yes", [["Column 1", "Column 2"], ["hot", "no"], ["mild", "yes"], ["hot", "yes"]]),
        ("x,y / 1.5 mm,1A / 2 mm,2A / 3 mm,3A", [["x", "y"], [1.5, "1A"], [2, "2A"], [3, "3A"]]),
        ("x,y / 1,Weak / 2,Weak. / 3,ｗｅａｋ", [["x", "y"], [1, "Weak"], [2, "Weak"], [3, "Weak"]]),  # noqa: RUF001
        ("30 30,000 / 70 40,500", [["Column 1", "Column 2"], [30, 30000], [70, 40500]]),
        (
            "Home Owner   Income / Yes   125K / No   70K / No   90K",
            [["Home Owner", "Income"], ["Yes", 125], ["No", 70], ["No", 90]],
        ),
        ("x 1 2 3 4 / y 2 4 5 –4", [["x", "y"], [1, 2], [2, 4], [3, 5], [4, -4]]),
        ("(1, 2) / (2, 3.5)", [["Column 1", "Column 2"], [1, 2], [2, 3.5]]),
        ("A1 (2,10) / A2 (2,5)", [["Column 1", "Column 2", "Column 3"], ["A1", 2, 10], ["A2", 2, 5]]),
        ("Who,1,2,3 / Ann,4,5,3 / Max,2,3,5", [["Who", "1", "2", "3"], ["Ann", 4, 5, 3], ["Max", 2, 3, 5]]),
        ("x / 1 / 2", [["x"], [1], [2]]),
        ("1.5  2.5   a / 10.5  3   b", [["Column 1", "Column 2", "Column 3"], [1.5, 2.5, "a"], [10.5, 3, "b"]]),
    ],
)
def test_is_read_as_meant(text, expected):
    assert contents(read(lines(text))) == expected


CLEAN = "fruit,length,width / Plum,4,3 / Fig,5,4.5 / Plum,6,2"


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        (f"Fruit of the year /  / {CLEAN}", "Fruit of the year"),
        (f"Fruit of the year,, / ,, / {CLEAN}", "Fruit of the year"),
        (CLEAN.replace("width / ", "width / ,cm,cm / "), "cm cm"),
        (CLEAN.replace("width / ", "width / ,-,- / "), "- -"),
        (f"{CLEAN} /  / Average,5,3 / Max,6,4.5", "Average"),
        (f"{CLEAN} / Total,15,9.5", "Total"),
        (f"{CLEAN} /  / Source: the market", "Source"),
    ],
)
def test_what_surrounds_a_table_is_left_out_with_a_note(text, noted):
    table = read(lines(text))
    assert contents(table) == contents(read(lines(CLEAN)))
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ","), ("utf-16", "\t"), ("utf-8", ";")])
def test_encodings(encoding, separator):
    content = "temp °C,y\r\n20,a\r\n25,b".replace(",", separator).encode(encoding)
    assert contents(read(content)) == [["temp °C", "y"], [20, "a"], [25, "b"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y / 10,a / 12o,b / 14,a", r"“12o” \(line 3, column “x”\) is not a number"),
        ("x,y / 1,2 / 3 / 4,5", "Line 3 has 1 cell"),
        ("x,y / 1,2 / 3,4,5 / 6,7", "Line 3 has 3 cells"),
        ("x,y / 1,1e999 / 2,3", "too large"),
        ("r,y / 12%,a / 0.15,b", "different units"),
        ("x,y", "no rows"),
        (CLEAN.replace("Fig", "F\0ig") + " / Plum,1,2" * 40, "not text"),
        ("", "empty"),
        ("Dear all / Hello / Goodbye", "no columns|cell"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(lines(content) if isinstance(content, str) else content)


def test_kinds_and_the_likely_target():
    rows = "7,A,2020-01-02,3,0.5,0,u,1 / 8,B,2021-03-04,4,1,1,v,2 / 9,C,2022-05-06,4,2,1,w,2"
    table = read(lines(f"id,name,born,n,x,flag,class,z / {rows}"))
    kinds = ["identifier", "identifier", "date", "whole", "real", "binary", "nominal", "whole"]
    assert [column.kind for column in table.columns] == kinds
    assert table.target == "class"


def test_headings_over_groups_of_columns_are_not_the_names():
    assert contents(read(lines("Fruit,Size,, / name,a,b,c / Plum,1,2,3 / Fig,4,5,6")))[0] == ["name", "a", "b", "c"]


def test_the_header_can_be_settled_by_hand():
    assert contents(read("1,2\n3,4\n5,6", header=True)) == [["1", "2"], [3, 4], [5, 6]]


@pytest.mark.parametrize("limit", [{"max_rows": 9}, {"max_columns": 1}, {"max_cells": 19}])
def test_limits(limit):
    content = b"x,y\n" + b"1,2\n" * 10
    with pytest.raises(TooLarge):
        read_file("test", content, Choices(), Limits(**limit))


words = st.sampled_from(["red", "dark blue", "a, b", 'say "hi"', "Zoë", "x;y"])
numbers = st.integers(-99_999, 99_999).map(lambda hundredths: hundredths / 100)


@settings(max_examples=200)
@given(
    st.lists(st.tuples(numbers, words, numbers), min_size=2, max_size=12),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", "."), (" ", ".")]),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.booleans(),
)
def test_a_table_written_in_any_dialect_reads_back_equal(rows, marks, quoting, newline, encoding, has_header):
    text = io.StringIO()
    separator, mark = marks
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=newline)
    writer.writerows([["first", "word", "second"]] * has_header)
    writer.writerows([str(a).replace(".", mark), word, str(b).replace(".", mark)] for a, word, b in rows)
    table = read(content := text.getvalue().encode(encoding))
    if "encoding" in table.doubts:
        assert encoding == "cp1252"
        table = read(content, encoding=encoding)
    assert table.rows(0, 99) == list(map(list, rows))
