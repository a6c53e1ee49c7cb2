"""Gradient descent, written once: over all the rows at a time, in batches, or row by row."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, ClassVar, Literal, Protocol, runtime_checkable

import numpy as np
from pydantic import Field

from app.arrays import Integers, Matrix, Unlisted, Vector, random_stream
from app.errors import TooLarge
from app.lazy import cached_property
from app.modelling.optimizers import PLAIN, Optimizer
from app.modelling.problem import Problem, remembered
from app.modelling.settings import Control, Quantity, SupervisedSettings
from app.trace.step import Details, Step, Stopped, state
from app.words import counted

STRETCH = 1000  # batches between checkpoints
MOST_EPOCHS = 20_000
USUAL_WORK, MOST_WORK = 4e8, 2e10  # in multiplications; a batch costs BATCH_COST of them before it does any
BATCH_COST = 8000
USUAL_NOISY_EPOCHS = 100
EXTENSIONS, WORTH_GOING_ON = 14, 0.995
PATIENCE = 25  # epochs of rising loss that count as divergence


class DescentSettings(SupervisedSettings):
    learning_rate: Annotated[
        float | None,
        Field(gt=0, le=1e6, title="Rate", description="How far each update goes. By default it comes from the data."),
        Control(sweep=(0.001, 0.01, 0.1, 0.5, 1.5)),
    ] = None
    batch_size: Annotated[
        int | None,
        Field(ge=1, le=10**9, title="Rows per update", description="All of them by default; 1 is stochastic descent."),
    ] = None
    weights: Annotated[
        list[Quantity] | None,
        Field(
            min_length=1,
            title="Starting weights",
            description="Intercept first, in the data’s units. By default zeros.",
        ),
        Control(follows_columns=True),
    ] = None
    max_epochs: Annotated[
        int | None,
        Field(ge=0, le=MOST_EPOCHS, title="Most epochs", description="Passes over the table. 0 trains nothing."),
    ] = None
    order: Annotated[
        Literal["shuffled", "table"],
        Field(title="Order of the rows", description="It matters only when an update uses some of the rows."),
        Control("convention", {"shuffled": "Shuffled every epoch", "table": "As in the table"}),
    ] = "shuffled"

    def uses_batches(self, problem: Problem[Any]) -> bool:
        return (self.batch_size or problem.row_count) < problem.row_count

    def is_training_random(self, problem: Problem[Any]) -> bool:
        return self.order == "shuffled" and self.uses_batches(problem)

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if not self.uses_batches(problem):
            inactive["order"] = "each update uses every row"
        return inactive


class Objective(Protocol):
    """A loss to bring down, as a function of a flat vector of weights."""

    @property
    def row_count(self) -> int: ...

    def evaluate(self, weights: Vector) -> tuple[float, Vector]:
        """The loss over all the rows, and its gradient."""

    def gradients(self, rows: Integers, size: int) -> Iterator[Callable[[Vector], Vector]]:
        """For each batch of these rows in turn, its gradient as a function of the weights."""

    def work(self, in_batches: bool) -> int:
        """Roughly the multiplications in one epoch."""

    def suggested_rate(self, batch_size: int) -> float: ...

    def reason_to_stop(self, epoch: Epoch, is_last: bool) -> Stopped | None: ...


@runtime_checkable
class ExplainsRows(Protocol):
    """An objective whose descent keeps the usual details of an update."""

    def row_step(self, weights: Vector, row: int) -> Step:
        """What one row makes of these weights."""


@state
class Begin(Step):
    kind = "start"
    weights: Vector
    loss: float
    learning_rate: float | None
    descent: Unlisted[Descent]


@state
class MoveWeight(Step):
    kind = "weight"
    index: int
    slope: float  # of the loss, along this weight
    weights: Vector  # those up to this one have moved


@state
class Update(Step):
    """One move of all the weights."""

    before: Unlisted[Vector]
    gradient: Vector | None  # None for an epoch of several batches
    weights: Vector
    descent: Unlisted[Descent]
    _: KW_ONLY
    optimizer: Unlisted[Optimizer] = PLAIN  # with the memory that it had before

    def rows(self, problem: Problem[Any]) -> Integers:
        return np.arange(problem.row_count)

    def details(self, problem: Problem[Any]) -> Details:
        return self.descent.details_of(self, problem)

    def move_of(self, index: int) -> MoveWeight:
        assert self.gradient is not None
        moved = np.concatenate([self.weights[: index + 1], self.before[index + 1 :]])
        return MoveWeight(index, self.gradient[index], moved)


@state
class Batch(Update):
    kind = "batch"
    epoch: int
    number: int

    def rows(self, problem: Problem[Any]) -> Integers:
        return self.descent.batch(_order(problem, self.descent, self.epoch), self.number - 1)


@state
class Epoch(Update):
    kind = "epoch"
    epoch: int
    loss: float
    steepness: float  # the length of the gradient afterwards
    checkpoints: Unlisted[list[Vector]]  # the weights before each stretch of batches
    _: KW_ONLY
    memories: Unlisted[Sequence[Optimizer]] = ()  # and the optimiser

    def details(self, problem: Problem[Any]) -> Details:
        if self.gradient is not None:
            return super().details(problem)

        def make(index: int) -> Batch:
            stretch, place = divmod(index, self.descent.stretch_length)
            return _replayed(problem, self, stretch)[place]

        return Details(self.descent.batch_count, make, nested=True)


@remembered
def _order(problem: Problem[Any], descent: Descent, epoch: int) -> Integers:
    return descent.order(epoch)


@remembered
def _replayed(problem: Problem[Any], epoch: Epoch, stretch: int) -> list[Batch]:
    descent, memory = epoch.descent, epoch.memories[stretch] if epoch.memories else PLAIN
    updates = descent.sweep(epoch.checkpoints[stretch], _order(problem, descent, epoch.epoch), stretch, copy(memory))
    batches = []
    for number, (before, gradient, after) in enumerate(updates, stretch * descent.stretch_length + 1):
        batches.append(Batch(before, gradient, after, descent, epoch.epoch, number, optimizer=memory))
        memory = memory.after(gradient)
    return batches


@dataclass(frozen=True, eq=False)
class Descent:
    objective: Objective
    settings: DescentSettings
    stretch_length: ClassVar[int] = STRETCH

    @property
    def batch_size(self) -> int:
        return min(self.settings.batch_size or self.objective.row_count, self.objective.row_count)

    @cached_property
    def batch_count(self) -> int:
        return math.ceil(self.objective.row_count / self.batch_size)

    @property
    def rate(self) -> float | None:
        return self.settings.learning_rate or self._safe_rate

    @cached_property
    def _safe_rate(self) -> float:
        return _rounded_down(self.objective.suggested_rate(self.batch_size))

    def moved(self, weights: Vector, gradient: Vector) -> Vector:
        """Downhill, against the gradient."""
        return weights - (self.rate or 0) * gradient

    def new_optimizer(self) -> Optimizer:
        return PLAIN

    def details_of(self, update: Update, problem: Problem[Any]) -> Details:
        """Each row's part in the gradient, then each weight's move."""
        rows, objective = update.rows(problem), self.objective
        assert isinstance(objective, ExplainsRows)

        def make(position: int) -> Step:
            if position < len(rows):
                return objective.row_step(update.before, int(rows[position]))
            return update.move_of(position - len(rows))

        count = len(rows) + len(update.weights)
        return Details(count, make, lambda: range(len(rows), count))

    def reason_to_stop(self, epoch: Epoch, losses: list[float], is_last: bool) -> Stopped | None:
        """`losses` runs from the start up to this epoch."""
        return self.objective.reason_to_stop(epoch, is_last)

    def run(self, weights: Vector) -> Generator[Step, None, tuple[Stopped, Vector]]:
        loss, gradient = self.objective.evaluate(weights)
        yield Begin(weights, loss, self.rate, self)
        first_loss, rising, (usual, last) = loss, 0, self.epoch_limits()
        reviewed_loss, rises, losses, optimizer = loss, 0, [loss], self.new_optimizer()
        for number in range(1, last + 1):
            with np.errstate(over="ignore", invalid="ignore"):
                memory = copy(optimizer)
                after, checkpoints, memories = self._epoch(number, weights, gradient, optimizer)
                new_loss, new_gradient = self.objective.evaluate(after)
                steepness = math.sqrt(new_gradient.dot(new_gradient))
            if not new_loss + steepness < 1e200:
                return self._diverged(), weights
            move = weights, None if checkpoints else gradient, after
            epoch = Epoch(*move, self, number, new_loss, steepness, checkpoints, optimizer=memory, memories=memories)
            yield epoch
            losses.append(new_loss)
            rising = rising + 1 if new_loss > loss * (1 + 1e-12) else 0
            rises += bool(rising)
            weights, loss, gradient = after, new_loss, new_gradient
            if stopped := self.reason_to_stop(epoch, losses, number == last):
                return stopped, weights
            if rising == PATIENCE or (loss > 1e4 * first_loss and rising >= 3):
                return self._diverged(), weights
            if number % usual == 0:  # the usual budget is spent: go on only while that still pays
                if loss > WORTH_GOING_ON * reviewed_loss:
                    return self._at_limit(number, rises), weights
                reviewed_loss = loss
        return self._at_limit(last, rises), weights

    def _epoch(
        self, number: int, weights: Vector, gradient: Vector, optimizer: Optimizer
    ) -> tuple[Vector, list[Vector], list[Optimizer]]:
        if self.batch_count == 1:
            return self.moved(weights, optimizer.direction(gradient)), [], []
        order, checkpoints, memories = self.order(number), [], []
        for stretch in range(math.ceil(self.batch_count / self.stretch_length)):
            checkpoints.append(weights)
            memories.append(copy(optimizer))
            weights = self.sweep(weights, order, stretch, optimizer)[-1][-1]
        return weights, checkpoints, memories

    def sweep(
        self, weights: Vector, order: Integers, stretch: int, optimizer: Optimizer = PLAIN
    ) -> list[tuple[Vector, Vector, Vector]]:
        """For each batch of one stretch: the weights before it, its gradient, and the weights after."""
        rows, updates = self.stretch_length * self.batch_size, []
        for gradient_at in self.objective.gradients(order[stretch * rows : (stretch + 1) * rows], self.batch_size):
            gradient = gradient_at(weights)
            updates.append((weights, gradient, weights := self.moved(weights, optimizer.direction(gradient))))
        return updates

    def order(self, epoch: int) -> Integers:
        rows = np.arange(self.objective.row_count)
        return rows if self.settings.order == "table" else random_stream(self.settings.seed, epoch).permutation(rows)

    def batch(self, order: Integers, index: int) -> Integers:
        return order[index * self.batch_size : (index + 1) * self.batch_size]

    def epoch_limits(self) -> tuple[int, int]:
        """The usual number of epochs, and the most."""
        in_batches, asked = self.batch_count > 1, self.settings.max_epochs
        work = self.objective.work(in_batches) + BATCH_COST * self.batch_count
        if asked is None and in_batches:
            usual = min(max(int(USUAL_WORK / work), 1), USUAL_NOISY_EPOCHS)
            return usual, usual
        if asked is None:
            usual = max(int(USUAL_WORK / work), 5)
            return usual, min(usual * EXTENSIONS, MOST_EPOCHS)
        if asked > (most := max(int(MOST_WORK / work), 30)):
            raise TooLarge(
                f"On this table a run can have at most {counted(most, 'epoch')}. Ask for fewer.", "max_epochs"
            )
        return asked, asked

    def _diverged(self) -> Stopped:
        why = "Each update overshoots the lowest point and lands higher than it began, because the rate is too large."
        if (self.rate or 0) > self._safe_rate:
            why += f" The default rate here is {np.format_float_positional(self._safe_rate, trim='-')}."
        return Stopped("diverged", why)

    def _at_limit(self, epochs: int, rises: int) -> Stopped:
        if not epochs:
            return Stopped("limit", "No epochs were asked for, so the weights are as they started.")
        noise = " Updates from a few rows at a time never quite come to rest." * (self.batch_count > 1)
        if self.batch_count == 1 and self.rate and 4 * rises > epochs:
            noise = " The loss kept jumping up and down, which means that the rate is too large."
        taken = counted(epochs, "epoch" if self.rate else "iteration")
        return Stopped("limit", f"At the limit of {taken} the weights were still moving.{noise}")


def _rounded_down(rate: float) -> float:
    """To two digits, which a person can calculate with."""
    power = math.floor(math.log10(rate)) - 1
    return float(f"{int(rate / 10.0**power + 1e-6)}e{power}")


def curvatures(inputs: Matrix) -> tuple[float, float]:
    """The gentlest and the sharpest that the mean of (inputs · weights)² / 2 bends. Flat directions do not count."""
    bends = np.linalg.eigvalsh(inputs.T @ inputs / len(inputs))
    return float(bends[bends > 1e-12 * bends[-1]][0]), float(bends[-1])
