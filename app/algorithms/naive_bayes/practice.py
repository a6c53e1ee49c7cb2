"""Practice with naive Bayes: from the counts to one new row's probability, sometimes with smoothing."""

from collections.abc import Sequence
from functools import reduce
from operator import mul

from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.naive_bayes import working
from app.algorithms.naive_bayes.model import classifier, weighing_of
from app.algorithms.naive_bayes.prediction import Normalise, Scores
from app.algorithms.naive_bayes.steps import Conditional, Counts
from app.tables.table import Cell
from app.words import listed

ROWS = 10
CLEAR_WIN = (0.56, 0.95)  # rounding cannot change the winner, and its probability is worth working out
STORIES: dict[str, dict[str, tuple[str, ...]]] = {
    "Spam": {"Sender": ("Known", "Unknown"), "Links": ("Few", "Many"), "Greeting": ("Personal", "General")},
    "Late": {"Weather": ("Dry", "Rain", "Snow"), "Transport": ("Bus", "Train"), "Start": ("Early", "Midday")},
    "Renews": {"Plan": ("Basic", "Plus", "Family"), "Visits": ("Rare", "Often"), "Pays": ("Monthly", "Yearly")},
    "Ripe": {"Skin": ("Green", "Dark"), "Feel": ("Firm", "Soft"), "Size": ("Small", "Large")},
}


def _draft(random: RandomState) -> Draft:
    target = list(STORIES)[random.randint(len(STORIES))]
    features, yeses = STORIES[target], int(random.choice([4, 6]))  # unequal, so that the priors matter
    columns = [random.permutation((values * ROWS)[:ROWS]).tolist() for values in features.values()]
    answers = random.permutation(["Yes"] * yeses + ["No"] * (ROWS - yeses)).tolist()
    rows: list[list[Cell]] = [list(row) for row in zip(*columns, answers, strict=True)]
    row: dict[str, Cell] = {name: values[random.randint(len(values))] for name, values in features.items()}
    settings = {"smoothing": int(random.rand() < 1 / 3)}
    return Draft([*features, target], rows, settings, list(features), target, row)


def _pose(solved: Solved) -> Posed | None:
    draft, (*_, last_factor, scores, normalise, _) = solved.draft, solved.predicted
    assert draft.row and isinstance(scores.step, Scores) and isinstance(normalise.step, Normalise)
    is_smoothed = draft.settings["smoothing"]
    has_zero = any(step.zeros() for step in solved.trace.steps if isinstance(step, Counts))
    if (has_zero and not is_smoothed) or not CLEAR_WIN[0] < normalise.step.probabilities.max() < CLEAR_WIN[1]:
        return None
    smoothing = "Use the plain counts, with no smoothing."
    if is_smoothed:
        smoothing = (
            "Smooth by adding 1 to the count of each of a feature’s values in each class, but not to the priors."
        )
    row = listed(f"{name} is {value}" for name, value in draft.row.items())
    prior, fractions = solved.at((2, 1)), [solved.at((3, 1)), solved.at((4, 2))]
    return Posed(
        f"Use naive Bayes to predict the column {draft.target} for a new row where {row}. "
        f"Each feature gives a class one factor, P(value | class). {smoothing}",
        [prior, *fractions, last_factor, scores, normalise],
    )


def _scaffold(parts: Sequence[Part]) -> None:
    prior, *fractions, product, winner, probability = parts
    problem, steps, query = product.moment.problem, product.moment.steps, product.moment.query
    assert query
    model, weighing = classifier(problem, steps), weighing_of(problem, steps, query)
    priors = prior.copy_line(0, prior.question.blanks[0].label), working.prior(model, weighing, 1)
    asked = {
        (step.feature, step.category, step.of_class): part.copy_line(0, part.question.blanks[0].label)
        for part in fractions
        if isinstance(step := part.moment.step, Conditional)
    }
    scores = []
    for code, (name, part) in enumerate(zip(problem.target.labels, (product, winner), strict=True)):
        factors = (
            asked.get((feature, int(query.point[feature]), code)) or working.factor(model, weighing, feature, code)
            for feature in weighing.used
        )
        likelihood = part.add_line(f"Factors of {name}", reduce(mul, factors))
        scores.append((name, likelihood * priors[code]))
    first, second = (winner.add_line(f"Score of {name}", score) for name, score in scores)
    probability.add_line(probability.question.blanks[0].label, first / (first + second))


ONE_PREDICTION = Exercise("naive-bayes", "A prediction by naive Bayes", _draft, _pose, _scaffold)
