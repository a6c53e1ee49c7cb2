"""Heights over a grid, shaded in steps: for one large map, or for many small ones at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import FillType, contour_generator

from app.arrays import Matrix, Vector
from app.scene.figures.plane import Canvas
from app.scene.marks import Box, Mark
from app.scene.palette import colour

FINENESS = 4  # outlines are whole numbers of these parts of a unit, which keeps them short
GRID = 48
LEVELS, OPACITY = (1e-9, 0.3, 0.6, 0.9), 0.075


@dataclass(slots=True)
class Shade:
    outlines: list[str]  # each lies on top of those before, and deepens them
    tone: int
    opacity: float

    def svg(self, scope: str) -> str:
        paths = "".join(f'<path d="{outline}"/>' for outline in self.outlines)
        paint = f'fill="{colour(self.tone)}" fill-opacity="{self.opacity:g}"'
        return f'<g transform="scale({1 / FINENESS:g})" {paint} pointer-events="none">{paths}</g>'


def shade(boxes: Sequence[Box], heights: Matrix, tone: int, levels: Sequence[float], opacity: float) -> Shade:
    """`heights` has a square grid for each box, from the bottom row up. Tracing them as one is far quicker."""
    count, side = len(boxes), heights.shape[1]
    left, top, width, height = (part[:, None, None] * FINENESS for part in np.array(boxes).T)
    along = np.append(np.linspace(0, 1, side), 0)  # a masked row after each grid keeps it from joining the next
    xs, ys = np.broadcast_arrays(left + width * along[:-1], top + height * (1 - along[:, None]))
    apart = np.concatenate([heights, np.full((count, 1, side), np.nan)], axis=1)
    field = contour_generator(
        *(each.reshape(-1, side) for each in (xs, ys, apart)), fill_type=FillType.ChunkCombinedOffset
    )
    traced = (field.filled(level, np.inf) for level in levels)
    return Shade([_outline(each[0][0], each[1][0]) for each in traced if each[0][0] is not None], tone, opacity)


def _outline(points: object, offsets: object) -> str:
    corners, starts = np.asarray(points), np.asarray(offsets)
    moves = np.diff(corners, axis=0)
    turns = np.ones(len(corners), dtype=bool)  # points along a straight side are left out
    turns[1:-1] = np.abs(moves[1:, 0] * moves[:-1, 1] - moves[1:, 1] * moves[:-1, 0]) > 1e-6
    turns[starts[:-1]], turns[starts[1:] - 1] = True, False
    kept, firsts = corners[turns].round().astype(int), np.cumsum(turns)[starts[:-1]] - 1
    steps = np.diff(kept, axis=0, prepend=0)
    steps[firsts] = kept[firsts]
    forms = np.full(len(kept), " %d %d", dtype=object)
    forms[firsts[firsts + 1 < len(kept)] + 1] = "l%d %d"
    forms[firsts] = "M%d %d"
    return ("".join(forms) % tuple(steps.ravel().tolist())).replace(" -", "-")


@dataclass(frozen=True)
class Shaded:
    """A layer of a plane. `heights` maps xs and ys to a row for each tone, which is shaded from 0 up to 1."""

    heights: Callable[[Vector, Vector], Matrix]

    def draw(self, canvas: Canvas) -> None:
        xs, ys = (np.linspace(axis.low, axis.high, GRID) for axis in (canvas.x.axis, canvas.y.axis))
        heights = self.heights(np.tile(xs, GRID), np.repeat(ys, GRID)).reshape(-1, 1, GRID, GRID)
        shades: list[Mark] = [
            shade([canvas.box], grid, tone, LEVELS, OPACITY) for tone, grid in enumerate(heights) if grid.max() > 0
        ]
        canvas.ground += shades
