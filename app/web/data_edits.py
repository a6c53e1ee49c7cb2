"""What the pages send to make and change tables. Each change answers with where to go next."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from app.algorithms.catalogue import algorithm_named
from app.algorithms.fitting import Fit
from app.config import MEGABYTE
from app.errors import Busy, Refusal
from app.runs.datasets import DatasetService
from app.runs.library import Library
from app.runs.recording import Recording
from app.runs.run import player_url
from app.site import rooted
from app.tables.edits import AddRow, DeleteRow, Edit, SetCells
from app.tables.reading import Choices
from app.trace.trace import parse_path
from app.web.address import Address
from app.web.data_pages import datasets_page
from app.web.dependencies import Datasets
from app.web.modes import shown_fit
from app.web.owner import get_or_create_owner_token, set_owner_cookie
from app.web.problems import checked
from app.web.rendering import TheLibrary, page

router = APIRouter(include_in_schema=False)


@router.post("/data")
async def upload(library: TheLibrary, request: Request) -> Response:
    """A file, or typed or pasted text. One that was dropped on a player goes straight to that algorithm."""
    async with request.form(max_part_size=library.limits.max_file_mb * MEGABYTE) as form:
        texts = {name: value for name, value in form.items() if isinstance(value, str) and value}
        file = form.get("file")
        name, content = texts.get("name", "Your table"), texts.get("text", "").encode()
        if file and not isinstance(file, str):
            name, content = file.filename or "", await file.read()
    return await run_in_threadpool(_uploaded, library, request, name, content, texts)


def _uploaded(library: Library, request: Request, name: str, content: bytes, texts: dict[str, str]) -> Response:
    token, algorithm = (
        get_or_create_owner_token(request),
        texts.get("algorithm") and algorithm_named(texts["algorithm"]),
    )
    try:
        chosen = {choice: texts[choice] for choice in Choices.model_fields if choice in texts}
        choices = checked(Choices, chosen | ({"encoding": "utf-8"} if "text" in texts else {}))
        version = DatasetService(library).upload(name, content, choices, token)
    except Refusal as refusal:
        return datasets_page(library, request, refusal, texts)
    url = player_url(algorithm.name, [("dataset", version.id)]) if algorithm else rooted(f"/data/{version.id}")
    if request.headers.get("accept") == "application/json":
        return _go_to(request, url, token)
    return set_owner_cookie(request, RedirectResponse(url, 303), token)


def _go_to(request: Request, url: str, token: str, message: str = "") -> Response:
    return set_owner_cookie(request, JSONResponse({"url": url, "message": message}), token)


@router.post("/data/{dataset}/edit")
def edit(
    datasets: Datasets, request: Request, dataset: str, change: Annotated[Edit, Body()], displayed: str = ""
) -> Response:
    """`displayed` is the version that was on screen when the edit was made, if earlier edits have since replaced it."""
    change = datasets.rebase_edit(change, displayed or dataset, dataset)
    version, token = datasets.edit(dataset, [change], get_or_create_owner_token(request))
    return _go_to(request, rooted(f"/data/{version.id}"), token, f"{version.history[0]}.")


@router.post("/data/{dataset}/reading")
def read_again(datasets: Datasets, request: Request, dataset: str, choices: Choices) -> Response:
    token = get_or_create_owner_token(request)
    return _go_to(request, rooted(f"/data/{datasets.reparse(dataset, choices, token).id}"), token)


def _run_at(library: Library, request: Request, name: str) -> tuple[Address, Recording]:
    address = Address.of(algorithm_named(name), request.query_params.multi_items())
    return address, library.recording(address.algorithm, address.run)


def _table_row(recording: Fit, row: int) -> int:
    """The player counts only the rows in use."""
    problem = recording.problem
    if not 0 <= row < problem.row_count + (problem.held_out.row_count if problem.held_out else 0):
        raise Refusal("That row is not in this run.")
    return problem.table_row(row)


@router.get("/explore/{name}/rows/{row}")
def row_editor(library: TheLibrary, request: Request, name: str, row: int) -> HTMLResponse:
    address, recording = _run_at(library, request, name)
    fit = shown_fit(address, recording)
    table, position = recording.problem.table, _table_row(fit, row)
    return page("player/row.html", table=table, row=row, position=position, title=fit.problem.row_name(row))


@router.post("/explore/{name}/edit")
def edit_in_player(
    datasets: Datasets, request: Request, name: str, change: Annotated[Edit, Body()], displayed: str = ""
) -> Response:
    """`displayed` is the URL of the run that was on screen when the edit was made. `change` counts that run's rows."""
    address, recording = _run_at(datasets.library, request, name)
    if isinstance(change, SetCells | DeleteRow):
        shown = Address.of_link(displayed, "displayed") if displayed else address
        fit = shown_fit(shown, datasets.library.recording(shown.algorithm, shown.run))
        change = change.model_copy(update={"row": _table_row(fit, change.row)})
        change = datasets.rebase_edit(change, shown.texts["dataset"], address.texts["dataset"])
    elif not isinstance(change, AddRow):
        raise Refusal("Columns are changed on the dataset’s own page.")
    version, token = datasets.edit(address.texts["dataset"], [change], get_or_create_owner_token(request))
    address = address.changed(dataset=version.id)
    url = address.changed(step=_same_place(datasets.library, address, recording)).url
    return _go_to(request, url, token, f"{version.history[0]}.")


def _same_place(library: Library, address: Address, before: Recording) -> str | None:
    """The step that was on screen, if the new run has it; and the end, if that was on screen or it has not."""
    step = address.viewing.step
    if address.viewing.mode != "watch" or not step:
        return None
    try:
        library.recording(address.algorithm, address.run).trace.lineage(parse_path(step))
    except (Refusal, Busy):  # the edit is stored already, so a 503 would make the page repeat it
        return "last"
    return "last" if step == str(len(before.trace.steps)) else step
