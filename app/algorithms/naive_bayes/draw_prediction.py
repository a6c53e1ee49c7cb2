"""Each step of a prediction as figures: where the factors come from, the factors so far, and each class's bar."""

import math

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.naive_bayes.figures import curves, fractions, plane, table, top_of
from app.algorithms.naive_bayes.model import Classifier, classifier, weighing_of
from app.algorithms.naive_bayes.prediction import (
    Factor,
    Likelihood,
    Normalise,
    Scores,
    Skip,
    Smooth,
    Verdict,
    Weighing,
    relative,
)
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import Bayes, Bells, Counts, rows_with
from app.algorithms.naive_bayes.working import amount_text, factor_text, get_posteriors, value_name
from app.modelling.steps import Ask
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Ring, Segment
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Layout, Wide, above, beside
from app.scene.marks import class_key
from app.scene.numbers import brief
from app.trace.step import Step
from app.words import shortened

MOST_HEIGHTS = 4


def draw_prediction(moment: Moment[NaiveBayesSettings]) -> Layout:
    assert moment.query
    problem, step, top = moment.problem, moment.step, moment.lineage[0]
    model, weighing = classifier(problem, moment.steps), weighing_of(problem, moment.steps, moment.query)
    code = step.of_class if isinstance(step, Likelihood | Smooth) else None
    learned = model.features[top.feature] if isinstance(top, Factor | Smooth) else None
    factors: Layout = ledger(model, weighing, top, code)
    source: Layout
    if isinstance(top, Smooth) and isinstance(learned, Counts):
        factors = fractions(problem, learned, 1, (top.category, top.of_class), learned.probabilities.size)
    if isinstance(learned, Bells):
        source = _heights(problem, learned, weighing, code)
    elif learned is None and moment.axes:
        source = plane(moment, weighing.point, winner=weighing.winner if isinstance(step, Verdict) else None)
    else:
        source = _rows(problem, weighing, learned, None if isinstance(step, Smooth) else code)
    bars = _bars(problem, weighing, step, code)
    narrow = above((source if moment.axes or code is not None else factors, 2.7), (bars, 1))
    share = 1 if len(problem.target.classes) == 2 else 1.15
    return Wide(beside((source, 1), (above((factors, 2.3), (bars, 1)), share)), narrow)


def _rows(problem: Bayes, weighing: Weighing, counts: Counts | None, code: int | None) -> Grid:
    if counts is None:
        return table(problem, "The training rows")
    feature, category = counts.feature, int(weighing.point[counts.feature])
    rows = np.flatnonzero(problem.features[feature].values == category)
    lit = rows if code is None else rows_with(problem, feature, category, code)
    return table(problem, f"The rows with {value_name(problem, feature, category)}", lit, feature, code)


def _heights(problem: Bayes, bells: Bells, weighing: Weighing, of_class: int | None) -> Plane:
    """The curves, cut at the new row's value."""
    x, logs, top = float(weighing.point[bells.feature]), weighing.log_likelihoods[bells.feature], top_of(bells)
    over: list[Layer] = [Segment((x, 0), (x, top), None, value_name(problem, bells.feature, x))]
    for code in np.argsort(-logs, kind="stable")[:MOST_HEIGHTS].tolist() if of_class is None else [of_class]:
        height = math.exp(logs[code])
        label = brief(height) if height > top / 1000 else ""
        over.append(Ring((x, min(height, top)), f"height-{code}", code, label, class_key(code), radius=4))
    return curves(problem, bells, len(logs), of_class, over, [x])


def ledger(model: Classifier, weighing: Weighing, step: Step, of_class: int | None) -> Grid:
    """A line for each feature, then the product, the prior and the score; filled in as far as the step has come."""
    problem, count = model.problem, len(model.features)
    codes = range(len(problem.target.labels))
    reached = step.feature if isinstance(step, Factor | Skip) else -1
    if isinstance(step, Scores | Normalise | Verdict):
        reached = count + 2
    priors = [f"{size:,}/{model.priors.rows:,}" for size in model.priors.counts]
    if weighing.in_logs:
        priors = [brief(log) for log in weighing.log_priors]
    totals = [
        ("Sum" if weighing.in_logs else "Product", [amount_text(weighing, log) for log in weighing.running[-1]]),
        ("Prior", priors),
        ("Score", [amount_text(weighing, log) for log in weighing.log_scores]),
    ]

    def line(index: int) -> Row:
        if index >= count:
            name, texts = totals[index - count]
        elif index in weighing.skipped:
            name, texts = problem.features[index].name, ["–" for _ in codes]
        else:
            name, texts = problem.features[index].name, [factor_text(model, weighing, index, code) for code in codes]
        cells = [Cell(text * (index <= reached), code if index >= count else None) for code, text in enumerate(texts)]
        lit = index == reached and not isinstance(step, Normalise)
        name = shortened(name, 12) if len(codes) > 2 else name  # sooner than lose a class’s column
        return Row([Cell(name, soft=index in weighing.skipped), *cells], lit=lit)

    headings = [Heading("Feature", needed=True)] + [
        Heading(label, True, code, code == of_class, code == weighing.winner, totals[2][1][code])
        for code, label in enumerate(problem.target.labels)
    ]
    title = "Logarithms of the factors" if weighing.in_logs else "The factors"
    return Grid("factors", title, headings, count + 3, line, max(reached, 0))


def _bars(problem: Bayes, weighing: Weighing, step: Step, of_class: int | None) -> Bars:
    title, logs = "Products so far", weighing.running[0]
    if isinstance(step, Factor | Skip | Likelihood):
        logs = weighing.running[weighing.used_by(step.feature)]
    elif isinstance(step, Scores):
        title, logs = "Scores", weighing.log_scores
    if isinstance(step, Normalise | Verdict):
        title, values, full = "Probabilities", get_posteriors(weighing), 1.0
    elif weighing.in_logs:
        title, values, full = "As a share of the leader", relative(logs).tolist(), 1.0
    else:
        values = np.exp(logs).tolist()
        full = max(values)
    winner = step.winner if isinstance(step, Verdict) else of_class
    begun = not isinstance(step, Ask | Smooth)
    bars = [
        Bar(label, values[code] if begun else None, code, class_key(code), begun and code == winner)
        for code, label in enumerate(problem.target.labels)
    ]
    return Bars("products", title, bars, full)
