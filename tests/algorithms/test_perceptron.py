from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from app.errors import Refusal
from tests.support import answer, numbered, run, steps_of, story, table


def test_and_follows_the_lecture():
    recording = run("perceptron", "and")
    model, epochs = recording.model.described(), steps_of(recording, "epoch")
    assert (model.weights.tolist(), model.updates) == ([-3, 2, 1], 11)
    assert (len(epochs), epochs[-1].mistakes, recording.outcome.stopped.reason) == (6, 0, "converged")
    step, told = answer(recording, A=1, B=1)
    assert step.value == 1 and "exactly 0" in told.text
    assert "no line to draw" in story(recording, 2).text


def test_and_with_output_0_at_zero():
    model = run("perceptron", "and", at_zero="negative").model.described()
    assert (model.weights.tolist(), model.updates) == ([-2, 2, 1], 10)


def test_or_is_learned():
    recording = run("perceptron", "or")
    assert recording.model.predict(recording.problem.matrix).tolist() == [0, 1, 1, 1]


def test_xor_stops_as_cycling_and_says_why():
    stopped = run("perceptron", "xor").outcome.stopped
    assert stopped.reason == "cycling"
    assert "repeat" in stopped.text and "no straight line will do" in stopped.text


def test_outputs_of_plus_and_minus_one_double_the_error_unless_only_its_sign_counts():
    assert run("perceptron", "and", outputs="plus-minus").model.described().weights.tolist() == [-6, 4, 2]
    assert run("perceptron", "and", outputs="plus-minus", update="sign").model.described().weights.tolist() == [
        -3,
        2,
        1,
    ]


def exact_perceptron(rows, targets, rate, at_zero, epochs):
    weights = [Fraction(0)] * (len(rows[0]) + 1)
    for _ in range(epochs):
        for row, target in zip(rows, targets, strict=True):
            score = sum(w * x for w, x in zip(weights, [1, *row], strict=True))
            output = int(score > 0) if score else {"positive": 1, "negative": 0, "mistake": 1 - target}[at_zero]
            weights = [w + rate * (target - output) * x for w, x in zip(weights, [1, *row], strict=True)]
            yield float(score), [float(weight) for weight in weights]


@given(
    st.integers(0, 10**6), st.sampled_from(["positive", "negative", "mistake"]), st.sampled_from(["1", "0.1", "0.3"])
)
def test_every_row_matches_exact_arithmetic_on_one_decimal_tables(seed, at_zero, rate):
    random = np.random.RandomState(seed)
    tenths, targets = random.randint(-9, 10, size=(6, 2)), np.array([0, 1, *random.randint(0, 2, 4)])
    settings = {"learning_rate": float(rate), "at_zero": at_zero, "max_epochs": 25, "scale": "none"}
    recording = run("perceptron", numbered(tenths / 10, targets), ["x0", "x1"], **settings)
    epochs = steps_of(recording, "epoch")
    visits = [epoch.visit(recording.problem, row) for epoch in epochs for row in range(6)]
    rows = [[Fraction(value, 10) for value in row] for row in tenths.tolist()]
    exact = list(exact_perceptron(rows, targets.tolist(), Fraction(rate), at_zero, len(epochs)))
    assert [visit.weights.tolist() for visit in visits] == [weights for _, weights in exact]
    assert [visit.score for visit in visits] == pytest.approx([score for score, _ in exact], rel=1e-9, abs=0)


@pytest.mark.parametrize("classes", [2, 4])
def test_agrees_with_scikit_learn(classes):
    random = np.random.RandomState(classes)
    target = random.randint(0, classes, 2500)
    points = random.normal(size=(2500, 3)) + random.normal(size=(classes, 3))[target]
    ours = run("perceptron", numbered(points, target), at_zero="mistake", max_epochs=4, learning_rate=0.5)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=4, eta0=0.5).fit(points, target)
    weights = np.array([unit.weights for unit in ours.model.described().perceptrons])
    assert weights == pytest.approx(np.column_stack([theirs.intercept_, theirs.coef_]))
    assert ours.model.predict(points).tolist() == theirs.predict(points).tolist()


def test_rows_either_side_of_a_checkpoint_join_up():
    random = np.random.RandomState(0)
    recording = run("perceptron", numbered(random.normal(size=(2100, 2)), random.randint(0, 2, 2100)), max_epochs=2)
    epoch = steps_of(recording, "epoch")[1]
    last, first, end = (epoch.visit(recording.problem, row) for row in (999, 1000, 2099))
    assert first.before == pytest.approx(last.weights)
    assert end.mistakes == epoch.mistakes == len(epoch.details(recording.problem).changes())


def test_given_weights_and_no_epochs_show_a_model_untrained():
    recording = run("perceptron", "and", weights=[-3, 2, 2], max_epochs=0)
    assert recording.model.described().weights.tolist() == [-3, 2, 2]
    assert recording.outcome.stopped.reason == "limit"


def test_scaled_weights_come_back_in_the_datas_units():
    rows = [[1.7e9 + day, size, "ab"[day + size > 9]] for day in range(0, 10, 2) for size in (1, 4, 8)]
    recording = run("perceptron", table(["time", "size", "y"], rows))
    bias, *slopes = recording.model.described().weights
    assert recording.problem.scaled and recording.outcome.stopped.reason == "converged"
    assert ["ab"[int(bias + np.dot(slopes, row[:2]) >= 0)] for row in rows] == [row[2] for row in rows]


def test_classes_keep_their_own_labels_and_yes_is_positive():
    coded = run("perceptron", table(["x", "y"], [[9, 4], [8, 4], [1, 2], [2, 2]]))
    assert [answer(coded, x=x)[0].value for x in (1, 9)] == [2, 4]
    worded = table(["x", "y"], [[9, "yes"], [8, "yes"], [1, "no"], [2, "no"]])
    assert run("perceptron", worded).model.described().perceptrons[0].positive == "yes"
    assert run("perceptron", worded, positive="no").model.described().perceptrons[0].positive == "no"


def test_a_table_sorted_by_class_is_offered_a_shuffle_which_helps():
    in_order = run("perceptron", "iris")
    shuffled = run("perceptron", "iris", **story(in_order).offer.settings)
    assert sorted(shuffled.problem.rows) == list(range(150))
    assert story(shuffled).working[0].value > story(in_order).working[0].value


def test_default_settings_separate_heights_which_are_slow_to_learn_raw():
    heights = table(["Height", "G"], zip(range(160, 190, 5), "FFFMMM", strict=True))
    recording = run("perceptron", heights)
    assert recording.outcome.stopped.reason == "converged" and "standardised" in recording.problem.notes[-1]
    assert not run("perceptron", heights, max_epochs=9).problem.scaled


def test_a_limit_reached_with_every_row_right_says_so():
    assert "get every row right" in run("perceptron", "and", max_epochs=5).outcome.stopped.text


def test_a_run_that_did_not_settle_never_looks_as_if_it_had():
    recording = run("perceptron", "moons", max_epochs=3)
    assert recording.outcome.stopped.reason == "limit"
    assert story(recording).headline.startswith("Not settled")
    assert "did not settle" in answer(recording, x=0, y=0)[1].text


@pytest.mark.parametrize(
    ("dataset", "settings", "words"),
    [
        ("houses", {}, "holds measurements"),
        ("and", {"weights": [1, 2]}, "3 starting weights"),
        ("and", {"positive": "7"}, "no class “7”"),
    ],
)
def test_what_cannot_run_is_refused_with_the_cause(dataset, settings, words):
    with pytest.raises(Refusal, match=words):
        run("perceptron", dataset, **settings)
