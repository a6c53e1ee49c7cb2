"""A problem whose rows are pictures, as the parts of figures."""

from typing import Any

import numpy as np

from app.arrays import Matrix, Vector
from app.modelling.problem import Problem, remembered
from app.scene.figures.pad import Pad
from app.scene.figures.pixels import Pixels
from app.tables.table import Cell

MOST_SAMPLES = 10
_THREE = ("..6ggc2.", "..a85g6.", "....8g3.", "...cgb..", "....5gb.", ".....ag.", "..b55eb.", "..8ggc1.")
# What Predict opens on for the digits. It is in no table. Above, a is 10 and g is 16.
DRAWN_THREE: dict[str, Cell] = {
    f"pixel_{row}_{column}": int(ink, 17)
    for row, line in enumerate(_THREE, 1)
    for column, ink in enumerate(line, 1)
    if ink != "."
}


def square(values: Vector) -> Matrix:
    return values.reshape(round(len(values) ** 0.5), -1)


def darkest(problem: Problem[Any]) -> float:
    return max(max(map(abs, feature.extent)) for feature in problem.features) or 1.0


def picture(problem: Problem[Any], point: Vector, caption: str = "", numbered: bool = False) -> Pixels:
    """A row of inputs, in the data's own units."""
    values = problem.centres + problem.spreads * point
    whole = values.round()  # unscaling leaves 5 as 5.000000000000001
    values = np.where(np.abs(values - whole) < 1e-12 * darkest(problem), whole, values)
    return Pixels(square(values), darkest(problem), caption, numbered=numbered)


def pad(problem: Problem[Any], point: Vector) -> Pad:
    fields = [f"row.{feature.name}" for feature in problem.features]
    whole = all(problem.table.column(feature.name).kind in ("whole", "binary") for feature in problem.features)
    invitation = "Or try a test picture" if problem.held_out else "Or try one of these"
    return Pad(picture(problem, point, numbered=True), fields, whole, _samples(problem), invitation)


@remembered
def _samples(problem: Problem[Any]) -> list[Pixels]:
    """The first picture of each class, from the test rows if there are any."""
    source = problem.held_out or problem
    rows = np.unique(source.target.codes, return_index=True)[1] if source.maybe_target else range(source.row_count)
    return [picture(problem, source.matrix[row], f"Try {source.row_name(row)}") for row in rows[:MOST_SAMPLES]]
