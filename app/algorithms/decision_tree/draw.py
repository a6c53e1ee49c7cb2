"""Each step of a tree as figures: the tree itself, the node's rows, and the gains."""

from dataclasses import replace

import numpy as np

from app.algorithms.decision_tree.focus import Focus, focus_of
from app.algorithms.decision_tree.impurity import Tally, Tree
from app.algorithms.decision_tree.model import answer_text, condition_text, in_words, majority
from app.algorithms.decision_tree.partition import gain_curve, partition
from app.algorithms.decision_tree.settings import TreeSettings
from app.algorithms.decision_tree.steps import Node, branch_rows, branch_tallies, rows_of
from app.algorithms.decision_tree.working import capitalised, measure_name, score_name, tally_words
from app.algorithms.entry import Moment
from app.algorithms.shared.cells import feature_text, name_cell, name_heading, target_cell
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.legend import Legend
from app.scene.figures.tree import Card, TreeDiagram
from app.scene.layout import MEDIUM, Layout, Wide, above, beside
from app.scene.marks import class_key, row_key
from app.scene.numbers import brief
from app.words import counted

MOST_ROWS_SHOWN_WHOLE = 22


def draw(moment: Moment[TreeSettings]) -> Layout:
    return draw_focus(moment, focus_of(moment))


def draw_focus(moment: Moment[TreeSettings], focus: Focus) -> Layout:
    diagram, gains = tree_diagram(moment.problem, focus), _gains(moment, focus)
    if not moment.axes:
        left = above((diagram, 2), (gains, 1))
        table = _table(moment.problem, focus, with_others=moment.problem.row_count <= MOST_ROWS_SHOWN_WHOLE)
        return Wide(beside((left, 0.96), (table, 1)), Wide(beside((left, 2.1), (table, 1)), left, least=MEDIUM))
    on_categories = focus.tried and focus.tried.threshold is None
    rows = _table(moment.problem, focus) if on_categories else partition(moment, focus)
    scores = gain_curve(moment, focus) if focus.tried and not on_categories and len(moment.path) > 2 else gains
    narrow = above((diagram, 1.4), (scores if focus.tried else rows, 1))
    if focus.tree.depth <= 2:  # a shallow tree leaves more room below it than beside it
        return Wide(
            above((diagram, 0.5 + 0.3 * focus.tree.depth), (beside((rows, 1.3), (scores, 1)), 1)), narrow, least=MEDIUM
        )
    return Wide(beside((diagram, 1.35), (above((rows, 1.6), (scores, 1)), 1)), narrow, least=MEDIUM)


def tree_diagram(problem: Tree, focus: Focus) -> TreeDiagram:
    tree = focus.tree

    def card(number: int) -> Card | None:
        node = tree.nodes[number]
        if node.parent is not None and node.parent >= focus.branched:
            return None
        edge = answer_text(node.conditions[-1].split, node.conditions[-1].branch) if node.conditions else ""
        active = node is focus.node
        bag = _bag(problem, node.tally, edge, active, f"node-{number}" + " node" * active)
        if number >= focus.decided:
            return replace(bag, title="?", shape="open")
        if node.split:
            return replace(bag, title=node.split.feature, shape="question")
        if not node.tally.rows:  # only in a tree made by hand
            return replace(bag, title="Empty", shape="open", words=())
        if node.tally.mean is not None:
            return replace(bag, title=brief(node.tally.mean), shape="leaf", words=bag.words[-1:])
        return replace(bag, title=problem.target.labels[majority(node.tally)], shape="leaf", tone=majority(node.tally))

    trial: list[Card] = []
    if focus.node and focus.tried:
        trial = [
            _bag(problem, tally, answer_text(focus.tried, branch), branch == focus.branch, f"branch-{branch} branches")
            for branch, tally in enumerate(branch_tallies(problem, focus.node, focus.tried))
        ]
    shown = sum(node.parent is None or node.parent < focus.branched for node in tree.nodes)
    at = f", at {' and '.join(in_words(focus.node.conditions)) or 'the root'}" if focus.node else ""
    return TreeDiagram(
        "tree",
        f"The tree so far, with {counted(shown, 'node')}{at}.",
        tree.children,
        [node.tally.rows for node in tree.nodes],
        card,
        tree.path_to(focus.node.number) if focus.node else [],
        trial,
        focus.tried.feature if focus.tried else "",
        Legend(problem.target.labels),
        list(tree.gain_by_feature),
    )


def _bag(problem: Tree, tally: Tally, edge: str, lit: bool, key: str) -> Card:
    """A card that shows only its rows."""
    counts = [(code, tally.counts[code]) for code in problem.target.commonest_first if tally.counts[code]]
    sizes = [f"{count:,}" for _, count in counts]
    briefer = [" + ".join(sizes)] * (len(sizes) > 1) if tally.mean is None else [f"mean {brief(tally.mean)}"]
    words = (tally_words(problem, tally, 99), *briefer, counted(tally.rows, "row"))
    return Card("", edge, counts, tally.rows / problem.row_count, words, "trial", lit=lit, key=key)


def _gains(moment: Moment[TreeSettings], focus: Focus) -> Bars:
    problem, node = moment.problem, focus.node
    if node is None and focus.decided and (gains := focus.tree.gain_by_feature):
        whole = focus.tree.nodes[0].tally.impurity
        shares = [Bar(name, gain / whole) for name, gain in sorted(gains.items(), key=lambda pair: -pair[1])]
        return Bars("gains", f"Share of {measure_name(problem)} removed", shares, 1)
    if node is None or moment.query or not node.candidates:
        return _class_bars(problem, node or focus.tree.nodes[0])
    bars = [
        Bar(
            candidate.split.feature,
            candidate.score if position < focus.scored else None,
            key=f"feature-{problem.feature_index[candidate.split.feature]}",
            lit=bool(focus.tried and focus.tried.feature == candidate.split.feature),
            strong=focus.decided > node.number and candidate.split is node.split,
        )
        for position, candidate in enumerate(node.candidates)
    ]
    full = max(candidate.score for candidate in node.candidates)
    return Bars(
        "gains",
        capitalised(score_name(problem)),
        bars,
        max(full, node.tally.impurity if full > 0.15 * node.tally.impurity else 0),
    )


def _class_bars(problem: Tree, node: Node) -> Bars:
    """Where there are no gains to compare: what the node's rows are."""
    tally, place = node.tally, "here" if node.conditions else "in all"
    if tally.mean is None:
        bars = [
            Bar(label, count, tone, class_key(tone))
            for tone, (label, count) in enumerate(zip(problem.target.labels, tally.counts, strict=True))
        ]
        return Bars("gains", f"Rows of each class {place}", bars, tally.rows)
    values = problem.target.values[rows_of(problem, node)]
    bars = [
        Bar("Lowest", float(values.min())),
        Bar("Mean", tally.mean, strong=True),
        Bar("Highest", float(values.max())),
    ]
    return Bars("gains", f"{problem.target.name} {place}", bars, float(np.abs(problem.target.values).max()))


def _table(problem: Tree, focus: Focus, with_others: bool = False) -> Grid:
    """The node's rows, branch by branch; or, `with_others`, lit where they stand in the whole table."""
    node = focus.node or focus.tree.nodes[0]
    split = focus.tried or (node.split if focus.node and focus.decided > node.number else None)
    groups = branch_rows(problem, node, split) if split else [rows_of(problem, node)]
    branch_of = np.full(problem.row_count, -1)
    for branch, group in enumerate(groups):
        branch_of[group] = branch
    rows = np.arange(problem.row_count) if with_others else np.concatenate(groups)
    if focus.branch is None:
        lit = (branch_of >= 0) & (with_others and bool(node.conditions))
    else:
        lit = branch_of == focus.branch

    is_a_feature = name_heading(problem).text in problem.feature_index
    named = (problem.has_row_names or not with_others) and not is_a_feature

    def line(index: int) -> Row:
        row = int(rows[index])
        values = (Cell(feature_text(problem, feature, row)) for feature in range(len(problem.features)))
        cells = [*[name_cell(problem, row)] * named, *values, target_cell(problem, row)]
        if branch_of[row] < 0:
            return Row([Cell(cell.text, soft=True) for cell in cells], row_key(row))
        return Row(cells, f"{row_key(row)} node" + f" branch-{branch_of[row]}" * bool(split), bool(lit[row]))

    headings = [
        *[name_heading(problem)] * named,
        *(
            Heading(each.name, each.numeric, lit=bool(split and split.feature == each.name))
            for each in problem.features
        ),
        Heading(problem.target.name, not problem.target.classes, needed=True),
    ]
    return Grid("table", _get_table_title(node, len(rows)), headings, len(rows), line, int(lit[rows].argmax()))


def _get_table_title(node: Node, listed_count: int) -> str:
    """Below depth 1 no condition is named: the last one alone also holds for rows of other nodes."""
    rows = f"The {counted(listed_count, 'row')}"
    if node.tally.rows < listed_count:
        rows = f"{node.tally.rows:,} of {listed_count:,} rows"
    if len(node.conditions) > 1:
        return f"{rows} reaching this node"
    return f"{rows} where {condition_text(node.conditions[0])}" if node.conditions else rows
