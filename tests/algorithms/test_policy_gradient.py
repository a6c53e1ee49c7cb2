"""REINFORCE against finite differences and a plain loop."""

from itertools import product

import numpy as np
import pytest

from app.algorithms.policy_gradient.learn import PolicyLearner
from app.arrays import random_stream
from app.modelling.world import world_of
from tests.support import answer, run
from tests.worlds import WORLDS, Textbook

MOVES, DISCOUNT = 4, 0.9


def chances(preferences):
    return np.exp(preferences) / np.exp(preferences).sum(axis=1, keepdims=True)


def expected_return(world, preferences):
    policy, values = chances(preferences), np.zeros(len(preferences))
    for _ in range(MOVES):
        worth = [[reward + DISCOUNT * values[to] * (not ends) for to, reward, ends in each] for each in world.moves]
        values = (policy * worth).sum(axis=1)
    return values[world.start]


def every_episode(world, policy):
    """The draws that make each possible episode, and its probability."""
    found = {}
    for actions in product(range(4), repeat=MOVES):
        cell, draws, chance = world.start, [], 1
        for action in actions:
            draws.append(policy[cell, :action].sum() + policy[cell, action] / 2)
            chance *= policy[cell, action]
            cell, _, ends = world.moves[cell][action]
            if ends:
                break
        found[tuple(draws)] = chance
    return found.items()


@pytest.mark.parametrize("baseline", ["usual", "none"])
def test_the_mean_update_is_the_gradient_of_the_expected_return(baseline):
    """Once the sharing of the learning rate among an episode's moves is undone."""
    problem = run(
        "policy-gradient", "tiny-world", episodes=1, max_moves=MOVES, discount=DISCOUNT, baseline=baseline
    ).problem
    world, random = Textbook("tiny-world"), np.random.RandomState(1)
    preferences, baselines = random.normal(size=(6, 4)), random.normal(size=6) * 5 * (baseline == "usual")
    mean = np.zeros((6, 4))
    for draws, chance in every_episode(world, chances(preferences)):
        learner = PolicyLearner(world_of(problem), problem.settings, preferences, baselines)
        moves = len(learner.play(map(float, draws)))
        mean += chance * (learner.checkpoint().scores - preferences) * moves / problem.settings.learning_rate
    nudges = 1e-6 * np.eye(24).reshape(24, 6, 4)
    slopes = [
        (expected_return(world, preferences + h) - expected_return(world, preferences - h)) / 2e-6 for h in nudges
    ]
    assert np.abs(slopes).max() > 1
    assert mean.ravel() == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("dataset", ["tiny-world", "maze"])
def test_it_learns_the_best_way_on_nine_seeds_of_ten(dataset):
    results = [run("policy-gradient", dataset, seed=seed).outcome for seed in range(10)]
    best = Textbook(dataset).best_return()
    assert sum(result.ending == "goal" and result.total_reward == best for result in results) >= 9


@pytest.mark.parametrize("dataset", WORLDS)
def test_the_preferences_are_those_of_a_plain_loop(dataset):
    expected = Textbook(dataset).reinforce(random_stream(3, episode).random_sample for episode in range(1, 21))
    assert run("policy-gradient", dataset, episodes=20, seed=3).outcome.scores == pytest.approx(expected)


def test_an_episode_is_told_as_moves_then_returns_then_updates():
    recording = run("policy-gradient", "tiny-world", episodes=1, discount=0.5)
    episode = recording.trace.steps[1]
    details = episode.details(recording.problem)
    steps, count = [details.make(index) for index in range(details.count)], episode.moves
    assert [step.kind for step in steps] == ["move"] * count + ["returns"] + ["update"] * count + ["baselines"]
    assert steps[0].turn.probabilities == [0.25] * 4
    rewards = [step.turn.transition.reward for step in steps[:count]]
    assert steps[count].returns[0] == pytest.approx(sum(reward * 0.5**time for time, reward in enumerate(rewards)))


def test_a_prediction_gives_the_chance_of_each_action():
    last, _ = answer(run("policy-gradient", "maze"), Row=2, Column=6)
    assert last.value == "up" == max(last.probabilities, key=last.probabilities.get)
    assert sum(last.probabilities.values()) == pytest.approx(1)
