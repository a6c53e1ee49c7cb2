"""Which column says where a row comes from, and which rows are the source and the second domain."""

import re
from dataclasses import dataclass

import numpy as np

from app.algorithms.domain_adaptation.settings import Adaptation
from app.arrays import Integers, Vector
from app.errors import Refusal
from app.tables.table import Column, Table
from app.words import counted, listed, quoted, shortened

DOMAIN_NAMES = {"domain", "source", "site", "orchard", "batch", "lab", "hospital", "device", "sensor", "dataset"}
MOST_DOMAINS = 50
MOST_CODES, LEAST_SOURCE_ROWS = 5, 3  # for a column with no telling name to be guessed


@dataclass(frozen=True, eq=False)
class Domain:
    name: str
    rows: Integers
    column: str

    @property
    def title(self) -> str:
        """A number alone would not read as a name."""
        return shortened(self.name if self.name[0].isalpha() else f"{shortened(self.column, 10)} {self.name}", 16)


def domain_column(table: Table, named: str | None) -> Column:
    if named is None:
        return min(_candidates(table), key=lambda column: _doubts_about(table, column))
    column = table.column(named, "domain")
    if not 2 <= column.distinct <= MOST_DOMAINS:
        raise Refusal(
            f"{quoted(named)} has {counted(column.distinct, 'value')}, and a column of domains needs 2 to "
            f"{MOST_DOMAINS}. Choose {listed((quoted(each.name) for each in _candidates(table)), 'or')}.",
            "domain",
        )
    return column


def misfit(table: Table) -> str:
    if not any(_is_measured(column) for column in table.columns):
        return f"Only numbers can be aligned, and {table.name} has no column of measurements. Choose another table."
    if not _candidates(table):
        return (
            f"No column of {table.name} can say where each row comes from. Add one, such as “Site”, that parts the "
            "rows into two groups, one of them with a few labelled rows of different kinds."
        )
    return ""


def _is_measured(column: Column) -> bool:
    return column.numeric and not column.names_rows and column.distinct > 2


def _is_named_so(column: Column) -> bool:
    return bool(DOMAIN_NAMES & set(re.findall("[a-z]+", column.name.lower())))


def _candidates(table: Table) -> list[Column]:
    def serves(column: Column) -> bool:
        if column.names_rows or column in table.pixels or not column.holds_classes:
            return False
        if not 2 <= column.distinct <= MOST_DOMAINS:
            return False
        if _is_named_so(column) or table.target in (None, column.name):
            return _is_named_so(column)
        if column.numeric and column.distinct > MOST_CODES:
            return False
        if not any(_is_measured(other) for other in table.columns if other.name not in (column.name, table.target)):
            return False
        labels = table.column(str(table.target)).values
        return any(_can_teach(labels[group.rows]) for group in _groups(column, np.arange(table.row_count)))

    return list(filter(serves, table.columns))


def _can_teach(labels: Vector) -> bool:
    known = labels[~np.isnan(labels)]
    return len(known) >= LEAST_SOURCE_ROWS and known.min() < known.max()


def _doubts_about(table: Table, column: Column) -> tuple[bool, bool, bool, int]:
    """The likeliest has a telling name; then, a group with no labels; then text; then the fewest values."""
    has_blank_group = False
    if table.target and (target := table.column(table.target)).missing:
        has_blank_group = len(np.unique(column.values[~np.isnan(target.values)])) < column.distinct
    return not _is_named_so(column), not has_blank_group, column.numeric, column.distinct


def _groups(column: Column, rows: Integers) -> list[Domain]:
    """In the order in which they first appear. A row with no value is in none."""
    values = column.values[rows]
    found = [np.flatnonzero(values == value) for value in np.unique(values[~np.isnan(values)])]
    found.sort(key=lambda each: each[0])
    return [Domain(str(column.cell(rows[each[0]])), each, column.name) for each in found]


def two_domains(problem: Adaptation) -> tuple[Domain, Domain]:
    """The source and the second domain."""
    settings, labels = problem.settings, problem.target.values
    column = domain_column(problem.table, settings.domain)
    if column.name == problem.target.name:
        raise Refusal(f"{quoted(column.name)} cannot be both the target and the domain. Change one of them.", "domain")
    groups = _groups(column, problem.rows)
    if len(groups) < 2:
        raise Refusal(
            f"The rows in use do not come from two domains of {quoted(column.name)}. Choose another.", "domain"
        )

    free = [group for group in groups if group.name != settings.second]
    source = _named(groups, settings.source, "source") or min(
        free, key=lambda group: (not _can_teach(labels[group.rows]), np.isnan(labels[group.rows]).mean())
    )
    others = [group for group in groups if group is not source]
    second = _named(others, settings.second, "second") or max(others, key=lambda group: len(group.rows))
    for domain, field in ((source, "source"), (second, "second")):
        if len(domain.rows) < 2:
            raise Refusal(f"{quoted(domain.name)} has only one row, and a spread needs two. Choose another.", field)
    known = labels[source.rows][~np.isnan(labels[source.rows])]
    if not len(known) or known.min() == known.max():
        has = "the same value in every labelled row" if len(known) else "no labelled row"
        raise Refusal(
            f"{quoted(source.name)} has {has}, so there is nothing to learn. Choose another source.", "source"
        )
    return source, second


def _named(groups: list[Domain], name: str | None, field: str) -> Domain | None:
    found = next((group for group in groups if group.name == name), None)
    if name is not None and found is None:
        choices = listed((quoted(group.name) for group in groups), "or")
        raise Refusal(f"{quoted(name)} cannot be the {field} domain. Choose {choices}.", field)
    return found
