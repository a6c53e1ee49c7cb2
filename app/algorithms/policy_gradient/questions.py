"""What is worth asking about policy gradient: an action's chance, a return, and which way a preference moves."""

import math

from app.algorithms.entry import Moment
from app.algorithms.policy_gradient.settings import PolicyGradientSettings
from app.algorithms.policy_gradient.steps import ChanceMove, Update
from app.algorithms.shared.givens import build_softmax, in_brackets
from app.algorithms.worlds.plots import episode_route
from app.algorithms.worlds.questions import bare_board, board_and_numbers, name_cell_subject, route_question
from app.algorithms.worlds.words import by_action, signed
from app.modelling.policy import Trained
from app.modelling.world import ACTIONS, world_of
from app.scene.arithmetic import Exp, term
from app.scene.numbers import datum, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story

Now = Moment[PolicyGradientSettings]
FEW_MOVES = 4  # whose updates are asked about, and whose return is worked out whole
WORTH_ASKING = (0.26, 0.99)  # outside these, the highest chance can be guessed


def ask(moment: Now, story: Story) -> Question | None:
    """An answer shows every cell's chances, and the next move's return. So those are asked only at a first move, and
    only in every other episode, by when the chances have changed."""
    match moment.step:
        case ChanceMove(move=1) as step if step.episode % 2 == 0:
            return _chance(moment, step)
        case Update() as step if step.episode % 2 == 0 and step.move <= FEW_MOVES:
            return _return(moment, story, step) if step.move == 1 else _direction(moment, step)
    return route_question(moment, story)


def _chance(moment: Now, step: ChanceMove) -> Question | None:
    cell, chance = step.turn.transition.cell, max(step.turn.probabilities)
    if not WORTH_ASKING[0] < chance < WORTH_ASKING[1]:
        return None
    action, preferences = step.turn.probabilities.index(chance), step.scores[cell].tolist()
    texts = list(map(number, preferences))
    others = (Exp(term(value)) for index, value in enumerate(preferences) if index != action)
    here = world_of(moment.problem).plan.name(cell)
    return Question(
        "chance",
        f"Episode {step.episode:,}: what is the chance of {ACTIONS[action]} in {here}?",
        "Raise e to each preference. An action’s chance is its share of their sum.",
        (Fact("Preferences", by_action(texts)),),
        (Blank("Chance", chance, build_softmax(preferences[action], others)),),
        slips=(
            Slip((math.exp(min(preferences[action], 700)),), "Now divide that by the sum for all four actions."),
            Slip((chance / (1 - chance),), "The sum underneath includes this action too."),
        ),
        figure=lambda: board_and_numbers(moment, cell, "Preferences", texts),
        discloses=(name_cell_subject(cell),),
    )


def _return(moment: Now, story: Story, step: Update) -> Question | None:
    route, discount, line = episode_route(moment), moment.problem.settings.discount, story.working[0]
    result, rewards = moment.steps[-1], [move.reward for move in route]
    assert isinstance(result, Trained)
    if (later := step.nudge.next_return) is None or rewards == [move.reward for move in result.route]:
        return None  # once the way is learned, episode after episode has the same return
    given, undiscounted = [Fact("Rewards", in_brackets(rewards, signed))], sum(rewards)
    if len(route) > FEW_MOVES:
        given = [Fact("Its reward", signed(rewards[0])), Fact("Move 2", f"has return {number(later)}")]
        undiscounted = rewards[0] + later
    return Question(
        "return",
        f"Episode {step.episode:,}: what is the return of the first move?",
        "A move’s return is its own reward, plus γ × the return of the move after it.",
        (*given, Fact("Discount γ", datum(discount))),
        (Blank.of(line),),
        slips=(
            Slip((undiscounted,), "That leaves out the discount γ."),
            Slip((rewards[0],), "That is only its reward. A return counts all that followed too."),
            Slip((discount * undiscounted,), "The move’s own reward is not discounted."),
        ),
        figure=lambda: bare_board(moment, route[-1].to, route),
    )


def _direction(moment: Now, step: Update) -> Question | None:
    """Every other move asks about an action that was not taken."""
    nudge, taken, cell = step.nudge, step.turn.action, step.turn.transition.cell
    action = taken if step.move % 2 == 0 else (taken + 1) % len(ACTIONS)
    change = nudge.new_preferences[action] - nudge.old_preferences[action]
    if not change or number(nudge.move_return) == number(nudge.baseline):
        return None
    slip = "" if action == taken else "That is how the action that was taken moves. The others go the opposite way."
    if action == taken and nudge.move_return * nudge.push < 0:
        slip = "That goes by the return’s sign. What counts is whether it beats the baseline."
    here = world_of(moment.problem).plan.name(cell)
    return Question(
        "preference",
        f"Episode {step.episode:,}, update {step.move:,}: does the preference for {ACTIONS[action]} rise or fall?",
        "An action that did better than the baseline gains, and the cell’s other actions lose. Otherwise, the reverse.",
        (
            Fact("The robot", f"chose {ACTIONS[taken]} in {here}"),
            Fact("Its return", number(nudge.move_return)),
            Fact("Baseline", number(nudge.baseline)),
        ),
        options=(
            Option("It rises", change > 0, slip=slip * (change < 0)),
            Option("It falls", change < 0, slip=slip * (change > 0)),
        ),
        figure=lambda: bare_board(moment, cell, episode_route(moment)),
        subject=name_cell_subject(cell),
    )
