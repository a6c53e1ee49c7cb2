"""Puts the application together."""

import asyncio
import gc
import logging
import sys
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.formparsers import MultiPartParser

from app.config import MEGABYTE, Config
from app.errors import Busy, StoreFull
from app.runs.datasets import DatasetService
from app.runs.library import Library
from app.store.uploads import Store
from app.teaching.lessons import lesson_files
from app.web import (
    api_datasets,
    api_practice,
    api_runs,
    data_edits,
    data_pages,
    exporting,
    gallery,
    lesson_pages,
    own_tables,
    player,
    practice_pages,
    reference,
    share,
    worksheets,
)
from app.web.cleanup import run_periodic_cleanup
from app.web.guard import Guard
from app.web.json_limit import JsonLimit
from app.web.lesson_pages import mistakes_in
from app.web.page_cache import PageCache
from app.web.problems import handle_problems
from app.web.rendering import STATIC_FOLDER, STATIC_URL

# The first that fits answers: the player for speed, and api_runs after the calls that it would call unknown.
ROUTES = (
    player,
    api_practice,
    exporting,
    worksheets,
    api_runs,
    api_datasets,
    gallery,
    data_edits,
    own_tables,
    practice_pages,
    data_pages,
    lesson_pages,
    share,
    reference,
)

THREADS = 256  # most of them only ever wait for a run that another is making


def _without_messages(record: logging.LogRecord) -> bool:
    """An exception's message may quote someone's table, so the log gets only its type and where it arose."""
    if record.exc_info and (error := record.exc_info[1]):
        record.exc_info, record.exc_text = (
            None,
            "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__,
        )
    return True


def quieten_collector() -> None:
    """Reading a table makes a list for each row, and by default the collector would walk them all many times."""
    gc.set_threshold(50_000)
    gc.freeze()  # nor need it walk what lasts as long as the process


def create_app(config: Config | None = None) -> FastAPI:
    config = config or Config()
    store = Store(config.database_url, config.max_store_mb * MEGABYTE)
    library = Library(store, config)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        store.database.migrate()
        with suppress(Busy, StoreFull):  # the next upload tries again
            DatasetService(library).expire()
        quieten_collector()
        sys.setswitchinterval(0.001)  # a light request waits this long for each heavy one, each time it lets go
        current_default_thread_limiter().total_tokens = THREADS
        logging.getLogger("uvicorn.error").addFilter(_without_messages)
        for name, path in lesson_files(config.lessons).items():
            for mistake in mistakes_in(library, name) if path.parent == config.lessons else ():
                logging.getLogger("uvicorn.error").error(mistake)
        stopping = asyncio.Event()
        cleanup = asyncio.create_task(run_periodic_cleanup(app, stopping))
        yield
        stopping.set()
        await cleanup
        store.database.close()

    app = FastAPI(
        title="Chalktrace",
        version=version("chalktrace"),
        summary="Every training step of an algorithm, with its working.",
        openapi_url=None,  # reference.py serves it, from a thread
        lifespan=lifespan,
        servers=[{"url": config.prefix}] if config.prefix else None,
        redirect_slashes=not config.prefix,
    )
    MultiPartParser.spool_max_size = 0  # never spool an upload to a temporary file: the disk may be full
    app.state.library = library
    app.state.pages = PageCache(library.gate)
    for module in ROUTES:
        app.include_router(module.router)
    app.mount(STATIC_URL, StaticFiles(directory=STATIC_FOLDER))
    handle_problems(app)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(JsonLimit, limits=config)
    app.add_middleware(Guard, config=config)

    @app.get("/healthz", tags=["Server"], summary="Whether the server is ready")
    def health() -> dict[str, str]:
        store.database.ping()
        return {"status": "ok"}

    return app
