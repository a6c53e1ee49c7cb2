"""What naive Bayes records about each feature, and its details down to one row. Positions count from 0."""

import math

import numpy as np

from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.arrays import Integers, Matrix, Vector
from app.modelling.problem import Problem, remembered
from app.trace.step import Details, Step, state

Bayes = Problem[NaiveBayesSettings]
FARTHEST = 1e150  # standard deviations from a mean; the square of more would overflow


@remembered
def members(problem: Bayes) -> list[Integers]:
    """The rows of each class."""
    return [np.flatnonzero(problem.target.codes == code) for code in range(len(problem.target.classes))]


def class_values(problem: Bayes, feature: int, of_class: int) -> Vector:
    values: Vector = problem.features[feature].values[members(problem)[of_class]]
    return values


def rows_with(problem: Bayes, feature: int, category: int, of_class: int) -> Integers:
    rows: Integers = members(problem)[of_class][class_values(problem, feature, of_class) == category]
    return rows


@state
class Tally(Step):
    kind = "tally"
    row: int
    count: int  # so far


def _tallies(rows: Integers) -> Details:
    return Details(len(rows), lambda index: Tally(int(rows[index]), index + 1))


@state
class Prior(Step):
    kind = "prior"
    of_class: int
    count: int
    rows: int
    prior: float

    def details(self, problem: Bayes) -> Details:
        return _tallies(members(problem)[self.of_class])


@state
class Priors(Step):
    kind = "priors"
    counts: Integers
    rows: int
    priors: Vector

    def details(self, problem: Bayes) -> Details:
        return Details(len(self.counts), self.of, nested=True)

    def of(self, code: int) -> Prior:
        return Prior(code, int(self.counts[code]), self.rows, float(self.priors[code]))


@state
class Conditional(Step):
    kind = "conditional"
    feature: int
    category: int
    of_class: int
    count: int
    among: int
    probability: float

    def details(self, problem: Bayes) -> Details:
        return _tallies(rows_with(problem, self.feature, self.category, self.of_class))


@state
class Counts(Step):
    """A feature of categories. Its tables have a row for each class and a column for each category."""

    kind = "counts"
    feature: int
    counts: list[list[int]]
    probabilities: Matrix

    def details(self, problem: Bayes) -> Details:
        classes = len(self.counts)
        return Details(self.probabilities.size, lambda index: self.of(*divmod(index, classes)), nested=True)

    def of(self, category: int, code: int) -> Conditional:
        counts = self.counts[code]
        probability = float(self.probabilities[code, category])
        return Conditional(self.feature, category, code, counts[category], sum(counts), probability)

    def zeros(self) -> list[tuple[int, int]]:
        """Each category and class that never occur together."""
        return [(category, code) for category, code in np.argwhere(np.array(self.counts).T == 0).tolist()]

    def log_likelihoods(self, categories: Integers, added: float) -> Matrix:
        with np.errstate(divide="ignore"):
            logs: Matrix = np.log(shares(np.array(self.counts), added))
        return logs[:, categories]


def shares(counts: Integers, added: float) -> Matrix:
    """P(category | class), after adding to every count."""
    smoothed = counts + added
    result: Matrix = smoothed / smoothed.sum(axis=1, keepdims=True)
    return result


@state
class Addend(Step):
    kind = "addend"
    row: int
    before: float
    amount: float  # the row's value, or its squared distance from the mean
    total: float


def _addends(rows: Integers, amounts: Vector) -> Details:
    totals = np.concatenate([[0], np.cumsum(amounts)])
    return Details(len(rows), lambda i: Addend(int(rows[i]), float(totals[i]), float(amounts[i]), float(totals[i + 1])))


@state
class Mean(Step):
    kind = "mean"
    feature: int
    of_class: int
    total: float
    mean: float

    def details(self, problem: Bayes) -> Details:
        return _addends(members(problem)[self.of_class], class_values(problem, self.feature, self.of_class))


@state
class Variance(Step):
    kind = "variance"
    feature: int
    of_class: int
    mean: float
    total: float
    variance: float

    def details(self, problem: Bayes) -> Details:
        squares = np.square(class_values(problem, self.feature, self.of_class) - self.mean)
        return _addends(members(problem)[self.of_class], squares)


@state
class Bells(Step):
    """A feature of numbers: a bell curve for each class."""

    kind = "bells"
    feature: int
    means: Vector
    variances: Vector
    stand_in: float  # used for a variance of 0. It is 0 itself if the feature never varies, and so is skipped.

    @property
    def widths(self) -> Vector:
        """The variances that the curves have."""
        return np.where(self.variances > 0, self.variances, self.stand_in)

    def details(self, problem: Bayes) -> Details:
        def make(index: int) -> Mean | Variance:
            code, is_variance = divmod(index, 2)
            values, mean = class_values(problem, self.feature, code), float(self.means[code])
            if is_variance:
                squares = float(np.square(values - mean).sum())
                return Variance(self.feature, code, mean, squares, float(self.variances[code]))
            return Mean(self.feature, code, float(np.cumsum(values)[-1]), mean)

        return Details(2 * len(self.means), make, nested=True)

    def log_likelihoods(self, values: Vector) -> Matrix:
        """The logarithm of each class's curve (a row) at each value (a column)."""
        widths = self.widths[:, None]
        distances = np.minimum(np.abs(values - self.means[:, None]) / np.sqrt(widths), FARTHEST)
        logs: Matrix = -(distances * distances + np.log(2 * math.pi * widths)) / 2
        return logs
