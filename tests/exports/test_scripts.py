"""The exported scripts are run, and what they print is compared with the run's numbers."""

import numpy as np
import pytest

from app.algorithms.k_nearest_neighbours.steps import left_out_misses
from app.errors import Refusal
from app.exports.script import as_script, has_script
from app.modelling.problem import UNSEEN
from app.tables.builtin import built_in_table
from tests.support import AWKWARD, EXAMPLES, recorded, run, table

# The settings that the refusals recommend, so that these algorithms' examples have scripts too.
COMPATIBLE_SETTINGS = {"decision-tree": {"categorical_splits": "binary"}, "perceptron": {"at_zero": "mistake"}}
WEIGHTS = "weights, intercept first"


def run_script(script):
    """Return the script's output as {label: value}, and its variables."""
    printed = {}
    variables = {"print": lambda label, value=None: printed.update({label.removesuffix(":"): value})}
    exec(script, variables)
    return printed, variables


def get_expected_scores(label, exam):
    if exam.has_classes:
        return {f"{label} accuracy": exam.score}
    return {f"{label} R squared": exam.r_squared, f"{label} RMSE": exam.rmse}


def get_expected_output(recording):
    """Return the numbers of the page and the API, under the labels that the script prints."""
    problem, model, expected = recording.problem, recording.model.described(), {}
    match recording.algorithm.name:
        case "cross-validation":
            measure = "accuracy" if problem.target.classes else "RMSE"
            return {f"mean {measure}": model.score, f"{measure} of each fold": recording.outcome.chosen.scores}
        case "pseudo-labelling":
            return {"adopted": model.adopted, "hidden rows accuracy": model.accuracy_after}
        case "k-means":
            error = "squared error of the standardised rows" if problem.scaled else "squared error"
            return {"centroids": model.centroids, "cluster sizes": model.sizes, error: recording.outcome.error}
        case "pca":
            share = {"share of the variance kept": recording.outcome.share}
            return {"components": model.components, "variances": model.explained_variance} | share
        case "linear-regression":
            expected[WEIGHTS] = [model.intercept, *model.coefficients]
        case "logistic-regression" if model.weights is None:  # softmax ignores a shift that all classes share
            expected[WEIGHTS] = model.class_weights - model.class_weights.mean(axis=0)
        case "logistic-regression":
            expected[WEIGHTS] = model.weights
        case "perceptron":
            expected[WEIGHTS] = [unit.weights for unit in model.perceptrons]
        case "svm":
            expected["support vectors"] = len(model.support_rows)
            if model.kernel == "linear":
                expected[WEIGHTS] = [classifier.weights for classifier in model.streets]
        case "naive-bayes" if problem.features[0].numeric:
            expected["means"] = np.transpose([feature.means for feature in model.features.values()])
            variances = [np.where(f.variances > 0, f.variances, f.stand_in or 1) for f in model.features.values()]
            expected["variances"] = np.transpose(variances)
        case "k-nearest-neighbours":
            errors = left_out_misses(problem, model.k)
            if problem.target.classes:
                expected["leave-one-out accuracy"] = (errors == 0).mean()
            else:
                expected["leave-one-out RMSE"] = np.sqrt(np.square(errors).mean())
    expected |= get_expected_scores("training", recording.training_exam)
    return expected | (get_expected_scores("test", recording.exam) if problem.held_out else {})


def find_differences(recording, script):
    printed, _ = run_script(script)
    return {
        label: (printed[label], expected)
        for label, expected in get_expected_output(recording).items()
        if np.ravel(printed[label]) != pytest.approx(np.ravel(expected), rel=1e-3, abs=1e-6)
    }


def assert_script_agrees(recording):
    script = as_script(recording)
    differences = find_differences(recording, script)
    if differences and "DecisionTree" in script:  # it breaks ties at random, so one of its seeds must agree
        scripts = (script.replace("random_state=0", f"random_state={seed}") for seed in range(1, 30))
        assert not all(find_differences(recording, reseeded) for reseeded in scripts), differences
    else:
        assert not differences


def get_refusal_reason(recording):
    settings, succeeded = recording.problem.settings, recording.outcome.stopped.succeeded
    match recording.algorithm.name:
        case "decision-tree" if settings.criterion == "gain-ratio":
            return "no gain ratio"
        case "naive-bayes" if len({feature.numeric for feature in recording.problem.features}) > 1:
            return "either numbers or categories"
        case "linear-regression" | "logistic-regression" if not succeeded:
            return "straight to the best weights"
        case "neural-network" if not settings.train_biases or settings.output != "auto":
            return "choice of loss and output"
    return None


def list_example_runs():
    for parameter in EXAMPLES:
        algorithm, example = parameter.values
        can_split = "test_share" in algorithm.settings.model_fields and built_in_table(example.dataset).row_count > 1
        for changes in ({"test_share": 0}, {"test_share": 0.25}) if can_split else ({},):
            if has_script(algorithm.name):
                yield pytest.param(algorithm, example, changes, id=f"{parameter.id}-{changes.get('test_share', 0)}")


@pytest.mark.parametrize(("algorithm", "example", "changes"), list(list_example_runs()))
def test_the_script_of_every_example_prints_the_numbers_of_the_page(algorithm, example, changes):
    recording = recorded(algorithm, example, **changes, **COMPATIBLE_SETTINGS.get(algorithm.name, {}))
    if reason := get_refusal_reason(recording):
        with pytest.raises(Refusal, match=reason):
            as_script(recording)
    else:
        assert_script_agrees(recording)


@pytest.mark.parametrize(
    ("name", "dataset", "settings"),
    [
        ("neural-network", "houses", {}),
        (
            "neural-network",
            "crime",
            {"optimizer": "momentum", "l2": 0.01, "batch_size": 7, "max_epochs": 20, "test_share": 0.25},
        ),
        ("neural-network", "moons", {"activation": "relu", "order": "table", "max_epochs": 10}),
        ("naive-bayes", "iris", {"test_share": 0.3, "variance": "population"}),
        ("naive-bayes", "apples", {"smoothing": 1}),
        ("naive-bayes", AWKWARD["a constant column"], {"features": ["a", "b"]}),
        ("naive-bayes", table(["a", "y"], [[1, "p"], [1, "p"], [2, "q"], [4, "q"]]), {"features": ["a"]}),
        ("linear-regression", "crime", {"degree": 3}),
        ("linear-regression", "crime", {"degree": 9}),
        ("linear-regression", "penguins", {"target": "body_mass_g", "scale": "standard", "test_share": 0.2}),
        ("logistic-regression", "bank", {"l2": 0.01, "method": "newton", "test_share": 0.25}),
        ("logistic-regression", "heights", {"threshold": 0.8}),
        ("logistic-regression", "iris", {"l2": 0.1, "method": "newton"}),
        ("logistic-regression", AWKWARD["hostile labels"], {"l2": 0.1, "method": "newton"}),
        ("svm", "heights", {"scale": "standard"}),
        ("pca", "penguins", {"components": 2}),
        ("cross-validation", "crime", {"learner": "linear-regression", "sweep": "degree", "values": [2, 9]}),
        ("cross-validation", "play-tennis", {"learner": "naive-bayes"}),
    ],
)
def test_scripts_agree_beyond_the_examples(name, dataset, settings):
    assert_script_agrees(run(name, dataset, **settings))


@pytest.mark.parametrize("name", ["cross-validation", "pseudo-labelling"])
def test_a_wrapped_network_can_be_fitted_repeatedly(name):
    recording = run(name, "iris", learner="neural-network", **{"learner.max_epochs": 15, "learner.hidden": [4]})
    printed, _ = run_script(as_script(recording))
    assert printed.get("mean accuracy", printed.get("hidden rows accuracy")) > 0.6


def test_naive_bayes_skips_a_category_that_training_never_saw():
    rows = [[f"colour {i}" if i % 3 == 0 else "rg"[i % 2], "uv"[i % 4 > 0], "pq"[i % 2]] for i in range(24)]
    data = table(["a", "b", "y"], rows)
    recording = run("naive-bayes", data, ["a", "b"], test_share=0.5)
    assert (recording.problem.held_out.matrix == UNSEEN).any()
    assert_script_agrees(recording)
    assert_script_agrees(run("cross-validation", data, ["a", "b"], learner="naive-bayes"))


def test_a_tree_is_printed_with_the_names_and_thresholds_of_the_page():
    rules = next(iter(run_script(as_script(run("decision-tree", "foods")))[0]))
    assert "Sweetness <= 7.5000" in rules and "class: Fruits" in rules


@pytest.mark.parametrize(
    ("name", "dataset", "settings", "reason"),
    [
        ("decision-tree", "play-tennis", {}, "split only in two"),
        ("q-learning", "maze", {}, "no estimator"),
        ("perceptron", "and", {}, "always a mistake"),
        ("neural-network", "xor", {"max_epochs": 0}, "at least one epoch"),
    ],
)
def test_what_scikit_learn_does_otherwise_is_said(name, dataset, settings, reason):
    with pytest.raises(Refusal, match=reason):
        as_script(run(name, dataset, **settings))
