"""Layers for a model that looks at what lies nearby: how far it looks, and the numbers that it predicts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from contourpy import FillType, contour_generator

from app.arrays import Vector
from app.scene.figures.plane import Canvas
from app.scene.figures.regions import GRID
from app.scene.marks import XY, Box, Path, circle, rectangle, through
from app.scene.palette import INK, YELLOW, colour

SHADES = 6
PROFILE_POINTS = 500


@dataclass(frozen=True)
class Reach:
    """All that lies within a distance of a point. A circle or a diamond needs a plane with equal scales."""

    centre: XY
    distance: float
    shape: Literal["circle", "diamond", "band"]
    tinted: bool = True  # not over regions, whose colours it would muddy

    def draw(self, canvas: Canvas) -> None:
        (x, y), reach = canvas.at(self.centre), self.distance * canvas.x.per_value
        if self.shape == "circle":
            edge = circle(x, y, reach)
        elif self.shape == "diamond":
            edge = through([(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)], close=True)
        else:
            edge = rectangle(Box(x - reach, canvas.box.top - 2, 2 * reach, canvas.box.height + 4))
        if self.tinted:
            canvas.ground.append(Path(edge, fill=YELLOW, opacity=0.25))
        canvas.ground.append(Path(edge, INK, 1.4, opacity=0.75))


@dataclass(frozen=True)
class Profile:
    """A predicted number along the whole of the axis across."""

    heights: Callable[[Vector], Vector]

    def draw(self, canvas: Canvas) -> None:
        xs = np.linspace(canvas.x.axis.low, canvas.x.axis.high, PROFILE_POINTS)
        points = zip(canvas.x(xs).tolist(), canvas.y(self.heights(xs)).tolist(), strict=True)
        canvas.ground.append(Path(through(points), colour(0), 2.6))


@dataclass(frozen=True)
class Shading:
    """A predicted number over the whole plane, in a few shades that deepen from `low` to `high`."""

    heights: Callable[[Vector, Vector], Vector]
    low: float
    high: float

    def draw(self, canvas: Canvas) -> None:
        xs, ys = (np.linspace(axis.low, axis.high, GRID) for axis in (canvas.x.axis, canvas.y.axis))
        heights = self.heights(np.tile(xs, GRID), np.repeat(ys, GRID)).reshape(GRID, GRID)
        field = contour_generator(canvas.x(xs), canvas.y(ys), heights, fill_type=FillType.OuterOffset)
        for level in np.linspace(self.low, self.high, SHADES + 1)[1:-1].tolist():
            outlines = "".join(
                through(ring.tolist(), close=True)
                for points, offsets in zip(*field.filled(level, np.inf), strict=False)
                for ring in np.split(np.asarray(points), np.asarray(offsets)[1:-1])
            )
            canvas.ground.append(Path(outlines, fill=colour(0), opacity=0.09))
