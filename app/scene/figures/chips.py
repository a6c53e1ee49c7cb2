"""Rows of small labelled boxes: buttons where they can be clicked, and otherwise readings."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.scene import lettering
from app.scene.marks import Box, Click, Controls, Group, Mark, Path, Text, rectangle
from app.scene.palette import CARD, EDGE, INK, SOFT, TRACK, YELLOW

HEIGHT, PITCH = 26, 31
PADDING, GAP, SET_GAP = 9, 5, 16


@dataclass(frozen=True)
class Chip:
    id: str
    text: str
    click: Click | None = None
    lit: bool = False

    @property
    def width(self) -> float:
        return lettering.width(self.text, bold=True) + 2 * PADDING


@dataclass(frozen=True)
class Chips:
    name: str
    description: str
    sets: Sequence[tuple[str, Sequence[Chip]]]  # each with the words that lead it
    are_controls: bool = True  # or else they only show something

    def natural_height(self, width: float) -> float:
        return PITCH * len(self._lines(width))

    def marks(self, box: Box) -> list[Mark]:
        lines, marks = self._lines(box.width), list[Mark]()
        for number, line in enumerate(lines):
            x = box.centre[0] - _length(line) / 2
            y = box.centre[1] + PITCH * (number - (len(lines) - 1) / 2)
            for part in line:
                if isinstance(part, str):
                    marks.append(Text(x + _width(part), y, part, "end", SOFT))
                else:
                    marks.append(_chip(part, x, y))
                x += _width(part) + GAP
        return [Controls(marks)] if self.are_controls else marks

    def _lines(self, width: float) -> list[list[str | Chip]]:
        """A set is broken only if it must be, and first after its lead."""
        lines: list[list[str | Chip]] = [[]]
        for lead, chips in self.sets:
            parts: list[str | Chip] = [lead, *chips]
            ways = ([parts], [parts[:1], parts[1:]], [[part] for part in parts])
            for run in next((runs for runs in ways if max(map(_length, runs)) <= width), ways[-1]):
                if lines[-1] and _length([*lines[-1], *run]) > width:
                    lines.append([])
                lines[-1] += run
        return lines


def _width(part: str | Chip) -> float:
    return lettering.width(part) + SET_GAP - 2 * GAP if isinstance(part, str) else part.width


def _length(parts: Sequence[str | Chip]) -> float:
    return sum(map(_width, parts)) + GAP * (len(parts) - 1)


def _chip(chip: Chip, left: float, y: float) -> Mark:
    outline = rectangle(Box(left, y - HEIGHT / 2, chip.width, HEIGHT), 7)
    edge = INK if chip.lit else EDGE if chip.click else ""
    face = Path(outline, edge, 1.2, YELLOW if chip.lit else CARD if chip.click else TRACK)
    return Group(
        [face, Text(left + chip.width / 2, y, chip.text, "middle", bold=chip.lit)], id=chip.id, click=chip.click
    )
