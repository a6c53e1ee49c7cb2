"""The strip under the player: chapters, the error curve, and where we are."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from app.lazy import cached_property
from app.scene import lettering
from app.scene.layout import Panel, Picture
from app.scene.lettering import SMALL
from app.scene.marks import Box, Group, Mark, Path, Text, circle, rectangle, through
from app.scene.numbers import brief
from app.scene.palette import CARD, INK, RULE, SOFT, colour

HEIGHT = 72
TRACK_Y = 47
MOST_CURVE_POINTS = 200
SECOND_INK = colour(3)
Points = list[tuple[int, float]]


@dataclass(frozen=True)
class Timeline:
    chapters: Sequence[str]  # one for each top-level step
    curve_name: str = ""
    curve: Sequence[float | None] = ()
    second_name: str = ""
    second: Sequence[float | None] = ()  # a curve on the same scale, such as the test loss
    overall: tuple[str, float] | None = None  # what the run comes to, if that is not where its curve ends
    is_higher_better: bool | None = None  # of `result`; None if it does not rank runs

    @property
    def result(self) -> tuple[str, float]:
        return self.overall or (self.curve_name, next((y for y in self.curve[::-1] if y is not None), 0))

    @cached_property
    def _spans(self) -> list[tuple[str, int, int]]:
        spans, start = [], 0
        for name, run in groupby(self.chapters):
            spans.append((name, start, start := start + len(list(run))))
        return spans

    @cached_property
    def _known(self) -> tuple[list[Points], float, float]:
        curves = [
            [(step, value) for step, value in enumerate(curve) if value is not None]
            for curve in (self.curve, self.second)
        ]
        values = [0, *(value for curve in curves for _, value in curve)]
        return curves, min(values), max(values) - min(values) or 1

    def picture(self, width: float, position: float, finished: int) -> Picture:
        """`position` counts steps from 0; step i takes up the stretch from i to i + 1.

        The curve is revealed up to step `finished`, so that a detail does not give its step's result away.
        """
        return Picture(
            width, HEIGHT, (Panel("strip", "Timeline", self._marks(Box(8, 0, width - 16, HEIGHT), position, finished)),)
        )

    def _marks(self, box: Box, position: float, finished: int) -> list[Mark]:
        pitch = box.width / len(self.chapters)
        here = box.left + position * pitch
        spans = self._spans if len(self._spans) <= 40 else [("", 0, len(self.chapters))]
        parts = [(box.left + start * pitch + 1.5, box.left + end * pitch - 1.5) for _, start, end in spans]
        parts = [(left, max(right, left + 1)) for left, right in parts]
        whole = "".join(rectangle(Box(left, TRACK_Y - 3, right - left, 6)) for left, right in parts)
        done = "".join(
            rectangle(Box(left, TRACK_Y - 3, min(right, here) - left, 6)) for left, right in parts if left < here
        )
        return [
            Path(whole, fill=RULE),
            Path(done, fill=INK),
            *self._names(box, pitch, position),
            *self._curves(box, pitch, finished),
            Group([Path(circle(0, 0, 7), INK, 2.4, CARD)], (here, TRACK_Y), id="thumb"),
        ]

    def _names(self, box: Box, pitch: float, position: float) -> list[Mark]:
        """As many chapter names as fit, the current one first."""
        taken: list[tuple[float, float]] = []
        names: list[Mark] = []
        current = [self._spans[bisect_right(self._spans, position, key=lambda span: span[1]) - 1]]
        for span in [*current, self._spans[-1], *self._spans[:: len(self._spans) // 60 + 1]]:
            width = min(lettering.width(span[0], SMALL, bold=True), 130)
            left = min(box.left + span[1] * pitch + 1.5, box.right - width)
            if all(left + width + 8 < start or end + 8 < left for start, end in taken):
                taken.append((left, left + width))
                now = span in current
                names.append(
                    Text(left, HEIGHT - 10, span[0], fill=INK if now else SOFT, size=SMALL, bold=now, room=130)
                )
        return names

    def _curves(self, box: Box, pitch: float, index: int) -> list[Mark]:
        curves, lowest, span = self._known

        def at(step: int, value: float) -> tuple[float, float]:
            return box.left + (step + 0.5) * pitch, 39 - 22 * (value - lowest) / span

        def line(points: Points, stride: int) -> str:
            return through(at(*pair) for pair in [*points[::stride], points[-1]])

        future: list[Mark] = []
        marks: list[Mark] = []
        right, both = box.right, all(curves)
        for name, known, ink in ((self.second_name, curves[1], SECOND_INK), (self.curve_name, curves[0], SOFT)):
            if not known:
                continue
            stride = len(known) // MOST_CURVE_POINTS + 1
            future.append(Path(line(known, stride), RULE, 2))
            if past := known[: bisect_right(known, index, key=lambda pair: pair[0])]:
                marks.append(Path(line(past, stride), ink, 2))
                marks.append(Path(circle(*at(*past[-1]), 3.5), fill=INK if ink == SOFT else ink))
                recent = (brief(value) for step, value in past[-2:] if step >= past[-1][0] - (not both))
                name += " " + " → ".join(dict.fromkeys(recent))
            if right - box.left > 40:
                marks.append(Text(right, 9, name, "end", ink, SMALL, halo=True, room=right - box.left))
            right -= lettering.width(name, SMALL) + 14
        return [*future, *marks]
