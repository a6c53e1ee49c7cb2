"""Each step of a network as figures: its diagram, what it makes of the rows, and its loss or its gradients."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Steps
from app.algorithms.neural_network.board import Board
from app.algorithms.neural_network.design import Neural
from app.algorithms.neural_network.diagram import diagram
from app.algorithms.neural_network.focus import Focus, NetworkMoment, focus_of, gradient_sizes, objective_of
from app.algorithms.neural_network.model import Verdict
from app.algorithms.neural_network.objective import NetworkLoss
from app.algorithms.neural_network.overview import held_out_losses, is_deep, training_losses
from app.algorithms.neural_network.steps import Backward
from app.algorithms.shared.plots import View, tones_of
from app.arrays import Matrix, Vector
from app.modelling.activations import ACTIVATIONS
from app.modelling.descent import Batch, Begin
from app.modelling.problem import remembered
from app.modelling.sample import sample_of, sample_rows
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.layers import Curve, Halos, Points, Segment, Spotlight
from app.scene.figures.legend import Legend
from app.scene.figures.log_chart import LogChart, Series
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.shades import Shaded
from app.scene.layout import Figure, Layout
from app.scene.marks import class_key, row_key
from app.scene.numbers import OpenProbability, brief
from app.scene.palette import INK, colour
from app.scene.scales import Axis
from app.scene.timeline import SECOND_INK

MOST_CURVE_POINTS = 80
MOST_HALOS = 128


def draw(moment: NetworkMoment) -> Layout:
    problem, focus = moment.problem, focus_of(moment)
    if problem.row_count == 1:
        return diagram(moment, focus, None)
    view = View(moment) if moment.axes else None
    is_long = is_deep(focus.objective.network)
    chart = _gradients(moment, focus) if is_long or isinstance(moment.step, Backward) else _losses(moment)
    return Board(diagram(moment, focus, view), _result(moment, focus, view), chart, is_long, focus.layer is not None)


def _result(moment: NetworkMoment, focus: Focus, view: View | None) -> Figure:
    if moment.problem.target.classes:
        return _class_map(moment, focus, view) if view else _class_bars(moment, focus)
    if not view or view.hides_inputs:
        return _against_the_truth(moment, focus)
    return _curve(moment, focus, view) if view.is_strip else _number_map(moment, focus, view)


def _rows(moment: NetworkMoment, focus: Focus, view: View, points: Points, height: float | None = None) -> list[Layer]:
    """The rows, with the batch or the one row that the step is about picked out."""
    problem, layers = moment.problem, list[Layer]([points])
    batch = next((step.rows(problem) for step in moment.lineage if isinstance(step, Batch)), None)
    if focus.row is not None:
        layers.append(view.spotlight(focus.row, int(tones_of(problem)[focus.row])))
    elif batch is not None and len(batch) <= MOST_HALOS:
        layers.append(Halos(*view.places(batch), view.radius + 4))
    return [*layers, *view.query_point(moment.step.winner if isinstance(moment.step, Verdict) else None, height)]


def _plane(view: View, of: str, layers: list[Layer], labels: tuple[str, ...] = ()) -> Plane:
    caption = " ".join(["A slice: some features are out of sight."] * view.hides_inputs + [view.caption()]).strip()
    return Plane("plane", view.description(of), *view.axes(), layers, legend=Legend(labels), caption=caption)


def _class_map(moment: NetworkMoment, focus: Focus, view: View) -> Plane:
    def leads(xs: Vector, ys: Vector) -> Matrix:
        """How far each class is ahead of its nearest rival."""
        chances = focus.predictor.probabilities(view.inputs_at(xs, ys)).T
        second, best = np.sort(chances, axis=0)[-2:]
        ahead: Matrix = chances - np.where(chances == best, second, best)
        return ahead

    target = moment.problem.target
    layers = [Shaded(leads), *_rows(moment, focus, view, view.points(target.codes, unnamed=focus.row))]
    return _plane(view, "shaded by how sure the network is of each class", layers, target.labels)


def _number_map(moment: NetworkMoment, focus: Focus, view: View) -> Plane:
    problem, values = moment.problem, moment.problem.target.values
    middle, reach = float(values.mean()), 2 * float(values.std()) or 1.0

    def heights(xs: Vector, ys: Vector) -> Matrix:
        above = (focus.predictor.numbers(view.inputs_at(xs, ys))[:, 0] - middle) / reach
        return np.array([-above, above])

    points = view.points((values > middle).astype(np.intp), unnamed=focus.row)
    if points.held_out and problem.held_out:
        tones = (problem.held_out.target.values[sample_rows(problem.held_out)] > middle).astype(np.intp)
        points = replace(points, held_out=replace(points.held_out, tones=tones))
    labels = (f"Up to {brief(middle)}", "Over that")
    return _plane(view, "shaded by the prediction", [Shaded(heights), *_rows(moment, focus, view, points)], labels)


def _curve(moment: NetworkMoment, focus: Focus, view: View) -> Plane:
    across = view.axes()[0]
    xs = np.linspace(across.low, across.high, 120)
    curve = Curve(xs, focus.predictor.numbers(xs[:, None])[:, 0], width=3, ink=INK, id="curve")
    height = focus.predictor.numbers(moment.query.point[None])[0, 0] if moment.query else None
    points = view.points(tones_of(moment.problem), unnamed=focus.row)
    return _plane(view, "with the network’s curve", [curve, *_rows(moment, focus, view, points, height)])


def _against_the_truth(moment: NetworkMoment, focus: Focus) -> Plane:
    problem, target, test = moment.problem, moment.problem.target, moment.problem.held_out
    values = np.append(target.values, test.target.values) if test else target.values
    axis = Axis.around(target.name, float(values.min()), float(values.max()))

    def predicted(matrix: Matrix) -> Vector:
        return focus.predictor.numbers(matrix)[:, 0].clip(axis.low, axis.high)

    def points(of: Neural) -> Points:
        rows, is_test = sample_rows(of), of is test
        keys, radius = rows + problem.row_count * is_test, View(moment).radius
        place = of.target.values[rows], predicted(of.matrix[rows])
        return Points(*place, np.zeros_like(rows), keys, radius=radius, hollow=is_test)

    layers: list[Layer] = [Segment((axis.low, axis.low), (axis.high, axis.high))]
    layers.append(replace(points(problem), held_out=points(test) if test else None))
    if (row := focus.row) is not None:
        layers.append(Spotlight((target.values[row], predicted(problem.matrix[[row]])[0]), 0, key=row_key(row)))
    description = f"Each row’s predicted {target.name} against its true one."
    caption = f"Rows on the line are right. {View(moment, ()).caption()}".strip()
    return Plane("plane", description, axis, replace(axis, label="Predicted"), layers, caption=caption)


def _class_bars(moment: NetworkMoment, focus: Focus) -> Bars:
    problem, labels = moment.problem, moment.problem.target.labels
    if focus.done:
        point = moment.query.point if moment.query else problem.matrix[focus.row]
        title, values = "This row’s probabilities", focus.predictor.probabilities(point[None])[0]
    else:
        rows = sample_rows(problem)
        codes, title = problem.target.codes[rows], "Mean probability of the true class"
        given = focus.predictor.probabilities(problem.matrix[rows])[np.arange(len(rows)), codes]
        values = np.bincount(codes, given, len(labels)) / np.maximum(np.bincount(codes, minlength=len(labels)), 1)
    bars = [Bar(labels[code], value, code, class_key(code)) for code, value in enumerate(map(OpenProbability, values))]
    return Bars("chances", title, bars, 1)


def _losses(moment: NetworkMoment) -> LogChart:
    training, test = training_losses(moment.problem, moment.steps), held_out_losses(moment.problem, moment.steps)
    finished = len(moment.so_far) - 2 - (len(moment.path) > 1 and not moment.query)
    last = min(max(finished, 0), len(training) - 1)
    epochs = np.append(np.arange(0, last, len(training) // MOST_CURVE_POINTS + 1), last)
    curves = [("Training", training, INK), ("Test", test, SECOND_INK)]
    series = [Series(name, epochs.astype(float), losses[epochs], ink) for name, losses, ink in curves if len(losses)]
    every, across = np.append(training, test), Axis("", 0, max(len(training) - 1, 1), whole=True)
    return LogChart("losses", "Loss, by epoch", series, across, (float(every.min()), float(every.max())))


@remembered
def _sampled(problem: Neural, steps: Steps, activation: str) -> NetworkLoss:
    """The loss on the rows that are drawn, with this activation in the hidden layers."""
    objective = NetworkLoss(objective_of(steps).design, sample_of(problem))
    objective.network = replace(objective.network, activation=activation)
    return objective


def _gradients(moment: NetworkMoment, focus: Focus) -> LogChart:
    """A deep network is set beside what ReLU would make of the same starting weights."""
    network, start = focus.objective.network, moment.steps[1]
    assert isinstance(start, Begin)

    def sizes(activation: str, weights: Vector) -> Vector:
        with np.errstate(over="ignore", invalid="ignore"):
            done = _sampled(moment.problem, moment.steps, activation).passed(weights, slice(None))
            return np.nan_to_num(gradient_sizes(done), posinf=1e200)

    layers = np.arange(1.0, network.depth + 1)
    own = gradient_sizes(focus.work.done) if focus.work else sizes(network.activation, focus.weights)
    series = [Series(f"With {ACTIVATIONS[network.activation].title}", layers, own, INK)]
    if is_deep(network):
        other = "sigmoid" if network.activation == "relu" else "relu"
        name = f"{ACTIVATIONS[other].title}, at the start"
        series.append(Series(name, layers, sizes(other, start.weights), colour(2)))
    every = np.concatenate([each.values for each in series])
    across = Axis("", 0.7, network.depth + 0.3, whole=True)
    return LogChart("gradients", "Gradient size, by layer", series, across, (float(every.min()), float(every.max())))
