"""Steps and runs as pictures, slides and documents, and the Share menu."""

import io
import json
from xml.etree import ElementTree

import pytest
from fastapi.testclient import TestClient
from PIL import Image
from pptx import Presentation

from app.config import Config
from app.web.server import create_app
from tests.support import AWKWARD, EACH_ALGORITHM, HOSTILE, text_of

FOODS = "/explore/k-means/export?format="


def exported(client, name, **body):
    return client.post(f"/api/v1/algorithms/{name}/export", json=body).raise_for_status()


def test_a_step_stands_alone_with_its_words_and_fonts(client):
    svg = client.get(f"{FOODS}svg&step=5.14")
    words = " ".join(ElementTree.fromstring(svg.text).itertext())
    assert "Orange moves to cluster" in words and "data:font/woff2" in words
    assert svg.headers["content-disposition"] == 'attachment; filename="k-means-step-5.14.svg"'
    assert "Orange moves" not in client.get(f"{FOODS}svg&step=5.14&words=0").text


@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_a_png_has_both_figure_and_text(client, algorithm):
    picture = Image.open(io.BytesIO(client.get(f"/explore/{algorithm.name}/export?format=png").content)).convert("L")
    assert picture.size == (1920, 1080)
    assert all(picture.crop(part).getextrema()[0] < 100 for part in ((0, 0, 1200, 1080), (1220, 0, 1920, 300)))


def test_a_gif_has_a_frame_for_each_step_of_the_range(client):
    assert Image.open(io.BytesIO(client.get(f"{FOODS}gif&first=2&last=5").content)).n_frames == 4
    assert client.get(f"{FOODS}gif&first=3&last=3&detail=1&frame=0").json() == {"frames": 15}
    assert "no steps from 50" in client.get(f"{FOODS}gif&first=50").text


def test_a_long_run_gives_its_key_steps_from_first_to_last(client):
    text = text_of(exported(client, "q-learning", dataset="tiny-world", format="handout"))
    assert text.count("The robot") + text.count("Episode") >= 20 and "Episode 1 " in text and "Done" in text
    assert exported(client, "q-learning", dataset="tiny-world", format="gif", frame=99).json()["frames"] <= 40


def test_slides_have_the_working_as_text_and_the_narration_in_the_notes(client):
    deck = Presentation(
        io.BytesIO(exported(client, "decision-tree", dataset="play-tennis", format="pptx", last=3).content)
    )
    first = deck.slides[1]
    assert len(deck.slides) == 3 and first.shapes.title.text == "Outlook is the best question"
    assert "≈ 0.2467" in first.shapes[2].text and len(first.notes_slide.notes_text_frame.text) > 50


def test_the_json_is_the_apis_trace(client):
    body = {"dataset": "and", "limit": 1000, "depth": 2}
    listed = client.post("/api/v1/algorithms/perceptron/trace", json=body).json()
    file = json.loads(exported(client, "perceptron", dataset="and", format="json", detail=1).content)
    assert (file["steps"], file["model"]) == (listed["steps"], listed["model"])


def test_hostile_labels_stay_text_in_every_export(client):
    table = AWKWARD["hostile labels"]
    given = {"dataset": {"columns": [column.name for column in table.columns], "rows": table.rows(0, 99)}, "last": 3}
    svg = ElementTree.fromstring(exported(client, "naive-bayes", format="svg", step="1", **given).text)
    assert not [each for each in svg.iter() if each.tag.endswith(("}script", "}b"))] and HOSTILE[1] in "".join(
        svg.itertext()
    )
    assert "<script>alert" not in exported(client, "naive-bayes", format="handout", **given).text
    deck = Presentation(io.BytesIO(exported(client, "naive-bayes", format="pptx", **given).content))
    assert HOSTILE[1] in deck.slides[0].shapes[2].text


@pytest.mark.parametrize(
    ("listens", "reached", "said"),
    [
        ("127.0.0.1", "localhost:8000", "--host 0.0.0.0"),
        ("0.0.0.0", "127.0.0.1:8000", "share from there"),
        ("0.0.0.0", "10.1.2.3:8000", "QR code of the link"),
    ],
)
def test_a_qr_code_is_shown_only_where_it_can_work(tmp_path, listens, reached, said):
    config = Config(database_url=f"sqlite:///{tmp_path / 'store.sqlite3'}", host=listens)
    with TestClient(create_app(config), base_url=f"http://{reached}") as client:
        menu = client.get("/share", params={"link": "/explore/svm?dataset=and&step=3&present=1"}).text
    assert said in menu and ("<svg" in menu) == ("QR" in said)
    assert f'value="http://{reached}/explore/svm?dataset=and&amp;step=3"' in menu and "embed=1" in menu


@pytest.mark.parametrize(
    ("step", "sign"),
    [("linear-regression?step=2", "⋯"), ("q-learning?step=3", "Click to place"), ("neural-network?step=3", "x²")],
)
def test_a_picture_has_no_dead_controls_and_no_letter_that_its_font_lacks(client, step, sign):
    assert sign in client.get(f"/explore/{step}").text
    assert sign not in client.get(f"/explore/{step.replace('?', '/export?format=svg&')}").raise_for_status().text


def test_the_notes_master_is_listed_in_the_presentation(client):
    deck = Presentation(io.BytesIO(exported(client, "k-means", dataset="foods", format="pptx", last=1).content))
    tags = [child.tag.rpartition("}")[2] for child in deck.element]
    assert tags[:3] == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst"]  # the schema's order
    (relationship_id,) = deck.element.xpath("p:notesMasterIdLst/p:notesMasterId/@r:id")
    assert deck.part.related_part(relationship_id) is deck.notes_master.part
