"""A distance between two points as working: in symbols, and with the numbers put in."""

from typing import Any

import numpy as np

from app.algorithms.shared.narration import input_legend
from app.arrays import Vector
from app.modelling.distances import Metric
from app.modelling.problem import Problem
from app.scene.arithmetic import Absolute, Elided, Expression, Root, Square, Symbol, long_total, term, total
from app.scene.story import Formula


def summed_gaps(point: Vector, other: Vector, metric: Metric) -> Expression:
    """The whole of a city-block distance, or what stands under the root of a straight one."""
    if metric == "manhattan":
        return long_total(np.abs(point - other), lambda j: Absolute(term(point[j]) - other[j]))
    return long_total(np.square(point - other), lambda j: Square(term(point[j]) - other[j]))


def distance_between(point: Vector, other: Vector, metric: Metric) -> Expression:
    gaps = summed_gaps(point, other, metric)
    return gaps if metric == "manhattan" else Root(gaps)


def distance_formula(problem: Problem[Any], metric: Metric, symbol: str, meaning: str) -> Formula:
    """From x to the point that `symbol` stands for, which the legend calls `meaning`."""
    manhattan, count = metric == "manhattan", len(problem.inputs)
    gaps = [(Absolute if manhattan else Square)(Symbol("x", j) - Symbol(symbol, j)) for j in "12"[:count]]
    summed = total([*gaps, Elided()] if count > 2 else gaps)
    return Formula("distance", summed if manhattan else Root(summed), f"{input_legend(problem)}; {symbol} is {meaning}")
