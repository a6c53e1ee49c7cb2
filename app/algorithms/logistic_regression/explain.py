"""Each step of logistic regression in words and working."""

import math

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.logistic_regression.cross_entropy import CrossEntropy, Logistic
from app.algorithms.logistic_regression.model import Odds, Score, Squash, Trained, Verdict, is_binary, weight_names
from app.algorithms.logistic_regression.settings import LogisticSettings
from app.algorithms.shared.descent_scenes import (
    ERRORS,
    MOVE,
    Wording,
    begin_story,
    crumbs,
    update_of,
    update_story,
    weight_story,
)
from app.algorithms.shared.narration import (
    cautions,
    class_name,
    describe_highest,
    input_legend,
    new_row_fact,
    rows_right,
    shared_story,
    weighted_sum,
)
from app.arrays import Vector
from app.modelling.activations import sigmoid
from app.modelling.descent import Begin, Epoch, MoveWeight, Update
from app.modelling.linear import RowError
from app.scene.arithmetic import Exp, Expression, Ln, Sigma, Words, long_mean, long_total, ratio, term
from app.scene.marks import class_key, row_key
from app.scene.numbers import OpenProbability, coordinates, datum, number
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, shortened

# Watfa's lecture gives these weights for height, but the probability that it prints at 150 cm belongs to others.
LECTURE_WEIGHTS, LECTURE_HEIGHT, WEIGHTS_BEHIND_ITS_FIGURE = [-120, 0.5], 150, (-100, 0.6)
MOST_CLASS_LINES = 3


def wording(problem: Logistic) -> Wording:
    return Wording(
        "cross-entropy",
        weight_names(problem),
        problem.scaled,
        "p" if is_binary(problem) and len(problem.inputs) == 1 else "w",
    )


def explain(moment: Moment[LogisticSettings]) -> Story:
    problem = moment.problem
    match moment.step:
        case Begin() as step:
            return begin_story(step, wording(problem), _loss_line(step))
        case Update() as step:
            return update_story(moment, step, wording(problem))
        case MoveWeight() as step:
            return weight_story(moment, step, wording(problem), lambda rows: ratio(1, rows))
        case RowError() as step:
            return _row(moment, step)
        case Trained() as step:
            return _trained(moment, step)
        case Score() | Squash() | Verdict() as step:
            return _predict(moment, step)
    what = class_name(problem, problem.target.positive) if is_binary(problem) else "each class"
    return shared_story(moment, f"Logistic regression will learn to give every row a probability of {what}.")


def _loss_line(step: Begin) -> Line:
    objective = step.descent.objective
    assert isinstance(objective, CrossEntropy)
    surprises = objective.judged(step.weights)[0]
    mean = long_mean(surprises)
    if penalty := float(objective.penalties @ step.weights**2) / 2:
        mean += penalty
    return Line("Loss", mean, step.loss, chosen=True)


def _probability_lines(
    problem: Logistic, step: RowError | Squash | Verdict, units: list[int], chosen: int | None = None
) -> list[Line]:
    def line(code: int, expression: Expression, unit: int) -> Line:
        label = f"P({shortened(problem.target.labels[code], 12)})"
        probability = OpenProbability(step.predictions[unit])
        return Line(label, expression, probability, tone=code, key=class_key(code), chosen=unit == chosen)

    if is_binary(problem):
        return [line(problem.target.positive, term(1) / (term(1) + Exp(term(min(-step.scores[0], 700)))), 0)]
    # Taking the same amount from every score changes no share, and keeps the powers from overflowing.
    scores = step.scores - (step.scores.max() if np.abs(step.scores).max() > 30 else 0)
    whole = float(np.exp(scores).sum())
    summed = Line("Sum", long_total(np.exp(scores), lambda unit: Exp(term(scores[unit])), 3), whole)
    return [summed, *(line(unit, Exp(term(scores[unit])) / whole, unit) for unit in units)]


def _probability_rule(problem: Logistic) -> Formula:
    if is_binary(problem):
        return Formula("sigmoid", term(1) / (term(1) + Exp(-Words("score"))))
    return Formula("softmax", Exp(Words("score")) / Sigma(Exp(Words("score"))), "the sum runs over the classes")


def _row(moment: Moment[LogisticSettings], step: RowError) -> Story:
    problem, update, name = moment.problem, update_of(moment), moment.problem.row_name(step.row)
    assert update
    odds, own = Odds(problem, update.before), int(problem.target.codes[step.row])
    unit, point = 0 if is_binary(problem) else own, problem.matrix[step.row]
    chance, target = (
        OpenProbability(odds.probabilities(point[None])[0, own]),
        int(not is_binary(problem) or own == problem.target.positive),
    )
    working = [
        Line("Score", weighted_sum(odds.sets[unit], point), step.scores[unit], key=row_key(step.row)),
        *_probability_lines(problem, step, [unit]),
        Line("Error", term(step.predictions[unit]) - target, step.errors[unit], chosen=True),
    ]
    if chance > 1e-300:
        working.append(Line("Its loss", -Ln(term(chance)), -math.log(chance) + 0.0))
    headline = f"{name} is {class_name(problem, own)}, and the model gives that {number(chance)}"
    why = "The smaller that probability, the larger its loss. Its error, times each input, is its part in the gradient."
    return Story((*crumbs(moment), name), headline, why, ERRORS, working=tuple(working))


def _trained(moment: Moment[LogisticSettings], step: Trained) -> Story:
    problem, reason, settings = moment.problem, step.stopped.reason, moment.problem.settings
    count = sum(isinstance(each, Epoch) for each in moment.steps)
    taken, offer = counted(count, "iteration" if settings.method == "newton" else "epoch"), None
    headline = f"The best weights are found after {taken}"
    if reason == "separated":
        headline = f"{CrossEntropy(problem).describe_separation(step.weights)}, so the search stops"
        offer = Offer("Hold the weights with a penalty", {"l2": 0.01})
    elif reason == "diverged":
        headline, offer = "The search diverged", Offer("Let the data choose the rate", {"learning_rate": None})
    elif reason == "limit":
        headline = f"Did not converge in {taken}" if count else "The weights are untrained"
        if count and settings.method != "newton":
            offer = Offer("Try Newton’s method", {"method": "newton", "max_epochs": None})
    odds = Odds(problem, step.weights)
    units = " in the data’s units" * problem.scaled
    facts = [
        Fact(
            "Weights" if is_binary(problem) else class_name(problem, code),
            coordinates(problem.weights_in_data_units(weights)) + units,
            None if is_binary(problem) else code,
        )
        for code, weights in enumerate(odds.sets[:MOST_CLASS_LINES])
    ]
    if len(odds.sets) > MOST_CLASS_LINES:
        facts.append(Fact("…", f"and {len(odds.sets) - MOST_CLASS_LINES} more"))
    facts.append(Fact("Cross-entropy", number(step.loss)))
    working = (rows_right(problem, odds.predict(problem.matrix)),)
    return Story(("Done",), headline, step.stopped.text, MOVE, tuple(facts), working=working, offer=offer)


def _beside_the_lecture(problem: Logistic, point: Vector) -> tuple[Fact, ...]:
    if problem.settings.weights != LECTURE_WEIGHTS or point.tolist() != [LECTURE_HEIGHT]:
        return ()
    intercept, slope = WEIGHTS_BEHIND_ITS_FIGURE
    printed = float(sigmoid(np.array(intercept + slope * LECTURE_HEIGHT)))
    belongs = f"which belongs to the weights {datum(intercept)} and {datum(slope)}. The method is just the same."
    return (Fact("Watfa’s lecture", f"the slide shows {number(printed)}, {belongs}"),)


def _predict(moment: Moment[LogisticSettings], step: Score | Squash | Verdict) -> Story:
    problem, trained, query = moment.problem, moment.steps[-1], moment.query
    assert query and isinstance(trained, Trained)
    sets, binary = Odds(problem, trained.weights).sets, is_binary(problem)
    units = sorted(np.argsort(-step.scores, kind="stable")[: MOST_CLASS_LINES if len(query.point) <= 2 else 2].tolist())
    if isinstance(step, Score):
        working = tuple(
            Line(
                "Score" if binary else class_name(problem, unit),
                weighted_sum(sets[unit], query.point),
                step.scores[unit],
                tone=None if binary else unit,
            )
            for unit in units
        )
        headline = f"Its score is {number(step.scores[0])}" if binary else "It gets a score for each class"
        why = "Each input is multiplied by its weight, and the intercept is added."
        facts = (
            new_row_fact(query.point),
            Fact("Inputs", input_legend(problem)),
        )
        return Story(("Predict", "Score"), headline, why, facts=facts, working=working)
    best = int(step.scores.argmax())
    working = tuple(_probability_lines(problem, step, units if isinstance(step, Squash) else [best], best))
    likeliest = class_name(problem, problem.target.positive if binary else best)
    chance, lecture = (
        f"probability of {likeliest} is {number(OpenProbability(step.predictions[best]))}",
        _beside_the_lecture(problem, query.point),
    )
    if isinstance(step, Squash):
        why = (
            "The sigmoid squeezes any score to between 0 and 1."
            if binary
            else "Softmax turns the scores into shares that add up to 1."
        )
        return Story(
            ("Predict", "Probability"), f"The {chance}", why, None, lecture, _probability_rule(problem), working
        )
    why = f"The {chance}, {describe_highest(step.predictions)}."
    if binary:
        side = "reaches" if step.winner == problem.target.positive else "is under"
        why = f"The {chance}, which {side} the threshold of {datum(problem.settings.threshold)}."
    headline = f"{shortened(problem.target.name)}: {shortened(problem.target.labels[step.winner])}"
    return Story(("Predict", "Answer"), headline, why + cautions(moment), facts=lecture, working=working)
