"""The arithmetic of a tree as lines of working."""

import numpy as np

from app.algorithms.decision_tree.impurity import Tally, Tree, measure_of
from app.algorithms.decision_tree.model import answer_text
from app.algorithms.decision_tree.splits import Candidate, Split
from app.algorithms.shared.narration import tally_text
from app.arrays import Integers
from app.scene.arithmetic import Expression, Log2, Sigma, Square, Sum, Symbol, Words, long_mean, long_total, ratio, term
from app.scene.numbers import number
from app.scene.story import Fact, Formula, Line
from app.words import counted, shortened

MOST_FACTS = 4


def measure_name(problem: Tree) -> str:
    return measure_of(problem).name


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


def score_name(problem: Tree) -> str:
    if problem.settings.criterion == "gain-ratio":
        return "gain ratio"
    return {"entropy": "information gain", "Gini": "Gini gain", "variance": "variance reduction"}[measure_name(problem)]


def tally_words(problem: Tree, tally: Tally, most: int = 4) -> str:
    if tally.mean is None:
        return tally_text(problem.target, tally.counts, most)
    return f"{counted(tally.rows, 'row')}, mean {number(tally.mean)}"


def impurity_formula(problem: Tree) -> Formula:
    name, share = measure_name(problem), Symbol("p")
    if name == "variance":
        legend = f"y is {shortened(problem.target.name)}, n the number of rows"
        return Formula(name, Sigma(Square(Symbol("y") - Symbol("mean"))) / Symbol("n"), legend)
    expression = -Sigma(share * Log2(share)) if name == "entropy" else term(1) - Sigma(Square(share))
    return Formula(name, expression, "p is each class’s share of the rows")


def _entropy(counts: list[int]) -> Expression:
    whole, shares = sum(counts), np.array(counts) / sum(counts)
    return long_total(
        shares * np.log2(shares), lambda i: ratio(counts[i], whole) * Log2(ratio(counts[i], whole)), sign="−"
    )


def impurity_line(problem: Tree, label: str, tally: Tally, rows: Integers, chosen: bool = False) -> Line:
    counts = [tally.counts[code] for code in problem.target.commonest_first if tally.counts[code]]
    if (mean := tally.mean) is not None:
        values = problem.target.values[rows]
        expression = long_total(np.square(values - mean), lambda i: Square(term(values[i]) - mean), most=3) / tally.rows
    elif measure_name(problem) == "entropy":
        expression = _entropy(counts)
    else:
        squares = np.square(np.array(counts) / tally.rows)
        subtracted = long_total(squares, lambda i: Square(ratio(counts[i], tally.rows)), sign="−")
        expression = Sum((("+", term(1)), *subtracted.terms))
    return Line(label, expression, tally.impurity, key="node", chosen=chosen)


def mean_line(problem: Tree, tally: Tally, rows: Integers, chosen: bool = False) -> tuple[Line, ...]:
    """Nothing, for classes."""
    if tally.mean is None:
        return ()
    values = problem.target.values[rows]
    return (Line("Mean", long_mean(values), tally.mean, chosen=chosen),)


def gain_formula(problem: Tree) -> Formula:
    name = measure_name(problem)
    after = Sigma(Words("share") * Words(name))
    return Formula(
        "gain", Words(f"{name} before") - after, "the sum runs over the branches, each with its share of the rows"
    )


def gain_lines(problem: Tree, whole: Tally, branches: list[Tally], candidate: Candidate) -> tuple[Line, ...]:
    name, information = capitalised(measure_name(problem)), candidate.split_information
    parts = np.array([branch.rows / whole.rows * branch.impurity for branch in branches])
    after = float(parts.sum())
    weighted = long_total(parts, lambda i: ratio(branches[i].rows, whole.rows) * branches[i].impurity)
    lines = (
        Line(f"{name} after", weighted, after, key="branches"),
        Line("Gain", term(whole.impurity) - after, candidate.gain, chosen=information is None),
    )
    if information is None:
        return lines
    return (
        *lines,
        Line("Split information", _entropy([branch.rows for branch in branches]), information),
        Line("Gain ratio", ratio(candidate.gain, information), candidate.score, chosen=True),
    )


def branch_facts(problem: Tree, split: Split, branches: list[Tally]) -> tuple[Fact, ...]:
    shown = len(branches) if len(branches) <= MOST_FACTS else MOST_FACTS - 1
    facts = [
        Fact(
            shortened(answer_text(split, branch), 24),
            f"{tally_words(problem, tally, 3)}: {measure_name(problem)} {number(tally.impurity)}",
            key=f"branch-{branch}",
        )
        for branch, tally in enumerate(branches[:shown])
    ]
    return (*facts, Fact("…", f"and {len(branches) - shown:,} more")) if shown < len(branches) else tuple(facts)
