"""What is worth asking about any gradient descent: which way a weight moves, and where to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from app.algorithms.entry import Moment
from app.algorithms.shared.descent_scenes import Wording, crumbs, update_of
from app.algorithms.shared.givens import in_brackets
from app.arrays import TOLERANCE
from app.modelling.descent import Epoch, MoveWeight, Update
from app.modelling.linear import LinearObjective
from app.scene.arithmetic import term
from app.scene.layout import Layout, main_figure
from app.scene.notation import TEXT
from app.scene.numbers import DEFAULT_DIGITS, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Line, Story

UPHILL = "That goes uphill. A weight moves against its gradient, so rate × gradient is taken away."
MIN_MOVE = 0.005  # relative to the weight; a smaller move is asked as a direction


def which_way(where: str, name: str, gradient: float) -> Question:
    return Question(
        "direction",
        f"{where}: which way does {name} move?",
        "A positive gradient says that the loss rises as the weight grows. Descent wants the loss to fall.",
        (Fact("Its gradient", number(gradient)),),
        options=(
            Option("Up", gradient < 0, slip=UPHILL * (gradient > 0)),
            Option("Down", gradient > 0, slip=UPHILL * (gradient < 0)),
        ),
        predicts_state=True,
    )


def new_weight(where: str, name: str, before: float, gradient: float, rate: float, move: Line) -> Question:
    """`move` is the working of before − rate × gradient."""
    return Question(
        "new weight",
        f"{where}: what is the new {name}?",
        "Multiply the gradient by the rate, and take that from the weight.",
        (Fact(f"{name} now", number(before)), Fact("Rate", number(rate)), Fact("Its gradient", number(gradient))),
        (Blank.of(move),),
        slips=(
            Slip((before + rate * gradient,), UPHILL),
            Slip((before - gradient,), "That leaves out the rate."),
            Slip((-rate * gradient,), "That is only the change. Add it to the weight as it was."),
        ),
    )


def epoch_number(moment: Moment[Any]) -> int:
    epoch = moment.lineage[0]
    assert isinstance(epoch, Epoch)
    return epoch.epoch


def where_in_descent(moment: Moment[Any]) -> str:
    return ", ".join(crumbs(moment)).capitalize()


def weight_question(
    moment: Moment[Any], story: Story, step: MoveWeight, wording: Wording, draw: Callable[[Moment[Any]], Layout]
) -> Question | None:
    """Odd epochs ask for the new weight. The others ask which way, as does a move too small to tell from none."""
    update = update_of(moment)
    assert update
    if not (rate := update.descent.rate) or abs(step.slope) <= TOLERANCE:
        return None  # Newton's method need not move each weight against its own gradient
    where, name, move = where_in_descent(moment), wording.weight(step.index), story.working[-1]
    question = which_way(where, name, float(step.slope))
    if epoch_number(moment) % 2 and abs(rate * step.slope) > MIN_MOVE * abs(move.value):
        question = new_weight(where, name, update.before[step.index], step.slope, rate, move)
        question = _from_the_errors(moment, story, update, step, question) or question
    # The main figure alone, since the map of the loss shows which way is down.
    unmoved = replace(moment, lineage=(*moment.lineage[:-1], replace(step, weights=update.before)))
    return replace(question, figure=lambda: main_figure(draw(unmoved)))


def _from_the_errors(
    moment: Moment[Any], story: Story, update: Update, step: MoveWeight, question: Question
) -> Question | None:
    """Over just a few rows, the gradient is asked for too."""
    gradient, objective = story.working[0], update.descent.objective
    if not (gradient.is_calculation and story.formula and isinstance(objective, LinearObjective)) or objective.l2:
        return None
    rows, (unit, column) = update.rows(moment.problem), divmod(step.index, objective.width)
    plural = "s" * (len(rows) > 1)
    given = (
        *question.given[:-1],
        Fact(f"Error{plural}", in_brackets(objective.errors(update.before, rows)[:, unit])),
        *[Fact(f"Input{plural} x", in_brackets(objective.inputs[rows, column]))] * bool(column),
        Fact("Gradient", f"is {story.formula.expression.write(TEXT, DEFAULT_DIGITS)}"),
    )
    moved = term(update.before[step.index]) - term(update.descent.rate or 0) * gradient.expression
    return replace(
        question,
        prompt=question.prompt.replace("what is the", "what are the gradient and the"),
        given=given,
        blanks=(Blank.of(gradient), replace(question.blanks[0], expression=moved)),
        slips=tuple(Slip((step.slope, *slip.values), slip.text) for slip in question.slips),
    )
