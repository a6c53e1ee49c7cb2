"""A fixed sample of a large table, for drawing and for quick trials."""

from dataclasses import replace
from typing import Any

from app.arrays import Integers, sampled
from app.modelling.problem import Problem, S, remembered

SAMPLE_SIZE = 1500


@remembered
def sample_rows(problem: Problem[Any]) -> Integers:
    return sampled(problem.row_count, SAMPLE_SIZE)


def sample_of(problem: Problem[S]) -> Problem[S]:
    return narrowed(problem, sample_rows(problem))


def narrowed(problem: Problem[S], rows: Integers) -> Problem[S]:
    if len(rows) == problem.row_count:
        return problem
    features = tuple(replace(feature, values=feature.values[rows]) for feature in problem.features)
    targets = tuple(replace(target, values=target.values[rows]) for target in problem.targets)
    return replace(problem, rows=problem.rows[rows], features=features, targets=targets)
