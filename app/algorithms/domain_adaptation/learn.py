"""Domain adaptation: train on the source, then give the second domain its means, spreads and covariances."""

from collections.abc import Iterator

import numpy as np

from app.algorithms.domain_adaptation.alignment import Stage
from app.algorithms.domain_adaptation.domains import two_domains
from app.algorithms.domain_adaptation.model import Adapted
from app.algorithms.domain_adaptation.settings import Adaptation
from app.algorithms.domain_adaptation.steps import AlignCovariances, AlignMeans, AlignSpreads, Train, Trial
from app.algorithms.domain_adaptation.transfer import Transfer, measured_features
from app.algorithms.shared.wrapped import answering_work, fit_to_labels, is_settled
from app.trace.step import Step, Stopped


def learn(problem: Adaptation) -> Iterator[Step]:
    (source, second), measured, labels = two_domains(problem), measured_features(problem), problem.target.values
    tried = len(second.rows)
    labelled = source.rows[~np.isnan(labels[source.rows])]
    fit = fit_to_labels(problem, labelled, labels[labelled])
    answering_work(fit, len(Stage) * tried)
    transfer = Transfer(problem, source, second, measured, fit)
    others = problem.row_count - len(source.rows) - tried
    yield Train(source.name, second.name, len(labelled), tried, others, transfer.measured_names, transfer)

    alignment = transfer.alignment
    scores = {stage: transfer.score(stage) for stage in alignment.stages}
    yield Trial(tried, scores[Stage.RAW], transfer)
    yield AlignMeans(tried, scores[Stage.MEANS], transfer, alignment.shifts)
    yield AlignSpreads(tried, scores[Stage.SPREADS], transfer, alignment.factors)
    stopped = Stopped("finished", "The model never changed: only the rows were moved, and without their labels.")
    if Stage.COVARIANCES in scores:
        yield AlignCovariances(tried, scores[Stage.COVARIANCES], transfer, alignment.varying.tolist(), alignment.mixing)
    else:
        stopped = Stopped("finished", "Fewer than two features vary in both domains, so no covariance is aligned.")
    if not is_settled(fit):
        stopped = Stopped(fit.outcome.stopped.reason, "The rows are aligned, but the learner’s training never settled.")
    yield Adapted(stopped, {stage.name.lower(): score for stage, score in scores.items() if score})
