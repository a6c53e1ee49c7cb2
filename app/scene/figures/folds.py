"""The folds of cross-validation: a line for each turn, with the part that is held out hollow."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.scene.lettering import SMALL
from app.scene.marks import Box, Group, Mark, Path, Text, rectangle
from app.scene.palette import CARD, EDGE, INK, SOFT, YELLOW

LEAST_ROW, MOST_ROW = 21, 30
TITLE = 24


@dataclass(frozen=True)
class Folds:
    name: str
    title: str
    scores: Sequence[str]  # blank for a turn that is still to come
    current: int | None = None

    @property
    def description(self) -> str:
        return (
            f"{len(self.scores)} folds, each held out in turn. Scores so far: {', '.join(filter(None, self.scores))}."
        )

    def natural_height(self, width: float) -> float:
        return TITLE + 26 * min(len(self.scores), 10)

    def marks(self, box: Box) -> list[Mark]:
        count = len(self.scores)
        lines = min(count, max(int((box.height - TITLE) // LEAST_ROW), 1))
        first = min((self.current or 0) // lines * lines, count - lines)
        pitch, left = min((box.height - TITLE) / lines, MOST_ROW), box.left + 64
        part = (box.right - 72 - left) / count
        marks: list[Mark] = [Text(box.left + 4, box.top + 9, self.title, bold=True, room=box.width - 4)]
        for line, fold in enumerate(range(first, first + lines)):
            y = box.top + TITLE + pitch * (line + 0.5)
            blocks = [Box(left + part * each, y - pitch / 2 + 3, max(part - 2, 1), pitch - 6) for each in range(count)]
            held_out, is_now = blocks.pop(fold), fold == self.current
            row: list[Mark] = [
                Path(rectangle(Box(box.left, y - pitch / 2, box.width, pitch), 6), fill=YELLOW, opacity=int(is_now)),
                Text(box.left + 4, y, f"Fold {fold + 1}", fill=INK if is_now else SOFT, bold=is_now),
                Path("".join(rectangle(block, 3) for block in blocks), fill=EDGE),
                Path(rectangle(held_out, 3), INK, 1.6, CARD),
                Text(box.right - 4, y, self.scores[fold], "end", bold=True, room=66),
            ]
            if part > 40:
                row.append(Text(*held_out.centre, "test", "middle", size=SMALL))
            marks.append(Group(row, key=f"fold-{fold}"))
        return marks
