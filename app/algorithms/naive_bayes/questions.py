"""What is worth asking while naive Bayes trains: a prior, a fraction, and a bell curve's mean and variance."""

import math

from app.algorithms.entry import Moment
from app.algorithms.naive_bayes.figures import curves, table
from app.algorithms.naive_bayes.prediction_questions import ask_predicting, fraction_question
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import (
    Bayes,
    Bells,
    Conditional,
    Counts,
    Mean,
    Prior,
    Priors,
    Variance,
    class_values,
)
from app.algorithms.naive_bayes.working import feature_name, rows_of
from app.algorithms.shared.narration import class_name
from app.scene.arithmetic import Square, term, total
from app.scene.numbers import datum, number
from app.scene.question import Blank, Question, Slip
from app.scene.story import Fact, Story
from app.words import listed

MOST_VALUES = 6  # with more, their sum is given
MIN_DEVIATION = 0.01  # relative to the mean


def ask(moment: Moment[NaiveBayesSettings], story: Story) -> Question | None:
    """The features take the classes in turn, so that no two questions are nearly the same."""
    problem, classes = moment.problem, len(moment.problem.target.classes)
    match moment.lineage:
        case _ if moment.query:
            return ask_predicting(moment, story)
        case [Priors(), Prior(of_class=0) as step]:
            return _prior(problem, story, step)
        case [Counts() as counts, Conditional(category=0) as step] if step.of_class == step.feature % classes:
            return fraction_question(problem, counts, step, problem.settings.added, story.working[0])
        case [Bells() as bells, Mean() | Variance() as step] if step.of_class == step.feature % classes:
            # Where the values hardly differ, as with timestamps, any of them would pass for the mean.
            varies = math.sqrt(bells.variances[step.of_class]) > MIN_DEVIATION * abs(step.mean)
            return _bell(problem, story, bells, step) if varies else None
    return None


def _prior(problem: Bayes, story: Story, step: Prior) -> Question:
    name, others = class_name(problem, step.of_class), step.rows - step.count
    slips = (
        Slip((step.count / others,), "That divides by the other rows. A prior is a share of all the rows."),
        Slip((1 / len(problem.target.classes),), "The classes are not equally common here: count their rows."),
    )
    return Question(
        "prior",
        f"Before any clue: what is the prior of {name}?",
        "If you picked a row blindly, how likely would it be to have this class?",
        (Fact("Rows", f"{step.count:,} with {name}, {others:,} without"),),
        (Blank.of(story.working[0], f"P({name})"),),
        slips=slips,
        figure=lambda: table(problem, "The training rows"),
    )


def _bell(problem: Bayes, story: Story, bells: Bells, step: Mean | Variance) -> Question:
    name, whose = feature_name(problem, step.feature), class_name(problem, step.of_class)
    values = class_values(problem, step.feature, step.of_class).tolist()
    count, is_short = len(values), len(values) <= MOST_VALUES
    given = [Fact(rows_of(whose), listed(map(datum, values)) if is_short else f"{count:,}", step.of_class)]
    if isinstance(step, Mean):
        hint, line = "The curve peaks at the average of this class’s own rows.", story.working[0]
        given += [Fact("Their values", f"add up to {number(step.total)}")] * (not is_short)
        expression = total(values if is_short else [step.total]) / count
        slips = [Slip((step.total / problem.row_count,), "That divides by all the rows. Count only this class’s.")]
    else:
        hint, line = "Square each value’s distance from the mean, add these up, and divide.", story.working[1]
        divisor = problem.settings.divisor(count)
        used, other, wrong = ("n − 1", "n", count) if divisor < count else ("n", "n − 1", count - 1)
        squares = Fact("Squared distances from the mean", f"add up to {number(step.total)}")
        given += [Fact("Mean", number(step.mean)) if is_short else squares, Fact("Divide by", used)]
        expression = total([Square(term(x) - step.mean) for x in values] if is_short else [step.total]) / divisor
        slips = [
            Slip((step.total / wrong,), f"That divides by {other}. Here the variance divides by {used}."),
            Slip((math.sqrt(step.variance),), "That is the standard deviation. The variance is its square."),
        ]
    return Question(
        step.kind,
        f"Fitting a bell curve: what is the {step.kind} of {name} for {whose}?",
        hint,
        tuple(given),
        (Blank(line.label, line.value, expression),),
        slips=tuple(slips),
        figure=lambda: curves(problem, bells, 0, step.of_class),
    )
