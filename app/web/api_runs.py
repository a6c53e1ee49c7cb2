"""The JSON API for algorithms, traces and predictions."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel

from app.algorithms.catalogue import ALGORITHMS, algorithm_named
from app.algorithms.entry import Algorithm
from app.algorithms.evaluation.report import report
from app.errors import NotFound, Refusal
from app.modelling.steps import Answer
from app.runs.recording import Playback, Recording
from app.runs.run import Run, example_url, player_url
from app.scene.numbers import showing
from app.tables.table import Cell
from app.trace.step import plain
from app.trace.trace import parse_path
from app.web.api_shapes import (
    AlgorithmAnswer,
    EvaluateAnswer,
    EvaluateRequest,
    ExampleAnswer,
    Listing,
    PredictAnswer,
    Prediction,
    PredictRequest,
    TraceAnswer,
    TraceRequest,
    example_body,
    run_body,
    step_answer,
    steps_as_csv,
)
from app.web.problems import PROBLEMS, checked
from app.web.rendering import TheLibrary

router = APIRouter(prefix="/api/v1/algorithms", responses=PROBLEMS)

AnyBody = Annotated[dict[str, Any], Body()]  # its shape depends on the algorithm
Queried = Annotated[Listing, Query()]


def _json(answer: BaseModel) -> Response:
    return Response(answer.model_dump_json(), media_type="application/json")


@router.get("", tags=["Algorithms"], summary="Every algorithm")
def list_algorithms() -> list[AlgorithmAnswer]:
    """With its settings as JSON Schema, and examples whose `run` is a body for its other calls."""
    return [
        AlgorithmAnswer(
            name=algorithm.name,
            title=algorithm.title,
            summary=algorithm.summary,
            settings=algorithm.settings.model_json_schema(),
            conventions=list(algorithm.conventions),
            examples=[
                ExampleAnswer(
                    title=example.title,
                    url=example_url(algorithm, example),
                    run=example_body(algorithm, example),
                )
                for example in algorithm.examples
            ],
        )
        for algorithm in ALGORITHMS
    ]


def _listed(
    recording: Recording, playback: Playback, run: Run[Any], listing: Listing, answer: Callable[..., BaseModel]
) -> Response:
    problem, under = recording.problem, parse_path(listing.under, "under") if listing.under else ()
    paths = islice(playback.trace.walk(under, listing.depth, listing.offset), listing.limit)
    with showing(listing.digits):
        steps = [step_answer(playback, path) for path in paths]
    if listing.format == "csv":
        return Response(steps_as_csv(steps), media_type="text/csv")
    names = [target.name for target in problem.targets]
    target = names if names[1:] else next(iter(names), run.target)
    return _json(
        answer(
            url=player_url(recording.algorithm.name, run.parameters()) if isinstance(run.dataset, str) else None,
            run=run_body(run) | {"features": [feature.name for feature in problem.features], "target": target},
            notes=[*(() if problem.table.id else problem.table.notes), *problem.notes],
            total=playback.trace.count(under, listing.depth),
            steps=steps,
        )
    )


def _listing(request: Request, body: Listing, query: Listing) -> Listing:
    asked = {name: getattr(query, name) for name in Listing.model_fields if name in request.query_params}
    if "text/csv" in request.headers.get("accept", ""):
        asked["format"] = "csv"
    return body.model_copy(update=asked)


def _prediction(recording: Recording, number: int, row: dict[str, Cell]) -> Prediction[Any]:
    try:
        playback = recording.prediction(row)
    except Refusal as refusal:
        raise Refusal(f"Row {number}: {refusal}", "rows") from None
    answer = playback.trace.steps[-1]
    assert isinstance(answer, Answer) and playback.query
    steps = [step_answer(playback, path) for path in playback.trace.walk((), 1)]
    notes = list(playback.query.cautions)
    return Prediction[Any](value=answer.value, probabilities=answer.probabilities, notes=notes, steps=steps)


def _requested(shape: Any, name: str, body: dict[str, Any]) -> tuple[Algorithm[Any], Any]:
    algorithm = algorithm_named(name)
    return algorithm, checked(shape[algorithm.settings], body, list(algorithm.settings.model_fields))


@router.post("/{name}/trace", include_in_schema=False)
def trace(library: TheLibrary, request: Request, name: str, body: AnyBody, query: Queried) -> Response:
    """Record a run, and list its steps"""
    algorithm, run = _requested(TraceRequest, name, body)
    recording = library.recording(algorithm, run)
    answer = partial(
        TraceAnswer[Any, Any],
        model=plain(recording.model.described()),
        stopped=recording.outcome.stopped,
        evaluation=report(recording.exam) if recording.problem.held_out else None,
    )
    return _listed(recording, recording.training(), run, _listing(request, run, query), answer)


@router.post("/{name}/evaluate", include_in_schema=False)
def evaluate(library: TheLibrary, request: Request, name: str, body: AnyBody, query: Queried) -> Response:
    """Score the model on its test rows, or else its training rows"""
    if not algorithm_named(name).is_supervised:
        unknown_call(name, "evaluate")
    algorithm, run = _requested(EvaluateRequest, name, body)
    recording = library.recording(algorithm, run)
    answer = partial(EvaluateAnswer[Any], evaluation=report(recording.exam))
    return _listed(recording, recording.evaluation(run.by), run, _listing(request, run, query), answer)


@router.post("/{name}/predict", include_in_schema=False)
def predict(library: TheLibrary, name: str, body: AnyBody) -> Response:
    """Predict rows, step by step"""
    algorithm, run = _requested(PredictRequest, name, body)
    recording = library.recording(algorithm, run)
    with library.gate.passed(len(run.rows) > 20):
        predictions = [_prediction(recording, number, row) for number, row in enumerate(run.rows, 1)]
    return _json(PredictAnswer[Any](predictions=predictions))


@router.post("/{name}/{call}", include_in_schema=False)
def unknown_call(name: str, call: str) -> None:
    raise NotFound(
        f"{algorithm_named(name).title} has no such call. Use trace or predict, or for a supervised one evaluate."
    )
