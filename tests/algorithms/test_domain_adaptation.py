import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power
from sklearn.neighbors import KNeighborsClassifier

from app.algorithms.domain_adaptation import DOMAIN_ADAPTATION
from app.algorithms.domain_adaptation.alignment import Stage
from app.algorithms.learners import LEARNERS
from app.errors import Refusal
from app.tables.builtin import built_in_table
from app.web.api_shapes import plain
from tests.algorithms.test_contract import check_run
from tests.support import HOSTILE, answer, run, story, table

NAME = "domain-adaptation"
SMALL = DOMAIN_ADAPTATION.examples[0].settings


def clouds(seed=0, rows=30, width=3):
    random = np.random.RandomState(seed)
    return [random.normal(size=(rows, width)) @ random.normal(size=(width, width)) + shift for shift in (0, 5)]


def sites(first, second, names=("A", "B"), label=lambda row: "pq"[row % 2], heading="Site"):
    rows = [
        [name, *point, label(row)]
        for name, cloud in zip(names, (first, second), strict=True)
        for row, point in enumerate(cloud.tolist())
    ]
    return table([heading, *(f"x{index}" for index in range(first.shape[1])), "y"], rows)


def aligned(recording, stage=Stage.COVARIANCES):
    transfer = recording.model.transfer
    return transfer.alignment.moved(transfer.measurements(transfer.second.rows), stage)


def test_the_small_orchards_by_hand():
    recording = run(NAME, "orchards-small", **SMALL)
    means, spreads, covariances = recording.trace.steps[3:6]
    assert (means.shifts.tolist(), spreads.factors.tolist()) == ([-6, -4], [2, 0.5])
    rising, falling = (1 / 1.6) ** 0.5, (1 / 0.4) ** 0.5
    assert covariances.mixing[0] == pytest.approx([(rising + falling) / 2, (rising - falling) / 2])
    assert [score.right for score in recording.outcome.scores.values()] == [3, 4, 5, 6]
    assert story(recording, 4, 1).working[0].text == "(4 + 6 + 7 + 7 + 8 + 10)/6 = 7"


def test_each_stage_matches_what_it_says():
    source, second = clouds()
    recording = run(NAME, sites(source, second))
    assert aligned(recording, Stage.MEANS).mean(axis=0) == pytest.approx(source.mean(axis=0))
    assert np.cov(aligned(recording, Stage.MEANS).T) == pytest.approx(np.cov(second.T))
    assert aligned(recording, Stage.SPREADS).std(axis=0) == pytest.approx(source.std(axis=0))
    assert np.corrcoef(aligned(recording, Stage.SPREADS).T) == pytest.approx(np.corrcoef(second.T))
    assert np.cov(aligned(recording).T) == pytest.approx(np.cov(source.T))
    model = recording.model.described()
    assert model.offset + second @ model.matrix.T == pytest.approx(aligned(recording))


def test_the_accuracy_comes_back_as_with_scipy_and_scikit_learn():
    recording = run(NAME, "orchards", learner="k-nearest-neighbours")
    (hill, valley), (known, unknown) = (
        np.split(recording.problem.matrix, 2),
        np.split(recording.problem.target.codes, 2),
    )
    white = (valley - valley.mean(0)) / valley.std(0) @ fractional_matrix_power(np.corrcoef(valley.T), -0.5)
    moved = hill.mean(0) + white @ fractional_matrix_power(np.corrcoef(hill.T), 0.5) * hill.std(0)
    peer, scores = KNeighborsClassifier(3).fit(hill, known), recording.model.described().scores
    assert aligned(recording) == pytest.approx(moved)
    assert [scores["raw"], scores["covariances"]] == [peer.score(valley, unknown), peer.score(moved, unknown)]
    assert scores["raw"] < 0.5 and scores["covariances"] > 0.95
    assert list(scores.values()) == sorted(set(scores.values()))


@pytest.mark.parametrize("labels", [np.nan, 0, np.arange(60) // 20])
def test_the_second_domains_labels_change_nothing_but_the_score(labels):
    orchards = built_in_table("orchards")
    kinds = orchards.column("Kind").values.copy()
    kinds[60:] = labels
    usual, changed = run(NAME, orchards), run(NAME, orchards.with_values({"Kind": kinds}))
    first, second = (plain(each.model.described()) for each in (usual, changed))
    assert first.pop("scores") != second.pop("scores") and first == second
    assert usual.model.predict(usual.problem.matrix).tolist() == changed.model.predict(usual.problem.matrix).tolist()
    assert ("no score can be given" in story(changed).text) == np.isnan(labels).all()
    check_run(changed)


def test_predict_aligns_the_row_and_then_answers():
    recording = run(NAME, "orchards-small", **SMALL)
    steps = recording.prediction({"Length": 12, "Width": 12}).trace.steps
    assert [step.values.tolist() for step in steps[1:3]] == [[6, 8], [5, 7.5]]
    assert (steps[-1].value, steps[-1].unaligned) == ("Apple", "Pear")
    with pytest.raises(Refusal, match="a number for “Width”"):
        answer(recording, Length=12)


@pytest.mark.parametrize("where", [[0], [1], [0, 1]])
def test_a_constant_column_is_shifted_and_left_out_of_the_covariances(where):
    both = clouds()
    for domain in where:
        both[domain][:, 1] = 0.1 + domain
    recording = run(NAME, sites(*both))
    assert aligned(recording)[:, 1] == pytest.approx(both[0][:, 1].mean())
    assert np.cov(aligned(recording)[:, ::2].T) == pytest.approx(np.cov(both[0][:, ::2].T))
    assert "It is constant in" in story(recording, 5, 2).text
    check_run(recording)


def test_singular_covariances():
    source, second = clouds()
    copied = [np.column_stack([cloud, 2 * cloud[:, 0]]) for cloud in (source, second)]
    assert np.cov(aligned(run(NAME, sites(*copied))).T) == pytest.approx(np.cov(copied[0].T))
    too_few = run(NAME, sites(source, second[:2]))
    assert "only in part" in story(too_few, 6).text
    assert aligned(too_few).mean(axis=0) == pytest.approx(source.mean(axis=0))
    check_run(too_few)


@pytest.mark.parametrize("learner", ["linear-regression", "decision-tree", "k-nearest-neighbours"])
@pytest.mark.parametrize("width", [1, 2])
def test_a_number_is_scored_by_its_typical_miss(learner, width):
    source = clouds(width=width)[0]
    recording = run(NAME, sites(source, 3 * source + 9, label=lambda row: 2 * source[row, 0]), learner=learner)
    scores = recording.model.described().scores
    assert scores["spreads"] < scores["raw"] / 4 and story(recording).headline.startswith("Aligning helped")
    check_run(recording)


@pytest.mark.parametrize("learner", [name for name, learner in LEARNERS.items() if not learner.misfit])
def test_any_learner_takes_categories_and_names_as_they_come(learner):
    rows = [[HOSTILE[i // 12], i % 12 + i // 12 * 20.5, i * 5 % 7, "uvw"[i % 3], "pq"[i % 12 > 5]] for i in range(24)]
    recording = run(NAME, table(["Site", "a", "b", "c", "y"], rows), learner=learner)
    assert recording.trace.steps[1].measured == ["a", "b"]
    check_run(recording)


@pytest.mark.parametrize(("scale", "offset"), [(1e40, 0), (1e-12, 0), (1, 1.7e9)])
def test_units_and_offsets_do_not_matter(scale, offset):
    both = clouds()
    recording = run(NAME, sites(*(cloud * scale + offset for cloud in both)))
    assert (aligned(recording) - offset) / scale == pytest.approx(aligned(run(NAME, sites(*both))), abs=1e-4)
    check_run(recording)


def test_of_many_domains_two_are_used_and_the_rest_counted():
    recording = run(NAME, "penguins", domain="island", source="Dream", second="Torgersen")
    train = recording.trace.steps[1]
    assert (train.trained_on, train.second_rows, train.other_rows) == (124, 51, 167)
    assert "island" not in recording.problem.feature_index
    assert run(NAME, "penguins", domain="year", source=2008).trace.steps[1].second == "2009"


def test_the_domain_is_guessed():
    rows = [
        ["uv"[i % 2], i + 0.5, ["old", "new", "odd"][i // 6], "pq"[i % 3 > 0] if i >= 6 else None] for i in range(18)
    ]
    guessed = DOMAIN_ADAPTATION.in_force(run(NAME, table(["c", "a", "when", "y"], rows)).problem)
    assert guessed == {"domain": "when", "source": "new", "second": "old"}
    last = run(NAME, table(["a", "y", "Lab"], [[i + 0.5, "pq"[i % 2], "AB"[i // 4]] for i in range(8)]))
    assert last.problem.target.name == "y"


@pytest.mark.parametrize(
    ("dataset", "settings", "sentence"),
    [
        ("iris", {}, "No column of Iris can say where"),
        ("play-tennis", {}, "Only numbers can be aligned"),
        ("orchards", {"domain": "Farm"}, "There is no column “Farm”"),
        ("orchards", {"domain": "Length"}, "needs 2 to 50"),
        ("orchards", {"target": "Orchard"}, "both the target and the domain"),
        ("orchards", {"source": "Moor"}, "Choose “Hill” or “Valley”"),
        ("orchards", {"source": "Hill", "second": "Hill"}, "Choose “Valley”"),
        ("penguins", {"domain": "island", "source": "Torgersen"}, "nothing to learn"),
        ("penguins", {"features": ["island"]}, "Only measurements"),
        (sites(clouds()[0], clouds()[1][:1]), {}, "only one row"),
    ],
)
def test_what_cannot_be_adapted_gets_a_sentence(dataset, settings, sentence):
    with pytest.raises(Refusal, match=sentence):
        run(NAME, dataset, **settings)
