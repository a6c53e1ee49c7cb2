"""Trained weights, and how they turn a row into an answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.neural_network.design import Design, Neural
from app.algorithms.neural_network.network import Pass
from app.algorithms.neural_network.objective import NetworkLoss
from app.algorithms.neural_network.steps import Looking, Neuron
from app.arrays import Integers, Matrix, Unlisted, Vector, ties_for_highest
from app.errors import Refusal
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell
from app.trace.step import Details, Step, state


@state
class Trained(Outcome):
    kind = "done"
    weights: Vector
    loss: float
    objective: Unlisted[NetworkLoss]

    def model(self, problem: Neural, steps: tuple[Step, ...]) -> Predictor:
        return Predictor(self.objective.design, self.weights)


@state
class LayerOutputs(Looking):
    kind = "layer"
    layer: int
    sums: Vector
    outputs: Vector
    done: Unlisted[Pass]

    def details(self, problem: Neural) -> Details:
        return Details(len(self.sums), lambda neuron: Neuron.of(self.done, 0, None, self.layer, neuron))


@state
class Verdict(Answer):
    winner: int | None
    outputs: Vector


@dataclass(frozen=True)
class LayerModel:
    activation: str
    weights: Matrix  # a row for each neuron, bias first


@dataclass(frozen=True)
class NetworkModel:
    inputs: list[str]
    outputs: list[Cell]  # the class or the target that each stands for
    layers: list[LayerModel]
    weights: Vector  # the same, flat


@dataclass(frozen=True)
class Predictor:
    design: Design
    weights: Vector

    def outputs(self, matrix: Matrix) -> Matrix:
        return self.design.network.outputs(self.weights, self.design.inputs(matrix))

    def class_outputs(self, outputs: Matrix) -> Matrix:
        """A column for each class, also where one output speaks for two."""
        if outputs.shape[1] > 1:
            return outputs
        return np.where(np.arange(2) == self.design.problem.target.positive, outputs, 1 - outputs)

    def probabilities(self, matrix: Matrix) -> Matrix:
        """Outputs that need not add up to 1, as under a squared error, are shared out so that they do."""
        shares = self.class_outputs(self.outputs(matrix)).clip(1e-300, None)
        probabilities: Matrix = shares / shares.sum(axis=1, keepdims=True)
        return probabilities

    def numbers(self, matrix: Matrix) -> Matrix:
        """A column for each target, in its own units."""
        centres, spreads = self.design.target_scale
        return self.outputs(matrix) * spreads + centres

    def predict(self, matrix: Matrix) -> Integers | Vector:
        if not self.design.output_classes:
            return self.numbers(matrix)[:, 0]
        winners: Integers = ties_for_highest(self.class_outputs(self.outputs(matrix)).T).argmax(axis=0)
        return winners

    def answer(self, query: Query) -> Iterator[Step]:
        design, row, target = self.design, query.point[None], self.design.problem.target
        with np.errstate(over="ignore", invalid="ignore"):
            done = design.network.forward(self.weights, design.inputs(row))
        if not all(np.abs(sums).max() < 1e150 for sums in done.sums):
            raise Refusal("This row’s numbers are too large for the network. Try smaller ones.", "row")
        for layer in range(1, design.network.depth + 1):
            yield LayerOutputs(layer, done.sums[layer][:, 0], done.outputs[layer][:, 0], done)
        if target.classes:
            winner = int(self.predict(row)[0])
            shares = dict(zip(target.labels, self.probabilities(row)[0].tolist(), strict=True))
            yield Verdict(target.classes[winner], shares, winner, done.outputs[-1][:, 0])
        else:
            numbers = self.numbers(row)[0].tolist()
            yield Verdict(numbers if numbers[1:] else numbers[0], None, None, done.outputs[-1][:, 0])

    def described(self) -> NetworkModel:
        """The scaling of the inputs is folded into the first layer, and that of the targets into the last."""
        design, problem, network = self.design, self.design.problem, self.design.network
        weights, own, (centres, spreads) = self.weights.copy(), len(problem.inputs) + 1, design.target_scale
        layers = network.layers(weights)
        for neuron in layers[0]:
            neuron[:own] = problem.weights_in_data_units(neuron[:own])
        layers[-1] *= spreads[:, None]
        layers[-1][:, 0] += centres
        names = [column.name for column in problem.inputs]
        scaled = [f"(({each.name} − {each.centre}) / {each.spread})" for each in problem.inputs]
        names += [extra.name(scaled if problem.scaled else names) for extra in design.extras]
        outputs = [problem.target.classes[code] for code in design.output_classes]
        described = [LayerModel(network.activation_of(number), layer) for number, layer in enumerate(layers, 1)]
        return NetworkModel(names, outputs or [target.name for target in problem.targets], described, weights)
