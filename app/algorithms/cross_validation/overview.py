"""A whole cross-validation at a glance: its timeline, and its scores as a table."""

from app.algorithms.cross_validation.explain import setting_title, trial_name
from app.algorithms.cross_validation.settings import Validation
from app.algorithms.cross_validation.steps import Fold, Trial, Validated
from app.algorithms.entry import Steps
from app.algorithms.shared.scoring import measure_name, value_text
from app.scene.numbers import number
from app.scene.story import Sheet
from app.scene.timeline import Timeline


def timeline(problem: Validation, steps: Steps) -> Timeline:
    named = [(f"Fold {step.fold + 1}", step.score) for step in steps if isinstance(step, Fold)]
    named += [(trial_name(problem, step.value), step.mean) for step in steps if isinstance(step, Trial)]
    chapters, scores = zip(*named, strict=True)
    measure, end = f"Held-out {measure_name(bool(problem.target.classes))}", steps[-1]
    assert isinstance(end, Validated)
    curve = [None, None, *scores, None]
    return Timeline(
        ["Data", "Deal", *chapters, "Done"],
        measure,
        curve,
        overall=(measure, end.chosen.mean),
        is_higher_better=bool(problem.target.classes),
    )


def sheets(problem: Validation, steps: Steps) -> list[Sheet]:
    end, settings = steps[-1], problem.settings
    assert isinstance(end, Validated)
    rows = [
        [
            value_text(trial.value) if settings.sweep else settings.wrapped.title,
            *map(number, (*trial.scores, trial.mean, trial.training_mean)),
        ]
        for trial in end.trials
    ]
    folds = (f"Fold {fold.fold + 1}" for fold in end.chosen.folds)
    header = (setting_title(problem) if settings.sweep else "Learner", *folds, "Mean", "On training rows")
    best = frozenset({(end.trials.index(end.chosen), len(header) - 2)})
    return [Sheet(f"The held-out {measure_name(bool(problem.target.classes))} of each fold", header, rows, best)]
