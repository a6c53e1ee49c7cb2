"""A small chart of sizes that differ by powers of ten."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.arrays import Vector
from app.scene import lettering
from app.scene.lettering import SMALL
from app.scene.marks import Box, Mark, Path, Text, circle, through
from app.scene.numbers import brief
from app.scene.palette import RULE, SOFT
from app.scene.scales import Axis, Scale
from app.words import superscript

MOST_POWERS = 12
MOST_DOTTED = 10


@dataclass(frozen=True)
class Series:
    name: str
    xs: Vector
    values: Vector
    ink: str


@dataclass(frozen=True)
class LogChart:
    name: str
    title: str
    series: Sequence[Series]
    across: Axis
    extent: tuple[float, float]  # the least and the greatest value of the whole run, so that the scale holds still

    @property
    def description(self) -> str:
        ends = (f"{each.name} from {brief(each.values[0])} to {brief(each.values[-1])}" for each in self.series)
        return f"{self.title}: {'; '.join(ends)}."

    def natural_height(self, width: float) -> float:
        return 150

    def marks(self, box: Box) -> list[Mark]:
        high = math.ceil(math.log10(max(self.extent[1], 1e-300)))
        low = min(max(math.floor(math.log10(max(self.extent[0], 1e-300))), high - MOST_POWERS), high - 1)
        frame = box.inset(left=44, top=48, right=10, bottom=24)
        x, y = Scale(self.across, frame.left, frame.right), Scale(Axis("", low, high), frame.bottom, frame.top)
        powers = range(high, low - 1, -math.ceil((high - low) * 19 / max(frame.height, 1)))
        marks: list[Mark] = [
            Text(box.left, box.top + 9, self.title, bold=True, room=box.width),
            Path("".join(f"M{frame.left:.1f} {y(float(power)):.1f}h{frame.width:.1f}" for power in powers), RULE),
            *(Text(frame.left - 8, y(float(power)), _power_text(power), "end", SOFT, SMALL) for power in powers),
            *(
                Text(x(value), frame.bottom + 16, text, "middle", SOFT, SMALL)
                for value, text in self.across.ticks(frame.width / (22 if self.across.high < 20 else 46))
                if x(value) + lettering.width(text, SMALL) / 2 <= box.right
            ),
        ]
        left = box.left
        for each in self.series:
            heights = np.log10(each.values.clip(10.0**low, 10.0**high))
            points = list(zip(x(each.xs).tolist(), y(heights).tolist(), strict=True))
            dotted = points if self.across.span <= MOST_DOTTED else points[-1:]
            marks.append(Path(through(points), each.ink, 2.2))
            marks.append(Path("".join(circle(*point, 3.5) for point in dotted), fill=each.ink))
            marks.append(
                Text(left, box.top + 28, each.name, fill=each.ink, size=SMALL, bold=True, room=box.right - left)
            )
            left += lettering.width(each.name, SMALL, bold=True) + 14
        return marks


def _power_text(power: int) -> str:
    return f"{10.0**power:g}" if -3 <= power <= 3 else f"10{superscript(power)}"
