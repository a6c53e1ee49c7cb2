"""Finding the rows nearest to some points. Of rows that are equally near, the first comes first."""

from collections.abc import Callable

import numpy as np

from app.arrays import TOLERANCE, Integers, Mask, Matrix, Vector
from app.modelling.distances import DOUBT, Metric, distances

BLOCK_PAIRS = 200_000


def ranked(lengths: Vector | Matrix) -> Integers:
    """Positions from the nearest to the farthest, for each row of `lengths`."""
    order, rising = np.argsort(lengths, kind="stable"), np.sort(lengths)
    is_new = rising[..., 1:] > rising[..., :-1] * (1 + TOLERANCE)
    # Lengths that only rounding parts share a rank, and then go by position.
    order[..., 1:] += np.cumsum(is_new, axis=-1) * lengths.shape[-1]
    positions: Integers = np.sort(order) % lengths.shape[-1]
    return positions


def nearest_rows(rows: Matrix, points: Matrix, k: int, metric: Metric) -> tuple[Integers, Matrix]:
    """For each point, its k nearest rows in order, and how far away they are."""
    shortlist = _by_products(rows, k) if metric == "euclidean" else _by_definition(rows, k, metric)
    origin, size = np.zeros((1, rows.shape[1])), max(BLOCK_PAIRS // len(rows), 4)
    found, lengths = np.empty((len(points), k), np.intp), np.empty((len(points), k))
    for start in range(0, len(points), size):
        block = points[start : start + size]
        owners, candidates = np.divmod(np.flatnonzero(shortlist(block)), len(rows))
        exact = distances((rows[candidates] - block[owners]).T, origin, metric)[0]
        firsts = np.searchsorted(owners, np.arange(len(block)))
        places = np.arange(len(owners)) - firsts[owners]
        lined_up = np.full((len(block), places.max() + 1), np.inf)
        lined_up[owners, places] = exact
        best = firsts[:, None] + ranked(lined_up)[:, :k]
        found[start : start + size], lengths[start : start + size] = candidates[best], exact[best]
    return found, lengths


def _by_definition(rows: Matrix, k: int, metric: Metric) -> Callable[[Matrix], Mask]:
    columns = np.ascontiguousarray(rows.T)

    def shortlist(points: Matrix) -> Mask:
        lengths = distances(columns, points, metric)
        return lengths <= _kth_least(lengths, k) * (1 + DOUBT)

    return shortlist


def _by_products(rows: Matrix, k: int) -> Callable[[Matrix], Mask]:
    """|r|² − 2 x·r ranks rows as |x − r| does and is one matrix product, but loses digits: so it only shortlists."""
    middle = rows.mean(axis=0)
    columns = (rows - middle).T
    squares = np.einsum("ij,ij->j", columns, columns)

    def shortlist(points: Matrix) -> Mask:
        centred = points - middle
        scores = (-2 * centred) @ columns
        scores += squares
        cut = _kth_least(scores, k)
        # A row near the cut has |r|² of at most about this, so one far-off row does not lengthen every list.
        size = np.abs(cut) + np.square(centred).sum(axis=1, keepdims=True)
        within: Mask = scores <= cut + DOUBT * size
        return within

    return shortlist


def _kth_least(values: Matrix, k: int) -> Matrix:
    return np.partition(values, k - 1, axis=1)[:, k - 1 : k]
