"""The test helpers' waits fail instead of returning early."""

import pytest
from playwright.sync_api import Error

from tests.browser.driving import serving, settled, wait_until


def test_wait_until_raises_on_timeout():
    with pytest.raises(TimeoutError, match="waiting until it is true"):
        wait_until(lambda: False, "it is true", timeout_seconds=0)


def test_serving_raises_if_the_server_exits(tmp_path):
    with pytest.raises(ChildProcessError, match="exited with code 2"), serving(tmp_path, "--no-such-option"):
        pass


def test_settled_raises_if_the_step_is_never_drawn_for_the_viewport(open_page):
    page = open_page("/explore/k-means")
    settled(page)
    page.locator("#step").evaluate("(step) => (step.dataset.room = '')")
    with pytest.raises(Error, match="Timed out"):
        settled(page, timeout_seconds=0.1)
