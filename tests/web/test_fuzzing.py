"""Whatever is sent, the answer is a result or a sentence. FUZZ=50 makes each test that many times as long."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from app.algorithms.catalogue import ALGORITHMS
from app.errors import Refusal
from app.teaching.lessons import parse_lesson
from app.teaching.practice import EXERCISES
from app.web.address import Address
from app.web.lesson_pages import beats_of
from app.web.link import Viewing
from tests.support import HOSTILE, upload

LENGTH = int(os.environ.get("FUZZ", 1))
QUICK = {"suppress_health_check": list(HealthCheck), "phases": [Phase.explicit, Phase.generate]}
SMALL = ["foods", "and", "houses", "play-tennis", "people", "tiny-world", "orchards-small", "exam-marks"]
NUMBERS = ["0", "1", "2", "3", "7", "-1", "0.5", "0,5", "1e-300", "1e300", "nan", "inf", "999999999999999999999"]
LISTS = [
    "[]",
    "[0]",
    "[1,2]",
    "[1,2,3]",
    "[[1,1],[2,2]]",
    "[1e100,-1e100,0]",
    '["a"]',
    "[[]]",
    "[null]",
    "[",
    "[" * 2000,
]
VALUES = st.sampled_from(
    [*NUMBERS, *LISTS, *HOSTILE, "", "auto", "none", "true", "\x00", "Sweetness", "Output", "last"]
)
STEPS = st.lists(
    st.sampled_from(["1", "2", "3", "4", "5", "9", "0", "last", "x", "9" * 9]), min_size=1, max_size=5
).map(".".join)
MODES = ["watch", "your-turn", "by-hand", "predict", "evaluate", "compare", "working"]


@st.composite
def queries(draw):
    algorithm = draw(st.sampled_from(ALGORITHMS))
    address = Address.of(algorithm, [])
    own = address.settings | {f"my.{name}": setting for name, setting in address.hand_settings.items()}
    others = [
        *Viewing.model_fields,
        "features",
        "target",
        "answer.1",
        "answer.2",
        "row.A",
        "row.Sweetness",
        "versus.seed",
    ]
    query = {"mode": draw(st.sampled_from(MODES)), "compare": draw(st.sampled_from(["pair", "sweep", "glance"]))}
    query |= draw(st.fixed_dictionaries({}, optional={"dataset": st.sampled_from(SMALL), "step": STEPS}))
    for name in draw(st.lists(st.sampled_from([*own, *own, *others]), max_size=3)):
        choices = name in own and [*own[name].control.options]
        query[name] = draw(st.sampled_from(choices) | VALUES if choices else VALUES)
    return algorithm.name, query


@settings(max_examples=100 * LENGTH, **QUICK)
@given(
    queries(),
    st.sampled_from(["", "", "", "/export", "/rows/2"]),
    st.sampled_from(["svg", "json", "python", "handout"]),
)
def test_any_query_of_the_player(client, asked, ending, format):
    name, query = asked
    page = client.get(f"/explore/{name}{ending}", params=query | ({"format": format, "last": 2} if ending else {}))
    assert page.status_code in (200, 404, 413, 422) and "<script>alert" not in page.text * (
        "html" in page.headers["content-type"]
    )


@settings(max_examples=60 * LENGTH, **QUICK)
@given(
    st.sampled_from(
        [
            "/share",
            "/worksheet",
            "/data/people",
            "/data/people/quiz",
            "/lessons/classical-methods",
            *(f"/practice/{name}" for name in EXERCISES),
        ]
    ),
    st.dictionaries(
        st.sampled_from(
            [
                "seed",
                "level",
                "kind",
                "stop",
                "click",
                "link",
                "marks",
                "about",
                "answer.1",
                "answer.1.1",
                "lesson",
                "room",
                "offset",
                "my.weights",
                "run",
            ]
        ),
        VALUES | st.just("/explore/pca?mode=x"),
        max_size=3,
    ),
)
def test_any_query_of_another_page(client, path, query):
    page = client.get(path, params=query)
    assert page.status_code in (200, 404, 413, 422) and "<script>alert" not in page.text


LINES = [
    "# Title",
    "## Chapter",
    "### Stop",
    "####",
    "---",
    "Question: why?",
    "Answer: so.",
    "",
    "Some {rows} rows.",
    "{model.x:9}",
    "{state}",
]
LINES += [
    "/data/foods",
    "/data/foods?show=trend&by=Food",
    "/data/none",
    "/data/people/quiz?steps=9",
    "A: /data/and?show=long",
    "/",
]
LINES += [
    "/explore/k-means?steps=2..4",
    "/explore/k-means?steps=..",
    "/explore/svm?c=x",
    "/explore/perceptron?mode=your-turn&steps=1",
]


@settings(max_examples=100 * LENGTH, **QUICK)
@given(st.lists(st.sampled_from(LINES) | st.text(max_size=12), max_size=8), st.booleans())
def test_any_lesson_file(client, lines, begins_well):
    try:
        lesson = parse_lesson("mine.md", "\n".join(["# Title", "### Stop"] * begins_well + lines))
        beats = [beat for stop in lesson.stops for beat in beats_of(client.app.state.library, lesson, stop, {})]
    except Refusal as refusal:
        assert str(refusal).startswith("mine.md, line ")
    else:
        assert all(beat.exhibit.layout() for beat in beats)


PIECES = [
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r\n",
    b'"',
    b"1",
    b"2.5",
    b"1e400",
    b"x",
    b"?",
    b" ",
    b"\xff\xfe",
    b"\x00",
    b"[{",
    b"}]",
    b":",
    b"@data\n",
]


@settings(max_examples=40 * LENGTH, **QUICK)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=30), st.sampled_from(ALGORITHMS))
def test_any_upload_and_a_run_on_it(client, pieces, algorithm):
    made = upload(client, b"".join(pieces))
    assert made.status_code in (201, 422)
    for page in ("/data/{}", "/data/{}/quiz", f"/explore/{algorithm.name}?step=last&dataset={{}}") * made.is_success:
        assert client.get(page.format(made.json()["id"])).status_code in (200, 413, 422)


@pytest.fixture(scope="module")
def api(client):
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    return [result.ok() for result in schema.get_all_operations()]


@pytest.mark.parametrize("quarter", range(4))
def test_any_call_that_the_schema_allows(client, api, quarter):
    """Most made-up datasets and columns do not exist, so real ones are put in."""
    for operation in api[quarter::4]:

        @settings(max_examples=3 * LENGTH, **QUICK)
        @given(operation.as_strategy(), st.sampled_from([*SMALL, None]), st.sampled_from(ALGORITHMS))
        def call(case, dataset, algorithm):
            if dataset and isinstance(case.body, dict) and "dataset" in case.body:
                case.body |= {"dataset": dataset, "features": None, "target": None}
            real = {"dataset": dataset, "name": algorithm.name} if dataset else {}
            case.path_parameters = {name: real.get(name, value) for name, value in (case.path_parameters or {}).items()}
            request = case.as_transport_kwargs(base_url="http://testserver")
            answer = client.request(**{name: value for name, value in request.items() if value and name != "cookies"})
            assert answer.status_code < 500, answer.text

        call()
