"""The network's loss as something to descend, and how much descending is done."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from app.algorithms.convolutional_network.network import FILTER_AREA, Forward, Network
from app.algorithms.convolutional_network.settings import MOST_EPOCHS
from app.algorithms.convolutional_network.steps import JudgePicture, Look, Pictures
from app.arrays import Integers, Matrix, Vector
from app.errors import TooLarge
from app.lazy import cached_property
from app.modelling.descent import STRETCH, Descent, Epoch
from app.trace.step import Stopped
from app.words import counted

GOOD_ENOUGH = 0.02  # a mean loss at which a picture's own class gets about 98%
CHUNK = 256  # pictures at a time, so that memory does not grow with the table
USUAL_BATCH, MOST_USUAL_BATCHES = 32, 200
USUAL_WORK, MOST_WORK = 1.2e9, 2e10  # multiplications in the forward passes
BATCH_COST = 60_000
MOST_REPLAYED = 3e6  # batches × weights, which opening an epoch holds in memory


def network_of(problem: Pictures) -> Network:
    assert problem.picture_side
    ink = float(np.abs(problem.corners).max()) or 1.0
    return Network(problem.picture_side, problem.settings.filters, len(problem.target.classes), ink)


def in_chunks(network: Network, weights: Vector, pictures: Matrix) -> Iterator[tuple[slice, Forward]]:
    for start in range(0, len(pictures), CHUNK):
        part = slice(start, start + CHUNK)
        yield part, network.forward(network.parts(weights), pictures[part])


@dataclass(frozen=True, eq=False)
class PictureLoss:
    """The mean of −ln(the probability given to a picture's own class)."""

    network: Network
    pictures: Matrix
    codes: Integers

    @property
    def row_count(self) -> int:
        return len(self.codes)

    def on(self, rows: Integers) -> "PictureLoss":
        return PictureLoss(self.network, self.pictures[rows], self.codes[rows])

    def evaluate(self, weights: Vector) -> tuple[float, Vector]:
        loss, gradient = 0.0, np.zeros(len(weights))
        for part, seen in in_chunks(self.network, weights, self.pictures):
            loss += seen.losses(self.codes[part]).sum()
            gradient += self.network.gradient(self.network.parts(weights), seen, self.codes[part])
        return float(loss) / self.row_count, gradient / self.row_count

    def gradients(self, rows: Integers, size: int) -> Iterator[Callable[[Vector], Vector]]:
        return (partial(self._gradient, rows[start : start + size]) for start in range(0, len(rows), size))

    def _gradient(self, rows: Integers, weights: Vector) -> Vector:
        return self.on(rows).evaluate(weights)[1]

    def row_step(self, weights: Vector, row: int) -> JudgePicture:
        look = Look(self.network, self.network.parts(weights), self.pictures[row])
        return JudgePicture.of(look, row, int(self.codes[row]))

    def work(self, in_batches: bool) -> int:
        network = self.network
        each = network.filters * network.map_side**2 * FILTER_AREA + network.weight_count
        return self.row_count * each * (1 + in_batches)

    def suggested_rate(self, batch_size: int) -> float:
        """0.4 suits the digits. More ink, more filters and smaller batches each make a gradient wilder."""
        ink = float(np.einsum("ij,ij->", self.pictures, self.pictures)) / self.network.ink**2 / self.row_count
        wildness = max(ink / 16, 1) * max(self.network.filters / 8, 1) * max(USUAL_BATCH / batch_size, 1)
        return 0.4 / wildness

    def reason_to_stop(self, epoch: Epoch, is_last: bool) -> Stopped | None:
        if epoch.loss >= GOOD_ENOUGH:
            return None
        return Stopped(
            "finished", f"The training loss is under {GOOD_ENOUGH}, so these pictures have little left to teach."
        )


@dataclass(frozen=True, eq=False)
class BatchDescent(Descent):
    """Plain stochastic gradient descent, in small batches unless asked otherwise."""

    @cached_property
    def batch_size(self) -> int:
        rows = self.objective.row_count
        usual = max(USUAL_BATCH, -(-rows // MOST_USUAL_BATCHES))
        # A last batch of two or three pictures would jolt the weights at the end of every epoch.
        even = next(size for size in count(usual) if -rows % size <= size / 2 or size >= rows)
        return min(self.settings.batch_size or even, rows)

    @property
    def epoch_work(self) -> int:
        return self.objective.work(self.batch_count > 1) + BATCH_COST * self.batch_count

    def check_size(self, weights: int) -> None:
        if min(self.batch_count, STRETCH) * weights > MOST_REPLAYED:
            least = -(-self.objective.row_count // int(MOST_REPLAYED / weights))
            raise TooLarge(f"A network this large needs at least {least:,} rows per update here.", "batch_size")
        self.epoch_limits()

    def epoch_limits(self) -> tuple[int, int]:
        work = self.epoch_work
        asked, most = self.settings.max_epochs, max(int(MOST_WORK / work), 5)
        if asked is None:
            asked = min(max(int(USUAL_WORK / work), 5), MOST_EPOCHS)
        if asked > most:
            raise TooLarge(
                f"On this table a run can have at most {counted(most, 'epoch')}. Ask for fewer.", "max_epochs"
            )
        return asked, asked
