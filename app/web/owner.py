"""A browser is known by one random token in a cookie. There are no accounts."""

from fastapi import Request, Response

from app.site import rooted
from app.store.versions import create_token, parse_token
from app.web.rendering import site_of

COOKIE = "owner"
COOKIE_MAX_AGE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
FRAME_TOKEN_HEADER = "X-Frame-Token"  # sent by a page in another site's frame, where the cookie is not available


def get_owner_token(request: Request) -> str | None:
    return parse_token(request.cookies.get(COOKIE)) or parse_token(request.headers.get(FRAME_TOKEN_HEADER))


def get_or_create_owner_token(request: Request) -> str:
    return get_owner_token(request) or create_token()


def set_owner_cookie(request: Request, response: Response, token: str) -> Response:
    """Set the cookie to `token`, unless that is a frame's token, which scripts can read."""
    if token != request.headers.get(FRAME_TOKEN_HEADER):
        is_secure = site_of(request).startswith("https:")
        response.set_cookie(
            COOKIE, token, COOKIE_MAX_AGE_SECONDS, path=rooted("/"), httponly=True, samesite="lax", secure=is_secure
        )
    return response
