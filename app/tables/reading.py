"""From a file's bytes to a Table: what is guessed about the file, what its owner chose, and the reading itself."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from app.config import MEGABYTE, Limits
from app.errors import Refusal, TooLarge
from app.tables.build import build_table, check_json_size, check_size
from app.tables.columns import ColumnReader, NaInText, Strays
from app.tables.delimited import ENCODINGS, SEPARATORS, UNICODE, delimited_records, encoding_of, separator_of, text_of
from app.tables.extent import (
    HOW_TO_SAVE,
    MARGIN_ROWS,
    SAMPLE_ROWS,
    Record,
    has_header,
    has_numbers,
    rectangle,
    runs_along_rows,
    turned,
    without_footer,
    without_titles,
    without_units,
)
from app.tables.numerals import OTHER_MARK, DecimalMark, decimal_mark_of, read_number
from app.tables.structured import arff_records, json_records
from app.tables.table import Table
from app.tables.typed_csv import read_typed_csv
from app.tables.workbook import is_workbook, open_sheet
from app.words import listed, quoted


class Choices(BaseModel):
    """How a file's owner wants it read. Whatever is not given is guessed."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_max_length=1000)

    header: bool | None = Field(default=None, description="Whether the first line holds the columns’ names.")
    sheet: str | None = Field(default=None, description="A workbook’s sheet. By default, the first with a table.")
    separator: Literal[",", ";", "\t", "|", " ", "  "] | None = Field(default=None, description="Between the cells.")
    decimal_mark: DecimalMark | None = Field(default=None, description="Between whole numbers and their decimals.")
    encoding: str | None = Field(default=None, description=f"One of {', '.join(ENCODINGS)}.")
    na_in_text: NaInText = Field(default="auto", description="What NA, None and the like are in a column of text.")
    strays: Strays = Field(default="refuse", description="What to do about a few words in a column of numbers.")
    sideways: bool | None = Field(default=None, description="Whether each variable runs along a line, not down.")

    @field_validator("encoding")
    @classmethod
    def _is_offered(cls, name: str | None) -> str | None:
        try:
            if name is None or (name := codecs.lookup(name).name) in ENCODINGS:
                return name
        except LookupError:
            pass
        raise ValueError(f"choose from {', '.join(ENCODINGS)}")


class Reading(Choices):
    """Every choice, settled. It is stored with each version that was parsed from the file."""

    format: Literal["text", "workbook", "arff", "json"] = "text"
    sheets: tuple[str, ...] = ()
    unsure_number: str = ""  # a cell that the other decimal mark would change, where nothing settles the mark
    chosen: tuple[str, ...] = ()  # the choices that were made by hand

    def choices(self) -> Choices:
        return Choices(**self.model_dump(include=set(self.chosen)))


def read_file(name: str, content: bytes, choices: Choices, limits: Limits) -> tuple[Table, Reading]:
    if len(content) > limits.max_file_mb * MEGABYTE:
        raise TooLarge(f"The file is over {limits.max_file_mb} MB, which is the limit here. Upload a part of it.")
    given = choices.model_dump(exclude_defaults=True)
    if not given and (table := read_typed_csv(name, content, limits)):
        return table, Reading(encoding="utf-8-sig", separator=",", decimal_mark=".", header=True, sideways=False)
    reading, records = _records(content, Reading(**given, chosen=tuple(given)), limits)
    sample = without_titles(records[:SAMPLE_ROWS], [])
    sideways = reading.format == "text" and runs_along_rows(sample) if choices.sideways is None else choices.sideways
    cells = (cell for record in sample for cell in record.cells)
    mark, unsure = decimal_mark_of(cells, usual="," if reading.separator == ";" else ".")
    header = reading.format in ("arff", "json") or has_header(turned(sample) if sideways else sample)
    guesses = {"decimal_mark": mark, "header": header, "sideways": sideways, "unsure_number": unsure}
    reading = reading.model_copy(update=guesses | choices.model_dump(include=set(guesses), exclude_none=True))
    return _table(name, records, reading, limits), reading


def read_table(name: str, content: bytes, reading: Reading) -> Table:
    """Parse a built-in file with `reading` as given, guessing nothing."""
    limits = Limits()
    return _table(name, _records(content, reading, limits)[1], reading, limits)


def _records(content: bytes, reading: Reading, limits: Limits) -> tuple[Reading, list[Record]]:
    """The file's lines as cells, and the reading with its format settled."""
    records: Iterable[Record]
    if is_workbook(content):
        sheet = open_sheet(content, reading.sheet, limits)
        settled, records = {"format": "workbook", "sheet": sheet.name, "sheets": sheet.names}, sheet.records
    else:
        encoding = reading.encoding or encoding_of(content)
        start = text_of(content, encoding).read(100_000).lstrip("\ufeff")
        if re.match(r'\s*(\[\s*[{\[\]]|\{\s*")', start):
            check_json_size(content, limits)
            settled, records = {"format": "json"}, json_records(text_of(content, encoding).read(), limits)
        elif re.match(r"(\s*+%.*+)*+\s*+@relation\s", start, re.IGNORECASE):
            settled, records = {"format": "arff"}, arff_records(text_of(content, encoding))
        else:
            separator = reading.separator or separator_of(content, encoding)
            settled, records = {"separator": separator}, delimited_records(content, encoding, separator)
        settled["encoding"] = encoding
    return reading.model_copy(update=settled), _within(iter(records), limits)


def _within(stream: Iterator[Record], limits: Limits) -> list[Record]:
    records: list[Record] = []
    while batch := list(islice(stream, 200)):
        records += batch
        check_size(len(records) - MARGIN_ROWS, max(len(batch[0].filled), len(batch[-1].filled)), limits)
    return records


def _table(name: str, records: list[Record], reading: Reading, limits: Limits) -> Table:
    notes, doubts = [_how_it_was_read(reading)], {}
    is_laid_out = reading.format in ("text", "workbook")  # by a person, who may have written round the table
    if is_laid_out:
        records = without_titles(records, notes)
    if reading.sideways:
        records = turned(records)
        doubts["sideways"] = "Each line was taken for one variable, with its name first. Is that right?"
    if reading.unsure_number and reading.format == "text" and reading.separator != ",":
        mark = reading.decimal_mark or "."
        one, other = (f"{read_number(reading.unsure_number, each):.15g}" for each in (mark, OTHER_MARK[mark]))
        doubts["decimal_mark"] = f"{quoted(reading.unsure_number)} is read as {one}. Is that right, or is it {other}?"
    head, body = records[0], records[1:] if reading.header else records
    if is_laid_out:
        body = without_footer(without_units(body, notes) if reading.header else body, len(head.cells), notes)
        if not has_numbers(body):
            taken = "names" if reading.header else "data"
            doubts["header"] = f"With no numbers to go by, the first line was taken for {taken}. Is that right?"
    if not reading.header:
        notes.append("The first line is read as data, not as names, so the columns are numbered.")
    if not body:
        raise Refusal(f"The file has only a line of names and no rows under it. {HOW_TO_SAVE}")
    headings, *rows = rectangle([head, *body])
    check_size(len(rows), len(headings), limits)
    unit = "line" if reading.format == "text" else "row"
    reader = ColumnReader(
        reading.decimal_mark or ".",
        lambda row: f"{unit} {body[row].line:,}",
        notes,
        reading.na_in_text,
        reading.strays,
        doubts,
    )
    table = build_table(name, headings if reading.header else None, rows, reader)
    if len(table.columns) == 1 and not table.columns[0].numeric:
        raise Refusal(f"The file holds lines of text, but no columns. {HOW_TO_SAVE}")
    if reading.encoding and reading.encoding not in UNICODE:
        words = (text for column in table.columns for text in (column.name, *(column.labels or ())))
        if word := next((text for text in words if not text.isascii()), None):
            doubts["encoding"] = f"The file does not say how its letters are written. Does {quoted(word)} look right?"
    for choice in reading.chosen:
        table.doubts.pop(choice, None)
    return table


def _how_it_was_read(reading: Reading) -> str:
    if reading.format == "workbook":
        others = [quoted(name) for name in reading.sheets if name != reading.sheet]
        return f"Read from the sheet {quoted(reading.sheet)}." + f" There is also {listed(others)}." * bool(others)
    if reading.format != "text":
        return f"Read as {reading.format.upper()}."
    mark = " and decimal commas" * (reading.decimal_mark == ",")
    separators = SEPARATORS[reading.separator or ","]
    return f"Read as {str(reading.encoding).upper()} text, with {separators} between the cells{mark}."
