"""The convolutional network against SciPy, finite differences and held-out digits."""

import numpy as np
import pytest
from scipy.signal import correlate2d
from scipy.special import softmax

from app.algorithms.convolutional_network.network import Network
from app.algorithms.convolutional_network.training import PictureLoss
from app.errors import Refusal
from app.scene.layout import Room, arrange
from app.tables.builtin import built_in_table
from tests.algorithms.test_contract import check_line, check_run
from tests.support import answer, run, steps_of, story, table

NAME = "convolutional-network"


@pytest.fixture(scope="module")
def digits():
    return run(NAME, "digits", test_share=0.25)


def pictures(values, labels):
    names = [f"pixel{index + 1}" for index in range(values.shape[1])]
    return table([*names, "Shows"], [[*row, label] for row, label in zip(values.tolist(), labels, strict=True)])


def bars(side, count=60, ink=255):
    """Noisy pictures of one stroke, across or down."""
    random, grids = np.random.RandomState(side), []
    for row in range(count):
        grid = random.randint(0, 30, (side, side))
        grid[random.randint(1, side - 1)] = 255
        grids.append((grid.T if row % 2 else grid).ravel() * (ink / 255))
    return pictures(np.array(grids), ["across", "down"] * (count // 2))


@pytest.mark.parametrize("side", [4, 5, 8, 9])
def test_every_gradient_matches_finite_differences(side):
    random, network = np.random.RandomState(side), Network(side, filters=3, classes=4, ink=16)
    values = random.rand(6, side, side) * 16
    values[:3, :4, :4] = 0  # blank paper makes the sums of a pooling block tie
    loss = PictureLoss(network, values.reshape(6, -1), random.randint(0, 4, 6))
    weights = random.randn(network.weight_count) / 2
    network.parts(weights).filter_biases[:] = 0.3, -0.2, 0.1
    nudges = np.eye(len(weights)) * 1e-6
    slopes = [(loss.evaluate(weights + nudge)[0] - loss.evaluate(weights - nudge)[0]) / 2e-6 for nudge in nudges]
    gradient = loss.evaluate(weights)[1]
    assert gradient == pytest.approx(slopes, abs=1e-7)
    assert np.abs(network.parts(gradient).filters).max() > 0.01


def test_the_described_model_gives_the_same_probabilities_through_scipy(digits):
    model, points = digits.model.described(), digits.problem.held_out.matrix[:20]
    for point, chances in zip(points, digits.model.probabilities(points), strict=True):
        sums = np.array([correlate2d(point.reshape(8, 8), weights, "valid") for weights in model.filters])
        maps = (sums + model.filter_biases[:, None, None]).clip(0)
        pooled = maps.reshape(8, 3, 2, 3, 2).max(axis=(2, 4))
        assert chances == pytest.approx(softmax(model.class_weights @ pooled.ravel() + model.class_biases))


@pytest.mark.parametrize("seed", range(5))
def test_default_settings_read_95_percent_of_held_out_digits(seed):
    recording = run(NAME, "digits", test_share=0.25, seed=seed)
    test = recording.problem.held_out
    right = (recording.model.predict(test.matrix) == test.target.codes).sum()
    assert right == recording.outcome.test.right >= 0.95 * 449
    assert recording.outcome.stopped.reason == "finished"


def test_test_rows_cannot_change_the_model(digits):
    data = built_in_table("digits")
    is_test = np.isin(np.arange(data.row_count), digits.problem.held_out.rows)
    spoilt = data.with_values({column.name: np.where(is_test, 99, column.values) for column in data.pixels})
    again = run(NAME, spoilt, test_share=0.25)
    assert (again.outcome.weights == digits.outcome.weights).all()
    assert again.timeline.second[-1] > 1 > digits.timeline.second[-1] > digits.timeline.curve[-1]


@pytest.mark.parametrize(("side", "ink"), [(4, 255), (5, 1), (7, 255), (14, 255)])
def test_other_sizes_of_picture_are_learned(side, ink):
    recording = run(NAME, bars(side, ink=ink), test_share=0.2)
    assert recording.outcome.test.right == 12
    check_run(recording)


def test_every_weight_of_an_update_is_worked_out_rightly():
    recording = run(NAME, bars(5), filters=2, max_epochs=2)
    for number in range(1, recording.trace.details((10, 1)).count + 1):
        for line in story(recording, 10, 1, number).working:
            check_line(line)
        arrange(recording.training().draw(recording.training().moment((10, 1, number))), Room())
    assert recording.algorithm.size(recording.problem, recording.trace.steps) == (2 * 10 + 2 * 9, "weights")


def test_blank_pixels_count_as_paper(digits):
    stroke = {f"pixel_{row}_{column}": 16 for row in range(1, 9) for column in (4, 5)}
    paper = {feature.name: 0 for feature in digits.problem.features}
    short, whole = answer(digits, **stroke)[0], answer(digits, **paper | stroke)[0]
    assert (short.value, short.probabilities) == (1, whole.probabilities)
    assert "blank" in answer(digits)[1].text


@pytest.mark.parametrize("settings", [{"max_epochs": 0}, {"max_epochs": 2}, {"learning_rate": 1e6, "max_epochs": 9}])
def test_a_run_that_is_cut_short_or_blows_up_says_so(settings):
    recording = run(NAME, bars(6), **settings)
    assert not recording.outcome.stopped.succeeded
    assert story(recording).headline.startswith(("Stopped unfinished", "Training blew up"))
    check_run(recording)


def test_given_weights_are_where_training_starts(digits):
    again = run(NAME, "digits", test_share=0.25, weights=digits.outcome.weights.tolist(), max_epochs=0)
    assert again.outcome.test == digits.outcome.test and not steps_of(again, "epoch")


@pytest.mark.parametrize(
    ("dataset", "choices", "field", "words"),
    [
        ("iris", {}, "dataset", "pixel1, pixel2"),
        ("digits", {"features": ["pixel_1_2", "pixel_4_4"]}, "features", "all 64 pixels"),
        ("digits", {"target": "pixel_1_2"}, "target", "one of the pixels"),
        ("digits", {"weights": [1, 2]}, "weights", "810"),
    ],
)
def test_what_does_not_suit_gets_a_sentence(dataset, choices, field, words):
    with pytest.raises(Refusal, match=words) as refusal:
        run(NAME, dataset, **choices)
    assert refusal.value.field == field
