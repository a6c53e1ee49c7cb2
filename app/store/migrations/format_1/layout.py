"""Format 1: removing the titles, units and footers around a table."""

import re
from collections import Counter
from itertools import islice, zip_longest

from app.store.migrations.format_1.numbers import MISSING_NUMBERS, parse_number
from app.store.migrations.format_1.records import Record
from app.words import listed, quoted

SAMPLE_ROWS = 60
MAX_FOOTER_ROWS = 50
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average|avg|median|s\.?d|std|st\.? ?dev|variance)[.:]?", re.IGNORECASE)
_EXTREME = re.compile(r"(max|min)(imum)?[.:]?", re.IGNORECASE)


def remove_titles(records: list[Record], notes: list[str]) -> list[Record]:
    width_counts = Counter(len(record.nonblank_cells) for record in records[:SAMPLE_ROWS])
    width = max(width_counts, key=lambda width: (width_counts[width] * width, width))

    def is_title(record: Record) -> bool:
        first_cell = record.cells[0].strip()
        cells = record.nonblank_cells
        if len(cells) == 1 < width and parse_number(cells[0]) is None and (first_cell or width > 2):
            return True
        return first_cell.startswith("sep=") or (first_cell.startswith("# ") and len(cells) != width)

    start = next((index for index, record in enumerate(records) if not is_title(record)), 0)
    if start + 2 < len(records):
        groups, names = (record.nonblank_cells for record in records[start : start + 2])
        is_group_header = len(groups) < width - 1 and len(names) == width and all(map(_is_word, groups + names))
        if is_group_header and find_numeric_columns(records[start + 2 :]):
            start += 1
    _note_removed(records[:start], "above the table", notes)
    return records[start:]


def remove_units(records: list[Record], notes: list[str]) -> list[Record]:
    numeric_indices = find_numeric_columns(records[1:])
    if not numeric_indices or len(records) < 3 or len(records[0].cells) <= numeric_indices[-1]:
        return records
    cells = [records[0].cells[index].strip() for index in numeric_indices]
    has_unit = any(_is_word(cell) and not re.match(r"[-+$€£]?[.,]?\d", cell) for cell in cells)
    has_only_dashes = not "".join(records[0].nonblank_cells).strip("-–—")
    if not (has_unit or has_only_dashes) or any(parse_number(cell) is not None for cell in cells):
        return records
    _note_removed(records[:1], "as units or types", notes)
    return remove_titles(records[1:], notes)


def remove_footer(records: list[Record], width: int, notes: list[str]) -> list[Record]:
    def is_footer(index: int) -> bool:
        record = records[index]
        label = record.nonblank_cells[0]
        previous_labels = (other.nonblank_cells[0] for other in records[max(index - 2, 0) : index])
        follows_total = _EXTREME.fullmatch(label) and any(map(_TOTAL.fullmatch, previous_labels))
        if record.cells[0].startswith("# ") or _TOTAL.fullmatch(label) or follows_total:
            return not any(other.cells[0] == record.cells[0] for other in islice(records, index))
        if len(record.nonblank_cells) > 1 or width == 1 or not _is_word(label):
            return False
        is_prose = " " in label or record.line_number > records[index - 1].line_number + 1
        return is_prose and not any(label in other.cells for other in islice(records, index))

    end = len(records)
    while end > max(1, len(records) - MAX_FOOTER_ROWS) and is_footer(end - 1):
        end -= 1
    _note_removed(records[end:], "below the table", notes)
    return records[:end]


def transpose_records(records: list[Record]) -> list[Record]:
    columns = zip_longest(*(record.cells for record in records), fillvalue="")
    return [Record(number, list(cells)) for number, cells in enumerate(columns, 1) if "".join(cells).strip()]


def get_nonblank_columns(records: list[Record]) -> list[list[str]]:
    columns = zip_longest(*(record.cells for record in records), fillvalue="")
    return [list(cells) for cells in columns if any(map(str.strip, cells))]


def find_numeric_columns(records: list[Record]) -> list[int]:
    indices = []
    for index, cells in enumerate(zip_longest(*(record.cells for record in records[:SAMPLE_ROWS]), fillvalue="")):
        present = [cell for cell in cells if cell.strip().lower() not in MISSING_NUMBERS]
        if 2 * sum(parse_number(cell) is not None for cell in present) > len(present):
            indices.append(index)
    return indices


def _is_word(cell: str) -> bool:
    return cell.strip().lower() not in MISSING_NUMBERS and parse_number(cell) is None


def _note_removed(records: list[Record], reason: str, notes: list[str]) -> None:
    if records:
        lines = (f"line {record.line_number:,} ({quoted(' '.join(record.nonblank_cells))})" for record in records)
        notes.append(f"Left out {reason}: {listed(lines, most=3)}.")
