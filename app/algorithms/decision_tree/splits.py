"""The questions that a node could ask, and what each would gain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.algorithms.decision_tree.impurity import Measure, Tally, Tree, split_information
from app.arrays import Integers, Matrix, Vector, first_highest, ties_for_highest
from app.modelling.problem import Feature

BLOCK_CELLS = 40_000  # small nodes score all their numeric features in one pass; large ones, one at a time
NO_BRANCH = -1


@dataclass(frozen=True, eq=False)
class Split:
    """At or below a threshold, then above it; or a branch for each category, then perhaps one for the rest."""

    feature: str
    threshold: float | None = None
    categories: tuple[str, ...] = ()
    rest: bool = False

    @property
    def branch_count(self) -> int:
        return 2 if self.threshold is not None else len(self.categories) + self.rest

    def branches_of(self, feature: Feature, values: Vector) -> Integers:
        """The branch that each known value takes."""
        if self.threshold is not None:
            return (values > self.threshold).astype(np.intp)
        # One entry more than there are categories: a category never seen has code −1.
        branches = np.full(len(feature.code_of) + 1, len(self.categories) if self.rest else NO_BRANCH)
        branches[[feature.code_of[category] for category in self.categories]] = range(len(self.categories))
        return branches.take(values.astype(np.intp))


@dataclass(frozen=True, eq=False)
class Candidate:
    """One feature's best split of a node."""

    split: Split
    gain: float
    split_information: float | None  # with gain ratio
    score: float  # what the features compete on: the gain, or the gain ratio


def midpoint(low: float, high: float) -> float:
    """As a person would write it: 0.15, not 0.15000000000000002."""
    middle = float(f"{(low + high) / 2:.15g}")
    return middle if low <= middle < high else low


def gain_scale(whole: Tally) -> float:
    """How large gains run at this node, for telling a tie."""
    return 1.0 if whole.counts else whole.impurity


class Splitter:
    def __init__(self, problem: Tree, measure: Measure) -> None:
        self.problem, self.measure, self.settings = problem, measure, problem.settings
        self.numeric = [feature for feature in problem.features if feature.numeric]
        self.categorical = [feature for feature in problem.features if not feature.numeric]

    def sorted_rows(self) -> Integers:
        """The rows in order of each numeric feature. Sorted once, they stay sorted as they are dealt to branches."""
        return np.array([feature.values.argsort() for feature in self.numeric] or [np.arange(self.problem.row_count)])

    def candidates(self, rows: Integers, whole: Tally) -> tuple[Candidate, ...]:
        """Each feature's best split, in the order of the features. A feature that cannot split has none."""
        found = list(self._numeric_candidates(rows, whole))
        for feature in self.categorical:
            if candidate := self._categorical_candidate(feature, rows[0], whole):
                found.append(candidate)
        return tuple(sorted(found, key=lambda candidate: self.problem.feature_index[candidate.split.feature]))

    def threshold_gains(self, features: Sequence[Feature], rows: Integers, whole: Tally) -> tuple[Matrix, Matrix]:
        """For each feature: its sorted values, and the gain of a cut after each (−∞ where there can be none)."""
        values = np.array([feature.values.take(order) for feature, order in zip(features, rows, strict=True)])
        left: Any = 0
        right: Any = 0
        for summands, total in self.measure.summands(rows, whole):
            running = summands[:, :-1].cumsum(axis=1)
            left += self.measure.term(running)
            right += self.measure.term(total - running)
        sizes = np.arange(1, whole.rows)
        gains = self.measure.gain(whole, self.measure.weighted(sizes, left) + self.measure.weighted(sizes[::-1], right))
        gains[values[:, :-1] == values[:, 1:]] = -np.inf
        if (fewest := self.settings.min_rows) > 1:
            gains[:, (sizes < fewest) | (sizes[::-1] < fewest)] = -np.inf
        return values, gains

    def _numeric_candidates(self, rows: Integers, whole: Tally) -> Iterator[Candidate]:
        width = max(BLOCK_CELLS // whole.rows, 1)
        for start in range(0, len(self.numeric), width):
            features = self.numeric[start : start + width]
            values, gains = self.threshold_gains(features, rows[start : start + width], whole)
            for index, cut in enumerate(ties_for_highest(gains.T, gain_scale(whole)).argmax(axis=0).tolist()):
                if (gain := gains.item(index, cut)) >= 0:
                    split = Split(features[index].name, midpoint(values.item(index, cut), values.item(index, cut + 1)))
                    yield self.scored(split, gain, (cut + 1, whole.rows - cut - 1), whole)

    def category_splits(self, feature: Feature, rows: Integers, whole: Tally) -> tuple[list[Split], Vector, list[Any]]:
        """Each allowed split on a category: the splits, their gains, and their branches' sizes."""
        measure, codes = self.measure, feature.values.take(rows).astype(np.intp)
        all_sizes = np.bincount(codes)
        present = all_sizes.nonzero()[0]
        sizes = all_sizes[present]
        if len(present) < 2:
            return [], np.empty(0), []
        names = [(feature.categories or ())[code] for code in present.tolist()]
        sums = [(np.bincount(codes, summands)[present], total) for summands, total in measure.summands(rows, whole)]
        inside = measure.weighted(sizes, sum(measure.term(part) for part, _ in sums))
        if self.settings.categorical_splits == "multiway" or len(present) == 2:
            splits, branch_sizes = [Split(feature.name, None, tuple(names))], [sizes.tolist()]
            gains = measure.gain(whole, inside.sum(keepdims=True))
        else:
            splits = [Split(feature.name, None, (name,), rest=True) for name in names]
            branch_sizes = [[size, whole.rows - size] for size in sizes.tolist()]
            outside = measure.weighted(whole.rows - sizes, sum(measure.term(total - part) for part, total in sums))
            gains = measure.gain(whole, inside + outside)
        allowed = [index for index, branches in enumerate(branch_sizes) if min(branches) >= self.settings.min_rows]
        return [splits[index] for index in allowed], gains[allowed], [branch_sizes[index] for index in allowed]

    def _categorical_candidate(self, feature: Feature, rows: Integers, whole: Tally) -> Candidate | None:
        splits, gains, sizes = self.category_splits(feature, rows, whole)
        if not splits:
            return None
        best = first_highest(gains, gain_scale(whole)) if len(splits) > 1 else 0
        return self.scored(splits[best], gains.item(best), sizes[best], whole)

    def scored(self, split: Split, gain: float, sizes: Sequence[int], whole: Tally) -> Candidate:
        gain = without_noise(gain, whole)
        if self.settings.criterion != "gain-ratio":
            return Candidate(split, gain, None, gain)
        information = split_information(sizes)
        return Candidate(split, gain, information, gain / information)


def without_noise(gain: float, whole: Tally) -> float:
    """A gain of nothing comes out of the sums as 1e-16 or so."""
    return gain if gain > 1e-13 * gain_scale(whole) else 0.0
