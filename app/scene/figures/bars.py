"""Labelled bars for comparing a few numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.scene import lettering
from app.scene.marks import Box, Group, Mark, Path, Text, rectangle
from app.scene.numbers import brief
from app.scene.palette import GREY, INK, SOFT, TRACK, YELLOW, colour

LEAST_ROW, MOST_ROW = 22, 34
TITLE = 24


@dataclass(frozen=True)
class Bar:
    label: str
    value: float | None  # None while it is still to be worked out
    tone: int | None = None
    key: str = ""
    lit: bool = False
    strong: bool = False
    apart: bool = False  # on another scale than the rest, so it shows only its number


@dataclass(frozen=True)
class Bars:
    name: str
    title: str
    bars: Sequence[Bar]
    full: float  # the value that fills a bar

    @property
    def description(self) -> str:
        known = [f"{bar.label} {brief(bar.value)}" for bar in self.bars[:12] if bar.value is not None]
        return f"{self.title}: {', '.join(known) or 'none worked out yet'}"

    def natural_height(self, width: float) -> float:
        return TITLE + 28 * min(len(self.bars), 8)

    def marks(self, box: Box) -> list[Mark]:
        shown = self._that_fit(max(int((box.height - TITLE) // LEAST_ROW), 1))
        pitch = min((box.height - TITLE) / max(len(shown), 1), MOST_ROW)
        names = min(max((lettering.width(bar.label, bold=True) for bar in self.bars), default=0), box.width * 0.42)
        values = [lettering.width(brief(bar.value), bold=True) for bar in shown if bar.value is not None]
        left = box.left + names + 12
        length = max(box.right - left - max(44, *values, 0) - 12, 4)
        two_lines = length < 70 and pitch == MOST_ROW  # in a narrow box each bar goes under its label
        title = self.title + (f" ({len(shown)} of {len(self.bars)})" if len(shown) < len(self.bars) else "")
        marks: list[Mark] = [Text(box.left + 4, box.top + 9, title, bold=True, room=box.width - 4)]
        for position, bar in enumerate(shown):
            y = box.top + TITLE + pitch * (position + 0.5)
            share = min(abs(bar.value) / self.full, 1) if bar.value and self.full and not bar.apart else 0
            fill = colour(bar.tone) if bar.tone is not None else INK if bar.strong else GREY
            ink = SOFT if bar.value is None else INK
            text_y, track = y, Box(left, y - 7, length, 14)
            if two_lines:
                text_y, track = y - 6, Box(box.left + 4, y + 5, box.width - 8, 8)
            parts: list[Mark] = [
                Path(rectangle(Box(box.left, y - pitch / 2, box.width, pitch), 6), fill=YELLOW, opacity=int(bar.lit)),
                Text(box.left + 4, text_y, bar.label, fill=ink, bold=bar.strong, room=names + length * two_lines),
                Path(rectangle(track, 3), fill=TRACK, opacity=int(not bar.apart)),
                Path(rectangle(track._replace(width=track.width * share), 3), fill=fill),
            ]
            if bar.value is not None:
                parts.append(Text(box.right - 4, text_y, brief(bar.value), "end", bold=bar.strong or bar.lit))
            marks.append(Group(parts, key=bar.key))
        return marks

    def _that_fit(self, count: int) -> list[Bar]:
        """In their own order, those that matter most: the lit, the strong, then the largest."""
        ranked = sorted(
            enumerate(self.bars), key=lambda pair: (not pair[1].lit, not pair[1].strong, -abs(pair[1].value or 0))
        )
        return [bar for _, bar in sorted(ranked[:count], key=lambda pair: pair[0])]
