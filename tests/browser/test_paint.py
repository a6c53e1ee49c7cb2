"""Drawing a picture to predict."""

from playwright.sync_api import expect

from tests.browser.driving import settled

URL = "/explore/convolutional-network?mode=predict"
# Each digit's strokes, as points on the 8 × 8 grid.
DIGITS = {
    0: [[(4, 0.6), (2.7, 1.5), (2.3, 4), (2.7, 6.5), (4, 7.4), (5.4, 6.5), (5.8, 4), (5.4, 1.5), (4, 0.6)]],
    1: [[(4.2, 0.5), (4.2, 7.5)]],
    2: [[(2.4, 1.6), (3.5, 0.6), (5, 1), (5.2, 2.8), (2.6, 7.3), (6.2, 7.3)]],
    3: [[(2.4, 1), (4, 0.5), (5.4, 1.6), (3.9, 3.6), (5.8, 5.2), (5.2, 7), (2.4, 7.3)]],
    4: [[(4, 0.5), (1.8, 5), (6.4, 5)], [(5.1, 2.5), (4.7, 7.5)]],
    6: [[(4.6, 0.5), (3, 2.4), (2.5, 5.5), (3.6, 7.4), (5.6, 7), (5.9, 5.2), (4.4, 4.3), (2.7, 5)]],
    7: [[(2, 0.7), (6, 0.7), (3.3, 7.5)]],
}


def on_screen(page, stroke):
    box = page.locator("[data-paint]").bounding_box()
    return [(box["x"] + box["width"] * x / 8, box["y"] + box["height"] * y / 8) for x, y in stroke]


def draw(page, strokes):
    for first, *rest in [on_screen(page, stroke) for stroke in strokes]:
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point, steps=2)
        page.mouse.up()


def clear(page):
    settled(page)
    page.get_by_role("button", name="Clear the picture").click()
    expect(page.locator(".why")).to_contain_text("blank")


def reads(page, digit):
    expect(page.locator(".why")).not_to_contain_text("blank")
    expect(page.locator("#story h1")).to_have_text(f"Digit: {digit}")


def test_drawn_digits_are_read_rightly_and_held_in_the_link(open_page):
    page = open_page(URL)
    for digit, strokes in DIGITS.items():
        clear(page)
        draw(page, strokes)
        reads(page, digit)
    assert page.locator(".wet").count() == 0
    assert 10 < page.url.count("row.pixel") < 40
    again = open_page(page.url)
    reads(again, 7)
    again.keyboard.press("ArrowLeft")
    expect(again.locator("#story h1")).to_contain_text("Softmax gives class 7")


def test_a_finger_draws_without_scrolling_the_page(open_page):
    page = open_page(URL, size=(390, 844), has_touch=True, is_mobile=True)
    clear(page)
    screen, scrolled = page.context.new_cdp_session(page), page.evaluate("scrollY")
    for index, (x, y) in enumerate(on_screen(page, DIGITS[0][0])):
        touch = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    reads(page, 0)
    assert page.evaluate("scrollY") == scrolled


def test_a_sample_is_chosen_by_click_or_by_key(open_page):
    page = open_page(URL)
    samples = page.get_by_role("button", name="Try Row")
    samples.nth(6).click()
    reads(page, 6)
    samples.nth(0).press("Space")
    reads(page, 0)
    assert page.locator(".playing").count() == 0


def test_pca_rebuilds_a_drawing(open_page):
    page = open_page("/explore/pca?dataset=digits&components=12&mode=predict")
    settled(page)
    before = page.locator("#stage-rebuilt").text_content()
    draw(page, DIGITS[1])
    expect(page.locator("#stage-rebuilt")).not_to_have_text(before)
