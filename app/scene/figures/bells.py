"""A bell curve on a plane."""

import math
from dataclasses import dataclass

import numpy as np

from app.scene.figures.plane import Canvas
from app.scene.marks import Path, through
from app.scene.palette import colour

REACH = 4.5  # standard deviations; beyond them the curve lies on the axis


def peak(deviation: float) -> float:
    return 1 / (deviation * math.sqrt(2 * math.pi))


@dataclass(frozen=True)
class Bell:
    mean: float
    deviation: float
    tone: int
    faint: bool = False
    key: str = ""

    def draw(self, canvas: Canvas) -> None:
        # Sampled about its own mean, so that even a spike is drawn; that runs off the top.
        distances = np.linspace(-REACH, REACH, 91)
        heights = np.minimum(peak(self.deviation) * np.exp(-distances * distances / 2), 2 * canvas.y.axis.high)
        heights[[0, -1]] = 0
        xs = np.clip(canvas.x(self.mean + self.deviation * distances), -1e5, 1e5)
        line, ink = through(zip(xs.tolist(), canvas.y(heights).tolist(), strict=True)), colour(self.tone)
        canvas.ground += [
            Path(line, fill=ink, opacity=0.05 if self.faint else 0.13),
            Path(line, ink, 1.5 if self.faint else 2.6, opacity=0.5 if self.faint else 1, key=self.key),
        ]
