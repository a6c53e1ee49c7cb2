"""Each step of the perceptron as three linked figures: the plane, the table and the neuron."""

from dataclasses import dataclass

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.perceptron.explain import row_label
from app.algorithms.perceptron.model import Decision, Trained, WeightedSum, Weights
from app.algorithms.perceptron.rule import Perceptron
from app.algorithms.perceptron.settings import PerceptronSettings
from app.algorithms.perceptron.steps import Epoch, Start, Visit
from app.algorithms.shared.cells import feature_text, name_cell, name_heading, target_cell
from app.algorithms.shared.plots import View, line_grips
from app.arrays import Vector
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Halos, Spotlight
from app.scene.figures.legend import Legend
from app.scene.figures.neuron import Neuron, Wire
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.regions import Boundary, LinearRegions
from app.scene.layout import Layout, above, beside
from app.scene.marks import row_key
from app.scene.numbers import brief, number, subscript
from app.scene.palette import colour


@dataclass(frozen=True)
class Shown:
    """The perceptron that a step is about."""

    positive: int
    weights: Vector
    before: Vector | None = None
    point: Vector | None = None  # the row that is going through it
    score: float | None = None
    fires: bool | None = None


def draw(moment: Moment[PerceptronSettings]) -> Layout:
    shown = _shown(moment)
    table, neuron = _table(moment, shown), neuron_of(moment.problem, shown)
    if not moment.axes:
        return above((table, 1), (neuron, 1))
    return above(
        (beside((_plane(moment, shown), 1.3), (table, 1)), 2.5 if len(shown.weights) <= 3 else 2.1), (neuron, 1)
    )


def before_visit(moment: Moment[PerceptronSettings], epoch: Epoch, step: Visit) -> Layout:
    """The row has come to the neuron, and nothing is worked out yet."""
    shown = Shown(epoch.positive, step.before, None, moment.problem.matrix[step.row])
    neuron = neuron_of(moment.problem, shown)
    return above((_plane(moment, shown), 2.5), (neuron, 1)) if moment.axes else neuron


def _shown(moment: Moment[PerceptronSettings]) -> Shown:
    problem, first, trained = moment.problem, moment.steps[1], moment.steps[-1]
    assert isinstance(first, Start) and isinstance(trained, Trained)
    final = {ending.positive: ending.weights for ending in trained.endings}
    point = moment.query.point if moment.query else None
    match moment.lineage:
        case [Start(positive=positive, weights=weights)]:
            return Shown(positive, weights)
        case [Epoch() as epoch]:
            return Shown(epoch.positive, epoch.weights, epoch.before)
        case [Epoch(positive=positive), Visit() as visit]:
            return Shown(
                positive, visit.weights, visit.before, problem.matrix[visit.row], visit.score, visit.output == 1
            )
        case [WeightedSum(positive=positive, score=score)]:
            return Shown(positive, final[positive], None, point, score)
        case [Decision(winner=winner, scores=scores)]:
            positive = winner if len(final) > 1 else first.positive
            score = float(scores[positive if len(final) > 1 else 0])
            return Shown(positive, final[positive], None, point, score, winner == positive)
    return Shown(
        first.positive, final[first.positive] if moment.query or moment.step is trained else first.weights, None, point
    )


def _plane(moment: Moment[PerceptronSettings], shown: Shown) -> Plane:
    problem, view, step, trained = moment.problem, View(moment), moment.step, moment.steps[-1]
    assert isinstance(trained, Trained)
    codes, several = problem.target.codes, len(trained.endings) > 1

    def line(weights: Vector) -> tuple[float, float, float]:
        a, b, c = view.slice_of(weights[:1], weights[None, 1:])[0].tolist()
        return a, b, c

    layers: list[Layer] = []
    if several and (step is trained or moment.query):
        weights = np.array([ending.weights for ending in trained.endings])
        layers.append(LinearRegions(view.slice_of(weights[:, 0], weights[:, 1:])))
        layers += [
            Boundary(line(end.weights), f"line{end.positive}", ink=colour(end.positive), ghost=True)
            for end in trained.endings[:8]
        ]
    else:
        if shown.before is not None:
            layers.append(Boundary(line(shown.before), "ghost", ghost=True))
        draggable = len(problem.inputs) == 2 and not view.is_strip and not several and not moment.query
        sides = (None if several else 1 - shown.positive, shown.positive)
        layers.append(
            Boundary(
                line(shown.weights),
                "line",
                sides,
                grips=line_grips(view, shown.weights, "weights", step="2") if draggable else None,
            )
        )
    if step is trained:
        wrong = view.rows[Weights(problem, trained.endings).predict(problem.matrix[view.rows]) != codes[view.rows]]
        layers.append(Halos(*view.places(wrong[:200]), view.radius * 2))
    layers.append(view.points(codes, unnamed=step.row if isinstance(step, Visit) else None))
    if isinstance(step, Visit):
        layers.append(
            Spotlight(
                view.place_of_row(step.row), int(codes[step.row]), row_label(problem, step.row), row_key(step.row)
            )
        )
    layers += view.query_point(step.winner if isinstance(step, Decision) else None)
    description = view.description(
        "with the line where the score is 0" if shown.weights[1:].any() else "with no line yet"
    )
    return Plane(
        "plane",
        description,
        *view.axes(),
        layers,
        legend=Legend(problem.target.labels),
        caption=view.caption("The line is"),
    )


def _table(moment: Moment[PerceptronSettings], shown: Shown) -> Grid:
    """Through an epoch, each row's score and output as they were at its turn; at the end, by the final weights."""
    problem, top, step = moment.problem, moment.lineage[0], moment.step
    on_the_plane = problem.has_row_names and len(problem.inputs) == len(moment.axes)
    features = range(0 if on_the_plane else min(len(problem.features), 8))
    current = step.row if isinstance(step, Visit) else None
    named = problem.has_row_names or row_label(problem, 0) == problem.row_name(0)
    trained = moment.steps[-1]
    assert isinstance(trained, Trained)
    final = top is trained or moment.query is not None

    def result(row: int) -> tuple[list[Cell], bool]:
        if final:
            guess = int(Weights(problem, trained.endings).predict(problem.matrix[[row]])[0])
            return [Cell(problem.target.labels[guess], guess)], guess != problem.target.codes[row]
        if not isinstance(top, Epoch) or (current is not None and row > current):
            return [Cell("")] * 2, False
        visit = top.visit(problem, row)
        return [Cell(brief(visit.score)), Cell("wrong" if visit.error else "right", soft=not visit.error)], bool(
            visit.error
        )

    def line(row: int) -> Row:
        cells, wrong = result(row)
        values = [Cell(feature_text(problem, feature, row)) for feature in features]
        lit = wrong if current is None else row == current
        return Row([name_cell(problem, row)] * named + [*values, target_cell(problem, row), *cells], row_key(row), lit)

    headings = [name_heading(problem)] * named + [
        Heading(problem.features[j].name, problem.features[j].numeric) for j in features
    ]
    results = [Heading("Score", True, needed=True, widest="−000"), Heading("", needed=True, widest="wrong")]
    headings += [Heading("Target", needed=True), *([Heading("Answer", needed=True)] if final else results)]
    title = (
        "With the final weights"
        if final
        else f"Epoch {top.epoch:,}"
        if isinstance(top, Epoch)
        else "The rows, in order"
    )
    return Grid("table", title, headings, problem.row_count, line, current or 0)


def neuron_of(problem: Perceptron, shown: Shown) -> Neuron:
    weights = shown.weights.tolist()
    before = weights if shown.before is None else shown.before.tolist()
    values = [1.0, *(shown.point.tolist() if shown.point is not None else [None] * len(problem.inputs))]
    names = ["bias", *(column.name for column in problem.inputs)]
    wires = [
        Wire(name, f"w{subscript(j)}", weight, value, None if was == weight else was, f"weight-{j} weights")
        for j, (name, weight, was, value) in enumerate(zip(names, weights, before, values, strict=True))
    ]
    whose = [f"{problem.target.labels[shown.positive]} or not"] * (len(problem.target.classes) > 2)
    note = ", ".join(whose + ["standardised"] * problem.scaled)
    if shown.fires is None:
        return Neuron("neuron", wires, note, shown.score)
    tone = shown.positive if shown.fires else 1 - shown.positive if len(problem.target.classes) == 2 else None
    return Neuron(
        "neuron", wires, note, shown.score, f"output {number(1 if shown.fires else problem.settings.low)}", tone
    )
