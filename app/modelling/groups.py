"""Sorting rows into groups by one column, to see for whom a model does worse."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from app.arrays import Integers
from app.errors import Refusal
from app.modelling.problem import MISSING, Problem
from app.tables.table import Column, plain_number
from app.words import quoted

BANDS = 4
ABOUT_PEOPLE = ("sex", "gender", "race", "ethnicity", "age")


@dataclass(frozen=True, eq=False)
class Grouping:
    column: str
    names: list[str]
    groups: Integers  # for each row


def group_columns(problem: Problem[Any]) -> list[Column]:
    """The most telling first: those about people, then other categories, then the target's classes, then numbers."""

    def rank(column: Column) -> tuple[bool, bool, bool]:
        return column.name.lower() not in ABOUT_PEOPLE, not column.holds_classes, column.name == problem.target.name

    table = problem.table
    return sorted((each for each in table.columns if not each.names_rows and each not in table.pixels), key=rank)


def grouping(problem: Problem[Any], by: str | None) -> Grouping:
    """Each category is a group. A measurement is cut into bands with about as many rows each."""
    column = problem.table.column(by, "by") if by else next(iter(group_columns(problem)), problem.table.columns[-1])
    if by and column.names_rows:
        raise Refusal(f"{quoted(by)} labels single rows, so it makes no groups. Choose another column.", "by")
    values = column.values[problem.rows]
    known = values[~np.isnan(values)]
    if column.holds_classes or len(np.unique(known)) <= BANDS:
        present = np.unique(known)
        names = [column.labels[int(each)] if column.labels else _text(each) for each in present.tolist()]
        groups = present.searchsorted(values)
    else:
        cuts = np.unique(np.quantile(known, np.arange(1, BANDS) / BANDS, method="lower"))
        between = (f"over {_text(low)}, to {_text(high)}" for low, high in pairwise(cuts.tolist()))
        names, groups = [f"up to {_text(cuts[0])}", *between, f"over {_text(cuts[-1])}"], cuts.searchsorted(values)
    present, groups = np.unique(np.where(np.isnan(values), len(names), groups), return_inverse=True)
    return Grouping(column.name, [[*names, MISSING][group] for group in present.tolist()], groups)


def _text(value: float) -> str:
    return f"{plain_number(float(value)):,}".replace("-", "−")
