"""Q-learning and SARSA: after each move, its value goes part of the way to the reward plus the value ahead."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from app.algorithms.q_learning.settings import QLearningSettings
from app.algorithms.q_learning.steps import ValueTurn, move_details
from app.arrays import Matrix
from app.modelling.episodes import Checkpoint, train
from app.modelling.policy import best_actions
from app.modelling.problem import Problem
from app.modelling.world import ACTIONS, Draws, World, world_of
from app.trace.step import Details, Step

ANY_ACTION = range(len(ACTIONS))


def learn(problem: Problem[QLearningSettings]) -> Iterator[Step]:
    world = world_of(problem)
    return train(problem, ValueLearner(world, problem.settings, np.zeros((len(world.plan.tiles), len(ACTIONS)))))


def epsilon_greedy(values: list[float], epsilon: float, draws: Draws) -> tuple[int, float, bool, int]:
    """The action, the number drawn, whether that meant exploring, and how many actions there were to pick from."""
    draw = next(draws)
    explores = draw < epsilon
    options = ANY_ACTION if explores else best_actions(values)
    count = len(options)
    return options[int(next(draws) * count) if count > 1 else 0], draw, explores, count


class ValueLearner:
    def __init__(self, world: World, settings: QLearningSettings, values: Matrix) -> None:
        self.world, self.settings = world, settings
        self.values: list[list[float]] = values.tolist()  # one number at a time, lists are quicker than arrays

    def play(self, draws: Draws) -> list[ValueTurn]:
        world, values, settings = self.world, self.values, self.settings
        alpha, gamma, epsilon = settings.step_size, settings.discount, settings.epsilon
        is_sarsa = settings.method == "sarsa"
        cell, planned, turns = world.start, None, []
        for _ in range(settings.max_moves):
            action, draw, explored, among = planned or epsilon_greedy(values[cell], epsilon, draws)
            move, slip_draw = world.move(cell, action, draws)
            if move.ends:
                planned, ahead = None, 0.0
            elif is_sarsa:
                planned = epsilon_greedy(values[move.to], epsilon, draws)
                ahead = values[move.to][planned[0]]
            else:
                ahead = max(values[move.to])
            old, target = values[cell][action], move.reward + gamma * ahead
            values[cell][action] = new = old + alpha * (target - old)
            following = planned[0] if planned else None
            turns.append(ValueTurn(action, draw, move, slip_draw, explored, among, following, target, old, new))
            if move.ends:
                break
            cell = move.to
        return turns

    def details(self, episode: int, draws: Draws) -> Details:
        before = np.array(self.values)
        return move_details(episode, before, self.play(draws))

    def checkpoint(self) -> Checkpoint:
        values = np.array(self.values)
        return Checkpoint(values, partial(ValueLearner, self.world, self.settings, values))
