"""Addressing the steps of a run by path."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from app.errors import NotFound, Refusal
from app.trace.step import Details, Step
from app.words import counted, quoted

Path = tuple[int, ...]  # counts from 1: (4, 14) is detail 14 of step 4, and () is the run itself


def parse_path(text: str, field: str = "step") -> Path:
    if not re.fullmatch(r"[1-9]\d{0,8}(\.[1-9]\d{0,8}){0,7}", text, re.ASCII):
        raise Refusal(
            f"{quoted(text)} is not a step. Steps count from 1: 4 is a step, and 4.2 its second detail.", field
        )
    return tuple(map(int, text.split(".")))


def path_text(path: Path) -> str:
    return ".".join(map(str, path))


@dataclass(frozen=True)
class Trace:
    steps: tuple[Step, ...]
    problem: Any  # handed back to each step when its details are wanted

    def lineage(self, path: Path) -> tuple[Step, ...]:
        """The steps from the top level down to the one at `path`."""
        lineage: list[Step] = []
        for depth, number in enumerate(path):
            siblings = lineage[-1].details(self.problem) if lineage else self.details(())
            if number > siblings.count:
                owner, noun = (f"step {path_text(path[:depth])}", "detail") if depth else ("this run", "step")
                has = counted(siblings.count, noun) if siblings.count else "no details"
                raise NotFound(f"There is no step {path_text(path)}: {owner} has {has}.", "step")
            lineage.append(siblings.make(number - 1))
        return tuple(lineage)

    def details(self, path: Path) -> Details:
        if path:
            return self.lineage(path)[-1].details(self.problem)
        return Details(len(self.steps), self.steps.__getitem__, self._changing, nested=True)

    def _changing(self) -> list[int]:
        return [index for index, step in enumerate(self.steps) if step.changes]

    def count(self, under: Path, depth: int) -> int:
        """How many steps lie within `depth` levels below `under`."""
        details = self.details(under)
        if depth <= 1 or not details.nested:
            return details.count if depth else 0
        return sum(1 + self.count((*under, number), depth - 1) for number in range(1, details.count + 1))

    def walk(self, under: Path, depth: int, skip: int = 0) -> Iterator[Path]:
        """Those steps in reading order, each before its details. Skipped ones are counted, not made."""
        details = self.details(under)
        if depth == 1 or not details.nested:
            yield from ((*under, number) for number in range(skip + 1, details.count + 1))
            return
        for number in range(1, details.count + 1):
            path = (*under, number)
            if skip and skip >= (size := 1 + self.count(path, depth - 1)):
                skip -= size
                continue
            if not skip:
                yield path
            yield from self.walk(path, depth - 1, max(skip - 1, 0))
            skip = 0
