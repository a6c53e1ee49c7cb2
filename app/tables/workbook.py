"""xlsx, xls and ods.

A workbook of a few kilobytes can claim a hundred million cells, and the reader would allocate them all. So it runs
in a process of its own (sheet_reader.py), whose memory is capped.
"""

import io
import json
import subprocess
import sys
import zipfile
from dataclasses import dataclass

from app.config import MEGABYTE, Limits
from app.errors import Refusal, TooLarge
from app.tables import sheet_reader
from app.tables.extent import HOW_TO_SAVE, MARGIN_ROWS, Record
from app.words import listed, quoted

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = f"The file is damaged, has a password, or is not a spreadsheet. {HOW_TO_SAVE}"
BYTES_PER_CELL = 200


@dataclass(frozen=True)
class Sheet:
    name: str
    names: tuple[str, ...]
    records: list[Record]


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def open_sheet(content: bytes, name: str | None, limits: Limits) -> Sheet:
    if content.startswith(_ZIP):
        _check_unpacked_size(content, limits)
    most_cells = limits.max_cells + MARGIN_ROWS * limits.max_columns
    memory = 2 * limits.max_unpacked_mb * MEGABYTE + BYTES_PER_CELL * limits.max_cells
    request = json.dumps({"sheet": name, "most_cells": most_cells, "memory": memory})
    reader = subprocess.run([sys.executable, "-P", sheet_reader.__file__, request], input=content, capture_output=True)
    if reader.returncode in (sheet_reader.UNREADABLE, 1):  # 1 is a panic over something that it cannot parse
        raise Refusal(_DAMAGED)
    if reader.returncode:
        raise TooLarge(
            "The sheet spreads over more cells than the limit allows, if only with empty ones. "
            "Copy just the table into a new workbook, and upload that."
        )
    found = json.loads(reader.stdout)
    if found["sheet"] is None:
        choices = listed(map(quoted, found["names"]), "or")
        if name:
            raise Refusal(f"There is no sheet {quoted(name)}. Choose {choices}.", "sheet")
        if hidden_names := listed(map(quoted, found["hidden_names"]), "or"):
            raise Refusal(f"Every visible sheet is empty. To use {hidden_names}, unhide it and upload again.", "sheet")
        raise Refusal("Every sheet is empty.", "sheet")
    return Sheet(found["sheet"], tuple(found["names"]), [Record(line, cells) for line, cells in found["rows"]])


def _check_unpacked_size(content: bytes, limits: Limits) -> None:
    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Refusal(_DAMAGED) from None
    if size > limits.max_unpacked_mb * MEGABYTE:
        raise TooLarge(
            f"The workbook unpacks to over {limits.max_unpacked_mb} MB, which is the limit. Upload a part of it."
        )
