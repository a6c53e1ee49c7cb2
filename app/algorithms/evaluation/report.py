"""Every score at once, as plain data."""

from dataclasses import dataclass
from typing import Literal

from app.arrays import Integers
from app.modelling.evaluation import MEASURES, Exam
from app.tables.table import Cell


@dataclass(frozen=True)
class ClassReport:
    label: Cell
    rows: int
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None


@dataclass(frozen=True)
class Report:
    on: Literal["test", "training"]
    rows: int
    test_rows: Integers | None  # the table's row numbers, from 1


@dataclass(frozen=True)
class ClassificationReport(Report):
    classes: list[ClassReport]
    positive: Cell
    confusion: list[list[int]]  # a line for each actual class
    accuracy: float
    baseline: float
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None
    auc: float | None


@dataclass(frozen=True)
class RegressionReport(Report):
    mae: float
    rmse: float
    r_squared: float | None
    baseline: float


def report(exam: Exam) -> ClassificationReport | RegressionReport:
    test, target = exam.training.held_out, exam.training.target
    about = exam.on, exam.count, test.rows + 1 if test else None
    if not exam.has_classes:
        return RegressionReport(*about, exam.mae, exam.rmse, exam.r_squared, exam.baseline)
    classes = [
        ClassReport(label, int(exam.confusion[code].sum()), *map(exam.outcomes(code).value, MEASURES))
        for code, label in enumerate(target.classes)
    ]
    precision, recall, specificity, f1 = map(exam.overall, MEASURES)
    return ClassificationReport(
        *about,
        classes,
        target.classes[target.positive],
        exam.confusion.tolist(),
        exam.score,
        exam.baseline,
        precision,
        recall,
        specificity,
        f1,
        exam.roc.area if exam.roc else None,
    )
