"""A row that is singled out, among others that may be too."""

from dataclasses import dataclass

from app.scene.figures.plane import Canvas
from app.scene.labels import Label
from app.scene.marks import XY, Group, Path, circle, swatch
from app.scene.palette import INK, YELLOW

REACH = 6  # past the row's own mark


@dataclass(frozen=True)
class Flag:
    at: XY
    tone: int
    label: str
    key: str
    radius: float  # of the row's own mark

    def draw(self, canvas: Canvas) -> None:
        (x, y), rim = canvas.at(self.at), self.radius + REACH
        disc = Path(circle(x, y, rim), INK, 1.2, YELLOW)
        canvas.marks.append(Group([disc, swatch(x, y, self.tone, self.radius)], key=self.key))
        canvas.obstacles.append((x, y, rim))
        canvas.labels.append(Label(self.label, [(x, y)], rim + 4, INK, bold=True, rank=3, key=self.key))
