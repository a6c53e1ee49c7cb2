"""Keeps heavy work from crowding out the rest."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import BoundedSemaphore, Event

from app.errors import Busy
from app.modelling.pacing import between_steps

PATIENCE, HEAD_START = 0.3, 0.05  # seconds; a job that was wrongly thought heavy ends within its head start
COURTESY = 8  # a heavy run waits at most this many times as long as it works
_has_place = ContextVar("has_place", default=False)  # an export that scores its model needs no second place


class Gate:
    """It counts work and not addresses, since a whole class may share one."""

    def __init__(self, places: int) -> None:
        self._places, self._calm, self._light_jobs = BoundedSemaphore(places), Event(), 0
        self._calm.set()

    @contextmanager
    def passed(self, is_heavy: bool = True) -> Iterator[None]:
        if not is_heavy or _has_place.get():
            yield
            return
        if not self._places.acquire(timeout=PATIENCE):
            raise Busy
        resumed = time.perf_counter() + HEAD_START

        def give_way() -> None:
            nonlocal resumed
            self._calm.wait(COURTESY * (time.perf_counter() - resumed))
            resumed = max(resumed, time.perf_counter())

        usual, outside = between_steps.set(give_way), _has_place.set(True)
        try:
            yield
        finally:
            between_steps.reset(usual)
            _has_place.reset(outside)
            self._places.release()

    @contextmanager
    def right_of_way(self) -> Iterator[None]:
        """While any light job has it, heavy runs wait between their steps. Only the event loop's thread takes it."""
        self._light_jobs += 1
        self._calm.clear()
        try:
            yield
        finally:
            self._light_jobs -= 1
            if not self._light_jobs:
                self._calm.set()
