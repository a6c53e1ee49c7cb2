"""Each step of logistic regression as figures: the S-curve or the field of probabilities, and what explains it."""

import math
from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.logistic_regression.cross_entropy import CrossEntropy, Logistic
from app.algorithms.logistic_regression.explain import wording
from app.algorithms.logistic_regression.model import Odds, Squash, Trained, Verdict, is_binary
from app.algorithms.logistic_regression.settings import LogisticSettings
from app.algorithms.shared.descent_scenes import descending_weights, loss_map, weight_bars
from app.algorithms.shared.plots import View, over_bars
from app.arrays import Integers, Vector
from app.modelling.activations import sigmoid
from app.modelling.descent import Begin, MoveWeight
from app.modelling.linear import RowError
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.layers import Curve, Points, Ring, Segment, Spotlight
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.regions import Boundary, LinearRegions
from app.scene.layout import Layout, Wide, above, beside
from app.scene.marks import Grip, class_key, row_key
from app.scene.numbers import OpenProbability, brief
from app.scene.palette import INK
from app.scene.scales import Axis

BANDS = (0.1, 0.25, 0.75, 0.9)  # the probabilities at which the field's tint deepens
FARTHEST_SCORE = 8


def draw(moment: Moment[LogisticSettings]) -> Layout:
    problem, start, trained = moment.problem, moment.steps[1], moment.steps[-1]
    assert isinstance(start, Begin) and isinstance(trained, Trained)
    weights = descending_weights(moment)
    if weights is None:
        weights = trained.weights if moment.query or moment.step is trained else start.weights
    odds = Odds(problem, weights)
    lit = moment.step.index if isinstance(moment.step, MoveWeight) else None
    bars = weight_bars(weights, wording(problem), float(np.abs(trained.weights).max()), lit)
    chances = _chances(moment, odds)
    if not is_binary(problem):
        return (
            over_bars(_field(moment, odds), chances or bars)
            if moment.axes
            else over_bars(bars, chances or _recall(moment, odds))
        )
    if not moment.axes:
        return over_bars(_s_curve(moment, odds, by_score=True), bars)
    if len(problem.inputs) > 1:
        field, curve = _field(moment, odds), _s_curve(moment, odds, by_score=True)
        return Wide(beside((field, 1.35), (above((curve, 1.5), (bars, 1)), 1)), above((field, 1.4), (curve, 1)))
    curve = _s_curve(moment, odds, by_score=False)
    if len(moment.steps) == 3 or moment.query:
        return over_bars(curve, chances or bars)
    return beside((curve, 1.3), (loss_map(moment, weights, wording(problem), CrossEntropy), 1))


def _point(moment: Moment[LogisticSettings]) -> Vector | None:
    if moment.query:
        return moment.query.point
    return moment.problem.matrix[moment.step.row] if isinstance(moment.step, RowError) else None


def _given_midpoint(problem: Logistic) -> list[Vector]:
    """A little past where given weights put the curve's middle, so that it is in sight unless it is very far off."""
    if not problem.settings.weights or not problem.settings.weights[1]:
        return []
    (intercept, slope), (low, high) = problem.settings.weights, problem.features[0].extent
    ends = np.clip((np.array([-5, 5]) - intercept) / slope, low - 3 * (high - low), high + 3 * (high - low))
    return list(problem.inputs[0].encode(ends)[:, None])


def _s_curve(moment: Moment[LogisticSettings], odds: Odds, by_score: bool) -> Plane:
    """Over the one feature, with the rows at their targets; or over the score, with the rows at theirs."""
    problem, view, step, target = moment.problem, View(moment), moment.step, moment.problem.target
    threshold, point, rows = problem.settings.threshold, _point(moment), view.rows
    across = (
        Axis("Score", -FARTHEST_SCORE - 0.5, FARTHEST_SCORE + 0.5)
        if by_score
        else view.axes(_given_midpoint(problem))[0]
    )
    xs = np.linspace(across.low, across.high, 120)

    def places(matrix: Vector) -> Vector:
        return odds.scores(matrix)[:, 0].clip(-FARTHEST_SCORE, FARTHEST_SCORE) if by_score else matrix[:, 0]

    def heights(rows: Integers) -> Vector:
        return np.where(target.codes[rows] == target.positive, 1.0, 0.0)

    grip = Grip("The threshold", {"threshold": "{0,0,1}"}, digits=2)
    layers: list[Layer] = [
        Segment((across.low, threshold), (across.high, threshold), id="threshold"),
        Curve(xs, sigmoid(xs if by_score else odds.scores(xs[:, None])[:, 0]), width=3, ink=INK, id="curve"),
        Points(
            places(problem.matrix[rows]),
            heights(rows),
            target.codes[rows],
            rows,
            radius=min(view.radius, 4.5),
            opacity=0.6,
        ),
        Ring(
            (across.low + across.span * 0.1, threshold),
            "threshold-grip",
            label=f"threshold {brief(threshold)}",
            radius=6,
            grip=grip,
        ),
    ]
    if (test := problem.held_out) and (hollow := view.test_points() if moment.axes else None):
        shown = hollow.rows - problem.row_count
        ys = np.where(hollow.tones == target.positive, 1.0, 0.0)
        layers.insert(2, replace(hollow, xs=places(test.matrix[shown]), ys=ys, radius=min(view.radius, 4.5)))
    if point is not None:
        x, chance = float(places(point[None])[0]), float(odds.probabilities(point[None])[0, target.positive])
        if isinstance(step, RowError):
            code = int(target.codes[step.row])
            layers.append(Segment((x, chance), (x, float(code == target.positive)), code, strong=True, id="error"))
            layers.append(Spotlight((x, chance), code, brief(OpenProbability(chance)), row_key(step.row), radius=10))
        else:
            tone = step.winner if isinstance(step, Verdict) else None
            said = brief(OpenProbability(chance)) * isinstance(step, Squash | Verdict)  # not before it is worked out
            spots = [Spotlight((x, chance), tone, radius=10)] if by_score else view.query_point(tone)
            layers += [replace(spot, at=(x, chance), label=said) for spot in spots]
    label = f"P({target.labels[target.positive]})"
    description = f"The S-shaped curve of {label} against {across.label}, with the threshold at {brief(threshold)}."
    legend = Legend(() if by_score and moment.axes else target.labels)
    return Plane(
        "curve" if by_score else "plane", description, across, Axis(label, 0, 1), layers, legend=legend, headroom=10
    )


def _field(moment: Moment[LogisticSettings], odds: Odds) -> Plane:
    problem, view, step, target = moment.problem, View(moment), moment.step, moment.problem.target
    lines = view.slice_of(odds.sets[:, 0], odds.sets[:, 1:])
    layers: list[Layer] = []
    caption = ""
    if is_binary(problem):
        a, b, c = lines[0].tolist()

        def level(probability: float) -> tuple[float, float, float]:
            return a - math.log(probability / (1 - probability)), b, c

        for index, probability in enumerate(BANDS):
            sides = (1 - target.positive, None) if probability < 0.5 else (None, target.positive)
            layers.append(Boundary(level(probability), f"band{index}", sides, ink=""))
        layers.append(Boundary(level(min(max(problem.settings.threshold, 1e-9), 1 - 1e-9)), "line"))
        caption = "Tints mark a probability over 75% and over 90%. "
    elif lines.any():
        layers.append(LinearRegions(lines))
    row = step.row if isinstance(step, RowError) else None
    layers.append(view.points(target.codes, unnamed=row))
    if row is not None:
        layers.append(view.spotlight(row, int(target.codes[row])))
    layers += view.query_point(step.winner if isinstance(step, Verdict) else None)
    description = view.description("tinted by the likeliest class")
    return Plane(
        "plane",
        description,
        *view.axes(),
        layers,
        legend=Legend(target.labels),
        caption=caption + view.caption("This is"),
    )


def _class_bars(moment: Moment[LogisticSettings], title: str, values: Vector) -> Bars:
    labels = moment.problem.target.labels
    return Bars(
        "chances",
        title,
        [Bar(labels[code], value, code, class_key(code)) for code, value in enumerate(map(OpenProbability, values))],
        1,
    )


def _chances(moment: Moment[LogisticSettings], odds: Odds) -> Bars | None:
    point = _point(moment)
    if point is None or not isinstance(moment.step, RowError | Squash | Verdict):
        return None
    return _class_bars(moment, "This row’s probabilities", odds.probabilities(point[None])[0])


def _recall(moment: Moment[LogisticSettings], odds: Odds) -> Bars:
    rows = View(moment).rows
    codes, count = moment.problem.target.codes[rows], len(moment.problem.target.classes)
    given = odds.probabilities(moment.problem.matrix[rows])[np.arange(len(rows)), codes]
    means = np.bincount(codes, given, count) / np.maximum(np.bincount(codes, minlength=count), 1)
    return _class_bars(moment, "Mean probability of the true class", means)
