import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import launch, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site")) as server:
        yield server.address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        if browser is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium was not found")
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser, site):
    """Opens pages, and afterwards fails the test if one logged an error or asked another host for anything."""
    contexts, faults = [], []

    def open_page(url, size=(1280, 720), expect_refusal=False, **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(
            browser.new_context(base_url=site, viewport=viewport, **{"reduced_motion": "reduce", **options})
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith(site) or faults.append(request.url))
        if not expect_refusal:
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
