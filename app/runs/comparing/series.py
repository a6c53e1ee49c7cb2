"""Many runs, or many steps of one run, as small multiples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from app.algorithms.entry import Moment
from app.algorithms.shared.scoring import (
    DIAGNOSES,
    SweepScores,
    exam_text,
    find_best_indices,
    measure_name,
    score_chart,
    score_text,
    value_text,
)
from app.algorithms.sweeps import MOST_VALUES, Value
from app.lazy import cached_property
from app.runs.recording import Playback, Recording
from app.runs.run import setting_text
from app.scene.figures.multiples import Miniature, Multiples
from app.scene.layout import Layout, beside
from app.scene.marks import Click
from app.scene.numbers import number
from app.scene.story import Fact, Story
from app.scene.timeline import Timeline
from app.trace.route import key_steps
from app.trace.step import Step, state
from app.trace.trace import Trace
from app.words import listed

MOST_AT_A_GLANCE = 16
COUNTS = ("k", "components")  # settings of which more always fits more tightly


@state
class Turn(Step):
    kind = "turn"
    index: int


def turns(count: int, run: Recording) -> Trace:
    return Trace(tuple(map(Turn, range(count))), run.problem)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One setting at several values."""

    setting: str
    values: Sequence[Value]
    runs: Sequence[Recording]

    def playback(self) -> Playback:
        trace, timeline = turns(len(self.runs), self.runs[0]), Timeline([value_text(value) for value in self.values])
        return Playback(trace, self.runs[0].trace, self.explain, self.draw, timeline, opens_at_end=True)

    @property
    def _title(self) -> str:
        return self.runs[0].algorithm.settings.model_fields[self.setting].title or self.setting

    @property
    def _is_count(self) -> bool:
        """Whether more always fits more tightly, so that the curve is read for its elbow."""
        return self.setting in COUNTS and not self.runs[0].algorithm.is_supervised

    def _curves(self) -> tuple[str, dict[str, Sequence[float]]]:
        """A supervised run is judged by its answers, and any other by its own curve."""
        first = self.runs[0]
        if not first.algorithm.is_supervised:
            names, results = zip(*(run.timeline.result for run in self.runs), strict=True)
            return names[0], {names[0]: results}
        measure = measure_name(first.exam.has_classes)
        curves: dict[str, Sequence[float]] = {"Training rows": [run.training_exam.score for run in self.runs]}
        if not first.problem.held_out:
            return f"Training {measure}", curves
        return measure[0].upper() + measure[1:], curves | {"Test rows": [run.exam.score for run in self.runs]}

    def explain(self, moment: Moment[Any]) -> Story:
        index, (measure, curves) = moment.path[0] - 1, self._curves()
        run, name = self.runs[index], f"{self._title} = {value_text(self.values[index])}"
        *_, scores = curves.values()
        why, result = (
            "Each figure shows how one run ends.",
            f"{measure[:1].lower()}{measure[1:]} {number(scores[index])}",
        )
        facts = [Fact("It ends", run.training().explain(run.moment()).headline)]
        if run.algorithm.is_supervised:
            result, why = exam_text(run.exam), "Training scores cannot show overfitting. Set a test share to see it."
        elif self._is_count and len(scores) > 2:
            why = "A larger value tends to fit more tightly, so look for an elbow in the curve, not its lowest point."
        if self._diagnoses:
            why = DIAGNOSES[self._diagnoses[index]]
            facts.append(Fact("Training", score_text(run.training_exam.score, run.exam.has_classes)))
        if all(self.setting in each.problem.settings.find_inactive(each.problem) for each in self.runs):
            why = f"This setting has no effect here: {run.problem.settings.find_inactive(run.problem)[self.setting]}."
        elif 0 < index == len(self.runs) - 1:
            facts += self._summarize(scores)
        story = Story((name,), f"{name}: {result}", why, facts=tuple(facts))
        return story.add_instruction("Click a figure to watch its run.")

    @cached_property
    def _diagnoses(self) -> list[str]:
        """One for each value, or none if no rows are held out."""
        if not self.runs[0].problem.held_out:
            return []
        training, held_out = self._curves()[1].values()
        scores = SweepScores(held_out, training, self.runs[0].exam.has_classes)
        return [scores.diagnose(index) for index in range(len(self.runs))]

    def _summarize(self, scores: Sequence[float]) -> list[Fact]:
        """Return the best values, and those that overfit or underfit."""
        first, label = self.runs[0], "Best"
        is_higher_better = None if self._is_count else first.timeline.is_higher_better
        if first.algorithm.is_supervised:
            is_higher_better, label = first.exam.has_classes, "Best" if self._diagnoses else "Best in training"
        if is_higher_better is None:
            return []
        best = find_best_indices(scores, is_higher_better)
        if len(best) == len(scores):
            return [Fact("No best value", "all score the same")]
        groups = {label: best} | {
            diagnosis.capitalize(): [index for index, found in enumerate(self._diagnoses) if found == diagnosis]
            for diagnosis in ("overfits", "underfits")
        }
        return [
            Fact(name, f"{self._title} = {listed((value_text(self.values[i]) for i in indices), most=MOST_VALUES)}")
            for name, indices in groups.items()
            if indices
        ]

    def draw(self, moment: Moment[Any]) -> Layout:
        index, (measure, curves) = moment.path[0] - 1, self._curves()
        miniatures = [
            Miniature(
                f"{self._title} = {value_text(value)}",
                run.figure(axes=run.axes_like(moment)) if place <= index else None,
                place == index,
                Click(f"Watch the run with {self._title} = {value_text(value)}", _opening(run) | {"step": "last"}),
            )
            for place, (value, run) in enumerate(zip(self.values, self.runs, strict=True))
        ]
        chart = score_chart(self._title, self.values, measure, curves, index + 1, index, self._is_count)
        return beside((Multiples("runs", miniatures), 1.9), (chart, 1))


def _opening(run: Recording) -> dict[str, str]:
    """The parameters that turn this link into one that watches the run."""
    given = run.problem.settings.model_dump(exclude_defaults=True)
    settings = {name: setting_text(given.get(name)) for name in (*run.algorithm.settings.model_fields, *given)}
    return settings | dict.fromkeys(("mode", "compare", "vary", "among", "detail"), "")


@dataclass(frozen=True, eq=False)
class Glance:
    """All of one run."""

    run: Recording

    def playback(self) -> Playback:
        return Playback(turns(1, self.run), self.run.trace, self.explain, self.draw, Timeline(["At a glance"]))

    @property
    def _tops(self) -> list[int]:
        return key_steps(self.run.timeline.chapters, 2, len(self.run.trace.steps), MOST_AT_A_GLANCE)

    def explain(self, moment: Moment[Any]) -> Story:
        shown, total = len(self._tops), len(self.run.trace.steps) - 1
        headline = f"All {total:,} steps at a glance" if shown == total else f"{shown} of {total:,} steps at a glance"
        ending = Fact("It ends", self.run.training().explain(self.run.moment()).headline)
        story = Story(("The whole run",), headline, "Read them line by line.", facts=(ending,))
        return story.add_instruction("Click one to go to it.")

    def draw(self, moment: Moment[Any]) -> Layout:
        def miniature(top: int) -> Miniature:
            story = self.run.algorithm.explain(self.run.moment((top,), moment.axes))
            click = Click(story.headline, {"mode": "", "compare": "", "step": str(top)})
            return Miniature(
                " ".join(story.where).replace("Iteration ", ""), self.run.figure((top,), moment.axes), click=click
            )

        return Multiples("steps", [miniature(top) for top in self._tops])
