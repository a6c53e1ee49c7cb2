"""Your turn, over the whole catalogue."""

import re

import pytest

from app.errors import Refusal
from app.scene.layout import Room, arrange
from app.scene.numbers import brief, number
from app.scene.question import Blank, Question
from app.teaching.marking import mark, readings
from app.teaching.rounds import round_of
from tests.support import AWKWARD, EXAMPLES, FOR_ANY_TABLE, recorded, right_answer, run, wrong_answer


def check_round(questions):
    for asked in questions:
        question = asked.question
        assert question.prompt and question.hint and bool(question.blanks) != bool(question.options)
        assert mark(question, right_answer(question)).is_right, question
        assert not mark(question, wrong_answer(question)).is_right, question
        for slip in question.slips:
            verdict = mark(question, [repr(float(value)) for value in slip.values])
            assert verdict.is_right or verdict.remark, question  # a slip may happen to give the right answer
        figure = re.findall(r'(?:>|aria-label=")([^<"]+)', arrange(asked.before(), Room()).svg())
        words = " ".join([*figure, question.prompt, *(f"{fact.label} {fact.text}" for fact in question.given)])
        assert not re.search(r"\b(nan|inf)\b|np\.", words)
        for blank in question.blanks:
            if len(re.sub(r"\D", "", brief(blank.value)).strip("0")) >= 4:  # a short number may be there by chance
                is_shown = re.search(rf"(?<![\d.−]){re.escape(number(blank.value))}(?!\d)", words)
                assert not is_shown, f"the answer is on screen (see worth_asking): {question}"


@pytest.mark.parametrize(("algorithm", "example"), EXAMPLES)
def test_the_traces_answers_score_full_marks_and_others_do_not(algorithm, example):
    recording = recorded(algorithm, example)
    first, second = round_of(recording, 1), round_of(recording, 2)
    assert len(first) >= 3
    check_round([*first, *second])


@pytest.mark.parametrize("algorithm", FOR_ANY_TABLE)
def test_any_table_has_questions(algorithm):
    for name, data in AWKWARD.items():
        try:
            recording = run(algorithm.name, data)
        except Refusal:
            continue
        questions = round_of(recording, 1)
        assert questions or name in ("one row", "one class"), name
        check_round(questions)


@pytest.mark.parametrize("text", ["0.6", "0,6", ".6", "3/5", " 6 / 10 ", "60%", "= 0.60", "1,5/2,5"])
def test_a_number_may_be_written_in_many_ways(text):
    assert pytest.approx(0.6) in readings(text)


@pytest.mark.parametrize("text", ["", "six", "1/0", "nan", "1/2/3"])
def test_what_is_no_number_does_not_count_as_a_try(text):
    assert not mark(Question("", "", "", blanks=(Blank("x", 6),)), [text]).is_read


def test_any_of_the_tied_answers_is_right():
    recording = run("perceptron", "foods", weights=[0, 0, 0], max_epochs=0)
    question = round_of(recording, 1)[-1].question
    assert all(mark(question, [str(place)]).is_right for place in range(3))


def test_an_update_with_the_wrong_sign_is_named():
    question = next(
        asked.question for asked in round_of(run("perceptron", "and"), 1) if asked.question.topic == "update"
    )
    assert [blank.value for blank in question.blanks] == [-1, 0, 0]
    assert "wrong sign" in mark(question, ["1", "0", "0"]).remark
