"""Every example, at early, middle, detailed and last steps, is legible on every screen."""

from pathlib import Path

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe

from app.runs.run import example_run, player_url
from app.trace.trace import path_text
from tests.browser.driving import settled
from tests.support import EXAMPLES, FOR_ANY_TABLE, HOSTILE, SAMPLES, needs_samples, read, recorded, run

LEGIBILITY = (Path(__file__).parent / "legibility.js").read_text(encoding="utf-8")
pytestmark = pytest.mark.slow
DESK = {"least": 14, "leastWorking": 14, "mayScroll": False}
PROJECTOR = {"least": 18, "leastWorking": 24, "mayScroll": False}
SCREENS = [
    ((1280, 720), "", DESK),
    ((1920, 1080), "", {"least": 21, "leastWorking": 21, "mayScroll": False}),
    ((390, 844), "", DESK | {"mayScroll": True}),
    ((1280, 720), "&present=1", PROJECTOR),
    ((1024, 768), "&present=1", PROJECTOR),
]


def telling_steps(trace):
    last = len(trace.steps)
    middle = max((top for top in range(1, last // 2 + 2) if trace.details((top,)).count), default=2)
    paths = [(1,), (2,), (middle,), (last,)]
    path = (middle,)
    while (details := trace.details(path)).count:
        changes = details.changes()
        path = (*path, 2 if details.nested or not changes else changes[0] + 1)[: len(path) + 1]
        paths.append(path if path[-1] <= details.count else (*path[:-1], 1))
        path = paths[-1]
    return [f"&step={path_text(path)}" for path in dict.fromkeys(paths)] + ["&mode=predict"]


def layout_faults(open_page, url, views, screens=SCREENS):
    page, faults, opened = open_page("about:blank"), [], None
    steps, others = [view for view in views if "step=" in view], [view for view in views if "step=" not in view]
    for group in (*([view] for view in others), steps):
        for (width, height), option, rules in screens:
            page.set_viewport_size({"width": width, "height": height})
            for view in group:
                show(page, url + option, view, is_first=opened != (option, group))
                opened = option, group
                faults += [f"{width}{option}{view}: {fault}" for fault in page.evaluate(LEGIBILITY, rules)]
    return faults


def show(page, url, view, is_first):
    """Later steps are morphed in, as they are for a person."""
    if is_first:
        page.goto(url + view)
    morphs = "step=" in view and not is_first
    settled(page, url + view if morphs else None)
    assert not morphs or view.endswith("=" + page.locator("#step").get_attribute("data-step"))


@pytest.mark.parametrize(("algorithm", "example"), EXAMPLES)
def test_every_example_is_legible_and_accessible(open_page, algorithm, example):
    url, page = player_url(algorithm.name, example_run(algorithm, example).parameters()), open_page("about:blank")
    views = telling_steps(recorded(algorithm, example).trace)
    assert layout_faults(lambda _: page, url, views, [*SCREENS[1:], SCREENS[0]]) == []
    for index, view in enumerate(views):
        page.emulate_media(color_scheme="dark" if index % 2 else "light")
        show(page, url, view, is_first="step=" not in view)
        assert serious_findings(page) == [], view
        assert page.locator("[aria-live] h1").count() == 1
        assert all(figure.get_attribute("aria-label") for figure in page.locator("#stage > svg > g").all())


OTHER_VIEWS = {
    "logistic-regression?dataset=moons&test_share=0.3&mode=evaluate": ["1.2", "2", "7", "8", "8.9", "9"],
    "naive-bayes?dataset=digits&test_share=0.25&mode=evaluate": ["2", "5.3", "9"],
    "linear-regression?dataset=penguins&target=body_mass_g&test_share=0.25&mode=evaluate": ["1.2", "3", "5"],
    "k-means?dataset=foods&seed=1&mode=compare&versus.seed=2": ["2", "3.4", "6"],
    "q-learning?dataset=maze&mode=compare&versus.algorithm=policy-gradient": ["9", "502"],
    "k-means?dataset=fruit&mode=compare&compare=sweep&among=[2,3,4,6,91]": ["1", "5"],
    "decision-tree?mode=compare&compare=glance": ["1"],
    "decision-tree?dataset=penguins&mode=compare&compare=algorithms": ["1", "8"],
}


@pytest.mark.parametrize("run", OTHER_VIEWS)
def test_evaluating_and_comparing_are_legible_and_accessible(open_page, run):
    page, views = open_page("about:blank"), [f"&step={step}" for step in OTHER_VIEWS[run]]
    assert layout_faults(lambda _: page, f"/explore/{run}", views, [*SCREENS[1:], SCREENS[0]]) == []
    assert serious_findings(page) == []


def check_upload_is_legible(open_page, site, algorithm, content):
    dataset = httpx.post(f"{site}/api/v1/datasets", files={"file": ("table.csv", content)}).json()["id"]
    views = telling_steps(run(algorithm.name, read(content)).trace)
    screens = [SCREENS[0], SCREENS[2], SCREENS[3]]
    assert layout_faults(open_page, f"/explore/{algorithm.name}?dataset={dataset}", views, screens) == []


@needs_samples
@pytest.mark.parametrize("algorithm", FOR_ANY_TABLE)
def test_a_wide_mixed_upload_is_legible(open_page, site, algorithm):
    check_upload_is_legible(open_page, site, algorithm, (SAMPLES / "bank.csv").read_bytes())


@pytest.mark.parametrize("algorithm", FOR_ANY_TABLE)
def test_long_and_hostile_names_are_legible(open_page, site, algorithm):
    header = (
        "Length of the longest petal in millimetres,Width of the widest sepal in millimetres,<script>alert(1)</script>"
    )
    labels = ["A species with a remarkably long name", *HOSTILE[:2]]
    rows = [
        f"{1000 + row * 37 % 100 + row % 3 * 60},{row * 13 % 50 + row % 3 * 20},{labels[row % 3]}" for row in range(45)
    ]
    check_upload_is_legible(open_page, site, algorithm, "\n".join([header, *rows]).encode())


PAGES = [
    "/",
    "/data",
    "/data/penguins",
    "/data/fruit-raw",
    "/data/draw",
    "/docs",
    "/explore/decision-tree?mode=working",
]
PAGES += [
    "/practice",
    "/practice/naive-bayes?seed=1&level=worked",
    "/practice/k-means?seed=1&level=blanks",
    "/worksheet",
]
PAGES += ["/glossary", "/data/bank/quiz"]


@pytest.mark.parametrize("url", PAGES)
def test_other_pages_are_legible(open_page, url):
    screens = [(size, "", DESK | {"mayScroll": True}) for size in ((1280, 720), (390, 844))]
    assert layout_faults(open_page, url, [""], screens) == []


def serious_findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((results) => results.violations)")
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("url", PAGES)
def test_other_pages_are_accessible(open_page, url):
    for scheme in ("light", "dark"):
        assert serious_findings(open_page(url, color_scheme=scheme)) == []
