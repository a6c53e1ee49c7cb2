"""A whole run of a network at a glance: its losses, its timeline, and its working as tables."""

import numpy as np

from app.algorithms.entry import Steps
from app.algorithms.neural_network.design import Neural
from app.algorithms.neural_network.focus import objective_of
from app.algorithms.neural_network.names import neuron_name, weight_name
from app.algorithms.neural_network.network import Network
from app.algorithms.neural_network.objective import NetworkLoss
from app.algorithms.neural_network.steps import Work
from app.algorithms.neural_network.working import mark_output
from app.algorithms.shared.sheets import MOST_ROWS, cut_short
from app.arrays import Vector
from app.modelling.descent import Begin, Epoch, Update
from app.modelling.problem import remembered
from app.scene.numbers import number
from app.scene.story import Sheet
from app.scene.timeline import Timeline

DEEP = 4  # hidden layers
MOST_WEIGHTS_SHOWN = 100


def is_deep(network: Network) -> bool:
    return network.depth > DEEP


def _descending(steps: Steps) -> list[Begin | Epoch]:
    return [step for step in steps if isinstance(step, Begin | Epoch)]


@remembered
def training_losses(problem: Neural, steps: Steps) -> Vector:
    return np.array([step.loss for step in _descending(steps)])


@remembered
def held_out_losses(problem: Neural, steps: Steps) -> Vector:
    """At the start and after each epoch, without any penalty. Training never sees them."""
    if not problem.held_out:
        return np.zeros(0)
    test = NetworkLoss(objective_of(steps).design, problem.held_out)
    with np.errstate(over="ignore", invalid="ignore"):
        losses = [test.unpenalised(step.weights) for step in _descending(steps)]
    return np.nan_to_num(losses, nan=1e300, posinf=1e300)


def timeline(problem: Neural, steps: Steps) -> Timeline:
    training, test = training_losses(problem, steps).tolist(), held_out_losses(problem, steps).tolist()
    chapters = ["Data", "Start", *(f"Epoch {epoch:,}" for epoch in range(1, len(training))), "Done"]
    second = [None, *test, test[-1]] if test else []
    return Timeline(chapters, "Training loss", [None, *training, training[-1]], "Test loss", second)


def sheets(problem: Neural, steps: Steps) -> list[Sheet]:
    epochs = [step for step in steps if isinstance(step, Epoch)]
    if not epochs:
        return [_loss_sheet(problem, steps), _weight_sheet(steps, None)]
    first = epochs[0] if epochs[0].gradient is not None else epochs[0].details(problem).make(0)
    assert isinstance(first, Update)
    work = Work(objective_of(steps), first, first.rows(problem))
    return [_pass_sheet(problem, work), _weight_sheet(steps, first), _loss_sheet(problem, steps)]


def _pass_sheet(problem: Neural, work: Work) -> Sheet:
    design, done = work.objective.design, work.done
    neurons = [place[:2] for place in design.network.places if not place.source]
    rows = [
        [
            problem.row_name(row),
            neuron_name(design, layer, neuron),
            number(done.sums[layer][neuron, position]),
            number(mark_output(design.network, layer, done.outputs[layer][neuron, position])),
            number(done.blames[layer][neuron, position]),
        ]
        for position, row in enumerate(work.rows[: max(MOST_ROWS // len(neurons), 1)].tolist())
        for layer, neuron in neurons
    ]
    note = cut_short(len(rows) // len(neurons), len(work.rows), "rows")
    return Sheet("The first update: forward and back", ("Row", "Neuron", "Sum", "Output", "Blame"), rows, note=note)


def _weight_sheet(steps: Steps, first: Update | None) -> Sheet:
    design, descending = objective_of(steps).design, _descending(steps)
    columns = {"At the start": descending[0].weights}
    if first and first.gradient is not None:
        columns |= {"First gradient": first.gradient, "After the first update": first.weights}
        columns["At the end"] = descending[-1].weights
    rows = [
        [weight_name(design, place).removeprefix("the "), *(number(values[index]) for values in columns.values())]
        for index, place in enumerate(design.network.places[:MOST_WEIGHTS_SHOWN])
    ]
    note = "They are for the standardised numbers." * (design.problem.scaled or design.scales_targets)
    note += cut_short(len(rows), design.network.weight_count, "weights")
    return Sheet("The weights", ("Weight", *columns), rows, note=note.strip())


def _loss_sheet(problem: Neural, steps: Steps) -> Sheet:
    training, test = training_losses(problem, steps), held_out_losses(problem, steps)
    columns = {"Training loss": training} | ({"Test loss": test} if len(test) else {})
    spread = np.linspace(0, len(training) - 1, MOST_ROWS // 2).round().astype(int).tolist()
    shown = sorted({*range(min(len(training), MOST_ROWS // 4)), *spread})
    rows = [
        [f"{epoch:,}" if epoch else "Start", *(number(each[epoch]) for each in columns.values())] for epoch in shown
    ]
    note = "Later epochs are shown at intervals." * (len(shown) < len(training))
    return Sheet("The loss", ("Epoch", *columns), rows, note=note)
