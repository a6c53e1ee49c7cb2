"""Templates and static files, and the library that routes draw on."""

import hashlib
import mimetypes
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from anyio.to_thread import current_default_thread_limiter
from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.algorithms.catalogue import ALGORITHMS
from app.errors import Busy
from app.runs.library import Library
from app.scene import palette
from app.scene.text_direction import mark_html_text_direction
from app.site import prefix
from app.teaching.glossary import glossed
from app.words import counted, shortened

_PACKAGE = Path(__file__).parent.parent
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent  # in a wheel, or in a checkout
STATIC_FOLDER = _ROOT / "static"
MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "gif": "image/gif",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "json": "application/json",
    "py": "text/x-python",
    "tex": "text/x-tex",
    "xml": "application/xml",
    "js": "text/javascript",
    "css": "text/css",
    "woff2": "font/woff2",
}

# Starlette takes a static file's type from `mimetypes`, and a Windows registry may map .js or .css to text/plain.
for _extension, _media_type in MEDIA_TYPES.items():
    mimetypes.add_type(_media_type, f".{_extension}")


def _fingerprint(folder: Path) -> str:
    contents = (path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())
    return hashlib.sha256(b"".join(contents)).hexdigest()[:10]


# The address changes whenever a file does, so browsers may keep the files for ever.
STATIC_URL = f"/static/{_fingerprint(STATIC_FOLDER)}"


class _Prefix:
    def __str__(self) -> str:
        return prefix.get()


_templates = Environment(
    loader=FileSystemLoader(_ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(root=_Prefix(), static=STATIC_URL, algorithms=ALGORITHMS, palette=palette, zip=zip, set=set)
_templates.filters.update(counted=counted, shortened=shortened, glossed=glossed)


def page(template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(mark_html_text_direction(_templates.get_template(template).render(context)), status)


def download(content: str | bytes, name: str) -> Response:
    """`name` is ours, never a person's."""
    kind = MEDIA_TYPES[name.rpartition(".")[2]]
    return Response(content, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def site_of(request: Request) -> str:
    """What comes before the path in a link for other people."""
    site = urlsplit(request.app.state.library.limits.public_url or str(request.base_url))
    return f"{site.scheme}://{site.netloc}"


async def _library(request: Request) -> Library:
    if not current_default_thread_limiter().available_tokens:
        raise Busy
    library: Library = request.app.state.library
    return library


TheLibrary = Annotated[Library, Depends(_library)]
