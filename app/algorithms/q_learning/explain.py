"""A move of Q-learning or SARSA in words and working."""

from app.algorithms.entry import Moment, Steps
from app.algorithms.q_learning.settings import QLearningSettings
from app.algorithms.q_learning.steps import ValueMove, ValueTurn
from app.algorithms.worlds.overview import world_sheets
from app.algorithms.worlds.stories import world_story
from app.algorithms.worlds.words import against, deed, move_facts
from app.modelling.episodes import Episode
from app.modelling.floor_plan import Tile
from app.modelling.problem import Problem
from app.modelling.world import ACTIONS, World, world_of
from app.scene.arithmetic import Expression, Symbol, Words, largest, term
from app.scene.numbers import number
from app.scene.story import Fact, Formula, Line, Sheet, Story

CHOOSE, MOVE, UPDATE, REPEAT = range(4)
AIM = "It has no map, only rewards. By trial and error it will learn a value, Q, for each action in each cell."


def recipe(settings: QLearningSettings) -> tuple[str, ...]:
    ahead = "the next action’s value" if settings.method == "sarsa" else "the best value ahead"
    return (
        "Choose: explore at random, or exploit the best value",
        "Move, and collect the reward",
        f"Shift the value towards the reward plus {ahead}",
        "Repeat, episode after episode",
    )


def explain(moment: Moment[QLearningSettings]) -> Story:
    settings, world = moment.problem.settings, world_of(moment.problem)
    if isinstance(moment.step, ValueMove):
        return _move(world, settings, moment.step)
    remark = "SARSA’s values allow for the robot’s own random moves, so it tends to keep clear of danger."
    has_danger = Tile.PIT in world.plan.tiles or Tile.CLIFF in world.plan.tiles
    is_cautious = settings.method == "sarsa" and settings.epsilon and has_danger
    return world_story(moment, AIM, REPEAT, remark if is_cautious else "")


def _move(world: World, settings: QLearningSettings, step: ValueMove) -> Story:
    turn, move = step.turn, step.turn.transition
    action, here = ACTIONS[turn.action], world.plan.name(move.cell)
    facts = [
        Fact("Explore?", f"drew {against(turn.draw, settings.epsilon)}: {_choice(turn)}"),
        *move_facts(world, turn),
    ]
    if turn.next_action is not None:
        facts.append(Fact("Next action", f"{ACTIONS[turn.next_action]}, chosen now"))
    old, new = turn.old_value, turn.new_value
    shift = "stays as it is" if new == old else f"{'rises' if new > old else 'falls'} towards its target"
    ahead = "the next action’s value" if settings.method == "sarsa" else "the best value ahead"
    target = "the reward, as nothing lies ahead" if move.ends else f"the reward plus {ahead}"
    return Story(
        (f"Episode {step.episode:,}", f"Move {step.move:,}"),
        f"The robot {'explores' if turn.explored else 'exploits'}: it {deed(world, turn.action, move)}",
        f"The value of {action} in {here} {shift}: {target}.",
        UPDATE,
        tuple(facts),
        Formula(
            "new Q",
            Symbol("Q") + Symbol("α") * (Words("target") - Symbol("Q")),
            "α is the step size; the value ahead is multiplied by the discount",
        ),
        (
            Line("Target", _target(settings, step), turn.target),
            Line("New Q", term(old) + term(settings.step_size) * (term(turn.target) - old), new, chosen=True),
        ),
    )


def _choice(turn: ValueTurn) -> str:
    action = ACTIONS[turn.action]
    if turn.explored:
        return f"yes, {action} at random"
    return f"no, {action} is best" if turn.among == 1 else f"no; {action} wins a tie of {turn.among}"


def _target(settings: QLearningSettings, step: ValueMove) -> Expression:
    turn, move = step.turn, step.turn.transition
    if move.ends:
        return term(move.reward)
    values = step.values_before(move.to)
    ahead = largest(*values) if turn.next_action is None else values[turn.next_action]
    return term(move.reward) + term(settings.discount) * ahead


def sheets(problem: Problem[QLearningSettings], steps: Steps) -> list[Sheet]:
    name = world_of(problem).plan.name

    def row(episode: Episode, index: int) -> list[str]:
        step = episode.details(problem).make(index)
        assert isinstance(step, ValueMove)
        turn, move = step.turn, step.turn.transition
        choice = [number(turn.draw), "explore" if turn.explored else "exploit", ACTIONS[turn.action]]
        numbers = (move.reward, turn.target, turn.old_value, turn.new_value)
        return [str(step.move), name(move.cell), *choice, name(move.to), *map(number, numbers)]

    header = ("Move", "From", "Drew", "So", "Action", "To", "Reward", "Target", "Old Q", "New Q")
    return world_sheets(problem, steps, "values", header, row)
