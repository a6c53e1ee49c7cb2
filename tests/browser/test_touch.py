"""On a phone a swipe scrolls and changes nothing, and a deliberate drag edits."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled, wait_until, wait_until_idle
from tests.browser.gestures import PHONE, get_center, swipe
from tests.browser.test_player import at_step

DOT = '[data-columns] ~ g > path[data-key^="row-4"]:visible'
PAD_URL = "/explore/convolutional-network?mode=predict"
DRAGGABLES = [
    pytest.param("/explore/k-means?step=5.14", DOT, id="dot"),
    pytest.param("/explore/k-means?step=2", "#stage-plane-centroid-1", id="grip"),
    pytest.param(PAD_URL, "[data-paint]", id="pad"),
    pytest.param("/data/foods", DOT, id="dataset"),
    pytest.param("/data/draw", "#canvas", id="canvas"),
]
LIVE_GRIP = pytest.param("/lessons/classical-methods?stop=8", "#stage-plane-line-grip-0", id="lesson")
GRID_CELL = pytest.param("/explore/q-learning?dataset=maze", '[aria-label^="Row 2, column 5"]', id="cell")


def get_state(page):
    if page.locator("#step").count():
        settled(page)
        wait_until_idle(page)
    url, points = page.evaluate("[document.querySelector('#step')?.dataset.url ?? location.href, window.text?.value]")
    return sorted(re.split("[?&]", url)), points


@pytest.mark.parametrize(("url", "selector"), [*DRAGGABLES, LIVE_GRIP, GRID_CELL])
def test_a_scroll_swipe_changes_nothing(open_page, url, selector):
    page, posts = open_page(url, **PHONE | {"size": (390, 600)}), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    state, mark = get_state(page), page.locator(selector).first
    get_center(mark)
    assert swipe(mark, 20, 100 if page.evaluate("scrollY") else -100) != 0
    assert (get_state(page), posts) == (state, [])
    expect(page.locator("#notice")).to_be_empty()


@pytest.mark.parametrize(("dx", "dy", "hold"), [(0, 60, True), (-60, 10, False)], ids=["held", "sideways"])
@pytest.mark.parametrize(("url", "selector"), DRAGGABLES)
def test_a_deliberate_drag_edits_without_scrolling_and_can_be_undone(open_page, url, selector, dx, dy, hold):
    page = open_page(url, **PHONE)
    state = get_state(page)
    assert swipe(page.locator(selector).first, dx, dy, hold) == 0
    undo = page.locator("#notice").get_by_role("button", name="Undo")
    undo.wait_for()
    wait_until(lambda: get_state(page) != state, "the edit is shown")
    undo.tap()
    wait_until(lambda: get_state(page) == state, "the edit is undone")


def test_a_held_drag_moves_a_line_in_a_lesson(open_page):
    url, selector = LIVE_GRIP.values
    page = open_page(url, **PHONE)
    assert swipe(page.locator(selector), 0, -80, hold=True) == 0
    page.wait_for_url("**my.weights*")


def test_a_tap_activates_the_pad_and_a_tap_elsewhere_releases_it(open_page):
    page = open_page(PAD_URL, **PHONE | {"size": (390, 600)})
    state, pad = get_state(page), page.locator("[data-paint]")
    pad.tap()
    expect(page.locator("#notice")).to_contain_text("Now draw")
    assert get_state(page) == state
    assert swipe(pad, 0, -80) == 0
    expect(page.locator("#notice")).to_contain_text("A stroke was drawn.")
    state = get_state(page)
    page.locator("#story h1").tap()
    assert swipe(pad, 0, -80) != 0
    assert get_state(page) == state


def test_a_tap_on_a_grid_cell_says_what_it_did_and_can_be_undone(open_page):
    page = open_page("/explore/q-learning?dataset=tiny-world&episodes=30&step=9", **PHONE)
    state = get_state(page)
    page.get_by_role("button", name="Row 2, column 2").tap()
    expect(page.locator("#notice")).to_contain_text("Row 2, column 2 changed from floor to wall.")
    page.get_by_role("button", name="Undo").tap()
    assert get_state(page) == state
    at_step(page, "9")
