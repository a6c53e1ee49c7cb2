"""The bookkeeping of k-means: which rows each cluster holds, and their running totals."""

import numpy as np

from app.arrays import Integers, Matrix, Vector
from app.modelling.distances import Metric, nearest


class Clusters:
    """Rows grouped by their nearest centroid.

    A row is measured again only once the centroids have moved far enough to change its answer (the triangle
    inequality), and totals are corrected for the rows that change. Late iterations then cost almost nothing.
    """

    def __init__(self, matrix: Matrix, centroids: Matrix, metric: Metric) -> None:
        # Measuring from one of the rows keeps every digit when the data lie far from zero.
        self.origin = matrix[0]
        self.points = matrix.T - self.origin[:, None]
        self.metric = metric
        self.centres = centroids - self.origin
        self.labels, self._leads = nearest(self.points, self.centres, metric)
        self.sizes = np.bincount(self.labels, minlength=len(centroids))
        self._totals = self._totals_of(self.points, self.labels)
        squares = np.einsum("ij,ij->i", self.points, self.points)
        self._squares, self._noise = float(squares.sum()), 1e-13 * np.sqrt(squares / len(matrix))
        self._matrix, self._member = matrix, np.zeros(len(centroids), dtype=np.intp)  # one row of each cluster
        self._member[self.labels] = np.arange(len(matrix))

    def assign(self, centroids: Matrix) -> int:
        """Gives each row to its nearest centroid, and says how many changed cluster."""
        shifts = centroids - self.origin - self.centres
        self.centres = centroids - self.origin
        travel = np.abs(shifts).sum(axis=1) if self.metric == "manhattan" else np.sqrt((shifts * shifts).sum(axis=1))
        self._leads -= (travel + travel.max())[self.labels]
        rows = np.flatnonzero(self._leads <= 0)
        if 2 * len(rows) > len(self.labels):
            labels, self._leads = nearest(self.points, self.centres, self.metric)
        else:
            labels = self.labels.copy()
            labels[rows], self._leads[rows] = nearest(self.points.take(rows, axis=1), self.centres, self.metric)
        moved = np.flatnonzero(labels != self.labels)
        if len(moved):
            points, old, new = self.points.take(moved, axis=1), self.labels[moved], labels[moved]
            self._member[new] = moved
            self._totals += self._totals_of(points, new) - self._totals_of(points, old)
            self.sizes = self.sizes + np.bincount(new, minlength=len(travel)) - np.bincount(old, minlength=len(travel))
        self.labels = labels
        return len(moved)

    def means(self) -> Matrix:
        sizes = self.sizes[:, None]
        means = (self._totals + sizes * self.origin) / sizes
        means[np.abs(means) <= self._noise] = 0
        # The mean of identical rows is that very row, not something 1e-16 away from it.
        members = self._matrix[self._member]
        return np.where(np.abs(means - members) <= self._noise, members, means)

    def squared_error(self, centroids: Matrix) -> float:
        centres = centroids - self.origin
        error = self._squares + float(np.vdot(centres, self.sizes[:, None] * centres - 2 * self._totals))
        # That subtraction cancels when the clusters are tight, so then the rows are added up one by one.
        return error if error > 1e-3 * self._squares else float(self.squared_gaps(centroids).sum())

    def squared_gaps(self, centroids: Matrix) -> Vector:
        """Each row's squared distance to the centroid of its cluster."""
        squares = np.zeros(len(self.labels))
        for values, centres in zip(self.points, (centroids - self.origin).T, strict=True):
            squares += np.square(values - centres.take(self.labels))
        return squares

    def _totals_of(self, points: Matrix, labels: Integers) -> Matrix:
        return np.array([np.bincount(labels, values, len(self.centres)) for values in points], dtype=float).T
