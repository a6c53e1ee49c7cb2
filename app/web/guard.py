"""What every request passes: a size limit, checks on Host and on other sites, and security headers."""

import re

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.config import MEGABYTE, Config
from app.site import prefix
from app.web.hosts import is_host_allowed
from app.web.problems import problem, too_large
from app.web.rendering import STATIC_URL, site_of

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)
FOR_EVER = "public, max-age=31536000, immutable"
UNKNOWN_HOST_MESSAGE = (
    "This server does not answer to the name in this request’s Host header. "
    "If a proxy serves it under that name, set CHALKTRACE_PUBLIC_URL to the address that people use."
)
PLAYED = re.compile(r"/(explore/[^/]+|lessons/[^/]+|data/[^/]+/quiz)$")  # the only pages that may be framed


class Guard:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self.app, self.prefix = RequestBodyLimitMiddleware(app, (config.max_file_mb + 1) * MEGABYTE), config.prefix
        self.config = config

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        prefix.set(self.prefix)
        if self.prefix and f"{scope['path']}/".startswith(f"{self.prefix}/"):  # a proxy may have taken it off already
            scope["path"] = scope["path"].removeprefix(self.prefix) or "/"
        request = Request(scope)
        embedded = request.query_params.get("embed") == "1" and bool(PLAYED.search(scope["path"]))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                lasting = scope["path"].startswith(STATIC_URL) and message["status"] < 400
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = POLICY if embedded else f"{POLICY}; frame-ancestors 'none'"
                headers["Referrer-Policy"] = "same-origin"  # an upload's address is its only key
                headers["X-Content-Type-Options"] = "nosniff"
                headers.setdefault("Cache-Control", FOR_EVER if lasting else "private, no-cache")
            await send(message)

        if not is_host_allowed(request, self.config):
            return await problem(request, 403, UNKNOWN_HOST_MESSAGE)(scope, receive, send_with_headers)
        if request.method not in ("GET", "HEAD") and _is_from_another_site(request):
            refusal = problem(request, 403, "Another site cannot send or change data here.")
            return await refusal(scope, receive, send_with_headers)
        # Starlette would refuse this too, but in plain text that names no limit.
        if int(request.headers.get("content-length", 0)) > self.app.max_body_size:
            return await problem(request, 413, too_large(request))(scope, receive, send_with_headers)
        return await self.app(scope, receive, send_with_headers)


def _is_from_another_site(request: Request) -> bool:
    """Browsers send Sec-Fetch-Site only to HTTPS and localhost, so in a classroom Origin must tell."""
    if site := request.headers.get("sec-fetch-site"):
        return site in ("cross-site", "same-site")
    origin = request.headers.get("origin")
    return (
        origin is not None and origin != site_of(request) and origin.partition("://")[2] != request.headers.get("host")
    )
