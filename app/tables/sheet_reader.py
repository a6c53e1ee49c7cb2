"""A program for workbook.py: a workbook on standard input, one of its sheets as JSON on standard output."""

import io
import json
import sys
from contextlib import suppress

UNREADABLE, TOO_LARGE = 3, 4


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)  # a spreadsheet keeps 15 digits


def main(sheet: str | None, most_cells: int, memory: int) -> None:
    # Imported here, as only this process needs it.
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # some systems will not lower it
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    content = sys.stdin.buffer.read()
    is_excel = b"META-INF/manifest.xml" not in content  # a part of every ods file
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        hidden_names = [each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible]
        visible_names = [name for name in names if name not in hidden_names]
        best = None
        for name in visible_names if sheet is None else [name for name in names if name == sheet]:
            candidate = book.get_sheet_by_name(name, load_merged_cells=is_excel)
            if sheet is not None or candidate.height * candidate.width > (best.height * best.width if best else 0):
                best = candidate
            if candidate.height > 2 and candidate.width > 1:  # a table, rather than a cover or a note
                break
    except CalamineError as error:
        sys.exit(TOO_LARGE if "limit exceeded" in str(error) else UNREADABLE)
    if best and best.height * best.width > most_cells:
        sys.exit(TOO_LARGE)
    top, left = best.start if best and best.start else (0, 0)
    grid = [list(map(_text, row)) for row in best.to_python()] if best else []
    for (first, column), (last, _) in (best.merged_cell_ranges or ()) if best and is_excel else ():
        if 0 <= first - top < len(grid) and 0 <= column - left < len(grid[0]):
            for row in grid[first - top + 1 : last - top + 1]:  # a cell merged down several rows belongs to them all
                row[column - left] = grid[first - top][column - left]
    rows = [(line, row) for line, row in enumerate(grid, top + 1) if "".join(row).strip()]
    print(json.dumps({"names": names, "hidden_names": hidden_names, "sheet": best and best.name, "rows": rows}))


if __name__ == "__main__":
    try:
        main(**json.loads(sys.argv[1]))
    except MemoryError:
        sys.exit(TOO_LARGE)
