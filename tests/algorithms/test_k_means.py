from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from app.algorithms.k_means import K_MEANS
from app.algorithms.k_means.steps import cluster_name, grouping
from app.errors import Refusal
from app.scene.layout import Room, arrange
from tests.support import SAMPLES, answer, needs_samples, numbered, read, run, steps_of, story, table

LECTURE_START = [[1, 1], [7, 10], [10, 9]]


def test_foods_follow_the_lecture():
    recording = run("k-means", "foods", centroids=LECTURE_START)
    moves = recording.trace.steps[2:-1]
    assert [(step.kind, step.iteration) for step in moves] == [
        ("assign", 1), ("update", 2), ("assign", 2), ("update", 3), ("assign", 3),
    ]  # fmt: skip
    assert [step.error for step in moves] == pytest.approx([270, 107.083, 98.035, 90.4, 90.4], abs=5e-4)
    assert recording.model.described().centroids.tolist() == [[2.2, 2.6], [3.6, 8.8], [9.6, 4.6]]
    assert recording.outcome.stopped.reason == "converged"
    orange = story(recording, 5, 14)
    assert orange.headline == "Orange moves to cluster C"
    assert orange.working[2].text == "√((8 − 10)² + (2 − 5.25)²) ≈ 3.816"


def test_about_a_quarter_of_starts_from_rows_reach_the_best():
    rows = run("k-means", "foods").problem.matrix.tolist()
    errors = [run("k-means", "foods", centroids=list(start)).outcome.error for start in combinations(rows, 3)]
    assert min(errors) == pytest.approx(90.4)
    assert 0.2 < np.isclose(errors, 90.4).mean() < 0.3


def test_people_part_into_children_and_adults():
    recording = run("k-means", "people", k=2)
    labels = recording.model.predict(recording.problem.matrix).tolist()
    assert [feature.name for feature in recording.problem.features] == ["Age", "Height"]
    assert [label == labels[0] for label in labels] == [True, True, False, False, False, False]


@pytest.mark.parametrize(("seed", "rows", "width", "k"), [(0, 60, 2, 3), (1, 800, 5, 7), (2, 20_000, 4, 12)])
def test_agrees_with_scikit_learn(seed, rows, width, k):
    random = np.random.RandomState(seed)
    points = random.normal(size=(rows, width)) + random.randint(0, 3, size=(rows, width)) * 2
    ours = run("k-means", numbered(points), centroids=points[:k].tolist())
    theirs = KMeans(k, init=points[:k], n_init=1, tol=0).fit(points)
    assert ours.model.described().centroids == pytest.approx(theirs.cluster_centers_)
    assert ours.outcome.error == pytest.approx(theirs.inertia_)
    assert ours.outcome.iteration == theirs.n_iter_
    assert ours.model.predict(points).tolist() == theirs.labels_.tolist()


@given(
    st.integers(0, 10**6), st.sampled_from(["euclidean", "manhattan"]), st.sampled_from([12, 900]), st.integers(1, 8)
)
def test_every_assignment_is_to_the_first_nearest_centroid(seed, distance, rows, k):
    """On a grid full of ties, and large enough for rows to be skipped."""
    points = np.random.RandomState(seed).randint(0, 12, size=(rows, 3)).astype(float)
    recording = run("k-means", numbered(points), ["x0", "x1", "x2"], k=k, seed=seed, distance=distance, scale="none")
    for step in steps_of(recording, "assign"):
        lengths = np.linalg.norm(points[:, None] - step.centroids, axis=2, ord=1 if distance == "manhattan" else 2)
        labels = lengths.round(9).argmin(axis=1)
        assert step.sizes.tolist() == np.bincount(labels, minlength=k).tolist()
        assert step.error == pytest.approx(np.square(points - step.centroids[labels]).sum())
    errors = [step.error for step in recording.trace.steps if hasattr(step, "error")]
    assert distance == "manhattan" or (np.diff(errors) <= 1e-9 * errors[0]).all()


def test_the_result_does_not_depend_on_an_offset():
    points = np.random.RandomState(3).randint(0, 40, size=(3000, 2)).astype(float)
    near, far = (run("k-means", numbered(points + offset), k=5) for offset in (0, 1.7e9))
    assert far.outcome.sizes.tolist() == near.outcome.sizes.tolist()
    assert far.outcome.error == pytest.approx(near.outcome.error)


def test_k_means_plus_plus_draws_by_squared_distance():
    recording = run("k-means", "foods", init="k-means++", seed=4)
    start, points = recording.trace.steps[1], recording.problem.matrix
    squares = np.square(points[:, None] - start.centroids[:2]).sum(axis=2).min(axis=1)
    assert start.probabilities[0] == pytest.approx(1 / 15)
    assert start.probabilities[2] == pytest.approx(squares[start.rows[2]] / squares.sum())


def test_too_few_distinct_points_are_refused():
    with pytest.raises(Refusal, match="only 2 distinct points"):
        run("k-means", table(["x", "y"], [[0, 0], [0, 0], [5, 5], [5, 5]]), k=3)


def test_an_empty_cluster_is_repaired_in_a_step_of_its_own():
    (example,) = (example for example in K_MEANS.examples if "empty" in example.title)
    recording = run("k-means", example.dataset, **example.settings)
    assert steps_of(recording, "assign")[0].sizes[2] == 0
    assert story(recording, 4).headline == "Empty cluster C starts again at Banana"
    end = recording.outcome
    labels = grouping(recording.problem, end.centroids).labels
    assert end.centroids == pytest.approx(
        np.array([recording.problem.matrix[labels == c].mean(axis=0) for c in range(3)])
    )


def test_a_tie_goes_to_the_first_cluster_and_says_so():
    recording = run("k-means", table(["x"], [[0.1], [0.2], [0.3]]), centroids=[[0.3], [0.1]])
    assert recording.trace.lineage((3, 2))[-1].cluster == 0
    assert "tie" in story(recording, 3, 2).text


@pytest.mark.parametrize(("dataset", "least_error"), [("foods", 90.4), ("iris", 78.851)])
def test_default_settings_reach_the_best_clusters_by_a_seed_that_replays(dataset, least_error):
    recording = run("k-means", dataset)
    assert recording.outcome.error == pytest.approx(least_error, abs=1e-3)
    assert run("k-means", dataset, seed=recording.trace.steps[1].seed).outcome.error == recording.outcome.error


def test_a_better_start_is_offered():
    poor = run("k-means", "foods", centroids=[[1, 1], [3, 1], [10, 9]])
    offer = story(poor).offer
    assert run("k-means", "foods", **offer.settings).outcome.error < poor.outcome.error
    assert story(run("k-means", "foods", centroids=LECTURE_START)).offer is None


def test_a_run_cut_short_does_not_look_settled():
    recording = run("k-means", "foods", centroids=LECTURE_START, max_iterations=2)
    assert recording.outcome.stopped.reason == "limit"
    assert "unsettled" in story(recording).headline


def test_scaled_results_come_back_in_the_datas_units():
    recording = run("k-means", "penguins")
    model, labels = recording.model.described(), recording.model.predict(recording.problem.matrix)
    mass = recording.problem.features[-1].values
    assert recording.problem.scaled and model.features[-1] == "body_mass_g"
    assert model.centroids[:, -1] == pytest.approx([mass[labels == cluster].mean() for cluster in range(3)])
    again = run("k-means", "penguins", centroids=model.centroids.tolist())
    assert again.outcome.iteration == 2 and again.outcome.error == pytest.approx(recording.outcome.error)


def test_a_hundred_clusters_and_no_more():
    assert len(set(map(cluster_name, range(100)))) == 100
    assert run("k-means", "iris", k=100).outcome.sizes.all()
    with pytest.raises(Refusal, match="at most 100"):
        run("k-means", "iris", k=101)


def test_predicting_says_when_a_row_is_outside_the_data():
    recording = run("k-means", "foods", centroids=LECTURE_START)
    step, told = answer(recording, Sweetness=5, Crunchiness=4)
    assert step.value == "A" and "outside" not in told.text
    assert "Sweetness lies outside the training data" in answer(recording, Sweetness=50, Crunchiness=4)[1].text


@needs_samples
def test_mall_customers_are_clustered_by_their_measurements():
    recording = run("k-means", read((SAMPLES / "Mall_Customers.csv").read_bytes()))
    assert recording.model.described().features == ["Age", "Annual Income (k$)", "Spending Score (1-100)"]


def test_the_anomalies_of_the_raw_fruit_are_its_two_slips():
    recording = run("k-means", "fruit-raw")
    slips = np.flatnonzero((recording.problem.matrix != run("k-means", "fruit").problem.matrix).any(axis=1))
    assert sorted(each.row for each in recording.model.described().anomalies) == slips.tolist()
    assert "Row 32 and Row 8" in story(recording).text
    assert story(recording).working[1].text == "√((0.23 − 2.618)² + (0.22 − 3.106)²) ≈ 3.746"
    svg = arrange(recording.figure(), Room()).svg()
    assert "Row 32 (Apple)" in svg and "Row 8 (Banana)" in svg


@pytest.mark.parametrize(("distance", "order"), [("euclidean", 2), ("manhattan", 1)])
def test_anomalies_are_the_farthest_rows_counted_in_the_table(distance, order):
    recording = run("k-means", "penguins", anomalies=5, distance=distance)  # two rows are left out
    gaps = recording.problem.matrix[:, None] - recording.outcome.centroids
    lengths = np.linalg.norm(gaps, order, axis=2).min(axis=1)
    farthest, found = np.argsort(-lengths)[:5], recording.model.described().anomalies
    assert [each.row for each in found] == recording.problem.rows[farthest].tolist()
    assert [each.distance for each in found] == pytest.approx(lengths[farthest])


def test_a_row_on_its_centroid_is_no_anomaly():
    assert run("k-means", "people", k=6).outcome.anomalies == ()
    assert run("k-means", "fruit-raw", anomalies=0).outcome.anomalies == ()
