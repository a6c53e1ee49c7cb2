"""Worksheets and exam papers: problems with marks, in numbered variants."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from app.algorithms.learners import WrapperSettings
from app.algorithms.shared.cells import name_heading
from app.errors import Refusal, TooLarge
from app.modelling.problem import Problem
from app.modelling.settings import Settings, control_of
from app.runs.recording import Recording
from app.runs.run import setting_text
from app.scene.numbers import datum
from app.scene.question import Question
from app.scene.story import Sheet
from app.teaching.disclosure import list_independent_subsets
from app.teaching.practice import Item, Level, practice_problem, practice_url
from app.teaching.rounds import MOST, Asked, round_of
from app.words import listed

MOST_ROWS, MOST_COLUMNS = 50, 8
MIN_PARTS = 3
MIN_PART_RATIO = 0.6  # of the largest number of parts that the round allows
MAX_CANDIDATES = 20  # questions to select from when a round of the usual length yields fewer than MIN_PARTS
_TRUNCATED_LIST = re.compile(r"[,;] …| and [\d,]+ more$")


@dataclass(frozen=True)
class Task:
    title: str
    statement: str
    sheets: Sequence[Sheet]
    items: Sequence[Item]
    marks: int
    link: str = ""
    shows_given: bool = False
    working: Sequence[Sheet] = ()  # for the key


@dataclass(frozen=True)
class Paper:
    title: str
    variants: list[list[Task]]
    exam_seed: str | None  # printed on the key alone


def equalize_marks(variants: list[list[Task]]) -> list[list[Task]]:
    """Give each task the marks that it has in variant 1, so that totals are equal whatever the number of variants."""
    return [
        [replace(task, marks=first.marks) for task, first in zip(tasks, variants[0], strict=True)] for tasks in variants
    ]


def seed_for(seed: int, exam_seed: str | None, variant: int, place: int) -> int:
    """A worksheet's are short and have links. An exam's cannot be found by trying the links."""
    if exam_seed:
        return int.from_bytes(sha256(f"{exam_seed.lower()} {variant} {place}".encode()).digest()[:16])
    return (seed + variant + 1000 * place) % 2**32


def problem_task(name: str, seed: int, level: Level, marks: int | None, is_exam: bool) -> Task:
    problem = practice_problem(name, seed).on_paper()
    link = "" if is_exam else practice_url(name, seed, level)
    return Task(
        problem.title, problem.statement, problem.sheets, problem.at_level(level), marks or len(problem.items), link
    )


def run_task(recording: Recording, round_number: int, marks: int | None, link: str, with_working: bool) -> Task:
    problem, algorithm = recording.problem, recording.algorithm
    if problem.row_count > MOST_ROWS or len(problem.features) > MOST_COLUMNS:
        raise TooLarge(
            f"A worksheet prints its table, which can have {MOST_ROWS} rows and {MOST_COLUMNS} features. Use "
            "a smaller one.",
            "run",
        )
    items = [Item(asked.question, asked.story) for asked in _select_questions(recording, round_number)]
    if not items:
        raise Refusal("Nothing in that run can be worked out by hand. Choose another.", "run")
    changed_settings = list(_changed_settings(problem.settings))
    settings = listed(changed_settings, most=len(changed_settings))
    statement = (
        f"{algorithm.title} is run on this table{f', with {settings}' if settings else ''}. "
        f"{' '.join(algorithm.conventions)}"
    )
    working = algorithm.sheets(problem, recording.trace.steps) if with_working else []
    title = f"{algorithm.title} on {problem.table.name}"
    return Task(
        title,
        statement,
        [algorithm.on_paper(problem, _table(problem))],
        items,
        marks or len(items),
        link,
        True,
        working,
    )


def _select_questions(recording: Recording, round_number: int) -> list[Asked]:
    """Return independent questions of the round: at least MIN_PARTS, and one on training, if the run has them.

    `round_number` also chooses a question to include, so that variants differ and a question whose answer many others
    print, such as a slope, is still asked.
    """
    for max_count in (MOST, MAX_CANDIDATES):
        questions = [
            asked for asked in round_of(recording, round_number, max_count=max_count) if _is_complete(asked.question)
        ]
        subsets = list_independent_subsets([asked.question for asked in questions])
        subsets = [subset for subset in subsets if any(questions[index].is_training for index in subset)] or subsets
        if len(subsets[0]) >= MIN_PARTS:
            break
    if not questions:
        return []
    min_count = max(MIN_PART_RATIO * len(subsets[0]), min(len(subsets[0]), MIN_PARTS))
    subsets = [subset for subset in subsets if len(subset) >= min_count]
    eligible = sorted(set().union(*subsets))
    cycle, offset = divmod(round_number - 1, len(eligible))
    subsets = [subset for subset in subsets if eligible[offset] in subset]
    largest = [subset for subset in subsets if len(subset) == len(subsets[0])]
    return [questions[index] for index in largest[cycle % len(largest)]]


def _is_complete(question: Question) -> bool:
    """Whether `question` can be answered without its figure: no list is truncated, and no two options look alike."""
    is_truncated = any(_TRUNCATED_LIST.search(fact.text) for fact in question.given)
    return not is_truncated and len({option.text for option in question.options}) == len(question.options)


def _changed_settings(settings: Settings) -> Iterator[str]:
    fields = type(settings).model_fields
    for name, value in settings.model_dump(exclude_defaults=True).items():
        if name in fields:
            text = control_of(fields[name]).options.get(str(value)) or setting_text(value)
            yield f"{fields[name].title} “{text}”" if text[:1].isalpha() else f"{fields[name].title} = {text}"
    if isinstance(settings, WrapperSettings):
        yield from _changed_settings(settings.learner_settings())


def _table(problem: Problem[Any]) -> Sheet:
    """Return every feature and target, with no rounding."""
    columns = [
        *((feature.name, feature.categories or (), feature.values) for feature in problem.features),
        *((target.name, target.labels if target.classes else (), target.values) for target in problem.targets),
    ]
    rows = [
        [
            problem.row_name(row).removeprefix("Row "),
            *(_format_cell(float(values[row]), labels) for _, labels, values in columns),
        ]
        for row in range(problem.row_count)
    ]
    return Sheet("", (name_heading(problem).text, *(name for name, _, _ in columns)), rows)


def _format_cell(value: float, labels: Sequence[str]) -> str:
    """`value` is an index into `labels`, if there are any. NaN is a missing label."""
    if math.isnan(value):
        return "?"
    return labels[int(value)] if labels else datum(value)
