"""A boundary with a margin on each side, and marks for the rows that touch it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import FillType, LineType, contour_generator

from app.arrays import Mask, Vector
from app.scene.figures.layers import FAR, gripped
from app.scene.figures.plane import Canvas
from app.scene.figures.regions import GRID, TINT, Boundary
from app.scene.labels import Label
from app.scene.marks import XY, Box, Grip, Group, Path, circle, rectangle, swatch, through
from app.scene.palette import CARD, GREY, INK, colour

PAVING = 0.2


@dataclass(frozen=True)
class StraightStreet:
    """Where a + b·x + c·y lies between −1 and 1. It moves by turning, sliding and widening."""

    line: tuple[float, float, float]
    tones: tuple[int, int]  # of the negative side and the positive one

    def draw(self, canvas: Canvas) -> None:
        (a, b, c), x, y, (middle, centre) = self.line, canvas.x, canvas.y, canvas.box.centre
        across, down = b / x.per_value, c / y.per_value
        at_centre = a + b * (x.axis.low + x.axis.high) / 2 + c * (y.axis.low + y.axis.high) / 2
        steepness = math.hypot(across, down)
        if steepness * FAR / 2 > abs(at_centre):
            half, away = min(1 / steepness, FAR), -at_centre / steepness / steepness
            far = canvas.reach(away * steepness)
            marks = [Path(rectangle(Box(-half, -far, 2 * half, 2 * far)), fill=GREY, opacity=PAVING)]
            marks += [
                Path(f"M{edge:.1f} {-far}V{far}", colour(tone), 1.8, dashed=True)
                for edge, tone in zip((-half, half), self.tones, strict=True)
            ]
            foot = middle + across * away, centre + down * away
            canvas.ground.append(Group(marks, foot, math.degrees(math.atan2(down, across)), id="street"))
        elif abs(at_centre) < 1:
            canvas.ground.append(Path(rectangle(canvas.box), fill=GREY, opacity=PAVING))
        Boundary(self.line, "line", self.tones).draw(canvas)


@dataclass(frozen=True)
class BentStreet:
    """Where a score lies between −1 and 1, traced from a grid. A ghost is just the middle line."""

    scores: Callable[[Vector, Vector], Vector]
    tones: tuple[int, int]
    ghost: bool = False

    def draw(self, canvas: Canvas) -> None:
        xs, ys = (np.linspace(axis.low, axis.high, GRID) for axis in (canvas.x.axis, canvas.y.axis))
        scores = self.scores(np.tile(xs, GRID), np.repeat(ys, GRID)).reshape(GRID, GRID)
        field = contour_generator(
            canvas.x(xs), canvas.y(ys), scores, fill_type=FillType.OuterOffset, line_type=LineType.Separate
        )

        def between(low: float, high: float) -> str:
            return "".join(
                through(ring.tolist(), close=True)
                for points, offsets in zip(*field.filled(low, high), strict=False)
                for ring in np.split(np.asarray(points), np.asarray(offsets)[1:-1])
            )

        def along(level: float) -> str:
            return "".join(through(np.asarray(line).tolist()) for line in field.lines(level))

        if self.ghost:
            canvas.ground.append(Path(along(0), INK, 1.8, opacity=0.45, dashed=True))
            return
        negative, positive = map(colour, self.tones)
        canvas.ground += [
            Path(between(-1, 1), fill=GREY, opacity=PAVING),
            Path(between(-np.inf, 0), fill=negative, opacity=TINT),
            Path(between(0, np.inf), fill=positive, opacity=TINT),
            Path(along(-1), negative, 1.8, dashed=True),
            Path(along(1), positive, 1.8, dashed=True),
            Path(along(0), INK, 2.6),
        ]


@dataclass(frozen=True)
class SizedRings:
    """A ring round each of some dots, wider for a larger share. Their names are set outside the rings."""

    xs: Vector
    ys: Vector
    shares: Vector  # from 0 to 1
    dot: float
    names: Sequence[tuple[str, str]] = ()  # each with its key

    def draw(self, canvas: Canvas) -> None:
        radii = self.dot * (1.35 + (1.5 if len(self.xs) <= 15 else 0.8) * self.shares)
        rings = list(zip(canvas.x(self.xs).tolist(), canvas.y(self.ys).tolist(), radii.tolist(), strict=True))
        width, opacity = (1.8, 0.9) if self.dot > 5 else (1.2, 0.8) if self.dot > 3 else (0.7, 0.45)
        canvas.marks.append(Path("".join(circle(*ring) for ring in rings), INK, width, opacity=opacity))
        canvas.obstacles += rings[:60]
        canvas.labels += [
            Label(name, [(x, y)], radius + 4, INK, rank=1, id=f"name-{key}", key=key)
            for (name, key), (x, y, radius) in zip(self.names, rings, strict=False)
            if name
        ]


@dataclass(frozen=True)
class Strikes:
    """A stroke through each of some dots, and a cross through the worst."""

    xs: Vector
    ys: Vector
    crossed: Mask
    dot: float

    def draw(self, canvas: Canvas) -> None:
        reach, strokes = self.dot * 1.15, []
        for x, y, crossed in zip(canvas.x(self.xs).tolist(), canvas.y(self.ys).tolist(), self.crossed, strict=True):
            strokes.append(through([(x - reach, y + reach), (x + reach, y - reach)]))
            strokes += [through([(x - reach, y - reach), (x + reach, y + reach)])] if crossed else []
        canvas.marks.append(Path("".join(strokes), INK, self.dot / 3.5))


@dataclass(frozen=True)
class Handles:
    """Dots that can be dragged, each as its place, tone, key and grip."""

    dots: Sequence[tuple[XY, int, str, Grip]]
    dot: float

    def draw(self, canvas: Canvas) -> None:
        for at, tone, key, grip in self.dots:
            marks = [Path(circle(0, 0, self.dot * 1.8), fill=CARD, opacity=0), swatch(0, 0, tone, self.dot)]
            canvas.marks.append(Group(marks, canvas.at(at), id=f"grip-{key}", key=key, grip=gripped(grip, canvas, at)))
