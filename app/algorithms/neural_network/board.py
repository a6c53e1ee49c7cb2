"""A network's diagram and what it makes of the rows, as one figure, so that a thumbnail can show both."""

from dataclasses import dataclass

from app.scene.layout import GAP, Figure
from app.scene.marks import Box, Mark

LEAST_BESIDE = 400
CHART = 150


@dataclass(frozen=True)
class Board:
    diagram: Figure
    result: Figure
    chart: Figure  # it must have no marks with ids, which could clash with the result's
    is_long: bool  # whether the diagram needs the whole width
    is_close_up: bool  # whether the step is about one neuron or weight, which matters more than the result
    name = "network"

    @property
    def description(self) -> str:
        return f"{self.diagram.description} {self.result.description}"

    def natural_height(self, width: float) -> float:
        return self.diagram.natural_height(width) + self.result.natural_height(width) + CHART + 2 * GAP

    def marks(self, box: Box) -> list[Mark]:
        return [mark for figure, part in self._parts(box) for mark in figure.marks(part)]

    def _parts(self, box: Box) -> list[tuple[Figure, Box]]:
        if box.height >= self.natural_height(box.width) - 1:
            top, rest = _cut_down(box, self.diagram.natural_height(box.width))
            middle, bottom = _cut_down(rest, rest.height - CHART - GAP)
            return [(self.diagram, top), (self.result, middle), (self.chart, bottom)]
        if self.is_close_up and box.width < 600:
            return [(self.diagram, box)]
        if box.width < LEAST_BESIDE and box.height < 480:
            return [(self.result, box)]
        if box.width < LEAST_BESIDE or (self.is_long and box.height >= 440):
            top, bottom = _cut_down(box, box.height * 0.5)
            if box.width < LEAST_BESIDE:
                return [(self.diagram, top), (self.result, bottom)]
            left, right = _cut_across(bottom, box.width * 0.5)
            return [(self.diagram, top), (self.chart, left), (self.result, right)]
        left, right = _cut_across(box, box.width * 0.55)
        if box.height < 440:
            return [(self.diagram, left), (self.result, right)]
        top, bottom = _cut_down(right, min(box.height - CHART - GAP, self.result.natural_height(right.width) * 1.25))
        return [(self.diagram, left), (self.result, top), (self.chart, bottom)]


def _cut_down(box: Box, height: float) -> tuple[Box, Box]:
    return box._replace(height=height), box.inset(top=height + GAP)


def _cut_across(box: Box, width: float) -> tuple[Box, Box]:
    return box._replace(width=width), box.inset(left=width + GAP)
