"""The stories that every algorithm in a grid world shares: the world, an episode, the result, and a prediction."""

from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.worlds.words import by_action, deed, fate, reward_line, signed
from app.arrays import Vector
from app.modelling.episodes import Episode, Episodes, members, turns_of
from app.modelling.floor_plan import Tile
from app.modelling.policy import NO_WAY, Arrival, Follow, Trained, asked_cell, best_actions
from app.modelling.world import ACTIONS, InWorld, World, world_of
from app.scene.arithmetic import long_mean, term
from app.scene.numbers import OpenProbability, number, percent
from app.scene.story import Fact, Line, Offer, Story
from app.words import counted, listed

CONVENTIONS = (
    "A cell is named (row, column), counting from 1 at the top left. Walking into a wall or the edge costs a move.",
    "The goal and a pit end an episode. The cliff sends the robot back to the start, and the episode goes on.",
    "A slip goes to the left or the right of the chosen direction, each half of the time.",
    "The result follows each cell’s best action, with no slips. Ties go to the first of up, right, down and left.",
)
OPEN_A_WAY = "Click a wall, pit or cliff to open a way."


def world_story(moment: Moment[Any], aim: str, repeat_line: int, remark: str = "") -> Story:
    """`aim` is a sentence on how the algorithm will learn, and `remark` one on a result that reaches the goal."""
    problem, world = moment.problem, world_of(moment.problem)
    match moment.step:
        case Episode() as step:
            return _episode(problem, step, repeat_line)
        case Episodes() as step:
            return _episodes(problem, step, repeat_line)
        case Trained() as step:
            return _trained(world, step, remark)
        case Follow() as step:
            return _follow(moment, world, step)
        case Arrival() as step if step.route:
            return _arrival(world, step)
    return _setting_out(moment, world) if moment.query else _world(world, aim)


def _world(world: World, aim: str) -> Story:
    plan, settings = world.plan, world.settings
    bonus = f"{signed(settings.goal_bonus)} on top, and " * bool(settings.goal_bonus)
    facts = [Fact("Each move", f"reward {signed(settings.move_reward)}"), Fact("Goal", f"{bonus}the episode ends")]
    if Tile.PIT in plan.tiles:
        facts.append(Fact("Pit", f"{signed(settings.pit_reward)} instead, and the episode ends"))
    if Tile.CLIFF in plan.tiles:
        facts.append(Fact("Cliff", f"{signed(settings.cliff_reward)} instead, and back to the start"))
    if settings.slip:
        facts.append(Fact("Slip", f"{percent(settings.slip)} of moves go sideways"))
    facts.append(Fact("Cells", f"are named (row, column); the start is {plan.name(plan.start)}"))
    if world.fewest_moves is None:
        return Story(("The world",), "The goal is cut off", NO_WAY, facts=tuple(facts)).add_instruction(OPEN_A_WAY)
    return Story(("The world",), "A robot must find its way to the goal", aim, facts=tuple(facts))


def _episode(problem: InWorld, step: Episode, repeat_line: int) -> Story:
    world, route = world_of(problem), [turn.transition for turn in turns_of(problem, step)]
    changes = sum(
        best_actions(old) != best_actions(new)
        for old, new in zip(step.before.scores.tolist(), step.scores.tolist(), strict=True)
    )
    why = f"What it learned on the way changes the best action in {counted(changes, 'cell') if changes else 'no cell'}."
    if step.ending == "unfinished":
        why = f"That is as long as an episode may last. {why}"
    mishaps = {
        "Hit a wall": sum(move.entered == move.cell for move in route),
        "Slipped": sum(turn.action != turn.transition.heading for turn in turns_of(problem, step)),
        "Over the cliff": sum(move.entered != move.to for move in route),
    }
    return Story(
        (f"Episode {step.episode:,} of {problem.settings.episodes:,}",),
        f"The robot {fate(step.ending, step.moves)}",
        why if world.fewest_moves else NO_WAY,
        repeat_line,
        tuple(Fact(label, counted(count, "time")) for label, count in mishaps.items() if count),
        working=(reward_line(route, step.total_reward),),
    ).add_instruction("" if world.fewest_moves else OPEN_A_WAY)


def _episodes(problem: InWorld, step: Episodes, repeat_line: int) -> Story:
    rewards = np.array([each.total_reward for each in members(problem, step)])
    mean = long_mean(rewards)
    why = "A long run is shown a few episodes at a time. The trail is the last one’s."
    return Story(
        (f"Episodes {step.first:,}–{step.episode:,}",),
        f"The robot reaches the goal in {step.goals} of {len(rewards)} episodes",
        why if world_of(problem).fewest_moves else NO_WAY,
        repeat_line,
        working=(Line("Mean reward", mean, step.mean_reward, chosen=True),),
    ).add_instruction("" if world_of(problem).fewest_moves else OPEN_A_WAY)


def _trained(world: World, step: Trained, remark: str) -> Story:
    if world.fewest_moves is None:
        return Story(("Done",), "The goal is cut off", step.stopped.text).add_instruction(OPEN_A_WAY)
    if step.ending != "goal":
        seed = (world.settings.seed + 1) % 2**32
        why = f"{step.stopped.text} More episodes, other rewards or better luck may help."
        return Story(
            ("Done",), "The robot has not learned the way", why, offer=Offer("Try another seed", {"seed": seed})
        )
    facts = (Fact("Slip", "left out here: this is the way that the robot aims to go"),) if world.slip else ()
    return Story(
        ("Done",),
        f"The robot has learned {'a shortest' if len(step.route) == world.fewest_moves else 'a'} way to the goal",
        f"{step.stopped.text} {remark}".strip(),
        facts=facts,
        working=(reward_line(step.route, step.total_reward),),
    )


def _setting_out(moment: Moment[Any], world: World) -> Story:
    assert moment.query
    plan, cell = world.plan, asked_cell(moment.problem, moment.query.point)
    where = ("Predict", "No way" if isinstance(moment.step, Arrival) else "Set out")
    if cell is None:
        ranges = f"Give a Row from 1 to {plan.rows} and a Column from 1 to {plan.columns}, or click a cell."
        return Story(where, "There is no such cell in this world", ranges)
    if not plan.can_stand_on(cell):
        why = f"That is a {plan.tiles[cell].word}, where the robot never chooses a move. Click a free cell."
        return Story(where, f"The robot cannot set out from {plan.name(cell)}", why)
    why = "Training is over. The robot now follows the arrows, with no exploring and no slips."
    return Story(where, f"Which way from {plan.name(cell)}?", why)


def format_scores(result: Trained, scores: Vector) -> list[str]:
    """Return one cell's action values as text, or its action probabilities where the agent learns a policy."""
    if not result.chances:
        return list(map(number, scores))
    return [percent(OpenProbability(each)) for each in result.chances(scores[None])[0]]


def _follow(moment: Moment[Any], world: World, step: Follow) -> Story:
    result, move = moment.steps[-1], step.transition
    assert isinstance(result, Trained)
    noun = "chance" if result.chances else "value"
    texts = format_scores(result, step.scores)
    here, best = world.plan.name(move.cell), [ACTIONS[action] for action in best_actions(step.scores.tolist())]
    why = f"In {here}, {best[0]} has the highest {noun}."
    if best[1:]:
        why = f"In {here}, {listed(best)} tie for the highest {noun}, so it takes the first."
    return Story(
        ("Predict", f"Move {step.move}"),
        f"The robot {deed(world, move.heading, move)}",
        why,
        facts=(Fact(f"{noun.title()}s", by_action(texts)), Fact("Reward", signed(move.reward))),
        working=(Line("Total so far", term(step.total_reward - move.reward) + move.reward, step.total_reward),),
    )


def _arrival(world: World, step: Arrival) -> Story:
    assert step.ending
    first, last = (world.plan.name(cell) for cell in (step.route[0].cell, step.route[-1].to))
    why = f"It goes {step.value} first, and then follows the arrows."
    if step.ending != "goal":
        why += " They may be wrong in cells that it seldom tried." if world.fewest_moves else f" {NO_WAY}"
    if step.ending == "unfinished":
        why = f"It would keep coming back to {last}. {why}"
        return Story(("Predict", "Answer"), f"From {first}, the robot never reaches the goal", why)
    headline = f"From {first}, the robot {fate(step.ending, len(step.route))}"
    return Story(("Predict", "Answer"), headline, why, working=(reward_line(step.route, step.total_reward),))
