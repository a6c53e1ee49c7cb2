"""Storing, editing, loading and deleting a large table, through the API of a real server."""

import random
import statistics
import tempfile
from pathlib import Path

import httpx

from tests.benchmarks.measuring import SIZES, Result, as_csv, generated, median_wait, milliseconds
from tests.browser.driving import serving

API = "/api/v1/datasets"
EDIT_COUNT = 30


def sum_database_bytes(directory):
    return sum(path.stat().st_size for path in Path(directory).glob("*.sqlite3"))


def send_edit(client, dataset, edit_index, row):
    edits = [{"action": "delete-row", "row": row}, {"action": "set-cells", "row": row, "cells": {"x0": 1}}]
    return (
        client.post(f"{API}/{dataset}/edits", json={"edits": [edits[edit_index % 2]]}).raise_for_status().json()["id"]
    )


def measure(seed):
    for row_count in SIZES:
        yield from measure_table(seed, row_count)


def measure_table(seed, row_count):
    content, label = as_csv(*generated(seed, row_count)), f"{row_count:,} × 11"
    rows = random.Random(seed).sample(range(row_count - EDIT_COUNT), EDIT_COUNT)
    with tempfile.TemporaryDirectory() as directory:
        with serving(directory) as server:
            created = httpx.post(server.address + API, files={"file": ("t.csv", content)}, timeout=300).json()
        upload_bytes = sum_database_bytes(directory)
        yield Result(f"Database size over file size: {label}", upload_bytes / len(content), "×")

        versions = [created["id"]]
        with serving(directory) as server, httpx.Client(base_url=server.address, timeout=300) as client:
            times = [
                milliseconds(lambda pair=pair: versions.append(send_edit(client, versions[-1], *pair)))
                for pair in enumerate(rows)
            ]
        yield Result(f"Edit one row: {label}", statistics.median(times), " ms")
        edit_bytes = (sum_database_bytes(directory) - upload_bytes) / EDIT_COUNT
        yield Result(f"Stored per edit: {label}", edit_bytes / 1000, " kB")

        with serving(directory) as server, httpx.Client(base_url=server.address, timeout=300) as client:
            requests = [(f"{API}/{version}/rows", {}) for version in versions[-5:]]
            yield Result(f"Open an uncached version: {label}", median_wait(client.get, requests), " ms")
            headers = {"Authorization": f"Bearer {created['delete_token']}"}
            requests = [(f"{API}/{created['id']}", {"headers": headers})]
            yield Result(f"Delete with {EDIT_COUNT} versions: {label}", median_wait(client.delete, requests), " ms")
