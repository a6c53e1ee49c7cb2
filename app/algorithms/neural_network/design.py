"""The network that suits a table: its inputs, its outputs and its starting weights."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from app.algorithms.neural_network.network import Network
from app.algorithms.neural_network.settings import NetworkSettings
from app.arrays import Matrix, Vector, mean_of, random_stream
from app.errors import Refusal, TooLarge
from app.lazy import cached_property
from app.modelling.problem import Problem
from app.words import quoted

Neural = Problem[NetworkSettings]
MOST_WEIGHTS = 20_000
GAIN = 6  # starting weights lie within ±√(GAIN / the weights of their neuron), as He and others (2015) advise
SINE_PACE = 3  # so that a standardised input holds a couple of waves


class Extra(NamedTuple):
    """An input made from one or two others."""

    kind: Literal["squares", "products", "sines"]
    first: int
    second: int

    def of(self, matrix: Matrix) -> Vector:
        first, second = matrix[:, self.first], matrix[:, self.second]
        return np.sin(SINE_PACE * first) if self.kind == "sines" else first * second

    def name(self, names: list[str]) -> str:
        first, second = names[self.first], names[self.second]
        return {"squares": f"{first}²", "products": f"{first} × {second}", "sines": f"sin {SINE_PACE}{first}"}[
            self.kind
        ]


def _extras(problem: Neural) -> Iterator[Extra]:
    settings, numeric = problem.settings, problem.numeric_inputs
    yield from (Extra("squares", index, index) for index in numeric if settings.squares)
    yield from (Extra("products", *pair) for pair in combinations(numeric * settings.products, 2))
    yield from (Extra("sines", index, index) for index in numeric if settings.sines)


def hidden_widths(problem: Neural) -> list[int]:
    width = min(max(2 * len(problem.target.classes), 12), 32)
    return [width, width] if problem.settings.hidden is None else problem.settings.hidden


@dataclass(frozen=True, eq=False)
class Design:
    problem: Neural

    @cached_property
    def extras(self) -> list[Extra]:
        return list(_extras(self.problem))

    @cached_property
    def output_classes(self) -> list[int]:
        """The class that each output speaks for. With two classes one output does for both."""
        target = self.problem.target
        return [target.positive] if len(target.classes) == 2 else list(range(len(target.classes)))

    @cached_property
    def network(self) -> Network:
        problem, settings, classes = self.problem, self.problem.settings, self.output_classes
        loss: str = settings.loss
        if loss == "auto":
            loss = "cross-entropy" if classes and settings.output != "linear" else "mean"
        output: str = settings.output
        if output == "auto":
            output = "softmax" if classes[1:] and loss == "cross-entropy" else "sigmoid" if classes else "linear"
        inputs, outputs = len(problem.inputs) + len(self.extras), len(classes or problem.targets)
        return Network((inputs, *hidden_widths(problem), outputs), settings.activation, output, loss)

    def check(self) -> None:
        problem, network, given = self.problem, self.network, self.problem.settings.weights
        for target in problem.targets:
            name = quoted(target.name)
            if target.classes and problem.targets[1:]:
                raise Refusal(
                    f"Several targets must all be numbers, and {name} holds classes. "
                    "Set the task to regression, or choose one target.",
                    "task",
                )
            if len(target.classes) == 1:
                raise Refusal(f"Every row has the same {name}, and two classes are needed.", "target")
            if not target.classes and network.output == "sigmoid" and np.abs(target.values - 0.5).max() > 0.5:
                raise Refusal(f"A sigmoid stays between 0 and 1, and {name} does not. Use a linear output.", "output")
        if network.loss == "cross-entropy" and (network.output == "linear" or not self.output_classes):
            raise Refusal("Cross-entropy judges the probabilities of classes. Choose a squared error.", "loss")
        if len(self.extras) * problem.row_count > problem.limits.max_cells:
            raise TooLarge(f"{len(self.extras):,} extra inputs are too many for this table. Use fewer.", "features")
        if network.weight_count > MOST_WEIGHTS:
            raise TooLarge(
                f"This network would have {network.weight_count:,} weights, and the limit is {MOST_WEIGHTS:,}. "
                "Use fewer neurons, or fewer inputs.",
                "hidden",
            )
        if given and len(given) != network.weight_count:
            raise Refusal(
                f"Give {network.weight_count:,} starting weights: layer by layer and neuron by neuron, bias first.",
                "weights",
            )

    def inputs(self, matrix: Matrix) -> Matrix:
        return np.column_stack([matrix, *(extra.of(matrix) for extra in self.extras)]) if self.extras else matrix

    @property
    def scales_targets(self) -> bool:
        settings = self.problem.settings
        is_free = not self.output_classes and self.network.output == "linear"
        return is_free and settings.scale != "none" and not settings.weights

    @cached_property
    def target_scale(self) -> tuple[Vector, Vector]:
        """The centre and spread by which each output becomes a prediction. They come from the training rows."""
        if not self.scales_targets:
            return np.zeros(self.network.widths[-1]), np.ones(self.network.widths[-1])
        columns = [target.values for target in self.problem.targets]
        return np.array([*map(mean_of, columns)]), np.array([(each - each[0]).std() or 1.0 for each in columns])

    def targets(self, rows: Neural) -> Matrix:
        """What the outputs should be, for the training rows or for the test rows."""
        if self.output_classes:
            return np.where(rows.target.codes[:, None] == self.output_classes, 1.0, 0.0)
        centres, spreads = self.target_scale
        return (np.column_stack([target.values for target in rows.targets]) - centres) / spreads

    @cached_property
    def input_size(self) -> float:
        """How large the inputs run: about 1, unless they are pixels or were left unscaled."""
        return max(float(np.sqrt(np.square(self.inputs(self.problem.matrix)).mean())), 1.0)

    def starting_weights(self) -> Vector:
        problem, network = self.problem, self.network
        if problem.settings.weights:
            weights, own = np.array(problem.settings.weights, dtype=float), len(problem.inputs) + 1
            for neuron in network.layers(weights)[0]:
                neuron[:own] = problem.weights_from_data_units(neuron[:own])
            return weights
        # Random, since neurons that start alike stay alike; and smaller where more of them feed one sum.
        weights = random_stream(problem.settings.seed).uniform(-1, 1, network.weight_count)
        for layer in network.layers(weights):
            layer *= np.sqrt(GAIN / layer.shape[1])
        weights = weights.round(2) + 0.0  # short enough to copy by hand
        if self.input_size > 2:
            network.layers(weights)[0][:, 1:] /= self.input_size
        return weights
