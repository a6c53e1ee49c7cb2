"""What people do in the player."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled, wait_until_idle
from tests.browser.gestures import set_latency
from tests.support import ROOT

IRIS_WITHOUT_HEADER = (ROOT / "app/tables/data/iris.csv").read_text().partition("\n")[2]


def at_step(page, path):
    expect(page.locator("[data-step]")).to_have_attribute("data-step", path)


def headline(page):
    return expect(page.locator("#story h1"))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def drag(page, selector, across, down):
    settled(page)
    box = page.locator(selector).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=3)
    page.mouse.up()


def drop(page, name, text):
    script = "([name, text]) => { const t = new DataTransfer(); t.items.add(new File([text], name)); return t; }"
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})


def test_a_teacher_steps_opens_a_detail_drags_and_shares(open_page):
    page = open_page("/", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="k-means", exact=True).click()
    settled(page)
    press(page, "PageDown", "PageDown", "ArrowDown")
    headline(page).to_have_text("Cheese joins cluster A")
    expect(page.locator(".line .result")).to_have_text(["= 0", "≈ 10.82", "≈ 12.04"])

    press(page, "ArrowUp", "PageUp")
    at_step(page, "2")
    drag(page, "#stage-plane-centroid-0", 76, -38)
    expect(page.locator(".fact").first).not_to_contain_text("(1, 1)")
    start = page.locator("[name=centroids]").input_value()
    assert re.fullmatch(r"\[\[(3|2\.\d|3\.\d),(2|1\.\d|2\.\d)\],\[7,10\],\[10,9\]\]", start)
    press(page, "PageDown", "ArrowDown", "ArrowRight")
    at_step(page, "3.2")
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#notice")).to_contain_text("Copied")
    other = open_page(page.evaluate("navigator.clipboard.readText()"))
    at_step(other, "3.2")
    assert other.locator("#working").inner_text() == page.locator("#working").inner_text()


def test_ten_quick_presses_go_ten_steps_on_a_slow_network(open_page):
    page = open_page("/explore/k-means?step=3.1")
    set_latency(page, 100)
    press(page, *["ArrowRight"] * 10)
    at_step(page, "3.11")


def test_the_address_holds_the_step_and_back_does_not_replay_them(open_page):
    page = open_page("/explore/k-means?dataset=foods")
    page.locator("[name=k]").fill("4")
    page.locator("[name=k]").press("Enter")
    expect(page.locator(".why")).to_contain_text("4 groups")
    press(page, "PageDown", "PageDown", "PageDown")
    page.wait_for_url(re.compile("k=4&step=4$"))
    page.go_back()
    expect(page.locator(".why")).to_contain_text("3 groups")
    expect(page.locator("[name=k]")).to_have_value("3")
    at_step(page, "1")


def test_home_end_next_change_and_the_timeline(open_page):
    page = open_page("/explore/k-means?step=5.1")
    press(page, "c")
    headline(page).to_have_text("Orange moves to cluster C")
    press(page, "End")
    at_step(page, "8")
    press(page, "Home")
    at_step(page, "1")
    box = page.locator("#scrub").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.44, box["y"] + 40)
    at_step(page, "4")


def test_play_runs_and_a_new_dataset_stops_it(open_page):
    page = open_page("about:blank")
    page.clock.install()
    page.goto("/explore/k-means")
    press(page, "Space")
    at_step(page, "3")
    page.locator(".run-name").click()
    page.get_by_role("link", name="Iris", exact=True).click()
    page.wait_for_url("**dataset=iris*")
    settled(page)
    page.clock.run_for(5000)
    wait_until_idle(page)
    at_step(page, "1")
    expect(page.locator("#play")).to_have_text("▶ Play", use_inner_text=True)


def test_a_clicker_goes_through_the_working_and_can_hold_results_back(open_page):
    page = open_page("/explore/k-means?step=4")
    press(page, "p")
    expect(page.locator("#settings")).to_be_hidden()
    for path in ("5.1", "5.14", "5"):
        press(page, "PageDown")
        at_step(page, path)
    press(page, "PageUp", "PageUp", "h", "PageDown")
    at_step(page, "5.14")
    expect(page.locator(".line .result").first).to_be_hidden()
    expect(page.locator("#stage-plane-spot-name")).to_have_text("Cheese")
    press(page, "PageDown")
    expect(page.locator(".line .result").first).to_be_visible()
    expect(page.locator("#stage-plane-spot-name")).to_have_text("Orange")
    press(page, "b")
    expect(page.locator("html")).to_have_class(re.compile("blank"))
    press(page, "b", "Escape")
    expect(page.locator("#settings")).to_be_visible()
    at_step(page, "5.14")


def test_pointing_at_a_row_lights_its_mark_and_a_number_its_centroid(open_page):
    page = open_page("/explore/k-means?step=5.14")
    settled(page)
    page.locator("#stage-table [data-key=row-3]").hover()
    expect(page.locator("#stage-plane path.lit")).to_have_attribute("data-key", "row-3")
    page.locator(".line").nth(1).focus()
    expect(page.locator("#stage-plane-centroid-1")).to_have_class("lit")


def test_what_moves_is_kept_so_that_it_glides(open_page):
    page = open_page("/explore/perceptron?step=5.3", reduced_motion="no-preference")
    settled(page)
    line = page.locator("#stage-plane-line").element_handle()
    line.evaluate("line => line.addEventListener('transitionrun', () => (window.glided = true))")
    press(page, "ArrowRight")
    at_step(page, "5.4")
    page.wait_for_function("() => window.glided")
    assert line.evaluate("line => line.isConnected")


def test_predicting_by_typing_dragging_and_nudging(open_page):
    page = open_page("/explore/decision-tree?dataset=foods&mode=predict")
    headline(page).to_have_text("Food type: Proteins")
    drag(page, "#stage-plane-spotlight", 0, -100)
    headline(page).to_have_text("Food type: Vegetables")
    page.locator("[name='row.Sweetness']").fill("40")
    press(page, "Enter")
    expect(page.locator(".why")).to_contain_text("outside the training data")
    page.locator("#stage-plane-spotlight").focus()
    press(page, "ArrowLeft")
    expect(page.locator("[name='row.Sweetness']")).not_to_have_value("40")
    press(page, "PageUp")
    headline(page).to_contain_text("Its Sweetness is")


def test_quick_nudges_add_up(open_page):
    page = open_page("/explore/k-means?step=2")
    settled(page)
    page.locator("#stage-plane-centroid-0").focus()
    press(page, *["ArrowRight"] * 5)
    expect(page.locator(".fact").first).to_contain_text(re.compile(r"\((2\.[5-9]|3), 1\)"))


def test_dragging_the_perceptrons_line_trains_again_from_there(open_page):
    page = open_page("/explore/perceptron?dataset=and&weights=[-1,1,1]&step=2")
    drag(page, "#stage-plane-line-grip-0", 25, 0)
    expect(page.locator("[name=weights]")).not_to_have_value("[-1,1,1]")
    weights = json.loads(page.locator("[name=weights]").input_value())
    assert weights == pytest.approx([-1, 1, 1], abs=0.3)
    expect(page.locator("#story h1")).to_have_text("Start from the given weights")


def test_a_bad_setting_is_explained_beside_what_was_typed_and_can_be_mended(open_page):
    page = open_page("/explore/k-means", expect_refusal=True)
    page.locator("[name=k]").fill("40")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("only 15 distinct points")
    expect(page.locator("[name=k]")).to_have_value("40")
    page.locator("[name=k]").fill("2")
    press(page, "Enter")
    expect(page.locator(".why")).to_contain_text("2 groups")
    press(page, "PageDown")
    at_step(page, "2")


def test_a_dropped_file_grows_a_tree(open_page):
    page = open_page("/")
    drop(page, "iris.data", IRIS_WITHOUT_HEADER)
    expect(page.locator("h1")).to_have_text("iris.data")
    page.get_by_role("link", name="Decision tree").click()
    settled(page)
    press(page, "ArrowRight")
    headline(page).to_have_text("Column 3 ≤ 2.45 is the best question")
    drop(page, "small.csv", "x,y\n1,a\n2,a\n4,b")
    headline(page).to_have_text("3 rows, described by x")


def test_it_works_without_a_script(open_page):
    page = open_page("/explore/decision-tree", java_script_enabled=False)
    page.get_by_role("link", name="Next →").click()
    at_step(page, "2.1")
    page.locator("[name=criterion]").select_option("gini")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("link", name="Next →").click()
    expect(page.locator(".where")).to_have_text("Root › Gini")


def test_the_api_page_sends_its_examples(open_page):
    page = open_page("/docs")
    call = page.locator("details", has_text="/perceptron/trace")
    call.locator("summary").click()
    call.get_by_role("button", name="Send").click()
    expect(call.locator("pre")).to_contain_text('"updates": 11')
