"""The tables and bars that stand beside the plane."""

from collections.abc import Callable, Sequence

import numpy as np

from app.algorithms.k_nearest_neighbours.search import ranked
from app.algorithms.k_nearest_neighbours.settings import Knn
from app.algorithms.k_nearest_neighbours.steps import TryK, left_out_answers, left_out_misses, tested_rows
from app.algorithms.k_nearest_neighbours.vote import Neighbours, distances_from
from app.algorithms.k_nearest_neighbours.working import error_name, votes_of
from app.algorithms.shared.cells import feature_text, name_cell, name_heading, target_cell
from app.arrays import Integers, Vector
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.marks import class_key, row_key
from app.scene.numbers import brief
from app.words import counted

MOST_IN_ORDER = 20  # of a longer table only the top is seen, so the rows worth seeing go there
MOST_RANKED = 400  # more than a table or a close-up can show
DISTANCE = Heading("Distance", True, needed=True, widest="00.00")


def _grid(
    problem: Knn,
    title: str,
    rows: Integers,
    results: Sequence[Heading] = (),
    result: Callable[[int], tuple[list[Cell], bool]] = lambda place: ([], False),
    focus: int = 0,
    count: int | None = None,
) -> Grid:
    """Rows with their features, as room allows, and their target. `result` gives more cells, and whether to light."""
    has_room = not results or not problem.numeric_inputs or len(problem.features) == 1
    features = range(min(len(problem.features), 8) if has_room else 0)

    def line(place: int) -> Row:
        row, (cells, lit) = int(rows[place]), result(place)
        values = [Cell(feature_text(problem, feature, row)) for feature in features]
        return Row([name_cell(problem, row), *values, target_cell(problem, row), *cells], row_key(row), lit)

    headings = [
        name_heading(problem),
        *(Heading(problem.features[j].name, problem.features[j].numeric) for j in features),
        Heading(problem.target.name, not problem.target.classes, needed=True),
        *results,
    ]
    return Grid("table", title, headings, count or len(rows), line, focus)


def rows_table(problem: Knn) -> Grid:
    return _grid(problem, counted(problem.row_count, "row"), np.arange(problem.row_count))


def left_out_table(problem: Knn, k: int) -> Grid:
    target, answers, misses = problem.target, left_out_answers(problem, k), left_out_misses(problem, k)
    title, turns = "Each row, when left out", np.arange(len(misses))
    if len(turns) > MOST_IN_ORDER and misses.any():
        title = f"Left out, {'mistakes' if target.classes else 'worst'} first"
        turns = np.argsort(misses == 0 if target.classes else -np.abs(misses), kind="stable")

    def result(place: int) -> tuple[list[Cell], bool]:
        turn = turns[place]
        if not target.classes:
            return [Cell(brief(answers[turn]))], False
        return [Cell(target.labels[int(answers[turn])], int(answers[turn]))], bool(misses[turn])

    heading = Heading("Vote" if target.classes else "Mean", not target.classes, needed=True)
    return _grid(problem, title, tested_rows(problem)[turns], [heading], result)


def distance_table(problem: Knn, point: Vector, current: int | None) -> Grid:
    """In the table's order, and filled in as far as the `current` row."""
    lengths = distances_from(problem, point)

    def result(row: int) -> tuple[list[Cell], bool]:
        return [Cell(brief(lengths[row]) if current is None or row <= current else "")], row == current

    return _grid(problem, "Distance to the new row", np.arange(problem.row_count), [DISTANCE], result, current or 0)


def ranking(problem: Knn, point: Vector, neighbours: Neighbours, left_out: int | None) -> tuple[Integers, Vector]:
    """The neighbours and then the next nearest rows, with their distances."""
    lengths = distances_from(problem, point)
    rest = np.delete(
        np.arange(problem.row_count), [*neighbours.rows.tolist(), *([] if left_out is None else [left_out])]
    )
    if len(rest) > MOST_RANKED:
        rest = rest[lengths[rest] <= np.partition(lengths[rest], MOST_RANKED)[MOST_RANKED] * 1.001]
    rows = np.concatenate([neighbours.rows, rest[ranked(lengths[rest])[:MOST_RANKED]] if len(rest) else rest])
    return rows, lengths[rows]


def ranking_table(problem: Knn, rows: Integers, lengths: Vector, k: int, count: int) -> Grid:
    def result(place: int) -> tuple[list[Cell], bool]:
        return [Cell(brief(lengths[place]), soft=place >= k)], place < k

    return _grid(problem, "Nearest first", rows, [DISTANCE], result, count=count)


def vote_bars(problem: Knn, neighbours: Neighbours) -> Bars:
    votes = votes_of(problem, neighbours)
    bars = [
        Bar(label, float(votes[code]), code, class_key(code), strong=code == votes.argmax())
        for code, label in enumerate(problem.target.labels)
    ]
    return Bars("votes", "Votes", bars, len(neighbours.rows))


def score_bars(problem: Knn, tried: Sequence[TryK], k: int) -> Bars:
    """Those beyond `k` are still to come."""
    bars = [Bar(f"k = {step.k}", step.error if step.k <= k else None, lit=step.k == k) for step in tried]
    return Bars("scores", f"{error_name(problem)} for each k", bars, max(step.error for step in tried))
