"""What a link shows, who may delete what, and "Your tables"."""

import html
import io
import re

import pytest
import zstandard
from openpyxl import Workbook

from tests.store.helpers import API, DELETE_FIRST_ROW, Browser, create_bearer_header, create_client, dump_rows
from tests.support import upload

CONTENT = b"x,y\n1,secret\n2,a\n3,b\n4,a\n5,b"
SECRETS = re.compile("secret|Salaries|Confidential|Payroll")


@pytest.fixture
def client(database):
    with create_client(database) as client:
        yield client


def create_workbook(
    hidden_state="hidden", visible_rows=(["Confidential"], ["x", "y"], [1, "secret"], [2, "a"], [3, "b"])
):
    workbook, file = Workbook(), io.BytesIO()
    workbook.active.title = "Salaries"
    workbook.active.sheet_state = hidden_state
    for row in (["who", "pay"], ["Payroll", 1], ["q", 2], ["r", 3]):
        workbook.active.append(row)
    workbook.active = workbook.create_sheet("Marks")
    for row in visible_rows:
        workbook.active.append(row)
    workbook.save(file)
    return file.getvalue()


def edit_by_script(client, dataset, token=None):
    headers = create_bearer_header(token) if token else {}
    return client.post(f"{API}/{dataset}/edits", json={"edits": [DELETE_FIRST_ROW]}, headers=headers).json()


def get_statuses(client, *datasets):
    return [client.get(f"{API}/{dataset}").status_code for dataset in datasets]


def get_confirmation(browser, url):
    return html.unescape(re.search('data-confirm="([^"]*)"', browser.get(url).text)[1])


@pytest.mark.parametrize("hidden_state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_never_the_default(client, hidden_state):
    assert upload(client, create_workbook(hidden_state)).json()["reading"]["sheet"] == "Marks"
    refusal = upload(client, create_workbook(hidden_state, visible_rows=()))
    assert refusal.status_code == 422 and "To use “Salaries”, unhide it" in refusal.json()["detail"]


def test_a_link_shows_that_version_alone(client):
    owner, stranger = Browser(client, "a"), Browser(client, "b")
    original = owner.upload(create_workbook())
    shared = owner.edit(original, {"action": "set-cells", "row": 0, "cells": {"y": "a"}})
    templates = [
        "/data/{}",
        API + "/{}",
        API + "/{}/csv",
        "/explore/perceptron?dataset={}",
        "/explore/svm?dataset={}&c=-1",
    ]
    for template in (templates[0], templates[1], templates[3]):  # also fills the page cache
        text = owner.get(template.format(shared)).text
        assert {"secret", "Salaries", "Confidential"} <= set(SECRETS.findall(text)) and original in text

    copy = stranger.edit(shared, {"action": "add-row", "cells": {"x": 9, "y": "b"}})
    script_copy = edit_by_script(client, shared)
    texts = [stranger.get(template.format(dataset)).text for template in templates for dataset in (shared, copy)]
    texts += [str(script_copy), client.get(templates[3].format(shared)).text]
    assert not [text for text in texts if SECRETS.search(text) or original in text]

    choices = {"json": {"sheet": "Salaries"}}
    for dataset in (original, shared, copy, script_copy["id"]):
        assert stranger.post(f"/data/{dataset}/reading", **choices).status_code == 403
        assert client.post(f"{API}/{dataset}/reading", **choices).status_code == 401
        headers = create_bearer_header(script_copy["delete_token"])
        assert client.post(f"{API}/{dataset}/reading", headers=headers, **choices).status_code == 403
    assert "Payroll" in client.get(f"{API}/{owner.create_version(f'/data/{shared}/reading', **choices)}/rows").text


def test_notes_that_quote_only_the_table_are_public(client):
    created = upload(client, b"x,y\n1,2\n3,4").json()
    summary = client.get(f"{API}/{created['id']}").json()
    assert summary["notes"] == created["notes"] and "target" in summary["questions"]


def test_an_edited_built_in_table_keeps_its_credit(client):
    assert (
        client.get(f"{API}/{edit_by_script(client, 'foods')['id']}").json()["notes"]
        == client.get(f"{API}/foods").json()["notes"]
    )


def test_the_upload_token_sees_the_whole_history_and_a_version_token_its_own(client):
    created = upload(client, CONTENT).json()
    first = edit_by_script(client, created["id"])
    second = edit_by_script(client, first["id"])
    lengths = [
        len(client.get(f"{API}/{second['id']}", headers=create_bearer_header(owner["delete_token"])).json()["history"])
        for owner in (created, first, second)
    ]
    assert lengths == [2, 0, 1]


def test_deleting_an_upload_keeps_another_owners_copy_and_nothing_else(client, database):
    owner, editor = Browser(client, "a"), Browser(client, "b")
    original = owner.upload(CONTENT)
    shared = owner.edit(original)
    copy = editor.edit(shared)
    assert editor.post(f"/data/{shared}/delete").status_code == owner.post(f"/data/{copy}/delete").status_code == 403
    assert owner.post(f"/data/{shared}/delete").status_code == 303
    assert get_statuses(client, original, shared) == [404, 404]
    assert (owner.list_ids(), editor.list_ids()) == ([], [copy])
    assert not any(b"secret" in zstandard.decompress(block.content) for block in dump_rows(database)["blocks"])
    with create_client(database) as restarted:
        assert restarted.get(f"{API}/{copy}/rows").json()["rows"] == [[3, "b"], [4, "a"], [5, "b"]]
    assert 'id="undo"' not in editor.get(f"/data/{copy}").text
    editor.post(f"/data/{copy}/delete")
    assert not any(dump_rows(database).values())


def test_a_scripts_versions_go_with_its_upload_and_other_owners_copies_stay(client):
    created = upload(client, CONTENT).json()
    own_versions = [edit_by_script(client, created["id"], token)["id"] for token in (None, created["delete_token"])]
    copies = [Browser(client, "b").edit(own_versions[0]), edit_by_script(client, created["id"], "c" * 32)["id"]]
    assert client.delete(f"{API}/{created['id']}", headers=create_bearer_header(created["delete_token"])).is_success
    assert get_statuses(client, *own_versions, *copies) == [404, 404, 200, 200]


def test_the_confirmation_names_what_a_deletion_removes(client):
    owner, editor = Browser(client, "a"), Browser(client, "b")
    original = owner.upload(CONTENT, "marks.csv")
    assert "removes the uploaded file and the original table," in get_confirmation(owner, f"/data/{original}")
    shared = owner.edit(owner.edit(original))
    copy = editor.edit(shared)
    expected = "Delete “marks.csv”? This removes the uploaded file, the original table and your 2 later versions"
    assert expected in get_confirmation(owner, f"/data/{shared}") == get_confirmation(owner, "/data")
    assert "“marks.csv, edited”? This removes your 1 edited version," in get_confirmation(editor, f"/data/{copy}")


def test_the_list_pages_through_every_table_under_distinct_names(client):
    owner = Browser(client, "a")
    datasets = [owner.edit("foods") for _ in range(53)]
    pages = [owner.get(f"/data?page={number}").text for number in range(1, 7)]
    entries = [entry for page in pages for entry in re.findall(r'href="/data/(\w{32})"><b>(.*?)</b>', page)]
    assert [dataset for dataset, _ in entries] == datasets[::-1]
    assert len({name for _, name in entries}) == 53
    assert "14 rows, 4 columns" in pages[0] and "<time" in pages[0] and "See all 53" in owner.get("/").text
    assert owner.get(f"/data?page={10**30}").text == pages[-1]


def test_the_list_opens_the_version_that_undo_returned_to(client):
    owner = Browser(client, "a")
    original = owner.upload(CONTENT)
    abandoned, undone = owner.edit(original), owner.edit(original)
    assert Browser(client, "b").post(f"/data/{undone}/undo").status_code == 403
    edit_by_script(client, abandoned)
    assert owner.list_ids() == [undone]
    owner.post(f"/data/{undone}/undo")
    assert owner.list_ids() == [original]

    edited_built_in = owner.edit("foods")
    owner.post(f"/data/{edited_built_in}/undo")
    page = owner.get("/data").text
    assert f'href="/data/{edited_built_in}"' not in page + owner.get("/").text
    assert f'action="/data/{edited_built_in}/delete' in page


def test_a_new_name_shows_at_once_in_every_worker(client, database):
    owner = Browser(client, "a")
    original = owner.upload(CONTENT, "before.csv")
    dataset = owner.edit(original)
    urls = [f"/data/{original}", f"/explore/perceptron?dataset={dataset}"]
    with create_client(database) as other_worker:
        assert all("before.csv" in other_worker.get(url).text for url in urls)
        assert Browser(client, "b").post(f"/data/{dataset}/rename", data={"name": "x"}).status_code == 403
        assert owner.post(f"/data/{dataset}/rename", data={"name": " \0"}).status_code == 422
        assert owner.post(f"/data/{dataset}/rename", data={"name": "<i>after"}).status_code == 303
        for text in [*(other_worker.get(url).text for url in urls), owner.get("/data").text]:
            assert "&lt;i&gt;after" in text and "<i>after" not in text and "before.csv" not in text
    renamed = client.patch(f"{API}/{dataset}", json={"name": "third"}, headers=create_bearer_header(owner.token))
    assert renamed.json()["name"] == "third"


def test_an_edit_made_on_an_earlier_version_reaches_the_same_row_and_column(client):
    owner = Browser(client, "a")
    displayed = owner.upload(CONTENT)
    current = owner.edit(owner.edit(displayed), {"action": "set-column", "column": "x", "name": "z"})
    url = f"/data/{current}/edit?displayed={displayed}"
    result = owner.create_version(url, json={"action": "set-cells", "row": 1, "cells": {"x": 20}})
    assert client.get(f"{API}/{result}/rows?limit=2").json()["rows"] == [[20, "a"], [3, "b"]]
    assert owner.post(url, json=DELETE_FIRST_ROW).json()["detail"] == "Row 1 has already been deleted."
    reparsed = owner.create_version(f"/data/{current}/reading", json={"header": False, "strays": "missing"})
    assert owner.post(f"/data/{reparsed}/edit?displayed={displayed}", json=DELETE_FIRST_ROW).status_code == 422
