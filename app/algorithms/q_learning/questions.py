"""What is worth asking about Q-learning: whether the robot explores, its greedy action, and a new value."""

from dataclasses import replace

from app.algorithms.entry import Moment
from app.algorithms.q_learning.settings import QLearningSettings
from app.algorithms.q_learning.steps import ValueMove
from app.algorithms.worlds.plots import Sight, episode_route, world_figures
from app.algorithms.worlds.questions import bare_board, best_action, name_cell_subject, route_question
from app.algorithms.worlds.words import against, by_action, deed, signed
from app.modelling.episodes import Episode, turns_of
from app.modelling.world import ACTIONS, world_of
from app.scene.arithmetic import term
from app.scene.numbers import datum, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Line, Story

Now = Moment[QLearningSettings]
MAX_DISCLOSED_CELLS = 4  # the cell ahead, the current cell and the two before it
NEAR = 2.5  # times ε. Asking only about draws below this makes exploring a likely answer


def ask(moment: Now, story: Story) -> Question | None:
    step = moment.step
    if not isinstance(step, ValueMove):
        return route_question(moment, story)
    question = _ask_about_move(moment, story, step)
    # A cell's values show which action was taken there. The current cell shows the actions that led to it.
    cells = [move.cell for move in episode_route(moment)[: step.move]] + [step.turn.transition.to]
    if not question or question.topic == "explore or exploit":  # it prints no cell and no value
        return question
    return replace(question, discloses=tuple(map(name_cell_subject, cells[-MAX_DISCLOSED_CELLS:])))


def _ask_about_move(moment: Now, story: Story, step: ValueMove) -> Question | None:
    """Even episodes ask about updates, so never the first, in which all values are 0. Odd ones ask about choices."""
    settings = moment.problem.settings
    where, cell = f"Episode {step.episode:,}, move {step.move:,}", step.turn.transition.cell
    if step.episode % 2 == 0:
        return _new_value(moment, story, step, where)
    if step.turn.draw < NEAR * settings.epsilon:
        return _explores(moment, step, where)
    if settings.method == "sarsa" and step.move > 1:
        return None  # the move before has chosen and shown this action
    prompt = f"{where}: the robot exploits. Which action does it take in {world_of(moment.problem).plan.name(cell)}?"
    return best_action(moment, prompt, cell, step.values_before(cell), "Values")


def _explores(moment: Now, step: ValueMove, where: str) -> Question:
    turn, epsilon = step.turn, moment.problem.settings.epsilon
    slip = "That is the wrong way round: ε is the chance of exploring."
    return Question(
        "explore or exploit",
        f"{where}: does the robot explore or exploit?",
        "Of all the numbers from 0 to 1, a share ε lies below ε.",
        (Fact("It draws", f"{against(turn.draw, epsilon).split()[0]}, from 0 to 1"), Fact("ε", datum(epsilon))),
        options=(
            Option("It explores", turn.explored, slip=slip * (not turn.explored)),
            Option("It exploits", not turn.explored, slip=slip * turn.explored),
        ),
        figure=lambda: bare_board(moment, turn.transition.cell, episode_route(moment)[: step.move - 1]),
    )


def _new_value(moment: Now, story: Story, step: ValueMove, where: str) -> Question:
    settings, turn, move = moment.problem.settings, step.turn, step.turn.transition
    world, old = world_of(moment.problem), turn.old_value
    name = world.plan.name
    line = Line("New Q", term(old) + term(settings.step_size) * (story.working[0].expression - old), turn.new_value)
    given = [
        Fact("Its value now", number(old)),
        Fact("Reward", f"{signed(move.reward)}, as it {deed(world, turn.action, move)}"),
    ]
    if not move.ends:
        given.append(Fact(f"Ahead, in {name(move.to)}", by_action(map(number, step.values_before(move.to)))))
    if turn.next_action is not None:
        given.append(Fact("SARSA goes", f"{ACTIONS[turn.next_action]} next"))
    given.append(Fact("Step size α", f"{datum(settings.step_size)}, with discount γ {datum(settings.discount)}"))
    ahead = "the best value ahead" if turn.next_action is None else "the next action’s value"
    target = "the reward alone" if move.ends else f"the reward + γ × {ahead}"
    before = step.scores.copy()
    before[move.cell, turn.action] = old
    return Question(
        "new value",
        f"{where}: what is the new value of {ACTIONS[turn.action]} in {name(move.cell)}?",
        f"The target is {target}. The value moves a share α of the way there.",
        tuple(given),
        (Blank.of(line),),
        slips=_slips(moment, step),
        figure=lambda: world_figures(
            moment, Sight(before, episode_route(moment)[: step.move], move.to, (move.cell, turn.action))
        ),
    )


def _slips(moment: Now, step: ValueMove) -> tuple[Slip, ...]:
    settings, turn, episode = moment.problem.settings, step.turn, moment.lineage[-2]
    assert isinstance(episode, Episode)
    old, alpha, gamma = turn.old_value, settings.step_size, settings.discount
    values, later = step.values_before(turn.transition.to), turns_of(moment.problem, episode)[step.move :]

    def counting(ahead: float, text: str) -> Slip:
        return Slip((old + alpha * (turn.transition.reward + ahead - old),), text)

    slips = []
    if turn.next_action is not None:
        slips.append(counting(gamma * max(values), "That is Q-learning’s update. SARSA uses the action it takes next."))
    elif later:
        text = "That is SARSA’s update, from the action taken next. Q-learning uses the best value ahead."
        slips.append(counting(gamma * values[later[0].action], text))
    ahead = max(values) if turn.next_action is None else values[turn.next_action]
    return (
        *slips,
        counting(ahead, "That leaves out the discount γ."),
        Slip((turn.target,), "That is the target. The value goes only a share α of the way to it."),
        Slip((old + alpha * turn.target,), "That adds α × target. Add α × (target − the old value)."),
    )
