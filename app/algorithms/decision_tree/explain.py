"""Each step of growing a tree in words and working."""

from app.algorithms.decision_tree.impurity import Tally, Tree
from app.algorithms.decision_tree.learn import depth_limit
from app.algorithms.decision_tree.model import (
    Grown,
    Question,
    Reached,
    answer_text,
    condition_text,
    grown_tree,
    in_words,
    prediction_of,
)
from app.algorithms.decision_tree.settings import TreeSettings
from app.algorithms.decision_tree.splits import Candidate, Split
from app.algorithms.decision_tree.steps import (
    Branch,
    Branching,
    Choice,
    Condition,
    Gain,
    Impurity,
    Node,
    Option,
    Trial,
    branch_rows,
    branch_tallies,
    options_of,
    rows_of,
)
from app.algorithms.decision_tree.working import (
    branch_facts,
    capitalised,
    gain_formula,
    gain_lines,
    impurity_formula,
    impurity_line,
    mean_line,
    measure_name,
    score_name,
    tally_words,
)
from app.algorithms.entry import Moment
from app.algorithms.shared.narration import cautions, shared_story
from app.scene.arithmetic import ratio, term
from app.scene.numbers import datum, number, percent
from app.scene.story import Fact, Line, Story
from app.words import counted, listed, quoted, shortened

LEAF, SCORE, SPLIT, REPEAT = range(4)
MOST_RULE_LETTERS = 270


def explain(moment: Moment[TreeSettings]) -> Story:
    problem = moment.problem
    match moment.lineage:
        case [Node(leaf=None) as node] | [Node() as node, Choice(split=Split())]:
            return _choice(problem, node)
        case [Node() as node] | [Node() as node, Choice()]:
            return _leaf(problem, node)
        case [Node() as node, Impurity()]:
            return _impurity(problem, node)
        case [Node() as node, Trial(candidate=candidate)] | [Node() as node, Trial(), Gain(candidate=candidate)]:
            return _trial(problem, node, candidate, with_formula=isinstance(moment.step, Gain))
        case [Node() as node, Trial(), Option() as step]:
            return _option(problem, node, step, moment.path[-1])
        case [Node() as node, Trial(candidate=candidate), Branch() as step]:
            return _branch(problem, node, candidate.split, step)
        case [Node() as node, Branching(split=split)]:
            return _branching(problem, node, split)
        case [Grown() as step]:
            return _grown(moment, step)
        case [Question() as step]:
            return _question(moment, step)
        case [Reached() as step]:
            return _reached(moment, step)
    return shared_story(
        moment, f"The tree will look for the questions that best predict {shortened(problem.target.name)}."
    )


def node_name(node: Node) -> str:
    return shortened(condition_text(node.conditions[-1]), 40) if node.conditions else "Root"


def prediction_text(problem: Tree, tally: Tally) -> str:
    value = prediction_of(problem, tally)
    return shortened(str(value)) if tally.mean is None else number(tally.mean)


def question_text(split: Split) -> str:
    """The feature alone, where it gives each category a branch."""
    whole, question = split.threshold is None and not split.rest, shortened(condition_text(Condition(split, 0)), 44)
    return shortened(split.feature) if whole else quoted(question) if split.rest else question


def _impurity(problem: Tree, node: Node) -> Story:
    name, rows = measure_name(problem), rows_of(problem, node)
    headline = f"The {counted(node.tally.rows, 'row')} {'here ' * bool(node.conditions)}"
    headline += "are mixed" if node.tally.counts else f"differ in {shortened(problem.target.name)}"
    return Story(
        (node_name(node), capitalised(name)),
        headline,
        f"{capitalised(name)} measures how much the rows disagree. It is 0 when none do, and good questions lower it.",
        LEAF,
        (Fact("Rows", tally_words(problem, node.tally), key="node"),),
        impurity_formula(problem),
        (
            *mean_line(problem, node.tally, rows),
            impurity_line(problem, capitalised(name), node.tally, rows, chosen=True),
        ),
    )


def _whole_gain(problem: Tree, node: Node, candidate: Candidate) -> tuple[Line, ...]:
    """From the impurity before, unless gain ratio's two more lines leave no room for it."""
    lines = gain_lines(problem, node.tally, branch_tallies(problem, node, candidate.split), candidate)
    before = impurity_line(problem, f"{capitalised(measure_name(problem))} before", node.tally, rows_of(problem, node))
    return (before, *lines) if candidate.split_information is None else lines


def _trial(problem: Tree, node: Node, candidate: Candidate, with_formula: bool) -> Story:
    split, name = candidate.split, measure_name(problem)
    branches, question = branch_tallies(problem, node, split), question_text(split)
    headline = f"{question} {'gains' if candidate.split_information is None else 'scores'} {number(candidate.score)}"
    why = f"The {name} was {number(node.tally.impurity)}. Afterwards each branch counts by its share of the rows."
    if candidate.split_information is not None:
        why = "Its gain is divided by the split information, which grows with the number of branches."
    elif not any(branch.impurity for branch in branches):
        headline, why = (
            f"{question} separates the rows perfectly",
            f"Every branch agrees, so all the {name} of {number(node.tally.impurity)} is gained.",
        )
    elif not candidate.gain:
        headline, why = (
            f"{question} gains nothing",
            f"Its branches are as mixed as before, when the {name} was {number(node.tally.impurity)}.",
        )
    return Story(
        (node_name(node), f"Try {shortened(split.feature)}"),
        headline,
        why,
        SCORE,
        branch_facts(problem, split, branches),
        gain_formula(problem) if with_formula else None,
        gain_lines(problem, node.tally, branches, candidate) if with_formula else _whole_gain(problem, node, candidate),
    )


def _option(problem: Tree, node: Node, step: Option, position: int) -> Story:
    split, options = step.split, options_of(problem, node, step.split.feature)
    branches = branch_tallies(problem, node, split)
    working = gain_lines(problem, node.tally, branches, Candidate(split, step.gain, None, step.gain))
    noun, why = "Category", "Each category is tried against all the others."
    if options.lows is not None and options.highs is not None and split.threshold is not None:
        noun, why = "Threshold", "A cut is tried halfway between each two neighbouring values."
        halfway = (term(options.lows[position - 1]) + options.highs[position - 1]) / 2
        working = (Line("Threshold", halfway, split.threshold, key="threshold"), *working)
    return Story(
        (node_name(node), f"Try {shortened(split.feature)}", f"{noun} {position:,} of {len(options.gains):,}"),
        f"{question_text(split)} gains {number(step.gain)}",
        why + " This is the best so far." * (step.best_so_far and position > 1),
        SCORE,
        branch_facts(problem, split, branches),
        working=working,
    )


def _branch(problem: Tree, node: Node, split: Split, step: Branch) -> Story:
    name, rows = measure_name(problem), branch_rows(problem, node, split)[step.branch]
    answer = shortened(condition_text(Condition(split, step.branch)), 44)
    verdict = f"{name} is {number(step.tally.impurity)}" if step.tally.impurity else "rows all agree"
    return Story(
        (node_name(node), f"Try {shortened(split.feature)}", f"Branch {step.branch + 1:,} of {split.branch_count:,}"),
        f"{'Here, where' if node.conditions else 'Where'} {answer}, the {verdict}",
        f"This branch takes {step.tally.rows:,} of the {node.tally.rows:,} rows, so that is its weight in the gain.",
        SCORE,
        (Fact("Rows", tally_words(problem, step.tally), key=f"branch-{step.branch}"),),
        impurity_formula(problem),
        (
            *mean_line(problem, step.tally, rows),
            impurity_line(problem, capitalised(name), step.tally, rows, chosen=True),
        ),
    )


def _choice(problem: Tree, node: Node) -> Story:
    best = next(candidate for candidate in node.candidates if candidate.split is node.split)
    score, rivals = score_name(problem), [candidate for candidate in node.candidates if candidate is not best]
    why = "It is the only feature that can still split these rows."
    if node.tied:
        tied = listed(map(shortened, node.tied), most=3)
        why = f"It ties with {tied} for the highest {score}, and a tie goes to the first column."
    elif rivals:
        second = max(rivals, key=lambda candidate: candidate.score)
        why = (
            f"It has the highest {score}. Next best is {shortened(second.split.feature)}, with {number(second.score)}."
        )
    if not best.gain:
        is_last_level = len(node.conditions) + 1 == depth_limit(problem)
        why += " It gains nothing." if is_last_level else " It gains nothing yet, but a later question may."
    return Story(
        (node_name(node), "Choose"),
        f"{question_text(best.split)} is the best question",
        why,
        SPLIT,
        (Fact("Rows", tally_words(problem, node.tally), key="node"),),
        working=_whole_gain(problem, node, best),
    )


def _branching(problem: Tree, node: Node, split: Split) -> Story:
    branches = branch_tallies(problem, node, split)
    mixed = sum(bool(branch.impurity) for branch in branches)
    why = "In each of them the rows agree, so all will be leaves."
    if mixed:
        which = "Each is" if mixed == len(branches) else f"{mixed:,} of them {'is' if mixed == 1 else 'are'}"
        why = f"{which} still mixed. The branches are taken in turn, from the left, by the same recipe."
    headline = f"{question_text(split)} deals the rows into {len(branches):,} branches"
    return Story((node_name(node), "Split"), headline, why, REPEAT, branch_facts(problem, split, branches))


def _leaf(problem: Tree, node: Node) -> Story:
    tally, rows = node.tally, rows_of(problem, node)
    if node.leaf == "pure":
        why = "It has just one row" if tally.rows == 1 else f"All {tally.rows:,} rows here agree"
        why += ", so there is nothing left to ask."
    else:
        if node.leaf == "depth":
            why = f"The depth limit of {depth_limit(problem)} allows no more questions"
        elif node.leaf == "small-gain":
            best = max(candidate.score for candidate in node.candidates)
            why = f"The best split scores {number(best)}, under the {datum(problem.settings.min_gain)} asked for"
        elif (fewest := problem.settings.min_rows) > 1:
            why = f"No split leaves {fewest:,} rows in every branch"
        else:
            why = "These rows have the same features, so no question can part them"
        why += f". {_settling(tally)}"
    where = node_name(node)
    headline = f"Where {where}, a leaf" if node.conditions else "The root is a leaf"
    if len(node.conditions) > 1:  # the last condition alone also holds for rows of other nodes
        headline = f"The branch {where} ends in a leaf"
    headline += f": {prediction_text(problem, tally)}"
    line = impurity_line(problem, capitalised(measure_name(problem)), tally, rows)
    facts = (Fact("Rows", tally_words(problem, tally), key="node"),)
    return Story((where, "Leaf"), headline, why, LEAF, facts, working=(*mean_line(problem, tally, rows, True), line))


def _settling(tally: Tally) -> str:
    if not tally.counts:
        return "The answer is the rows’ mean."
    tie = tally.counts.count(max(tally.counts)) > 1
    return "The commonest classes tie, so the first is the answer." if tie else "The answer is the commonest class."


def _grown(moment: Moment[TreeSettings], step: Grown) -> Story:
    problem, tree = moment.problem, grown_tree(moment.problem, moment.steps)
    leaves = [node for node in tree.nodes if node.leaf]
    if problem.target.classes:
        right = sum(max(leaf.tally.counts) for leaf in leaves)
        share = percent(right / problem.row_count)
        score = f"It gets {right:,} of its {problem.row_count:,} training rows right ({share})."
    else:
        left = sum(leaf.tally.rows * leaf.tally.impurity for leaf in leaves) / problem.row_count
        score = f"On its training rows, the mean squared error is {number(left)}."
    facts: list[Fact] = []
    for leaf in sorted(leaves, key=lambda leaf: -leaf.tally.rows)[:6]:
        rule = "if " + " and ".join(in_words(leaf.conditions)) if leaf.conditions else "always"
        if facts and sum(len(fact.text) for fact in facts) + len(rule) > MOST_RULE_LETTERS:
            break
        tone = leaf.tally.counts.index(max(leaf.tally.counts)) if leaf.tally.counts else None
        facts.append(
            Fact(prediction_text(problem, leaf.tally), shortened(rule, MOST_RULE_LETTERS), tone, f"node-{leaf.number}")
        )
    if len(facts) < len(leaves):
        facts.append(Fact("…", f"and {len(leaves) - len(facts):,} more, under All working"))
    headline = f"The tree is grown, and reads as {counted(step.leaves, 'rule')}"
    return Story(("Done",), headline, f"{step.stopped.text} {score}", REPEAT, tuple(facts))


def _question(moment: Moment[TreeSettings], step: Question) -> Story:
    assert moment.query
    problem, split = moment.problem, step.split
    cell = moment.query.cells[split.feature]
    value = "missing" if cell is None else shortened(cell) if isinstance(cell, str) else datum(cell)
    answer = shortened(answer_text(split, step.branch))
    why = f"The row follows the branch {answer}."
    if cell == split.threshold:
        why = f"A value equal to the threshold goes left, down the branch {answer}."
    tally = grown_tree(problem, moment.steps).nodes[step.next_node].tally
    facts = (Fact(answer, f"in training: {tally_words(problem, tally)}", key=f"node-{step.next_node}"),)
    return Story(
        ("Predict", f"Question {moment.path[0] - 1}"), f"Its {shortened(split.feature)} is {value}", why, facts=facts
    )


def _reached(moment: Moment[TreeSettings], step: Reached) -> Story:
    assert moment.query
    problem, tally = moment.problem, step.tally
    node = grown_tree(problem, moment.steps).nodes[step.node]
    why = "The row has reached a leaf."
    if node.split:
        feature, cell = shortened(node.split.feature), moment.query.cells[node.split.feature]
        why = f"{feature} is not given" if cell is None else f"No training row here had that {feature}"
        why += ", so the row stops at this question."
    if tally.impurity:
        why += f" {_settling(tally)}"
    working = mean_line(problem, tally, rows_of(problem, node), chosen=True)
    if tally.counts:
        most = max(tally.counts)
        working = (
            Line(
                f"Share of {prediction_text(problem, tally)}", ratio(most, tally.rows), most / tally.rows, chosen=True
            ),
        )
    path = shortened(" and ".join(in_words(node.conditions)), 200) or "no questions"
    facts = (Fact("Path", path, key=f"node-{node.number}"), Fact("Rows there", tally_words(problem, tally)))
    headline = f"{shortened(problem.target.name)}: {prediction_text(problem, tally)}"
    return Story(("Predict", "Answer"), headline, why + cautions(moment), facts=facts, working=working)
