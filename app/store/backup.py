"""Backup and restore. A backup is one SQLite file, whichever database it was taken from."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from app.store.database import Database, get_revision, upgrade_schema
from app.store.schema import METADATA

OWN_TABLES = {"uploads", "alembic_version", *METADATA.tables}  # of every format; a shared database may have others
BATCH_ROWS = 8  # a format 1 row holds a whole file
RESTORE_LOCK_TIMEOUT_SECONDS = 60.0


class BackupError(Exception):
    """The message names the file and the cause."""


def write_backup(database: Database, path: Path) -> None:
    """Write a consistent snapshot of `database`, in its current format. `path` is replaced only on success."""
    _require_distinct(database, path)
    with database.begin_snapshot() as source, TemporaryDirectory(dir=path.parent) as directory:
        if not get_revision(source):
            raise BackupError("the database is empty, so no backup was written. Check CHALKTRACE_DATABASE_URL.")
        temporary_path = Path(directory, "backup")
        engine = sa.create_engine(sa.URL.create("sqlite", database=str(temporary_path)), poolclass=sa.NullPool)
        with engine.begin() as target:
            _copy_contents(source, target)
        temporary_path.chmod(0o600)
        temporary_path.replace(path)


def restore_backup(database: Database, path: Path) -> Path | None:
    """Replace the contents of `database` with the backup at `path`, in one transaction.

    Return the file that holds the previous contents, or None if there were none.
    """
    _require_distinct(database, path)
    if not path.is_file() or not _is_intact(path):
        raise BackupError(f"{path} is missing, damaged or not a backup. Nothing was changed.")
    engine = sa.create_engine("sqlite://", creator=lambda: _open_read_only(path), poolclass=sa.NullPool)
    with engine.connect() as source:
        if not get_revision(source):
            raise BackupError(f"{path} is not a backup of Chalktrace. Nothing was changed.")
        previous_path = _save_previous_contents(database, path)
        with database.begin_write(RESTORE_LOCK_TIMEOUT_SECONDS) as target:
            _reflect_tables(target).drop_all(target)
            _copy_contents(source, target)
            upgrade_schema(target)
    return previous_path


def _save_previous_contents(database: Database, backup_path: Path) -> Path | None:
    suffix = f"before-restore-{datetime.now(UTC):%Y%m%dT%H%M%S%f}"
    if database.path and database.path.exists() and not _is_intact(database.path):
        damaged_path = Path(f"{database.path}.{suffix}")
        for ending in ("", "-wal", "-shm"):
            if (file := Path(f"{database.path}{ending}")).exists():
                file.rename(f"{damaged_path}{ending}")
        return damaged_path
    with database.engine.connect() as connection:
        if not get_revision(connection):
            return None
    previous_path = Path(f"{backup_path}.{suffix}")
    write_backup(database, previous_path)
    return previous_path


def _copy_contents(source: sa.Connection, target: sa.Connection) -> None:
    """Create the schema of `source` in the empty `target`, and copy every row."""
    upgrade_schema(target, str(get_revision(source)))
    source_tables = _reflect_tables(source).tables
    for table in _reflect_tables(target).tables.values():
        if table.name != "alembic_version":
            query = source_tables[table.name].select().execution_options(yield_per=BATCH_ROWS)
            for rows in source.execute(query).partitions():
                target.execute(table.insert(), [row._asdict() for row in rows])


def _reflect_tables(connection: sa.Connection) -> sa.MetaData:
    metadata = sa.MetaData()
    metadata.reflect(connection, only=lambda name, _: name in OWN_TABLES)
    return metadata


def _require_distinct(database: Database, path: Path) -> None:
    if database.path and database.path.resolve() == path.resolve():
        raise BackupError(f"{path} is the database itself. Name another file.")


def _open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _is_intact(path: Path) -> bool:
    try:
        with closing(_open_read_only(path)) as connection:
            return bool(connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)])
    except sqlite3.OperationalError:  # locked or unreadable, which says nothing about its content
        raise
    except sqlite3.DatabaseError:
        return False
