"""A picture that a person can draw on, with some ready-made ones beneath it. static/js/paint.js does the drawing."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from app.arrays import Matrix
from app.scene.figures.pixels import TITLE, Pixels
from app.scene.lettering import SMALL
from app.scene.marks import Box, Mark, Path, Text, rectangle, svg_of
from app.scene.palette import CARD, EDGE, SOFT

# As shares of the picture's side: how far from its path the brush gives full ink, and any ink. The strokes of the
# built-in digits are about this heavy.
BRUSH = (0.05, 0.14)
BAR, GAP, PER_ROW = 42, 6, 5


@dataclass(slots=True)
class _Surface:
    """Drawing on it sets one link parameter for each pixel."""

    marks: Sequence[Mark]
    box: Box
    fields: Sequence[str]
    picture: Pixels
    whole: bool

    def svg(self, scope: str) -> str:
        paint = {
            "fields": self.fields,
            "values": self.picture.values.ravel().tolist(),
            "full": self.picture.full,
            "whole": self.whole,
            "brush": BRUSH,
            "box": [round(part, 1) for part in self.box[:3]],
        }
        return f'<g id="{scope}-surface" data-paint="{escape(json.dumps(paint))}">{svg_of(self.marks, scope)}</g>'


@dataclass(slots=True)
class _Stamp:
    """A button that puts a whole picture on the surface."""

    marks: Sequence[Mark]
    label: str
    values: Matrix

    def svg(self, scope: str) -> str:
        values = ",".join(f"{value:.12g}" for value in self.values.ravel().tolist())
        button = f'data-stamp="[{values}]" tabindex="0" role="button" aria-label="{escape(self.label)}"'
        return f"<g {button}>{svg_of(self.marks, scope)}</g>"


@dataclass(frozen=True)
class Pad:
    picture: Pixels
    fields: Sequence[str]  # the link parameter of each pixel, line by line
    whole: bool  # whether pixels are whole numbers
    samples: Sequence[Pixels]  # each caption names its button
    invitation: str
    name = "pad"
    description = "The new picture. Draw on it, or choose one of the samples beneath it."

    @property
    def _rows(self) -> int:
        return -(-len(self.samples) // PER_ROW)

    def natural_height(self, width: float) -> float:
        return TITLE + BAR + min(width, 300) * (1 + self._rows / PER_ROW) + GAP

    def marks(self, box: Box) -> list[Mark]:
        size = max(min(box.width, (box.height - TITLE - BAR - GAP) / (1 + self._rows / PER_ROW)), 40)
        surface = Box(box.centre[0] - size / 2, box.top + TITLE, size, size)
        button = Box(surface.right - 60, surface.bottom + 8, 60, 28)
        clear: list[Mark] = [
            Path(rectangle(button, 7), EDGE, 1.2, CARD),
            Text(*button.centre, "Clear", "middle", bold=True),
        ]
        marks: list[Mark] = [
            Text(box.centre[0], box.top + 9, "Draw here, top to bottom", "middle", bold=True, room=box.width),
            _Surface(self.picture.marks(surface), surface, self.fields, self.picture, self.whole),
            Text(surface.left, button.centre[1], self.invitation, fill=SOFT, size=SMALL, room=max(size - 66, 10)),
            _Stamp(clear, "Clear the picture", np.zeros_like(self.picture.values)),
        ]
        pitch = (size + GAP) / PER_ROW
        for index, sample in enumerate(self.samples):
            row, column = divmod(index, PER_ROW)
            place = Box(surface.left + column * pitch, surface.bottom + BAR + row * pitch, pitch - GAP, pitch - GAP)
            marks.append(_Stamp(sample.marks(place), sample.caption, sample.values))
        return marks
