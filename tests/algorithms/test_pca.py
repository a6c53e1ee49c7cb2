"""PCA against a calculation by hand, and scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from app.errors import Refusal
from tests.algorithms.test_contract import check_run
from tests.support import answer, numbered, run, steps_of, story, table


def cloud(rows, columns, seed=0):
    random = np.random.RandomState(seed)
    return (random.randn(rows, columns) @ random.randn(columns, columns)).round(3)


def check_against_peer(recording, points):
    model = recording.model.described()
    peer = PCA(len(model.components), svd_solver="full").fit(points)
    assert model.components == pytest.approx(peer.components_, abs=1e-8)
    assert model.explained_variance == pytest.approx(peer.explained_variance_)
    assert model.explained_variance_ratio == pytest.approx(peer.explained_variance_ratio_)
    assert recording.model.predict(recording.problem.matrix) == pytest.approx(peer.transform(points), abs=1e-6)
    lost = np.square(points - peer.inverse_transform(peer.transform(points))).sum()
    assert steps_of(recording, "rebuild")[0].total_error == pytest.approx(lost, abs=1e-6)


def test_the_first_example_comes_out_in_round_numbers():
    recording = run("pca", "exam-marks", components=1)
    assert steps_of(recording, "covariance")[0].covariance.tolist() == [[153, 96], [96, 97]]
    found = [[*step.direction, step.variance] for step in steps_of(recording, "direction")]
    assert found == [pytest.approx([0.8, 0.6, 225]), pytest.approx([-0.6, 0.8, 25])]
    step, told = answer(recording, Maths=65, Physics=80)
    assert step.value == pytest.approx([10]) and step.rebuilt == pytest.approx([68, 76])
    assert told.working[0].text == "5 × 0.8 + 10 × 0.6 = 10"


@pytest.mark.parametrize(("dataset", "components"), [("iris", 4), ("iris", 2), ("digits", 20), ("foods", 1)])
def test_it_agrees_with_scikit_learn(dataset, components):
    recording = run("pca", dataset, components=components)
    check_against_peer(recording, np.column_stack([feature.values for feature in recording.problem.features]))


def test_standardised_it_agrees_with_a_scaler_and_rebuilds_in_the_datas_units():
    recording = run("pca", "penguins", components=2)
    raw = np.column_stack([feature.values for feature in recording.problem.features])
    scaler = StandardScaler().fit(raw)
    check_against_peer(recording, scaler.transform(raw))
    step = answer(recording, **dict(zip(recording.problem.feature_index, raw[7].tolist(), strict=True)))[0]
    peer = PCA(2).fit(scaler.transform(raw))
    assert step.rebuilt == pytest.approx(scaler.inverse_transform(peer.inverse_transform([step.value]))[0])


def test_by_default_it_keeps_95_percent():
    recording = run("pca", "digits")
    assert recording.outcome.components == PCA(0.95).fit(recording.problem.matrix).n_components_


@pytest.mark.parametrize("dataset", ["exam-marks", "iris"])
def test_a_turning_line_has_the_variance_of_its_shadows_and_never_beats_the_component(dataset):
    recording = run("pca", dataset)
    best = steps_of(recording, "direction")[0]
    turns = [best.details(recording.problem).make(index) for index in range(12)]
    for turn in turns:
        assert turn.variance == pytest.approx((recording.problem.matrix @ turn.direction).var(ddof=1))
    assert 0.98 * best.variance < max(turn.variance for turn in turns) <= best.variance * (1 + 1e-12)


def test_more_columns_than_rows():
    points = cloud(5, 12)
    check_against_peer(run("pca", numbered(points), components=4, scale="none"), points)
    recording = run("pca", numbered(points), components=12, scale="none")
    model = recording.model.described()
    assert model.explained_variance[4:].tolist() == [0] * 8
    assert model.components @ model.components.T == pytest.approx(np.eye(12), abs=1e-12)
    assert "lie flat in 4 directions" in story(recording, 8).text
    check_run(recording)


def test_equal_variances_take_the_columns_own_axes():
    angles = np.arange(7) * 2 * np.pi / 7 + 0.3
    recording = run("pca", numbered(np.column_stack([np.cos(angles), np.sin(angles)])))
    assert recording.model.described().components == pytest.approx(np.eye(2))
    assert "ties" in story(recording, 4).text
    check_run(recording)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_constant_column_is_named_and_changes_nothing(scale):
    points = cloud(9, 2)
    plain = run("pca", numbered(points), components=2, scale=scale).model.described()
    data = numbered(np.insert(points, 1, 0.1, axis=1))
    recording = run("pca", data, ["x0", "x1", "x2"], components=3, scale=scale)
    model = recording.model.described()
    assert model.components[:2, ::2] == pytest.approx(plain.components)
    assert model.components[:, 1].tolist() == [0, 0, 1] and model.explained_variance[2] == 0
    assert "x1 is the same in every row" in story(recording).text
    check_run(recording)


def test_timestamps_give_the_directions_of_small_numbers():
    points = (cloud(30, 3) * 10).round()
    near, far = (run("pca", numbered(points + offset), components=3, scale="none") for offset in (0.5, 1.7e9 + 0.5))
    assert far.model.described().components == pytest.approx(near.model.described().components, abs=1e-9)
    assert far.model.described().explained_variance == pytest.approx(near.model.described().explained_variance)
    check_run(far)


def test_a_small_variance_survives_beside_a_huge_one():
    points = cloud(40, 3) * [1, 1e9, 1]
    model = run("pca", numbered(points), components=3, scale="none").model.described()
    assert model.explained_variance == pytest.approx(PCA(svd_solver="full").fit(points).explained_variance_, rel=1e-5)


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        ([[1, 2]], {}, "at least two"),
        ([[1, 2], [1, 2]], {}, "Every row is the same"),
        ([[1, 2], [3, 5]], {"components": 3}, "at most 2 components"),
    ],
)
def test_what_cannot_be_done_gets_a_sentence(rows, settings, words):
    with pytest.raises(Refusal, match=words):
        run("pca", table(["a", "b"], rows), ["a", "b"], **settings)
