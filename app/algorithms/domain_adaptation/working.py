"""The arithmetic of alignment as lines of working."""

import numpy as np

from app.algorithms.domain_adaptation.alignment import Moments, Stage, is_singular
from app.algorithms.domain_adaptation.domains import Domain
from app.algorithms.domain_adaptation.steps import Weigh
from app.algorithms.domain_adaptation.transfer import Score, Transfer
from app.arrays import Vector
from app.scene.arithmetic import Expression, Root, Square, long_total, ratio, term
from app.scene.numbers import number
from app.scene.story import Line
from app.tables.table import Cell
from app.words import shortened

MOST_LINES = 2
STAGE_NAMES = ("As measured", "Means", "Spreads", "Covariances")


def feature_name(transfer: Transfer, feature: int) -> str:
    return shortened(transfer.measured_names[feature], 16)


def said(cell: Cell | list[float]) -> str:
    return "" if cell is None else number(cell) if isinstance(cell, float) else shortened(str(cell), 20)


def result_text(score: Score) -> str:
    return f"typical miss {number(score.value)}" if score.right is None else f"{score.right:,} of {score.rows:,} right"


def score_line(label: str, score: Score, chosen: bool = False) -> Line:
    if score.right is None:
        return Line(label, Root(ratio(score.squared_error or 0, score.rows)), score.value, chosen=chosen)
    return Line(label, ratio(score.right, score.rows), score.value, chosen=chosen)


def _values(transfer: Transfer, domain: Domain, feature: int) -> Vector:
    return transfer.problem.features[transfer.measured[feature]].values[domain.rows]


def _most_terms(values: Vector) -> int:
    """A few short numbers are all written out, to be checked by hand."""
    return len(values) if len(values) <= 6 and all(len(number(value)) <= 4 for value in values) else 3


def mean_line(transfer: Transfer, domain: Domain, moments: Moments, feature: int) -> Line:
    values = _values(transfer, domain, feature)
    summed = long_total(values, lambda row: values[row], _most_terms(values))
    return Line(domain.title, summed / len(values), float(moments.means[feature]))


def deviation_line(transfer: Transfer, domain: Domain, moments: Moments, feature: int) -> Line:
    gaps = _values(transfer, domain, feature) - moments.means[feature]
    squares = long_total(np.square(gaps), lambda row: Square(term(gaps[row])), _most_terms(gaps))
    return Line(domain.title, Root(squares / (len(gaps) - 1)), float(moments.deviations[feature]))


def correlation_line(transfer: Transfer, domain: Domain, moments: Moments, pair: tuple[int, int], value: float) -> Line:
    one, other = (_values(transfer, domain, feature) - moments.means[feature] for feature in pair)
    products = long_total(one * other, lambda row: term(one[row]) * other[row], min(map(_most_terms, (one, other))))
    divisor = term(len(one) - 1) * moments.deviations[pair[0]] * moments.deviations[pair[1]]
    return Line(domain.title, products / divisor, value)


def has_diagonals(transfer: Transfer) -> bool:
    """With two features, mixing is a stretch along each diagonal, which can be worked by hand."""
    alignment = transfer.alignment
    return len(alignment.varying) == 2 and not any(map(is_singular, alignment.correlations))


def weight_lines(transfer: Transfer, step: Weigh) -> tuple[Line, ...]:
    alignment = transfer.alignment
    place = alignment.varying.tolist().index(step.feature)
    if has_diagonals(transfer):
        source, second = (float(each[0, 1]) for each in alignment.correlations)
        own, other = float(step.weights[place]), float(step.weights[1 - place])
        rising, falling = own + other, own - other
        return (
            Line("Rising", Root((term(1) + source) / (term(1) + second)), rising),
            Line("Falling", Root((term(1) - source) / (term(1) - second)), falling),
            Line("Its own", (term(rising) + falling) / 2, own, chosen=True),
            Line("The other", (term(rising) - falling) / 2, other, chosen=True),
        )

    def line(column: int) -> Line:
        into, out = alignment.roots[0][place], alignment.roots[1][:, column]
        label = feature_name(transfer, alignment.varying[column])
        return Line(
            label, long_total(into * out, lambda k: term(into[k]) * out[k], most=3), float(step.weights[column])
        )

    return tuple(map(line, np.argsort(-np.abs(step.weights), kind="stable")[:MOST_LINES].tolist()))


def move_lines(transfer: Transfer, measured: Vector, stage: Stage, features: list[int]) -> tuple[Line, ...]:
    """One row's way from the stage before to this one, in a few of its features."""
    alignment, varying = transfer.alignment, transfer.alignment.varying.tolist()
    before, after = (alignment.moved(measured[None], each)[0] for each in (Stage(stage - 1), stage))
    means, scores = alignment.source.means, alignment.standard_scores(measured[None])[0]

    def move(feature: int) -> Expression:
        if stage == Stage.MEANS:
            return term(before[feature]) + term(alignment.shifts[feature])
        if stage == Stage.SPREADS:
            return term(means[feature]) + (term(before[feature]) - term(means[feature])) * term(
                alignment.factors[feature]
            )
        if feature not in varying:
            return term(before[feature])
        weights = alignment.mixing[varying.index(feature)]
        mixed = long_total(weights * scores, lambda k: term(weights[k]) * scores[k], most=3)
        return term(means[feature]) + term(alignment.source.deviations[feature]) * mixed

    return tuple(Line(feature_name(transfer, each), move(each), float(after[each])) for each in features)
