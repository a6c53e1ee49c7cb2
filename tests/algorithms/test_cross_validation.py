import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score, validation_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from app.errors import Refusal, TooLarge
from tests.support import answer, numbered, run, story, table

_random = np.random.RandomState(4)
CODES = np.arange(90) % 3
POINTS = (_random.normal(size=(90, 2)) + CODES[:, None]) * [1, 100]
TABLE = numbered(POINTS, np.array(list("abc"))[CODES])


def test_a_sweep_agrees_with_scikit_learn_scaling_within_each_fold():
    model = run(
        "cross-validation", TABLE, learner="k-nearest-neighbours", sweep="k", values=[1, 5, 15]
    ).model.described()
    fitted, tested = validation_curve(
        make_pipeline(StandardScaler(), KNeighborsClassifier()),
        POINTS,
        CODES,
        param_name="kneighborsclassifier__n_neighbors",
        param_range=[1, 5, 15],
        cv=PredefinedSplit(model.folds),
    )
    assert np.allclose([trial.scores for trial in model.trials], tested)
    assert np.allclose([trial.training_mean for trial in model.trials], fitted.mean(axis=1))
    assert model.best == [1, 5, 15][tested.mean(axis=1).argmax()]


def test_regression_agrees_with_scikit_learn():
    recording = run("cross-validation", "crime", learner="linear-regression", folds=4, seed=2)
    model, problem = recording.model.described(), recording.problem
    options = {"cv": PredefinedSplit(model.folds), "scoring": "neg_root_mean_squared_error"}
    theirs = cross_val_score(LinearRegression(), problem.matrix, problem.target.values, **options)
    assert np.allclose(model.trials[0].scores, -theirs)


def test_overfitting_is_two_curves_that_part():
    recording = run("cross-validation", "crime", learner="linear-regression", sweep="degree")
    first, *_, last = recording.model.described().trials
    assert last.training_mean < first.training_mean and last.mean > 1.2 * first.mean
    assert "overfits" in story(recording, len(recording.trace.steps) - 1).text


def test_the_learners_own_settings_reach_it_and_it_predicts():
    recording = run("cross-validation", "play-tennis", **{"learner.max_depth": 1})
    assert recording.predictor.model.depth == 1
    assert answer(recording, Outlook="Overcast")[0].value == "Yes"


def test_usual_values_that_do_not_suit_are_skipped_but_given_ones_are_refused():
    settings = {"learner": "k-nearest-neighbours", "sweep": "k"}
    assert [trial.value for trial in run("cross-validation", "foods", **settings).model.described().trials] == [
        1,
        3,
        5,
        9,
    ]
    with pytest.raises(Refusal, match="k can be at most 12"):
        run("cross-validation", "foods", values=[1, 45], **settings)


def test_the_only_row_of_a_class_always_trains():
    rare = table(["x", "y"], [[x / 2, "pq"[x % 2] if x else "rare"] for x in range(11)])
    assert run("cross-validation", rare, learner="naive-bayes").model.described().folds[0] == -1


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [
        ({"folds": 16}, "at most 15 folds"),
        ({"sweep": "colour", "values": [1]}, "no setting “colour”"),
        ({"sweep": "max_depth", "values": [-1]}, "cannot be “-1”"),
        ({"values": [1]}, "Name the setting"),
    ],
)
def test_bad_settings_get_a_sentence(settings, sentence):
    with pytest.raises(Refusal, match=sentence):
        run("cross-validation", "foods", **settings)


def test_too_much_work_is_refused_before_any_is_done():
    large = numbered(_random.rand(9000, 2), np.arange(9000) % 2)
    with pytest.raises(TooLarge, match="25 times"):
        run("cross-validation", large, learner="svm", sweep="c")
