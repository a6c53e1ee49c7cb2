import csv
import io

from tests.support import text_of, upload

API = "/api/v1/datasets"


def test_a_file_can_be_read_another_way_at_upload_or_afterwards(client):
    content = "Miasto;Wynik\nŁódź;1,5\nKraków;2".encode("cp1250")
    made = client.post(API, files={"file": ("a.csv", content)}, data={"encoding": "windows-1250"}).json()
    assert client.get(f"{API}/{made['id']}/rows").json()["rows"][0] == ["Łódź", 1.5]
    headers = {"Authorization": f"Bearer {made['delete_token']}"}
    again = client.post(f"{API}/{made['id']}/reading", json={"separator": ";", "header": True}, headers=headers).json()
    assert (again["parent"], again["reading"]["encoding"]) == (made["id"], "cp1250")
    refused = client.post(f"{API}/{made['id']}/reading", json={"encoding": "rot13"}, headers=headers)
    assert refused.status_code == 422 and "choose from" in refused.json()["detail"]


def test_an_edit_makes_a_new_dataset_that_runs(client):
    edits = [{"action": "add-row", "cells": {"A": 2, "B": 2, "Output": 0}}, {"action": "set-target", "column": "A"}]
    made = client.post(f"{API}/and/edits", json={"edits": edits}).json()
    assert (made["parent"], made["row_count"], made["target"], len(made["history"])) == ("and", 5, "A", 2)
    assert client.get(f"{API}/and").json()["row_count"] == 4
    assert client.get(f"/explore/decision-tree?dataset={made['id']}").status_code == 200
    refused = client.post(f"{API}/and/edits", json={"edits": [{"action": "delete-row"}]})
    assert refused.json()["detail"] == "“row” is needed, and was not given."


def test_a_download_reads_back_the_same_and_holds_no_formula(client):
    made = upload(client, b'n,=name\n-1.5,=1+1\n,"a, b"\n3,@x', 'é"\r\n.csv').json()
    response = client.get(f"{API}/{made['id']}/csv")
    assert list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")))) == [
        ["n", "'=name"], ["-1.5", "'=1+1"], ["", "a, b"], ["3", "'@x"],
    ]  # fmt: skip
    assert response.headers["content-disposition"].startswith("attachment; filename*=UTF-8''%C3%A9")
    again = upload(client, client.get(f"{API}/penguins/csv").content).json()
    assert (
        client.get(f"{API}/{again['id']}/rows?limit=999").json() == client.get(f"{API}/penguins/rows?limit=999").json()
    )


def test_the_page_says_why_an_algorithm_does_not_suit(client):
    page = client.get("/data/houses")
    assert "/explore/linear-regression?dataset=houses" in page.text and "/explore/perceptron?" not in page.text
    assert "holds measurements, but this algorithm predicts classes" in text_of(page)


def test_typed_text_that_cannot_be_read_is_kept(client):
    response = client.post("/data", data={"text": "x,y\n1,2\n3"})
    assert response.status_code == 422 and "Line 3 has 1 cell" in text_of(response) and "x,y\n1,2\n3" in response.text


def test_the_player_edits_the_row_it_shows_even_with_rows_left_out(client):
    change = {"action": "set-cells", "row": 3, "cells": {"bill_length_mm": 99}}
    url = client.post("/explore/k-means/edit?dataset=penguins&k=3&step=3.4", json=change).json()["url"]
    dataset = url.partition("dataset=")[2][:32]
    assert client.get(f"{API}/{dataset}").json()["history"] == ["Row 5: bill_length_mm from 36.7 to 99"]
    assert "step=3.4" in url and "k=3" in url
