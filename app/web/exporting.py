"""Exporting a step or a run, from the page and from the API."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Path, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from markupsafe import Markup
from pydantic import BaseModel, Field, StrictBool

from app.algorithms.catalogue import algorithm_named
from app.errors import Refusal, TooLarge
from app.exports.frames import Frame, chosen_paths
from app.exports.script import as_script
from app.modelling.settings import CHECKED
from app.runs.recording import Playback, Recording
from app.runs.run import Dataset, Run, player_url
from app.scene.figures.multiples import frozen
from app.scene.layout import Room, arrange
from app.scene.numbers import DEFAULT_DIGITS, showing
from app.scene.story import Fact, Sheet, Story
from app.tables.table import Cell
from app.trace.step import plain
from app.trace.trace import parse_path, path_text
from app.web.address import Address
from app.web.api_shapes import run_body, step_answer
from app.web.modes import completed, playback_of, shown_fit, view_of
from app.web.problems import PROBLEMS, checked
from app.web.rendering import STATIC_FOLDER, TheLibrary, download, page, site_of
from app.web.step_view import StepView
from app.web.turn_view import TurnView
from app.words import replace_control_characters

router = APIRouter()
MOST_JSON_STEPS = 5000
EXERCISE_MODES = ("your-turn", "by-hand")  # only what is on screen is exported, as the rest would hold the answers


class Wanted(BaseModel):
    format: Literal["svg", "png", "gif", "pptx", "handout", "json", "python"]
    step: str | None = Field(None, description="For svg and png: a step’s path. By default the last.")
    words: bool = Field(True, description="For svg and png: whether the headline and working stand beside the figure.")
    first: int = Field(1, ge=1, description="For a whole run: its first top-level step,")
    last: int | None = Field(None, ge=1, description="and its last.")
    detail: int | None = Field(
        None, ge=0, le=8, description="How many levels down to go, if that gives few enough steps."
    )
    digits: int = Field(DEFAULT_DIGITS, ge=2, le=12)
    frame: int | None = Field(
        None, ge=0, description="For gif and pptx: only prepare this picture, and count them all."
    )


class ExportRequest(Wanted):
    model_config = CHECKED

    dataset: Dataset
    features: list[str] | None = None
    target: str | list[str] | None = None
    settings: dict[str, Any] = {}
    row: dict[str, StrictBool | Cell] | None = Field(None, description="Export the prediction for this row instead.")


@router.get("/explore/{name}/export", include_in_schema=False)
def export_page(library: TheLibrary, request: Request, name: str) -> Response:
    address = Address.of(algorithm_named(name), request.query_params.multi_items())
    wanted, recording = checked(Wanted, address.texts), library.recording(address.algorithm, address.run)
    address = completed(address, recording)
    axes = shown_fit(address, recording).axes(address.viewing.across, address.viewing.up)
    link, mode = site_of(request) + address.changed(step=None).url, address.viewing.mode
    if mode in EXERCISE_MODES:
        if wanted.format in ("json", "python"):
            raise Refusal("That file would give away the answers. Export it from Watch instead.", "format")
        with library.gate.passed(), showing(wanted.digits):
            view = view_of(library, address, recording, axes)
            file_stem = f"{name}-{mode}-{view.path}"
            return _export_frames([partial(_create_frame, view)], wanted, file_stem, _get_title(recording), link)
    if mode == "working" and wanted.format == "handout":
        with showing(address.viewing.shown_digits):
            tables = address.algorithm.sheets(recording.problem, recording.trace.steps)
        return _render_handout(_get_title(recording), link, tables=tables)
    playback = playback_of(library, address, recording)
    if wanted.step == "1" and wanted.detail is None:  # the player's link omits the level at which a run opens
        wanted.detail = playback.opening_detail
    with library.gate.passed():
        return _export(recording, address.run, playback, axes, wanted, link)


@router.post(
    "/api/v1/algorithms/{name}/export", tags=["Teaching"], summary="A step or a run as a file", responses=PROBLEMS
)
def export(
    library: TheLibrary,
    request: Request,
    name: Annotated[str, Path(examples=["k-means"])],
    body: Annotated[
        ExportRequest, Body(openapi_examples={"A script": {"value": {"dataset": "foods", "format": "python"}}})
    ],
) -> Response:
    """The body is a run, with the format and the steps that are wanted."""
    algorithm = algorithm_named(name)
    run = Run(
        dataset=body.dataset,
        features=body.features,
        target=body.target,
        settings=checked(algorithm.settings, body.settings),
    )
    recording = library.recording(algorithm, run)
    playback, fit = (
        (recording.prediction(body.row), recording.predictor) if body.row else (recording.training(), recording)
    )
    link = site_of(request) + player_url(name, run.parameters()) if isinstance(run.dataset, str) else ""
    with library.gate.passed():
        return _export(recording, run, playback, fit.axes(), body, link)


def _export(
    recording: Recording, run: Run[Any], playback: Playback, axes: tuple[int, ...], wanted: Wanted, link: str
) -> Response:
    name = recording.algorithm.name
    step = (len(playback.trace.steps),) if wanted.step in (None, "last") else parse_path(wanted.step or "")
    detail = len(step) - 1 if wanted.detail is None else wanted.detail
    with showing(wanted.digits):
        if wanted.format == "python":
            return download(as_script(recording), f"{name.replace('-', '_')}_run.py")
        if wanted.format == "json":
            return download(_as_json(recording, run, playback, wanted, detail), f"{name}.json")
        if wanted.format in ("svg", "png"):
            paths, name = [step], f"{name}-step-{path_text(step)}"
        else:
            paths = chosen_paths(playback, wanted.first, wanted.last, detail)
        frame_factories = [partial(Frame.of, playback, path, axes) for path in paths]
        return _export_frames(frame_factories, wanted, name, _get_title(recording), link)


def _export_frames(
    frame_factories: Sequence[Callable[[], Frame]], options: Wanted, file_stem: str, title: str, link: str
) -> Response:
    """Return the frames in `options.format`. For svg and png only the first is used."""
    from app.exports import pictures, slides  # their libraries take a fifth of a second to load

    frames, file_name = (create_frame() for create_frame in frame_factories), f"{file_stem}.{options.format}"
    if options.format == "svg":
        return download(
            pictures.with_fonts(pictures.as_svg(next(frames), options.words), STATIC_FOLDER / "fonts"), file_name
        )
    if options.format == "png":
        return download(pictures.as_large_png(pictures.as_svg(next(frames), options.words)), file_name)
    if options.format == "handout":
        steps = [
            (frame.story, arrange(frozen(frame.layout), Room(620, 470)).svg(f"step{index}"))
            for index, frame in enumerate(frames)
        ]
        return _render_handout(title, link, steps=steps)
    if options.frame is not None:
        for create_frame in frame_factories[options.frame :][:1]:
            (pictures.gif_frame if options.format == "gif" else slides.slide_picture)(create_frame())
        return JSONResponse({"frames": len(frame_factories)})
    return download(pictures.as_gif(frames) if options.format == "gif" else slides.as_slides(title, frames), file_name)


def _render_handout(
    title: str, link: str, steps: Sequence[tuple[Story, Markup]] = (), tables: Sequence[Sheet] = ()
) -> Response:
    html = page("handout.html", title=title, link=link, steps=steps, tables=tables).body
    return HTMLResponse(replace_control_characters(str(html, "utf-8")))


def _get_title(recording: Recording) -> str:
    return f"{recording.algorithm.title} on {recording.problem.table.name}"


def _create_frame(view: StepView) -> Frame:
    """Return what `view` shows, with a question's feedback, precision, options and blanks as part of its story."""
    story = view.story.remove_instruction()
    if not isinstance(view, TurnView):
        return Frame(story, view.layout)
    facts = [*story.facts, *(Fact("Question", prompt) for prompt, _ in view.further)]
    if view.question:
        facts += [Fact(f"Option {number}", option.text) for number, option in enumerate(view.question.options, 1)]
        facts += [Fact(blank.label, "?") for blank in view.question.blanks]
        facts += [Fact("Precision", view.question.precision)] if view.question.precision else []
    text = f"{view.feedback} {story.text}".strip()
    return Frame(replace(story, text=text, facts=tuple(facts)), view.layout)


def _as_json(recording: Recording, run: Run[Any], playback: Playback, wanted: Wanted, detail: int) -> str:
    if playback.trace.steps[0].kind in ("both", "turn"):
        playback = recording.training()  # a comparison has no state of its own
    tops = range(wanted.first, min(wanted.last or 10**9, len(playback.trace.steps)) + 1)
    within = (
        path
        for top in tops
        for path in ((top,), *islice(playback.trace.walk((top,), detail) if detail else (), MOST_JSON_STEPS))
    )
    paths = list(islice(within, MOST_JSON_STEPS + 1))
    if len(paths) > MOST_JSON_STEPS:
        raise TooLarge(f"A file can hold {MOST_JSON_STEPS:,} steps. Choose a shorter range, or less detail.", "last")
    trace = {"algorithm": recording.algorithm.name, "run": run_body(run), "model": plain(recording.model.described())}
    steps = [step_answer(playback, path).model_dump() for path in paths]
    return json.dumps(trace | {"stopped": plain(recording.outcome.stopped), "steps": steps}, ensure_ascii=False)
