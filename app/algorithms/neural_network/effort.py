"""How long a run will take, judged before it starts."""

from app.algorithms.entry import Effort
from app.algorithms.neural_network.design import Design, Neural
from app.algorithms.neural_network.objective import NetworkLoss
from app.algorithms.neural_network.training import Backpropagation


def effort(problem: Neural) -> Effort:
    """If it runs every epoch that it may. Timed, this is right to within a factor of about three."""
    design = Design(problem)
    design.check()
    descent = Backpropagation(NetworkLoss(design, problem), problem.settings)
    training = descent.epoch_limits()[0] * descent.epoch_work
    return Effort(training, descent.objective.work(False) / problem.row_count)
