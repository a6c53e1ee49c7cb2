"""A server on this machine under a lecture hall's load."""

import asyncio
import random
import re
import statistics
import time
from itertools import cycle, islice, product

import httpx

from app.algorithms.catalogue import ALGORITHMS
from app.runs.run import example_url
from tests.benchmarks.measuring import Result, as_csv, generated, resident_megabytes, site, uploaded

STUDENTS, RUNS, SECONDS = 300, 30, 10
MANY_RUNS, CACHE_MB = 4000, 64


def measure(seed):
    for is_scattered, is_beside_heavy_runs in product((False, True), repeat=2):
        with site() as (server, client):
            heavy = _heavy_runs(uploaded(client, as_csv(*generated(seed, 200_000)))) if is_beside_heavy_runs else []
            yield asyncio.run(_lecture(server, _walks(client, seed), heavy, is_scattered, random.Random(seed)))
    with site() as (server, client):
        yield asyncio.run(_rush(server, f"/explore/neural-network?dataset=circles&seed={seed}"))
    with site(cache_mb=str(CACHE_MB)) as (server, client):
        yield _memory(server, client, seed)


def _seeded(seed):
    """Runs of every algorithm in turn, no two alike."""
    for number, algorithm in enumerate(cycle(ALGORITHMS)):
        url = re.sub(r"&seed=\d+", "", example_url(algorithm, algorithm.examples[0]))
        yield algorithm, url + (f"&seed={seed + number}" if "seed" in algorithm.settings.model_fields else "")


def _walks(client, seed):
    """For each run, the steps that Next leads through. They are found at another size, so none is drawn yet."""
    walks = []
    for _, url in islice(_seeded(seed), RUNS):
        walks.append([f"{url}&step=1&detail=1"])
        while len(walks[-1]) < 3 * SECONDS:
            page = client.get(f"{walks[-1][-1]}&room=500x500x500").raise_for_status().text
            if not (link := re.search(r'id="next"[^>]* href="([^"]+)"', page)):
                break
            walks[-1].append(link[1].replace("&amp;", "&"))
    return walks


def _heavy_runs(dataset):
    runs = ("k-means?k=40", "k-means?k=60", "decision-tree?max_depth=9", "perceptron?max_epochs=30")
    return [f"/explore/{run}&dataset={dataset}" for run in runs]


async def _visit(server, urls, delay=0.0):
    """A step a second. Raw sockets, since an HTTP client would take more of the machine than the server does."""
    await asyncio.sleep(delay)
    reader, writer = await asyncio.open_connection("127.0.0.1", httpx.URL(server.address).port)
    waits = []
    for url in urls:
        await asyncio.sleep(1 - waits[-1][0] if waits else 0)
        start, headers = time.perf_counter(), "Host: bench\r\nAccept-Encoding: gzip\r\nHX-Request-Type: partial"
        writer.write(f"GET {url} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        waits.append((time.perf_counter() - start, head.startswith(b"HTTP/1.1 200")))
    writer.close()
    return waits


def _result(what, visits, target):
    waits, answered = zip(*(wait for visit in visits for wait in visit), strict=True)
    detail = f"median {statistics.median(waits) * 1000:.0f} ms; {answered.count(False)} errors in {len(waits)}"
    return Result(f"{what}: p95", statistics.quantiles(waits, n=20)[-1] * 1000, " ms", target, detail)


async def _lecture(server, walks, heavy, is_scattered, chance):
    """Scattered over their runs, most students ask at first for a step that nobody has asked for."""
    students = []
    for walk in islice(cycle(walks), STUDENTS):
        first = chance.randrange(len(walk)) if is_scattered else 0
        students.append(_visit(server, islice(cycle(walk), first, first + SECONDS), chance.random()))
    visits = await asyncio.gather(*students, *(_visit(server, [url], 1) for url in heavy))
    what = f"{STUDENTS} students, a step a second from {'anywhere' if is_scattered else 'the start'}"
    what += ", beside four runs on 200,000 rows" * bool(heavy)
    return _result(what, visits[:STUDENTS], 250 if heavy else 50)


async def _rush(server, url):
    visits = await asyncio.gather(*(_visit(server, [url], student / STUDENTS) for student in range(STUDENTS)))
    return _result(f"{STUDENTS} students open one new network in a second", visits, None)


def _memory(server, client, seed):
    quick = (url for algorithm, url in _seeded(seed) if "network" not in algorithm.name)
    marks = [resident_megabytes(server)]
    for _ in range(4):
        for url in islice(quick, MANY_RUNS // 4):
            client.get(f"{url}&step=last").raise_for_status()
        marks.append(resident_megabytes(server))
    detail = f"at the start and after each quarter: {', '.join(f'{mark:.0f}' for mark in marks)}"
    return Result(f"Memory after {MANY_RUNS:,} runs, with a cache of {CACHE_MB} MB", marks[-1], " MB", None, detail)
