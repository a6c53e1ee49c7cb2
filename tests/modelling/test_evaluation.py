"""Splitting, and the measures, against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from app.algorithms.evaluation.report import report
from app.algorithms.learners import LEARNERS
from app.errors import Refusal
from app.modelling.settings import ClassifierSettings
from app.modelling.split import fold_numbers, held_out_mask
from app.tables.builtin import built_in_table
from app.trace.step import plain
from tests.support import numbered, run, story, table

ON_PENGUINS = [name for name, algorithm in LEARNERS.items() if algorithm.suits(built_in_table("penguins"))]
CLASSIFIERS = [name for name in ON_PENGUINS if issubclass(LEARNERS[name].settings, ClassifierSettings)]


def overlapping(classes, rows=150):
    random = np.random.RandomState(classes)
    codes = np.arange(rows) % classes
    return numbered((random.normal(size=(rows, 2)) + codes[:, None] * 0.8).round(2), np.array(list("abc"))[codes])


@given(st.lists(st.integers(2, 40), min_size=1, max_size=5), st.floats(0.05, 0.5), st.integers(0, 99))
def test_a_split_gives_each_class_its_share(sizes, share, seed):
    groups = np.random.RandomState(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    mask = held_out_mask(groups, share, seed)
    counts = np.bincount(groups[mask], minlength=len(sizes))
    assert abs(mask.sum() - share * len(groups)) <= 1
    assert (np.abs(counts - share * np.array(sizes)) < 2).all() and (counts < sizes).all()
    assert (mask == held_out_mask(groups, share, seed)).all()


@given(st.lists(st.integers(1, 40), min_size=1, max_size=5), st.integers(2, 6))
def test_folds_are_even_overall_and_in_each_class(sizes, count):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    folds = fold_numbers(groups, count, 0)
    for rows in (folds, *(folds[groups == group] for group in range(len(sizes)))):
        assert np.ptp(np.bincount(rows, minlength=count)) <= 1


def test_another_seed_holds_out_other_rows():
    first, second = (run("naive-bayes", "iris", test_share=0.2, seed=seed).problem.held_out for seed in (0, 1))
    assert np.bincount(first.target.codes).tolist() == [10, 10, 10]
    assert set(first.rows) != set(second.rows)


def test_a_table_with_no_row_to_spare_is_refused():
    with pytest.raises(Refusal, match="none can be spared"):
        run("decision-tree", table(["a", "y"], [[1, "p"], [2, "q"]]), ["a"], test_share=0.5)


@pytest.mark.parametrize("name", ON_PENGUINS)
def test_changing_the_test_rows_cannot_change_the_model(name):
    penguins = built_in_table("penguins")
    names, rows = [column.name for column in penguins.columns], penguins.rows(0, 400)
    target = "body_mass_g" if name == "linear-regression" else "species"
    before = run(name, table(names, rows), target=target, test_share=0.4, seed=3)
    assert 0 in before.problem.held_out.rows or 1 in before.problem.held_out.rows  # they set the categories' order
    for row in before.problem.held_out.rows:
        rows[row] = [
            cell if column == "species" else "Elsewhere" if not isinstance(cell, int | float) else cell * 1e3 + row
            for column, cell in zip(names, rows[row], strict=True)
        ]
    after = run(name, table(names, rows), target=target, test_share=0.4, seed=3)
    assert after.problem.inputs == before.problem.inputs
    assert plain(after.model.described()) == plain(before.model.described())
    assert after.exam.score != before.exam.score


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_measures_of_classes_agree_with_scikit_learn(name, classes):
    recording = run(name, overlapping(classes), test_share=0.4, positive="b")
    exam, ours = recording.exam, report(recording.exam)
    actual, answers = exam.rows.target.codes, recording.model.predict(exam.rows.matrix)
    average = {"average": "binary" if classes == 2 else "macro", "zero_division": 0}
    assert ours.on == "test" and ours.rows == 60 and 0 < ours.accuracy < 1
    assert ours.confusion == metrics.confusion_matrix(actual, answers).tolist()
    assert ours.accuracy == pytest.approx(metrics.accuracy_score(actual, answers))
    assert ours.baseline == pytest.approx(1 / classes)
    theirs = metrics.precision_recall_fscore_support(actual, answers, **average)[:3]
    assert (ours.precision or 0, ours.recall, ours.f1) == pytest.approx(theirs)
    assert ours.classes[1].specificity == pytest.approx(metrics.recall_score(actual != 1, answers != 1))
    assert ours.auc == pytest.approx(metrics.roc_auc_score(actual == 1, exam.leanings))
    assert classes == 3 or exam.leanings[answers == 1].min(initial=np.inf) >= exam.leanings[answers != 1].max()
    across, up, _ = metrics.roc_curve(actual == 1, exam.leanings, drop_intermediate=False)
    assert np.allclose(exam.roc.curve, [across, up])


@pytest.mark.parametrize("name", ["linear-regression", "decision-tree", "k-nearest-neighbours"])
def test_measures_of_numbers_agree_with_scikit_learn(name):
    exam = run(name, "penguins", target="body_mass_g", test_share=0.25).exam
    ours, pair = report(exam), (exam.rows.target.values, exam.predicted)
    assert ours.mae == pytest.approx(metrics.mean_absolute_error(*pair))
    assert ours.rmse == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert ours.r_squared == pytest.approx(metrics.r2_score(*pair))
    assert ours.rmse < ours.baseline


def test_groups_show_whom_the_model_fails():
    rows = [[x, "young" if x % 4 else "old", "pq"[(x > 20) == bool(x % 4)]] for x in range(40)]
    playback = run("decision-tree", table(["x", "age", "y"], rows), ["x"], max_depth=1).evaluation()
    groups = playback.trace.steps[-1]
    assert {group.group: round(group.score, 1) for group in groups.each()} == {"old": 0.1, "young": 1}
    assert playback.explain(playback.moment((len(playback.trace.steps),))).headline == "It does worst where age is old"


def test_a_score_on_training_rows_is_called_that():
    playback = run("decision-tree", "moons").evaluation()
    stories = [playback.explain(playback.moment(path)) for path in playback.trace.walk((), 1)]
    assert all(each.where[0] == "On the training rows" for each in stories)
    assert all("training" in each.headline.lower() for each in stories if each.working and "Groups" not in each.where)
    assert story(run("decision-tree", "moons", test_share=0.25)).working[-1].label == "Test rows right"
