import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from app.config import Config
from app.web.server import create_app, quieten_collector

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    database = tmp_path_factory.mktemp("store") / "test.sqlite3"
    with TestClient(create_app(Config(database_url=f"sqlite:///{database}"))) as client:
        yield client


def pytest_collection_finish():
    quieten_collector()  # or it would keep walking thousands of collected tests


def pytest_terminal_summary(terminalreporter):
    reasons = {report.longrepr[2].removeprefix("Skipped: ") for report in terminalreporter.stats.get("skipped", [])}
    for reason in sorted(reasons):
        if "was not found" in reason:
            terminalreporter.write_sep("!", f"TESTS WERE SKIPPED: {reason}", red=True, bold=True)
