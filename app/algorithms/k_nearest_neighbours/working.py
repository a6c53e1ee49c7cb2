"""The arithmetic of k-nearest neighbours as lines of working, and the sentences on its ties."""

import numpy as np

from app.algorithms.k_nearest_neighbours.settings import Knn
from app.algorithms.k_nearest_neighbours.steps import TryK, left_out_misses
from app.algorithms.k_nearest_neighbours.vote import Neighbours, count_votes
from app.algorithms.shared.distance_working import distance_between, distance_formula
from app.algorithms.shared.narration import class_name
from app.arrays import Integers, Vector
from app.scene.arithmetic import Root, Square, long_mean, long_total, ratio, term
from app.scene.marks import class_key, row_key
from app.scene.story import Formula, Line
from app.words import counted, listed, shortened

MOST_LINES = 3
MOST_TERMS = 4
_PLACES = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ", "tenth ")


def short_name(problem: Knn, row: int) -> str:
    return shortened(problem.row_name(row), 18)


def tone_of(problem: Knn, row: int) -> int | None:
    return int(problem.target.codes[row]) if problem.target.classes else None


def row_distance_formula(problem: Knn) -> Formula:
    skips = "; gaps of 0 are skipped" * (len(problem.inputs) > MOST_TERMS)
    return distance_formula(problem, problem.settings.distance, "r", f"the remembered row{skips}")


def distance_line(problem: Knn, point: Vector, row: int, length: float, chosen: bool = False) -> Line:
    """Among many inputs, those where the two agree are left out: most one-hot columns do."""
    other = problem.matrix[row]
    if len(point) > MOST_TERMS and (differs := point != other).any():
        point, other = point[differs], other[differs]
    expression = distance_between(point, other, problem.settings.distance)
    return Line(short_name(problem, row), expression, length, None, tone_of(problem, row), row_key(row), chosen)


def lines_that_fit(problem: Knn) -> int:
    return MOST_LINES if len(problem.inputs) <= 2 and not problem.scaled else 1


def votes_of(problem: Knn, neighbours: Neighbours) -> Integers:
    votes: Integers = count_votes(problem.target, neighbours.rows[None])[0]
    return votes


def vote_lines(problem: Knn, neighbours: Neighbours) -> tuple[Line, ...]:
    """The share of each of the leading classes, the winner first."""
    votes, k = votes_of(problem, neighbours).tolist(), len(neighbours.rows)
    leading = sorted(np.flatnonzero(votes).tolist(), key=lambda code: -votes[code])[:MOST_LINES]
    return tuple(
        Line(class_name(problem, code), ratio(votes[code], k), votes[code] / k, None, code, class_key(code), not place)
        for place, code in enumerate(leading)
    )


def mean_line(problem: Knn, neighbours: Neighbours, mean: float) -> Line:
    values = problem.target.values[neighbours.rows]
    return Line("Mean", long_mean(values, most=5), mean, chosen=True)


def error_name(problem: Knn) -> str:
    return "Rows wrong" if problem.target.classes else "Typical miss"


def score_line(problem: Knn, step: TryK) -> Line:
    if step.right is not None:
        return Line("Share right", ratio(step.right, step.tested), step.score, chosen=True)
    misses = left_out_misses(problem, step.k)
    squares = long_total(np.square(misses), lambda turn: Square(term(misses[turn])), most=3)
    return Line(error_name(problem), Root(squares / step.tested), step.score, chosen=True)


def tested_text(problem: Knn, tested: int) -> str:
    if tested == problem.row_count:
        return f"all {tested:,} rows, each left out in turn"
    return f"a sample of {tested:,} rows, each against the other {problem.row_count - 1:,}"


def distance_tie(problem: Knn, neighbours: Neighbours) -> str:
    if not (tie := neighbours.tie):
        return ""
    who = listed(short_name(problem, row) for row in tie.rows) if tie.count <= 3 else counted(tie.count, "row")
    place = f"{_PLACES[tie.place - 1]}nearest" if tie.place <= len(_PLACES) else f"place {tie.place}"
    placed = neighbours.rows[tie.place - 1 :]
    first = f"the first row, {short_name(problem, placed[0])}" if len(placed) == 1 else f"the first {len(placed)} rows"
    return f"{who} tie for {place}; the tie goes to {first}."


def vote_result(problem: Knn, neighbours: Neighbours) -> str:
    votes, k = votes_of(problem, neighbours), len(neighbours.rows)
    most = int(votes.max())
    leaders = [class_name(problem, code) for code in np.flatnonzero(votes == most).tolist()]
    if len(leaders) > 1:
        who = listed(leaders) if len(leaders) <= 3 else f"{len(leaders)} classes"
        return f"The vote is tied, {most} each for {who}, and goes to the first class."
    if k == 1:
        return f"Its nearest neighbour, {short_name(problem, neighbours.rows[0])}, has the only vote."
    who = f"{most} of the {k}" if most < k else "Both" if k == 2 else f"All {k}"
    return f"{who} neighbours vote for {leaders[0]}."
