"""Practice problems, the form that orders a paper, and the printed paper."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import set_latency
from tests.exports.printed_pages import check_page_numbers, read_pdf_pages

EXAM_SEED = "0123456789abcdef" * 2


def test_enter_in_a_practice_question_returns_to_that_question(open_page):
    page = open_page("/practice/linear-regression?seed=16")
    set_latency(page, 200)
    page.fill("[name='answer.2.1']", "3.5")
    page.fill("[name='answer.6.1']", "23.5")
    page.keyboard.press("Enter")
    expect(page.locator("#question-6 .feedback.right")).to_be_in_viewport()
    expect(page.locator("#question-1")).not_to_be_in_viewport()
    expect(page.locator(".score")).to_have_text("2 of 6 right so far.")


def open_paper(page, button):
    with page.expect_popup() as popup:
        page.get_by_role("button", name=button, exact=True).click()
    popup.value.wait_for_load_state()
    return popup.value


def test_typing_an_exam_seed_makes_an_exam(open_page):
    page = open_page("/worksheet?problem=perceptron")
    page.fill("[name=exam_seed]", EXAM_SEED)
    expect(page.get_by_label("This is an exam")).to_be_checked()
    key = open_paper(page, "Solutions").locator("main")
    expect(key).to_contain_text(EXAM_SEED)
    expect(key).not_to_contain_text("Check your answers")
    page.get_by_label("This is an exam").uncheck()
    expect(open_paper(page, "Questions").locator("main")).to_contain_text("Check your answers")
    page.get_by_label("This is an exam").check()
    expect(page.locator("[name=exam_seed]")).to_have_value(EXAM_SEED)


def test_the_key_matches_the_questions_after_a_reload(open_page):
    page = open_page("/worksheet")
    page.get_by_label("An epoch of the perceptron", exact=True).check()
    page.fill("[name=variants]", "2")
    for is_exam in (False, True):
        page.get_by_label("This is an exam").set_checked(is_exam)
        tables = open_paper(page, "Questions").locator(".tables").all_inner_texts()
        page.reload()
        key = open_paper(page, "Solutions")
        assert len(tables) == 2 and key.locator(".tables").all_inner_texts() == tables
        assert ("Exam seed" in key.inner_text("main")) == is_exam


def test_every_printed_page_has_its_variant_and_number(open_page, tmp_path):
    page = open_page("/worksheet?problem=perceptron&problem=id3&problem=k-means&seed=1")
    page.fill("[name=variants]", "2")
    open_paper(page, "Questions").pdf(path=tmp_path / "paper.pdf")
    pages = read_pdf_pages(tmp_path / "paper.pdf")
    check_page_numbers([re.search(r"Variant (\d+), page (\d+)$", text).groups() for text in pages])
