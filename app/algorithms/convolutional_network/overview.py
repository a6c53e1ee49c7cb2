"""A whole run of the network at a glance: its timeline, and its working as tables."""

from app.algorithms.convolutional_network.model import Marks, Trained, marked
from app.algorithms.convolutional_network.steps import Pictures, Stage
from app.algorithms.convolutional_network.training import network_of
from app.algorithms.entry import Steps
from app.algorithms.shared.pictures import square
from app.algorithms.shared.sheets import MOST_ROWS
from app.arrays import Vector
from app.modelling.descent import Begin, Epoch
from app.modelling.problem import remembered
from app.scene.numbers import OpenProbability, number, percent
from app.scene.story import Sheet
from app.scene.timeline import Timeline
from app.trace.step import Step


@remembered
def _test_marks(problem: Pictures, steps: Steps) -> dict[Step, Marks]:
    network, test = network_of(problem), problem.held_out
    return {step: marked(network, step.weights, test) for step in steps if test and isinstance(step, Begin | Epoch)}


def timeline(problem: Pictures, steps: Steps) -> Timeline:
    done, tested = steps[-1], _test_marks(problem, steps)
    assert isinstance(done, Trained)
    chapters = [f"Epoch {step.epoch}" if isinstance(step, Epoch) else "One picture" for step in steps[2:-1]]
    losses = [step.loss if isinstance(step, Begin | Epoch) else None for step in steps[:-1]]
    test_losses = [tested[step].loss if step in tested else None for step in steps[:-1]]
    return Timeline(
        ["Data", "Start", *chapters, "Done"],
        "Training loss",
        [*losses, done.training.loss],
        "Test loss",
        [*test_losses, done.test.loss] if done.test else (),
    )


def sheets(problem: Pictures, steps: Steps) -> list[Sheet]:
    stage, done = steps[2], steps[-1]
    assert isinstance(stage, Stage) and isinstance(done, Trained)
    look, seen, target = stage.look, stage.look.seen, problem.target
    rule = f"Each is Σ pixel × weight / {number(look.network.ink)} + {number(look.weights.filter_biases[0])}, the bias."
    scores = [
        [label, number(score), number(OpenProbability(chance))]
        for label, score, chance in zip(target.labels, seen.scores[0], seen.probabilities[0], strict=True)
    ]
    trained = look.network.parts(done.weights)
    filters = [
        [str(index), *(number(weight, 4) for weight in (*weights, bias))]
        for index, (weights, bias) in enumerate(zip(trained.filters, trained.filter_biases, strict=True), 1)
    ]
    places = (f"{row}, {column}" for row in "123" for column in "123")
    return [
        _grid(f"The picture in {problem.row_name(0)}", look.picture),
        _grid("Filter 1, at the start", look.weights.filters[0]),
        _grid("Its sums", seen.sums[0, :, 0], rule),
        _grid("After ReLU", seen.maps[0, :, 0]),
        _grid("After pooling", seen.pooled[0, :, 0], "The other filters go the same way."),
        Sheet(
            "Scores and softmax",
            (target.name, "Score", "Probability"),
            scores,
            frozenset({(int(target.codes[0]), 2)}),
            "The right class is marked.",
        ),
        _descent(problem, steps),
        Sheet("The trained filters", ("Filter", *places, "Bias"), filters, note="Weights go by row and column."),
    ]


def _grid(title: str, values: Vector, note: str = "") -> Sheet:
    rows = [[str(row), *map(number, line)] for row, line in enumerate(square(values), 1)]
    return Sheet(title, ("Row", *(str(column) for column in range(1, len(rows) + 1))), rows, note=note)


def _descent(problem: Pictures, steps: Steps) -> Sheet:
    epochs, tested = [step for step in steps if isinstance(step, Begin | Epoch)], _test_marks(problem, steps)
    shown = epochs if len(epochs) <= MOST_ROWS else [*epochs[: MOST_ROWS - 1], epochs[-1]]
    rows = [
        [str(step.epoch) if isinstance(step, Epoch) else "Start", number(step.loss)]
        + ([number(marks.loss), percent(marks.right / marks.rows)] if (marks := tested.get(step)) else [])
        for step in shown
    ]
    note = f"The first {MOST_ROWS - 2} epochs and the last are shown." * (len(shown) < len(epochs))
    return Sheet(
        "The descent", ("Epoch", "Training loss", *("Test loss", "Test rows right") * bool(tested)), rows, note=note
    )
