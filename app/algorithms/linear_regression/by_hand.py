"""Fitting a line by hand."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from app.algorithms.entry import Activity, Example, Moment
from app.algorithms.linear_regression.explain import equation_text, squares
from app.algorithms.linear_regression.least_squares import best_weights
from app.algorithms.linear_regression.settings import LinearSettings
from app.algorithms.linear_regression.steps import is_simple, residuals
from app.algorithms.linear_regression.terms import Linear, converted, design_of
from app.algorithms.shared.plots import View, tones_of
from app.arrays import Vector
from app.errors import Refusal
from app.modelling.settings import Control, Quantity, Settings
from app.scene.figures.layers import Curve, Ring
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.residuals import MOST_SQUARES, Residuals
from app.scene.marks import Grip
from app.scene.numbers import number, numeral, percent
from app.scene.palette import colour
from app.scene.scales import Axis
from app.scene.story import Fact, Line, Story

Now = Moment[LinearSettings]
AS_GOOD = 1.01  # times the least squared error


class Hand(Settings):
    intercept: Annotated[
        Quantity | None,
        Field(title="Your intercept", description="The height of your line where the feature is 0."),
        Control("front", follows_columns=True),
    ] = None
    slope: Annotated[
        Quantity | None,
        Field(title="Your slope", description="How far your line rises for each unit of the feature."),
        Control("front", follows_columns=True),
    ] = None


def _typed(problem: Linear, hand: Hand) -> Vector:
    """In the data's units. To begin with, a level line at the mean."""
    if not is_simple(problem) or not problem.numeric_inputs:
        raise Refusal("To fit a line by hand, choose one numeric feature that varies, and degree 1.", "features")
    level = float(numeral(float(problem.target.values.mean())))
    return np.array([level if hand.intercept is None else hand.intercept, hand.slope or 0])


def _weights(problem: Linear, hand: Hand) -> Vector:
    return converted(problem, _typed(problem, hand), to_data_units=False)


def _score(problem: Linear, weights: Vector) -> Line:
    gaps = residuals(problem, weights)
    return Line("Squared error", squares(problem, weights), float(gaps @ gaps), chosen=True)


def _explain(moment: Now, hand: Hand) -> Story:
    problem, weights = moment.problem, _weights(moment.problem, hand)
    score = _score(problem, weights)
    aim = "Drag the two handles, or type an intercept and a slope, to make that as small as you can."
    facts = (Fact("Your line", equation_text(problem, weights), key="weights"),)
    return Story(("By hand",), f"Your squares add up to {number(score.value)}", aim, facts=facts, working=(score,))


def _handle_places(across: Axis, up: Axis, weights: Vector) -> list[float]:
    """A fifth of the way in from each side, or farther in where the line leaves the figure."""
    xs = np.linspace(across.low + across.span / 5, across.high - across.span / 5, 200)
    heights = weights[0] + weights[1] * xs
    seen = xs[(up.low <= heights) & (heights <= up.high)].tolist()
    return [seen[0], seen[-1]] if seen[1:] else []


def _handles(across: Axis, up: Axis, weights: Vector) -> list[Ring]:
    """Each goes up and down, and swings the line about the other."""
    ends = [(x, float(weights[0] + weights[1] * x)) for x in _handle_places(across, up, weights)]
    rings = []
    for index, (moved, (pivot, height)) in enumerate(zip(ends, ends[::-1], strict=True)):
        x = across.in_data_units(pivot)
        run = across.in_data_units(moved[0]) - x
        # At height y the slope is (y − height) / run, and the intercept is height − slope × x.
        fields = {
            "my.intercept": f"{{{height + height * x / run:.15g},0,{-x / run:.15g}}}",
            "my.slope": f"{{{-height / run:.15g},0,{1 / run:.15g}}}",
        }
        # Far from zero, rounding either number would make the line jump.
        digits = min(4 + int(math.log10(1 + abs(x / run) + abs(height) / up.span)), 15)
        grip = Grip(f"The {('left', 'right')[index]} handle on your line", fields, digits)
        rings.append(Ring(moved, f"handle-{index}", radius=8, grip=grip))
    return rings


def _figure(moment: Now, weights: Vector, whose: str, can_drag: bool) -> Plane:
    problem, view = moment.problem, View(moment, (0,))
    across, up = view.axes()
    xs = np.linspace(across.low, across.high, 80)
    layers: list[Layer] = [
        Residuals(*view.places(view.rows), design_of(problem)[view.rows] @ weights, view.rows),
        Curve(xs, weights[0] + weights[1] * xs, width=3, ink=colour(0), id="fit"),
        view.points(tones_of(problem)),
        *(_handles(across, up, weights) if can_drag else ()),
    ]
    caption = "Each square stands on a miss." if len(view.rows) <= MOST_SQUARES else "Each upright line is a miss."
    if not _handle_places(across, up, weights):
        caption = "The handles are out of sight. Type other numbers."
    description = view.description(f"against {problem.target.name}, with {whose}")
    return Plane("plane", description, across, up, layers, caption=f"{caption} {view.caption()}")


def _verdict(moment: Now, hand: Hand) -> Story:
    problem = moment.problem
    mine, best = _weights(problem, hand), best_weights(problem)
    yours, least = _score(problem, mine), _score(problem, best)
    if yours.value <= AS_GOOD * least.value:
        headline = "Your line is all but the best"
    elif yours.value < 2 * least.value:
        headline = f"Your squared error is {percent(yours.value / least.value - 1)} above the least"
    elif least.value:
        headline = f"Your squared error is {number(yours.value / least.value, 2)} times the least"
    else:
        headline = "The best line misses no row at all"
    facts = Fact("Your line", equation_text(problem, mine)), Fact("Best line", equation_text(problem, best))
    scores = Fact("Your squares", number(yours.value)), Fact("The least", number(least.value))
    why = "No line has a smaller squared error than the least-squares line."
    return Story(("By hand", "Side by side"), headline, why, facts=facts + scores)


BY_HAND = Activity(
    (Example("Fit a line to the houses", "houses"), Example("Fit a line to crime and temperature", "crime")),
    Hand,
    _explain,
    lambda moment, hand: _figure(moment, _weights(moment.problem, hand), "your line", can_drag=True),
    _verdict,
    result=lambda moment: _figure(moment, best_weights(moment.problem), "the least-squares line", can_drag=False),
    in_force=lambda moment, hand: dict(zip(Hand.model_fields, _typed(moment.problem, hand).tolist(), strict=True)),
)
