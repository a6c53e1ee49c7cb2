"""Each step of linear regression in words and working."""

from app.algorithms.entry import Moment
from app.algorithms.linear_regression.explain_formula import formula_story
from app.algorithms.linear_regression.lecture import beside_the_lecture
from app.algorithms.linear_regression.model import Estimate, Fitted
from app.algorithms.linear_regression.settings import LOSS_NAMES, LinearSettings
from app.algorithms.linear_regression.steps import Errors, Residual, residuals
from app.algorithms.linear_regression.terms import Linear, converted, design, design_of, term_names
from app.algorithms.shared.descent_scenes import (
    ERRORS,
    Wording,
    begin_story,
    crumbs,
    update_of,
    update_story,
    weight_story,
)
from app.algorithms.shared.narration import cautions, row_count_text, shared_story, weighted_sum
from app.arrays import Vector
from app.modelling.descent import Begin, Epoch, MoveWeight, Update
from app.modelling.linear import RowError
from app.scene.arithmetic import Expression, Square, Words, long_total, ratio, term
from app.scene.marks import row_key
from app.scene.numbers import number
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, shortened

JUDGE = 3  # the last line of either recipe


def wording(problem: Linear) -> Wording:
    return Wording(LOSS_NAMES[problem.settings.loss], term_names(problem), problem.scaled)


def explain(moment: Moment[LinearSettings]) -> Story:
    problem = moment.problem
    match moment.step:
        case Begin() as step:
            return begin_story(step, wording(problem), _loss_line(problem, step))
        case Update() as step:
            return update_story(moment, step, wording(problem))
        case MoveWeight() as step:
            return weight_story(moment, step, wording(problem), lambda rows: _factor(problem, rows))
        case RowError() as step:
            return _row_error(moment, step)
        case Errors() as step:
            return _errors(problem, step)
        case Residual() as step:
            return _residual(moment, step)
        case Fitted() as step:
            return _fitted(moment, step)
        case Estimate() as step:
            return _estimate(moment, step)
    target = shortened(problem.target.name)
    aim = f"Regression looks for the {shape_name(problem)} that predicts {target} with the least squared error."
    return formula_story(moment) or shared_story(moment, aim)


def shape_name(problem: Linear) -> str:
    if len(problem.inputs) == 1:
        return "line" if problem.settings.degree == 1 else "curve"
    return "plane" if len(term_names(problem)) == 3 else "weighted sum"


def equation_text(problem: Linear, weights: Vector) -> str:
    intercept, *slopes = converted(problem, weights, to_data_units=True).tolist()
    terms = [
        f" {'−' if slope < 0 else '+'} {number(abs(slope))} × {shortened(name, 20)}"
        for slope, name in zip(slopes[:4], term_names(problem)[1:], strict=False)
    ]
    terms += [f" + {counted(len(slopes) - 4, 'more term')}, under All working"] * (len(slopes) > 4)
    return f"{shortened(problem.target.name, 20)} = {number(intercept)}{''.join(terms)}"


def _factor(problem: Linear, rows: int) -> Expression | None:
    return {"mean": ratio(2, rows), "half-mean": ratio(1, rows), "sum": term(2), "half-sum": None}[
        problem.settings.loss
    ]


def squares(problem: Linear, weights: Vector) -> Expression:
    gaps = residuals(problem, weights)
    return long_total(gaps * gaps, lambda row: Square(term(gaps[row])))


def _loss_line(problem: Linear, step: Begin) -> Line:
    loss, summed = problem.settings.loss, squares(problem, step.weights)
    divisor = (2 if "half" in loss else 1) * (problem.row_count if "mean" in loss else 1)
    return Line("Loss", summed / divisor if divisor > 1 else summed, step.loss, chosen=True)


def _miss(problem: Linear, row: int, overshoot: float) -> str:
    miss = f"{number(abs(overshoot))} too {'high' if overshoot > 0 else 'low'}" if overshoot else "exactly right"
    return f"The prediction for {problem.row_name(row)} is {miss}"


def _row_error(moment: Moment[LinearSettings], step: RowError) -> Story:
    problem, update = moment.problem, update_of(moment)
    assert update
    prediction, error = float(step.predictions[0]), float(step.errors[0])
    working = (
        Line(
            "Prediction",
            weighted_sum(update.before, design_of(problem)[step.row, 1:]),
            prediction,
            key=row_key(step.row),
        ),
        Line("Error", term(prediction) - problem.target.values[step.row], error, chosen=True),
    )
    why = "Its error, times each of its inputs, is its part in the gradient."
    rule = Formula("error", Words("prediction") - Words(shortened(problem.target.name, 20)))
    return Story(
        (*crumbs(moment), problem.row_name(step.row)), _miss(problem, step.row, error), why, ERRORS, (), rule, working
    )


def _errors(problem: Linear, step: Errors) -> Story:
    return Story(
        ("Errors",),
        f"The squared errors add up to {number(step.squared_error)}",
        "Each row’s miss is squared, so that misses above and below do not cancel, and large ones count most.",
        JUDGE,
        beside_the_lecture(problem),
        working=(Line("Squared error", squares(problem, step.weights), step.squared_error, chosen=True),),
    )


def _residual(moment: Moment[LinearSettings], step: Residual) -> Story:
    problem, parent = moment.problem, moment.lineage[0]
    assert isinstance(parent, Errors)
    working = (
        Line(
            "Prediction",
            weighted_sum(parent.weights, design_of(problem)[step.row, 1:]),
            step.prediction,
            key=row_key(step.row),
        ),
        Line("Residual", term(problem.target.values[step.row]) - step.prediction, step.residual),
        Line("Squared", Square(term(step.residual)), step.residual**2, chosen=True),
    )
    why = f"With this row, the squared errors so far come to {number(step.squared_error)}."
    where = ("Errors", row_count_text(problem, step.row))
    return Story(where, _miss(problem, step.row, -step.residual), why, JUDGE, working=working)


def _fitted(moment: Moment[LinearSettings], step: Fitted) -> Story:
    problem, stopped, offer = moment.problem, step.stopped, None
    epochs = counted(sum(isinstance(each, Epoch) for each in moment.steps), "epoch")
    facts = (Fact("Model", equation_text(problem, step.weights), key="weights"), *beside_the_lecture(problem))
    headline = f"The best {shape_name(problem)} is found" + f" after {epochs}" * problem.settings.descends
    if stopped.reason == "diverged":
        headline, offer = "The search diverged", Offer("Let the data choose the rate", {"learning_rate": None})
    elif stopped.reason == "limit":
        headline = f"Not settled after {epochs}" if problem.settings.max_epochs != 0 else "The weights are untrained"
        offer = Offer("See the formula’s answer", {"method": "formula", "weights": None, "max_epochs": None})
    if step.r_squared is None:
        return Story(
            ("Done",), headline, stopped.text, JUDGE, (*facts, Fact("R²", "has no value: the target never varies"))
        )
    rule = Formula(
        "R²", term(1) - Words("squared error") / Words("that of the mean"), "on the training rows; 1 is a perfect fit"
    )
    working = (Line("R²", term(1) - ratio(step.squared_error, step.variation), step.r_squared, chosen=True),)
    return Story(("Done",), headline, stopped.text, JUDGE, facts, rule, working, offer)


def _estimate(moment: Moment[LinearSettings], step: Estimate) -> Story:
    problem, result, query = moment.problem, moment.steps[-1], moment.query
    assert query and isinstance(result, Fitted) and isinstance(step.value, float)
    terms = design(problem, query.point[None])[0, 1:]
    doubt = "" if result.stopped.succeeded else " Training did not settle, so the weights may be poor."
    return Story(
        ("Predict", "Answer"),
        f"{shortened(problem.target.name)}: {number(step.value)}",
        "Each term is multiplied by its weight, and the intercept is added." + cautions(moment) + doubt,
        facts=(
            Fact("Model", equation_text(problem, result.weights)),
            *beside_the_lecture(problem, float(query.point[0])),
        ),
        working=(Line("Prediction", weighted_sum(result.weights, terms), step.value, key="query", chosen=True),),
    )
