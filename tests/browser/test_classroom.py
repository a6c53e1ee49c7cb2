"""Lessons at the projector, exports, and a network that fails."""

import httpx
import pytest
from playwright.sync_api import expect

from app.teaching.lessons import lesson_files
from tests.browser.driving import serving, settled
from tests.browser.test_look import LEGIBILITY, PROJECTOR, serious_findings
from tests.browser.test_player import at_step, drag, drop, headline, press


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
@pytest.mark.parametrize("name", lesson_files(None))
def test_a_clicker_goes_through_every_stop(open_page, site, name, size):
    (lesson,) = (each for each in httpx.get(f"{site}/api/v1/lessons").json() if each["name"] == name)
    page, faults, stops = open_page("about:blank", size), [], set()
    page.context.route(lambda url: not url.startswith(site), lambda route: route.abort())
    page.goto(f"{lesson['url']}?present=1")
    while True:
        settled(page)
        step = page.locator("#step").get_attribute("data-step")
        faults += [f"{step}: {fault}" for fault in page.evaluate(LEGIBILITY, PROJECTOR)]
        stops.add(step.partition(".")[0])
        if not page.locator("#next").get_attribute("href"):
            break
        press(page, "PageDown")
        page.wait_for_function("(step) => document.getElementById('step').dataset.step !== step", arg=step)
    assert faults == [] and len(stops) == len(lesson["stops"])


def test_an_answer_waits_for_its_click_and_one_can_explore_and_come_back(open_page):
    page = open_page("/lessons/classical-methods?stop=18")
    expect(page.locator(".ask")).to_contain_text("a fruit, a vegetable or a protein?")
    assert "Nuts, so" not in page.content() and serious_findings(page) == []
    press(page, "PageDown")
    expect(page.locator(".why")).to_contain_text("this model says Proteins")
    page.get_by_role("link", name="Explore").click()
    page.get_by_role("link", name="Watch").click()
    page.get_by_role("link", name="Back to the lesson").click()
    at_step(page, "18.2")


def test_a_line_can_be_dragged_within_a_lesson(open_page):
    page = open_page("/lessons/classical-methods?stop=8&present=1")
    expect(page.locator("#working")).to_contain_text("1 row wrong")
    drag(page, "#stage-plane-line-grip-0", -170, 0)
    page.wait_for_url("**/lessons/classical-methods?*my.weights*")
    headline(page).to_have_text("Find weights yourself")


def test_a_term_explains_itself(open_page):
    term = open_page("/explore/k-means?step=2").locator("dfn", has_text="centroid")
    term.focus()
    assert "the mean of its rows" in term.evaluate("(term) => getComputedStyle(term, '::after').content")


def test_a_cell_of_the_confusion_matrix_lights_its_rows(open_page):
    page = open_page("/explore/logistic-regression?dataset=moons&test_share=0.3&mode=evaluate&step=2")
    cell = page.locator("g[data-key^=cell-1-0]")
    cell.hover()
    expect(page.locator("path.lit[data-key^=row-]")).to_have_count(int(cell.locator("text").first.text_content()))
    page.goto(page.url.replace("step=2", "step=8"))
    drag(page, "#stage-leanings-threshold-grip", 200, 0)
    headline(page).to_contain_text("At 0.8")


def test_an_export_shows_its_progress_and_is_saved(open_page):
    page = open_page("/explore/k-means")
    press(page, "s")
    page.fill("[name=last]", "3")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Animated GIF").click()
    assert saved.value.suggested_filename == "k-means.gif" and saved.value.path().read_bytes().startswith(b"GIF89a")
    assert page.locator("progress").evaluate("(bar) => [bar.value, bar.max]") == [3, 3]


@pytest.mark.parametrize("notice", ["dropped", "busy"])
def test_play_waits_out_a_dropped_connection_or_a_busy_server(open_page, notice):
    page = open_page("about:blank", expect_refusal=True)
    refusal = {"status": 503, "headers": {"Retry-After": "1"}}
    page.route("**/explore/*room=*", lambda route: route.abort() if notice == "dropped" else route.fulfill(**refusal))
    page.goto("/explore/k-means")
    press(page, "Space")
    expect(page.locator("#notice")).to_contain_text(notice)
    page.unroute_all()
    at_step(page, "3")
    expect(page.locator("#notice")).to_be_empty()


def test_under_a_prefix_a_file_is_dropped_edited_and_played(browser, tmp_path):
    with serving(tmp_path, public_url="{address}/ml") as server, browser.new_page() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{server.address}/ml/")
        drop(page, "mine.csv", "a,b,kind\n1,2,p\n2,1,p\n8,9,q\n9,7,q\n")
        page.wait_for_url("**/ml/data/*")
        page.get_by_label("The column to predict").select_option("a")
        page.get_by_role("link", name="Undo").wait_for()
        page.get_by_role("link", name="k-means").click()
        settled(page)
        press(page, "ArrowRight", "s")
        at_step(page, "2")
        assert page.locator("#share-link").input_value().startswith(f"{server.address}/ml/explore/k-means?")
    assert [url for url in asked if not url.startswith(f"{server.address}/ml/")] == []
