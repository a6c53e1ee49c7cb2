"""Each file in formats/ was written by the release that introduced its format. Never write one again."""

import hashlib
import json
import shutil
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.util import CommandError

from app.store import codec
from app.store.database import Database, get_revision, upgrade_schema
from app.store.migrations.format_1.tables import load_built_in_table
from app.store.schema import METADATA
from tests.store.helpers import API, Browser, create_bearer_header, create_client, dump_rows
from tests.support import ROOT, upload

FORMATS = ROOT / "tests" / "store" / "formats"


def load_json(name):
    return json.loads((FORMATS / name).read_text(encoding="utf-8"))


def load_fixture(name, database, directory):
    """Fill `database` with the rows of the fixture `name`, in the fixture's own format."""
    engine = sa.create_engine(f"sqlite:///{shutil.copy(FORMATS / f'{name}.sqlite3', directory)}", poolclass=sa.NullPool)
    with engine.connect() as source, closing(Database(database)) as opened, opened.begin_write() as target:
        upgrade_schema(target, get_revision(source))
        metadata = sa.MetaData()
        metadata.reflect(source, only=lambda name, _: name != "alembic_version")
        for table in metadata.tables.values():
            if rows := [row._asdict() for row in source.execute(table.select())]:
                target.execute(sa.Table(table.name, sa.MetaData(), autoload_with=target).insert(), rows)


@pytest.mark.parametrize("name", sorted(path.stem for path in FORMATS.glob("*.sqlite3")))
def test_every_version_of_every_format_opens_whole(name, database, tmp_path):
    load_fixture(name, database, tmp_path)
    expected_tables = load_json(f"{name}.json")
    with create_client(database) as client:
        assert len(expected_tables) == len(dump_rows(database)["versions"])
        for dataset, expected in expected_tables.items():
            summary = client.get(f"{API}/{dataset}").json()
            actual = {field: summary[field] for field in ("name", "columns", "target")}
            actual["rows"] = client.get(f"{API}/{dataset}/rows").json()["rows"]
            actual["parent"] = client.app.state.library.get_version(dataset).parent
            assert actual == expected


def test_the_built_in_tables_that_format_1_edits_refer_to_are_unchanged():
    for dataset, expected_digest in load_json("1-built-in.digests.json").items():
        table = load_built_in_table(dataset)
        columns = [[column.name, column.kind, column.labels] for column in table.columns]
        content = json.dumps([table.target, columns, table.rows(0, table.row_count)])
        assert hashlib.sha256(content.encode()).hexdigest()[:16] == expected_digest, dataset


def test_format_1_owners_keep_their_tables_and_see_only_their_own_history(database, tmp_path):
    load_fixture("1-owners", database, tmp_path)
    ids = load_json("1-owners.ids.json")
    with create_client(database) as client:
        uploader, editor, single_editor = (Browser(client, letter) for letter in "abc")
        assert uploader.list_ids() == [ids["a edit"]]
        assert "private" in uploader.get(f"/data/{ids['a edit']}").text
        assert uploader.post(f"/data/{ids['a edit']}/reading", json={"sheet": "Staff"}).status_code == 200
        for browser, name, edit_count in ((editor, "b second", 2), (single_editor, "c edit", 1)):
            summary = browser.get(f"{API}/{ids[name]}")
            assert len(summary.json()["history"]) == edit_count
            assert "private" not in summary.text and "Staff" not in summary.text
            assert browser.post(f"/data/{ids[name]}/reading", json={"sheet": "Staff"}).status_code == 403

        assert uploader.post(f"/data/{ids['a edit']}/delete").status_code == 303
        client.delete(f"{API}/{ids['script upload']}", headers=create_bearer_header(ids["script token"]))
        surviving = [name for name, dataset in ids.items() if client.get(f"/data/{dataset}").status_code == 200]
        assert surviving == ["b edit", "b second", "c edit"]
        assert (editor.list_ids(), single_editor.list_ids()) == ([ids["b second"]], [ids["c edit"]])


def test_a_migration_that_fails_leaves_the_old_format_intact(database, tmp_path, monkeypatch):
    load_fixture("1", database, tmp_path)
    with closing(Database(database)) as opened:
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(codec, "_encode_header", lambda table: 1 / 0)
            opened.migrate()
        assert set(sa.inspect(opened.engine).get_table_names()) == {"alembic_version", "uploads"}
        opened.migrate()
    assert len(dump_rows(database)["versions"]) == len(load_json("1.json"))


def test_the_migrations_build_the_tables_that_the_code_expects(database):
    with closing(Database(database)) as opened:
        opened.migrate()
        with opened.engine.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), METADATA) == []


def test_a_database_from_a_newer_version_is_refused_untouched(database):
    with create_client(database) as client:
        upload(client, b"x,y\n1,2")
    rows = dump_rows(database)
    with closing(Database(database)) as opened:
        with opened.begin_write() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        with pytest.raises(CommandError, match="a newer Chalktrace wrote it, in format 9999"):
            opened.migrate()
        with opened.engine.connect() as connection:
            assert MigrationContext.configure(connection).get_current_revision() == "9999"
    assert dump_rows(database) == rows and rows["versions"]
