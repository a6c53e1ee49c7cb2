"""The layout of a grid world: read from a table or from a line of text, and edited a cell at a time."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product

from app.errors import Refusal
from app.tables.table import Table
from app.words import counted, listed, quoted

MOST_ROWS, MOST_COLUMNS = 10, 12
LEAST_SIDE = 2
SIZES = f"A world has {LEAST_SIDE} to {MOST_ROWS} rows and {LEAST_SIDE} to {MOST_COLUMNS} columns"
COLUMNS = ROW, COLUMN, CELL = "Row", "Column", "Cell"
HOW_TO_WRITE = "Write . for floor, W wall, P pit, C cliff, S start and G goal, with - between rows, as in ..G-S.P."


class Tile(StrEnum):
    FLOOR = "."
    WALL = "W"
    PIT = "P"
    CLIFF = "C"
    START = "S"
    GOAL = "G"

    @property
    def word(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class FloorPlan:
    """Cells count from 0 in reading order. Rows and columns, which people see, count from 1 at the top left."""

    tiles: tuple[Tile, ...]
    columns: int

    @property
    def rows(self) -> int:
        return len(self.tiles) // self.columns

    @property
    def start(self) -> int:
        return self.tiles.index(Tile.START)

    @property
    def text(self) -> str:
        return "-".join("".join(self.tiles[row * self.columns :][: self.columns]) for row in range(self.rows))

    def place(self, cell: int) -> tuple[int, int]:
        return cell // self.columns + 1, cell % self.columns + 1

    def name(self, cell: int) -> str:
        return "({},\u00a0{})".format(*self.place(cell))

    def cell_at(self, row: float, column: float) -> int | None:
        is_inside = row in range(1, self.rows + 1) and column in range(1, self.columns + 1)
        return int((row - 1) * self.columns + column - 1) if is_inside else None

    def can_stand_on(self, cell: int) -> bool:
        return self.tiles[cell] in (Tile.FLOOR, Tile.START)

    def painted(self, cell: int, tile: Tile) -> FloorPlan:
        """An obstacle is put down or taken away; the start or the goal is moved. Neither of those two is ever lost."""
        tiles, was = list(self.tiles), self.tiles[cell]
        is_needed = was is Tile.START or (was is Tile.GOAL and tiles.count(was) == 1)
        if tile in (Tile.START, Tile.GOAL):
            tiles[tiles.index(tile)] = was if is_needed else Tile.FLOOR
            tiles = [Tile.FLOOR if each is tile else each for each in tiles]
            tiles[cell] = tile
        elif not is_needed:
            tiles[cell] = Tile.FLOOR if was is tile else tile
        return replace(self, tiles=tuple(tiles))

    def resized(self, rows: int, columns: int) -> FloorPlan | None:
        """Grown or cut at the bottom and the right. A start or goal that is cut off moves to the nearest cell."""
        if not _is_allowed(rows, columns):
            return None
        places = list(product(range(1, rows + 1), range(1, columns + 1)))
        tiles = [Tile.FLOOR if (cell := self.cell_at(*place)) is None else self.tiles[cell] for place in places]
        for lost in (tile for tile in (Tile.START, Tile.GOAL) if tile not in tiles):
            row, column = self.place(self.tiles.index(lost))
            free = (
                cell
                for cell, tile in enumerate(tiles)
                if tile is not Tile.START and tiles.count(tile) > (tile is Tile.GOAL)
            )
            tiles[min(free, key=lambda cell: abs(places[cell][0] - row) + abs(places[cell][1] - column))] = lost
        return FloorPlan(tuple(tiles), columns)


def plan_from_text(text: str) -> FloorPlan:
    if strange := re.search(r"[^-/\s.WPCSGwpcsg]", text):
        raise Refusal(f"{quoted(strange[0])} is not a kind of cell. {HOW_TO_WRITE}", "grid")
    lines = re.findall(r"[^-/\s]+", text.upper()) or [""]
    for number, line in enumerate(lines, 1):
        if len(line) != len(lines[0]):
            lengths = f"Row {number} of the grid has {counted(len(line), 'cell')}, and row 1 has {len(lines[0])}"
            raise Refusal(f"{lengths}. Make every row the same length.", "grid")
    if not _is_allowed(len(lines), len(lines[0])):
        raise Refusal(f"{SIZES}, and this grid is {len(lines):,} by {len(lines[0]):,}. {HOW_TO_WRITE}", "grid")
    return _complete(FloorPlan(tuple(map(Tile, "".join(lines))), len(lines[0])), "grid")


def plan_from_table(table: Table) -> FloorPlan:
    return _complete(_laid_out(table), "dataset")


def misfit(table: Table) -> str:
    """Why the table is not a grid world."""
    try:
        _laid_out(table)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _laid_out(table: Table) -> FloorPlan:
    """A cell that the table does not list is floor."""
    kinds = listed((tile.word.title() for tile in Tile), "or")
    if sorted(column.name for column in table.columns) != sorted(COLUMNS):
        raise Refusal(
            f"{table.name} is not a grid world. That is a table of just the columns {listed(COLUMNS)}, "
            f"where each {CELL} is {kinds}. Try the Maze dataset.",
            "dataset",
        )
    rows, columns = (_numbering(table, name) for name in (ROW, COLUMN))
    height, width = max(rows), max(columns)
    if not _is_allowed(height, width):
        raise Refusal(f"{SIZES}, and {table.name} is {height:,} by {width:,}.", "dataset")
    given: dict[int, Tile] = {}
    for row, column, word in zip(rows, columns, table.column(CELL).cells(0, table.row_count), strict=True):
        if (tile := Tile.__members__.get(str(word).upper())) is None:
            found = "empty" if word is None else quoted(word)
            raise Refusal(f"The {CELL} at row {row}, column {column} is {found}. Make it {kinds}.", "dataset")
        if (cell := (row - 1) * width + column - 1) in given:
            raise Refusal(f"Row {row}, column {column} is listed twice. List each cell once.", "dataset")
        given[cell] = tile
    return FloorPlan(tuple(given.get(cell, Tile.FLOOR) for cell in range(height * width)), width)


def _numbering(table: Table, name: str) -> list[int]:
    column = table.column(name)
    if not column.numeric or not ((column.values >= 1) & (column.values == column.values.round())).all():
        raise Refusal(f"In a grid world, every {quoted(name)} is a whole number, counting from 1.", "dataset")
    if column.distinct < LEAST_SIDE:
        raise Refusal(f"{SIZES}, and {table.name} has only one {quoted(name)}.", "dataset")
    if column.names_rows:
        raise Refusal(
            f"{quoted(name)} was read as an identifier. List the floor cells too, so that it repeats.", "dataset"
        )
    return [int(value) for value in column.values.tolist()]


def _is_allowed(rows: int, columns: int) -> bool:
    return LEAST_SIDE <= rows <= MOST_ROWS and LEAST_SIDE <= columns <= MOST_COLUMNS


def _complete(plan: FloorPlan, field: str) -> FloorPlan:
    def mend(tile: Tile) -> str:
        return f"Make one cell {tile.value if field == 'grid' else tile.word.title()}."

    starts = [plan.name(cell) for cell, tile in enumerate(plan.tiles) if tile is Tile.START]
    if not starts:
        raise Refusal(f"This world has no start, so the robot has nowhere to begin. {mend(Tile.START)}", field)
    if len(starts) > 1:
        raise Refusal(f"This world has {len(starts)} starts, at {listed(starts, most=4)}. Keep just one.", field)
    if Tile.GOAL not in plan.tiles:
        raise Refusal(f"This world has no goal, so the robot has nothing to find. {mend(Tile.GOAL)}", field)
    return plan
