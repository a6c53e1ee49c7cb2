"""The line that Watfa's lecture prints for the houses. It is not the least-squares line, so both are shown."""

import numpy as np

from app.algorithms.linear_regression.steps import residuals
from app.algorithms.linear_regression.terms import Linear
from app.scene.numbers import number
from app.scene.story import Fact

SOURCE = "Watfa’s lecture"
PRINTED_LINE = (30_000, 392)
PRINTED_SIZE, PRINTED_PRICE = 140, 85_000


def beside_the_lecture(problem: Linear, size: float | None = None) -> tuple[Fact, ...]:
    """`size` is that of the house being predicted."""
    settings = problem.settings
    if (problem.table.id, problem.target.name, settings.degree, settings.descends, problem.scaled) != (
        "houses",
        "Price",
        1,
        False,
        False,
    ):
        return ()
    intercept, slope = PRINTED_LINE
    line = f"{number(intercept)} + {number(slope)} × Size"
    if size is None:
        gaps = residuals(problem, np.array(PRINTED_LINE, dtype=float))
        return (Fact(SOURCE, f"a rougher line, {line}, whose squared error is {number(float(gaps @ gaps))}"),)
    rounded = f", printed as {number(PRINTED_PRICE)}" * (size == PRINTED_SIZE)
    return (Fact(SOURCE, f"a rougher line, {line}, gives {number(intercept + slope * size)}{rounded}"),)
