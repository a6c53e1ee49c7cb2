"""What a comparison says follows from the runs that it compares."""

import pytest

from app.runs.comparing.contest import Contest
from app.runs.comparing.pair import Pair
from app.runs.comparing.series import Sweep
from app.scene.figures.multiples import Miniature
from app.scene.layout import Room, arrange
from app.scene.marks import Box
from tests.support import run, story


def explain_steps(comparison):
    playback = comparison.playback()
    return [playback.explain(playback.moment((index + 1,))) for index in range(len(playback.trace.steps))]


def create_sweep(algorithm, dataset, name, values, **settings):
    return Sweep(name, values, [run(algorithm, dataset, **settings, **{name: value}) for value in values])


def get_facts(explanation):
    return {fact.label: fact.text for fact in explanation.facts}


def test_sweep_names_the_best_value_and_those_that_overfit():
    steps = explain_steps(create_sweep("decision-tree", "fruit", "max_depth", [1, 2, 4, 6, 12], test_share=0.25))
    assert steps[2].headline == "Depth = 4: test accuracy 100%" and steps[2].text.startswith(
        "No value tried does better"
    )
    assert ["overfits" in step.text for step in steps] == [False, False, False, True, True]
    facts = get_facts(steps[-1])
    assert [facts[key] for key in ("Best", "Overfits", "Underfits")] == [
        "Depth = 4",
        "Depth = 6 and 12",
        "Depth = 1 and 2",
    ]


@pytest.mark.parametrize(
    ("algorithm", "dataset", "name", "values", "settings", "expected"),
    [
        ("decision-tree", "fruit", "max_depth", [1, 12], {}, {"Best in training": "Depth = 12"}),
        ("decision-tree", "fruit", "max_depth", [12, 20], {}, {"No best value": "all score the same"}),
        (
            "linear-regression",
            "crime",
            "degree",
            [1, 9],
            {"test_share": 0.5},
            {"Best": "Degree = 1", "Overfits": "Degree = 9"},
        ),
        ("k-means", "foods", "max_iterations", [1, 9], {"seed": 1}, {"Best": "Most iterations = 9"}),
        ("q-learning", "maze", "epsilon", [0.1, 1], {"episodes": 60}, {"Best": "Explore ε = 0.1"}),
        ("k-means", "foods", "k", [2, 3, 4], {}, {}),
    ],
)
def test_sweep_summary(algorithm, dataset, name, values, settings, expected):
    facts = get_facts(explain_steps(create_sweep(algorithm, dataset, name, values, **settings))[-1])
    assert {label: text for label, text in facts.items() if label not in ("It ends", "Training")} == expected


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_sweep_of_an_inactive_setting_says_so(kernel):
    steps = explain_steps(create_sweep("svm", "and", "gamma", [1, 2], kernel=kernel))
    assert ("no effect here: the kernel is linear" in steps[-1].text) == (kernel == "linear")


@pytest.mark.parametrize("max_depth", [1, 4, 6, 12])
def test_miniature_tree_draws_every_branch(max_depth):
    recording = run("decision-tree", "fruit", max_depth=max_depth)
    edges, _ = Miniature("", recording.figure()).mark(Box(0, 0, 160, 130), 0).marks[-1].marks[0].marks
    assert edges.svg("").count("L") == len(recording.model.nodes) - 1


def test_pair_parts_where_the_distances_first_differ():
    steps = explain_steps(Pair((run("k-means", "foods"), run("k-means", "foods", distance="manhattan"))))
    assert [step.headline for step in steps[1:5]] == [
        "They are alike here",
        "This is where they first differ",
        "Their numbers agree here",
        "They differ here",
    ]
    assert steps[1].text.endswith("They part at step 3.") and steps[-1].headline == "Both have ended"


@pytest.mark.parametrize(
    ("algorithm", "dataset", "change"),
    [
        ("k-means", "foods", {"distance": "manhattan"}),
        ("k-means", "foods", {"anomalies": 1}),
        ("k-nearest-neighbours", "foods", {"distance": "manhattan"}),
        ("logistic-regression", "heights", {"threshold": 0.9}),
        ("naive-bayes", "foods", {"variance": "population"}),
        ("perceptron", "and", {"learning_rate": 2}),
        ("decision-tree", "play-tennis", {"criterion": "gini"}),
    ],
)
def test_differing_step_shows_a_difference(algorithm, dataset, change):
    steps = explain_steps(Pair((run(algorithm, dataset), run(algorithm, dataset, **change))))
    differing = [step for step in steps if step.headline in ("This is where they first differ", "They differ here")]
    assert differing
    for step in differing:
        first, second = ([fact.text for fact in step.facts if fact.label == letter] for letter in "AB")
        assert first != second


@pytest.mark.parametrize(
    ("settings", "headline"),
    [
        ([{"max_depth": 1}, {"max_depth": 3}], "Decision tree does best"),
        ([{"max_depth": 3}, {"max_depth": 3}], "Decision tree ties for best"),
    ],
)
def test_contest_headline_allows_for_ties(settings, headline):
    assert (
        explain_steps(Contest([run("decision-tree", "fruit", **each) for each in settings], []))[-1].headline
        == headline
    )


@pytest.mark.parametrize("room", [Room(), Room(400, 460), Room(360, 0)])
@pytest.mark.parametrize(("dataset", "verdict"), [("spiral", "does best"), ("penguins", "is the smallest of the best")])
def test_contest_labels_its_winner(dataset, verdict, room):
    names = ("decision-tree", "perceptron", "logistic-regression", "svm", "k-nearest-neighbours")
    contest = Contest([run(name, dataset, test_share=0.25) for name in names], [])
    playback, headline = contest.playback(), explain_steps(contest)[-1].headline
    svg = str(arrange(playback.draw(playback.moment((len(names) + 1,))), room).svg())
    label = svg.partition("spot-name")[2].partition("</text>")[0]
    assert headline.endswith(verdict) and headline.removesuffix(f" {verdict}") in label


def test_instruction_to_drag_can_be_removed():
    explanation = story(run("k-means", "foods"), 2)
    assert explanation.text == f"{explanation.remove_instruction().text} Drag one to try another."
