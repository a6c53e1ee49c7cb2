"""The four parts of one update, and below them each row, neuron and weight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.algorithms.neural_network.design import Neural
from app.algorithms.neural_network.network import Network, Pass, Place
from app.algorithms.neural_network.objective import NetworkLoss
from app.arrays import Integers, Unlisted, Vector
from app.lazy import cached_property
from app.modelling.descent import Update
from app.trace.step import NO_DETAILS, Details, Step, state


@dataclass(frozen=True, eq=False)
class Work:
    """The rows of one update, passed forward and back again as training passed them."""

    objective: NetworkLoss
    update: Update
    rows: Integers

    @cached_property
    def done(self) -> Pass:
        return self.objective.passed(self.update.before, self.rows)

    @cached_property
    def losses(self) -> Vector:
        return self.done.losses(self.objective.targets[self.rows])

    def slopes_along(self, place: Place) -> Vector:
        """Each row's: the neuron's blame times what came in along the weight."""
        blames, signals = self.done.blames[place.layer], self.done.signals[place.layer - 1]
        slopes: Vector = blames[place.neuron] * signals[place.source]
        return slopes

    def parts(self) -> Details:
        whole = 0 if len(self.rows) == 1 else None  # with one row there is no call for a level of rows
        makers = (self.forward, self.loss, self.backward, lambda _: Adjust(self, self.update.weights))
        every = range(len(makers))
        return Details(len(makers), lambda index: makers[index](whole), lambda: every[-1:], True, landmarks=every)

    def _about(self, position: int | None) -> tuple[Work, int | None, int | None, int]:
        if position is None:
            return self, None, None, len(self.rows)
        return self, position, int(self.rows[position]), position + 1

    def _completes(self, position: int | None) -> bool:
        """The batch's own figures are known once its last row is in."""
        return position in (None, len(self.rows) - 1)

    def forward(self, position: int | None) -> Forward:
        return Forward(*self._about(position), None if position is None else self.done.outputs[-1][:, position])

    def loss(self, position: int | None) -> Loss:
        row_loss = None if position is None else float(self.losses[position])
        if not self._completes(position):
            return Loss(*self._about(position), row_loss, None)
        share, penalty = self.objective.network.row_share(len(self.rows)), self.objective.penalty(self.update.before)
        return Loss(*self._about(position), row_loss, share * float(self.losses.sum()) + penalty)

    def backward(self, position: int | None) -> Backward:
        return Backward(*self._about(position), self.update.gradient if self._completes(position) else None)


@state
class Looking(Step):
    """A step that works something out, and moves no weight."""

    @property
    def changes(self) -> bool:
        return False


@state
class Part(Looking):
    """Of a whole batch, or of one row in it."""

    work: Unlisted[Work]
    position: Unlisted[int | None]  # of the row in its batch
    row: int | None
    rows_done: int

    def _by_row(self, make: Callable[[int], Step], nested: bool = True) -> Details:
        """Questions follow one row through all the parts: the last, since a truth table's first is all zeros."""
        return Details(len(self.work.rows), make, tuple, nested, landmarks=[len(self.work.rows) - 1])


@state
class Neuron(Looking):
    kind = "neuron"
    row: int | None  # None for a new row
    layer: int
    neuron: int
    sum: float
    output: float

    @classmethod
    def of(cls, done: Pass, position: int, row: int | None, layer: int, neuron: int) -> Neuron:
        return cls(row, layer, neuron, done.sums[layer][neuron, position], done.outputs[layer][neuron, position])


@state
class Forward(Part):
    kind = "forward"
    outputs: Vector | None

    def details(self, problem: Neural) -> Details:
        if (position := self.position) is None:
            return self._by_row(self.work.forward)
        done = self.work.done
        neurons = [(layer, each) for layer, width in enumerate(done.network.widths[1:], 1) for each in range(width)]
        ends = (1, done.network.depth)
        firsts = [index for index, (layer, neuron) in enumerate(neurons) if layer in ends and neuron < 2]
        return Details(
            len(neurons), lambda index: Neuron.of(done, position, self.row, *neurons[index]), tuple, landmarks=firsts
        )


@state
class Loss(Part):
    kind = "loss"
    row_loss: float | None
    batch_loss: float | None

    def details(self, problem: Neural) -> Details:
        return self._by_row(self.work.loss, nested=False) if self.position is None else NO_DETAILS


@state
class Blame(Looking):
    kind = "blame"
    row: int | None
    layer: int
    neuron: int
    blame: float  # the slope of the row's loss along the neuron's sum


@state
class ChainRule(Looking):
    kind = "chain-rule"
    row: int | None
    index: int
    slope: float  # of the row's loss, along this weight


@state
class Backward(Part):
    kind = "backward"
    gradient: Vector | None  # of the whole batch

    def details(self, problem: Neural) -> Details:
        if (position := self.position) is None:
            return self._by_row(self.work.backward)
        network = self.work.objective.network
        order = _backward_order(network, problem.settings.train_biases)

        def make(index: int) -> Step:
            layer, neuron, source = place = order[index]
            if source < 0:
                return Blame(self.row, layer, neuron, self.work.done.blames[layer][neuron, position])
            return ChainRule(self.row, network.index_of(place), self.work.slopes_along(place)[position])

        return Details(len(order), make, tuple, landmarks=[*map(order.index, self._most_blamed(position))])

    def _most_blamed(self, position: int) -> list[Place]:
        """An output's blame, one of its weights, and the blame of a neuron in the layer before."""
        done, depth = self.work.done, self.work.done.network.depth
        output = int(np.abs(done.blames[depth][:, position]).argmax())
        source = int(np.abs(done.blames[depth - 1][:, position]).argmax())
        return [
            Place(depth, output, -1),
            Place(depth, output, source + 1),
            *[Place(depth - 1, source, -1)] * (depth > 1),
        ]


@lru_cache(maxsize=8)
def _backward_order(network: Network, with_biases: bool) -> list[Place]:
    """From the outputs back: each neuron's blame, which is marked as source −1, and then its weights."""
    blames = [place._replace(source=-1) for place in network.places if not place.source]
    weights = [place for place in network.places if place.source or with_biases]
    return sorted([*blames, *weights], key=lambda place: (-place.layer, place))


@state
class Adjust(Step):
    kind = "update"
    work: Unlisted[Work]
    weights: Vector

    def details(self, problem: Neural) -> Details:
        trained = np.flatnonzero(self.work.objective.trained).tolist()
        furthest = int(np.abs(self.weights - self.work.update.before)[trained].argmax())
        return Details(len(trained), lambda index: self.work.update.move_of(trained[index]), landmarks=[furthest])
