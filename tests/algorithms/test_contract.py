"""What every algorithm in the catalogue must do, on its examples and on awkward tables."""

import json
import math
import re
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest

from app.algorithms.learners import LEARNERS
from app.errors import Refusal
from app.modelling.query import typical_row
from app.modelling.settings import ClassifierSettings
from app.modelling.steps import Answer, Probabilistic
from app.scene.layout import Room, arrange
from app.tables.builtin import BUILT_IN, built_in_table
from app.trace.step import plain
from app.web.address import RUN_PARAMETERS
from app.web.link import Viewing
from tests.support import AWKWARD, EACH_ALGORITHM, EXAMPLES, FOR_ANY_TABLE, ROOT, recorded, run, table

ROOMS = (Room(), Room(400, 460), Room(360, 0))
# Each starts with its letters, which are found far more quickly than a word's edge.
LEAKS = [re.compile(rf"{word}\b(?<!\w{word})") for word in ("nan", "inf", "None")] + [re.compile(r"np\.")]


def some_paths(trace, under=(), most=7):
    """A few steps from each level, always with the first and the last."""
    count = trace.details(under).count
    for number in np.unique(np.linspace(1, count, min(count, most)).round().astype(int)).tolist():
        yield (*under, number)
        yield from some_paths(trace, (*under, number), most=min(most, 5 if len(under) < 2 else 2))


def calculator(text):
    """What a person would get from the printed line."""
    text = text.replace(",", "").replace(";\u00a0", ",").replace("−", "-")
    text = re.sub(
        r" × 10([⁻⁰¹²³⁴-⁹]+)", lambda m: "e" + m[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")), text
    )
    text = re.sub(r"\|(.+?)\|", r"abs(\1)", text.replace("×", "*").replace("²", "**2"))
    for printed, python in (("√", "sqrt"), ("log₂", "log2"), ("ln", "log"), ("π", "pi"), ("^", "**")):
        text = text.replace(printed, python)
    return eval(text, {**vars(math), "abs": abs})


def check_line(line):
    size = max([abs(calculator(n)) for n in re.findall(r"\d[\d,.]*(?: × 10[⁻⁰¹²³⁴-⁹]+)?", line.text)])
    assert line.expression.evaluate() == pytest.approx(line.value, rel=1e-9, abs=1e-9 * size), line.text
    *forms, result = re.split(" [=≈<>] ", line.text)
    if line.relation in "<>":  # a probability too near 0 or 1 to print is given as a bound
        assert line.value > calculator(result) if line.relation == ">" else line.value < calculator(result)
        forms = []
    mantissa = result.partition(" ×")[0]
    last_place = 10.0 ** -len(mantissa.partition(".")[2]) * (
        calculator(result) / calculator(mantissa) if "×" in result else 1
    )
    for form in forms:
        if "⋯" not in form:
            assert abs(calculator(form) - calculator(result)) <= last_place * 0.5001, line.text
    ElementTree.fromstring(f"<div>{line.mathml}</div>")
    assert line.latex.count("{") == line.latex.count("}")


def check_steps(recording, playback, most=9):
    algorithm, trace = recording.algorithm, playback.trace
    axes = (recording.predictor if playback.query else recording).axes()
    for turn, path in enumerate(some_paths(trace, most=most)):
        moment = playback.moment(path, axes)
        story = playback.explain(moment)
        assert story.headline and story.text and story.where
        assert story.recipe_line is None or algorithm.recipe_for(recording.problem.settings)[story.recipe_line]
        for line in story.working:
            check_line(line)
        svg = arrange(playback.draw(moment), ROOMS[turn % len(ROOMS)]).svg()
        picture = ElementTree.fromstring(svg)
        ids = [element.get("id") for element in picture.iter() if element.get("id")]
        assert {each for each, count in Counter(ids).items() if count > 1} == set(), "marks share an id"
        assert not [element for element in picture.iter() if element.tag.endswith(("}script", "}b"))]
        state = json.dumps(plain(moment.step), allow_nan=False)
        shown = f"{svg} {story.headline} {story.text} {story.facts} {state}".replace("tone=None", "")
        assert not any(leak.search(shown) for leak in LEAKS)
        check_details_end_in_their_parent(moment.step, moment.problem)


def check_details_end_in_their_parent(step, problem):
    details = step.details(problem)
    if details.count and step.kind != "prepare":
        parent, last = plain(step), plain(details.make(details.count - 1))
        shared = [name for name in last if parent.get(name) is not None]
        assert shared
        for name in shared:
            assert last[name] == parent[name] or np.allclose(last[name], parent[name], rtol=1e-9, atol=0), name
        if details.count <= 200 and not details.nested and details.changing:
            assert set(details.changes()) <= {index for index in range(details.count) if details.make(index).changes}


def check_run(recording):
    assert recording.trace.steps[0].kind == "prepare"
    assert len(recording.timeline.chapters) == len(recording.trace.steps)
    json.dumps(plain(recording.model.described()), allow_nan=False)
    check_steps(recording, recording.training())
    for sheet in recording.algorithm.sheets(recording.problem, recording.trace.steps):
        assert all(len(row) == len(sheet.header) for row in sheet.rows)

    prediction = recording.prediction(typical_row(recording.predictor.problem))
    check_steps(recording, prediction)
    last, target = prediction.trace.steps[-1], recording.predictor.problem.maybe_target
    assert isinstance(last, Answer)
    if target:
        batch = recording.predictor.model.predict(prediction.query.point[None])[0]
        first = last.value[0] if isinstance(last.value, list) else last.value
        assert first == (target.classes[int(batch)] if target.classes else batch)


@pytest.mark.parametrize(("algorithm", "example"), EXAMPLES)
def test_every_example_keeps_the_contract(algorithm, example):
    check_run(recording := recorded(algorithm, example))
    assert not algorithm.gives_probabilities or isinstance(recording.model, Probabilistic)


@pytest.mark.parametrize(("algorithm", "example"), EXAMPLES)
def test_the_same_run_gives_the_same_trace(algorithm, example):
    first, second = (list(map(plain, recorded(algorithm, example).trace.steps)) for _ in range(2))
    assert first == second


@pytest.mark.slow
@pytest.mark.parametrize("dataset", [*AWKWARD, *BUILT_IN])
@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_any_table_gives_a_result_or_a_sentence(algorithm, dataset):
    data = AWKWARD.get(dataset) or built_in_table(dataset)
    try:
        recording = run(algorithm.name, data)
    except Refusal as refusal:
        may_be_refused = dataset in (
            "one row",
            "backpropagation",
            "one class",
            "a number to predict",
            "houses",
            "crime",
        )
        assert may_be_refused or not algorithm.suits(data), refusal
        assert str(refusal).endswith(".") and refusal.field
    else:
        check_run(recording)


@pytest.mark.slow
@pytest.mark.parametrize("dataset", [*AWKWARD, "play-tennis", "penguins", "crime"])
@pytest.mark.parametrize("algorithm", [each for each in FOR_ANY_TABLE if each.values[0].is_supervised])
def test_any_table_can_be_split_and_evaluated(algorithm, dataset):
    try:
        recording = run(algorithm.name, AWKWARD.get(dataset, dataset), test_share=0.3)
    except Refusal:
        assert dataset in ("one row", "one class", "a number to predict", "crime")
    else:
        check_steps(recording, recording.training(), most=3)
        check_steps(recording, recording.evaluation(), most=9)


def menu_settings(algorithm):
    for name, schema in algorithm.settings.model_json_schema()["properties"].items():
        yield from ({name: value} for value in schema.get("enum", ()) if value != schema["default"])


@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_every_choice_in_a_menu_keeps_the_contract(algorithm):
    mixed = table(["a", "b", "c", "y"], [[i % 5 + 0.5, i * 3 % 7, "uvw"[i % 3], i % 4 // 2] for i in range(16)])
    for settings in menu_settings(algorithm):
        try:
            if algorithm.suits(mixed):
                recording = run(algorithm.name, mixed, ["a", "b", "c"], **settings)
            else:
                recording = recorded(algorithm, algorithm.examples[0], **settings)
        except Refusal:
            assert "task" in settings or not LEARNERS[settings["learner"]].suits(mixed)
        else:
            check_run(recording)


@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_settings_are_documented_and_leave_the_page_its_parameters(algorithm):
    manual = (ROOT / "docs" / "algorithms" / f"{algorithm.name}.md").read_text(encoding="utf-8")
    shared = (ROOT / "docs" / "evaluation.md").read_text(encoding="utf-8")
    for name, field in algorithm.settings.model_fields.items():
        assert f"| `{name}` |" in manual + (shared if name in ClassifierSettings.model_fields else "")
        assert field.title and field.description
        assert name not in (*RUN_PARAMETERS, *Viewing.model_fields)
