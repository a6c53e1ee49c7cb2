"""Each step of training naive Bayes as figures: the rows that are counted, beside what is learned from them."""

import math

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.naive_bayes.draw_prediction import draw_prediction
from app.algorithms.naive_bayes.figures import curves, fractions, lanes, plane, table, top_of
from app.algorithms.naive_bayes.model import Trained, classifier, training_answers
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import (
    Addend,
    Bayes,
    Bells,
    Conditional,
    Counts,
    Mean,
    Prior,
    Priors,
    Tally,
    Variance,
    members,
    rows_with,
)
from app.algorithms.naive_bayes.working import fraction_text, rows_of, value_name
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.plots import View
from app.arrays import Integers
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Halos, Segment, Spotlight
from app.scene.figures.plane import Layer
from app.scene.layout import Layout, Wide, above, beside
from app.scene.marks import class_key, row_key
from app.scene.numbers import brief
from app.trace.step import Step

MOST_BARS = 60


def draw(moment: Moment[NaiveBayesSettings]) -> Layout:
    if moment.query:
        return draw_prediction(moment)
    problem, (top, *below) = moment.problem, moment.lineage
    detail = below[0] if below else None
    match top:
        case Priors():
            return _priors(problem, top, detail, moment.step)
        case Counts():
            return _counts(problem, top, detail, moment.step)
        case Bells():
            return _bells(problem, top, detail, moment.step)
        case Trained():
            return _trained(moment)
    rows = table(problem, "The training rows")
    return beside((plane(moment, None), 1.3), (Wide(rows), 1)) if moment.axes else rows


def _counted(problem: Bayes, rows: Integers, step: Step, feature: int | None, code: int) -> Grid:
    """The rows of a count, or as many as it has reached."""
    if isinstance(step, Tally):
        return table(problem, f"Counted so far: {step.count:,}", rows[: step.count], feature, code, step.row)
    among = "" if feature is None else f" of the {len(members(problem)[code]):,}"
    return table(problem, f"{rows_of(class_name(problem, code))}: {len(rows):,}{among}", rows, feature, code)


def _priors(problem: Bayes, priors: Priors, detail: Step | None, step: Step) -> Layout:
    rows, at = table(problem, "The training rows"), None
    if isinstance(detail, Prior):
        at = detail.of_class
        rows = _counted(problem, members(problem)[at], step, None, at)
    last = len(priors.counts) if at is None else at - isinstance(step, Tally)
    bars = [
        Bar(label, float(priors.priors[code]) if code <= last else None, code, class_key(code), code == at)
        for code, label in enumerate(problem.target.labels)
    ]
    return beside((rows, 1.3), (Bars("priors", "Priors", bars, 1), 1))


def _counts(problem: Bayes, counts: Counts, detail: Step | None, step: Step) -> Layout:
    classes, known, at = len(counts.counts), counts.probabilities.size, None
    rows = table(problem, "The training rows", feature=counts.feature)
    if isinstance(detail, Conditional):
        at = detail.category, detail.of_class
        known = detail.category * classes + detail.of_class + (step is detail)
        rows = _counted(problem, rows_with(problem, counts.feature, *at), step, counts.feature, detail.of_class)
    first = (at[0] * classes + at[1]) // MOST_BARS * MOST_BARS if at else 0
    bars = []
    for index in range(first, min(first + MOST_BARS, counts.probabilities.size)):
        category, code = divmod(index, classes)
        label = f"{value_name(problem, counts.feature, category)} | {problem.target.labels[code]}"
        value = float(counts.probabilities[code, category]) if index < known else None
        bars.append(Bar(label, value, code, class_key(code), (category, code) == at))
    grid = fractions(problem, counts, problem.settings.added, at, known)
    chances = Wide(Bars("chances", "P(category | class)", bars, 1))
    return beside((rows, 1.15), (above((grid, 1 if grid.row_count <= 4 else 2), (chances, 1.7)), 1))


def _bells(problem: Bayes, bells: Bells, detail: Step | None, step: Step) -> Layout:
    if not isinstance(detail, Mean | Variance):
        rows = table(problem, "The training rows", feature=bells.feature)
        return beside((curves(problem, bells, len(bells.means)), 1.6), (Wide(rows), 1))
    code, mean, top = detail.of_class, detail.mean, top_of(bells)
    is_complete = isinstance(step, Variance)
    over: list[Layer] = []
    if isinstance(detail, Variance) or step is detail:
        over.append(Segment((mean, 0), (mean, top), code, f"mean {brief(mean)}"))
    lit, focus = members(problem)[code], None
    if isinstance(step, Addend):
        at = float(problem.features[bells.feature].values[step.row]), float(lanes(bells, np.array([code]))[0])
        if isinstance(detail, Variance):
            over.append(Segment((mean, at[1]), at, code, strong=True))
        over.append(Spotlight(at, code, problem.row_name(step.row), row_key(step.row), radius=11))
        lit, focus = np.array([step.row]), step.row
    elif isinstance(step, Variance) and step.variance:
        deviation = math.sqrt(step.variance)
        height = math.exp(bells.log_likelihoods(np.array([mean + deviation]))[code, 0])
        over.append(Segment((mean, height), (mean + deviation, height), code, brief(deviation), strong=True))
    rows = table(problem, f"The {rows_of(class_name(problem, code))}", lit, bells.feature, code, focus)
    return beside((curves(problem, bells, code + is_complete, code, over), 1.6), (Wide(rows), 1))


def _trained(moment: Moment[NaiveBayesSettings]) -> Layout:
    problem, answers = moment.problem, training_answers(moment.problem, moment.steps)
    wrong = np.flatnonzero(answers != problem.target.codes)
    rows = table(problem, "Mistakes are lit" if len(wrong) else "No mistakes", wrong, answers=answers)
    if not moment.axes:
        return beside((_all_fractions(moment), 1), (Wide(rows), 1.1))
    view = View(moment)
    halos = Halos(*view.places(np.intersect1d(wrong, view.rows)[:200]), view.radius * 2)
    return beside((plane(moment, np.full(len(problem.features), np.nan), [halos]), 1.5), (Wide(rows), 1))


def _all_fractions(moment: Moment[NaiveBayesSettings]) -> Grid:
    """With only categories, the whole model is one table."""
    problem, model = moment.problem, classifier(moment.problem, moment.steps)
    labels, priors = problem.target.labels, model.priors
    pairs = [(each, n) for each in model.features if isinstance(each, Counts) for n in range(len(each.counts[0]))]

    def line(index: int) -> Row:
        if not index:
            shares = (Cell(f"{count:,}/{priors.rows:,}", code) for code, count in enumerate(priors.counts))
            return Row([Cell("Prior", soft=True), Cell(""), *shares])
        counts, category = pairs[index - 1]
        name = Cell("" if category else problem.features[counts.feature].name, soft=True)
        cells = (Cell(fraction_text(counts, category, n, problem.settings.added), n) for n in range(len(labels)))
        return Row([name, Cell(value_name(problem, counts.feature, category)), *cells])

    headings = [Heading("Feature", needed=True), Heading("Category", needed=True)]
    headings += [Heading(label, True, code) for code, label in enumerate(labels)]
    return Grid("model", "All that was learned", headings, len(pairs) + 1, line)
