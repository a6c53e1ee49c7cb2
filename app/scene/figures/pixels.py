"""Square pictures as grids of shaded pixels, with their numbers where there is room."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.arrays import Matrix
from app.scene import lettering
from app.scene.lettering import SMALL
from app.scene.marks import Box, Group, Mark, Path, Text, rectangle
from app.scene.numbers import typeset
from app.scene.palette import CARD, EDGE, INK, RULE, SOFT, TRACK, YELLOW, colour

POSITIVE, NEGATIVE = colour(0), colour(1)
SIGN_KEY = "Blue is above 0, and orange below."
SHADES, FEW_SHADES = 16, 6
LEAST_RULED_CELL = 17
TITLE, CAPTION = 24, 20


class Frame(NamedTuple):
    """A square of cells that the step is about, counting from 0."""

    row: int
    column: int
    size: int = 1


@dataclass(slots=True)
class _Shading:
    """Each cell is a thick stroke in the grid's own units, and cells of one shade share a path. That keeps it short."""

    box: Box
    levels: list[list[int]]
    steps: int
    positive: str

    def svg(self, scope: str) -> str:
        strokes: dict[int, list[str]] = {}
        for row, line in enumerate(self.levels):
            for column, level in enumerate(line):
                strokes.setdefault(level, []).append(f"M{column} {row}h1")
        paths = (
            f'<path d="{"".join(cells)}" opacity="{abs(level) / self.steps:.2g}"'
            + (f' stroke="{NEGATIVE}"/>' if level < 0 else "/>")
            for level, cells in strokes.items()
            if level
        )
        cell = self.box.width / len(self.levels)
        place = f"matrix({cell:.3f} 0 0 {cell:.3f} {self.box.left:.1f} {self.box.top + cell / 2:.1f})"
        return f'<g transform="{place}" stroke="{self.positive}" shape-rendering="crispEdges">{"".join(paths)}</g>'


@dataclass(frozen=True)
class Pixels:
    values: Matrix  # NaN where a cell is still to be worked out
    full: float  # the value with the deepest shade
    caption: str = ""
    signed: bool = False  # blue and orange, in place of ink on paper
    numbered: bool = False
    frame: Frame | None = None
    lit: bool = False
    key: str = ""

    def marks(self, box: Box) -> list[Mark]:
        side = len(self.values)
        cell = box.width / side
        steps = SHADES if box.width > 70 else FEW_SHADES
        shares = np.nan_to_num(self.values / (self.full or 1)).clip(-1 if self.signed else 0, 1)
        texts = self._numbers(cell) if self.numbered else []
        if texts and self.signed:
            shares, steps = shares * 0.5, 2 * steps  # pale enough for dark numbers throughout
        marks: list[Mark] = []
        if self.lit:
            marks.append(Path(rectangle(box.inset(-5, -5, -5, -5), 4), INK, 1.2, YELLOW))
        pending = np.isnan(self.values)
        marks.append(Path(rectangle(box), EDGE, fill=TRACK if pending.all() else CARD))
        if pending.any() and not pending.all():
            cells = (rectangle(_cells(box, cell, Frame(*place))) for place in np.argwhere(pending).tolist())
            marks.append(Path("".join(cells), fill=TRACK))
        marks.append(
            _Shading(box, np.rint(shares * steps).astype(int).tolist(), steps, POSITIVE if self.signed else INK)
        )
        if self.numbered and cell >= LEAST_RULED_CELL:
            rules = (
                f"M{box.left + cell * line:.1f} {box.top:.1f}v{box.width:.1f}"
                f"M{box.left:.1f} {box.top + cell * line:.1f}h{box.width:.1f}"
                for line in range(1, side)
            )
            marks.append(Path("".join(rules), RULE, opacity=0.7))
        if self.frame:
            outline = rectangle(_cells(box, cell, self.frame, side), 2)
            marks += [Path(outline, INK, min(cell / 4, 5) + 2.5), Path(outline, YELLOW, min(cell / 4, 5))]
        size = min(max(cell * 0.36, SMALL), 18) // 1
        for index, text in enumerate(texts):
            share = shares.flat[index]
            ink = SOFT if text == "0" else CARD if share > 0.56 else INK
            if text:
                marks.append(Text(*_cells(box, cell, Frame(*divmod(index, side))).centre, text, "middle", ink, size))
        return [Group(marks, key=self.key)] if self.key else marks

    def _numbers(self, cell: float) -> list[str]:
        """With as many decimals as fit, or none at all if they would say too little."""
        known = np.abs(np.nan_to_num(self.values))
        if cell < LEAST_RULED_CELL or known.max() >= 1e6:
            return []
        for decimals in (
            (0,) if (known == known.round()).all() else (2, 1) if self.full < 8 or known.size < 10 else (1, 0)
        ):
            texts = [_rounded(value, decimals) for value in self.values.ravel().tolist()]
            if max(lettering.width(text, max(cell * 0.36, SMALL)) for text in texts) <= cell - 3:
                return texts
        return []


def _rounded(value: float, decimals: int) -> str:
    return "" if value != value else typeset(f"{round(value, decimals) + 0.0:.{decimals}f}") if value else "0"


def _cells(box: Box, cell: float, frame: Frame, side: int = 10**6) -> Box:
    across, down = min(frame.size, side - frame.column), min(frame.size, side - frame.row)
    return Box(box.left + cell * frame.column, box.top + cell * frame.row, cell * across, cell * down)


@dataclass(frozen=True)
class Wall:
    """Pictures of one size, as large as the box allows."""

    name: str
    description: str
    pictures: Sequence[Pixels]
    title: str = ""
    signs: str = ""  # one between each pair of pictures, which then stand in a row
    columns: int | None = None
    headings: Sequence[str] = ()  # one over each of those columns
    note: str = ""

    def natural_height(self, width: float) -> float:
        count = len(self.pictures)
        columns = self._choices()[-1] if self.signs or self.columns else min(count, 4) if count > 2 else 1
        size = min((width + self._gap) / columns - self._gap, 44 if self.headings else 300)
        return self._head + -(-count // columns) * (size + self._lead) + 18 * len(self._note(width)) + 4

    @property
    def _gap(self) -> float:
        return 26 if self.signs else 6 if self.headings else 14

    @property
    def _lead(self) -> float:
        """The room above each row of pictures."""
        return 6 + CAPTION * any(picture.caption for picture in self.pictures)

    @property
    def _head(self) -> float:
        return TITLE * bool(self.title) + CAPTION * bool(self.headings)

    def _note(self, width: float) -> list[str]:
        return lettering.wrapped(self.note, width, SMALL)[:3]

    def _choices(self) -> Sequence[int]:
        count = len(self.pictures)
        return [self.columns] if self.columns else [count] if self.signs else range(1, count + 1)

    def marks(self, box: Box) -> list[Mark]:
        note, count, gap = self._note(box.width) * (box.height > 130), len(self.pictures), self._gap
        room = box.inset(top=self._head, bottom=18 * len(note) + 4)

        def size_with(columns: int) -> float:
            return min((room.width + gap) / columns - gap, room.height / -(-count // columns) - self._lead)

        columns = max(self._choices(), key=size_with)
        size = max(size_with(columns), 4)
        left = room.centre[0] - (columns * (size + gap) - gap) / 2
        height = -(-count // columns) * (size + self._lead)
        top = room.top + (room.height - height) / 2 * (not self._head)
        marks: list[Mark] = []
        if self.title:
            marks.append(Text(box.centre[0], box.top + 9, self.title, "middle", bold=True, room=box.width))
        for column, heading in enumerate(self.headings):
            x = left + column * (size + gap) + size / 2
            marks.append(Text(x, top - 7, heading, "middle", SOFT, SMALL, room=size + gap))
        for index, picture in enumerate(self.pictures):
            row, column = divmod(index, columns)
            place = Box(left + column * (size + gap), top + row * (size + self._lead) + self._lead, size, size)
            marks += picture.marks(place)
            if picture.caption and size > 24:
                x, bold = place.centre[0], picture.lit or not self.title
                width = min(size + gap - 4, 2 * (x - box.left) + 8, 2 * (box.right - x) + 8)
                marks.append(Text(x, place.top - 14, picture.caption, "middle", size=SMALL, bold=bold, room=width))
            if index < len(self.signs):
                marks.append(Text(place.right + gap / 2, place.centre[1], self.signs[index], "middle", SOFT, 22))
        for line, text in enumerate(note):
            y = top + height + 15 + 18 * line
            marks.append(Text(box.centre[0], y, text, "middle", SOFT, SMALL, room=box.width))
        return marks
