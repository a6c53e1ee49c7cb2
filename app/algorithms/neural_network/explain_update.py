"""One update in words and working: forward, loss, backward and move, down to one neuron and one weight."""

import numpy as np

from app.algorithms.neural_network.focus import Focus, NetworkMoment, gradient_sizes
from app.algorithms.neural_network.names import layer_name, neuron_key, neuron_name, weight_name
from app.algorithms.neural_network.settings import LOSS_NAMES
from app.algorithms.neural_network.steps import Adjust, Backward, Blame, ChainRule, Forward, Loss, Neuron, Part, Work
from app.algorithms.neural_network.working import (
    batch_loss_line,
    blame_factors,
    gradient_line,
    has_shortcut,
    mark_output,
    move_lines,
    output_line,
    product_of,
    row_loss_line,
    sum_line,
)
from app.algorithms.shared.descent_scenes import crumbs
from app.algorithms.shared.narration import class_name
from app.arrays import Vector
from app.modelling.descent import MoveWeight
from app.scene.marks import row_key
from app.scene.numbers import brief, coordinates, number
from app.scene.story import Fact, Line, Story
from app.words import counted

START, FORWARD, LOSS, BACKWARD, UPDATE = range(5)
MOST_FACTS = 3
Where = tuple[str, ...]
PART_NAMES = {Forward: "Forward", Loss: "Loss", Backward: "Backward", Adjust: "Update"}
BENDS = {
    "sigmoid": "The sigmoid squeezes the sum to between 0 and 1.",
    "tanh": "Then tanh squeezes the sum to between −1 and 1.",
    "relu": "ReLU lets a positive sum through, and makes a negative one 0.",
    "linear": "A linear neuron passes the sum on as it is.",
    "softmax": "Softmax turns the layer’s sums into shares of 1.",
}
MOVES = {
    "sgd": "The gradient points uphill, so the move is the rate times that, the other way.",
    "momentum": "The velocity keeps most of the earlier gradients, like a rolling ball.",
    "adam": "Adam divides the gradient’s running mean by its usual size.",
}


def part_story(moment: NetworkMoment, focus: Focus) -> Story:
    work, part = focus.work, next(step for step in moment.lineage if isinstance(step, Part | Adjust))
    assert work
    who = "" if focus.row is None else moment.problem.row_name(focus.row)
    where = (*crumbs(moment), PART_NAMES[type(part)], *([who] if who and len(work.rows) > 1 else []))
    match moment.step:
        case Forward():
            return _row_forward(where, who, focus) if who else _forward(where, work, focus)
        case Neuron() as step:
            return neuron_story(where, step, focus)
        case Loss() as step:
            return _loss(where, who, step, focus)
        case Backward() as step:
            return _backward(where, who, step, focus)
        case Blame() as step:
            return _blame(where, step, focus)
        case ChainRule() as step:
            return _chain_rule(where, step, focus)
        case MoveWeight() as step:
            return _move(where, step, work, focus)
    return _update(where, work, focus)


def _numbers(values: Vector | list[float]) -> str:
    return coordinates(values) if len(values) > 1 else number(values[0])


def _format_outputs(focus: Focus, outputs: Vector) -> str:
    network = focus.objective.network
    return _numbers([mark_output(network, network.depth, output) for output in outputs])


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _forward(where: Where, work: Work, focus: Focus) -> Story:
    facts = tuple(
        Fact(focus.design.problem.row_name(row), f"gives {_format_outputs(focus, outputs)}", key=row_key(row))
        for row, outputs in zip(work.rows[: MOST_FACTS + 1].tolist(), work.done.outputs[-1].T, strict=False)
    )
    why = "Each row passes from the inputs to the output, layer by layer. No weight changes yet."
    return Story(where, f"{counted(len(work.rows), 'row')} go forward through the network", why, FORWARD, facts)


def _row_forward(where: Where, who: str, focus: Focus) -> Story:
    design, depth = focus.design, focus.objective.network.depth
    layers = sorted({0, 1, depth - 1} - {depth})
    facts = tuple(Fact(layer_name(design, layer), _numbers(focus.outputs(layer))) for layer in layers)
    shown = sorted(np.argsort(-focus.targets, kind="stable")[: 1 if design.output_classes else 2].tolist())
    working = tuple(output_line(focus, depth, neuron, chosen=True) for neuron in shown)
    why = "Each layer’s outputs are the next one’s inputs."
    return Story(where, f"{who} goes forward to the output", why, FORWARD, facts, working=working)


def neuron_story(where: Where, step: Neuron, focus: Focus) -> Story:
    name = neuron_name(focus.design, step.layer, step.neuron)
    why = f"To the bias it adds each weight × its input. {BENDS[focus.objective.network.activation_of(step.layer)]}"
    working = (sum_line(focus, step.layer, step.neuron), output_line(focus, step.layer, step.neuron, chosen=True))
    return Story(where, f"Neuron {name} gives {number(working[-1].value)}", why, FORWARD, working=working)


def _loss(where: Where, who: str, step: Loss, focus: Focus) -> Story:
    problem, network, work = focus.design.problem, focus.objective.network, step.work
    has_penalty = bool(focus.objective.penalty(work.update.before))
    total = [] if step.batch_loss is None else [batch_loss_line(work, step.batch_loss)]
    if step.row is None or step.row_loss is None:
        how = "added up" if network.row_share(len(work.rows)) == 1 else "averaged"
        why = f"Each row’s loss says how far its output is from its target, and those are {how}."
        headline = f"The {LOSS_NAMES[network.loss]} of these rows is {number(total[0].value)}"
        return Story(where, headline, why, LOSS, working=tuple(total))
    why = "Each error is squared, so a large one counts for far more than a small one."
    if network.loss == "cross-entropy":
        why = "The less probability the network gives to the right class, the larger the loss."
    target = class_name(problem, problem.target.codes[step.row]) if problem.target.classes else _numbers(focus.targets)
    facts = (Fact("Output", _format_outputs(focus, focus.outputs(-1))), Fact("Target", target))
    working = (row_loss_line(focus, step.row_loss), *total * has_penalty)
    return Story(where, f"{who} has a loss of {brief(step.row_loss)}", why, LOSS, facts, working=working)


def _backward(where: Where, who: str, step: Backward, focus: Focus) -> Story:
    design, depth = focus.design, focus.objective.network.depth
    layers = sorted({1, max(depth - 1, 1), depth}, reverse=True)
    if who:
        facts = tuple(Fact(layer_name(design, layer), _numbers(focus.blames(layer))) for layer in layers)
        why = "A neuron’s blame is how fast the loss would grow with its sum. Each layer’s comes from the next one’s."
        return Story(where, f"{who} sends its blame backward", why, BACKWARD, facts)
    sizes = gradient_sizes(step.work.done)
    facts = tuple(Fact(layer_name(design, each), f"gradients of about {number(sizes[each - 1])}") for each in layers)
    why = "From the output back, the chain rule finds each weight’s gradient: how fast the loss grows with it."
    return Story(where, "The blame goes backward to every weight", why, BACKWARD, facts)


def _blame(where: Where, step: Blame, focus: Focus) -> Story:
    factors, name = blame_factors(focus, step.layer, step.neuron), neuron_name(focus.design, step.layer, step.neuron)
    key = neuron_key(step.layer, step.neuron)
    working = (*factors, Line("Blame", product_of(factors), step.blame, key=key, chosen=True))
    why = "Its effect on the loss is each later blame × the weight to it. Its own slope scales that."
    if has_shortcut(focus, step.layer):
        why = "With cross-entropy, an output’s blame is simply that output minus its target."
        working = (Line("Blame", factors[0].expression, step.blame, key=key, chosen=True),)
    elif step.layer == focus.objective.network.depth:
        why = "Its effect on the loss comes from its error, output minus target. Its own slope scales that."
    return Story(where, f"Neuron {name} gets a blame of {number(step.blame)}", why, BACKWARD, working=working)


def _chain_rule(where: Where, step: ChainRule, focus: Focus) -> Story:
    layer, neuron, source = place = focus.place
    factors, carried = blame_factors(focus, layer, neuron), focus.outputs(layer - 1)[source - 1] if source else 1.0
    chain = "effect × slope" if factors[1:] else "blame"
    why = f"The chain rule multiplies along the lit path: {chain} × {'the weight’s input' if source else '1'}."
    working = (*factors, Line("Gradient", product_of(factors) * carried, step.slope, chosen=True))
    headline = f"{_sentence(weight_name(focus.design, place))} has gradient {number(step.slope)}"
    return Story(where, headline, why, BACKWARD, working=working)


def _update(where: Where, work: Work, focus: Focus) -> Story:
    design, moves = focus.design, np.abs(work.update.weights - work.update.before)
    index, moving = int(moves.argmax()), int(np.count_nonzero(moves))
    facts = (Fact("Moves most", weight_name(design, design.network.places[index])),)
    headline = counted(moving, "weight moves", "weights move") if moving else "No weight moves"
    assert work.update.gradient is not None
    uphill_count = np.count_nonzero((work.update.weights - work.update.before) * work.update.gradient > 0)
    if moving:
        headline += f", {uphill_count:,} uphill by momentum" if uphill_count else " downhill"
    why = MOVES[focus.objective.settings.optimizer]
    return Story(where, headline, why, UPDATE, facts, working=(move_lines(work, index)[-1],))


def _move(where: Where, step: MoveWeight, work: Work, focus: Focus) -> Story:
    before, after = work.update.before[step.index], step.weights[step.index]
    way = "rises to" if after > before else "falls to" if after < before else "stays at"
    headline = f"{_sentence(weight_name(focus.design, focus.place))} {way} {number(after)}"
    working = (gradient_line(work, focus.place), *move_lines(work, step.index))
    return Story(where, headline, MOVES[focus.objective.settings.optimizer], UPDATE, working=working)
