"""Locks, long readers, a full disk and a crash."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier

import numpy as np
import pytest
import sqlalchemy as sa

from app.store import database as database_module
from app.store.database import Database
from tests.browser.driving import wait_until
from tests.store.helpers import API, DELETE_FIRST_ROW, create_bearer_header, create_client, dump_rows
from tests.support import ROOT, upload


def create_random_csv(row_count, seed=0):
    rows = np.random.RandomState(seed).rand(row_count, 4).round(9).tolist()
    return "\n".join(["a,b,c,d", *(",".join(map(str, row)) for row in rows)]).encode()


def send_edit(client, dataset):
    return client.post(f"{API}/{dataset}/edits", json={"edits": [DELETE_FIRST_ROW]})


def send_delete(client, created):
    return client.delete(f"{API}/{created['id']}", headers=create_bearer_header(created["delete_token"]))


def test_a_long_reader_blocks_no_writer_and_the_log_is_erased_when_it_ends(tmp_path):
    path = tmp_path / "store.sqlite3"

    def is_secret_on_disk():
        return any(
            b"secret" in file.read_bytes() for file in tmp_path.glob("store.sqlite3*") if file.suffix != ".sqlite3-shm"
        )

    with create_client(f"sqlite:///{path}") as client, closing(sqlite3.connect(path)) as reader:
        created = upload(client, b"x,y\n1,a\n2,b", "secret.csv").json()
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM versions").fetchall()
        # With this timeout, a checkpoint that waited for the reader would never return.
        engine = client.app.state.library.store.database.engine
        sa.event.listen(
            engine, "checkout", lambda connection, *_: connection.execute("PRAGMA busy_timeout = 999999999")
        )
        with ThreadPoolExecutor(1) as pool:
            try:
                assert pool.submit(send_delete, client, created).result(60).status_code == 204
                assert send_edit(client, "foods").status_code == 201
                assert is_secret_on_disk()
            finally:
                reader.rollback()
        wait_until(lambda: not is_secret_on_disk(), "the deleted name to leave the files")


def test_edits_on_a_locked_database_get_503_and_leave_connections_for_readers(database, monkeypatch):
    monkeypatch.setattr(database_module, "LOCK_TIMEOUT_SECONDS", 1.0)
    with create_client(database) as client, closing(Database(database)) as other, ThreadPoolExecutor(20) as pool:
        dataset = upload(client, b"x,y\n1,a\n2,b").json()["id"]
        own = client.app.state.library.store.database
        barrier, begin_write, connection_counts = Barrier(21), own.begin_write, []

        def begin_write_together():
            barrier.wait(60)
            return begin_write()

        with monkeypatch.context() as patch, other.begin_write():
            patch.setattr(own, "begin_write", begin_write_together)
            edits = [pool.submit(send_edit, client, dataset) for _ in range(20)]
            barrier.wait(60)
            while not all(edit.done() for edit in edits):
                connection_counts.append(own.engine.pool.checkedout())
                assert client.get(f"{API}/{dataset}").status_code == 200
        assert {edit.result().status_code for edit in edits} == {503} and max(connection_counts) <= 2
        assert "lock on its database" in edits[0].result().json()["detail"]
        assert send_edit(client, dataset).status_code == 201


def test_a_write_that_sqlite_has_no_room_for_names_the_disk(tmp_path):
    with create_client(f"sqlite:///{tmp_path / 'store.sqlite3'}") as client:
        engine = client.app.state.library.store.database.engine
        sa.event.listen(engine, "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count = 40"))
        refusal = upload(client, create_random_csv(10_000))
        assert refusal.status_code == 507 and "disk" in refusal.text and "try again" not in refusal.text


@pytest.fixture
def small_disk(tmp_path):
    command = ["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("mounting a tmpfs needs root on Linux")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_on_a_full_disk_uploads_are_refused_and_deletions_succeed(small_disk):
    database = f"sqlite:///{small_disk / 'store.sqlite3'}"
    with create_client(database) as client:
        uploads = [upload(client, create_random_csv(row_count)).json() for row_count in (150_000, 10)]
        assert os.path.getsize(small_disk / "store.sqlite3") > database_module.RESERVE_BYTES
        for created in uploads:
            with suppress(OSError), open(small_disk / "filler", "ab", buffering=0) as filler:
                while filler.write(bytes(1_000_000)):
                    pass
            if created is uploads[0]:
                for refusal in (upload(client, b"x,y\n1,2"), send_edit(client, created["id"])):
                    assert refusal.status_code == 507 and "disk" in refusal.text and "try again" not in refusal.text
                assert client.get(f"/data/{created['id']}").status_code == 200
            assert send_delete(client, created).status_code == 204
        assert not any(dump_rows(database).values())
        (small_disk / "filler").unlink()
        assert upload(client, b"x,y\n1,2").status_code == 201


def test_a_process_that_dies_while_storing_leaves_no_partial_table(database):
    with create_client(database) as client:
        upload(client, b"x,y\n1,2")
    rows = dump_rows(database)
    script = f"""
import os, sqlalchemy
from app.config import Config
from app.runs.datasets import DatasetService
from app.runs.library import Library
from app.store.uploads import Store
from app.tables.reading import Choices
store = Store({database!r})
sqlalchemy.event.listen(store.database.engine, "commit", lambda _: os._exit(9))
content = "x,y\\n" + "".join(f"{{n / 7}},{{n / 9}}\\n" for n in range(100_000))
DatasetService(Library(store, Config(database_url="sqlite://"))).upload("name", content.encode(), Choices(), "token")
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 9
    assert dump_rows(database) == rows


def test_small_edits_of_a_large_table_are_cheap_to_store(database):
    def sum_stored_bytes():
        rows = dump_rows(database)
        return sum(row.size for row in [*rows["versions"], *rows["blocks"]])

    with create_client(database) as client:
        dataset = upload(client, create_random_csv(100_000)).json()["id"]
        initial_bytes = sum_stored_bytes()
        for _ in range(10):
            dataset = send_edit(client, dataset).json()["id"]
        assert sum_stored_bytes() < 1.05 * initial_bytes
    with create_client(database) as client:
        assert client.get(f"{API}/{dataset}").json()["row_count"] == 99_990
