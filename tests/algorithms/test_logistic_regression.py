import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.support import SAMPLES, answer, needs_samples, numbered, read, run, story, table, text_of

METHODS = ["gradient-descent", "newton"]


def test_the_lectures_weights_at_150_cm(client):
    for weights, expected in (([-120, 0.5], 2.8625e-20), ([-100, 0.6], 0.0000454)):
        step, _ = answer(run("logistic-regression", "heights", weights=weights, max_epochs=0), Height=150)
        assert step.value == "Female" and step.probabilities["Male"] == pytest.approx(expected, rel=1e-3, abs=0)
    text = text_of(
        client.get("/explore/logistic-regression?dataset=heights&weights=[-120,0.5]&max_epochs=0&mode=predict")
    )
    assert "2.86 × 10⁻²⁰" in text and "0.0000454" in text and "−100 and 0.6" in text


@pytest.mark.parametrize("method", METHODS)
def test_the_tomato_is_proteins(method):
    assert answer(run("logistic-regression", "foods", method=method), Sweetness=5, Crunchiness=4)[0].value == "Proteins"


def test_a_probability_that_reaches_the_threshold_is_positive():
    def verdict(threshold):
        return answer(
            run("logistic-regression", "and", weights=[0, 1.2083112, 0], max_epochs=0, threshold=threshold), A=1, B=0
        )[0]

    assert verdict(0.5).probabilities["1"] == pytest.approx(0.77)
    assert [verdict(threshold).value for threshold in (0.5, 0.76, 0.78)] == [1, 1, 0]
    assert answer(run("logistic-regression", "and", max_epochs=0), A=0, B=0)[0].value == 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("classes", "l2"), [(2, 0), (2, 0.05), (4, 0), (4, 0.05)])
def test_agrees_with_scikit_learn(method, classes, l2):
    random = np.random.RandomState(classes)
    target = random.randint(0, classes, 600)
    points = random.normal(size=(600, 3)) + 0.7 * random.normal(size=(classes, 3))[target]
    ours = run("logistic-regression", numbered(points, target), method=method, l2=l2, scale="none")
    theirs = LogisticRegression(C=1 / (l2 * 600) if l2 else np.inf, tol=1e-10, max_iter=1000).fit(points, target)
    assert ours.outcome.stopped.reason == "converged"
    assert ours.model.probabilities(points) == pytest.approx(
        theirs.predict_proba(points), abs=1e-3 if method != "newton" else 1e-6
    )
    if classes == 2:
        assert ours.model.described().weights == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_separable_classes_stop_as_separated_unless_there_is_a_penalty(method):
    apart = table(["x", "y"], [[1, "a"], [2, "a"], [4, "b"], [5, "b"]])
    recording = run("logistic-regression", apart, method=method)
    assert recording.outcome.stopped.reason == "separated" and "keep growing" in story(recording).text
    held = run("logistic-regression", apart, method=method, **story(recording).offer.settings)
    assert held.outcome.stopped.reason == "converged"


def test_newton_sees_that_one_class_of_three_is_separable():
    assert run("logistic-regression", "iris", method="newton").outcome.stopped.reason == "separated"


def test_newton_recovers_from_weights_that_are_far_off():
    near, far = (run("logistic-regression", "heights", method="newton", weights=start) for start in (None, [-120, 0.5]))
    assert far.model.described().weights == pytest.approx(near.model.described().weights)


@needs_samples
@pytest.mark.parametrize(
    "file", ["bank.csv", "penguins.csv", "iris.data", "car.data", "heart_disease.tab", "watermelon-gbk.csv"]
)
def test_default_descent_ends_within_a_point_of_newtons_accuracy(file):
    data = read((SAMPLES / file).read_bytes())
    descent, newton = (story(run("logistic-regression", data, method=method)).working[0].value for method in METHODS)
    assert descent == pytest.approx(newton, abs=0.01)
