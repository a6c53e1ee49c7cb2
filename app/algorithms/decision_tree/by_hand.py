"""Building a tree by hand: cutting the plane into boxes, or choosing questions about categories."""

from dataclasses import replace
from typing import Any

from app.algorithms.decision_tree.draw import tree_diagram
from app.algorithms.decision_tree.explain import prediction_text, question_text
from app.algorithms.decision_tree.focus import focus_of
from app.algorithms.decision_tree.model import GrownTree, grown_tree
from app.algorithms.decision_tree.number_questions import Now
from app.algorithms.decision_tree.own_figures import draw, leaf_name, row_title
from app.algorithms.decision_tree.own_tree import Hand, OwnTree, mistakes, own_tree
from app.algorithms.decision_tree.partition import partition
from app.algorithms.decision_tree.working import tally_words
from app.algorithms.entry import Activity, Example
from app.algorithms.shared.narration import class_name
from app.scene.arithmetic import ratio
from app.scene.figures.legend import Legend
from app.scene.layout import Figure
from app.scene.story import Fact, Line, Story
from app.words import counted, shortened

MOST_ROWS_OFFERED = 200


def _wrong(tree: GrownTree) -> int:
    return sum(mistakes(node) for node in tree.nodes if not node.split)


def _questions(tree: GrownTree) -> int:
    return sum(bool(node.split) for node in tree.nodes)


def _score(label: str, tree: GrownTree, chosen: bool = False) -> Line:
    rows = tree.problem.row_count
    return Line(label, ratio(rows - _wrong(tree), rows), 1 - _wrong(tree) / rows, chosen=chosen)


def _landing(own: OwnTree, row: int) -> tuple[str, str]:
    problem, tally = own.tree.problem, own.chosen.tally
    truth, answer = int(problem.target.codes[row]), prediction_text(problem, tally)
    why = f"That is wrong: it is {class_name(problem, truth)}. The leaf answers for its commonest class."
    if own.tree.predict(problem.matrix[[row]])[0] == truth:
        why = "That is right."
    return f"Your tree calls row {problem.rows[row] + 1:,} {answer}", f"{why} The row’s path is lit."


def _explain(moment: Now, hand: Hand) -> Story:
    problem, own = moment.problem, own_tree(moment.problem, hand)
    noun, right = "cut" if moment.axes else "question", problem.row_count - _wrong(own.tree)
    headline = f"With {counted(len(hand.tree), noun)}, {right:,} of {problem.row_count:,} rows are right"
    why = "Click a leaf, and choose its question. Each leaf answers with its commonest class."
    if moment.axes:
        why = "Click a box, cut it, and drag the cut by its ring. Each box answers with its commonest class."
    if own.dropped is not None:
        headline, why = _landing(own, own.dropped)
    facts = (
        Fact("Chosen" if own.dropped is None else "Path", shortened(leaf_name(own.chosen), 140), key="node"),
        Fact("Rows there", tally_words(problem, own.chosen.tally, 5) or "none", key="node"),
    )
    return Story(("By hand",), headline, why, facts=facts, working=(_score("Training rows right", own.tree, True),))


def _summary(label: str, tree: GrownTree) -> Fact:
    first = tree.nodes[0].split
    return Fact(label, counted(_questions(tree), "question") + (f", first {question_text(first)}" if first else ""))


def _verdict(moment: Now, hand: Hand) -> Story:
    mine, its = own_tree(moment.problem, hand).tree, grown_tree(moment.problem, moment.steps)
    headline = "You did as well as the algorithm"
    if _wrong(mine) != _wrong(its):
        headline = f"{'Your' if _wrong(mine) < _wrong(its) else 'The algorithm’s'} tree gets more rows right"
    elif _questions(mine) != _questions(its):
        headline = f"You did as well, with {'fewer' if _questions(mine) < _questions(its) else 'more'} questions"
    why = "It takes the highest gain each time, and never looks ahead. A smaller tree often does better on new rows."
    facts, working = (_summary("Yours", mine), _summary("Its", its)), (_score("You", mine, True), _score("It", its))
    return Story(("By hand", "Side by side"), headline, why, facts=facts, working=working)


def _result(moment: Now) -> Figure:
    if not moment.axes:
        return tree_diagram(moment.problem, focus_of(moment))
    return replace(partition(moment, focus_of(moment)), legend=Legend(moment.problem.target.labels))


def _in_force(moment: Now, hand: Hand) -> dict[str, Any]:
    return {"leaf": own_tree(moment.problem, hand).chosen.number + 1}


def _menus(moment: Now, hand: Hand) -> dict[str, dict[str, str]]:
    problem = moment.problem
    leaves = {str(leaf.number + 1): f"{leaf.number + 1}: {leaf_name(leaf)}" for leaf in own_tree(problem, hand).leaves}
    numbers = (problem.rows[:MOST_ROWS_OFFERED] + 1).tolist()
    rows = {str(number): f"{number}: {row_title(problem, row)}" for row, number in enumerate(numbers)}
    return {"leaf": leaves, "drop": {"": "none"} | rows}


BY_HAND = Activity(
    (
        Example("Cut the fruit into boxes", "fruit", {"max_depth": 3}),
        Example("Tell five fruits apart with questions", "five-fruits"),
    ),
    Hand,
    _explain,
    draw,
    _verdict,
    _result,
    _in_force,
    _menus,
)
