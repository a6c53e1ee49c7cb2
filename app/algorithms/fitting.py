"""An algorithm trained on a table."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self

from app.algorithms.entry import Algorithm, Moment
from app.algorithms.shared.plots import telling_inputs
from app.arrays import Integers, Unlisted
from app.config import Limits
from app.errors import Refusal
from app.lazy import cached_property
from app.modelling.evaluation import Exam
from app.modelling.pacing import paced
from app.modelling.prepare import prepare
from app.modelling.problem import MEMO_ENTRIES, Problem
from app.modelling.settings import Settings
from app.modelling.steps import Model, Outcome, Prepare
from app.scene.layout import Figure, main_figure
from app.tables.table import Table
from app.trace.step import Step, state
from app.trace.trace import Path, Trace
from app.words import listed, quoted

MOST_ROWS_TRIED_TWICE = 1000
EXAM_BUDGET = 2e9


@dataclass(frozen=True, eq=False)
class Fit:
    algorithm: Algorithm[Any]
    problem: Problem[Any]
    trace: Trace
    admit: Callable[[float], AbstractContextManager[object]] = nullcontext  # is told the effort of each exam

    @classmethod
    def of(
        cls,
        algorithm: Algorithm[Any],
        table: Table,
        features: Sequence[str] | None,
        target: str | Sequence[str] | None,
        settings: Settings,
        limits: Limits,
        held_out: Integers | None = None,
    ) -> Self:
        algorithm.check_table(table)
        needs = algorithm.needs(settings)
        first = cls._trained(algorithm, prepare(table, features, target, settings, needs, limits, held_out))
        is_stuck = first.outcome.stopped.reason == "limit" and not first.problem.scaled
        if is_stuck and needs.may_need_scaling and table.row_count <= MOST_ROWS_TRIED_TWICE:
            needs = replace(needs, scale_because="training does not settle on the raw numbers")
            second = cls._trained(algorithm, prepare(table, features, target, settings, needs, limits, held_out))
            return second if second.outcome.stopped.succeeded else first
        return first

    @classmethod
    def _trained(cls, algorithm: Algorithm[Any], problem: Problem[Any]) -> Self:
        return cls(algorithm, problem, Trace((Prepare.of(problem), *paced(algorithm.learn(problem))), problem))

    @property
    def outcome(self) -> Outcome:
        last = self.trace.steps[-1]
        assert isinstance(last, Outcome)
        return last

    @cached_property
    def model(self) -> Model:
        return self.outcome.model(self.problem, self.trace.steps)

    @cached_property
    def training_exam(self) -> Exam:
        return self._examined("training")

    @cached_property
    def exam(self) -> Exam:
        """On the test rows, if there are any."""
        return self._examined("test") if self.problem.held_out else self.training_exam

    def _examined(self, on: Literal["test", "training"]) -> Exam:
        per_answer = self.algorithm.effort(self.problem).per_answer
        exam = Exam.of(self.model, self.problem, on, most=int(EXAM_BUDGET / per_answer))
        return replace(exam, admitted=partial(self.admit, exam.count * per_answer))

    def moment(self, path: Path | None = None, axes: tuple[int, ...] | None = None) -> Moment[Any]:
        """By default the last step, on the usual axes."""
        path = path or (len(self.trace.steps),)
        shown = self.axes() if axes is None else axes
        return Moment(self.problem, self.trace.steps, path, self.trace.lineage(path), shown)

    def figure(self, path: Path | None = None, axes: tuple[int, ...] | None = None) -> Figure:
        """A step's main figure."""
        return main_figure(self.algorithm.draw(self.moment(path, axes)))

    def axes(self, across: str | None = None, up: str | None = None) -> tuple[int, ...]:
        """The inputs to draw: those that are named, and otherwise the most telling."""
        named = {self.problem.inputs[index].name: index for index in self.problem.numeric_inputs}
        for field, name in (("across", across), ("up", up)):
            if name is not None and name not in named:
                choices = f"Choose {listed(map(quoted, named), 'or')}." if named else "This run has none."
                raise Refusal(
                    f"An axis must be a numeric feature of the run, and {quoted(name)} is not. {choices}", field
                )
        usual = self._usual_axes
        if len(usual) < 2:
            return usual
        first = named[across] if across else usual[up is not None and named[up] == usual[0]]
        return first, named[up] if up else usual[first != usual[1]]

    def axes_like(self, moment: Moment[Any]) -> tuple[int, ...]:
        """The axes that a moment of another run is drawn on, as far as this run has them."""
        own = [self.problem.inputs[index].name for index in self.problem.numeric_inputs]
        names = [name for index in moment.axes if (name := moment.problem.inputs[index].name) in own]
        return self.axes(*names)

    @cached_property
    def _usual_axes(self) -> tuple[int, ...]:
        favoured = self.algorithm.favoured_inputs(self.problem, self.trace.steps)
        return tuple(sorted(list(dict.fromkeys([*favoured, *telling_inputs(self.problem)]))[:2]))

    @property
    def size_in_bytes(self) -> int:
        """A generous estimate: the table, the inputs twice over, a full memo, and the steps."""
        return self.problem.table.size_in_bytes + self._own_bytes

    @property
    def _own_bytes(self) -> int:
        problem, steps = self.problem, self.trace.steps
        per_row = 16 * len(problem.inputs) + 16 * MEMO_ENTRIES
        per_step = 1000 + 400 * len(problem.inputs) + sum(map(_bytes_in, steps[-3:-1]))
        return problem.table.row_count * per_row + len(steps) * per_step + _bytes_in(steps[-1]) + 50_000


def _bytes_in(value: object) -> int:
    """Of the arrays, and the fits of a wrapped algorithm, that a step holds."""
    if isinstance(value, Fit):
        return value._own_bytes
    if isinstance(value, Step):
        return sum(map(_bytes_in, vars(value).values()))
    return sum(map(_bytes_in, value)) if isinstance(value, list | tuple) else getattr(value, "nbytes", 0)


@state
class HandsOver(Outcome):
    """The end of an algorithm that wraps another, whose last fit then makes the predictions."""

    fit: Unlisted[Fit]
