import html
import json
import re
from importlib import import_module

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from app.algorithms.svm.steps import replayed
from app.errors import Refusal, TooLarge
from tests.algorithms.test_contract import check_run
from tests.support import SAMPLES, answer, needs_samples, numbered, read, run, steps_of, story, table, text_of

KERNELS = {"linear": "linear", "rbf": "rbf", "polynomial": "poly"}


def overlapping(seed, rows, classes=2):
    random = np.random.RandomState(seed)
    labels = np.arange(rows) % classes
    return (random.randn(rows, 3) + random.randn(classes, 3)[labels]).round(3), labels


def check_optimal(recording, tolerance):
    """The KKT conditions, from the described model and scikit-learn's kernels."""
    model, problem = recording.model.described(), recording.problem
    for street in model.streets:
        labels = np.array(model.classes, object)[problem.target.codes]
        sides = 1.0 * (labels == street.positive) - (labels == street.negative)
        support, pushes = np.searchsorted(problem.rows + 1, street.support_rows), np.zeros(len(sides))
        pushes[support] = street.multipliers
        options = {"filter_params": True, "gamma": model.gamma, "degree": model.degree, "coef0": 1}
        kernels = pairwise_kernels(problem.matrix, problem.matrix[support], KERNELS[model.kernel], **options)
        clearances, cap = sides * (kernels @ (sides * pushes)[support] + street.bias), model.c or np.inf
        assert street.multipliers.min() > 0 and pushes.max() <= cap
        assert abs(sides @ pushes) <= 1e-9 * pushes.sum()
        assert clearances[(sides != 0) & (pushes < cap)].min(initial=np.inf) >= 1 - tolerance
        assert clearances[support].max() <= 1 + tolerance


def test_and_has_exactly_the_lectures_widest_line(client):
    model = client.post("/api/v1/algorithms/svm/trace", json={"dataset": "and"}).json()["model"]
    assert model["weights"] == [-3, 2, 2] and model["c"] is None
    assert model["support_rows"] == [2, 3, 4] and model["streets"][0]["multipliers"] == [2, 2, 4]
    assert "(−3, 2, 2)" in text_of(client.get("/explore/svm?dataset=and&step=last"))


def test_the_tomato_is_a_protein(client):
    for c in ("auto", 1):
        step, _ = answer(run("svm", "foods", c=c), Sweetness=5, Crunchiness=4)
        assert (step.value, step.votes.max()) == ("Proteins", 2)
    assert "Food type: Proteins" in text_of(client.get("/explore/svm?dataset=foods&mode=predict"))


@pytest.mark.parametrize("dataset", ["and", "or", "people"])
def test_the_idea_shows_separating_lines_and_the_last_is_widest(dataset):
    recording = run("svm", dataset)
    lines, problem = steps_of(recording, "line"), recording.problem
    sides = np.where(problem.target.codes == problem.target.positive, 1, -1)
    for line in lines:
        distances = sides * (line.weights[0] + problem.matrix @ line.weights[1:]) / np.linalg.norm(line.weights[1:])
        assert distances.min() == pytest.approx(line.margin) and line.margin > 0
    assert max(line.margin for line in lines[:-1]) < lines[-1].margin
    assert 2 * lines[-1].margin == pytest.approx(recording.model.described().streets[0].width)


@pytest.mark.parametrize(("dataset", "settings"), [("xor", {}), ("penguins", {}), ("and", {"kernel": "rbf"})])
def test_otherwise_c_is_one_and_no_lines_are_tried(dataset, settings):
    recording = run("svm", dataset, **settings)
    assert recording.model.described().c == 1 and not steps_of(recording, "line")


@pytest.mark.parametrize(("rows", "c"), [(60, 0.1), (150, 10), (900, 1)])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_result_is_optimal_and_agrees_with_scikit_learn(kernel, rows, c):
    points, labels = overlapping(rows, rows)
    recording = run("svm", numbered(points, labels), kernel=kernel, c=c, gamma=0.3)
    check_optimal(recording, 1e-8 if rows <= 200 else 1e-3)
    theirs = SVC(kernel=KERNELS[kernel], C=c, gamma=0.3, coef0=1, tol=1e-7).fit(points, labels)
    scores = recording.model.machines[0].scores(recording.problem, points)
    assert scores == pytest.approx(theirs.decision_function(points), abs=1e-3 if rows <= 200 else 2e-2)


@pytest.mark.parametrize("kernel", KERNELS)
def test_many_classes_vote_as_in_scikit_learn(kernel):
    points, labels = overlapping(3, 160, classes=4)
    recording = run("svm", numbered(points, labels), kernel=kernel, c=1, gamma=0.3)
    theirs = SVC(kernel=KERNELS[kernel], gamma=0.3, coef0=1, tol=1e-7).fit(points, labels)
    new = np.random.RandomState(0).randn(500, 3)
    assert (recording.model.tally(new)[0].max(axis=0) == 2).any(), "no tied votes were tried"
    assert (recording.model.predict(new) == theirs.predict(new)).all()
    assert recording.model.support.tolist() == sorted(theirs.support_)


@pytest.mark.parametrize(("dataset", "kernel"), [("moons", "rbf"), ("circles", "polynomial"), ("xor", "rbf")])
def test_a_kernel_learns_what_a_line_cannot(dataset, kernel):
    straight = story(run("svm", dataset))
    assert straight.working[0].value < 0.9 and straight.offer.settings == {"kernel": "rbf"}
    assert story(run("svm", dataset, kernel=kernel)).working[0].value > 0.95


@pytest.mark.parametrize("rows", [80, 900])
def test_replayed_pairs_lead_to_the_recorded_multipliers(rows):
    recording = run("svm", numbered(*overlapping(1, rows)), kernel="rbf")
    for sweep in steps_of(recording, "sweep"):
        replay = replayed(recording.problem, sweep)
        assert len(replay.adjustments) == sweep.count and sweep.machine.multipliers.all()
        assert np.array_equal(replay.pushes(sweep.count), replay.arena.pushes_of(sweep.machine))


@pytest.mark.parametrize(
    ("moved", "weights", "words"),
    [
        ([[1, -0.2, 0.3]], [-3, 2, 2], "did not change It is no support vector"),
        ([[4, 1.5, 1.5]], [-2, 1, 1], "changed It was a support vector"),
        ([[1, 0.75, 0.75]], [-7, 4, 4], "it has become one"),
        ([[4, 1.5, 1.5], [1, -0.2, 0.3]], [-2, 1, 1], "Row 1 moved, and the line did not change"),
    ],
)
def test_only_moving_a_support_vector_changes_the_line(moved, weights, words):
    recording = run("svm", "and", moved=moved)
    assert recording.model.described().weights == pytest.approx(weights, abs=1e-9)
    assert words in f"{story(recording).headline} {story(recording).text}"
    check_run(recording)


def test_a_move_is_in_the_datas_units_and_leaves_scaling_and_gamma_alone():
    settings = {"kernel": "rbf", "c": 10, "scale": "standard"}
    before = run("svm", "moons", **settings)
    after = run("svm", "moons", moved=[[1, 0.1, 1.05]], **settings)
    assert after.outcome.move.changed is False
    assert after.model.machines[0].multipliers == pytest.approx(before.model.machines[0].multipliers, abs=1e-7)
    assert run("svm", "moons", moved=[[1, 1, -0.5]], **settings).outcome.move.changed


def test_a_handle_keeps_earlier_moves_and_leads_to_the_last_step(client):
    page = client.get("/explore/svm?dataset=and&moved=[[4,2,2],[4,1.5,1.5]]&step=last").text
    fields = json.loads(html.unescape(re.search(r'data-grip="(.+?)"', page)[1]))["fields"]
    assert fields["moved"] == "[[4,1.5,1.5],[1,{0,1,0},{0,0,1}]]" and fields["step"] == "last"


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_columns_offset_changes_nothing(kernel):
    points, labels = overlapping(2, 40)
    points = (points * 4).round()
    near, far = (run("svm", numbered(points + offset, labels), kernel=kernel) for offset in (0, 1.7e9))
    assert np.array_equal(near.model.machines[0].multipliers, far.model.machines[0].multipliers)


def test_identical_rows_of_both_classes_push_as_hard_as_they_may():
    recording = run("svm", table(["x", "y"], [[0, "a"], [2, "a"], [2, "b"], [4, "b"]]))
    check_optimal(recording, 1e-9)
    assert [recording.model.machines[0].push_of(row) for row in (1, 2)] == [1, 1]


def test_positive_flips_the_signs_and_not_the_answers():
    flipped = run("svm", "and", positive="0")
    assert flipped.model.described().weights.tolist() == [3, -2, -2] and answer(flipped, A=1, B=1)[0].value == 1


def test_a_run_that_spends_its_budget_never_looks_settled(monkeypatch):
    monkeypatch.setattr(import_module("app.algorithms.svm.learn"), "MOST_PAIRS", 30)
    recording = run("svm", "penguins")
    assert recording.outcome.stopped.reason == "limit" and sum(s.pairs for s in recording.outcome.streets) <= 30
    assert story(recording).headline.startswith("Not settled")
    check_run(recording)


def test_penguins_settle_by_default():
    recording = run("svm", "penguins")
    check_optimal(recording, 1e-3)
    assert story(recording).working[0].value > 0.99


@needs_samples
def test_bank_settles_by_default():
    recording = run("svm", read((SAMPLES / "bank.csv").read_bytes()))
    check_optimal(recording, 1e-3)
    assert recording.outcome.stopped.reason == "converged" and story(recording).working[0].value > 0.89


@pytest.mark.parametrize(("rows", "kernel", "words"), [(10_001, "linear", "10,000 rows"), (5_001, "rbf", "5,000 rows")])
def test_a_table_past_the_budget_is_refused(rows, kernel, words):
    with pytest.raises(TooLarge, match=words):
        run("svm", numbered(*overlapping(0, rows)), kernel=kernel)


@pytest.mark.parametrize(
    ("dataset", "settings", "words"),
    [
        ("houses", {}, "holds measurements"),
        ("and", {"moved": [[1, 2]]}, "needs 3 numbers"),
        ("and", {"moved": [[5, 0, 0]]}, "Row 5 is not in use"),
        ("play-tennis", {"moved": [[1]]}, "Only numeric features"),
        ("and", {"kernel": "polynomial", "moved": [[1, 1e50, 0]]}, "too large for a polynomial kernel"),
    ],
)
def test_what_cannot_run_is_refused_with_the_cause(dataset, settings, words):
    with pytest.raises(Refusal, match=words):
        run("svm", dataset, **settings)
