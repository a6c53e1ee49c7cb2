"""Phrases and lines of working about moves in a grid world."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from app.algorithms.entry import Steps
from app.arrays import Vector
from app.modelling.episodes import Episode, Episodes, Turn
from app.modelling.floor_plan import Tile
from app.modelling.policy import Ending
from app.modelling.world import ACTIONS, Transition, World
from app.scene.arithmetic import term, total
from app.scene.numbers import MOST_DIGITS, datum, number, numeral, typeset
from app.scene.story import Fact, Line
from app.words import counted

ARROWS = "↑→↓←"
_LANDINGS = {Tile.GOAL: "reaches the goal", Tile.PIT: "falls into the pit", Tile.CLIFF: "goes over the cliff"}


def signed(value: float) -> str:
    return "+" * (value > 0) + number(value)


def by_action(texts: Iterable[str]) -> str:
    return "\u2002 ".join(f"{arrow}\u00a0{text}" for arrow, text in zip(ARROWS, texts, strict=True))


def deed(world: World, action: int, move: Transition) -> str:
    """'goes right, to (1, 2)', or 'slips up and hits a wall'."""
    going = f"{'goes' if move.heading == action else 'slips'} {ACTIONS[move.heading]}"
    if move.entered == move.cell:
        return f"{going.replace('goes', 'tries')} and hits a wall"
    landing = _LANDINGS.get(world.plan.tiles[move.entered])
    return f"{going} and {landing}" if landing else f"{going}, to {world.plan.name(move.to)}"


def fate(ending: Ending, moves: int) -> str:
    how = {"goal": "reaches the goal in", "pit": "falls into a pit after", "unfinished": "is stopped after"}
    return f"{how[ending]} {counted(moves, 'move')}"


def against(draw: float, threshold: float) -> str:
    """'0.0371 < 0.1', with enough digits for that to be true as printed."""
    texts = (numeral(draw, digits) for digits in range(3, MOST_DIGITS + 1))
    shown = next(text for text in texts if (float(text) < threshold) == (draw < threshold))
    return f"{typeset(shown)} {'<' if draw < threshold else '≥'} {datum(threshold)}"


def move_facts(world: World, turn: Turn) -> list[Fact]:
    """The slip, and the reward."""
    move, facts = turn.transition, []
    if turn.slip_draw is not None:
        slipped = f"it slips, instead of going {ACTIONS[turn.action]}" if move.heading != turn.action else "no slip"
        facts.append(Fact("Slip", f"drew {against(turn.slip_draw, world.slip)}: {slipped}"))
    after = ", and the episode ends" if move.ends else ", and back to the start" if move.to != move.entered else ""
    return [*facts, Fact("Reward", signed(move.reward) + after)]


def reward_line(route: Sequence[Transition], value: float) -> Line:
    """Equal rewards are counted together."""
    counts = Counter(move.reward for move in route)
    parts = (term(count) * reward if count > 1 else reward for reward, count in counts.items())
    return Line("Total", total(parts), value, chosen=True)


def episode_rewards(steps: Steps) -> tuple[Vector, Vector]:
    """For each step of training, its last episode and its mean total reward."""
    played = [step for step in steps if isinstance(step, Episode | Episodes)]
    rewards = [step.total_reward if isinstance(step, Episode) else step.mean_reward for step in played]
    return np.array([step.episode for step in played], dtype=float), np.array(rewards)
