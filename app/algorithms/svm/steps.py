"""What is recorded at each sweep, and how its pairs and their algebra follow from that. Rows count from 0."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from app.algorithms.svm.machine import Arena, Contest, Machine, arena_of, standings, violates
from app.algorithms.svm.settings import Svm
from app.algorithms.svm.smo import Adjustment, applied, sweep
from app.arrays import Vector
from app.modelling.problem import remembered
from app.trace.step import Details, Step, state


@state
class Candidate(Step):
    kind = "line"
    contest: Contest
    number: int
    weights: Vector  # bias first; the slopes have length 1, so a score is a distance
    nearest: int
    margin: float
    widest: bool

    @property
    def is_landmark(self) -> bool:
        return True


@state
class Start(Step):
    kind = "start"
    contest: Contest


@state
class Sweep(Step):
    kind = "sweep"
    sweep: int
    count: int  # of its pairs
    pairs: int  # in this contest, up to the end of this sweep
    total_push: float
    disagreement: float
    violations: int
    machine: Machine
    before: Annotated[Machine | None, Field(exclude=True)]  # the previous sweep's, so it takes no more room
    tolerance: Annotated[float, Field(exclude=True)]

    def details(self, problem: Svm) -> Details:
        return Details(self.count, lambda index: self.pair(problem, index), nested=True)

    def pair(self, problem: Svm, index: int) -> Pair:
        replay = replayed(problem, self)
        made, pushes = replay.adjustments[index], replay.pushes(index)
        places = [made.first, made.second]
        before, after = np.abs(pushes[places]), np.abs([made.first_push, made.second_push])
        pushes[places] = made.first_push, made.second_push
        first, second = replay.arena.rows[places].tolist()
        pairs = self.pairs - self.count + index + 1
        return Pair((first, second), before, after, made.step, pairs, float(np.abs(pushes).sum()), self, index)


@state
class Pair(Step):
    kind = "pair"
    rows: tuple[int, int]
    before: Vector  # their two multipliers
    after: Vector
    step: float
    pairs: int
    total_push: float
    parent: Annotated[Sweep, Field(exclude=True)]
    index: Annotated[int, Field(exclude=True)]

    def details(self, problem: Svm) -> Details:
        return Details(3, lambda index: self._algebra(problem)[index])

    def _algebra(self, problem: Svm) -> tuple[Wish, Wish, Stride]:
        replay = replayed(problem, self.parent)
        arena, made = replay.arena, replay.adjustments[self.index]
        # The solver measures rows from the kernel's origin; a student measures them from zero.
        shift = arena.slopes(replay.pushes(self.index)) @ arena.kernel.origin if arena.kernel.name == "linear" else 0
        wishes = np.array([made.first_wish, made.second_wish]) - shift
        wishes[np.abs(wishes) < 1e-12] = 0
        gap = made.first_wish - made.second_wish
        return (
            Wish(self.rows[0], float(wishes[0])),
            Wish(self.rows[1], float(wishes[1])),
            Stride(wishes, gap, made.distance, gap / made.distance if made.distance else None, made.step),
        )


@state
class Wish(Step):
    kind = "wish"
    row: int
    wish: float  # the bias that would put the row on its kerb


@state
class Stride(Step):
    kind = "step"
    wishes: Vector
    gap: float
    squared_distance: float
    ideal: float | None  # None for two rows in one place
    step: float


@state
class Street(Step):
    """How one contest ended."""

    kind = "street"
    machine: Machine
    converged: bool
    disagreement: float
    pairs: int
    violations: int

    @property
    def is_landmark(self) -> bool:
        return max(self.machine.contest.positive, self.machine.contest.negative) < 3  # many classes have many streets

    def details(self, problem: Svm) -> Details:
        return Details(len(standings(problem, self.machine)[0]), lambda index: self.check(problem, index))

    def check(self, problem: Svm, index: int) -> Check:
        rows, clearances = standings(problem, self.machine)
        row, violations = int(rows[index]), int(violates(clearances[: index + 1]).sum())
        return Check(row, float(clearances[index]), self.machine.push_of(row), violations)


@state
class Check(Step):
    kind = "row"
    row: int
    clearance: float  # side × score
    multiplier: float
    violations: int  # so far


@dataclass(frozen=True, eq=False)
class Replay:
    arena: Arena
    start: Vector
    adjustments: list[Adjustment]

    def pushes(self, pairs: int) -> Vector:
        return applied(self.start, self.adjustments[:pairs])

    def machine(self, pairs: int) -> Machine:
        pushes = self.pushes(pairs)
        return self.arena.machine(pushes, self.arena.wishes(pushes))


@remembered
def replayed(problem: Svm, step: Sweep) -> Replay:
    arena = _arena(problem, step.machine.contest)
    start = arena.pushes_of(step.before)
    return Replay(arena, start, sweep(arena, start, arena.wishes(start), step.count, step.tolerance))


_arena = remembered(arena_of)  # a contest's replays share one copy of its rows
