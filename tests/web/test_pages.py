import csv
import html
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.algorithms.catalogue import ALGORITHMS
from app.config import Config
from app.web.link import Viewing
from tests.support import EACH_ALGORITHM, HOSTILE, ROOT, text_of, upload


@pytest.mark.parametrize(
    ("url", "answers"),
    [
        ("k-means?mode=working", ["Squared error 270.", "107.083", "98.0347", "90.4", "9.6 4.6"]),
        ("k-means?step=8", ["(2.2, 2.6)", "(3.6, 8.8)", "(9.6, 4.6)", "= 90.4"]),
        ("decision-tree?mode=working", ["0.940286", "0.246750", "0.029223", "0.151836", "0.048127", "0.970951"]),
        ("decision-tree?step=2.2&digits=6", ["Outlook gains 0.246750"]),
        ("decision-tree?mode=predict", ["PlayTennis: Yes"]),
        ("decision-tree?dataset=foods&mode=predict&row.Sweetness=5&row.Crunchiness=4", ["Food type: Proteins"]),
        ("perceptron?step=9", ["Learned after 11 updates", "(−3, 2, 1)", "(1, 1) lies exactly on the line"]),
        ("perceptron?dataset=and&at_zero=negative&step=9", ["Learned after 10 updates", "(−2, 2, 1)"]),
        ("perceptron?dataset=and&weights=(−3, 2, .5)&step=2", ["(−3, 2, 0.5)"]),
    ],
)
def test_the_lectures_answers_are_on_the_pages(client, url, answers):
    text = text_of(client.get(f"/explore/{url}"))
    assert [answer for answer in answers if answer not in text] == []


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/explore/k-means?dataset=foods&features=Colour", 422, "no column “Colour”"),
        ("/explore/k-means?dataset=foods&k=16", 422, "only 15 distinct points"),
        ("/explore/k-means?dataset=foods&centroids=[[1,", 422, "should be a list"),
        ("/explore/k-means?step=9", 404, "this run has 8 steps"),
        ("/explore/k-means?step=x", 422, "“x” is not a step"),
        ("/explore/k-means?across=Food", 422, "must be a numeric feature"),
        ("/explore/k-means?mode=predict&row.Sweetness=much", 422, "needs a number"),
        ("/explore/k-means?dataset=gone", 404, "no such dataset"),
        ("/explore/nothing", 404, "no algorithm"),
        ("/data/foods?offset=-1", 422, "at least 0"),
        ("/nothing", 404, "nothing at this address"),
    ],
)
def test_bad_input_gets_a_page_that_names_the_cause(client, url, status, cause):
    response = client.get(url)
    assert response.status_code == status and cause in text_of(response)


def test_what_was_typed_is_kept_and_an_unknown_parameter_is_noted(client):
    assert re.search(r'name="k"[^>]*aria-invalid="true"[^>]*value="lots"', client.get("/explore/k-means?k=lots").text)
    response = client.get("/explore/k-means?colour=red")
    assert response.status_code == 200 and "no such setting: colour" in text_of(response)


def test_the_gallery_has_a_real_figure_for_each_algorithm(client):
    page = client.get("/").text
    assert [algorithm.name for algorithm in ALGORITHMS if f'<svg id="{algorithm.name}-picture"' not in page] == []


def test_a_file_that_is_no_table_gets_a_sentence(client):
    response = client.post("/data", files={"file": ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0")})
    assert response.status_code == 422 and "not text" in text_of(response)


def test_only_embedded_pages_may_be_framed_and_nothing_inline_may_run(client):
    page, embedded = (client.get(f"/explore/k-means{query}") for query in ("", "?embed=1"))
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert "frame-ancestors" not in embedded.headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self'" in embedded.headers["content-security-policy"]
    assert page.headers["referrer-policy"] == "same-origin"


@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_hostile_labels_stay_text(client, algorithm):
    content = io.StringIO()
    csv.writer(content).writerows(
        [HOSTILE[:5], *([f"{HOSTILE[i % 6]} {i}", i, i * i % 7, HOSTILE[i % 2], HOSTILE[i % 3]] for i in range(9))]
    )
    dataset = upload(client, content.getvalue().encode(), "<b>.csv").json()["id"]
    views = ("", "&step=2", "&step=3", "&mode=predict", "&mode=working", "&<b>=1", "&step=<b>")
    for url in (f"/data/{dataset}", *(f"/explore/{algorithm.name}?dataset={dataset}{view}" for view in views)):
        page = client.get(url).text
        assert "<script>alert" not in page and "</text><b>" not in page and "<b>.csv" not in page
        assert "{{7*7}}" in page


names = st.sampled_from(
    sorted(
        {
            *Viewing.model_fields,
            "features",
            "target",
            "row.Sweetness",
            *(n for a in ALGORITHMS for n in a.settings.model_fields),
        }
    )
)
values = st.one_of(
    st.sampled_from(["0", "1", "2", "3.2", "-1", "1e400", "nan", "none", "\0", "é" * 300]),
    st.sampled_from(["[]", "[1,2,3]", "[[1,2],[1,2]]", "[1e60,-1e60,1e-300]", "[[1e60,0],[0,-1e60]]"]),
    st.sampled_from(["predict", "working", "change", "Food", "Sweetness"]),
)


@settings(max_examples=300)
@given(st.sampled_from(ALGORITHMS), st.lists(st.tuples(names, values), max_size=3))
def test_no_query_breaks_the_player(client, algorithm, parameters):
    response = client.get(f"/explore/{algorithm.name}", params=[("dataset", "foods"), *parameters])
    assert response.status_code in (200, 404, 413, 422)


def test_links_in_the_docs_open_and_every_option_is_documented(client):
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")))
    links = re.findall(r"`(/explore/[a-z][^`\s]*)`", docs)
    assert links and [link for link in links if client.get(html.unescape(link)).status_code != 200] == []
    assert [name for name in Config.model_fields if f"CHALKTRACE_{name.upper()}" not in docs] == []
    assert [name for name in Viewing.model_fields if f"`{name}" not in docs] == []
