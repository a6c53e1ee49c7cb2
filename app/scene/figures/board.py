"""A grid world: its cells, a number for each of the four ways out of them, arrows, and a robot with its trail."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from app.lazy import cached_property
from app.scene import lettering
from app.scene.lettering import SMALL
from app.scene.marks import XY, Anchor, Box, Click, Group, Mark, Path, Text, circle, rectangle, through
from app.scene.palette import CARD, EDGE, INK, SOFT, YELLOW, colour

WAYS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # up, right, down, left
GOOD, BAD, GOAL, DANGER, ROBOT = colour(0), colour(1), colour(2), colour(5), colour(3)
GROUND = {"wall": (SOFT, 0.65), "pit": (DANGER, 0.16), "cliff": (DANGER, 0.16), "goal": (GOAL, 0.18)}
SHADES, DEEPEST = 10, 0.36
LARGEST_SIDE = 190
GUTTER, CAPTION = 20, 22
LEAST_FOR_WORDS, ROOMY = 40, 130  # sides of a cell
LARGE = 18
RAISED = 0.15  # of a side, to leave room for text below
USUAL_NUMBER = "−88.8"  # room is kept for this, so that the look does not change as the numbers grow


@dataclass(frozen=True)
class Square:
    kind: str  # floor, wall, pit, cliff, start or goal
    numbers: Sequence[str] = ()  # one for each way
    shades: Sequence[float] = ()  # likewise, from −1 to 1
    arrow: int | None = None
    note: str = ""  # the reward for landing here
    click: Click | None = None

    def label(self, room: float) -> str:
        whole = f"{self.kind.title()} {self.note}".strip()
        return whole if lettering.width(whole, SMALL) <= room else self.note or whole


@dataclass(frozen=True)
class Frame:
    """Where the cells lie."""

    box: Box
    columns: int

    @property
    def side(self) -> float:
        return self.box.width / self.columns

    def centre(self, cell: int) -> XY:
        row, column = divmod(cell, self.columns)
        return self.box.left + (column + 0.5) * self.side, self.box.top + (row + 0.5) * self.side

    def square(self, cell: int, inset: float = 0) -> str:
        (x, y), half = self.centre(cell), self.side / 2 - inset
        return rectangle(Box(x - half, y - half, 2 * half, 2 * half))

    def wedge(self, cell: int, way: int) -> str:
        (x, y), (across, down) = self.centre(cell), (part * self.side / 2 for part in WAYS[way])
        return f"M{x:.1f} {y:.1f}l{across - down:.1f} {down + across:.1f} {2 * down:.1f} {-2 * across:.1f}z"

    def shape(self, cell: int, corners: Sequence[XY], size: float, way: int = 1, drop: float = 0) -> str:
        """`corners` point right, and are turned to point `way`."""
        (x, y), (across, down) = self.centre(cell), WAYS[way]
        points = ((x + size * (a * across - b * down), y + drop + size * (a * down + b * across)) for a, b in corners)
        return through(points, close=True)


_ARROW = ((1, 0), (0.05, -0.8), (0.05, -0.27), (-0.95, -0.27), (-0.95, 0.27), (0.05, 0.27), (0.05, 0.8))
_FLAG = ((-0.7, 1), (-0.7, -1), (1, -0.42), (-0.5, 0.16), (-0.5, 1))
_CRAG = ((-1.1, 0.8), (-0.5, -0.5), (-0.1, 0.2), (0.35, -0.9), (1.1, 0.8))
_HOLE = ((-1.1, -0.6), (1.1, -0.6), (0.6, 0.8), (0.3, 0.1), (0, 0.8), (-0.3, 0.1), (-0.6, 0.8))
_SIGNS = {"goal": (_FLAG, GOAL), "cliff": (_CRAG, DANGER), "pit": (_HOLE, DANGER)}


@dataclass(frozen=True)
class Board:
    description: str
    columns: int
    squares: Sequence[Square]
    robot: int | None = None
    trail: Sequence[tuple[int, int]] = ()  # the moves so far, each from a cell to its neighbour
    lit: tuple[int, int] | None = None  # a cell, and a way out of it
    captions: tuple[str, str] = ("", "")  # where there is room for all four numbers, and for only the arrow's
    warning: str = ""
    name: str = "world"

    @property
    def rows(self) -> int:
        return len(self.squares) // self.columns

    def natural_height(self, width: float) -> float:
        return min((width - GUTTER) / self.columns, 110) * self.rows + GUTTER + CAPTION

    def marks(self, box: Box) -> list[Mark]:
        gutter = GUTTER * (min((box.width - GUTTER) / self.columns, (box.height - 2 * GUTTER) / self.rows) >= 22)
        room = box.inset(left=gutter, top=gutter, bottom=CAPTION)
        side = min(room.width / self.columns, room.height / self.rows, LARGEST_SIDE)
        (x, y), width, height = room.centre, side * self.columns, side * self.rows
        frame = Frame(Box(x - width / 2, y - height / 2, width, height), self.columns)
        shown = self._numbers_that_fit(side)
        caption = self.warning or {4: self.captions[0], 1: self.captions[1], 0: ""}[shown]
        ink = DANGER if self.warning else SOFT
        return [
            *self._ground(frame),
            *self._trail(frame),
            *(self._numbering(frame) if gutter else ()),
            *self._signs(frame),
            self._arrows(frame, shown),
            *self._numbers(frame, shown),
            Text(
                box.centre[0], frame.box.bottom + 14, caption, "middle", ink, SMALL, bool(self.warning), room=box.width
            ),
            *self._robot(frame, shown),
            *(self._target(frame, cell) for cell, each in enumerate(self.squares) if each.click),
        ]

    @cached_property
    def _widest(self) -> float:
        texts = {USUAL_NUMBER, *(text for square in self.squares for text in square.numbers)}
        return max(lettering.width(text, SMALL, bold=True) for text in texts)

    def _numbers_that_fit(self, side: float) -> int:
        return 4 if side >= 2 * self._widest + 22 else 1 if side >= max(self._widest + 3, 38) else 0

    def _ground(self, frame: Frame) -> list[Mark]:
        paints: dict[tuple[str, float], str] = defaultdict(str)
        for cell, square in enumerate(self.squares):
            if square.kind in GROUND:
                paints[GROUND[square.kind]] += frame.square(cell)
            for way, shade in enumerate(square.shades):
                if depth := round(min(abs(shade), 1) * SHADES):
                    paints[GOOD if shade > 0 else BAD, DEEPEST * depth / SHADES] += frame.wedge(cell, way)
        box, side = frame.box, frame.side
        rules = [f"M{box.left:.1f} {box.top + row * side:.1f}h{box.width:.1f}" for row in range(1, self.rows)]
        rules += [f"M{box.left + line * side:.1f} {box.top:.1f}v{box.height:.1f}" for line in range(1, self.columns)]
        start = next(cell for cell, square in enumerate(self.squares) if square.kind == "start")
        return [
            *(Path(d, fill=fill, opacity=opacity) for (fill, opacity), d in paints.items()),
            Path("".join(rules), EDGE),
            Path(rectangle(box), SOFT, 2),
            Path(frame.square(start, 1.5), ROBOT, 3),
        ]

    def _trail(self, frame: Frame) -> list[Mark]:
        width = min(frame.side * 0.3, 24)
        # There and back again, so that the ends are joins, and round.
        links = dict.fromkeys(tuple(sorted(move)) for move in self.trail)
        d = "".join(through(map(frame.centre, link), close=True) for link in links if link[0] != link[1])
        lit = [Path(frame.wedge(*self.lit), colour(4), 1.5, YELLOW)] if self.lit else []
        return [Path(d, colour(4), width + 2, opacity=0.45), Path(d, YELLOW, width), *lit]

    def _numbering(self, frame: Frame) -> list[Mark]:
        box = frame.box
        across = ((frame.centre(column)[0], box.top - 11, column) for column in range(self.columns))
        down = ((box.left - 12, frame.centre(row * self.columns)[1], row) for row in range(self.rows))
        return [Text(x, y, str(index + 1), "middle", SOFT, SMALL) for x, y, index in (*across, *down)]

    def _signs(self, frame: Frame) -> list[Mark]:
        side, has_words = frame.side, frame.side >= LEAST_FOR_WORDS
        size, drop = (side * 0.19, -side * RAISED) if has_words else (side * 0.3, 0)
        shapes: dict[str, str] = defaultdict(str)
        texts: list[Mark] = []
        for cell, square in enumerate(self.squares):
            x, y = frame.centre(cell)
            if square.kind in _SIGNS:
                corners, ink = _SIGNS[square.kind]
                shapes[ink] += frame.shape(cell, corners, size, drop=drop)
                if has_words:
                    texts.append(Text(x, y + side * 0.26, square.label(side - 8), "middle", size=SMALL, room=side))
            elif square.kind == "start" and side >= 90:
                word = "Start" if side >= ROOMY else "S"
                texts.append(Text(x - side / 2 + 6, y - side / 2 + 13, word, fill=ROBOT, bold=True))
        return [*(Path(d, fill=ink) for ink, d in shapes.items()), *texts]

    def _arrows(self, frame: Frame, shown: int) -> Mark:
        size = min(frame.side * {4: 0.1, 1: 0.18, 0: 0.3}[shown], 17)
        drop = -frame.side * RAISED * (shown == 1)
        arrows = ((cell, square.arrow) for cell, square in enumerate(self.squares))
        return Path(
            "".join(frame.shape(cell, _ARROW, size, way, drop) for cell, way in arrows if way is not None), fill=INK
        )

    def _numbers(self, frame: Frame, shown: int) -> list[Mark]:
        side, texts = frame.side, list[Mark]()
        size = LARGE if side >= max(ROOMY, 2 * self._widest * LARGE / SMALL + 40) else SMALL
        reach, margin = side / 2 - size * 0.85, side / 2 - 5
        for cell, square in enumerate(self.squares):
            x, y = frame.centre(cell)
            if shown == 1 and square.arrow is not None:
                texts.append(Text(x, y + side * 0.28, square.numbers[square.arrow], "middle", size=SMALL))
            for way, text in enumerate(square.numbers if shown == 4 else ()):
                (across, down), is_best = WAYS[way], way == square.arrow
                anchor: Anchor = "middle" if down else "end" if across > 0 else "start"
                ink = INK if is_best or self.lit == (cell, way) else SOFT
                texts.append(Text(x + across * margin, y + down * reach, text, anchor, ink, size, is_best))
        return texts

    def _robot(self, frame: Frame, shown: int) -> list[Mark]:
        if self.robot is None:
            return []
        side, (x, y) = frame.side, frame.centre(self.robot)
        r = max(side * {4: 0.125, 1: 0.2, 0: 0.3}[shown], 4)
        face: list[Mark] = [
            Path(f"M0 {-r:.1f}v{-r * 0.35:.1f}{circle(0, -r * 1.35, r * 0.12)}", ROBOT, r * 0.16, ROBOT),
            Path(rectangle(Box(-r, -r * 0.9, 2 * r, 1.8 * r), r * 0.5), CARD, 1.5, ROBOT),
            Path("".join(circle(eye * r, -r * 0.2, r * 0.22) for eye in (-0.42, 0.42)), fill=CARD),
            Path(rectangle(Box(-r * 0.4, r * 0.33, r * 0.8, r * 0.17)), fill=CARD),
        ]
        beside_sign = self.squares[self.robot].kind in _SIGNS and side >= LEAST_FOR_WORDS
        at = (x - side * 0.3 * beside_sign, y - side * RAISED * (beside_sign or shown == 1))
        return [Group(face, at, id="robot")]

    def _target(self, frame: Frame, cell: int) -> Mark:
        pane = Path(frame.square(cell, 1), fill=CARD, opacity=0)
        return Group([pane], id=f"cell{cell}", click=self.squares[cell].click)
