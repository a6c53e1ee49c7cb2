"""A network as columns of small maps, joined by lines as thick as their weights. A long column folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise, product

import numpy as np

from app.arrays import Mask, Matrix
from app.scene import lettering
from app.scene.figures.shades import shade
from app.scene.figures.steppers import STEPPER_WIDTH, Stepper, Switch, switches
from app.scene.lettering import SMALL
from app.scene.marks import XY, Box, Controls, Group, Mark, Path, Text, circle, rectangle
from app.scene.numbers import OpenProbability, brief, number, typeset
from app.scene.palette import CARD, EDGE, INK, SOFT, YELLOW, colour

LINE = 17
LEAST_TILE, ROOMY_TILE, MOST_TILE = 24, 30, 68
MOST_NUMBERED = 12  # lines between two columns
LEAST_NUMBERED_GAP = 58
LEAST_WRITTEN_IN = 29  # a smaller box has no room for a minus sign
HEAVY = 4  # a weight of this size gets the thickest line
LEVELS, OPACITY = (0.04, 0.35, 0.75), 0.26
SPOTS = (0.76, 0.7, 0.64, 0.58, 0.82, 0.5, 0.3, 0.4, 0.22)  # how far along its wire a weight may be written
Tones = tuple[int, int]  # for below zero and above


@dataclass(frozen=True)
class Unit:
    name: str
    key: str
    value: float | None = None  # written in its box
    lit: bool = False
    tones: Tones | None = None  # of its map, if not the diagram's own
    nickname: str = ""  # for where its name does not fit


@dataclass(frozen=True)
class Column:
    count: int
    unit: Callable[[int], Unit]
    weights: Matrix | None = None  # a row for each unit, bias first; None for the inputs
    maps: Matrix | None = None  # for each unit a square grid of heights from −1 to 1, from the bottom row up
    path: Mask | None = None  # the weights that the step is about, if it is about any in the whole network
    lit: tuple[int, int] | None = None  # the place among the weights of the one that it is most about
    keep: int | None = None  # a unit that must not be folded away
    stepper: Stepper | None = None


@dataclass(frozen=True)
class _Placed:
    column: Column
    units: dict[int, Unit]
    boxes: dict[int, Box]
    is_named: bool
    shows_biases: bool
    x: float
    room: float  # for the words under a box


@dataclass(slots=True)
class _Wires:
    """Weights of one sign, each with a tooltip."""

    tone: int
    opacity: float
    wires: list[tuple[str, float, str]]

    def svg(self, scope: str) -> str:
        paths = (
            f'<path d="{d}" stroke-width="{width:.1f}"><title>{escape(title)}</title></path>'
            for d, width, title in self.wires
        )
        return f'<g fill="none" stroke="{colour(self.tone)}" stroke-opacity="{self.opacity:g}">{"".join(paths)}</g>'


@dataclass(frozen=True)
class Diagram:
    name: str
    columns: Sequence[Column]
    tones: Tones
    note: str = ""  # what the boxes show
    spot: XY | None = None  # where one row lies in every map, as shares of the way across and up
    layers: Stepper | None = None
    switches: Sequence[Switch] = ()

    @property
    def description(self) -> str:
        return f"A network with layers of {', '.join(str(column.count) for column in self.columns)}. {self.note}"

    def natural_height(self, width: float) -> float:
        return 110 + min(max(column.count for column in self.columns), 6) * 58 + 40

    def marks(self, box: Box) -> list[Mark]:
        is_small = box.width < 290 and box.height < 400  # as in a thumbnail, which has no call for controls or a key
        inner = box if is_small else box.inset(top=56 if self.layers else 0, bottom=2 * LINE + 4)
        placed = self._placed(inner)
        captions = [text for each in placed for text in _captions(each, inner)]
        taken = [_around(text) for text in captions]
        marks: list[Mark] = []
        numbers: list[Mark] = []
        is_sparse = all(a.count * b.count <= MOST_NUMBERED for a, b in pairwise(self.columns))
        for sources, targets in pairwise(placed):
            marks += self._wires(sources, targets)
            numbers += _weight_numbers(sources, targets, taken, self.tones, is_sparse)
        marks += [*self._tiles(placed), *captions, *numbers]
        return marks if is_small else [*marks, Controls(self._controls(box, placed)), *self._key(box)]

    def _placed(self, box: Box) -> list[_Placed]:
        last = len(self.columns) - 1
        margin = min(box.width / (2 * last + 1.4), 46)
        across = (box.width - 2 * margin) / last
        placed = []
        for index, column in enumerate(self.columns):
            is_named = index in (0, last)
            least = ROOMY_TILE + LINE + 3 if is_named else LEAST_TILE + 5
            fits = column.count * least <= box.height
            shown = list(range(column.count if fits else max(int((box.height - LINE) // least), 1)))
            if column.keep is not None and column.keep not in shown:
                shown[-1] = column.keep
            height = box.height - LINE * (not fits)
            pitch = min(height / len(shown), MOST_TILE * 2.4)
            shows_biases = bool(index) and pitch >= ROOMY_TILE + LINE * (1 + is_named) + 3 and across >= 40
            words = LINE * (is_named + shows_biases)
            side = min(pitch - words - 5, across * 0.44, 2 * margin - 8, MOST_TILE)
            x, top = box.left + margin + across * index, box.top + (height - pitch * len(shown)) / 2
            boxes = {
                unit: Box(
                    round(x - side / 2), round(top + pitch * row + (pitch - words - side) / 2), *[round(side)] * 2
                )
                for row, unit in enumerate(shown)
            }
            units, room = {unit: column.unit(unit) for unit in shown}, min(2 * margin, across - 4)
            placed.append(_Placed(column, units, boxes, is_named, shows_biases, x, room))
        return placed

    def _wires(self, sources: _Placed, targets: _Placed) -> list[Mark]:
        column = targets.column
        assert column.weights is not None
        weights, crowd = column.weights.tolist(), len(sources.boxes) * len(targets.boxes)
        thickest, opacity = (8, 0.7) if crowd <= MOST_NUMBERED else (4.5, 0.55) if crowd <= 50 else (2.2, 0.4)
        halo: list[Mark] = []
        groups: dict[tuple[bool, bool], list[tuple[str, float, str]]] = {}
        for (target, end), (source, start) in product(targets.boxes.items(), sources.boxes.items()):
            weight, (across, down) = weights[target][source + 1], _span(start, end)
            d = f"M{start.right} {start.top + start.height // 2}c{across // 2} 0 {across // 2} {down} {across} {down}"
            width = 0.5 + thickest * min(abs(weight) / HEAVY, 1)
            if column.lit == (target, source + 1):
                halo.append(Path(d, YELLOW, width + 11))
            is_on_path = column.path is not None and bool(column.path[target, source + 1])
            title = f"{sources.units[source].name} → {targets.units[target].name}: {number(weight)}"
            groups.setdefault((is_on_path, weight >= 0), []).append((d, width + 0.8 * is_on_path, title))
        rest = opacity if column.path is None else opacity * 0.4
        return [*halo, *(_Wires(self.tones[up], 1 if on else rest, groups[on, up]) for on, up in sorted(groups))]

    def _tiles(self, placed: list[_Placed]) -> list[Mark]:
        tiles = [(each.column, index, each.units[index], box) for each in placed for index, box in each.boxes.items()]
        halos = "".join(rectangle(box.inset(-6, -6, -6, -6), 8) for _, _, unit, box in tiles if unit.lit)
        marks: list[Mark] = [Path(halos, fill=YELLOW), Path("".join(rectangle(tile[3]) for tile in tiles), fill=CARD)]
        by_tone: dict[int, list[tuple[Box, Matrix]]] = {}
        for column, index, unit, box in tiles:
            if column.maps is not None:
                for tone, sign in zip(unit.tones or self.tones, (-1, 1), strict=True):
                    by_tone.setdefault(tone, []).append((box, sign * column.maps[index]))
        for tone, maps in by_tone.items():
            marks.append(shade([box for box, _ in maps], np.array([grid for _, grid in maps]), tone, LEVELS, OPACITY))
        return [*marks, *(self._tile(*tile) for tile in tiles)]

    def _tile(self, column: Column, index: int, unit: Unit, box: Box) -> Mark:
        marks: list[Mark] = [Path(rectangle(box), INK if unit.lit else EDGE, 2 if unit.lit else 1.2, "transparent")]
        title = unit.name
        if column.weights is not None:
            bias = float(column.weights[index, 0])
            length = 2 + (box.width - 2) * min(abs(bias) / HEAVY, 1)
            bar = Box(box.centre[0] - length / 2, box.bottom - 1, length, 4)
            marks.append(Path(rectangle(bar), fill=colour(self.tones[bias >= 0])))
            title += f", with bias {number(bias)}"
        if unit.value is not None:
            title += f": {number(unit.value)}"
        if unit.value is not None and box.width >= LEAST_WRITTEN_IN and (text := _fitting(unit.value, box.width - 3)):
            marks.append(Text(*box.centre, text, "middle", size=SMALL, bold=True, halo=True))
        elif self.spot:
            x, y = box.left + box.width * self.spot[0], box.bottom - box.height * self.spot[1]
            marks.append(Path(circle(x, y, 2.5), CARD, 1, INK))
        if box.width >= 50 and column.stepper:
            marks.append(Text(box.left + 3, box.top + 9, unit.name, size=SMALL, halo=True))
        return Group(marks, key=unit.key, title=title)

    def _controls(self, box: Box, placed: list[_Placed]) -> list[Mark]:
        if not self.layers:
            return []
        marks = self.layers.marks("layers", box.left, box.top + 11)
        used = STEPPER_WIDTH + lettering.width(self.layers.text, SMALL) + 18
        marks += switches(self.switches, box.inset(left=used)._replace(height=22))
        across = placed[1].x - placed[0].x
        for index, each in enumerate(placed):
            if each.column.stepper and across >= 38:
                marks += each.column.stepper.round_its_count(f"neurons-{index}", each.x, box.top + 41, across)
        return marks

    def _key(self, box: Box) -> list[Mark]:
        left, y = box.left, box.bottom - LINE * 1.5
        marks: list[Mark] = []
        for text, tone in (("positive", self.tones[1]), ("negative", self.tones[0])):
            marks += [Path(f"M{left:.0f} {y:.0f}h14", colour(tone), 4), Text(left + 19, y, text, fill=SOFT, size=SMALL)]
            left += 30 + lettering.width(text, SMALL)
        return [
            *marks,
            Text(left, y, "Bias under box.", fill=SOFT, size=SMALL, room=box.right - left),
            Text(box.left, y + LINE, self.note, fill=SOFT, size=SMALL, room=box.width),
        ]


def _span(start: Box, end: Box) -> tuple[float, float]:
    return end.left - start.right, end.top + end.height // 2 - start.top - start.height // 2


def _fitting(value: float, room: float) -> str:
    """With as many decimals as there is room for. Nothing, if there is no room."""
    most = 4 if room > 44 else 2
    texts = [typeset(f"{value:.{decimals}f}") for decimals in range(most, 0, -1) if round(value, decimals)]
    is_near_one = 0.95 <= value < 1 or (value == 1 and isinstance(value, OpenProbability))
    if is_near_one:
        texts = [*(text for text in texts if float(text) < 1), "≈1"]
    if room > 44 or value == round(value, 2):
        texts.insert(0, brief(value))
    if abs(value) < 0.05:
        texts.append("≈0")
    return next((text for text in texts if lettering.width(text, SMALL, bold=True) <= room), "")


def _captions(placed: _Placed, box: Box) -> list[Text]:
    column, texts = placed.column, []
    for index, tile in placed.boxes.items():
        y = tile.bottom + 12
        if placed.is_named:
            unit = placed.units[index]
            name = (
                unit.nickname if unit.nickname and lettering.width(unit.name, SMALL, True) > placed.room else unit.name
            )
            texts.append(Text(placed.x, y, name, "middle", size=SMALL, bold=True, halo=True, room=placed.room))
            y += LINE - 1
        if placed.shows_biases and column.weights is not None:
            is_lit = column.lit == (index, 0)
            text = _fitting(float(column.weights[index, 0]), min(placed.room, 60 if is_lit else 38))
            if placed.is_named and lettering.width(f"bias {text}", SMALL, is_lit) <= placed.room:
                text = f"bias {text}"  # or it would be read as the value of the name over it
            texts.append(Text(placed.x, y, text, "middle", INK if is_lit else SOFT, SMALL, is_lit, halo=True))
    if folded := column.count - len(placed.boxes):
        more = f"{folded:,} more" if placed.room > 60 else f"+{folded:,}"
        texts.append(Text(placed.x, box.bottom - 6, more, "middle", SOFT, SMALL, halo=True, room=placed.room))
    return texts


def _around(text: Text) -> Box:
    width = min(lettering.width(text.text, SMALL, text.bold), text.room or 1000) + 4
    return Box(text.x - width / 2, text.y - 8, width, 16)


def _weight_numbers(sources: _Placed, targets: _Placed, taken: list[Box], tones: Tones, is_sparse: bool) -> list[Mark]:
    """Every weight where there are few, and otherwise the one that is lit. Each takes the first clear spot."""
    column = targets.column
    assert column.weights is not None
    pairs = list(product(targets.boxes, sources.boxes))
    lit = [(target, source) for target, source in pairs if column.lit == (target, source + 1)]
    gap, _ = _span(*(next(iter(each.boxes.values())) for each in (sources, targets)))
    rest = [pair for pair in pairs if is_sparse and gap >= LEAST_NUMBERED_GAP and pair not in lit]
    spots = SPOTS if len(targets.boxes) > len(sources.boxes) else [1 - t for t in SPOTS]  # where wires fan out
    marks: list[Mark] = []
    for target, source in [*lit, *rest]:
        start, weight = sources.boxes[source], float(column.weights[target, source + 1])
        across, down = _span(start, targets.boxes[target])
        is_off_path = column.path is not None and not column.path[target, source + 1]
        room = min(60 if across > 120 or column.lit == (target, source + 1) else 35, across - 4)
        text, ink = _fitting(weight, room), colour(tones[weight >= 0])
        for t in spots:
            x, y = across * (1.5 * t * (1 - t) + t**3), down * t * t * (3 - 2 * t)  # along the wire's curve
            label = Text(start.right + x, start.centre[1] + y, text, "middle", ink, SMALL, not is_off_path, True)
            spot = _around(label)
            if text and spot.width / 2 <= min(x, across - x) + 1 and not any(_meet(spot, other) for other in taken):
                taken.append(spot)
                marks += [
                    Path(rectangle(spot, 5), fill=YELLOW if (target, source) in lit else CARD, opacity=0.9),
                    label,
                ]
                break
    return marks


def _meet(a: Box, b: Box) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
