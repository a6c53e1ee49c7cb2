import os
import secrets

import pytest
import sqlalchemy as sa


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The URL of an empty one."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'store.sqlite3'}"
    if not (url := os.environ.get("CHALKTRACE_TEST_POSTGRES")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no PostgreSQL: run scripts/postgres scripts/test")
    engine, name = sa.create_engine(url, isolation_level="AUTOCOMMIT"), f"test_{secrets.token_hex(8)}"
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    engine.dispose()
    return engine.url.set(database=name).render_as_string(hide_password=False)
