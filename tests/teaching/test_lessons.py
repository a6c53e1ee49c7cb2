"""Lessons as files, and the built-in ones."""

import re

import numpy as np
import pytest
from fastapi.testclient import TestClient

from app.config import Config
from app.scene.layout import Room, arrange
from app.teaching.lessons import lesson_files, lesson_named
from app.web.lesson_pages import beats_of, mistakes_in
from app.web.server import create_app
from tests.support import ROOT, text_of

OWN = """# My lesson
## Trees
### The best question
https://school.example/ml/explore/decision-tree?dataset=play-tennis&step=2.2
It gains {working.Gain:3} on {rows} days. <b>Café</b>
Question: Is that the most?
Answer: Yes.
"""


@pytest.fixture
def teach(tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    with TestClient(
        create_app(Config(database_url=f"sqlite:///{tmp_path / 'store.sqlite3'}", lessons=folder))
    ) as client:

        def teach(text, query="", encoding="utf-8"):
            (folder / "week 1.txt").write_bytes(text.encode(encoding))
            return client.get(f"/lessons/week-1{query}")

        yield teach


@pytest.mark.parametrize("name", lesson_files(None))
def test_every_link_and_number_of_a_built_in_lesson_works(client, name):
    assert mistakes_in(client.app.state.library, name) == []


def test_the_api_lists_each_stop(client):
    lessons = client.get("/api/v1/lessons").json()
    assert [lesson["name"] for lesson in lessons] == ["classical-methods", "machine-learning"]
    last = lessons[0]["stops"][-1]
    assert last["title"] in text_of(client.get(last["url"]))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
def test_a_teachers_own_file_is_served_however_it_was_saved(teach, encoding, newline):
    page = teach(OWN.replace("\n", newline), encoding=encoding)
    assert "It gains 0.247 on 14 days. <b>Café</b>" in text_of(page) and "<b>Caf" not in page.text


def test_the_answer_and_the_working_are_held_back_for_a_click(teach):
    assert "Yes." not in text_of(teach(OWN)) and 'id="working"' not in teach(OWN).text
    assert "Yes." in text_of(teach(OWN, "?click=2")) and 'id="working"' in teach(OWN, "?click=2").text


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        ("# My lesson\n", "", "line 1: Begin with one"),
        ("### The best question\n", "", "line 3: This needs a “### Stop”"),
        ("https://school", "see https://school", "line 3: This stop has nothing to show"),
        ("decision-tree", "tree", "line 4: There is no algorithm “tree”"),
        ("step=2.2", "step=22", "line 4: There is no step 22"),
        ("step=2.2", "depth=2", "line 4: Decision tree has no setting “depth”"),
        ("Gain:3", "Gian", "line 5: In {working.Gian} there is no “Gian”. Choose Entropy before"),
        ("Answer: Yes.", "", "line 6: This question has no “Answer:”"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(teach, old, new, sentence):
    page = teach(OWN.replace(old, new))
    assert page.status_code == 422 and f"week 1.txt, {sentence}" in text_of(page)


def test_the_manuals_example_is_a_lesson(teach):
    example = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8").split("```")[1].removeprefix("text")
    assert [teach(example, f"?stop={stop}&click=0").status_code for stop in (1, 2, 3)] == [200, 200, 404]


def get_beats(client, name, stop):
    lesson = lesson_named(name, None)
    return beats_of(client.app.state.library, lesson, lesson.stops[stop - 1], {})


def render_figure(beat, room):
    return str(arrange(beat.exhibit.layout(), room).svg())


@pytest.mark.parametrize("stop", [12, 31, 32])
def test_watfas_line_is_credited_to_him_in_gromichos_lesson(client, stop):
    beat = get_beats(client, "classical-methods", stop)[-1]
    text = f"{render_figure(beat, Room())} {beat.story.facts}"
    assert "Watfa’s lecture" in text and "the lecture" not in text


@pytest.mark.parametrize("room", [Room(), Room(524, 528), Room(360, 0)])
def test_grown_fruit_tree_draws_as_many_leaves_as_it_has_rules(client, room):
    beat = get_beats(client, "classical-methods", 22)[-1]
    assert beat.story.headline.endswith("4 rules") and len(beat.story.facts) == 4
    assert len(set(re.findall(r"node-(\d+)", render_figure(beat, room)))) == 3 + 4


def test_curve_of_the_number_of_clusters_flattens_after_its_elbow(client):
    chart = get_beats(client, "classical-methods", 29)[-1].exhibit.layout().parts[-1][0].figure
    points = chart.layers[-1]
    slopes = -np.diff(points.ys) / np.diff(points.xs)
    assert (np.diff(slopes) < 0).all() and slopes[0] > 3 * slopes[1]


def test_people_lesson_classifies_gender(client):
    headlines = [beat.story.headline for beat in get_beats(client, "classical-methods", 17)]
    assert headlines[1:4:2] == ["To predict Height is regression", "To predict Gender is classification"]


@pytest.mark.parametrize(("height", "expected"), [(176.5, "0.77"), (225, "0.9999"), (400, "over 0.999999")])
def test_quoted_probability_is_not_rounded_to_one(teach, height, expected):
    link = f"/explore/logistic-regression?dataset=heights&mode=predict&row.Height={height}"
    assert f"It is {expected}" in text_of(teach(f"# A\n## B\n### C\n{link}\nIt is {{probability.Male:2}}."))
