"""Two runs side by side on one timeline."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.shared.scoring import exam_text, value_text
from app.lazy import cached_property
from app.modelling.problem import Problem
from app.modelling.settings import control_of
from app.runs.recording import Playback, Recording
from app.scene.figures.multiples import Titled
from app.scene.layout import Layout, beside
from app.scene.story import Fact, Line, Story
from app.scene.timeline import Timeline
from app.trace.step import Details, Step, plain, state
from app.trace.trace import Path, Trace
from app.words import listed, shortened

VERSUS = "versus."
Paths = tuple[Path, Path]


@state
class Both(Step):
    kind = "both"
    pair: "Pair"
    paths: Paths

    @property
    def is_alike(self) -> bool:
        top = max(path[0] for path in self.paths)
        return (top < self.pair.parting and len(self.paths[0]) == 1) or self.pair.are_alike(self.paths)

    @property
    def changes(self) -> bool:
        return not self.is_alike

    def details(self, problem: Problem[Any]) -> Details:
        """Only while the two are at the same kind of step."""
        first, second = self.pair.steps_at(self.paths)
        own = [run.trace.details(path) for run, path in zip(self.pair.runs, self.paths, strict=True)]
        count = max(each.count for each in own) * (type(first) is type(second) and all(each.count for each in own))

        def make(index: int) -> Both:
            a, b = ((*path, min(index + 1, each.count)) for path, each in zip(self.paths, own, strict=True))
            return Both(self.pair, (a, b))

        return Details(count, make, nested=own[0].nested)


@dataclass(frozen=True, eq=False)
class Pair:
    runs: tuple[Recording, Recording]

    def playback(self) -> Playback:
        steps = tuple(Both(self, self._tops(top)) for top in range(1, self._length + 1))
        first, second = (run.timeline for run in self.runs)
        chapters = ["Alike" if top < self.parting else "Apart" for top in range(1, self._length + 1)]
        timeline = Timeline(chapters, f"{first.curve_name} of A" * bool(first.curve), first.curve)
        if first.curve_name == second.curve_name:
            timeline = replace(timeline, second_name="of B", second=second.curve)
        return Playback(Trace(steps, self.runs[0].problem), self.runs[0].trace, self.explain, self.draw, timeline)

    @property
    def _length(self) -> int:
        return max(len(run.trace.steps) for run in self.runs)

    def _tops(self, top: int) -> Paths:
        """The shorter run waits at its end."""
        first, second = (min(top, len(run.trace.steps)) for run in self.runs)
        return (first,), (second,)

    def steps_at(self, paths: Paths) -> list[Step]:
        return [run.trace.lineage(path)[-1] for run, path in zip(self.runs, paths, strict=True)]

    def _have_equal_states(self, paths: Paths) -> bool:
        first, second = self.steps_at(paths)
        same_rows = np.array_equal(self.runs[0].problem.rows, self.runs[1].problem.rows)
        return same_rows and type(first) is type(second) and bool(plain(first) == plain(second))

    def _get_first_details(self, paths: Paths) -> Paths | None:
        if all(run.trace.details(path).count for run, path in zip(self.runs, paths, strict=True)):
            return (*paths[0], 1), (*paths[1], 1)
        return None

    def are_alike(self, paths: Paths) -> bool:
        """Compare the states, their first details and, at the end, the predictions.

        A setting that no state holds shows only in the latter two: a distance in one row's working, a threshold in the
        predictions.
        """
        if not self._have_equal_states(paths):
            return False
        if self.steps_at(paths)[0] is self.runs[0].outcome and self.runs[0].algorithm.is_supervised:
            return np.array_equal(self.runs[0].exam.predicted, self.runs[1].exam.predicted)
        details = self._get_first_details(paths)
        return details is None or self._have_equal_states(details)

    @cached_property
    def parting(self) -> int:
        """The first step at which they differ; past the end if they never do."""
        seen_kinds = set()  # details are costly, so only the first step of each kind has them compared
        for top in range(1, self._length + 1):
            paths = self._tops(top)
            kind = self.steps_at(paths)[0].kind
            if not (self._have_equal_states(paths) if kind in seen_kinds else self.are_alike(paths)):
                return top
            seen_kinds.add(kind)
        return self._length + 1

    @cached_property
    def names(self) -> list[str]:
        """Each by what sets it apart."""
        first, second = self.runs
        if first.algorithm is not second.algorithm:
            return [run.algorithm.title for run in self.runs]
        own = [run.problem.settings.model_dump() | run.algorithm.in_force(run.problem) for run in self.runs]
        fields = first.algorithm.settings.model_fields
        differing = [name for name in own[0] | own[1] if own[0].get(name) != own[1].get(name)]

        def said(name: str, value: object) -> str:
            if name not in fields:
                return f"{name} {value_text(value)}"
            options = control_of(fields[name]).options
            return f"{fields[name].title} {options.get(str(value)) or value_text(value)}"

        names = [listed(said(name, each[name]) for name in differing if each.get(name) is not None) for each in own]
        return [name or ("The usual settings" if differing else "The same settings") for name in names]

    def _explain_each(self, paths: Paths) -> list[Story]:
        return [run.training().explain(run.moment(path)) for run, path in zip(self.runs, paths, strict=True)]

    def explain(self, moment: Moment[Any]) -> Story:
        step, top = moment.step, moment.path[0]
        assert isinstance(step, Both)
        stories, is_end = self._explain_each(step.paths), moment.path == (self._length,)
        texts = [[story.headline] for story in stories]
        for run, story, own in zip(self.runs, stories, texts, strict=True):
            if not is_end:
                own += [_format_result(line) for line in story.working if line.chosen][:1]
            elif run.algorithm.is_supervised:
                own.append(exam_text(run.exam))
        facts = [Fact(letter, text) for letter, own in zip("AB", texts, strict=True) for text in own]
        if texts[0] == texts[1] and not step.is_alike:
            facts = [
                *(Fact("Both", text) for text in texts[0]),
                *map(Fact, "AB", self._describe_difference(step.paths)),
            ]
        where = stories[len(self.runs[0].trace.steps) < top].where
        return Story(where, *self._describe_relation(moment.path, step.is_alike), facts=tuple(facts))

    def _describe_relation(self, path: Path, is_alike: bool) -> tuple[str, str]:
        """Return the headline and the sentence."""
        top, never_differ = path[0], self.parting > self._length
        if path == (self._length,) and never_differ:
            return "They never differ", "Both have the same numbers at every step."
        if path == (self.parting,):
            why = (
                "Until now their numbers were the same." if top > 1 else "They do not even start from the same inputs."
            )
            return "This is where they first differ", why
        if path == (self._length,):
            first, second = (len(run.trace.steps) for run in self.runs)
            return "Both have ended", f"A took {first:,} steps and B {second:,}."
        if not is_alike:
            return "They differ here", "Each takes one step at a time, and the shorter waits at its end."
        if top >= self.parting:
            return (
                "Their numbers agree here",
                f"They parted at step {self.parting:,}, so their figures may still differ.",
            )
        return "They are alike here", "Their numbers are the same." + f" They part at step {self.parting:,}." * (
            not never_differ
        )

    def _describe_difference(self, paths: Paths) -> tuple[str, str]:
        """Return what A and B have at the first point of difference between two steps that are not alike."""
        candidates = [_list_statements(story) for story in self._explain_each(paths)]
        if details := self._get_first_details(paths):
            for own, story in zip(candidates, self._explain_each(details), strict=True):
                own += [f"{story.where[-1]}: {text}" for text in _list_statements(story)]
        for own, step, name in zip(candidates, self.steps_at(paths), self.names, strict=True):
            own += [shortened(f"{field} {value}", 60) for field, value in plain(step).items()] + [name]
        pairs = list(zip(*candidates, strict=False))
        return next((pair for pair in pairs if pair[0] != pair[1]), pairs[-1])

    def draw(self, moment: Moment[Any]) -> Layout:
        step = moment.step
        assert isinstance(step, Both)
        figures = [
            Titled(
                f"{letter}-{figure.name}",
                f"{letter}: {name}",
                figure,
                partial(_prefixed, VERSUS * (letter == "B"), run),
                lit=moment.path == (self.parting,),
            )
            for letter, name, run, path in zip("AB", self.names, self.runs, step.paths, strict=True)
            for figure in [run.figure(path, run.axes_like(moment))]
        ]
        return beside(*((figure, 1) for figure in figures))


def _format_result(line: Line) -> str:
    return f"{shortened(line.label, 24)} {line.relation} {line.result}"


def _list_statements(story: Story) -> list[str]:
    facts = (f"{fact.label}: {fact.text}" for fact in story.facts)
    return [story.headline, *map(_format_result, story.working), *facts, story.remove_instruction().text]


def _prefixed(prefix: str, run: Recording, name: str) -> str:
    return prefix + name if name in run.algorithm.settings.model_fields else name
