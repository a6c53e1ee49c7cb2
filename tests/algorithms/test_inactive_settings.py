"""A setting is reported as having no effect exactly where changing it leaves the run as it is."""

import pytest

from app.trace.step import plain
from tests.support import run

DESCENT = {"method": "gradient-descent", "max_epochs": 3}
SHORT = {"max_epochs": 3}
# The algorithm, the setting and a non-default value; a run on which it has no effect; and one on which it has.
CASES = [
    ("linear-regression", "learning_rate", 0.01, ("houses", {}), ("houses", DESCENT)),
    ("linear-regression", "batch_size", 2, ("houses", {}), ("houses", DESCENT)),
    ("linear-regression", "max_epochs", 2, ("houses", {}), ("houses", DESCENT)),
    ("linear-regression", "loss", "sum", ("houses", {}), ("houses", DESCENT)),
    ("linear-regression", "order", "table", ("houses", DESCENT), ("houses", DESCENT | {"batch_size": 2})),
    ("linear-regression", "seed", 1, ("houses", DESCENT), ("houses", DESCENT | {"batch_size": 2})),
    ("logistic-regression", "learning_rate", 0.01, ("heights", {"method": "newton"}), ("heights", SHORT)),
    ("logistic-regression", "batch_size", 2, ("heights", {"method": "newton"}), ("heights", SHORT)),
    ("logistic-regression", "threshold", 0.9, ("foods", SHORT), ("heights", SHORT)),
    ("neural-network", "activation", "relu", ("xor", SHORT | {"hidden": []}), ("xor", SHORT)),
    ("neural-network", "order", "table", ("xor", SHORT), ("moons", SHORT)),
    ("neural-network", "products", True, ("heights", SHORT), ("xor", SHORT)),
    ("neural-network", "squares", True, ("play-tennis", SHORT), ("heights", SHORT)),
    ("svm", "gamma", 3, ("and", {}), ("and", {"kernel": "rbf"})),
    ("svm", "degree", 2, ("and", {"kernel": "rbf"}), ("and", {"kernel": "polynomial"})),
    ("decision-tree", "categorical_splits", "binary", ("foods", {}), ("play-tennis", {})),
    ("decision-tree", "seed", 1, ("foods", {}), ("foods", {"test_share": 0.3})),
    ("naive-bayes", "smoothing", 2, ("foods", {}), ("play-tennis", {})),
    ("naive-bayes", "variance", "population", ("play-tennis", {}), ("foods", {})),
    ("perceptron", "update", "sign", ("and", {}), ("and", {"outputs": "plus-minus"})),
    ("perceptron", "seed", 1, ("and", {}), ("and", {"order": "shuffled"})),
    ("k-nearest-neighbours", "distance", "manhattan", ("heights", {}), ("fruit", {})),
    ("k-nearest-neighbours", "scale", "standard", ("play-tennis", {}), ("fruit", {})),
    ("k-means", "seed", 4, ("foods", {"centroids": [[1, 1], [9, 9]]}), ("foods", {"k": 2})),
    ("q-learning", "cliff_reward", -5, ("maze", {"episodes": 3}), ("cliff", {"episodes": 3})),
    (
        "cross-validation",
        "learner.smoothing",
        50,
        ("foods", {"learner": "naive-bayes"}),
        ("play-tennis", {"learner": "naive-bayes"}),
    ),
]


def summarize_run(recording):
    predictions = (
        recording.model.predict(recording.predictor.problem.matrix).tolist() if recording.problem.targets else []
    )
    return [plain(step) for step in recording.trace.steps], predictions


@pytest.mark.parametrize(("algorithm", "name", "value", "inactive_run", "active_run"), CASES)
def test_setting_is_reported_exactly_where_it_has_no_effect(algorithm, name, value, inactive_run, active_run):
    for (dataset, settings), is_inactive in ((inactive_run, True), (active_run, False)):
        default, changed = (run(algorithm, dataset, **settings | change) for change in ({}, {name: value}))
        assert (summarize_run(default) == summarize_run(changed)) == is_inactive
        assert (name in changed.problem.settings.find_inactive(changed.problem)) == is_inactive
        assert any("no effect" in note for note in changed.problem.notes) == is_inactive
        assert not any("no effect" in note for note in default.problem.notes)


def test_api_notes_name_the_descent_settings_that_the_formula_ignores(client):
    body = {"dataset": "houses", "settings": {"learning_rate": 0.1, "batch_size": 2}}
    notes = client.post("/api/v1/algorithms/linear-regression/trace", json=body).json()["notes"]
    assert notes == [
        "“Rate” and “Rows per update” have no effect here: the method is the formula, not gradient descent."
    ]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_cross_validation_reports_a_sweep_without_effect(kernel):
    settings = {"learner": "svm", "learner.kernel": kernel, "sweep": "gamma", "values": [1, 2], "folds": 2}
    notes = run("cross-validation", "foods", **settings).problem.notes
    assert any("no effect" in note for note in notes) == (kernel == "linear")
