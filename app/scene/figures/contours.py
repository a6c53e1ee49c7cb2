"""Lines of equal height on a plane."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from app.arrays import Matrix, Vector
from app.scene.figures.plane import Canvas
from app.scene.marks import Path, through
from app.scene.palette import GREY

LEVELS = 12


def level_lines(xs: Vector, ys: Vector, heights: Matrix) -> list[Matrix]:
    """At heights that space the rings of a bowl evenly."""
    low, high = heights.min(), np.quantile(heights, 0.8)
    levels = low + (high - low) * np.linspace(0.06, 1, LEVELS) ** 2
    generator = contour_generator(xs, ys, heights)
    return [np.asarray(line) for level in levels for line in generator.lines(level)]


@dataclass(frozen=True)
class Contours:
    lines: Sequence[Matrix]

    def draw(self, canvas: Canvas) -> None:
        paths = (
            through(zip(canvas.x(line[:, 0]).tolist(), canvas.y(line[:, 1]).tolist(), strict=True))
            for line in self.lines
        )
        canvas.ground.append(Path("".join(paths), GREY, 1.2, opacity=0.7))
