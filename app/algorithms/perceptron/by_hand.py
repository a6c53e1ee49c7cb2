"""Setting a perceptron's weights by hand."""

from typing import Annotated

import numpy as np
from pydantic import Field

from app.algorithms.entry import Activity, Example, Moment
from app.algorithms.perceptron.draw import Shown, neuron_of
from app.algorithms.perceptron.explain import output_rule
from app.algorithms.perceptron.model import Ending, Trained, Weights
from app.algorithms.perceptron.rule import Perceptron
from app.algorithms.perceptron.settings import PerceptronSettings
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.plots import View, line_grips
from app.arrays import Mask, Vector
from app.errors import Refusal
from app.modelling.settings import Control, Quantity, Settings
from app.scene.arithmetic import ratio
from app.scene.figures.layers import Crosses
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.regions import Boundary
from app.scene.layout import Layout, above
from app.scene.numbers import coordinates
from app.scene.story import Fact, Line, Story
from app.words import counted

Now = Moment[PerceptronSettings]


class Hand(Settings):
    weights: Annotated[
        list[Quantity] | None,
        Field(min_length=3, max_length=3, title="Your weights", description="Bias first, in the data’s units."),
        Control("front", follows_columns=True),
    ] = None


def _weights(problem: Perceptron, hand: Hand) -> Vector:
    """To begin with, an upright line through the middle of the rows."""
    if len(problem.inputs) != 2 or len(problem.numeric_inputs) != 2 or len(problem.target.classes) != 2:
        raise Refusal(
            "To set a perceptron by hand, choose two numeric features and a target with two classes.", "features"
        )
    return np.array(hand.weights or [-float(f"{sum(problem.features[0].extent) / 2:.3g}"), 1, 0], dtype=float)


def _wrong(problem: Perceptron, weights: Vector) -> Mask:
    mine = Ending(problem.target.positive, "limit", problem.weights_from_data_units(weights), 0, 0)
    wrong: Mask = Weights(problem, (mine,)).predict(problem.matrix) != problem.target.codes
    return wrong


def _score(label: str, wrong: Mask, chosen: bool = False) -> Line:
    right = int((~wrong).sum())
    return Line(label, ratio(right, len(wrong)), right / len(wrong), chosen=chosen)


def _explain(moment: Now, hand: Hand) -> Story:
    problem = moment.problem
    wrong = _wrong(problem, weights := _weights(problem, hand))
    headline = f"Your weights get {counted(int(wrong.sum()), 'row')} wrong" if wrong.any() else "Every row is right"
    aim = f"Drag the handles, or type weights, until only {class_name(problem, problem.target.positive)} gets 1."
    facts = Fact("Weights", coordinates(weights), key="weights"), output_rule(problem)
    return Story(("By hand",), headline, aim, facts=facts, working=(_score("Training rows right", wrong, True),))


def _draw(moment: Now, hand: Hand) -> Layout:
    problem, view, target = moment.problem, View(moment, (0, 1)), moment.problem.target
    weights = problem.weights_from_data_units(typed := _weights(problem, hand))
    bias, across, up = weights.tolist()
    layers: list[Layer] = [
        Boundary(
            (bias, across, up),
            "line",
            (1 - target.positive, target.positive),
            grips=line_grips(view, weights, "my.weights"),
        ),
        view.points(target.codes),
        Crosses(*view.places(view.rows[_wrong(problem, typed)[view.rows]]), view.radius + 6),
    ]
    description, caption = view.description("with your line"), f"Mistakes are crossed. {view.caption()}"
    plane = Plane("plane", description, *view.axes(), layers, legend=Legend(target.labels), caption=caption)
    return above((plane, 2.8), (neuron_of(problem, Shown(target.positive, typed)), 1))


def _verdict(moment: Now, hand: Hand) -> Story:
    problem, trained = moment.problem, moment.step
    assert isinstance(trained, Trained)
    mine, learned = _weights(problem, hand), problem.weights_in_data_units(trained.endings[0].weights)
    yours, its = _wrong(problem, mine), _wrong(problem, learned)
    headline = "You did as well as the perceptron"
    if yours.sum() != its.sum():
        headline = "You beat the perceptron" if yours.sum() < its.sum() else "The perceptron did better"
    why = "Many lines may be right. The perceptron stops at the first that it finds."
    facts = Fact("Yours", coordinates(mine)), Fact("Its", coordinates(learned))
    working = _score("You", yours, True), _score("It", its)
    return Story(
        ("By hand", "Side by side"),
        headline,
        why if trained.stopped.succeeded else trained.stopped.text,
        None,
        facts,
        working=working,
    )


BY_HAND = Activity(
    (Example("Set a perceptron’s weights for AND", "and"), Example("Can any weights do XOR?", "xor")),
    Hand,
    _explain,
    _draw,
    _verdict,
    in_force=lambda moment, hand: {"weights": _weights(moment.problem, hand).tolist()},
)
