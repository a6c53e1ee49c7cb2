"""A whole run of logistic regression at a glance: its timeline, and its working as tables."""

from app.algorithms.entry import Steps
from app.algorithms.logistic_regression.cross_entropy import CrossEntropy, Logistic
from app.algorithms.logistic_regression.explain import wording
from app.algorithms.logistic_regression.model import Odds, Trained
from app.algorithms.shared.descent_scenes import descent_sheet, descent_timeline
from app.algorithms.shared.sheets import MOST_ROWS, cut_short
from app.scene.numbers import OpenProbability, coordinates, number
from app.scene.story import Sheet
from app.scene.timeline import Timeline


def timeline(problem: Logistic, steps: Steps) -> Timeline:
    return descent_timeline(steps, wording(problem))


def sheets(problem: Logistic, steps: Steps) -> list[Sheet]:
    trained, target = steps[-1], problem.target
    assert isinstance(trained, Trained)
    odds, shown = Odds(problem, trained.weights), problem.matrix[:MOST_ROWS]
    scores, chances, answers = odds.scores(problem.matrix), odds.probabilities(shown), odds.predict(shown)
    surprises = CrossEntropy(problem).judged(trained.weights)[0]
    rows = [
        [
            problem.row_name(row),
            coordinates(scores[row]) if scores.shape[1] > 1 else number(scores[row, 0]),
            target.labels[code],
            number(OpenProbability(chances[row, code])),
            number(surprises[row]),
            target.labels[answers[row]],
        ]
        for row, code in enumerate(target.codes[:MOST_ROWS])
    ]
    header = ("Row", "Score", target.name, "Its probability", "−ln of that", "Answer")
    wrong = frozenset((row, 5) for row, answer in enumerate(answers) if answer != target.codes[row])
    note = "Wrong answers are marked." + cut_short(len(rows), problem.row_count, "rows")
    return [
        descent_sheet(steps, wording(problem)),
        Sheet("The rows, with the final weights", header, rows, wrong, note),
    ]
