"""Practice with the measures of a confusion matrix."""

from collections.abc import Sequence
from itertools import pairwise

from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.evaluation.steps import Accuracy, Share
from app.scene.story import Sheet
from app.tables.table import Cell

SUBJECTS = (
    ("A spam filter", "emails", "Spam", "Wanted"),
    ("A screening test", "patients", "Ill", "Healthy"),
    ("A fraud detector", "payments", "Fraud", "Honest"),
    ("A quality check", "parts", "Faulty", "Sound"),
)


def _draft(random: RandomState) -> Draft:
    """A model with fixed weights says yes to a signal of 1, so the rows can be made to order."""
    *_, positive, negative = SUBJECTS[random.randint(len(SUBJECTS))]
    total = int(random.choice([40, 50, 80, 100, 200]))
    hits, misses, alarms = (random.randint(low, total // part) for low, part in ((6, 3), (2, 6), (2, 6)))
    cells = (
        (1, positive, hits),
        (0, positive, misses),
        (1, negative, alarms),
        (0, negative, total - hits - misses - alarms),
    )
    rows: list[list[Cell]] = [[signal, label] for signal, label, count in cells for _ in range(count)]
    return Draft(
        ["Signal", "Class"], rows, {"weights": [-5, 10], "max_epochs": 0, "positive": positive}, ["Signal"], "Class"
    )


def _pose(solved: Solved) -> Posed | None:
    moments = [each for each in solved.evaluated() if isinstance(each.step, Accuracy | Share)]
    first = moments[0].step
    assert isinstance(first, Accuracy)
    values = sorted([first.accuracy, *(each.step.value or 0 for each in moments if isinstance(each.step, Share))])
    if min(higher - lower for lower, higher in pairwise(values)) < 0.02:
        return None  # the wrong measure would pass for the right one
    labels, counts = first.exam.rows.target.labels, first.exam.confusion.tolist()
    tool, things, *_ = next(subject for subject in SUBJECTS if subject[2] == labels[0])
    rows = [[f"Really {label}", *map(str, line)] for label, line in zip(labels, counts, strict=True)]
    sheet = Sheet("The confusion matrix", ("", *(f"Called {label}" for label in labels)), rows)
    return Posed(f"{tool} was tried on {first.exam.count} {things}.", moments, (sheet,))


def _scaffold(parts: Sequence[Part]) -> None:
    parts[0].copy_line(0, "Accuracy")
    for part in parts[1:]:
        part.copy_line(0)


CONFUSION_MATRIX = Exercise("confusion-matrix", "The measures of a confusion matrix", _draft, _pose, _scaffold)
