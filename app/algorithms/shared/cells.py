"""A problem's rows as the cells of a table."""

from collections.abc import Callable
from typing import Any

from app.modelling.problem import Problem
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.marks import row_key
from app.scene.numbers import datum, number


def name_heading(problem: Problem[Any]) -> Heading:
    names = (column.name for column in problem.table.columns if column.names_rows and not column.numeric)
    return Heading(next(names, "Row"), needed=True)


def name_cell(problem: Problem[Any], row: int) -> Cell:
    return Cell(problem.row_name(row)) if problem.has_row_names else Cell(f"{problem.rows[row] + 1:,}", soft=True)


def feature_text(problem: Problem[Any], feature: int, row: int) -> str:
    column = problem.features[feature]
    value = float(column.values[row])
    return column.categories[int(value)] if column.categories else short_datum(value)


def short_datum(value: float) -> str:
    whole = datum(value)
    return whole if len(whole) <= 9 else number(value)


def target_cell(problem: Problem[Any], row: int) -> Cell:
    target = problem.target
    if target.classes:
        return Cell(target.labels[target.codes[row]], int(target.codes[row]))
    return Cell(short_datum(float(target.values[row])))


def table_of(problem: Problem[Any], is_lit: Callable[[int], bool] = lambda row: False, focus: int = 0) -> Grid:
    """The rows in use, with their first features and their target."""
    features = range(0 if problem.picture_side else min(len(problem.features), 8))

    def line(row: int) -> Row:
        cells = [name_cell(problem, row), *(Cell(feature_text(problem, feature, row)) for feature in features)]
        return Row(cells + [target_cell(problem, row) for _ in problem.targets[:1]], row_key(row), is_lit(row))

    headings = [
        name_heading(problem),
        *(Heading(problem.features[each].name, problem.features[each].numeric) for each in features),
    ]
    headings += [Heading(target.name, not target.classes, needed=True) for target in problem.targets[:1]]
    return Grid("table", problem.table.name, headings, problem.row_count, line, focus)
