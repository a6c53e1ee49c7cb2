"""What is worth asking in any grid world: the best action in a cell, and what a route earns."""

from collections.abc import Sequence
from typing import Any

from app.algorithms.entry import Moment
from app.algorithms.worlds.plots import Sight, world_figures
from app.algorithms.worlds.words import ARROWS, by_action, signed
from app.modelling.policy import Arrival, Follow, Trained, best_actions
from app.modelling.world import ACTIONS, Transition, world_of
from app.scene.arithmetic import term
from app.scene.figures.compass import Compass, way_key
from app.scene.layout import Figure, Layout, above, main_figure
from app.scene.numbers import number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story
from app.words import counted


def bare_board(moment: Moment[Any], robot: int, route: Sequence[Transition] = ()) -> Figure:
    """With no numbers, shades or arrows, which would give answers away."""
    return main_figure(world_figures(moment, Sight(None, route, robot)))


def board_and_numbers(moment: Moment[Any], cell: int, noun: str, texts: list[str]) -> Layout:
    here = world_of(moment.problem).plan.name(cell)
    tiles = [f"{arrow} {text}" for arrow, text in zip(ARROWS, texts, strict=True)]
    compass = Compass(f"{noun} in {here}: {', '.join(tiles)}", here, tiles)
    return above((bare_board(moment, cell), 2.6), (compass, 1))


def name_cell_subject(cell: int) -> str:
    """Return the subject of a choice that changes the values or preferences of `cell`, or leaves `cell`."""
    return f"cell {cell}"


def best_action(moment: Moment[Any], prompt: str, cell: int, scores: list[float], noun: str) -> Question | None:
    best = best_actions(scores)
    if len(best) > 2:
        return None  # almost any answer would do
    texts = list(map(number, scores))
    farthest = max(scores, key=abs)
    slip = "That is the farthest from 0, but it is negative, so it is the lowest."
    return Question(
        "best action",
        prompt,
        "It takes the highest. Of two negative numbers, the one nearer to 0 is higher.",
        (Fact(noun, by_action(texts)),),
        options=tuple(
            Option(action.title(), way in best, key=way_key(way), slip=slip * (scores[way] == farthest < 0))
            for way, action in enumerate(ACTIONS)
        ),
        figure=lambda: board_and_numbers(moment, cell, noun, texts),
        compared=tuple(map(term, sorted(scores)[-len(best) - 1 :][:2])),
        subject=name_cell_subject(cell),
        discloses=(name_cell_subject(cell),),
    )


def route_question(moment: Moment[Any], story: Story) -> Question | None:
    """After training. Only the first move is asked, as its answer shows the arrows for all the others."""
    world, result = world_of(moment.problem), moment.steps[-1]
    assert isinstance(result, Trained)
    match moment.step:
        case Follow(move=1, transition=move, scores=scores):
            prompt = f"After training, which way does the robot go from {world.plan.name(move.cell)}?"
            return best_action(
                moment, prompt, move.cell, scores.tolist(), "Preferences" if result.chances else "Values"
            )
        case Arrival(ending="goal", route=route) if route[1:] and all(move.entered == move.to for move in route):
            return _route_reward(moment, story, route)
    return None


def _route_reward(moment: Moment[Any], story: Story, route: Sequence[Transition]) -> Question:
    world, line = world_of(moment.problem), story.working[0]
    each, bonus = world.settings.move_reward, world.settings.goal_bonus
    return Question(
        "total reward",
        f"After training, what total reward does the way from {world.plan.name(route[0].cell)} earn?",
        "Add up the reward of every move, with no discount.",
        (
            Fact("The way", f"takes {counted(len(route), 'move')} to the goal"),
            Fact("Each move", f"reward {signed(each)}"),
            *[Fact("Goal", f"{signed(bonus)} on top")] * bool(bonus),
        ),
        (Blank.of(line),),
        slips=(Slip((line.value - each,), "The move that reaches the goal counts as a move too."),),
        figure=lambda: bare_board(moment, route[-1].to, route),
    )
