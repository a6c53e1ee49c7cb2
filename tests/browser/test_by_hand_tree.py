"""Building a tree by hand."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled
from tests.browser.test_look import layout_faults
from tests.browser.test_player import drag, headline
from tests.teaching.test_decision_tree_by_doing import BY_HAND, LECTURE


def test_the_fruit_is_cut_dragged_and_uncut(open_page):
    page = open_page(BY_HAND)
    settled(page)
    page.click("#stage-buttons-ask-0")
    headline(page).to_have_text("With 1 cut, 44 of 92 rows are right")
    page.click("#stage-plane-box-3", position={"x": 40, "y": 20})
    expect(page.locator(".fact").first).to_contain_text("Length >")
    drag(page, "#stage-plane-cut-1", -55, 0)
    expect(page.locator(".fact").last).to_contain_text("Grapefruit")
    page.click("#stage-buttons-ask-1")
    headline(page).to_contain_text("With 2 cuts")
    page.click("#stage-buttons-undo")
    headline(page).to_contain_text("With 1 cut")


def test_a_question_tree_is_built_and_a_fruit_dropped_by_keyboard(open_page):
    page = open_page(f"{BY_HAND}&dataset=five-fruits")
    settled(page)
    page.press("#stage-buttons-ask-0", "Enter")
    page.press("#stage-tree-node2", "Enter")
    expect(page.locator(".fact").first).to_contain_text("Yellow is No")
    page.press("#stage-buttons-ask-3", "Enter")
    headline(page).to_contain_text("With 2 questions")
    page.press("#stage-buttons-drop-4", "Enter")
    headline(page).to_have_text("Your tree calls row 4 Apple")


@pytest.mark.parametrize(
    "given", ['my.tree=[[1,"Length",5.6],[2,"Length",3.7],[4,"Length",2.6]]', f"dataset=five-fruits&my.tree={LECTURE}"]
)
def test_it_is_legible_on_every_screen(open_page, given):
    assert not layout_faults(open_page, f"{BY_HAND}&{given}&my.drop=2", ["&step=1", "&step=2"])
