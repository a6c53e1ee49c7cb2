"""What each step of domain adaptation records. A feature is a position among the measured ones."""

from __future__ import annotations

from itertools import combinations
from typing import ClassVar

from app.algorithms.domain_adaptation.alignment import Stage
from app.algorithms.domain_adaptation.settings import Adaptation
from app.algorithms.domain_adaptation.transfer import Score, Transfer
from app.arrays import Matrix, Unlisted, Vector
from app.tables.table import Cell
from app.trace.step import Details, Step, state


@state
class Train(Step):
    kind = "train"
    source: str
    second: str
    trained_on: int
    second_rows: int
    other_rows: int  # in neither domain
    measured: list[str]
    transfer: Unlisted[Transfer]


@state
class Shift(Step):
    kind = "shift"
    feature: int
    source_mean: float
    second_mean: float
    shift: float


@state
class Stretch(Step):
    kind = "stretch"
    feature: int
    source_deviation: float
    second_deviation: float
    factor: float


@state
class Correlate(Step):
    kind = "correlate"
    features: tuple[int, int]
    source_correlation: float
    second_correlation: float


@state
class Weigh(Step):
    kind = "weigh"
    feature: int
    weights: Vector  # of each varying feature in the new one


@state
class TryRow(Step):
    kind = "row"
    row: int
    values: Vector  # of the measured features, after this stage
    answer: Cell
    label: Cell
    was: Cell  # the answer at the stage before
    tried: int  # this and the score are totals so far
    score: Score | None


@state
class Trial(Step):
    """The second domain after one stage. Its details work out the stage's numbers, then move and try each row."""

    kind = "try"
    stage: ClassVar[Stage] = Stage.RAW
    tried: int
    score: Score | None
    transfer: Unlisted[Transfer]

    @property
    def is_landmark(self) -> bool:
        return self.stage in (Stage.MEANS, Stage.SPREADS)

    def figuring(self) -> list[Step]:
        return []

    def details(self, problem: Adaptation) -> Details:
        first = self.figuring()
        return Details(
            len(first) + len(self.transfer.second.rows),
            lambda index: first[index] if index < len(first) else self.try_row(index - len(first)),
        )

    def try_row(self, turn: int) -> TryRow:
        transfer, stage = self.transfer, self.stage
        values = transfer.alignment.moved(transfer.measurements(transfer.second.rows[[turn]]), stage)[0]
        said = transfer.answers(stage), transfer.truths, transfer.answers(Stage(max(stage - 1, 0)))
        answer, label, was = (transfer.as_cell(each[turn]) for each in said)
        row, tried = int(transfer.second.rows[turn]), turn + 1
        return TryRow(row, values, answer, label, was, tried, transfer.score(stage, tried))


@state
class AlignMeans(Trial):
    kind, stage = "means", Stage.MEANS
    shifts: Vector

    def figuring(self) -> list[Step]:
        alignment = self.transfer.alignment
        numbers = zip(
            alignment.source.means.tolist(), alignment.second.means.tolist(), self.shifts.tolist(), strict=True
        )
        return [Shift(feature, *each) for feature, each in enumerate(numbers)]


@state
class AlignSpreads(Trial):
    kind, stage = "spreads", Stage.SPREADS
    factors: Vector

    def figuring(self) -> list[Step]:
        source, second = self.transfer.alignment.source.deviations, self.transfer.alignment.second.deviations
        numbers = zip(source.tolist(), second.tolist(), self.factors.tolist(), strict=True)
        return [Stretch(feature, *each) for feature, each in enumerate(numbers)]


@state
class AlignCovariances(Trial):
    kind, stage = "covariances", Stage.COVARIANCES
    features: list[int]  # those that vary in both domains
    mixing: Matrix

    def figuring(self) -> list[Step]:
        source, second = (each.tolist() for each in self.transfer.alignment.correlations)
        pairs = combinations(enumerate(self.features), 2)
        correlations = [Correlate((one, other), source[i][j], second[i][j]) for (i, one), (j, other) in pairs]
        return [*correlations, *map(Weigh, self.features, self.mixing)]


def transfer_of(steps: tuple[Step, ...]) -> Transfer:
    assert isinstance(steps[1], Train)
    return steps[1].transfer
