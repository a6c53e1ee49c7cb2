"""The diagram of a network at one moment: its maps, its lit path, and the buttons that reshape it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from app.algorithms.neural_network.focus import Focus, NetworkMoment
from app.algorithms.neural_network.model import Verdict
from app.algorithms.neural_network.names import category_name, neuron_key, neuron_name
from app.algorithms.neural_network.network import Network
from app.algorithms.neural_network.settings import MOST_LAYERS, WIDEST
from app.algorithms.neural_network.steps import Backward, Blame, ChainRule, Neuron
from app.algorithms.neural_network.working import mark_output
from app.algorithms.shared.plots import View
from app.arrays import Mask, Matrix
from app.modelling.steps import Ask
from app.scene.figures.network import Column, Diagram, Tones, Unit
from app.scene.figures.steppers import Stepper, Switch
from app.scene.marks import XY, Click
from app.words import counted

GRID = 16
NEW_LAYER = 4
NO_CLASS = (5, 11)  # tones that the first few classes do not have
EXTRA_INPUTS = {"squares": "x²", "products": "xy", "sines": "sin"}


def diagram(moment: NetworkMoment, focus: Focus, view: View | None) -> Diagram:
    """With no view there is nothing to map, and the boxes are plain."""
    network, hidden = focus.objective.network, list(focus.objective.network.widths[1:-1])
    maps = _maps(focus, view) if view else [None] * len(network.widths)
    paths = _paths(moment, focus)
    columns = [Column(network.widths[0], partial(_unit, moment, focus, 0), maps=maps[0])]
    for layer, weights in enumerate(network.layers(focus.weights), 1):
        stepper = _neuron_stepper(moment, hidden, layer - 1) if layer < network.depth else None
        unit = partial(_unit, moment, focus, layer)
        columns.append(Column(len(weights), unit, weights, maps[layer], paths[layer - 1], stepper=stepper))
    if focus.layer is not None and focus.neuron is not None:
        lit = None if focus.source is None else (focus.neuron, focus.source)
        columns[focus.layer] = replace(columns[focus.layer], lit=lit, keep=focus.neuron)
        columns[focus.layer - 1] = replace(columns[focus.layer - 1], keep=focus.source - 1 if focus.source else None)
    if isinstance(moment.step, Verdict) and moment.step.winner and network.widths[-1] > 1:
        columns[-1] = replace(columns[-1], keep=moment.step.winner)
    note = "Each box maps a neuron’s output." * bool(view)
    if focus.done:
        note = f"In a box: its {'blame' if _shows_blame(moment) else 'output'} for this row."
    spot = _spot(moment, focus, view) if view else None
    return Diagram("network", columns, _tones(focus), note, spot, _layer_stepper(moment, hidden), _switches(moment))


def before_step(moment: NetworkMoment, focus: Focus) -> Diagram:
    """For a question: with no maps or buttons, the weights unmoved, and nothing in the box that is asked about."""
    whole = diagram(moment, replace(focus, weights=focus.work.update.before) if focus.work else focus, None)
    columns = list(whole.columns)
    if isinstance(step := moment.step, Neuron | Blame):

        def unit(neuron: int) -> Unit:
            known = whole.columns[step.layer].unit(neuron)
            return replace(known, value=None) if known.lit else known

        columns[step.layer] = replace(columns[step.layer], unit=unit)
    return replace(whole, columns=columns, layers=None)


def _tones(focus: Focus) -> Tones:
    """With two classes, positive has the colour of the class that a positive sum speaks for."""
    classes = focus.design.output_classes
    return NO_CLASS if classes[1:] else (1 - classes[0], classes[0]) if classes else (0, 1)


def _shows_blame(moment: NetworkMoment) -> bool:
    return isinstance(moment.step, Backward | Blame)


def _unit(moment: NetworkMoment, focus: Focus, layer: int, neuron: int) -> Unit:
    design, value = focus.design, None
    if focus.done and _shows_blame(moment):
        is_known = layer and (focus.layer is None or (-layer, neuron) <= (-focus.layer, focus.neuron or 0))
        value = float(focus.blames(layer)[neuron]) if is_known else None
    elif focus.done:
        reached = (0 if isinstance(moment.step, Ask) else design.network.depth, np.inf)
        if focus.layer is not None and not isinstance(moment.step, ChainRule):
            reached = focus.layer, np.inf if focus.neuron is None else focus.neuron
        if (layer, neuron) <= reached:
            value = mark_output(design.network, layer, focus.outputs(layer)[neuron])
    is_a_class = layer == design.network.depth and len(design.output_classes) > 1
    is_lit = (layer, neuron) == (focus.layer, focus.neuron)
    tones = (neuron, neuron) if is_a_class else None
    nickname = "" if layer else category_name(design, neuron)
    return Unit(neuron_name(design, layer, neuron, 40), neuron_key(layer, neuron), value, is_lit, tones, nickname)


def _maps(focus: Focus, view: View) -> list[Matrix | None]:
    network, design = focus.objective.network, focus.design
    xs, ys = (np.linspace(axis.low, axis.high, GRID) for axis in view.axes())
    done = network.forward(focus.weights, design.inputs(view.inputs_at(np.tile(xs, GRID), np.repeat(ys, GRID))))
    return [_heights(network, layer, outputs).reshape(-1, GRID, GRID) for layer, outputs in enumerate(done.outputs)]


def _heights(network: Network, layer: int, outputs: Matrix) -> Matrix:
    """From −1 to 1. A sigmoid is shaded by which side of a half it is on, and what has no bounds by its largest."""
    activation = network.activation_of(layer) if layer else "linear"
    if layer == network.depth and activation != "linear" and len(outputs) > 1:
        return outputs
    if activation in ("sigmoid", "tanh"):
        return 2 * outputs - 1 if activation == "sigmoid" else outputs
    heights: Matrix = outputs / np.maximum(np.abs(outputs).max(axis=1, keepdims=True), 1e-12)
    return heights


def _spot(moment: NetworkMoment, focus: Focus, view: View) -> XY | None:
    if focus.row is None and not moment.query:
        return None
    x, y = view.place(moment.query.point if moment.query else moment.problem.matrix[focus.row])
    across, up = view.axes()
    return (x - across.low) / across.span, 0.5 if view.is_strip else (y - up.low) / up.span


def _paths(moment: NetworkMoment, focus: Focus) -> Sequence[Mask | None]:
    """The weights that feed the step's neuron; or going backward, all those between it and the loss."""
    if focus.layer is None:
        return [None] * focus.objective.network.depth
    paths = [np.zeros(layer.shape, dtype=bool) for layer in focus.objective.network.layers(focus.weights)]
    if focus.source is not None:
        paths[focus.layer - 1][focus.neuron, focus.source] = True
    elif not isinstance(moment.step, Blame):
        paths[focus.layer - 1][focus.neuron if isinstance(moment.step, Neuron) else slice(None)] = True
    if isinstance(moment.step, Blame | ChainRule):
        for index, path in enumerate(paths[focus.layer :]):
            path[:, slice(None) if index else focus.place.neuron + 1] = True
    return paths


def _click(moment: NetworkMoment, label: str, **fields: str) -> Click:
    """Given weights would no longer fit. Once training is under way, it is the new result that is wanted."""
    step = "last" if moment.path[0] > 2 or moment.query else str(moment.path[0])
    return Click(label, fields | {"weights": "", "step": step, "detail": ""})


def _reshape(moment: NetworkMoment, label: str, hidden: list[int]) -> Click:
    return _click(moment, label, hidden=str(hidden).replace(" ", ""))


def _layer_stepper(moment: NetworkMoment, hidden: list[int]) -> Stepper:
    longer = [*hidden, hidden[-1] if hidden else NEW_LAYER]
    return Stepper(
        counted(len(hidden), "hidden layer"),
        _reshape(moment, "Remove the last hidden layer", hidden[:-1]) if hidden else None,
        _reshape(moment, "Add a hidden layer", longer) if len(hidden) < MOST_LAYERS else None,
    )


def _neuron_stepper(moment: NetworkMoment, hidden: list[int], index: int) -> Stepper:
    def to(width: int, label: str) -> Click | None:
        changed = [*hidden[:index], width, *hidden[index + 1 :]]
        return _reshape(moment, f"{label} layer {index + 1}", changed) if 1 <= width <= WIDEST else None

    width = hidden[index]
    return Stepper(str(width), to(width - 1, "Remove a neuron from"), to(width + 1, "Add a neuron to"))


def _switches(moment: NetworkMoment) -> list[Switch]:
    switches, numeric = [], len(moment.problem.numeric_inputs)
    for name, text in EXTRA_INPUTS.items():
        is_on = getattr(moment.problem.settings, name)
        if numeric > (name == "products"):
            label = f"{'Leave out' if is_on else 'Add'} the {name} of the inputs"
            switches.append(Switch(text, is_on, _click(moment, label, **{name: "" if is_on else "True"})))
    return switches
