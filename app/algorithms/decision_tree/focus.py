"""How far the tree has grown at a step, and what that step is looking at."""

from dataclasses import dataclass

from app.algorithms.decision_tree.model import Grown, GrownTree, Question, Reached, grown_tree
from app.algorithms.decision_tree.settings import TreeSettings
from app.algorithms.decision_tree.splits import Split
from app.algorithms.decision_tree.steps import Branch, Choice, Gain, Impurity, Node, Option, Trial
from app.algorithms.entry import Moment


@dataclass(frozen=True)
class Focus:
    """Nodes are numbered in the order they were grown, so a count says which are done."""

    tree: GrownTree
    decided: int  # nodes that show their question or answer
    branched: int  # nodes that show their branches
    node: Node | None = None
    scored: int = 0  # candidates whose gain is known
    tried: Split | None = None
    branch: int | None = None


def focus_of(moment: Moment[TreeSettings]) -> Focus:
    tree = grown_tree(moment.problem, moment.steps)
    whole = len(tree.nodes)
    match moment.lineage:
        case [Node(number=number) as node, Impurity()]:
            return Focus(tree, number, number, node)
        case [Node(number=number) as node, Trial() as trial, *below]:
            scored = node.candidates.index(trial.candidate) + (not below or isinstance(below[0], Gain))
            tried = below[0].split if below and isinstance(below[0], Option) else trial.candidate.split
            branch = below[0].branch if below and isinstance(below[0], Branch) else None
            return Focus(tree, number, number, node, scored, tried, branch)
        case [Node(number=number) as node, *below]:
            choosing = bool(below) and isinstance(below[0], Choice)
            return Focus(tree, number + 1, number + (not choosing), node, len(node.candidates))
        case [Question(next_node=number) | Reached(node=number)]:
            return Focus(tree, whole, whole, tree.nodes[number])
        case [Grown()]:
            return Focus(tree, whole, whole)
    return Focus(tree, whole, whole, tree.nodes[0]) if moment.query else Focus(tree, 0, 0)
