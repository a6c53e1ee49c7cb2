"""Input survives late responses, reloads and changes of mode, and the keys go where they are meant."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled, wait_until, wait_until_idle
from tests.browser.gestures import hold_requests
from tests.browser.test_paint import DIGITS, clear, draw, reads
from tests.browser.test_paint import URL as PAD_URL
from tests.browser.test_player import at_step, drag, press

RUN_REQUESTS = "**/explore/*room=*"


def get_parameters(page):
    wait_until_idle(page)
    return parse_qs(urlsplit(page.url).query)


def get_checked_features(page):
    return page.locator("[name=features]:checked").evaluate_all("(boxes) => boxes.map((box) => box.value)")


def release_run(page, routes):
    """Continue the held requests until the player has shown one more run."""
    page.evaluate("() => { window.isShown = false; addEventListener('run-shown', () => (window.isShown = true)) }")
    wait_until(lambda: (routes and routes.pop(0).continue_()) or page.evaluate("isShown"), "a run is shown")


def test_features_unticked_during_slow_responses_stay_unticked(open_page):
    page = open_page("/explore/logistic-regression?dataset=penguins&target=sex")
    settled(page)
    page.get_by_role("button", name="More settings").click()
    features = get_checked_features(page)
    with hold_requests(page, RUN_REQUESTS) as routes:
        for index, name in enumerate(features[:5]):
            page.locator(f"[name=features][value={name}]").click()
            if index % 2:
                release_run(page, routes)
            assert get_checked_features(page) == features[index + 1 :]
    assert get_parameters(page)["features"] == get_checked_features(page) == features[5:]


def test_the_last_feature_cannot_be_unticked(open_page):
    page = open_page("/explore/k-means?dataset=iris&features=Petal length")
    page.get_by_role("button", name="More settings").click()
    page.locator("[name=features]:checked").click()
    expect(page.locator("#notice")).to_contain_text("Features: at least one")
    assert get_parameters(page)["features"] == get_checked_features(page) == ["Petal length"]


def test_a_late_response_keeps_a_menu_and_a_half_typed_field(open_page):
    page = open_page("/explore/k-means?dataset=iris")
    settled(page)
    with hold_requests(page, RUN_REQUESTS) as routes:
        page.locator("[name=k]").fill("4")
        press(page, "Enter")
        page.locator("[name=across]").select_option("Sepal length")
        page.locator("[name=k]").fill("1")
        release_run(page, routes)
        assert page.locator("[name=across]").input_value() == "Sepal length"
        press(page, "2", "Enter")
    assert get_parameters(page).items() >= {"k": ["12"], "across": ["Sepal length"]}.items()


def test_input_made_before_the_script_loads_is_applied(open_page):
    page = open_page("about:blank")
    with hold_requests(page, "**/js/settings.js"):
        page.goto("/explore/k-means?dataset=iris", wait_until="commit")
        page.locator("[name=across]").select_option("Sepal length")
        page.locator("[name=k]").fill("1")
    page.wait_for_url("**across=Sepal*")
    press(page, "2", "Enter")
    assert get_parameters(page)["k"] == ["12"]


def test_a_link_clicked_straight_after_typing_takes_the_value(open_page):
    page = open_page("/explore/k-means?dataset=foods")
    settled(page)
    page.locator("[name=k]").fill("4")
    with hold_requests(page, RUN_REQUESTS):
        page.get_by_role("link", name="Predict").click()
    page.wait_for_url("**mode=predict*")
    assert get_parameters(page)["k"] == ["4"]


@pytest.mark.parametrize("key", ["Enter", "Escape"])
def test_a_setting_hands_the_arrow_keys_back(open_page, key):
    page = open_page("/explore/k-means?dataset=foods")
    page.locator("[name=k]").fill("4")
    press(page, key, "ArrowRight", "ArrowRight", "ArrowDown")
    at_step(page, "3.1")
    assert get_parameters(page)["k"] == ["4"]


def test_escape_releases_a_nudged_centroid_and_a_drop_a_dragged_one(open_page):
    page = open_page("/explore/k-means?step=2")
    settled(page)
    page.locator("#stage-plane-centroid-0").focus()
    press(page, "ArrowRight", "Escape", "ArrowRight")
    at_step(page, "3")
    press(page, "ArrowLeft")
    at_step(page, "2")
    drag(page, "#stage-plane-centroid-0", 30, -30)
    press(page, "ArrowRight")
    at_step(page, "3")


def test_an_edited_maze_goes_to_the_next_algorithm(open_page):
    page = open_page("/explore/q-learning?dataset=tiny-world&episodes=30")
    page.get_by_role("button", name="Row 2, column 2").click()
    page.locator(".run-name").click()
    page.get_by_role("link", name="Policy gradient").click()
    page.wait_for_url("**/policy-gradient?*")
    expect(page.get_by_role("button", name="Row 2, column 2: wall")).to_be_visible()


def test_a_drawing_survives_a_reload_a_change_of_mode_and_back(open_page):
    page = open_page(PAD_URL)
    clear(page)
    draw(page, DIGITS[7])
    reads(page, 7)
    page.reload()
    reads(page, 7)
    page.get_by_role("link", name="Watch").click()
    page.wait_for_url(lambda url: "mode=" not in url)
    page.go_back()
    reads(page, 7)
    page.go_forward()
    page.get_by_role("link", name="Predict").click()
    reads(page, 7)


def test_drawn_points_survive_a_reload_and_back(open_page):
    page = open_page("/data/draw")
    drag(page, "#canvas", 90, 90)
    points, dots = page.locator("#text").input_value(), page.locator("[data-columns]:visible path")
    assert points.count(",A") == 4
    page.reload()
    expect(page.locator("#text")).to_have_value(points)
    page.get_by_role("button", name="Use these points").click()
    expect(page.locator("h1")).to_have_text("Drawn points")
    page.go_back()
    expect(page.locator("#text")).to_have_value(points)
    expect(dots).to_have_count(4)
    page.get_by_role("button", name="Clear").click()
    expect(dots).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(dots).to_have_count(4)


def open_fullscreen_lesson(open_page, query):
    page = open_page(f"/lessons/{query}")
    settled(page)
    press(page, "p")
    page.wait_for_function("() => document.fullscreenElement && document.querySelector('.present')")
    return page


def test_e_leaves_a_lesson_and_returns_to_the_click_in_full_screen(open_page):
    page = open_fullscreen_lesson(open_page, "classical-methods?stop=18&click=2")
    for path in ("/explore/", "/lessons/"):
        press(page, "e")
        page.wait_for_url(re.compile(path))
        assert page.evaluate("Boolean(document.fullscreenElement && document.querySelector('.present'))")
    at_step(page, "18.2")


@pytest.mark.parametrize(
    ("stop", "click", "path"), [(1, 1, "/data/foods?"), (4, 2, "/data/bank/quiz?")], ids=["table", "quiz"]
)
def test_e_returns_from_a_table_stop_and_the_next_key_restores_full_screen(open_page, stop, click, path):
    page = open_fullscreen_lesson(open_page, f"classical-methods?stop={stop}&click={click}")
    press(page, "e")
    page.wait_for_url(lambda url: path in url)
    press(page, "e")
    at_step(page, f"{stop}.{click}")
    page.wait_for_load_state()
    press(page, "PageDown")
    page.wait_for_function("() => document.fullscreenElement")


def test_e_returns_from_a_question_unless_an_answer_is_being_typed(open_page):
    page = open_page("/explore/linear-regression?mode=your-turn&lesson=classical-methods:18.2")
    answer = page.locator(".answer input:not([type=hidden])").first
    expect(answer).to_be_focused()
    press(page, "1", "e")
    expect(answer).to_have_value("1e")
    press(page, "Backspace", "Backspace", "e")
    at_step(page, "18.2")
