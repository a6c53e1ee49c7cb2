"""A table, as a figure. A long one shows the rows around the one in focus; a wide one, the columns that matter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.scene import lettering
from app.scene.lettering import SMALL
from app.scene.marks import Box, Group, Mark, Path, Text, rectangle
from app.scene.palette import CARD, INK, RULE, SOFT, YELLOW, colour

LEAST_ROW, MOST_ROW = 19, 30
GAP = 8
WIDEST_COLUMN = 120


@dataclass(frozen=True)
class Cell:
    text: str
    tone: int | None = None
    soft: bool = False


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    key: str = ""
    lit: bool = False


@dataclass(frozen=True)
class Heading:
    text: str
    numeric: bool = False
    tone: int | None = None
    lit: bool = False
    needed: bool = False  # the last to go when the table is too wide
    widest: str = ""  # room is kept for this, so that the column holds still as it fills
    longest: float = WIDEST_COLUMN


@dataclass(frozen=True)
class Grid:
    name: str
    title: str
    headings: Sequence[Heading]
    row_count: int
    row: Callable[[int], Row]
    focus: int = 0

    @property
    def description(self) -> str:
        return f"Table: {self.title}"

    def natural_height(self, width: float) -> float:
        return 24 * (min(self.row_count, 8) + 2)

    def marks(self, box: Box) -> list[Mark]:
        lines = int(box.height // LEAST_ROW) - 2
        if self.row_count > lines:
            lines = max(int(box.height // (LEAST_ROW + 3)) - 3, 1)
        first = min(self.focus // lines * lines, max(self.row_count - lines, 0))  # in pages, so that rows hold still
        rows = [self.row(index) for index in range(first, min(first + lines, self.row_count))]
        partial = len(rows) < self.row_count
        pitch = min(box.height / (len(rows) + 2 + partial), MOST_ROW)
        crowded = sum(lettering.width(heading.text) + 2 * GAP for heading in self.headings) > box.width
        size = SMALL if pitch < 21 or crowded else lettering.SIZE
        columns = self._columns(rows, box, size)
        head, bottom = box.top + pitch * 1.5, box.top + pitch * (len(rows) + 2)

        marks: list[Mark] = []
        marks.append(Text(box.left + 5, box.top + 9, self.title, bold=True, room=box.width - 5))
        marks.append(Path(f"M{box.left:.1f} {head + pitch / 2:.1f}h{box.width:.1f}", RULE))
        marks += self._line([Cell(h.text, h.tone, soft=True) for h in self.headings], columns, head, size)
        for position, row in enumerate(rows):
            y = head + pitch * (position + 1)
            band = rectangle(Box(box.left, y - pitch / 2 + 0.5, box.width, pitch - 1), 4 * row.lit)
            backing = Path(band, fill=YELLOW) if row.lit else Path(band, fill=CARD, opacity=0)
            marks.append(
                Group([backing, *self._line(row.cells, columns, y, size)], key=row.key, focusable=bool(row.key))
            )
        for index, left, width in columns:
            if self.headings[index].lit:
                frame = Box(left - 4, head - pitch / 2, width + 8, bottom - head + pitch / 2)
                marks.append(Path(rectangle(frame, 6), INK, 1.5))
        if partial:
            extent = f"Showing {first + 1:,}–{first + len(rows):,} of {self.row_count:,}"
            marks.append(Text(box.left + 5, bottom + pitch / 2, extent, fill=SOFT, size=SMALL, room=box.width - 5))
        return marks

    def _line(
        self, cells: Sequence[Cell], columns: list[tuple[int, float, float]], y: float, size: float
    ) -> list[Mark]:
        texts: list[Mark] = []
        for index, left, width in columns:
            cell, numeric = cells[index], self.headings[index].numeric
            fill = colour(cell.tone) if cell.tone is not None else SOFT if cell.soft else INK
            if cell.text:
                x = left + width * numeric
                texts.append(
                    Text(x, y, cell.text, "end" if numeric else "start", fill, size, cell.tone is not None, room=width)
                )
        return texts

    def _columns(self, rows: list[Row], box: Box, size: float) -> list[tuple[int, float, float]]:
        """Each shown column's index, left edge and width. Text is shortened first, then columns dropped."""
        room = box.width - 10
        least, wanted = {}, {}
        for index, heading in enumerate(self.headings):
            cells = [Cell(heading.widest, 0), *(row.cells[index] for row in rows)]
            body = max(lettering.width(cell.text, size, cell.tone is not None) for cell in cells)
            title = lettering.width(heading.text, size, heading.tone is not None)
            body = body if heading.numeric else min(body, heading.longest, room / 2.4)
            least[index], wanted[index] = max(body, min(title, 40)), max(body, min(title, WIDEST_COLUMN))
        needed = [index for index, heading in enumerate(self.headings) if heading.needed or heading.lit]
        if (excess := sum(least[index] + GAP for index in needed) - GAP - room) > 0:
            longest = max(needed, key=lambda index: (not self.headings[index].numeric, least[index]))
            least[longest] = max(least[longest] - excess - 0.01, min(least[longest], 48))
        shown: list[int] = []
        for index in sorted(least, key=lambda i: (not self.headings[i].lit, not self.headings[i].needed, i)):
            if not shown or sum(least[other] + GAP for other in shown) + least[index] <= room:
                shown.append(index)
        spare = room - sum(least[index] for index in shown) - GAP * (len(shown) - 1)
        short = sum(wanted[index] - least[index] for index in shown)
        growth = min(max(spare, 0) / short, 1) if short else 0
        gap = GAP + min((spare - growth * short) / max(len(shown) - 1, 1), 70)
        columns, left = [], box.left + 5
        for index in sorted(shown):
            width = min(least[index] + growth * (wanted[index] - least[index]), room)
            columns.append((index, left, width))
            left += width + gap
        return columns
