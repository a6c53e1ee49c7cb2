"""The stories of the steps that every algorithm shares: preparing the table, and asking about a new row."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.shared.cells import feature_text
from app.arrays import Integers, Vector, ties_for_highest
from app.modelling.problem import Problem, Target
from app.modelling.steps import Ask, OneHot, Prepare, Standardise
from app.scene.arithmetic import Expression, Root, Square, Symbol, long_mean, long_total, ratio, term
from app.scene.numbers import coordinates, datum, subscript
from app.scene.story import Fact, Formula, Line, Story
from app.words import counted, listed, shortened


def shared_story(moment: Moment[Any], aim: str) -> Story:
    """`aim` is a sentence on what the algorithm is about to do with the table."""
    problem = moment.problem
    match moment.step:
        case Prepare() as step:
            return _prepare(problem, step, aim)
        case Standardise() as step:
            return _standardise(problem, step)
        case OneHot() as step:
            return _one_hot(problem, step)
        case Ask() as step:
            return _ask(moment, step)
    raise TypeError(f"no story for {moment.step}")


def input_names(problem: Problem[Any], most: int = 4) -> str:
    return listed((shortened(column.name, 24) for column in problem.inputs), most=most)


def input_legend(problem: Problem[Any], symbol: str = "x") -> str:
    """Which column each symbol stands for, for the terms that a long sum shows."""
    names = [
        f"{symbol}{subscript(index)} is {shortened(column.name, 20)}" for index, column in enumerate(problem.inputs, 1)
    ]
    shown = names if len(names) <= 4 else [*names[:2], "…", names[-1]]
    return ", ".join(shown) + (", with numbers standardised" if problem.scaled else "")


def tally_text(target: Target, counts: Sequence[int], most: int = 4) -> str:
    """'9 Yes, 5 No'. A label that is a number is set apart from its count."""
    present = [(counts[code], target.labels[code]) for code in target.commonest_first if counts[code]]
    parts = [
        f"{count:,} of class {label}" if label[0] in "-0123456789" else f"{count:,} {shortened(label, 20)}"
        for count, label in present
    ]
    return ", ".join(parts if len(parts) <= most else [*parts[: most - 1], "…"])


def class_name(problem: Problem[Any], code: int) -> str:
    label = shortened(problem.target.labels[code], 24)
    return label if isinstance(problem.target.classes[code], str) else f"class {label}"


def describe_change(before: float, after: float) -> str:
    return "falls to" if after < before else "rises to" if after > before else "stays at"


def describe_highest(probabilities: Vector) -> str:
    """Return a phrase for the rank of the highest of `probabilities`."""
    return "the highest" if ties_for_highest(probabilities).sum() == 1 else "a tie that goes to the first class"


def rows_right(problem: Problem[Any], predicted: Integers) -> Line:
    right = int((predicted == problem.target.codes).sum())
    return Line("Training rows right", ratio(right, problem.row_count), right / problem.row_count)


def weighted_sum(weights: Vector, point: Vector) -> Expression:
    """Among many inputs, those that are 0 are left out: most of a one-hot row is."""
    used = np.flatnonzero(point) if len(point) > 4 else np.arange(len(point))
    parts = np.array([weights[0], *(weights[1:] * point)[used]])
    return long_total(parts, lambda i: term(weights[used[i - 1] + 1]) * point[used[i - 1]] if i else weights[0], most=5)


def row_count_text(problem: Problem[Any], row: int) -> str:
    """How far through the rows a step is. It is not called a row number once rows left out have made the two differ."""
    return f"{'Row ' * (int(problem.rows[row]) == row)}{row + 1:,} of {problem.row_count:,}"


def cautions(moment: Moment[Any]) -> str:
    found = moment.query.cautions if moment.query else ()
    return "".join(f" {caution}" for caution in found[:2]) + (" There are more such cases." if found[2:] else "")


def _prepare(problem: Problem[Any], step: Prepare, aim: str) -> Story:
    names = [shortened(feature.name, 24) for feature in problem.features]
    facts = [Fact("Features", listed(names, most=5))]
    if target := problem.maybe_target:
        counts = (
            np.bincount(target.codes[target.codes >= 0], minlength=len(target.classes)).tolist()
            if target.classes
            else []
        )
        facts.append(Fact("Target", f"{shortened(target.name)}: {tally_text(target, counts) or 'a number'}"))
    if step.held_out:
        facts.append(Fact("Held out", f"{counted(step.held_out, 'more row')}, drawn hollow, to test the model on"))
    if step.left_out:
        facts.append(Fact("Left out", f"{counted(step.left_out, 'row')} with missing values"))
    if any(column.category is not None for column in problem.inputs):
        facts.append(Fact("One-hot", f"categories become 0-or-1 columns, making {len(problem.inputs):,} inputs"))
    if problem.scaled:
        facts.append(Fact("Scaled", f"because {problem.scaled_because}"))
    by = listed(names) if len(names) <= 2 and len("".join(names)) < 30 else counted(len(names), "feature")
    return Story(("The data",), f"{counted(step.rows, 'row')}, described by {by}", aim, facts=tuple(facts))


def _standardise(problem: Problem[Any], step: Standardise) -> Story:
    values = problem.features[problem.feature_index[step.feature]].values
    count, name = len(values), shortened(step.feature)
    working = [Line("Mean", long_mean(values), step.mean)]
    if varies := values.min() < values.max():
        squares = np.square(values - step.mean)
        total = long_total(squares, lambda row: Square(term(values[row]) - step.mean), most=3)
        working.append(Line("Deviation", Root(total / count), step.deviation))
    working.append(
        Line(problem.row_name(0), (term(values[0]) - step.mean) / step.deviation, step.first_row, chosen=True)
    )
    return Story(
        ("The data", "Standardise"),
        f"{name} is put on a standard scale",
        "Each value becomes its distance from the mean in standard deviations, so that units no longer matter."
        if varies
        else "It is the same in every row, so it simply becomes 0.",
        formula=Formula("new value", (Symbol("x") - Symbol("mean")) / Symbol("deviation")),
        working=tuple(working),
    )


def _one_hot(problem: Problem[Any], step: OneHot) -> Story:
    feature = problem.feature_index[step.feature]
    own = problem.matrix[0, [column.feature == feature for column in problem.inputs]]
    first = f"{shortened(feature_text(problem, feature, 0))} becomes {coordinates(own, most=8)}"
    why = "Arithmetic needs numbers. Each category gets a column that is 1 in its own rows and 0 in all the others."
    if (baseline := (problem.features[feature].categories or ())[0]) not in step.categories:
        why = f"Each category gets a column that is 1 in its own rows, but for {shortened(baseline)}: that is all 0s."
    return Story(
        ("The data", "One-hot"),
        f"{shortened(step.feature)} becomes {counted(len(step.categories), 'column')} of 0 or 1",
        why,
        facts=(Fact("Columns", listed(map(shortened, step.categories), most=6)), Fact(problem.row_name(0), first)),
    )


def _ask(moment: Moment[Any], step: Ask) -> Story:
    problem = moment.problem
    facts = [
        Fact(name, "not given" if cell is None else shortened(cell) if isinstance(cell, str) else datum(cell))
        for name, cell in step.row.items()
    ]
    working = [
        Line(column.name, (term(float(step.row[column.name] or 0)) - column.centre) / column.spread, value)
        for column, value in zip(problem.inputs, step.inputs, strict=True)
        if problem.scaled and column.category is None and value is not None
    ]
    question = (
        f"What is the new row’s {shortened(problem.target.name)}?"
        if problem.maybe_target
        else "Where does the new row belong?"
    )
    how = (
        "First its numbers are standardised, as the training rows’ were."
        if working
        else "Training is over, and the model stays as it is."
    )
    shown = facts if len(facts) <= 6 else [*facts[:5], Fact("…", f"and {len(facts) - 5} more")]
    return Story(
        ("Predict", "The new row"),
        question,
        how + cautions(moment),
        facts=() if working else tuple(shown),
        working=tuple(working[:4]),
    )


def new_row_fact(point: Vector) -> Fact:
    return Fact("New row", f"is at {coordinates(point)}", key="query")
