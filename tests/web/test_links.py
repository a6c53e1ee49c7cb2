"""Where the player's links lead: inside a frame, between modes and algorithms, and back to a lesson."""

from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from lxml import html

from app.algorithms.catalogue import ALGORITHMS, algorithm_named
from app.config import Limits
from app.errors import Refusal
from app.modelling.prepare import prepare
from app.runs.run import example_run
from app.tables.builtin import built_in_table
from app.teaching.lessons import lesson_files, lesson_named
from app.web.address import Address
from app.web.guard import PLAYED
from tests.support import EACH_ALGORITHM, EXAMPLES, text_of


def get_document(client, url):
    return html.fromstring(client.get(url).text)


def get_href(client, url, text):
    return get_document(client, url).xpath("//a[normalize-space() = $text]/@href", text=text)[0]


def get_parameters(url):
    return parse_qs(urlsplit(url).query)


def get_framed_links(client, url):
    """Check that the page at `url` may be framed, and return the URLs that it can load in the same frame."""
    response = client.get(url)
    assert "frame-ancestors" not in response.headers["Content-Security-Policy"], url
    document = html.fromstring(response.text)
    if document.xpath("//base[@target = '_blank']"):
        return []
    for form in document.forms:
        assert form.fields.get("embed") == "1", (url, form.action)
    return [urljoin(url, href) for href in document.xpath("//a[not(@target = '_blank')]/@href")]


def get_page_kind(url):
    """Pages of one kind have the same links, apart from their parameters' values."""
    parameters = get_parameters(url)
    return urlsplit(url).path, *parameters.get("mode", ()), *parameters.get("stop", ()), "lesson" in parameters


def crawl_frame(client, start_url, path_prefixes):
    """Check every link of every kind of page reachable from `start_url` under `path_prefixes`. Return the kinds."""
    pending, kinds = [start_url], {get_page_kind(start_url)}
    while pending:
        for link in get_framed_links(client, url := pending.pop()):
            assert get_parameters(link).get("embed") == ["1"] and PLAYED.search(urlsplit(link).path), (url, link)
            if link.startswith(path_prefixes) and get_page_kind(link) not in kinds:
                kinds.add(get_page_kind(link))
                pending.append(link)
    return kinds


@pytest.mark.slow
@pytest.mark.parametrize("name", lesson_files(None))
def test_no_link_of_an_embedded_lesson_breaks_the_frame(client, name):
    kinds = crawl_frame(client, f"/lessons/{name}?embed=1", ("/lessons/", "/data/"))
    assert sum(kind[0] == f"/lessons/{name}" for kind in kinds) > len(lesson_named(name, None).stops)


@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_no_link_of_an_embedded_run_breaks_the_frame(client, algorithm):
    path = f"/explore/{algorithm.name}"
    kinds = crawl_frame(client, f"{path}?embed=1&lesson=classical-methods:2.1", (path,))
    assert {(path, mode, True) for mode in ("your-turn", "predict", "working")} <= kinds


@pytest.mark.parametrize(
    "url",
    [
        "/explore/k-means?k=99",
        "/explore/k-means?step=99",
        "/explore/k-means?mode=your-turn&marks=wwwwwwwwwwwwwwwwwwww",
        "/explore/k-means?dataset=missing",
        "/lessons/classical-methods?stop=999",
        "/data/bank/quiz?about=columns&marks=wwwwwwwwwwwwwwwwwwwwwwwwwwwwww",
    ],
)
def test_no_link_of_an_embedded_score_or_error_breaks_the_frame(client, url):
    crawl_frame(client, f"{url}&embed=1", ())


def test_links_outside_a_frame_stay_in_their_tab(client):
    document = get_document(client, "/lessons/classical-methods?stop=2")
    assert not document.xpath("//a[not(@hidden)][@target or contains(@href, 'embed')]")


@pytest.mark.parametrize(("position", "expected"), [("18.2", "stop=18&click=2"), ("18", "stop=18")])
def test_the_way_back_to_a_lesson_names_the_click(client, position, expected):
    href = get_href(client, f"/explore/k-means?lesson=classical-methods:{position}", "← Back to the lesson")
    assert href == f"/lessons/classical-methods?{expected}"


def switch_algorithm(client, url, name):
    href = get_href(client, f"/explore/{url}", algorithm_named(name).title)
    assert client.get(href).status_code == 200
    return href


@pytest.mark.parametrize(
    ("url", "name", "expected"),
    [
        (
            "svm?dataset=penguins&target=sex&test_share=0.2",
            "decision-tree",
            "dataset=penguins&target=sex&test_share=0.2",
        ),
        ("svm?dataset=penguins&target=sex&test_share=0.2", "k-means", "dataset=penguins&target=sex"),
        ("k-means?dataset=iris&features=Petal+width&k=2", "k-nearest-neighbours", "dataset=iris&features=Petal+width"),
        ("linear-regression?dataset=penguins&target=body_mass_g", "svm", "dataset=penguins"),
        ("decision-tree?dataset=penguins&target=island", "linear-regression", "dataset=penguins"),
        ("q-learning?dataset=maze&grid=..G-S.P&slip=0.1", "policy-gradient", "dataset=maze&grid=..G-S.P&slip=0.1"),
        ("k-means?dataset=iris&features=Petal+width", "q-learning", ""),
    ],
)
def test_switching_algorithm_keeps_what_the_other_accepts(client, url, name, expected):
    assert urlsplit(switch_algorithm(client, url, name)).query == expected


@pytest.mark.slow
@pytest.mark.parametrize(("algorithm", "example"), EXAMPLES)
def test_switching_algorithm_never_refuses_a_table_that_the_other_accepts(algorithm, example):
    address = Address.of(algorithm, example_run(algorithm, example).parameters())
    table = built_in_table(example.dataset)

    def get_refusal(other, run):
        try:
            other.check(prepare(table, run.features, run.target, run.settings, other.needs(run.settings), Limits()))
        except Refusal as refusal:
            return str(refusal)

    for other in (other for other in ALGORITHMS if other.suits(table)):
        if refusal := get_refusal(other, Address.of_link(address.build_switch_url(other, table)).run):
            assert get_refusal(other, Address.of(other, [("dataset", example.dataset)]).run), (other.name, refusal)


@pytest.mark.parametrize("mode", ["Watch", "Your turn", "Evaluate", "Compare", "All working"])
def test_predict_keeps_its_row_through_another_mode(client, mode):
    url = "/explore/decision-tree?dataset=foods&mode=predict&row.Sweetness=2.5&row.Crunchiness=7.5"
    assert get_parameters(get_href(client, get_href(client, url, mode), "Predict")) == get_parameters(url)


def test_a_row_from_another_algorithm_is_completed(client):
    url = switch_algorithm(client, "k-means?dataset=penguins&mode=predict&row.body_mass_g=4321", "svm")
    document = get_document(client, get_href(client, url, "Predict"))
    assert document.xpath("//input[@name = 'row.body_mass_g']/@value") == ["4321"] and document.xpath("id('step')")
    assert "needs a number" in text_of(client.get(f"{url}&mode=predict&row.year="))


@pytest.mark.parametrize(("step", "expected"), [("5.14", "5.14"), ("5.99", "5.15"), ("99", "8"), ("8.3.1", "8")])
def test_seek_nearest_limits_the_step_to_those_of_the_run(client, step, expected):
    assert get_document(client, f"/explore/k-means?step={step}&seek=nearest").xpath("//@data-step") == [expected]
