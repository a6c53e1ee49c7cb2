"""Arranging a step's figures in the room that a screen has for them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import NamedTuple, Protocol

from markupsafe import Markup

from app.scene import lettering
from app.scene.marks import Box, Mark, svg_of
from app.scene.palette import INK

MARGIN = 12
GAP = 18
LEAST_WIDTH_BESIDE = 456
MEDIUM = LEAST_WIDTH_BESIDE + 2 * MARGIN  # the narrowest stage with room for figures side by side


class Room(NamedTuple):
    """In units of a sixteenth of the page's type size. With no height, figures stack and take what they need."""

    width: int = 704
    height: int = 532


class Figure(Protocol):
    @property
    def name(self) -> str:
        """The same from step to step, so that its marks are kept."""

    @property
    def description(self) -> str:
        """The text alternative."""

    def marks(self, box: Box) -> list[Mark]: ...

    def natural_height(self, width: float) -> float: ...


@dataclass(frozen=True)
class Split:
    parts: tuple[tuple[Layout, float], ...]  # each with its share of the room
    across: bool


@dataclass(frozen=True)
class Wide:
    """Shown only on a stage of some width. A phone or a projector gets `otherwise`, or nothing."""

    layout: Layout
    otherwise: Layout | None = None
    least: int = 620


Layout = Figure | Split | Wide


def beside(*parts: tuple[Layout, float]) -> Split:
    return Split(parts, across=True)


def above(*parts: tuple[Layout, float]) -> Split:
    return Split(parts, across=False)


class Panel(NamedTuple):
    name: str
    description: str
    marks: list[Mark]


@dataclass(frozen=True)
class Picture:
    width: float
    height: float
    panels: tuple[Panel, ...]

    def svg(self, scope: str = "stage") -> Markup:
        panels = "".join(
            f'<g id="{scope}-{name}" role="group" aria-label="{escape(description)}">'
            f"{svg_of(marks, f'{scope}-{name}')}</g>"
            for name, description, marks in self.panels
        )
        return Markup(
            f'<svg id="{scope}-picture" class="picture" xmlns="http://www.w3.org/2000/svg" '
            f'viewBox="0 0 {self.width:.0f} {self.height:.0f}" font-family="\'Source Sans 3\', sans-serif" '
            f'font-size="{lettering.SIZE}" fill="{INK}" stroke-linejoin="round">{panels}</svg>'
        )


def arrange(layout: Layout, room: Room) -> Picture:
    if room.height:
        page = Box(0, 0, *room).inset(MARGIN, MARGIN, MARGIN, MARGIN)
        placed = list(_place(layout, page, room.width))
    else:
        placed, top, width = [], float(MARGIN), room.width - MARGIN
        for figure in figures_in(layout, room.width):
            placed.append((figure, Box(MARGIN / 2, top, width, figure.natural_height(width))))
            top = placed[-1][1].bottom + GAP
    height = room.height or placed[-1][1].bottom + MARGIN
    panels = (Panel(figure.name, figure.description, figure.marks(box)) for figure, box in placed)
    return Picture(room.width, height, tuple(panels))


def figures_in(layout: Layout | None, stage_width: int) -> list[Figure]:
    layout = _chosen(layout, stage_width)
    if isinstance(layout, Split):
        return [figure for part, _ in layout.parts for figure in figures_in(part, stage_width)]
    return [layout] if layout else []


def main_figure(layout: Layout) -> Figure:
    return figures_in(layout, Room().width)[0]


def _chosen(layout: Layout | None, stage_width: int) -> Figure | Split | None:
    if isinstance(layout, Wide):
        return _chosen(layout.layout if stage_width >= layout.least else layout.otherwise, stage_width)
    return layout


def _place(layout: Layout | None, box: Box, stage_width: int) -> Iterator[tuple[Figure, Box]]:
    layout = _chosen(layout, stage_width)
    if isinstance(layout, Split):
        parts = [(part, share) for part, share in layout.parts if figures_in(part, stage_width)]
        across = layout.across and box.width >= LEAST_WIDTH_BESIDE
        free = (box.width if across else box.height) - GAP * (len(parts) - 1)
        start = box.left if across else box.top
        for part, share in parts:
            size = free * share / sum(share for _, share in parts)
            inner = Box(start, box.top, size, box.height) if across else Box(box.left, start, box.width, size)
            yield from _place(part, inner, stage_width)
            start += size + GAP
    elif layout:
        yield layout, box
