"""A model's answers on some rows, and the measures that judge them."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from app.arrays import Integers, Matrix, Vector, mean_of, sampled
from app.lazy import cached_property
from app.modelling.problem import Problem
from app.modelling.sample import narrowed
from app.modelling.steps import Model, Probabilistic, Scoring

Measure = Literal["precision", "recall", "specificity", "f1"]
MEASURES: tuple[Measure, ...] = ("precision", "recall", "specificity", "f1")


@dataclass(frozen=True)
class Outcomes:
    """One class against the rest."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    def fraction(self, measure: Measure) -> tuple[int, int]:
        hits, false_alarms, misses = self.true_positives, self.false_positives, self.false_negatives
        return {
            "precision": (hits, hits + false_alarms),
            "recall": (hits, hits + misses),
            "specificity": (self.true_negatives, self.true_negatives + false_alarms),
            "f1": (2 * hits, 2 * hits + false_alarms + misses),
        }[measure]

    def value(self, measure: Measure) -> float | None:
        """None where it would be 0 out of 0."""
        top, bottom = self.fraction(measure)
        return top / bottom if bottom else None


@dataclass(frozen=True, eq=False)
class Roc:
    """For each threshold, highest first: how many positive rows reach it, and how many others."""

    thresholds: Vector
    hits: Integers
    false_alarms: Integers

    def outcomes(self, index: int) -> Outcomes:
        hits, false_alarms = int(self.hits[index]), int(self.false_alarms[index])
        return Outcomes(hits, false_alarms, int(self.hits[-1]) - hits, int(self.false_alarms[-1]) - false_alarms)

    @cached_property
    def curve(self) -> Matrix:
        """The false and the true positive rates, from (0, 0)."""
        return np.array([np.append(0, counts / counts[-1]) for counts in (self.false_alarms, self.hits)])

    @cached_property
    def strips(self) -> Vector:
        """The area under each stretch of the curve."""
        across, up = self.curve
        strips: Vector = np.diff(across) * (up[1:] + up[:-1]) / 2
        return strips

    @property
    def area(self) -> float:
        return math.fsum(self.strips.tolist())


@dataclass(frozen=True, eq=False)
class Exam:
    model: Model
    training: Problem[Any]
    rows: Problem[Any]  # those that are examined
    on: Literal["test", "training"]
    keys: Integers  # the number by which marks know each
    admitted: Callable[[], AbstractContextManager[object]] = nullcontext  # held while the model answers

    @classmethod
    def of(cls, model: Model, training: Problem[Any], on: Literal["test", "training"], most: int) -> Exam:
        rows = training.held_out if training.held_out and on == "test" else training
        places = sampled(rows.row_count, most)
        return cls(model, training, narrowed(rows, places), on, places + training.row_count * (on == "test"))

    @property
    def count(self) -> int:
        return self.rows.row_count

    @property
    def has_classes(self) -> bool:
        return bool(self.training.target.classes)

    @cached_property
    def predicted(self) -> Vector:
        with self.admitted():
            return np.asarray(self.model.predict(self.rows.matrix), dtype=float)

    @cached_property
    def faults(self) -> Vector:
        """For each row, 1 if its class is wrong; or how far its number is off."""
        actual = self.rows.target.values
        return np.where(self.predicted == actual, 0.0, 1.0) if self.has_classes else np.abs(actual - self.predicted)

    @property
    def score(self) -> float:
        """The one number to compare models by."""
        return self.right / self.count if self.has_classes else self.rmse

    @property
    def right(self) -> int:
        return self.count - int(self.faults.sum())

    @cached_property
    def cells(self) -> Integers:
        """Each row's place in the confusion matrix, counted line by line."""
        return self.rows.target.codes * len(self.training.target.classes) + self.predicted.astype(np.intp)

    @cached_property
    def confusion(self) -> Integers:
        """A line for each actual class, and a column for each answer."""
        size = len(self.training.target.classes)
        return np.bincount(self.cells, minlength=size * size).reshape(size, size)

    @property
    def majority(self) -> int:
        return self.training.target.commonest_first[0]

    @property
    def baseline(self) -> float:
        """The score of always answering with the training rows' commonest class, or their mean."""
        if self.has_classes:
            return int(self.confusion[self.majority].sum()) / self.count
        return math.sqrt(np.square(self.rows.target.values - mean_of(self.training.target.values)).mean())

    def outcomes(self, code: int) -> Outcomes:
        hits = int(self.confusion[code, code])
        called, actual = int(self.confusion[:, code].sum()), int(self.confusion[code].sum())
        return Outcomes(hits, called - hits, actual - hits, self.count - called - actual + hits)

    @cached_property
    def classes_met(self) -> list[int]:
        return np.flatnonzero(self.confusion.sum(axis=0) + self.confusion.sum(axis=1)).tolist()

    def overall(self, measure: Measure) -> float | None:
        """Of two classes, the positive one's. Of more, the mean, in which 0 out of 0 counts as 0."""
        if len(self.confusion) <= 2:
            return self.outcomes(self.training.target.positive).value(measure)
        return math.fsum(self.outcomes(code).value(measure) or 0 for code in self.classes_met) / len(self.classes_met)

    @cached_property
    def leanings(self) -> Vector:
        """How strongly the model takes each row for the positive class."""
        assert isinstance(self.model, Probabilistic | Scoring)
        ask = self.model.probabilities if isinstance(self.model, Probabilistic) else self.model.class_scores
        with self.admitted():
            return ask(self.rows.matrix)[:, self.training.target.positive] + 0.0

    @cached_property
    def roc(self) -> Roc | None:
        """None unless there are both positive rows and others."""
        is_positive = self.rows.target.codes == self.training.target.positive
        if is_positive.all() or not is_positive.any():
            return None
        thresholds, places = np.unique(self.leanings, return_inverse=True)
        counts = (np.bincount(places[rows], minlength=len(thresholds)) for rows in (is_positive, ~is_positive))
        return Roc(thresholds[::-1], *(each[::-1].cumsum() for each in counts))

    @property
    def mae(self) -> float:
        return float(self.faults.mean())

    @property
    def squared_error(self) -> float:
        return float(self.faults @ self.faults)

    @property
    def rmse(self) -> float:
        return math.sqrt(self.squared_error / self.count)

    @property
    def variation(self) -> float:
        gaps = self.rows.target.values - mean_of(self.rows.target.values)
        return float(gaps @ gaps)

    @property
    def r_squared(self) -> float | None:
        return 1 - self.squared_error / self.variation if self.variation else None
