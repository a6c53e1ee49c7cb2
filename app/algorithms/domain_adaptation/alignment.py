"""Moving the second domain's rows onto the source's. No label is used here."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from app.arrays import Integers, Matrix, Vector, mean_of
from app.lazy import cached_property

FLAT = 1e-10  # a direction with less than this share of the most variance has none


class Stage(IntEnum):
    """Each includes those before it."""

    RAW = 0
    MEANS = 1
    SPREADS = 2
    COVARIANCES = 3


@dataclass(frozen=True, eq=False)
class Moments:
    """Of one domain's measured features. Sums of squares are divided by n − 1."""

    means: Vector
    deviations: Vector
    covariances: Matrix

    @classmethod
    def of(cls, rows: Matrix) -> Moments:
        means = np.array([mean_of(values) for values in rows.T])
        centred = rows - means
        covariances = centred.T @ centred / (len(rows) - 1)
        return cls(means, np.sqrt(covariances.diagonal()), covariances)

    def correlations(self, among: Integers) -> Matrix:
        deviations = self.deviations[among]
        correlations: Matrix = self.covariances[np.ix_(among, among)] / np.outer(deviations, deviations)
        return correlations


def power(symmetric: Matrix, exponent: float) -> Matrix:
    """Along each of its own directions. Flat ones stay flat, which makes a negative power a pseudo-inverse."""
    variances, directions = np.linalg.eigh(symmetric)
    kept = variances > FLAT * variances[-1]
    raised: Matrix = directions[:, kept] * variances[kept] ** exponent @ directions[:, kept].T
    return raised


def is_singular(symmetric: Matrix) -> bool:
    variances = np.linalg.eigvalsh(symmetric)
    return bool(variances[0] <= FLAT * variances[-1])


@dataclass(frozen=True, eq=False)
class Alignment:
    source: Moments
    second: Moments

    @property
    def shifts(self) -> Vector:
        return self.source.means - self.second.means

    @cached_property
    def factors(self) -> Vector:
        """1 for a feature that is constant in the second domain, since no stretch would spread it."""
        deviations = self.second.deviations
        factors: Vector = np.divide(self.source.deviations, deviations, np.ones(len(deviations)), where=deviations > 0)
        return factors

    @cached_property
    def varying(self) -> Integers:
        """The features that have correlations in both domains."""
        return np.flatnonzero((self.source.deviations > 0) & (self.second.deviations > 0))

    @property
    def stages(self) -> list[Stage]:
        return [stage for stage in Stage if stage < Stage.COVARIANCES or len(self.varying) > 1]

    @cached_property
    def correlations(self) -> tuple[Matrix, Matrix]:
        """The source's and the second domain's."""
        return self.source.correlations(self.varying), self.second.correlations(self.varying)

    @cached_property
    def roots(self) -> tuple[Matrix, Matrix]:
        """What puts the source's correlations in, and what takes the second domain's out."""
        return power(self.correlations[0], 0.5), power(self.correlations[1], -0.5)

    @cached_property
    def mixing(self) -> Matrix:
        """Row i says how much of each standardised feature goes into the new feature i."""
        weights: Matrix = self.roots[0] @ self.roots[1]
        return np.where(np.abs(weights) < 1e-13, 0.0, weights)

    def standard_scores(self, rows: Matrix) -> Matrix:
        """Of rows as they were measured, in the varying features."""
        scores: Matrix = (rows - self.second.means)[:, self.varying] / self.second.deviations[self.varying]
        return scores

    def matrix(self, stage: Stage) -> Matrix:
        """What a row's gaps from the mean are multiplied by, in the data's units."""
        matrix = np.diag(self.factors) if stage >= Stage.SPREADS else np.eye(len(self.factors))
        if stage == Stage.COVARIANCES:
            units = self.source.deviations[self.varying, None] / self.second.deviations[self.varying]
            matrix[np.ix_(self.varying, self.varying)] = self.mixing * units
        return matrix

    def moved(self, rows: Matrix, stage: Stage) -> Matrix:
        """Rows of the second domain, from where they were measured to where a stage leaves them."""
        return self.source.means + (rows - self.second.means) @ self.matrix(stage).T if stage else rows
