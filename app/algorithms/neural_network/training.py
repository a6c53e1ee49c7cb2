"""What is special about descending a network's loss: its optimiser, its budgets, and when to stop."""

from dataclasses import dataclass
from typing import Any, ClassVar

from app.algorithms.neural_network.objective import NetworkLoss
from app.algorithms.neural_network.settings import DEFAULT_BATCH_SIZE, NetworkSettings
from app.algorithms.neural_network.steps import Work
from app.errors import TooLarge
from app.lazy import cached_property
from app.modelling.descent import Descent, Epoch, Update
from app.modelling.optimizers import Optimizer, optimizer_named
from app.modelling.problem import Problem
from app.trace.step import Details, Stopped
from app.words import counted

USUAL_WORK, MOST_WORK = 5e8, 1e10  # in multiplications of the forward pass
LAYER_COST = 15_000  # what a batch costs in each layer before it does any
MOST_KEPT = 3_000_000  # weights in all the checkpoints of a run
MOST_BATCH_CELLS = 1_000_000  # rows in a batch × neurons
USUAL_EPOCHS, FEWEST_EPOCHS = 600, 5
WINDOW_UPDATES, LEAST_WINDOW, PROGRESS = 400, 5, 0.98
LEARNED_SOMETHING = 0.95
MAX_EXCESS_LOSS_RATIO = 0.1  # of the way from the irreducible loss up to the baseline loss
PLATEAU = "The loss has almost stopped falling. More epochs may lower it again, or this may be a local minimum."
STUCK = "The loss has stopped falling, but the network does hardly better than giving every row the same answer."


@dataclass(frozen=True, eq=False)
class Backpropagation(Descent):
    objective: NetworkLoss
    settings: NetworkSettings
    stretch_length: ClassVar[int] = 50

    @cached_property
    def batch_size(self) -> int:
        rows = self.objective.row_count
        default = DEFAULT_BATCH_SIZE if rows <= 2000 else 128 if rows <= 20_000 else 256
        return min(self.settings.batch_size or default, rows)

    @cached_property
    def rate(self) -> float:
        return self.settings.learning_rate or self._safe_rate

    @property
    def epoch_work(self) -> int:
        return self.objective.work(True) + LAYER_COST * self.objective.network.depth * self.batch_count

    def new_optimizer(self) -> Optimizer:
        return optimizer_named(self.settings.optimizer, self.objective.network.weight_count)

    def details_of(self, update: Update, problem: Problem[Any]) -> Details:
        return Work(self.objective, update, update.rows(problem)).parts()

    def epoch_limits(self) -> tuple[int, int]:
        network, asked = self.objective.network, self.settings.max_epochs
        if self.batch_size > (most_rows := MOST_BATCH_CELLS // sum(network.widths)):
            raise TooLarge(f"This network can take at most {most_rows:,} rows in an update. Use fewer.", "batch_size")
        work = self.epoch_work
        kept = network.weight_count * (self.batch_count // self.stretch_length + 1)
        most = int(min(MOST_WORK / work, MOST_KEPT / kept))
        if not most and asked != 0:
            raise TooLarge("Even one epoch would be too much work. Use more rows in each update.", "batch_size")
        if asked is None:
            asked = min(max(int(USUAL_WORK / work), FEWEST_EPOCHS), USUAL_EPOCHS, most)
        if asked > most:
            raise TooLarge(
                f"On this table this network can train for at most {counted(most, 'epoch')}. Ask for fewer.",
                "max_epochs",
            )
        return asked, asked

    def reason_to_stop(self, epoch: Epoch, losses: list[float], is_last: bool) -> Stopped | None:
        if self.settings.max_epochs is not None and not is_last:  # the epochs that were asked for are all run
            return None
        if stopped := super().reason_to_stop(epoch, losses, is_last):
            return stopped
        window = max(WINDOW_UPDATES // self.batch_count, LEAST_WINDOW)
        if len(losses) <= window or min(losses[-window:]) < PROGRESS * min(losses[:-window]):
            return None
        if epoch.loss >= LEARNED_SOMETHING * self.objective.guessing > 0:  # a plateau, which it may yet leave
            return Stopped("limit", STUCK) if is_last else None
        if epoch.loss * PROGRESS**5 > min(losses):  # in the middle of a jolt
            return None
        if self._may_be_on_plateau(epoch):
            return Stopped("limit", PLATEAU) if is_last else None
        return Stopped("converged", f"The training loss has fallen by under 2% in {counted(window, 'epoch')}.")

    def _may_be_on_plateau(self, epoch: Epoch) -> bool:
        """Return whether a loss that has levelled off could still fall much further. A linear network's cannot."""
        objective = self.objective
        if objective.network.depth == 1 or objective.network.activation == "linear":
            return False
        excess_loss = objective.unpenalised(epoch.weights) - objective.irreducible_loss
        return excess_loss > MAX_EXCESS_LOSS_RATIO * (objective.guessing - objective.irreducible_loss)

    def _diverged(self) -> Stopped:
        return Stopped("diverged", "The updates overshoot and the loss keeps rising, because the rate is too large.")

    def _at_limit(self, epochs: int, rises: int) -> Stopped:
        if not epochs:
            return super()._at_limit(epochs, rises)
        return Stopped("limit", f"The limit of {counted(epochs, 'epoch')} came before the loss was seen to level off.")
