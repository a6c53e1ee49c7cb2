"""The `chalktrace` command."""

import argparse
import os
import sqlite3
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import uvicorn
from alembic.util import CommandError
from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError

from app.config import Config
from app.errors import Busy, StoreFull
from app.store.backup import BackupError, restore_backup, write_backup
from app.store.database import Database


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="chalktrace", description="Serve Chalktrace, a debugger for machine learning."
    )
    parser.add_argument("--host", help="the address to listen on (default 127.0.0.1)")
    parser.add_argument("--port", type=int, help="the port to listen on (default 8000)")
    parser.add_argument("--workers", type=int, help="how many processes serve requests (default 1)")
    parser.add_argument(
        "--lessons", metavar="DIR", help="a folder of your own lessons, to serve beside the built-in ones"
    )
    parser.add_argument("--open", action="store_true", help="open the gallery in a browser")
    commands = parser.add_subparsers(dest="command", title="commands (with none, it serves)")
    for name, description in (
        ("backup", "write every stored table to FILE; the server may be running"),
        ("restore", "replace every stored table with those in FILE"),
    ):
        commands.add_parser(name, help=description).add_argument("file", metavar="FILE", type=Path)
    options = vars(parser.parse_args())
    wants_browser = options.pop("open")
    command, backup_path = options.pop("command"), options.pop("file", None)
    # Each worker reads its settings from the environment.
    os.environ.update(
        {f"CHALKTRACE_{name.upper()}": str(value) for name, value in options.items() if value is not None}
    )
    # numpy reads this on import, so this module must not import it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or one large product would take every core from the class
    config = _load_config()
    with _open_database(config) as database:
        if command == "backup":
            write_backup(database, backup_path)
            print(f"Wrote {backup_path}")
        elif command == "restore":
            previous_path = restore_backup(database, backup_path)
            print(
                f"Restored {backup_path}" + (f"; the previous contents are in {previous_path}" if previous_path else "")
            )
        else:
            database.migrate()
    if not command:
        _run_server(config, wants_browser)


def _run_server(config: Config, wants_browser: bool) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(config.host, config.host)
    address = f"http://{f'[{host}]' if ':' in host else host}:{config.port}/"
    print(f"Chalktrace is at {config.public_url or address}", flush=True)
    if wants_browser:
        threading.Timer(1.5, webbrowser.open, [address]).start()
    # There is no access log, because an upload's address is its only key.
    uvicorn.run(
        "app.web.server:create_app",
        factory=True,
        host=config.host,
        port=config.port,
        workers=config.workers,
        access_log=False,
        timeout_keep_alive=75,
        log_level="warning",
    )


def _load_config() -> Config:
    try:
        return Config()
    except ValidationError as error:
        sys.exit("\n".join(f"chalktrace: {fault['loc'][0]}: {fault['msg']}" for fault in error.errors()))


@contextmanager
def _open_database(config: Config) -> Iterator[Database]:
    """Exit with a message, and no traceback, if the database or a backup file cannot be used."""
    try:
        with closing(Database(config.database_url)) as database:
            yield database
    except (BackupError, StoreFull, OSError) as error:
        sys.exit(f"chalktrace: {error}")
    except Busy:
        sys.exit("chalktrace: another program holds the database’s write lock. Nothing was changed.")
    except (SQLAlchemyError, sqlite3.Error, CommandError, ImportError) as error:
        sys.exit(f"chalktrace: the database cannot be opened (see CHALKTRACE_DATABASE_URL): {error}")
