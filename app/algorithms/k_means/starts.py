"""Where the centroids begin: given, on random rows, or spread out by k-means++."""

import numpy as np

from app.algorithms.k_means.steps import KMeans, Start, squared_distance_to_nearest
from app.arrays import Matrix, random_stream
from app.errors import Refusal, TooLarge
from app.words import counted, listed

TOO_CLOSE = "The rows lie too close together to tell that many clusters apart. Choose a smaller k."


def check_k(problem: KMeans) -> None:
    k = problem.settings.clusters
    if k > problem.limits.max_k:
        raise TooLarge(f"k can be at most {problem.limits.max_k}. Choose fewer clusters.", "k")
    if (distinct := _distinct_points(problem.matrix, k)) < k:
        there = "is only 1 distinct point" if distinct == 1 else f"are only {distinct} distinct points"
        raise Refusal(f"There {there} in these rows, too few for {k} clusters. Choose k up to {distinct}.", "k")


def drawn_start(problem: KMeans, init: str, seed: int) -> Start:
    random = random_stream(seed)
    weights = np.ones(problem.row_count)
    rows: list[int] = []
    probabilities: list[float] = []
    for _ in range(problem.settings.clusters):
        running = weights.cumsum()
        if not running[-1]:
            raise Refusal(TOO_CLOSE, "k")
        row = int(running.searchsorted(random.random_sample() * running[-1], side="right"))
        probabilities.append(float(weights[row] / running[-1]))
        if init == "k-means++":
            squares = squared_distance_to_nearest(problem, problem.matrix[[row]])
            weights = np.minimum(weights, squares) if rows else squares
        else:
            alike = np.flatnonzero(problem.matrix[:, 0] == problem.matrix[row, 0])
            weights[alike[(problem.matrix[alike] == problem.matrix[row]).all(axis=1)]] = 0
        rows.append(row)
    return Start(problem.matrix[rows], tuple(rows), tuple(probabilities), seed)


def _distinct_points(matrix: Matrix, enough: int) -> int:
    seen: set[tuple[float, ...]] = set()
    for start in range(0, len(matrix), 200):
        seen.update(map(tuple, matrix[start : start + 200].tolist()))
        if len(seen) >= enough:
            break
    return len(seen)


def given_start(problem: KMeans, centroids: list[list[float]]) -> Start:
    k, names = problem.settings.clusters, [column.name for column in problem.inputs]
    if len(centroids) != k:
        given = counted(len(centroids), "starting centroid")
        raise Refusal(
            f"k is {k}, but there {'is' if len(centroids) == 1 else 'are'} {given}. Make them agree.", "centroids"
        )
    if any(len(centroid) != len(names) for centroid in centroids):
        raise Refusal(f"Each centroid needs {counted(len(names), 'number')}: {listed(names)}.", "centroids")
    return Start((np.array(centroids) - problem.centres) / problem.spreads)
