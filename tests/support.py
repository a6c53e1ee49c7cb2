"""Short ways to make runs and read pages."""

import html
import re
from pathlib import Path

import numpy as np
import pytest

from app.algorithms.catalogue import ALGORITHMS, algorithm_named
from app.config import Limits
from app.runs.recording import record
from app.runs.run import Run
from app.tables.build import table_from_cells
from app.tables.builtin import built_in_table
from app.tables.numerals import read_number
from app.tables.reading import Choices, read_file
from app.teaching.practice import practice_problem

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT.parent / "shared" / "samples" / "real"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public sample files are not beside the project")
HOSTILE = ["<script>alert(1)</script>", "</text><b>", "{{7*7}}", "\\frac", "=1+1", "\"quoted' & so"]
EXAMPLES = [
    pytest.param(algorithm, example, id=f"{algorithm.name}-{number}")
    for algorithm in ALGORITHMS
    for number, example in enumerate(algorithm.examples, 1)
]
EACH_ALGORITHM = [pytest.param(algorithm, id=algorithm.name) for algorithm in ALGORITHMS]
FOR_ANY_TABLE = [each for each in EACH_ALGORITHM if each.values[0].suits(built_in_table("iris"))]


def table(columns, rows):
    return table_from_cells(columns, [list(row) for row in rows], Limits())


def numbered(matrix, target=None):
    """A table with columns x0, x1, ... and perhaps y."""
    names, rows = [f"x{index}" for index in range(matrix.shape[1])], matrix.tolist()
    if target is None:
        return table(names, rows)
    return table([*names, "y"], [[*row, value] for row, value in zip(rows, target.tolist(), strict=True)])


def read(content, **choices):
    content = content.encode() if isinstance(content, str) else content
    return read_file("test", content, Choices(**choices), Limits())[0]


def run(name, dataset, features=None, target=None, **settings):
    algorithm = algorithm_named(name)
    data = built_in_table(dataset) if isinstance(dataset, str) else dataset
    asked = Run(dataset="any", features=features, target=target, settings=algorithm.settings(**settings))
    return record(algorithm, data, asked, Limits())


def steps_of(recording, kind):
    return [step for step in recording.trace.steps if step.kind == kind]


def story(recording, *path):
    return recording.training().explain(recording.training().moment(path or (len(recording.trace.steps),)))


def answer(recording, **row):
    """The last step of a prediction, and its story."""
    playback = recording.prediction(row)
    moment = playback.moment((len(playback.trace.steps),))
    return moment.step, playback.explain(moment)


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", re.sub(r"</?dfn[^>]*>", "", response.text))).split())


def upload(client, content, name="table.csv"):
    return client.post("/api/v1/datasets", files={"file": (name, content)})


def right_answer(question):
    """As a student would type it."""
    if question.options:
        return [str(next(place for place, option in enumerate(question.options) if option.is_right))]
    return [f"{blank.value:.6g}" for blank in question.blanks]


def wrong_answer(question):
    if question.options:
        return [str(next((place for place, option in enumerate(question.options) if not option.is_right), "none"))]
    return [f"{blank.value + (abs(blank.value) or 1) * 0.4:.6g}" for blank in question.blanks]


def cells_of(sheet):
    """A printed table's cells, with numbers as numbers."""
    return [[cell if (value := read_number(cell)) is None else value for cell in row] for row in sheet.rows]


def numbers_in(text):
    return [
        float(each.replace("−", "-").replace(",", ""))
        for each in re.findall(r"−?\d+(?:,\d{3})*(?:\.\d+)?", text, re.ASCII)
    ]


def check_exercise(name, solve):
    """`solve` works from the statement and tables alone, and gives each question's numbers or option."""
    printed = set()
    for seed in range(200):
        problem = practice_problem(name, seed)
        printed.add(repr((problem.statement, problem.sheets)))
        questions = [item.question for item in problem.items]
        answers = solve(
            problem.statement, [cells_of(sheet) for sheet in problem.sheets], [each.prompt for each in questions]
        )
        for question, answer in zip(questions, answers, strict=True):
            if question.options:
                assert [option.text for option in question.options if option.is_right] == [answer], (seed, question)
            else:
                assert [blank.value for blank in question.blanks] == pytest.approx(np.ravel(answer), abs=1e-9), (
                    seed,
                    question,
                )
    assert len(printed) > 150


_random = np.random.RandomState(7)
AWKWARD = {
    "one row": table(["a", "b", "y"], [[1, 2, "p"]]),
    "a constant column": table(["a", "b", "y"], [[1, 5, "p"], [2, 5, "p"], [4, 5, "q"], [7, 5, "q"]]),
    "duplicate rows": table(["a", "b", "y"], [[1, 2, "p"], [1, 2, "q"], [3, 1, "p"], [3, 1, "p"], [0, 0, "q"]] * 2),
    "one class": table(["a", "b", "y"], [[1, 2, "p"], [2, 4, "p"], [5, 1, "p"], [3, 3, "p"]]),
    "one feature": table(["a", "y"], [[1, "p"], [2, "p"], [4, "q"], [5, "q"], [9, "r"]]),
    "only categories": table(["a", "b", "y"], [[a, b, "pq"[a == "u"]] for a in "uvw" for b in "mn"] * 2),
    "missing cells": table(
        ["a", "b", "c", "y"],
        [
            [1, 2, "u", "p"],
            [None, 4, "v", "p"],
            [5, 1, None, "q"],
            [3, 3, "u", None],
            [7, 0, "v", "q"],
            [0, 6, "u", "p"],
        ],
    ),
    "hostile labels": table(HOSTILE[:4], [[i, i * i % 7, HOSTILE[i % 6], HOSTILE[i % 3]] for i in range(12)]),
    "huge numbers": table(["a", "b", "y"], [[i * 1e40, (i * 7 % 5) * 1e40, "pq"[i > 3]] for i in range(8)]),
    "tiny numbers": table(["a", "b", "y"], [[i * 1e-12, (i * 7 % 5) * 1e-12, "pq"[i > 3]] for i in range(8)]),
    "timestamps": table(["t", "u", "y"], [[1.7e9 + i, 1.7e9 + i * 7 % 5, "pq"[i > 3]] for i in range(8)]),
    "twelve classes": table(["a", "b", "y"], [[i % 12 + i / 50, i * 5 % 12, f"class {i % 12}"] for i in range(36)]),
    "many features": table(
        [f"f{j}" for j in range(31)], [[*_random.rand(30).round(3), "pq"[i % 2]] for i in range(20)]
    ),
    "a number to predict": table(["a", "b", "y"], [[i, i * 3 % 7, i * 1.5 + i % 3] for i in range(14)]),
}


def recorded(algorithm, example, **changes):
    return run(algorithm.name, example.dataset, example.features, example.target, **example.settings | changes)
