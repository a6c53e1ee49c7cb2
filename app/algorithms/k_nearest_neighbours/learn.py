"""k-nearest neighbours: remember the rows. There is no more to learn, so the rest shows what k does."""

from collections.abc import Iterator

import numpy as np

from app.algorithms.k_nearest_neighbours.model import Ready
from app.algorithms.k_nearest_neighbours.settings import Knn, chosen_k
from app.algorithms.k_nearest_neighbours.steps import Remember, TryK, left_out_misses, totals
from app.errors import Refusal, TooLarge
from app.trace.step import Step, Stopped
from app.words import counted

MOST_TRIED = 12


def learn(problem: Knn) -> Iterator[Step]:
    k = _checked_k(problem)
    yield Remember(problem.row_count, len(problem.inputs))
    for tried in ks_up_to(k):
        misses = left_out_misses(problem, tried)
        yield TryK(tried, len(misses), *totals(problem, misses))
    yield Ready(
        Stopped("finished", "The remembered rows are the whole model. Its work begins when a new row comes."), k
    )


def ks_up_to(k: int) -> list[int]:
    """Every k, or a few that lie closest together among the small ones, where one more neighbour matters most."""
    if k <= MOST_TRIED:
        return list(range(1, k + 1))
    return sorted({max(place, round(each)) for place, each in enumerate(np.geomspace(1, k, MOST_TRIED).tolist(), 1)})


def _checked_k(problem: Knn) -> int:
    k, most = chosen_k(problem), problem.limits.max_k
    if k > problem.row_count and problem.row_count <= most:
        rows = counted(problem.row_count, "row")
        raise Refusal(f"With {rows} to remember, k can be at most {problem.row_count}. Choose fewer neighbours.", "k")
    if k > most:
        raise TooLarge(f"k can be at most {most}. Choose fewer neighbours.", "k")
    return k
