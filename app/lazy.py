"""A `cached_property` with a lock for each object.

Python 3.11 has one for the whole class, so a heavy run would stall the light ones. Later versions have none, so a
class that opens one link would do the work many times over.
"""

from collections.abc import Callable
from threading import Lock
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:  # noqa: N801
        def __init__(self, work: Callable[[Any], Any]) -> None:
            self._work, self._name, self._locks = work, work.__name__, {}

        def __get__(self, owner: object, _: type | None = None) -> Any:
            if owner is None:
                return self
            with self._locks.setdefault(id(owner), Lock()):
                try:
                    if self._name not in (known := vars(owner)):
                        known[self._name] = self._work(owner)
                    return known[self._name]
                finally:
                    self._locks.pop(id(owner), None)
