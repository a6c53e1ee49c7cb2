"""Questions that many algorithms ask."""

from collections.abc import Collection, Sequence
from typing import Any

from app.algorithms.entry import Moment
from app.algorithms.shared.cells import table_of
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.plots import View, tones_of
from app.modelling.problem import Problem
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Layout
from app.scene.marks import class_key
from app.scene.numbers import datum
from app.scene.question import Option
from app.scene.story import Fact
from app.words import listed, shortened

MOST_OPTIONS = 6
MAX_LISTED_CELLS = 8  # of a new row: every feature of the widest table that a paper prints


def few_options(options: Sequence[Option]) -> tuple[Option, ...]:
    """In their own order, with a right one among them."""
    right = next(place for place, option in enumerate(options) if option.is_right)
    start = min(right // MOST_OPTIONS * MOST_OPTIONS, max(len(options) - MOST_OPTIONS, 0))
    return tuple(options[start : start + MOST_OPTIONS])


def class_options(
    problem: Problem[Any], right: Collection[int], slips: dict[int, str] | None = None
) -> tuple[Option, ...]:
    """`right` holds the winner, and any class that ties with it."""
    return few_options(
        [
            Option(class_name(problem, code), code in right, code, class_key(code), (slips or {}).get(code, ""))
            for code in range(len(problem.target.classes))
        ]
    )


def new_row_fact(moment: Moment[Any]) -> Fact:
    assert moment.query
    cells = ((name, cell) for name, cell in moment.query.cells.items() if cell is not None)
    texts = (
        f"{shortened(name, 20)} {shortened(cell, 20) if isinstance(cell, str) else datum(cell)}" for name, cell in cells
    )
    return Fact("New row", listed(texts, most=MAX_LISTED_CELLS), key="query")


def rows_alone(moment: Moment[Any]) -> Layout:
    """The table's rows and the new one, with nothing of the model: its regions would give the answer away."""
    problem, view = moment.problem, View(moment)
    if not moment.axes or problem.picture_side:
        return table_of(problem)
    layers: list[Layer] = [view.points(tones_of(problem)), *view.query_point(None)]
    legend = Legend(problem.target.labels if problem.maybe_target else ())
    return Plane(
        "plane", view.description("with no model drawn"), *view.axes(), layers, legend=legend, caption=view.caption()
    )
