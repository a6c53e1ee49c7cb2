"""What training in a grid world ends with: an arrow in each cell, and where following them leads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.arrays import TOLERANCE, Integers, Matrix, Unlisted, Vector
from app.modelling.floor_plan import COLUMN, ROW, Tile
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.modelling.world import ACTIONS, InWorld, Transition, World, world_of
from app.trace.step import Step, Stopped, state
from app.words import counted

Ending = Literal["goal", "pit", "unfinished"]
Chances = Callable[[Matrix], Matrix] | None  # from scores to probabilities, if the policy has any
NO_WAY = "The goal cannot be reached: every way from the start is blocked."


def best_actions(scores: Sequence[float]) -> list[int]:
    least = max(scores) - TOLERANCE
    return [action for action in (0, 1, 2, 3) if scores[action] >= least]


def greedy_route(world: World, scores: Matrix, cell: int) -> list[Transition]:
    """The best action each time, with no slips, until the episode ends or comes back to a cell."""
    route: dict[int, Transition] = {}
    while cell not in route and world.plan.can_stand_on(cell):
        route[cell] = world.transitions[cell][best_actions(scores[cell].tolist())[0]]
        cell = route[cell].to
    return list(route.values())


def ending_of(world: World, last: Transition) -> Ending:
    return "unfinished" if not last.ends else "goal" if world.plan.tiles[last.to] is Tile.GOAL else "pit"


def total_reward(route: Sequence[Transition]) -> float:
    return sum([move.reward for move in route], 0.0)


@state
class Trained(Outcome):
    kind = "done"
    scores: Matrix
    route: tuple[Transition, ...]
    ending: Ending
    total_reward: float
    chances: Unlisted[Chances]

    @classmethod
    def of(cls, world: World, scores: Matrix, chances: Chances) -> Trained:
        route = greedy_route(world, scores, world.start)
        ending = ending_of(world, route[-1])
        return cls(_verdict(world, route, ending), scores, tuple(route), ending, total_reward(route), chances)

    def model(self, problem: InWorld, steps: tuple[Step, ...]) -> Policy:
        return Policy(problem, self)


def _verdict(world: World, route: list[Transition], ending: Ending) -> Stopped:
    if world.fewest_moves is None:
        return Stopped("limit", NO_WAY)
    arrows = f"After {counted(world.settings.episodes, 'episode')}, the arrows"
    if ending != "goal":
        fault = "lead into a pit" if ending == "pit" else f"keep coming back to {world.plan.name(route[-1].to)}"
        return Stopped("limit", f"{arrows} do not reach the goal: they {fault}.")
    rival = "No way is shorter." if len(route) == world.fewest_moves else f"The shortest takes {world.fewest_moves}."
    return Stopped("finished", f"{arrows} give a way of {counted(len(route), 'move')} to the goal. {rival}")


@state
class Follow(Step):
    kind = "follow"
    move: int
    transition: Transition
    scores: Vector
    total_reward: float


@state
class Arrival(Answer):
    """Its value is the best action in the cell that was asked about. There is none where the robot cannot stand."""

    route: tuple[Transition, ...]
    ending: Ending | None
    total_reward: float


@dataclass(frozen=True)
class PolicyModel:
    grid: str
    actions: tuple[str, ...]
    scores: Matrix  # a row for each cell and a column for each action
    probabilities: Matrix | None
    policy: list[str | None]  # each cell's best action
    route: list[tuple[int, int]]  # the row and column of each cell that the policy visits, from the start
    reaches_goal: bool
    total_reward: float


@dataclass(frozen=True)
class Policy:
    problem: InWorld
    result: Trained

    def predict(self, matrix: Matrix) -> Integers:
        """The best action in each cell, or −1 where the robot cannot stand."""
        return np.array([self._action(asked_cell(self.problem, point)) for point in matrix])

    def answer(self, query: Query) -> Iterator[Step]:
        world, scores, cell = world_of(self.problem), self.result.scores, asked_cell(self.problem, query.point)
        if cell is None or not (route := greedy_route(world, scores, cell)):
            yield Arrival(None, None, (), None, 0)
            return
        for count, move in enumerate(route, 1):
            yield Follow(count, move, scores[move.cell], total_reward(route[:count]))
        every = self._probabilities()
        chances = None if every is None else dict(zip(ACTIONS, every[cell].tolist(), strict=True))
        ending = ending_of(world, route[-1])
        yield Arrival(ACTIONS[route[0].heading], chances, tuple(route), ending, total_reward(route))

    def described(self) -> PolicyModel:
        plan, result = world_of(self.problem).plan, self.result
        policy = [ACTIONS[action] if action >= 0 else None for action in map(self._action, range(len(plan.tiles)))]
        route = [plan.place(cell) for cell in (plan.start, *(move.to for move in result.route))]
        arrives = result.ending == "goal"
        return PolicyModel(
            plan.text, ACTIONS, result.scores, self._probabilities(), policy, route, arrives, result.total_reward
        )

    def _action(self, cell: int | None) -> int:
        if cell is None or not world_of(self.problem).plan.can_stand_on(cell):
            return -1
        return best_actions(self.result.scores[cell].tolist())[0]

    def _probabilities(self) -> Matrix | None:
        return self.result.chances(self.result.scores) if self.result.chances else None


def asked_cell(problem: InWorld, point: Vector) -> int | None:
    return world_of(problem).plan.cell_at(*(float(point[problem.feature_index[name]]) for name in (ROW, COLUMN)))
