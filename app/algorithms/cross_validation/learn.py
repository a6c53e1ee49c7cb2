"""Cross-validation: let each part of the rows in turn be the test, and take the mean."""

from collections.abc import Iterator, Sequence

import numpy as np

from app.algorithms.cross_validation.folds import NO_FOLD, changes_for, fit_without, fold_count, rows_in
from app.algorithms.cross_validation.settings import Validation
from app.algorithms.cross_validation.steps import Deal, Fold, Trial, Validated
from app.algorithms.learners import fit_learner, learner_effort
from app.algorithms.shared.wrapped import is_settled
from app.algorithms.sweeps import Value, usual_values
from app.arrays import first_highest
from app.errors import Refusal, TooLarge
from app.modelling.evaluation import Exam
from app.trace.step import Step, Stopped
from app.words import counted, listed, quoted

BUDGET = 2e10


def learn(problem: Validation) -> Iterator[Step]:
    folds, values = range(fold_count(problem)), check(problem)
    yield Deal([len(rows_in(problem, fold)) for fold in folds], len(rows_in(problem, NO_FOLD)))
    trials: list[Trial] = []
    for value in values:
        try:
            tested = tuple(_tested(problem, fold, value) for fold in folds)
        except Refusal:
            if trials and not problem.settings.values:
                continue  # one of the usual values does not suit this table, as k = 45 does not suit 15 rows
            raise
        scores, fitted = np.array([[each.score, each.training_score] for each in tested]).T
        trials.append(Trial(value, scores, float(scores.mean()), float(fitted.mean()), tested))
        yield from [trials[-1]] if problem.settings.sweep else tested
    means = np.array([trial.mean for trial in trials])
    best = trials[first_highest(means if problem.target.classes else -means, means.min())]
    tested_rows = "Every row in a fold" if len(rows_in(problem, NO_FOLD)) else "Every row"
    stopped = Stopped("finished", f"{tested_rows} has been tested once, by a model that never saw it.")
    yield Validated(
        stopped, fit_learner(problem, **changes_for(problem, best.value)), best.value, best.mean, best, trials
    )


def _tested(problem: Validation, fold: int, value: Value | None) -> Fold:
    fit = fit_without(problem, fold, value)
    test = Exam.of(fit.model, fit.problem, "test", most=problem.row_count)
    return Fold(value, fold, test.count, test.score, fit.training_exam.score, is_settled(fit), test.predicted)


def check(problem: Validation) -> Sequence[Value | None]:
    """The values to try, unless they would take too long."""
    settings, usual = problem.settings, usual_values(problem.settings.wrapped.settings)
    if settings.values and not settings.sweep:
        raise Refusal(f"Name the setting that the values are for: {listed(usual, 'or')}.", "sweep")
    values: Sequence[Value | None] = settings.values or usual.get(settings.sweep, ()) if settings.sweep else [None]
    if not values:
        raise Refusal(f"Give values to try for {quoted(settings.sweep)}, or sweep {listed(usual, 'or')}.", "sweep")
    fits = fold_count(problem) * len(values)
    if learner_effort(problem, fits).training > BUDGET:
        raise TooLarge(
            f"Training {counted(fits, 'time')} on this table would take too long. Use fewer folds or values, "
            "another learner, or a sample of the rows.",
            "folds",
        )
    return values
