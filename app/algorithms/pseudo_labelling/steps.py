"""What each step of pseudo-labelling records. A count of right or wrong rows is None where no label is hidden."""

from __future__ import annotations

import numpy as np

from app.algorithms.pseudo_labelling.ledger import Ledger, best_guesses
from app.algorithms.pseudo_labelling.settings import Pseudo
from app.arrays import Integers, Matrix, Unlisted, Vector
from app.modelling.problem import remembered
from app.trace.step import Details, Step, state

PAGE = 64  # waiting rows whose probabilities are worked out together


@state
class Start(Step):
    kind = "start"
    labelled: Integers  # for each class
    unlabelled: int
    hidden: int  # of the unlabelled
    ledger: Unlisted[Ledger]


@state
class Train(Step):
    kind = "train"
    round: int
    sizes: Integers  # the rows of each class, given and adopted
    right: int | None  # of the hidden rows
    caution: str  # why the learner did not settle, if it did not


@state
class Guess(Step):
    kind = "guess"
    round: int
    guessed: Integers  # for each class
    surest: int  # a row
    least_sure: int


@state
class Judge(Step):
    kind = "judge"
    round: int
    row: int
    probabilities: Vector
    guess: int
    confidence: float
    is_adopted: bool
    adopted: int  # so far in this round
    wrong: int | None  # of those

    @property
    def changes(self) -> bool:
        return self.is_adopted


@state
class Adopt(Step):
    kind = "adopt"
    round: int
    waiting: int  # before it
    adopted: int
    wrong: int | None
    ledger: Unlisted[Ledger]

    @property
    def changes(self) -> bool:
        return self.adopted > 0

    @property
    def is_landmark(self) -> bool:
        return self.round <= 3

    def details(self, problem: Pseudo) -> Details:
        ledger, rows = self.ledger, self.ledger.waiting(self.round)
        taken = ledger.adopted_in[rows] == self.round

        def judge(turn: int) -> Judge:
            shares = waiting_probabilities(problem, ledger, self.round, turn)
            (guess,), (confidence,) = best_guesses(shares[None])
            so_far = rows[: turn + 1][taken[: turn + 1]]
            verdict = int(guess), float(confidence), bool(taken[turn])
            return Judge(self.round, int(rows[turn]), shares, *verdict, len(so_far), ledger.count_wrong(so_far))

        return Details(len(rows), judge, lambda: np.flatnonzero(taken).tolist())


def waiting_probabilities(problem: Pseudo, ledger: Ledger, round: int, turn: int) -> Vector:
    """Of the row whose turn it is, among those waiting in a round."""
    shares: Vector = _page(problem, ledger, round, turn // PAGE)[turn % PAGE]
    return shares


@remembered
def _page(problem: Pseudo, ledger: Ledger, round: int, page: int) -> Matrix:
    return ledger.probabilities(round, ledger.waiting(round)[page * PAGE : (page + 1) * PAGE])


def start_of(steps: tuple[Step, ...]) -> Start:
    assert isinstance(steps[1], Start)
    return steps[1]
