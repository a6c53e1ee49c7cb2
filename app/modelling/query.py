"""A row to predict, read against the training data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.arrays import Vector
from app.errors import Refusal
from app.modelling.problem import MISSING, UNSEEN, Feature, Problem
from app.tables.columns import LARGEST_NUMBER, MISSING_ANYWHERE, tidy
from app.tables.numerals import typed_number
from app.tables.table import Cell, plain_number
from app.words import listed, quoted


@dataclass(frozen=True, eq=False)
class Query:
    cells: dict[str, Cell]  # by feature; None where not given
    point: Vector  # by input; NaN where not given, UNSEEN for a category that training never saw
    cautions: tuple[str, ...]  # how the row lies outside the training data


def read_query(problem: Problem[Any], row: Mapping[str, Cell], needs_numbers: bool) -> Query:
    for name in row:
        problem.table.column(name, f"row.{name}")
    cautions: list[str] = []
    cells = {feature.name: _cell(feature, row.get(feature.name)) for feature in problem.features}
    if problem.picture_side:  # blank pixels are paper, so a link need only hold the ink
        cells = {name: cell or 0 for name, cell in cells.items()}
    values = [_value(feature, cells[feature.name], cautions) for feature in problem.features]
    if needs_numbers:
        if blank := [feature.name for feature in problem.features if feature.numeric and cells[feature.name] is None]:
            raise Refusal(f"This model needs a number for {listed(map(quoted, blank))}.", f"row.{blank[0]}")
        if skipped := [
            f.name for f, value in zip(problem.features, values, strict=True) if not value >= 0 and f.categories
        ]:
            cautions.append(f"The columns of {listed(map(quoted, skipped))} are all set to 0.")
    return Query(cells, problem.encode([np.array([value]) for value in values])[0], tuple(cautions))


def typical_row(problem: Problem[Any]) -> dict[str, Cell]:
    """Each feature's middle value or commonest category: somewhere to start from."""
    return {
        feature.name: feature.categories[int(np.bincount(feature.values.astype(int)).argmax())]
        if feature.categories
        else plain_number(float(np.quantile(feature.values, 0.5, method="higher")))
        for feature in problem.features
    }


def _cell(feature: Feature, given: Cell) -> Cell:
    text = "" if given is None else tidy(str(plain_number(given) if isinstance(given, float) else given))
    if text in MISSING_ANYWHERE:
        return None
    if feature.categories:
        alike = (category for category in feature.categories if category.casefold() == text.casefold())
        return text if text in feature.code_of else next(alike, text)
    number = typed_number(text)
    if number is None or abs(number) > LARGEST_NUMBER:
        fault = "is not one" if number is None else "is too large"
        raise Refusal(f"{quoted(feature.name)} needs a number, and {quoted(text)} {fault}.", f"row.{feature.name}")
    return plain_number(number)


def _value(feature: Feature, cell: Cell, cautions: list[str]) -> float:
    if cell is None:
        return feature.code_of.get(MISSING, np.nan)
    if isinstance(cell, str):
        if cell not in feature.code_of:
            cautions.append(f"The training data never has {quoted(cell)} for {feature.name}.")
        return feature.code_of.get(cell, UNSEEN)
    low, high = feature.extent
    if not low <= cell <= high:
        extent = f"{plain_number(low):,} to {plain_number(high):,}".replace("-", "−")
        cautions.append(f"{feature.name} lies outside the training data, where it runs from {extent}.")
    return float(cell)
