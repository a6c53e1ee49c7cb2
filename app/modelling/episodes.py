"""Training by trial and error. A step keeps what the agent knew beforehand, and its moves are replayed from that."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil
from statistics import fmean
from typing import NamedTuple, Protocol

from app.arrays import Matrix, Unlisted, random_stream
from app.modelling.policy import Chances, Ending, Trained, ending_of, total_reward
from app.modelling.problem import remembered
from app.modelling.world import Draws, InWorld, Transition, world_of
from app.trace.step import Details, Step, state

MOST_STEPS = 500
NEVER_GROUPED = 100  # the first episodes, in which most happens
DRAWN_AT_ONCE = 32


@dataclass(slots=True)
class Turn:
    """One move, as an agent notes it. Not frozen, since training makes a great many and that is slower."""

    action: int
    draw: float  # the number that decided the action
    transition: Transition
    slip_draw: float | None


class Checkpoint(NamedTuple):
    scores: Matrix  # a row for each cell and a column for each action; the highest is the policy's arrow
    resume: Callable[[], Agent]


class Agent(Protocol):
    def play(self, draws: Draws) -> Sequence[Turn]:
        """Plays one episode, and learns from it."""

    def details(self, episode: int, draws: Draws) -> Details:
        """The same, told as steps."""

    def checkpoint(self) -> Checkpoint: ...


class Dice:
    """The numbers of `random_stream(seed, episode)`. Seeding one stream again is ten times quicker than a new one."""

    def __init__(self, seed: int) -> None:
        self._seed, self._stream = seed, random_stream(seed)

    def draws(self, episode: int) -> Draws:
        self._stream.seed([self._seed, episode])
        return chain.from_iterable(iter(lambda: self._stream.random_sample(DRAWN_AT_ONCE).tolist(), None))


@state
class Move(Step):
    episode: int
    move: int
    total_reward: float  # so far
    scores: Matrix
    turn: Turn


@state
class Episode(Step):
    kind = "episode"
    episode: int
    moves: int
    total_reward: float
    ending: Ending
    scores: Matrix
    before: Unlisted[Checkpoint]

    def details(self, problem: InWorld) -> Details:
        return _told(problem, self)


@state
class Episodes(Step):
    kind = "episodes"
    first: int
    episode: int  # the last
    mean_reward: float
    goals: int
    scores: Matrix
    before: Unlisted[Checkpoint]

    def details(self, problem: InWorld) -> Details:
        return Details(self.episode - self.first + 1, lambda index: members(problem, self)[index], nested=True)


def train(problem: InWorld, agent: Agent, chances: Chances = None) -> Iterator[Step]:
    count = problem.settings.episodes
    episodes = _episodes(problem, agent, range(1, count + 1))
    for size in _group_sizes(count):
        group = [next(episodes) for _ in range(size)]
        yield group[0] if size == 1 else _grouped(group)
    yield Trained.of(world_of(problem), agent.checkpoint().scores, chances)


def _episodes(problem: InWorld, agent: Agent, numbers: range) -> Iterator[Episode]:
    world, dice, before = world_of(problem), Dice(problem.settings.seed), agent.checkpoint()
    for number in numbers:
        route = [turn.transition for turn in agent.play(dice.draws(number))]
        after = agent.checkpoint()
        yield Episode(number, len(route), total_reward(route), ending_of(world, route[-1]), after.scores, before)
        before = after


def _group_sizes(count: int) -> list[int]:
    """They depend on the count alone, so that a step means the same episodes in any two runs."""
    single = min(count, NEVER_GROUPED)
    size = max(ceil((count - single) / (MOST_STEPS - NEVER_GROUPED)), 1)
    return [1] * single + [min(size, count - done) for done in range(single, count, size)]


def _grouped(group: list[Episode]) -> Episodes:
    first, last = group[0], group[-1]
    mean, goals = fmean(each.total_reward for each in group), sum(each.ending == "goal" for each in group)
    return Episodes(first.episode, last.episode, mean, goals, last.scores, first.before)


@remembered
def members(problem: InWorld, group: Episodes) -> list[Episode]:
    return list(_episodes(problem, group.before.resume(), range(group.first, group.episode + 1)))


@remembered
def turns_of(problem: InWorld, step: Episode) -> Sequence[Turn]:
    return step.before.resume().play(Dice(problem.settings.seed).draws(step.episode))


@remembered
def _told(problem: InWorld, step: Episode) -> Details:
    return step.before.resume().details(step.episode, Dice(problem.settings.seed).draws(step.episode))
