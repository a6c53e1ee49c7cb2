"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from app.config import Limits
from app.errors import Refusal
from app.tables.formula_escape import escape_formula
from app.tables.reading import Choices, read_file
from app.tables.table import Cell, Table

MAX_VERIFIED_CELLS = 50_000


def as_csv(rows: Iterable[Iterable[object]], **dialect: Any) -> str:
    text = io.StringIO()
    escaped_rows = ((escape_formula(cell) if isinstance(cell, str) else cell for cell in row) for row in rows)
    csv.writer(text, **dialect).writerows(escaped_rows)
    return text.getvalue()


def export_csv(table: Table) -> bytes:
    """Return a file that `read_file` parses into the same names and cells. Excel needs its byte-order mark.

    It is plain CSV if that reads back unchanged, and otherwise the dialect of `typed_csv`.
    """
    rows = _list_rows(table)
    if table.row_count * len(table.columns) <= MAX_VERIFIED_CELLS:
        content = as_csv(rows).encode("utf-8-sig")
        with suppress(Refusal):
            if _list_rows(read_file(table.name, content, Choices(), Limits())[0]) == rows:
                return content
    header = as_csv(rows[:1], quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return (header + as_csv(rows[1:], quoting=csv.QUOTE_NONNUMERIC)).encode("utf-8-sig")


def _list_rows(table: Table) -> list[list[Cell]]:
    return [[column.name for column in table.columns], *table.rows(0, table.row_count)]
