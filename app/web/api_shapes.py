"""The requests and answers of the JSON API for runs."""

import json
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field, StrictBool

from app.algorithms.entry import Algorithm, Example
from app.algorithms.evaluation.report import ClassificationReport, RegressionReport
from app.runs.recording import Playback
from app.runs.run import Run, S, example_run
from app.tables.table import Cell
from app.tables.writing import as_csv
from app.trace.step import Stopped, plain
from app.trace.trace import Path, path_text

State = TypeVar("State")
Model = TypeVar("Model")


class Listing(BaseModel):
    """Which steps to list, and how. These may be in the body or in the query."""

    under: str | None = Field(None, description="A step’s path: list its details instead of the top level.")
    depth: int = Field(1, ge=1, le=8, description="How many levels to list, each step before its details.")
    offset: int = Field(0, ge=0, le=10**12, description="How many of those steps to skip.")
    limit: int = Field(100, ge=0, le=1000, description="How many to list.")
    digits: int = Field(4, ge=2, le=12, description="Significant digits in the text. Numbers are always in full.")
    format: Literal["json", "csv"] = Field("json", description="`Accept: text/csv` asks for CSV too.")


class TraceRequest(Listing, Run[S], Generic[S]):
    pass


class PredictRequest(Run[S], Generic[S]):
    rows: list[dict[str, StrictBool | Cell]] = Field(
        max_length=1000, description="The rows to predict, by column name."
    )


class EvaluateRequest(TraceRequest[S], Generic[S]):
    by: str | None = Field(None, description="The column whose groups are scored apart. By default, the most telling.")


class WorkingLine(BaseModel):
    label: str
    text: str
    latex: str
    value: float


class StepAnswer(BaseModel, Generic[State]):
    path: str
    kind: str
    headline: str
    text: str
    state: State
    working: list[WorkingLine]
    detail_count: int


class StepsAnswer(BaseModel, Generic[State]):
    url: str | None
    run: dict[str, Any]
    notes: list[str]
    total: int
    steps: list[StepAnswer[State]]


class TraceAnswer(StepsAnswer[State], Generic[State, Model]):
    model: Model
    stopped: Stopped
    evaluation: ClassificationReport | RegressionReport | None = Field(
        description="On the test rows, if there are any."
    )


class EvaluateAnswer(StepsAnswer[State], Generic[State]):
    evaluation: ClassificationReport | RegressionReport


class Prediction(BaseModel, Generic[State]):
    value: Cell | list[float]
    probabilities: dict[str, float] | None
    notes: list[str]
    steps: list[StepAnswer[State]]


class PredictAnswer(BaseModel, Generic[State]):
    predictions: list[Prediction[State]]


class ExampleAnswer(BaseModel):
    title: str
    url: str
    run: dict[str, Any]


class AlgorithmAnswer(BaseModel):
    name: str
    title: str
    summary: str
    settings: dict[str, Any]
    conventions: list[str]
    examples: list[ExampleAnswer]


def run_body(run: Run[Any], exclude_defaults: bool = False) -> dict[str, Any]:
    parts = run.model_dump(include={"dataset", "features", "target"}, exclude_none=True)
    return parts | {"settings": run.settings.model_dump(exclude_defaults=exclude_defaults)}


def example_body(algorithm: Algorithm[Any], example: Example) -> dict[str, Any]:
    return run_body(example_run(algorithm, example), exclude_defaults=True)


def step_answer(playback: Playback, path: Path) -> StepAnswer[Any]:
    moment = playback.moment(path)
    story = playback.explain(moment)
    return StepAnswer[Any](
        path=path_text(path),
        kind=moment.step.kind,
        headline=story.headline,
        text=story.text,
        state=plain(moment.step),
        working=[WorkingLine.model_validate(line, from_attributes=True) for line in story.working],
        detail_count=moment.step.details(moment.problem).count,
    )


def steps_as_csv(steps: list[StepAnswer[Any]]) -> str:
    """A row for each step, and a column for each field of any step's state."""
    rows = [step.model_dump(include={"path", "kind", "headline", "text"}) | step.state for step in steps]
    header = dict.fromkeys(["path", "kind", "headline", "text", *(name for row in rows for name in row)])
    return as_csv([header, *([_csv_cell(row.get(name)) for name in header] for row in rows)])


def _csv_cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
