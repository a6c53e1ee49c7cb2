"""Distances between rows and centres. Points come as columns: `points[j]` holds feature j of every row."""

from typing import Literal

import numpy as np

from app.arrays import Integers, Matrix, Vector, ties_for_lowest

Metric = Literal["euclidean", "manhattan"]
BLOCK_CELLS = 60_000  # a block this size stays in the processor's cache
FEW_CELLS = 6_000
DOUBT = 1e-8


def distances(points: Matrix, centres: Matrix, metric: Metric = "euclidean") -> Matrix:
    """A row for each centre and a column for each point, straight from the definition."""
    width = max(BLOCK_CELLS // centres.size, 16)
    if points.shape[1] > width:
        blocks = range(0, points.shape[1], width)
        return np.hstack([distances(points[:, start : start + width], centres, metric) for start in blocks])
    gaps = points - centres[:, :, None]
    lengths: Matrix = np.abs(gaps).sum(axis=1) if metric == "manhattan" else np.sqrt((gaps * gaps).sum(axis=1))
    return lengths


def nearest(points: Matrix, centres: Matrix, metric: Metric = "euclidean") -> tuple[Integers, Vector]:
    """Each point's nearest centre (the first, in a tie), and at least how much farther the next nearest is."""
    count = points.shape[1]
    if count * centres.size <= FEW_CELLS:
        return _by_definition(points, centres, metric)[0], np.zeros(count)
    width = max(BLOCK_CELLS // len(centres), 256)
    find = _by_products if metric == "euclidean" else _by_definition
    found = [find(points[:, start : start + width], centres, metric) for start in range(0, count, width)]
    return np.concatenate([labels for labels, _ in found]), np.concatenate([leads for _, leads in found])


def _by_definition(points: Matrix, centres: Matrix, metric: Metric) -> tuple[Integers, Vector]:
    lengths = distances(points, centres, metric)
    labels = ties_for_lowest(lengths).argmax(axis=0)
    least = lengths.min(axis=0) * (1 + DOUBT)
    lengths[labels, np.arange(len(labels))] = np.inf
    return labels, lengths.min(axis=0) - least


def _by_products(points: Matrix, centres: Matrix, metric: Metric) -> tuple[Integers, Vector]:
    """|x − c|² = |x|² − 2 x·c + |c|² is one matrix product, but loses digits: close calls go to the definition."""
    centre_squares = (centres * centres).sum(axis=1)
    point_squares = np.einsum("ij,ij->j", points, points)
    scores = (-2 * centres) @ points
    scores += centre_squares[:, None]
    least = scores.min(axis=0)
    is_least = (scores == least).view(np.uint8)
    labels = (is_least * np.arange(len(centres), dtype=np.uint16)[:, None]).max(axis=0).astype(np.intp)
    scores[labels, np.arange(len(labels))] = np.inf
    doubt = DOUBT * (point_squares + centre_squares.max())
    leads = np.sqrt(np.maximum(scores.min(axis=0) + point_squares - doubt, 0)) - np.sqrt(least + point_squares + doubt)
    if len(close := np.flatnonzero(~(leads > 0))):
        labels[close], leads[close] = _by_definition(points[:, close], centres, metric)
    return labels, leads
