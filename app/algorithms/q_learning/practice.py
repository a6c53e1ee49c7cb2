"""Practice with Q-learning: a few updates in a tiny world."""

from collections.abc import Sequence
from itertools import product

from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.q_learning.steps import ValueMove
from app.modelling.episodes import Episode
from app.modelling.floor_plan import COLUMNS, Tile
from app.modelling.world import ACTIONS, world_of
from app.scene.arithmetic import Expression, largest, term
from app.scene.numbers import datum, same
from app.scene.story import Sheet
from app.tables.table import Cell

GRIDS = ("..GS..", "S....G", "G....S", "..SG..")  # two rows of three, with the goal three moves from the start
EPISODE = 4  # by when the goal's reward has begun to spread
MOST_MOVES = 4


def _draft(random: RandomState) -> Draft:
    tiles = zip(product((1, 2), (1, 2, 3)), GRIDS[random.randint(len(GRIDS))], strict=True)
    rows: list[list[Cell]] = [[*place, Tile(tile).word.title()] for place, tile in tiles]
    cost = int(random.choice([0, 2, 4]))
    settings = {
        "episodes": EPISODE,
        "max_moves": 20,
        "epsilon": 0.3,
        "discount": float(random.choice([0.5, 0.5, 0.8])),
        "move_reward": -cost,
        "goal_bonus": cost + int(random.choice([40, 80])),
        "seed": random.randint(10**6),
    }
    return Draft(list(COLUMNS), rows, settings)


def _pose(solved: Solved) -> Posed | None:
    episode = solved.trace.steps[EPISODE]
    assert isinstance(episode, Episode)
    if episode.ending != "goal":
        return None
    moments = [solved.at((EPISODE + 1, move)) for move in range(1, episode.moves + 1)[-MOST_MOVES:]]
    moves = [each.step for each in moments if isinstance(each.step, ValueMove)]
    plan, settings = world_of(moments[0].problem).plan, moments[0].problem.settings
    values = {cell: moves[0].values_before(cell) for cell in range(len(plan.tiles)) if plan.can_stand_on(cell)}
    numbers = [value for own in values.values() for value in own] + [move.turn.new_value for move in moves]
    if sum(move.changes for move in moves) < len(moves) or not all(same(each, round(each, 2)) for each in numbers):
        return None
    table = [[plan.name(cell), *map(datum, own)] for cell, own in values.items()]
    made = [
        [str(step.move), plan.name(move.cell), ACTIONS[step.turn.action], datum(move.reward), plan.name(move.to)]
        for step in moves
        for move in [step.turn.transition]
    ]
    return Posed(
        f"A robot is learning by Q-learning, with step size α = {datum(settings.step_size)} and discount γ = "
        f"{datum(settings.discount)}. Update the action values after each of these moves, in order. The last move "
        f"reaches the goal, where the episode ends and no value lies ahead. A cell is named (row, column).",
        moments,
        (
            Sheet("The action values beforehand", ("Cell", *(action.title() for action in ACTIONS)), table),
            Sheet(f"The last moves of episode {EPISODE}", ("Move", "From", "Action", "Reward", "To"), made),
        ),
    )


def _scaffold(parts: Sequence[Part]) -> None:
    settings = parts[0].moment.problem.settings
    updated: dict[tuple[int, int], Expression] = {}  # by cell and action
    for part in parts:
        step = part.moment.step
        assert isinstance(step, ValueMove)
        move, action = step.turn.transition, step.turn.action
        old, target = updated.get((move.cell, action), term(step.turn.old_value)), term(move.reward)
        if not move.ends:
            ahead = (updated.get((move.to, index), value) for index, value in enumerate(step.values_before(move.to)))
            target = part.add_line("Target", target + term(settings.discount) * largest(*ahead))
        updated[move.cell, action] = part.add_line("New Q", old + term(settings.step_size) * (target - old))


Q_UPDATE = Exercise("q-update", "A few updates of Q-learning", _draft, _pose, _scaffold)
