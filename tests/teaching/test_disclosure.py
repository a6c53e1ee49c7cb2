"""No part of a paper gives away the answer to another, and a released seed keeps its table."""

import hashlib
import json
import re
from itertools import combinations, permutations

import pytest

from app.tables.builtin import built_in_table
from app.teaching.papers import MOST_COLUMNS, MOST_ROWS, run_task
from app.teaching.practice import EXERCISES, practice_problem
from tests.support import EXAMPLES, recorded, run
from tests.teaching.solving import parse_numbers

SEEDS = range(60)
# Of the printed tables for SEEDS, as released.
TABLE_DIGESTS = {
    "k-means": "e38073c2d3d3",
    "id3": "7d86a86c14d4",
    "perceptron": "25c8bcf6611a",
    "naive-bayes": "c2a7415d1fd5",
    "least-squares": "ade19dd84acc",
    "gradient-step": "c617819d5d47",
    "logistic-prediction": "002dcd32d531",
    "confusion-matrix": "6f1ad90de37a",
    "svm-margin": "5b4edd97bdef",
    "nearest-neighbours": "1f1180977f53",
    "forward-pass": "da8fddf46dcb",
    "backward-pass": "a2f173ffb7aa",
    "q-update": "0d4e61c6ddef",
}


@pytest.mark.parametrize("kind", TABLE_DIGESTS)
def test_a_seed_keeps_its_table(kind):
    tables = [[sheet.rows for sheet in practice_problem(kind, seed).sheets] for seed in SEEDS]
    assert hashlib.sha256(json.dumps(tables).encode()).hexdigest()[:12] == TABLE_DIGESTS[kind]


def get_right_options(question):
    return [option.text for option in question.options if option.is_right]


@pytest.mark.parametrize("kind", EXERCISES)
def test_the_parts_of_a_problem_are_the_same_whatever_its_answers(kind):
    """Apart from the words and numbers of the statement and tables, every seed prints the same parts."""
    outlines, is_named = set(), {}
    for seed in SEEDS:
        problem = practice_problem(kind, seed).on_paper()
        questions = [item.question for item in problem.items]
        cells = {cell for sheet in problem.sheets for row in (sheet.header, *sheet.rows) for cell in row}
        words = {word for cell in cells for word in cell.split()} | {"A", "B", "up", "right", "down", "left"}
        words |= {"with", "smoothing", *re.findall(r"\b[A-Z]\w+", problem.statement)}
        outline = [
            (*(word for word in re.findall(r"[^\W\d]\w*", question.prompt) if word not in words), len(question.options))
            for question in questions
        ]
        outlines.add(tuple(dict.fromkeys(outline)))
        for (first, choice), (second, other) in permutations(enumerate(questions), 2):
            if choice.options:
                named = [option.is_right for option in choice.options if re.search(rf"\b{option.text}\b", other.prompt)]
                is_named.setdefault((first, second), set()).update(named)
    assert len(outlines) == 1
    assert all(len(outcomes) != 1 for outcomes in is_named.values()), "a prompt names only right or only wrong options"


@pytest.mark.parametrize("kind", ["k-means", "naive-bayes", "svm-margin", "logistic-prediction"])
def test_no_choice_has_the_same_answer_for_every_seed(kind):
    answers = [[get_right_options(item.question) for item in practice_problem(kind, seed).items] for seed in SEEDS]
    assert all(len(set(map(tuple, part))) > 1 for part in zip(*answers, strict=True) if part[0])


def list_papers(recording, round_count=4):
    tasks = (run_task(recording, number, None, "", False) for number in range(1, round_count + 1))
    return [[item.question for item in task.items] for task in tasks]


def get_printed_text(question):
    facts = (f"{fact.label}: {fact.text}" for fact in question.given)
    return " ".join([question.prompt, *facts, *(option.text for option in question.options)])


def fits_on_paper(example):
    table = built_in_table(example.dataset)
    return table.row_count <= MOST_ROWS and len(table.columns) <= MOST_COLUMNS


@pytest.mark.parametrize(("algorithm", "example"), [case for case in EXAMPLES if fits_on_paper(case.values[1])])
def test_no_part_of_a_run_prints_the_number_that_another_asks_for(algorithm, example):
    for questions in list_papers(recorded(algorithm, example)):
        assert len(questions) >= 2
        for asking, other in permutations(questions, 2):
            printed = parse_numbers(get_printed_text(other))
            for value in (blank.value for blank in asking.blanks if abs(blank.value - round(blank.value)) > 1e-6):
                assert not any(abs(abs(printed) - abs(value)) < 1e-4 * abs(value)), (asking, other)


@pytest.mark.parametrize("dataset", ["play-tennis", "foods", "apples"])
def test_a_tree_paper_names_no_split_that_it_asks_for(dataset):
    checked_count = 0
    for questions in list_papers(run("decision-tree", dataset), 12):
        for choice, later in combinations(questions, 2):
            if choice.options:
                checked_count += 1
                node, later_node = (question.prompt.rpartition(":")[0] for question in (choice, later))
                is_ancestor = later_node.startswith(f"{node} and") or node == "At the root" != later_node
                if len({option.text.split()[0] for option in choice.options}) > 1 and choice.topic != "leaf":
                    assert not is_ancestor and "if " not in get_printed_text(later), (choice, later)
                if choice.topic == "threshold" and node == later_node:
                    feature = re.search("cuts on (.*) gains", choice.prompt)[1]
                    assert f"{feature} {get_right_options(choice)[0]}" not in get_printed_text(later)
    assert checked_count


@pytest.mark.parametrize(
    ("algorithm", "dataset", "asked", "disclosing"),
    [
        ("naive-bayes", "play-tennis", "which class", "probability that the new row"),
        ("k-means", "foods", "Iteration 1: which centroid", "Iteration 2: where does"),
        ("k-means", "foods", "Iteration 2: which centroid", "Iteration 3: where does"),
        ("k-nearest-neighbours", "foods", "nearest to the new row", "what is the new row’s"),
        ("pca", "exam-marks", "Along which line", "What is the score"),
    ],
)
def test_a_choice_is_not_followed_by_the_part_that_shows_its_answer(algorithm, dataset, asked, disclosing):
    texts = [
        " ".join(question.prompt for question in questions) for questions in list_papers(run(algorithm, dataset), 8)
    ]
    assert any(asked in text or disclosing in text for text in texts)
    assert not any(asked in text and disclosing in text for text in texts)
