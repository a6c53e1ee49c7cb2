"""The server does not depend on defaults that differ on Windows: the registry's media types and the text encoding."""

import os
import subprocess
import sys

from tests.support import ROOT

PROGRAM = """
import mimetypes
import warnings

warnings.filterwarnings("error", category=EncodingWarning, module=r"app\\.")
for extension in (".js", ".css", ".svg", ".woff2"):
    mimetypes.add_type("text/plain", extension)  # as the registry may

from fastapi.testclient import TestClient
from app.web.rendering import STATIC_FOLDER, STATIC_URL
from app.web.server import create_app

with TestClient(create_app(), base_url="http://localhost") as client:
    for url in ("/", "/lessons/classical-methods", "/glossary", "/explore/k-means/export?format=svg"):
        client.get(url).raise_for_status()
    for extension in (".js", ".css", ".svg", ".woff2"):
        path = next(STATIC_FOLDER.rglob("*" + extension)).relative_to(STATIC_FOLDER).as_posix()
        print(client.get(f"{STATIC_URL}/{path}").headers["content-type"].partition(";")[0])
"""


def test_static_media_types_and_file_encodings_are_explicit(tmp_path):
    environment = os.environ | {"CHALKTRACE_DATABASE_URL": f"sqlite:///{tmp_path / 'store.sqlite3'}"}
    command = [sys.executable, "-X", "warn_default_encoding", "-c", PROGRAM]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
    assert result.stdout.split() == ["text/javascript", "text/css", "image/svg+xml", "font/woff2"], result.stderr
