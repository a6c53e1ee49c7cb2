import numpy as np
import pytest

from app.teaching.marking import answer_text, mark
from app.teaching.rounds import round_of
from tests.support import numbers_in, run


@pytest.fixture(scope="module")
def questions():
    recording = run("convolutional-network", "digits", max_epochs=3)
    return [asked.question for number in (1, 2) for asked in round_of(recording, number)]


def about(questions, topic):
    found = [question for question in questions if question.topic == topic]
    assert found
    return found


def test_the_printed_window_and_filter_give_the_answer(questions):
    for question in about(questions, "convolution"):
        pixels, weights = (np.array(numbers_in(fact.text)) for fact in question.given[1:])
        assert (weights == weights.round(2)).all()
        assert mark(question, [f"{pixels @ weights:.2f}"]).is_right


def test_slips_in_a_sum_of_products_are_named(questions):
    question = about(questions, "convolution")[0]
    pixels, weights = (np.array(numbers_in(fact.text)) for fact in question.given[1:])
    assert "minus signs" in mark(question, [f"{pixels @ abs(weights):.2f}"]).remark
    assert "flips" in mark(question, [f"{pixels @ weights[::-1]:.2f}"]).remark
    assert "divide" in mark(question, [f"{pixels @ weights / 16:.2f}"]).remark


@pytest.mark.parametrize("topic", ["ReLU", "pooling"])
def test_relu_and_pooling_keep_the_largest_and_every_other_option_is_a_named_slip(questions, topic):
    for question in about(questions, topic):
        assert numbers_in(answer_text(question)) == [max(0, *numbers_in(question.given[1].text))]
        assert all(option.slip for option in question.options if not option.is_right)


def test_the_highest_score_wins(questions):
    for question in about(questions, "class"):
        assert max(question.options, key=lambda option: numbers_in(option.text)[-1]).is_right
