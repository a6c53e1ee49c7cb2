"""Which columns are the features and the target, when a run does not say."""

from collections.abc import Sequence

from app.errors import Refusal
from app.modelling.settings import Task
from app.tables.build import TARGET_NAMES
from app.tables.table import Column, Kind, Table
from app.words import listed, quoted


def choose_target(table: Table, features: Sequence[str] | None, task: Task, notes: list[str]) -> Column:
    others = [column for column in table.columns[::-1] if not column.names_rows and column.name not in (features or ())]
    candidates = sorted(others, key=lambda column: column.name != table.target)
    if not candidates:
        raise Refusal(
            f"No column of {table.name} is left to predict. Choose a target, or use fewer features.", "target"
        )

    def suits(column: Column) -> bool:
        return column.holds_classes if task == "classification" else column.numeric or column.distinct == 2

    if task != "auto" and not suits(candidates[0]):
        # For regression, a measurement makes a better target than a year or a code does.
        for column in sorted(candidates, key=lambda column: task == "regression" and column.holds_classes):
            if suits(column) and column.distinct > 1:
                kind = "classes" if task == "classification" else "numbers"
                notes.append(f"{quoted(candidates[0].name)} holds no {kind}, so the target is {quoted(column.name)}.")
                return column
    return candidates[0]


def named_features(table: Table, names: Sequence[str], targets: list[Column]) -> list[Column]:
    if target := next((column for column in targets if column.name in names), None):
        raise Refusal(f"{quoted(target.name)} is the target, so it cannot be a feature too. Leave it out.", "features")
    return [table.column(name, "features") for name in dict.fromkeys(names)]


def default_features(table: Table, apart: list[Column], measured_only: bool, notes: list[str]) -> list[Column]:
    if table.pixels and not set(apart) & set(table.pixels):
        return list(table.pixels)
    columns = [column for column in table.columns if column not in apart]
    reasons = {column: _unfit_because(column) for column in columns}
    usable = [column for column in columns if not reasons[column]]
    if measured_only:
        kept = _measured(table, usable)
        reasons |= {column: "not a measurement" for column in usable if column not in kept}
        usable = kept
    if skipped := [f"{quoted(column.name)} ({reason})" for column, reason in reasons.items() if reason]:
        notes.append(f"Not used as features: {listed(skipped)}.")
    if not usable:
        raise Refusal(f"No column of {table.name} can serve as a feature. {' '.join(notes[-1:])}".strip(), "features")
    return usable


def _unfit_because(column: Column) -> str:
    if column.names_rows:
        return "labels the rows"
    if 2 * column.missing > len(column.values):
        return "mostly empty"
    return "the same in every row" if column.distinct < 2 and (column.numeric or not column.missing) else ""


def _measured(table: Table, columns: list[Column]) -> list[Column]:
    """The measurements; failing two of those, any numbers but the class; failing those, the categories."""

    def is_code(column: Column) -> bool:
        few = column.holds_classes and (column.distinct <= 5 or column.name == table.target)
        return column.kind != Kind.REAL and few and table.row_count >= 10 * column.distinct

    def is_class(column: Column) -> bool:
        named = column.name.lower() in TARGET_NAMES and column.holds_classes
        return column.name == table.target and (named or not column.numeric or is_code(column))

    numbers = [column for column in columns if column.numeric and not is_class(column)]
    measured = [column for column in numbers if not is_code(column)]
    return measured if len(measured) >= 2 else numbers or [c for c in columns if not is_class(c)] or columns
