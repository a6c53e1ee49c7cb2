import math
import re

from app.teaching.marking import mark
from app.teaching.rounds import asked_at, round_of
from tests.support import check_exercise, numbers_in, run, table
from tests.teaching.asked import question_at, remark, svg_of

ROWS = table(["x", "y"], [[1, "no"], [2, "yes"], [3, "no"], [4, "yes"]])


def test_the_prediction_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        intercept, threshold = numbers_in(statement)
        positive, negative = re.search(r"answers (\w+) if.*otherwise (\w+)", statement).groups()
        yield (score := intercept + sum(weight * value for _, weight, value in tables[0]))
        yield (chance := 1 / (1 + math.exp(-score)))
        yield positive if chance >= threshold else negative

    check_exercise("logistic-prediction", solve)


def test_the_confusion_matrix_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        (positive, hits, misses), (_, alarms, rejections) = tables[0]
        (count,) = numbers_in(statement)
        measures = {
            "accuracy": (hits + rejections) / count,
            "precision": hits / (hits + alarms),
            "recall": hits / (hits + misses),
            "specificity": rejections / (rejections + alarms),
            "F1": 2 * hits / (2 * hits + alarms + misses),
        }
        for prompt in prompts:
            (name,) = (name for name in measures if name in prompt)
            assert name == "accuracy" or f"{positive.removeprefix('Really ')} as the positive" in prompt
            yield measures[name]

    check_exercise("confusion-matrix", solve)


def test_the_slips_are_named():
    recording = run("logistic-regression", ROWS, weights=[-2, 1], max_epochs=0, threshold=0.8)
    prediction = recording.prediction({"x": 3})
    assert "intercept" in remark(question_at(prediction, 2), 3)
    assert "other class" in remark(question_at(prediction, 3), 0.27)
    assert "threshold is 0.8" in remark(question_at(prediction, 4), recording.problem.target.positive)
    loss = question_at(run("logistic-regression", ROWS, weights=[-2, 1], max_epochs=1).training(), 3, 1)
    assert mark(loss, ["0.313"]).is_right  # a score of −1 gives “no” 0.731
    assert "base 10" in remark(loss, -math.log10(0.731))
    assert "base 2" in remark(loss, -math.log2(0.731))
    assert "not being in its own class" in remark(loss, -math.log(0.269))


def test_the_sigmoid_in_place_of_softmax_is_named():
    foods = run("logistic-regression", "foods", weights=[1, 0, 0, 0, 0, 0, 0, 0, 0], max_epochs=0)
    question = question_at(foods.prediction({"Sweetness": 5, "Crunchiness": 4}), 3)
    assert mark(question, [str(math.e / (math.e + 2))]).is_right
    assert "softmax" in remark(question, 0.73)


def test_a_score_does_not_show_the_probability_that_is_asked_next():
    prediction = run("logistic-regression", ROWS, weights=[-2, 1], max_epochs=0).prediction({"x": 3})
    assert "0.731" not in svg_of(asked_at(prediction, (2,), (0,)).after())
    assert "0.731" in svg_of(asked_at(prediction, (3,), (0,)).after())


def test_a_probability_too_small_to_type_is_a_choice():
    question = round_of(run("logistic-regression", "heights", weights=[-120, 0.5], max_epochs=0), 1)[1].question
    assert [option.text for option in question.options if option.is_right] == ["Almost 0"]
