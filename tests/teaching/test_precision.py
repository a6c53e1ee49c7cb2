"""The precision that a question states, and the grading of answers near the right one."""

import math
from dataclasses import replace

import pytest

from app.scene.arithmetic import term
from app.scene.numbers import number, showing
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact
from app.teaching.marking import answer_text, mark
from app.teaching.practice import EXERCISES, practice_problem
from app.teaching.precision import MAX_DIGITS, create_question, set_precision
from app.teaching.rounds import round_of
from tests.support import AWKWARD, EXAMPLES, recorded, run
from tests.teaching.solving import solve_from_givens


def check_slips_are_rejected(question):
    """Also after rounding to the stated precision, and in each blank alone, as Moodle grades it."""
    for slip in question.slips:
        values = [
            blank.value if value is None else value for blank, value in zip(question.blanks, slip.values, strict=True)
        ]
        for digits in (question.blanks[0].digits, 15):
            typed = [f"{value:.{digits}g}" for value in values]
            assert not mark(question, typed).is_right, (slip, question)
            for blank, value, text in zip(question.blanks, values, typed, strict=True):
                assert value == pytest.approx(blank.value) or abs(float(text) - blank.value) > blank.tolerance


def check_round(questions):
    for question in (asked.question for asked in questions if asked.question.blanks):
        assert mark(question, typed := solve_from_givens(question)).is_right, (typed, question)
        check_slips_are_rejected(question)


@pytest.mark.parametrize(("algorithm", "example"), EXAMPLES)
def test_working_from_the_givens_is_right_and_no_slip_is(algorithm, example):
    recording = recorded(algorithm, example)
    check_round([*round_of(recording, 1), *round_of(recording, 2)])


@pytest.mark.parametrize("table", ["timestamps", "tiny numbers", "many features", "a number to predict"])
@pytest.mark.parametrize(
    "algorithm", ["k-means", "decision-tree", "perceptron", "naive-bayes", "svm", "k-nearest-neighbours", "pca"]
)
def test_the_givens_suffice_on_ill_conditioned_tables(algorithm, table):
    needs_classes = algorithm in ("perceptron", "naive-bayes", "svm") and table == "a number to predict"
    check_round(round_of(run("linear-regression" if needs_classes else algorithm, AWKWARD[table]), 1))


def test_showing_fewer_digits_does_not_shorten_the_givens():
    with showing(2):
        check_round(round_of(run("neural-network", "circles", max_epochs=2), 1))


@pytest.mark.parametrize("level", ["unaided", "blanks"])
@pytest.mark.parametrize("kind", EXERCISES)
def test_practice_accepts_the_stated_precision_and_rejects_every_slip(kind, level):
    for seed in range(60):
        for question in (item.question for item in practice_problem(kind, seed).at_level(level)):
            if question.blanks:
                assert f"{question.blanks[0].digits} significant digits" in question.precision
                assert mark(question, [f"{blank.value:.{blank.digits}g}" for blank in question.blanks]).is_right
                check_slips_are_rejected(question)
                assert question.blanks[0].digits < MAX_DIGITS  # below which no slip has been left out


def find_question(kind, seed, value):
    questions = (item.question for item in practice_problem(kind, seed).items if item.question.blanks)
    return next(question for question in questions if question.blanks[0].value == pytest.approx(value, abs=1e-4))


@pytest.mark.parametrize(
    ("kind", "seed", "value", "typed", "remark"),
    [("id3", 6, 0.1245, "0.1174", "not weighted"), ("backward-pass", 12, 1.0104, "1.0127", "δ as the gradient")],
)
def test_a_mistake_near_the_answer_is_not_right(kind, seed, value, typed, remark):
    verdict = mark(find_question(kind, seed, value), [typed])
    assert verdict.is_wrong and remark in verdict.remark


@pytest.mark.parametrize(
    ("kind", "seed", "value", "typed"),
    [("id3", 10, 0.0157, "0.02"), ("id3", 10, 0.0157, "0.016"), ("least-squares", 11, 0.9945, "1")],
)
def test_too_few_digits_are_a_near_miss(kind, seed, value, typed):
    question = find_question(kind, seed, value)
    verdict = mark(question, [typed])
    assert not verdict.is_right and not verdict.is_wrong
    assert verdict.remark == f"Close, but more digits are needed. {question.precision}"


def create_numeric_question(value, *slips):
    slips = tuple(Slip((slip,), "slip") for slip in slips)
    return set_precision(Question("", "", "", blanks=(Blank("x", value),), slips=slips))


@pytest.mark.parametrize(
    ("value", "slips", "digits"),
    [(1 / 3, [], 3), (1 / 3, [0.334], 4), (1 / 3, [0.33345], 5), (1 / 3, [1 / 3], 3), (1245, [], 4), (14.75, [], 4)],
)
def test_the_digits_rise_until_slips_and_exact_answers_are_told_apart(value, slips, digits):
    assert create_numeric_question(value, *slips).blanks[0].digits == digits


@pytest.mark.parametrize(("value", "slip"), [(5e-324, 1), (1e300, math.inf), (1, math.nan)])
def test_values_at_the_limits_of_floating_point_are_graded(value, slip):
    question = create_numeric_question(value, slip)
    assert mark(question, [repr(value)]).is_right and mark(question, ["7"]).is_wrong


def test_a_question_that_cannot_reject_its_slip_is_not_asked():
    assert create_numeric_question(1 / 3, 0.3333334) is None


@pytest.mark.parametrize(
    ("value", "typed", "grade"),
    [
        (2 / 3, "0.667", "right"),
        (2 / 3, "0.666", "right"),
        (2 / 3, "0.67", "near"),
        (2 / 3, "0.66", "near"),
        (2 / 3, "0.6", "wrong"),
        (165, "166", "wrong"),
        (165, "170", "wrong"),
        (1.5, "2", "wrong"),
        (0, "0", "right"),
        (0, "0.01", "wrong"),
    ],
)
def test_the_boundaries_of_a_near_miss(value, typed, grade):
    verdict = mark(create_numeric_question(value), [typed])
    assert (verdict.is_right, verdict.is_near_miss, verdict.is_wrong) == tuple(
        grade == name for name in ("right", "near", "wrong")
    )


def test_the_printed_answer_has_the_stated_digits():
    question = create_numeric_question(0.1 / 3, 0.033345)
    assert answer_text(question) == "0.033333" and mark(question, [answer_text(question)]).is_right


def test_givens_that_decide_a_choice_are_printed_until_they_differ():
    values = (0.123412, 0.123448)

    def ask():
        question = Question(
            "", "", "", options=(Option("A", False), Option("B", True)), compared=tuple(map(term, values))
        )
        return replace(question, given=tuple(Fact("", number(value)) for value in values))

    assert [fact.text for fact in create_question(ask).given] == ["0.123412", "0.123448"]
