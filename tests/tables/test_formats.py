"""Workbooks, ARFF and JSON, and the public sample files."""

import datetime
import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from app.algorithms.catalogue import ALGORITHMS
from app.errors import Refusal, TooLarge
from tests.support import SAMPLES, needs_samples, read, run, story

EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8")) if SAMPLES.is_dir() else []


def contents(table):
    return [[column.name for column in table.columns], *table.rows(0, 1000)]


def xlsx(far_cell=None, merged=None, **sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = "stray"
    if merged:
        sheet.merge_cells(merged)
    book.save(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(rows):
    names = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="One">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    content = f"<office:document-content {names}>{body}</office:document-content>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )


def ods_row(*cells, repeated=1):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        number = f' office:value="{value}"' * (kind == "float")
        return f'<table:table-cell office:value-type="{kind}"{number}><text:p>{value}</text:p></table:table-cell>'

    row = "".join(map(cell, cells)) or "<table:table-cell/>"
    return f'<table:table-row table:number-rows-repeated="{repeated}">{row}</table:table-row>'


TABLE = [["x", "y"], [1.125, "a"], [2, "b"], [None, "a"]]


def test_a_workbook_whose_first_sheet_is_empty():
    content = xlsx(Cover=[], Data=[["Results"], [], *TABLE], Other=[["p", "q"], [5, 6]])
    table = read(content)
    assert contents(table) == TABLE and "sheet “Data”. There is also “Cover” and “Other”" in table.notes[0]
    assert contents(read(content, sheet="Other")) == [["p", "q"], [5, 6]]
    with pytest.raises(Refusal, match="no sheet “Nothing”"):
        read(content, sheet="Nothing")


def test_a_workbooks_dates_and_truth_values():
    table = read(
        xlsx(Data=[["when", "n", "ok"], [datetime.date(2020, 1, 2), 1, True], [datetime.date(2021, 3, 4), 3, False]])
    )
    assert table.rows(0, 2) == [["2020-01-02", 1, "True"], ["2021-03-04", 3, "False"]]
    assert [column.kind for column in table.columns] == ["date", "whole", "binary"]


def test_an_ods_file_padded_with_a_million_empty_rows_is_read():
    assert contents(read(ods(ods_row("x", "y") + ods_row(1.5, "a", repeated=2) + ods_row(repeated=1_048_000)))) == [
        ["x", "y"],
        [1.5, "a"],
        [1.5, "a"],
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx("XFD1048576", Data=TABLE),
        lambda: xlsx("Z1000000", Data=TABLE),
        lambda: ods(ods_row("x", "y") + ods_row(*range(20), repeated=1_000_000)),
        lambda: zipped({"xl/worksheets/sheet1.xml": bytes(251_000_000)}),
    ],
)
def test_a_small_workbook_that_claims_to_be_huge_is_refused(make):
    with pytest.raises(TooLarge):
        read(make())


@pytest.mark.parametrize("content", [zipped({"letter.txt": "hello"}), b"PK\x03\x04broken", b"\xd0\xcf\x11\xe0broken"])
def test_what_only_looks_like_a_workbook_is_refused(content):
    with pytest.raises(Refusal, match="damaged"):
        read(content)


@pytest.mark.parametrize(
    "text",
    [
        "% a note\n@RELATION r\n@attribute x numeric\n@attribute 'y' {a, b}\n@data\n1.125,a\n% more\n2,'b'\n?,a\n",
        '[{"x": 1.125, "y": "a"}, {"y": "b", "x": 2}, {"y": "a"}]',
        '{"note": "hi", "data": [{"x": 1.125, "y": "a"}, {"x": 2, "y": "b"}, {"x": null, "y": "a"}]}',
        '{"x": 1.125, "y": "a"}\n{"x": 2, "y": "b"}\n{"y": "a"}\n',
        "| x | y |\n|---|---|\n| 1.125 | a |\n| 2 | b |\n| | a |",
    ],
)
def test_other_ways_to_write_the_same_table(text):
    assert contents(read(text)) == TABLE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@relation r\n@attribute x {a}\n@data\n50%\n", "ARFF"),
        ('[{"x": [1, 2]}]', "record 1, “x” holds more than one value"),
        ('[{"x": 1', "looks like JSON"),
        ("[[1, 2], [3, 4]]", "list of records"),
    ],
)
def test_a_broken_one_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_an_unsure_reading_is_asked_about_until_it_is_chosen():
    text = "x\ty\n1,234\ta\n5,678\tb"
    assert "is read as 1234. Is that right, or is it 1.234?" in read(text).doubts["decimal_mark"]
    assert read(text, decimal_mark=",").rows(0, 1) == [[1.234, "a"]] and not read(text, decimal_mark=",").doubts
    assert "header" in read("a,b\nc,d\ne,f").doubts and "header" not in read("a,b\nc,d\ne,f", header=False).doubts


def test_points_that_may_be_thousands_are_asked_about():
    assert "or is it 12500?" in read("a\tb\nA\t12.500\nB\t850").doubts["decimal_mark"]


def test_a_stray_word_can_be_read_either_way():
    text = "rooms,y\n1,a\n2,b\n3+,a\n3,b"
    assert [read(text, strays=way).rows(2, 1) for way in ("missing", "category")] == [[[None, "a"]], [["3+", "a"]]]


def test_a_cell_merged_down_belongs_to_each_of_its_rows():
    content = xlsx(merged="A3:A4", Data=[[], ["kind", "n"], ["a", 1], [None, 2], ["b", 3]])
    assert read(content).rows(0, 9) == [["a", 1], ["a", 2], ["b", 3]]


def test_na_among_text_can_be_read_either_way():
    assert read("r,y\nEU,1\nNA,0", na_in_text="missing").rows(1, 1) == [[None, 0]]
    assert read("r,y\nEU,1\nNA,NA\nUS,2", na_in_text="category").rows(1, 1) == [["NA", None]]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*',;\t| "\n\r#-1a', "2.5", "3,5", "NA", "é", "[{", "Total", "x,y\n"]), max_size=25))
def test_any_text_gives_a_table_or_a_sentence(parts):
    try:
        table = read("".join(parts))
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        assert table.row_count and len({column.name for column in table.columns}) == len(table.columns)


@needs_samples
@pytest.mark.parametrize("expected", EXPECTED, ids=[each["file"] for each in EXPECTED])
def test_a_public_file_is_read_as_expected_and_runs(expected):
    table = read((SAMPLES / expected["file"]).read_bytes())
    numeric = [index for index, column in enumerate(table.columns) if column.numeric]
    found = table.row_count, len(table.columns), numeric, sum(column.missing for column in table.columns)
    assert found == tuple(map(expected.get, ("rows", "columns", "numeric_columns", "missing_cells")))
    target = expected["target"]
    name = table.columns[target].name if isinstance(target, int) else target and " ".join(target.split())
    assert table.target == name or "target" in table.doubts

    ran = 0
    for algorithm in ALGORITHMS:
        try:
            recording = run(algorithm.name, table)
        except Refusal:
            continue
        ran += 1
        assert recording.outcome.stopped.reason != "diverged" and story(recording).headline
        assert recording.problem.row_count > 0.95 * table.row_count
    assert ran >= 3
