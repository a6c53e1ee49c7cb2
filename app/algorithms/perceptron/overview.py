"""A whole run of the perceptron at a glance: its timeline, and its table of weight updates."""

from app.algorithms.entry import Steps
from app.algorithms.perceptron.rule import Perceptron
from app.algorithms.perceptron.steps import Epoch, Start
from app.algorithms.shared.sheets import MOST_ROWS, cut_short, first_of
from app.scene.numbers import coordinates, number
from app.scene.story import Sheet
from app.scene.timeline import Timeline
from app.words import counted


def timeline(problem: Perceptron, steps: Steps) -> Timeline:
    def chapter(step: Start | Epoch) -> str:
        if len(problem.target.classes) > 2:
            return problem.target.labels[step.positive]
        return f"Epoch {step.epoch:,}" if isinstance(step, Epoch) else "Start"

    chapters = [chapter(step) for step in steps if isinstance(step, Start | Epoch)]
    return Timeline(
        ["Data", *chapters, "Done"], "Mistakes", [step.mistakes if isinstance(step, Epoch) else None for step in steps]
    )


def sheets(problem: Perceptron, steps: Steps) -> list[Sheet]:
    epochs = [step for step in steps if isinstance(step, Epoch)]
    return first_of((_updates(problem, epoch) for epoch in epochs), len(epochs))


def _updates(problem: Perceptron, epoch: Epoch) -> Sheet:
    visits = [epoch.visit(problem, row) for row in range(min(problem.row_count, MOST_ROWS))]
    rows = [
        [
            problem.row_name(visit.row),
            coordinates([1, *problem.matrix[visit.row]], most=6),
            coordinates(visit.before, most=6),
            *map(number, (visit.score, visit.output, visit.target, visit.error)),
            coordinates(visit.weights, most=6),
        ]
        for visit in visits
    ]
    header = ("Row", "Inputs", "Weights", "Score", "Output", "Target", "Error", "New weights")
    whose = (
        f"{problem.target.labels[epoch.positive]} against the rest, epoch"
        if len(problem.target.classes) > 2
        else "Epoch"
    )
    note = f"{counted(epoch.mistakes, 'mistake')}; {counted(epoch.updates, 'update')} so far."
    note += cut_short(len(visits), problem.row_count, "rows")
    return Sheet(
        f"{whose} {epoch.epoch}", header, rows, frozenset((visit.row, 7) for visit in visits if visit.error), note
    )
