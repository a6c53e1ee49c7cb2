"""A whole run of naive Bayes at a glance: its timeline, and its tables of fractions, means and variances."""

import math
from itertools import chain

from app.algorithms.entry import Steps
from app.algorithms.naive_bayes.model import classifier
from app.algorithms.naive_bayes.steps import Bayes, Bells, Counts, members
from app.algorithms.naive_bayes.working import feature_name, fraction_text
from app.algorithms.shared.sheets import MOST_ROWS, first_of
from app.scene.numbers import number
from app.scene.story import Sheet
from app.scene.timeline import Timeline


def timeline(problem: Bayes, steps: Steps) -> Timeline:
    return Timeline(["Data", "Priors", *(feature_name(problem, j) for j in range(len(problem.features))), "Done"])


def sheets(problem: Bayes, steps: Steps) -> list[Sheet]:
    model = classifier(problem, steps)
    rows = [
        [label, f"{count:,}/{model.priors.rows:,}", number(prior)]
        for label, count, prior in zip(problem.target.labels, model.priors.counts, model.priors.priors, strict=True)
    ]
    priors = Sheet("Priors", (problem.target.name, "Share of the rows", "Prior"), rows)
    features = (
        _counts(problem, each) if isinstance(each, Counts) else _bells(problem, each) for each in model.features
    )
    return first_of(chain([priors], features), 1 + len(model.features))


def _counts(problem: Bayes, step: Counts) -> Sheet:
    feature, labels, added = problem.features[step.feature], problem.target.labels, problem.settings.added
    rows = [
        [name]
        + [
            f"{fraction_text(step, category, code, added)} ({number(step.probabilities[code, category])})"
            for code in range(len(labels))
        ]
        for category, name in enumerate(list(feature.code_of)[:MOST_ROWS])
    ]
    zeros = frozenset((category, code + 1) for category, code in step.zeros() if category < MOST_ROWS)
    notes = [f"{number(added)} is added to every count."] * bool(added) + ["Zero counts are marked."] * bool(zeros)
    if len(rows) < len(feature.code_of):
        notes.append(f"The first {len(rows)} of {len(feature.code_of):,} categories are shown.")
    header = (feature.name, *(f"Given {label}" for label in labels))
    return Sheet(f"P({feature.name} | {problem.target.name})", header, rows, zeros, " ".join(notes))


def _bells(problem: Bayes, step: Bells) -> Sheet:
    rows = [
        [label, f"{len(own):,}", *map(number, (mean, variance, math.sqrt(variance)))]
        for label, own, mean, variance in zip(
            problem.target.labels, members(problem), step.means, step.variances, strict=True
        )
    ]
    flat = frozenset((code, 3) for code, variance in enumerate(step.variances) if not variance)
    note = f"Variance divides by {'n − 1' if problem.settings.variance == 'sample' else 'n'}."
    if flat:
        note += f" {number(step.stand_in)} stands in for 0." if step.stand_in else " This feature is skipped."
    header = (problem.target.name, "Rows", "Mean", "Variance", "Deviation")
    return Sheet(f"Bell curves of {problem.features[step.feature].name}", header, rows, flat, note)
