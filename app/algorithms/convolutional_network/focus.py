"""What a step is about: which picture, which weights, and which one number."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.algorithms.convolutional_network.model import Reading, Trained
from app.algorithms.convolutional_network.network import FILTER_AREA, FILTER_SIDE, Network
from app.algorithms.convolutional_network.settings import ConvolutionSettings
from app.algorithms.convolutional_network.steps import JudgePicture, Look, Stage
from app.algorithms.convolutional_network.training import CHUNK, PictureLoss, network_of
from app.algorithms.entry import Moment
from app.algorithms.shared.descent_scenes import update_of
from app.arrays import Integers, Matrix, Vector
from app.modelling.descent import Begin, MoveWeight, Update

Now = Moment[ConvolutionSettings]
Part = Literal["filter", "filter bias", "vote", "class bias"]


def look_of(moment: Now) -> tuple[Look, int | None]:
    """The picture on show, with the weights as they stand, and its row. Between updates it is the first row."""
    problem, network = moment.problem, network_of(moment.problem)
    row = None if moment.query else moment.step.row if isinstance(moment.step, JudgePicture) else 0
    for step in moment.lineage[::-1]:
        if isinstance(step, Stage | JudgePicture | Reading):
            return step.look, row
    step = moment.steps[-1] if moment.query else moment.step
    if not isinstance(step, Begin | Update | MoveWeight | Trained):
        step = moment.steps[1]
    assert isinstance(step, Begin | Update | MoveWeight | Trained)
    return Look(network, network.parts(step.weights), moment.query.point if moment.query else problem.matrix[0]), row


@dataclass(frozen=True)
class Weight:
    """Where one weight sits in the network."""

    part: Part
    filter: int | None
    code: int | None
    place: int = 0  # in its filter, or in its pooled map

    @classmethod
    def at(cls, network: Network, index: int) -> "Weight":
        filters, biases, votes, _ = network.ends
        if index < filters:
            return cls("filter", index // FILTER_AREA, None, index % FILTER_AREA)
        if index < biases:
            return cls("filter bias", index - filters, None)
        if index >= votes:
            return cls("class bias", None, index - votes)
        code, pooled = divmod(index - biases, network.filters * network.pooled_side**2)
        return cls("vote", pooled // network.pooled_side**2, code, pooled % network.pooled_side**2)


@dataclass(frozen=True)
class Slope:
    """One weight's gradient taken apart: each picture's pull on it, and the working of the hardest pull."""

    weight: Weight
    rows: Integers
    pulls: Vector
    row: int  # the picture that pulls hardest
    look: Look
    errors: Vector  # that picture's, by class
    blame: Matrix  # that picture's, by filter and place

    @property
    def pull(self) -> float:
        return float(self.pulls[np.abs(self.pulls).argmax()])

    @property
    def under(self) -> Vector:
        """The pixel under a filter's weight, at each place."""
        pixels: Vector = self.look.seen.patches[self.weight.place, :, 0]
        return pixels


def slope_of(moment: Now) -> Slope:
    update = update_of(moment)
    loss = update and update.descent.objective
    assert update and isinstance(loss, PictureLoss) and isinstance(moment.step, MoveWeight)
    network, rows = loss.network, update.rows(moment.problem)
    weights, weight = network.parts(update.before), Weight.at(network, moment.step.index)
    pulls = []
    for start in range(0, len(rows), CHUNK):
        some = loss.on(rows[start : start + CHUNK])
        seen = network.forward(weights, some.pictures)
        errors, blame = network.backward(weights, seen, some.codes)
        if weight.code is not None:
            pulls.append(
                errors[:, weight.code] * (1 if weight.filter is None else seen.pooled[weight.filter, weight.place])
            )
        else:
            inputs = seen.patches[weight.place] / network.ink if weight.part == "filter" else 1
            pulls.append((blame[weight.filter] * inputs).sum(axis=0))
    each = np.concatenate(pulls)
    row = int(rows[np.abs(each).argmax()])
    look = Look(network, weights, loss.pictures[row])
    errors, blame = network.backward(weights, look.seen, loss.codes[[row]])
    return Slope(weight, rows, each, row, look, errors[0], blame[:, :, 0])


def place_name(place: int, side: int = FILTER_SIDE) -> str:
    row, column = divmod(place, side)
    return f"row {row + 1}, column {column + 1}"
