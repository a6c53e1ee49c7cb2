"""Stepping, dragging and painting in Firefox and WebKitGTK, under WebDriver."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.browser.driving import RENDER_SCRIPT, TIMEOUT_SECONDS, wait_until
from tests.browser.test_paint import DIGITS
from tests.browser.test_paint import URL as PAD_URL

# Selenium's own WebKitGTK class uses this deprecated parameter.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")]


def find_program(*names):
    """Return the path of the first of `names` on PATH. If there is none, skip the test, or under CI fail it."""
    path = next(filter(None, map(shutil.which, names)), None)
    return path or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} was not found on PATH")


@contextmanager
def start_firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(find_program("geckodriver"), env=environment)) as driver:
        yield driver


@contextmanager
def start_webkit(environment):
    """WebKitGTK has no headless mode, so it gets a virtual display."""
    driver_path = find_program("WebKitWebDriver")
    command = [find_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            environment = environment | {"DISPLAY": f":{int(display.stdout.readline())}", "GDK_BACKEND": "x11"}
            with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(driver_path, env=environment)) as driver:
                yield driver
        finally:
            display.terminate()


class Player:
    """The player in a WebDriver session."""

    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def open(self, url):
        self.driver.get(self.site + url)
        self.driver.execute_script("""
            window.clickAndWait = (id) => new Promise((resolve) => {
                addEventListener("step-shown", resolve, { once: true });
                document.getElementById(id).click();
            });
            window.errors = [];
            addEventListener("error", ({ message }) => errors.push(message));
            addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
        """)
        self.driver.execute_script(f"return (\n{RENDER_SCRIPT})(arguments)", None, TIMEOUT_SECONDS)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def get_box(self, selector):
        """WebKitWebDriver's own Get Element Rect refuses SVG elements."""
        return self.driver.execute_script("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def stroke(self, selector, points):
        """Drag through `points`, each a pixel offset from the center of `selector`."""
        box = self.get_box(selector)
        center_x, center_y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        actions = ActionChains(self.driver, duration=0).w3c_actions
        for index, (x, y) in enumerate(points):
            actions.pointer_action.move_to_location(center_x + x, center_y + y)
            if not index:
                actions.pointer_action.pointer_down()
        actions.pointer_action.pointer_up()
        actions.perform()

    def drag(self, selector, dx, dy):
        self.stroke(selector, [(0, 0), (dx / 2, dy / 2), (dx, dy)])

    def wait_for_text(self, selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        wait_until(lambda: text in self.driver.execute_script(script, selector), f"{selector} contains {text!r}")

    def wait_for_url(self, text):
        wait_until(lambda: text in self.driver.current_url, f"the URL contains {text!r}")


@pytest.fixture(scope="module", params=[start_firefox, start_webkit], ids=["firefox", "webkit"])
def driver(request, tmp_path_factory):
    with request.param(os.environ | {"HOME": str(tmp_path_factory.mktemp("home"))}) as driver:
        driver.set_window_size(1280, 850)
        driver.set_script_timeout(TIMEOUT_SECONDS)
        yield driver


@pytest.fixture
def player(driver, site):
    yield Player(driver, site)
    assert driver.execute_script("return window.errors") == []


def test_keys_step_and_change_detail(player):
    player.open("/explore/k-means")
    player.press(Keys.PAGE_DOWN, Keys.ARROW_RIGHT, Keys.ARROW_DOWN)
    player.wait_for_text("h1", "Cheese joins cluster A")
    player.press(*[Keys.ARROW_RIGHT] * 10)
    player.wait_for_url("step=3.11")
    player.find("#back").click()
    player.wait_for_url("step=3.10")


def test_enter_applies_a_setting_and_back_reverts_it(player):
    player.open("/explore/k-means?dataset=foods")
    player.find("[name=k]").send_keys(Keys.END, Keys.BACKSPACE, "4", Keys.ENTER)
    player.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_DOWN)
    player.wait_for_url("k=4&step=3.1")
    player.driver.execute_script("history.back()")
    player.wait_for_text(".why", "3 groups")
    assert player.find("[name=k]").get_property("value") == "3"


def test_a_centroid_is_dragged_and_nudged(player):
    player.open("/explore/k-means?step=2")
    player.drag("#stage-plane-centroid-0", 76, -38)
    player.wait_for_text("#notice", "Centroid A was moved.")
    x, y = json.loads(player.find("[name=centroids]").get_property("value"))[0]
    assert 2 < x < 4 and 1.4 < y < 2.6
    player.driver.execute_script("arguments[0].focus()", player.find("#stage-plane-centroid-0"))
    player.press(Keys.ARROW_RIGHT, Keys.ESCAPE, Keys.ARROW_RIGHT)
    player.wait_for_url("step=3")
    assert json.loads(player.find("[name=centroids]").get_property("value"))[0][0] > x


def test_a_dot_is_dragged_and_the_edit_undone(player):
    player.open("/explore/k-means?step=5.14")
    table = player.find("#stage-table").get_property("textContent")
    player.drag('#stage-plane path[data-key="row-4"]', 40, 40)
    player.wait_for_text("#notice", "Undo")
    assert player.find("#stage-table").get_property("textContent") != table
    player.find("#notice button").click()
    player.wait_for_text("#stage-table", table)
    player.wait_for_url("step=5.14")


def test_a_line_follows_a_drag_in_a_lesson(player):
    player.open("/lessons/classical-methods?stop=8")
    player.drag("#stage-plane-line-grip-0", -120, 0)
    player.wait_for_url("my.weights")


def test_a_painted_digit_is_read(player):
    player.open(PAD_URL)
    for digit in (7, 0):
        player.stroke('[aria-label="Clear the picture"]', [(0, 0)])
        player.wait_for_text(".why", "blank")
        cell_size = player.get_box("[data-paint]")["width"] / 8
        player.stroke("[data-paint]", [((x - 4) * cell_size, (y - 4) * cell_size) for x, y in DIGITS[digit][0]])
        player.wait_for_text("#notice", "A stroke was drawn.")
        player.wait_for_text("h1", f"Digit: {digit}")


def test_points_are_drawn_and_survive_a_reload(player):
    player.open("/data/draw")
    player.drag("#canvas", 90, 90)
    points = player.find("#text").get_property("value")
    assert points.count(",A") == 3
    player.open("/data/draw")
    assert player.find("#text").get_property("value") == points


def test_a_moved_path_passes_through_intermediate_shapes(player):
    player.open("/explore/k-means?step=3.2")
    # Both kinds of animation are paused and sought, so that the result does not depend on the frame rate.
    start, middle, end = player.driver.execute_script("""return (async () => {
        const path = document.getElementById("stage-plane-distance-1"), svg = path.closest(".picture");
        const starts = [path.getBBox().x];
        svg.pauseAnimations();
        const startTime = svg.getCurrentTime();
        await window.clickAndWait("next");
        const transitions = path.getAnimations();
        transitions.forEach((transition) => transition.pause());
        for (const seconds of [0.1, 1]) {
            await new Promise(requestAnimationFrame);
            transitions.forEach((transition) => (transition.currentTime = seconds * 1000));
            svg.setCurrentTime(startTime + seconds);
            await new Promise(requestAnimationFrame);
            starts.push(path.getBBox().x);
        }
        return starts;
    })()""")
    assert start > middle > end


def test_held_keys_stay_within_the_history_limit(player):
    player.open("/explore/k-means?step=3.1")
    write_times = player.driver.execute_script("""return (async () => {
        const writeTimes = [], replaceState = history.replaceState.bind(history);
        history.replaceState = (...values) => {
            writeTimes.push(performance.now());
            replaceState(...values);
        };
        for (let index = 0; index <= 400; index++) {
            await window.clickAndWait(index % 20 < 10 ? "next" : "back");
            await new Promise((resolve) => setTimeout(resolve, 30)); // a keyboard's repeat interval
        }
        return writeTimes;
    })()""")
    assert max(sum(start <= time < start + 10_000 for time in write_times) for start in write_times) < 100
    wait_until(lambda: player.driver.current_url.endswith("step=3.2"), "the URL holds the last step")
