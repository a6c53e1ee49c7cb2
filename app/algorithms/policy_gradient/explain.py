"""An episode of REINFORCE in words and working."""

from itertools import accumulate

import numpy as np

from app.algorithms.entry import Moment, Steps
from app.algorithms.policy_gradient.settings import PolicyGradientSettings
from app.algorithms.policy_gradient.steps import BASELINE_RATE, Baselines, BaselineShift, ChanceMove, Returns, Update
from app.algorithms.worlds.overview import world_sheets
from app.algorithms.worlds.stories import world_story
from app.algorithms.worlds.words import ARROWS, deed, move_facts
from app.modelling.episodes import Episode
from app.modelling.problem import Problem
from app.modelling.world import ACTIONS, World, world_of
from app.scene.arithmetic import Exp, Expression, Power, Symbol, Words, long_mean, ratio, term, total
from app.scene.numbers import OpenProbability, number
from app.scene.story import Fact, Formula, Line, Sheet, Story
from app.words import counted

RECIPE = (
    "Play an episode, drawing each action by its chance",
    "Work out each move’s return: the rewards from there on",
    "Make moves with good returns likelier, and bad ones rarer",
    "Repeat, episode after episode",
)
PLAY, RETURNS, UPDATE, REPEAT = range(4)
AIM = "It has no map, only rewards. It starts by moving at random, and will make the moves that turn out well likelier."
MOST_LINES = 4
LARGEST_POWER = 12  # beyond this, exp() is too long to read


def explain(moment: Moment[PolicyGradientSettings]) -> Story:
    settings, world = moment.problem.settings, world_of(moment.problem)
    match moment.lineage:
        case [*_, ChanceMove() as step]:
            return _move(world, step)
        case [*_, Returns() as step]:
            return _returns(settings, step)
        case [*_, Episode() as episode, Update() as step]:
            return _update(world, settings, episode.moves, step)
        case [*_, Baselines() as step]:
            return _baselines(world, step)
    return world_story(moment, AIM, REPEAT)


def _move(world: World, step: ChanceMove) -> Story:
    turn, action = step.turn, ACTIONS[step.turn.action]
    here, preferences = world.plan.name(turn.transition.cell), step.scores[turn.transition.cell]
    shift = preferences.max() if np.abs(preferences).max() > LARGEST_POWER else 0
    powers = [Exp(term(each) - shift if shift else term(each)) for each in preferences.tolist()]
    whole = total(powers).evaluate()
    chances = (
        Line(name.title(), power / whole, OpenProbability(chance), chosen=name == action)
        for name, power, chance in zip(ACTIONS, powers, turn.probabilities, strict=True)
    )
    low, high = [0, *accumulate(turn.probabilities)][turn.action :][:2]
    facts = (
        Fact("Drew", f"{number(turn.draw)}, in {action}’s share, {number(low)} to {number(high)}"),
        *move_facts(world, turn),
    )
    return Story(
        (f"Episode {step.episode:,}", f"Move {step.move:,}"),
        f"The robot {deed(world, turn.action, turn.transition)}",
        f"Softmax makes its preferences in {here} into chances: exp of each, over the sum.",
        PLAY,
        facts,
        None,
        (Line("Sum", total(powers), whole), *chances),
    )


def _return(reward: float, discount: float, later: float | None) -> Expression:
    return term(reward) if later is None else term(reward) + term(discount) * later


def _returns(settings: PolicyGradientSettings, step: Returns) -> Story:
    count, later = len(step.returns), [*step.returns[1:], None]
    shown = dict.fromkeys([*range(count)[::-1][: MOST_LINES - 1], 0])
    working = (
        Line(f"Move {i + 1:,}", _return(step.rewards[i], settings.discount, later[i]), step.returns[i], chosen=not i)
        for i in shown
    )
    return Story(
        (f"Episode {step.episode:,}", "Returns"),
        f"The episode’s return is {number(step.returns[0])}",
        "A move is judged by all that followed it, so the returns are worked out from the last move back.",
        RETURNS,
        formula=Formula("G", Symbol("r") + Symbol("γ") * Words("next G"), "G is a return, r a reward, γ the discount"),
        working=tuple(working),
    )


def _update(world: World, settings: PolicyGradientSettings, moves: int, step: Update) -> Story:
    turn, nudge = step.turn, step.nudge
    has_baseline, advantage = settings.baseline == "usual", nudge.move_return - nudge.baseline
    rate = ratio(settings.learning_rate, moves)
    if settings.discount < 1 and step.move > 1:
        rate *= Power(term(settings.discount), term(step.move - 1))
    push = rate * (term(nudge.move_return) - nudge.baseline if has_baseline else nudge.move_return)
    working = [
        Line("Return", _return(turn.transition.reward, settings.discount, nudge.next_return), nudge.move_return),
        Line("Push", push, nudge.push),
    ]
    for action, (old, p) in enumerate(zip(nudge.old_preferences, turn.probabilities, strict=True)):
        is_taken = action == turn.action
        sum_ = term(old) + term(nudge.push) * (term(1) - p) if is_taken else term(old) - term(nudge.push) * p
        working.append(Line(f"h {ARROWS[action]}", sum_, nudge.new_preferences[action], chosen=is_taken))
    change = "becomes likelier" if nudge.push > 0 else "becomes less likely" if nudge.push < 0 else "is left as it is"
    side = "above" if advantage > 0 else "below" if advantage < 0 else "just"
    return Story(
        (f"Episode {step.episode:,}", f"Update {step.move:,} of {moves:,}"),
        f"{ACTIONS[turn.action].title()} in {world.plan.name(turn.transition.cell)} {change}",
        f"Its return is {side} {'the usual ' * has_baseline}{number(nudge.baseline)}. "
        "The push shifts the preferences, h.",
        UPDATE,
        formula=Formula(
            "new h",
            Symbol("h") + Words("push") * (Words("taken") - Symbol("p")),
            "taken is 1 for the action taken, else 0; p is its chance then",
        ),
        working=tuple(working),
    )


def _baselines(world: World, step: Baselines) -> Story:
    def line(shift: BaselineShift) -> Line:
        own = np.array(shift.returns)
        mean = long_mean(own, most=3) if own[1:].size else term(own[0])
        moved = term(shift.old_baseline) + term(BASELINE_RATE) * (mean - shift.old_baseline)
        return Line(world.plan.name(shift.cell), moved, shift.new_baseline)

    shown = step.shifts[: MOST_LINES - 1]
    return Story(
        (f"Episode {step.episode:,}", "Baselines"),
        f"The usual return is revised in {counted(len(step.shifts), 'cell')}",
        "Each moves a little towards the mean return from that cell in this episode."
        + f" Here are the first {len(shown)}." * (len(shown) < len(step.shifts)),
        UPDATE,
        working=tuple(map(line, shown)),
    )


def sheets(problem: Problem[PolicyGradientSettings], steps: Steps) -> list[Sheet]:
    name = world_of(problem).plan.name

    def row(episode: Episode, index: int) -> list[str]:
        step = episode.details(problem).make(episode.moves + 1 + index)
        assert isinstance(step, Update)
        turn, nudge, move = step.turn, step.nudge, step.turn.transition
        chance = OpenProbability(turn.probabilities[turn.action])
        numbers = (chance, move.reward, nudge.move_return, nudge.baseline, nudge.push)
        return [str(step.move), name(move.cell), ACTIONS[turn.action], *map(number, (*numbers, *nudge.new_preferences))]

    header = ("Move", "From", "Action", "Chance", "Reward", "Return", "Baseline", "Push")
    return world_sheets(problem, steps, "chances", (*header, *(f"New h {arrow}" for arrow in ARROWS)), row)
