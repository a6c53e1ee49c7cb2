"""Practice with ID3: the root's entropy, each gain, the winner, and one step further."""

from collections.abc import Sequence
from itertools import product

from numpy.random import RandomState

from app.algorithms.decision_tree.number_questions import is_worth_asking
from app.algorithms.decision_tree.steps import Node
from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.tables.table import Cell

LEAST_LEAD = 0.04  # so that rounding cannot change the winner
STORIES = {
    "Cycles": {"Weather": ("Dry", "Showers", "Rain"), "Trip": ("Short", "Long"), "Bag": ("Light", "Heavy")},
    "Buys": {"Price": ("Low", "Middle", "High"), "Reviews": ("Good", "Poor"), "Delivery": ("Fast", "Slow")},
    "Passes": {"Revision": ("Little", "Some", "Lots"), "Sleep": ("Good", "Poor"), "Lectures": ("Most", "Few")},
    "Tips": {"Meal": ("Breakfast", "Lunch", "Dinner"), "Service": ("Quick", "Slow"), "Table": ("Inside", "Outside")},
}


def _draft(random: RandomState) -> Draft:
    target = list(STORIES)[random.randint(len(STORIES))]
    features = random.permutation(list(STORIES[target])).tolist()
    cases = list(product(*(STORIES[target][name] for name in features)))
    count = int(random.choice([8, 10]))
    yeses = count // 2 + random.randint(-1, 2)
    answers = random.permutation(["Yes"] * yeses + ["No"] * (count - yeses)).tolist()
    rows: list[list[Cell]] = [
        [*cases[case], answer] for case, answer in zip(random.permutation(len(cases)), answers, strict=False)
    ]
    return Draft([*features, target], rows, {"max_depth": 2}, features, target)


def _has_clear_winner(node: Node) -> bool:
    gains = sorted(candidate.gain for candidate in node.candidates)
    return len(gains) > 1 and gains[-1] - gains[-2] >= LEAST_LEAD


def _pose(solved: Solved) -> Posed | None:
    (top, root), *below = ((top, step) for top, step in enumerate(solved.trace.steps, 1) if isinstance(step, Node))
    further = next((top for top, node in below if _has_clear_winner(node)), None)
    has_three_gains = sum(is_worth_asking(root, candidate) for candidate in root.candidates) == 3
    if not further or not has_three_gains or not _has_clear_winner(root):
        return None
    return Posed(
        f"Start a decision tree that predicts the column {solved.draft.target} from the other three, with ID3. "
        "Measure entropy with base 2 logarithms. At each node the tree asks about the feature with the highest "
        "information gain on that node’s rows, and gives each of its values a branch.",
        [solved.at(path) for path in [*((top, detail) for detail in range(1, 5)), (top,), (further,)]],
        follow_ups=1,
    )


def _scaffold(parts: Sequence[Part]) -> None:
    before = parts[0].copy_line(-1)
    for part in parts[1:4]:
        part.add_line("Gain", before - part.copy_line(-2))


ID3 = Exercise("id3", "The first questions of a tree", _draft, _pose, _scaffold)
