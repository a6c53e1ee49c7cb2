import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import Refusal
from tests.support import numbered, run, steps_of, table

CASES = [("linear-regression", {"loss": loss, "degree": 2}) for loss in ("mean", "half-mean", "sum", "half-sum")] + [
    ("logistic-regression", {"l2": 0.3, "classes": classes}) for classes in (2, 3)
]


@given(st.integers(0, 10**6), st.sampled_from(CASES))
def test_gradients_match_finite_differences(seed, case):
    random, (name, settings) = np.random.RandomState(seed), case
    settings = dict(settings)
    target = np.arange(12) % settings.pop("classes") if "classes" in settings else random.normal(size=12)
    start = run(
        name, numbered(random.normal(size=(12, 2)), target), method="gradient-descent", max_epochs=0, **settings
    ).trace.steps[1]
    objective, weights = start.descent.objective, random.normal(size=len(start.weights))
    nudges = 1e-6 * np.eye(len(weights))
    expected = [
        (objective.evaluate(weights + nudge)[0] - objective.evaluate(weights - nudge)[0]) / 2e-6 for nudge in nudges
    ]
    assert objective.evaluate(weights)[1] == pytest.approx(expected, rel=1e-5, abs=1e-6)
    assert next(objective.gradients(np.arange(12), 12))(weights) == pytest.approx(expected, rel=1e-5, abs=1e-6)


def test_one_row_at_a_time_matches_a_calculation_by_hand():
    settings = {
        "batch_size": 1,
        "order": "table",
        "learning_rate": 0.1,
        "loss": "half-mean",
        "weights": [0, 0],
        "max_epochs": 1,
    }
    trace = run("linear-regression", table(["x", "y"], [[1, 3], [2, 5]]), **settings).trace
    assert trace.lineage((3, 1))[-1].weights == pytest.approx([0.3, 0.3])
    assert trace.lineage((3, 2))[-1].gradient == pytest.approx([-4.1, -8.2])
    assert trace.steps[2].weights == pytest.approx([0.71, 1.12])


def test_batches_cover_each_row_once_and_join_up_across_checkpoints():
    random = np.random.RandomState(0)
    points = random.normal(size=(2203, 2))
    recording = run(
        "linear-regression", numbered(points, points @ [1, 2]), method="gradient-descent", batch_size=2, max_epochs=1
    )
    (epoch,) = steps_of(recording, "epoch")
    details = epoch.details(recording.problem)
    batches = [details.make(index) for index in range(details.count)]
    assert sorted(row for batch in batches for row in batch.rows(recording.problem)) == list(range(2203))
    assert batches[1000].before.tolist() == batches[999].weights.tolist()
    assert batches[-1].weights.tolist() == epoch.weights.tolist()


@pytest.mark.parametrize("batch_size", [1, 5])
def test_the_default_rate_in_batches_comes_close_to_the_best_fit(batch_size):
    best, found = (
        run("linear-regression", "crime", **settings).outcome
        for settings in ({}, {"method": "gradient-descent", "batch_size": batch_size})
    )
    assert found.squared_error == pytest.approx(best.squared_error, rel=0.03)


def test_an_overflow_within_an_epoch_is_divergence():
    recording = run("linear-regression", "penguins", method="gradient-descent", batch_size=1, learning_rate=1000)
    assert recording.outcome.stopped.reason == "diverged" and np.isfinite(recording.outcome.squared_error)


def test_too_much_work_is_refused():
    with pytest.raises(Refusal, match="at most"):
        run("logistic-regression", "penguins", batch_size=1, max_epochs=20_000)
