"""A tree that a student builds, held in her link as the cuts that she made, in order.

The root is node 1, and each cut gives its branches the next numbers. Undoing is dropping the last cut.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from app.algorithms.decision_tree.impurity import Tally, Tree, measure_of
from app.algorithms.decision_tree.model import GrownTree
from app.algorithms.decision_tree.splits import Split, midpoint
from app.algorithms.decision_tree.steps import Condition, Node, branches_of
from app.arrays import Integers
from app.errors import Refusal
from app.lazy import cached_property
from app.modelling.problem import Feature
from app.modelling.settings import Control, Quantity, Settings
from app.tables.table import plain_number
from app.words import listed, quoted

MOST_CUTS, MOST_BRANCHES = 30, 12
HOW = 'Each cut is a node’s number, a feature, and for a number its threshold, like [[1,"Length",6],[2,"Colour"]].'
Cut = tuple[int, str] | tuple[int, str, Quantity]


def _explained(value: Any, read: ValidatorFunctionWrapHandler) -> Any:
    try:
        return read(value)
    except ValidationError:
        raise Refusal(f"Your tree cannot be read. {HOW}", "my.tree") from None


class Hand(Settings):
    tree: Annotated[
        list[Cut],
        WrapValidator(_explained),
        Field(title="Your tree", description=f"{HOW} The root is 1, and new branches take the next numbers."),
        Control("more", resets=("leaf",), follows_columns=True),
    ] = []  # noqa: RUF012
    leaf: Annotated[
        int | None,
        Field(title="Leaf to split", description="By default, the one with the most mistakes."),
        Control("front", resets=("drop",), follows_columns=True),
    ] = None
    drop: Annotated[
        int | None,
        Field(title="Drop a row", description="The row to follow through your tree, by its number in the table."),
        Control("front", follows_columns=True),
    ] = None


def written(cuts: Sequence[Cut]) -> str:
    parts = (",".join(map(_written_part, cut)) for cut in cuts)
    return f"[[{'],['.join(parts)}]]" if cuts else ""


def _written_part(part: Any) -> str:
    """Some letters of a name are escaped: a drag fills in braces, and a link reads (−.5) as [-0.5]."""
    if not isinstance(part, str):
        return str(plain_number(float(part)))
    return re.sub(r"[{}()−]|\.(?=\d)", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(part, ensure_ascii=False))


def mistakes(node: Node) -> int:
    return node.tally.rows - max(node.tally.counts)


@dataclass(frozen=True)
class OwnTree:
    hand: Hand
    tree: GrownTree
    rows: list[Integers]  # of each node
    dropped: int | None  # a row

    @cached_property
    def leaves(self) -> list[Node]:
        return [node for node in self.tree.nodes if not node.split]

    @cached_property
    def chosen(self) -> Node:
        """The leaf that the next cut splits: where the dropped row lands, if there is one."""
        if self.dropped is not None:
            return next(leaf for leaf in self.leaves if self.dropped in self.rows[leaf.number])
        return max(self.leaves, key=mistakes) if self.hand.leaf is None else self.tree.nodes[self.hand.leaf - 1]

    def next_cut(self, feature: Feature) -> Cut | None:
        """None if the feature cannot part the chosen leaf's rows. A threshold starts at a round number between them."""
        values = feature.values[self.rows[self.chosen.number]]
        if not len(values) or not np.ptp(values) or len(self.hand.tree) == MOST_CUTS:
            return None
        if not feature.numeric:
            return (self.chosen.number + 1, feature.name) if len(feature.code_of) <= MOST_BRANCHES else None
        middle = midpoint(float(values.min()), float(values.max()))
        roundings = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
        return self.chosen.number + 1, feature.name, next(x for x in roundings if abs(x - middle) <= np.ptp(values) / 8)


def own_tree(problem: Tree, hand: Hand) -> OwnTree:
    if not problem.target.classes:
        raise Refusal("To build a tree by hand, choose a target with classes, not a number.", "target")
    if len(hand.tree) > MOST_CUTS:
        raise Refusal(f"A tree by hand has at most {MOST_CUTS} cuts. Take some out.", "my.tree")
    nodes: list[Node] = []
    rows: list[Integers] = []

    def sprout(own: Integers, parent: int | None, conditions: tuple[Condition, ...]) -> None:
        tally = measure_of(problem).tally(own) if len(own) else Tally(0, (0,) * len(problem.target.classes), None, 0)
        nodes.append(Node(len(nodes), parent, conditions, tally, (), None, (), "no-split"))
        rows.append(own)

    sprout(np.arange(problem.row_count), None, ())
    for cut in hand.tree:
        node, split = _leaf_numbered(nodes, cut[0], "my.tree"), _split(problem, cut)
        nodes[node.number] = replace(node, split=split, leaf=None)
        branches = branches_of(problem, split, rows[node.number])
        for branch in range(split.branch_count):
            sprout(rows[node.number][branches == branch], node.number, (*node.conditions, Condition(split, branch)))
    if hand.leaf is not None:
        _leaf_numbered(nodes, hand.leaf, "my.leaf")
    return OwnTree(hand, GrownTree(problem, tuple(nodes)), rows, _dropped(problem, hand.drop))


def _leaf_numbered(nodes: list[Node], number: int, field: str) -> Node:
    leaves = {node.number + 1: node for node in nodes if not node.split}
    if number not in leaves:
        raise Refusal(f"There is no leaf {number} to split. Choose {listed(leaves, 'or')}.", field)
    return leaves[number]


def _split(problem: Tree, cut: Cut) -> Split:
    name = cut[1]
    if name not in problem.feature_index:
        names = listed(map(quoted, problem.feature_index), "or")
        raise Refusal(f"Your tree asks about {quoted(name)}, which is not a feature. Choose {names}.", "my.tree")
    categories = problem.features[problem.feature_index[name]].categories
    if len(cut) == 3 and not categories:
        return Split(name, cut[2])
    if len(cut) == 3 or not categories:
        raise Refusal(f"{quoted(name)} {'takes no' if categories else 'needs a'} threshold. {HOW}", "my.tree")
    if len(categories) > MOST_BRANCHES:
        raise Refusal(f"{quoted(name)} has over {MOST_BRANCHES} categories. Ask about another feature.", "my.tree")
    return Split(name, None, categories)


def _dropped(problem: Tree, number: int | None) -> int | None:
    if number is None:
        return None
    if not (0 < number <= problem.table.row_count and len(found := np.flatnonzero(problem.rows == number - 1))):
        raise Refusal(f"Row {number:,} is not among the training rows. Choose one from the menu.", "my.drop")
    return int(found[0])
