import html
import json
import re
from itertools import product

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from app.algorithms.neural_network import NEURAL_NETWORK
from app.errors import Refusal
from app.scene.layout import Room, arrange, main_figure
from app.scene.numbers import showing
from tests.algorithms.test_contract import check_line, check_run
from tests.support import answer, numbered, run, steps_of, story, table

XOR, MAZUR, CIRCLES, SPIRAL, PENGUINS, DEEP = NEURAL_NETWORK.examples
POINTS = np.random.RandomState(0).normal(size=(24, 2))
TARGETS = {"two": np.arange(24) % 2, "three": np.arange(24) % 3, "number": POINTS[:, 0] * POINTS[:, 1] * 40 + 300}


def network(*data, **settings):
    return run("neural-network", *data, **settings)


def example(which, **changes):
    return network(which.dataset, which.features, which.target, **which.settings | changes)


def picture(recording, *path, room=None):
    return arrange(recording.algorithm.draw(recording.moment(path or None)), room or Room()).svg()


def share_right(recording, rows):
    return (recording.model.predict(rows.matrix) == rows.target.codes).mean()


def test_mazurs_example_digit_for_digit():
    recording = example(MAZUR)
    published = {
        (3, 1, 1): ["0.3775", "0.593269992"],
        (3, 1): ["0.751365070", "0.772928465"],
        (3, 4, 1): ["0.149780716"],
        (3, 4, 5): ["0.358916480"],
    }
    with showing(9):
        assert story(recording, 3, 2).headline.endswith("0.298371109")
        for path, figures in published.items():
            assert [line.result for line in story(recording, *path).working][-len(figures) :] == figures
    assert recording.outcome.weights[::3].tolist() == [0.35, 0.35, 0.6, 0.6]
    assert len(answer(recording, i1=0.05, i2=0.1)[0].value) == 2


LOSSES = [
    *product(["two", "three"], ["cross-entropy"], ["auto", "sigmoid"]),
    *product(["three"], ["mean", "half-sum"], ["auto", "linear"]),
    *product(["number"], ["mean", "half-mean", "sum", "half-sum"], ["auto"]),
]


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "linear"])
@pytest.mark.parametrize(("target", "loss", "output"), LOSSES)
def test_gradients_match_finite_differences(activation, target, loss, output):
    settings = {"activation": activation, "loss": loss, "output": output, "l2": 0.1, "l1": 0.05, "sines": True}
    start = network(numbered(POINTS, TARGETS[target]), hidden=[3, 2], max_epochs=0, **settings).trace.steps[1]
    objective, weights = start.descent.objective, np.random.RandomState(1).normal(size=len(start.weights))
    expected = [
        (objective.evaluate(weights + nudge)[0] - objective.evaluate(weights - nudge)[0]) / 2e-6
        for nudge in 1e-6 * np.eye(len(weights))
    ]
    assert objective.evaluate(weights)[1] == pytest.approx(expected, rel=1e-5, abs=1e-6)
    assert next(objective.gradients(np.arange(24), 24))(weights) == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("target", TARGETS)
def test_training_agrees_with_scikit_learn(optimizer, target):
    values = TARGETS[target] / 300 if target == "number" else TARGETS[target]
    settings = {"optimizer": optimizer, "learning_rate": 0.02, "batch_size": 5, "order": "table", "scale": "none"}
    loss = "half-mean" if target == "number" else "auto"
    recording = network(numbered(POINTS, values), hidden=[4, 3], loss=loss, max_epochs=10, **settings)
    peer = (MLPRegressor if target == "number" else MLPClassifier)(
        hidden_layer_sizes=(4, 3),
        activation="tanh",
        solver="adam" if optimizer == "adam" else "sgd",
        alpha=0,
        batch_size=5,
        learning_rate_init=0.02,
        momentum=0.9 * (optimizer == "momentum"),
        nesterovs_momentum=False,
        shuffle=False,
    )
    peer.partial_fit(POINTS, values, **{} if target == "number" else {"classes": np.unique(values)})
    del peer._optimizer  # that first call only made its arrays
    layers = recording.outcome.objective.network.layers(recording.trace.steps[1].weights)
    peer.intercepts_, peer.coefs_ = [each[:, 0].copy() for each in layers], [each[:, 1:].T.copy() for each in layers]
    for _ in range(10):
        peer.partial_fit(POINTS, values)
    expected = [
        np.column_stack([biases, weights.T]) for biases, weights in zip(peer.intercepts_, peer.coefs_, strict=True)
    ]
    # scikit-learn adds Adam's epsilon before the correction, and the paper after it.
    assert recording.outcome.weights == pytest.approx(
        np.concatenate(expected, axis=None), abs=1e-3 if optimizer == "adam" else 1e-10
    )


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_replayed_batches_carry_the_optimisers_memory_across_checkpoints(optimizer):
    recording = network("spiral", hidden=[3], optimizer=optimizer, batch_size=3, max_epochs=2)
    epoch = steps_of(recording, "epoch")[-1]
    details = epoch.details(recording.problem)
    batches = [details.make(index) for index in range(details.count)]
    assert len(epoch.checkpoints) > 1 and batches[-1].weights.tolist() == epoch.weights.tolist()
    assert [each.before.tolist() for each in batches[1:]] == [each.weights.tolist() for each in batches[:-1]]
    for line in story(recording, 4, 60, 4, 2).working:
        check_line(line)


def test_the_rows_chain_rules_average_to_the_batchs_gradient():
    trace = example(XOR, max_epochs=1).trace
    total = np.zeros(len(trace.steps[2].weights))
    for path in trace.walk((3, 3), 2):
        if (step := trace.lineage(path)[-1]).kind == "chain-rule":
            total[step.index] += step.slope
    assert total / 4 == pytest.approx(trace.steps[2].gradient)


@pytest.mark.parametrize("which", [CIRCLES, SPIRAL, PENGUINS], ids=lambda which: which.dataset)
def test_examples_reach_95_percent_on_test_rows(which):
    recordings = [example(which, seed=seed) for seed in range(10)]
    assert sum(share_right(each, each.problem.held_out) >= 0.95 for each in recordings) >= 9


def test_xor_needs_a_hidden_layer_that_bends():
    for seed in range(20):
        recording = example(XOR, seed=seed)
        assert share_right(recording, recording.problem) == 1 and recording.outcome.stopped.succeeded
    for changes in ({"hidden": []}, {"activation": "linear", "learning_rate": 0.1}):
        recording = example(XOR, **changes)
        assert share_right(recording, recording.problem) < 1 and not recording.outcome.stopped.succeeded
    recording = example(XOR, hidden=[], products=True)
    assert share_right(recording, recording.problem) == 1


def test_gradients_vanish_through_sigmoids_but_not_through_relu():
    recording = example(DEEP)
    sigmoid, relu = main_figure(recording.algorithm.draw(recording.moment((2,)))).chart.series
    assert sigmoid.values[0] < sigmoid.values[-1] / 500 and relu.values[0] > relu.values[-1] / 20
    assert story(recording).offer.settings == {"activation": "relu"} and not recording.outcome.stopped.succeeded
    mended = example(DEEP, activation="relu")
    assert share_right(mended, mended.problem) == 1


def test_the_model_is_in_the_datas_units():
    points = POINTS * [100, 0.01] + [5000, 3]
    recording = network(numbered(points, TARGETS["number"]), hidden=[5], max_epochs=20)
    hidden, output = (layer.weights for layer in recording.model.described().layers)
    by_hand = output[0, 0] + np.tanh(hidden[:, 0] + points @ hidden[:, 1:].T) @ output[0, 1:]
    assert recording.model.predict(recording.problem.matrix) == pytest.approx(by_hand)
    given = recording.model.described().weights.tolist()
    again = network(numbered(points, TARGETS["number"]), hidden=[5], weights=given, max_epochs=0, scale="standard")
    assert again.model.predict(again.problem.matrix) == pytest.approx(by_hand)


def test_test_rows_cannot_change_the_model():
    first = network(numbered(POINTS, TARGETS["number"]), test_share=0.25, max_epochs=5)
    points, values, held_out = POINTS.copy(), TARGETS["number"].copy(), first.problem.held_out.rows
    points[held_out], values[held_out] = points[held_out] * 50, values[held_out] + 1000
    second = network(numbered(points, values), test_share=0.25, max_epochs=5)
    assert second.model.described().weights.tolist() == first.model.described().weights.tolist()
    assert second.timeline.second[-1] > first.timeline.second[-1]


def test_the_diagram_reshapes_the_network():
    clicks = re.findall(r'data-click="(.*?)"', picture(network("circles", hidden=[4, 1], max_epochs=1)))
    shapes = {json.loads(html.unescape(click)).get("hidden") for click in clicks}
    assert shapes == {"[4]", "[4,1,1]", "[3,1]", "[5,1]", "[4,2]", None}


def test_a_big_network_folds_but_shows_the_neuron_in_question():
    svg = picture(network("circles", hidden=[128, 100], max_epochs=1), 3, 1, 1, 1, 200)
    assert 'data-key="neuron-2-71"' in svg and 'data-key="neuron-2-70"' not in svg and len(svg) < 80_000


@pytest.mark.parametrize(
    ("dataset", "settings"),
    [
        ("crime", {"activation": "linear", "optimizer": "sgd", "learning_rate": 50}),
        ("moons", {"hidden": [], "squares": True, "products": True, "sines": True, "l1": 0.01, "max_epochs": 1}),
        ("iris", {"optimizer": "momentum", "learning_rate": 300, "batch_size": 1, "max_epochs": 1}),
        ("houses", {"scale": "none", "max_epochs": 0}),
    ],
)
def test_awkward_settings_keep_the_contract(dataset, settings):
    check_run(network(dataset, **settings))


def test_too_large_a_rate_diverges():
    assert network("crime", activation="relu", optimizer="sgd", learning_rate=50).outcome.stopped.reason != "converged"
    assert network("crime", activation="linear", optimizer="sgd", learning_rate=5).outcome.stopped.reason == "diverged"


@pytest.mark.parametrize(
    ("data", "settings", "field"),
    [
        (("xor",), {"hidden": [2], "weights": [1, 2]}, "weights"),
        (("houses",), {"loss": "cross-entropy"}, "loss"),
        (("houses",), {"output": "sigmoid"}, "output"),
        (("xor", ["A"], ["B", "Output"]), {}, "task"),
        (("digits",), {"hidden": [128, 128]}, "hidden"),
        (("digits",), {"max_epochs": 20_000}, "max_epochs"),
        ((table(["a", "y"], [[1, "p"], [2, "p"]]),), {}, "target"),
    ],
)
def test_refusals_name_their_setting(data, settings, field):
    with pytest.raises(Refusal) as refusal:
        network(*data, **settings)
    assert refusal.value.field == field
