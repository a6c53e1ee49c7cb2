"""The trained streets, and how they vote."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from app.algorithms.svm.kernels import kernel_of
from app.algorithms.svm.machine import Contest, Machine, snapped
from app.algorithms.svm.moves import placed
from app.algorithms.svm.settings import Svm
from app.algorithms.svm.steps import Street
from app.arrays import Integers, Matrix, Vector
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell
from app.trace.step import NO_DETAILS, Details, Step, state


@dataclass(frozen=True, eq=False)
class Move:
    """What moving a row did."""

    row: int
    was_support: bool
    is_support: bool
    changed: bool | None  # None if either run did not settle
    before: Annotated[tuple[Machine, ...], Field(exclude=True)]


@state
class Trained(Outcome):
    kind = "done"
    streets: tuple[Street, ...]
    move: Move | None

    def model(self, problem: Svm, steps: tuple[Step, ...] = ()) -> Streets:
        return Streets(problem, self.streets)


@state
class Vote(Step):
    kind = "score"
    contest: Contest
    score: float
    winner: int
    machine: Annotated[Machine, Field(exclude=True)]
    point: Annotated[Vector, Field(exclude=True)]

    def likenesses(self, problem: Svm) -> Vector:
        values: Vector = kernel_of(problem).between(self.point[None], placed(problem).matrix[self.machine.support])[0]
        return values

    def details(self, problem: Svm) -> Details:
        if self.machine.weights is not None:
            return NO_DETAILS
        likenesses = self.likenesses(problem)
        parts = self.machine.signed(problem) * likenesses
        scores = snapped(self.machine.bias + np.cumsum(parts))
        columns = [each.tolist() for each in (self.machine.support, likenesses, parts, scores)]
        return Details(len(parts), lambda index: Influence(*(column[index] for column in columns)))


@state
class Influence(Step):
    kind = "support-vector"
    row: int
    likeness: float
    part: float
    score: float  # so far, starting from the bias


@state
class Decision(Answer):
    winner: int
    votes: Integers


@dataclass(frozen=True)
class StreetModel:
    positive: Cell
    negative: Cell
    weights: Vector | None  # with the linear kernel: bias first, in the data's units
    bias: float  # this, the width and the multipliers are for the inputs as scaled
    width: float | None
    support_rows: Integers  # the table's row numbers, from 1
    multipliers: Vector
    pairs: int
    converged: bool


@dataclass(frozen=True)
class SvmModel:
    features: list[str]
    classes: list[Cell]
    kernel: str
    c: float | None  # None for no cap
    gamma: float | None
    degree: int | None
    weights: Vector | None  # with two classes and the linear kernel; otherwise see `streets`
    support_rows: Integers
    streets: list[StreetModel]


def in_data_units(problem: Svm, weights: Vector) -> Vector:
    slopes = weights[1:] / problem.spreads
    return np.array([weights[0] - slopes @ problem.centres, *slopes])


@dataclass(frozen=True)
class Streets:
    problem: Svm
    streets: tuple[Street, ...]

    @property
    def machines(self) -> list[Machine]:
        return [street.machine for street in self.streets]

    @property
    def support(self) -> Integers:
        return np.unique(np.concatenate([machine.support for machine in self.machines]))

    def tally(self, matrix: Matrix) -> tuple[Matrix, Matrix]:
        """A row for each class: its votes, and how near its closest contest was."""
        votes = np.zeros((len(self.problem.target.classes), len(matrix)))
        closest = np.full(votes.shape, np.inf)
        for machine in self.machines:
            scores, contest = machine.scores(self.problem, matrix), machine.contest
            for code, won in ((contest.positive, scores >= 0), (contest.negative, scores < 0)):
                votes[code] += won
                closest[code] = np.minimum(closest[code], np.abs(scores))
        return votes, closest

    def predict(self, matrix: Matrix) -> Integers:
        winners: Integers = self.tally(matrix)[0].argmax(axis=0)
        return winners

    def class_scores(self, matrix: Matrix) -> Matrix:
        """Each class's score in its worst contest."""
        worst = np.full((len(self.problem.target.classes), len(matrix)), np.inf)
        for machine in self.machines:
            scores, contest = machine.scores(self.problem, matrix), machine.contest
            for code, own in ((contest.positive, scores), (contest.negative, -scores)):
                worst[code] = np.minimum(worst[code], own)
        return worst.T

    def answer(self, query: Query) -> Iterator[Step]:
        votes = np.zeros(len(self.problem.target.classes), np.intp)
        for machine in self.machines:
            score, contest = float(machine.scores(self.problem, query.point[None])[0]), machine.contest
            winner = contest.positive if score >= 0 else contest.negative
            votes[winner] += 1
            yield Vote(contest, score, winner, machine, query.point)
        winner = int(votes.argmax())
        yield Decision(self.problem.target.classes[winner], None, winner, votes)

    def described(self) -> SvmModel:
        problem, kernel = self.problem, kernel_of(self.problem)
        streets = [self._described(street) for street in self.streets]
        return SvmModel(
            [column.name for column in problem.inputs],
            list(problem.target.classes),
            kernel.name,
            self.machines[0].contest.c,
            None if kernel.name == "linear" else kernel.gamma,
            kernel.degree if kernel.name == "polynomial" else None,
            streets[0].weights if len(streets) == 1 else None,
            problem.rows[self.support] + 1,
            streets,
        )

    def _described(self, street: Street) -> StreetModel:
        problem, machine = self.problem, street.machine
        return StreetModel(
            problem.target.classes[machine.contest.positive],
            problem.target.classes[machine.contest.negative],
            None if machine.weights is None else in_data_units(problem, machine.weights),
            machine.bias,
            machine.width,
            problem.rows[machine.support] + 1,
            machine.multipliers,
            street.pairs,
            street.converged,
        )
