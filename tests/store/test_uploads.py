from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import httpx

from app.algorithms.k_means import K_MEANS
from app.runs.run import Run
from app.store.schema import VERSIONS
from tests.browser.driving import serving
from tests.store.helpers import create_bearer_header, create_client, dump_rows
from tests.support import upload


def test_an_upload_survives_a_restart_and_its_token_is_not_kept(database):
    with create_client(database) as client:
        made = upload(client, "len;kind\n1,5;é\n2,25;b".encode()).json()
    assert made["delete_token"] not in repr(dump_rows(database))
    with create_client(database) as client:
        assert client.get(f"/api/v1/datasets/{made['id']}/rows").json() == {
            "total": 2,
            "rows": [[1.5, "é"], [2.25, "b"]],
        }


def test_what_one_worker_deletes_another_no_longer_serves(database, tmp_path):
    with create_client(database) as one, create_client(database) as other:
        made = upload(one, b"x,y\n1,secret\n2,b").json()
        url = f"/explore/decision-tree?dataset={made['id']}"
        views = ({}, {"HX-Request-Type": "partial"})
        assert [other.get(url, headers=view).status_code for view in views] == [200, 200]
        one.delete(f"/api/v1/datasets/{made['id']}", headers={"Authorization": f"Bearer {made['delete_token']}"})
        assert [other.get(url, headers=view).status_code for view in views] == [404, 404]
        assert not any(dump_rows(database).values())
        assert not any(b"secret" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_class_that_opens_one_link_at_once_shares_one_run(client):
    asked = Run(dataset="penguins", settings=K_MEANS.settings(k=9))
    with ThreadPoolExecutor(8) as pool:
        recordings = set(pool.map(lambda _: client.app.state.library.recording(K_MEANS, asked), range(16)))
    assert len(recordings) == 1


def test_versions_are_rebuilt_after_a_restart_and_go_with_their_upload(database):
    with create_client(database) as client:
        made = upload(client, b"x,y\n1,a\n2,b").json()
        again = client.post(
            f"/api/v1/datasets/{made['id']}/reading",
            json={"decimal_mark": ","},
            headers=create_bearer_header(made["delete_token"]),
        )
        assert again.status_code == 201
        edits = [{"action": "add-row", "cells": {"x": 3.5}}]
        version = client.post(f"/api/v1/datasets/{made['id']}/edits", json={"edits": edits}).json()
    with create_client(database) as client:

        def delete(dataset, token):
            return client.delete(
                f"/api/v1/datasets/{dataset['id']}", headers={"Authorization": f"Bearer {token['delete_token']}"}
            )

        assert client.get(f"/api/v1/datasets/{version['id']}/rows").json()["rows"] == [[1, "a"], [2, "b"], [3.5, None]]
        assert delete(made, version).status_code == 403
        assert delete(made, made).status_code == 204
        assert [client.get(f"/api/v1/datasets/{each['id']}").status_code for each in (version, again.json())] == [
            404,
            404,
        ]


def test_a_full_store_refuses_and_loses_nothing(database):
    content = b"x,y\n" + b"1.2345,6.789\n" * 45_000
    with create_client(database, max_store_mb=1) as client:
        first, second = upload(client, content), upload(client, content)
        assert (first.status_code, second.status_code) == (201, 507) and "no room" in second.json()["detail"]
        assert upload(client, b"x,y\n1,2").status_code == 201
    with create_client(database) as client:
        assert client.get(f"/api/v1/datasets/{first.json()['id']}").json()["row_count"] == 45_000


def test_only_an_operators_wish_expires_an_upload(database):
    with create_client(database) as client:
        old = upload(client, b"x,y\n1,2").json()
        with client.app.state.library.store.database.engine.begin() as connection:
            connection.execute(VERSIONS.update().values(created_at=datetime.now(UTC) - timedelta(31)))
        new = upload(client, b"x,y\n1,2").json()
    for options, statuses in (({}, [200, 200]), ({"expire_days": 30}, [404, 200])):
        with create_client(database, **options) as client:
            assert [client.get(f"/data/{each['id']}").status_code for each in (old, new)] == statuses


def test_an_id_that_no_database_could_hold_is_not_found(database):
    with create_client(database) as client:
        assert client.get("/data/a%00b").status_code == 404


def test_two_copies_start_at_once_and_one_carries_on_when_the_other_is_killed(database):
    copies = [serving(database), serving(database)]
    with ThreadPoolExecutor(2) as pool, ExitStack() as stack:
        one, other = pool.map(stack.enter_context, copies)
        made = httpx.post(f"{one.address}/api/v1/datasets", files={"file": ("t.csv", b"x,y\n1,a\n2,a\n5,b")}).json()
        link = f"/explore/perceptron?dataset={made['id']}&step=3.2"
        before = httpx.get(one.address + link).raise_for_status().text
        one.process.kill()
        assert httpx.get(other.address + link).text == before
        token = {"Authorization": f"Bearer {made['delete_token']}"}
        assert httpx.delete(f"{other.address}/api/v1/datasets/{made['id']}", headers=token).status_code == 204
