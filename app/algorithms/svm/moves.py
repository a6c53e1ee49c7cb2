"""The table with some rows moved. Scaling and gamma stay as the table gave them, so a move alters only its row."""

from dataclasses import replace

import numpy as np

from app.algorithms.svm.settings import MOST_MOVES, Svm
from app.errors import Refusal
from app.modelling.problem import remembered
from app.words import listed

MOST_DRAGGED_ROWS, MOST_DRAGGED_FEATURES = 400, 8


def moves_of(problem: Svm) -> list[tuple[int, list[float]]]:
    """Each move in turn: the row, and its new value for each numeric feature."""
    names = [feature.name for feature in problem.features if feature.numeric]
    moves = []
    for entry in problem.settings.moved or ():
        if not names:
            raise Refusal("Only numeric features can be moved, and this run has none. Clear the moved rows.", "moved")
        if len(entry) != len(names) + 1:
            raise Refusal(f"Each move needs {len(names) + 1} numbers: {listed(['the row', *names])}.", "moved")
        found = np.flatnonzero(problem.rows + 1 == entry[0])
        if not len(found):
            raise Refusal(f"Row {entry[0]:g} is not in use, so it cannot be moved. Rows count from 1.", "moved")
        moves.append((int(found[0]), entry[1:]))
    return moves


def can_drag(problem: Svm) -> bool:
    """Every handle carries all the moves, and the link must hold them."""
    is_small = problem.row_count <= MOST_DRAGGED_ROWS and 0 < len(problem.numeric_inputs) <= MOST_DRAGGED_FEATURES
    return is_small and len(dict(moves_of(problem))) < MOST_MOVES


def placed(problem: Svm) -> Svm:
    return _with_moves(problem) if problem.settings.moved else problem


@remembered
def _with_moves(problem: Svm) -> Svm:
    features = tuple(replace(feature, values=feature.values.copy()) for feature in problem.features)
    for row, values in moves_of(problem):
        for feature, value in zip((each for each in features if each.numeric), values, strict=True):
            feature.values[row] = value
    return replace(problem, features=features)


def before_last_move(problem: Svm) -> Svm:
    earlier = (problem.settings.moved or [])[:-1]
    return replace(problem, settings=problem.settings.model_copy(update={"moved": earlier}))
