"""A confusion matrix: rows counted by their class and by the answer that they got."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from app.arrays import Integers
from app.scene import lettering
from app.scene.lettering import SMALL
from app.scene.marks import Box, Click, Group, Mark, Path, Text, rectangle
from app.scene.palette import GREY, INK, RULE, SOFT, TRACK, YELLOW, colour

LARGEST_CELL = 104
LEAST_LABELLED = 17
SIDE, TOP = 20, 44  # room for the words round the edge


def cell_key(actual: int, answer: int) -> str:
    return f"cell-{actual}-{answer}"


@dataclass(frozen=True)
class ConfusionMatrix:
    name: str
    labels: Sequence[str]
    counts: Integers
    tones: Sequence[int | None]
    positive: int | None = None  # if given, each cell is also a true or a false positive or negative
    lit: Collection[tuple[int, int]] = ()
    click: Callable[[int, int], Click] | None = None

    @property
    def description(self) -> str:
        lines = zip(self.labels[:6], self.counts.tolist(), strict=False)
        told = "; ".join(f"{label}: {', '.join(map(str, counts[:6]))}" for label, counts in lines)
        return f"Confusion matrix, with a line for each class and a column for each answer. {told}."

    def natural_height(self, width: float) -> float:
        return TOP + min(max(len(self.labels) * 46, 120), width - 60)

    def marks(self, box: Box) -> list[Mark]:
        size = len(self.labels)
        names = min(max(lettering.width(label, bold=True) for label in self.labels), box.width * 0.24) + 8
        width = min((box.width - SIDE - names) / size, LARGEST_CELL)
        height = min((box.height - TOP) / size, width * 0.8 if width > 40 else width)
        left = box.left + SIDE + names + (box.width - SIDE - names - width * size) / 2
        frame = Box(left, box.top + TOP + (box.height - TOP - height * size) / 2, width * size, height * size)
        marks: list[Mark] = [
            Text(frame.centre[0], frame.top - 35, "The model says", "middle", SOFT, SMALL),
            Text(left - names - 12, frame.centre[1], "It is", "middle", SOFT, SMALL, upright=True),
            Path(rectangle(frame, 4), RULE),
        ]
        is_labelled = min(width, height) >= LEAST_LABELLED
        for code, label in enumerate(self.labels if is_labelled else ()):
            ink = INK if self.tones[code] is None else colour(self.tones[code])
            x, y = left + width * (code + 0.5), frame.top + height * (code + 0.5)
            marks.append(Text(x, frame.top - 13, label, "middle", ink, bold=True, room=width - 3))
            marks.append(Text(left - 7, y, label, "end", ink, bold=True, room=names - 8))
        for cell, count in enumerate(self.counts.ravel().tolist()):
            actual, answer = divmod(cell, size)
            if count or size <= 5 or (is_labelled and (actual, answer) in self.lit):
                place = Box(left + width * answer, frame.top + height * actual, width, height).inset(1, 1, 1, 1)
                marks.append(self._cell(actual, answer, count, place, is_labelled))
        return marks

    def _cell(self, actual: int, answer: int, count: int, box: Box, is_labelled: bool) -> Group:
        (x, y), is_lit = box.centre, (actual, answer) in self.lit
        depth = 0.1 + (0.25 if is_labelled else 0.9) * count / max(int(self.counts[actual].sum()), 1)
        fill = YELLOW if is_lit else (colour(self.tones[actual]) if actual == answer else GREY) if count else TRACK
        marks: list[Mark] = [Path(rectangle(box, 4), fill=fill, opacity=1 if is_lit or not count else depth)]
        role = "" if self.positive is None else "FT"[(actual == self.positive) == (answer == self.positive)]
        role += role and "NP"[answer == self.positive]
        is_roomy = box.height >= 44 and box.width >= 50
        size, named = (22 if is_roomy else SMALL), bool(role) and is_roomy and len(self.labels) == 2
        if is_labelled and lettering.width(text := f"{count:,}", size, bold=True) <= box.width:
            marks.append(Text(x, y - 8 * named, text, "middle", INK if count else SOFT, size, bold=bool(count)))
        if named:
            marks.append(Text(x, y + 13, role, "middle", INK, SMALL))
        title = f"{self.labels[actual]} called {self.labels[answer]}: {count:,}"
        click = self.click(actual, answer) if self.click and is_labelled else None
        return Group(marks, key=f"{cell_key(actual, answer)} {role}".strip(), title=title, click=click)
