"""Finds tables and records runs, remembering the recent ones. Any worker can work any of them out again."""

import hashlib
from dataclasses import replace
from threading import Condition
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from app.algorithms.entry import Algorithm
from app.config import MEGABYTE, Config
from app.modelling.prepare import prepare
from app.runs.gate import Gate
from app.runs.recording import Recording, record
from app.runs.run import GivenTable, Run
from app.store.uploads import Store
from app.store.versions import Version
from app.tables.build import table_from_cells
from app.tables.builtin import BUILT_IN, built_in_table
from app.tables.table import Table

HEAVY_BYTES, HEAVY_WORK = 300_000, 1e8
HEAVY_CELL_COUNT = 2_000_000


class CacheKey(NamedTuple):
    version_id: str | None  # None for a built-in or inline table
    version_name: str | None  # the only part of a version that can change
    run_digest: bytes | None  # None for the table itself


class Library:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.limits, self.gate = store, config, Gate(config.max_heavy)
        self._cache: LRUCache[Any, Any] = LRUCache(config.cache_mb * MEGABYTE, lambda item: item.size_in_bytes)
        # With a condition, callers that want the same thing at once wait for one of them to make it.
        self._lock = Condition()
        self.evicted_count = 0  # cache entries removed because their version was deleted
        self.get_stored_table = cached(self._cache, key=_get_table_key, condition=self._lock)(self._load_table)
        self._recorded = cached(self._cache, key=self._get_run_key, condition=self._lock)(self._record)

    def table(self, dataset: str | GivenTable) -> Table:
        """A stored table has only the notes and questions that anyone with its link may see, and no history."""
        if isinstance(dataset, GivenTable):
            return table_from_cells(dataset.columns, dataset.rows, self.limits)
        version = self.get_version(dataset)
        return self.get_stored_table(version) if version else built_in_table(dataset)

    def get_version(self, dataset: str) -> Version | None:
        """Return None for a built-in dataset. Call this before serving from a cache: another worker may delete."""
        return None if dataset in BUILT_IN else self.store.get_version(dataset)

    def recording(self, algorithm: Algorithm[Any], run: Run[Any]) -> Recording:
        return self._recorded(algorithm, run)

    def cache_table(self, version: Version, table: Table) -> None:
        if table.size_in_bytes <= self._cache.maxsize:
            public_table = _create_public_table(version, table)
            with self._lock:
                self._cache[_get_table_key(version)] = public_table

    def evict_deleted(self) -> None:
        """Remove the tables and runs of deleted versions from the cache."""
        with self._lock:
            version_ids = {key.version_id for key in self._cache if key.version_id}
        deleted_ids = self.store.find_deleted(version_ids)
        with self._lock:
            for key in [key for key in self._cache if key.version_id in deleted_ids]:
                del self._cache[key]
                self.evicted_count += 1

    def _load_table(self, version: Version) -> Table:
        with self.gate.passed(self.store.get_cell_count(version.id) > HEAVY_CELL_COUNT):
            return _create_public_table(version, self.store.load_table(version))

    def _get_run_key(self, algorithm: Algorithm[Any], run: Run[Any]) -> CacheKey:
        described = run.model_dump_json(include={"dataset", "features", "target"}) + run.settings.model_dump_json()
        digest = hashlib.sha256(f"{algorithm.name} {described}".encode()).digest()
        version = self.get_version(run.dataset) if isinstance(run.dataset, str) else None
        return CacheKey(version.id, version.name, digest) if version else CacheKey(None, None, digest)

    def _record(self, algorithm: Algorithm[Any], run: Run[Any]) -> Recording:
        table = self.table(run.dataset)
        with self.gate.passed(
            table.size_in_bytes > 4 * HEAVY_BYTES or self._effort(algorithm, table, run) > HEAVY_WORK
        ):
            recording = record(algorithm, table, run, self.limits)
        return replace(recording, admit=lambda effort: self.gate.passed(effort > HEAVY_WORK))

    def _effort(self, algorithm: Algorithm[Any], table: Table, run: Run[Any]) -> float:
        algorithm.check_table(table)
        problem = prepare(table, run.features, run.target, run.settings, algorithm.needs(run.settings), self.limits)
        return algorithm.effort(problem).training


def is_slow_to_read(content: bytes) -> bool:
    """A workbook is, however small, since it is opened in a process of its own."""
    return len(content) > HEAVY_BYTES or content.startswith((b"PK", b"\xd0\xcf"))


def _get_table_key(version: Version) -> CacheKey:
    return CacheKey(version.id, version.name, None)


def _create_public_table(version: Version, table: Table) -> Table:
    public = version.redact(table, None)
    return replace(table, id=version.id, name=version.name, notes=public.notes, doubts=public.questions, history=())
