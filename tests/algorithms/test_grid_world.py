"""The world that Q-learning and policy gradient share: reading it, editing it, and moving in it."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import Refusal
from app.modelling.episodes import turns_of
from app.modelling.floor_plan import Tile, plan_from_text
from app.scene.layout import Room, arrange
from tests.algorithms.test_contract import check_run
from tests.support import run, steps_of, story, table

BOTH = pytest.mark.parametrize("name", ["q-learning", "policy-gradient"])
CORNERS = [[1, 1, "Start"], [2, 3, "Goal"]]


def world_table(rows):
    return table(["Row", "Column", "Cell"], rows)


def picture(recording, *path):
    return arrange(recording.figure(path or None), Room()).svg()


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ("S..-...", "has no goal"),
        ("G..-...", "has no start"),
        ("S.S-..G", "has 2 starts"),
        ("S..-.G", "Row 2 of the grid has 2 cells, and row 1 has 3"),
        ("S.x-..G", "“x” is not a kind of cell"),
        ("S.G", "this grid is 1 by 3"),
        ("--", "this grid is 1 by 0"),
        ("SG" + "-.." * 10, "this grid is 11 by 2"),
    ],
)
def test_a_faulty_grid_gets_a_sentence(grid, words):
    with pytest.raises(Refusal, match=words) as refusal:
        run("q-learning", "maze", grid=grid)
    assert refusal.value.field == "grid"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([*CORNERS, [1, 2, "Lava"]], "row 1, column 2 is “Lava”"),
        ([*CORNERS, [1, 2, None]], "row 1, column 2 is empty"),
        ([*CORNERS, [1, 1, "Wall"]], "listed twice"),
        ([*CORNERS, [0, 2, "Wall"]], "counting from 1"),
        ([*CORNERS, [1.5, 2, "Wall"]], "whole number"),
        ([*CORNERS, [None, 2, "Wall"]], "whole number"),
        ([*CORNERS, [1, 2, "Wall"], [10**9, 2, "Wall"]], "is 1,000,000,000 by 3"),
        ([[1, 1, "Start"], [1, 2, "Goal"]], "only one “Row”"),
        ([[1, 1, "Start"], [1, 2, "Pit"], [2, 2, "Floor"]], "has no goal"),
        (CORNERS, "List the floor cells too"),
    ],
)
def test_a_faulty_table_gets_a_sentence(rows, words):
    with pytest.raises(Refusal, match=words) as refusal:
        run("q-learning", world_table(rows))
    assert refusal.value.field == "dataset"


@pytest.mark.parametrize(
    ("dataset", "asked", "words"),
    [
        ("iris", {}, "Iris is not a grid world"),
        ("maze", {"features": ["Row"]}, "both must be features"),
        ("maze", {"episodes": 5000, "max_moves": 201}, "limit of 1,000,000 moves"),
    ],
)
def test_a_run_that_cannot_be_made_gets_a_sentence(dataset, asked, words):
    with pytest.raises(Refusal, match=words):
        run("q-learning", dataset, **asked)


def test_a_table_may_list_some_cells_in_any_order():
    data = table(["Cell", "Column", "Row"], [["goal", 3, 2], ["WALL", 2, 1], ["Start", 1, 1]])
    recording = run("q-learning", data)
    assert recording.model.described().grid == "SW.-..G"
    assert recording.prediction({"Row": 2, "Column": 1}).trace.steps[-1].value == "right"


@BOTH
def test_a_goal_that_is_walled_off_can_be_opened_again(name):
    recording = run(name, "maze", grid="S.W-.WG", episodes=5)
    assert not recording.outcome.stopped.succeeded
    for step in (1, 3, 7):
        assert "The goal cannot be reached" in story(recording, step).text
        assert "S..-.WG" in picture(recording, step)


@BOTH
def test_a_policy_that_misses_the_goal_says_so(name):
    recording = run(name, "cliff", episodes=2)
    assert recording.outcome.stopped.reason == "limit" and not recording.model.described().reaches_goal
    assert story(recording).headline == "The robot has not learned the way"
    assert "The arrows do not reach the goal" in picture(recording)


def test_clicks_toggle_obstacles_and_move_the_start_and_the_goal():
    plan = plan_from_text("s.w/..g")
    assert plan.painted(1, Tile.PIT).text == "SPW-..G"
    assert plan.painted(2, Tile.WALL).text == "S..-..G"
    assert plan.painted(2, Tile.GOAL).text == "S.G-..."
    assert plan.painted(5, Tile.START).text == "G.W-..S"
    assert plan.resized(3, 2).text == "S.-.G-.."


edits = st.tuples(st.integers(0, 119), st.sampled_from(list(Tile)[1:]), st.integers(-1, 1), st.integers(-1, 1))


@given(st.sampled_from(["S.G-G.P", "..G-..S", "GGG-GGS"]), st.lists(edits))
def test_no_clicks_make_a_world_that_is_refused(grid, clicks):
    plan = plan_from_text(grid)
    for cell, tile, rows, columns in clicks:
        plan = plan.painted(cell % len(plan.tiles), tile)
        plan = plan.resized(plan.rows + rows, plan.columns + columns) or plan
        assert plan_from_text(plan.text) == plan


def test_slips_go_to_either_side_at_the_stated_rate():
    recording = run("q-learning", "maze", slip=0.3, episodes=200)
    turns = [turn for step in steps_of(recording, "episode") for turn in turns_of(recording.problem, step)]
    veers = Counter((turn.transition.heading - turn.action) % 4 for turn in turns)
    assert [veers[veer] / len(turns) for veer in range(4)] == pytest.approx([0.7, 0.15, 0, 0.15], abs=0.02)


@BOTH
def test_grouping_changes_no_episode(name):
    short, long = (run(name, "tiny-world", episodes=episodes) for episodes in (500, 1301))
    assert len(long.trace.steps) <= 502 and long.trace.steps[-2].episode == 1301
    inner = long.trace.lineage((103, 2))[-1]
    assert inner.episode == 106 and np.array_equal(inner.scores, short.trace.steps[106].scores)


@BOTH
@pytest.mark.parametrize(
    "settings",
    [
        {"grid": "S.W-.WG", "slip": 1, "discount": 0, "episodes": 3},
        {"episodes": 503, "slip": 0.3, "discount": 0.5, "move_reward": 0, "goal_bonus": 1000, "max_moves": 9},
        {"grid": "S" + "-".join(["." * 12] * 10)[1:-3] + "CPG", "episodes": 2, "move_reward": -1000},
    ],
)
def test_unusual_settings_keep_the_contract(name, settings):
    check_run(run(name, "tiny-world", **settings))
