"""How a column of numbers is spread."""

from dataclasses import dataclass

import numpy as np

from app.arrays import Vector
from app.scene.lettering import SMALL
from app.scene.marks import Box, Mark, Path, Text, rectangle
from app.scene.numbers import brief
from app.scene.palette import EDGE, GREY, SOFT

BINS = 16


@dataclass(frozen=True)
class Histogram:
    name: str
    values: Vector  # at least one

    @property
    def description(self) -> str:
        low, middle, high = map(brief, np.quantile(self.values, [0, 0.5, 1]).tolist())
        return f"Histogram from {low} to {high}, with median {middle}"

    def natural_height(self, width: float) -> float:
        return 90

    def marks(self, box: Box) -> list[Mark]:
        low, high = float(self.values.min()), float(self.values.max())
        is_counted = high - low < 2 * BINS and (self.values == np.rint(self.values)).all()  # a bar for each number
        bins = int(high - low) + 1 if is_counted else BINS
        counts = np.bincount(
            ((self.values - low) / (high - low or 1) * bins).astype(int).clip(max=bins - 1), minlength=bins
        )
        width, floor = box.width / bins, box.bottom - 20
        heights = np.where(counts, np.maximum(counts / counts.max() * (floor - box.top), 1.5), 0).tolist()
        bars = "".join(rectangle(Box(box.left + width * i + 1, floor - h, width - 2, h)) for i, h in enumerate(heights))
        return [
            Path(bars, fill=GREY),
            Path(f"M{box.left:.1f} {floor:.1f}H{box.right:.1f}", EDGE),
            Text(box.left, floor + 12, brief(low), fill=SOFT, size=SMALL, room=box.width / 2 - 4),
            Text(box.right, floor + 12, brief(high), "end", SOFT, SMALL, room=box.width / 2 - 4),
        ]
