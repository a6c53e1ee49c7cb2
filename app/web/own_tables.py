""" "Your tables": the list of a browser's own datasets, and the actions on its entries."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated

from fastapi import APIRouter, Body, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from app.config import MEGABYTE
from app.runs.library import Library
from app.site import rooted
from app.store.uploads import FamilySummary
from app.web.cleanup import create_eviction_task
from app.web.dependencies import Datasets
from app.web.owner import get_or_create_owner_token, get_owner_token, set_owner_cookie
from app.words import counted, quoted

router = APIRouter(prefix="/data", include_in_schema=False)
PAGE_SIZE = 10
PageNumber = Annotated[int, Query(alias="page", ge=1)]


@dataclass(frozen=True, kw_only=True)
class TableListPage:
    entries: list[FamilySummary]
    total: int
    number: int

    @property
    def page_count(self) -> int:
        return ceil(self.total / PAGE_SIZE)


def list_own_tables(library: Library, request: Request, page_number: int = 1) -> TableListPage:
    """Return the page `page_number` of the list, or its last page if there are fewer."""
    if not (token := get_owner_token(request)):
        return TableListPage(entries=[], total=0, number=1)
    total = library.store.count_families(token)
    page_number = max(min(page_number, ceil(total / PAGE_SIZE)), 1)
    entries = library.store.list_families(token, offset=(page_number - 1) * PAGE_SIZE, limit=PAGE_SIZE)
    return TableListPage(entries=entries, total=total, number=page_number)


def describe_deletion(family: FamilySummary) -> str:
    """Return the confirmation that names everything that deleting `family` removes."""
    if family.file_size is None:
        removed = f"your {counted(family.version_count, 'edited version')}"
        kept = "The table that you started from stays."
    else:
        edit_count = family.version_count - 1
        removed = "the uploaded file and the original table"
        if edit_count:
            removed = f"the uploaded file, the original table and your {counted(edit_count, 'later version')}"
        kept = "Copies that other people have edited stay with them."
    return f"Delete {quoted(family.name)}? This removes {removed}, and their links stop working. {kept}"


def format_file_size(byte_count: int) -> str:
    return f"{byte_count / MEGABYTE:.1f} MB" if byte_count >= MEGABYTE else f"{ceil(byte_count / 1000)} kB"


@router.post("/{dataset}/rename")
def rename_table(
    datasets: Datasets, request: Request, dataset: str, name: Annotated[str, Form()], page_number: PageNumber = 1
) -> Response:
    datasets.rename(dataset, name, get_or_create_owner_token(request))
    return RedirectResponse(rooted(f"/data?page={page_number}#own-tables"), 303)


@router.post("/{dataset}/delete")
def delete_table(datasets: Datasets, request: Request, dataset: str, page_number: PageNumber = 1) -> Response:
    datasets.delete(dataset, get_or_create_owner_token(request), whole_family=True)
    url = rooted("/data" if page_number == 1 else f"/data?page={page_number}#own-tables")
    return RedirectResponse(url, 303, background=create_eviction_task(request.app))


@router.post("/{dataset}/undo", status_code=204)
def record_undo(datasets: Datasets, request: Request, dataset: str) -> None:
    datasets.store.record_undo(dataset, get_or_create_owner_token(request))


@router.post("/claim")
def claim_frame_tables(datasets: Datasets, request: Request, token: Annotated[str, Body(embed=True)]) -> Response:
    """Move the tables that were edited in a frame with `token` to this browser's list."""
    owner_token = get_or_create_owner_token(request)
    datasets.store.transfer_versions(token, owner_token)
    return set_owner_cookie(request, Response(status_code=204), owner_token)
