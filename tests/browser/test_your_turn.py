"""Whole rounds of Your turn, played as people play them."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from app.algorithms.catalogue import algorithm_named
from app.teaching.rounds import round_of
from tests.browser.driving import settled, wait_until_idle
from tests.browser.gestures import hold_requests, set_latency
from tests.browser.test_look import DESK, LEGIBILITY, serious_findings
from tests.browser.test_player import at_step, headline, press
from tests.support import recorded, right_answer, wrong_answer

PHONE = (390, 844)


def questions_of(name):
    algorithm = algorithm_named(name)
    return [asked.question for asked in round_of(recorded(algorithm, algorithm.examples[0]), 1)]


def by_mouse(page, question, typed):
    if question.options:
        page.locator(".option").nth(int(typed[0])).click()
        return
    for place, text in enumerate(typed, 1):
        page.fill(f"[name='answer.{place}']", text)
    page.get_by_role("button", name="Check").click()


def by_keyboard(page, question, typed):
    """The form has the focus when a question comes."""
    page.wait_for_function("() => document.activeElement.closest('.answer')")
    if question.options:
        press(page, *["Tab"] * (int(typed[0]) + 1), "Enter")
        return
    for place, text in enumerate(typed):
        press(page, *["Tab"] * bool(place))
        page.keyboard.insert_text(text)
    press(page, "Enter")


@pytest.mark.parametrize(("answer", "size"), [(by_mouse, (1280, 720)), (by_keyboard, (1280, 720)), (by_mouse, PHONE)])
@pytest.mark.parametrize("name", ["decision-tree", "k-means", "perceptron"])
def test_a_whole_round(open_page, name, answer, size):
    page, questions, rules = (
        open_page(f"/explore/{name}?mode=your-turn", size),
        questions_of(name),
        DESK | {"mayScroll": size == PHONE},
    )
    for number, question in enumerate(questions, 1):
        at_step(page, str(number))
        settled(page)
        assert page.evaluate(LEGIBILITY, rules) == [], question
        if number == 2 and answer is by_mouse:
            answer(page, question, wrong_answer(question))
            expect(page.locator(".feedback")).to_contain_text(question.hint)
        answer(page, question, right_answer(question))
        expect(page.locator(".feedback.right")).to_be_visible()
        settled(page)
        assert page.evaluate(LEGIBILITY, rules) == [], question
        page.locator("#next").click() if answer is by_mouse else press(page, "ArrowRight")
    slips = answer is by_mouse
    headline(page).to_have_text(f"You got {len(questions) - slips} of {len(questions)}")
    expect(page.locator(".further a")).to_have_text([questions[1].prompt] * slips)


def test_pointing_at_the_figure_answers(open_page):
    questions = questions_of("k-means")
    choice = next(place for place, each in enumerate(questions) if each.options and each.options[0].key)
    page = open_page(f"/explore/k-means?mode=your-turn&marks={'r' * choice}")
    settled(page)
    assert serious_findings(page) == []
    key = next(option.key for option in questions[choice].options if option.is_right)
    page.locator(f"#stage g[data-key~='{key}']").first.click()
    expect(page.locator(".feedback.right")).to_be_visible()

    placing = next(place for place, each in enumerate(questions) if each.blanks and each.blanks[0].column)
    page.goto(f"/explore/k-means?mode=your-turn&marks={'r' * placing}")
    settled(page)
    script = """([x, y]) => {
        const plane = document.querySelector("#stage [data-columns]");
        const { across, up } = JSON.parse(plane.dataset.columns);
        const point = new DOMPoint((x - across.start) / across.per_unit, (y - up.start) / up.per_unit);
        const { x: left, y: top } = point.matrixTransform(plane.ownerSVGElement.getScreenCTM());
        return [left + 5, top - 5];
    }"""
    page.mouse.click(*page.evaluate(script, [blank.value for blank in questions[placing].blanks]))
    expect(page.locator(".feedback.right")).to_be_visible()


def test_the_browser_remembers_where_a_round_was_left(open_page):
    page = open_page("/explore/perceptron?dataset=or&mode=your-turn")
    page.get_by_role("link", name="Show me").click()
    page.get_by_role("link", name="Next").click()
    at_step(page, "2")
    page.get_by_role("link", name="Watch").click()
    page.get_by_role("link", name="Your turn").click()
    at_step(page, "2")


TREE = "/explore/decision-tree?dataset=play-tennis&mode=your-turn"  # question 1 is the entropy, 0.9403


def get_marks(page):
    return parse_qs(urlsplit(page.locator("#step").get_attribute("data-url")).query).get("marks", [""])[0]


@pytest.mark.parametrize("latency", [0, 400])
def test_enter_pressed_again_on_a_wrong_answer_spends_one_try(open_page, latency):
    page = open_page(TREE)
    settled(page)
    set_latency(page, latency)
    page.fill("[name='answer.1']", "0.5")
    press(page, "Enter", "Enter")
    expect(page.locator(".feedback")).to_contain_text("Not yet")
    press(page, "Enter")
    wait_until_idle(page)
    page.fill("[name='answer.1']", "0.9")
    press(page, "Enter")
    expect(page.locator(".feedback")).to_contain_text("more digits")
    page.fill("[name='answer.1']", "0.940")
    press(page, "Enter")
    expect(page.locator(".feedback.right")).to_be_visible()
    page.locator("#next").click()
    at_step(page, "2")
    assert get_marks(page) == "h"


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_on_next_does_not_forfeit_the_next_question(open_page, is_slow):
    page = open_page(f"{TREE}&answer.1=0.94")
    settled(page)
    if is_slow:
        with hold_requests(page, "**/explore/**"):
            press(page, "PageDown", "PageDown")
    else:
        page.locator("#next").click()
        at_step(page, "2")
        page.locator("#next").dispatch_event("click", {"detail": 2})
    wait_until_idle(page)
    at_step(page, "2")
    expect(page.locator("form.answer")).to_be_visible()


def test_back_and_forward_keep_a_miss_on_a_slow_network(open_page):
    page = open_page(f"{TREE}&marks={'r' * 9}")
    settled(page)
    set_latency(page, 200)
    page.get_by_role("link", name="Show me").click()
    expect(page.locator(".feedback")).to_contain_text("The answer is")
    press(page, *["PageUp"] * 3)
    at_step(page, "7")
    expect(page.locator("form.answer")).to_have_count(0)
    press(page, *["PageDown"] * 4)
    headline(page).to_have_text("You got 9 of 10")
