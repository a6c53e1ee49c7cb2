import html
import json
import math
import re
from collections import Counter

import pytest

from app.scene.layout import Room, arrange
from app.teaching.marking import mark
from app.teaching.rounds import asked_at, round_of
from tests.support import AWKWARD, check_exercise, run, text_of, upload

BY_HAND = "/explore/decision-tree?mode=by-hand"
LECTURE = '[[1,"Yellow"],[2,"Long and skinny"],[4,"Easy to peel"],[3,"Orange in colour"],[9,"Size of a tennis ball"]]'


def entropy(rows):
    return -sum(count / len(rows) * math.log2(count / len(rows)) for count in Counter(row[-1] for row in rows).values())


def gain(rows, column):
    branches = ([row for row in rows if row[column] == value] for value in {row[column] for row in rows})
    return entropy(rows) - sum(len(branch) / len(rows) * entropy(branch) for branch in branches)


def test_the_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        rows, names = tables[0], [re.search(r"gain of (\w+)", prompt)[1] for prompt in prompts[1:4]]  # in column order
        yield entropy(rows)
        yield from (gain(rows, column) for column in range(3))
        yield names[max(range(3), key=lambda column: gain(rows, column))]
        name, value = re.match(r"Where (\w+) is (\w+):", prompts[5]).groups()
        branch = [row for row in rows if row[names.index(name)] == value]
        yield names[max(range(3), key=lambda column: gain(branch, column))]

    check_exercise("id3", solve)


@pytest.mark.parametrize(
    ("dataset", "criterion", "path", "typed", "named"),
    [
        ("play-tennis", "entropy", (2, 1), "0.652", "natural logarithm"),
        ("play-tennis", "entropy", (2, 1), "0.283", "base 10"),
        ("play-tennis", "entropy", (2, 2), "0.293", "not weighted"),
        ("play-tennis", "entropy", (2, 2), "-1.002", "not weighted"),
        ("play-tennis", "entropy", (2, 2), "0.694", "that is left"),
        ("play-tennis", "entropy", (2,), "1", "leaves the most"),
        ("play-tennis", "gini", (2, 1), "0.541", "1 minus"),
        ("play-tennis", "gain-ratio", (2, 2), "0.247", "split information"),
        ("houses", "variance", (2, 1), "792857143", "n − 1"),
        ("houses", "variance", (2, 1), "26339", "standard deviation"),
        ("houses", "variance", (2, 2, 1), "30", "between two"),
    ],
)
def test_the_usual_slips_are_named(dataset, criterion, path, typed, named):
    verdict = mark(asked_at(run("decision-tree", dataset, criterion=criterion).training(), path).question, [typed])
    assert not verdict.is_right and named in verdict.remark


def test_a_gain_from_rounded_entropies_is_right():
    question = asked_at(run("decision-tree", "play-tennis").training(), (2, 2)).question
    assert all(mark(question, [typed]).is_right for typed in ("0.246", "0,247"))
    assert mark(question, ["0.25"]).is_near_miss


def test_either_of_two_tied_features_is_right():
    question = asked_at(run("decision-tree", "iris").training(), (2,)).question
    assert [option.text for option in question.options if option.is_right] == [
        "Petal length ≤ 2.45",
        "Petal width ≤ 0.8",
    ]


def test_the_figure_shows_no_gain_and_no_winner_until_the_answer():
    asked = next(each for each in round_of(run("decision-tree", "play-tennis"), 1) if each.question.options)
    before, after = (arrange(layout(), Room()).svg() for layout in (asked.before, asked.after))
    assert "none worked out yet" in before and "<title>? · 9 Yes" in before
    assert "Outlook 0.2467" in after and "<title>Outlook · 9 Yes" in after


def clicked(page, mark_id):
    return json.loads(html.unescape(re.search(rf'id="[^"]*-{mark_id}"[^>]*data-click="([^"]*)"', page.text)[1]))


def test_cuts_are_made_scored_undone_and_set_beside_the_algorithms(client):
    start = client.get(BY_HAND)
    assert "With 0 cuts, 25 of 92" in text_of(start)
    cut = client.get(BY_HAND, params={"mode": "by-hand"} | clicked(start, "ask-0"))
    assert "With 1 cut, 44 of 92" in text_of(cut)  # at 6, which leaves the shortest banana on the wrong side
    assert clicked(cut, "undo")["my.tree"] == ""
    verdict = text_of(client.get(f'{BY_HAND}&my.tree=[[1,"Length",5.5]]&step=2'))
    assert "The algorithm’s tree gets more rows right" in verdict and "1 question, first Length ≤ 5.5" in verdict


def test_the_lectures_tree_tells_the_five_fruits_apart(client):
    url = f"{BY_HAND}&dataset=five-fruits&my.tree={LECTURE}"
    assert "With 5 questions, 6 of 6" in text_of(client.get(url))
    dropped = text_of(client.get(f"{url}&my.drop=2"))
    assert "calls row 2 Plantain" in dropped and "Long and skinny is Yes and Easy to peel is No" in dropped
    assert "That is wrong: it is Plantain" in text_of(client.get(f"{BY_HAND}&dataset=five-fruits&my.drop=2"))


def test_a_cut_outside_its_box_leaves_an_empty_leaf(client):
    page = client.get(f'{BY_HAND}&my.tree=[[1,"Length",5.5],[2,"Length",9]]&my.leaf=5')
    assert "With 2 cuts, 45 of 92" in text_of(page) and "Empty" in text_of(page)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("my.tree=[1]", "cannot be read"),
        ('my.tree=[[1,"Length",1e999]]', "my.tree"),
        ('my.tree=[[2,"Length",5]]', "no leaf 2"),
        ('my.tree=[[1,"Length",5],[1,"Width",3]]', "no leaf 1"),
        ('my.tree=[[1,"Taste",5]]', "not a feature"),
        ('my.tree=[[1,"Length"]]', "needs a threshold"),
        ('dataset=five-fruits&my.tree=[[1,"Yellow",1]]', "takes no threshold"),
        ("my.tree=" + json.dumps([[2 * n + 1, "Length", n] for n in range(31)]), "at most 30"),
        ("my.leaf=7", "no leaf 7"),
        (f"my.drop={10**30}", "not among"),
        ("dataset=houses", "target with classes"),
    ],
)
def test_what_cannot_be_built_is_refused(client, given, said):
    page = client.get(f"{BY_HAND}&{given}")
    assert 400 <= page.status_code < 500 and said in html.unescape(page.text)


@pytest.mark.parametrize("name", [name for name in AWKWARD if name not in ("a number to predict", "one row")])
def test_any_table_with_classes_can_be_cut(client, name):
    data = AWKWARD[name]
    cells = [[column.name, *map(column.cell, range(data.row_count))] for column in data.columns]
    quote = lambda cell: "" if cell is None else '"' + str(cell).replace('"', '""') + '"'  # noqa: E731
    dataset = upload(client, "\n".join(",".join(map(quote, row)) for row in zip(*cells, strict=True))).json()["id"]
    link = {"dataset": dataset, "mode": "by-hand"}
    start = client.get(BY_HAND, params=link)
    link |= clicked(start, r"ask-\d+") | {"my.drop": 1}
    assert "Your tree calls row 1" in text_of(client.get(BY_HAND, params=link))
    assert "Yours 1 question" in text_of(client.get(BY_HAND, params=link | {"step": 2}))
