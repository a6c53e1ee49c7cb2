"""Questions about a table itself: the kind of each column, and the kind of task that a target makes."""

from collections.abc import Iterator
from contextlib import suppress

from app.algorithms.catalogue import algorithm_named
from app.errors import Refusal
from app.runs.library import Library
from app.runs.run import Run
from app.scene.layout import above
from app.scene.portraits import column_figure, table_figure
from app.scene.question import Option, Question
from app.scene.story import Fact, Story
from app.tables.builtin import BUILT_IN
from app.tables.table import Column, Kind, Table
from app.teaching.rounds import Asked
from app.words import shortened

MOST_COLUMNS = 10
KINDS = {
    Kind.REAL: "a measurement",
    Kind.WHOLE: "numbers without fractions",
    Kind.BINARY: "one of two values",
    Kind.NOMINAL: "categories in no order",
    Kind.ORDINAL: "categories in an order",
    Kind.IDENTIFIER: "names the row",
    Kind.DATE: "dates the row",
}
TASKS = {
    "Regression": ("linear-regression", "The answer is a number, so a line or curve is fitted to it."),
    "Classification": ("decision-tree", "The answer is one of a few classes, so the model learns to tell them apart."),
    "Clustering": ("k-means", "There is no answer to learn from, so the model looks for groups by itself."),
}


def column_questions(table: Table) -> list[Asked]:
    return [_kind_of(table, column) for column in table.columns[:MOST_COLUMNS]]


def _kind_of(table: Table, column: Column) -> Asked:
    slips = {Kind.NOMINAL: "With only two values there is a closer name."} if column.kind == Kind.BINARY else {}
    if column.kind == Kind.IDENTIFIER:
        slips[Kind.WHOLE] = "These are digits, but adding them up would mean nothing."
    # Nothing in a file says whether its categories have an order, so only a built-in table can rule that out.
    right = {column.kind, *[Kind.ORDINAL] * (column.kind == Kind.NOMINAL and table.id not in BUILT_IN)}
    options = tuple(Option(kind.capitalize(), kind in right, slip=slips.get(kind, "")) for kind in Kind)
    values = dict.fromkeys(shortened(str(cell), 14) for cell in column.cells(0, 200) if cell is not None)
    given = (
        Fact("Values", f"{', '.join(list(values)[:5])}{', …' * (column.distinct > 5)}"),
        Fact("Different ones", f"{column.distinct:,}"),
    )
    hint = "Can you do sums with the values? Can you put them in order? Does each row have its own?"
    question = Question("columns", f"What kind of column is {shortened(column.name)}?", hint, given, options=options)
    story = Story(
        (),
        f"{shortened(column.name)}: {column.kind}",
        f"That means: {KINDS[column.kind]}.",
        facts=given,
    )
    figure, chart = table_figure(table, column.name), column_figure(column)
    return Asked(question, story, lambda: figure, lambda: above((figure, 2.6), (chart, 1)) if chart else figure, {})


def task_questions(library: Library, table: Table) -> list[Asked]:
    """Whole numbers that repeat could be either task, so they are not asked about."""
    targets = [
        each for each in table.columns if not each.names_rows and not (each.kind == Kind.WHOLE and each.holds_classes)
    ]
    numbers, classes = ([each for each in targets[::-1] if each.holds_classes == kind] for kind in (False, True))
    chosen = [*numbers[:1], *classes[:1], None, *classes[1:2], *numbers[1:2]]
    return [asked for target in chosen for asked in _task_of(library, table, target)]


def _task_of(library: Library, table: Table, target: Column | None) -> Iterator[Asked]:
    task = "Clustering" if target is None else "Classification" if target.holds_classes else "Regression"
    (name, why), wish = TASKS[task], f"predict {shortened(target.name)}" if target else "find rows that are alike"
    algorithm, hint = algorithm_named(name), "Is there a column to predict? If so, does it hold numbers or classes?"
    with suppress(Refusal):
        run = Run(
            dataset=str(table.id), features=None, target=target.name if target else None, settings=algorithm.settings()
        )
        recording = library.recording(algorithm, run)
        options = tuple(Option(each, each == task) for each in TASKS)
        result = Fact(algorithm.title, algorithm.explain(recording.moment()).headline)
        yield Asked(
            Question(task.lower(), f"You want to {wish}. What kind of task is that?", hint, options=options),
            Story((), f"To {wish} is {task.lower()}", why, facts=(result,)),
            lambda: table_figure(table, target.name if target else ""),
            recording.figure,
            {},
        )
