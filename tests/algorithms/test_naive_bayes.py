import json

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from app.errors import Refusal
from app.scene.layout import Room, arrange
from app.scene.palette import YELLOW
from app.web.api_shapes import plain
from tests.algorithms.test_contract import check_run, check_steps
from tests.support import answer, numbered, run, story, table, text_of

NAME = "naive-bayes"
APPLE = {"Colour": "Red", "Shape": "Round", "Diameter": "10 cm or more"}
DAY = {"Outlook": "Sunny", "Temperature": "Cool", "Humidity": "High", "Wind": "Strong"}
OVERCAST = DAY | {"Outlook": "Overcast"}


def told(recording, **row):
    """A prediction's top-level steps with their stories, after holding it to the contract."""
    playback = recording.prediction(row)
    check_steps(recording, playback)
    moments = [playback.moment(path) for path in playback.trace.walk((), 1)]
    json.dumps([plain(moment.step) for moment in moments], allow_nan=False)
    return [(moment.step, recording.algorithm.explain(moment)) for moment in moments]


def test_the_apple_follows_the_lecture():
    *_, (_, last_factor), (_, scores), _, (verdict, _) = told(run(NAME, "apples"), **APPLE)
    assert [line.text for line in last_factor.working] == ["3/5 × 4/5 × 2/5 = 0.192", "2/5 × 2/5 × 3/5 = 0.096"]
    assert [line.text for line in scores.working] == ["0.192 × 5/10 = 0.096", "0.096 × 5/10 = 0.048"]
    assert (verdict.value, verdict.probabilities) == ("Yes", pytest.approx({"Yes": 2 / 3, "No": 1 / 3}))


def test_the_page_shows_the_lectures_figures(client):
    apple = text_of(client.get(f"/explore/{NAME}?mode=predict"))
    assert all(words in apple for words in ("Apple: Yes", "0.192", "0.096", "0.6667", "made up"))
    tennis = text_of(client.get(f"/explore/{NAME}?dataset=play-tennis&mode=predict&digits=6"))
    assert all(words in tennis for words in ("PlayTennis: No", "0.005291", "0.020571", "0.795417"))


def test_play_tennis_through_the_api(client):
    body = {"dataset": "play-tennis", "rows": [DAY]}
    (prediction,) = client.post(f"/api/v1/algorithms/{NAME}/predict", json=body).json()["predictions"]
    assert (prediction["value"], prediction["probabilities"]["No"]) == ("No", pytest.approx(0.795417, abs=5e-7))
    assert prediction["steps"][-1]["state"]["scores"] == pytest.approx([0.020571, 0.005291], abs=5e-7)


@pytest.mark.parametrize("variance", ["sample", "population"])
def test_the_tomato_is_a_protein(variance):
    assert answer(run(NAME, "foods", variance=variance), Sweetness=5, Crunchiness=4)[0].value == "Proteins"


def test_automatic_smoothing_adds_one_only_for_a_row_that_meets_a_zero():
    recording = run(NAME, "play-tennis")
    assert story(recording, 3, 3).headline == "Overcast never occurs with No"
    assert answer(recording, **DAY)[0].smoothing == 0
    steps = told(recording, **OVERCAST)
    (mend, why), (verdict, last) = steps[1], steps[-1]
    assert mend.kind == "smooth" and why.working[1].text == "(0 + 1)/(5 + 3) = 1/8 = 0.125"
    no, yes = 1 / 8 * 2 / 8 * 5 / 7 * 4 / 7 * 5 / 14, 5 / 12 * 4 / 12 * 4 / 11 * 4 / 11 * 9 / 14
    assert verdict.scores == pytest.approx([no, yes]) and "1 was added" in last.text


def test_without_smoothing_a_zero_rules_a_class_out_and_the_cure_is_offered():
    verdict, last = told(run(NAME, "play-tennis", smoothing=0), **OVERCAST)[-1]
    assert verdict.probabilities == {"No": 0, "Yes": 1}
    assert "rules out No" in last.text and last.offer.settings == {"smoothing": 1}


@pytest.mark.parametrize("smoothing", ["auto", 0, 0.5])
def test_the_batch_agrees_with_each_prediction(smoothing):
    recording = run(NAME, "penguins", ["island", "sex", "body_mass_g"], smoothing=smoothing)
    problem = recording.problem
    check_run(recording)
    for row, logs in list(enumerate(recording.model.log_scores(problem.matrix).T))[::9]:
        cells = {
            each.name: each.categories[int(each.values[row])] if each.categories else float(each.values[row])
            for each in problem.features
        }
        assert answer(recording, **cells)[0].scores == pytest.approx(np.exp(logs), rel=1e-9, abs=0)


def test_blank_and_unseen_features_are_skipped_with_the_reason():
    steps = told(run(NAME, "play-tennis"), Outlook="Foggy", Humidity="High", Wind="Strong")
    assert [step.reason for step, _ in steps if step.kind == "skip"] == ["unseen", "blank"]
    assert "never has “Foggy”" in steps[1][1].text and "left blank" in steps[2][1].text
    assert steps[-1][0].scores == pytest.approx([4 / 5 * 3 / 5 * 5 / 14, 3 / 9 * 3 / 9 * 9 / 14])


def test_a_blank_is_skipped_even_where_training_had_missing_categories():
    recording = run(NAME, table(["a", "y"], [[None, "p"], [None, "p"], ["u", "p"], [None, "q"], ["u", "q"]]), ["a"])
    assert told(recording)[-1][0].probabilities["p"] == pytest.approx(3 / 5)
    assert told(recording, a="(missing)")[-1][0].probabilities["p"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("seed", range(3))
def test_a_mixed_table_agrees_with_scikit_learn(seed):
    random = np.random.RandomState(seed)
    codes = random.randint(3, size=200)
    numbers = random.randn(200, 3) * (1 + codes[:, None]) + codes[:, None]
    kinds = random.binomial(3, 0.2 + 0.25 * codes[:, None], (200, 2))
    rows = [[*x, *("klmn"[k] for k in ks), "pqr"[c]] for x, ks, c in zip(numbers.tolist(), kinds, codes, strict=True)]
    recording = run(NAME, table(list("abcdey"), rows), smoothing=0.5, variance="population")
    bells, counts = GaussianNB(var_smoothing=0).fit(numbers, codes), CategoricalNB(alpha=0.5).fit(kinds, codes)
    expected = bells.predict_joint_log_proba(numbers) + counts.predict_joint_log_proba(kinds) - counts.class_log_prior_
    order = ["pqr".index(label) for label in recording.problem.target.labels]
    assert pytest.approx(expected[:, order]) == recording.model.log_scores(recording.problem.matrix).T


def test_sample_variance_divides_by_one_less_and_ignores_an_offset():
    rows = [[1.7e9 + x, y] for x, y in zip([1, 2, 6, 10, 14], "pppqq", strict=True)]
    assert run(NAME, table(["t", "y"], rows)).model.described().features["t"].variances.tolist() == [7, 8]


def test_zero_variance_gives_finite_probabilities_and_a_note():
    rows = [[0.1, 5, "p"]] * 3 + [[0, 5, "q"], [1, 5, "q"], [3, 5, "q"]]
    recording = run(NAME, table(["a", "b", "y"], rows), ["a", "b"])
    check_run(recording)
    for value, winner in ((0.1, "p"), (0.2, "q"), (1e60, "q")):
        steps = told(recording, a=value, b=6)
        verdict, last = steps[-1]
        assert verdict.probabilities[winner] > 0.99 and sum(verdict.probabilities.values()) == pytest.approx(1)
        assert "Variance 0" in [fact.label for fact in last.facts] and steps[2][0].reason == "constant"


@pytest.mark.parametrize("unit", [1e3, 1e-4])
def test_the_widest_table_switches_the_working_to_logarithms(unit):
    random = np.random.RandomState(0)
    matrix, codes = random.randn(60, 199) * unit, np.arange(60) % 2  # with the target, the 200 columns allowed
    recording = run(NAME, numbered(matrix, codes), variance="population")
    point = random.randn(199) * unit / 2
    verdict, last = told(recording, **{f"x{j}": value for j, value in enumerate(point.tolist())})[-1]
    expected = GaussianNB(var_smoothing=0).fit(matrix, codes).predict_log_proba([point])[0]
    assert np.log(list(verdict.probabilities.values())) == pytest.approx(expected, abs=1e-9)
    assert verdict.scores is None and "logarithms" in last.facts[0].text


def test_where_every_class_scores_0_the_priors_decide():
    recording = run(NAME, table(["a", "b", "y"], [["u", "m", "p"], ["v", "n", "q"], ["v", "n", "q"]]), smoothing=0)
    verdict, last = told(recording, a="u", b="n")[-1]
    assert verdict.probabilities == pytest.approx({"p": 1 / 3, "q": 2 / 3}) and "Every class scores 0" in last.text
    assert recording.model.predict(np.array([[0.0, 1.0]])).tolist() == [1]


def test_a_class_ruled_out_has_no_logarithm_to_show():
    recording = run(NAME, "penguins", smoothing=0)
    verdict, _ = told(recording, island="Torgersen", body_mass_g=1e6)[-1]
    assert verdict.value == "Adelie" and verdict.scores is None and verdict.log_scores[1:] == [None, None]


def test_a_tie_goes_to_the_first_class_and_says_so():
    verdict, last = answer(run(NAME, table(["a", "y"], [[0.1, "q"], [0.2, "q"], [0.4, "p"], [0.5, "p"]])), a=0.3)
    assert verdict.winner == 0 and "tie" in last.text


def test_the_counted_rows_are_lit_and_each_has_a_step():
    recording = run(NAME, "apples")
    assert [recording.trace.lineage((3, 1, n))[-1].row for n in (1, 2, 3)] == [0, 2, 9]
    svg = arrange(recording.algorithm.draw(recording.training().moment((3, 1))), Room()).svg()
    rows = {row: svg.split(f'data-key="row-{row}"')[1].split("/>")[0] for row in range(10)}
    assert [row for row, band in rows.items() if YELLOW in band] == [0, 2, 9]


def test_the_new_row_can_be_dragged(client):
    page = client.get(f"/explore/{NAME}?dataset=foods&mode=predict").text
    assert "row.Sweetness" in page.partition("data-grip=")[2].partition(">")[0]


def test_too_many_categories_are_refused():
    with pytest.raises(Refusal, match="10,002 fractions"):
        run(NAME, table(["a", "y"], [[f"c{i}", "pq"[i % 2]] for i in range(5001)]), ["a"])
