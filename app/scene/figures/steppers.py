"""Buttons that are drawn in a figure: a − and a + for a count, and switches."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.scene import lettering
from app.scene.lettering import SMALL
from app.scene.marks import Box, Click, Group, Mark, Path, Text, circle, rectangle
from app.scene.palette import CARD, EDGE, INK, SOFT, TRACK

RADIUS = 10
STEPPER_WIDTH = 4 * RADIUS + 10


@dataclass(frozen=True)
class Stepper:
    text: str
    fewer: Click | None  # None at the limit
    more: Click | None

    def marks(self, name: str, left: float, y: float) -> list[Mark]:
        buttons = self._buttons(name, left + 2 * RADIUS + 2, y, RADIUS + 2, RADIUS)
        return [*buttons, Text(left + STEPPER_WIDTH, y, self.text, size=SMALL)]

    def round_its_count(self, name: str, x: float, y: float, room: float) -> list[Mark]:
        """Where room is short, the buttons close up over the count."""
        reach = lettering.width(self.text, SMALL, bold=True) / 2 + RADIUS + 4
        if 2 * (reach + RADIUS) + 4 > room:
            radius = min(RADIUS, room / 4 - 1.5)
            return self._buttons(name, x, y, radius + 0.5, radius)
        return [*self._buttons(name, x, y, reach, RADIUS), Text(x, y, self.text, "middle", size=SMALL, bold=True)]

    def _buttons(self, name: str, x: float, y: float, reach: float, radius: float) -> list[Mark]:
        buttons: list[Mark] = []
        for side, sign, click in ((-1, "M-4.5 0h9", self.fewer), (1, "M-4.5 0h9M0-4.5v9", self.more)):
            marks = [Path(circle(0, 0, radius), EDGE, 1, TRACK), Path(sign, INK if click else EDGE, 1.8)]
            way, title = "more" if side > 0 else "fewer", click.label if click else ""
            buttons.append(Group(marks, (x + side * reach, y), id=f"{name}-{way}", title=title, click=click))
        return buttons


@dataclass(frozen=True)
class Switch:
    text: str
    is_on: bool
    click: Click


def switches(row: Sequence[Switch], box: Box) -> list[Mark]:
    """Set against the right of the box, if they all fit."""
    widths = [lettering.width(switch.text, SMALL) + 16 for switch in row]
    left = box.right - sum(widths) - 4 * (len(row) - 1)
    if left < box.left:
        return []
    marks: list[Mark] = []
    for index, (switch, width) in enumerate(zip(row, widths, strict=True)):
        chip = Box(left, box.top, width, box.height)
        face: list[Mark] = [
            Path(rectangle(chip, 11), EDGE, 1, INK if switch.is_on else CARD),
            Text(*chip.centre, switch.text, "middle", CARD if switch.is_on else SOFT, SMALL),
        ]
        marks.append(Group(face, id=f"switch-{index}", title=switch.click.label, click=switch.click))
        left += width + 4
    return marks
