import gc
from importlib import import_module

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.semi_supervised import SelfTrainingClassifier

from app.algorithms.fitting import Fit
from app.algorithms.pseudo_labelling import PSEUDO_LABELLING
from app.algorithms.pseudo_labelling.ledger import FITS_KEPT, GIVEN, NEVER
from app.algorithms.shared import wrapped
from app.errors import Refusal, TooLarge
from app.scene.figures.layers import Crosses
from app.web.api_shapes import plain
from tests.support import answer, numbered, run, steps_of, story, table

NAME = "pseudo-labelling"


def example(number, **changes):
    chosen = PSEUDO_LABELLING.examples[number]
    return run(NAME, chosen.dataset, **chosen.settings | changes)


def ledger_of(recording):
    return recording.trace.steps[1].ledger


def overlapping(seed, rows=240):
    random = np.random.RandomState(seed)
    classes = np.arange(rows) % 3
    return random.normal(size=(3, 2))[classes] * 1.3 + random.normal(size=(rows, 2)), classes


PEERS = [
    ({"learner": "naive-bayes", "learner.variance": "population"}, GaussianNB(var_smoothing=0)),
    ({"learner": "k-nearest-neighbours", "learner.k": 5}, KNeighborsClassifier(5)),
    (
        {"learner": "logistic-regression", "learner.method": "newton", "learner.scale": "none"},
        LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-12),
    ),
]


@pytest.mark.parametrize(("threshold", "rounds"), [(0.75, 20), (0.9, 2)])
@pytest.mark.parametrize(("settings", "peer"), PEERS)
def test_it_agrees_with_scikit_learn(settings, peer, threshold, rounds):
    points, classes = overlapping(3)
    given = np.where(np.arange(len(classes)) < 60, classes, -1)
    data = numbered(points, np.where(given < 0, None, given))
    recording = run(NAME, data, threshold=threshold, max_rounds=rounds, **settings)
    theirs = SelfTrainingClassifier(peer, threshold=threshold, max_iter=rounds).fit(points, given)
    ledger = ledger_of(recording)
    assert theirs.labeled_iter_.max() > 1
    assert np.where(ledger.adopted_in == NEVER, -1, ledger.adopted_in).tolist() == theirs.labeled_iter_.tolist()
    assert ledger.labels.tolist() == theirs.transduction_.tolist()
    assert recording.predictor.model.probabilities(points) == pytest.approx(theirs.predict_proba(points), abs=1e-5)
    assert recording.outcome.stopped.reason == {"no_change": "converged", "max_iter": "limit"}.get(
        theirs.termination_condition_, "finished"
    )
    assert "no score can be given" in story(recording).text


@pytest.mark.parametrize("learner", ["naive-bayes", "k-nearest-neighbours", "decision-tree"])
def test_hidden_labels_never_reach_the_learner(learner, monkeypatch):
    tables, fit_learner = [], wrapped.fit_learner
    monkeypatch.setattr(wrapped, "fit_learner", lambda p, t, **k: tables.append(t) or fit_learner(p, t, **k))
    hiding = run(NAME, "iris", learner=learner)
    ledger, iris = ledger_of(hiding), hiding.problem.table
    assert len(ledger.hidden) == 135
    for round, seen in enumerate(tables, 1):
        expected = np.where(ledger.adopted_in < round, ledger.labels, np.nan)
        np.testing.assert_array_equal(seen.column("Species").values, expected)

    blank = np.where(ledger.adopted_in == GIVEN, iris.column("Species").values, np.nan)
    without = run(NAME, iris.with_values({"Species": blank}), learner=learner)
    assert ledger_of(without).labels.tolist() == ledger.labels.tolist()
    assert plain(without.predictor.model.described()) == plain(hiding.predictor.model.described())


def test_the_baseline_is_the_learner_on_the_given_labels_alone():
    recording = example(1)
    points, classes, hidden = recording.problem.matrix, recording.problem.target.codes, ledger_of(recording).hidden
    peer = KNeighborsClassifier(3).fit(np.delete(points, hidden, axis=0), np.delete(classes, hidden))
    model = recording.model.described()
    assert model.accuracy_before == pytest.approx(peer.score(points[hidden], classes[hidden]))
    assert model.accuracy_after > model.accuracy_before + 0.3


def test_foods_by_hand():
    recording = example(0)
    assert [step.adopted for step in steps_of(recording, "adopt")] == [5, 4]
    assert story(recording).headline == "The grey rows helped: 9 of 9 right, up from 5"
    cucumber = story(recording, 5, 4)
    assert cucumber.headline == "Cucumber stays grey"
    assert [line.text for line in cucumber.working] == [
        "1/2 = 0.5",
        "max(0.5;\u00a00.5;\u00a00) = 0.5",
        "0.5 − 0.75 = −0.25",
    ]
    assert "only equals" in story(example(0, threshold=0.5), 5, 4).text
    assert answer(recording, Sweetness=5, Crunchiness=4)[0].value == "Proteins"


def test_a_mistake_spreads_and_is_crossed_out():
    recording = example(2)
    wrong = [step.wrong for step in steps_of(recording, "adopt")]
    assert 0 < wrong[1] < wrong[2] and recording.outcome.right_after < recording.outcome.right_before
    (crosses,) = (layer for layer in recording.figure().layers if isinstance(layer, Crosses))
    assert len(crosses.xs) == sum(wrong) == recording.outcome.wrong


def test_every_class_keeps_a_label():
    classes = np.array([0] * 90 + [1] * 9 + [2])
    recording = run(NAME, numbered(overlapping(0, 100)[0], classes), hide_share=0.99)
    assert recording.trace.steps[1].labelled.tolist() == [1, 1, 1]


def test_a_category_that_only_grey_rows_have_is_not_taken_for_another():
    rows = [["w", None], ["u", "p"], ["u", "p"], ["v", "q"], ["v", "q"], ["v", None], ["u", None]]
    recording = run(NAME, table(["a", "y"], rows), learner="decision-tree", max_rounds=1)
    assert ledger_of(recording).labels[[0, 5, 6]].tolist() == [-1, 1, 0]


@pytest.mark.parametrize(
    ("labels", "settings", "sentence"),
    [
        ([None] * 4, {}, "No row has a value for “y”"),
        ([None] * 4, {"target": "y"}, "No row has a value for “y”"),
        (["p", "p", None, None], {}, "Every labelled row has “p”"),
        (["p", "p", "q", "q"], {"hide_share": 0}, "none is left to label"),
        (["p", "q", None, None], {"hide_share": 0.5}, "no label can be hidden"),
    ],
)
def test_a_table_that_cannot_be_used_gets_a_sentence(labels, settings, sentence):
    with pytest.raises(Refusal, match=sentence):
        run(NAME, table(["a", "y"], [[row + 0.5, label] for row, label in enumerate(labels)]), **settings)


def test_only_a_few_fits_are_kept_and_the_others_come_back_the_same():
    def fits():
        gc.collect()
        return sum(type(each) is Fit for each in gc.get_objects())

    before, recording = fits(), example(2)
    assert len(steps_of(recording, "train")) > FITS_KEPT >= fits() - before
    details = steps_of(recording, "adopt")[1].details(recording.problem)
    judged = [details.make(turn) for turn in range(details.count)]
    assert [each.confidence > 0.75 for each in judged] == [each.is_adopted for each in judged]


def test_the_work_budget_stops_or_refuses_a_run(monkeypatch):
    monkeypatch.setattr(import_module("app.algorithms.pseudo_labelling.learn"), "WORK_BUDGET", 1)
    recording = example(1)
    assert recording.outcome.stopped.reason == "limit" and story(recording).headline.startswith("Stopped early")
    monkeypatch.setattr(wrapped, "WORK_BUDGET", 1)
    with pytest.raises(TooLarge, match="too much work"):
        example(1)
