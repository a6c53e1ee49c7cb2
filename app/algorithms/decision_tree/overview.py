"""A whole tree at a glance: its timeline, its working as tables, and the features it leans on."""

from app.algorithms.decision_tree.explain import node_name
from app.algorithms.decision_tree.impurity import Tree
from app.algorithms.decision_tree.model import answer_text, grown_tree, in_words
from app.algorithms.decision_tree.steps import Node, branch_tallies
from app.algorithms.decision_tree.working import capitalised, measure_name, tally_words
from app.algorithms.entry import Steps
from app.algorithms.shared.sheets import first_of
from app.scene.numbers import number
from app.scene.story import Sheet
from app.scene.timeline import Timeline
from app.words import listed


def timeline(problem: Tree, steps: Steps) -> Timeline:
    nodes = grown_tree(problem, steps).nodes
    chapters, curve = [], [nodes[0].tally.impurity]
    for node in nodes:
        first = node.conditions[0] if node.conditions else None
        chapters.append(answer_text(first.split, first.branch) if first else "Root")
        left = curve[-1] - node.gain_overall(problem)
        curve.append(left if left > 1e-12 * curve[0] else 0)
    return Timeline(["Data", *chapters, "Done"], f"{capitalised(measure_name(problem))} left", [*curve, curve[-1]])


def favoured_inputs(problem: Tree, steps: Steps) -> list[int]:
    gains = grown_tree(problem, steps).gain_by_feature
    ranked = (problem.feature_index[name] for name in sorted(gains, key=gains.__getitem__, reverse=True))
    return [index for index in ranked if problem.features[index].numeric]


def sheets(problem: Tree, steps: Steps) -> list[Sheet]:
    tree = grown_tree(problem, steps)
    weighed = [node for node in tree.nodes if node.candidates]
    rules = [
        [
            " and ".join(rule.conditions) or "always",
            str(rule.prediction) if problem.target.classes else number(tree.nodes[rule.node].tally.mean or 0),
            tally_words(problem, tree.nodes[rule.node].tally),
        ]
        for rule in tree.rules
    ]
    gains = first_of((_gains(problem, node) for node in weighed), len(weighed))
    return [*gains, Sheet("The tree as rules", ("If", f"Then {problem.target.name} is", "Training rows"), rules)]


def _gains(problem: Tree, node: Node) -> Sheet:
    name, rows = measure_name(problem), []
    for candidate in node.candidates:
        split, tallies = candidate.split, branch_tallies(problem, node, candidate.split)
        branches = [
            f"{answer_text(split, branch)}: {tally_words(problem, tally)} ({name} {number(tally.impurity)})"
            for branch, tally in enumerate(tallies[:12])
        ] + ["…"] * (len(tallies) > 12)
        after = sum(tally.rows * tally.impurity for tally in tallies) / node.tally.rows
        ratio = [] if candidate.split_information is None else [candidate.split_information, candidate.score]
        rows.append([split.feature, "\n".join(branches), *map(number, (after, candidate.gain, *ratio))])
    ratio_header = ("Split information", "Gain ratio") if problem.settings.criterion == "gain-ratio" else ()
    header = ("Feature", "Branches", f"{capitalised(name)} after", "Gain", *ratio_header)
    chosen = frozenset(
        (row, len(header) - 1) for row, candidate in enumerate(node.candidates) if candidate.split is node.split
    )
    title = f"Where {listed(in_words(node.conditions), most=99)}" if node.conditions else node_name(node)
    return Sheet(
        title, header, rows, chosen, f"{tally_words(problem, node.tally)}: {name} {number(node.tally.impurity)}."
    )
