"""Putting a wrapper's rows to its learner. A wrapper keeps its features raw: each input is a feature."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

import numpy as np

from app.algorithms.fitting import Fit
from app.algorithms.learners import LEARNERS, WrapperSettings, fit_learner, learner_needs
from app.arrays import Integers, Matrix, Vector
from app.errors import TooLarge
from app.modelling.prepare import Needs
from app.modelling.problem import UNSEEN, Problem
from app.modelling.query import Query, read_query
from app.tables.table import Cell
from app.words import counted

WORK_BUDGET = 4e9  # roughly in multiplications
ROW_COST = 10  # what a row costs before any of its inputs does

if TYPE_CHECKING:
    LearnerModel = Any
else:
    LearnerModel = reduce(or_, (learner.model for learner in LEARNERS.values()))


def raw_needs(settings: WrapperSettings) -> Needs:
    """The kind of target that the learner wants, and every row, with a label or without."""
    return replace(learner_needs(settings), keeps_unlabelled=True)


def fit_to_labels(problem: Problem[Any], rows: Integers, labels: Vector) -> Fit:
    """The learner, trained on a copy of the table whose target is blank but for these labels in these rows."""
    target, column = problem.target, problem.table.column(problem.target.name)
    if names := target.classes or target.stands_for:
        cells = [column.labels.index(str(name)) for name in names] if column.labels else names
        labels = np.array(cells, dtype=float)[labels.astype(np.intp)]
    values = np.full(problem.table.row_count, np.nan)
    values[problem.rows[rows]] = labels
    table = problem.table.with_values({target.name: values})
    if "task" not in problem.settings.wrapped.settings.model_fields:
        return fit_learner(problem, table)
    # A few labels might not look like classes, so the task is not left to be guessed again.
    return fit_learner(problem, table, task="classification" if target.classes else "regression")


def learner_inputs(problem: Problem[Any], fit: Fit, matrix: Matrix) -> Matrix:
    """Rows of the wrapper's features, with the categories and the scaling that the learner was trained on."""
    columns = []
    for feature, own, values in zip(problem.features, fit.problem.features, matrix.T, strict=True):
        if feature.categories:
            codes = np.array([own.code_of.get(category, UNSEEN) for category in feature.categories], dtype=float)
            values = np.where(values >= 0, codes[np.where(values >= 0, values, 0).astype(np.intp)], values)
        columns.append(values)
    return fit.problem.encode(columns)


def learner_query(fit: Fit, cells: Mapping[str, Cell]) -> Query:
    return read_query(fit.problem, cells, fit.algorithm.needs(fit.problem.settings).numbers)


def is_settled(fit: Fit) -> bool:
    return fit.outcome.stopped.succeeded or fit.outcome.stopped.reason == "separated"


def caution_about(fit: Fit) -> str:
    return "" if is_settled(fit) else " Its training stopped before it had settled."


def training_work(fit: Fit) -> float:
    return fit.problem.row_count * (len(fit.problem.inputs) + ROW_COST) * len(fit.trace.steps)


def answering_work(fit: Fit, rows: int) -> float:
    """Refuses answers that would alone pass the budget."""
    work = rows * (fit.algorithm.effort(fit.problem).per_answer + len(fit.problem.inputs) + ROW_COST)
    if work > WORK_BUDGET:
        raise TooLarge(
            f"Answering for {counted(rows, 'row')} is too much work for this learner. "
            "Choose another, or use a part of the table.",
            "learner",
        )
    return work
