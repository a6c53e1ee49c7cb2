"""Practice with logistic regression: from given weights to a class."""

from collections.abc import Sequence

from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.logistic_regression.model import Verdict
from app.algorithms.shared.givens import build_sigmoid
from app.scene.numbers import datum, same
from app.scene.story import Sheet
from app.tables.table import Cell

SUBJECTS = (  # the first feature speaks for the first class, and the second against it
    ("whether a student passes", "Hours revised", "Lectures missed", "Pass", "Fail"),
    ("whether an email is spam", "Links", "Earlier replies", "Spam", "Wanted"),
    ("whether a customer buys", "Visits", "Days to deliver", "Buys", "Leaves"),
)


def _draft(random: RandomState) -> Draft:
    """Nothing is trained, so the rows are only there to name the columns and classes."""
    _, first, second, positive, negative = SUBJECTS[random.randint(len(SUBJECTS))]
    rows: list[list[Cell]] = [[8, 0, positive], [5, 2, positive], [3, 4, negative], [0, 6, negative]]
    weights = [int(random.choice([-3, -2, -1, 1])), random.randint(3, 10) / 10, -random.randint(2, 9) / 10]
    threshold = float(random.choice([0.3, 0.4, 0.5, 0.6, 0.7, 0.8]))
    settings = {"weights": weights, "max_epochs": 0, "positive": positive, "threshold": threshold}
    row: dict[str, Cell] = {first: random.randint(2, 9), second: random.randint(1, 5)}
    return Draft([first, second, "Class"], rows, settings, [first, second], "Class", row)


def _pose(solved: Solved) -> Posed | None:
    verdict, settings, row = solved.predicted[-1].step, solved.draft.settings, solved.draft.row
    assert isinstance(verdict, Verdict) and row
    if not 0.15 < abs(verdict.scores[0]) < 2.5 or abs(verdict.predictions[0] - settings["threshold"]) < 0.03:
        return None
    if same(verdict.scores[0], settings["weights"][0]):
        return None  # the features cancel out
    what, *_, positive, negative = next(subject for subject in SUBJECTS if subject[3] == settings["positive"])
    intercept, *weights = map(datum, settings["weights"])
    cells = [[name, weight, str(value)] for (name, value), weight in zip(row.items(), weights, strict=True)]
    return Posed(
        f"A logistic regression predicts {what}. Its intercept is {intercept}, and the sigmoid of its score is the "
        f"probability of {positive}. It answers {positive} if that is at least {datum(settings['threshold'])}, and "
        f"otherwise {negative}.",
        solved.predicted[1:],
        (Sheet("", ("Feature", "Weight", "The new row"), cells),),
    )


def _scaffold(parts: Sequence[Part]) -> None:
    score, probability, _ = parts
    probability.add_line(probability.question.blanks[0].label, build_sigmoid(score.copy_line(0)))


LOGISTIC_PREDICTION = Exercise("logistic-prediction", "A prediction by logistic regression", _draft, _pose, _scaffold)
