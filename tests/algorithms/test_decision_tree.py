import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from app.errors import Refusal
from app.tables.builtin import built_in_table
from tests.support import answer, numbered, run, steps_of, story, table


def gains(node):
    return {candidate.split.feature: candidate.gain for candidate in node.candidates}


def test_play_tennis_follows_the_lecture():
    recording = run("decision-tree", "play-tennis")
    root, sunny, rainy = (node for node in steps_of(recording, "node") if node.split)
    assert root.tally.impurity == pytest.approx(0.940286, abs=5e-7)
    expected = {"Outlook": 0.246750, "Temperature": 0.029223, "Humidity": 0.151836, "Wind": 0.048127}
    assert gains(root) == pytest.approx(expected, abs=5e-7)
    assert [node.split.feature for node in (root, sunny, rainy)] == ["Outlook", "Humidity", "Wind"]
    assert [gains(sunny)["Humidity"], gains(rainy)["Wind"]] == pytest.approx([0.970951] * 2, abs=5e-7)
    assert answer(recording, Outlook="Sunny", Humidity="Normal")[0].value == "Yes"
    rules = [(rule.conditions, rule.prediction) for rule in recording.model.described().rules]
    assert (["Outlook is Rainy", "Wind is Strong"], "No") in rules and len(rules) == 5


def test_gain_ratio_has_the_published_split_information():
    root = steps_of(run("decision-tree", "play-tennis", criterion="gain-ratio"), "node")[0]
    assert [each.split_information for each in root.candidates] == pytest.approx([1.577, 1.557, 1.000, 0.985], abs=5e-4)
    assert root.candidates[0].score == pytest.approx(0.246750 / 1.577406, abs=1e-6)


def test_a_day_column_gains_everything_but_only_when_asked_for():
    tennis = built_in_table("play-tennis")
    days = table(
        ["Day", *(c.name for c in tennis.columns)], [[f"D{n}", *row] for n, row in enumerate(tennis.rows(0, 14))]
    )
    assert steps_of(run("decision-tree", days), "node")[0].split.feature == "Outlook"
    assert gains(steps_of(run("decision-tree", days, ["Day", "Wind"]), "node")[0])["Day"] == pytest.approx(
        0.940, abs=5e-4
    )


def test_the_tomato_is_proteins():
    assert answer(run("decision-tree", "foods"), Sweetness=5, Crunchiness=4)[0].value == "Proteins"


@pytest.mark.parametrize("criterion", ["entropy", "gini", "variance"])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn(criterion, seed):
    random = np.random.RandomState(seed)
    points = random.normal(size=(3000, 4)).astype(np.float32).astype(float)
    signal = points[:, 0] + points[:, 1] * points[:, 2] + random.normal(size=3000)
    if criterion == "variance":
        target, peer = signal, DecisionTreeRegressor(max_depth=3, min_samples_leaf=25)
    else:
        target, peer = (
            np.digitize(signal, [-1, 1]),
            DecisionTreeClassifier(criterion=criterion, max_depth=3, min_samples_leaf=25),
        )
    ours = run("decision-tree", numbered(points, target), criterion=criterion, max_depth=3, min_rows=25)
    theirs, nodes = peer.fit(points, target).tree_, steps_of(ours, "node")
    assert [node.tally.rows for node in nodes] == theirs.n_node_samples.tolist()
    assert [node.tally.impurity for node in nodes] == pytest.approx(theirs.impurity)
    assert [node.split.threshold if node.split else -2 for node in nodes] == pytest.approx(theirs.threshold, abs=1e-6)
    fresh = random.normal(size=(500, 4))
    assert ours.model.predict(fresh) == pytest.approx(peer.predict(fresh))


def test_binary_splits_agree_with_scikit_learn_on_one_hot_columns():
    random = np.random.RandomState(1)
    codes = random.randint(0, 4, size=(600, 3))
    target = (codes[:, 0] == 2) + (codes[:, 1] % 2) * random.rand(600) + random.rand(600)
    data = numbered(np.array(list("abcd"))[codes], target)
    ours = run("decision-tree", data, categorical_splits="binary", max_depth=3)
    one_hot = (codes[:, :, None] == np.arange(4)).reshape(600, -1)
    expected = DecisionTreeRegressor(max_depth=3).fit(one_hot, target).predict(one_hot)
    assert ours.model.predict(ours.problem.matrix) == pytest.approx(expected)


@given(
    st.integers(0, 10**6),
    st.sampled_from(["entropy", "gain-ratio", "gini", "variance"]),
    st.sampled_from(["multiway", "binary"]),
)
def test_a_full_tree_fits_every_row_and_never_gains_less_than_nothing(seed, criterion, splits):
    random = np.random.RandomState(seed)
    rows = [[a / 10, "uvw"[b], int(random.randint(3))] for a in range(6) for b in range(3)]
    recording = run("decision-tree", table(["a", "b", "y"], rows), criterion=criterion, categorical_splits=splits)
    assert all(
        0 <= gain <= node.tally.impurity + 1e-12
        for node in steps_of(recording, "node")
        for gain in gains(node).values()
    )
    assert recording.model.predict(recording.problem.matrix) == pytest.approx(recording.problem.target.values)


@pytest.mark.parametrize(
    ("values", "threshold"), [((1, 2, 4, 5), 3), ((0, 0.1, 0.2, 0.3), 0.15), ((0, 0.1, 0.7, 1), 0.4)]
)
def test_a_value_on_the_threshold_goes_left(values, threshold):
    recording = run("decision-tree", table(["x", "y"], zip(values, "aabb", strict=True)))
    question = recording.prediction({"x": threshold}).trace.steps[1]
    assert (question.split.threshold, question.branch) == (threshold, 0)
    assert answer(recording, x=threshold)[0].value == "a"


def test_xor_is_learned_though_the_first_split_gains_nothing():
    recording = run("decision-tree", "xor")
    assert gains(steps_of(recording, "node")[0]) == {"A": 0, "B": 0}
    assert "tie" in story(recording, 2).text
    assert recording.model.predict(recording.problem.matrix).tolist() == [0, 1, 1, 0]


def test_an_unseen_or_blank_value_gets_the_nodes_majority_and_the_reason():
    recording = run("decision-tree", "play-tennis")
    step, told = answer(recording, Outlook="Foggy")
    assert (step.value, step.probabilities["Yes"]) == ("Yes", 9 / 14)
    assert "never has “Foggy”" in told.text and "commonest class" in told.text
    step, told = answer(recording, Outlook="sunny")
    assert step.value == "No" and "Humidity is not given" in told.text


@pytest.mark.parametrize(
    ("settings", "reason", "words"),
    [
        ({"max_depth": 0}, "depth", "depth limit"),
        ({"min_gain": 0.3}, "small-gain", "under the 0.3"),
        ({"min_rows": 8}, "no-split", "8 rows in every branch"),
    ],
)
def test_a_leaf_says_why_it_is_one(settings, reason, words):
    recording = run("decision-tree", "play-tennis", **settings)
    assert [node.leaf for node in steps_of(recording, "node")] == [reason]
    assert words in story(recording, 2).text


def test_depth_is_limited_by_default_only_past_200_rows():
    random = np.random.RandomState(0)
    points, target = random.rand(201, 2), random.randint(0, 2, 201)
    assert run("decision-tree", numbered(points[:200], target[:200])).outcome.depth > 5
    assert run("decision-tree", numbered(points, target)).outcome.depth == 5
    assert run("decision-tree", numbered(points, target), max_depth=None).outcome.depth > 5


def test_a_regression_tree_does_not_depend_on_an_offset():
    random = np.random.RandomState(2)
    points, target = random.randint(0, 99, size=(300, 2)).astype(float), random.randint(0, 999, 300).astype(float)
    near, far = (steps_of(run("decision-tree", numbered(points + by, target + by)), "node") for by in (0, 1.7e9))
    assert [node.tally.rows for node in far] == [node.tally.rows for node in near]
    assert [node.tally.impurity for node in far] == pytest.approx([node.tally.impurity for node in near])


def test_rules_put_a_features_thresholds_together():
    rules = run("decision-tree", table(["x", "y"], zip(range(6), "aabbaa", strict=True))).model.described().rules
    assert [rule.conditions for rule in rules] == [["x ≤ 1.5"], ["1.5 < x ≤ 3.5"], ["x > 3.5"]]


def test_a_tree_past_its_budget_is_refused():
    random = np.random.RandomState(0)
    with pytest.raises(Refusal, match="too large"):
        run("decision-tree", numbered(random.rand(6000, 1), random.rand(6000)), max_depth="none")
