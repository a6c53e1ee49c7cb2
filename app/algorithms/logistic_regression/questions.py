"""What is worth asking about logistic regression: a score, its probability, a loss, a weight, and the class."""

import math
from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.logistic_regression.cross_entropy import Logistic
from app.algorithms.logistic_regression.draw import draw
from app.algorithms.logistic_regression.explain import wording
from app.algorithms.logistic_regression.model import Odds, Score, Squash, Trained, Verdict, is_binary
from app.algorithms.logistic_regression.settings import LogisticSettings
from app.algorithms.shared.asking import class_options, new_row_fact, rows_alone
from app.algorithms.shared.cells import table_of
from app.algorithms.shared.descent_questions import epoch_number, weight_question, where_in_descent
from app.algorithms.shared.descent_scenes import update_of
from app.algorithms.shared.givens import SumToDo, build_softmax, in_brackets
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.plots import View
from app.arrays import Vector
from app.modelling.descent import MoveWeight
from app.modelling.linear import RowError
from app.scene.arithmetic import Exp, Expression, Ln, term
from app.scene.figures.plane import Plane
from app.scene.layout import Layout
from app.scene.numbers import datum, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Line, Story
from app.words import shortened

Now = Moment[LogisticSettings]
ALMOST_SURE = 0.995  # beyond which a probability rounds to 0 or 1
MOST_SCORES = 4  # that are put through softmax by hand
SIGMOID = "The sigmoid of a score is 1 / (1 + e to the power of minus the score)."


def ask(moment: Now, story: Story) -> Question | None:
    problem, update, trained = moment.problem, update_of(moment), moment.steps[-1]
    assert isinstance(trained, Trained)
    match moment.step:
        case MoveWeight() as step:
            return weight_question(moment, story, step, wording(problem), draw)
        case RowError() as step if update and update.before.any():  # zero weights make every row alike
            return _row(moment, story, update.before, step)
        case Score(scores=scores) if moment.query:
            unit = int(scores.argmax())
            question = _score(problem, "the new row", trained.weights, moment.query.point, scores, unit)
        case Squash() as step:
            question = _probability(problem, "the new row", story, step, int(step.scores.argmax()))
        case Verdict() as step if is_binary(problem):  # with more classes, the step before has named the likeliest
            question = _class(problem, step)
        case _:
            return None
    if not question:
        return None
    given = (new_row_fact(moment), *question.given)
    prompt = question.prompt[0].upper() + question.prompt[1:]
    return replace(question, prompt=prompt, given=given, figure=lambda: rows_alone(moment))


def _row_alone(moment: Now, row: int) -> Layout:
    plane = rows_alone(moment)
    if not isinstance(plane, Plane):
        return table_of(moment.problem, lambda each: each == row, row)
    view, codes = View(moment), moment.problem.target.codes
    return replace(plane, layers=[view.points(codes, unnamed=row), view.spotlight(row, int(codes[row]))])


def _row(moment: Now, story: Story, weights: Vector, step: RowError) -> Question | None:
    """Rows take turns at the three stages. One that the model is sure of is only worth scoring."""
    problem, name = moment.problem, shortened(moment.problem.row_name(step.row))
    own = int(problem.target.codes[step.row])
    unit = 0 if is_binary(problem) else own
    stage = (step.row + epoch_number(moment) + 1) % 3 * (1 - ALMOST_SURE < step.predictions[unit] < ALMOST_SURE)
    if stage == 0:
        question = _score(problem, name, weights, problem.matrix[step.row], step.scores, unit)
    elif stage == 1:
        question = _probability(problem, name, story, step, unit)
    else:
        question = _loss(problem, name, story.working[-1], own, float(step.predictions[unit]))
    where = where_in_descent(moment)
    return question and replace(
        question, prompt=f"{where}: {question.prompt}", figure=lambda: _row_alone(moment, step.row)
    )


def _class_of(problem: Logistic, unit: int) -> int:
    return problem.target.positive if is_binary(problem) else unit


def _score(problem: Logistic, name: str, weights: Vector, point: Vector, scores: Vector, unit: int) -> Question | None:
    work = SumToDo(Odds(problem, weights).sets[unit], point, problem.scaled)
    if work.shows(scores[unit]):
        return None
    line = Line("Score", work.expression, scores[unit])
    whose = "" if is_binary(problem) else f" for {class_name(problem, unit)}"
    return Question(
        "score",
        f"what is the score of {name}{whose}?",
        "Multiply each input by its weight, and add the intercept.",
        work.facts(),
        (Blank.of(line),),
        slips=(Slip((line.value - work.start,), work.start_forgotten),),
    )


def _probability(problem: Logistic, name: str, story: Story, step: RowError | Squash, unit: int) -> Question:
    code, score, chance = _class_of(problem, unit), float(step.scores[unit]), float(step.predictions[unit])
    line = next(line for line in story.working if line.tone == code)
    hint, given, expression = SIGMOID, [Fact("Score", number(score))], line.expression
    slips = [Slip((1 - chance,), "That is the other class’s probability. The power of e is minus the score.")]
    if not is_binary(problem):
        hint = "Raise e to each score. The probability is this class’s share of their sum."
        given, expression = _describe_softmax(step, unit)
        alone = (1 + math.tanh(score / 2)) / 2
        slips = [Slip((alone,), "That is the sigmoid, which is for two classes. With more, use softmax.")]
    prompt = f"what probability of {class_name(problem, code)} does {name} get?"
    if 1 - ALMOST_SURE < chance < ALMOST_SURE:
        return Question(
            "probability", prompt, hint, tuple(given), (Blank(line.label, line.value, expression),), slips=tuple(slips)
        )
    options = Option("Almost 0", chance < 0.5), Option("About a half", False), Option("Almost 1", chance > 0.5)
    return Question("probability", prompt, hint, tuple(given), options=options, subject=f"probability of {name}")


def _describe_softmax(step: RowError | Squash, unit: int) -> tuple[list[Fact], Expression]:
    """Return the givens, and the probability in terms of them.

    With many classes or large scores, the other classes' part of the sum is given.
    """
    if len(step.scores) <= MOST_SCORES and np.abs(step.scores).max() < 10:
        others = np.delete(step.scores, unit)
        given = [Fact("Its score", number(step.scores[unit])), Fact("Other scores", in_brackets(others))]
        return given, build_softmax(step.scores[unit], (Exp(term(other)) for other in others))
    lowered = step.scores - step.scores.max()
    remainder = float(np.exp(np.delete(lowered, unit)).sum())
    given = [
        Fact("Its score", f"{number(lowered[unit])}, once the highest is taken from them all"),
        Fact("Other classes", f"e to their scores adds up to {number(remainder)}"),
    ]
    return given, build_softmax(lowered[unit], [remainder])


def _loss(problem: Logistic, name: str, line: Line, own: int, chance: float) -> Question:
    scored = _class_of(problem, own)
    return Question(
        "loss",
        f"what is the loss of {name}?",
        "It is −ln of the probability that the model gives to the row’s own class.",
        (
            Fact("Its class", class_name(problem, own), own),
            Fact("The model", f"gives {class_name(problem, scored)} a probability of {number(chance)}"),
        ),
        (Blank("Loss", line.value, -Ln(term(chance) if scored == own else term(1) - chance)),),
        slips=(
            Slip((line.value / math.log(10),), "That uses the logarithm to base 10. Use ln, the natural one."),
            Slip((line.value / math.log(2),), "That uses the logarithm to base 2. Use ln, the natural one."),
            Slip((-math.log(-math.expm1(-line.value)),), "That uses the probability of not being in its own class."),
        ),
    )


def _class(problem: Logistic, step: Verdict) -> Question:
    positive, threshold, chance = problem.target.positive, problem.settings.threshold, float(step.predictions[0])
    reaches, name = step.winner == positive, class_name(problem, positive)
    slip = f"That is the likelier class, but the threshold is {datum(threshold)}, not a half."
    return Question(
        "class",
        "which class does the new row get?",
        f"A probability that reaches the threshold counts as {name}.",
        (Fact(f"P({name})", number(chance)), Fact("Threshold", datum(threshold))),
        options=class_options(problem, [step.winner], {1 - step.winner: slip * ((chance >= 0.5) != reaches)}),
        compared=(term(chance), term(threshold)),
        discloses=("probability of the new row",),
    )
