"""The weighing of one new row, and the steps that go through it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.algorithms.naive_bayes.steps import Bayes
from app.arrays import Matrix, Vector, first_highest
from app.lazy import cached_property
from app.modelling.steps import Answer
from app.trace.step import Details, Step, state

SMALLEST = 1e-300  # a little further, a computer's numbers lose their digits and then become 0
SkipReason = Literal["blank", "unseen", "constant"]
Logs = list[float | None]  # None is the logarithm of 0


@state
class Smooth(Step):
    """The zero count that made automatic smoothing add one."""

    kind = "smooth"
    feature: int
    category: int
    of_class: int


@state
class Skip(Step):
    kind = "skip"
    feature: int
    reason: SkipReason

    @property
    def changes(self) -> bool:
        return False


@state
class Likelihood(Step):
    kind = "likelihood"
    feature: int
    of_class: int


@state
class Factor(Step):
    """Here and below, plain numbers are None where the working is in logarithms."""

    kind = "factor"
    feature: int
    likelihoods: Vector | None
    products: Vector | None
    log_products: Logs

    def details(self, problem: Bayes) -> Details:
        return Details(len(self.log_products), lambda code: Likelihood(self.feature, code))


@state
class Scores(Step):
    kind = "scores"
    scores: Vector | None
    log_scores: Logs


@state
class Normalise(Step):
    kind = "normalise"
    probabilities: Vector


@state
class Verdict(Answer):
    winner: int
    scores: Vector | None
    log_scores: Logs
    smoothing: float


def relative(logs: Vector) -> Vector:
    """Each number as a share of the largest, from their logarithms."""
    if np.isneginf(logs).all():
        return np.zeros(len(logs))
    sizes = np.exp(logs - logs.max())
    return np.where(sizes < SMALLEST, 0.0, sizes)


def or_priors(log_scores: Matrix, log_priors: Matrix) -> Matrix:
    """Where every class scores 0 the features cannot decide, so the priors do. Classes run along the first axis."""
    return np.where(np.isneginf(log_scores).all(axis=0), log_priors, log_scores)


@dataclass(frozen=True, eq=False)
class Weighing:
    point: Vector  # NaN where a feature is skipped
    skipped: dict[int, SkipReason]
    mended: Smooth | None
    added: float
    log_likelihoods: dict[int, Vector]  # of each feature that is used, by class
    log_priors: Vector

    @cached_property
    def used(self) -> list[int]:
        return list(self.log_likelihoods)

    @cached_property
    def running(self) -> Matrix:
        """The logarithms of the products: a row before any feature, and one after each that is used."""
        return np.cumsum([np.zeros(len(self.log_priors)), *self.log_likelihoods.values()], axis=0)

    @cached_property
    def log_scores(self) -> Vector:
        scores: Vector = self.running[-1] + self.log_priors
        return scores

    @cached_property
    def in_logs(self) -> bool:
        """Whether some number on the way is too extreme to be written plainly."""
        logs = np.vstack([*self.log_likelihoods.values(), self.running, self.log_scores])
        return bool((np.abs(logs[np.isfinite(logs)]) > -math.log(SMALLEST)).any())

    @property
    def all_zero(self) -> bool:
        return bool(np.isneginf(self.log_scores).all())

    @cached_property
    def deciding(self) -> Vector:
        return or_priors(self.log_scores, self.log_priors)

    @cached_property
    def probabilities(self) -> Vector:
        sizes = relative(self.deciding)
        return sizes / float(sizes.sum())

    @cached_property
    def winner(self) -> int:
        return first_highest(self.deciding)

    def used_by(self, feature: int) -> int:
        """How many factors there are, up to and including this feature's."""
        return sum(index <= feature for index in self.used)

    def steps(self, problem: Bayes) -> Iterator[Step]:
        if self.mended:
            yield self.mended
        for feature in range(len(self.point)):
            if feature in self.skipped:
                yield Skip(feature, self.skipped[feature])
            else:
                logs = self.running[self.used_by(feature)]
                yield Factor(feature, self._plain(self.log_likelihoods[feature]), self._plain(logs), _listed(logs))
        scores = self._plain(self.log_scores), _listed(self.log_scores)
        yield Scores(*scores)
        yield Normalise(self.probabilities)
        probabilities = dict(zip(problem.target.labels, self.probabilities.tolist(), strict=True))
        yield Verdict(problem.target.classes[self.winner], probabilities, self.winner, *scores, self.added)

    def _plain(self, logs: Vector) -> Vector | None:
        return None if self.in_logs else np.exp(logs)


def _listed(logs: Vector) -> Logs:
    return [value if math.isfinite(value) else None for value in logs.tolist()]
