"""A pair of axes on which layers of points, regions and lines are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from app.scene import lettering
from app.scene.figures.legend import Legend
from app.scene.labels import Label, place
from app.scene.lettering import SMALL
from app.scene.marks import XY, Box, Mark, Path, Text, Window, rectangle
from app.scene.palette import RULE, SOFT
from app.scene.scales import Axis, Scale

NO_AXIS = Axis("", -1, 1)  # the height of a strip, along which rows are only spread out to be seen


@dataclass
class Canvas:
    """What layers draw on. `ground` is cut off at the frame; `marks` lie above it, and labels above all."""

    box: Box
    x: Scale
    y: Scale
    ground: list[Mark] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    obstacles: list[tuple[float, float, float]] = field(default_factory=list)

    def at(self, point: XY) -> XY:
        return self.x(float(point[0])), self.y(float(point[1]))

    def reach(self, from_centre: float) -> int:
        """Far enough to cover the frame from a place so far from its centre. Farther would slow an export."""
        return round(0.7 * float(np.hypot(self.box.width, self.box.height)) + abs(from_centre))

    def keep_clear(self, start: XY, end: XY) -> None:
        """Asks labels to stay off a line."""
        count = min(int(np.hypot(end[0] - start[0], end[1] - start[1]) / 10) + 2, 80)
        across, down = (end[0] - start[0]) / (count - 1), (end[1] - start[1]) / (count - 1)
        self.obstacles += [(start[0] + across * index, start[1] + down * index, 2.0) for index in range(count)]


class Layer(Protocol):
    def draw(self, canvas: Canvas) -> None: ...


@dataclass(frozen=True)
class Plane:
    name: str
    description: str
    across: Axis
    up: Axis
    layers: Sequence[Layer]
    equal: bool = False  # one scale for both axes, where distance matters
    legend: Legend = field(default_factory=Legend)
    caption: str = ""
    headroom: float = 0  # for marks that sit on the top or bottom edge
    bare: bool = False  # no axes or words, for a miniature

    def natural_height(self, width: float) -> float:
        return (
            (width * 0.5 if self.up is NO_AXIS else width * 0.85) + self.legend.height(width) + 20 * bool(self.caption)
        )

    def marks(self, box: Box) -> list[Mark]:
        if self.bare:
            canvas = self._drawn(self._framed(box))
            return [Path(rectangle(box), RULE), Window(box, canvas.ground, "ground"), *canvas.marks]
        caption = lettering.wrapped(self.caption, box.width, SMALL)[:3]
        if box.width < 260 and box.height < 200:  # in a small multiple it would leave no room for the plot
            caption = []
        plot = box.inset(top=self.legend.height(box.width), bottom=18 * len(caption))
        canvas = self._drawn(self._canvas(plot))
        return [
            *self._axes(canvas, plot),
            Window(canvas.box, canvas.ground, "ground", _columns(canvas)),
            *canvas.marks,
            *place(canvas.labels, canvas.obstacles, canvas.box),
            *self.legend.marks(box),
            *(
                Text(box.left, plot.bottom + 11 + 18 * line, text, fill=SOFT, size=SMALL, room=box.width)
                for line, text in enumerate(caption)
            ),
        ]

    def _drawn(self, canvas: Canvas) -> Canvas:
        for layer in self.layers:
            layer.draw(canvas)
        return canvas

    def _canvas(self, plot: Box) -> Canvas:
        # Equal scales widen an axis, which may lengthen its labels, which narrows the frame: so settle it twice.
        up = self.up
        for _ in range(1 + self.equal):
            widest = max((lettering.width(text, SMALL) for _, text in _up_ticks(up, plot.height - 46)), default=0)
            left = 6 if up is NO_AXIS else max(widest, 14) + 29
            canvas = self._framed(plot.inset(left, 4 + self.headroom, 4, 42 + self.headroom / 2))
            up = canvas.y.axis
        return canvas

    def _framed(self, frame: Box) -> Canvas:
        across, up = self.across, self.up
        if self.equal and up is not NO_AXIS:
            per_unit = max(across.span / frame.width, up.span / frame.height)
            across, up = across.widened_to(per_unit * frame.width), up.widened_to(per_unit * frame.height)
        return Canvas(frame, Scale(across, frame.left, frame.right), Scale(up, frame.bottom, frame.top))

    def _axes(self, canvas: Canvas, plot: Box) -> list[Mark]:
        frame = canvas.box
        along = _across_ticks(canvas.x, plot)
        upward = [(canvas.y(value), text) for value, text in _up_ticks(canvas.y.axis, frame.height)]
        grid = "".join(f"M{x:.1f} {frame.top:.1f}v{frame.height:.1f}" for x, _ in along)
        grid += "".join(f"M{frame.left:.1f} {y:.1f}h{frame.width:.1f}" for y, _ in upward)
        middle, centre = frame.centre
        return [
            Path(grid + rectangle(frame), RULE, opacity=0.6),
            *(Text(x, frame.bottom + 13 + self.headroom / 2, text, "middle", SOFT, SMALL) for x, text in along),
            *(Text(frame.left - 6, min(y, frame.bottom - 5), text, "end", SOFT, SMALL) for y, text in upward),
            Text(
                middle, frame.bottom + 33 + self.headroom / 2, self.across.label, "middle", bold=True, room=frame.width
            ),
            Text(plot.left + 8, centre, self.up.label, "middle", bold=True, room=frame.height, upright=True),
        ]


def _columns(canvas: Canvas) -> dict[str, object] | None:
    """What the script needs to turn the drag of a row's dot into an edit: value = start + per_unit × place."""
    if not canvas.x.axis.column:
        return None
    return {
        side: {
            "column": scale.axis.column,
            "start": scale.axis.in_data_units(scale.value_at(0)),
            "per_unit": scale.axis.spread / scale.per_value,
            "whole": scale.axis.whole and scale.axis.span * scale.axis.spread > 30,
        }
        for side, scale in (("across", canvas.x), ("up", canvas.y))
    }


def _up_ticks(axis: Axis, height: float) -> list[tuple[float, str]]:
    return [] if axis is NO_AXIS else axis.ticks(min(height / 34, 9))


def _across_ticks(scale: Scale, plot: Box) -> list[tuple[float, str]]:
    length = scale.end - scale.start
    widest = max((lettering.width(text, SMALL) for _, text in scale.axis.ticks(length / 44)), default=0)
    ticks = [(scale(value), text) for value, text in scale.axis.ticks(min(length / max(widest + 14, 38), 10))]
    return [(x, text) for x, text in ticks if plot.left <= x - widest / 2 and x + widest / 2 <= plot.right + 6]
