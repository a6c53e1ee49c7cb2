"""The dataset page under double clicks, latency, Back and a dropped connection."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import hold_requests, set_latency
from tests.browser.test_player import headline


def open_foods(open_page, **options):
    return open_page("/data/foods", expect_refusal=True, **options)


def wait_for_saves(page):
    expect(page.locator("html")).not_to_have_class(re.compile("busy"))


def fetch_rows(page):
    wait_for_saves(page)
    return page.request.get(f"/api/v1/datasets/{page.url.rpartition('/')[2]}/rows").json()["rows"]


def list_removed_foods(page):
    original = page.request.get("/api/v1/datasets/foods/rows").json()["rows"]
    return {row[0] for row in original} - {row[0] for row in fetch_rows(page)}


def get_row(page, food):
    return page.locator("tr", has=page.locator(f'[value="{food}"]'))


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_deletes_one_row(open_page, is_slow):
    page = open_foods(open_page)
    set_latency(page, 700 if is_slow else 0)
    get_row(page, "Fish").get_by_role("button").click()
    if not is_slow:
        expect(get_row(page, "Fish")).to_have_count(0)  # the next row is now under the pointer
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert list_removed_foods(page) == {"Fish"}
    expect(page.locator("#notice")).to_contain_text("Deleted")
    page.locator("#notice").get_by_role("button", name="Undo").click()
    expect(get_row(page, "Fish")).to_have_count(1)


def test_queued_edits_reach_the_rows_that_were_on_screen(open_page):
    page = open_foods(open_page, size=(390, 844), has_touch=True)
    set_latency(page, 700)
    for food in ("Fish", "Bacon"):
        get_row(page, food).get_by_role("button").tap()
    cell = get_row(page, "Nuts").locator("[data-cell=Sweetness]")
    cell.fill("7")
    assert list_removed_foods(page) == {"Fish", "Bacon"}
    expect(cell).to_have_value("7")
    page.keyboard.press("Enter")
    assert [row[1] for row in fetch_rows(page) if row[0] == "Nuts"] == [7]


@pytest.mark.parametrize("latency", [0, 700])
def test_a_value_that_was_just_typed_is_in_the_download_and_in_the_run(open_page, latency):
    page = open_foods(open_page)
    set_latency(page, latency)
    page.get_by_label("Sweetness, row 1", exact=True).fill("77")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert ",77," in download.value.path().read_text(encoding="utf-8")
    page.get_by_label("Sweetness, row 2", exact=True).fill("88")
    page.get_by_role("link", name="k-means").click()
    headline(page).to_contain_text("15 rows")
    dataset = page.url.partition("dataset=")[2][:32]
    assert [row[1] for row in page.request.get(f"/api/v1/datasets/{dataset}/rows?limit=2").json()["rows"]] == [77, 88]
    page.go_back()
    rows = fetch_rows(page)
    expect(page.get_by_label("Sweetness, row 2", exact=True)).to_have_value(str(rows[1][1]))


def test_a_cell_shows_the_stored_value_after_back_and_after_a_failed_save(open_page):
    page = open_foods(open_page)
    cell = page.get_by_label("Sweetness, row 1", exact=True)
    original_value = cell.input_value()
    cell.fill("7,50")
    page.keyboard.press("Enter")
    expect(cell).to_have_value("7.5")
    page.go_back()
    expect(cell).to_have_value(original_value)

    page.context.set_offline(True)
    cell.fill("99")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("not saved")
    expect(cell).to_have_value(original_value)


def test_a_refused_value_stays_marked_and_cancels_a_pending_link(open_page):
    page = open_foods(open_page)
    set_latency(page, 700)
    cell = page.get_by_label("Sweetness, row 1", exact=True)
    cell.fill("many")
    page.get_by_role("link", name="k-means").click()
    expect(cell).to_have_attribute("aria-invalid", "true")
    cell.fill("4")
    page.keyboard.press("Enter")
    assert fetch_rows(page)[0][1] == 4
    expect(cell).not_to_have_attribute("aria-invalid", "true")


def test_your_tables_follows_undo_and_renames_and_deletes(open_page):
    page = open_foods(open_page)
    urls = []
    for food in ("Fish", "Bacon"):
        get_row(page, food).get_by_role("button").click()
        wait_for_saves(page)
        urls.append(page.url)
    page.get_by_role("link", name="Undo").click()
    expect(page).to_have_url(urls[0])
    page.goto("/data")
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill("Week 3")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Week 3").click()
    expect(page).to_have_url(urls[0])

    page.goto("/data")
    prompts = []
    page.on("dialog", lambda dialog: (prompts.append(dialog.message), dialog.accept()))
    page.get_by_role("button", name="Delete Week 3").dblclick()
    expect(page.locator(".own-tables")).to_have_count(0)
    expect(page.locator("h1")).to_have_text("Data")
    assert "“Week 3”? This removes your 2 edited versions" in prompts[0]
    assert [page.request.get(url).status for url in urls] == [404, 404]


def test_a_cell_changed_before_the_script_loads_is_saved(open_page):
    page = open_page("about:blank")
    with hold_requests(page, "**/js/dataset.js"):
        page.goto("/data/foods", wait_until="commit")
        page.get_by_label("Sweetness, row 1", exact=True).fill("77")
        page.keyboard.press("Tab")
    page.wait_for_url(re.compile(r"/data/\w{32}$"))
    assert fetch_rows(page)[0][1] == 77


def test_first_edits_in_two_tabs_have_the_same_owner(open_page):
    first_tab = open_foods(open_page)
    tabs = [first_tab, first_tab.context.new_page()]
    tabs[1].goto("/data/foods")
    for tab in tabs:
        set_latency(tab, 700)
    for tab in tabs:
        get_row(tab, "Fish").get_by_role("button").click()
    for tab in tabs:
        wait_for_saves(tab)
    first_tab.goto("/data")
    expect(first_tab.locator(".own-tables li")).to_have_count(2)


def test_delete_waits_for_a_typed_cell_and_back_does_not_show_the_deleted_table(open_page):
    page = open_foods(open_page)
    get_row(page, "Fish").get_by_role("button").click()
    wait_for_saves(page)
    prompts = []
    page.on("dialog", lambda dialog: (prompts.append(dialog.message), dialog.accept()))
    set_latency(page, 300)
    page.get_by_label("Sweetness, row 1", exact=True).fill("77")
    page.get_by_role("button", name="Delete", exact=True).click()
    page.wait_for_url(re.compile("/data$"))
    assert len(prompts) == 1 and "your 2 edited versions" in prompts[0]
    page.go_back()
    expect(page.locator("main")).to_contain_text("There is no such dataset")
