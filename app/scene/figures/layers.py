"""Points and lines on a plane, given in the algorithm's units."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from app.arrays import Integers, Vector
from app.scene.figures.plane import Canvas
from app.scene.labels import Label
from app.scene.marks import XY, Dots, Grip, Group, Mark, Path, circle, row_key, swatch, through
from app.scene.palette import CARD, INK, SOFT, YELLOW, colour

MOST_AVOIDED_DOTS = 200
FAR = 3000  # well past the edge of any figure


def dot_radius(count: int) -> float:
    return 8 if count <= 6 else 6.5 if count <= 40 else 4.4 if count <= 200 else 3.4 if count <= 500 else 2.2


@dataclass(frozen=True)
class Points:
    xs: Vector
    ys: Vector
    tones: Integers  # -1 for none
    rows: Integers
    names: Sequence[str] = ()
    radius: float | None = None
    faded: bool = False  # mere background: no keys, and labels may cover them
    opacity: float | None = None
    hollow: bool = False
    key: str = ""  # that they all share
    keyed: bool = True  # whether each stands for a row
    held_out: Points | None = None  # the test rows, drawn hollow beneath these

    def draw(self, canvas: Canvas) -> None:
        if self.held_out:
            self.held_out.draw(canvas)
        xs, ys, rows = canvas.x(self.xs).tolist(), canvas.y(self.ys).tolist(), self.rows.tolist()
        radius = self.radius or dot_radius(len(xs))
        keys = [row_key(row) for row in rows]
        opacity = self.opacity or (0.25 if self.faded else 1 if radius > 5 else 0.82)
        canvas.marks.append(
            Dots(
                xs,
                ys,
                self.tones.tolist(),
                radius,
                keys * (self.keyed and not self.faded),
                opacity,
                self.hollow,
                self.key,
            )
        )
        if not self.faded:
            stride = len(xs) // MOST_AVOIDED_DOTS + 1
            canvas.obstacles += [(x, y, radius) for x, y in zip(xs[::stride], ys[::stride], strict=True)]
        canvas.labels += [
            Label(name, [(x, y)], radius + 4, id=f"name-{key}", key=key)
            for name, x, y, key in zip(self.names, xs, ys, keys, strict=False)
            if name
        ]


@dataclass(frozen=True)
class Spotlight:
    """The row that the step is about. A figure has only one, which glides from row to row; mark others by `Ring`."""

    at: XY
    tone: int | None
    label: str = ""
    key: str = ""
    grip: Grip | None = None
    radius: float = 15

    def draw(self, canvas: Canvas) -> None:
        x, y = canvas.at(self.at)
        marks = [Path(circle(0, 0, self.radius), INK, 1.2, YELLOW, 0.92), swatch(0, 0, self.tone, self.radius * 0.45)]
        grip = gripped(self.grip, canvas, self.at)
        canvas.marks.append(Group(marks, (x, y), id="spotlight", key=self.key, grip=grip))
        canvas.obstacles.append((x, y, self.radius))
        if self.label:
            canvas.labels.append(
                Label(self.label, [(x, y)], self.radius + 5, INK, bold=True, rank=4, id="spot-name", key=self.key)
            )


@dataclass(frozen=True)
class Halos:
    """A soft ring round each of a few rows, such as those that changed."""

    xs: Vector
    ys: Vector
    radius: float

    def draw(self, canvas: Canvas) -> None:
        places = zip(canvas.x(self.xs).tolist(), canvas.y(self.ys).tolist(), strict=True)
        canvas.ground.append(Path("".join(circle(x, y, self.radius) for x, y in places), fill=YELLOW))


@dataclass(frozen=True)
class Ring:
    """A centre or a handle. It is hollow, so that it hides no point."""

    at: XY
    id: str
    tone: int | None = None
    label: str = ""
    key: str = ""
    radius: float = 12
    grip: Grip | None = None

    def draw(self, canvas: Canvas) -> None:
        x, y = canvas.at(self.at)
        ink = INK if self.tone is None else colour(self.tone)
        reach = self.radius + 5
        ticks = () if self.tone is None else _COMPASS
        sights = "".join(f"M{a * self.radius} {b * self.radius}L{a * reach} {b * reach}" for a, b in ticks)
        marks: list[Mark] = [
            Path(circle(0, 0, reach + 3), fill=CARD, opacity=0),  # something to take hold of
            Path(circle(0, 0, self.radius), CARD, self.radius / 2),
            Path(circle(0, 0, self.radius) + sights, ink, max(self.radius / 4, 2.2)),
        ]
        canvas.marks.append(Group(marks, (x, y), id=self.id, key=self.key, grip=gripped(self.grip, canvas, self.at)))
        canvas.obstacles.append((x, y, self.radius + 2))
        if self.label:
            label = Label(self.label, [(x, y)], reach + 3, ink, bold=True, rank=3, id=f"{self.id}-name", key=self.key)
            canvas.labels.append(label)


_COMPASS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def gripped(grip: Grip | None, canvas: Canvas, at: XY) -> Grip | None:
    if grip is None:
        return None
    x, y = canvas.x, canvas.y
    place = x.axis.in_data_units(float(at[0])), y.axis.in_data_units(float(at[1]))
    return replace(grip, at=place, per_unit=(x.axis.spread / x.per_value, y.axis.spread / y.per_value))


@dataclass(frozen=True)
class Segment:
    start: XY
    end: XY
    tone: int | None = None
    label: str = ""
    strong: bool = False
    short_by: float = 0  # it stops this far from its end, as at the rim of a ring
    cornered: bool = False  # across and then up, as a city-block distance goes
    id: str = ""
    key: str = ""

    def draw(self, canvas: Canvas) -> None:
        start, end = canvas.at(self.start), canvas.at(self.end)
        points = [start, (end[0], start[1]), end] if self.cornered else [start, end]
        if self.short_by and (length := math.dist(points[-2], end)) > self.short_by:
            (x0, y0), part = points[-2], 1 - self.short_by / length
            points[-1] = x0 + (end[0] - x0) * part, y0 + (end[1] - y0) * part
        legs = list(pairwise(points))
        ink = INK if self.tone is None else colour(self.tone)
        width = 3 if self.strong else 1.7
        canvas.ground.append(Path(through(points), ink, width, dashed=not self.strong, id=self.id, key=self.key))
        for leg in legs:
            canvas.keep_clear(*leg)
        if self.label and math.dist(start, end) > 40:  # a shorter line has no room for one
            (x0, y0), (x1, y1) = max(legs, key=lambda leg: math.dist(*leg))
            spots = [(x0 + (x1 - x0) * part, y0 + (y1 - y0) * part) for part in (0.5, 0.35, 0.65)]
            canvas.labels.append(Label(self.label, spots, 6, ink, bold=True, rank=2, key=self.key))


@dataclass(frozen=True)
class Spokes:
    """Faint lines from many points to one."""

    xs: Vector
    ys: Vector
    hub: XY
    tone: int

    def draw(self, canvas: Canvas) -> None:
        hub = canvas.at(self.hub)
        ends = zip(canvas.x(self.xs).tolist(), canvas.y(self.ys).tolist(), strict=True)
        canvas.ground.append(Path("".join(through((hub, end)) for end in ends), colour(self.tone), 1.2, opacity=0.4))


@dataclass(frozen=True)
class Trail:
    """Where something has been: a ghost at its last place, and an arrow from there."""

    points: Sequence[XY]
    tone: int

    def draw(self, canvas: Canvas) -> None:
        points = [canvas.at(point) for point in self.points]
        ink = colour(self.tone)
        if len(points) < 2:
            return
        (x0, y0), (x1, y1) = points[-2:]
        canvas.ground.append(Path(through(points[:-1]), ink, 5, opacity=0.16))
        canvas.ground.append(Path(circle(x0, y0, 10), ink, 2.5, opacity=0.35))
        if (length := math.hypot(x1 - x0, y1 - y0) - 18) > 16:
            arrow = through([(11, -2), (length - 9, -2), (length - 9, -6.5), (length, 0)])
            arrow += through([(length - 9, 6.5), (length - 9, 2), (11, 2)], close=True).replace("M", "L")
            turn = math.degrees(math.atan2(y1 - y0, x1 - x0))
            canvas.ground.append(Group([Path(arrow, fill=ink, opacity=0.38)], (x0, y0), turn))
            canvas.keep_clear((x0, y0), (x1, y1))


@dataclass(frozen=True)
class Curve:
    xs: Vector
    ys: Vector
    dotted: bool = False
    width: float = 2
    ink: str = SOFT
    dashed: bool = False
    id: str = ""

    def draw(self, canvas: Canvas) -> None:
        xs, ys = (places.clip(-FAR, FAR).tolist() for places in (canvas.x(self.xs), canvas.y(self.ys)))
        points = list(zip(xs, ys, strict=True))
        canvas.ground.append(Path(through(points), self.ink, self.width, dashed=self.dashed, id=self.id))
        if self.dotted:
            canvas.ground.append(Path("".join(circle(x, y, 3) for x, y in points), fill=self.ink))
        canvas.obstacles += [(x, y, 2.0) for x, y in points[:: len(points) // 100 + 1]]


@dataclass(frozen=True)
class Area:
    """The ground under a curve, down to 0."""

    xs: Vector
    ys: Vector
    tone: int

    def draw(self, canvas: Canvas) -> None:
        outline = [(self.xs[0], 0), *zip(self.xs, self.ys, strict=True), (self.xs[-1], 0)]
        canvas.ground.append(Path(through(map(canvas.at, outline), close=True), fill=colour(self.tone), opacity=0.15))


@dataclass(frozen=True)
class Stems:
    """An upright line through each x, from one height to another."""

    xs: Vector
    starts: Vector
    ends: Vector

    def draw(self, canvas: Canvas) -> None:
        stems = zip(
            *(each.tolist() for each in (canvas.x(self.xs), canvas.y(self.starts), canvas.y(self.ends))), strict=True
        )
        canvas.ground.append(
            Path("".join(f"M{x:.0f} {a:.0f}V{b:.0f}" for x, a, b in stems), colour(1), 1.2, opacity=0.6)
        )


@dataclass(frozen=True)
class Crosses:
    """Over the rows that a model gets wrong."""

    xs: Vector
    ys: Vector
    reach: float

    def draw(self, canvas: Canvas) -> None:
        arm = round(self.reach * 0.8, 1)
        cross = f"m{-arm} {-arm}l{2 * arm} {2 * arm}m0 {-2 * arm}l{-2 * arm} {2 * arm}"
        places = zip(canvas.x(self.xs).tolist(), canvas.y(self.ys).tolist(), strict=True)
        canvas.marks.append(Path("".join(f"M{x:.1f} {y:.1f}{cross}" for x, y in places), INK, min(arm / 4, 1.6)))
