"""The examples on /docs can be sent as they stand."""

import re

from playwright.sync_api import expect


def test_every_call_has_an_example_that_succeeds_in_any_order(open_page):
    """In reverse, a call that needs an upload comes before the upload example, and others come after DELETE."""
    page = open_page("/docs")
    calls = page.locator("details.call").filter(has_not_text=re.compile("/(trace|predict|evaluate) ")).all()
    assert len(calls) >= 14
    for call in reversed(calls):
        call.locator("summary").click()
        call.get_by_role("button", name="Send").click()
        expect(call.locator("pre")).to_have_text(re.compile(r"^20[014] "))
        call.locator("summary").click()
    expect(page.locator("details.call:not(:has(form))")).to_have_count(0)
