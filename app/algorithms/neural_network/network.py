"""A network's layers, and the two passes through them."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from app.arrays import Mask, Matrix, Vector
from app.lazy import cached_property
from app.modelling.activations import ACTIVATIONS, softmax

ROWS_AT_A_TIME = 2048


class Place(NamedTuple):
    """Where a weight is. Layer 0 is the inputs. Source 0 is the bias, and 1 the first neuron of the layer before."""

    layer: int
    neuron: int
    source: int


@dataclass(frozen=True)
class Network:
    """All but the weights. Those are flat: layer by layer, neuron by neuron, bias first."""

    widths: tuple[int, ...]  # from the inputs to the outputs
    activation: str
    output: str  # an activation, or softmax
    loss: str

    @property
    def depth(self) -> int:
        return len(self.widths) - 1

    @cached_property
    def starts(self) -> list[int]:
        """Where each layer's weights begin, and where the last one's end."""
        return [0, *accumulate((sources + 1) * neurons for sources, neurons in pairwise(self.widths))]

    @property
    def weight_count(self) -> int:
        return self.starts[-1]

    @cached_property
    def places(self) -> list[Place]:
        return [
            Place(layer, neuron, source)
            for layer, (sources, neurons) in enumerate(pairwise(self.widths), 1)
            for neuron in range(neurons)
            for source in range(sources + 1)
        ]

    def index_of(self, place: Place) -> int:
        return self.starts[place.layer - 1] + place.neuron * (self.widths[place.layer - 1] + 1) + place.source

    @cached_property
    def is_bias(self) -> Mask:
        return np.array([place.source == 0 for place in self.places])

    def layers(self, weights: Vector) -> list[Matrix]:
        """A view of each layer's weights, with a row for each neuron."""
        spans = zip(pairwise(self.starts), self.widths[1:], strict=True)
        return [weights[start:end].reshape(neurons, -1) for (start, end), neurons in spans]

    def activation_of(self, layer: int) -> str:
        return self.output if layer == self.depth else self.activation

    @property
    def error_factor(self) -> float:
        """A square's slope is twice the error, which is why some books halve the squared error."""
        return 2.0 if self.loss in ("mean", "sum") else 1.0

    def row_share(self, rows: int) -> float:
        """What each row's loss counts for in the loss of so many rows."""
        return 1.0 if self.loss in ("sum", "half-sum") else 1 / rows

    def forward(self, weights: Vector, inputs: Matrix) -> "Pass":
        return Pass(self, len(inputs)).forward(weights, inputs)

    def outputs(self, weights: Vector, inputs: Matrix) -> Matrix:
        """A row for each row of inputs, however many there are."""
        return np.vstack([self.forward(weights, inputs[part]).outputs[-1].T for part in parts_of(len(inputs))])


def parts_of(rows: int) -> list[slice]:
    return [slice(start, start + ROWS_AT_A_TIME) for start in range(0, rows or 1, ROWS_AT_A_TIME)]


class Pass:
    """Some rows going through a network. Each matrix has a row for each neuron, and a column for each of those rows.

    One Pass serves batch after batch, since on a small network making the arrays takes as long as the arithmetic.
    """

    def __init__(self, network: Network, rows: int) -> None:
        self.network = network
        self.weights, self.slopes = np.empty(network.weight_count), np.empty(network.weight_count)
        self.layers, self.layer_slopes = network.layers(self.weights), network.layers(self.slopes)
        self.signals = [np.ones((width + 1, rows)) for width in network.widths]  # the leading 1 meets the biases
        self.outputs = [signal[1:] for signal in self.signals]  # [0] is the inputs
        self.sums = self.outputs.copy()  # these and the blames are numbered alike, so their [0] means nothing
        self.blames = self.outputs.copy()  # how fast each row's loss grows with each neuron's sum
        last = _softmax_down if network.output == "softmax" else ACTIVATIONS[network.output].of
        self._bends = [*[ACTIVATIONS[network.activation].of] * (network.depth - 1), last]
        self._backwards = [layer[:, 1:].T for layer in self.layers]

    def forward(self, weights: Vector, inputs: Matrix) -> "Pass":
        self.weights[:], self.outputs[0][:] = weights, inputs.T
        for layer, bend in enumerate(self._bends):
            self.sums[layer + 1] = sums = self.layers[layer].dot(self.signals[layer])
            self.outputs[layer + 1][:] = bend(sums)
        return self

    def losses(self, targets: Matrix) -> Vector:
        """Each row's. The cross-entropy comes from the sums, since a probability may have rounded to 0."""
        network, sums = self.network, self.sums[-1]
        if network.loss != "cross-entropy":
            parts = np.square(self.outputs[-1] - targets.T) * (network.error_factor / 2)
        elif network.output == "softmax":
            sums = sums - sums.max(axis=0)
            parts = (np.log(np.exp(sums).sum(axis=0)) - sums) * targets.T
        else:
            parts = np.logaddexp(0, sums * (1 - 2 * targets.T))
        losses: Vector = parts.sum(axis=0)
        return losses

    def backward(self, targets: Matrix) -> Vector:
        """The chain rule, from the outputs back. It gives the slope of the rows' summed loss along each weight."""
        network, slope = self.network, ACTIVATIONS[self.network.activation].slope
        blame = self.outputs[-1] - targets.T
        if network.loss != "cross-entropy":  # whose slope and the output's cancel, leaving just the error
            blame *= network.error_factor * ACTIVATIONS[network.output].slope(self.outputs[-1])
        for layer in range(len(self.layers) - 1, -1, -1):
            self.blames[layer + 1] = blame
            blame.dot(self.signals[layer].T, self.layer_slopes[layer])
            if layer:
                blame = self._backwards[layer].dot(blame) * slope(self.outputs[layer])
        return self.slopes


def _softmax_down(sums: Matrix) -> Matrix:
    return softmax(sums.T).T
