"""The front page."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from app.algorithms.catalogue import ALGORITHMS
from app.algorithms.entry import Algorithm
from app.config import Limits
from app.runs.recording import record
from app.runs.run import example_links, example_run
from app.scene.layout import Room, arrange
from app.tables.builtin import built_in_table
from app.web.lesson_pages import all_lessons
from app.web.own_tables import list_own_tables
from app.web.rendering import TheLibrary, page

router = APIRouter(include_in_schema=False)


@router.get("/")
def gallery(library: TheLibrary, request: Request) -> HTMLResponse:
    cards = [(algorithm, _thumbnail(algorithm), example_links(algorithm)) for algorithm in ALGORITHMS]
    lessons, mistakes = all_lessons(library)
    return page(
        "gallery.html",
        cards=cards,
        lessons=lessons,
        mistakes=mistakes,
        limits=library.limits,
        own=list_own_tables(library, request),
    )


@cache
def _thumbnail(algorithm: Algorithm[Any]) -> Markup:
    """The main figure of a real step."""
    example = algorithm.examples[0]
    recording = record(algorithm, built_in_table(example.dataset), example_run(algorithm, example), Limits())
    return arrange(recording.figure(algorithm.thumbnail), Room(440, 330)).svg(algorithm.name)
