"""REINFORCE: play an episode by chance, then make each move likelier the better things went after it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from app.algorithms.policy_gradient.settings import PolicyGradientSettings
from app.algorithms.policy_gradient.steps import BASELINE_RATE, BaselineShift, ChanceTurn, Nudge, episode_details
from app.arrays import Matrix, Vector
from app.modelling.activations import softmax
from app.modelling.episodes import Checkpoint, train
from app.modelling.problem import Problem
from app.modelling.world import ACTIONS, Draws, World, world_of
from app.trace.step import Details, Step


def learn(problem: Problem[PolicyGradientSettings]) -> Iterator[Step]:
    world = world_of(problem)
    cells = len(world.plan.tiles)
    agent = PolicyLearner(world, problem.settings, np.zeros((cells, len(ACTIONS))), np.zeros(cells))
    return train(problem, agent, softmax)


def drawn_action(probabilities: list[float], draw: float) -> int:
    """The actions share out the stretch from 0 to 1, in order."""
    up, right, down, _ = probabilities
    return (draw >= up) + (draw >= up + right) + (draw >= up + right + down)


def returns_of(rewards: list[float], discount: float) -> list[float]:
    """Each move's reward, plus the discounted return of the move after it."""
    later = 0.0
    return [later := reward + discount * later for reward in reversed(rewards)][::-1]


class PolicyLearner:
    def __init__(self, world: World, settings: PolicyGradientSettings, preferences: Matrix, baselines: Vector) -> None:
        self.world, self.settings = world, settings
        self.preferences: list[list[float]] = preferences.tolist()  # one number at a time, lists are quicker
        self.baselines: list[float] = baselines.tolist()

    def play(self, draws: Draws) -> list[ChanceTurn]:
        turns = self.act(draws)
        self.reinforce(turns)
        return turns

    def act(self, draws: Draws) -> list[ChanceTurn]:
        world, policy = self.world, softmax(np.array(self.preferences)).tolist()
        cell, turns = world.start, []
        for _ in range(self.settings.max_moves):
            draw = next(draws)
            action = drawn_action(policy[cell], draw)
            move, slip_draw = world.move(cell, action, draws)
            turns.append(ChanceTurn(action, draw, move, slip_draw, policy[cell]))
            if move.ends:
                break
            cell = move.to
        return turns

    def reinforce(self, turns: list[ChanceTurn]) -> tuple[list[Nudge], list[BaselineShift]]:
        """The gradient of ln(the chosen action's probability) is 1 − p for that action, and −p for each other."""
        preferences, baselines, gamma = self.preferences, self.baselines, self.settings.discount
        returns = returns_of([turn.transition.reward for turn in turns], gamma)
        rate, nudges = self.settings.learning_rate / len(turns), []
        for time, (turn, gained, later) in enumerate(zip(turns, returns, [*returns[1:], None], strict=True)):
            cell = turn.transition.cell
            push = rate * gamma**time * (gained - baselines[cell])
            old = preferences[cell]
            preferences[cell] = new = [old[action] - push * p for action, p in enumerate(turn.probabilities)]
            new[turn.action] += push
            nudges.append(Nudge(gained, later, baselines[cell], push, old, new))
        return nudges, self._shift_baselines(turns, returns) if self.settings.baseline == "usual" else []

    def _shift_baselines(self, turns: list[ChanceTurn], returns: list[float]) -> list[BaselineShift]:
        by_cell, shifts = defaultdict(list), []
        for turn, gained in zip(turns, returns, strict=True):
            by_cell[turn.transition.cell].append(gained)
        for cell, own in by_cell.items():
            old = self.baselines[cell]
            self.baselines[cell] = new = old + BASELINE_RATE * (sum(own) / len(own) - old)
            shifts.append(BaselineShift(cell, own, old, new))
        return shifts

    def details(self, episode: int, draws: Draws) -> Details:
        before, turns = np.array(self.preferences), self.act(draws)
        return episode_details(episode, before, turns, *self.reinforce(turns))

    def checkpoint(self) -> Checkpoint:
        preferences, baselines = np.array(self.preferences), np.array(self.baselines)
        return Checkpoint(preferences, partial(PolicyLearner, self.world, self.settings, preferences, baselines))
