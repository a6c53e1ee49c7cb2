"""The CSV dialect of a download that the general reader would change, such as one whose last row is named "Total".

Text is quoted and numbers are not, so nothing has to be guessed. To tell it from other programs' files, it has a
byte-order mark, and its header ends in LF while its rows end in CRLF. To those programs it is ordinary CSV.
"""

import csv
import io
import re
from itertools import islice
from typing import Any

import numpy as np

from app.config import Limits
from app.tables.build import check_size, infer_target
from app.tables.columns import LARGEST_NUMBER, infer_kind_of_numbers, infer_kind_of_text, is_leading_column, tidy
from app.tables.formula_escape import unescape_formula
from app.tables.table import Column, Table

_SIGNATURE = re.compile(rb'\xef\xbb\xbf"[^\r\n]*"\n[^\r\n]*\r\n')


def read_typed_csv(name: str, content: bytes, limits: Limits) -> Table | None:
    """Return the table in `content`, or None if it does not follow this dialect."""
    if not (signature := _SIGNATURE.match(content)):
        return None
    try:
        header = next(csv.reader([signature[0].decode("utf-8-sig").partition("\n")[0]]))
        check_size(content.count(b"\n") - 1, len(header), limits)
        reader = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), quoting=csv.QUOTE_NONNUMERIC)
        names = [unescape_formula(tidy(heading)) for heading in header]
        columns: list[Column] = []
        for column_name, cells in zip(names, zip(*islice(reader, 1, None), strict=True), strict=True):
            columns.append(_parse_column(column_name, cells, is_leading_column(columns, len(names))))
    except (ValueError, csv.Error):
        return None
    if not all(names) or len(set(names)) < len(names):
        return None
    questions: dict[str, str] = {}
    target = infer_target(columns, questions)
    return Table(name, tuple(columns), target, ("Read as a download from Chalktrace, cell for cell.",), questions)


def _parse_column(name: str, cells: tuple[Any, ...], is_leading: bool) -> Column:
    """`cells` are floats or strings; an empty string is a missing cell. Raise ValueError if both types occur."""
    distinct_cells = [cell for cell in dict.fromkeys(cells) if cell != ""]
    if distinct_cells and all(isinstance(cell, float) and abs(cell) <= LARGEST_NUMBER for cell in distinct_cells):
        values = np.array([np.nan if cell == "" else cell for cell in cells])
        return Column(name, infer_kind_of_numbers(values, name, is_leading), values)
    if not all(isinstance(cell, str) and cell == tidy(cell) for cell in distinct_cells):
        raise ValueError("a column is neither numbers nor normalised text")
    labels = tuple(map(unescape_formula, distinct_cells))
    if len(set(labels)) < len(labels):
        raise ValueError("a label is both escaped and unescaped")
    codes = {cell: float(code) for code, cell in enumerate(distinct_cells)}
    values = np.array([codes.get(cell, np.nan) for cell in cells])
    return Column(name, infer_kind_of_text(labels, len(cells), is_leading), values, labels)
