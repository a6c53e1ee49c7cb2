"""Each step of cross-validation as figures: the model of one fold, the folds, and the two curves of a sweep."""

from dataclasses import replace

import numpy as np

from app.algorithms.cross_validation.explain import setting_title, trial_name
from app.algorithms.cross_validation.folds import fit_without, fold_count, folds_of, rows_in
from app.algorithms.cross_validation.settings import CrossValidationSettings, Validation
from app.algorithms.cross_validation.steps import Check, Deal, Fold, Trial, Validated
from app.algorithms.entry import Moment
from app.algorithms.fitting import Fit
from app.algorithms.shared.cells import table_of
from app.algorithms.shared.plots import View, tones_of
from app.algorithms.shared.scoring import measure_name, score_chart, score_text
from app.modelling.problem import remembered
from app.scene.figures.folds import Folds
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Crosses
from app.scene.figures.legend import Legend
from app.scene.figures.multiples import Titled
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Figure, Layout, Wide, above, beside

Now = Moment[CrossValidationSettings]
MOST_WORK_REDONE = 3e8  # a fold's model is trained again to be drawn, unless that takes long


def draw(moment: Now) -> Layout:
    problem, step, end = moment.problem, moment.step, moment.steps[-1]
    assert isinstance(end, Validated)
    if isinstance(step, Trial) or (step is end and problem.settings.sweep):
        trial = step if isinstance(step, Trial) else end.chosen
        chart = _chart(problem, end.trials, trial, is_done=step is end)
        model = _model(moment, trial.folds[0], f"{trial_name(problem, trial.value)}, in fold 1")
        return Wide(beside((chart, 1), (model, 1.05)), chart)
    fold = next((each for each in moment.lineage if isinstance(each, Fold)), None)
    trial = moment.lineage[0] if isinstance(moment.lineage[0], Trial) else end.chosen
    done = len(trial.folds) if step is end else fold.fold + (step is fold) if fold else 0
    main: Layout = held_out_rows(moment, fold)
    if step is end:
        model = Titled("model", "Trained on every row", end.fit.figure(axes=end.fit.axes_like(moment)))
        main = Wide(beside((main, 1), (model, 1.2)), model)
    elif fold and step is fold:
        main = _model(moment, fold, f"The model of fold {fold.fold + 1}")
    return _over_folds(problem, main, trial, done, fold.fold if fold else None)


def fold_scores(moment: Now, trial: Trial) -> Layout:
    """For a question: every fold's score, but not their mean."""
    return _over_folds(moment.problem, held_out_rows(moment, None), trial, len(trial.folds), None)


def _over_folds(problem: Validation, main: Layout, trial: Trial, done: int, current: int | None) -> Layout:
    has_classes, lines = bool(problem.target.classes), min(fold_count(problem), 6)
    scores = [score_text(each.score, has_classes) if each.fold < done else "" for each in trial.folds]
    folds = Folds("folds", f"Held-out {measure_name(has_classes)}", scores, current)
    return above((main, 19 - lines), (folds, 1.3 + lines))


def _chart(problem: Validation, trials: list[Trial], trial: Trial, is_done: bool) -> Plane:
    curves = {"Training rows": [each.training_mean for each in trials], "Held-out rows": [each.mean for each in trials]}
    place, measure = trials.index(trial), measure_name(bool(problem.target.classes))
    values, shown = [each.value for each in trials], len(trials) if is_done else place + 1
    return score_chart(setting_title(problem), values, f"Mean {measure}", curves, shown, place)


@remembered
def _refitted(problem: Validation, fold: Fold) -> Fit:
    return fit_without(problem, fold.fold, fold.value)


def _model(moment: Now, fold: Fold, title: str) -> Figure:
    end = moment.steps[-1]
    assert isinstance(end, Validated)
    if end.fit.algorithm.effort(end.fit.problem).training > MOST_WORK_REDONE or moment.problem.row_count > 5000:
        return held_out_rows(moment, fold)
    fit = _refitted(moment.problem, fold)
    return Titled("model", title, fit.figure(axes=fit.axes_like(moment)))


def held_out_rows(moment: Now, fold: Fold | None) -> Figure:
    problem, step = moment.problem, moment.step
    if not moment.axes or problem.picture_side or (isinstance(step, Deal) and problem.row_count <= 15):
        return _table(moment, fold)
    view, tones = View(moment), tones_of(problem)
    is_held = folds_of(problem)[view.rows] == fold.fold if fold else np.full(len(view.rows), False)
    layers: list[Layer] = [view.points(tones, view.rows[~is_held], faded=bool(fold))]
    if fold:
        here = step.row if isinstance(step, Check) else None
        layers.append(replace(view.points(tones, view.rows[is_held], unnamed=here), hollow=True))
        held = rows_in(problem, fold.fold)
        wrong = np.intersect1d(held[problem.target.values[held] != fold.predicted], view.rows)
        layers += [Crosses(*view.places(wrong), view.radius + 4)] * bool(problem.target.classes)
        layers += [] if here is None else [view.spotlight(here, int(tones[here]))]
    caption = ("Hollow marks are held out" + ", and mistakes crossed" * bool(problem.target.classes) + ". ") * bool(
        fold
    )
    legend = Legend(problem.target.labels)
    return Plane(
        "plane",
        view.description("to be tested fold by fold"),
        *view.axes(),
        layers,
        legend=legend,
        caption=caption + view.caption(),
    )


def _table(moment: Now, fold: Fold | None) -> Grid:
    problem, folds = moment.problem, folds_of(moment.problem)
    here = moment.step.row if isinstance(moment.step, Check) else None
    table = table_of(
        problem, lambda row: row == here if here is not None else bool(fold and folds[row] == fold.fold), here or 0
    )

    def line(row: int) -> Row:
        dealt = Cell(f"{folds[row] + 1}" if folds[row] >= 0 and moment.path[0] > 1 else "")
        return replace(table.row(row), cells=[*table.row(row).cells, dealt])

    return replace(table, headings=[*table.headings, Heading("Fold", True, needed=True)], row=line)
