"""Editing a grid world with the mouse and the keyboard."""

import re

from playwright.sync_api import expect


def shows(page, grid):
    expect(page).to_have_url(re.compile(f"grid={re.escape(grid)}(&|$)"))


def test_a_world_is_walled_off_opened_and_rebuilt(open_page):
    page = open_page("/explore/q-learning?dataset=tiny-world&episodes=30&step=last")
    page.get_by_role("button", name="Row 1, column 2").click()
    expect(page.locator("h1")).to_have_text("The goal is cut off")
    shows(page, ".WG-S.P")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("has learned")
    for name in ("Add a row", "Goal: place", "Row 3, column 3"):
        page.get_by_role("button", name=name).press("Enter")
    shows(page, "...-S.P-..G")


def test_a_prediction_sets_out_from_the_cell_that_is_clicked(open_page):
    page = open_page("/explore/q-learning?dataset=maze&mode=predict")
    page.get_by_role("button", name="row 2, column 5").click()
    expect(page.locator("h1")).to_have_text("From (2, 5), the robot reaches the goal in 2 moves")
