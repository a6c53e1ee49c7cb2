"""What clicking does to a grid world. Every click is a link to another run."""

from typing import Any

from app.algorithms.entry import Moment
from app.modelling.floor_plan import COLUMN, ROW, Tile
from app.modelling.world import World, world_of
from app.scene.figures.chips import Chip, Chips
from app.scene.marks import Click


def cell_click(moment: Moment[Any], cell: int) -> Click | None:
    """Only the top level can be edited: its steps are the same in any world, and a move's are not."""
    world = world_of(moment.problem)
    plan, (row, column) = world.plan, world.plan.place(cell)
    if moment.query:
        fields = {f"row.{ROW}": str(row), f"row.{COLUMN}": str(column), "step": ""}
        return Click(f"Set out from row {row}, column {column}", fields) if plan.can_stand_on(cell) else None
    if len(moment.path) > 1 or (painted := plan.painted(cell, Tile[world.settings.brush.upper()])) == plan:
        return None
    name, before, after = f"Row {row}, column {column}", plan.tiles[cell].word, painted.tiles[cell].word
    return Click(
        f"{name}: {before}. Make it {after}", {"grid": painted.text}, f"{name} changed from {before} to {after}."
    )


def tools(world: World) -> Chips:
    plan, brush = world.plan, world.settings.brush

    def resize(label: str, rows: int, columns: int) -> Chip:
        resized = plan.resized(plan.rows + rows, plan.columns + columns)
        message = f"The grid is now {plan.rows + rows} × {plan.columns + columns}."
        click = Click(label, {"grid": resized.text}, message) if resized else None
        return Chip(label.lower().replace(" ", "-"), "+" if rows + columns > 0 else "−", click)

    brushes = [
        Chip(word, word.title(), Click(f"{word.title()}: place it by clicking a cell", {"brush": word}), word == brush)
        for word in (tile.word for tile in Tile if tile is not Tile.FLOOR)
    ]
    reset = Click("Reset the world to the dataset’s", {"grid": ""}, "The grid was reset.")
    sets = [
        ("Click to place", brushes),
        ("Rows", [resize("Remove a row", -1, 0), resize("Add a row", 1, 0)]),
        ("Columns", [resize("Remove a column", 0, -1), resize("Add a column", 0, 1)]),
        ("", [Chip("reset", "Reset", reset if world.settings.grid else None)]),
    ]
    return Chips("tools", f"Tools for editing the world. A click on a cell places: {brush}.", sets)
