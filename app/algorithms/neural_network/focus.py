"""What a moment is about: which weights, which row, and which neuron or weight."""

from dataclasses import dataclass

import numpy as np

from app.algorithms.entry import Moment, Steps
from app.algorithms.neural_network.design import Design
from app.algorithms.neural_network.model import LayerOutputs, Predictor, Trained
from app.algorithms.neural_network.network import Pass, Place
from app.algorithms.neural_network.objective import NetworkLoss
from app.algorithms.neural_network.settings import NetworkSettings
from app.algorithms.neural_network.steps import Adjust, Blame, ChainRule, Neuron, Part, Work
from app.arrays import Vector
from app.modelling.descent import Begin, MoveWeight, Update

NetworkMoment = Moment[NetworkSettings]


def objective_of(steps: Steps) -> NetworkLoss:
    trained = steps[-1]
    assert isinstance(trained, Trained)
    return trained.objective


@dataclass(frozen=True)
class Focus:
    objective: NetworkLoss
    weights: Vector
    work: Work | None = None
    done: Pass | None = None  # where there is one row: a pass that holds it,
    position: int = 0  # its column there,
    row: int | None = None  # and its row in the problem, unless it is a new one
    layer: int | None = None
    neuron: int | None = None
    source: int | None = None

    @property
    def design(self) -> Design:
        return self.objective.design

    @property
    def predictor(self) -> Predictor:
        return Predictor(self.design, self.weights)

    @property
    def place(self) -> Place:
        assert self.layer is not None and self.neuron is not None
        return Place(self.layer, self.neuron, self.source or 0)

    def sums(self, layer: int) -> Vector:
        assert self.done
        return self.done.sums[layer][:, self.position]

    def outputs(self, layer: int) -> Vector:
        assert self.done
        return self.done.outputs[layer][:, self.position]

    def blames(self, layer: int) -> Vector:
        assert self.done
        return self.done.blames[layer][:, self.position]

    @property
    def targets(self) -> Vector:
        targets: Vector = self.objective.targets[self.row]
        return targets


def focus_of(moment: NetworkMoment) -> Focus:
    step, objective = moment.step, objective_of(moment.steps)
    network, weights = objective.network, _weights_at(moment)
    where: tuple[int | None, int | None, int | None] = (None, None, None)
    if isinstance(step, ChainRule | MoveWeight):
        where = network.places[step.index]
    elif isinstance(step, Neuron | Blame | LayerOutputs):
        where = step.layer, None if isinstance(step, LayerOutputs) else step.neuron, None
    if moment.query:
        done = network.forward(weights, objective.design.inputs(moment.query.point[None]))
        return Focus(objective, weights, None, done, 0, None, *where)
    part = next((each for each in moment.lineage[::-1] if isinstance(each, Part | Adjust)), None)
    if isinstance(part, Part) and part.position is not None:
        return Focus(objective, weights, part.work, part.work.done, part.position, part.row, *where)
    return Focus(objective, weights, part.work if part else None, None, 0, None, *where)


def _weights_at(moment: NetworkMoment) -> Vector:
    """A pass meets the weights as they were before its update."""
    for step in (*moment.lineage[::-1], moment.steps[-1 if moment.query else 1]):
        if isinstance(step, Part):
            return step.work.update.before
        if isinstance(step, Begin | Update | Adjust | MoveWeight | Trained):
            return step.weights
    raise TypeError(f"no weights at {moment.step}")


def gradient_sizes(done: Pass) -> Vector:
    """For each layer, the mean size of one row's gradient for one weight. Over many rows, they partly cancel."""
    layers = zip(done.blames[1:], done.outputs, strict=False)
    return np.array([(np.abs(blames).mean(axis=0) * np.abs(inputs).mean(axis=0)).mean() for blames, inputs in layers])
