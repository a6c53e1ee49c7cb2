"""Servers, browsers and database contents for the storage tests."""

from contextlib import closing

from fastapi.testclient import TestClient

from app.config import Config
from app.store.database import Database
from app.store.schema import METADATA
from app.web.server import create_app

API = "/api/v1/datasets"
DELETE_FIRST_ROW = {"action": "delete-row", "row": 0}


def create_client(database, **options):
    return TestClient(create_app(Config(database_url=database, **options)))


def dump_rows(database):
    """Return every stored row, by table name."""
    with closing(Database(database)) as opened, opened.engine.connect() as connection:
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in METADATA.tables.items()
        }


def create_bearer_header(token):
    return {"Authorization": f"Bearer {token}"}


class Browser:
    """Sends requests through `client` with the owner cookie `letter * 32`."""

    def __init__(self, client, letter):
        self.client = client
        self.token = letter * 32

    def request(self, method, url, headers=None, **options):
        response = self.client.request(
            method, url, headers={"Cookie": f"owner={self.token}", **(headers or {})}, follow_redirects=False, **options
        )
        self.client.cookies.clear()
        return response

    def get(self, url):
        return self.request("GET", url)

    def post(self, url, **options):
        return self.request("POST", url, {"Accept": "application/json"}, **options)

    def create_version(self, url, **options):
        return self.post(url, **options).raise_for_status().json()["url"].rpartition("/")[2]

    def upload(self, content, name="table.csv"):
        return self.create_version("/data", files={"file": (name, content)})

    def edit(self, dataset, edit=DELETE_FIRST_ROW):
        return self.create_version(f"/data/{dataset}/edit", json=edit)

    def list_ids(self):
        return [family.id for family in self.client.app.state.library.store.list_families(self.token, limit=100)]
