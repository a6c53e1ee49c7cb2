"""Layers for a cloud of points seen along directions. Places are rows of (across, up) in the algorithm's units."""

import math
from dataclasses import dataclass

from app.arrays import Matrix, Vector
from app.scene.figures.pixels import NEGATIVE, POSITIVE
from app.scene.figures.plane import Canvas
from app.scene.labels import Label
from app.scene.marks import XY, Group, Path, circle
from app.scene.palette import CARD, INK, SOFT

FAR = 2000  # past the edge of any figure


def _places(canvas: Canvas, points: Matrix) -> list[XY]:
    return list(zip(canvas.x(points[:, 0]).tolist(), canvas.y(points[:, 1]).tolist(), strict=True))


@dataclass(frozen=True)
class Bearing:
    """A line through a point, with an arrow along it."""

    start: Vector
    reach: Vector  # from the start to the arrow's tip
    id: str
    label: str = ""
    strong: bool = True

    def draw(self, canvas: Canvas) -> None:
        (x, y), tip = canvas.at(tuple(self.start)), canvas.at(tuple(self.start + self.reach))
        if (length := math.dist((x, y), tip)) < 1e-6:
            return
        ink, turn = INK if self.strong else SOFT, math.degrees(math.atan2(tip[1] - y, tip[0] - x))
        marks = [Path(f"M{-FAR} 0H{FAR}", ink, 1.2, opacity=0.6, dashed=not self.strong)]
        if length > 14:
            marks.append(Path(f"M0 0H{length - 10:.1f}", ink, 3.5 if self.strong else 2))
            marks.append(Path(f"M{length:.1f} 0l-13 6.5v-13z", fill=ink))
        canvas.ground.append(Group(marks, (x, y), turn, id=f"ground-{self.id}"))
        canvas.keep_clear((x, y), tip)
        if self.label and canvas.box.holds(*tip):
            canvas.labels.append(Label(self.label, [tip], 9, ink, bold=True, rank=3))


@dataclass(frozen=True)
class Drops:
    """Where each point lands, and the way there."""

    points: Matrix
    landings: Matrix
    strong: bool = False

    def draw(self, canvas: Canvas) -> None:
        starts, ends = _places(canvas, self.points), _places(canvas, self.landings)
        is_few = len(starts) <= 40
        ways = "".join(
            "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*start, *end) for start, end in zip(starts, ends, strict=True)
        )
        canvas.ground.append(Path(ways, NEGATIVE, 3 if self.strong else 1.6, opacity=0.9 if is_few else 0.3))
        if is_few:
            canvas.ground.append(Path("".join(circle(x, y, 5.5) for x, y in ends), CARD, fill=POSITIVE))
        else:
            spots = dict.fromkeys(f"M{x - 2:.0f} {y - 2:.0f}h4v4h-4z" for x, y in ends)
            canvas.ground.append(Path("".join(spots), fill=POSITIVE, opacity=0.7))
        canvas.obstacles += [(x, y, 5.0) for x, y in ends[:40]]


@dataclass(frozen=True)
class Areas:
    """A rectangle from the centre to each point: blue where its sides have one sign, and orange where they differ."""

    centre: Vector
    points: Matrix
    opacity: float = 0.14

    def draw(self, canvas: Canvas) -> None:
        x0, y0 = canvas.at(tuple(self.centre))
        for x, y in _places(canvas, self.points):
            ink, outline = (
                POSITIVE if (x - x0) * (y0 - y) >= 0 else NEGATIVE,
                f"M{x0:.1f} {y0:.1f}H{x:.1f}V{y:.1f}H{x0:.1f}z",
            )
            canvas.ground += [
                Path(outline, fill=ink, opacity=self.opacity),
                Path(outline, ink, opacity=4 * self.opacity),
            ]


@dataclass(frozen=True)
class CrossHairs:
    centre: Vector

    def draw(self, canvas: Canvas) -> None:
        (x, y), box = canvas.at(tuple(self.centre)), canvas.box
        lines = f"M{box.left:.1f} {y:.1f}H{box.right:.1f}M{x:.1f} {box.top:.1f}V{box.bottom:.1f}"
        canvas.ground.append(Path(lines, SOFT, 1.2, dashed=True))
