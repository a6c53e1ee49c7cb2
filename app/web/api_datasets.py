"""The JSON API for datasets."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Query, Request, Response, UploadFile
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

from app.runs.datasets import DatasetService, DatasetView
from app.runs.library import HEAVY_CELL_COUNT
from app.store.versions import Version, create_token, parse_token
from app.tables.builtin import BUILT_IN
from app.tables.edits import Edit
from app.tables.outliers import Outlier, outliers
from app.tables.reading import Choices, Reading
from app.tables.table import Cell, Kind
from app.tables.writing import export_csv
from app.web.cleanup import create_eviction_task
from app.web.dependencies import Datasets
from app.web.owner import get_owner_token
from app.web.problems import PROBLEMS
from app.web.rendering import TheLibrary

router = APIRouter(prefix="/api/v1/datasets", tags=["Datasets"], responses=PROBLEMS)
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class ColumnSummary(BaseModel):
    name: str
    kind: Kind
    missing: int


class DatasetSummary(BaseModel):
    id: str | None
    name: str
    row_count: int
    columns: list[ColumnSummary]
    target: str | None
    notes: list[str]
    questions: dict[str, str]
    history: list[str]
    parent: str | None
    reading: Reading | None


class Made(DatasetSummary):
    delete_token: str


class Rows(BaseModel):
    total: int
    rows: list[list[Cell]]


class FileWithChoices(Choices):
    file: UploadFile


class Edits(BaseModel):
    model_config = ConfigDict(extra="forbid")

    edits: list[Edit] = Field(min_length=1, max_length=500, description="Carried out in order. Rows count from 0.")


class Renaming(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=1000)


async def _get_optional_token(bearer: Bearer) -> str | None:
    return parse_token(bearer.credentials) if bearer else None


async def _get_required_token(bearer: Bearer) -> str:
    if bearer is None:
        raise HTTPException(
            401, "Send the upload’s delete_token as Authorization: Bearer", {"WWW-Authenticate": "Bearer"}
        )
    return bearer.credentials


OptionalToken = Annotated[str | None, Depends(_get_optional_token)]
RequiredToken = Annotated[str, Depends(_get_required_token)]


def _summarize_dataset(view: DatasetView) -> DatasetSummary:
    table = view.table
    return DatasetSummary(
        id=table.id,
        name=table.name,
        row_count=table.row_count,
        columns=[ColumnSummary.model_validate(column, from_attributes=True) for column in table.columns],
        target=table.target,
        notes=[*table.notes, *table.doubts.values()],
        questions=table.doubts,
        history=list(table.history),
        parent=view.parent,
        reading=view.reading,
    )


def _describe_created(datasets: DatasetService, version: Version, token: str, response: Response) -> Made:
    response.headers["Location"] = f"{router.prefix}/{version.id}"
    return Made(**dict(_summarize_dataset(datasets.get_view(version.id, token))), delete_token=token)


@router.get("", summary="The built-in datasets")
def list_datasets(datasets: Datasets) -> list[DatasetSummary]:
    """Uploads are never listed."""
    return [_summarize_dataset(datasets.get_view(dataset, None)) for dataset in BUILT_IN]


@router.post("", status_code=201, summary="Upload a table")
def upload_dataset(
    datasets: Datasets, response: Response, form: Annotated[FileWithChoices, Form(media_type="multipart/form-data")]
) -> Made:
    """Delimited text, xlsx, xls, ods, ARFF or JSON records. Keep `id` and `delete_token`: neither can be looked up."""
    choices = Choices(**form.model_dump(exclude={"file"}))
    token = create_token()
    version = datasets.upload(form.file.filename or "", form.file.file.read(), choices, token)
    return _describe_created(datasets, version, token, response)


@router.get("/{dataset}", summary="One dataset")
def get_dataset(datasets: Datasets, request: Request, dataset: str, token: OptionalToken) -> DatasetSummary:
    """Its columns, its likely target, each decision made in reading it, and `questions` about the unsure ones.

    `parent`, `history`, sheet names and notes that quote the rest of the file need the owner’s token.
    """
    return _summarize_dataset(datasets.get_view(dataset, token or get_owner_token(request)))


@router.get("/{dataset}/rows", summary="A dataset’s rows")
def get_rows(
    library: TheLibrary,
    dataset: str,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=0, le=10_000)] = 100,
) -> Rows:
    """Numbers come as numbers, and missing cells as null."""
    table = library.table(dataset)
    return Rows(total=table.row_count, rows=table.rows(offset, limit))


@router.get("/{dataset}/csv", summary="Download as CSV", response_class=Response)
def get_csv(library: TheLibrary, dataset: str) -> Response:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe, which an upload removes."""
    table = library.table(dataset)
    with library.gate.passed(table.row_count * len(table.columns) > HEAVY_CELL_COUNT):
        content = export_csv(table)
    filename = quote(f"{table.name.rpartition('.')[0] or table.name}.csv", safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{filename}"}
    return Response(content, media_type="text/csv", headers=headers)


@router.get("/{dataset}/outliers", summary="Rows that lie far from their kind")
def get_outliers(library: TheLibrary, dataset: str) -> list[Outlier]:
    """A `repair` is the `cells` of a `set-cells` edit."""
    return outliers(library.table(dataset))


@router.post("/{dataset}/reading", status_code=201, summary="Read an upload another way")
def read_again(datasets: Datasets, response: Response, dataset: str, choices: Choices, token: RequiredToken) -> Made:
    """Makes a new dataset from the same file. It needs the upload’s token. Earlier choices hold, and edits do not."""
    return _describe_created(datasets, datasets.reparse(dataset, choices, token), token, response)


@router.post("/{dataset}/edits", status_code=201, summary="Edit a dataset")
def edit_dataset(datasets: Datasets, response: Response, dataset: str, body: Edits, token: OptionalToken) -> Made:
    """Makes a new dataset, whose `parent` is this one.

    With no token, or the owner’s, it is deleted with the upload. With another token of yours, it is independent.
    """
    version, owner_token = datasets.edit(dataset, body.edits, token)
    return _describe_created(datasets, version, owner_token, response)


@router.patch("/{dataset}", summary="Rename a dataset")
def rename_dataset(datasets: Datasets, dataset: str, body: Renaming, token: RequiredToken) -> DatasetSummary:
    """Renames it, and its other versions that were made with the same token."""
    datasets.rename(dataset, body.name, token)
    return _summarize_dataset(datasets.get_view(dataset, token))


@router.delete("/{dataset}", status_code=204, summary="Delete an upload")
def delete_dataset(datasets: Datasets, request: Request, dataset: str, token: RequiredToken) -> Response:
    """Send its `delete_token` as `Authorization: Bearer`. An upload takes its versions, but not others’ copies."""
    datasets.delete(dataset, token, whole_family=False)
    return Response(status_code=204, background=create_eviction_task(request.app))
