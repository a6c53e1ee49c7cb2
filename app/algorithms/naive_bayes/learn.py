"""Naive Bayes: count the classes, then describe each feature within each class, one feature at a time."""

from collections.abc import Iterator

import numpy as np

from app.algorithms.naive_bayes.model import Trained
from app.algorithms.naive_bayes.steps import Bayes, Bells, Counts, Priors, members, shares
from app.arrays import mean_of
from app.errors import TooLarge
from app.trace.step import Step, Stopped
from app.words import quoted

MOST_FRACTIONS = 10_000  # categories × classes, for one feature
STAND_IN_SHARE = 1e-9  # of the feature's variance over all rows


def learn(problem: Bayes) -> Iterator[Step]:
    check(problem)
    sizes = np.bincount(problem.target.codes)
    yield Priors(sizes, problem.row_count, sizes / problem.row_count)
    for index, feature in enumerate(problem.features):
        yield _bells(problem, index) if feature.numeric else _counts(problem, index)
    yield Trained(Stopped("finished", "One pass over the features is all the training there is."))


def _counts(problem: Bayes, index: int) -> Counts:
    feature = problem.features[index]
    categories = feature.values.astype(np.intp)
    counts = np.array([np.bincount(categories[rows], minlength=len(feature.code_of)) for rows in members(problem)])
    return Counts(index, counts.tolist(), shares(counts, problem.settings.added))


def _bells(problem: Bayes, index: int) -> Bells:
    values = problem.features[index].values
    means, variances = [], []
    for rows in members(problem):
        own = values[rows]
        means.append(mean_of(own))
        variances.append(np.square(own - means[-1]).sum() / problem.settings.divisor(len(own)))
    overall = float(np.square(values - mean_of(values)).mean())
    return Bells(index, np.array(means), np.array(variances), STAND_IN_SHARE * overall)


def check(problem: Bayes) -> None:
    target = problem.target
    for feature in problem.features:
        if (fractions := len(feature.code_of) * len(target.classes)) > MOST_FRACTIONS:
            raise TooLarge(
                f"{quoted(feature.name)} has so many categories that it would need {fractions:,} fractions, "
                f"and the limit is {MOST_FRACTIONS:,}. Leave it out.",
                "features",
            )
