"""Where among a file's lines the table starts and ends, whatever the file's format."""

import re
from collections import Counter
from itertools import islice, zip_longest
from typing import NamedTuple

from app.errors import Refusal
from app.tables.columns import MISSING_NUMBER, is_date
from app.tables.numerals import read_number
from app.words import counted, listed, quoted

SAMPLE_ROWS = 60
MARGIN_ROWS = 50  # room for titles and footers, so that they never tip a table over the limit
HOW_TO_SAVE = "Save it from your spreadsheet with one row per line, as CSV or xlsx, and upload that."
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|avg|median|s\.?d|std|st\.? ?dev|variance)[.:]?", re.IGNORECASE)
_EXTREME = re.compile(r"(max|min)(imum)?[.:]?", re.IGNORECASE)  # a summary only among others: Max is a name too


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def _usual_width(records: list[Record]) -> int:
    widths = Counter(len(record.filled) for record in records[:SAMPLE_ROWS])
    return max(widths, key=lambda width: (widths[width] * width, width))


def without_titles(records: list[Record], notes: list[str]) -> list[Record]:
    if not records:
        raise Refusal(f"The file is empty. {HOW_TO_SAVE}")
    width = _usual_width(records)

    def is_title(record: Record) -> bool:
        first = record.cells[0].strip()
        lone_text = len(record.filled) == 1 < width and read_number(record.filled[0]) is None and (first or width > 2)
        return bool(lone_text) or first.startswith("sep=") or (first.startswith("# ") and len(record.filled) != width)

    start = next((position for position, record in enumerate(records) if not is_title(record)), 0)
    if start + 2 < len(records) and _groups_the_names(records[start], records[start + 1 :], width):
        start += 1
    _note_left_out(records[:start], "above the table", notes)
    return records[start:]


def _groups_the_names(record: Record, below: list[Record], width: int) -> bool:
    """Whether a line is a few headings over groups of columns, with the real names under it."""
    names = below[0].filled
    is_sparse = len(record.filled) < width - 1 and all(map(_is_word, record.filled))
    return is_sparse and len(names) == width and all(map(_is_word, names)) and bool(_number_columns(below[1:]))


def _number_columns(records: list[Record]) -> list[int]:
    """The columns in which most of a sample of the records hold a number."""
    columns = zip_longest(*(record.cells for record in records[:SAMPLE_ROWS]), fillvalue="")
    numeric = []
    for position, cells in enumerate(columns):
        present = [cell for cell in cells if cell.strip().lower() not in MISSING_NUMBER]
        if 2 * sum(read_number(cell) is not None for cell in present) > len(present):
            numeric.append(position)
    return numeric


def _is_word(cell: str) -> bool:
    return cell.strip().lower() not in MISSING_NUMBER and read_number(cell) is None


def has_header(sample: list[Record]) -> bool:
    first, *rest = sample
    if not rest:
        return any(map(_is_word, first.cells))
    numeric = [position for position in _number_columns(rest) if position < len(first.cells)]
    if any(_is_word(first.cells[position]) for position in numeric):
        return True
    words = [(position, cell) for position, cell in enumerate(first.cells) if _is_word(cell)]
    below = {pair for record in rest for pair in enumerate(record.cells)}
    if any(pair in below or is_date(pair[1].strip()) for pair in words):
        return False
    # Numbers above numbers are data, unless they run on like years, or like 1, 2, 3 after a heading.
    steps = {(read_number(first.cells[position]) or 0) - position for position in numeric}
    runs_on = len(numeric) > 1 and len(steps) == 1
    return not numeric or (runs_on and (min(steps) > 1800 or (bool(words) and len(numeric) > 2 and min(steps) == 0)))


def without_units(records: list[Record], notes: list[str]) -> list[Record]:
    """Drops a line of units or types under the names: words in the number columns, and a number in none."""
    numeric = _number_columns(records[1:])
    if not numeric or len(records) < 3 or len(records[0].cells) <= numeric[-1]:
        return records
    cells = [records[0].cells[position].strip() for position in numeric]
    is_unit = [_is_word(cell) and not re.match(r"[-+$€£]?[.,]?\d", cell) for cell in cells]
    only_dashes = not "".join(records[0].filled).strip("-–—")
    if not (any(is_unit) or only_dashes) or any(read_number(cell) is not None for cell in cells):
        return records
    _note_left_out(records[:1], "as units or types", notes)
    return without_titles(records[1:], notes)


def without_footer(records: list[Record], width: int, notes: list[str]) -> list[Record]:
    def is_footer(position: int) -> bool:
        record = records[position]
        above = (other.filled[0] for other in records[max(position - 2, 0) : position])
        among_summaries = _EXTREME.fullmatch(record.filled[0]) and any(map(_TOTAL.fullmatch, above))
        if record.cells[0].startswith("# ") or _TOTAL.fullmatch(record.filled[0]) or among_summaries:
            return not any(other.cells[0] == record.cells[0] for other in islice(records, position))
        if len(record.filled) > 1 or width == 1 or not _is_word(record.filled[0]):
            return False
        reads_as_prose = " " in record.filled[0] or record.line > records[position - 1].line + 1
        return reads_as_prose and not any(record.filled[0] in other.cells for other in islice(records, position))

    end = len(records)
    while end > max(1, len(records) - MARGIN_ROWS) and is_footer(end - 1):
        end -= 1
    _note_left_out(records[end:], "below the table", notes)
    return records[:end]


def _note_left_out(records: list[Record], why: str, notes: list[str]) -> None:
    if records:
        lines = (f"line {record.line:,} ({quoted(' '.join(record.filled))})" for record in records)
        notes.append(f"Left out {why}: {listed(lines, most=3)}.")


def rectangle(records: list[Record]) -> list[list[str]]:
    """Every record's cells, less the columns that are empty throughout. A ragged record is refused."""
    head = records[0]
    width = max(position for position, cell in enumerate(head.cells, 1) if cell.strip())
    if width < len(head.cells) and any("".join(record.cells[width : len(head.cells)]).strip() for record in records):
        width = len(head.cells)
    for line, cells in records:
        if len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
            raise Refusal(
                f"Line {line:,} has {counted(len(cells), 'cell')}, but line {head.line:,} has {width}. "
                "Every line needs the same number. If a name has a space in it, put commas between the cells."
            )
    kept = [position for position in range(width) if any(record.cells[position].strip() for record in records)]
    if len(kept) == width:
        return [cells if len(cells) == width else cells[:width] for _, cells in records]
    return [[cells[position] for position in kept] for _, cells in records]


def has_numbers(records: list[Record]) -> bool:
    return bool(_number_columns(records))


def runs_along_rows(records: list[Record]) -> bool:
    """As in an exam question: a line for x and a line for y."""
    few = 2 <= len(records) <= 3 and all(len(record.cells) > len(records) + 2 for record in records)
    return few and all(_is_word(first) and not any(map(_is_word, rest)) for _, (first, *rest) in records)


def turned(records: list[Record]) -> list[Record]:
    columns = zip_longest(*(record.cells for record in records), fillvalue="")
    return [Record(number, list(cells)) for number, cells in enumerate(columns, 1) if "".join(cells).strip()]
