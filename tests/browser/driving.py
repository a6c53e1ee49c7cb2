"""A real server and a real browser, for the browser tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
TIMEOUT_SECONDS = 60
RENDER_SCRIPT = (Path(__file__).parent / "wait_until_rendered.js").read_text(encoding="utf-8")


def wait_until(predicate, description, timeout_seconds=TIMEOUT_SECONDS):
    """Poll `predicate` and return its first truthy result. Raise TimeoutError after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := predicate()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Timed out after {timeout_seconds} s waiting until {description}")
        time.sleep(0.02)
    return result


def find_chromium(playwright):
    """The headless shell comes first, as it opens a page in half the time."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    own = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, names)), own if Path(own).exists() else None)


def launch(playwright):
    path = find_chromium(playwright)
    return path and playwright.chromium.launch(executable_path=path, args=QUIET)


def is_healthy(process, client, address):
    """Return whether the server answers. Raise ChildProcessError if `process` has exited."""
    if process.poll() is not None:
        raise ChildProcessError(f"The server for {address} exited with code {process.returncode}")
    try:
        return client.get(f"{address}/healthz").raise_for_status().is_success
    except httpx.TransportError:
        return False


@contextmanager
def serving(database, *options, **settings):
    """`database` is a URL, or a folder for an SQLite file."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    settings["database_url"] = database if "://" in str(database) else f"sqlite:///{Path(database) / 'site.sqlite3'}"
    environment = os.environ | {
        f"CHALKTRACE_{name.upper()}": text.format(address=address) for name, text in settings.items()
    }
    command = [sys.executable, "-c", "from app.cli import main; main()", "--port", str(port), *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process, httpx.Client() as client:
        try:
            wait_until(lambda: is_healthy(process, client, address), f"the server at {address} answers")
            yield SimpleNamespace(address=address, process=process)
        finally:
            process.terminate()


def settled(page, step_url=None, timeout_seconds=TIMEOUT_SECONDS):
    """Go to `step_url`, if given, and wait until the page is drawn for its viewport. Raise after `timeout_seconds`."""
    page.evaluate(RENDER_SCRIPT, [step_url, timeout_seconds])


def wait_until_idle(page):
    """Wait until the player has run every action queued so far. Raise after TIMEOUT_SECONDS."""
    page.evaluate(
        """(timeoutSeconds) => new Promise(async (resolve, reject) => {
            setTimeout(reject, timeoutSeconds * 1000, new Error("Timed out waiting for the player's queue"));
            const steps = await import(new URL("steps.js", document.querySelector('script[src$="player.js"]').src));
            resolve(await steps.waitForActions());
        })""",
        TIMEOUT_SECONDS,
    )


if __name__ == "__main__":  # scripts/test asks whether it must install a browser
    with sync_playwright() as playwright:
        sys.exit(not find_chromium(playwright))
