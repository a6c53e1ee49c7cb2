"""Q-learning and SARSA against value iteration and a plain loop."""

import numpy as np
import pytest

from app.arrays import random_stream
from tests.support import answer, run, steps_of, story
from tests.worlds import WORLDS, Textbook


@pytest.mark.parametrize("dataset", WORLDS)
def test_the_greedy_policy_earns_what_value_iteration_does(dataset):
    best = Textbook(dataset).best_return()
    earned = [run("q-learning", dataset, seed=seed).outcome.total_reward for seed in range(20)]
    assert earned[0] == best and earned.count(best) >= 19


def test_the_best_return_on_the_cliff_is_sutton_and_bartos():
    result = run("q-learning", "cliff").model.described()
    assert Textbook("cliff").best_return() == result.total_reward == -13
    assert result.route == [(4, 1), *((3, column) for column in range(1, 13)), (4, 12)]


@pytest.mark.parametrize("method", ["q-learning", "sarsa"])
@pytest.mark.parametrize("dataset", WORLDS)
def test_the_values_are_those_of_a_plain_loop(dataset, method):
    streams = (random_stream(3, episode).random_sample for episode in range(1, 61))
    expected = Textbook(dataset).q_learning(streams, sarsa=method == "sarsa")
    assert run("q-learning", dataset, method=method, episodes=60, seed=3).outcome.scores == pytest.approx(expected)


def test_sarsa_keeps_away_from_the_cliff_and_earns_more_while_exploring():
    bold, wary = (run("q-learning", "cliff", method=method) for method in ("q-learning", "sarsa"))
    earned = [np.mean([step.total_reward for step in steps_of(each, "episode")[200:]]) for each in (bold, wary)]
    assert earned[1] > earned[0] + 10
    assert wary.outcome.ending == "goal" and len(wary.outcome.route) > 13
    assert "The shortest takes 13" in story(wary).text


def test_values_settle_on_the_discounted_return():
    result = run("q-learning", "tiny-world", discount=0.9, goal_bonus=11, epsilon=1, step_size=1).outcome
    assert result.scores[3].max() == pytest.approx(-1 - 0.9 + 0.81 * 10)


def test_a_move_shows_its_draw_and_its_update():
    told = story(run("q-learning", "tiny-world", episodes=1), 2, 1)
    assert told.facts[0].text.startswith(f"drew {random_stream(0, 1).random_sample():.3f}")
    assert [line.text for line in told.working][-1] == "0 + 0.5 × (−1 − 0) = −0.5"


def test_a_prediction_follows_the_policy_from_any_cell():
    recording = run("q-learning", "cliff")
    last, told = answer(recording, Row=3, Column=10)
    assert (last.value, last.ending, last.total_reward) == ("right", "goal", -3)
    assert told.headline.endswith("reaches the goal in 3 moves")
    assert recording.model.predict(np.array([[3.0, 12], [4, 5]])).tolist() == [2, -1]


@pytest.mark.parametrize(
    ("row", "words"), [(4, "That is a cliff"), (9, "from 1 to 4"), (1.5, "from 1 to 4"), (None, "from 1 to 4")]
)
def test_a_prediction_from_nowhere_says_why(row, words):
    last, told = answer(run("q-learning", "cliff", episodes=1), Row=row, Column=5)
    assert last.value is None and words in told.text
