import numpy as np
import pytest

from app.teaching.marking import answer_text, mark
from app.teaching.rounds import asked_at, round_of
from tests.support import numbered, numbers_in, run


@pytest.mark.parametrize(
    ("path", "right", "wrong", "remark"),
    [
        ((2, 3), "-15", "15", "wrong sign"),
        ((3, 2), "96", "76.8", "divides by n."),
        ((3, 2), "384/4", "384", "still to be divided"),
        ((4,), "90%", "90", "per cent"),
        ((4,), "0.9", "9", "others alone"),
        ((6, 1), "-15", "75", "means off"),
    ],
)
def test_slips_on_the_exam_marks_are_named(path, right, wrong, remark):
    question = asked_at(run("pca", "exam-marks", components=1).training(), path).question
    assert mark(question, [right]).is_right
    assert remark in mark(question, [wrong]).remark


def test_a_standardised_value_follows_from_what_is_given():
    question = asked_at(run("pca", "exam-marks", scale="standard").training(), (2, 3)).question
    value, mean, deviation = (numbers_in(fact.text)[0] for fact in question.given)
    assert mark(question, [f"{(value - mean) / deviation}"]).is_right
    assert "not yet divided" in mark(question, [f"{value - mean}"]).remark


@pytest.mark.parametrize("slope", [0, 0.5, 3, -1])
def test_one_question_compares_two_lines_and_the_wider_is_right(slope):
    points = np.random.RandomState(1).randn(30, 2) @ [[1, slope], [0, 0.3]]
    questions = [asked.question for asked in round_of(run("pca", numbered(points), scale="none"), 1)]
    (question,) = (each for each in questions if each.topic == "direction")

    def variance(option):
        angle = np.radians(numbers_in(option.text)[0])
        return np.var(points @ [np.cos(angle), np.sin(angle)])

    assert max(question.options, key=variance).text == answer_text(question)
    assert {"centring", "covariance", "share of variance", "score"} <= {each.topic for each in questions}
