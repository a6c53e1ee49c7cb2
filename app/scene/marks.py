"""The few marks that every figure is made of, and their SVG.

Position and light-theme colour are attributes, so a figure exports as it stands. A mark with an `id` is kept
from one step to the next, and glides when it moves. Every string that can hold a person's text is escaped here.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple, Protocol

from app.scene import lettering
from app.scene.palette import CARD, INK, colour, outline

Anchor = Literal["start", "middle", "end"]
XY = tuple[float, float]
MOST_SEPARATE_DOTS = 400
DOTS_PER_PATH = 100


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> XY:
        return self.left + self.width / 2, self.top + self.height / 2

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> Box:
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Mark(Protocol):
    def svg(self, scope: str) -> str:
        """`scope` prefixes ids, to keep those of different figures apart."""


def row_key(row: int) -> str:
    """Marks, cells and lines of working that share a key light up together."""
    return f"row-{row}"


def class_key(code: int) -> str:
    return f"class-{code}"


def _names(scope: str, mark_id: str, key: str) -> str:
    return (f' id="{scope}-{mark_id}"' if mark_id else "") + (f' data-key="{escape(key)}"' if key else "")


def _title(text: str) -> str:
    return f"<title>{escape(text)}</title>" if text else ""


def svg_of(marks: Iterable[Mark], scope: str) -> str:
    return "".join([mark.svg(scope) for mark in marks])


def through(points: Iterable[XY], close: bool = False) -> str:
    return "M" + "L".join([f"{x:.1f} {y:.1f}" for x, y in points]) + "Z" * close


@dataclass(slots=True)
class Text:
    """`y` is the middle of the line. Text wider than `room` is shortened, with the whole in a tooltip."""

    x: float
    y: float
    text: str
    anchor: Anchor = "start"
    fill: str = INK
    size: float = lettering.SIZE
    bold: bool = False
    halo: bool = False
    room: float | None = None
    upright: bool = False
    id: str = ""
    key: str = ""

    def svg(self, scope: str) -> str:
        shown = self.text if self.room is None else lettering.fitted(self.text, self.room, self.size, self.bold)
        drop = self.size * 0.33
        if self.upright:
            place = f'transform="translate({self.x + drop:.1f} {self.y:.1f}) rotate(-90)"'
        elif self.id:
            place = f'transform="translate({self.x:.1f} {self.y + drop:.1f})"'
        else:
            place = f'x="{self.x:.1f}" y="{self.y + drop:.1f}"'
        return (
            f"<text {place}{_names(scope, self.id, self.key)}"
            + (f' text-anchor="{self.anchor}"' if self.anchor != "start" else "")
            + (f' fill="{self.fill}"' if self.fill != INK else "")
            + (f' font-size="{self.size:g}"' if self.size != lettering.SIZE else "")
            + (' font-weight="700"' if self.bold else "")
            + (f' stroke="{CARD}" stroke-width="3" paint-order="stroke"' if self.halo else "")
            + f">{escape(shown, quote=False)}{_title(self.text) if shown != self.text else ''}</text>"
        )


@dataclass(slots=True)
class Path:
    d: str
    stroke: str = ""
    width: float = 1
    fill: str = "none"
    opacity: float = 1
    dashed: bool = False
    id: str = ""
    key: str = ""

    def svg(self, scope: str) -> str:
        return (
            f'<path d="{self.d}" fill="{self.fill}"{_names(scope, self.id, self.key)}'
            + (f' stroke="{self.stroke}" stroke-width="{self.width:.3g}"' if self.stroke else "")
            + (f' opacity="{self.opacity:.2g}"' if self.opacity != 1 else "")
            + (' stroke-dasharray="5 5"' if self.dashed else "")
            + "/>"
        )


def rectangle(box: Box, radius: float = 0) -> str:
    r = max(0, min(radius, box.width / 2, box.height / 2))
    across, down = box.width - 2 * r, box.height - 2 * r
    arc = f"a{r:.1f} {r:.1f} 0 0 1"
    if not radius:
        return f"M{box.left:.1f} {box.top:.1f}h{across:.1f}v{down:.1f}h{-across:.1f}z"
    return (
        f"M{box.left + r:.1f} {box.top:.1f}h{across:.1f}{arc} {r:.1f} {r:.1f}v{down:.1f}{arc} {-r:.1f} {r:.1f}"
        f"h{-across:.1f}{arc} {-r:.1f} {-r:.1f}v{-down:.1f}{arc} {r:.1f} {-r:.1f}z"
    )


def circle(x: float, y: float, radius: float) -> str:
    return f"M{x:.1f} {y:.1f}{outline(None, round(radius, 1))}"


@dataclass(slots=True)
class Dots:
    """Rows as coloured shapes. Few enough each get an element and a key; many are merged into a few paths."""

    xs: Sequence[float]
    ys: Sequence[float]
    tones: Sequence[int]
    radius: float
    keys: Sequence[str] = ()
    opacity: float = 1
    hollow: bool = False
    key: str = ""  # that they all share

    def svg(self, scope: str) -> str:
        shapes = {tone: outline(tone, self.radius) for tone in dict.fromkeys(self.tones)}
        paints = {tone: f'{"stroke" if self.hollow else "fill"}="{colour(tone)}"' for tone in shapes}
        dots, shared = zip(self.xs, self.ys, self.tones, strict=True), self.key and f" {self.key}"
        if self.keys and len(self.xs) <= MOST_SEPARATE_DOTS:
            body = [
                f'<path d="M{x:.1f} {y:.1f}{shapes[tone]}" {paints[tone]} data-key="{key}{shared}"/>'
                for (x, y, tone), key in zip(dots, self.keys, strict=True)
            ]
        else:
            named = _names(scope, "", self.key)
            by_tone: dict[int, list[str]] = {tone: [] for tone in shapes}
            for x, y, tone in dict.fromkeys((round(x), round(y), tone) for x, y, tone in dots):
                by_tone[tone].append(f"M{x} {y}{shapes[tone]}")
            body = [
                f'<path d="{"".join(paths[start : start + DOTS_PER_PATH])}" {paints[tone]}{named}/>'
                for start in range(0, len(self.xs), DOTS_PER_PATH)  # in turns, so that no class buries the others
                for tone, paths in by_tone.items()
                if start < len(paths)
            ]
        edge = f' stroke="{CARD}" stroke-width=".8"' if self.radius > 3 and self.opacity > 0.5 else ""
        if self.hollow:
            edge = f' fill="{CARD}" stroke-width="{min(self.radius * 0.38, 2):.1f}"'
        return f'<g{edge} fill-opacity="{self.opacity:g}">{"".join(body)}</g>'


@dataclass(frozen=True)
class Grip:
    """What dragging a mark does: `fields` are link parameters to set (or, if blank, to drop).

    In them, {a,b,c} stands for a + b·x + c·y at the place where the mark is let go.
    """

    label: str
    fields: dict[str, str]
    digits: int = 13  # to which the numbers put in are rounded
    at: XY = (0, 0)  # where the mark is, in the data's units
    per_unit: XY = (0, 0)  # how far those change as it moves one unit across and down the figure


@dataclass(frozen=True)
class Click:
    """What clicking a mark does: `fields` are link parameters to set (or, if blank, to drop)."""

    label: str
    fields: dict[str, str]
    message: str = ""  # for a click that edits data: what it did, shown with an Undo button


@dataclass(slots=True)
class Group:
    marks: Sequence[Mark]
    at: XY | None = None
    turn: float | None = None
    id: str = ""
    key: str = ""
    title: str = ""
    grip: Grip | None = None
    focusable: bool = False
    click: Click | None = None
    zoom: float | None = None

    def svg(self, scope: str) -> str:
        attributes = _names(scope, self.id, self.key)
        if self.at:
            turn = "" if self.turn is None else f" rotate({self.turn:.2f})"
            zoom = "" if self.zoom is None else f" scale({self.zoom:.3f})"
            attributes += f' transform="translate({self.at[0]:.1f} {self.at[1]:.1f}){turn}{zoom}"'
        if self.grip:
            grip = json.dumps({name: value for name, value in vars(self.grip).items() if name != "label"})
            label = f"{self.grip.label}. Drag it, or move it with the arrow keys."
            attributes += f' data-grip="{escape(grip)}" tabindex="0" role="button" aria-label="{escape(label)}"'
        elif self.click:
            attributes += f' data-click="{escape(json.dumps(self.click.fields))}" tabindex="0" role="button"'
            attributes += f' aria-label="{escape(self.click.label)}"'
            attributes += f' data-message="{escape(self.click.message)}"' if self.click.message else ""
        elif self.focusable:
            attributes += ' tabindex="0"'
        return f"<g{attributes}>{_title(self.title)}{svg_of(self.marks, scope)}</g>"


@dataclass(slots=True)
class Controls:
    """Buttons and their words, which a figure loses wherever they could do nothing."""

    marks: Sequence[Mark]

    def svg(self, scope: str) -> str:
        return svg_of(self.marks, scope)


@dataclass(slots=True)
class Window:
    """Marks cut off at the edge of a box."""

    box: Box
    marks: Sequence[Mark]
    id: str
    columns: dict[str, object] | None = None

    def svg(self, scope: str) -> str:
        x, y, width, height = (f"{value:.1f}" for value in self.box)
        frame = f'x="{x}" y="{y}" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}"'
        if self.columns:
            frame += f' data-columns="{escape(json.dumps(self.columns))}"'
        return f'<svg id="{scope}-{self.id}" {frame}>{svg_of(self.marks, scope)}</svg>'


def swatch(x: float, y: float, tone: int | None, radius: float = 5) -> Path:
    return Path(f"M{x:.1f} {y:.1f}{outline(tone, radius)}", fill=colour(tone))
