"""A class asks for the same few pages. Each is made once, kept compressed, and sent without waiting for a thread."""

import asyncio
import gzip
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from cachetools import LRUCache
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from app.config import MEGABYTE
from app.errors import Busy
from app.runs.gate import Gate
from app.web.step_view import wants_fragment

MOST_BYTES = 32 * MEGABYTE
MOST_WAITING = 1000
TURN = 0.05  # seconds


class UploadKey(NamedTuple):
    """What a page on a stored dataset depends on besides its URL."""

    version_id: str
    name: str
    owner_token: str | None  # None for everyone but an owner, so that a class shares its pages


class Key(NamedTuple):
    path: str
    query: bytes
    is_fragment: bool
    uploads: tuple[UploadKey, ...]


@dataclass(frozen=True)
class _Kept:
    status: int
    compressed: bytes
    tag: str  # of the page itself, so that an upgrade which changes it changes this
    key_size: int

    @classmethod
    def of(cls, make: Callable[[], Response], key: Key) -> "_Kept":
        response = make()
        tag = f'W/"{sha256(response.body).hexdigest()[:24]}"'
        return cls(response.status_code, gzip.compress(response.body, 5), tag, len(key.query) + 600)


class PageCache:
    def __init__(self, gate: Gate) -> None:
        self._kept: LRUCache[Key, _Kept] = LRUCache(MOST_BYTES, lambda page: len(page.compressed) + page.key_size)
        self._making: dict[Key, asyncio.Future[_Kept]] = {}
        self._gate, self._turn = gate, asyncio.Lock()

    async def answer(self, request: Request, make: Callable[[], Response], uploads: tuple[UploadKey, ...]) -> Response:
        """Browsers, and for a public page proxies, may keep it too, but must ask each time whether it still holds."""
        key = Key(request.url.path, request.scope["query_string"], wants_fragment(request), uploads)
        page = await self._page(key, make)
        headers = {"Vary": "HX-Request-Type, Accept-Encoding"}
        if page.status == 200:
            headers |= {"ETag": page.tag, "Cache-Control": f"{'private' if uploads else 'public'}, no-cache"}
            if page.tag in request.headers.get("If-None-Match", ""):
                return Response(status_code=304, headers=headers)
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return HTMLResponse(gzip.decompress(page.compressed), page.status, headers)
        return HTMLResponse(page.compressed, page.status, headers | {"Content-Encoding": "gzip"})

    def get_version_ids(self) -> set[str]:
        return {upload.version_id for key in self._kept for upload in key.uploads}

    def evict(self, version_ids: set[str]) -> None:
        for key in [key for key in self._kept if any(upload.version_id in version_ids for upload in key.uploads)]:
            del self._kept[key]

    async def _page(self, key: Key, make: Callable[[], Response]) -> _Kept:
        if page := self._kept.get(key):
            return page
        if key not in self._making:
            if len(self._making) >= MOST_WAITING:
                raise Busy
            self._making[key] = asyncio.ensure_future(self._made_in_turn(make, key))
            self._making[key].add_done_callback(lambda _: self._making.pop(key))
        page = await asyncio.shield(self._making[key])  # one student's leaving must not end it for the rest
        if page.status == 200:
            self._kept[key] = page
        return page

    async def _made_in_turn(self, make: Callable[[], Response], key: Key) -> _Kept:
        """Threads that draw at once only get in each other's way. A slow page gives up its turn, and carries on."""
        with self._gate.right_of_way():
            async with self._turn:
                making = asyncio.ensure_future(run_in_threadpool(_Kept.of, make, key))
                await asyncio.wait([making], timeout=TURN)
        return await making
