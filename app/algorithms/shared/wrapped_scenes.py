"""What a wrapper borrows from its learner's own scenes: its regions, and the working behind one answer."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import Any

from app.algorithms.entry import Moment
from app.algorithms.fitting import Fit
from app.algorithms.shared.wrapped import learner_query
from app.modelling.problem import Problem
from app.scene.figures.moving import Rescaled
from app.scene.figures.neighbourhood import Shading
from app.scene.figures.plane import NO_AXIS, Layer, Plane
from app.scene.figures.regions import Boundary, Boxes, CurvedRegions, LinearRegions
from app.scene.figures.street import BentStreet, StraightStreet
from app.scene.layout import figures_in
from app.scene.story import Fact, Line
from app.tables.table import Cell

ANY_WIDTH = 10_000
LONGEST_FACT = 60


def learner_name(problem: Problem[Any]) -> str:
    """For the middle of a sentence."""
    title: str = problem.settings.wrapped.title
    return title if title.split()[0].isupper() else title[0].lower() + title[1:]


def learner_axes(fit: Fit) -> list[int]:
    """The features that the learner would choose to be drawn on."""
    return [fit.problem.inputs[index].feature for index in fit.axes()]


def learner_regions(fit: Fit, features: list[int]) -> list[Layer]:
    """As the learner's last step draws them on these features. Nothing, where it shows its model another way."""
    inputs = fit.problem.inputs
    axes = tuple(next(index for index, column in enumerate(inputs) if column.feature == each) for each in features)
    names = [inputs[index].name for index in axes]
    for plane in figures_in(fit.algorithm.draw(fit.moment(axes=axes)), ANY_WIDTH):
        if isinstance(plane, Plane) and [plane.across.label, plane.up.label] == [*names, NO_AXIS.label][:2]:
            kinds = Boundary | Boxes | CurvedRegions | LinearRegions | Shading | StraightStreet | BentStreet
            layers = [
                _unbound(layer, plane)
                for layer in plane.layers
                if isinstance(layer, kinds) and not getattr(layer, "ghost", False)
            ]
            return [Rescaled(layers, plane.across, plane.up)] if layers else []
    return []


def _unbound(layer: Layer, plane: Plane) -> Layer:
    """With no handles, and not ending at the edge of the learner's own figure."""
    if isinstance(layer, Boxes):
        return Boxes([(_opened(sides, plane), fill, opacity) for sides, fill, opacity in layer.boxes])
    return replace(layer, grips=None) if isinstance(layer, Boundary) else layer


def _opened(sides: tuple[float, float, float, float], plane: Plane) -> tuple[float, float, float, float]:
    left, right, bottom, top = sides
    return (
        left if left > plane.across.low else -inf,
        right if right < plane.across.high else inf,
        bottom if bottom > plane.up.low else -inf,
        top if top < plane.up.high else inf,
    )


def cells_of(problem: Problem[Any], row: int) -> dict[str, Cell]:
    return {
        feature.name: problem.table.column(feature.name).cell(problem.table_row(row)) for feature in problem.features
    }


def learner_reasons(fit: Fit, cells: Mapping[str, Cell]) -> tuple[tuple[Fact, ...], tuple[Line, ...]]:
    """From the last step of the learner's own answer for one row: a short fact, and the line that decides."""
    query = learner_query(fit, cells)
    *before, answer = fit.model.answer(query)
    story = fit.algorithm.explain(Moment(fit.problem, fit.trace.steps, (len(before) + 2,), (answer,), (), query))
    facts = tuple(fact for fact in story.facts if fact.key != "query" and len(fact.text) <= LONGEST_FACT)
    return facts[:1], tuple(replace(line, chosen=False) for line in story.working if line.chosen)[:1]
