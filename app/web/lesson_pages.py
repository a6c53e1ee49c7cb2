"""Lessons: each stop as a few clicks on the player's stage, and their list in the API."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from app.errors import NotFound, Refusal
from app.runs.library import Library
from app.runs.run import url_of
from app.scene.figures.multiples import Miniature, Multiples
from app.scene.layout import Layout, main_figure
from app.scene.story import Fact, Story
from app.scene.timeline import Timeline
from app.teaching.by_hand import MY
from app.teaching.exhibits import Exhibit, quoting
from app.teaching.lessons import Click, Lesson, Mistake, Stop, Written, lesson_files, lesson_named
from app.web.address import ROW
from app.web.lesson_links import exhibits_of
from app.web.link import Link
from app.web.rendering import TheLibrary
from app.web.step_view import Scrub, StepView, stage_page

router = APIRouter()


@dataclass(frozen=True)
class Beat:
    exhibit: Exhibit
    story: Story
    question: str = ""
    is_answered: bool = False
    given: Collection[str] = ()  # the parameters that its link sets, which no earlier drag overrules


@dataclass(frozen=True)
class LessonView(StepView):
    question: str = ""
    is_answered: bool = False


@contextmanager
def _blaming(lesson: Lesson, written: Written) -> Iterator[None]:
    try:
        yield
    except Mistake:
        raise
    except Refusal as refusal:
        raise Mistake(lesson.file, written.line, str(refusal)) from None


def _exhibits(library: Library, lesson: Lesson, click: Click, changes: dict[str, str]) -> list[Exhibit]:
    """Several links at once are shown side by side, small."""
    found = []
    for link in click.links:
        with _blaming(lesson, link):
            found.append(exhibits_of(library, link.text, changes))
    if len(found) == 1:
        return found[0]

    def together() -> Layout:
        titled = zip(click.links, found, strict=True)
        return Multiples(
            "links", [Miniature(link.caption, main_figure(each[0].layout()), has_words=True) for link, each in titled]
        )

    return [replace(found[0][0], layout=together, story=None, question="")]


def beats_of(library: Library, lesson: Lesson, stop: Stop, changes: dict[str, str]) -> list[Beat]:
    """The prose keeps the numbers of the link as it is written, whatever has been dragged since."""
    beats: list[Beat] = []
    written: list[Exhibit] = []
    live: list[Exhibit] = []

    def said(lines: list[Written]) -> str:
        texts = []
        for line in lines:
            with _blaming(lesson, line):
                texts.append(quoting(line.text, written[0].numbers))
        return " ".join(texts)

    for click in stop.clicks:
        written = _exhibits(library, lesson, click, {}) if click.links else written[-1:]
        live = live[-1:] if not click.links else _exhibits(library, lesson, click, changes) if changes else written
        first, *others = live
        question = beats[-1].question if click.is_answer else said(click.question) or first.question
        story = Story((stop.chapter,), stop.title, said(click.prose))
        if first.story and not click.question:  # the working would give a question's answer away
            is_scored = "mode=by-hand" in first.url
            told = (Fact("Score", first.story.headline),) if is_scored else first.story.facts * bool(first.question)
            story = replace(story, facts=told, working=first.story.working)
        given = {name for link in click.links for name, _ in parse_qsl(link.text.partition("?")[2])}
        beats.append(Beat(first, story, question, click.is_answer, given))
        for exhibit in others:
            assert exhibit.story
            own = replace(
                exhibit.story, where=(stop.chapter, stop.title), headline=exhibit.story.headline or stop.title
            )
            beats.append(Beat(exhibit, own, exhibit.question))
    return beats


def mistakes_in(library: Library, name: str) -> list[str]:
    """The first in each stop, found by running every link."""
    try:
        lesson = lesson_named(name, library.limits.lessons)
    except Mistake as mistake:
        return [str(mistake)]
    mistakes = []
    for stop in lesson.stops:
        try:
            beats_of(library, lesson, stop, {})
        except Mistake as mistake:
            mistakes.append(str(mistake))
    return mistakes


def all_lessons(library: Library) -> tuple[list[Lesson], list[str]]:
    """Those that can be read, and what is wrong with the others."""
    lessons, mistakes = [], []
    for name in lesson_files(library.limits.lessons):
        try:
            lessons.append(lesson_named(name, library.limits.lessons))
        except Mistake as mistake:
            mistakes.append(str(mistake))
    return lessons, mistakes


@router.get("/lessons/{name}", include_in_schema=False)
def lesson_page(
    library: TheLibrary, request: Request, name: str, stop: Annotated[int, Query(ge=1)] = 1, click: int = 1
) -> HTMLResponse:
    """A `click` of 0 is the stop's last."""
    lesson, link = (
        lesson_named(name, library.limits.lessons),
        Link(f"/lessons/{name}", request.query_params.multi_items()),
    )
    if stop > len(lesson.stops):
        raise NotFound(f"There is no stop {stop:,}: this lesson has {len(lesson.stops)}.")
    changes = {key: value for key, value in link.parameters if key.startswith((MY, ROW))}
    beats = beats_of(library, lesson, lesson.stops[stop - 1], changes)
    click = click if 1 <= click <= len(beats) else len(beats)
    beat, viewing = beats[click - 1], link.viewing
    shown = [(key, "1") for key, is_on in (("present", viewing.present), ("embed", viewing.embed)) if is_on]

    def to(number: int, within: int = 1) -> Link:
        given = beats[within - 1].given if number == stop and within != click else ()
        kept = [(key, value) for key, value in changes.items() if number == stop and key not in given]
        return Link(link.path, [("stop", str(number)), *[("click", str(within))] * (within != 1), *shown, *kept])

    onward = to(stop, click + 1) if click < len(beats) else to(stop + 1) if stop < len(lesson.stops) else None
    back = to(stop, click - 1) if click > 1 else to(stop - 1, 0) if stop > 1 else None
    links = {
        "back": back.url if back else None,
        "next": onward.url if onward else None,
        "first": to(1).url,
        "last": to(len(lesson.stops), 0).url,
    }
    step = LessonView(
        f"{stop}.{click}",
        to(stop, click).changed(room=viewing.room or None),
        beat.story,
        beat.exhibit.layout(),
        Timeline([each.chapter for each in lesson.stops]),
        stop - 1 + (click - 0.5) / len(beats),
        stop,
        links | {"explore": f"{beat.exhibit.url}&{urlencode([('lesson', f'{name}:{stop}.{click}'), *shown])}"},
        [each.url for each in (onward, back) if each],
        Scrub(stop, len(lesson.stops), Link(link.path, [*shown, ("stop", "")]).url),
        mode="lesson",
        is_wide=len(beat.story.working) < 2 + bool(beat.story.facts) and beat.story.where[1:] == (),
        question=beat.question,
        is_answered=beat.is_answered,
    )
    return stage_page(request, step, lesson.title, [], lesson=lesson)


class StopAnswer(BaseModel):
    title: str
    chapter: str
    url: str


class LessonAnswer(BaseModel):
    name: str
    title: str
    url: str
    stops: list[StopAnswer]


@router.get("/api/v1/lessons", tags=["Teaching"], summary="Every lesson, with its stops")
def list_lessons(library: TheLibrary) -> list[LessonAnswer]:
    return [
        LessonAnswer(
            name=lesson.name,
            title=lesson.title,
            url=url_of(f"/lessons/{lesson.name}", []).removesuffix("?"),
            stops=[
                StopAnswer(
                    title=stop.title,
                    chapter=stop.chapter,
                    url=url_of(f"/lessons/{lesson.name}", [("stop", str(number))]),
                )
                for number, stop in enumerate(lesson.stops, 1)
            ],
        )
        for lesson in all_lessons(library)[0]
    ]
