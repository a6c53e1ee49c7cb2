"""In each mode an export holds what is on screen, and never the answer to an open question."""

import html
import io
import re
from xml.etree import ElementTree

import pytest
from PIL import Image
from pptx import Presentation

from app.teaching.rounds import round_of
from tests.support import run, text_of

YOUR_TURN = "dataset=play-tennis&mode=your-turn"


def read_export_form(client, page_url):
    """Return the fields and formats of the Share menu for the page at `page_url`."""
    link = html.unescape(
        re.search(r'id="(?:step|player)"(?![\s\S]*id="step")[^>]* data-url="([^"]+)"', client.get(page_url).text)[1]
    )
    menu = client.get("/share", params={"link": link}).raise_for_status().text
    fields = [tuple(map(html.unescape, pair)) for pair in re.findall(r'"hidden" name="(.*?)" value="(.*?)"', menu)]
    return fields, re.findall(r'name="format" value="(\w+)"', menu)


def export_from_menu(client, page_url, file_format):
    fields, formats = read_export_form(client, page_url)
    assert file_format in formats
    return client.get(
        f"{page_url.partition('?')[0]}/export", params=[*fields, ("format", file_format)]
    ).raise_for_status()


def read_svg_text(response):
    return " ".join(
        " ".join(text.text or "" for text in ElementTree.fromstring(response.text).iterfind(".//{*}text")).split()
    )


def test_an_open_question_is_exported_without_its_answer(client):
    asked = round_of(run("decision-tree", "play-tennis"), 1)[0]
    answer, url = asked.story.working[-1].result, f"/explore/decision-tree?{YOUR_TURN}"
    slides = Presentation(io.BytesIO(export_from_menu(client, url, "pptx").content)).slides
    texts = [
        read_svg_text(export_from_menu(client, url, "svg")),
        text_of(export_from_menu(client, url, "handout")),
        " ".join(shape.text for slide in slides for shape in slide.shapes if shape.has_text_frame),
    ]
    for text in texts:
        assert asked.question.prompt in text and asked.question.precision in text and answer not in text
    assert answer in read_svg_text(export_from_menu(client, f"{url}&reveal=1", "svg"))


def test_the_options_of_a_question_are_exported(client):
    questions = [asked.question for asked in round_of(run("decision-tree", "play-tennis"), 1)]
    index = next(index for index, question in enumerate(questions) if question.options)
    text = read_svg_text(export_from_menu(client, f"/explore/decision-tree?{YOUR_TURN}&marks={'r' * index}", "svg"))
    for number, option in enumerate(questions[index].options, 1):
        assert f"Option {number}: {option.text}" in text


@pytest.mark.parametrize("mode", ["your-turn", "by-hand"])
def test_an_exercise_never_exports_the_finished_run(client, mode):
    assert read_export_form(client, f"/explore/k-means?mode={mode}")[1] == ["png", "svg", "pptx", "handout"]
    url = f"/explore/k-means/export?mode={mode}&format="
    assert Image.open(io.BytesIO(client.get(f"{url}gif").content)).n_frames == 1
    for file_format in ("json", "python"):
        response = client.get(url + file_format)
        assert response.status_code == 422 and "give away the answers" in response.text


@pytest.mark.parametrize(
    "query",
    ["", "mode=by-hand", "mode=by-hand&step=2", "mode=predict", "mode=evaluate", "mode=compare", "mode=your-turn"],
)
def test_an_exported_step_has_the_headline_on_screen(client, query):
    url = f"/explore/perceptron?{query}"
    headline = re.search(r"<h[12][^>]*>(.*?)</h[12]>", client.get(url).text.partition('id="step"')[2], re.DOTALL)[1]
    assert " ".join(html.unescape(re.sub("<[^>]+>", "", headline)).split()) in read_svg_text(
        export_from_menu(client, url, "svg")
    )


def test_all_working_exports_its_tables(client):
    url = "/explore/k-means?mode=working"
    on_screen = re.findall(r"<td>.*?</td>", client.get(url).text)
    assert on_screen and re.findall(r"<td>.*?</td>", export_from_menu(client, url, "handout").text) == on_screen
    assert "png" not in read_export_form(client, url)[1]


def test_a_run_exported_from_its_first_step_has_the_detail_that_next_would_visit(client):
    steps = export_from_menu(client, "/explore/perceptron?dataset=and", "json").json()["steps"]
    assert run("perceptron", "and").training().opening_detail == 1
    assert any("." in step["path"] for step in steps)


def test_an_export_does_not_tell_the_reader_to_drag(client):
    playback = run("k-means", "foods").training()
    instruction = playback.explain(playback.moment((2,), (0, 1))).instruction
    url = "/explore/k-means?dataset=foods&step=2"
    assert instruction and instruction in text_of(client.get(url))
    assert instruction not in read_svg_text(export_from_menu(client, url, "svg"))
