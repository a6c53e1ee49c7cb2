"""Finding each label a place clear of other labels, marks and lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from app.scene import lettering
from app.scene.marks import XY, Box, Text
from app.scene.palette import SOFT

LONGEST = 150
_AROUND = ((1, 0), (-1, 0), (0, -1), (0, 1), (0.75, -0.75), (-0.75, -0.75), (0.75, 0.75), (-0.75, 0.75))


@dataclass(slots=True)
class Label:
    text: str
    spots: Sequence[XY]  # the points it may sit beside, best first
    clearance: float = 9
    fill: str = SOFT
    bold: bool = False
    rank: int = 0  # higher ones choose first, and will cover a line or a dot sooner than be left out
    id: str = ""
    key: str = ""

    def at(self, x: float, y: float) -> Text:
        return Text(
            x, y, self.text, "middle", self.fill, bold=self.bold, halo=True, room=LONGEST, id=self.id, key=self.key
        )


def place(labels: Sequence[Label], obstacles: Sequence[tuple[float, float, float]], box: Box) -> list[Text]:
    """`obstacles` are discs (x, y, radius); a line is a row of small ones. No two placed labels overlap."""
    if not labels:
        return []
    ordered = sorted(labels, key=lambda label: -label.rank)
    choices = [list(_choices(label, box)) for label in ordered]
    costs = iter(_costs([spot for spots in choices for spot in spots], obstacles))
    taken: list[Box] = []
    texts = []
    for label, spots in zip(ordered, choices, strict=True):
        for cost, spot in sorted(zip([next(costs) for _ in spots], spots, strict=True), key=lambda pair: pair[0]):
            if not any(_overlap(spot, other) for other in taken) and (label.rank or cost < 30):
                taken.append(spot)
                texts.append(label.at(*spot.centre))
                break
    return texts


def _choices(label: Label, box: Box) -> Iterator[Box]:
    width = min(lettering.width(label.text, bold=label.bold), LONGEST) + 2
    height = lettering.SIZE + 3
    left_most, right_most, top_most, bottom_most = box.left, box.right - width, box.top, box.bottom - height
    for x, y in label.spots:
        for across, down in _AROUND:
            left = x + across * label.clearance + ((across > 0) - (across < 0) - 1) * width / 2
            top = y + down * (label.clearance - 1) + ((down > 0) - (down < 0) - 1) * height / 2
            if left_most <= left <= right_most and top_most <= top <= bottom_most:
                yield Box(left, top, width, height)


def _costs(spots: list[Box], obstacles: Sequence[tuple[float, float, float]]) -> list[float]:
    if not spots or not obstacles:
        return [0.0] * len(spots)
    left, top, width, height = np.array(spots, dtype=np.float32).T[:, :, None]
    x, y, radius = np.array(obstacles, dtype=np.float32).T
    hit = (np.abs(x - left - width / 2) < width / 2 + radius) & (np.abs(y - top - height / 2) < height / 2 - 2 + radius)
    costs: list[float] = (hit @ (radius * radius)).tolist()
    return costs


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] < b[1] + b[3] and b[1] < a[1] + a[3]
