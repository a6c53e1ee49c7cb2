"""Text files: their encoding, and the cells of delimited ones."""

import csv
import io
import re
from collections.abc import Iterator

from app.errors import Refusal
from app.tables.extent import HOW_TO_SAVE, SAMPLE_ROWS, Record

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
DETECTED_ENCODINGS = (*UNICODE, "cp1252", "cp1251", "gb18030", "cp932", "cp949")
# These are too like the others to be told apart in a short table, so they are only ever chosen by hand.
ENCODINGS = (*DETECTED_ENCODINGS, "iso8859-1", "cp1250", "cp1253", "cp1254", "cp1255", "cp1256", "big5", "mac-roman")
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", "  ": "two or more spaces"}
_ALIGNED_NUMBERS = re.compile(r" *[-+.\d]+  +[-+.\d]+[ \t]")
_SPACED_NUMBER = re.compile(r"-?(0|[1-9]\d*)([.,]\d+)*")
_WIDE_GAP = re.compile(r"\s{2,}")
_POINT = re.compile(r"(?P<name>[^\W\d]\w*)?[ =:]*\((?P<place>[-\d. ]+(,[-\d. ]+)+)\)")  # A1 (2, 10)
_NOT_TEXT = f"The file holds something that is not text, so no table can be read from it. {HOW_TO_SAVE}"


def encoding_of(content: bytes) -> str:
    import chardet  # here, like clevercsv, since together they would add 0.1 s and 10 MB to every start

    found = chardet.detect(
        content,
        max_bytes=len(content) or 1,
        include_encodings=DETECTED_ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise Refusal(_NOT_TEXT)
    return found["encoding"]


def text_of(content: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")


def separator_of(content: bytes, encoding: str) -> str:
    from clevercsv import Detector

    lines = text_of(content, encoding).read(8000).splitlines(keepends=True)[:SAMPLE_ROWS]
    sample = "".join(line for line in lines[:-1] or lines if line.strip() and not line.startswith("#"))
    if lines and all(map(_ALIGNED_NUMBERS.match, lines[1:-1] or lines)):
        return " "
    if "\0" in sample:
        raise Refusal(_NOT_TEXT)
    if _are_spaced_numbers(sample.splitlines()):
        return " "
    dialect = (
        Detector().detect(sample, delimiters=_bordering_quotes(sample) or list(SEPARATORS)) if sample.strip() else None
    )
    separator = dialect.delimiter if dialect else ""
    if (
        separator in ("", " ")
        and len(widths := {len(_WIDE_GAP.split(line.strip())) for line in sample.splitlines()}) == 1
    ):
        return "  " if min(widths) > 1 and '"' not in sample else separator or ","
    return separator if separator in SEPARATORS else ","


def _bordering_quotes(sample: str) -> list[str]:
    """What stands beside a quoted cell is a separator, however many decimal commas there are."""
    cell = '"(?:[^"\n]|"")*+"'
    signs = {sign: re.escape(sign) for sign in SEPARATORS if sign.strip(" ")}
    return [sign for sign, mark in signs.items() if re.search(rf"(?m)^{cell}{mark}|{mark} ?{cell}({mark}|$)", sample)]


def _are_spaced_numbers(lines: list[str]) -> bool:
    """30 30,000 would otherwise be cut at its comma."""
    rows = [line.split(" ") for line in lines]
    are_numbers = (_SPACED_NUMBER.fullmatch(cell) for row in rows for cell in row)
    return len({len(row) for row in rows}) == 1 and len(rows[0]) > 1 and all(are_numbers)


def _plain(line: str, separator: str) -> str:
    """The line as the csv module can cut it."""
    if point := line.rstrip().endswith(")") and _POINT.fullmatch(line.strip()):
        return ("\t" if separator == "  " else separator).join(
            filter(None, [point["name"], *point["place"].replace(" ", "").split(",")])
        )
    if separator == "  ":
        return _WIDE_GAP.sub("\t", line.strip())
    return line.expandtabs().strip() if separator == " " else line


def delimited_records(content: bytes, encoding: str, separator: str) -> Iterator[Record]:
    delimiter = "\t" if separator == "  " else separator
    lines: Iterator[str] = text_of(content, encoding)
    if " " in separator or b")" in content:  # otherwise every line is plain already
        lines = (_plain(line, separator) for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line + 20:
                raise csv.Error
            if any(map(str.strip, cells)):
                yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(f"Line {line:,} has a cell that does not end. Look for an unclosed quotation mark.") from None
