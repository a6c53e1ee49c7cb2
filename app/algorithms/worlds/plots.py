"""The figures of a grid world, whichever algorithm is learning in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.worlds.editing import cell_click, tools
from app.algorithms.worlds.stories import format_scores
from app.algorithms.worlds.words import ARROWS, episode_rewards, signed
from app.arrays import Matrix
from app.modelling.episodes import Episode, Episodes, Move, members, turns_of
from app.modelling.floor_plan import Tile
from app.modelling.policy import Arrival, Follow, Trained, asked_cell, best_actions, greedy_route
from app.modelling.world import ACTIONS, Transition, World, world_of
from app.scene.figures.board import Board, Square
from app.scene.figures.chips import Chip, Chips
from app.scene.figures.layers import Curve
from app.scene.figures.plane import Plane
from app.scene.layout import Layout, Wide, above
from app.scene.numbers import typeset
from app.scene.palette import INK, RULE
from app.scene.scales import Axis

FEW_CELLS = 12


@dataclass(frozen=True)
class Sight:
    """What a step puts on the board."""

    scores: Matrix | None
    route: Sequence[Transition] = ()
    robot: int | None = None
    lit: tuple[int, int] | None = None  # a cell and an action


def sight_of(moment: Moment[Any]) -> Sight:
    problem, step, world = moment.problem, moment.step, world_of(moment.problem)
    if moment.query:
        scores, cell = _result(moment).scores, asked_cell(problem, moment.query.point)
        route = [] if cell is None else greedy_route(world, scores, cell)
        if isinstance(step, Follow):
            return _after(scores, route[: step.move], step.transition.heading)
        return (
            _after(scores, route)
            if route and isinstance(step, Arrival)
            else Sight(scores, robot=cell if route else None)
        )
    match step:
        case Move():
            return _after(step.scores, episode_route(moment)[: step.move], step.turn.action)
        case Episode() | Episodes():
            return _after(step.scores, episode_route(moment))
        case Trained():
            return _after(step.scores, step.route)
    return Sight(None, robot=world.start)


def episode_route(moment: Moment[Any]) -> list[Transition]:
    """Of the episode that a step belongs to, or the last of a group."""
    step = next(step for step in moment.lineage[::-1] if isinstance(step, Episode | Episodes))
    episode = step if isinstance(step, Episode) else members(moment.problem, step)[-1]
    return [turn.transition for turn in turns_of(moment.problem, episode)]


def world_figures(moment: Moment[Any], sight: Sight | None = None) -> Layout:
    sight, world = sight or sight_of(moment), world_of(moment.problem)
    board = _board(moment, world, sight)
    if sight.lit:
        strip = _actions(moment, world, sight, *sight.lit)
    elif moment.query:
        strip = Chips("tools", "How to choose a cell", [("Click a cell to set out from there.", ())])
    elif len(moment.path) > 1:
        strip = Chips("tools", "How to edit", [("To edit the world, go to less detail.", ())])
    else:
        strip = tools(world)
    plain = above((board, 7), (strip, 1))
    if world.plan.columns < 2.5 * world.plan.rows:
        return plain
    return Wide(above((board, 4.2), (strip, 1), (_rewards(moment), 2.3)), plain)


def _result(moment: Moment[Any]) -> Trained:
    result = moment.steps[-1]
    assert isinstance(result, Trained)
    return result


def _after(scores: Matrix, route: Sequence[Transition], action: int | None = None) -> Sight:
    return Sight(scores, route, route[-1].to, None if action is None else (route[-1].cell, action))


def _board(moment: Moment[Any], world: World, sight: Sight) -> Board:
    plan, settings, result = world.plan, world.settings, _result(moment)
    notes = {
        Tile.PIT: signed(settings.pit_reward),
        Tile.CLIFF: signed(settings.cliff_reward),
        Tile.GOAL: signed(settings.goal_bonus) if settings.goal_bonus else "",
    }
    readings = {} if sight.scores is None else _readings(result, sight.scores, world)
    squares = [
        replace(readings.get(cell) or Square(tile.word), note=notes.get(tile, ""), click=cell_click(moment, cell))
        for cell, tile in enumerate(plan.tiles)
    ]
    noun = "chance" if result.chances else "value"
    captions = (f"The {noun} of each action. Arrows show the highest.", f"Each cell’s best action, and its {noun}.")
    description = f"A world of {plan.rows} rows and {plan.columns} columns. The start is at {plan.name(plan.start)}"
    description += f" and the goal at {plan.name(plan.tiles.index(Tile.GOAL))}."
    if sight.robot is not None:
        description += f" The robot is at {plan.name(sight.robot)}."
    warning = ""
    if world.fewest_moves is None:
        warning = "The goal cannot be reached."
    elif moment.step is result and not result.stopped.succeeded:
        warning = "The arrows do not reach the goal."
    trail = [(move.cell, move.entered) for move in sight.route]
    return Board(
        description, plan.columns, squares, sight.robot, trail, sight.lit, captions if readings else ("", ""), warning
    )


def _readings(result: Trained, scores: Matrix, world: World) -> dict[int, Square]:
    write: Callable[[float], str]
    if result.chances:
        numbers, write = result.chances(scores), _chance
        shades = (numbers - 0.25).clip(0) / 0.75
    else:
        numbers, write = scores, partial(_value, most_decimals=2 if len(scores) <= FEW_CELLS else 1)
        shades = scores / (2 * np.abs(result.scores.max(axis=1)).max() or 1)  # one scale for the whole run
    readings = {}
    for cell, tile in enumerate(world.plan.tiles):
        if world.plan.can_stand_on(cell):
            best = best_actions(scores[cell].tolist())
            arrow = best[0] if len(best) < len(ACTIONS) else None
            readings[cell] = Square(tile.word, list(map(write, numbers[cell].tolist())), shades[cell].tolist(), arrow)
    return readings


def _chance(value: float) -> str:
    return "<1%" if value < 0.005 else ">99%" if value >= 0.995 else f"{value:.0%}"


def _value(value: float, most_decimals: int) -> str:
    decimals = min((abs(value) < 9.995) + (abs(value) < 99.95), most_decimals)
    return typeset(f"{round(value, decimals) or 0:g}")


def _actions(moment: Moment[Any], world: World, sight: Sight, cell: int, action: int) -> Chips:
    """The four numbers of the cell in question, for which a large board has no room."""
    assert sight.scores is not None
    chances = _result(moment).chances
    texts = format_scores(_result(moment), sight.scores[cell])
    chips = [Chip(ACTIONS[way], f"{ARROWS[way]} {text}", lit=way == action) for way, text in enumerate(texts)]
    lead = f"{'Chances' if chances else 'Values'} in {world.plan.name(cell)}"
    return Chips(
        "tools",
        f"{lead}: {', '.join(map(' '.join, zip(ACTIONS, texts, strict=True)))}",
        [(lead, chips)],
        are_controls=False,
    )


def _rewards(moment: Moment[Any]) -> Plane:
    """The first episodes can be so bad that they would flatten the rest, so the axis leaves the worst out."""
    episodes, rewards = episode_rewards(moment.steps)
    done = len(episodes) if moment.query else moment.path[0] - 1 - (len(moment.path) > 1)
    across = Axis("Episode", 0, float(episodes[-1]), whole=True)
    up = Axis.around("Reward", float(np.quantile(rewards, 0.05)), max(float(rewards.max()), 0))
    layers = [Curve(episodes, rewards, width=1, ink=RULE)]
    if done:
        layers.append(Curve(episodes[:done], rewards[:done], width=1, ink=INK))
    return Plane("rewards", "The total reward of each episode", across, up, layers)
