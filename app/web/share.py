"""The Share menu: a link, a QR code and a frame for the step on screen."""

import socket
from html import escape
from urllib.parse import parse_qsl, urlsplit

import segno
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from app.errors import Refusal
from app.exports.frames import MOST_FRAMES
from app.exports.script import has_script
from app.site import prefix
from app.web.exporting import EXERCISE_MODES
from app.web.hosts import is_loopback
from app.web.link import Link
from app.web.rendering import TheLibrary, page, site_of

router = APIRouter(include_in_schema=False)
FRAME = '<iframe src="{}" title="Chalktrace" width="100%" height="620" style="border: 0"></iframe>'
LONGEST_CODED = 1200  # a denser code cannot be read from the back of a room


@router.get("/share")
def share(library: TheLibrary, request: Request, link: str) -> HTMLResponse:
    path, _, query = link.removeprefix(prefix.get()).partition("?")
    if not path.startswith("/") or path.startswith(("//", "/\\")):
        raise Refusal("Only a page of this site can be shared.", "link")
    on_screen = Link(path, parse_qsl(query, keep_blank_values=True))
    shared, config = on_screen.changed(present=None, embed=None, lesson=None), library.limits
    public = urlsplit(site := site_of(request))
    is_local = is_loopback(public.hostname or "") or public.hostname == "0.0.0.0"
    url, embedded = site + shared.url, site + shared.changed(embed=1).url
    return page(
        "player/share.html",
        link=url,
        frame=FRAME.format(escape(embedded)),
        code=None if is_local or len(url) > LONGEST_CODED else _code(url),
        is_local=is_local,
        in_the_room=is_local
        and not is_loopback(config.host)
        and f"http://{_own_address()}:{public.port or 80}{shared.url}",
        export="/explore/" in path and shared,
        is_exercise=on_screen.viewing.mode in EXERCISE_MODES,
        has_script=has_script(path.rpartition("/")[2]),
        most_frames=MOST_FRAMES,
    )


def _code(url: str) -> Markup:
    return Markup(segno.make_qr(url, error="l").svg_inline(omitsize=True, light="#fff", border=3))


def _own_address() -> str:
    """The name by which computers and phones on the same network find this one."""
    return f"{socket.gethostname().partition('.')[0]}.local"
