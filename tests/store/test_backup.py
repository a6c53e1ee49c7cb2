"""The backup and restore commands, as docs/operating.md prints them."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import httpx
import pytest

from tests.browser.driving import serving
from tests.store.helpers import API, create_client, dump_rows
from tests.store.test_migrations import FORMATS, load_json
from tests.support import ROOT, upload

MANUAL = (ROOT / "docs" / "operating.md").read_text(encoding="utf-8")
BACKUP, RESTORE = (re.search(rf"(?m)^chalktrace {command} \S+", MANUAL)[0] for command in ("backup", "restore"))
BACKUP_NAME = BACKUP.split()[-1]


def run_command(command, database, directory):
    environment = os.environ | {"CHALKTRACE_DATABASE_URL": database, "PYTHONPATH": str(ROOT)}
    arguments = [sys.executable, "-c", "from app.cli import main; main()", *shlex.split(command)[1:]]
    return subprocess.run(arguments, cwd=directory, env=environment, capture_output=True, text=True)


def test_a_live_backup_is_restored_after_a_crash(database, tmp_path):
    with serving(database) as server, httpx.Client(base_url=server.address) as client:
        saved = upload(client, b"x,y\n1,a\n2,b").json()
        rows = dump_rows(database)
        assert run_command(BACKUP, database, tmp_path).returncode == 0
        later = upload(client, b"x,y\n" + b"1.5,2.5\n" * 20_000).json()
        server.process.kill()
    assert not database.startswith("sqlite") or (tmp_path / "store.sqlite3-wal").stat().st_size
    result = run_command(RESTORE, database, tmp_path)
    assert result.returncode == 0 and dump_rows(database) == rows
    with create_client(database) as client:
        assert client.get(f"{API}/{saved['id']}/rows").json()["rows"] == [[1, "a"], [2, "b"]]
        assert client.get(f"{API}/{later['id']}").status_code == 404

    previous_contents = result.stdout.split()[-1]
    assert run_command(f"chalktrace restore {previous_contents}", database, tmp_path).returncode == 0
    assert {row.id for row in dump_rows(database)["versions"]} == {saved["id"], later["id"]}


def test_a_format_1_file_is_restored_into_an_empty_database(database, tmp_path):
    shutil.copy(FORMATS / "1.sqlite3", tmp_path / BACKUP_NAME)
    assert run_command(RESTORE, database, tmp_path).returncode == 0
    assert {row.id for row in dump_rows(database)["versions"]} == set(load_json("1.json"))


def test_a_damaged_sqlite_database_is_moved_aside(tmp_path):
    shutil.copy(FORMATS / "2.sqlite3", tmp_path / BACKUP_NAME)
    (tmp_path / "store.sqlite3").write_bytes(b"damaged" * 1000)
    database = f"sqlite:///{tmp_path / 'store.sqlite3'}"
    assert run_command(RESTORE, database, tmp_path).returncode == 0
    assert len(dump_rows(database)["versions"]) == len(load_json("2.json"))
    assert next(tmp_path.glob("store.sqlite3.before-restore-*[0-9]")).read_bytes() == b"damaged" * 1000


@pytest.mark.parametrize("length", [0, 20, 9000])
def test_a_truncated_backup_changes_nothing(database, tmp_path, length):
    with create_client(database) as client:
        upload(client, b"x,y\n1,2")
    rows = dump_rows(database)
    (tmp_path / BACKUP_NAME).write_bytes((FORMATS / "2.sqlite3").read_bytes()[:length])
    result = run_command(RESTORE, database, tmp_path)
    assert result.returncode == 1 and "Nothing was changed" in result.stderr and dump_rows(database) == rows


def test_a_failed_backup_keeps_the_previous_one(database, tmp_path):
    (tmp_path / BACKUP_NAME).write_bytes(b"previous")
    for url in (database, database + "/missing"):
        result = run_command(BACKUP, url, tmp_path)
        assert result.returncode == 1 and result.stderr.startswith("chalktrace: ")
        assert (tmp_path / BACKUP_NAME).read_bytes() == b"previous"


def test_the_compose_steps_set_every_required_variable_and_leave_the_public_url_unset():
    compose = (ROOT / "deploy" / "compose.yaml").read_text(encoding="utf-8")
    assert re.findall(r"\$\{(\w+):\?", compose) == re.findall(r"(?m)^echo (\w+)=\S+ >deploy/\.env$", MANUAL) != []
    assert "${PUBLIC_URL:-}" in compose
