"""The priors, fractions and bell curves together, and how they answer. Products are kept as sums of logarithms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.naive_bayes.prediction import SkipReason, Smooth, Weighing, or_priors
from app.algorithms.naive_bayes.steps import Bayes, Bells, Counts, Priors
from app.arrays import Integers, Mask, Matrix, Vector, ties_for_highest
from app.modelling.activations import softmax
from app.modelling.problem import UNSEEN, remembered
from app.modelling.query import Query
from app.modelling.steps import Outcome
from app.tables.table import Cell
from app.trace.step import Step, state


@state
class Trained(Outcome):
    kind = "done"

    def model(self, problem: Bayes, steps: tuple[Step, ...]) -> Classifier:
        return classifier(problem, steps)


@dataclass(frozen=True)
class CategoryModel:
    categories: list[str]
    counts: list[list[int]]  # a row for each class
    probabilities: Matrix


@dataclass(frozen=True)
class NumberModel:
    means: Vector
    variances: Vector
    stand_in: float


@dataclass(frozen=True)
class NaiveBayesModel:
    classes: list[Cell]
    priors: Vector
    features: dict[str, CategoryModel | NumberModel]


@dataclass(frozen=True)
class Classifier:
    problem: Bayes
    priors: Priors
    features: tuple[Counts | Bells, ...]

    @property
    def size(self) -> int:
        """Each class has a prior, a share for each category, and a mean and a variance for each number."""
        return len(self.priors.priors) * (1 + sum(len(each.code_of) or 2 for each in self.problem.features))

    def log_scores(self, matrix: Matrix) -> Matrix:
        """A row for each class and a column for each row given. NaN, or an unseen category, is skipped."""
        log_priors, mended = np.log(self.priors.priors)[:, None], self._meets_zero(matrix)
        logs = np.zeros((len(log_priors), len(matrix)))
        for feature, values in zip(self.features, matrix.T, strict=True):
            logs += self._log_likelihoods(feature, values, mended)
        return or_priors(logs + log_priors, log_priors)

    def predict(self, matrix: Matrix) -> Integers:
        winners: Integers = ties_for_highest(self.log_scores(matrix)).argmax(axis=0)
        return winners

    def probabilities(self, matrix: Matrix) -> Matrix:
        return softmax(self.log_scores(matrix).T)

    def _log_likelihoods(self, feature: Counts | Bells, values: Vector, mended: Mask) -> Matrix:
        """0 for a skipped value, since multiplying by 1 changes nothing."""
        if isinstance(feature, Bells):
            if not feature.stand_in or np.isnan(values).all():
                return np.zeros((len(feature.means), len(values)))
            return np.where(np.isnan(values), 0.0, feature.log_likelihoods(values))
        known = values >= 0
        categories = np.where(known, values, 0).astype(np.intp)
        logs = feature.log_likelihoods(categories, self.problem.settings.added)
        if mended.any():
            logs = np.where(mended, feature.log_likelihoods(categories, 1), logs)
        return np.where(known, logs, 0.0)

    def _meets_zero(self, matrix: Matrix) -> Mask:
        """The rows for which automatic smoothing adds one."""
        meets = np.zeros(len(matrix), dtype=bool)
        for feature in self.features if self.problem.settings.smoothing == "auto" else ():
            if isinstance(feature, Counts):
                meets |= np.isin(matrix[:, feature.feature], np.flatnonzero((feature.probabilities == 0).any(axis=0)))
        return meets

    def weigh(self, query: Query) -> Weighing:
        skipped = {each.feature: reason for each in self.features if (reason := self._skip_reason(each, query))}
        point = query.point.astype(float)
        point[list(skipped)] = np.nan
        used, mended = [each for each in self.features if each.feature not in skipped], self._meets_zero(point[None])
        logs = {each.feature: self._log_likelihoods(each, point[[each.feature]], mended)[:, 0] for each in used}
        zeros = (
            Smooth(each.feature, category, code)
            for each in used
            if isinstance(each, Counts)
            for category, code in each.zeros()
            if category == point[each.feature]
        )
        zero, added = (next(zeros), 1.0) if mended[0] else (None, self.problem.settings.added)
        return Weighing(point, skipped, zero, added, logs, np.log(self.priors.priors))

    def _skip_reason(self, feature: Counts | Bells, query: Query) -> SkipReason | None:
        if query.cells[self.problem.features[feature.feature].name] is None:
            return "blank"
        if isinstance(feature, Counts):
            return "unseen" if query.point[feature.feature] == UNSEEN else None
        return None if feature.stand_in else "constant"

    def answer(self, query: Query) -> Iterator[Step]:
        return self.weigh(query).steps(self.problem)

    def described(self) -> NaiveBayesModel:
        features: dict[str, CategoryModel | NumberModel] = {
            column.name: CategoryModel(list(column.code_of), each.counts, each.probabilities)
            if isinstance(each, Counts)
            else NumberModel(each.means, each.variances, each.stand_in)
            for column, each in zip(self.problem.features, self.features, strict=True)
        }
        return NaiveBayesModel(list(self.problem.target.classes), self.priors.priors, features)


def classifier(problem: Bayes, steps: tuple[Step, ...]) -> Classifier:
    priors = next(step for step in steps if isinstance(step, Priors))
    return Classifier(problem, priors, tuple(step for step in steps if isinstance(step, Counts | Bells)))


@remembered
def weighing_of(problem: Bayes, steps: tuple[Step, ...], query: Query) -> Weighing:
    return classifier(problem, steps).weigh(query)


@remembered
def training_answers(problem: Bayes, steps: tuple[Step, ...]) -> Integers:
    return classifier(problem, steps).predict(problem.matrix)
