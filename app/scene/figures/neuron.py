"""One neuron: inputs, weighted edges, their sum, and the step that turns it into an output."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.scene import lettering
from app.scene.lettering import SMALL
from app.scene.marks import Box, Group, Mark, Path, Text, circle, rectangle
from app.scene.numbers import brief
from app.scene.palette import CARD, EDGE, INK, SOFT, YELLOW, colour

LEAST_ROW, MOST_ROW = 24, 50
OUTPUT = 78  # room for the words at the far right


@dataclass(frozen=True)
class Wire:
    name: str
    symbol: str  # of its weight
    weight: float
    value: float | None = None
    was: float | None = None  # the weight before this step changed it
    key: str = ""

    def weight_text(self, with_change: bool) -> str:
        return (f"{brief(self.was)} → " if self.was is not None and with_change else "") + brief(self.weight)


@dataclass(frozen=True)
class Neuron:
    name: str
    wires: Sequence[Wire]
    note: str = ""  # whose neuron it is
    score: float | None = None
    output: str = ""
    tone: int | None = None

    @property
    def description(self) -> str:
        weights = ", ".join(f"{wire.name} {brief(wire.weight)}" for wire in self.wires[:8])
        result = "" if self.score is None else f" Its score is {brief(self.score)} and its output {self.output}."
        return f"A neuron with weights: {weights}.{result}"

    def natural_height(self, width: float) -> float:
        return max(34 * min(len(self.wires), 6), 100)

    def marks(self, box: Box) -> list[Mark]:
        most = max(int(box.height // LEAST_ROW), 2)
        wires = self.wires if len(self.wires) <= most else self.wires[: most - 1]
        lines = len(wires) + (len(wires) < len(self.wires))
        pitch, middle = min(box.height / lines, MOST_ROW), box.centre[1]
        roomy = box.width >= 560
        names = min(max(lettering.width(wire.name) for wire in wires), box.width * 0.2)
        values = max(52, *(lettering.width(brief(wire.value or 0)) + 10 for wire in wires))
        labels = [f"{wire.symbol}: " * roomy + wire.weight_text(box.width >= 400) for wire in wires]
        weights = max(112 if roomy else 48, *(lettering.width(label, bold=True) + 12 for label in labels))
        spare = box.width - names - values - weights - OUTPUT - 8
        start = box.left + max(spare - 300, 0) / 2 + names + 8
        spare = min(spare, 300)
        bend = start + values + weights + spare * 0.08
        total, step, end = (bend + spare * part for part in (0.38, 0.7, 0.92))
        heaviest = max(abs(wire.weight) for wire in wires) or 1

        marks: list[Mark] = [Path(f"M{total:.1f} {middle:.1f}H{end:.1f}m-7 -5l7 5l-7 5", SOFT, 1.8)]
        for index, (wire, label) in enumerate(zip(wires, labels, strict=True)):
            y, half = middle + (index - (lines - 1) / 2) * pitch, min(pitch / 2 - 1.5, 13)
            turn = (bend + total) / 2
            curve = f"M{start + values:.1f} {y:.1f}H{bend:.1f}"
            curve += f"C{turn:.1f} {y:.1f} {turn:.1f} {middle:.1f} {total:.1f} {middle:.1f}"
            slack = (weights - lettering.width(label, bold=True) - 12) / 2
            tag = Box(start + values + spare * 0.05, y - half + 1, weights, 2 * half - 2).inset(slack, 0, slack)
            parts: list[Mark] = [
                Path(
                    curve, SOFT if wire.weight else EDGE, 1.2 + 5 * abs(wire.weight) / heaviest, dashed=wire.weight < 0
                ),
                Text(start - 8, y, wire.name, "end", room=names),
                Path(rectangle(Box(start, y - half, values, 2 * half), half), INK, 1.5, CARD),
                Text(start + values / 2, y, "" if wire.value is None else brief(wire.value), "middle"),
                Path(rectangle(tag, 5), fill=CARD if wire.was is None else YELLOW),
                Text(*tag.centre, label, "middle", bold=True),
            ]
            marks.append(Group(parts, key=wire.key))
        if len(wires) < len(self.wires):
            more = f"and {len(self.wires) - len(wires):,} more inputs"
            marks.append(Text(start, middle + (lines - 1) / 2 * pitch, more, fill=SOFT, size=SMALL))
        marks.append(Text(box.right, box.top + 8, self.note, "end", SOFT, SMALL, room=box.right - total))
        return [*marks, *self._body(total, step, end, middle, box.right)]

    def _body(self, total: float, step: float, end: float, y: float, right: float) -> list[Mark]:
        radius = min((step - total) * 0.42, 22)
        score = "" if self.score is None else brief(self.score)
        summing: list[Mark] = [
            Path(circle(total, y, radius), INK, 1.8, CARD),
            Text(total, y, "Σ", "middle", size=max(radius, SMALL), bold=True),
            Text(
                total + 10,
                y + radius + 13,
                f"score {score}".strip(),
                "middle",
                SOFT if self.score is None else INK,
                halo=True,
            ),
        ]
        ink = INK if self.tone is None else colour(self.tone)
        return [
            Group(summing, key="score"),
            Path(rectangle(Box(step - radius * 0.8, y - radius * 0.8, radius * 1.6, radius * 1.6), 5), INK, 1.8, CARD),
            Path(
                f"M{step - radius / 2:.1f} {y + radius / 3:.1f}h{radius / 2:.1f}v{-radius / 1.5:.1f}h{radius / 2:.1f}",
                INK,
                2,
            ),
            Text(
                end + 6,
                y,
                self.output or "output",
                fill=ink if self.output else SOFT,
                bold=bool(self.output),
                room=right - end - 6,
                key="output",
            ),
        ]
