"""Format 1: a file's bytes as records of text cells."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import arff

_WIDE_GAP = re.compile(r"\s{2,}")
_POINT = re.compile(r"(?P<name>[^\W\d]\w*)?[ =:]*\((?P<coordinates>[-\d. ]+(,[-\d. ]+)+)\)")


class Record(NamedTuple):
    line_number: int
    cells: list[str]

    @property
    def nonblank_cells(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def read_records(content: bytes, reading: dict[str, Any]) -> list[Record]:
    if reading["format"] == "workbook":
        return _read_sheet(content, reading["sheet"])
    stream = io.TextIOWrapper(io.BytesIO(content), reading["encoding"], errors="replace")
    if reading["format"] == "text":
        return list(_read_delimited(stream, reading["separator"]))
    names, rows = _read_json(stream.read()) if reading["format"] == "json" else _read_arff(stream)
    return [Record(0, names), *(Record(number, list(map(_format_value, row))) for number, row in enumerate(rows, 1))]


def _format_value(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)


def _read_sheet(content: bytes, sheet_name: str) -> list[Record]:
    from python_calamine import CalamineWorkbook  # imported here, since every start loads the migration scripts

    is_excel = b"META-INF/manifest.xml" not in content
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=is_excel)
    top, left = sheet.start or (0, 0)
    grid = [[f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in sheet.to_python()]
    for (first_row, column), (last_row, _) in (sheet.merged_cell_ranges or ()) if is_excel else ():
        if 0 <= first_row - top < len(grid) and 0 <= column - left < len(grid[0]):
            for row in grid[first_row - top + 1 : last_row - top + 1]:
                row[column - left] = grid[first_row - top][column - left]
    return [Record(number, row) for number, row in enumerate(grid, top + 1) if "".join(row).strip()]


def _read_delimited(lines: Iterable[str], separator: str) -> Iterator[Record]:
    delimiter = "\t" if separator == "  " else separator

    def normalize_line(line: str) -> str:
        if point := line.rstrip().endswith(")") and _POINT.fullmatch(line.strip()):
            return delimiter.join(filter(None, [point["name"], *point["coordinates"].replace(" ", "").split(",")]))
        if separator == "  ":
            return _WIDE_GAP.sub("\t", line.strip())
        return line.expandtabs().strip() if separator == " " else line

    reader = csv.reader(map(normalize_line, lines), delimiter=delimiter, skipinitialspace=True)
    line_number = 1
    for cells in reader:
        if any(map(str.strip, cells)):
            yield Record(line_number, cells)
        line_number = reader.line_num + 1


def _read_arff(lines: Iterable[str]) -> tuple[list[str], Iterable[list[object]]]:
    relation = arff.load((line.lstrip("\ufeff") for line in lines), return_type=arff.DENSE_GEN)
    return [name for name, _ in relation["attributes"]], relation["data"]


def _read_json(text: str) -> tuple[list[str], Iterable[list[object]]]:
    text = text.lstrip("\ufeff").strip()
    is_json_lines = text.startswith("{") and text.partition("\n")[0].rstrip().endswith("}")
    data = [json.loads(line) for line in text.split("\n") if line.strip()] if is_json_lines else json.loads(text)
    wrapper = data[0] if is_json_lines and len(data) == 1 else data
    if isinstance(wrapper, dict):
        data = next((value for value in wrapper.values() if isinstance(value, list)), data)
    names = list(dict.fromkeys(name for row in data for name in row))
    return names, ([row.get(name) for name in names] for row in data)
