"""The steps of cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.algorithms.cross_validation.folds import folds_of, rows_in
from app.algorithms.cross_validation.settings import Validation
from app.algorithms.fitting import Fit, HandsOver
from app.algorithms.sweeps import Value
from app.arrays import Integers, Matrix, Unlisted, Vector
from app.modelling.query import Query
from app.trace.step import Details, Step, state


@state
class Deal(Step):
    kind = "deal"
    sizes: list[int]
    kept: int  # rows that always train


@state
class Check(Step):
    kind = "row"
    fold: int
    row: int
    actual: float
    predicted: float

    @property
    def changes(self) -> bool:
        return bool(self.actual != self.predicted)


@state
class Fold(Step):
    kind = "fold"
    value: Value | None  # of the swept setting
    fold: int
    rows: int
    score: float  # accuracy, or RMSE
    training_score: float
    settled: bool  # whether the learner's own run ended well
    predicted: Unlisted[Vector]  # kept, as working them out again would mean training again

    def details(self, problem: Validation) -> Details:
        rows = rows_in(problem, self.fold)
        actual = problem.target.values[rows]
        return Details(
            len(rows),
            lambda place: Check(self.fold, int(rows[place]), actual[place], self.predicted[place]),
            lambda: np.flatnonzero(actual != self.predicted).tolist(),
        )


@state
class Trial(Step):
    """All the folds, for one value of the swept setting."""

    kind = "trial"
    value: Value | None
    scores: Vector
    mean: float
    training_mean: float
    folds: Unlisted[tuple[Fold, ...]]

    def details(self, problem: Validation) -> Details:
        return Details(len(self.folds), self.folds.__getitem__, nested=True)


@dataclass(frozen=True)
class TrialModel:
    value: Value | None
    scores: Vector
    mean: float
    deviation: float
    training_mean: float


@dataclass(frozen=True)
class ValidationModel:
    learner: str
    measure: str
    sweep: str | None
    best: Value | None
    score: float
    trials: list[TrialModel]
    folds: Integers  # for each row in use, from 0; −1 for one that always trains


@dataclass(frozen=True)
class Refitted:
    """The learner, trained on every row."""

    fit: Fit
    summary: ValidationModel

    def predict(self, matrix: Matrix) -> Any:
        return self.fit.model.predict(matrix)

    def answer(self, query: Query) -> Iterator[Step]:
        return self.fit.model.answer(query)

    def described(self) -> ValidationModel:
        return self.summary


@state
class Validated(HandsOver):
    kind = "done"
    best: Value | None
    score: float
    chosen: Unlisted[Trial]
    trials: Unlisted[list[Trial]]

    def model(self, problem: Validation, steps: tuple[Step, ...]) -> Refitted:
        trials = [
            TrialModel(each.value, each.scores, each.mean, float(each.scores.std(ddof=1)), each.training_mean)
            for each in self.trials
        ]
        settings, measure = problem.settings, "accuracy" if problem.target.classes else "rmse"
        folds = folds_of(problem)
        return Refitted(
            self.fit, ValidationModel(settings.learner, measure, settings.sweep, self.best, self.score, trials, folds)
        )
