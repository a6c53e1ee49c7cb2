"""What is worth asking about a network: one row's way forward and back, one weight's move, and a new row's class."""

from dataclasses import replace

import numpy as np

from app.algorithms.neural_network import questions_backward as backward
from app.algorithms.neural_network import questions_forward as forward
from app.algorithms.neural_network.diagram import before_step
from app.algorithms.neural_network.focus import Focus, NetworkMoment, focus_of
from app.algorithms.neural_network.model import Verdict
from app.algorithms.neural_network.names import neuron_name
from app.algorithms.neural_network.steps import Blame, ChainRule, Loss, Neuron
from app.algorithms.shared.asking import class_options, new_row_fact, rows_alone
from app.algorithms.shared.givens import worth_asking
from app.arrays import ties_for_highest
from app.modelling.descent import Batch, Epoch, MoveWeight
from app.scene.arithmetic import term
from app.scene.numbers import number
from app.scene.question import Question
from app.scene.story import Fact, Story

MOST_OUTPUTS = 4


def ask(moment: NetworkMoment, story: Story) -> Question | None:
    if not isinstance(step := moment.step, Neuron | Loss | Blame | ChainRule | MoveWeight | Verdict):
        return None
    focus = focus_of(moment)
    if isinstance(step, Verdict):
        return None if step.winner is None else _class(moment, step, step.winner, focus)
    if not (question := worth_asking(_working(moment, story, focus))):
        return None
    prompt = f"{_where(moment, focus)}: {question.prompt}"
    return replace(question, prompt=prompt, figure=lambda: before_step(moment, focus))


def _working(moment: NetworkMoment, story: Story, focus: Focus) -> Question | None:
    is_prediction = focus.layer == focus.objective.network.depth and not focus.design.output_classes
    match moment.step:
        case Neuron() as step if not moment.query or is_prediction:
            return forward.neuron(step, story, focus)
        case Loss(row_loss=float()):
            return forward.loss(story, focus)
        case Blame() as step:
            return backward.blame(step, focus)
        case ChainRule() as step if focus.source:
            return backward.gradient(step, story, focus)
        case MoveWeight() as step:
            return backward.move(step, story, focus)
    return None


def _where(moment: NetworkMoment, focus: Focus) -> str:
    """A row is in just one batch of an epoch, so its name will do for both."""
    epoch, update = moment.lineage[:2]
    if not isinstance(epoch, Epoch):
        return "The new row"
    if focus.row is not None and moment.problem.row_count > 1:
        return f"Epoch {epoch.epoch:,}, {moment.problem.row_name(focus.row)}"
    return f"Epoch {epoch.epoch:,}" + (f", batch {update.number:,}" if isinstance(update, Batch) else "")


def _class(moment: NetworkMoment, step: Verdict, winner: int, focus: Focus) -> Question:
    design, outputs = focus.design, step.outputs
    right = np.flatnonzero(ties_for_highest(focus.predictor.class_outputs(outputs[None])[0])).tolist()
    shown = sorted(np.argsort(-outputs, kind="stable")[:MOST_OUTPUTS].tolist())
    given = (Fact(neuron_name(design, design.network.depth, each, 27), number(outputs[each])) for each in shown)
    hint = "One output speaks for both classes: the other gets 1 minus it. The larger wins."
    return Question(
        "class",
        "Which class does the new row get?",
        "Each class has an output, and the largest wins." if len(outputs) > 1 else hint,
        (new_row_fact(moment), *given),
        options=class_options(moment.problem, [winner, *right]),
        figure=lambda: rows_alone(moment),
        compared=tuple(map(term, outputs[shown] if len(outputs) > 1 else [outputs[0], 0.5])),
    )
