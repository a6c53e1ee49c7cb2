"""The names and the arithmetic that training, predicting and the figures all write in the same way."""

import math

import numpy as np

from app.algorithms.naive_bayes.model import Classifier
from app.algorithms.naive_bayes.prediction import Weighing
from app.algorithms.naive_bayes.steps import Bayes, Counts
from app.algorithms.shared.cells import short_datum
from app.algorithms.shared.narration import class_name
from app.scene.arithmetic import Elided, Expression, Ln, long_total, ratio, term
from app.scene.marks import class_key
from app.scene.numbers import OpenProbability, brief, datum
from app.scene.story import Line
from app.words import counted, quoted, shortened

MOST_FACTORS = 4


def class_line(problem: Bayes, code: int, expression: Expression, value: float, chosen: bool = False) -> Line:
    return Line(class_name(problem, code), expression, value, tone=code, key=class_key(code), chosen=chosen)


def get_posteriors(weighing: Weighing) -> list[float]:
    """Return each class's posterior. Only a zero count makes one exactly 0 or 1; the others are open."""
    is_possible = np.isfinite(weighing.deciding)
    return [
        OpenProbability(posterior) if possible and is_possible.sum() > 1 else float(posterior)
        for posterior, possible in zip(weighing.probabilities, is_possible, strict=True)
    ]


def feature_name(problem: Bayes, feature: int) -> str:
    return shortened(problem.features[feature].name, 24)


def value_name(problem: Bayes, feature: int, value: float) -> str:
    categories = problem.features[feature].categories
    return shortened(categories[int(value)], 24) if categories else short_datum(float(value))


def rows_of(whose: str, count: int | None = None) -> str:
    """The class is quoted, or one called no would give "4 no rows"."""
    return f"{quoted(whose)} rows" if count is None else counted(count, f"{quoted(whose)} row")


def given(value: str, whose: str) -> str:
    """P(Red | Yes), which a line never breaks at the bar."""
    return f"P({value}\u00a0|\u00a0{whose})"


def parts(counts: Counts, category: int, code: int, added: float) -> tuple[float, float]:
    """The top and bottom of P(category | class)."""
    own = counts.counts[code]
    return own[category] + added, sum(own) + added * len(own)


def fraction_text(counts: Counts, category: int, code: int, added: float) -> str:
    return "/".join(map(datum, parts(counts, category, code, added)))


def fraction_line(label: str, counts: Counts, category: int, code: int, added: float, value: float) -> Line:
    """With smoothing, it shows what is added as well as the fraction that results."""
    own, plain = counts.counts[code], ratio(*parts(counts, category, code, added))
    if not added:
        return Line(label, plain, value, tone=code, key=class_key(code), chosen=True)
    extra = term(len(own)) if added == 1 else term(added) * len(own)
    smoothed = (term(own[category]) + added) / (term(sum(own)) + extra)
    return Line(label, smoothed, value, plain, code, class_key(code), chosen=True)


def factor(model: Classifier, weighing: Weighing, feature: int, code: int) -> Expression:
    """One feature's part of a product, or of a sum of logarithms."""
    learned, log = model.features[feature], float(weighing.log_likelihoods[feature][code])
    if isinstance(learned, Counts):
        fraction = ratio(*parts(learned, int(weighing.point[feature]), code, weighing.added))
        return Ln(fraction) if weighing.in_logs else fraction
    return term(log if weighing.in_logs else math.exp(log))


def factor_text(model: Classifier, weighing: Weighing, feature: int, code: int) -> str:
    learned = model.features[feature]
    if isinstance(learned, Counts) and not weighing.in_logs:
        return fraction_text(learned, int(weighing.point[feature]), code, weighing.added)
    return amount_text(weighing, weighing.log_likelihoods[feature][code])


def amount(weighing: Weighing, log: float) -> float:
    """A number as the working has it: itself, or its logarithm."""
    return float(log) if weighing.in_logs else math.exp(log)


def amount_text(weighing: Weighing, log: float) -> str:
    value = amount(weighing, log)
    return brief(value) if math.isfinite(value) else "ruled out"


def joined(weighing: Weighing, left: Expression, right: Expression) -> Expression:
    return left + right if weighing.in_logs else left * right


def product(model: Classifier, weighing: Weighing, code: int, count: int) -> Expression:
    """The first `count` factors. A long product shows its first and its last."""
    used = weighing.used[:count]
    logs = np.array([weighing.log_likelihoods[feature][code] for feature in used])
    if weighing.in_logs:
        return long_total(logs, lambda index: factor(model, weighing, used[index], code), most=3)
    shown = [factor(model, weighing, each, code) for each in (used if count <= MOST_FACTORS else [used[0], used[-1]])]
    if count > MOST_FACTORS:
        omitted = math.exp(min(logs[1:-1].sum(), 700))
        shown.insert(1, Elided(omitted, range(1, count - 1), lambda i: factor(model, weighing, used[i], code), "×"))
    result, *rest = shown or [term(1)]
    for each in rest:
        result *= each
    return result


def prior(model: Classifier, weighing: Weighing, code: int) -> Expression:
    fraction = ratio(int(model.priors.counts[code]), model.priors.rows)
    return Ln(fraction) if weighing.in_logs else fraction
