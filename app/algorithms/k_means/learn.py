"""Lloyd's k-means: choose centroids, then assign and update until no row changes cluster."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from app.algorithms.k_means.anomalies import farthest_rows
from app.algorithms.k_means.clusters import Clusters
from app.algorithms.k_means.model import Clustered
from app.algorithms.k_means.starts import TOO_CLOSE, check_k, drawn_start, given_start
from app.algorithms.k_means.steps import Assign, KMeans, Repair, Start, Update
from app.arrays import TOLERANCE, Matrix, first_highest
from app.errors import Refusal
from app.modelling.sample import sample_of, sample_rows
from app.trace.step import Step, Stopped
from app.words import counted

MOST_TRIES = 10
TRY_BUDGET = 600_000  # rows × inputs × clusters × tries
WORK_BUDGET = 6e9  # rows × inputs × clusters × iterations; a city-block distance counts as eight


def learn(problem: KMeans) -> Iterator[Step]:
    settings = problem.settings
    check_k(problem)
    if settings.centroids:
        start = given_start(problem, settings.centroids)
    elif settings.seed is None:
        start, _ = best_start(problem, settings.init)
    else:
        start = drawn_start(problem, settings.init, settings.seed)
    yield start
    yield from iterate(problem, start.centroids, settings.anomalies)


def iterate(problem: KMeans, centroids: Matrix, anomalies: int = 0) -> Iterator[Step]:
    clusters = Clusters(problem.matrix, centroids, problem.settings.distance)
    iteration, moved, last = 1, problem.row_count, _last_iteration(problem)
    yield Assign(iteration, centroids, None, clusters.sizes, moved, error := clusters.squared_error(centroids))
    seen = {centroids.tobytes()}

    while True:
        move: Repair | Update
        if not clusters.sizes.all():
            move = _repair(problem, clusters, centroids, iteration)
        elif stopped := _reason_to_stop(moved, iteration, last, repeated=len(seen) < iteration):
            farthest = farthest_rows(problem, clusters.labels, centroids, anomalies) if anomalies else ()
            yield Clustered(stopped, iteration, centroids, clusters.sizes, error, farthest)
            return
        else:
            iteration += 1
            means = clusters.means()
            move = Update(iteration, means, centroids, clusters.sizes, clusters.squared_error(means))
            seen.add(means.tobytes())
        yield move
        centroids = move.centroids
        moved = clusters.assign(centroids)
        error = clusters.squared_error(centroids)
        yield Assign(iteration, centroids, move.grouped_by, clusters.sizes, moved, error)


def best_start(problem: KMeans, init: str) -> tuple[Start, Clustered | None]:
    """Of the first few seeds, the one that ends with the least error. A large table tries them on a sample."""
    sample, best = sample_of(problem), None
    for seed in range(tries(problem)):
        start = drawn_start(problem, init, seed)
        with suppress(Refusal):  # a sample may have too few distinct points
            *_, end = iterate(sample, start.centroids)
            if isinstance(end, Clustered) and (best is None or end.error < best[1].error * (1 - TOLERANCE)):
                best = start, end
    return best or (drawn_start(problem, init, 0), None)


def tries(problem: KMeans) -> int:
    work = len(sample_rows(problem)) * len(problem.inputs) * problem.settings.clusters
    return min(MOST_TRIES, max(TRY_BUDGET // work, 1))


def _repair(problem: KMeans, clusters: Clusters, centroids: Matrix, iteration: int) -> Repair:
    empty = int(np.argmin(clusters.sizes))
    gaps = clusters.squared_gaps(centroids)
    if not gaps.max():
        raise Refusal(TOO_CLOSE, "k")
    row = first_highest(gaps, gaps.max())
    repaired = centroids.copy()
    repaired[empty] = problem.matrix[row]
    return Repair(iteration, empty, row, float(gaps[row]), repaired, centroids)


def _last_iteration(problem: KMeans) -> int:
    settings = problem.settings
    work = problem.matrix.size * settings.clusters * (8 if settings.distance == "manhattan" else 1)
    return min(settings.max_iterations, max(int(WORK_BUDGET / work), 2))


def _reason_to_stop(moved: int, iteration: int, last: int, repeated: bool) -> Stopped | None:
    if not moved:
        return Stopped("converged", f"No row changed cluster in iteration {iteration}, so nothing would move again.")
    if repeated:
        return Stopped("cycling", "The centroids came back to where they had been, so they would go round for ever.")
    if iteration == last:
        limit = counted(iteration, "iteration")
        return Stopped(
            "limit", f"The run stopped at its limit of {limit}, before an assignment left every row in place."
        )
    return None
