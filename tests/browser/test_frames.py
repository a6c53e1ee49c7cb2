"""The player inside another site's frame."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled
from tests.browser.test_editing import get_dataset, get_dot
from tests.browser.test_player import at_step


@pytest.fixture
def open_frame(browser, site, tmp_path):
    """Frame a page of `site`, on 127.0.0.1, in a page on localhost, which browsers treat as another site."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host, browser.new_context() as context:
        Thread(target=host.serve_forever, daemon=True).start()

        def open_frame(url):
            (tmp_path / "index.html").write_text(f'<iframe src="{site}{url}" width="1200" height="620"></iframe>')
            page = context.new_page()
            page.goto(f"http://localhost:{host.server_port}/")
            settled(page.frames[1])
            return page.frames[1]

        yield open_frame
        host.shutdown()


def drag_dot(frame, row):
    box, mouse = frame.locator(get_dot(row)).bounding_box(), frame.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 30, y + 30, steps=3)
    mouse.up()
    expect(frame.locator("#notice")).to_contain_text(f"Row {row + 1}:")


def test_a_table_edited_in_a_frame_can_be_undone_claimed_and_deleted(open_frame, site):
    url, versions = "/explore/k-means?step=5.14&embed=1", []
    frame = open_frame(url)
    expect(frame.get_by_role("link", name="Your tables")).to_be_hidden()
    for row in (1, 4):
        drag_dot(frame, row)
        versions.append(get_dataset(frame))
    frame.get_by_role("button", name="Undo").click()
    assert get_dataset(frame) == versions[0]
    at_step(frame, "5.14")
    assert frame.page.context.cookies() == []

    frame = open_frame(url)  # a later visit
    with frame.page.context.expect_page() as opened:
        frame.get_by_role("link", name="Your tables").click()
    page = opened.value
    page.locator(f'a[href$="{versions[0]}"]').click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete", exact=True).click()
    page.wait_for_url(f"{site}/data")
    assert page.request.get(f"{site}/data/{versions[0]}").status == 404


def test_an_embedded_lesson_explores_a_run_in_its_frame_and_a_table_in_a_new_tab(open_frame):
    frame = open_frame("/lessons/classical-methods?stop=18&click=2&embed=1")
    frame.get_by_role("link", name="Explore").click()
    frame.get_by_role("link", name="Back to the lesson").click()
    at_step(frame, "18.2")
    assert "embed=1" in frame.url
    frame = open_frame("/lessons/classical-methods?stop=1&embed=1")
    with frame.page.context.expect_page() as opened:
        frame.get_by_role("link", name="Explore").click()
    expect(opened.value.locator("h1")).to_have_text("Foods")
    at_step(frame, "1.1")
