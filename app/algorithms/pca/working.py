"""PCA's lines of working."""

import numpy as np

from app.algorithms.pca.analysis import Analysis, Pca, analysis_of
from app.algorithms.pca.steps import Check, Turn, centred_column
from app.arrays import Vector
from app.scene.arithmetic import Expression, Number, Square, long_total, term
from app.scene.marks import row_key
from app.scene.numbers import LONGEST_WHOLE
from app.scene.story import Line
from app.words import shortened

MOST_LINES = 3


def input_name(problem: Pca, index: int) -> str:
    return shortened(problem.inputs[index].name, 24)


def telling(values: Vector, most: int = MOST_LINES) -> list[int]:
    """The inputs with the largest values, in their own order."""
    return sorted(np.argsort(-np.abs(values), kind="stable")[:most].tolist())


def dot(left: Vector, right: Vector) -> Expression:
    """A long one starts with its largest term, and leaves out its zeros."""
    products, used = left * right, np.arange(len(left))
    if len(left) > 4:
        used = np.argsort(-np.abs(products), kind="stable")[: max(int(np.count_nonzero(products)), 1)]
    return long_total(products[used], lambda i: term(left[used[i]]) * right[used[i]], 4 if len(used) < 5 else 3)


def squares(values: Vector, most: int = 5) -> Expression:
    return long_total(np.square(values), lambda i: Square(term(values[i])), most if len(values) <= most else 4)


def mean_line(problem: Pca, index: int) -> Line:
    values = problem.matrix[:, index]
    summed = long_total(values, lambda row: values[row], 5 if len(values) <= 5 else 4)
    return Line(input_name(problem, index), summed / len(values), analysis_of(problem).means[index])


def centring_lines(problem: Pca, point: Vector, centred: Vector) -> tuple[Line, ...]:
    means = analysis_of(problem).means
    return tuple(Line(input_name(problem, i), term(point[i]) - means[i], centred[i]) for i in telling(centred))


def entry_line(problem: Pca, first: int, second: int, label: str) -> Line:
    left, right = centred_column(problem, first), centred_column(problem, second)
    summed = (
        squares(left)
        if first == second
        else long_total(left * right, lambda i: term(left[i]) * right[i], 5 if len(left) <= 5 else 3)
    )
    return Line(label, summed / (problem.row_count - 1), analysis_of(problem).covariance[first, second], chosen=True)


def turn_lines(problem: Pca, step: Turn) -> tuple[Line, ...]:
    analysis = analysis_of(problem)
    scores = analysis.scores(problem.matrix, step.direction[None])[:, 0]
    return (
        Line(problem.row_name(0), dot(problem.matrix[0] - analysis.means, step.direction), scores[0], key=row_key(0)),
        Line("Variance", squares(scores) / (problem.row_count - 1), step.variance, chosen=True),
    )


def check_lines(analysis: Analysis, step: Check) -> tuple[Line, Line]:
    direction, variance = analysis.directions[step.component], analysis.variances[step.component]
    return (
        Line("C × v", dot(analysis.covariance[step.input], direction), step.multiplied),
        Line("λ × v", term(variance) * direction[step.input], step.stretched),
    )


def share_line(analysis: Analysis, first: int, last: int, label: str) -> Line:
    """Of the components from `first` up to but not including `last`."""
    variances = analysis.variances[first:last]
    whole = float(analysis.variances.sum())
    return Line(
        label, long_total(variances, lambda i: variances[i]) / whole, float(variances.sum()) / whole, chosen=True
    )


def score_lines(analysis: Analysis, point: Vector, scores: Vector) -> tuple[Line, ...]:
    return tuple(
        Line(f"Score {index + 1}", dot(point - analysis.means, analysis.directions[index]), score, chosen=True)
        for index, score in enumerate(scores[:MOST_LINES].tolist())
    )


def _mean(value: float) -> Expression:
    """A timestamp keeps its decimals, since what is added to it may be no larger."""
    return Number(float(value), least_digits=13 * (abs(value) >= 1e6))


def rebuilding_lines(problem: Pca, point: Vector, scores: Vector, rebuilt: Vector, error: float) -> tuple[Line, ...]:
    analysis = analysis_of(problem)
    loadings, misses = analysis.directions[: len(scores)].T, analysis.misses(point, scores)
    lines = (
        Line(input_name(problem, i), _mean(analysis.means[i]) + dot(scores, loadings[i]), rebuilt[i])
        for i in telling(rebuilt - analysis.means, 2)
        if rebuilt[i] or abs(analysis.means[i]) < 10**LONGEST_WHOLE  # no printed digits show larger terms cancelling
    )
    return (*lines, Line("Squared error", squares(misses, 4), error, chosen=True))
