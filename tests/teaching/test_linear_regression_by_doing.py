import html
import json
import re

import numpy as np
import pytest

from app.teaching.marking import mark
from app.teaching.rounds import round_of
from tests.support import check_exercise, numbers_in, run, table, text_of, upload
from tests.teaching.asked import given, question_at, remark

BY_HAND = "/explore/linear-regression?mode=by-hand"
THREE_ROWS = table(["x", "y"], [[1, 3], [2, 4], [4, 9.5]])


def test_the_least_squares_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        x, y = np.transpose(tables[0])
        slope, intercept = np.polyfit(x, y, 1)
        row = int(numbers_in(prompts[3])[0]) - 1
        yield from ([x.sum(), y.sum(), x @ y, x @ x], slope, intercept, y[row] - intercept - slope * x[row])
        yield np.corrcoef(x, y)[0, 1] ** 2
        yield intercept + slope * numbers_in(statement)[-1]

    check_exercise("least-squares", solve)


def test_the_gradient_step_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        (intercept, slope, rate), (x, y) = numbers_in(statement), np.transpose(tables[0])
        yield from (errors := intercept + slope * x - y)
        for weight, gradient in ((intercept, 2 * errors.mean()), (slope, 2 * (errors * x).mean())):
            yield gradient, weight - rate * gradient

    check_exercise("gradient-step", solve)


def test_the_formulas_slips_are_named():
    recording = run("linear-regression", "houses")
    training = recording.training()
    assert "doubles" in remark(question_at(training, 2, 1), 900_000, 60)
    assert "Σx² for (Σx)²" in remark(question_at(training, 3), 85_200_000 / (7 * 133_900))
    assert "leaves out n" in remark(question_at(training, 3), (77_150_000 - 950 * 560_000) / (133_900 - 950**2))
    assert "upside down" in remark(question_at(training, 3), 1 / 505)
    assert "taken away" in remark(question_at(training, 4), 70_000 + 505 * 118.75)
    assert "actual − prediction" in remark(question_at(training, 5, 1), -4822)
    assert "the prediction" in remark(question_at(training, 5, 1), 25_178)
    assert "square" in remark(question_at(training, 5, 1), 4822**2)
    assert "1 minus" in remark(question_at(training, 6), 0.031)
    assert "intercept" in remark(question_at(recording.prediction({"Size": 140}), 2), 505 * 140)
    sums = question_at(run("linear-regression", THREE_ROWS).training(), 2)
    assert "adds first" in remark(sums, 7, 16.5, 49, 49)
    assert "within each row" in remark(sums, 7, 16.5, 115.5, 21)


def test_the_slips_of_descent_are_named():
    training = run("linear-regression", THREE_ROWS, weights=[1, 1], learning_rate=0.03, max_epochs=2).training()
    assert "prediction − actual" in remark(question_at(training, 3, 1), 1)
    slope = question_at(training, 3, 5)  # the errors are −1, −1 and −4.5
    assert mark(slope, ["-14", "1.42"]).is_right
    assert "uphill" in remark(slope, -14, 0.58)
    assert "rate" in remark(slope, -14, 15)
    assert "only the change" in remark(slope, -14, 0.42)
    way = question_at(training, 4, 5)
    assert [option.text for option in way.options if option.is_right] == ["Up"]
    assert "uphill" in remark(way, 1)


@pytest.mark.parametrize(
    "data",
    [
        table(["t", "y"], [[1.7e9 + row, row * 1.37 + row % 3] for row in range(9)]),
        table([*"abcdef", "y"], np.random.RandomState(0).rand(12, 7).round(3).tolist()),
    ],
    ids=["timestamps", "wide"],
)
def test_working_from_the_printed_numbers_is_accepted(data):
    misses = [
        each.question for each in round_of(run("linear-regression", data), 1) if each.question.topic == "residual"
    ]
    assert misses
    for question in misses:
        start, weight, x, actual = (numbers_in(text)[0] for text in list(given(question).values())[:4])
        assert mark(question, [repr(actual - start - weight * x)]).is_right


def test_a_line_set_by_hand_is_scored_and_set_beside_the_best(client):
    assert "Your squares add up to 5,550,000,000" in text_of(client.get(BY_HAND))
    x, y = np.transpose(run("linear-regression", "houses").problem.table.rows(0, 8))
    rough = f"{BY_HAND}&my.intercept=30000&my.slope=392"
    for settings in ("", "&method=gradient-descent"):
        assert f"add up to {((30_000 + 392 * x - y) ** 2).sum():,}" in text_of(client.get(rough + settings))
    assert "times the least" in text_of(client.get(f"{rough}&step=2"))
    assert "all but the best" in text_of(client.get(f"{BY_HAND}&my.intercept=10000&my.slope=505&step=2"))


@pytest.mark.parametrize("settings", ["", "&scale=standard"])
def test_a_handle_swings_the_line_about_the_other(client, settings):
    page = client.get(f"{BY_HAND}&my.intercept=20000&my.slope=400{settings}").text
    left, right = (json.loads(html.unescape(grip)) for grip in re.findall(r'data-grip="([^"]+)"', page))
    parts = (json.loads(f"[{left['fields'][name][1:-1]}]") for name in ("my.intercept", "my.slope"))
    intercept, slope = (a + c * 50_000 for a, _, c in parts)
    assert intercept + slope * left["at"][0] == pytest.approx(50_000)
    assert intercept + slope * right["at"][0] == pytest.approx(20_000 + 400 * right["at"][0])


@pytest.mark.parametrize(
    "asked", ["my.slope=steep", "my.intercept=nan", "my.slope=1e400", "degree=2", "dataset=penguins"]
)
def test_what_cannot_be_fitted_by_hand_is_refused(client, asked):
    assert client.get(f"{BY_HAND}&{asked}").status_code == 422


def test_an_upload_on_a_perfect_line_and_a_line_out_of_sight(client):
    dataset = upload(client, b"a,b\n1,2.5\n2,4.5\n4,8.5\n").json()["id"]
    url = f"{BY_HAND}&dataset={dataset}"
    assert "misses no row" in text_of(client.get(f"{url}&step=2"))
    assert "all but the best" in text_of(client.get(f"{url}&my.intercept=0.5&my.slope=2&step=2"))
    assert "out of sight" in text_of(client.get(f"{url}&my.slope=1e30"))
