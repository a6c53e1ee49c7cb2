"""The OpenAPI document, in which each algorithm has its own typed calls. It is slow to make, so that is put off."""

from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, Body, FastAPI, Query
from fastapi.openapi.utils import get_openapi
from pydantic import create_model

from app.algorithms.catalogue import ALGORITHMS
from app.algorithms.entry import Algorithm
from app.algorithms.evaluation.steps import STATES
from app.algorithms.learners import WrapperSettings
from app.modelling.steps import Ask, OneHot, Prepare, Standardise
from app.web import api_runs
from app.web.api_examples import add_dataset_examples
from app.web.api_shapes import (
    EvaluateAnswer,
    EvaluateRequest,
    Listing,
    PredictAnswer,
    PredictRequest,
    TraceAnswer,
    TraceRequest,
    example_body,
)
from app.web.problems import PROBLEMS


@lru_cache(maxsize=1)
def document(app: FastAPI) -> dict[str, Any]:
    typed = APIRouter(prefix=api_runs.router.prefix, responses=PROBLEMS)
    for algorithm in ALGORITHMS:
        _describe(typed, algorithm)
    routes = [*app.routes, *typed.routes]
    schema = get_openapi(title=app.title, version=app.version, summary=app.summary, servers=app.servers, routes=routes)
    add_dataset_examples(schema["paths"])
    return schema


def _describe(router: APIRouter, algorithm: Algorithm[Any]) -> None:
    stem = algorithm.settings.__name__.removesuffix("Settings")
    states = algorithm.states | Prepare | Standardise | OneHot | Ask
    answers = Any if issubclass(algorithm.settings, WrapperSettings) else states  # its learner may answer
    example = next(example for example in algorithm.examples if example.row)

    def add(call: str, request: Any, answer: Any, *types: Any, **more: Any) -> None:
        def signature(body: Any, query: Annotated[Listing, Query()]) -> None: ...

        def bare_signature(body: Any) -> None: ...

        endpoint = signature if issubclass(request, Listing) else bare_signature
        body = create_model(f"{stem}{call.title()}Request", __base__=request[algorithm.settings])
        examples: Any = {example.title: {"value": example_body(algorithm, example) | more}}
        endpoint.__annotations__["body"] = Annotated[body, Body(openapi_examples=examples)]
        router.post(
            f"/{algorithm.name}/{call}",
            response_model=create_model(f"{stem}{call.title()}", __base__=answer[types]),
            tags=[algorithm.title],
            summary=getattr(api_runs, call).__doc__,
            description=algorithm.summary,
            operation_id=f"{call}_{algorithm.name.replace('-', '_')}",
        )(endpoint)

    add("trace", TraceRequest, TraceAnswer, states, algorithm.model)
    add("predict", PredictRequest, PredictAnswer, answers, rows=[example.row])
    if algorithm.is_supervised:
        add("evaluate", EvaluateRequest, EvaluateAnswer, STATES)
