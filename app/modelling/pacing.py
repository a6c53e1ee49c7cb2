"""Lets whoever starts a long run hold it back between its steps, without any algorithm knowing."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

from app.trace.step import Step

between_steps: ContextVar[Callable[[], object]] = ContextVar("between_steps", default=lambda: None)


def paced(steps: Iterable[Step]) -> Iterator[Step]:
    pause = between_steps.get()
    for step in steps:
        yield step
        pause()
