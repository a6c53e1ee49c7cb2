"""At level=blanks, a line names an earlier result exactly where it uses it."""

import math
import re
from collections import defaultdict
from decimal import ROUND_HALF_UP, Context

import pytest

from app.scene.notation import TEXT
from app.teaching.marking import mark
from app.teaching.practice import EXERCISES, practice_problem
from tests.support import cells_of

SEEDS = range(60)
NAME = re.compile("a[₀-₉]+")
LITERAL = re.compile(r"\d[\d,]*(?:\.\d+)?", re.ASCII)
IN_WORDS = re.compile("mean over the rows of [AB]|output|slope of h₁")


def list_lines(kind, seed):
    """Return each line's name, printed left side and value."""
    lines = (line for item in practice_problem(kind, seed).at_level("blanks") for line in item.scaffold)
    return [(NAME.findall(line.label)[-1], line.left_side(TEXT), line.value) for line in lines]


def calculate(text, results):
    """Evaluate printed working as a calculator would, with `results` for the names."""
    text = NAME.sub(lambda match: f"({results[match[0]]!r})", text.replace(",", ""))
    for printed, python in {"−": "-", "×": "*", "²": "**2", "√": "sqrt", "log₂": "log2", ";\u00a0": ","}.items():
        text = text.replace(printed, python)
    return eval(text, vars(math).copy())


@pytest.mark.parametrize("kind", EXERCISES)
def test_carrying_rounded_answers_through_the_printed_lines_is_right_at_both_levels(kind):
    """A name that stood for another number, equal to it by chance, would give a wrong answer on other seeds."""
    for seed in SEEDS:
        problem, results = practice_problem(kind, seed), {}
        for unaided, (item, *_) in zip(problem.items, problem.scaffolded, strict=True):
            typed = []
            for line, blank in zip(item.scaffold, item.question.blanks, strict=True):
                text = line.left_side(TEXT)
                if words := IN_WORDS.search(text):
                    candidates = [line.value] if "mean" in words[0] else [0, 1]
                    texts = (text.replace(words[0], repr(float(value))) for value in candidates)
                    text = min(texts, key=lambda option: abs(calculate(option, results) - line.value))
                typed.append(
                    str(Context(blank.digits, ROUND_HALF_UP).create_decimal(f"{calculate(text, results):.12g}"))
                )
                results[NAME.findall(line.label)[-1]] = float(typed[-1])
            if typed:
                assert mark(item.question, typed).is_right, (seed, item.question.prompt, typed)
            if count := len(unaided.question.blanks):
                expected = [blank.value for blank in unaided.question.blanks]
                assert [line.value for line in item.scaffold[-count:]] == pytest.approx(expected, abs=1e-9)
                assert mark(unaided.question, typed[-count:]).is_right, (seed, item.question.prompt, typed)


@pytest.mark.parametrize("kind", EXERCISES)
def test_no_printed_number_follows_an_earlier_result_from_seed_to_seed(kind):
    """A coincidence holds on some seeds. A result that is printed in place of its name holds on all of them."""
    observations = defaultdict(list)
    for seed in SEEDS:
        lines = list_lines(kind, seed)
        for index, (name, text, _) in enumerate(lines):
            for position, literal in enumerate(LITERAL.findall(text)):
                for earlier, _, value in lines[:index]:
                    key = len(lines), name, position, earlier
                    observations[key].append((float(literal.replace(",", "")), abs(value)))
    for key, pairs in observations.items():
        if len(pairs) >= 10 and len({printed for printed, _ in pairs}) > 1:
            assert not all(printed == pytest.approx(value, rel=0.01) for printed, value in pairs), key


def test_a_number_that_equals_an_earlier_result_by_chance_is_printed():
    lines = {name: text for name, text, _ in list_lines("least-squares", 16)}
    assert (lines["a₁"], lines["a₂"]) == ("1 + 2 + 3 + 4", "10 + 13 + 15 + 21")
    assert lines["a₁₃"] == "1 − 3.5/64.75"  # the slope is 3.5 too


def test_a_factor_is_named_exactly_when_it_is_a_fraction_that_was_asked_for():
    named_counts = set()
    for seed in SEEDS:
        problem, lines = practice_problem("naive-bayes", seed), list_lines("naive-bayes", seed)
        new_row = re.findall(r"\w+ is (\w+)", problem.statement)
        for column in (0, 1):
            is_used = f"P({new_row[column]}\u00a0" in problem.items[column + 1].question.prompt
            assert (lines[column + 1][0] in NAME.findall(lines[3 + column][1])) == is_used
            named_counts.add(is_used)
    assert named_counts == {False, True}


def test_an_action_value_is_named_exactly_when_an_earlier_move_updated_it():
    named_count = 0
    for seed in range(200):
        problem, updated = practice_problem("q-update", seed), {}
        for (_, cell, action, _, next_cell), item in zip(
            cells_of(problem.sheets[1]), problem.at_level("blanks"), strict=True
        ):
            printed = {name for line in item.scaffold for name in NAME.findall(line.left_side(TEXT))}
            *own, result = (NAME.findall(line.label)[-1] for line in item.scaffold)
            expected = {name for key, name in updated.items() if key == (cell, action) or key[0] == next_cell}
            assert printed - set(own) == expected
            updated[cell, action], named_count = result, named_count + len(expected)
    assert named_count


@pytest.mark.parametrize("kind", ["k-means", "perceptron", "nearest-neighbours", "id3", "svm-margin"])
def test_which_lines_are_set_out_does_not_depend_on_the_answers(kind):
    def outline(seed):
        items = practice_problem(kind, seed).at_level("blanks")
        return tuple(tuple(line.label for line in item.scaffold) for item in items)

    assert len(set(map(outline, SEEDS))) == 1
