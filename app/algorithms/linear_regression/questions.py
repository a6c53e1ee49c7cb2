"""What is worth asking about linear regression: the formula's numbers, a row's miss, R² and a prediction."""

from app.algorithms.entry import Moment
from app.algorithms.linear_regression.draw import draw
from app.algorithms.linear_regression.explain import wording
from app.algorithms.linear_regression.explain_formula import SUM_NAMES
from app.algorithms.linear_regression.least_squares import centred
from app.algorithms.linear_regression.model import Estimate, Fitted
from app.algorithms.linear_regression.settings import LinearSettings
from app.algorithms.linear_regression.steps import AddRow, Errors, Intercept, Residual, Slopes, Sums, sum_columns
from app.algorithms.linear_regression.terms import design, design_of
from app.algorithms.shared.asking import new_row_fact, rows_alone
from app.algorithms.shared.descent_questions import weight_question, where_in_descent
from app.algorithms.shared.descent_scenes import update_of
from app.algorithms.shared.givens import MOST_INPUTS, SumToDo, in_brackets
from app.arrays import Vector
from app.modelling.descent import MoveWeight
from app.modelling.linear import RowError
from app.scene.arithmetic import Square, term, total
from app.scene.layout import main_figure
from app.scene.numbers import datum, number
from app.scene.question import Blank, Question, Slip
from app.scene.story import Fact, Line, Story
from app.words import shortened

Now = Moment[LinearSettings]
FEW_ROWS = 4  # for which whole sums are asked, rather than their terms
MOST_RESIDUALS = 4  # more would crowd out the rest
PREDICT = "Multiply each input by its weight, and add the intercept."
SQUARED_SUM = "Σx² squares each x and then adds. (Σx)² adds first and then squares."


def ask(moment: Now, story: Story) -> Question | None:
    is_short, update = moment.problem.row_count <= FEW_ROWS, update_of(moment)
    match moment.lineage:
        case [Sums(), AddRow() as step] if not is_short:
            return _terms(moment, story, step)
        case [Sums() as step] if is_short:
            return _sums(moment, story, step)
        case [Slopes()] if isinstance(sums := moment.steps[1], Sums):
            return _slope(moment, story, sums)
        case [Intercept() as step]:
            return _intercept(moment, step)
        case [Errors(weights=weights), Residual() as step] if step.residual and step.row < MOST_RESIDUALS:
            return _residual(moment, weights, step)
        case [*_, RowError() as step] if update and update.before.any():
            return _error(moment, update.before, step)
        case [*_, MoveWeight() as step]:
            return weight_question(moment, story, step, wording(moment.problem), draw)
        case [Fitted(r_squared=float())]:
            return _r_squared(moment, story)
        case [Estimate(value=float(value))]:
            return _prediction(moment, value)
    return None


def _terms(moment: Now, story: Story, step: AddRow) -> Question:
    x, y, product, _ = step.values.tolist()
    return Question(
        "terms",
        f"What does {shortened(moment.problem.row_name(step.row))} add to Σxy and to Σx²?",
        "Each row adds its own x times its own y to the first, and its x times itself to the second.",
        (Fact("Its x", number(x)), Fact("Its y", number(y))),
        tuple(map(Blank.of, story.working)),
        slips=(Slip((product, 2 * x), "That doubles x. Its square is x × x."),),
        figure=lambda: main_figure(draw(moment)),
    )


def _sums(moment: Now, story: Story, step: Sums) -> Question:
    sx, sy, sxy, sxx = step.sums.tolist()
    xs, ys = sum_columns(moment.problem)[1].T[:2]
    return Question(
        "sums",
        "What are the four sums that the formula needs?",
        "Write xy and x² beside each row, and then add up each column.",
        (Fact("x", in_brackets(xs, datum)), Fact("y", in_brackets(ys, datum))),
        tuple(map(Blank.of, story.working)),
        slips=(
            Slip((sx, sy, sxy, sx * sx), SQUARED_SUM),
            Slip((sx, sy, sx * sy, sxx), "That is Σx × Σy. For Σxy, multiply within each row first."),
        ),
    )


def _slope(moment: Now, story: Story, sums: Sums) -> Question:
    n, (sx, sy, sxy, sxx), slope = moment.problem.row_count, sums.sums.tolist(), story.working[-1]
    top, bottom = term(n) * sxy - term(sx) * sy, term(n) * sxx - Square(term(sx))
    slips = (
        (top.evaluate(), (n - 1) * sxx, f"That takes Σx² for (Σx)². {SQUARED_SUM}"),
        (sxy - sx * sy, sxx - sx * sx, "That leaves out n, which multiplies Σxy and Σx²."),
        (bottom.evaluate(), top.evaluate(), "That fraction is upside down."),
    )
    return Question(
        "slope",
        "From the sums, what is the slope of the best line?",
        "The top is n × Σxy − Σx × Σy, and the bottom is n × Σx² − (Σx)².",
        (
            Fact("n", f"{n:,} rows"),
            *(Fact(name, number(each)) for name, each in zip(SUM_NAMES, sums.sums, strict=True)),
        ),
        (Blank(slope.label, slope.value, top / bottom),),
        slips=tuple(Slip((above / below,), text) for above, below, text in slips if below),
    )


def _intercept(moment: Now, step: Intercept) -> Question:
    means, slopes = centred(moment.problem)[0], step.weights[1:]
    level, pull, is_short = float(means[-1]), float(slopes @ means[:-1]), len(slopes) <= MOST_INPUTS
    pulls = [term(slope) * mean for slope, mean in zip(slopes, means, strict=False)] if is_short else [term(pull)]
    line = Line("Intercept β₀", term(level) - total(pulls), step.weights[0])
    plural = "s" * (len(slopes) > 1)
    given = [Fact("Σ slope × mean of its x", number(pull))]
    if is_short:
        given = [
            Fact(f"Slope{plural}", in_brackets(slopes)),
            Fact(f"Mean{plural} of x", in_brackets(means[:-1])),
        ]
    return Question(
        "intercept",
        "What is the intercept?",
        "The fit passes through the means: the mean of y is the intercept plus slope × the mean of x.",
        (*given, Fact("Mean of y", number(level))),
        (Blank.of(line),),
        slips=(Slip((level + pull,), "That adds slope × the mean of x. It is taken away from the mean of y."),),
        figure=lambda: rows_alone(moment),
    )


def _residual(moment: Now, weights: Vector, step: Residual) -> Question | None:
    prompt = f"What is the residual of {shortened(moment.problem.row_name(step.row))}?"
    return _miss(moment, prompt, "residual", weights, step.row, step.residual)


def _error(moment: Now, weights: Vector, step: RowError) -> Question | None:
    prompt = f"{where_in_descent(moment)}: what is the error of {shortened(moment.problem.row_name(step.row))}?"
    return _miss(moment, prompt, "error", weights, step.row, float(step.errors[0]))


def _miss(moment: Now, prompt: str, topic: str, weights: Vector, row: int, value: float) -> Question | None:
    """A residual and an error differ only in which is taken from which."""
    problem = moment.problem
    work, actual = SumToDo(weights, design_of(problem)[row, 1:], problem.scaled), problem.target.values[row]
    if work.shows(value):
        return None
    gap, rule = term(actual) - work.expression, "actual − prediction"
    if topic == "error":
        gap, rule = work.expression - actual, "prediction − actual"
    line = Line(topic.capitalize(), gap, value)
    return Question(
        topic,
        prompt,
        f"First predict. {PREDICT}",
        (*work.facts(), Fact("Actual", number(actual)), Fact(line.label, f"is {rule}")),
        (Blank.of(line),),
        slips=(
            Slip((-value,), f"That has the wrong sign. The {topic} is {rule}."),
            Slip((work.expression.evaluate(),), "That is the prediction. Now compare it with the actual value."),
            Slip((value * value,), f"That is the square of the {topic}."),
        ),
        figure=lambda: main_figure(draw(moment)),
    )


def _r_squared(moment: Now, story: Story) -> Question:
    step, line = moment.step, story.working[0]
    assert isinstance(step, Fitted)
    return Question(
        "R²",
        "What is R² on the training rows?",
        "Divide the model’s squared error by that of the mean. R² is the share that has gone.",
        (
            Fact("Squared error", f"{number(step.squared_error)} for the model"),
            Fact("Squared error", f"{number(step.variation)} for always answering with the mean"),
        ),
        (Blank.of(line),),
        slips=(
            Slip((1 - line.value,), "That is the share of the error that is left. R² is 1 minus that."),
            Slip((1,), "R² is 1 only when the model’s squared error is 0."),
        ),
    )


def _prediction(moment: Now, value: float) -> Question | None:
    problem, result = moment.problem, moment.steps[-1]
    assert moment.query and isinstance(result, Fitted)
    work = SumToDo(result.weights, design(problem, moment.query.point[None])[0, 1:], problem.scaled)
    if work.shows(value):
        return None
    line = Line("Prediction", work.expression, value)
    return Question(
        "prediction",
        f"What {shortened(problem.target.name)} is predicted for the new row?",
        PREDICT,
        (new_row_fact(moment), *work.facts()),
        (Blank.of(line),),
        slips=(Slip((value - work.start,), work.start_forgotten),),
        figure=lambda: rows_alone(moment),
    )
