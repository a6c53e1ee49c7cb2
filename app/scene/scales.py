"""From an algorithm's numbers to places in a figure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from app.arrays import Vector
from app.scene.numbers import datum

Values = TypeVar("Values", float, Vector)
MIN_PADDING = 1e-303  # dividing a length in pixels by a smaller span could overflow


@dataclass(frozen=True)
class Axis:
    """Runs from `low` to `high` in the algorithm's units, and is labelled in the data's: centre + spread × value."""

    label: str
    low: float
    high: float
    centre: float = 0.0
    spread: float = 1.0
    column: str = ""  # of the table, where moving a row along this axis edits it
    whole: bool = False  # ticks only at whole numbers
    names: tuple[str, ...] = ()  # what to call 0, 1, 2 and so on, in place of numbers

    @classmethod
    def of_names(cls, label: str, names: Sequence[str]) -> Self:
        return cls(label, -0.5, len(names) - 0.5, names=tuple(names))

    @classmethod
    def around(cls, label: str, low: float, high: float, margin: float = 0.08) -> Self:
        pad = (high - low) * margin
        if pad < MIN_PADDING:  # the values are drawn as one
            pad = max(1.0, abs(low) * 1e-6)
        return cls(label, low - pad, high + pad)

    @property
    def span(self) -> float:
        return self.high - self.low

    def widened_to(self, span: float) -> Self:
        extra = (span - self.span) / 2
        return replace(self, low=self.low - extra, high=self.high + extra)

    def in_data_units(self, value: float) -> float:
        return self.centre + self.spread * value

    def ticks(self, most: float) -> list[tuple[float, str]]:
        """At most `most` round numbers, each as its place in the algorithm's units and its label."""
        if self.names:
            stride = math.ceil(len(self.names) / max(most, 2))
            return [(float(place), name) for place, name in enumerate(self.names) if place % stride == 0]
        low, high = self.in_data_units(self.low), self.in_data_units(self.high)
        rough = max((high - low) / max(most, 1.5), 1 if self.whole else 0, abs(high) * 1e-13, 1e-300)
        power = 10.0 ** math.floor(math.log10(rough))
        gap = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= rough)
        values = [gap * index for index in range(math.ceil(low / gap), math.floor(high / gap) + 1)]
        return [((value - self.centre) / self.spread, datum(value)) for value in values]


@dataclass(frozen=True)
class Scale:
    axis: Axis
    start: float
    end: float

    @property
    def per_value(self) -> float:
        return (self.end - self.start) / self.axis.span

    def __call__(self, values: Values) -> Values:
        return self.start + (values - self.axis.low) * self.per_value

    def value_at(self, place: float) -> float:
        return self.axis.low + (place - self.start) / self.per_value
