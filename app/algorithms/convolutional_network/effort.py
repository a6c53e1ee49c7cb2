"""How long a run will take, judged before it starts."""

from app.algorithms.convolutional_network.learn import check
from app.algorithms.convolutional_network.steps import Pictures
from app.algorithms.convolutional_network.training import BatchDescent, PictureLoss, network_of
from app.algorithms.entry import Effort


def effort(problem: Pictures) -> Effort:
    """If it runs every epoch that it may. Timed, this is right to within a factor of about three."""
    check(problem)
    loss = PictureLoss(network_of(problem), problem.matrix, problem.target.codes)
    descent = BatchDescent(loss, problem.settings)
    return Effort(descent.epoch_limits()[0] * descent.epoch_work, loss.work(False) / problem.row_count)
