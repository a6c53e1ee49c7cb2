"""The perceptron: pass over the rows, correcting the weights after each mistake, until a pass makes none."""

from collections.abc import Generator, Iterator

import numpy as np

from app.algorithms.perceptron.model import Ending, Trained, Weights
from app.algorithms.perceptron.rule import STRETCH, Perceptron, Rule
from app.algorithms.perceptron.steps import Epoch, Start
from app.arrays import Vector
from app.errors import TooLarge
from app.modelling.linear import given_weights
from app.trace.step import Step, Stopped
from app.words import counted, listed

USUAL_EPOCHS = 300
USUAL_VISITS = 600_000  # rows × epochs × perceptrons, unless max_epochs asks for more
MOST_VISITS = 12_000_000
MOST_STEPS = 30_000


def learn(problem: Perceptron) -> Iterator[Step]:
    start, last_epoch = _starting_weights(problem), epoch_limit(problem)
    endings = []
    for positive in positives(problem):
        yield Start(positive, start)
        endings.append((yield from _train(problem, positive, start, last_epoch)))
    yield Trained(_stopped(problem, endings), tuple(endings))


def _train(problem: Perceptron, positive: int, weights: Vector, last_epoch: int) -> Generator[Epoch, None, Ending]:
    rule, updates = Rule(problem, positive), 0
    seen = {weights.tobytes(): 0}
    for epoch in range(1, last_epoch + 1):
        checkpoints, counts = [], [0]
        for start in range(0, problem.row_count, STRETCH):
            checkpoints.append(weights)
            weights, mistakes = rule.sweep(weights, start)
            counts.append(counts[-1] + len(mistakes))
        updates += counts[-1]
        yield Epoch(positive, epoch, weights, counts[-1], updates, np.array(checkpoints), tuple(counts[:-1]))
        if not counts[-1]:
            return Ending(positive, "converged", weights, epoch, updates)
        if (first := seen.setdefault(weights.tobytes(), epoch)) < epoch:
            return Ending(positive, "cycling", weights, epoch, updates, repeats=first)
    return Ending(positive, "limit", weights, last_epoch, updates)


def positives(problem: Perceptron) -> list[int]:
    """Two classes need one perceptron; more need one each, against the rest."""
    target = problem.target
    return [target.positive] if len(target.classes) == 2 else list(range(len(target.classes)))


def epoch_limit(problem: Perceptron) -> int:
    asked, count = problem.settings.max_epochs, len(positives(problem))
    most = min(MOST_VISITS // (problem.row_count * count), MOST_STEPS // count)
    if asked is None:
        return min(max(USUAL_VISITS // (problem.row_count * count), 1), USUAL_EPOCHS)
    if asked > most:
        raise TooLarge(f"On this table a run can have at most {counted(most, 'epoch')}. Ask for fewer.", "max_epochs")
    return asked


def _starting_weights(problem: Perceptron) -> Vector:
    names = ["the bias", *(column.name for column in problem.inputs)]
    return problem.weights_from_data_units(given_weights(problem.settings.weights, names))


def _stopped(problem: Perceptron, endings: list[Ending]) -> Stopped:
    unsettled = [ending for ending in endings if ending.reason != "converged"]
    if not unsettled:
        return Stopped("converged", "A whole epoch went by without a mistake, so the weights would never change again.")
    first, names = unsettled[0], listed((problem.target.labels[ending.positive] for ending in unsettled), most=4)
    whose = f" for {names}" if len(endings) > 1 else ""
    if all(ending.reason == "cycling" for ending in unsettled):
        since = f"after epoch {first.repeats}" if first.repeats else "at the start"
        when = f": after epoch {first.epochs} they are as they were {since}" if len(unsettled) == 1 else ""
        return Stopped(
            "cycling", f"The weights{whose} repeat{when}. They would go round for ever, so no straight line will do."
        )
    limit = max(ending.epochs for ending in unsettled)
    if not limit:
        return Stopped("limit", "No epochs were asked for, so the weights are as they started.")
    if (Weights(problem, tuple(endings)).predict(problem.matrix) == problem.target.codes).all():
        return Stopped("limit", "The last weights get every row right, but the limit came before a clean epoch.")
    text = f"At the limit of {counted(limit, 'epoch')} the weights{whose} were still changing."
    return Stopped("limit", f"{text} Perhaps no straight line separates the classes.")
