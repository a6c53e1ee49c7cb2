"""A tree's questions that have a number for an answer: an impurity, a threshold, a gain."""

import math
from collections.abc import Sequence
from dataclasses import replace

from app.algorithms.decision_tree.draw import draw_focus
from app.algorithms.decision_tree.explain import question_text
from app.algorithms.decision_tree.focus import Focus
from app.algorithms.decision_tree.impurity import Tally
from app.algorithms.decision_tree.model import condition_text, grown_tree, in_words
from app.algorithms.decision_tree.settings import TreeSettings
from app.algorithms.decision_tree.splits import Candidate, Split
from app.algorithms.decision_tree.steps import Condition, Node, branch_tallies, options_of
from app.algorithms.decision_tree.working import (
    MOST_FACTS,
    branch_facts,
    capitalised,
    gain_lines,
    measure_name,
    score_name,
    tally_words,
)
from app.algorithms.entry import Moment
from app.scene.arithmetic import ratio, term
from app.scene.layout import Layout
from app.scene.numbers import datum, number
from app.scene.question import Blank, Question, Slip
from app.scene.story import Fact, Story
from app.words import shortened

Now = Moment[TreeSettings]
MOST_CLASSES = 5  # more make too long a sum
LEAST_GAIN = 0.01  # as a share of the impurity; a smaller one is lost in the rounding of what is given


def where(node: Node) -> str:
    """The whole path, or the end of a long one."""
    path = " and ".join(in_words(node.conditions))
    if len(path) > 48:
        return f"Under {shortened(condition_text(node.conditions[-1]), 40)}"
    return f"Where {path}" if path else "At the root"


def name_cut(conditions: Sequence[Condition], feature: str) -> str:
    """Return the subject of the question on the best threshold of `feature` at the node that `conditions` lead to."""
    return f"cut of {feature!r} at {name_split(conditions)}"


def name_gain(conditions: Sequence[Condition], feature: str) -> str:
    """Return the subject of the question on the gain of `feature` at the node that `conditions` lead to."""
    return f"gain of {feature!r} at {name_split(conditions)}"


def name_split(conditions: Sequence[Condition]) -> str:
    """Return the subject of the question on the split or the leaf at the node that `conditions` lead to."""
    return f"split at {[condition.branch for condition in conditions]}"


def list_path_subjects(node: Node) -> tuple[str, ...]:
    """Return the subjects that the path to `node` discloses: the feature and the threshold of each ancestor."""
    return tuple(
        subject
        for depth, condition in enumerate(node.conditions)
        for subject in (name_split(node.conditions[:depth]), name_cut(node.conditions[:depth], condition.split.feature))
    )


def undecided(moment: Now, node: Node) -> Focus:
    return Focus(grown_tree(moment.problem, moment.steps), node.number, node.number, node)


def unscored(moment: Now, node: Node, tried: Split | None = None, branch: int | None = None) -> Layout:
    """The node and its rows, with no gain in sight."""
    return draw_focus(moment, replace(undecided(moment, node), tried=tried, branch=branch))


def is_worth_asking(node: Node, candidate: Candidate) -> bool:
    """A perfect split's gain is just the impurity, which is given."""
    return LEAST_GAIN <= candidate.gain / node.tally.impurity < 1 - 1e-9


def ask_impurity(
    moment: Now, story: Story, node: Node, tally: Tally, under: tuple[Split, int] | None = None
) -> Question | None:
    """Of the root, or of the first mixed branch `under` a split that is being tried."""
    problem, name, value = moment.problem, measure_name(moment.problem), tally.impurity
    if not value or sum(map(bool, tally.counts)) > MOST_CLASSES:
        return None
    prompt = f"At the root: what is the {name} of all {tally.rows:,} rows?"
    if under:
        if any(earlier.impurity for earlier in branch_tallies(problem, node, under[0])[: under[1]]):
            return None
        rows = shortened(condition_text(Condition(*under)), 40)
        prompt = f"{where(node)}: what is the {name} of the branch “{rows}”?"
    given = [Fact("Rows", tally_words(problem, tally, MOST_CLASSES), key=f"branch-{under[1]}" if under else "node")]
    blank = Blank.of(story.working[-1], capitalised(name))
    if name == "entropy":
        hint = "For each class, multiply its share of the rows by log₂ of that share. Add up, and change the sign."
        slips = [
            Slip((value * math.log(2),), "That uses the natural logarithm. Entropy uses base 2: divide by ln 2."),
            Slip((value * math.log10(2),), "That uses base 10. Entropy uses base 2: divide by log 2."),
        ]
    elif name == "Gini":
        hint = "It is the chance that two rows drawn at random differ. Start by squaring each class’s share."
        slips = [Slip((1 - value,), "That is the sum of the squared shares. Gini is 1 minus that.")]
    else:
        given.append(Fact("Squared distances from the mean", f"add up to {number(value * tally.rows)}"))
        blank = replace(blank, expression=ratio(value * tally.rows, tally.rows))
        hint = "The variance is the average squared distance from the mean."
        slips = [
            Slip((value * tally.rows / (tally.rows - 1),), "That divides by n − 1. A tree divides by n."),
            Slip((math.sqrt(value),), "That is the standard deviation. The variance is its square."),
        ]
    return Question(
        name, prompt, hint, tuple(given), (blank,), (), tuple(slips), lambda: unscored(moment, node, *under or ())
    )


def ask_midpoint(moment: Now, story: Story, node: Node, split: Split) -> Question | None:
    options, cut = options_of(moment.problem, node, split.feature), split.threshold
    if options.lows is None or options.highs is None or cut is None or float(f"{cut:.6g}") != cut:
        return None  # categories, or more digits than anyone wants to type
    low, high = options.lows.item(0), options.highs.item(0)
    return Question(
        "first cut",
        f"At the root: where is the first cut on {shortened(split.feature, 24)} tried?",
        "A threshold keeps as far as it can from the values on both sides.",
        (Fact("It falls between", f"{datum(low)} and {datum(high)}"),),
        (Blank("Threshold", story.working[0].value),),
        slips=tuple(Slip((end,), "That is a row’s own value. A cut goes between two of them.") for end in (low, high)),
        figure=lambda: unscored(moment, node),
    )


def ask_gain(moment: Now, node: Node, candidate: Candidate) -> Question | None:
    if not is_worth_asking(node, candidate):
        return None
    problem, split, before = moment.problem, candidate.split, node.tally.impurity
    name, branches = measure_name(problem), branch_tallies(problem, node, split)
    after, divisor = gain_lines(problem, node.tally, branches, candidate)[0], candidate.split_information or 1
    given = [Fact("Before", f"{tally_words(problem, node.tally)}: {name} {number(before)}", key="node")]
    if len(branches) <= MOST_FACTS and len(node.tally.counts) <= 3:
        given += branch_facts(problem, split, branches)
    elif len(branches) <= MOST_FACTS:  # too many classes to list, so the sizes are given outright
        given = [Fact("Before", f"{node.tally.rows:,} rows: {name} {number(before)}", key="node")] + [
            replace(fact, text=f"{tally.rows:,} of them: {name} {number(tally.impurity)}")
            for fact, tally in zip(branch_facts(problem, split, branches), branches, strict=True)
        ]
    else:
        given.append(Fact("After", f"{name} {number(after.value)}, weighted over {len(branches):,} branches"))
    hint = f"Weight each branch’s {name} by its share of the rows, and see how far that falls short of the one before."
    total = sum(branch.impurity for branch in branches)
    unweighted = "The branches are not weighted. Each counts by its share of the rows."
    slips = [
        Slip(((before - total / len(branches)) / divisor,), unweighted),
        Slip(((before - total) / divisor,), unweighted),
        Slip((after.value / divisor,), f"That is the {name} that is left. The gain is how far it has fallen."),
    ]
    if candidate.split_information:
        given.append(Fact("Split information", number(divisor)))
        hint += " Then divide by the split information."
        slips.append(Slip((candidate.gain,), "That is the gain. The ratio divides it by the split information."))
    weighted = after.expression if len(branches) <= MOST_FACTS else term(after.value)
    blank = Blank(capitalised(score_name(problem)), candidate.score, (term(before) - weighted) / divisor)
    prompt = f"{where(node)}: what is the {score_name(problem)} of {question_text(split)}?"
    return Question(
        "gain",
        prompt,
        hint,
        tuple(given),
        (blank,),
        slips=tuple(slips),
        figure=lambda: unscored(moment, node, split),
        subject=name_gain(node.conditions, split.feature),
    )
