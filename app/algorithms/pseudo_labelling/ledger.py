"""Which label each row was given, and when. One ledger serves a whole run, and every round follows from it."""

from functools import lru_cache

import numpy as np

from app.algorithms.fitting import Fit
from app.algorithms.pseudo_labelling.hiding import NO_LABEL
from app.algorithms.pseudo_labelling.settings import Pseudo
from app.algorithms.shared.wrapped import fit_to_labels, learner_inputs
from app.arrays import TOLERANCE, Integers, Mask, Matrix, Vector, ties_for_highest
from app.modelling.steps import Probabilistic

GIVEN, NEVER = 0, 1000  # as rounds of adoption: before the first, and after any
FITS_KEPT = 3  # each holds a copy of its rows, so any other round is trained again when it is looked at


class Ledger:
    def __init__(self, problem: Pseudo, given: Integers) -> None:
        self.problem, self.given, self.labels = problem, given, given.copy()
        self.adopted_in = np.where(given == NO_LABEL, NEVER, GIVEN).astype(np.int16)
        self.hidden = np.flatnonzero(given != problem.target.codes)
        self.fit = lru_cache(FITS_KEPT)(self._train)

    def waiting(self, round: int) -> Integers:
        """The rows that have no label when a round begins."""
        return np.flatnonzero(self.adopted_in >= round)

    def _train(self, round: int) -> Fit:
        rows = np.flatnonzero(self.adopted_in < round)
        return fit_to_labels(self.problem, rows, self.labels[rows].astype(float))

    def inputs(self, round: int, rows: Integers) -> Matrix:
        return learner_inputs(self.problem, self.fit(round), self.problem.matrix[rows])

    def probabilities(self, round: int, rows: Integers) -> Matrix:
        model = self.fit(round).model
        assert isinstance(model, Probabilistic)
        return model.probabilities(self.inputs(round, rows))

    def adopt(self, round: int, rows: Integers, guesses: Integers) -> None:
        self.labels[rows], self.adopted_in[rows] = guesses, round

    def are_wrong(self, rows: Integers) -> Mask:
        """Which of these adopted rows have a hidden label that says otherwise. It is for scoring alone."""
        truth = self.problem.target.codes[rows]
        wrong: Mask = (truth != NO_LABEL) & (truth != self.labels[rows])
        return wrong

    def count_wrong(self, rows: Integers) -> int | None:
        return int(self.are_wrong(rows).sum()) if len(self.hidden) else None


def best_guesses(probabilities: Matrix) -> tuple[Integers, Vector]:
    """Each row's likeliest class, and its probability: the confidence."""
    return ties_for_highest(probabilities.T).argmax(axis=0), probabilities.max(axis=1)


def are_confident(problem: Pseudo, confidences: Vector) -> Mask:
    return confidences > problem.settings.threshold + TOLERANCE
