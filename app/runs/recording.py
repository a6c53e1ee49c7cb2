"""A run that has been carried out, and the ways to play it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from app.algorithms.entry import Algorithm, Moment
from app.algorithms.evaluation.draw import draw as draw_evaluation
from app.algorithms.evaluation.explain import explain as explain_evaluation
from app.algorithms.evaluation.explain import score_line
from app.algorithms.evaluation.questions import ask as ask_about_scores
from app.algorithms.evaluation.steps import judge
from app.algorithms.fitting import Fit, HandsOver
from app.config import Limits
from app.errors import Refusal
from app.lazy import cached_property
from app.modelling.groups import grouping
from app.modelling.query import Query, read_query
from app.modelling.steps import asking
from app.runs.run import Run
from app.scene.layout import Layout
from app.scene.question import Question
from app.scene.story import Story
from app.scene.timeline import Timeline
from app.tables.table import Cell, Table
from app.trace.trace import Path, Trace


@dataclass(frozen=True, eq=False)
class Playback:
    """Steps that can be played, such as those of training or of one prediction, and how to show each."""

    trace: Trace
    training: Trace
    explain: Callable[[Moment[Any]], Story]
    draw: Callable[[Moment[Any]], Layout]
    own_timeline: Timeline | None = None
    query: Query | None = None
    opening_detail: int = 0
    opens_at_end: bool = False
    ask: Callable[[Moment[Any], Story], Question | None] = lambda moment, story: None

    def moment(self, path: Path, axes: tuple[int, ...] = ()) -> Moment[Any]:
        return Moment(self.trace.problem, self.training.steps, path, self.trace.lineage(path), axes, self.query)

    @property
    def timeline(self) -> Timeline:
        tops = self.trace.walk((), 1)
        return self.own_timeline or Timeline([self.explain(self.moment(top)).where[-1] for top in tops])


class Recording(Fit):
    @cached_property
    def timeline(self) -> Timeline:
        return self.algorithm.timeline(self.problem, self.trace.steps)

    @property
    def predictor(self) -> Fit:
        return self.outcome.fit if isinstance(self.outcome, HandsOver) else self

    def training(self) -> Playback:
        algorithm = self.algorithm
        detail = algorithm.opening_detail(self.problem)
        return Playback(
            self.trace, self.trace, self._explain, algorithm.draw, self.timeline, None, detail, ask=algorithm.ask
        )

    def _explain(self, moment: Moment[Any]) -> Story:
        story = self.algorithm.explain(moment)
        is_tested = moment.step is self.outcome and self.problem.held_out
        return replace(story, working=(*story.working, score_line(self.exam))) if is_tested else story

    def evaluation(self, by: str | None = None) -> Playback:
        if not self.algorithm.is_supervised:
            raise Refusal(f"{self.algorithm.title} has no answers to check against a target. Watch it instead.", "mode")
        trace = Trace(tuple(judge(self.exam, grouping(self.exam.rows, by))), self.problem)
        return Playback(trace, self.trace, explain_evaluation, draw_evaluation, ask=ask_about_scores)

    def prediction(self, row: Mapping[str, Cell]) -> Playback:
        fit = self.predictor
        query = read_query(fit.problem, row, fit.algorithm.needs(fit.problem.settings).numbers)
        trace = Trace((asking(query), *fit.model.answer(query)), fit.problem)
        return Playback(
            trace,
            fit.trace,
            fit.algorithm.explain,
            fit.algorithm.draw,
            query=query,
            opens_at_end=True,
            ask=fit.algorithm.ask,
        )


def record(algorithm: Algorithm[Any], table: Table, run: Run[Any], limits: Limits) -> Recording:
    return Recording.of(algorithm, table, run.features, run.target, run.settings, limits)
