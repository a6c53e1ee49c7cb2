"""Runs and uploads through the API and the page of a real server on this machine."""

import compileall
import random
import statistics
import time
from pathlib import Path

from tests.benchmarks.engine import CASES
from tests.benchmarks.measuring import (
    SIZES,
    Result,
    as_csv,
    generated,
    median_wait,
    milliseconds,
    resident_megabytes,
    site,
    uploaded,
)
from tests.benchmarks.worlds import WORLDS

FRAGMENT = {"HX-Request-Type": "partial"}
COPIES = range(6)  # each copy of a table has its own id, so nothing about its runs is cached


def measure(seed):
    compileall.compile_dir("app", quiet=1)  # as installing does
    starts = [_start() for _ in range(5)]
    yield Result("Start to first answer", statistics.median(wait for wait, _ in starts), " s", 1.5)
    yield Result("Memory at rest", statistics.median(memory for _, memory in starts), " MB", 120)
    with site() as (_, client):
        for name, table in [*((name, case.lecture) for name, case in CASES.items()), *WORLDS]:
            content = Path(f"app/tables/data/{table}.csv").read_bytes()
            yield from _first_steps(client, name, table, [uploaded(client, content) for _ in COPIES])
        yield _playground(client, seed)
        for rows in SIZES:
            yield from _large_runs(client, seed, rows)


def _start():
    start = time.perf_counter()
    with site() as (server, client):
        client.get("/explore/k-means").raise_for_status()
        return time.perf_counter() - start, resident_megabytes(server)


def _large_runs(client, seed, rows):
    content, with_sites, copies = as_csv(*generated(seed, rows)), as_csv(*generated(seed, rows), True), []
    times = [milliseconds(lambda: copies.append(uploaded(client, content))) for _ in COPIES]
    if rows == SIZES[-1]:
        preview = median_wait(client.get, [(f"/data/{each}", {}) for each in copies])
        whole = statistics.median(times) + preview
        yield Result(f"Upload to preview: {rows:,} × 11", whole, " ms", 1000, f"{preview:.0f} ms is the page")
    for name, case in CASES.items():
        if rows <= case.most_rows:
            datasets = [uploaded(client, with_sites) for _ in COPIES] if case.has_sites else copies
            yield from _first_steps(client, name, f"{rows:,} rows", datasets)
            if rows == SIZES[-1]:
                yield _details(client, name, datasets[-1], random.Random(seed))


def _first_steps(client, name, table, datasets):
    calls = [(f"/api/v1/algorithms/{name}/trace", {"json": {"dataset": each}}) for each in datasets[:3]]
    pages = [(f"/explore/{name}?dataset={each}", {}) for each in datasets[3:]]
    what, target = (
        f"{name}, {table}, default settings, uncached",
        1000 if name in CASES and CASES[name].by_row else None,
    )
    yield Result(f"API: {what}", median_wait(client.post, calls), " ms")
    yield Result(f"Page: {what}", median_wait(client.get, pages), " ms", target)


def _playground(client, seed):
    points, classes = generated(seed, 250)
    run = f"/explore/neural-network?dataset={uploaded(client, as_csv(points[:, :2], classes))}&hidden=[4,2]"
    pages = [(f"{run}&batch_size=10&max_epochs=300&step=302&seed={number}", {}) for number in range(5)]
    return Result("4-2 network, 250 rows: the page of epoch 300, uncached", median_wait(client.get, pages), " ms", 500)


def _details(client, name, dataset, chance):
    """Random details, each found through the API and then timed on the page of another step."""

    def listed(**options):
        return client.post(f"/api/v1/algorithms/{name}/trace", json={"dataset": dataset, **options}).json()["steps"]

    parents = [step for step in listed(limit=40) if step["detail_count"]]
    nested = [step for step in listed(under=parents[0]["path"], limit=12) if step["detail_count"]]
    paths = [f"{step['path']}.{chance.randint(1, step['detail_count'])}" for step in [*parents[:20], *nested]]
    url = f"/explore/{name}?dataset={dataset}&step="
    times = [milliseconds(lambda p=path: client.get(url + p, headers=FRAGMENT).raise_for_status()) for path in paths]
    detail = f"median {statistics.median(times):.0f} ms of {len(times)}"
    return Result(f"Any detail at {SIZES[-1]:,} rows: {name}, slowest", max(times), " ms", 100, detail)
