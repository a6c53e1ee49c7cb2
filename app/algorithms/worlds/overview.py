"""A whole run in a grid world at a glance: its timeline, and its working as tables."""

from collections.abc import Callable
from math import ceil

from app.algorithms.entry import Steps
from app.algorithms.shared.sheets import MOST_ROWS, cut_short, first_of
from app.algorithms.worlds.words import episode_rewards
from app.modelling.episodes import Episode
from app.modelling.floor_plan import Tile
from app.modelling.policy import Trained, best_actions
from app.modelling.world import ACTIONS, InWorld, world_of
from app.scene.numbers import OpenProbability, number
from app.scene.story import Sheet
from app.scene.timeline import Timeline
from app.trace.step import Step

CHAPTERS = 5
FEW_EPISODES = 20  # so short a run is worth watching move by move


def opening_detail(problem: InWorld) -> int:
    return int(problem.settings.episodes <= FEW_EPISODES)


def timeline(problem: InWorld, steps: Steps) -> Timeline:
    lasts, rewards = episode_rewards(steps)
    size, chapters = ceil(len(lasts) / CHAPTERS), list[str]()
    for start in range(0, len(lasts), size):
        own, first = lasts[start : start + size], lasts[start - 1] + 1 if start else 1
        name = f"Episodes {first:,.0f}–{own[-1]:,.0f}" if own[-1] > first else f"Episode {first:,.0f}"
        chapters += [name] * len(own)
    late = ("Mean reward near the end", float(rewards[start:].mean()))  # over the last chapter
    return Timeline(
        ["World", *chapters, "Done"],
        "Episode’s reward",
        [None, *rewards.tolist(), None],
        overall=late,
        is_higher_better=True,
    )


def world_on_paper(problem: InWorld, table: Sheet) -> Sheet:
    plan = world_of(problem).plan
    words = ["" if tile is Tile.FLOOR else tile.word.title() for tile in plan.tiles]
    rows = [[f"Row {row + 1}", *words[row * plan.columns :][: plan.columns]] for row in range(plan.rows)]
    return Sheet("", ("Column", *(str(column + 1) for column in range(plan.columns))), rows)


def world_sheets(
    problem: InWorld, steps: Steps, noun: str, header: tuple[str, ...], row: Callable[[Episode, int], list[str]]
) -> list[Sheet]:
    """The result, then a table for each episode with a `row` for each move."""

    def sheet(step: Episode) -> Sheet:
        shown = [row(step, index) for index in range(min(step.moves, MOST_ROWS))]
        note = f"Total reward {number(step.total_reward)}."
        note += cut_short(len(shown), step.moves, "moves")
        return Sheet(f"Episode {step.episode}", header, shown, note=note)

    episodes = (sheet(step) for step in steps if isinstance(step, Episode))
    return [_result(problem, steps[-1], noun), *first_of(episodes, problem.settings.episodes)]


def _result(problem: InWorld, result: Step, noun: str) -> Sheet:
    assert isinstance(result, Trained)
    plan, numbers = world_of(problem).plan, result.chances(result.scores) if result.chances else result.scores
    cells = list(filter(plan.can_stand_on, range(len(plan.tiles))))
    convert = OpenProbability if result.chances else float
    rows = [[plan.name(cell), *(number(convert(each)) for each in numbers[cell])] for cell in cells]
    best = frozenset((row, best_actions(result.scores[cell].tolist())[0] + 1) for row, cell in enumerate(cells))
    return Sheet(f"The {noun} after training", ("Cell", *map(str.title, ACTIONS)), rows, best, result.stopped.text)
