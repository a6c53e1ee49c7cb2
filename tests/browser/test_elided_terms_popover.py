"""A shortened sum opens in full, and a setting without effect says so."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_shortened_sum_opens_in_full_and_closes_with_the_step(open_page, size):
    page = open_page("/explore/logistic-regression?dataset=iris&max_epochs=0&step=1.1", size)
    assert page.locator(".terms mn").count() == 0
    page.get_by_role("button", name="Show every term of Mean").click()
    expect(page.locator(".terms mn")).to_have_count(150 + 1)
    assert page.locator(".terms").evaluate("popover => popover.scrollWidth <= popover.clientWidth")
    page.keyboard.press("Escape")
    expect(page.locator(".terms")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#step")).to_have_attribute("data-step", "1.2")
    assert "expand" not in page.url and page.locator(".terms mn").count() == 0


def test_long_sum_is_paged(open_page):
    page = open_page("/explore/logistic-regression?dataset=digits&max_epochs=0&step=2")
    page.get_by_role("button", name="Show every term of Loss").click()
    popover = page.locator(".terms")
    for button, position in (("Next →", 2), ("Last", 9), ("← Previous", 8), ("First", 1)):
        popover.get_by_role("button", name=button).click()
        expect(popover).to_contain_text(f"Page {position} of 9")


def test_descent_setting_under_the_formula_is_reported(open_page):
    page = open_page("/explore/linear-regression?dataset=houses&learning_rate=0.1")
    expect(page.locator("#settings .ignored")).to_contain_text("“Rate” has no effect here")
    expect(page.locator(".field.inactive [name=batch_size]")).to_have_count(1)
    page.select_option("[name=method]", "gradient-descent")
    expect(page.locator("#settings .ignored, .field.inactive [name=batch_size]")).to_have_count(0)
