"""Self-training: train on the labelled rows, guess the others, adopt the confident guesses, and train again."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from app.algorithms.pseudo_labelling.hiding import NO_LABEL, given_labels
from app.algorithms.pseudo_labelling.ledger import Ledger, are_confident, best_guesses
from app.algorithms.pseudo_labelling.model import Labelled
from app.algorithms.pseudo_labelling.settings import Pseudo
from app.algorithms.pseudo_labelling.steps import Adopt, Guess, Start, Train
from app.algorithms.shared.wrapped import WORK_BUDGET, answering_work, caution_about, training_work
from app.arrays import Integers, first_highest
from app.trace.step import Step, Stopped
from app.words import counted


def learn(problem: Pseudo) -> Iterator[Step]:
    ledger = Ledger(problem, given_labels(problem))
    unlabelled, work, scores = ledger.waiting(1), 0.0, []
    yield Start(_tally(problem, ledger.labels), len(unlabelled), len(ledger.hidden), ledger)

    for round in count(1):
        fit, waiting = ledger.fit(round), ledger.waiting(round)
        work += training_work(fit) + answering_work(fit, len(waiting) + len(ledger.hidden))
        scores.append(_hidden_rows_right(ledger, round))
        yield Train(round, _tally(problem, ledger.labels), scores[-1], caution_about(fit))
        if stopped := _reason_to_stop(problem, round, len(waiting), work):
            break

        guesses, confidences = best_guesses(ledger.probabilities(round, waiting))
        surest, least_sure = waiting[[first_highest(confidences), first_highest(-confidences)]].tolist()
        yield Guess(round, _tally(problem, guesses), surest, least_sure)

        sure = are_confident(problem, confidences)
        ledger.adopt(round, waiting[sure], guesses[sure])
        yield Adopt(round, len(waiting), int(sure.sum()), ledger.count_wrong(waiting[sure]), ledger)
        if not sure.any():
            stopped = Stopped("converged", "No guess is confident enough, so another round would change nothing.")
            break

    assert stopped
    adopted = unlabelled[ledger.labels[unlabelled] != NO_LABEL]
    counts = len(adopted), ledger.count_wrong(adopted), len(waiting), len(ledger.hidden)
    yield Labelled(stopped, fit, round, *counts, scores[0], scores[-1])


def _tally(problem: Pseudo, labels: Integers) -> Integers:
    return np.bincount(labels[labels != NO_LABEL], minlength=len(problem.target.classes))


def _hidden_rows_right(ledger: Ledger, round: int) -> int | None:
    if not len(ledger.hidden):
        return None
    answers = ledger.fit(round).model.predict(ledger.inputs(round, ledger.hidden))
    return int((answers == ledger.problem.target.codes[ledger.hidden]).sum())


def _reason_to_stop(problem: Pseudo, round: int, waiting: int, work: float) -> Stopped | None:
    if not waiting:
        return Stopped("finished", "Every row now has a label.")
    left = f"{counted(round - 1, 'round')}, with {counted(waiting, 'row')} still unlabelled."
    if round > problem.settings.max_rounds:
        return Stopped("limit", f"The run stopped at its limit of {left}")
    if round > 1 and work > WORK_BUDGET:
        return Stopped("limit", f"The work budget ran out after {left}")
    return None
