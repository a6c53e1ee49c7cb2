"""Right-to-left names leave the numbers around them in left-to-right order."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settled

CONTENT = "גובה,משקל,סוג\n1,5,חתול\n2,7,חתול\n3,4,חתול\n6,9,כלב\n7,3,כלב\n8,8,כלב\n4,6,כלב"
# For each text node with a Hebrew name: whether its names and numbers run from left to right.
CHECK_NUMBER_ORDER = """() => {
    const results = [];
    const walker = document.createTreeWalker(document.getElementById("step"), NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        const boxes = [...node.data.matchAll(/[0-9]+|[א-ת]+/g)].map(({ index }) => {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + 1);
            return range.getBoundingClientRect();
        });
        const isOrdered = boxes.slice(1).every((box, index) => box.y > boxes[index].y + 4 || box.x > boxes[index].x);
        if (/[א-ת]/.test(node.data) && boxes[1]?.width) results.push([node.data, isOrdered]);
    }
    return results;
}"""


def upload_table(page):
    response = page.request.post(
        "/api/v1/datasets", multipart={"file": {"name": "t.csv", "mimeType": "text/csv", "buffer": CONTENT.encode()}}
    )
    return response.json()["id"]


@pytest.mark.parametrize("link", ["decision-tree?step=2.1", "linear-regression?target=משקל&step=last"])
def test_numbers_beside_hebrew_names_keep_their_order(open_page, link):
    page = open_page("/data")
    page.goto(f"/explore/{link}&dataset={upload_table(page)}")
    settled(page)
    results = page.evaluate(CHECK_NUMBER_ORDER)
    assert results and [text for text, is_ordered in results if not is_ordered] == []


def test_form_values_get_no_direction_marks(open_page):
    page = open_page("/data")
    page.goto(f"/data/{upload_table(page)}")
    page.get_by_label("Kind of סוג").select_option("ordinal")
    expect(page.get_by_label("Lowest first")).to_be_visible()
    assert page.get_by_label("Lowest first").input_value() == "חתול\nכלב"
    assert page.get_by_label("סוג, row 1").input_value() == "חתול"
