import numpy as np
import pytest

from app.teaching.marking import mark
from app.teaching.rounds import round_of
from tests.support import numbers_in, run
from tests.teaching.asked import given, remark, svg_of


@pytest.fixture(scope="module")
def asked():
    recording = run("policy-gradient", "tiny-world", episodes=21, goal_bonus=11, learning_rate=0.1, discount=0.5)
    return [each for number in range(1, 6) for each in round_of(recording, number)]


def about(asked, topic):
    questions = [each.question for each in asked if each.question.topic == topic]
    assert questions
    return questions


def test_a_chance_is_the_softmax_of_the_printed_preferences(asked):
    for question in about(asked, "chance"):
        powers = np.exp(numbers_in(given(question)["Preferences"]))
        assert mark(question, [f"{powers.max() / powers.sum():.{question.blanks[0].digits}g}"]).is_right
        assert "divide" in remark(question, powers.max())
        assert "this action too" in remark(question, powers.max() / (powers.sum() - powers.max()))


def test_a_return_comes_from_the_printed_rewards(asked):
    remarks = set()
    for question in about(asked, "return"):
        numbers = [number for fact in question.given[:-1] for number in numbers_in(fact.text)]
        assert mark(question, [str(sum(each / 2**late for late, each in enumerate(numbers)))]).is_right
        remarks |= {mark(question, [str(each)]).remark for each in (sum(numbers), numbers[0], sum(numbers) / 2)}
    for name in ("leaves out the discount", "only its reward", "not discounted"):
        assert any(name in each for each in remarks), name


def test_a_preference_rises_if_its_action_beat_the_baseline_or_another_fell_short(asked):
    remarks = set()
    for question in about(asked, "preference"):
        facts = given(question)
        was_taken = f"for {facts['The robot'].split()[1]} " in question.prompt
        rises = (numbers_in(facts["Its return"]) > numbers_in(facts["Baseline"])) == was_taken
        remarks.add(remark(question, int(rises)))
    assert any("opposite way" in each for each in remarks)
    assert any("beats the baseline" in each for each in remarks)


def test_no_figure_shows_a_chance_beforehand(asked):
    assert not any("%" in svg_of(each.before()) for each in asked)
