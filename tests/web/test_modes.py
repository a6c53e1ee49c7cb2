"""Evaluate and Compare, as pages and in the API."""

import re

import pytest

from tests.support import EACH_ALGORITHM, text_of

API = "/api/v1/algorithms"


def headline(response):
    assert response.status_code == 200, text_of(response)
    return re.sub("<.*?>", "", re.search(r"<h1>(.*?)</h1>", response.text)[1])


def test_the_api_evaluates_and_a_trace_carries_the_test_scores(client):
    body = {"dataset": "penguins", "settings": {"test_share": 0.25}}
    judged = client.post(f"{API}/decision-tree/evaluate", json=body | {"by": "island"}).json()
    scores = judged["evaluation"]
    assert scores == client.post(f"{API}/decision-tree/trace", json=body).json()["evaluation"]
    assert (scores["on"], scores["rows"], len(scores["test_rows"])) == ("test", 86, 86)
    assert scores["accuracy"] == sum(scores["confusion"][code][code] for code in range(3)) / 86
    assert judged["steps"][-1]["state"] == {"column": "island"}
    assert client.post(f"{API}/decision-tree/trace", json={"dataset": "iris"}).json()["evaluation"] is None
    assert client.post(f"{API}/k-means/evaluate", json={"dataset": "iris"}).status_code == 404


def test_a_learners_settings_go_by_a_prefix(client):
    settings = {"learner": "k-nearest-neighbours", "learner.k": 1}
    answer = client.post(f"{API}/cross-validation/trace", json={"dataset": "iris", "settings": settings}).json()
    assert answer["model"]["trials"][0]["training_mean"] == 1
    assert "Training accuracy 100%" in text_of(client.get(answer["url"] + "&step=3"))
    for wrong, field in (({"learner.k": 0}, "learner.k"), ({"learner.c": 1}, "learner.c"), ({"k": 1}, "k")):
        refused = client.post(f"{API}/cross-validation/trace", json={"dataset": "iris", "settings": settings | wrong})
        assert (refused.status_code, refused.json()["field"]) == (422, field)


def test_a_cut_opens_the_threshold_that_calls_the_same_rows_positive(client):
    page = client.get("/explore/k-nearest-neighbours?dataset=heights&k=5&mode=evaluate&cut=0.5")
    assert headline(page).startswith("At 0.6 ") and "cut=" not in re.search(r'id="step".*?>', page.text)[0]


def test_a_pair_marks_where_it_first_differs(client):
    url = "/explore/decision-tree?dataset=play-tennis&mode=compare&versus.max_depth=1&step="
    assert [headline(client.get(url + step)) for step in ("2", "last")] == [
        "They are alike here",
        "Both have ended",
    ]
    assert headline(client.get(url + "1&seek=change")) == "This is where they first differ"
    assert (
        headline(client.get("/explore/perceptron?mode=compare&versus.learning_rate=1&step=last")) == "They never differ"
    )


def test_two_algorithms_share_their_test_rows_but_not_a_setting_of_another_meaning(client):
    url = "/explore/k-nearest-neighbours?dataset=iris&k=7&test_share=0.2&mode=compare&step=last&versus.algorithm="
    assert text_of(client.get(url + "naive-bayes")).count("test accuracy") == 2
    assert "B 3 clusters" in text_of(client.get(url + "k-means"))


def test_the_lectures_sweep_of_k_ends_at_no_error(client):
    page = client.get("/explore/k-means?dataset=fruit&mode=compare&compare=sweep&vary=k&among=[2,3,4,6,91]")
    assert headline(page).startswith("Clusters = 91: squared error 0")
    assert page.text.count("Watch the run with") == 5


def test_every_algorithm_that_suits_is_set_on_the_same_rows(client):
    text = text_of(client.get("/explore/decision-tree?dataset=crime&test_share=0.25&mode=compare&compare=algorithms"))
    assert "the same 6 test rows" in text and "Linear regression, with 2 weights" in text


@pytest.mark.parametrize("kind", ["pair", "sweep", "glance"])
@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_every_algorithm_can_be_compared(client, algorithm, kind):
    assert headline(client.get(f"/explore/{algorithm.name}?mode=compare&compare={kind}&step=last"))


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("k-means?mode=evaluate", "no answers to check"),
        ("k-means?mode=compare&versus.k=99", "Run B: "),
        ("k-means?mode=compare&versus.algorithm=magic", "no algorithm “magic”"),
        ("k-means?mode=compare&compare=sweep&vary=k&among=oops", "should be a list"),
        ("k-means?mode=compare&compare=sweep&vary=x&among=[1]", "no setting “x”"),
        ("k-means?mode=compare&compare=algorithms", "predicts no target"),
        ("svm?mode=evaluate&by=nothing", "no column “nothing”"),
        ("cross-validation?dataset=iris&learner=magic", "“learner” should be"),
    ],
)
def test_a_bad_link_gets_a_sentence(client, query, sentence):
    page = client.get(f"/explore/{query}")
    assert page.status_code in (404, 422) and sentence in text_of(page)


def test_a_sweep_judges_cross_validation_by_its_mean_and_never_mixes_tasks(client):
    body = {"dataset": "bank", "settings": {"folds": 10}}
    (trial,) = client.post(f"{API}/cross-validation/trace", json=body).json()["model"]["trials"]
    said = headline(client.get("/explore/cross-validation?dataset=bank&mode=compare&compare=sweep"))
    assert float(said.split()[-1]) == pytest.approx(trial["mean"], abs=1e-4) and trial["mean"] != trial["scores"][-1]
    sweep = "/explore/cross-validation?dataset=heights&mode=compare&compare=sweep&vary=learner"
    page = client.get(sweep).text
    assert "Learner = svm" in page and "Learner = linear-regression" not in page
    assert "cannot be compared" in client.get(f'{sweep}&among=["svm","linear-regression"]').text


def test_a_sweep_of_negative_rewards_stays_on_its_chart(client):
    page = client.get("/explore/q-learning?dataset=maze&mode=compare&compare=sweep")
    assert "near the end −" in headline(page) and "off the chart" not in page.text
