"""What is worth asking about the perceptron: a row's score, the new weights, and a new row's class."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.perceptron.draw import before_visit
from app.algorithms.perceptron.explain import output_rule, row_label
from app.algorithms.perceptron.model import Decision, Trained, WeightedSum
from app.algorithms.perceptron.settings import PerceptronSettings
from app.algorithms.perceptron.steps import Epoch, Visit
from app.algorithms.shared.asking import class_options, new_row_fact, rows_alone
from app.algorithms.shared.givens import build_weighted_sum
from app.algorithms.shared.narration import class_name
from app.arrays import Vector, ties_for_highest
from app.scene.arithmetic import term
from app.scene.numbers import coordinates, datum, number, subscript
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story

MOST_INPUTS = 4  # more are no longer worked by hand


def ask(moment: Moment[PerceptronSettings], story: Story, always_weights: bool = False) -> Question | None:
    """With `always_weights`, ask for the weights after every row, and not only after a mistake."""
    is_small = len(moment.problem.inputs) <= MOST_INPUTS
    match moment.lineage:
        case [Epoch() as epoch, Visit() as step]:
            return _visit(moment, story, epoch, step, is_small, always_weights)
        case [WeightedSum(positive=positive, score=score)] if is_small:
            return _new_score(moment, positive, score)
        case [Decision() as step]:
            return _class(moment, step)
    return None


def _weights_fact(weights: Vector) -> Fact:
    return Fact("Weights", f"{coordinates(weights, MOST_INPUTS + 1)}, bias first", key="weights")


def _bias_forgotten(score: float, weights: Vector) -> Slip:
    return Slip((score - weights[0],), "That leaves out the bias w₀, which is added whatever the inputs are.")


def _visit(
    moment: Moment[PerceptronSettings], story: Story, epoch: Epoch, step: Visit, is_small: bool, always_weights: bool
) -> Question:
    problem, name = moment.problem, row_label(moment.problem, step.row)
    point, where = problem.matrix[step.row], ", ".join(story.where[:-1])
    target = Fact("Target", number(step.target))
    given = (_weights_fact(step.before), Fact("Inputs", coordinates(point, MOST_INPUTS)), target)
    score = build_weighted_sum(step.before[0], step.before[1:], point)
    if not is_small:
        options = Option("They change", step.changes), Option("They stay", not step.changes)
        facts = Fact("Score", number(step.score)), target, output_rule(problem)
        hint = "They change only when the output is not the target."
        question = Question("mistake", f"{where}: what does {name} do to the weights?", hint, facts, options=options)
    elif not (step.changes or always_weights):
        hint = "Multiply each input by its weight, and add the bias."
        blanks, slip = (Blank("Score", step.score, score),), _bias_forgotten(step.score, step.before)
        question = Question("score", f"{where}: what is the score of {name}?", hint, given[:2], blanks, slips=(slip,))
    else:
        change = step.weights - step.before
        inputs = [1, *point]
        slips = (
            Slip(tuple(step.before - change), "That update has the wrong sign. The error is target − output."),
            Slip((step.before[0], *step.weights[1:]), "The bias moves too: its input is always 1."),
            Slip(tuple(step.before + change / problem.settings.learning_rate), "That leaves out the rate."),
            Slip(tuple(step.before), "Look again at the output: this row is a mistake, so the weights must move."),
        )
        question = Question(
            "update",
            f"{where}: what are the weights after {name}?",
            "Work out the score and the output. Then add rate × (target − output) × input to each weight.",
            (*given, output_rule(problem), Fact("Rate", datum(problem.settings.learning_rate))),
            tuple(
                Blank(f"w{subscript(j)}", float(step.weights[j]), term(step.before[j]) + term(change[0]) * x)
                for j, x in enumerate(inputs)
            ),
            slips=slips,
            compared=(score, term(0)),
        )
    return replace(question, figure=lambda: before_visit(moment, epoch, step))


def _new_score(moment: Moment[PerceptronSettings], positive: int, score: float) -> Question:
    trained = moment.steps[-1]
    assert isinstance(trained, Trained) and moment.query
    weights = next(ending.weights for ending in trained.endings if ending.positive == positive)
    whose = f" for {class_name(moment.problem, positive)}" * (len(trained.endings) > 1)
    return Question(
        "new score",
        f"With the final weights, what is the new row’s score{whose}?",
        "Multiply each input by its weight, and add the bias.",
        (_weights_fact(weights), Fact("Inputs", coordinates(moment.query.point, MOST_INPUTS), key="query")),
        (Blank("Score", score, build_weighted_sum(weights[0], weights[1:], moment.query.point)),),
        slips=(_bias_forgotten(score, weights),),
    )


def _class(moment: Moment[PerceptronSettings], step: Decision) -> Question:
    problem, scores = moment.problem, step.scores.tolist()
    right, hint = [step.winner], f"An output of 1 stands for {class_name(problem, problem.target.positive)}."
    given = [Fact("Score", number(scores[0])), output_rule(problem)]
    if len(scores) > 1:
        right, hint = np.flatnonzero(ties_for_highest(step.scores)).tolist(), "The highest score wins."
        shown = sorted(np.argsort(-step.scores, kind="stable")[:5].tolist())
        given = [Fact(class_name(problem, code), f"scores {number(scores[code])}", code) for code in shown]
    return Question(
        "class",
        "Which class does the new row get?",
        hint,
        (new_row_fact(moment), *given),
        options=class_options(problem, [step.winner, *right]),
        figure=lambda: rows_alone(moment),
        compared=tuple(map(term, sorted(scores)[-2:])),
    )
