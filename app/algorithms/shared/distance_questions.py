"""Asking about distances, for the algorithms that go by what is nearest."""

import math
from typing import Any

import numpy as np

from app.algorithms.shared.distance_working import distance_between
from app.arrays import Matrix, Vector
from app.modelling.distances import distances
from app.modelling.problem import Problem
from app.scene.arithmetic import Expression, term
from app.scene.question import Blank, Slip
from app.scene.story import Fact

MOST_INPUTS = 4  # more are no longer worked by hand
HOW = {
    "euclidean": "Square the gap in each feature, add the squares, and take the root.",
    "manhattan": "Add up the gaps in each feature, all counted as positive.",
}


def is_workable(problem: Problem[Any]) -> bool:
    return len(problem.inputs) <= MOST_INPUTS


def build_distances(problem: Problem[Any], point: Vector, others: Matrix) -> tuple[Expression, ...]:
    """Return the distance from `point` to each row of `others`: from coordinates if workable, otherwise as given."""
    if is_workable(problem):
        return tuple(distance_between(point, other, problem.settings.distance) for other in others)
    return tuple(map(term, distances(point[:, None], others, problem.settings.distance)[:, 0]))


def metric_fact(problem: Problem[Any]) -> Fact:
    metric = "in a straight line" if problem.settings.distance == "euclidean" else "in city blocks"
    return Fact("Measure", metric + ", on these standardised numbers" * problem.scaled)


def distance_blank(problem: Problem[Any], point: Vector, other: Vector) -> tuple[Blank, ...]:
    distance = distance_between(point, other, problem.settings.distance)
    return (Blank("Distance", distance.evaluate(), distance),)


def distance_slips(problem: Problem[Any], gaps: Vector) -> tuple[Slip, ...]:
    squares, blocks = float(gaps @ gaps), float(np.abs(gaps).sum())
    if problem.settings.distance == "manhattan":
        return (
            Slip((math.sqrt(squares),), "That is the straight-line distance, but this run counts city blocks."),
            Slip((abs(float(gaps.sum())),), "Gaps do not cancel: each counts as positive."),
        )
    return (
        Slip((squares,), "That is the squared distance: its root is still to be taken."),
        Slip((blocks,), "That adds the gaps themselves, which gives the city-block distance."),
    )
