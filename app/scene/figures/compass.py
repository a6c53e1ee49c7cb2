"""The four ways out of one cell, each with its number, large enough to click."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.scene.figures.board import WAYS
from app.scene.marks import Box, Group, Mark, Path, Text, rectangle
from app.scene.palette import CARD, EDGE, SOFT

WIDEST, HEIGHT, GAP = 130, 40, 6


def way_key(way: int) -> str:
    return f"way-{way}"


@dataclass(frozen=True)
class Compass:
    description: str
    centre: str
    texts: Sequence[str]  # up, right, down, left
    name: str = "compass"

    def natural_height(self, width: float) -> float:
        return 3 * (HEIGHT + GAP)

    def marks(self, box: Box) -> list[Mark]:
        (x, y), width, height = box.centre, min(box.width / 3 - GAP, WIDEST), min(box.height / 3 - GAP, HEIGHT)
        face = Path(rectangle(Box(-width / 2, -height / 2, width, height), 7), EDGE, 1.2, CARD)
        tiles = (
            Group(
                [face, Text(0, 0, text, "middle", room=width - GAP)],
                (x + across * (width + GAP), y + down * (height + GAP)),
                key=way_key(way),
            )
            for way, (text, (across, down)) in enumerate(zip(self.texts, WAYS, strict=True))
        )
        return [Text(x, y, self.centre, "middle", SOFT, bold=True), *tiles]
