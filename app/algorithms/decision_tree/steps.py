"""What a tree records at each node, and how the details follow from that. Nodes and branches count from 0."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.algorithms.decision_tree.impurity import Tally, Tree, measure_of
from app.algorithms.decision_tree.splits import Candidate, Split, Splitter, gain_scale, midpoint, without_noise
from app.arrays import TOLERANCE, Integers, Unlisted, Vector
from app.modelling.problem import Feature, remembered
from app.trace.step import NO_DETAILS, Details, Step, state

LeafReason = Literal["pure", "depth", "no-split", "small-gain"]


@dataclass(frozen=True)
class Condition:
    split: Split
    branch: int


@state
class Node(Step):
    kind = "node"
    number: int
    parent: int | None
    conditions: tuple[Condition, ...]  # the answers that lead here
    tally: Tally
    candidates: tuple[Candidate, ...]
    split: Split | None
    tied: tuple[str, ...]  # later features that scored as well as the best
    leaf: LeafReason | None  # why it is not split

    @property
    def changes(self) -> bool:
        return self.split is not None

    def gain_overall(self, problem: Tree) -> float:
        """What this node's split takes off the impurity of the whole table."""
        gain = sum(candidate.gain for candidate in self.candidates if candidate.split is self.split)
        return gain * self.tally.rows / problem.row_count

    def details(self, problem: Tree) -> Details:
        if not self.candidates:
            return NO_DETAILS
        steps: list[Step] = [
            Impurity(self.tally),
            *(Trial(self, candidate) for candidate in self.candidates),
            Choice(self.split),
        ]
        if self.split:
            steps.append(Branching(self.split))
        return Details(len(steps), steps.__getitem__, lambda: [len(steps) - 1], nested=True)


def feature_of(problem: Tree, split: Split) -> Feature:
    return problem.features[problem.feature_index[split.feature]]


@remembered
def rows_of(problem: Tree, node: Node) -> Integers:
    rows = np.arange(problem.row_count)
    for condition in node.conditions:
        rows = rows[branches_of(problem, condition.split, rows) == condition.branch]
    return rows


def branches_of(problem: Tree, split: Split, rows: Integers) -> Integers:
    feature = feature_of(problem, split)
    return split.branches_of(feature, feature.values[rows])


@remembered
def branch_rows(problem: Tree, node: Node, split: Split) -> list[Integers]:
    rows = rows_of(problem, node)
    branches = branches_of(problem, split, rows)
    return np.split(rows[branches.argsort(kind="stable")], np.bincount(branches).cumsum()[:-1])


def branch_tallies(problem: Tree, node: Node, split: Split) -> list[Tally]:
    return list(map(measure_of(problem).tally, branch_rows(problem, node, split)))


@dataclass(frozen=True)
class Options:
    """Every split that one feature offers at a node: thresholds for a number, else splits on its categories."""

    gains: Vector
    lows: Vector | None = None  # the values either side of each threshold
    highs: Vector | None = None
    splits: tuple[Split, ...] = ()

    def split(self, feature: str, index: int) -> Split:
        if self.lows is None or self.highs is None:
            return self.splits[index]
        return Split(feature, midpoint(self.lows.item(index), self.highs.item(index)))


@remembered
def options_of(problem: Tree, node: Node, name: str) -> Options:
    splitter, feature = Splitter(problem, measure_of(problem)), problem.features[problem.feature_index[name]]
    rows = rows_of(problem, node)
    if not feature.numeric:
        splits, gains, _ = splitter.category_splits(feature, rows, node.tally)
        return Options(gains, splits=tuple(splits))
    (values,), (gains,) = splitter.threshold_gains([feature], rows[feature.values[rows].argsort()][None], node.tally)
    cuts = np.flatnonzero(gains >= 0)
    return Options(gains[cuts], values[cuts], values[cuts + 1])


@state
class Impurity(Step):
    kind = "impurity"
    tally: Tally


@state
class Option(Step):
    """One threshold, or one category against the rest."""

    kind = "option"
    split: Split
    gain: float
    best_so_far: bool

    @property
    def changes(self) -> bool:
        return self.best_so_far


@state
class Branch(Step):
    kind = "branch"
    branch: int
    tally: Tally


@state
class Gain(Step):
    kind = "gain"
    candidate: Candidate


@state
class Trial(Step):
    kind = "trial"
    node: Unlisted[Node]
    candidate: Candidate

    def details(self, problem: Tree) -> Details:
        """Each option, where the feature has a choice of them; then the best one's branches, and its gain."""
        node, best = self.node, self.candidate.split
        options = options_of(problem, node, best.feature)
        count = len(options.gains) if len(options.gains) > 1 else 0

        def records() -> list[int]:
            ahead = np.maximum.accumulate(np.concatenate([[-np.inf], options.gains[:-1]]))
            return np.flatnonzero(options.gains[:count] > ahead[:count] + TOLERANCE * gain_scale(node.tally)).tolist()

        def make(index: int) -> Step:
            if index < count:
                split = options.split(best.feature, index)
                return Option(split, without_noise(options.gains.item(index), node.tally), index in records())
            if (branch := index - count) < best.branch_count:
                return Branch(branch, measure_of(problem).tally(branch_rows(problem, node, best)[branch]))
            return Gain(self.candidate)

        last = count + best.branch_count
        return Details(last + 1, make, lambda: [*records(), last])


@state
class Choice(Step):
    kind = "choice"
    split: Split | None


@state
class Branching(Step):
    kind = "split"
    split: Split
