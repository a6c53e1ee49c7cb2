"""Connections, write transactions and migrations, on SQLite and PostgreSQL."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError

from app.config import MEGABYTE
from app.errors import DatabaseBusyError, StoreFull

LOCK_TIMEOUT_SECONDS = 3.0
MIGRATION_LOCK_TIMEOUT_SECONDS = 24 * 3600.0
ADVISORY_LOCK_KEY = int.from_bytes(b"chalk")
RESERVE_BYTES = 4 * MEGABYTE
DISK_FULL_MESSAGE = (
    "The disk that holds this server’s database is full or cannot be written, so nothing was changed. "
    "Whoever runs the server needs to free disk space."
)


class DiskFullError(StoreFull):
    def __init__(self) -> None:
        super().__init__(DISK_FULL_MESSAGE)


class Database:
    def __init__(self, url: str | sa.URL) -> None:
        url = sa.make_url(url)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = sa.create_engine(url, hide_parameters=True, pool_pre_ping=not self.is_sqlite)
        sa.event.listen(self.engine, "connect", _configure_sqlite if self.is_sqlite else _configure_postgresql)
        self.path = Path(url.database) if self.is_sqlite and url.database else None
        self._write_lock = Lock()

    def ping(self) -> None:
        with self.engine.connect() as connection:
            connection.execute(sa.select(1))

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def begin_snapshot(self) -> Iterator[sa.Connection]:
        """Open a transaction whose queries all see the same state. It does not block writers."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def begin_write(self, timeout_seconds: float | None = None) -> Iterator[sa.Connection]:
        """Open a transaction that excludes every other writer, in this process and in others.

        Writers queue on a thread lock before they take a connection, so they cannot exhaust the pool for readers.
        """
        timeout_seconds = timeout_seconds or LOCK_TIMEOUT_SECONDS
        if not self._write_lock.acquire(timeout=timeout_seconds):
            raise DatabaseBusyError
        try:
            with self.engine.begin() as connection:
                self._lock_database(connection, round(1000 * timeout_seconds))
                yield connection
        except sa.exc.OperationalError as error:
            if _get_error_code(error).startswith(("SQLITE_FULL", "SQLITE_IOERR", "53100")):
                raise DiskFullError from None
            if _get_error_code(error).startswith(("SQLITE_BUSY", "55P03")):
                raise DatabaseBusyError from None
            raise
        finally:
            self._write_lock.release()

    def _lock_database(self, connection: sa.Connection, timeout_milliseconds: int) -> None:
        if self.is_sqlite:
            with _use_busy_timeout(connection, timeout_milliseconds):
                connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {timeout_milliseconds}")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({ADVISORY_LOCK_KEY})")

    def migrate(self) -> None:
        """Upgrade to the current format in one transaction. Wait if another process is doing so."""
        with self.engine.connect() as connection:
            if get_revision(connection) == _get_scripts().get_current_head():
                return
        with self.begin_write(MIGRATION_LOCK_TIMEOUT_SECONDS) as connection:
            upgrade_schema(connection)

    def truncate_log(self) -> None:
        """Empty SQLite's write-ahead log, which holds copies of deleted pages. Do nothing while a reader needs it."""
        log_path = self.path and Path(f"{self.path}-wal")
        if log_path and log_path.exists() and log_path.stat().st_size:
            with self.engine.connect() as connection, _use_busy_timeout(connection, 0):
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def require_disk_space(self, byte_count: int) -> None:
        """Raise DiskFullError unless `byte_count` fits in both the SQLite file and its log, beside the reserve file."""
        self.create_reserve()
        if self.path and shutil.disk_usage(self.path.parent).free < 2 * byte_count + RESERVE_BYTES:
            raise DiskFullError

    def create_reserve(self) -> None:
        """Set disk space aside for deletions, or as much of it as there is. Call it in a write transaction."""
        if not self.has_reserve():
            with suppress(OSError):
                self._reserve_path.write_bytes(bytes(RESERVE_BYTES))

    def has_reserve(self) -> bool:
        with suppress(FileNotFoundError):
            return not self.path or self._reserve_path.stat().st_size == RESERVE_BYTES
        return False

    def release_reserve(self) -> None:
        """Free the reserve if the disk is nearly full, since deleting writes to the log. Call it in a transaction."""
        if self.path and shutil.disk_usage(self.path.parent).free < RESERVE_BYTES:
            self._reserve_path.unlink(missing_ok=True)

    @property
    def _reserve_path(self) -> Path:
        return Path(f"{self.path}-reserve")


def get_revision(connection: sa.Connection) -> str | None:
    """Return the stored format, or None for an empty database. Raise CommandError if this release does not know it."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in (script.revision for script in _get_scripts().walk_revisions()):
        raise CommandError(f"a newer Chalktrace wrote it, in format {revision}. It is untouched; upgrade to open it.")
    return revision


def upgrade_schema(connection: sa.Connection, revision: str = "head") -> None:
    get_revision(connection)
    config = _get_alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def _get_alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    return config


def _get_scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(_get_alembic_config())


def _get_error_code(error: sa.exc.DBAPIError) -> str:
    """Return SQLite's error name, or PostgreSQL's SQLSTATE."""
    return getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", None) or ""


@contextmanager
def _use_busy_timeout(connection: sa.Connection, milliseconds: int) -> Iterator[None]:
    previous = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {milliseconds}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {previous}")


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")  # readers never wait for a writer
    connection.execute("PRAGMA secure_delete = ON")  # deleted content is overwritten with zeros


def _configure_postgresql(connection: Any, _: object) -> None:
    connection.execute("SET TIME ZONE 'UTC'")  # SQLite, and so a backup, stores timestamps without a zone
    connection.commit()
