"""Many people at once, a busy server, caches, proxies and other sites."""

import asyncio
import logging
import re
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import httpx
import pytest
from fastapi.testclient import TestClient

from app.config import MEGABYTE, Config
from app.lazy import cached_property
from app.modelling.pacing import paced
from app.runs import gate, library
from app.web.server import create_app
from tests.support import upload


def application(folder, **options):
    return create_app(Config(database_url=f"sqlite:///{folder / 'store.sqlite3'}", **options))


def crowd(app, visit):
    async def run():
        transport = httpx.ASGITransport(app)
        async with (
            app.router.lifespan_context(app),
            httpx.AsyncClient(transport=transport, base_url="http://hall") as client,
        ):
            return await asyncio.wait_for(visit(client), 60)

    with ThreadPoolExecutor(1) as pool:  # Playwright may be running an event loop in this thread
        return pool.submit(asyncio.run, run()).result()


def test_300_students_who_open_one_link_at_once_share_one_run(tmp_path, monkeypatch):
    recorded, record = [], library.record
    monkeypatch.setattr(library, "record", lambda *given: recorded.append(given) or record(*given))

    async def visit(client):
        url = "/explore/k-means?dataset=penguins&k=5&step="
        return await asyncio.gather(*(client.get(url + str(1 + student % 3)) for student in range(300)))

    assert {page.status_code for page in crowd(application(tmp_path), visit)} == {200}
    assert len(recorded) == 1


def test_heavy_work_that_piles_up_is_told_to_come_back_and_stalls_nobody(tmp_path, monkeypatch):
    started, may_end, record = threading.Event(), threading.Event(), library.record

    def slowly(algorithm, table, run, limits):
        if table.id == "digits":
            started.set()
            assert may_end.wait(30)
        return record(algorithm, table, run, limits)

    monkeypatch.setattr(library, "record", slowly)
    monkeypatch.setattr(library, "HEAVY_BYTES", 10_000)

    async def visit(client):
        first = [
            asyncio.create_task(client.get(f"/explore/naive-bayes?dataset=digits&room={400 + n}x400x400"))
            for n in range(60)
        ]
        assert await asyncio.to_thread(started.wait, 30)
        second = await client.get("/explore/pca?dataset=digits")
        big = await client.post("/api/v1/datasets", files={"file": ("t.csv", b"x,y\n" + b"1,2\n" * 5000)})
        light = await client.get("/explore/perceptron")
        may_end.set()
        return await asyncio.gather(*first), second, big, light, await client.get("/explore/pca?dataset=digits")

    first, second, big, light, again = crowd(application(tmp_path, max_heavy=1), visit)
    assert (second.status_code, big.status_code, light.status_code, again.status_code) == (503, 503, 200, 200)
    assert second.headers["retry-after"] == second.headers["refresh"] and "busy" in big.json()["detail"]
    assert {page.status_code for page in first} == {200}


@pytest.mark.parametrize("ending", ["?mode=evaluate&step=last", "?mode=your-turn", "/export?format=svg&step=last"])
def test_heavy_scoring_takes_one_place_and_works_once_that_is_free(tmp_path, monkeypatch, ending):
    url, run = "/explore/k-nearest-neighbours", "dataset=iris&test_share=0.3"
    with TestClient(application(tmp_path, max_heavy=1)) as client, ThreadPoolExecutor(1) as elsewhere:
        assert client.get(f"{url}?{run}&step=1").status_code == 200
        monkeypatch.setattr(library, "HEAVY_WORK", 0)
        with client.app.state.library.gate.passed():
            assert elsewhere.submit(client.get, f"{url}{ending}&{run}").result().status_code == 503
        assert client.get(f"{url}{ending}&{run}").status_code == 200


def test_memory_for_runs_stays_within_its_limit(tmp_path):
    with TestClient(application(tmp_path, cache_mb=1)) as client:
        for seed in range(60):
            body = {"dataset": "foods", "settings": {"seed": seed}, "limit": 0}
            client.post("/api/v1/algorithms/k-means/trace", json=body).raise_for_status()
        cache = client.app.state.library._cache
        assert 0 < len(cache) < 60 and cache.currsize <= MEGABYTE


def test_a_kept_step_must_be_asked_about_again_and_only_built_in_ones_are_public(client):
    page = client.get("/explore/k-means?step=3")
    assert page.headers["cache-control"] == "public, no-cache"
    assert client.get("/explore/k-means?step=3", headers={"If-None-Match": page.headers["etag"]}).status_code == 304
    assert client.get("/explore/k-means?step=4", headers={"If-None-Match": page.headers["etag"]}).status_code == 200
    made = upload(client, b"x,y\n1,a\n2,b").json()
    own = client.get(url := f"/explore/perceptron?dataset={made['id']}")
    assert own.headers["cache-control"] == "private, no-cache"
    client.delete(f"/api/v1/datasets/{made['id']}", headers={"Authorization": f"Bearer {made['delete_token']}"})
    assert client.get(url, headers={"If-None-Match": own.headers["etag"]}).status_code == 404


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://elsewhere.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_another_site_cannot_upload_edit_or_delete(client, headers):
    made = client.post("/data", data={"text": "x,y\n1,a\n2,b"}, headers={"Origin": "http://testserver"}).url.path
    tries = [
        client.post("/data", data={"text": "x,y\n1,a"}, headers=headers),
        client.post(f"{made}/edit", json={"action": "delete-row", "row": 1}, headers=headers),
        client.post(f"{made}/delete", headers=headers),
    ]
    assert [each.status_code for each in tries] == [403] * 3 and client.get(made).status_code == 200
    client.cookies.clear()


def test_under_a_prefix_every_link_stays_under_it(tmp_path):
    with TestClient(application(tmp_path, public_url="https://school.example/ml/")) as client:
        made = client.post("/ml/data", data={"text": "x,y\n1,a\n2,b"}, follow_redirects=False)
        assert "Path=/ml/" in made.headers["set-cookie"] and "Secure" in made.headers["set-cookie"]
        pages = [
            made.headers["location"],
            "/ml",
            "/ml/data",
            "/ml/data/draw",
            "/ml/data/people/quiz",
            "/ml/docs",
            "/ml/practice",
        ]
        pages += ["/ml/practice/perceptron", "/ml/worksheet", "/ml/lessons/classical-methods?stop=2", "/ml/nothing"]
        pages += [f"/ml/explore/perceptron?mode={mode}" for mode in ("watch", "your-turn", "by-hand", "compare")]
        for url in [*pages, "/ml/share?link=/ml/explore/svm?step=2"]:
            links = re.findall(r'(?:href|src|action|data-url|data-start|value)="(/[^"]*)"', client.get(url).text)
            assert links and [link for link in links if not link.startswith("/ml/")] == [], url
        assert (
            "https://school.example/ml/explore/svm?step=2" in client.get("/ml/share?link=/ml/explore/svm?step=2").text
        )
        style = re.search(r'href="/ml(/static[^"]*css)"', client.get("/ml/").text)[1]
        assert [client.get(path).status_code for path in (f"/ml{style}", style)] == [200, 200]  # kept, or taken off


def test_the_log_does_not_quote_an_exceptions_message(client, caplog):
    cell = "a" + " secret"
    try:
        {}[cell]
    except KeyError:
        logging.getLogger("uvicorn.error").exception("Exception in ASGI application")
    assert "KeyError" in caplog.text and "test_crowds.py" in caplog.text and cell not in caplog.text


def test_what_one_run_works_out_lazily_is_done_once_and_holds_up_no_other():
    started, may_end, calls = threading.Event(), threading.Event(), []

    class Run:
        @cached_property
        def score(self):
            calls.append(self)
            if self is heavy:
                started.set()
                return may_end.wait(30)
            return may_end.is_set()

    heavy, light = Run(), Run()
    with ThreadPoolExecutor(5) as pool:
        scores = [pool.submit(getattr, heavy, "score") for _ in range(5)]
        assert started.wait(30)
        assert light.score is False
        may_end.set()
    assert all(score.result() for score in scores) and calls == [heavy, light]


def test_a_heavy_run_waits_between_its_steps_while_a_page_is_drawn_but_not_for_ever(monkeypatch):
    hall, taken = gate.Gate(1), []
    monkeypatch.setattr(gate, "HEAD_START", 0)

    def train(courtesy):
        monkeypatch.setattr(gate, "COURTESY", courtesy)
        with hall.passed():
            for step in paced("abc"):
                taken.append(step)

    with ThreadPoolExecutor(1) as pool:
        with hall.right_of_way():
            training = pool.submit(train, 1e9)
            wait([training], 0.3)
            assert len(taken) <= 1
        training.result(30)
        with hall.right_of_way():
            pool.submit(train, 8).result(30)
    assert "".join(taken) == "abcabc"
