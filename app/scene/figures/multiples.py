"""Figures from other runs, set side by side under titles."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from app.scene.figures.plane import Plane
from app.scene.figures.tree import TreeDiagram
from app.scene.layout import Figure, Layout, Split, Wide
from app.scene.lettering import SMALL
from app.scene.marks import Box, Click, Controls, Dots, Group, Mark, Path, Text, Window, rectangle, svg_of
from app.scene.palette import CARD, INK, SOFT, TRACK, YELLOW

TITLE = 24
GAP = 8
SHAPE = 1.25  # a miniature's width over its height
DRAWN_AT = 320  # a miniature is laid out this wide, and then shrunk
Rename = Callable[[str], str]


def rewired(marks: Sequence[Mark], rename: Rename | None, wordless: bool = False, own_rows: bool = False) -> list[Mark]:
    """Dragging and clicking set renamed parameters, or do nothing. Another run's rows are no longer known by key."""

    def wired(mark: Mark) -> Mark:
        if isinstance(mark, Window):
            return replace(
                mark, marks=rewired(mark.marks, rename, wordless, own_rows), columns=mark.columns if own_rows else None
            )
        if isinstance(mark, Controls):
            return Controls(rewired(mark.marks, rename) if rename else ())
        if isinstance(mark, Dots) and not own_rows:
            return replace(mark, keys=())
        if not isinstance(mark, Group):
            return mark
        group = replace(
            mark, marks=rewired(mark.marks, rename, wordless, own_rows), focusable=False, grip=None, click=None
        )
        if rename and mark.grip:
            group.grip = replace(mark.grip, fields={rename(name): text for name, text in mark.grip.fields.items()})
        if rename and mark.click:
            group.click = replace(mark.click, fields={rename(name): text for name, text in mark.click.fields.items()})
        return group

    return [wired(mark) for mark in marks if not (wordless and isinstance(mark, Text))]


@dataclass(frozen=True)
class Frozen:
    figure: Figure

    @property
    def name(self) -> str:
        return self.figure.name

    @property
    def description(self) -> str:
        return self.figure.description

    def natural_height(self, width: float) -> float:
        return self.figure.natural_height(width)

    def marks(self, box: Box) -> list[Mark]:
        return rewired(self.figure.marks(box), None, own_rows=True)


def frozen(layout: Layout) -> Layout:
    """The same figures, with nothing in them to drag or click."""
    if isinstance(layout, Split):
        return replace(layout, parts=tuple((frozen(part), share) for part, share in layout.parts))
    if isinstance(layout, Wide):
        return replace(layout, layout=frozen(layout.layout), otherwise=layout.otherwise and frozen(layout.otherwise))
    return Frozen(layout)


@dataclass(frozen=True)
class Titled:
    name: str
    title: str
    figure: Figure
    rename: Rename | None = None
    lit: bool = False

    @property
    def description(self) -> str:
        return f"{self.title}. {self.figure.description}"

    def natural_height(self, width: float) -> float:
        return TITLE + self.figure.natural_height(width)

    def marks(self, box: Box) -> list[Mark]:
        return [
            Path(rectangle(box._replace(height=TITLE - 2), 6), fill=YELLOW if self.lit else TRACK),
            Text(box.left + 8, box.top + TITLE / 2 - 1, self.title, bold=True, room=box.width - 16),
            *rewired(self.figure.marks(box.inset(top=TITLE + 4)), self.rename),
        ]


@dataclass(frozen=True)
class Miniature:
    title: str
    figure: Figure | None  # None while it is still to come
    lit: bool = False
    click: Click | None = None
    has_words: bool = False  # unless it is a plot, which can do without

    def mark(self, box: Box, index: int) -> Group:
        marks: list[Mark] = [
            Path(rectangle(box, 6), fill=CARD if self.figure else TRACK),
            Path(rectangle(box._replace(height=TITLE - 3), 6), fill=YELLOW if self.lit else TRACK),
            Text(
                box.left + 6,
                box.top + 10,
                self.title,
                "start",
                INK if self.figure else SOFT,
                SMALL,
                True,
                room=box.width - 12,
            ),
        ]
        if self.figure:
            figure = self.figure.figure if isinstance(self.figure, Frozen) else self.figure
            is_wordless = isinstance(figure, Plane) or not self.has_words
            if is_wordless and isinstance(figure, Plane | TreeDiagram):
                figure = replace(figure, bare=True)
            zoom = min(box.width / DRAWN_AT, 1) if is_wordless else 1
            inner = figure.marks(Box(0, 0, box.width / zoom, (box.height - TITLE) / zoom))
            shrunk = Scoped(rewired(inner, None, is_wordless), f"small{index}")
            marks.append(Group([shrunk], (box.left, box.top + TITLE), zoom=zoom, id=f"small{index}"))
        return Group(marks, id=f"frame{index}", title=self.title, click=self.click)


@dataclass(frozen=True)
class Scoped:
    """Keeps the ids of one figure's marks apart from those of another in the same panel."""

    marks: Sequence[Mark]
    name: str

    def svg(self, scope: str) -> str:
        return svg_of(self.marks, f"{scope}-{self.name}")


@dataclass(frozen=True)
class Multiples:
    name: str
    miniatures: Sequence[Miniature]

    @property
    def description(self) -> str:
        return f"Small figures of: {'; '.join(each.title for each in self.miniatures if each.figure)}."

    def natural_height(self, width: float) -> float:
        return math.ceil(len(self.miniatures) / 2) * (width / 2 / SHAPE + TITLE + GAP)

    def marks(self, box: Box) -> list[Mark]:
        count = len(self.miniatures)

        def cell(columns: int) -> tuple[float, float]:
            return (box.width + GAP) / columns - GAP, (box.height + GAP) / math.ceil(count / columns) - GAP

        columns = max(range(1, count + 1), key=lambda each: min(cell(each)[0], (cell(each)[1] - TITLE) * SHAPE))
        width, height = cell(columns)
        height = min(height, width + TITLE)
        return [
            each.mark(
                Box(
                    box.left + index % columns * (width + GAP),
                    box.top + index // columns * (height + GAP),
                    width,
                    height,
                ),
                index,
            )
            for index, each in enumerate(self.miniatures)
        ]
