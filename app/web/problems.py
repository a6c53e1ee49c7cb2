"""Every failure as a sentence: RFC 9457 problem details in the API, and a page elsewhere."""

import random
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from starlette.exceptions import HTTPException

from app.errors import Busy, DatabaseBusyError, Refusal
from app.scene.numbers import datum
from app.web.rendering import page
from app.words import listed, quoted

M = TypeVar("M", bound=BaseModel)
PROBLEM_TYPE = "application/problem+json"


class ProblemDetails(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = None


PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "A sentence that names the cause.",
        "content": {PROBLEM_TYPE: {"schema": ProblemDetails.model_json_schema()}},
    }
}


def problem(request: Request, status: int, sentence: str, field: str | None = None) -> Response:
    sentence = sentence.encode(errors="replace").decode()  # it may quote half of a surrogate pair
    is_for_a_script = request.url.path.startswith("/api/") or request.headers.get("accept") == "application/json"
    if not is_for_a_script:
        return page("problem.html", status, sentence=sentence, is_embedded=request.query_params.get("embed") == "1")
    details = ProblemDetails(title=HTTPStatus(status).phrase, status=status, detail=sentence, field=field)
    return Response(details.model_dump_json(exclude_none=True), status, media_type=PROBLEM_TYPE)


def too_large(request: Request) -> str:
    return f"That is over the limit of {request.app.state.library.limits.max_file_mb} MB. Send a part of the table."


def checked(model: type[M], values: Mapping[str, Any], known_settings: Sequence[str] = ()) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _as_refusal(error.errors(include_url=False), known_settings) from None


def _as_refusal(faults: Sequence[Mapping[str, Any]], known_settings: Sequence[str] = ()) -> Refusal:
    """The first of Pydantic's complaints, in a sentence."""
    first = faults[0]
    place = [part for part in first["loc"] if part not in ("body", "query", "path")]
    place = place[-1:] if place[:1] == ["edits"] else place
    in_settings = place[:1] == ["settings"] and len(place) > 1
    name = str(place[in_settings]) if place else "The request’s body"
    if first["type"] == "json_invalid":
        return Refusal(f"The request’s body is not valid JSON: {first['ctx']['error']}.")
    if not place and first["loc"][:1] != ("body",):
        return Refusal(f"{first['msg']}.")
    if not place:
        return Refusal('Send a JSON object, such as {"dataset": "foods"}, with Content-Type: application/json.')
    if first["type"] == "missing":
        return Refusal(f"{quoted(place[-1])} is needed, and was not given.", name)
    if first["type"] == "extra_forbidden":
        choices = f" The settings are {listed(known_settings, most=30)}." if in_settings and known_settings else ""
        return Refusal(f"There is no {'setting' if in_settings else 'field'} {quoted(place[-1])}.{choices}", name)
    # A union complains once for each of its members.
    wishes = list(
        dict.fromkeys(_wish(each) for each in faults if each["input"] is first["input"] and name in each["loc"])
    )
    if first["msg"].startswith("Input should be "):
        within = "Each part of " if any(isinstance(part, int) for part in place) else ""
        return Refusal(
            f"{within}{quoted(name)} should be {' or '.join(wishes[:2])}, not {quoted(first['input'])}.", name
        )
    complaint = first["msg"].removeprefix("Value error, ")
    return Refusal(f"{quoted(name)} cannot be used: {complaint[0].lower()}{complaint[1:]}.", name)


def _wish(fault: Mapping[str, Any]) -> str:
    for bound, words in (("gt", "above"), ("ge", "at least"), ("lt", "below"), ("le", "at most")):
        if bound in fault.get("ctx", {}):
            return f"{words} {datum(fault['ctx'][bound])}"
    wish: str = fault["msg"].removeprefix("Input should be ").partition(", unable to")[0].partition(", got")[0]
    return wish.replace("valid integer", "whole number").replace("valid ", "")


def handle_problems(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    def refused(request: Request, refusal: Refusal) -> Response:
        return problem(request, refusal.status, str(refusal), refusal.field)

    @app.exception_handler(Busy)
    @app.exception_handler(OperationalError)
    @app.exception_handler(PoolTimeoutError)
    def busy(request: Request, error: Exception) -> Response:
        cause = "cannot reach its database"
        if isinstance(error, DatabaseBusyError):
            cause = "is waiting for a lock on its database"
        elif isinstance(error, Busy):
            cause = "is busy with other heavy work"
        response = problem(request, 503, f"The server {cause}. Nothing is lost: try again in a moment.")
        wait = str(random.randint(1, 3))  # so that a class does not all come back at once
        response.headers.update({"Retry-After": wait} | ({"Refresh": wait} if request.method == "GET" else {}))
        return response

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        return refused(request, _as_refusal(error.errors()))

    @app.exception_handler(HTTPException)
    def unanswered(request: Request, error: HTTPException) -> Response:
        sentences = {
            404: "There is nothing at this address. Check the link.",
            405: f"This address does not take {request.method} requests.",
            413: too_large(request),
        }
        response = problem(request, error.status_code, sentences.get(error.status_code, f"{error.detail}."))
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    def failed(request: Request, _: Exception) -> Response:
        return problem(request, 500, "Something went wrong in Chalktrace. The server’s log has the details.")
