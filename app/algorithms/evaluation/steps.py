"""The steps from a model's answers to its scores."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from app.arrays import Unlisted
from app.modelling.evaluation import MEASURES, Exam, Measure, Outcomes
from app.modelling.groups import Grouping
from app.modelling.problem import Problem
from app.trace.step import NO_DETAILS, Details, Step, state


@state
class Judging(Step):
    exam: Unlisted[Exam]


@state
class Marked(Judging):
    kind = "row"
    row: int  # among those examined
    actual: float
    predicted: float
    marked: int  # rows so far

    @property
    def changes(self) -> bool:
        return bool(self.actual != self.predicted)


@state
class Answers(Judging):
    kind = "answers"
    on: Literal["test", "training"]
    marked: int

    def details(self, problem: Problem[Any]) -> Details:
        exam = self.exam

        def make(row: int) -> Marked:
            return Marked(exam, row, exam.rows.target.values[row], exam.predicted[row], row + 1)

        return Details(exam.count, make, lambda: np.flatnonzero(exam.faults).tolist())


@state
class Count(Judging):
    kind = "cell"
    actual: int
    predicted: int
    rows: int
    counted: int  # rows so far

    @property
    def changes(self) -> bool:
        return self.rows > 0


@state
class Confusion(Judging):
    kind = "confusion"
    counts: list[list[int]]
    counted: int

    def details(self, problem: Problem[Any]) -> Details:
        counts = self.exam.confusion.ravel()

        def make(cell: int) -> Count:
            return Count(self.exam, *divmod(cell, len(self.counts)), int(counts[cell]), int(counts[: cell + 1].sum()))

        return Details(len(counts), make, lambda: np.flatnonzero(counts).tolist())


@state
class Accuracy(Judging):
    kind = "accuracy"
    accuracy: float
    baseline: float


@state
class ClassShare(Judging):
    kind = "class-measure"
    measure: Measure
    code: int
    outcomes: Outcomes
    share: float | None


@state
class Share(Judging):
    kind = "measure"
    measure: Measure
    value: float | None

    def of_class(self, code: int) -> ClassShare:
        outcomes = self.exam.outcomes(code)
        return ClassShare(self.exam, self.measure, code, outcomes, outcomes.value(self.measure))

    def details(self, problem: Problem[Any]) -> Details:
        codes = self.exam.classes_met
        return Details(len(codes), lambda index: self.of_class(codes[index])) if is_many(self.exam) else NO_DETAILS


@state
class Cut(Judging):
    kind = "threshold"
    index: int
    threshold: float
    outcomes: Outcomes
    area: float  # so far


@state
class Curve(Judging):
    kind = "roc"
    area: float

    def details(self, problem: Problem[Any]) -> Details:
        roc = self.exam.roc
        assert roc

        def make(index: int) -> Cut:
            return Cut(self.exam, index, roc.thresholds[index], roc.outcomes(index), roc.strips[: index + 1].sum())

        return Details(len(roc.thresholds), make)


@state
class Miss(Judging):
    kind = "error"
    measure: Literal["mae", "rmse", "r_squared"]
    value: float | None


@state
class OneGroup(Judging):
    kind = "group"
    column: str
    group: str
    rows: int
    faults: float  # the mistakes, or the sum of the absolute errors
    score: float  # the accuracy, or the mean absolute error
    index: Unlisted[int]


@state
class Groups(Judging):
    kind = "groups"
    column: str
    grouping: Unlisted[Grouping]

    def each(self) -> list[OneGroup]:
        sizes = np.bincount(self.grouping.groups)
        faults = np.bincount(self.grouping.groups, self.exam.faults)
        scores = (sizes - faults if self.exam.has_classes else faults) / sizes
        return [
            OneGroup(self.exam, self.column, name, int(sizes[index]), faults[index], scores[index], index)
            for index, name in enumerate(self.grouping.names)
        ]

    def details(self, problem: Problem[Any]) -> Details:
        return Details.of(self.each())


STATES = Marked | Answers | Count | Confusion | Accuracy | ClassShare | Share | Cut | Curve | Miss | OneGroup | Groups


def is_many(exam: Exam) -> bool:
    return len(exam.training.target.classes) > 2


def judge(exam: Exam, grouping: Grouping) -> Iterator[Step]:
    yield Answers(exam, exam.on, exam.count)
    if exam.has_classes:
        yield Confusion(exam, exam.confusion.tolist(), exam.count)
        yield Accuracy(exam, exam.score, exam.baseline)
        for measure in MEASURES:
            yield Share(exam, measure, exam.overall(measure))
        if exam.roc:
            yield Curve(exam, exam.roc.area)
    else:
        yield Miss(exam, "mae", exam.mae)
        yield Miss(exam, "rmse", exam.rmse)
        yield Miss(exam, "r_squared", exam.r_squared)
    yield Groups(exam, grouping.column, grouping)
