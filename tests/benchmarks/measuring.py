"""Timing, results, and the tables and server that every part of the benchmark runs on."""

import statistics
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import numpy as np
import psutil

from app.tables.table import Column, Kind, Table
from tests.browser.driving import serving

SIZES = (5_000, 100_000)
FEATURES = 10
GROUPS = 8


@dataclass
class Result:
    what: str
    value: float
    unit: str
    target: float | None = None  # at most this
    detail: str = ""

    @property
    def gap(self):
        return self.value / self.target if self.target else 0

    def __str__(self):
        verdict = "" if not self.target else f"{self.gap:.2f} {'MISSED' if self.gap > 1 else 'met'}"
        target = f"{self.target:g}{self.unit}" if self.target else ""
        value = f"{self.value:.3g}" if self.value < 1000 else f"{self.value:.0f}"
        return f"| {self.what} | {value}{self.unit} | {target} | {verdict} | {self.detail} |"


def milliseconds(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def medians(*works, seconds=0.7):
    """Each piece of work in turn, at least five times, so that a busy spell slows them all alike."""
    for work in works:
        work()
    times, end = [], time.perf_counter() + seconds
    while len(times) < 5 or time.perf_counter() < end:
        times.append([milliseconds(work) for work in works])
    return [statistics.median(column) for column in zip(*times, strict=True)]


def generated(seed, rows):
    """Overlapping round groups, and two classes that a straight line nearly separates."""
    random = np.random.RandomState([seed, rows])
    centres = random.normal(scale=1.5, size=(GROUPS, FEATURES))
    points = (centres[random.randint(GROUPS, size=rows)] + random.normal(size=(rows, FEATURES))).round(4)
    scores = points @ random.normal(size=FEATURES)
    return points, (scores + random.normal(scale=0.2 * scores.std(), size=rows) > scores.mean()).astype(int)


def as_table(points, classes):
    columns = [Column(f"x{index}", Kind.REAL, values.copy()) for index, values in enumerate(points.T)]
    return Table("generated", (*columns, Column("y", Kind.NOMINAL, classes.astype(float), ("no", "yes"))), "y")


def as_csv(points, classes, has_sites=False):
    header = [*(f"x{index}" for index in range(points.shape[1])), "y"]
    rows = [[*map(str, row), "yes" if label else "no"] for row, label in zip(points.tolist(), classes, strict=True)]
    if has_sites:
        header, rows = ["Site", *header], [["AB"[place % 2], *row] for place, row in enumerate(rows)]
    return "\n".join(map(",".join, [header, *rows])).encode()


@contextmanager
def site(**settings):
    """A fresh server on this machine, and a client for it."""
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(folder, **settings) as server,
        httpx.Client(base_url=server.address, timeout=300) as client,
    ):
        yield server, client


def uploaded(client, content):
    return client.post("/api/v1/datasets", files={"file": ("table.csv", content)}).raise_for_status().json()["id"]


def median_wait(send, requests):
    """Each request is an address and its options."""
    return statistics.median(
        milliseconds(lambda u=url, o=options: send(u, **o).raise_for_status()) for url, options in requests
    )


def resident_megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6
