"""What is worth asking about PCA: a centred value, an entry of C, the wider direction, its share, and a score."""

import numpy as np

from app.algorithms.pca.analysis import analysis_of
from app.algorithms.pca.draw import before_centring, before_entry, before_scoring, lines_through_cloud
from app.algorithms.pca.explain import Now, point_of
from app.algorithms.pca.steps import DEGREES_A_TURN, CentreRow, Direction, Entry, ProjectRow, Turn, centred_column, turn
from app.algorithms.pca.working import input_name, telling
from app.algorithms.shared.givens import build_weighted_sum, describe_products, worth_asking
from app.scene.arithmetic import ratio, term, total
from app.scene.numbers import number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story

MOST_ROWS, MOST_VARIANCES = 6, 4  # more are given added up
RIVAL_DEGREES, PLAINLY_WIDER = 60, 1.4


def ask(moment: Now, story: Story) -> Question | None:
    return worth_asking(_question(moment, story))


def _question(moment: Now, story: Story) -> Question | None:
    match moment.lineage:
        case [*_, CentreRow() as step]:
            return _centred(moment, step)
        case [_, Entry() as step] if step.value:
            return _entry(moment, step, story)
        case [Direction(component=0), Turn() as step] if len(moment.problem.numeric_inputs) == len(step.direction) == 2:
            return _wider(moment, step)
        # The last share is only what the others leave.
        case [Direction() as step] if 0 < step.share < 1 and step.component + 1 < len(step.direction):
            return _share(moment, step, story)
        case [*_, ProjectRow() as step]:
            return _score(moment, step, story)
    return None


def _who(moment: Now, row: int | None) -> str:
    return "the new row" if row is None else moment.problem.row_name(row)


def _centred(moment: Now, step: CentreRow) -> Question | None:
    problem, (index,) = moment.problem, telling(step.centred, 1)
    if not (centred := float(step.centred[index])):
        return None
    column = problem.inputs[index]
    value, mean = (column.centre + column.spread * each[index] for each in (point_of(moment, step.row), step.means))
    blank = Blank("Value", centred, (term(value) - mean) / column.spread)
    texts = map(number, (value, mean, column.spread))
    given = tuple(map(Fact, (input_name(problem, index), "Its mean", "Standard deviation"), texts))
    slips = [Slip((-centred,), "That has the wrong sign. The mean is taken from the value.")]
    hint, how = "Centring says how far the value lies above its column’s mean.", "centred"
    if is_scaled := column.spread != 1:
        slips.append(Slip((value - mean,), "That is centred, but not yet divided by the standard deviation."))
        hint, how = "Take off the mean, and divide by the standard deviation.", "standardised"
    return Question(
        "centring",
        f"What is the {how} {input_name(problem, index)} of {_who(moment, step.row)}?",
        hint,
        given if is_scaled else given[:2],
        (blank,),
        slips=tuple(slips),
        figure=lambda: before_centring(moment, step.row, index),
    )


def _entry(moment: Now, step: Entry, story: Story) -> Question:
    problem, rows = moment.problem, moment.problem.row_count
    names = {index: input_name(problem, index) for index in (step.second, step.first)}
    topic, terms = ("variance", "squares") if len(names) == 1 else ("covariance", "products")
    if rows <= MOST_ROWS:
        columns = [centred_column(problem, index) for index in names]
        blank = Blank(story.working[0].label, step.value, build_weighted_sum(0, columns[0], columns[-1]) / (rows - 1))
        given = [
            Fact(f"{name}, centred", "; ".join(map(number, column)))
            for name, column in zip(names.values(), columns, strict=True)
        ]
    else:
        blank = Blank(topic.capitalize(), step.value, ratio(step.total, rows - 1))
        given = [Fact("Centred values", f"their {terms} add up to {number(step.total)}"), Fact("Rows, n", f"{rows:,}")]
    return Question(
        topic,
        f"What is the {topic} of {' and '.join(names.values())}?",
        f"Add up the {terms} of the centred values, row by row. Divide by one less than the number of rows.",
        tuple(given),
        (blank,),
        slips=(
            Slip((step.total / rows,), f"That divides by n. Here a {topic} divides by n − 1."),
            Slip((step.total,), f"That is the sum of the {terms}. It has still to be divided."),
        ),
        figure=lambda: before_entry(moment, step),
    )


def _wider(moment: Now, step: Turn) -> Question | None:
    """Only at the best of the trial lines, since its answer shows the variance at every angle."""
    analysis = analysis_of(moment.problem)
    before, after, rival = (
        turn(analysis, 0, (step.degrees + by) % 180) for by in (-DEGREES_A_TURN, DEGREES_A_TURN, -RIVAL_DEGREES)
    )
    if not before.variance < step.variance >= max(after.variance, PLAINLY_WIDER * rival.variance):
        return None
    lines = {f"The line at {each.degrees}°": each for each in sorted((step, rival), key=lambda each: each.degrees)}
    return Question(
        "direction",
        "Along which line do the rows have more variance?",
        "Imagine each row dropped straight onto the line. On which would they land further apart?",
        (Fact("Both lines", f"go through the mean, with angles from the {input_name(moment.problem, 0)} axis"),),
        options=tuple(Option(name, each is step) for name, each in lines.items()),
        figure=lambda: lines_through_cloud(moment, lines),
        subject="direction",
    )


def _share(moment: Now, step: Direction, story: Story) -> Question:
    variances, index = analysis_of(moment.problem).variances, step.component
    given = [
        Fact(f"Component {each + 1}", f"variance {number(value)}")
        for each, value in enumerate(variances[:MOST_VARIANCES].tolist())
    ]
    others = float(np.delete(variances, index).sum())
    total_variance = total(variances if len(variances) <= MOST_VARIANCES else [step.variance, others])
    if len(variances) > MOST_VARIANCES:
        given = [Fact("Its variance", number(step.variance)), Fact("All the others’", f"add up to {number(others)}")]
    return Question(
        "share of variance",
        f"What share of the variance does component {index + 1} hold?",
        "Divide its variance by the total of all the components’ variances.",
        tuple(given),
        (Blank(story.working[0].label, step.share, term(step.variance) / total_variance),),
        slips=(
            Slip((step.variance / others,), "That divides by the others alone. The total includes this component."),
        ),
    )


def _score(moment: Now, step: ProjectRow, story: Story) -> Question:
    problem, point = moment.problem, point_of(moment, step.row)
    means, loadings = analysis_of(problem).means, analysis_of(problem).directions[0]
    given, expression = describe_products(
        lambda index: input_name(problem, index), ("centred", "loading"), point - means, loadings
    )
    return Question(
        "score",
        f"What is the score of {_who(moment, step.row)} on component 1?",
        "Multiply each centred value by its column’s loading, and add up.",
        given,
        (Blank("Score", story.working[0].value, expression),),
        slips=(Slip((float(point @ loadings),), "That uses the values as they are. Take the means off first."),),
        figure=lambda: before_scoring(moment, step.row),
        discloses=("direction",),
    )
