"""Row edits in the player reach the row that was on screen, and Undo keeps the step."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled, wait_until_idle
from tests.browser.gestures import get_center, hold_requests, set_latency
from tests.browser.test_player import at_step, drag, press

URL = "/explore/k-means?dataset=foods&step=5.14"


def get_dot(row):
    return f'#stage-plane path[data-key="row-{row}"]'


def get_dataset(page):
    wait_until_idle(page)
    return parse_qs(urlsplit(page.locator("#step").get_attribute("data-url")).query)["dataset"][0]


def get_rows(page):
    """Return the rows of the table on screen, by name."""
    dataset = get_dataset(page)
    return {row[0]: row for row in page.request.get(f"/api/v1/datasets/{dataset}/rows").json()["rows"]}


def open_editor(page, row):
    settled(page)
    page.locator(f"#stage-table [data-key=row-{row}]").click()
    return page.locator("#row-editor input").first.input_value()


def get_changed_names(before, after):
    return {name for name in before if before[name] != after.get(name)}


@pytest.mark.parametrize("latency", [0, 700])
def test_a_double_click_on_delete_deletes_one_row(open_page, latency):
    page = open_page(URL)
    before, name = get_rows(page), open_editor(page, 3)
    set_latency(page, latency)
    page.get_by_role("button", name="Delete the row").dblclick()
    expect(page.locator("#row-editor")).to_be_hidden()
    assert get_changed_names(before, get_rows(page)) == {name}


def test_the_second_click_of_a_double_click_does_not_press_a_button_that_has_just_appeared(open_page):
    page = open_page(URL)
    before = get_rows(page)
    open_editor(page, 3)
    button = page.get_by_role("button", name="Delete the row")
    position = get_center(button)
    button.evaluate("(button) => (button.style.visibility = 'hidden')")
    page.mouse.click(*position)
    page.locator("[value=delete-row]").evaluate("(button) => (button.style.visibility = '')")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert get_rows(page) == before


@pytest.mark.parametrize("dragged_row", [1, 2, 4])
def test_a_drag_queued_behind_a_deletion_moves_the_row_that_was_seen(open_page, dragged_row):
    page = open_page(URL, expect_refusal=dragged_row == 2)
    before, deleted_name = get_rows(page), open_editor(page, 2)
    with hold_requests(page, "**/edit?*"):
        page.get_by_role("button", name="Delete the row").click()
        press(page, "Escape")
        drag(page, get_dot(dragged_row), 40, 40)
    after = get_rows(page)
    assert get_changed_names(before, after) == {deleted_name, [*before][dragged_row]}
    assert before.keys() - after.keys() == {deleted_name}
    expect(page.locator("#notice")).to_contain_text("already been deleted" if dragged_row == 2 else "Undo")


def test_an_editor_opened_during_a_deletion_stays_open_and_deletes_its_own_row(open_page):
    page = open_page(URL)
    before, first_name = get_rows(page), open_editor(page, 2)
    with hold_requests(page, "**/edit?*"):
        page.get_by_role("button", name="Delete the row").click()
        press(page, "Escape")
        page.locator("#stage-table [data-key=row-5]").click()
        expect(page.locator("#row-editor input").first).to_have_value([*before][5])
    wait_until_idle(page)
    page.get_by_role("button", name="Delete the row").click()
    assert get_changed_names(before, get_rows(page)) == {first_name, [*before][5]}


def test_an_edit_queued_behind_a_new_split_moves_the_row_that_was_seen(open_page):
    page = open_page("/explore/k-nearest-neighbours?dataset=foods&mode=predict")
    before = get_rows(page)
    with hold_requests(page, "**/explore/*test_share=*"):
        page.get_by_role("button", name="More settings").click()
        page.locator("[name=test_share]").fill("0.5")
        press(page, "Enter", "Escape")
        drag(page, get_dot(14), 40, 40)
    assert get_changed_names(before, get_rows(page)) == {[*before][14]}


def test_scrubbing_does_not_cancel_a_queued_edit(open_page):
    page = open_page(URL)
    before = get_rows(page)
    with hold_requests(page, "**/edit?*"):
        drag(page, get_dot(1), 40, 40)
        drag(page, get_dot(4), 40, 40)
        page.locator("#scrub").fill("3")
    assert get_changed_names(before, get_rows(page)) == {[*before][1], [*before][4]}
    at_step(page, "3")


@pytest.mark.parametrize("selector", ["#notice button", "#undo"])
def test_undo_keeps_the_step(open_page, selector):
    page = open_page(URL)
    before = get_rows(page)
    drag(page, get_dot(4), 10, 10)
    expect(page.locator("#notice")).to_contain_text("Row 5: Sweetness from 4 to")
    press(page, "ArrowLeft")
    at_step(page, "5.13")
    page.locator(selector).click()
    assert get_rows(page) == before
    at_step(page, "5.13")


def test_undo_returns_to_a_step_that_the_edit_removed(open_page):
    page = open_page("/explore/k-means?dataset=foods&step=3.15")
    open_editor(page, 14)
    page.get_by_role("button", name="Delete the row").click()
    expect(page.locator("#step")).not_to_have_attribute("data-step", "3.15")
    page.locator("#notice button").click()
    at_step(page, "3.15")


def test_undo_makes_your_tables_reopen_the_earlier_version(open_page):
    page, versions = open_page(URL), []
    for row in (1, 4):
        drag(page, get_dot(row), 30, 30)
        versions.append(get_dataset(page))
    page.locator("#undo").dblclick()
    assert get_dataset(page) == versions[0]
    page.goto("/data")
    assert [page.locator(f'a[href$="{version}"]').count() for version in versions] == [1, 0]


def test_a_later_change_withdraws_undo(open_page):
    page = open_page("/explore/k-means?step=2")
    drag(page, "#stage-plane-centroid-0", 40, -40)
    expect(page.locator("#notice")).to_contain_text("Centroid A was moved.")
    page.locator("[name=k]").fill("4")
    press(page, "Enter")
    wait_until_idle(page)
    assert page.locator("#notice").text_content() == ""


def test_a_second_centroid_drag_keeps_the_first(open_page):
    page = open_page("/explore/k-means?step=2")
    settled(page)
    with hold_requests(page, "**/explore/*centroids=*"):
        drag(page, "#stage-plane-centroid-0", 40, -40)
        drag(page, "#stage-plane-centroid-1", -40, 40)
    wait_until_idle(page)
    centroids = page.locator("[name=centroids]").input_value()
    assert ["[1,1]" in centroids, "[7,10]" in centroids, "[10,9]" in centroids] == [False, False, True]
