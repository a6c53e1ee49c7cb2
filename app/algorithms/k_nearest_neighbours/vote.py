"""What neighbours decide: a class by their vote, or a number by their mean."""

from dataclasses import dataclass

import numpy as np

from app.algorithms.k_nearest_neighbours.settings import Knn
from app.arrays import TOLERANCE, Integers, Vector
from app.modelling.distances import distances
from app.modelling.problem import Target

MOST_TIED_KEPT = 8


@dataclass(frozen=True)
class Tie:
    """Rows that are equally near, with too few places left for them all."""

    place: int  # the first that they share, counting from 1
    count: int
    rows: tuple[int, ...]  # the first few


@dataclass(frozen=True, eq=False)
class Neighbours:
    rows: Integers  # nearest first
    distances: Vector
    tie: Tie | None


def distances_from(problem: Knn, point: Vector) -> Vector:
    lengths: Vector = distances(problem.matrix.T, point[None], problem.settings.distance)[0]
    return lengths


def neighbours_among(lengths: Vector, rows: Integers) -> Neighbours:
    """`rows` are the nearest, by `lengths` to every row."""
    last = lengths[rows[-1]]
    is_level = np.abs(lengths - last) <= TOLERANCE * last
    tied, placed = np.flatnonzero(is_level), int(is_level[rows].sum())
    tie = Tie(len(rows) - placed + 1, len(tied), tuple(tied[:MOST_TIED_KEPT].tolist()))
    return Neighbours(rows, lengths[rows], tie if len(tied) > placed else None)


def count_votes(target: Target, neighbours: Integers) -> Integers:
    """From a row of neighbours for each point, a row of votes with a column for each class."""
    points, classes = len(neighbours), len(target.classes)
    ballots = target.codes[neighbours] + classes * np.arange(points)[:, None]
    return np.bincount(ballots.ravel(), minlength=points * classes).reshape(points, classes)


def decide(target: Target, neighbours: Integers) -> Vector:
    """For each point, the class with the most votes (the first, in a tie), or the mean."""
    if target.classes:
        winners: Vector = count_votes(target, neighbours).argmax(axis=1).astype(float)
        return winners
    values = target.values[neighbours]
    first = values[:, 0]
    return _tidied(first + (values - first[:, None]).mean(axis=1), first)


def misses(target: Target, rows: Integers, decided: Vector) -> Vector:
    """How far each answer is from its row's own value. For a class, only 0 means anything: it is right."""
    return _tidied(decided - target.values[rows], decided)


def _tidied(values: Vector, sizes: Vector) -> Vector:
    """As on paper, numbers that cancel leave 0."""
    return np.where(np.abs(values) > 1e-14 * np.abs(sizes), values, 0.0)
