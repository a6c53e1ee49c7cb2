"""Refused requests and deleted uploads must not keep their tables in memory."""

import gc

import pytest

from app.exports.pictures import as_png
from app.tables.table import Table
from tests.browser.driving import wait_until
from tests.store.helpers import API, create_bearer_header, create_client
from tests.support import upload

CONTENT = b"tracked,y\n1,a\n2,b\n3,a\n4,b"
INLINE_TABLE = {"columns": ["tracked", "y"], "rows": [[1, "a"], [2, "b"]]}


def count_tracked_tables():
    return sum(type(item) is Table and item.columns[0].name == "tracked" for item in gc.get_objects())


@pytest.fixture
def database(tmp_path):
    """The cycle collector is off, as it nearly is on a server."""
    gc.collect()
    gc.disable()
    yield f"sqlite:///{tmp_path / 'store.sqlite3'}"
    gc.enable()


@pytest.mark.parametrize(
    "template",
    [
        "/explore/k-means?dataset={}&k=50",
        "/explore/k-means?dataset={}&k=2&step=999",
        "/explore/k-means/export?dataset={}&k=50&format=svg",
        "/explore/k-means/rows/0?dataset={}&k=50",
        "/explore/perceptron?dataset={}&mode=compare&versus.algorithm=k-means&versus.k=50",
    ],
)
def test_refused_pages_release_their_tables(database, template):
    with create_client(database, cache_mb=1) as client:
        dataset = upload(client, CONTENT).json()["id"]
        for _ in range(5):
            assert client.get(template.format(dataset)).status_code in (404, 422)
            client.app.state.library._cache.clear()
        assert count_tracked_tables() <= 1  # an idle worker thread may still refer to its last call


def test_refused_api_calls_release_their_tables(database):
    with create_client(database) as client:
        for _ in range(5):
            body = {"dataset": INLINE_TABLE, "settings": {"k": 50}}
            assert client.post("/api/v1/algorithms/k-means/trace", json=body).status_code == 422
        assert count_tracked_tables() <= 1


def test_a_deleted_upload_leaves_the_caches_of_every_worker(database):
    def count_cached(client):
        return len(client.app.state.library._cache) + len(client.app.state.pages._kept)

    with create_client(database) as client, create_client(database) as other_worker:
        created = upload(client, CONTENT).json()
        for worker in (client, other_worker):
            worker.get(f"/explore/perceptron?dataset={created['id']}").raise_for_status()
            assert count_cached(worker) == 3  # the table, the run and the page
        client.get(f"/explore/perceptron/export?dataset={created['id']}&format=png").raise_for_status()
        assert len(as_png.cache)
        client.delete(f"{API}/{created['id']}", headers=create_bearer_header(created["delete_token"]))
        assert count_cached(client) == 0
        wait_until(lambda: count_cached(other_worker) == 0, "the other worker to evict the upload")
        wait_until(lambda: count_tracked_tables() == 0, "the table to be freed")
        assert not len(as_png.cache)
