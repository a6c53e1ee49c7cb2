"""Scores in words, and the chart of a setting’s values against them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.arrays import TOLERANCE, Vector
from app.modelling.evaluation import Exam
from app.scene.figures.layers import Curve, Halos, Points
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.numbers import datum, number, percent
from app.scene.palette import colour
from app.scene.scales import Axis
from app.words import listed

MOST_TOLD = 12
MAX_LINEAR_RATIO = 10  # of the largest count to the smallest; above it the axis is logarithmic
MIN_CLEAR_GAP = 0.03  # in accuracy, or as a share of an error; a smaller gap is not diagnosed
DIAGNOSES = {
    "best": "No value tried does better on the held-out rows.",
    "close": "Its held-out score is close to the best.",
    "overfits": "It overfits: it fits the training rows at least as well as the best value, but held-out rows worse.",
    "underfits": "It underfits: it does worse than the best value even on the training rows.",
    "worse": "Its held-out score is worse than the best value’s.",
}
TALLEST = 8  # times the usual score; one that has run away would flatten the rest


def value_text(value: object) -> str:
    if isinstance(value, list):
        return "-".join(map(value_text, value)) or "none"
    return datum(value) if isinstance(value, int | float) else str(value)


def measure_name(has_classes: bool) -> str:
    return "accuracy" if has_classes else "RMSE"


def score_text(score: float, has_classes: bool) -> str:
    return percent(score) if has_classes else number(score)


def exam_text(exam: Exam) -> str:
    return f"{exam.on} {measure_name(exam.has_classes)} {score_text(exam.score, exam.has_classes)}"


@dataclass(frozen=True)
class SweepScores:
    """The held-out and training scores of each value of a setting: accuracies if `has_classes`, else errors."""

    held_out: Sequence[float]
    training: Sequence[float]
    has_classes: bool

    @property
    def best_indices(self) -> list[int]:
        return find_best_indices(self.held_out, self.has_classes)

    def diagnose(self, index: int) -> Literal["best", "overfits", "underfits", "worse", "close"]:
        """Compare the value at `index` with the best.

        A value with a clearly worse held-out score overfits if it fits the training rows as well as a best value does,
        and clearly better than held-out rows. It underfits if its training score is clearly worse too.
        """
        best = self.best_indices
        if index in best:
            return "best"
        held_out, training = (1 if self.has_classes else -1) * np.array([self.held_out, self.training])
        margin = MIN_CLEAR_GAP if self.has_classes else MIN_CLEAR_GAP * abs(held_out[index])
        if held_out[best[0]] - held_out[index] <= margin:
            return "close"
        training_lead = training[index] - training[best].min()
        if training_lead >= -TOLERANCE * margin and training[index] - held_out[index] > margin:
            return "overfits"
        return "underfits" if training_lead < -margin else "worse"


def find_best_indices(scores: Sequence[float], is_higher_better: bool) -> list[int]:
    """Return the indices of the scores that tie for best."""
    values = np.array(scores, dtype=float)
    best = values.max() if is_higher_better else values.min()
    indices: list[int] = np.flatnonzero(np.isclose(values, best, rtol=TOLERANCE, atol=0)).tolist()
    return indices


@dataclass(frozen=True)
class _CountAxis(Axis):
    """An axis whose `names` label the given ascending `positions`."""

    positions: tuple[float, ...] = ()

    def ticks(self, most: float) -> list[tuple[float, str]]:
        ticks: list[tuple[float, str]] = []
        for position, name in zip(self.positions, self.names, strict=True):
            if not ticks or position - ticks[-1][0] >= self.span / max(most, 2):
                ticks.append((position, name))
        return ticks


def _create_value_axis(setting: str, values: Sequence[object], to_scale: bool) -> tuple[Axis, Vector]:
    """Return the axis, and each value's position on it. Ascending counts can be `to_scale`, so that slopes compare."""
    names = tuple(map(value_text, values))
    counts = np.array([value for value in values if isinstance(value, int | float)], dtype=float)
    if not (to_scale and len(values) == len(counts) > 1 and counts[0] > 0 and (np.diff(counts) > 0).all()):
        return Axis.of_names(setting, names), np.arange(float(len(values)))
    if counts[-1] > MAX_LINEAR_RATIO * counts[0]:
        setting, counts = f"{setting} (log scale)", np.log(counts)
    axis = Axis.around(setting, counts[0], counts[-1])
    return _CountAxis(setting, axis.low, axis.high, names=names, positions=tuple(counts.tolist())), counts


def score_chart(
    setting: str,
    values: Sequence[object],
    measure: str,
    curves: Mapping[str, Sequence[float]],
    shown: int,
    lit: int | None,
    to_scale: bool = False,
) -> Plane:
    """The first `shown` values' scores, on axes that hold them all. Values are evenly spaced unless `to_scale`."""
    across, positions = _create_value_axis(setting, values, to_scale)
    scores = np.array(list(curves.values()), dtype=float)
    scores[np.abs(scores) < TOLERANCE * np.abs(scores).max()] = 0  # an exact fit, but for rounding
    low, high = float(scores.min()), float(scores.max())
    ceiling = TALLEST * float(np.median(scores)) if low >= 0 else 0  # rewards, which may be negative, never run away
    up, xs = Axis.around(measure, low, min(high, ceiling or high), 0.12), positions[:shown]
    if measure.lower().endswith("accuracy"):
        up = Axis(measure, low - 0.03, min(high + 0.03, 1.0099))
    layers: list[Layer] = []
    for tone, curve in enumerate(scores[:, :shown]):
        ys, places = np.minimum(curve, up.high), np.arange(shown)
        if lit is not None and tone == len(scores) - 1:
            layers.insert(0, Halos(xs[[lit]], ys[[lit]], 14))
        if not any(isinstance(value, str) for value in values):  # nothing lies between two names
            layers.append(Curve(xs, ys, width=2.5, ink=colour(tone)))
        layers.append(Points(xs, ys, 0 * places + tone, places, across.names * to_scale, radius=5, keyed=False))
    told = (f"{name}: {listed(map(number, curve[:shown]), most=MOST_TOLD)}." for name, curve in curves.items())
    return Plane(
        "scores",
        f"{measure} for each value of {setting}. {' '.join(told)}",
        across,
        up,
        layers if shown else [],
        legend=Legend(list(curves) if len(curves) > 1 else ()),
        caption="A mark on the top edge is off the chart." * bool((scores[:, :shown] > up.high).any()),
    )
