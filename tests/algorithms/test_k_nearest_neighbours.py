from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from app.algorithms.k_nearest_neighbours.search import nearest_rows
from app.errors import Refusal
from app.scene.layout import Room, arrange, figures_in
from tests.algorithms.test_contract import check_run
from tests.support import answer, numbered, run, steps_of, story, table, text_of

NAME = "k-nearest-neighbours"
TOMATO = {"Sweetness": 5, "Crunchiness": 4}
METRICS = ["euclidean", "manhattan"]


def names(recording, rows):
    return [recording.problem.row_name(row) for row in rows]


def test_the_tomato_is_proteins_and_three_foods_tie_for_third():
    recording = run(NAME, "foods")
    step, told = answer(recording, **TOMATO)
    assert names(recording, step.neighbours.rows) == ["Nuts", "Green bean", "Fish"]
    assert step.neighbours.distances**2 == pytest.approx([2, 10, 13])
    assert names(recording, step.neighbours.tie.rows) == ["Fish", "Shrimp", "Orange"]
    assert (step.value, step.probabilities) == ("Proteins", {"Proteins": 2 / 3, "Vegetables": 1 / 3, "Fruits": 0})
    assert "Fish, Shrimp and Orange tie for third nearest; the tie goes to the first row, Fish." in told.text


def test_a_tie_is_mentioned_only_where_it_leaves_a_row_out():
    texts = {k: answer(run(NAME, "foods", k=k), **TOMATO)[1].text for k in (1, 4, 5)}
    assert "Nuts" in texts[1] and "tie" not in texts[1] + texts[5]
    assert "third nearest; the tie goes to the first 2 rows" in texts[4]


def test_a_tied_vote_goes_to_the_first_class_even_if_another_is_nearer():
    step, told = answer(run(NAME, table(["x", "y"], [[0, "b"], [3, "a"], [9, "a"]]), k=2), x=2.9)
    assert step.value == "b" and "vote is tied, 1 each for b and a" in told.text


def test_the_tomato_on_the_page_and_in_the_api(client):
    page = text_of(client.get(f"/explore/{NAME}?mode=predict"))
    assert "Food type: Proteins" in page and "tie for third nearest" in page
    reply = client.post(f"/api/v1/algorithms/{NAME}/predict", json={"dataset": "foods", "rows": [TOMATO]})
    (prediction,) = reply.json()["predictions"]
    assert prediction["value"] == "Proteins"
    assert [step["kind"] for step in prediction["steps"]] == ["ask", "distances", "rank", "answer"]
    assert prediction["steps"][2]["working"][0]["text"] == "√((5 − 4)² + (4 − 5)²) ≈ 1.414"


def test_a_house_costs_the_mean_of_its_neighbours():
    step, told = answer(run(NAME, "houses"), Size=140)
    assert step.value == pytest.approx((80_000 + 90_000 + 60_000) / 3) and step.probabilities is None
    assert "80,000 + 90,000 + 60,000" in told.working[0].text


@pytest.mark.parametrize("distance", METRICS)
@pytest.mark.parametrize("k", [1, 4, 15])
def test_predictions_agree_with_scikit_learn(distance, k):
    random = np.random.RandomState(k)
    rows, new, numbers = random.randn(700, 4), random.randn(500, 4), random.randn(700)
    classes = np.arange(700) % 3  # first met in sorted order, so tied votes go the same way
    for target, theirs in ((classes, KNeighborsClassifier), (numbers, KNeighborsRegressor)):
        ours = run(NAME, numbered(rows, target), k=k, distance=distance).model.predict(new)
        assert ours == pytest.approx(theirs(k, metric=distance).fit(rows, target).predict(new))


def test_scores_agree_with_scikit_learn_leaving_one_out():
    random = np.random.RandomState(3)
    rows, classes, numbers = random.randn(40, 2), np.arange(40) % 3, random.randn(40)
    for step in steps_of(run(NAME, numbered(rows, classes), k=4), "try-k"):
        said = cross_val_predict(KNeighborsClassifier(step.k), rows, classes, cv=LeaveOneOut())
        assert step.right == (said == classes).sum()
    for step in steps_of(run(NAME, numbered(rows, numbers), k=2), "try-k"):
        said = cross_val_predict(KNeighborsRegressor(step.k), rows, numbers, cv=LeaveOneOut())
        assert step.squared_error == pytest.approx(np.square(said - numbers).sum())


TENTHS = st.tuples(st.integers(-9, 9), st.integers(-9, 9))


@given(st.lists(TENTHS, min_size=1, max_size=30), TENTHS, st.integers(1, 30), st.sampled_from(METRICS))
def test_ties_among_decimals_fall_as_in_exact_arithmetic(rows, point, k, distance):
    power, k = 2 if distance == "euclidean" else 1, min(k, len(rows))
    exact = [sum(abs(Fraction(a - b, 10)) ** power for a, b in zip(row, point, strict=True)) for row in rows]
    found, _ = nearest_rows(np.array(rows) / 10, np.array([point]) / 10, k, distance)
    assert found[0].tolist() == sorted(range(len(rows)), key=exact.__getitem__)[:k]


def test_neither_an_offset_nor_a_far_off_row_changes_the_neighbours():
    rows = np.random.RandomState(0).randint(0, 30, (300, 2)).astype(float)
    expected = np.argsort(np.square(rows[:, None] - rows).sum(axis=2), axis=1, kind="stable")[:, :5]
    assert (nearest_rows(rows + 1.7e9, rows + 1.7e9, 5, "euclidean")[0] == expected).all()
    assert (nearest_rows(np.vstack([rows, [1e13, 1e13]]), rows, 5, "euclidean")[0] == expected).all()


def test_a_row_is_never_its_own_neighbour_even_among_its_duplicates():
    recording = run(NAME, table(["x", "y"], [[1, "a"]] * 5 + [[2, "b"]]), k=2)
    found = [recording.trace.lineage((4, turn))[-1].neighbours.rows.tolist() for turn in range(1, 7)]
    assert found == [[1, 2], [0, 2], [0, 1], [0, 1], [0, 1], [0, 1]]


def test_k_may_be_every_row():
    recording = run(NAME, "houses", k=8)
    check_run(recording)
    assert answer(recording, Size=1)[0].value == 70_000 and "only 7 to ask" in story(recording, 10).text


def test_a_large_k_is_reached_in_a_few_steps():
    ks = [step.k for step in steps_of(run(NAME, "iris", k=100), "try-k")]
    assert len(ks) == 12 and ks == sorted(ks) and (ks[:3], ks[-1]) == ([1, 2, 3], 100)


def test_a_k_that_tests_better_is_offered():
    recording = run(NAME, "foods", k=12)
    better = run(NAME, "foods", **story(recording).offer.settings)
    assert story(better).working[0].value > story(recording).working[0].value and story(better).offer is None


def test_a_large_table_says_what_is_sampled_and_predicts_from_every_row():
    rows = np.random.RandomState(1).randn(30_000, 2)
    recording = run(NAME, numbered(rows, (rows[:, 0] > 0).astype(int)), k=1)
    assert "a sample of 100 rows, each against the other 29,999" in story(recording, 3).facts[0].text
    layout = recording.algorithm.draw(recording.training().moment((3,), recording.axes()))
    assert "a sample of 1,000 makes the regions" in figures_in(layout, 700)[0].caption
    assert recording.model.nearest(rows[-50:]).ravel().tolist() == list(range(29_950, 30_000))
    check_run(recording)


@pytest.mark.parametrize(("dataset", "row", "has_circle"), [("foods", TOMATO, True), ("iris", None, False)])
def test_the_circle_is_drawn_only_where_it_holds_just_the_neighbours(dataset, row, has_circle):
    recording = run(NAME, dataset)
    row = row or {feature.name: 2 for feature in recording.problem.features}
    layout = recording.algorithm.draw(recording.prediction(row).moment((3,), recording.axes()))
    reaches = [layer.distance for layer in figures_in(layout, 700)[0].layers if hasattr(layer, "shape")]
    assert reaches == pytest.approx([13**0.5] * has_circle)
    assert ("out of sight" in arrange(layout, Room(1200, 800)).svg()) != has_circle


@pytest.mark.parametrize(("dataset", "k", "words"), [("foods", 16, "at most 15"), ("iris", 101, "at most 100")])
def test_too_many_neighbours_are_refused_with_the_cause(dataset, k, words):
    with pytest.raises(Refusal, match=words):
        run(NAME, dataset, k=k)
