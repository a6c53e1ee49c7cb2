"""Each step of cross-validation in words and working."""

import numpy as np

from app.algorithms.cross_validation.folds import rows_in
from app.algorithms.cross_validation.settings import CrossValidationSettings, Validation
from app.algorithms.cross_validation.steps import Check, Deal, Fold, Trial, Validated
from app.algorithms.entry import Moment
from app.algorithms.shared.narration import class_name, shared_story
from app.algorithms.shared.scoring import DIAGNOSES, SweepScores, measure_name, score_text, value_text
from app.algorithms.sweeps import Value, usual_values
from app.scene.arithmetic import Root, Square, long_mean, long_total, ratio, term
from app.scene.marks import row_key
from app.scene.numbers import number
from app.scene.story import Fact, Line, Offer, Story
from app.words import counted, listed

DEAL, TRAIN, TEST, MEAN = range(4)


def explain(moment: Moment[CrossValidationSettings]) -> Story:
    problem = moment.problem
    match moment.step:
        case Deal() as step:
            return _deal(problem, step)
        case Fold() as step:
            return _fold(problem, step)
        case Check() as step:
            return _check(moment, step)
        case Trial() as step:
            return _trial(moment, step)
        case Validated() as step:
            return _validated(problem, step)
    return shared_story(moment, "One test set may be a lucky one. Cross-validation lets every row be a test row once.")


def setting_title(problem: Validation) -> str:
    return problem.settings.wrapped.settings.model_fields[problem.settings.sweep or ""].title or ""


def trial_name(problem: Validation, value: Value | None) -> str:
    return f"{setting_title(problem)} {value_text(value)}"


def _crumbs(problem: Validation, fold: Fold) -> tuple[str, ...]:
    return (*([] if fold.value is None else [trial_name(problem, fold.value)]), f"Fold {fold.fold + 1}")


def _score(problem: Validation, score: float) -> str:
    return score_text(score, bool(problem.target.classes))


def _measure(problem: Validation) -> str:
    return measure_name(bool(problem.target.classes))


def _deal(problem: Validation, step: Deal) -> Story:
    why = "They are shuffled and dealt like cards" + ", class by class, so that every fold has a similar mix" * bool(
        problem.target.classes
    )
    facts = [Fact("Sizes", listed(f"{size:,}" for size in step.sizes))]
    if step.kept:
        facts.append(Fact("In no fold", f"{counted(step.kept, 'row')}: the only one of a class always trains"))
    return Story(("Deal",), f"The rows are dealt into {len(step.sizes)} folds", f"{why}.", DEAL, tuple(facts))


def _fold(problem: Validation, step: Fold) -> Story:
    errors = problem.target.values[rows_in(problem, step.fold)] - step.predicted
    if problem.target.classes:
        right = int((errors == 0).sum())
        headline, expression = f"{right:,} of {step.rows:,} are right", ratio(right, step.rows)
    else:
        headline = f"its RMSE is {number(step.score)}"
        expression = Root(long_total(errors**2, lambda row: Square(term(errors[row])), 3) / step.rows)
    facts = [Fact(f"Training {_measure(problem)}", _score(problem, step.training_score))]
    if not step.settled:
        facts.append(Fact("Caution", "this model’s training did not settle"))
    others = counted(problem.row_count - step.rows, "row")
    return Story(
        _crumbs(problem, step),
        f"Fold {step.fold + 1} is held out, and {headline}",
        f"A fresh model learns from the other {others}, and is then tested on these.",
        TEST,
        tuple(facts),
        working=(Line(f"Fold {step.fold + 1}", expression, step.score, key=f"fold-{step.fold}", chosen=True),),
    )


def _check(moment: Moment[CrossValidationSettings], step: Check) -> Story:
    problem, fold, name = moment.problem, moment.lineage[-2], moment.problem.row_name(step.row)
    assert isinstance(fold, Fold)
    where, why = (*_crumbs(problem, fold), name), "This fold’s model never saw the row."
    if not problem.target.classes:
        error = Line("Error", term(step.actual) - step.predicted, step.actual - step.predicted, chosen=True)
        return Story(where, f"For {name} the model says {number(step.predicted)}", why, TEST, working=(error,))
    actual, answer = (class_name(problem, int(code)) for code in (step.actual, step.predicted))
    facts = (
        Fact("It is", actual, int(step.actual), row_key(step.row)),
        Fact("The model says", answer, int(step.predicted)),
    )
    return Story(where, f"{name} is {'mistaken for' if step.changes else 'rightly called'} {answer}", why, TEST, facts)


def _means(trial: Trial) -> tuple[Line, Line]:
    fitted = np.array([fold.training_score for fold in trial.folds])
    return (
        Line("Held out", long_mean(trial.scores, 5), trial.mean, tone=1, chosen=True),
        Line("Training", long_mean(fitted, 5), trial.training_mean, tone=0),
    )


def _unsettled(trial: Trial) -> tuple[Fact, ...]:
    count = sum(not fold.settled for fold in trial.folds)
    return (Fact("Caution", f"training did not settle in {counted(count, 'fold')}"),) * bool(count)


def _get_scores(problem: Validation, end: Validated) -> SweepScores:
    held_out, training = zip(*((trial.mean, trial.training_mean) for trial in end.trials), strict=True)
    return SweepScores(held_out, training, bool(problem.target.classes))


def _trial(moment: Moment[CrossValidationSettings], step: Trial) -> Story:
    problem, end = moment.problem, moment.steps[-1]
    assert isinstance(end, Validated)
    why = f"All {len(step.folds)} folds are tested with this value, and their scores averaged."
    if (diagnosis := _get_scores(problem, end).diagnose(end.trials.index(step))) in ("overfits", "underfits"):
        why = DIAGNOSES[diagnosis]
    name = trial_name(problem, step.value)
    headline = f"{name}: the held-out {_measure(problem)} is {_score(problem, step.mean)}"
    return Story((name,), headline, why, MEAN, _unsettled(step), working=_means(step))


def _validated(problem: Validation, step: Validated) -> Story:
    best, settings, offer = step.chosen, problem.settings, None
    score = f"held-out {_measure(problem)} of {_score(problem, step.score)}"
    headline, why = f"The folds give a {score}", step.stopped.text
    if len(step.trials) > 1:
        is_tied = len(_get_scores(problem, step).best_indices) > 1
        headline = f"{trial_name(problem, step.best)} {'ties for' if is_tied else 'is'} best, with a {score}"
        why = "Being the best of several tries, that score may be a little hopeful."
        why += " A tie goes to the first value." * is_tied
    elif not settings.sweep and (name := next(iter(usual_values(settings.wrapped.settings)), None)):
        offer = Offer(f"Sweep the setting {name}", {"sweep": name})
    facts = (
        Fact("The folds range", f"from {_score(problem, best.scores.min())} to {_score(problem, best.scores.max())}"),
        Fact("Predict", "uses one last model, trained on every row"),
        *_unsettled(best),
    )
    return Story(("Done",), headline, why, MEAN, facts, working=_means(best), offer=offer)
