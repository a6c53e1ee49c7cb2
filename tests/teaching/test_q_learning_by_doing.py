import re

import pytest

from app.modelling.world import ACTIONS
from app.teaching.marking import mark
from app.teaching.rounds import asked_at
from tests.support import check_exercise, numbers_in, run
from tests.teaching.asked import given, question_at, remark, svg_of


def asked_in(recording, topic):
    training = recording.training()
    paths = (path for path in recording.trace.walk((), 2) if len(path) == 2)
    found = ((path, asked_at(training, path)) for path in paths)
    return [(training.moment(path).step, each) for path, each in found if each and each.question.topic == topic]


def test_the_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        alpha, gamma = numbers_in(statement)
        values = {cell: dict(zip(ACTIONS, own, strict=True)) for cell, *own in tables[0]}
        for (_, cell, action, reward, to), prompt in zip(tables[1], prompts, strict=True):
            assert f"{action} in {cell}" in prompt
            ahead = max(values[to].values()) if to in values else 0
            values[cell][action] = (1 - alpha) * values[cell][action] + alpha * (reward + gamma * ahead)
            yield values[cell][action]

    check_exercise("q-update", solve)


@pytest.mark.parametrize(("method", "other"), [("q-learning", "SARSA’s"), ("sarsa", "Q-learning’s")])
def test_the_slips_of_an_update_are_named(method, other):
    recording = run("q-learning", "tiny-world", method=method, episodes=20, epsilon=0.6, discount=0.5, goal_bonus=41)
    remarks = []
    for _, asked in asked_in(recording, "new value"):
        old, reward, *ahead = (numbers_in(fact.text) for fact in asked.question.given[:3])
        if len(values := ahead[0]) == len(ACTIONS):
            old, reward = old[0], reward[0]
            for value in values:
                target = reward + value / 2
                tries = ((old + target) / 2, (old + reward + value) / 2, target, old + target / 2)
                remarks.append([mark(asked.question, [str(each)]).remark for each in tries])
    for place, name in enumerate((other, "discount", "That is the target", "the old value")):
        assert any(name in each[place] for each in remarks), name


def test_the_greedy_action_is_the_highest_printed_and_can_be_clicked():
    found = asked_in(run("q-learning", "tiny-world", episodes=7), "best action")
    assert found
    for _, asked in found:
        values, options = numbers_in(given(asked.question)["Values"]), asked.question.options
        assert [option.is_right for option in options] == [value == max(values) for value in values]
        assert "lowest" in remark(asked.question, values.index(min(values)))
        assert re.findall(r'data-key="(way-\d)"', svg_of(asked.before())) == [option.key for option in options]


def test_a_draw_under_epsilon_explores():
    found = asked_in(run("q-learning", "tiny-world", episodes=7, epsilon=0.3), "explore or exploit")
    assert {step.turn.explored for step, _ in found} == {True, False}
    for _, asked in found:
        explores = numbers_in(given(asked.question)["It draws"])[0] < 0.3
        assert "wrong way round" in remark(asked.question, int(explores))


def test_the_last_move_of_a_way_counts():
    prediction = run("q-learning", "tiny-world", goal_bonus=11).prediction({"Row": 2, "Column": 1})
    question = question_at(prediction, len(prediction.trace.steps))
    assert mark(question, ["8"]).is_right
    assert "counts as a move" in remark(question, 9)
