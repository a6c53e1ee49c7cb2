"""How alike two rows are."""

from dataclasses import dataclass

import numpy as np

from app.algorithms.svm.settings import Svm
from app.arrays import Matrix, Vector
from app.errors import Refusal
from app.modelling.problem import remembered

BLOCK_CELLS = 250_000
LARGEST_POWER = 1e100


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    gamma: float
    degree: int
    origin: Vector  # rows are measured from here, which keeps digits when the data lie far from zero

    def between(self, first: Matrix, second: Matrix) -> Matrix:
        first, second = first - self.origin, second - self.origin
        values: Matrix = first @ second.T
        if self.name == "rbf":
            values *= 2
            values -= np.einsum("ij,ij->i", first, first)[:, None]
            values -= np.einsum("ij,ij->i", second, second)
            return np.exp(self.gamma * np.minimum(values, 0, out=values), out=values)
        if self.name == "polynomial":
            base = self.gamma * values + 1
            if np.abs(base).max(initial=0) > LARGEST_POWER ** (1 / self.degree):
                advice = "Standardise the features, or lower gamma or the degree."
                raise Refusal(f"These numbers are too large for a polynomial kernel. {advice}", "kernel")
            values = base.copy()
            for _ in range(self.degree - 1):  # many times quicker than a general power
                values *= base
        return values

    def sums(self, points: Matrix, support: Matrix, pushes: Vector) -> Vector:
        """Σ push × kernel for each point, a block at a time so that the whole table of kernels is never held."""
        if self.name == "linear":
            return (points - self.origin) @ (pushes @ (support - self.origin))
        height = max(BLOCK_CELLS // max(len(support), 1), 64)
        blocks = range(0, len(points), height)
        return np.concatenate([self.between(points[start : start + height], support) @ pushes for start in blocks])


@remembered
def kernel_of(problem: Svm) -> Kernel:
    settings, matrix = problem.settings, problem.matrix
    middle = np.quantile(matrix, 0.5, axis=0, method="lower")
    variance = float((matrix - middle).var(axis=0).sum())
    gamma = 1 / (variance if variance > 1e-200 else 1) if settings.gamma == "auto" else settings.gamma
    # Only the polynomial kernel's answers depend on where zero is.
    return Kernel(settings.kernel, gamma, settings.degree, middle * (settings.kernel != "polynomial"))
