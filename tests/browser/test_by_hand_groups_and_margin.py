"""Grouping rows and drawing a street, with a real pointer."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled
from tests.browser.test_look import layout_faults
from tests.browser.test_player import drag, headline


def test_markers_are_dragged_and_a_row_is_clicked_into_another_group(open_page):
    page = open_page("/explore/k-means?mode=by-hand&dataset=foods&my.markers=[[10,4],[6,6],[3,9]]")
    drag(page, "#stage-plane-marker-1", -130, 130)
    headline(page).to_have_text("Your groups have a squared error of 90.4")
    settled(page)
    page.get_by_role("button", name="Move Orange to group B").click()
    headline(page).to_have_text("Your groups have a squared error of 107.1")
    page.get_by_role("link", name="Put the moved rows back").click()
    headline(page).to_have_text("Your groups have a squared error of 90.4")


def test_tilting_the_line_changes_the_streets_width(open_page):
    page = open_page("/explore/svm?mode=by-hand")
    headline(page).to_have_text("Your street is 1 wide")
    top = min(
        (f"#stage-plane-mine-grip-{each}" for each in (0, 1)), key=lambda each: page.locator(each).bounding_box()["y"]
    )
    drag(page, top, -30, 0)
    headline(page).to_have_text(re.compile(r"Your street is 0\.\d+ wide|Your street is 1\.\d+ wide"))


def test_a_centroid_is_chosen_and_placed_by_clicking(open_page):
    page = open_page("/explore/k-means?mode=your-turn")
    page.locator("#stage-plane-centroid-0").click()
    expect(page.locator(".feedback")).to_have_text("Right: A.")
    page.goto("/explore/k-means?mode=your-turn&marks=rr")
    settled(page)
    boxes = [page.locator(f'#stage-plane path[data-key="row-{row}"]').bounding_box() for row in (0, 1, 2, 3, 4, 13)]
    page.mouse.click(
        *(sum(box[at] + box[size] / 2 for box in boxes) / 6 for at, size in (("x", "width"), ("y", "height")))
    )
    expect(page.locator(".feedback")).to_contain_text("Right: Sweetness = 3.167")


@pytest.mark.parametrize("name", ["k-means", "svm"])
def test_both_steps_are_legible(open_page, name):
    assert not layout_faults(open_page, f"/explore/{name}?mode=by-hand", ["&step=1", "&step=2"])
