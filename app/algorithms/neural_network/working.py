"""A network's arithmetic as lines of working."""

from copy import copy
from dataclasses import replace

import numpy as np

from app.algorithms.neural_network.focus import Focus
from app.algorithms.neural_network.names import neuron_key, neuron_name
from app.algorithms.neural_network.network import Network, Place
from app.algorithms.neural_network.steps import Work
from app.algorithms.shared.narration import weighted_sum
from app.arrays import Vector
from app.modelling.activations import ACTIVATIONS
from app.modelling.optimizers import EPSILON, KEPT, KEPT_OF_SQUARES, Adam, Momentum
from app.scene.arithmetic import Exp, Expression, Ln, Root, Square, Tanh, largest, long_total, ratio, term
from app.scene.numbers import OpenProbability
from app.scene.story import Line

LOST_IN_ROUNDING = 1e-9


def _difference(expression: Expression, value: float) -> Expression:
    """What is left of two all but equal numbers has no digits that a calculator could find, so it is just stated."""
    return expression if not value or abs(value) > LOST_IN_ROUNDING else term(value)


def mark_output(network: Network, layer: int, output: float) -> float:
    """Return a neuron's `output`, as an `OpenProbability` if `layer` is a sigmoid or softmax output layer."""
    is_probability = layer == network.depth and network.output != "linear"
    return OpenProbability(output) if is_probability else float(output)


def sum_line(focus: Focus, layer: int, neuron: int) -> Line:
    weights = focus.objective.network.layers(focus.weights)[layer - 1][neuron]
    return Line("Sum", weighted_sum(weights, focus.outputs(layer - 1)), focus.sums(layer)[neuron])


def output_line(focus: Focus, layer: int, neuron: int, chosen: bool = False) -> Line:
    sums, output = focus.sums(layer), mark_output(focus.objective.network, layer, focus.outputs(layer)[neuron])
    bent = term(sums[neuron])
    match focus.objective.network.activation_of(layer):
        case "sigmoid":
            bent = term(1) / (term(1) + Exp(term(min(-sums[neuron], 700))))
        case "tanh":
            bent = Tanh(bent)
        case "relu":
            bent = largest(0, bent)
        case "softmax":  # taking the same amount from every sum changes no share, and keeps the powers in range
            sums = sums - (sums.max() if np.abs(sums).max() > 30 else 0)
            bent = Exp(term(sums[neuron])) / long_total(np.exp(sums), lambda other: Exp(term(sums[other])), 3)
    name = neuron_name(focus.design, layer, neuron, 12)
    return Line(name, bent, output, key=neuron_key(layer, neuron), chosen=chosen)


def row_loss_line(focus: Focus, loss: float, chosen: bool = True) -> Line:
    network, outputs, targets = focus.objective.network, focus.outputs(-1), focus.targets
    if network.loss != "cross-entropy":
        errors = outputs - targets
        summed = long_total(errors * errors, lambda i: Square(term(outputs[i]) - targets[i]), 3)
        whole = summed if network.error_factor == 2 else ratio(1, 2) * summed
        return Line("Its loss", _difference(whole, loss), loss, chosen=chosen)
    judged = np.flatnonzero(targets) if network.output == "softmax" else np.arange(len(targets))
    chances = np.where(targets, outputs, 1 - outputs)[judged]
    if chances.min() < 1e-6 or loss < LOST_IN_ROUNDING:
        return Line("Its loss", term(loss), loss, chosen=chosen)

    def logarithm(index: int) -> Expression:
        output = outputs[judged[index]]
        return Ln(term(output) if targets[judged[index]] else term(1) - output)

    return Line("Its loss", long_total(np.log(chances), logarithm, 3, "−"), loss, chosen=chosen)


def _over_rows(work: Work, values: Vector) -> Expression:
    summed = long_total(values, values.item, 3)
    return summed if work.objective.network.row_share(len(values)) == 1 else summed / len(values)


def batch_loss_line(work: Work, loss: float) -> Line:
    whole, penalty = _over_rows(work, work.losses), work.objective.penalty(work.update.before)
    return Line("With penalty" if penalty else "Loss", whole + penalty if penalty else whole, loss, chosen=True)


def has_shortcut(focus: Focus, layer: int) -> bool:
    """Whether the slopes of the loss and of the neuron's bend cancel, leaving just the error."""
    return layer == focus.objective.network.depth and focus.objective.network.loss == "cross-entropy"


def blame_factors(focus: Focus, layer: int, neuron: int) -> list[Line]:
    """How fast the loss grows with the neuron's output, and that output with its sum."""
    network, output = focus.objective.network, focus.outputs(layer)[neuron]
    if layer == network.depth:
        error, factor = term(output) - focus.targets[neuron], network.error_factor
        value = factor * (output - focus.targets[neuron])
        effect = Line("Effect", _difference(error if factor == 1 else term(factor) * error, value), value)
    else:
        onward, blames = network.layers(focus.weights)[layer][:, neuron + 1], focus.blames(layer + 1)
        summed = long_total(onward * blames, lambda i: term(blames[i]) * onward[i], 3)
        effect = Line("Effect", summed, float(onward @ blames))
    if has_shortcut(focus, layer):
        return [replace(effect, label="Blame")]
    activation = network.activation_of(layer)
    slope = ACTIVATIONS[activation].slope(np.array([output])).item()
    forms = {"sigmoid": term(output) * (term(1) - output), "tanh": term(1) - Square(term(output))}
    return [effect, Line("Slope", _difference(forms.get(activation, term(slope)), slope), slope)]


def product_of(factors: list[Line]) -> Expression:
    first, *rest = (term(line.value) for line in factors)
    return first * rest[0] if rest else first


def gradient_line(work: Work, place: Place) -> Line:
    objective, update = work.objective, work.update
    index, settings = objective.network.index_of(place), objective.settings
    assert update.gradient is not None
    summed, weight = _over_rows(work, work.slopes_along(place)), update.before[index]
    if place.source and settings.l2:
        summed += term(settings.l2) * weight
    if place.source and settings.l1:
        summed += settings.l1 * np.sign(weight)
    return Line("Gradient", summed, update.gradient[index])


def move_lines(work: Work, index: int, label: str = "New", chosen: bool = True) -> list[Line]:
    """What the optimiser makes of a weight's gradient, and last the weight's move."""
    update, lines = work.update, []
    assert update.gradient is not None and update.descent.rate
    gradient, before, after = update.gradient[index], update.optimizer, update.optimizer.after(update.gradient)
    direction = term(gradient)
    if isinstance(before, Momentum) and isinstance(after, Momentum):
        lines = [Line("Velocity", term(KEPT) * before.velocity[index] + gradient, after.velocity[index])]
        direction = term(after.velocity[index])
    elif isinstance(before, Adam) and isinstance(after, Adam):
        mean, squares, (of_mean, of_squares) = after.mean[index], after.squares[index], after.corrections
        scaled = ratio(mean, of_mean) / (Root(ratio(squares, of_squares)) + EPSILON)
        fresh = term(1 - KEPT_OF_SQUARES) * Square(term(gradient))
        lines = [
            Line("Mean", term(KEPT) * before.mean[index] + term(1 - KEPT) * gradient, mean),
            Line("Squares", term(KEPT_OF_SQUARES) * before.squares[index] + fresh, squares),
            Line("Direction", scaled, copy(before).direction(update.gradient)[index]),
        ]
        direction = term(lines[-1].value)
    moved = term(update.before[index]) - term(update.descent.rate) * direction
    return [*lines, Line(label, moved, update.weights[index], chosen=chosen)]
