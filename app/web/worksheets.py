"""Ordering a worksheet or an exam paper, from the page or the API."""

import secrets
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from app.errors import Refusal, TooLarge
from app.exports.latex import as_latex
from app.exports.moodle import as_moodle
from app.modelling.settings import CHECKED, Seed
from app.runs.library import Library
from app.teaching.marking import answer_text
from app.teaching.papers import Paper, Task, equalize_marks, problem_task, run_task, seed_for
from app.teaching.practice import EXERCISES, exercise_for
from app.web.address import Address
from app.web.modes import bare
from app.web.problems import PROBLEMS, checked
from app.web.rendering import TheLibrary, download, page, site_of

router = APIRouter()
MAX_VARIANTS = 200
MOST_TASKS = 600  # problems × variants


class Entry(BaseModel):
    model_config = CHECKED

    problem: str | None = Field(None, description="A kind of practice problem, or an algorithm that has one.")
    run: str | None = Field(None, description="Or else a link to a run on a small table.")
    marks: int | None = Field(None, ge=1, le=1000, description="By default, one for each question of variant 1.")


class Order(BaseModel):
    model_config = CHECKED

    problems: list[Entry] = Field(min_length=1, max_length=20)
    title: str = Field("Worksheet", max_length=120, pattern=r"^[^\x00-\x1f]*$")
    variants: int = Field(1, ge=1, le=MAX_VARIANTS)
    level: Literal["blanks", "unaided"] = "unaided"
    seed: Seed = 0
    exam_seed: str | None = Field(
        None, pattern="^[0-9a-fA-F]{32,64}$", description="32 random hex digits. It makes an exam, with no links."
    )
    part: Literal["questions", "key"] = "questions"
    format: Literal["html", "latex", "moodle"] = "html"


def _task(library: Library, order: Order, place: int, variant: int) -> Task:
    entry, seed = order.problems[place], seed_for(order.seed, order.exam_seed, variant, place)
    if bool(entry.problem) == bool(entry.run):
        raise Refusal("Each entry needs either a problem or a run.", "problems")
    if entry.problem:
        return problem_task(exercise_for(entry.problem)[1].name, seed, order.level, entry.marks, bool(order.exam_seed))
    address = bare(Address.of_link(entry.run or "", "run")).changed(embed=None, lesson=None)
    round_number = seed if order.exam_seed else variant + 1
    link = "" if order.exam_seed else address.changed(mode="your-turn", round=round_number if variant else None).url
    return run_task(library.recording(address.algorithm, address.run), round_number, entry.marks, link, not variant)


@router.post("/api/v1/worksheets", tags=["Teaching"], summary="A worksheet or exam, or its key", responses=PROBLEMS)
def worksheet(
    library: TheLibrary,
    request: Request,
    order: Annotated[
        Order,
        Body(openapi_examples={"A quiz": {"value": {"problems": [{"problem": "perceptron"}], "format": "latex"}}}),
    ],
) -> Response:
    """The same order gives the same paper, so ask once for the `questions` and once for the `key`."""
    if len(order.problems) * order.variants > MOST_TASKS:
        raise TooLarge(f"A paper can hold {MOST_TASKS} problems over all its variants. Ask for fewer.", "variants")
    places, is_key = range(len(order.problems)), order.part == "key"
    with library.gate.passed(len(places) * order.variants > 20):
        variants = [[_task(library, order, place, variant) for place in places] for variant in range(order.variants)]
    paper, site = Paper(order.title or "Worksheet", equalize_marks(variants), order.exam_seed), site_of(request)
    if order.format == "moodle":
        return download(as_moodle(paper), "question-bank.xml")
    if order.format == "latex":
        return download(as_latex(paper, is_key, site), f"{order.part}.tex")
    return page("practice/paper.html", paper=paper, is_key=is_key, site=site, answer_text=answer_text)


@router.get("/worksheet", include_in_schema=False)
def order_form(
    problem: Annotated[list[str] | None, Query()] = None, run: str = "", seed: int | None = None
) -> HTMLResponse:
    typed = {"ticked": problem or [], "run": run, "seed": secrets.randbelow(100_000) if seed is None else seed}
    kinds = {name: exercise.title for name, (_, exercise) in EXERCISES.items()}
    return page("practice/order.html", kinds=kinds, suggested_exam_seed=secrets.token_hex(16), **typed)


@router.get("/worksheet/pages.css", include_in_schema=False)
def get_page_styles(variants: Annotated[int, Query(ge=1, le=MAX_VARIANTS)]) -> Response:
    """CSS cannot copy text into a page's margin, so each variant needs a named page with its own footer."""
    return Response(page("practice/pages.css", variant_count=variants).body, media_type="text/css")


@router.post("/worksheet", include_in_schema=False)
async def print_order(library: TheLibrary, request: Request) -> Response:
    """Posted, since a browser prints a page's address, and an exam's seed must not be in it."""
    async with request.form(max_files=0) as form:
        texts = {name: str(value).strip() for name, value in form.items() if value}
        chosen = [str(name) for name in form.getlist("problem")]
    problems: list[dict[str, Any]] = [{"problem": name, "marks": texts.get(f"marks.{name}")} for name in chosen]
    problems += [{"run": link, "marks": texts.get("marks.run")} for link in texts.get("run", "").split()]
    if not problems:
        raise Refusal("Tick at least one problem, or paste the link of a run.", "problems")
    format, _, part = texts.get("output", "html").partition(" ")
    fields = {name: texts[name] for name in ("title", "variants", "level", "seed") if name in texts}
    exam_seed = texts.get("exam_seed") or (texts.get("suggested_exam_seed", "") if "exam" in texts else None)
    more = {"problems": problems, "exam_seed": exam_seed, "format": format, "part": part or "questions"}
    order = checked(Order, fields | more)
    return await run_in_threadpool(worksheet, library, request, order)
