"""Refuses a JSON body that is small enough to send, but would take gigabytes to parse or to find fault with."""

import json
from contextlib import suppress

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.config import Limits
from app.errors import TooLarge
from app.tables.build import check_json_size
from app.web.problems import problem

MOST_VALUES = 250_000  # besides the rows of a table given in place, whose check stops at their first fault


class JsonLimit:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self.app, self.limits = app, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "json" not in Request(scope).headers.get("content-type", "").lower():
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        body = await request.body()
        if len(body) > MOST_VALUES:
            try:
                await run_in_threadpool(self._check, body)
            except TooLarge as refusal:
                return await problem(request, refusal.status, str(refusal))(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, receive_again, send)

    def _check(self, body: bytes) -> None:
        check_json_size(body, self.limits)
        with suppress(ValueError, RecursionError):  # the route says what is wrong with it
            match content := json.loads(body):
                case {"dataset": {"rows": list(rows)}}:
                    rows.clear()
            if json.dumps(content).count(",") > MOST_VALUES:
                raise TooLarge(f"Besides a table’s rows, a request can hold {MOST_VALUES:,} values. Send fewer.")
