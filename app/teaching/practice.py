"""Practice problems: a seed gives a fresh small table, and the questions come from the run on it."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import count
from typing import Any, Literal

from app.algorithms.catalogue import ALGORITHMS
from app.algorithms.entry import Algorithm, Exercise, Moment, Part, Solved
from app.algorithms.evaluation.steps import Judging
from app.arrays import random_stream
from app.config import Limits
from app.errors import NotFound, Refusal
from app.runs.recording import Playback, Recording, record
from app.runs.run import GivenTable, Run, url_of
from app.scene.numbers import datum
from app.scene.question import Blank, Question
from app.scene.story import Line, Sheet, Story
from app.tables.build import table_from_cells
from app.teaching.precision import set_common_precision
from app.words import listed, quoted

Level = Literal["worked", "blanks", "unaided"]
LEVELS: dict[Level, str] = {"worked": "Worked example", "blanks": "With blanks", "unaided": "Unaided"}
MOST_DRAFTS = 2000
EXERCISES = {exercise.name: (algorithm, exercise) for algorithm in ALGORITHMS for exercise in algorithm.exercises}


@dataclass(frozen=True)
class Item:
    question: Question
    story: Story  # its solution
    scaffold: tuple[Line, ...] = ()  # for each blank, working that is shown but for its result


@dataclass(frozen=True)
class PracticeProblem:
    title: str
    statement: str
    sheets: tuple[Sheet, ...]
    items: tuple[Item, ...]
    scaffolded: tuple[tuple[Item, ...], ...]  # for each of `items`, what replaces it at level=blanks
    run: Run[Any]
    follow_ups: int

    def on_paper(self) -> "PracticeProblem":
        end = len(self.items) - self.follow_ups
        return replace(self, items=self.items[:end], scaffolded=self.scaffolded[:end], follow_ups=0)

    def at_level(self, level: Level) -> list[Item]:
        """With blanks, lines of working are set out, and only their results are asked for."""
        return [item for items in self.scaffolded for item in items] if level == "blanks" else list(self.items)


def exercise_for(name: str, kind: str | None = None) -> tuple[Algorithm[Any], Exercise]:
    """By its algorithm's name and its own; or by either alone, which for an algorithm means its first."""
    fitting = [pair for pair in EXERCISES.values() if name in (pair[0].name, pair[1].name)]
    if not fitting:
        names = listed(dict.fromkeys(algorithm.name for algorithm, _ in EXERCISES.values()), "or", most=30)
        raise NotFound(f"There are no practice problems for {quoted(name)}. Choose {names}.")
    for algorithm, exercise in sorted(fitting, key=lambda pair: pair[1].name != name):
        if kind in (None, exercise.name):
            return algorithm, exercise
    kinds = listed((exercise.name for _, exercise in fitting), "or")
    raise Refusal(f"There is no kind {quoted(kind)} here. Choose {kinds}.", "kind")


def practice_url(name: str, seed: int | None = None, level: Level = "unaided") -> str:
    """With no seed, the page draws one."""
    algorithm, exercise = EXERCISES[name]
    parameters = [("kind", name)] * (exercise is not exercise_for(algorithm.name)[1])
    parameters += [("seed", str(seed))] * (seed is not None) + [("level", level)] * (level != "unaided")
    return url_of(f"/practice/{algorithm.name}", parameters).removesuffix("?")


@lru_cache(maxsize=256)
def practice_problem(name: str, seed: int) -> PracticeProblem:
    (algorithm, exercise), random = EXERCISES[name], random_stream(seed)
    for _ in range(MOST_DRAFTS):
        draft = exercise.draft(random)
        given, settings = GivenTable(columns=draft.columns, rows=draft.rows), algorithm.settings(**draft.settings)
        run = Run(dataset=given, features=draft.features, target=draft.target, settings=settings)
        try:
            recording = record(algorithm, table_from_cells(draft.columns, draft.rows, Limits()), run, Limits())
            training, prediction = recording.training(), draft.row and recording.prediction(draft.row)
        except Refusal:
            continue  # such as a table that happens to have one class
        predicted = _moments(prediction) if prediction else []
        solved = Solved(draft, recording.trace, training.moment, predicted, partial(_evaluated, recording))
        if posed := exercise.pose(solved):
            playbacks = [
                recording.evaluation() if isinstance(each.step, Judging) else training for each in posed.moments
            ]
            items, scaffolded = _create_items(exercise, playbacks, posed.moments)
            cells = [
                [cell if isinstance(cell, str) else "" if cell is None else datum(cell) for cell in row]
                for row in draft.rows
            ]
            sheets = (Sheet("", tuple(draft.columns), cells),) if posed.sheets is None else posed.sheets
            return PracticeProblem(exercise.title, posed.statement, sheets, items, scaffolded, run, posed.follow_ups)
    raise AssertionError(f"no draft of {name} was worth posing")


def _moments(playback: Playback) -> list[Moment[Any]]:
    return [playback.moment(path) for path in playback.trace.walk((), 1)]


def _evaluated(recording: Recording) -> list[Moment[Any]]:
    return _moments(recording.evaluation())


def _create_items(
    exercise: Exercise, playbacks: list[Playback], moments: list[Moment[Any]]
) -> tuple[tuple[Item, ...], tuple[tuple[Item, ...], ...]]:
    """Return the items at level=unaided, and what replaces each at level=blanks.

    All require the same digits, so that an answer with those digits can be carried into every later part.
    """
    line_numbers, parts = count(1), []
    for playback, moment in zip(playbacks, moments, strict=True):
        story = playback.explain(moment)
        question = (exercise.ask or playback.ask)(moment, story)
        assert question, f"nothing is asked at {moment.step}"
        parts.append(Part(moment, story, question, line_numbers))
    exercise.scaffold(parts)
    groups = list(map(_apply_scaffold, parts))
    graded = iter(set_common_precision([item.question for group in groups for item in group]))
    groups = [[_replace_question(item, next(graded)) for item in group] for group in groups]
    return tuple(group[0] for group in groups), tuple(tuple(group[1:]) for group in groups)


def _apply_scaffold(part: Part) -> list[Item]:
    """Return the item at level=unaided, followed by the items at level=blanks."""
    lines, story, question = tuple(part.lines), part.story, part.question
    if not lines:
        return [Item(question, story)] * 2
    blanks = tuple(map(Blank.of, lines))
    if question.options:
        working = Question(question.topic, f"{question.prompt} First the working.", question.hint, blanks=blanks)
        return [Item(question, story), Item(working, replace(story, text=""), lines), Item(question, story)]
    extra_count = len(lines) - len(question.blanks)
    chained = (
        replace(blank, expression=line.expression)
        for blank, line in zip(question.blanks, lines[extra_count:], strict=True)
    )
    slips = tuple(replace(slip, values=(None,) * extra_count + slip.values) for slip in question.slips)
    return [
        Item(replace(question, blanks=tuple(chained)), story),
        Item(replace(question, blanks=blanks, slips=slips), story, lines),
    ]


def _replace_question(item: Item, question: Question) -> Item:
    """The operands of each line are printed with enough digits for its blank."""
    lines = zip(item.scaffold, question.blanks, strict=False)
    return Item(question, item.story, tuple(replace(line, digits=blank.digits + 1) for line, blank in lines))
