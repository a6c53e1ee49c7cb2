"""A convolutional network from left to right: a picture, a line of small pictures for each filter, and the classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.arrays import Matrix
from app.scene import lettering
from app.scene.figures.pixels import NEGATIVE, POSITIVE, Pixels
from app.scene.lettering import SMALL
from app.scene.marks import XY, Box, Group, Mark, Path, Text, class_key, rectangle
from app.scene.numbers import percent
from app.scene.palette import EDGE, INK, SOFT, TRACK, YELLOW, colour

HEAD, LEAST_ROW, MOST_ROW = 26, 18, 44
LARGEST_TILE = 96
POOLED = 0.6  # the last column is drawn smaller, as pooling makes it


@dataclass(frozen=True)
class Outputs:
    heading: str
    labels: Sequence[str]
    shares: Sequence[float]
    votes: Matrix  # what each filter (column) adds to each class's (row's) score
    lit: int | None = None


@dataclass(frozen=True)
class ConvolutionDiagram:
    description: str
    picture: Pixels | None
    columns: Sequence[tuple[str, Sequence[Pixels]]]  # each with a heading, and a picture for each filter
    outputs: Outputs
    name = "network"

    def natural_height(self, width: float) -> float:
        return HEAD + max(44 * len(self.columns[0][1]), 24 * min(len(self.outputs.labels), 10), 160)

    def marks(self, box: Box) -> list[Mark]:
        headed = box.height > 220 and box.width > 280
        body = box.inset(top=HEAD * headed)
        count, stages = len(self.columns[0][1]), len(self.columns)
        large = box.width * (0.27 if box.width > 480 else 0.2) if self.picture else 0
        large = min(large, body.height)
        bars = min(max(box.width * 0.25, 84 if box.width < 300 else 108), 160)
        slot = (box.width - large - bars) / (stages + (1.1 if self.picture else 0.6))
        size = min(body.height / count - (7 if headed else 2), slot * 0.78, LARGEST_TILE)
        pitch = min(body.height / count, size + 24)
        ys = [body.centre[1] + pitch * (index - (count - 1) / 2) for index in range(count)]
        xs = [box.left + large + slot * (index + (1 if self.picture else 0.5)) for index in range(stages)]
        column = Box(box.right - bars, body.top, bars, body.height)
        rows = self._class_rows(column)

        wires = "".join(f"M{xs[0]:.1f} {y:.1f}H{xs[-1]:.1f}" for y in ys)
        marks: list[Mark] = []
        if self.picture:
            place = Box(box.left, body.centre[1] - large / 2, large, large)
            wires += "".join(_wire((place.right, place.centre[1]), (xs[0] - size / 2, y)) for y in ys)
            marks += self.picture.marks(place)
            if headed:
                room = xs[0] - size / 2 - box.left - 2
                marks.append(Text(place.left, place.top - 13, self.picture.caption, size=SMALL, bold=True, room=room))
        for x, (heading, pictures) in zip(xs, self.columns, strict=True):
            side = size * (POOLED if x == xs[-1] else 1)
            for y, picture in zip(ys, pictures, strict=True):
                marks += picture.marks(Box(x - side / 2, y - side / 2, side, side))
            if headed:
                marks.append(Text(x, ys[0] - size / 2 - 17, heading, "middle", size=SMALL, bold=True, room=slot * 1.15))
        if headed:
            heading, top = self.outputs.heading, min(rows.values()) - self._pitch(column) / 2
            marks.append(Text(box.right, top - 14, heading, "end", size=SMALL, bold=True, room=bars))
        votes = self._votes([(xs[-1] + size * POOLED / 2, y) for y in ys], column.left, rows)
        return [Path(wires, EDGE, 1.2), *votes, *marks, *self._classes(column, rows)]

    def _pitch(self, box: Box) -> float:
        return min(max(box.height / len(self.outputs.labels), LEAST_ROW), MOST_ROW)

    def _class_rows(self, box: Box) -> dict[int, float]:
        """The height of each class that there is room for, the lit and the likeliest first."""
        outputs, pitch = self.outputs, self._pitch(box)
        ranked = sorted(range(len(outputs.labels)), key=lambda code: (code != outputs.lit, -outputs.shares[code]))
        shown = sorted(ranked[: max(int(box.height / pitch + 0.01), 1)])
        return {code: box.centre[1] + pitch * (row - (len(shown) - 1) / 2) for row, code in enumerate(shown)}

    def _votes(self, starts: list[XY], right: float, rows: dict[int, float]) -> list[Mark]:
        """A line from each filter to each class, as heavy as its vote. The slight ones are left out."""
        votes = self.outputs.votes
        levels = np.rint(4 * votes / max(np.abs(votes).max(), 2)).astype(int)
        wires: dict[int, list[str]] = {}
        for code, y in rows.items():
            for start, level in zip(starts, levels[code].tolist(), strict=True):
                wires.setdefault(level, []).append(_wire(start, (right, y)))
        return [
            Path("".join(wires[level]), POSITIVE if level > 0 else NEGATIVE, 0.8 * abs(level), opacity=0.2 * abs(level))
            for level in sorted(wires, key=abs)
            if level
        ]

    def _classes(self, box: Box, rows: dict[int, float]) -> list[Mark]:
        outputs, marks = self.outputs, list[Mark]()
        names = min(max(lettering.width(label, bold=True) for label in outputs.labels), box.width - 62)
        height, length = min(self._pitch(box), 28), box.width - names - 66
        best = max(rows, key=lambda code: outputs.shares[code])
        for code, y in rows.items():
            share, track = outputs.shares[code], Box(box.left + names + 12, y - 6, length, 12)
            text = "< 0.1%" if share < 0.001 else "> 99.9%" if share > 0.999 else percent(share)
            band = rectangle(Box(box.left, y - height / 2, box.width, height), 6)
            parts: list[Mark] = [
                *[Path(band, fill=YELLOW)] * (code == outputs.lit),
                Text(box.left + 5, y, outputs.labels[code], fill=colour(code), bold=True, room=names),
                Text(box.right - 2, y, text, "end", INK if share > 0.01 else SOFT, SMALL, bold=code == best),
            ]
            if length > 8:
                parts.append(Path(rectangle(track), fill=TRACK))
                parts.append(Path(rectangle(track._replace(width=length * share)), fill=colour(code)))
            marks.append(Group(parts, key=class_key(code)))
        return marks


def _wire(start: XY, end: XY) -> str:
    middle = (start[0] + end[0]) / 2
    return "M{:.0f} {:.0f}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}".format(
        *start, middle, start[1], middle, end[1], *end
    )
