"""Every algorithm that suits a table: how often each is right, against how much there is to read in its model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.shared.scoring import exam_text, find_best_indices, measure_name, score_text
from app.lazy import cached_property
from app.runs.comparing.series import turns
from app.runs.recording import Playback, Recording
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Points, Spotlight
from app.scene.figures.multiples import Titled
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Layout, Wide, above
from app.scene.scales import Axis
from app.scene.story import Fact, Story
from app.scene.timeline import Timeline
from app.words import counted, listed


def _size(run: Recording) -> tuple[int, str]:
    assert run.algorithm.size, "every supervised algorithm says how large its model is"
    return run.algorithm.size(run.problem, run.trace.steps)


def _find_smallest(runs: Sequence[Recording]) -> list[Recording]:
    min_size = min(_size(run)[0] for run in runs)
    return [run for run in runs if _size(run)[0] == min_size]


def _list_titles(runs: Sequence[Recording]) -> str:
    return listed((run.algorithm.title for run in runs), most=3)


@dataclass(frozen=True, eq=False)
class Contest:
    runs: Sequence[Recording]
    too_slow: Sequence[str]  # the titles of those that were left out

    def playback(self) -> Playback:
        timeline = Timeline([*(run.algorithm.title for run in self.runs), "All"])
        trace = turns(len(self.runs) + 1, self.runs[0])
        return Playback(trace, self.runs[0].trace, self.explain, self.draw, timeline, opens_at_end=True)

    @cached_property
    def _leaders(self) -> list[Recording]:
        """The runs that tie for the best score."""
        scores = [run.exam.score for run in self.runs]
        return [self.runs[index] for index in find_best_indices(scores, self.runs[0].exam.has_classes)]

    @property
    def _winner_index(self) -> int:
        return self.runs.index(_find_smallest(self._leaders)[0])

    def explain(self, moment: Moment[Any]) -> Story:
        if moment.path[0] <= len(self.runs):
            run = self.runs[moment.path[0] - 1]
            facts = (
                Fact("Its model", counted(*_size(run))),
                Fact("It ends", run.training().explain(run.moment()).headline),
            )
            title = run.algorithm.title
            return Story((title,), f"{title}: {exam_text(run.exam)}", run.algorithm.summary, facts=facts)
        exam, best = self.runs[0].exam, self.runs[self._winner_index]
        smallest = _find_smallest(self.runs)
        why = "A small model can be read and explained. A large one may be right more often, but is a black box."
        rows = f"the same {counted(exam.count, f'{exam.on} row')}" + ", which flatter every model" * (
            exam.on == "training"
        )
        summary = [
            Fact("Best", f"{_list_titles(self._leaders)}, with {exam_text(best.exam)}"),
            Fact("Smallest", f"{_list_titles(smallest)}, with {counted(*_size(smallest[0]))}"),
            Fact("Judged on", rows),
            *[Fact("Left out", f"{listed(self.too_slow)}: too slow on so many rows")] * bool(self.too_slow),
        ]
        verdict = "is the smallest of the best" if len(_find_smallest(self._leaders)) == 1 else "ties for best"
        headline = f"{best.algorithm.title} {verdict if len(self._leaders) > 1 else 'does best'}"
        return Story(("All the algorithms",), headline, why, facts=tuple(summary))

    def draw(self, moment: Moment[Any]) -> Layout:
        index = moment.path[0] - 1
        if index == len(self.runs):
            return Wide(above((self._plot(), 1.45), (self._table(index), 1)), self._plot())
        run = self.runs[index]
        figure = Titled(f"model{index}", run.algorithm.title, run.figure(axes=run.axes_like(moment)))
        return Wide(above((figure, 1.45), (self._table(index), 1)), figure)

    def _table(self, index: int) -> Grid:
        exam, lit_index = self.runs[0].exam, self._winner_index if index == len(self.runs) else index

        def line(place: int) -> Row:
            run = self.runs[place]
            texts = [score_text(run.exam.score, exam.has_classes), counted(*_size(run))] if place <= index else ["", ""]
            return Row([Cell(run.algorithm.title, soft=place > index), *map(Cell, texts)], lit=place == lit_index)

        headings = [
            Heading("Algorithm", needed=True, longest=200),
            Heading(f"{exam.on.capitalize()} {measure_name(exam.has_classes)}", True, needed=True),
            Heading("Its model", True, widest="10,000 stored rows"),
        ]
        baseline = f"Always guessing gives {score_text(exam.baseline, exam.has_classes)}"
        return Grid("table", baseline, headings, len(self.runs), line, lit_index)

    def _plot(self) -> Plane:
        exam = self.runs[0].exam
        xs = np.log10([_size(run)[0] for run in self.runs])
        ys, places = np.array([run.exam.score for run in self.runs]), np.arange(len(self.runs))
        decades = [f"{10**power:,}" for power in range(math.ceil(xs.max()) + 1)]
        across = Axis.of_names("Parts in the model: fewer are easier to read", decades)
        up = Axis.around(f"{exam.on.capitalize()} {measure_name(exam.has_classes)}", ys.min(), ys.max(), 0.2)
        if exam.has_classes:
            up = Axis(up.label, ys.min() - 0.03, min(ys.max() + 0.03, 1.0099))
        titles, winner = [run.algorithm.title for run in self.runs], self._winner_index
        spotlight = Spotlight((xs[winner], ys[winner]), winner, titles[winner], radius=13)
        titles[winner] = ""
        layers: list[Layer] = [Points(xs, ys, places, places, titles, 7, keyed=False), spotlight]
        return Plane("plane", "Each algorithm’s score against the size of its model.", across, up, layers, headroom=10)
