"""Gradient descent on a weighted sum, as linear and logistic regression both tell and draw it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.algorithms.entry import Moment, Steps
from app.algorithms.shared.narration import describe_change
from app.algorithms.shared.sheets import MOST_ROWS
from app.arrays import Matrix, Vector
from app.modelling.descent import Batch, Begin, Epoch, MoveWeight, Objective, Update
from app.modelling.linear import LinearObjective, RowError
from app.modelling.problem import Problem, remembered
from app.modelling.sample import sample_of
from app.scene.arithmetic import Expression, Sigma, Symbol, Words, long_total, term
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.contours import Contours, level_lines
from app.scene.figures.layers import Curve, Spotlight
from app.scene.figures.plane import Layer, Plane
from app.scene.numbers import brief, coordinates, number, subscript
from app.scene.palette import INK
from app.scene.scales import Axis
from app.scene.story import Fact, Formula, Line, Sheet, Story
from app.scene.timeline import Timeline
from app.words import counted, shortened

START, ERRORS, GRADIENT, MOVE = range(4)
MOST_UPDATE_LINES = 3
MAP_GRID = 60


@dataclass(frozen=True)
class Wording:
    loss: str  # its name
    names: list[str]  # of each weight
    scaled: bool
    symbol: str = "β"

    def weight(self, index: int) -> str:
        return f"{self.symbol}{subscript(index)}"


def update_of(moment: Moment[Any]) -> Update | None:
    """The update that this step is, or is a detail of."""
    return next((step for step in moment.lineage[::-1] if isinstance(step, Update)), None)


def descending_weights(moment: Moment[Any]) -> Vector | None:
    """The weights as they stand at a step of descent. A row meets them as they were before the update."""
    update = update_of(moment)
    if isinstance(moment.step, RowError) and update:
        return update.before
    return moment.step.weights if isinstance(moment.step, Begin | Update | MoveWeight) else None


def crumbs(moment: Moment[Any]) -> tuple[str, ...]:
    parts = []
    for step in moment.lineage:
        if isinstance(step, Epoch):
            parts.append(f"{'Epoch' if step.descent.rate else 'Iteration'} {step.epoch:,}")
        elif isinstance(step, Batch):
            parts.append(f"Batch {step.number:,} of {step.descent.batch_count:,}")
    return tuple(parts)


def begin_story(step: Begin, wording: Wording, loss: Line) -> Story:
    descent = step.descent
    facts = [Fact("Weights", coordinates(step.weights), key="weights")]
    if step.learning_rate:
        chosen = "" if descent.settings.learning_rate else ", chosen from the data"
        chosen += " so that it cannot overshoot" if chosen and descent.batch_count == 1 else ""
        rows = f"all {descent.batch_size:,} rows" if descent.batch_count == 1 else counted(descent.batch_size, "row")
        facts += [Fact("Rate", number(step.learning_rate) + chosen), Fact("Each update", f"uses {rows}")]
    headline = "Start from the given weights" if step.weights.any() else "Start with every weight at 0"
    why = f"The {wording.loss} says how badly they fit. Each update will aim downhill on it."
    return Story(("Start",), headline, why, START, tuple(facts), working=(loss,))


def update_story(moment: Moment[Any], step: Update, wording: Wording) -> Story:
    facts: list[Fact] = []
    if step.gradient is None:
        why = f"The weights were updated after each of {counted(step.descent.batch_count, 'batch', 'batches')}."
        facts = [Fact("Before", coordinates(step.before)), Fact("After", coordinates(step.weights), key="weights")]
    else:
        why = "The gradient points uphill, so each weight moves the other way."
        if not step.descent.rate:
            why = "Newton’s method fits a bowl to the slope and its bend, and jumps towards the bottom of that."
        facts = [Fact("Gradient", coordinates(step.gradient))]
    if isinstance(step, Epoch):
        earlier = moment.so_far[-2]
        assert isinstance(earlier, Begin | Epoch)
        headline = f"The {wording.loss} {describe_change(earlier.loss, step.loss)} {number(step.loss)}"
        facts.insert(0, Fact("It was", number(earlier.loss)))
    else:
        rows = step.rows(moment.problem)
        who = moment.problem.row_name(int(rows[0])) if len(rows) == 1 else f"A batch of {len(rows):,} rows"
        headline = f"{who} moves the weights"
    shown = range(0 if step.gradient is None else min(len(step.weights), MOST_UPDATE_LINES))
    working = tuple(_move_line(step, index, wording) for index in shown)
    rule = Formula("new", Words("weight") - Words("rate") * Words("gradient"))
    return Story(
        crumbs(moment), headline, why, MOVE, tuple(facts), rule if working and step.descent.rate else None, working
    )


def _move_line(update: Update, index: int, wording: Wording, chosen: bool = False) -> Line:
    assert update.gradient is not None
    before, after, rate = update.before[index], update.weights[index], update.descent.rate
    moved = term(before) - term(rate) * update.gradient[index] if rate else term(before) + (after - before)
    return Line(f"New {wording.weight(index)}", moved, after, key=f"weight-{index}", chosen=chosen)


def weight_story(
    moment: Moment[Any], step: MoveWeight, wording: Wording, factor: Callable[[int], Expression | None]
) -> Story:
    """`factor` is what the sum over so many rows is multiplied by."""
    update = update_of(moment)
    objective = update and update.descent.objective
    assert update and isinstance(objective, LinearObjective)
    rows, (unit, column) = update.rows(moment.problem), divmod(step.index, objective.width)
    errors, inputs = objective.errors(update.before, rows)[:, unit], objective.inputs[rows, column]
    summed = long_total(errors * inputs, lambda i: term(errors[i]) * inputs[i] if column else errors[i], most=3)
    rule: Expression = Sigma(Words("error") * Symbol("x") if column else Words("error"))
    if (multiplier := factor(len(rows))) is not None:
        summed, rule = multiplier * summed, multiplier * rule
    if penalty := objective.penalties[step.index]:
        summed, rule = summed + term(penalty) * update.before[step.index], rule + Words("l2") * Words("weight")
    name, change = shortened(wording.names[step.index]), step.weights[step.index] - update.before[step.index]
    way = "goes up to" if change > 0 else "goes down to" if change else "stays at"
    tilt = "rises" if step.slope > 0 else "falls" if step.slope else "stays level"
    legend = (
        "error is prediction − target"
        + f"; x is the row’s {name}{', standardised' * moment.problem.scaled}" * bool(column)
    )
    return Story(
        (*crumbs(moment), f"Weight {step.index + 1:,} of {len(step.weights):,}"),
        f"{wording.weight(step.index)}, for {name}, {way} {number(step.weights[step.index])}",
        f"The gradient says that the {wording.loss} {tilt} as this weight grows.",
        GRADIENT,
        formula=Formula("gradient", rule, legend),
        working=(Line("Gradient", summed, step.slope), _move_line(update, step.index, wording, chosen=True)),
    )


def descent_timeline(steps: Steps, wording: Wording) -> Timeline:
    descending = [step for step in steps if isinstance(step, Begin | Epoch)]
    noun = "Epoch" if descending[0].descent.rate else "Iteration"
    chapters = [f"{noun} {step.epoch:,}" if isinstance(step, Epoch) else "Start" for step in descending]
    losses = [step.loss for step in descending]
    return Timeline(["Data", *chapters, "Done"], wording.loss.capitalize(), [None, *losses, losses[-1]])


def descent_sheet(steps: Steps, wording: Wording) -> Sheet:
    descending = [step for step in steps if isinstance(step, Begin | Epoch)]
    shown = descending if len(descending) <= MOST_ROWS else [*descending[: MOST_ROWS - 1], descending[-1]]
    rows = [
        [
            f"{step.epoch:,}" if isinstance(step, Epoch) else "Start",
            coordinates(step.gradient, 6) if isinstance(step, Epoch) and step.gradient is not None else "",
            coordinates(step.weights, 6),
            number(step.loss),
        ]
        for step in shown
    ]
    note = f"The first {MOST_ROWS - 2} epochs and the last are shown." * (len(shown) < len(descending))
    return Sheet("The descent", ("Epoch", "Gradient", "Weights afterwards", wording.loss.capitalize()), rows, note=note)


def weight_bars(weights: Vector, wording: Wording, full: float, lit: int | None = None) -> Bars:
    bars = [
        Bar(name, weight, key=f"weight-{index} weights", lit=index == lit, apart=name == "the intercept")
        for index, (name, weight) in enumerate(zip(wording.names, weights.tolist(), strict=True))
    ]
    return Bars("weights", "Weights" + ", standardised" * wording.scaled, bars, full)


@dataclass(frozen=True)
class _Landscape:
    axes: tuple[Axis, Axis]
    lines: list[Matrix]
    path: Matrix


@remembered
def _landscape(problem: Problem[Any], steps: Steps, objective_of: Callable[[Problem[Any]], Objective]) -> _Landscape:
    path = np.array([step.weights for step in steps if isinstance(step, Begin | Epoch)])
    losses = np.array([step.loss for step in steps if isinstance(step, Begin | Epoch)])
    near = path[(losses <= 30 * losses[0]) | (np.arange(len(path)) < 2)]  # a diverging path soon leaves the map
    centre = near[losses[: len(near)].argmin()]
    reach = np.abs(near - centre).max(axis=0)
    reach = np.maximum(reach, reach.max() if problem.scaled else 0)
    reach = 1.25 * np.where(reach > 1e-9 * np.abs(centre), reach, np.abs(centre) / 10 + 1)
    xs, ys = np.linspace(centre - 2 * reach, centre + 2 * reach, MAP_GRID).T  # wider than the axes, which may stretch
    objective = objective_of(sample_of(problem))
    heights = np.array([[objective.evaluate(np.array([x, y]))[0] for x in xs] for y in ys])
    across, up = (Axis("", middle - half, middle + half) for middle, half in zip(centre, reach, strict=True))
    return _Landscape((across, up), level_lines(xs, ys, heights), path)


def loss_map(
    moment: Moment[Any], weights: Vector, wording: Wording, objective_of: Callable[[Problem[Any]], Objective]
) -> Plane:
    """With two weights: the loss as a contour map, and the path across it so far."""
    land = _landscape(moment.problem, moment.steps, objective_of)
    across, up = (
        Axis(f"{wording.weight(j)} ({wording.names[j]})", axis.low, axis.high) for j, axis in enumerate(land.axes)
    )
    behind = land.path[: max(len(moment.so_far) - 2, 0)]
    behind = behind[np.unique(np.geomspace(1, len(behind), 150).astype(int)) - 1] if len(behind) > 150 else behind
    path = np.vstack([behind, weights])
    layers: list[Layer] = [Contours(land.lines), Curve(path[:, 0], path[:, 1], dotted=True, ink=INK)]
    if across.low <= weights[0] <= across.high and up.low <= weights[1] <= up.high:
        layers.append(Spotlight((weights[0], weights[1]), None, key="weights", radius=9))
    description = f"Contour map of the {wording.loss}, with the weights at {brief(weights[0])} and {brief(weights[1])}."
    caption = (
        f"Each ring joins weights with the same {wording.loss}."
        + " They are for the standardised feature." * moment.problem.scaled
    )
    return Plane("map", description, across, up, layers, equal=moment.problem.scaled, caption=caption)
