"""From a link in a lesson to the exhibits that it stands for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from urllib.parse import parse_qsl

from app.errors import Refusal
from app.runs.comparing.series import Turn
from app.runs.library import Library
from app.scene.figures.multiples import frozen
from app.scene.layout import Layout, main_figure
from app.scene.numbers import showing
from app.scene.story import Story
from app.teaching.exhibits import Exhibit, TableLook, run_numbers, table_exhibit
from app.teaching.marking import answer_text
from app.teaching.rounds import Asked, round_of
from app.teaching.table_questions import column_questions, task_questions
from app.trace.route import Route
from app.trace.trace import Path, Trace, parse_path, path_text
from app.web.address import Address
from app.web.link import Link
from app.web.modes import completed, playback_of, shown_fit
from app.web.problems import checked
from app.words import listed, quoted

MOST_STEPS = 60
_DATASET = re.compile(r".*/data/(?P<id>[^/]+)(?P<quiz>/quiz)?")


def exhibits_of(library: Library, url: str, changes: dict[str, str]) -> list[Exhibit]:
    """`changes` are what dragging or clicking on the stage has set."""
    path, _, query = url.partition("#")[0].partition("?")
    if "/explore/" in path:
        return _of_a_run(library, Address.of_link(url), changes)
    if not (named := _DATASET.fullmatch(path)):
        raise Refusal(f"{quoted(url)} is no link to a run or a dataset.")
    table = library.table(named["id"])
    link = Link(f"/data/{table.id}{named['quiz'] or ''}", parse_qsl(query))
    if named["quiz"]:
        questions = task_questions(library, table) if link.texts.get("about") == "tasks" else column_questions(table)
        return _of_questions(questions, link)
    return [table_exhibit(table, checked(TableLook, link.texts), link.url)]


def _of_a_run(library: Library, given: Address, changes: dict[str, str]) -> list[Exhibit]:
    steps = given.texts.get("steps") or given.texts.get("step")
    address = given.changed(**changes).changed(
        steps=None, figure=None, step=None, present=None, embed=None, lesson=None
    )
    if unknown := given.changed(steps=None, figure=None).ignored:
        raise Refusal(f"{given.algorithm.title} has no setting {listed(map(quoted, unknown), 'or')}.")
    recording, viewing = library.recording(address.algorithm, address.run), address.viewing
    if viewing.mode == "your-turn":
        return _of_questions(round_of(recording, viewing.round), address.changed(steps=steps))
    if viewing.mode == "working":
        raise Refusal("All working is too long for a stop. Link to a step instead.")
    address = completed(address, recording)
    playback, axes = (
        playback_of(library, address, recording),
        shown_fit(address, recording).axes(viewing.across, viewing.up),
    )

    def exhibit(path: Path) -> Exhibit:
        moment = playback.moment(path, axes)
        with showing(viewing.shown_digits):
            story = playback.explain(moment)
        is_live = viewing.mode in ("by-hand", "predict")  # elsewhere a drag would start another run, with other steps
        story = story if is_live else story.remove_instruction()

        def layout() -> Layout:
            drawn = main_figure(playback.draw(moment)) if given.texts.get("figure") == "main" else playback.draw(moment)
            return drawn if is_live else frozen(drawn)

        return Exhibit(layout, address.changed(step=path_text(path)).url, run_numbers(recording, playback, path), story)

    return list(map(exhibit, _paths(playback.trace, steps or ("last" if playback.opens_at_end else "1"))))


def _paths(trace: Trace, steps: str) -> list[Path]:
    """Such as 3, 4.1..4.5, last. A range goes as Next would, at the depth of its first step."""

    def read(text: str) -> Path:
        return (len(trace.steps),) if text.strip() == "last" else parse_path(text.strip())

    def each() -> Iterator[Path]:
        for part in steps.split(","):
            first, *rest = map(read, part.split("..", 1))
            trace.lineage(first)
            yield first
            for last in rest:
                trace.lineage(last)
                yield from takewhile(last.__ge__, Route(trace, len(first) - 1).onward(first))

    if len(paths := list(islice(each(), MOST_STEPS + 1))) > MOST_STEPS:
        raise Refusal(f"One link can go through {MOST_STEPS} steps. Choose fewer.")
    return paths


def _of_questions(questions: list[Asked], link: Link) -> list[Exhibit]:
    """Each is put to the room, and answered at the next click."""
    numbered, url = Trace(tuple(map(Turn, range(len(questions)))), None), link.changed(steps=None).url
    exhibits = []
    for number, *_ in _paths(numbered, link.texts.get("steps", "1..last")):
        asked = questions[number - 1]
        given = Story((), "", "", facts=asked.question.given)
        solution = asked.story.remove_instruction()
        answer = replace(solution, text=f"{answer_text(asked.question)}. {solution.text}")
        exhibits.append(Exhibit(partial(_still, asked.before), url, {}, given, asked.question.prompt))
        exhibits.append(Exhibit(partial(_still, asked.after), url, {}, answer))
    return exhibits


def _still(layout: Callable[[], Layout]) -> Layout:
    return frozen(layout())
