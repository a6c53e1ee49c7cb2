"""Fitting a line by dragging it, and choosing a robot's way by clicking."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled, wait_until_idle
from tests.browser.test_look import layout_faults
from tests.browser.test_player import drag, headline, press
from tests.support import numbers_in

BY_HAND = "/explore/linear-regression?mode=by-hand"


def test_dragging_and_nudging_the_handles_shrinks_the_squares(open_page):
    page = open_page(BY_HAND)
    scores = [page.locator("#story h1").inner_text()]
    for move in (
        lambda: drag(page, "#stage-plane-handle-0", 0, 90),
        lambda: drag(page, "#stage-plane-handle-1", 0, -60),
        lambda: page.locator("#stage-plane-handle-1").press("ArrowUp"),
    ):
        move()
        headline(page).not_to_have_text(scores[-1])
        wait_until_idle(page)
        scores.append(page.locator("#story h1").inner_text())
    errors = [numbers_in(score)[0] for score in scores]
    assert errors == sorted(errors, reverse=True)
    assert float(page.locator("[name='my.slope']").input_value()) > 200
    press(page, "PageDown")
    headline(page).to_contain_text("the least")


@pytest.mark.parametrize("dataset", ["houses", "crime"])
def test_a_line_by_hand_is_legible(open_page, dataset):
    assert layout_faults(open_page, f"{BY_HAND}&dataset={dataset}", ["&step=1", "&step=2"]) == []


def test_the_best_action_is_chosen_by_clicking_it(open_page):
    page = open_page("/explore/q-learning?mode=your-turn&marks=rrrrrrrr")
    settled(page)
    values = numbers_in(page.locator(".fact").first.inner_text())
    page.locator(f"#stage [data-key='way-{values.index(max(values))}']").click()
    expect(page.locator("#story")).to_contain_text("Right:")
