"""What is worth asking about a tree: which cut or feature wins, a leaf's answer, and a new row's."""

from dataclasses import replace

import numpy as np

from app.algorithms.decision_tree.draw import tree_diagram
from app.algorithms.decision_tree.explain import prediction_text, question_text
from app.algorithms.decision_tree.focus import Focus
from app.algorithms.decision_tree.impurity import Tally
from app.algorithms.decision_tree.model import Reached, answer_text, grown_tree, in_words
from app.algorithms.decision_tree.number_questions import (
    Now,
    ask_gain,
    ask_impurity,
    ask_midpoint,
    list_path_subjects,
    name_cut,
    name_gain,
    name_split,
    undecided,
    unscored,
    where,
)
from app.algorithms.decision_tree.partition import rival_cuts
from app.algorithms.decision_tree.splits import Candidate, Split
from app.algorithms.decision_tree.steps import Branch, Impurity, Node, Trial, branch_tallies, options_of
from app.algorithms.decision_tree.steps import Option as Tried
from app.algorithms.decision_tree.working import measure_name, score_name, tally_words
from app.algorithms.shared.asking import MAX_LISTED_CELLS, MOST_OPTIONS, class_options, few_options, new_row_fact
from app.scene.arithmetic import ratio, term
from app.scene.numbers import number
from app.scene.question import Option, Question
from app.scene.story import Fact, Story
from app.words import shortened

CLEARLY_WORSE = 0.8  # a rival cut gains less than this share of the best, so that the eye can tell them apart
MOST_RULES, MOST_RULE_LETTERS = 5, 260


def ask(moment: Now, story: Story) -> Question | None:
    question, node = _ask_about_step(moment, story), moment.lineage[0]
    if question and isinstance(node, Node):  # every prompt starts with the path to its node
        return replace(question, discloses=(*question.discloses, *list_path_subjects(node)))
    return question


def _ask_about_step(moment: Now, story: Story) -> Question | None:
    match moment.lineage:
        case [Node(parent=None) as node, Impurity(tally=tally)]:  # lower down, the parent's gain has shown it
            return ask_impurity(moment, story, node, tally)
        case [Node() as node, Trial(candidate=Candidate(split=Split(threshold=None) as split)), Branch() as step]:
            return ask_impurity(moment, story, node, step.tally, (split, step.branch))
        case [Node(parent=None) as node, Trial(candidate=candidate), Tried(split=split)]:
            is_first = moment.path[-1] == 1 and candidate is node.candidates[0]
            is_best = split.threshold == candidate.split.threshold  # which would tell the next answer
            return ask_midpoint(moment, story, node, split) if is_first and not is_best else None
        case [Node() as node, Trial(candidate=candidate)]:
            # The step shows both the cut and its gain, so only one can be asked. They take turns.
            cut, gain = _cut(moment, node, candidate), ask_gain(moment, node, candidate)
            return (gain or cut) if (node.candidates.index(candidate) + len(node.conditions)) % 2 else (cut or gain)
        case [Node(leaf=None) as node] if len(node.candidates) > 1:
            return _winner(moment, node)
        case [Node(split=None) as node] if len(node.tally.counts) > 1:
            return _leaf(moment, node)
        case [Reached() as step]:
            return _new_row(moment, step)
    return None


def _cut(moment: Now, node: Node, candidate: Candidate) -> Question | None:
    problem, best = moment.problem, candidate.split
    if best.threshold is None:
        return None
    options = options_of(problem, node, best.feature)
    worse = np.flatnonzero(options.gains < CLEARLY_WORSE * candidate.gain).tolist()
    if not worse:
        return None
    rivals = (options.split(best.feature, index) for index in {worse[len(worse) // 4], worse[len(worse) * 3 // 4]})
    splits = sorted([best, *rivals], key=lambda split: split.threshold or 0)

    def sides(split: Split) -> str:
        left, right = (
            tally_words(problem, tally) if tally.counts else f"{tally.rows:,} with variance {number(tally.impurity)}"
            for tally in branch_tallies(problem, node, split)
        )
        return f"{left}; above it, {right}"

    return Question(
        "threshold",
        f"{where(node)}: which of these cuts on {shortened(best.feature, 24)} gains most?",
        "The best cut leaves the rows on each side most alike, and a side with more rows counts for more.",
        tuple(Fact(answer_text(split, 0), sides(split), key=f"cut-{place}") for place, split in enumerate(splits)),
        options=tuple(
            Option(answer_text(split, 0), split is best, key=f"cut-{place}") for place, split in enumerate(splits)
        ),
        figure=lambda: rival_cuts(moment, undecided(moment, node), splits),
        subject=name_cut(node.conditions, best.feature),
    )


def _winner(moment: Now, node: Node) -> Question:
    """The gains themselves would leave nothing to think about, so it gives what they are made from."""
    assert node.split
    problem, name = moment.problem, measure_name(moment.problem)
    winners, most_gain = {node.split.feature, *node.tied}, max(each.gain for each in node.candidates)
    options, facts, scores = [], {}, {}
    for each in node.candidates:
        key, slip = f"feature-{problem.feature_index[each.split.feature]}", ""
        if each.split_information is None:
            after = sum(tally.rows * tally.impurity for tally in branch_tallies(problem, node, each.split))
            text, scores[key] = f"leaves {name} {number(after / node.tally.rows)}", term(after / node.tally.rows)
            if each.gain == min(other.gain for other in node.candidates):
                slip = f"That one leaves the most {name}, so it gains the least."
        else:
            text = f"gain {number(each.gain)}, split information {number(each.split_information)}"
            scores[key] = ratio(each.gain, each.split_information or 1)
            slip = "That has the highest gain, but here the gain ratio decides." * (each.gain == most_gain)
        is_right = each.split.feature in winners
        options.append(Option(question_text(each.split), is_right, key=key, slip="" if is_right else slip))
        facts[key] = Fact(question_text(each.split), text, key=key)
    shown = few_options(options)
    hint = f"The gain is how far the {name} falls. Compare the {score_name(problem)} of each."
    prompt = f"{where(node)}: which {'of these' if len(options) > MOST_OPTIONS else 'question'} does the tree ask?"
    given = tuple(facts[option.key] for option in shown)
    return Question(
        "best question",
        prompt,
        hint,
        given,
        options=shown,
        figure=lambda: unscored(moment, node),
        compared=tuple(scores[option.key] for option in shown),
        subject=name_split(node.conditions),
        discloses=tuple(
            name_subject(node.conditions, each.split.feature)
            for each in node.candidates
            for name_subject in (name_cut, name_gain)
        ),
    )


def _commonest(tally: Tally) -> list[int]:
    return [code for code, count in enumerate(tally.counts) if count == max(tally.counts)]


def _leaf(moment: Now, node: Node) -> Question:
    problem = moment.problem
    overall = {problem.target.commonest_first[0]: "That is the commonest in the whole table, but not in this leaf."}
    right = _commonest(node.tally)
    return Question(
        "leaf",
        f"{where(node)}: the tree stops. What does the leaf answer?",
        "A leaf gives the answer that is right for most of its own rows.",
        (Fact("Rows here", tally_words(problem, node.tally), key="node"),),
        options=class_options(problem, right, {code: slip for code, slip in overall.items() if code not in right}),
        figure=lambda: unscored(moment, node),
        subject=name_split(node.conditions),
    )


def _select_leaves(leaves: list[Node], leaf: Node) -> list[Node]:
    """A large tree is folded on the screen, and absent on paper: so the rule that applies is given among others."""
    count = MOST_RULE_LETTERS // max(len(" and ".join(in_words(leaf.conditions))), 1)
    count = min(max(count, 2), MOST_RULES)
    start = min(leaves.index(leaf) // count * count, max(len(leaves) - count, 0))
    return leaves[start : start + count]


def _new_row(moment: Now, step: Reached) -> Question | None:
    assert moment.query
    problem, tree = moment.problem, grown_tree(moment.problem, moment.steps)
    node, whole = tree.nodes[step.node], len(tree.nodes)
    if node.split or not node.conditions:  # there is no whole path to follow
        return None
    leaves = _select_leaves([each for each in tree.nodes if each.leaf], node)
    rules = [
        Fact(prediction_text(problem, leaf.tally), "if " + " and ".join(in_words(leaf.conditions))) for leaf in leaves
    ]
    if node.tally.counts:
        options = class_options(problem, _commonest(node.tally))
    else:
        right = prediction_text(problem, node.tally)
        options = tuple(Option(text, text == right) for text in dict.fromkeys(rule.label for rule in rules))
    if len(options) < 2:
        return None
    asked = {condition.split.feature for condition in node.conditions}
    cells = dict(sorted(moment.query.cells.items(), key=lambda pair: pair[0] not in asked))  # a long row is cut short
    row = new_row_fact(
        replace(moment, query=replace(moment.query, cells=cells)) if len(cells) > MAX_LISTED_CELLS else moment
    )
    return Question(
        "new row",
        f"The tree is grown. What is the new row’s {shortened(problem.target.name, 24)}?",
        "Start at the top, and at each question follow the branch that fits the new row.",
        (row, *rules),
        options=options,
        figure=lambda: tree_diagram(problem, Focus(tree, whole, whole)),
        discloses=tuple(
            subject for leaf in leaves for subject in (name_split(leaf.conditions), *list_path_subjects(leaf))
        ),
    )
