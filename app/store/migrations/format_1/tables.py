"""Format 1: the table of a stored file or of a built-in dataset, before any edit."""

from dataclasses import replace
from importlib.resources import files
from typing import Any

from app.store.migrations.format_1 import layout
from app.store.migrations.format_1.columns import ColumnParser, is_row_label
from app.store.migrations.format_1.edits import apply_edits
from app.store.migrations.format_1.numbers import format_both_readings, normalize_text
from app.store.migrations.format_1.records import read_records
from app.tables.builtin import BUILT_IN
from app.tables.table import Column, Table
from app.words import listed, quoted

_TARGET_NAMES = ("target", "label", "class", "species", "outcome", "survived", "diagnosis")
_UNICODE_ENCODINGS = (None, "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", "  ": "two or more spaces"}
_BUILT_IN_READING = {
    "format": "text",
    "encoding": "utf-8",
    "separator": ",",
    "decimal_mark": ".",
    "header": True,
    "sideways": False,
    "na_in_text": "auto",
    "strays": "refuse",
    "unsure_number": "",
    "chosen": [],
}


def load_built_in_table(dataset_id: str) -> Table:
    """This reads today's data files. A test fails if one changes; its earlier content must then be kept here."""
    entry = BUILT_IN[dataset_id]
    table = parse_table(files("app.tables").joinpath("data", f"{dataset_id}.csv").read_bytes(), _BUILT_IN_READING)
    orders = [{"action": "set-column", "column": name, "order": order} for name, order in entry.orders.items()]
    return replace(
        apply_edits(table, orders), history=(), target=entry.target, doubts={}, notes=(entry.about, entry.credit)
    )


def parse_table(content: bytes, reading: dict[str, Any]) -> Table:
    records = read_records(content, reading)
    notes = [_describe_reading(reading)]
    questions: dict[str, str] = {}
    is_free_form = reading["format"] in ("text", "workbook")
    if is_free_form:
        records = layout.remove_titles(records, notes)
    if reading["sideways"]:
        records = layout.transpose_records(records)
        questions["sideways"] = "Each line was taken for one variable, with its name first. Is that right?"
    if (ambiguous := reading["unsure_number"]) and reading["format"] == "text" and reading["separator"] != ",":
        questions["decimal_mark"] = f"{quoted(ambiguous)} {format_both_readings(ambiguous, reading['decimal_mark'])}"
    body = records[1:] if reading["header"] else records
    if is_free_form:
        body = layout.remove_units(body, notes) if reading["header"] else body
        body = layout.remove_footer(body, len(records[0].cells), notes)
        if not layout.find_numeric_columns(body):
            role = "names" if reading["header"] else "data"
            questions["header"] = f"With no numbers to go by, the first line was taken for {role}. Is that right?"
    cells = layout.get_nonblank_columns([records[0], *body])
    headings = [normalize_text(column.pop(0)) for column in cells]
    if not reading["header"]:
        notes.append("The first line is read as data, not as names, so the columns are numbered.")
        headings = [f"Column {index + 1}" for index in range(len(cells))]
    columns = ColumnParser(reading, notes, questions).parse_columns(_make_unique(headings, notes), headings, cells)
    target = _infer_target(columns, questions)
    if reading["encoding"] not in _UNICODE_ENCODINGS:
        texts = (text for column in columns for text in (column.name, *(column.labels or ())))
        if sample := next((quoted(text) for text in texts if not text.isascii()), None):
            questions["encoding"] = f"The file does not say how its letters are written. Does {sample} look right?"
    open_questions = {topic: text for topic, text in questions.items() if topic not in reading["chosen"]}
    return Table("", columns, target, tuple(notes), open_questions)


def _make_unique(headings: list[str], notes: list[str]) -> list[str]:
    names: list[str] = []
    for number, heading in enumerate(headings, 1):
        name = stem = heading or f"Column {number}"
        suffix = 1
        while name in names or (name != heading and name in headings):
            suffix += 1
            name = f"{stem} ({suffix})"
        names.append(name)
    if renamed := [quoted(name) for name, heading in zip(names, headings, strict=True) if heading and name != heading]:
        notes.append(f"Some columns shared a name, so the later ones are called {listed(renamed)}.")
    return names


def _infer_target(columns: tuple[Column, ...], questions: dict[str, str]) -> str | None:
    candidates = [column for column in columns if not is_row_label(column) and column.distinct]
    if len(candidates) < 2:
        return None
    if named := [column for name in _TARGET_NAMES for column in candidates if column.name.lower() == name]:
        return named[0].name
    last = candidates[-1]
    if last.numeric or last is not columns[-1]:
        questions["target"] = f"Is {quoted(last.name)} the column to predict? It was chosen only for coming last."
    return last.name


def _describe_reading(reading: dict[str, Any]) -> str:
    if reading["format"] == "workbook":
        others = [quoted(name) for name in reading["sheets"] if name != reading["sheet"]]
        suffix = f" There is also {listed(others)}." if others else ""
        return f"Read from the sheet {quoted(reading['sheet'])}.{suffix}"
    if reading["format"] != "text":
        return f"Read as {reading['format'].upper()}."
    suffix = " and decimal commas" if reading["decimal_mark"] == "," else ""
    separators = _SEPARATORS[reading["separator"]]
    return f"Read as {reading['encoding'].upper()} text, with {separators} between the cells{suffix}."
