"""Steps, and the details that lie below them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal, TypeVar, dataclass_transform

from pydantic import TypeAdapter

T = TypeVar("T")
Reason = Literal["converged", "finished", "limit", "cycling", "separated", "diverged"]


@dataclass_transform(frozen_default=True, eq_default=False)
def state(cls: type[T]) -> type[T]:
    """Frozen plain data that hashes by identity, so that it may hold arrays and still key a memo."""
    return dataclass(frozen=True, eq=False)(cls)


@state
class Step:
    """The algorithm's state after one action. It holds nothing that can be derived, such as an entry per row."""

    kind: ClassVar[str]

    @property
    def changes(self) -> bool:
        """Whether anything was altered; "Next change" skips the steps that say no."""
        return True

    @property
    def is_landmark(self) -> bool:
        """Whether a round of questions, which samples the top level, must not miss this step."""
        return False

    def details(self, problem: Any) -> Details:
        return NO_DETAILS


@dataclass(frozen=True)
class Details:
    """A step's details, each made only when it is asked for. Indexes count from 0."""

    count: int
    make: Callable[[int], Step]
    changing: Callable[[], Sequence[int]] | None = None  # the details that alter something, found without making all
    nested: bool = False  # whether these have details of their own
    landmarks: Sequence[int] = ()  # those that a round of questions looks at, where a sample would miss them

    @classmethod
    def of(cls, steps: Sequence[Step]) -> Details:
        return cls(len(steps), steps.__getitem__)

    def changes(self) -> Sequence[int]:
        return self.changing() if self.changing else range(self.count)


NO_DETAILS = Details.of(())


@dataclass(frozen=True)
class Stopped:
    reason: Reason
    text: str

    @property
    def succeeded(self) -> bool:
        return self.reason in ("converged", "finished")


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def plain(data: object) -> Any:
    """A step or a model as JSON's own types."""
    return _adapter(type(data)).dump_python(data, mode="json")
