"""What is worth asking about pseudo-labelling: what becomes of a grey row, how many are adopted, and the score."""

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.pseudo_labelling.draw import before_round
from app.algorithms.pseudo_labelling.explain import MOST_SHARES
from app.algorithms.pseudo_labelling.ledger import best_guesses
from app.algorithms.pseudo_labelling.settings import Pseudo, PseudoLabellingSettings
from app.algorithms.pseudo_labelling.steps import Adopt, Judge, Train, start_of
from app.algorithms.shared.narration import class_name
from app.arrays import ties_for_highest
from app.scene.arithmetic import term
from app.scene.marks import class_key
from app.scene.numbers import datum, number, same
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story

Now = Moment[PseudoLabellingSettings]
MOST_COUNTED = 10
ONLY_EQUAL = "A confidence that only equals the threshold is not enough."


def ask(moment: Now, story: Story) -> Question | None:
    match moment.lineage:
        case [Adopt() as step] if _is_counted(step):
            return _how_many(moment, step)
        case [Adopt() as parent, Judge() as step] if not _is_counted(parent):
            return _fate(moment, step) if step.row == _telling_row(parent) else None
        case [Train(right=int(right)) as step] if step.round <= 2:
            return _score(moment, story, step, right)
    return None


def _is_counted(step: Adopt) -> bool:
    """An answer shows every confidence of its round, so a round is asked about once: as a whole, or by one row."""
    return step.round % 2 == 0 and step.waiting <= MOST_COUNTED


def _telling_row(step: Adopt) -> int:
    """In turn, the first row that is adopted and the last that waits, which often stays grey."""
    adopted = np.flatnonzero(step.ledger.adopted_in == step.round)
    return int(adopted[0] if step.round % 2 and len(adopted) else step.ledger.waiting(step.round)[-1])


def _threshold(problem: Pseudo) -> Fact:
    return Fact("Threshold", f"{datum(problem.settings.threshold)}, which a confidence must be above")


def _fate(moment: Now, step: Judge) -> Question:
    problem, shares = moment.problem, step.probabilities
    shown, likeliest = sorted(np.argsort(-shares, kind="stable")[:MOST_SHARES].tolist()), ties_for_highest(shares)
    unsure = "That is the guess, but it is not confident enough."
    if same(step.confidence, problem.settings.threshold):
        unsure = ONLY_EQUAL
    options = [
        Option(f"Labelled {class_name(problem, code)}", leads and step.is_adopted, code, class_key(code), slip)
        for code in shown
        for leads in [bool(likeliest[code])]
        for slip in [unsure * (leads and not step.is_adopted)]
    ]
    given = (Fact(class_name(problem, code), f"has probability {number(shares[code])}", code) for code in shown)
    return Question(
        "a grey row",
        f"Round {step.round}: what becomes of {problem.row_name(step.row)}?",
        "The guess is the likeliest class, and its probability is the confidence.",
        (*given, _threshold(problem)),
        options=(*options, Option("It stays grey", not step.is_adopted)),
        figure=lambda: before_round(moment, step.round, step.row),
        subject=problem.row_name(step.row),
        discloses=(problem.row_name(step.row),),  # a row that is asked about again has stayed unlabelled
        compared=tuple(map(term, [*np.sort(shares)[-2:], problem.settings.threshold])),
    )


def _list_nearest(values: list[float], threshold: float) -> list[float]:
    """Return the two of `values` that rounding would move across `threshold` first."""
    return sorted(values, key=lambda value: abs(value - threshold))[:2]


def _how_many(moment: Now, step: Adopt) -> Question:
    problem, ledger = moment.problem, step.ledger
    confidences = best_guesses(ledger.probabilities(step.round, ledger.waiting(step.round)))[1].tolist()
    level = sum(same(confidence, problem.settings.threshold) for confidence in confidences)
    return Question(
        "how many",
        f"Round {step.round}: how many grey rows get a label?",
        "Hold each confidence against the threshold.",
        (Fact("Confidences", "; ".join(map(number, confidences))), _threshold(problem)),
        (Blank("Adopted", step.adopted),),
        subject="count",
        discloses=("count",),  # the number of confidences is the number of rows that earlier rounds left
        slips=(
            Slip((step.adopted + level,), ONLY_EQUAL),
            Slip((step.waiting - step.adopted,), "That is how many stay grey."),
        ),
        compared=tuple(
            map(term, [*_list_nearest(confidences, problem.settings.threshold), problem.settings.threshold])
        ),
        figure=lambda: before_round(moment, step.round),
    )


def _score(moment: Now, story: Story, step: Train, right: int) -> Question:
    hidden = start_of(moment.steps).hidden
    return Question(
        "score",
        f"Round {step.round}: what share of the hidden labels does the learner get right?",
        "Only the rows whose labels were hidden are a fair test.",
        (
            Fact("Hidden", f"the labels of {hidden:,} of the {moment.problem.row_count:,} rows"),
            Fact("Mistakes", f"{hidden - right:,} among those"),
        ),
        (Blank.of(story.working[-1], "Share"),),
        slips=(
            Slip((1 - right / hidden,), "That is the share that it gets wrong."),
            Slip((1 - (hidden - right) / moment.problem.row_count,), "That counts the labels that it was given too."),
        ),
        figure=lambda: before_round(moment, step.round),
    )
