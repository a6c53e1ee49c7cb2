"""The result of pseudo-labelling: the learner as it was last trained."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from app.algorithms.fitting import HandsOver
from app.algorithms.pseudo_labelling.settings import Pseudo
from app.algorithms.shared.wrapped import LearnerModel, learner_inputs, learner_query
from app.arrays import Matrix
from app.modelling.query import Query
from app.trace.step import Step, state


@state
class Labelled(HandsOver):
    kind = "done"
    round: int  # of the last training
    adopted: int
    wrong: int | None  # of the adopted
    unlabelled: int  # still
    hidden: int
    right_before: int | None  # of the hidden, by the learner that had the given labels alone
    right_after: int | None

    def model(self, problem: Pseudo, steps: tuple[Step, ...]) -> SelfTrained:
        return SelfTrained(problem, self)


@dataclass(frozen=True)
class PseudoLabellingModel:
    learner: str
    trained: LearnerModel
    adopted: int
    wrongly_adopted: int | None
    unlabelled: int
    hidden: int
    accuracy_before: float | None  # on the hidden labels
    accuracy_after: float | None


@dataclass(frozen=True)
class SelfTrained:
    problem: Pseudo
    result: Labelled

    def predict(self, matrix: Matrix) -> Any:
        return self.result.fit.model.predict(learner_inputs(self.problem, self.result.fit, matrix))

    def answer(self, query: Query) -> Iterator[Step]:
        return self.result.fit.model.answer(learner_query(self.result.fit, query.cells))

    def described(self) -> PseudoLabellingModel:
        end = self.result
        before, after = (None if right is None else right / end.hidden for right in (end.right_before, end.right_after))
        learner, trained = end.fit.algorithm.name, end.fit.model.described()
        return PseudoLabellingModel(learner, trained, end.adopted, end.wrong, end.unlabelled, end.hidden, before, after)
