"""Practice with the SVM: reading a widest street from its weights."""

from collections.abc import Sequence

import numpy as np
from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.svm.model import Vote
from app.algorithms.svm.questions import JUDGED
from app.scene.numbers import coordinates
from app.tables.table import Cell

NAMES = "Ana", "Ben", "Cem", "Dee", "Eli", "Fay"
FEATURES = ["Income", "Savings"]
CROSSINGS = (1, 1), (2, 2), (1, 2), (2, 1), (2, 4), (4, 2)  # from kerb to kerb; each gives weights of one decimal
GRID = np.array([(x, y) for x in range(10) for y in range(10)])


def _draft(random: RandomState) -> Draft:
    """Two rows face each other across the street and the rest stand clear, so those two decide the weights."""
    crossing = np.array(CROSSINGS[random.randint(len(CROSSINGS))])
    near = random.randint(2, 8 - crossing)
    beyond = (GRID - near) @ crossing
    refused, granted = (random.permutation(GRID[side])[:2] for side in (beyond < 0, beyond > crossing @ crossing))
    places = np.array([near, *refused, near + crossing, *granted]).tolist()
    order = random.permutation(len(NAMES)).tolist()
    rows: list[list[Cell]] = [
        [name, *places[each], "Yes" if each > len(refused) else "No"] for name, each in zip(NAMES, order, strict=True)
    ]
    new: dict[str, Cell] = dict(zip(FEATURES, random.randint(1, 9, 2).tolist(), strict=True))
    return Draft(["Applicant", *FEATURES, "Loan"], rows, {"scale": "none"}, FEATURES, "Loan", new)


def _pose(solved: Solved) -> Posed | None:
    street, vote = len(solved.trace.steps) - 1, solved.predicted[1].step
    assert isinstance(vote, Vote) and vote.machine.weights is not None
    if not vote.score:
        return None
    return Posed(
        f"A bank’s SVM has found the widest street between the loans that it gave and those that it refused. A row’s "
        f"score is b + w₁ × Income + w₂ × Savings, with (b, w₁, w₂) = {coordinates(vote.machine.weights)}. A score "
        f"above 0 means Yes. The kerbs are where the score is +1 and −1, and the street is 2 / √(w₁² + w₂²) wide. "
        f"A new row is at {coordinates(vote.point)}.",
        [solved.at((street, JUDGED)), solved.at((street, len(NAMES))), solved.at((street,)), solved.predicted[-1]],
    )


def _scaffold(parts: Sequence[Part]) -> None:
    """Three scores and the width, which is the last line of its step."""
    for part, index in zip(parts, (0, 0, -1, 0), strict=True):
        part.copy_line(index)


WIDEST_STREET = Exercise("svm-margin", "The widest street", _draft, _pose, _scaffold)
