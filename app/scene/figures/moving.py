"""Layers for rows that move or are judged, and for drawing one plane's layers on another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.arrays import Integers, Matrix, Vector
from app.scene.figures.plane import Canvas, Layer
from app.scene.marks import Path, row_key, through
from app.scene.palette import CARD, INK, SOFT, colour, outline
from app.scene.scales import Axis, Scale

MOST_KEYED = 150
OVAL_CORNERS = 48


@dataclass(frozen=True)
class Rescaled:
    """Layers given in the units of other axes, such as standardised ones, on a plane in the data's units."""

    layers: Sequence[Layer]
    across: Axis
    up: Axis

    def draw(self, canvas: Canvas) -> None:
        inner = replace(canvas, x=_in_units_of(self.across, canvas.x), y=_in_units_of(self.up, canvas.y))
        for layer in self.layers:
            layer.draw(inner)


def _in_units_of(other: Axis, scale: Scale) -> Scale:
    low, high = ((end - other.centre) / other.spread for end in (scale.axis.low, scale.axis.high))
    return replace(scale, axis=replace(other, low=low, high=high))


@dataclass(frozen=True)
class Gliders:
    """Hollow marks that keep their ids, and so glide to their places in the next step."""

    xs: Vector
    ys: Vector
    tones: Integers
    rows: Integers
    radius: float

    def draw(self, canvas: Canvas) -> None:
        is_few = len(self.rows) <= MOST_KEYED
        xs, ys = (places.round(int(is_few)).tolist() for places in (canvas.x(self.xs), canvas.y(self.ys)))
        groups: dict[tuple[str, int], list[str]] = {}
        for x, y, tone, row in zip(xs, ys, self.tones.tolist(), self.rows.tolist(), strict=True):
            name = row_key(row) if is_few else f"tone-{tone}"
            groups.setdefault((name, tone), []).append(f"M{x:g} {y:g}{outline(tone, self.radius)}")
        width = min(self.radius * 0.42, 2.4)
        canvas.marks += [
            Path("".join(shapes), colour(tone), width, CARD, id=f"glider-{name}", key=name * is_few)
            for (name, tone), shapes in groups.items()
        ]
        if is_few:
            canvas.obstacles += [(x, y, self.radius) for x, y in zip(xs, ys, strict=True)]


@dataclass(frozen=True)
class Tracks:
    """A faint line from where each row was to where it is. Both have a row (x, y) for each."""

    starts: Matrix
    ends: Matrix

    def draw(self, canvas: Canvas) -> None:
        pairs = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        lines = "".join(through(map(canvas.at, pair)) for pair in pairs)
        canvas.ground.append(Path(lines, SOFT, 1.2, opacity=0.4 if len(self.starts) <= 20 else 0.2))


@dataclass(frozen=True)
class Oval:
    """The outline of a cloud of rows, two standard deviations from its mean in every direction."""

    centre: Vector
    shape: Matrix  # takes a circle of radius 1 to one standard deviation
    id: str
    dashed: bool = False

    @property
    def corners(self) -> Matrix:
        turns = np.linspace(0, 2 * np.pi, OVAL_CORNERS, endpoint=False)
        corners: Matrix = self.centre + 2 * np.column_stack([np.cos(turns), np.sin(turns)]) @ self.shape.T
        return corners

    def draw(self, canvas: Canvas) -> None:
        edge = through(map(canvas.at, self.corners.tolist()), close=True)
        canvas.ground.append(Path(edge, INK, 1.6, opacity=0.6, dashed=self.dashed, id=self.id))
