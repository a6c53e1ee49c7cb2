"""The parts of a plane that a model gives to each class or cluster."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from contourpy import FillType, contour_generator

from app.arrays import Matrix, Vector
from app.scene.figures.layers import FAR, Ring
from app.scene.figures.plane import Canvas
from app.scene.marks import XY, Box, Grip, Group, Path, rectangle, through
from app.scene.palette import CARD, INK, colour

TINT = 0.11
GRID = 70


@dataclass(frozen=True)
class LinearRegions:
    """Where each score a + b·x + c·y is the highest, as exact polygons. `scores` has a row (a, b, c) for each tone."""

    scores: Matrix
    origin: XY = (0, 0)  # x and y are measured from here, which keeps digits when the data lie far from zero

    def draw(self, canvas: Canvas) -> None:
        x, y, (x0, y0) = canvas.x.axis, canvas.y.axis, self.origin
        frame = [
            (x.low - x0, y.low - y0),
            (x.high - x0, y.low - y0),
            (x.high - x0, y.high - y0),
            (x.low - x0, y.high - y0),
        ]
        edges = []
        for tone, own in enumerate(self.scores):
            leads = own - self.scores
            if not leads[:tone].any(axis=1).all():
                continue  # an earlier tone has the same scores, and wins the tie
            polygon = frame
            for lead in leads.tolist():
                polygon = _clipped(polygon, *lead)
            if polygon:
                edges.append(through([canvas.at((px + x0, py + y0)) for px, py in polygon], close=True))
                canvas.ground.append(Path(edges[-1], fill=colour(tone), opacity=TINT))
        canvas.ground.append(Path("".join(edges), CARD, 2))


def _clipped(polygon: list[XY], a: float, b: float, c: float) -> list[XY]:
    """The part of a convex polygon where a + b·x + c·y is not negative."""
    sides = [a + b * x + c * y for x, y in polygon]
    if not sides or min(sides) >= 0:
        return polygon
    kept = []
    for index, (x, y) in enumerate(polygon):
        (last_x, last_y), last, side = polygon[index - 1], sides[index - 1], sides[index]
        if (last < 0) != (side < 0):
            part = last / (last - side)
            kept.append((last_x + (x - last_x) * part, last_y + (y - last_y) * part))
        if side >= 0:
            kept.append((x, y))
    return kept


@dataclass(frozen=True)
class CurvedRegions:
    """Where each score is the highest, traced from a grid. `scores` maps xs and ys to a row for each tone."""

    scores: Callable[[Vector, Vector], Matrix]

    def draw(self, canvas: Canvas) -> None:
        xs, ys = (np.linspace(axis.low, axis.high, GRID) for axis in (canvas.x.axis, canvas.y.axis))
        scores = self.scores(np.tile(xs, GRID), np.repeat(ys, GRID))
        winners, best = scores.argmax(axis=0), scores.max(axis=0)
        runner_up = np.partition(scores, -2, axis=0)[-2] if len(scores) > 1 else best - 1
        for tone in np.unique(winners).tolist():
            lead = np.where(winners == tone, best - runner_up + 1e-300, scores[tone] - best - 1e-300)
            field = contour_generator(
                canvas.x(xs), canvas.y(ys), lead.reshape(GRID, GRID), fill_type=FillType.OuterOffset
            )
            outlines = "".join(
                through(ring.tolist(), close=True)
                for points, offsets in zip(*field.filled(0, np.inf), strict=False)
                for ring in np.split(np.asarray(points), np.asarray(offsets)[1:-1])
            )
            canvas.ground += [Path(outlines, fill=colour(tone), opacity=TINT), Path(outlines, CARD, 2)]


@dataclass(frozen=True)
class Boxes:
    """Upright regions, each as (left, right, bottom, top), a fill and an opacity. A side may be infinite."""

    boxes: Sequence[tuple[tuple[float, float, float, float], str, float]]

    def draw(self, canvas: Canvas) -> None:
        x, y = canvas.x.axis, canvas.y.axis
        for (left, right, bottom, top), fill, opacity in self.boxes:
            x0, y0 = canvas.at((max(left, x.low), min(top, y.high)))
            x1, y1 = canvas.at((min(right, x.high), max(bottom, y.low)))
            if x0 < x1 and y0 < y1:
                canvas.ground.append(Path(rectangle(Box(x0, y0, x1 - x0, y1 - y0)), fill=fill, opacity=opacity))


@dataclass(frozen=True)
class Boundary:
    """The line a + b·x + c·y = 0. It moves by turning and sliding, with its tinted sides in tow."""

    line: tuple[float, float, float]
    id: str
    tones: tuple[int | None, int | None] = (None, None)  # of the negative side and the positive one
    ink: str = INK  # blank for the tints alone
    ghost: bool = False
    grips: Callable[[XY, XY], tuple[Grip, Grip]] | None = None  # from two points on the line, what dragging each does

    def draw(self, canvas: Canvas) -> None:
        a, b, c = self.line
        x, y, (middle, centre) = canvas.x, canvas.y, canvas.box.centre
        across, down = b / x.per_value, c / y.per_value
        at_centre = a + b * (x.axis.low + x.axis.high) / 2 + c * (y.axis.low + y.axis.high) / 2
        steepness = math.hypot(across, down)
        if steepness * FAR / 2 <= abs(at_centre) or not steepness:
            # The line is out of sight, or there is none: one side fills the frame.
            if at_centre and not self.ghost and (tone := self.tones[at_centre > 0]) is not None:
                canvas.ground.append(Path(rectangle(canvas.box), fill=colour(tone), opacity=TINT))
            return
        across, down, away = across / steepness, down / steepness, -at_centre / steepness
        foot = middle + across * away, centre + down * away
        far = canvas.reach(away)
        marks = [
            Path(rectangle(Box(start, -far, far, 2 * far)), fill=colour(tone), opacity=TINT)
            for start, tone in zip((-far, 0), self.tones, strict=True)
            if tone is not None and not self.ghost
        ]
        width, opacity = (1.8, 0.45) if self.ghost else (2.6, 1)
        marks.append(Path(f"M0 {-far}V{far}", self.ink, width, opacity=opacity, dashed=self.ghost))
        canvas.ground.append(Group(marks, foot, math.degrees(math.atan2(down, across)), id=self.id))
        seen = [
            point
            for reach in range(-450, 451, 6)
            if canvas.box.holds(*(point := (foot[0] - down * reach, foot[1] + across * reach)))
        ]
        if seen and self.ink and not self.ghost:
            canvas.keep_clear(seen[0], seen[-1])
        if self.grips and len(seen) > 12:
            ends = [(x.value_at(px), y.value_at(py)) for px, py in (seen[len(seen) // 7], seen[-len(seen) // 7])]
            for index, (end, grip) in enumerate(zip(ends, self.grips(ends[0], ends[1]), strict=True)):
                Ring(end, f"{self.id}-grip-{index}", radius=6, grip=grip).draw(canvas)
