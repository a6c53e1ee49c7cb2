"""Growing a tree: if the rows agree make a leaf, else split on the best feature and repeat in every branch."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from app.algorithms.decision_tree.impurity import Tally, Tree, measure_of
from app.algorithms.decision_tree.model import Grown
from app.algorithms.decision_tree.settings import DEEPEST
from app.algorithms.decision_tree.splits import Candidate, Split, Splitter, gain_scale
from app.algorithms.decision_tree.steps import Condition, LeafReason, Node
from app.arrays import TOLERANCE, Integers, ties_for_highest
from app.errors import TooLarge
from app.trace.step import Step, Stopped
from app.words import counted

MOST_NODES = 5000
WORK_BUDGET = 1.5e9  # rows × features × classes, added up over the nodes that are split


def learn(problem: Tree) -> Iterator[Step]:
    splitter = Splitter(problem, measure_of(problem))
    max_depth, numbers = depth_limit(problem), count()
    branch_of_row = np.empty(problem.row_count, dtype=np.int32)

    def grow(rows: Integers, parent: int | None, conditions: tuple[Condition, ...]) -> Iterator[Node]:
        number, tally = next(numbers), splitter.measure.tally(rows[0])
        reason: LeafReason | None = "pure" if not tally.impurity else "depth" if len(conditions) == max_depth else None
        candidates = () if reason else splitter.candidates(rows, tally)
        best = _best(candidates, tally)
        if not best:
            reason = reason or "no-split"
        elif best[0].score < problem.settings.min_gain - TOLERANCE * gain_scale(tally):
            reason = "small-gain"
        split = None if reason else best[0].split
        rivals = tuple(rival.split.feature for rival in best[1:])
        yield Node(number, parent, conditions, tally, candidates, split, rivals, reason)
        if split:
            for branch, branch_rows in enumerate(deal(rows[:1] if len(conditions) + 1 == max_depth else rows, split)):
                yield from grow(branch_rows, number, (*conditions, Condition(split, branch)))

    def deal(rows: Integers, split: Split) -> Iterator[Integers]:
        feature = problem.features[problem.feature_index[split.feature]]
        branch_of_row[rows[0]] = split.branches_of(feature, feature.values.take(rows[0]))
        branches = branch_of_row.take(rows).ravel()
        return (rows.compress(branches == branch).reshape(len(rows), -1) for branch in range(split.branch_count))

    nodes = list(_within_budget(grow(splitter.sorted_rows(), None, ())))
    yield from nodes
    leaves = [node for node in nodes if node.leaf]
    stopped = Stopped("finished", "Every branch has ended in a leaf.")
    if cut_short := sum(node.leaf == "depth" for node in leaves):
        stopped = Stopped(
            "finished", f"The depth limit of {max_depth} left {counted(cut_short, 'leaf', 'leaves')} mixed."
        )
    yield Grown(stopped, len(leaves), max(len(node.conditions) for node in leaves))


def depth_limit(problem: Tree) -> int | None:
    depth = problem.settings.max_depth
    if depth == "auto":
        return None if problem.row_count <= 200 else 5
    return None if depth == "none" else depth


def _best(candidates: tuple[Candidate, ...], tally: Tally) -> list[Candidate]:
    """The highest-scoring candidates. The first of them wins."""
    if len(candidates) < 2:
        return list(candidates)
    tied = ties_for_highest(np.array([candidate.score for candidate in candidates]), gain_scale(tally))
    return [candidate for candidate, is_best in zip(candidates, tied.tolist(), strict=True) if is_best]


def _within_budget(nodes: Iterator[Node]) -> Iterator[Node]:
    work = 0
    for node in nodes:
        work += node.tally.rows * len(node.candidates) * max(sum(map(bool, node.tally.counts)), 1)
        widest = node.number + (node.split.branch_count if node.split else 0)
        if widest >= MOST_NODES or len(node.conditions) > DEEPEST or work > WORK_BUDGET:
            raise TooLarge(
                f"This tree is too large to record (the limits are {MOST_NODES:,} nodes, {DEEPEST} levels and a fixed "
                "amount of arithmetic). Choose a smaller depth, or leave out features with many categories.",
                "max_depth",
            )
        yield node
