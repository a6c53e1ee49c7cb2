"""A grown tree: how it answers, and how it reads as rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.algorithms.decision_tree.impurity import Tally, Tree
from app.algorithms.decision_tree.splits import NO_BRANCH, Split
from app.algorithms.decision_tree.steps import Condition, Node, feature_of
from app.arrays import Integers, Matrix, Vector
from app.lazy import cached_property
from app.modelling.problem import remembered
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.tables.table import Cell, plain_number
from app.trace.step import Step, state


@state
class Grown(Outcome):
    kind = "done"
    leaves: int
    depth: int

    def model(self, problem: Tree, steps: tuple[Step, ...]) -> GrownTree:
        return grown_tree(problem, steps)


@state
class Question(Step):
    kind = "question"
    node: int
    split: Split
    branch: int
    next_node: int


@state
class Reached(Answer):
    node: int
    tally: Tally


@dataclass(frozen=True)
class NodeModel:
    parent: int | None
    children: list[int]
    split: Split | None
    tally: Tally
    prediction: Cell


@dataclass(frozen=True)
class Rule:
    conditions: list[str]
    prediction: Cell
    rows: int
    node: int


@dataclass(frozen=True)
class TreeModel:
    target: str
    classes: list[Cell]
    depth: int
    nodes: list[NodeModel]
    rules: list[Rule]


def prediction_of(problem: Tree, tally: Tally) -> Cell:
    """The commonest class (the first, in a tie), or the mean."""
    return problem.target.classes[majority(tally)] if tally.counts else tally.mean


def majority(tally: Tally) -> int:
    return tally.counts.index(max(tally.counts))


@dataclass(frozen=True)
class GrownTree:
    problem: Tree
    nodes: tuple[Node, ...]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for node in self.nodes:
            if node.parent is not None:
                children[node.parent].append(node.number)
        return children

    @cached_property
    def depth(self) -> int:
        return max(len(node.conditions) for node in self.nodes)

    def path_to(self, number: int | None) -> list[int]:
        return [] if number is None else [*self.path_to(self.nodes[number].parent), number]

    def reached(self, matrix: Matrix) -> Integers:
        """The node where each row stops: a leaf, or a question that the row cannot answer."""
        stops = np.zeros(len(matrix), dtype=np.intp)
        waiting = [(0, np.arange(len(matrix)))]
        while waiting:
            number, rows = waiting.pop()
            stops[rows] = number
            if (split := self.nodes[number].split) and len(rows):
                values = matrix[rows, self.problem.feature_index[split.feature]]
                known = ~np.isnan(values)
                branches = np.full(len(rows), NO_BRANCH)
                branches[known] = split.branches_of(feature_of(self.problem, split), values[known])
                waiting += [(child, rows[branches == branch]) for branch, child in enumerate(self.children[number])]
        return stops

    def predict(self, matrix: Matrix) -> Vector:
        answers = np.array([majority(node.tally) if node.tally.counts else node.tally.mean for node in self.nodes])
        return answers.take(self.reached(matrix))

    def probabilities(self, matrix: Matrix) -> Matrix:
        return np.array([np.divide(node.tally.counts, node.tally.rows) for node in self.nodes])[self.reached(matrix)]

    def answer(self, query: Query) -> Iterator[Step]:
        end = self.nodes[int(self.reached(query.point[None])[0])]
        path = self.path_to(end.number)
        for number, following, condition in zip(path, path[1:], end.conditions, strict=False):
            yield Question(number, condition.split, condition.branch, following)
        tally = end.tally
        shares = {
            label: count / tally.rows for label, count in zip(self.problem.target.labels, tally.counts, strict=True)
        }
        yield Reached(prediction_of(self.problem, tally), shares or None, end.number, tally)

    @cached_property
    def rules(self) -> list[Rule]:
        return [
            Rule(in_words(node.conditions), prediction_of(self.problem, node.tally), node.tally.rows, node.number)
            for node in self.nodes
            if node.leaf
        ]

    @cached_property
    def gain_by_feature(self) -> dict[str, float]:
        """How much of the whole table's impurity each feature's splits took away."""
        gains: dict[str, float] = {}
        for node in self.nodes:
            if node.split:
                gains[node.split.feature] = gains.get(node.split.feature, 0) + node.gain_overall(self.problem)
        return gains

    def described(self) -> TreeModel:
        nodes = [
            NodeModel(node.parent, children, node.split, node.tally, prediction_of(self.problem, node.tally))
            for node, children in zip(self.nodes, self.children, strict=True)
        ]
        target = self.problem.target
        return TreeModel(target.name, list(target.classes), self.depth, nodes, self.rules)


@remembered
def grown_tree(problem: Tree, steps: tuple[Step, ...]) -> GrownTree:
    return GrownTree(problem, tuple(step for step in steps if isinstance(step, Node)))


def answer_text(split: Split, branch: int) -> str:
    """'≤ 2.45', 'Sunny' or 'not Sunny'."""
    if split.threshold is not None:
        return f"{'≤>'[branch]} {plain_number(split.threshold):,}".replace(" -", " −")
    return split.categories[branch] if branch < len(split.categories) else f"not {split.categories[0]}"


def condition_text(condition: Condition) -> str:
    split = condition.split
    return f"{split.feature} {'is ' * (split.threshold is None)}{answer_text(split, condition.branch)}"


def in_words(conditions: tuple[Condition, ...]) -> list[str]:
    """The conditions, with all the thresholds on one feature put together as a range."""
    bounds: dict[str, dict[int, Condition]] = {}
    parts: list[Condition | dict[int, Condition]] = []
    for condition in conditions:
        if condition.split.threshold is None:
            parts.append(condition)
            continue
        if condition.split.feature not in bounds:
            parts.append(bounds.setdefault(condition.split.feature, {}))
        bounds[condition.split.feature][condition.branch] = condition  # a later one on the same side is tighter
    return [condition_text(part) if isinstance(part, Condition) else _range_text(part) for part in parts]


def _range_text(sides: dict[int, Condition]) -> str:
    if len(sides) == 1:
        return condition_text(*sides.values())
    return f"{answer_text(sides[1].split, 1).removeprefix('> ')} < {condition_text(sides[0])}"
