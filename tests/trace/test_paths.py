import pytest

from app.errors import NotFound, Refusal
from app.trace.route import ClickerRoute, Route
from app.trace.trace import parse_path
from tests.support import run


@pytest.fixture(scope="module")
def tree():
    return run("decision-tree", "foods").trace


@pytest.mark.parametrize("text", ["", "0", "1.", "1.0", "-1", "a", "1,2", "٣", "9" * 30])
def test_what_is_no_path_is_refused(text):
    with pytest.raises(Refusal, match="is not a step"):
        parse_path(text)


def test_a_step_past_the_end_says_how_many_there_are(tree):
    with pytest.raises(NotFound, match="this run has 7 steps"):
        tree.lineage((8,))
    with pytest.raises(NotFound, match="step 2 has 5 details"):
        tree.lineage((2, 6))


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_any_page_of_a_walk_is_that_part_of_the_whole(tree, depth):
    whole = list(tree.walk((), depth))
    assert whole == sorted(set(whole)) and len(whole) == tree.count((), depth)
    for skip in range(len(whole) + 2):
        assert list(tree.walk((), depth, skip)) == whole[skip:]


@pytest.mark.parametrize("detail", [0, 1, 2])
def test_next_visits_the_chosen_depth_and_shallower_steps_without_details(tree, detail):
    route = Route(tree, detail)
    expected = [path for path in tree.walk((), detail + 1) if len(path) > detail or not tree.details(path).count]
    assert [route.first(), *route.onward(route.first())] == expected
    assert [route.last(), *route.onward(route.last(), -1)] == expected[::-1]


def test_next_change_visits_just_the_updates():
    trace = run("perceptron", "and").trace
    route, path, visited = Route(trace, 1), (2,), []
    while path := route.next_change(path):
        visited.append(trace.lineage(path)[-1])
    assert [step.kind for step in visited] == ["row"] * 11 + ["done"]
    assert all(step.error for step in visited[:-1])


def test_a_clicker_goes_back_the_way_it_came(tree):
    route = ClickerRoute(tree, 0)
    forward = [(1,), *route.onward((1,))]
    assert forward[1:7] == [(2, 1), (2, 2), (2, 3), (2, 4), (2, 5), (2,)]
    assert [forward[-1], *route.onward(forward[-1], -1)] == forward[::-1]
