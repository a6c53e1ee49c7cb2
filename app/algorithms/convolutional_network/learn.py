"""A convolutional network: start with random filters, follow one picture through them, then descend the loss."""

from collections.abc import Iterator

import numpy as np

from app.algorithms.convolutional_network.model import Trained, marked
from app.algorithms.convolutional_network.network import FILTER_AREA, Network, Weights
from app.algorithms.convolutional_network.steps import Pictures, stages
from app.algorithms.convolutional_network.training import BatchDescent, PictureLoss, network_of
from app.arrays import Vector, random_stream
from app.errors import Refusal
from app.modelling.descent import Begin
from app.tables.table import Table
from app.trace.step import Step

LARGEST_SIDE = 28


def learn(problem: Pictures) -> Iterator[Step]:
    check(problem)
    network = network_of(problem)
    loss = PictureLoss(network, problem.matrix, problem.target.codes)
    descent = BatchDescent(loss, problem.settings)
    descent.check_size(network.weight_count)
    start = _starting_weights(problem, network)
    training = descent.run(start)
    begin = next(training)
    assert isinstance(begin, Begin)
    yield begin
    first_picture = loss.row_step(start, 0)
    yield from stages(first_picture.look)
    yield first_picture
    stopped, weights = yield from training
    test = marked(network, weights, problem.held_out) if problem.held_out else None
    yield Trained(stopped, weights, marked(network, weights, problem), test)


def _starting_weights(problem: Pictures, network: Network) -> Vector:
    if given := problem.settings.weights:
        if len(given) != network.weight_count:
            raise Refusal(f"Give {network.weight_count:,} starting weights, or none for random ones.", "weights")
        return np.array(given, dtype=float)
    stream = random_stream(problem.settings.seed)
    filters = stream.randn(network.filters, FILTER_AREA) * np.sqrt(2 / FILTER_AREA)
    filters -= filters.mean(axis=1, keepdims=True)  # so that none starts out silent on every picture
    votes = stream.randn(network.classes, network.filters * network.pooled_side**2) * 0.1
    weights = Weights(filters, np.zeros(network.filters), votes, np.zeros(network.classes))
    return weights.flat().round(2) + 0.0  # short enough to calculate with, and with no −0


def misfit(table: Table) -> str:
    if len(table.pixels) > LARGEST_SIDE**2:
        return f"These pictures are too large. Shrink them to at most {LARGEST_SIDE} × {LARGEST_SIDE} pixels."
    if table.pixels:
        return ""
    return (
        f"A convolutional network learns from pictures, and the rows of {table.name} are not pictures. Try Digits, or "
        "a table with a column of numbers for each pixel of a square (4 × 4 or more), line by line, named pixel1, "
        "pixel2 and so on, or pixel_1_1, pixel_1_2 and so on."
    )


def check(problem: Pictures) -> None:
    if not problem.picture_side:
        pixels = len(problem.table.pixels)
        is_target = problem.target.name in (column.name for column in problem.table.pixels)
        if is_target:
            raise Refusal(
                "The target is one of the pixels. Choose a column that says what each picture shows.", "target"
            )
        raise Refusal(
            f"The features must be the whole picture: all {pixels} pixels in order, and no others.", "features"
        )
