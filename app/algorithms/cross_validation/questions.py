"""What is worth asking about cross-validation: a fold's score, the mean of the folds, and the best value."""

import math
from dataclasses import replace

import numpy as np

from app.algorithms.cross_validation.draw import fold_scores, held_out_rows
from app.algorithms.cross_validation.explain import trial_name
from app.algorithms.cross_validation.folds import rows_in
from app.algorithms.cross_validation.settings import CrossValidationSettings, Validation
from app.algorithms.cross_validation.steps import Fold, Trial, Validated
from app.algorithms.entry import Moment
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.scoring import measure_name
from app.arrays import Mask, Vector, ties_for_highest
from app.scene.arithmetic import Root, Square, term, total
from app.scene.marks import row_key
from app.scene.numbers import number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story
from app.words import counted

Now = Moment[CrossValidationSettings]
MOST_LISTED = 5


def ask(moment: Now, story: Story) -> Question | None:
    match moment.lineage:
        case [Fold() as step] | [Trial(), Fold(fold=0) as step]:
            return _fold(moment, story, step)
        case [Trial() as trial]:
            return _mean(moment, trial)
        case [Validated() as end]:
            return _best(moment.problem, end) if moment.problem.settings.sweep else _mean(moment, end.chosen)
    return None


def _prompt(problem: Validation, step: Fold | Trial, text: str) -> str:
    measured = text.format(measure_name(bool(problem.target.classes)))
    return f"What is {measured}?" if step.value is None else f"{trial_name(problem, step.value)}: what is {measured}?"


def _listing(label: str, values: Vector, summed: str, total_value: float) -> Fact:
    is_short = len(values) <= MOST_LISTED
    return Fact(label, "; ".join(map(number, values.tolist())) if is_short else f"{summed} {number(total_value)}")


def _fold(moment: Now, story: Story, step: Fold) -> Question:
    problem, rows = moment.problem, rows_in(moment.problem, step.fold)
    errors = problem.target.values[rows] - step.predicted
    given = [Fact("Held out", f"{step.rows:,} of the {counted(problem.row_count, 'row')}")]
    blank = Blank.of(story.working[0])
    if problem.target.classes:
        hint = "Accuracy is the share of the held-out rows that the model gets right."
        answers = [Fact("Mistakes", f"{np.count_nonzero(errors):,} among those")]
        if step.rows <= MOST_LISTED:
            answers = [
                _answer(problem, row, int(said)) for row, said in zip(rows.tolist(), step.predicted, strict=True)
            ]
        slips = (
            Slip((1 - step.score,), "That is the share that it gets wrong."),
            Slip((step.score * step.rows,), "That is how many are right. Give it as a share, like 3/4."),
            Slip((step.score * step.rows / problem.row_count,), "Only the held-out rows count, not the whole table."),
        )
    else:
        hint = "Square the errors, take their mean, and then its root."
        answers = [_listing("Their errors", errors, "squared, add up to", float(errors @ errors))]
        squares = total(
            [Square(term(error)) for error in errors] if step.rows <= MOST_LISTED else [float(errors @ errors)]
        )
        blank = replace(blank, expression=Root(squares / step.rows))
        slips = (
            Slip((step.score**2,), "That is the mean squared error: its root is still to be taken."),
            Slip((step.score * math.sqrt(step.rows),), "That is the root of the total, not of the mean."),
            Slip((float(np.abs(errors).mean()),), "That is the mean size of the errors, with no squaring."),
        )
    return Question(
        "fold’s score",
        _prompt(problem, step, f"the {{}} on fold {step.fold + 1}"),
        hint,
        (*given, *answers),
        (blank,),
        slips=slips,
        figure=lambda: held_out_rows(moment, step),
    )


def _answer(problem: Validation, row: int, said: int) -> Fact:
    own = int(problem.target.codes[row])
    text = f"is {class_name(problem, own)}; the model says {class_name(problem, said)}"
    return Fact(problem.row_name(row), text, own, row_key(row))


def _mean(moment: Now, trial: Trial) -> Question:
    score_sum, count = float(trial.scores.sum()), len(trial.folds)
    return Question(
        "mean",
        _prompt(moment.problem, trial, f"the cross-validated {{}}, over all {count} folds"),
        "It is the mean of the folds’ scores, and each fold counts the same.",
        (_listing("Their scores", trial.scores, "add up to", score_sum),),
        (Blank("Mean", trial.mean, total(trial.scores if count <= MOST_LISTED else [score_sum]) / count),),
        slips=(
            Slip((score_sum,), "That is the total: it has still to be divided by the number of folds."),
            Slip((float(trial.scores.max()),), "That is only the highest fold, and one fold may be lucky."),
        ),
        figure=lambda: fold_scores(moment, trial),
    )


def _best(problem: Validation, end: Validated) -> Question | None:
    has_classes = bool(problem.target.classes)

    def leaders(scores: list[float]) -> Mask:
        return ties_for_highest(np.array(scores) * (1 if has_classes else -1), min(scores))

    best, closest = leaders([each.mean for each in end.trials]), leaders([each.training_mean for each in end.trials])
    shown = sorted({0, int(best.argmax()), int(closest.argmax()), len(best) - 1})
    if best[shown].all():
        return None
    trials = {place: (trial_name(problem, end.trials[place].value), end.trials[place]) for place in shown}
    overfits = "That fits its own training rows best, which says little about new ones."
    return Question(
        "best value",
        f"By mean {measure_name(has_classes)}, which of these values should be chosen?",
        f"Go by the rows that the model never saw. {'More' if has_classes else 'Less'} is better.",
        tuple(
            Fact(name, f"training {number(trial.training_mean)}, held out {number(trial.mean)}")
            for name, trial in trials.values()
        ),
        options=tuple(
            Option(name, bool(best[place]), slip=overfits * bool(closest[place] and not best[place]))
            for place, (name, _) in trials.items()
        ),
        compared=tuple(term(trial.mean) for _, trial in trials.values()),
    )
