"""The key to a figure's colours and shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.scene import lettering
from app.scene.marks import Box, Group, Mark, Text, class_key, swatch
from app.scene.palette import SOFT

ROW = 21
MOST_ROWS = 3
LONGEST = 130


@dataclass(frozen=True)
class Legend:
    labels: Sequence[str] = ()  # in the order of their tones

    def height(self, width: float) -> float:
        return (self._places(width)[-1][1] + 1) * ROW + 2 if self.labels else 0

    def fits(self, width: float) -> bool:
        """Whether one row of this width holds it all."""
        return sum(33 + min(lettering.width(label), LONGEST) for label in self.labels) <= width

    def marks(self, box: Box) -> list[Mark]:
        marks: list[Mark] = []
        places = self._places(box.width)
        for tone, (left, row) in enumerate(places):
            x, y = box.left + left, box.top + ROW * row + 8
            if tone == len(places) - 1 and len(places) < len(self.labels):
                marks.append(Text(x, y, f"+{len(self.labels) - tone}", fill=SOFT))
            else:
                entry: list[Mark] = [swatch(x + 6, y, tone), Text(x + 17, y, self.labels[tone], room=LONGEST)]
                marks.append(Group(entry, key=class_key(tone)))
        return marks

    def _places(self, width: float) -> list[tuple[float, int]]:
        places, left, row = [], 0.0, 0
        for label in self.labels:
            size = 17 + min(lettering.width(label), LONGEST)
            if left and left + size > width:
                left, row = 0, row + 1
            if row == MOST_ROWS:
                break
            places.append((left, row))
            left += size + 16
        return places
