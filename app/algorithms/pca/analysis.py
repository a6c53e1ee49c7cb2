"""The arithmetic of PCA: centre, covariance, directions, scores, and back again."""

from dataclasses import dataclass

import numpy as np

from app.algorithms.pca.directions import principal_directions, without_noise
from app.algorithms.pca.settings import PcaSettings
from app.arrays import TOLERANCE, Matrix, Vector, mean_of
from app.lazy import cached_property
from app.modelling.problem import Problem, remembered

Pca = Problem[PcaSettings]
USUAL_SHARE = 0.95


@dataclass(frozen=True, eq=False)
class Analysis:
    means: Vector
    covariance: Matrix
    variances: Vector  # along every direction, kept or not
    directions: Matrix
    asked: int | None

    @cached_property
    def shares(self) -> Vector:
        shares: Vector = self.variances / self.variances.sum()
        return shares

    @cached_property
    def kept(self) -> int:
        return self.asked or int((self.shares.cumsum() >= USUAL_SHARE - TOLERANCE).argmax()) + 1

    @property
    def components(self) -> Matrix:
        return self.directions[: self.kept]

    def share_of_first(self, count: int) -> float:
        return float(self.variances[:count].sum() / self.variances.sum()) if self.variances[count:].any() else 1.0

    def scores(self, points: Matrix, directions: Matrix | None = None) -> Matrix:
        """How far from the mean each point lies along each direction; by default, along the components."""
        centred, along = points - self.means, self.components if directions is None else directions
        return without_noise(centred @ along.T, np.abs(centred) @ np.abs(along.T))

    def offsets(self, scores: Matrix) -> Matrix:
        """From the mean to the rebuilt point, using as many components as there are scores."""
        offsets: Matrix = scores @ self.directions[: scores.shape[-1]]
        return offsets

    def rebuilt(self, scores: Matrix) -> Matrix:
        offsets = self.offsets(scores)
        return without_noise(self.means + offsets, np.abs(offsets))

    def misses(self, points: Matrix, scores: Matrix) -> Matrix:
        """Each point less its rebuilt self. The mean stays out of it, since a timestamp's would drown the rest."""
        centred = points - self.means
        return without_noise(centred - self.offsets(scores), np.abs(centred).max(axis=-1, keepdims=True))


@remembered
def analysis_of(problem: Pca) -> Analysis:
    means = np.array([mean_of(column) for column in problem.matrix.T])
    centred = problem.matrix - means
    covariance = centred.T @ centred / (problem.row_count - 1)
    deviations = np.sqrt(np.diag(covariance))
    covariance = without_noise(covariance, np.outer(deviations, deviations))
    return Analysis(means, covariance, *principal_directions(covariance), problem.settings.components)
