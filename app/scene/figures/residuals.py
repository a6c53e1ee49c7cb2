"""The gaps between points and a model."""

from dataclasses import dataclass

from app.arrays import Integers, Vector
from app.scene.figures.layers import FAR
from app.scene.figures.plane import Canvas
from app.scene.marks import Box, Path, rectangle, row_key
from app.scene.palette import colour

MOST_SQUARES = 30
TONE = 1


@dataclass(frozen=True)
class Residuals:
    """Each as a square on its gap, whose area is its share of the squared error. Many are drawn as mere lines."""

    xs: Vector
    ys: Vector
    predicted: Vector
    rows: Integers

    def draw(self, canvas: Canvas) -> None:
        xs, ys, ends = (
            each.clip(-FAR, FAR).tolist() for each in (canvas.x(self.xs), canvas.y(self.ys), canvas.y(self.predicted))
        )
        if len(xs) > MOST_SQUARES:
            gaps = "".join(f"M{x:.0f} {y:.0f}V{end:.0f}" for x, y, end in zip(xs[:300], ys, ends, strict=False))
            canvas.ground.append(Path(gaps, colour(TONE), opacity=0.4))
            return
        opacity = min(0.22, 1.6 / len(xs))  # so that a pile of squares stays light
        for x, y, end, row in zip(xs, ys, ends, self.rows.tolist(), strict=True):
            side = abs(end - y)
            # On the side away from a rising line, so that the square does not lie across it.
            square = Box(x - side * (y < end), min(y, end), side, side)
            key = row_key(row)
            canvas.ground.append(
                Path(rectangle(square), colour(TONE), 2, colour(TONE), opacity, id=f"square-{row}", key=key)
            )
