"""Bringing, correcting, repairing, drawing and deleting a table."""

import re

from playwright.sync_api import expect

from tests.browser.test_player import drag, headline, press


def test_a_chosen_file_is_corrected_remembered_and_deleted_with_its_versions(open_page):
    page = open_page("/", expect_refusal=True)
    page.locator("[type=file]").set_input_files(
        {"name": "marks.csv", "mimeType": "text/csv", "buffer": b"room;hours;mark\n7;1,5;4\n9;;6\n7;3;9"}
    )
    expect(page.locator(".question")).to_contain_text("Is “mark” the column to predict?")
    page.wait_for_load_state()
    original = page.url
    page.get_by_label("Kind of room").select_option("ordinal")
    page.get_by_label("Lowest first").fill("9\n7")
    page.get_by_role("button", name="Fill with the median").click()
    expect(page.get_by_label("hours, row 2")).to_have_value("2.25")
    expect(page.locator(".notes")).to_contain_text("runs 9 and 7")
    page.get_by_label("Kind of hours").select_option("whole")
    expect(page.locator("#notice")).to_contain_text("has fractions")
    expect(page.get_by_label("Kind of hours")).to_have_value("real")
    page.get_by_label("Decimal mark").select_option(".")
    expect(page.locator(".notes")).not_to_contain_text("decimal commas")
    newest = page.url

    stranger = open_page("/data")
    expect(stranger.get_by_role("link", name="marks.csv")).to_have_count(0)
    stranger.goto(newest)
    expect(stranger.get_by_role("button", name="Delete", exact=True)).to_have_count(0)
    assert stranger.request.post(f"{newest}/delete").status == 403

    page.goto("/")
    page.get_by_role("link", name="marks.csv").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete", exact=True).click()
    page.wait_for_url(re.compile("/data$"))
    assert [page.request.get(url).status for url in (original, newest)] == [404, 404]


def test_the_fruit_outliers_are_repaired_by_button_by_typing_and_by_dragging(open_page):
    page = open_page("/data/fruit-raw", size=(1280, 1000))
    flagged = page.locator(".outliers li")
    page.locator("tr[data-key=row-7]").hover()
    expect(page.locator(".roomy path.lit")).to_have_attribute("data-key", "row-7")
    flagged.first.get_by_role("button", name="Repair").click()
    expect(page.get_by_label("Length, row 8", exact=True)).to_have_value("7.81")
    flagged.get_by_role("link", name="Show").click()
    for column, value in (("Length", "2,3"), ("Width", "2.2")):
        page.get_by_label(f"{column}, row 32").fill(value)
        press(page, "Enter")
    expect(flagged).to_have_count(0)
    for _ in range(2):
        edits = page.locator(".notes li").count()
        page.get_by_role("link", name="Undo").click()
        expect(page.locator(".notes li")).to_have_count(edits - 1)
    expect(page.get_by_label("Length, row 32")).to_have_value("0.23")
    drag(page, ".roomy path[data-key=row-31]", 115, -160)
    expect(flagged).to_have_count(0)


def test_points_are_drawn_and_learned_from(open_page):
    page = open_page("/data/draw")
    box = page.locator("#canvas").bounding_box()
    for letter, height in (("A", 80), ("B", 300)):
        page.get_by_label(letter, exact=True).check()
        page.mouse.move(box["x"] + 150, box["y"] + height)
        page.mouse.down()
        page.mouse.move(box["x"] + 240, box["y"] + height, steps=3)
        page.mouse.up()
    page.get_by_role("button", name="Take back").click()
    expect(page.locator(".roomy [data-columns] path")).to_have_count(7)
    page.get_by_role("button", name="Use these points").click()
    page.get_by_role("link", name="Decision tree").click()
    expect(page.locator(".fact").nth(1)).to_contain_text("4 A, 3 B")


def test_pasted_cells_become_a_table(open_page):
    page = open_page("/data")
    page.locator("#text").fill("Hours\tResult\n2\tFail\n7\tPass ✓")
    page.get_by_role("button", name="Use this table").click()
    expect(page.get_by_label("Result, row 2")).to_have_value("Pass ✓")


def test_editing_in_the_player_runs_again_at_once_and_can_be_undone(open_page):
    page = open_page("/explore/k-means?step=8")
    error = page.locator(".line .result").first
    drag(page, "#stage-plane path[data-key=row-0]", 40, -20)
    expect(error).not_to_have_text("= 90.4")
    headline(page).to_contain_text("3 clusters")
    page.locator("#stage-table [data-key=row-14]").click()
    page.get_by_role("button", name="Delete the row").click()
    expect(page.locator("#stage-table")).not_to_contain_text("Banana")
    page.get_by_role("link", name="Undo edit").click()
    expect(page.locator("#stage-table")).to_contain_text("Banana")
    headline(page).to_contain_text("3 clusters")


def test_dragging_the_threshold_and_a_row_that_is_no_support_vector(open_page):
    page = open_page("/explore/logistic-regression?step=last")
    drag(page, "#stage-plane-threshold-grip", 0, -120)
    expect(page.locator("[name=threshold]")).to_have_value(re.compile(r"0\.[78]"))
    page.goto("/explore/svm?step=last")
    drag(page, "#stage [data-grip][data-key=row-0]", -15, 15)
    expect(page.locator("[name=moved]")).not_to_have_value("")
    expect(page.locator("#working")).to_contain_text("(−3, 2, 2)")
