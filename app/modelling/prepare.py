"""From a table to a Problem: rows left out, classes, one-hot columns and scaling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from app.arrays import Integers, Mask, Vector, mean_of, random_stream
from app.config import Limits
from app.errors import Refusal, TooLarge
from app.modelling.choosing import choose_target, default_features, named_features
from app.modelling.problem import MISSING, Feature, Input, Problem, Target
from app.modelling.settings import ClassifierSettings, Scale, Settings, SupervisedSettings, Task
from app.modelling.split import held_out_mask
from app.tables.columns import LARGEST_NUMBER
from app.tables.table import Cell, Column, Kind, Table, plain_number
from app.words import counted, listed, quoted

S = TypeVar("S", bound=Settings)
MOST_INPUTS = 1000
MIN_RANGE = 1 / LARGEST_NUMBER  # so that squared differences do not underflow, nor squared ratios overflow
POSITIVE_LABELS = ("1", "yes", "true", "y", "positive")


@dataclass(frozen=True)
class Needs:
    """What an algorithm asks of a table, given its settings."""

    task: Task | None  # None where there is no target
    numbers: bool  # whether categories must become one-hot columns
    classes_only: bool = False
    baseline: bool = False  # whether each feature's first category goes without a column, as regression needs
    scale: Scale = "none"
    scale_because: str = ""  # under `auto`, a reason to standardise whatever the spreads
    offset_matters: bool = False  # whether a column far from zero slows the algorithm down
    may_need_scaling: bool = False  # whether a small run that does not settle is tried again, standardised
    shuffle_seed: int | None = None
    many_targets: bool = False
    keeps_unlabelled: bool = False  # whether rows with no target stay, with NaN for it
    keeps_apart: Callable[[Table], list[str]] = lambda table: []  # columns with another job, never features


def prepare(
    table: Table,
    features: Sequence[str] | None,
    target: str | Sequence[str] | None,
    settings: S,
    needs: Needs,
    limits: Limits,
    held_out: Integers | None = None,
) -> Problem[S]:
    """`held_out` names the table's test rows, in place of the settings' test share."""
    notes: list[str] = []
    kept_apart = needs.keeps_apart(table)
    features = [name for name in features or () if name not in kept_apart]
    predicted = _predicted(table, target, [*features, *kept_apart], needs, notes)
    if features:
        columns = named_features(table, features, predicted)
    else:
        apart = [*predicted, *(table.column(name) for name in kept_apart)]
        columns = default_features(table, apart, needs.task is None, notes)
    predicted = predicted if needs.task else []
    required = [column for column in columns if column.numeric] + predicted * (not needs.keeps_unlabelled)
    rows = _complete_rows(table, required, notes)
    positive = settings.positive if isinstance(settings, ClassifierSettings) else None
    targets = [_target(column, rows, needs, positive, limits, notes) for column in predicted]
    is_test = np.isin(rows, held_out) if held_out is not None else _test_rows(targets, settings, notes)
    places = np.arange(len(rows)) if is_test is None else np.flatnonzero(~is_test)
    if needs.shuffle_seed is not None:
        places = random_stream(needs.shuffle_seed).permutation(places)
    training = rows[places]
    used = tuple(_feature(column, training, is_split=is_test is not None) for column in columns)
    for feature in used:
        _check_range(feature.name, feature.values, "features")
    for each in targets:
        _check_range(each.name, each.values[places], "target")
    is_picture = columns == list(table.pixels)
    if not features and not is_picture and len(training) < table.row_count:
        used = _still_varying(used, notes)
    scaled_because = "" if is_picture and needs.scale == "auto" else _reason_to_scale(used, needs)
    inputs = _inputs(used, needs, bool(scaled_because))
    _check_width(used, inputs, len(rows), limits)
    if scaled_because:
        notes.append(f"The numeric features are standardised, because {scaled_because}.")
    known = tuple(replace(each, values=each.values[places]) for each in targets)
    problem = Problem(table, settings, limits, training, used, inputs, known, scaled_because)
    problem = replace(problem, notes=(*notes, *settings.describe_inactive(problem)))
    return problem if is_test is None else replace(problem, held_out=problem.on_rows(rows[is_test]))


def _predicted(
    table: Table, target: str | Sequence[str] | None, features: Sequence[str] | None, needs: Needs, notes: list[str]
) -> list[Column]:
    names = [target] if isinstance(target, str) else list(dict.fromkeys(target or ()))
    if len(names) > 1 and not needs.many_targets:
        raise Refusal("This algorithm predicts one column. Choose a single target.", "target")
    if names or not needs.task:
        return [table.column(name, "target") for name in names]
    return [choose_target(table, features, "classification" if needs.classes_only else needs.task, notes)]


def _test_rows(targets: list[Target], settings: Settings, notes: list[str]) -> Mask | None:
    if not isinstance(settings, SupervisedSettings) or not settings.test_share:
        return None
    is_test = held_out_mask(targets[0].strata, settings.test_share, settings.seed)
    notes.append(f"Held out for testing, and never used in fitting or scaling: {counted(int(is_test.sum()), 'row')}.")
    return is_test


def _check_width(features: Sequence[Feature], inputs: Sequence[Input], rows: int, limits: Limits) -> None:
    if len(inputs) > max(MOST_INPUTS, len(features)) or len(inputs) * rows > 2 * limits.max_cells:
        widest = max(features, key=lambda feature: len(feature.categories or ()))
        raise TooLarge(
            f"A column for each category would make {len(inputs):,} columns, too many for this table. "
            f"Leave out {quoted(widest.name)}, which has the most categories.",
            "features",
        )


def _check_range(name: str, values: Vector, field: str) -> None:
    """Raise Refusal if `values` vary, but by less than MIN_RANGE. NaN is ignored."""
    if 0 < np.fmax.reduce(values) - np.fmin.reduce(values) < MIN_RANGE:
        raise Refusal(
            f"The training values of {quoted(name)} differ by less than 10⁻⁶⁰, which is too little to calculate with. "
            "Give them in a smaller unit, or choose another column.",
            field,
        )


def _complete_rows(table: Table, required: list[Column], notes: list[str]) -> Integers:
    gappy = [column for column in required if column.missing]
    if not gappy:
        return np.arange(table.row_count)
    rows = np.flatnonzero(~np.any([np.isnan(column.values) for column in gappy], axis=0))
    names = listed((quoted(column.name) for column in gappy), "or")
    if not len(rows):
        raise Refusal(f"Every row is missing {names}, so none can be used. Choose other columns.", "features")
    notes.append(f"Left out: {counted(table.row_count - len(rows), 'row')} with no value for {names}.")
    return rows


def _still_varying(features: tuple[Feature, ...], notes: list[str]) -> tuple[Feature, ...]:
    """Leaving rows out may have left a default feature with a single value."""
    constant = [feature for feature in features if feature.extent[0] == feature.extent[1]]
    if not 0 < len(constant) < len(features):
        return features
    notes.append(
        f"Not used, being the same in every row that is left: {listed(quoted(each.name) for each in constant)}."
    )
    return tuple(feature for feature in features if feature not in constant)


def _feature(column: Column, rows: Integers, is_split: bool = False) -> Feature:
    if column.labels is None:
        return Feature(column.name, column.values[rows])
    if len(rows) == len(column.values) and not column.missing:
        return Feature(column.name, column.values[rows], column.labels)
    labels = column.labels if MISSING in column.labels else (*column.labels, MISSING)
    values = np.nan_to_num(column.values[rows], nan=labels.index(MISSING))
    present, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    if is_split and column.kind != Kind.ORDINAL:  # the table's order, which breaks ties, may come from a test row
        present, codes = present[firsts.argsort()], firsts.argsort().argsort()[codes]
    return Feature(column.name, codes.astype(float), tuple(labels[int(code)] for code in present))


def _reason_to_scale(features: Sequence[Feature], needs: Needs) -> str:
    numeric = [feature for feature in features if feature.numeric]
    if needs.scale != "auto":
        return "the settings ask for it" if needs.scale == "standard" and numeric else ""
    if needs.scale_because:
        return needs.scale_because if numeric else ""
    measured = [feature for feature in numeric if feature.spread and not feature.is_switch]
    if not measured:
        return ""
    narrow, wide = (pick(measured, key=lambda feature: feature.spread) for pick in (min, max))
    if wide.spread > 10 * narrow.spread:
        return f"{quoted(wide.name)} varies over ten times as widely as {quoted(narrow.name)}"
    for feature in measured if needs.offset_matters else ():
        if abs(feature.values.mean()) > 100 * feature.spread:
            return f"{quoted(feature.name)} lies very far from zero"
    return ""


def _inputs(features: Sequence[Feature], needs: Needs, standardise: bool) -> tuple[Input, ...]:
    inputs: list[Input] = []
    for index, feature in enumerate(features):
        if feature.categories and needs.numbers:
            columns = [Input(f"{feature.name} = {name}", index, code) for code, name in enumerate(feature.categories)]
            inputs += columns[needs.baseline :] or columns
        elif feature.numeric and standardise:
            inputs.append(Input(feature.name, index, None, mean_of(feature.values), feature.spread or 1))
        else:
            inputs.append(Input(feature.name, index))
    return tuple(inputs)


def _target(
    column: Column, rows: Integers, needs: Needs, positive: str | None, limits: Limits, notes: list[str]
) -> Target:
    name = quoted(column.name)
    if (unlabelled := np.isnan(column.values[rows])).any():
        if unlabelled.all():
            raise Refusal(f"No row has a value for {name}, so there is nothing to learn from. Label a few.", "target")
        known, values = _target(column, rows[~unlabelled], needs, positive, limits, notes), np.full(len(rows), np.nan)
        values[~unlabelled] = known.values
        return replace(known, values=values)
    if needs.task == "regression" or (needs.task == "auto" and not column.holds_classes):
        if needs.classes_only:
            raise Refusal(
                f"{name} holds measurements, but this algorithm predicts classes. Choose another target, "
                "or set the task to classification to make each value a class.",
                "target",
            )
        if not column.numeric and len(labels := _feature(column, rows).categories or ()) == 2:
            one = _positive_class(labels, None)
            notes.append(
                f"To make {name} a number, {quoted(labels[one])} counts as 1 and {quoted(labels[1 - one])} as 0."
            )
            values = np.where(_feature(column, rows).values == one, 1.0, 0.0)
            return Target(column.name, values, stands_for=(labels[1 - one], labels[one]))
        if not column.numeric:
            raise Refusal(
                f"{name} holds categories, and regression needs numbers. Choose another target, measure or task.",
                "target",
            )
        return Target(column.name, column.values[rows])
    classes: tuple[Cell, ...]
    if column.numeric:
        numbers, codes = np.unique(column.values[rows], return_inverse=True)
        values, classes = codes.astype(float), tuple(map(plain_number, numbers.tolist()))
    else:
        coded = _feature(column, rows)
        values, classes = coded.values, coded.categories or ()
    if needs.classes_only and len(classes) < 2:
        every = "Every labelled row" if needs.keeps_unlabelled else "Every row"
        raise Refusal(f"{every} has {quoted(classes[0])} for {name}, and two classes are needed.", "target")
    if len(classes) > limits.max_classes:
        raise TooLarge(
            f"{name} has {len(classes):,} classes, and the limit is {limits.max_classes}. Choose another target.",
            "target",
        )
    return Target(column.name, values, classes, _positive_class(classes, positive))


def _positive_class(classes: tuple[Cell, ...], asked: str | None) -> int:
    labels = [str(label) for label in classes]
    if asked is None:
        folded = [label.lower() for label in labels]
        return next((folded.index(word) for word in POSITIVE_LABELS if word in folded), len(labels) - 1)
    if asked not in labels:
        raise Refusal(f"There is no class {quoted(asked)}. Choose {listed(map(quoted, labels), 'or')}.", "positive")
    return labels.index(asked)
