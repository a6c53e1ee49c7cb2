"""The steps that every algorithm has: Prepare first, an Outcome last, and an Ask and an Answer when predicting."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

from app.arrays import Matrix, Vector
from app.modelling.problem import Problem
from app.modelling.query import Query
from app.tables.table import Cell
from app.trace.step import Details, Step, Stopped, state


@state
class Standardise(Step):
    kind = "standardise"
    feature: str
    mean: float
    deviation: float
    first_row: float  # the first row's value afterwards


@state
class OneHot(Step):
    kind = "one-hot"
    feature: str
    categories: tuple[str, ...]


@state
class Prepare(Step):
    kind = "prepare"
    rows: int
    held_out: int
    left_out: int
    inputs: tuple[str, ...]

    @classmethod
    def of(cls, problem: Problem[Any]) -> Prepare:
        names = tuple(column.name for column in problem.inputs)
        held_out = problem.held_out.row_count if problem.held_out else 0
        return cls(problem.row_count, held_out, problem.table.row_count - problem.row_count - held_out, names)

    def details(self, problem: Problem[Any]) -> Details:
        return Details.of([step for index in range(len(problem.features)) if (step := _encoding(problem, index))])


def _encoding(problem: Problem[Any], index: int) -> Step | None:
    feature, columns = problem.features[index], [column for column in problem.inputs if column.feature == index]
    if feature.categories and columns[0].category is not None:
        return OneHot(feature.name, feature.categories[columns[0].category :])
    if feature.numeric and problem.scaled:
        (column,) = columns
        return Standardise(feature.name, column.centre, column.spread, float(column.encode(feature.values[:1])[0]))
    return None


class Model(Protocol):
    def predict(self, matrix: Matrix) -> Any:
        """A class, cluster or number for each row of inputs."""

    def answer(self, query: Query) -> Iterator[Step]:
        """The steps from one row to its Answer."""

    def described(self) -> Any:
        """Plain data in the table's own units."""


@runtime_checkable
class Probabilistic(Protocol):
    def probabilities(self, matrix: Matrix) -> Matrix:
        """A row for each row of inputs, and a column for each class."""


@runtime_checkable
class Scoring(Protocol):
    """A classifier with no probabilities, which can still rank rows."""

    def class_scores(self, matrix: Matrix) -> Matrix:
        """A row for each row of inputs, and a column for each class: the higher, the surer.

        The ROC curve ranks rows by one column, so a score must be the class's lead over its rivals.
        """


@state
class Outcome(Step):
    stopped: Stopped

    def model(self, problem: Problem[Any], steps: tuple[Step, ...]) -> Model:
        raise NotImplementedError


@state
class Ask(Step):
    kind = "ask"
    row: dict[str, Cell]
    inputs: list[float | None]


@state
class Answer(Step):
    kind = "answer"
    value: Cell | list[float]  # a list where there are several targets
    probabilities: dict[str, float] | None


def asking(query: Query) -> Ask:
    point: Vector = query.point
    return Ask(query.cells, [None if value != value else value for value in point.tolist()])
