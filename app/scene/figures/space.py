"""Points in three dimensions, over and under a flat sheet."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.arrays import Integers, Matrix, Vector
from app.scene import lettering
from app.scene.figures.layers import dot_radius
from app.scene.labels import Label, place
from app.scene.lettering import SMALL
from app.scene.marks import XY, Box, Dots, Mark, Path, Text, Window, circle, row_key, through
from app.scene.palette import EDGE, INK, SOFT, YELLOW, colour
from app.scene.scales import Axis

DEPTH = (0.3, 0.26)  # how far the back of the floor lies to the right and up, as shares of the figure
MOST_STEMS = 250


@dataclass(frozen=True)
class Space:
    name: str
    description: str
    axes: tuple[Axis, Axis, Axis]  # across, back, up
    points: Matrix
    rows: Integers
    sheet: Callable[[Vector, Vector], Vector] | None  # its height at places on the floor
    lit: Vector | None = None
    held_out: Matrix | None = None

    def natural_height(self, width: float) -> float:
        return width

    def marks(self, box: Box) -> list[Mark]:
        across, back, up = self.axes
        ticks = up.ticks(5)
        frame = box.inset(max((lettering.width(text, SMALL) for _, text in ticks), default=0) + 12, 24, 46, 44)

        def at(x: Vector, y: Vector, z: Vector) -> list[XY]:
            u, v, w = ((values - axis.low) / axis.span for values, axis in zip((x, y, z), self.axes, strict=True))
            left = frame.left + frame.width * (u * (1 - DEPTH[0]) + v * DEPTH[0])
            top = frame.bottom - frame.height * (w.clip(-9, 9) * (1 - DEPTH[1]) + v * DEPTH[1])
            return list(zip(left.tolist(), top.tolist(), strict=True))

        def one(x: float, y: float, z: float) -> XY:
            return at(*np.array([[x], [y], [z]]))[0]

        xs, ys = np.array([across.low, across.high, across.high, across.low]), np.repeat([back.low, back.high], 2)
        floor, ceiling = (at(xs, ys, np.full(4, height)) for height in (up.low, up.high))
        walls = (
            through(floor, close=True)
            + through([floor[0], ceiling[0], ceiling[3], ceiling[2], floor[2]])
            + through([floor[3], ceiling[3]])
        )
        ground: list[Mark] = [Path(walls, EDGE, 1.2)]
        dots = at(*self.points.T)
        if self.sheet:
            ground.append(
                Path(through(at(xs, ys, self.sheet(xs, ys)), close=True), colour(0), 3, colour(0), 0.2, id="sheet")
            )
            x, y, _ = self.points[:MOST_STEMS].T
            stems = "".join(map(through, zip(dots, at(x, y, self.sheet(x, y)), strict=False)))
            ground.append(Path(stems, colour(1), 1.2, opacity=0.6, id="stems"))
        if self.held_out is not None:
            left, top = zip(*at(*self.held_out.T), strict=True)
            ground.append(Dots(left, top, [-1] * len(left), dot_radius(len(dots)) * 0.8, hollow=True))
        if self.lit is not None:
            ground.append(Path(circle(*one(*self.lit), 12), INK, 1.2, YELLOW))
            ground.append(Path(circle(*one(*self.lit), 4), fill=INK))
        left, top = zip(*dots, strict=True)
        keys = [row_key(row) for row in self.rows.tolist()]
        labels = [
            Label(
                back.label, [(floor[2][0] - 20, floor[1][1] - 6), (floor[2][0] - 40, floor[1][1] + 14)], 4, INK, True, 2
            )
        ]
        labels += [Label(text, [one(across.high, value, up.low)], 10, rank=1) for value, text in back.ticks(3.5)]
        return [
            Window(box, ground, "ground"),
            Dots(left, top, [-1] * len(dots), dot_radius(len(dots)) * 0.8, keys),
            Text(box.left + 2, box.top + 9, up.label, bold=True, room=box.width),
            *(
                Text(frame.left - 6, one(across.low, back.low, value)[1], text, "end", SOFT, SMALL)
                for value, text in ticks
            ),
            *(
                Text(one(value, back.low, up.low)[0], frame.bottom + 14, text, "middle", SOFT, SMALL)
                for value, text in across.ticks(frame.width / 110)
            ),
            Text(
                (floor[0][0] + floor[1][0]) / 2,
                frame.bottom + 34,
                across.label,
                "middle",
                bold=True,
                room=frame.width * 0.6,
            ),
            *place(labels, [], Box(floor[1][0], box.top, box.right - floor[1][0], frame.bottom + 4 - box.top)),
        ]
