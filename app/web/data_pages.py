"""The pages for datasets: the list, a blank plane to draw on, and one dataset."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from app.algorithms.catalogue import ALGORITHMS
from app.algorithms.entry import Algorithm
from app.config import Limits
from app.errors import Refusal
from app.modelling.prepare import prepare
from app.runs.library import Library
from app.scene import portraits
from app.tables.builtin import BUILT_IN, built_in_table
from app.tables.delimited import ENCODINGS, SEPARATORS
from app.tables.outliers import outliers
from app.tables.table import Table
from app.teaching.table_questions import KINDS
from app.web.dependencies import Datasets
from app.web.link import lesson_url
from app.web.own_tables import PageNumber, describe_deletion, format_file_size, list_own_tables
from app.web.owner import get_or_create_owner_token, set_owner_cookie
from app.web.rendering import TheLibrary, page
from app.words import counted, shortened

router = APIRouter(prefix="/data", include_in_schema=False)
PAGE_ROWS = 12
MENUS = {"separators": SEPARATORS, "encodings": ENCODINGS}


@router.get("")
def list_datasets(library: TheLibrary, request: Request, page_number: PageNumber = 1) -> HTMLResponse:
    return datasets_page(library, request, None, {}, page_number)


def datasets_page(
    library: Library, request: Request, refusal: Refusal | None, typed: dict[str, str], page_number: int = 1
) -> HTMLResponse:
    return page(
        "data/list.html",
        refusal.status if refusal else 200,
        tables=[built_in_table(dataset) for dataset in BUILT_IN],
        refusal=refusal,
        typed=typed,
        limits=library.limits,
        own=list_own_tables(library, request, page_number),
        describe_deletion=describe_deletion,
        format_file_size=format_file_size,
        **MENUS,
    )


@router.get("/draw")
def draw() -> HTMLResponse:
    return page("data/draw.html", plane=portraits.blank_plane())


@router.get("/{dataset}")
def one_dataset(
    datasets: Datasets,
    request: Request,
    dataset: str,
    offset: Annotated[int, Query(ge=0)] = 0,
    across: str = "",
    up: str = "",
) -> Response:
    token = get_or_create_owner_token(request)
    view = datasets.get_view(dataset, token)
    table, library = view.table, datasets.library
    families = library.store.list_families(token, family=view.owned_family) if view.owned_family else []
    offset = min(offset, (table.row_count - 1) // PAGE_ROWS * PAGE_ROWS)
    far, numbers = outliers(table), portraits.number_columns(table)
    axes = portraits.chosen_axes(table, across, up)
    response = page(
        "data/one.html",
        table=table,
        view=view,
        deletion_prompt=describe_deletion(families[0]) if families else None,
        rows=table.rows(offset, PAGE_ROWS),
        row_ids=table.row_ids[offset : offset + PAGE_ROWS].tolist(),
        offset=offset,
        page_rows=PAGE_ROWS,
        outliers=far,
        numbers=numbers,
        axes=axes,
        scatters=portraits.scatters(table, axes, [outlier.row for outlier in far], range(offset, offset + PAGE_ROWS)),
        charts=[portraits.column_chart(column, index) for index, column in enumerate(table.columns)],
        correlations=portraits.correlations(numbers),
        offers=[(algorithm, *_verdict(algorithm, table, library.limits)) for algorithm in ALGORITHMS],
        kinds=KINDS,
        lesson_url=lesson_url(request.query_params),
        limits=library.limits,
        **MENUS,
    )
    response.headers["Cache-Control"] = "no-store"  # or Back would show a table that has been deleted
    return set_owner_cookie(request, response, token)  # before any edit, so that two tabs cannot get different tokens


def _verdict(algorithm: Algorithm[Any], table: Table, limits: Limits) -> tuple[bool, str]:
    """Whether the algorithm suits the table, and what it would do with it or why not."""
    settings = algorithm.settings()
    try:
        algorithm.check_table(table)
        problem = prepare(table, None, None, settings, algorithm.needs(settings), limits)
        algorithm.check(problem)
    except Refusal as refusal:
        return False, str(refusal)
    target = shortened(problem.target.name, 24) if problem.maybe_target else ""
    return True, algorithm.does.format(target=target, features=counted(len(problem.features), "feature"))
