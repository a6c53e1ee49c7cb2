"""The order in which Next and Back visit a trace."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from app.trace.trace import Path, Trace

Direction = Literal[1, -1]
CHANGES_SHOWN = 3
SHOWN_WHOLE = 8  # so few nested details are all worth a click


@dataclass(frozen=True)
class Route:
    """Visits the steps `detail` levels down, and shallower ones that have no details."""

    trace: Trace
    detail: int

    def first(self) -> Path:
        return self._descend((1,), 1)

    def last(self) -> Path:
        return self._descend((len(self.trace.steps),), -1)

    def starting_at(self, top: int) -> Iterator[Path]:
        yield (first := self._descend((top,), 1))
        yield from self.onward(first)

    def onward(self, path: Path, direction: Direction = 1) -> Iterator[Path]:
        while following := self.following(path, direction):
            yield (path := following)

    def following(self, path: Path, direction: Direction) -> Path | None:
        if direction == 1 and (inner := self._descend(path, 1)) != path:
            return inner
        while path:
            if 1 <= path[-1] + direction <= self.trace.details(path[:-1]).count:
                return self._descend((*path[:-1], path[-1] + direction), direction)
            path = path[:-1]
        return None

    def next_change(self, path: Path) -> Path | None:
        return self._change_under((), path)

    def _change_under(self, parent: Path, after: Path) -> Path | None:
        changes = self.trace.details(parent).changes()
        start = after[len(parent)] - 1 if len(after) > len(parent) and after[: len(parent)] == parent else 0
        for position in range(bisect_left(changes, start), len(changes)):
            path = (*parent, changes[position] + 1)
            found = self._change_under(path, after) if self._opens(path) else None
            if found or (path > after and not self._opens(path)):
                return found or path
        return None

    def _opens(self, path: Path) -> bool:
        return len(path) <= self.detail and self.trace.details(path).count > 0

    def _descend(self, path: Path, direction: Direction) -> Path:
        while self._opens(path):
            path = (*path, 1 if direction == 1 else self.trace.details(path).count)
        return path


class ClickerRoute(Route):
    """A clicker cannot ask for detail, so a step is led up to by its first detail and a few that change."""

    def following(self, path: Path, direction: Direction) -> Path | None:
        top = path[0]
        stops = self._stops(top)[::direction]
        for stop in stops:
            if direction * (_rank(stop) - _rank(path)) > 0:
                return stop
        if 1 <= top + direction <= len(self.trace.steps):
            return self._stops(top + direction)[::direction][0]
        return None

    def _stops(self, top: int) -> list[Path]:
        details = self.trace.details((top,))
        shown: Sequence[int] = range(details.count)
        if details.count and not (details.nested and details.count <= SHOWN_WHOLE):
            shown = sorted({0, *details.changes()[:CHANGES_SHOWN]})
        return [*((top, index + 1) for index in shown), (top,)]


def key_steps(chapters: Sequence[str], first: int, last: int, most: int) -> list[int]:
    """Every top-level step; or else the last of each chapter; or else some of those, more where a run is young."""
    tops = list(range(first, last + 1))
    ends = [top for top in tops if top in (first, last) or chapters[top] != chapters[top - 1]]
    tops = ends if len(tops) > most and len(ends) >= most / 2 else tops
    if len(tops) <= most:
        return tops
    return [tops[max(place, round(len(tops) ** (place / (most - 1))) - 1)] for place in range(most)]


def _rank(path: Path) -> float:
    """A step comes after its own details, since it is their result."""
    return path[1] if len(path) > 1 else 1e18
