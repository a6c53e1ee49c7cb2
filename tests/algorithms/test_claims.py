"""Each evaluative sentence follows the numbers: every branch is reached by a run that justifies it."""

import re

import numpy as np
import pytest

from app.algorithms.shared.scoring import SweepScores
from app.modelling.sample import SAMPLE_SIZE
from app.scene.layout import Room, arrange
from tests.support import answer, numbered, run, steps_of, story, table


def explain_kind(playback, kind):
    paths = [(index,) for index, step in enumerate(playback.trace.steps, 1) if step.kind == kind]
    return [playback.explain(playback.moment(path)) for path in paths]


def render_text(recording, playback, path):
    """Return the step's sentences, results and figure text."""
    moment = playback.moment(path, recording.predictor.axes())
    explanation = playback.explain(moment)
    figure = re.sub(r"<[^>]+>", " | ", str(arrange(playback.draw(moment), Room()).svg()))
    results = (f"{line.label} {line.relation} {line.result}" for line in explanation.working)
    return " | ".join([explanation.headline, explanation.text, *results, figure])


@pytest.mark.parametrize("test_share", [0, 0.25])
def test_sigmoid_network_trains_through_the_spiral_plateau(test_share):
    explanation = story(run("neural-network", "spiral", activation="sigmoid", test_share=test_share))
    assert explanation.headline.endswith("every training row is right") and explanation.working[0].value == 1


def test_nonlinear_network_that_ends_on_a_plateau_has_not_converged():
    recording = run("neural-network", "spiral", activation="sigmoid", test_share=0.25, max_epochs=69)
    assert recording.outcome.stopped.reason == "limit" and story(recording).headline == "On a plateau after 69 epochs"


def test_network_converges_at_the_irreducible_loss_of_conflicting_rows():
    rows = table(["x", "y"], [[0, "p"], [0, "q"], [1, "p"], [1, "p"], [2, "q"], [2, "q"]])
    outcome = run("neural-network", rows).outcome
    assert outcome.stopped.reason == "converged" and outcome.objective.irreducible_loss == pytest.approx(np.log(2) / 3)


@pytest.mark.parametrize("settings", [{"hidden": []}, {"activation": "linear"}])
def test_linear_network_converges_where_its_loss_levels_off(settings):
    recording = run("neural-network", "spiral", **settings)
    optimum = run("logistic-regression", "spiral", method="newton").outcome.loss
    assert recording.outcome.stopped.reason == "converged" and len(recording.trace.steps) < 300
    assert recording.outcome.loss == pytest.approx(optimum, rel=0.02)


@pytest.mark.parametrize("squares", [False, True])
def test_only_a_network_without_extra_inputs_is_limited_to_straight_lines(squares):
    explanation = story(run("neural-network", "spiral", hidden=[], squares=squares))
    assert explanation.offer.text == "Add a hidden layer" and ("straight lines" in explanation.text) != squares


def test_update_counts_the_weights_that_momentum_moves_uphill():
    recording, headlines = run("neural-network", "xor", max_epochs=30, learning_rate=0.3), set()
    for index, epoch in enumerate(steps_of(recording, "epoch"), 3):
        uphill_count = np.count_nonzero((epoch.weights - epoch.before) * epoch.gradient > 0)
        headline = story(recording, index, recording.trace.details((index,)).count).headline
        assert headline.endswith(f", {uphill_count} uphill by momentum" if uphill_count else " downhill")
        headlines.add(bool(uphill_count))
    assert headlines == {False, True}


@pytest.mark.parametrize(
    ("dataset", "method", "subject", "is_perfect"),
    [
        ("foods", "newton", "The classes are separated", True),
        ("penguins", "gradient-descent", "The classes are separated", True),
        ("iris", "newton", "Setosa is separated from the rest", False),
        ("iris", "gradient-descent", "Setosa is separated from the rest", False),
        ("apples", "newton", "Some rows are separated from the rest", False),
    ],
)
def test_logistic_regression_names_what_is_separated(dataset, method, subject, is_perfect):
    recording = run("logistic-regression", dataset, method=method)
    explanation = story(recording)
    assert explanation.headline.startswith(subject) and (explanation.working[0].value == 1) == is_perfect
    assert explanation.text.startswith("The classes" if is_perfect else "Part of the table")
    assert recording.outcome.stopped.reason == "separated" and len(steps_of(recording, "epoch")) <= 2000


def test_requested_epochs_are_run_although_one_class_is_separated():
    assert story(run("logistic-regression", "iris", max_epochs=2100)).headline == "Did not converge in 2,100 epochs"


def test_descent_says_whether_the_loss_falls_rises_or_stays():
    descend = {"method": "gradient-descent", "max_epochs": 1}
    assert " falls to " in story(run("linear-regression", "houses", **descend), 3).headline
    assert " rises to " in story(run("linear-regression", "houses", learning_rate=5, **descend), 3).headline
    assert " stays at " in story(run("logistic-regression", "xor"), 3).headline


@pytest.mark.parametrize(
    ("name", "dataset", "settings", "row"),
    [
        ("logistic-regression", "iris", {"method": "newton"}, {}),
        ("logistic-regression", "heights", {}, {"Height": 255}),
        ("logistic-regression", "heights", {}, {"Height": 900}),
        ("logistic-regression", "heights", {}, {"Height": -90000}),
        ("logistic-regression", "foods", {}, {"Sweetness": 900, "Crunchiness": 3}),
        ("naive-bayes", "fruit", {}, {"Length": 9, "Width": 2.5}),
        ("naive-bayes", "fruit", {}, {"Length": 90, "Width": 2.5}),
        ("neural-network", "heights", {"hidden": []}, {"Height": 900}),
        ("neural-network", "foods", {"activation": "relu"}, {"Sweetness": 900, "Crunchiness": 3}),
    ],
)
def test_uncertain_probability_never_prints_as_zero_or_one(name, dataset, settings, row):
    recording = run(name, dataset, **settings)
    playback = recording.prediction(row or {each.name: each.values[0] for each in recording.problem.features})
    text = render_text(recording, playback, (len(playback.trace.steps),))
    assert not re.search(r"( is|P\([^|]*[=≈:]) [01](\.0+)?(,| \|)|[ ,]100%", text), text
    assert not re.search(r"\| [01](\.0+)? \|", text.partition("robabilities |")[2]), text
    assert re.search(r"0\.9999|10⁻³⁰⁰", text)


def test_certain_probability_prints_as_one():
    row = {"Outlook": "Overcast", "Wind": "Weak"}
    explanation = answer(run("naive-bayes", "play-tennis", smoothing=0), **row)[1]
    assert "probability, 100%." in explanation.text and explanation.working[-1].text.endswith("= 1")


@pytest.mark.parametrize(("max_epochs", "phrase"), [(0, "a tie that goes to the first class"), (5, "the highest")])
def test_softmax_prediction_mentions_a_tie(max_epochs, phrase):
    recording = run("logistic-regression", "foods", max_epochs=max_epochs)
    assert phrase in answer(recording, Sweetness=5, Crunchiness=4)[1].text


@pytest.mark.parametrize(
    ("row", "title"),
    [
        ({"Outlook": "Sunny", "Humidity": "Normal"}, "2 of 14 rows reaching this node"),
        ({"Outlook": "Overcast"}, "4 of 14 rows where Outlook is Overcast"),
        ({"Wind": "Weak"}, "The 14 rows"),
    ],
)
def test_tree_table_title_describes_the_listed_rows(row, title):
    recording = run("decision-tree", "play-tennis")
    playback = recording.prediction(row)
    assert f"| {title} |" in render_text(recording, playback, (len(playback.trace.steps),))


def test_deep_leaf_is_not_described_by_its_last_condition_alone():
    headlines = [each.headline for each in explain_kind(run("decision-tree", "play-tennis").training(), "node")]
    assert "Where Outlook is Overcast, a leaf: Yes" in headlines
    assert "The branch Humidity is Normal ends in a leaf: Yes" in headlines


@pytest.mark.parametrize("max_depth", [1, 2])
def test_later_split_is_promised_only_if_the_depth_limit_allows_one(max_depth):
    assert ("later question may" in story(run("decision-tree", "xor", max_depth=max_depth), 2).text) == (max_depth > 1)


@pytest.mark.parametrize(
    ("held_out", "training", "has_classes", "expected"),
    [
        ([0.5, 0.9, 0.88, 0.7], [0.5, 0.9, 0.95, 1], True, ["underfits", "best", "close", "overfits"]),
        ([1, 1, 0.8], [1, 1, 1], True, ["best", "best", "overfits"]),
        ([0.9, 0.7], [1, 0.99], True, ["best", "worse"]),
        ([1, 0.9], [0.9, 0.9], True, ["best", "worse"]),
        ([9, 4, 4.05, 8], [8, 3, 2, 0], False, ["underfits", "best", "close", "overfits"]),
    ],
)
def test_sweep_diagnosis(held_out, training, has_classes, expected):
    scores = SweepScores(held_out, training, has_classes)
    assert [scores.diagnose(index) for index in range(len(expected))] == expected


def test_cross_validation_writes_all_five_folds():
    for line in story(run("cross-validation", "fruit")).working:
        assert line.text.count("+") == 4 and "⋯" not in line.text


@pytest.mark.parametrize(
    ("values", "expected"),
    [([1, 3], "Depth 3 is best"), ([20, 30], "Depth 20 ties for best"), ([3], "The folds give")],
)
def test_cross_validation_names_a_best_value_only_among_several(values, expected):
    assert story(run("cross-validation", "fruit", sweep="max_depth", values=values)).headline.startswith(expected)


@pytest.mark.parametrize(("labels", "expected"), [("ppppqqqq", "Every row has"), ("ppppqqqr", "Every row in a fold")])
def test_cross_validation_does_not_claim_that_an_untested_row_was_tested(labels, expected):
    recording = run("cross-validation", table(["x", "y"], enumerate(labels)), folds=2)
    assert recording.outcome.stopped.text.startswith(expected)


@pytest.mark.parametrize(
    ("weights", "accuracy_verdict", "confusion_headline"),
    [
        ([-3.5, 1], "does better", "No class is mistaken"),
        ([-9, 1], "does no better", "Its commonest mistake"),
        ([2.5, -1], "does worse", "Its commonest mistake"),
        ([1.5, -1], "does worse", "One of its commonest mistakes"),
    ],
)
def test_evaluation_verdicts(weights, accuracy_verdict, confusion_headline):
    rows = table(["x", "y"], enumerate("ppppqq"))
    playback = run("logistic-regression", rows, weights=weights, max_epochs=0).evaluation()
    assert accuracy_verdict in explain_kind(playback, "accuracy")[0].text
    assert explain_kind(playback, "confusion")[0].headline.startswith(confusion_headline)


def test_lowest_threshold_does_not_promise_more_positives():
    playback = run("logistic-regression", "heights").evaluation()
    index = [step.kind for step in playback.trace.steps].index("roc") + 1
    first, last = (playback.explain(playback.moment((index, at))) for at in (1, playback.trace.details((index,)).count))
    assert first.text.endswith("Lower it to find more.") and last.text.endswith("It finds them all.")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("pppqpppp", "It does worst where g is b"),
        ("pqpqpppp", "g a ties for its worst group"),
        ("pqpqpqpq", "Its score is the same for every g"),
    ],
)
def test_worst_group_mentions_ties(labels, expected):
    rows = table(["x", "g", "y"], zip(range(8), "aabbccdd", labels, strict=True))
    playback = run("decision-tree", rows, ["x"], "y", max_depth=0).evaluation("g")
    assert explain_kind(playback, "groups")[0].headline == expected


@pytest.mark.parametrize(("scale", "unit"), [("none", "unit"), ("standard", "standard deviation")])
def test_slope_is_explained_in_its_own_units(scale, unit):
    assert f"each extra {unit} of Size" in story(run("linear-regression", "houses", scale=scale), 3).text


def test_zero_slope_is_not_an_increase():
    assert story(run("linear-regression", table(["x", "y"], [[1, 1.5], [2, 4], [3, 1.5]])), 3).text.endswith(
        "the same."
    )


def test_cycling_perceptron_names_the_class_that_no_line_separates():
    in_a_row = table(["x", "y"], [[0, "a"], [1, "b"], [2, "c"]])
    assert story(run("perceptron", in_a_row)).headline.endswith("separates b from the rest")
    assert story(run("perceptron", "xor")).headline.endswith("separates these classes")


def test_most_influential_svm_feature_does_not_depend_on_units():
    random = np.random.RandomState(0)
    points = random.normal(size=(80, 4))
    labels = np.where(points @ [3, 1, 0, 0] > 0, "p", "q")
    rows = table(
        [*"abcd", "y"],
        [[*point, label] for point, label in zip((points * [30, 1, 1, 1]).tolist(), labels.tolist(), strict=True)],
    )
    recording = run("svm", rows, scale="none", c=1)
    assert np.abs(recording.model.machines[0].weights[1:]).argmax() != 0
    assert {fact.label: fact.text for fact in story(recording).facts}["Counts most"] == "a"


@pytest.mark.parametrize("grid", ["S..-..G", "S..-P.G"])
def test_sarsa_avoids_danger_only_where_there_is_some(grid):
    explanation = story(run("q-learning", "tiny-world", method="sarsa", grid=grid, episodes=60))
    assert ("danger" in explanation.text) == ("P" in grid)


def test_category_that_points_to_two_classes_names_both():
    rows = table(["a", "y"], [["u", "p"], ["u", "q"], ["v", "r"]])
    assert story(run("naive-bayes", rows), 3).headline == "a: u points to p or q"


def test_domain_adaptation_reports_an_unchanged_score():
    rows = [[x + shift, site, "pq"[x > 2]] for site, shift in (("north", 0), ("south", 0.1)) for x in range(6)]
    recording = run("domain-adaptation", table(["x", "site", "y"], rows), domain="site")
    assert story(recording).headline.startswith("Aligning left the score as it was")


def test_folded_tree_accounts_for_every_rule():
    recording = run("decision-tree", "fruit")
    svg = str(arrange(recording.figure(), Room(400, 400)).svg())
    hidden_counts = [int(count) for count in re.findall(r">(\d+) leaves<", svg)]
    shown_count = sum(bool(recording.model.nodes[int(node)].leaf) for node in set(re.findall(r"node-(\d+)", svg)))
    assert hidden_counts and sum(hidden_counts) + shown_count == recording.outcome.leaves


@pytest.mark.parametrize("batch_size", [None, 2])
def test_default_rate_is_guaranteed_only_without_batches(batch_size):
    recording = run("logistic-regression", "heights", batch_size=batch_size, max_epochs=1)
    assert ("cannot overshoot" in story(recording, 2).facts[1].text) == (batch_size is None)


@pytest.mark.parametrize("row_count", [50, SAMPLE_SIZE + 1])
def test_best_start_says_when_it_was_judged_on_a_sample(row_count):
    recording = run("k-means", numbered(np.random.RandomState(0).normal(size=(row_count, 2))))
    assert ("none ends better on a sample" in story(recording, 2).text) == (row_count > SAMPLE_SIZE)


def test_cross_validation_diagnoses_each_value():
    recording = run("cross-validation", "bank", sweep="max_depth", values=[1, 4, 12])
    texts = [explanation.text for explanation in explain_kind(recording.training(), "trial")]
    assert [text[:12] for text in texts] == ["It underfits", "All 5 folds ", "It overfits:"]


def test_pseudo_labelling_blames_wrong_labels_only_when_they_did_harm():
    verdicts = set()
    for dataset, seed in (("fruit", 0), ("iris", 0), ("iris", 3)):
        recording = run("pseudo-labelling", dataset, seed=seed)
        outcome, explanation = recording.outcome, story(recording)
        change = int(np.sign(outcome.right_after - outcome.right_before))
        verdicts.add(change)
        assert {-1: "did harm", 0: "No better, no worse", 1: "helped"}[change] in explanation.headline
        assert ("its own mistakes" in explanation.text) == (change < 0 and outcome.wrong > 0)
    assert verdicts == {-1, 0, 1}


def test_the_default_rate_that_a_diverged_run_suggests_does_not_diverge():
    stopped = run("linear-regression", "houses", method="gradient-descent", learning_rate=5).outcome.stopped
    rate = float(re.search(r"The default rate here is ([\d.]*\d)", stopped.text)[1])
    retried = run("linear-regression", "houses", method="gradient-descent", learning_rate=rate)
    assert stopped.reason == "diverged" and rate < 5 and retried.outcome.stopped.reason == "converged"


def test_a_shortened_equation_counts_the_terms_that_it_omits():
    recording = run("linear-regression", "penguins", target="body_mass_g")
    assert f"+ {len(recording.problem.inputs) - 4} more terms" in repr(story(recording))
