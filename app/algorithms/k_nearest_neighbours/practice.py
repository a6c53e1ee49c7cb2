"""Practice with k-nearest neighbours: measure, rank and vote for one new row."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.k_nearest_neighbours.model import MeasureAll
from app.algorithms.k_nearest_neighbours.questions import MEASURED, ask
from app.algorithms.k_nearest_neighbours.vote import distances_from
from app.algorithms.shared.distance_working import distance_between
from app.scene.numbers import coordinates
from app.tables.table import Cell

FILMS = "Arrow", "Bloom", "Comet", "Drift", "Ember", "Frost"
FEATURES = ["Action", "Humour"]
K = 3


def _draft(random: RandomState) -> Draft:
    new, *places = [[cell // 9 + 1, cell % 9 + 1] for cell in random.permutation(81)[: len(FILMS) + 1].tolist()]
    verdicts = random.permutation(["Liked", "Disliked"] * 3).tolist()
    rows: list[list[Cell]] = [[film, *at, said] for film, at, said in zip(FILMS, places, verdicts, strict=True)]
    row: dict[str, Cell] = dict(zip(FEATURES, new, strict=True))
    return Draft(["Film", *FEATURES, "Verdict"], rows, {"k": K, "scale": "none"}, FEATURES, "Verdict", row)


def _pose(solved: Solved) -> Posed | None:
    _, measuring, rank, vote = solved.predicted
    problem, step = measuring.problem, measuring.step
    assert isinstance(step, MeasureAll)
    lengths = np.sort(distances_from(problem, step.point))
    if np.isclose(lengths[[0, K - 1]], lengths[[1, K]]).any():
        return None
    measured = [
        replace(measuring, path=(*measuring.path, row + 1), lineage=(step, step.measure(problem, row)))
        for row in range(MEASURED)
    ]
    return Posed(
        f"Sam has scored six films for action and for humour. A new row, a film that Sam has not seen, scores "
        f"{coordinates(step.point)}. Predict Sam’s verdict from its k = {K} nearest neighbours, by straight-line "
        "distance, with one vote each.",
        [*measured, rank, vote],
    )


def _scaffold(parts: Sequence[Part]) -> None:
    """Distances come in the table's order, and the vote has no line: either would disclose the ranking."""
    problem, query = parts[0].moment.problem, parts[0].moment.query
    assert query
    for row, film in enumerate(FILMS):
        parts[min(row, MEASURED)].add_line(film, distance_between(query.point, problem.matrix[row], "euclidean"))


# Every film is an option, since a shortlist would disclose the ranking.
NEW_FILM = Exercise(
    "nearest-neighbours",
    "The vote of the nearest neighbours",
    _draft,
    _pose,
    _scaffold,
    partial(ask, option_count=len(FILMS)),
)
