"""The player's page, and the fragment for one step of it."""

import gc
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from app.algorithms.catalogue import algorithm_named
from app.errors import Refusal
from app.runs.datasets import DatasetService
from app.runs.library import Library
from app.runs.recording import Recording
from app.runs.run import example_links
from app.scene.numbers import showing
from app.tables.builtin import BUILT_IN, built_in_table
from app.web.address import Address
from app.web.controls import form_fields
from app.web.link import lesson_url
from app.web.modes import completed, mode_links, shown_fit, view_of, ways_to_practise
from app.web.owner import get_owner_token
from app.web.page_cache import PageCache, UploadKey
from app.web.rendering import TheLibrary, page
from app.web.step_view import wants_fragment

router = APIRouter(include_in_schema=False)


@router.get("/explore/{name}")
async def explore(library: TheLibrary, request: Request, name: str) -> Response:
    is_fragment = wants_fragment(request)
    token = get_owner_token(request)
    uploads = []
    for dataset in sorted({*filter(None, request.query_params.getlist("dataset"))} - BUILT_IN.keys()):
        version = await run_in_threadpool(library.store.get_version, dataset)
        uploads.append(UploadKey(version.id, version.name, token if version.is_owned_by(token) else None))

    def make() -> HTMLResponse:
        address = Address.of(algorithm_named(name), request.query_params.multi_items())
        response = _player(library, address, is_fragment, token)
        if response.status_code != 200:
            gc.collect(0)  # Jinja's macros leave the context in a cycle, and refused pages are rendered every time
        return response

    pages: PageCache = request.app.state.pages
    return await pages.answer(request, make, tuple(uploads))


def _player(library: Library, address: Address, is_fragment: bool, token: str | None) -> HTMLResponse:
    recording = step = sheets = None
    axes: tuple[int, ...] = ()

    def render_page(refusal: Refusal | None) -> HTMLResponse:
        context = _surroundings(library, address, recording, axes, token)
        status = refusal.status if refusal else 200
        return page("player/page.html", status, step=step, sheets=sheets, refusal=refusal, **context)

    try:
        viewing = address.viewing
        recording = library.recording(address.algorithm, address.run)
        address = completed(address, recording)
        axes = shown_fit(address, recording).axes(viewing.across, viewing.up)
        with showing(viewing.shown_digits):
            if viewing.mode == "working":
                sheets = address.algorithm.sheets(recording.problem, recording.trace.steps)
            else:
                step = view_of(library, address, recording, axes)
    except Refusal as error:
        error.__context__ = error.__traceback__ = None  # their frames hold the table and the arrays prepared from it
        return render_page(error)
    return page("player/step.html", step=step) if step and is_fragment else render_page(None)


def _surroundings(
    library: Library, address: Address, recording: Recording | None, axes: tuple[int, ...], token: str | None
) -> dict[str, Any]:
    algorithm = address.algorithm
    view = DatasetService(library).get_view(address.texts["dataset"], token)
    table = recording.problem.table if recording else view.table
    return {
        "address": address,
        "table": table,
        "fields": form_fields(address, table, recording, axes),
        "notes": [*(recording.problem.notes if recording else ()), *view.table.notes, *view.table.history],
        "inactive_notes": recording.problem.settings.describe_inactive(recording.problem) if recording else [],
        "stopped": recording and recording.outcome.stopped,
        "modes": mode_links(address),
        "ways": ways_to_practise(address),
        "lesson_url": lesson_url(address.texts),
        "examples": example_links(algorithm),
        "datasets": {
            name: each
            for name, each in BUILT_IN.items()
            if not algorithm.misfit or algorithm.suits(built_in_table(name))
        },
        "undo": view.parent and address.changed(dataset=view.parent, step=None).url,
    }
