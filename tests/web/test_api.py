import csv
import io
import re

import pytest

from app.web.api_shapes import Listing
from tests.support import EACH_ALGORITHM, ROOT, upload

API = "/api/v1"


def trace(client, name, **body):
    return client.post(f"{API}/algorithms/{name}/trace", json=body)


def test_every_listed_example_runs_and_its_links_open(client):
    for algorithm in client.get(f"{API}/algorithms").json():
        assert algorithm["settings"]["properties"]
        for example in algorithm["examples"]:
            answer = trace(client, algorithm["name"], **example["run"]).json()
            assert answer["url"] == re.split("&mode=|&digits=", example["url"])[0]
            assert client.get(example["url"]).status_code == 200
            assert trace(client, algorithm["name"], **answer["run"]).json()["model"] == answer["model"]


@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
@pytest.mark.parametrize("call", ["trace", "predict"])
def test_openapi_has_a_working_example_and_describes_the_answer(client, algorithm, call):
    document, path = client.get("/openapi.json").json(), f"{API}/algorithms/{algorithm.name}/{call}"
    (example,) = document["paths"][path]["post"]["requestBody"]["content"]["application/json"]["examples"].values()
    answer = client.post(path, json=example["value"] | ({"depth": 3} if call == "trace" else {})).json()
    shapes = [schema.get("properties", {}).keys() for schema in document["components"]["schemas"].values()]
    steps = answer["steps"] if call == "trace" else answer["predictions"][0]["steps"]
    assert steps and all(step["state"].keys() in shapes for step in steps)


def test_every_call_in_the_openapi_document_has_an_example_that_succeeds(client):
    paths = client.get("/openapi.json").json()["paths"]

    def get_example(operation):
        contents = operation.get("requestBody", {}).get("content", {}).values()
        return next((next(iter(content["examples"].values()))["value"] for content in contents), None)

    upload_operation = paths[f"{API}/datasets"].pop("post")
    linked = {link["operationId"] for link in upload_operation["responses"]["201"]["links"].values()}
    for path, operations in paths.items():
        for method, operation in operations.items():
            if operation["operationId"] in linked:
                created = upload(client, get_example(upload_operation)["file"]).raise_for_status().json()
                values, headers = {"dataset": created["id"]}, {"Authorization": f"Bearer {created['delete_token']}"}
            else:
                in_path = (parameter for parameter in operation.get("parameters", ()) if parameter["in"] == "path")
                values, headers = {parameter["name"]: parameter["schema"]["examples"][0] for parameter in in_path}, {}
            response = client.request(method, path.format_map(values), json=get_example(operation), headers=headers)
            assert str(response.status_code) == next(iter(operation["responses"])), (method, path, response.text)


def test_the_lectures_answers(client):
    tree = trace(client, "decision-tree", dataset="play-tennis", under="2").json()
    gains = [step["working"][-1]["value"] for step in tree["steps"] if step["kind"] == "trial"]
    assert gains == pytest.approx([0.246750, 0.029223, 0.151836, 0.048127], abs=5e-7)
    assert tree["steps"][0]["working"][0]["latex"].startswith(r"- \frac{9}{14}")
    means = trace(client, "k-means", dataset="foods", settings={"centroids": [[1, 1], [7, 10], [10, 9]]}).json()
    assert means["model"]["centroids"] == [[2.2, 2.6], [3.6, 8.8], [9.6, 4.6]]
    body = {"dataset": "play-tennis", "rows": [{"Outlook": "Sunny", "Humidity": "Normal"}]}
    (prediction,) = client.post(f"{API}/algorithms/decision-tree/predict", json=body).json()["predictions"]
    assert (prediction["value"], prediction["probabilities"]) == ("Yes", {"No": 0, "Yes": 1})


def test_one_call_gives_every_weight_update_and_pages_of_it(client):
    whole = trace(client, "perceptron", dataset="and", depth=2).json()
    updates = [step["state"]["weights"] for step in whole["steps"] if step["state"].get("error")]
    assert (whole["total"], len(updates), updates[-1]) == (33, 11, [-3, 2, 1])
    part = client.post(
        f"{API}/algorithms/perceptron/trace?offset=4&limit=3", json={"dataset": "and", "depth": 2}
    ).json()
    assert (part["total"], part["steps"]) == (33, whole["steps"][4:7])


def test_a_table_in_place_answers_as_csv_that_is_safe_in_a_spreadsheet(client):
    body = {"dataset": {"columns": ["=1+1", "y"], "rows": [[1, "a"], [2, "b"]]}}
    assert trace(client, "decision-tree", **body).json()["url"] is None
    response = client.post(f"{API}/algorithms/decision-tree/trace", json=body, headers={"Accept": "text/csv"})
    rows = list(csv.DictReader(io.StringIO(response.text)))
    assert [row["kind"] for row in rows] == ["prepare", "node", "node", "node", "done"]
    assert rows[1]["headline"].startswith("'=1+1")


@pytest.mark.parametrize(
    ("name", "body", "status", "cause"),
    [
        ("k-means", {"dataset": "foods", "features": ["Colour"]}, 422, "no column “Colour”"),
        ("k-means", {"dataset": "foods", "settings": {"k": 16}}, 422, "only 15 distinct points"),
        ("k-means", {"dataset": "foods", "settings": {"k": "many"}}, 422, "“k” should be a whole number"),
        ("k-means", {"dataset": "foods", "settings": {"kk": 3}}, 422, "no setting “kk”. The settings are k,"),
        ("k-means", {"dataset": "foods", "settings": {"centroids": [[1, "x"]]}}, 422, "Each part of “centroids”"),
        ("k-means", {"dataset": "foods", "under": "99"}, 404, "no step 99"),
        ("k-means", {"dataset": "foods", "limit": 1001}, 422, "at most 1,000"),
        ("k-means", {"dataset": "nothing"}, 404, "no such dataset"),
        ("k-means", {}, 422, "“dataset” is needed"),
        ("k-means", {"dataset": {"columns": ["x"], "rows": [[1, 2]]}}, 422, "Row 1 has 2 cells"),
        ("k-medians", {"dataset": "foods"}, 404, "no algorithm “k-medians”"),
        ("decision-tree", {"dataset": "foods", "settings": {"criterion": "best"}}, 422, "'gini' or 'variance'"),
        ("decision-tree", {"dataset": "foods", "features": ["Sweetness"], "target": "Sweetness"}, 422, "is the target"),
    ],
)
def test_bad_input_gets_a_sentence_that_names_the_cause(client, name, body, status, cause):
    response = trace(client, name, **body)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("content", [b"{", b"[]", b'{"dataset": "\\ud800"}', b"\xff"])
def test_a_body_that_is_not_a_run_gets_a_problem(client, content):
    response = client.post(
        f"{API}/algorithms/k-means/trace", content=content, headers={"Content-Type": "application/json"}
    )
    assert 400 <= response.status_code < 500 and response.json()["detail"]


def test_a_row_that_cannot_be_predicted_is_named(client):
    body = {"dataset": "and", "rows": [{"A": 1, "B": 1}, {"A": 1}]}
    detail = client.post(f"{API}/algorithms/perceptron/predict", json=body).json()["detail"]
    assert detail == "Row 2: This model needs a number for “B”."


def test_an_upload_is_private_and_only_its_token_deletes_it(client):
    response = upload(client, b"x,y\n1.5,a\n,b\n3,a")
    made = response.json()
    url = f"{API}/datasets/{made['id']}"
    assert (response.status_code, len(made["id"]), made["target"]) == (201, 32, "y")
    assert made["columns"][0] == {"name": "x", "kind": "real", "missing": 1}
    assert "delete_token" not in client.get(url).json()
    assert client.get(f"{url}/rows?offset=1&limit=1").json() == {"total": 3, "rows": [[None, "b"]]}
    assert made["id"] not in client.get(f"{API}/datasets").text + client.get("/data").text
    assert client.delete(url).status_code == 401
    assert client.delete(url, headers={"Authorization": "Bearer guess"}).status_code == 403
    assert client.delete(url, headers={"Authorization": f"Bearer {made['delete_token']}"}).status_code == 204
    assert client.get(url).status_code == 404


@pytest.mark.parametrize("megabytes", [25.5, 27])
def test_a_file_over_the_limit_is_refused(client, megabytes):
    response = upload(client, b"1,2\n" * int(megabytes * 250_000))
    assert response.status_code == 413 and "25 MB" in response.json()["detail"]


def test_another_site_cannot_upload_through_a_visitors_browser(client):
    files = {"file": ("a.csv", b"x,y\n1,2")}
    assert client.post(f"{API}/datasets", files=files, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_the_manual_covers_every_call_and_option(client):
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert all(f"`{name}`" in manual for name in Listing.model_fields)
    calls = {path.rpartition("/")[2] for path in client.get("/openapi.json").json()["paths"]}
    assert all(f"/{call}" in manual for call in calls - {"{dataset}"})


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"dataset": {"columns": ["a"], "rows": [[]] * 900_000}}, 413, "200,000 rows"),
        ({"dataset": "and", "settings": {"weights": [""] * 300_000}}, 413, "250,000 values"),
        ({"dataset": {"columns": ["a"], "rows": [1] * 300_000}}, 422, "should be a list"),
        ({"dataset": {"columns": [*"abcd"], "rows": [[1, 2, 3, 0], [2, 3, 4, 1]] * 40_000}, "limit": 0}, 200, "model"),
    ],
    ids=["brackets", "values", "faults", "a large table"],
)
def test_a_large_body_is_refused_before_it_is_taken_apart_unless_it_is_a_table(client, body, status, words):
    answer = client.post(f"{API}/algorithms/perceptron/trace", json=body)
    assert answer.status_code == status and words in answer.text


def test_a_json_file_of_countless_records_is_refused_before_it_is_parsed(client):
    answer = client.post(f"{API}/datasets", files={"file": ("t.json", b"[" + b"{}," * 900_000)})
    assert answer.status_code == 413 and "200,000 rows" in answer.text
