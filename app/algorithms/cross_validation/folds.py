"""Dealing the rows into folds, and training on all but one."""

from typing import Any

import numpy as np

from app.algorithms.cross_validation.settings import Validation
from app.algorithms.fitting import Fit
from app.algorithms.learners import fit_learner
from app.algorithms.sweeps import Value, varied
from app.arrays import Integers
from app.errors import Refusal
from app.modelling.problem import remembered
from app.modelling.split import fold_numbers
from app.words import counted

USUAL_FOLDS = 5
NO_FOLD = -1


def _dealt_rows(problem: Validation) -> Integers:
    """The only row of a class always trains, since no model could get it right otherwise."""
    strata = problem.target.strata
    return np.flatnonzero(np.bincount(strata)[strata] > 1)


def fold_count(problem: Validation) -> int:
    rows = len(_dealt_rows(problem))
    if rows < 2:
        raise Refusal("There are too few rows of each class to hold any out. Choose another target.", "target")
    if (problem.settings.folds or 0) > rows:
        raise Refusal(f"With {counted(rows, 'row')} to deal, there can be at most {rows} folds.", "folds")
    return problem.settings.folds or min(USUAL_FOLDS, rows)


@remembered
def folds_of(problem: Validation) -> Integers:
    rows, folds = _dealt_rows(problem), np.full(problem.row_count, NO_FOLD)
    folds[rows] = fold_numbers(problem.target.strata[rows], fold_count(problem), problem.settings.seed)
    return folds


def rows_in(problem: Validation, fold: int) -> Integers:
    return np.flatnonzero(folds_of(problem) == fold)


def changes_for(problem: Validation, value: Value | None) -> dict[str, Any]:
    settings = problem.settings
    if value is None or not settings.sweep:
        return {}
    return varied(settings.learner_settings(), settings.sweep, value, "sweep", "values")


def fit_without(problem: Validation, fold: int, value: Value | None) -> Fit:
    """Scaling and categories are worked out afresh, so nothing of the held-out rows reaches the model."""
    return fit_learner(problem, held_out=problem.rows[rows_in(problem, fold)], **changes_for(problem, value))
