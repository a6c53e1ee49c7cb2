import math
import re

import pytest

from app.teaching.marking import mark
from app.teaching.rounds import round_of
from tests.support import check_exercise, run, table


def test_the_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        rows, added = tables[0], "adding 1" in statement
        new = re.findall(r"\w+ is (\w+)", statement)

        def own(whose):
            return [row for row in rows if row[-1] == whose]

        def chance(column, value, whose):
            kinds = len({row[column] for row in rows})
            return (sum(row[column] == value for row in own(whose)) + added) / (len(own(whose)) + added * kinds)

        products = {whose: math.prod(chance(*pair, whose) for pair in enumerate(new)) for whose in ("Yes", "No")}
        scores = {whose: product * len(own(whose)) / len(rows) for whose, product in products.items()}
        named = [re.findall(r"\b(Yes|No)\b", prompt) for prompt in prompts]
        yield len(own(named[0][0])) / len(rows)
        for column in (0, 1):
            yield chance(column, re.search(r"P\((\w+)", prompts[column + 1])[1], named[column + 1][0])
        yield products[named[3][0]]
        yield max(scores, key=scores.get)
        yield scores[named[5][0]] / sum(scores.values())

    check_exercise("naive-bayes", solve)


def first(topic, dataset, **settings):
    questions = (asked.question for asked in round_of(run("naive-bayes", dataset, **settings), 1))
    return next(question for question in questions if question.topic == topic)


@pytest.mark.parametrize(
    ("dataset", "smoothing", "topic", "typed", "named"),
    [
        ("play-tennis", 0, "prior", "5/9", "other rows"),
        ("play-tennis", 0, "prior", "1/2", "not equally common"),
        ("penguins", 0, "fraction", "1", "other way round"),
        ("play-tennis", 0, "fraction", "3/14", "all the rows"),
        ("play-tennis", 1, "fraction", "3/5", "without smoothing"),
        ("play-tennis", 1, "fraction", "4/5", "bottom grows too"),
        ("play-tennis", 1, "fraction", "4/6", "once for each category"),
        ("play-tennis", 0, "product", "0.0206", "prior in it"),
        ("play-tennis", 0, "product", "2.2", "adds the factors"),
        ("play-tennis", 0, "probability", "0.0206", "its score"),
        ("play-tennis", 0, "probability", "0.875", "forgets the priors"),
        ("foods", 0, "mean", "11/15", "all the rows"),
        ("foods", 0, "variance", "1.36", "divides by n."),
        ("foods", 0, "variance", "1.304", "standard deviation"),
        ("foods", 0, "bell curve", "0.815", "only the top"),
        ("foods", 0, "bell curve", "0.0678", "under the root"),
    ],
)
def test_the_usual_slips_are_named(dataset, smoothing, topic, typed, named):
    verdict = mark(first(topic, dataset, smoothing=smoothing), [typed])
    assert not verdict.is_right and named in verdict.remark


def test_the_class_with_the_highest_product_is_named_as_forgetting_the_priors():
    rows = [["a", "rare"]] * 2 + [["a", "common"]] * 5 + [["b", "common"]] * 3
    verdict = mark(first("class", table(["x", "y"], rows), smoothing=0), ["0"])
    assert not verdict.is_right and "forgets the priors" in verdict.remark


def test_the_apple_is_worked_as_in_the_lecture():
    assert mark(first("product", "apples"), ["0.192"]).is_right
    assert mark(first("probability", "apples"), ["2/3"]).is_right
