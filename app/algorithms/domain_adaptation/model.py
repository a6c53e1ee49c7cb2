"""The result of domain adaptation, and how it answers for a new row of the second domain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from app.algorithms.domain_adaptation.alignment import Stage
from app.algorithms.domain_adaptation.settings import Adaptation
from app.algorithms.domain_adaptation.steps import transfer_of
from app.algorithms.domain_adaptation.transfer import Score, Transfer
from app.algorithms.shared.wrapped import LearnerModel, learner_query
from app.arrays import Matrix, Unlisted, Vector
from app.errors import Refusal
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell
from app.trace.step import Step, state
from app.words import quoted


@state
class Adapted(Outcome):
    kind = "done"
    scores: dict[str, Score]  # by stage; empty where the second domain has no labels

    def model(self, problem: Adaptation, steps: tuple[Step, ...]) -> Adapter:
        return Adapter(transfer_of(steps), self)


@state
class AlignRow(Step):
    kind = "align"
    stage: Unlisted[Stage]
    aligns: str
    values: Vector  # of the measured features


@state
class Verdict(Answer):
    row: dict[str, Cell]  # as the learner is given it
    unaligned: Cell | list[float]  # what it would have said of the row as measured


@dataclass(frozen=True)
class AdaptationModel:
    learner: str
    trained: LearnerModel
    source: str
    second: str
    features: list[str]  # those that are aligned: a row x of them becomes offset + matrix · x
    offset: Vector
    matrix: Matrix
    scores: dict[str, float]  # by stage: the share right, or the root of the mean squared miss


@dataclass(frozen=True)
class Adapter:
    transfer: Transfer
    result: Adapted

    def predict(self, matrix: Matrix) -> Vector:
        return self.transfer.predict(matrix, self.transfer.alignment.stages[-1])

    def answer(self, query: Query) -> Iterator[Step]:
        transfer = self.transfer
        names, values = transfer.measured_names, query.point[transfer.measured]
        if blank := next((name for name in names if query.cells[name] is None), None):
            raise Refusal(f"A row can be aligned only with a number for {quoted(blank)}.", f"row.{blank}")
        for stage in transfer.alignment.stages[1:]:
            moved = transfer.alignment.moved(values[None], stage)[0]
            yield AlignRow(stage, stage.name.lower(), moved)
        row = query.cells | dict(zip(names, moved.tolist(), strict=True))
        answer, unaligned = self._learners_answer(row), self._learners_answer(query.cells)
        yield Verdict(answer.value, answer.probabilities, row, unaligned.value)

    def _learners_answer(self, row: dict[str, Cell]) -> Answer:
        *_, answer = self.transfer.fit.model.answer(learner_query(self.transfer.fit, row))
        assert isinstance(answer, Answer)
        return answer

    def described(self) -> AdaptationModel:
        transfer, alignment = self.transfer, self.transfer.alignment
        matrix = alignment.matrix(alignment.stages[-1])
        return AdaptationModel(
            transfer.fit.algorithm.name,
            transfer.fit.model.described(),
            transfer.source.name,
            transfer.second.name,
            transfer.measured_names,
            alignment.source.means - matrix @ alignment.second.means,
            matrix,
            {stage: score.value for stage, score in self.result.scores.items()},
        )
