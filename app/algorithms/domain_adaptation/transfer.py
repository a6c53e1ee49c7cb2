"""A learner trained on the source, and the way to it from the second domain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from app.algorithms.domain_adaptation.alignment import Alignment, Moments, Stage
from app.algorithms.domain_adaptation.domains import Domain
from app.algorithms.domain_adaptation.settings import Adaptation
from app.algorithms.fitting import Fit
from app.algorithms.shared.wrapped import learner_inputs
from app.arrays import Integers, Matrix, Vector
from app.errors import Refusal
from app.lazy import cached_property
from app.modelling.problem import remembered
from app.tables.table import Cell


def measured_features(problem: Adaptation) -> list[int]:
    """Those that are aligned. A category, or a column of 0 and 1, means the same in any domain."""
    measured = [index for index, feature in enumerate(problem.features) if feature.numeric and not feature.is_switch]
    if not measured:
        raise Refusal("Only measurements can be aligned, and none of the features is one. Choose some.", "features")
    return measured


@dataclass(frozen=True)
class Score:
    """Over the second domain's labelled rows."""

    rows: int
    right: int | None  # for classes
    squared_error: float | None  # for numbers

    @property
    def value(self) -> float:
        """The share that is right, or the root of the mean squared miss."""
        return ((self.squared_error or 0) / self.rows) ** 0.5 if self.right is None else self.right / self.rows


@dataclass(frozen=True, eq=False)
class Transfer:
    problem: Adaptation
    source: Domain
    second: Domain
    measured: list[int]
    fit: Fit

    @property
    def measured_names(self) -> list[str]:
        return [self.problem.features[index].name for index in self.measured]

    @property
    def sides(self) -> list[tuple[Domain, Moments]]:
        return [(self.source, self.alignment.source), (self.second, self.alignment.second)]

    def measurements(self, rows: Integers) -> Matrix:
        return self.problem.matrix[rows][:, self.measured]

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment(*(Moments.of(self.measurements(domain.rows)) for domain in (self.source, self.second)))

    def moved(self, matrix: Matrix, stage: Stage) -> Matrix:
        """Rows of all the features, with the measured ones aligned."""
        moved = matrix.copy(order="F")
        moved[:, self.measured] = self.alignment.moved(matrix[:, self.measured], stage)
        return moved

    def predict(self, matrix: Matrix, stage: Stage) -> Vector:
        """Numbers, or positions among the problem's classes."""
        problem, fit = self.problem, self.fit
        answers: Vector = fit.model.predict(learner_inputs(problem, fit, self.moved(matrix, stage)))
        if not problem.target.classes:
            return answers
        codes = np.array([problem.target.code_of[label] for label in fit.problem.target.labels], dtype=float)
        return codes[answers.astype(np.intp)]

    def answers(self, stage: Stage) -> Vector:
        """For each row of the second domain."""
        return _answers(self.problem, self, stage)

    def as_cell(self, value: float) -> Cell:
        classes = self.problem.target.classes
        return None if np.isnan(value) else classes[int(value)] if classes else float(value)

    @cached_property
    def truths(self) -> Vector:
        """The second domain's labels, which serve for scoring alone."""
        return self.problem.target.values[self.second.rows]

    def score(self, stage: Stage, count: int | None = None) -> Score | None:
        """Of all the rows, or of the first few."""
        misses = self.answers(stage)[:count] - self.truths[:count]
        misses = misses[~np.isnan(misses)]
        if not len(misses):
            return None
        if self.problem.target.classes:
            return Score(len(misses), int((misses == 0).sum()), None)
        return Score(len(misses), None, float(misses @ misses))


@remembered
def _answers(problem: Adaptation, transfer: Transfer, stage: Stage) -> Vector:
    return transfer.predict(problem.matrix[transfer.second.rows], stage)
