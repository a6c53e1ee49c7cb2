"""From rows of cells to a Table: its size, its names, its columns and its likely target."""

from collections.abc import Sequence
from itertools import chain

from app.config import Limits
from app.errors import Refusal, TooLarge
from app.tables.columns import ColumnReader, tidy
from app.tables.formula_escape import unescape_formula
from app.tables.table import Cell, Column, Table
from app.words import counted, listed, quoted

TARGET_NAMES = ("target", "label", "class", "species", "outcome", "survived", "diagnosis")


def check_size(rows: int, columns: int, limits: Limits) -> None:
    sizes = ("columns", columns, limits.max_columns), ("rows", rows, limits.max_rows)
    for unit, size, limit in (*sizes, ("cells", rows * columns, limits.max_cells)):
        if size > limit:
            raise TooLarge(f"The table has more than {limit:,} {unit}, which is the limit here. Use a part of it.")


def check_json_size(content: bytes, limits: Limits) -> None:
    """Before it is parsed. A row needs one bracket, and the rest of the allowance is for those within text."""
    if content.count(b"[") + content.count(b"{") > 4 * limits.max_rows + 2000:
        raise TooLarge(f"The JSON has too many parts for a table of {limits.max_rows:,} rows, which is the limit here.")


def build_table(
    name: str, headings: Sequence[str] | None, rows: Sequence[Sequence[str]], reader: ColumnReader
) -> Table:
    given = (
        [f"Column {n + 1}" for n in range(len(rows[0]))]
        if headings is None
        else [unescape_formula(tidy(heading)) for heading in headings]
    )
    cells, width = list(chain.from_iterable(rows)), len(given)
    columns = reader.read(_distinct_names(given, reader.notes), given, [cells[n::width] for n in range(width)])
    target = infer_target(columns, reader.doubts)
    return Table(name, columns, target, tuple(reader.notes), reader.doubts)


def table_from_cells(headings: Sequence[str], rows: Sequence[Sequence[Cell]], limits: Limits) -> Table:
    """A table given in place, read by the same rules as a file."""
    check_size(len(rows), len(headings), limits)
    if not rows or not headings:
        raise Refusal("The table is empty. Give at least one column and one row.", "dataset")
    for number, row in enumerate(rows, 1):
        if len(row) != len(headings):
            cells = counted(len(row), "cell")
            raise Refusal(f"Row {number} has {cells}, but the table has {counted(len(headings), 'column')}.", "dataset")
    texts = [["" if cell is None else str(cell) for cell in row] for row in rows]
    return build_table("the given table", headings, texts, ColumnReader(".", lambda row: f"row {row + 1}"))


def _distinct_names(headings: list[str], notes: list[str]) -> list[str]:
    names: list[str] = []
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"Column {position}"
        copy = 1
        while name in names or (name != heading and name in headings):
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    if renamed := [quoted(name) for name, heading in zip(names, headings, strict=True) if heading and name != heading]:
        notes.append(f"Some columns shared a name, so the later ones are called {listed(renamed)}.")
    return names


def infer_target(columns: Sequence[Column], doubts: dict[str, str]) -> str | None:
    candidates = [column for column in columns if not column.names_rows and column.distinct]
    if len(candidates) < 2:
        return None
    named = [column for word in TARGET_NAMES for column in candidates if column.name.lower() == word]
    if not named and (candidates[-1].numeric or candidates[-1] is not columns[-1]):
        doubts["target"] = (
            f"Is {quoted(candidates[-1].name)} the column to predict? It was chosen only for coming last."
        )
    return (named[0] if named else candidates[-1]).name
