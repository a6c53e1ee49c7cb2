import math
import re

import numpy as np
import pytest

from tests.support import check_exercise, numbers_in, run, text_of
from tests.teaching.answering import asked, remark_on, verdict_on

START = [[1, 1], [7, 10], [10, 9]]
FOODS = "/explore/k-means?mode=by-hand&dataset=foods"


def test_the_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        rows = {name: place for name, *place in tables[0]}
        a, b, rows["the new row"] = map(numbers_in, re.findall(r"\(.*?\)", statement))

        def nearest(name, centroids):
            return min(centroids, key=lambda letter: math.dist(rows[name], centroids[letter]))

        first, names = {"A": a, "B": b}, [row[0] for row in tables[0]]
        second = {each: np.mean([rows[n] for n in names if nearest(n, first) == each], axis=0) for each in first}
        for prompt in prompts:
            centroids = first if prompt.startswith("Iteration 1") else second
            name = next((each for each in rows if each in prompt), None)
            if "how far" in prompt:
                yield math.dist(rows[name], centroids[prompt[-2]])
            elif "where does" in prompt:
                yield second[prompt[-5]]
            else:
                changes = any(nearest(each, first) != nearest(each, second) for each in names)
                yield nearest(name, centroids) if name else "Yes" if changes else "No"

    check_exercise("k-means", solve)


def test_the_usual_slips_are_named():
    foods = run("k-means", "foods", centroids=START)
    distance, mean = asked(foods, "Banana from centroid B"), asked(foods, "2: where does centroid A")
    assert "squared distance" in remark_on(distance, 90)
    assert "city-block" in remark_on(distance, 12)
    assert "where it was" in remark_on(asked(foods, "gets Orange"), "A")
    assert "total" in remark_on(mean, 19, 15)
    assert "stands now" in remark_on(mean, 1, 1)
    assert "old centroid" in remark_on(mean, "20/7", "16/7")
    blocks = asked(run("k-means", "foods", centroids=START, distance="manhattan"), "Banana from centroid B")
    assert "straight-line" in remark_on(blocks, 9.49)
    assert "cancel" in remark_on(blocks, 6)


def test_a_click_need_only_come_near_the_mean():
    mean = asked(run("k-means", "foods", centroids=START), "2: where does centroid A")
    assert verdict_on(mean, 3, 2.7, placed=True).is_right
    assert not verdict_on(mean, 3, 2.7).is_right
    assert not verdict_on(mean, 4, 2.5, placed=True).is_right


def test_groups_made_by_eye_are_scored_about_their_own_means(client):
    url = f"{FOODS}&my.markers=[[10,4],[2,2],[3,9]]"
    assert "squared error of 90.4" in text_of(client.get(url))
    assert "You did as well" in (beside := text_of(client.get(f"{url}&step=2"))) and "no row" in beside
    url += "&my.moved=[[14,2]]"  # Orange, as k-means has it after its first update
    assert "squared error of 107.1" in text_of(client.get(url))
    assert (
        "tighter groups" in (beside := text_of(client.get(f"{url}&step=2"))) and "1 row grouped differently" in beside
    )
    assert "You beat" in text_of(client.get(f"{url}&step=2&centroids=[[1,1],[3,1],[7,7]]&max_iterations=1"))


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("&my.moved=[[99,1]]", "a row in use"),
        ("&my.moved=[[1,4]]", "from 1 to 3"),
        ("&k=9", "from 2 to 6"),
        ("&features=Sweetness", "two numeric features"),
        ("&my.markers=[[1e50,0],[1e50,0]]", "far outside"),
    ],
)
def test_what_cannot_be_grouped_is_explained(client, more, words):
    assert words in text_of(client.get(FOODS + more))
