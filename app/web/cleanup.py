"""Removing what remains of deleted datasets from this worker's caches and from the database's files."""

import asyncio
import gc
import sys
from contextlib import suppress

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.exc import SQLAlchemyError
from starlette.background import BackgroundTask

INTERVAL_SECONDS = 2.0


async def evict_deleted_datasets(app: FastAPI) -> None:
    library, pages = app.state.library, app.state.pages
    await run_in_threadpool(library.evict_deleted)
    pages.evict(await run_in_threadpool(library.store.find_deleted, pages.get_version_ids()))


def create_eviction_task(app: FastAPI) -> BackgroundTask:
    return BackgroundTask(evict_deleted_datasets, app)


async def run_periodic_cleanup(app: FastAPI, stopping: asyncio.Event) -> None:
    """Until `stopping` is set, catch up with other workers' deletions, and with those that a lock interrupted."""
    collected_count = 0
    while not stopping.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), INTERVAL_SECONDS)
        with suppress(SQLAlchemyError):  # the database is unreachable; the next iteration retries
            await run_in_threadpool(app.state.library.store.erase_deleted_data)
            await evict_deleted_datasets(app)
        if app.state.library.evicted_count > collected_count:
            collected_count = app.state.library.evicted_count
            if pictures := sys.modules.get("app.exports.pictures"):  # imported by the first export
                pictures.as_png.cache_clear()  # its keys do not name a dataset
            gc.collect()  # a run is a reference cycle, so evicting it does not free its table
