"""Drawing a line between two classes by hand, and seeing how wide a street it leaves."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from app.algorithms.entry import Activity, Example, Moment
from app.algorithms.shared.plots import View, line_grips
from app.algorithms.svm.model import Trained
from app.algorithms.svm.moves import placed
from app.algorithms.svm.settings import Svm, SvmSettings
from app.algorithms.svm.working import row_label
from app.arrays import TOLERANCE, Mask, Vector
from app.errors import Refusal
from app.modelling.settings import Control, Quantity, Settings
from app.scene.arithmetic import ratio, term
from app.scene.figures.layers import Crosses, Halos
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.regions import Boundary
from app.scene.figures.street import StraightStreet
from app.scene.numbers import number, percent
from app.scene.story import Fact, Line, Story
from app.words import counted, listed

Now = Moment[SvmSettings]
AS_WIDE = 0.97  # of the widest margin: a hand can hardly come nearer


class Hand(Settings):
    weights: Annotated[
        list[Quantity] | None,
        Field(min_length=3, max_length=3, title="Your line", description="Bias first, in the data’s units."),
        Control("front", follows_columns=True),
    ] = None


@dataclass(frozen=True)
class Divide:
    """A line, and how it parts the classes."""

    weights: Vector  # a score is a distance from it
    room: Vector  # each row's distance, negative on the wrong side

    @classmethod
    def of(cls, problem: Svm, weights: Vector) -> "Divide":
        """Each class is given the side that suits the line best, so that it matters only where the line lies."""
        weights, target = weights / np.hypot(*weights[1:]), problem.target
        room = np.where(target.codes == target.positive, 1, -1) * (placed(problem).matrix @ weights[1:] + weights[0])
        room[np.abs(room) <= TOLERANCE * np.ptp(room)] = 0
        return cls(-weights, -room) if (room < 0).sum() > (room > 0).sum() else cls(weights, room)

    @property
    def wrong(self) -> Mask:
        """A row on the line is on neither side."""
        return self.room <= 0

    @property
    def margin(self) -> float:
        return max(float(self.room.min()), 0)

    @property
    def nearest(self) -> list[int]:
        return np.flatnonzero(self.room <= self.margin * (1 + 1e-6)).tolist()

    def score(self, label: str, by_margin: bool, chosen: bool = False) -> Line:
        if by_margin:
            return Line(label, term(2) * self.margin, 2 * self.margin, chosen=chosen)
        right = int((~self.wrong).sum())
        return Line(label, ratio(right, len(self.room)), right / len(self.room), chosen=chosen)


def _typed(problem: Svm, hand: Hand) -> list[float]:
    """To begin with, an upright line through the middle of the rows."""
    if len(problem.inputs) != 2 or len(problem.numeric_inputs) != 2 or len(problem.target.classes) != 2:
        raise Refusal(
            "To draw a street by hand, choose two numeric features and a target with two classes.", "features"
        )
    if problem.settings.kernel != "linear":
        raise Refusal("A street drawn by hand is straight. Choose the linear kernel.", "kernel")
    return hand.weights or [-float(f"{sum(problem.features[0].extent) / 2:.12g}"), 1, 0]


def _mine(problem: Svm, hand: Hand) -> Divide:
    weights = problem.weights_from_data_units(np.array(_typed(problem, hand), dtype=float))
    if np.hypot(*weights[1:]) <= 1e-100 * max(abs(weights[0]), 1):
        raise Refusal("That is no line. After the bias, at least one weight must not be 0.", "my.weights")
    return Divide.of(problem, weights)


def _its(moment: Now) -> Divide:
    assert isinstance(moment.step, Trained)
    machine = moment.step.streets[0].machine
    if machine.weights is None or not machine.width:
        raise Refusal("The SVM finds no straight street here to set beside yours. Choose another table.", "dataset")
    return Divide.of(moment.problem, machine.weights)


def _names(problem: Svm, rows: list[int]) -> str:
    return listed((row_label(problem, row) for row in rows), most=3)


def _explain(moment: Now, hand: Hand) -> Story:
    problem, mine = moment.problem, _mine(moment.problem, hand)
    if not mine.margin:
        headline = f"Your line gets {counted(int(mine.wrong.sum()), 'row')} wrong"
        aim = "Drag its two handles until each class has a side to itself. Then a street appears."
        return Story(("By hand",), headline, aim, working=(mine.score("Rows right", False, True),))
    aim = "Every row is on its own side. Now drag the two handles to make the empty street as wide as you can."
    units = ", standardised" * problem.scaled
    facts = (Fact("Margin", f"{number(mine.margin)}{units}: the distance to {_names(problem, mine.nearest)}"),)
    headline = f"Your street is {number(2 * mine.margin)} wide"
    return Story(("By hand",), headline, aim, facts=facts, working=(mine.score("Width", True, True),))


def _plane(moment: Now, divide: Divide, is_mine: bool) -> Plane:
    view, target = View(replace(moment, problem=placed(moment.problem)), (0, 1)), moment.problem.target
    (bias, across, up), tones = (divide.weights / (divide.margin or 1)).tolist(), (1 - target.positive, target.positive)
    line = bias, across, up
    layers: list[Layer] = [Boundary(line, "line", tones)]
    if divide.margin:
        layers = [StraightStreet(line, tones), Halos(*view.places(np.array(divide.nearest)), view.radius * 2)]
    layers += [
        replace(view.points(target.codes), keyed=False),
        Crosses(*view.places(view.rows[divide.wrong[view.rows]]), view.radius + 6),
    ]
    if is_mine:
        layers.append(Boundary(line, "mine", ink="", grips=line_grips(view, divide.weights, "my.weights")))
    caption = f"{'Yellow rows touch the street.' if divide.margin else 'Mistakes are crossed.'} {view.caption()}"
    description = view.description("with your line" if is_mine else "with the SVM’s line")
    return Plane("plane", description, *view.axes(margin=0.12), layers, True, Legend(target.labels), caption)


def _verdict(moment: Now, hand: Hand) -> Story:
    problem, mine, its = moment.problem, _mine(moment.problem, hand), _its(moment)
    by_margin, lead = bool(mine.margin and its.margin), int(its.wrong.sum() - mine.wrong.sum())
    facts = [Fact("Compared by", "the street’s width, twice the margin" if by_margin else "the share of rows right")]
    why = "With a cap C on its pushes, the SVM accepts some rows in the street, or past it, for more width."
    if its.margin:
        why = f"Its street rests on {_names(problem, its.nearest)}, not on the middle of each class."
    if not by_margin:
        headline = "You both get as many rows right"
        if lead:
            headline = "You get more rows right" if lead > 0 else "The SVM gets more rows right"
    elif (share := mine.margin / its.margin) < AS_WIDE:
        headline = f"Your street is {percent(share)} as wide as the SVM’s"
    else:
        headline = "Your street is about as wide as the SVM’s" if share < 1 / AS_WIDE else "Your empty street is wider"
    working = mine.score("You", by_margin, True), its.score("SVM", by_margin)
    return Story(("By hand", "Side by side"), headline, why, None, tuple(facts), working=working)


BY_HAND = Activity(
    (Example("Draw the widest street", "study"), Example("Draw the widest street for AND", "and")),
    Hand,
    _explain,
    lambda moment, hand: _plane(moment, _mine(moment.problem, hand), True),
    _verdict,
    lambda moment: _plane(moment, _its(moment), False),
    in_force=lambda moment, hand: {"weights": _typed(moment.problem, hand)},
)
