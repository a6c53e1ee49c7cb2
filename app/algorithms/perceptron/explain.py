"""Each step of the perceptron in words and working."""

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.perceptron.learn import MOST_VISITS
from app.algorithms.perceptron.model import Decision, Trained, WeightedSum, Weights
from app.algorithms.perceptron.rule import Perceptron
from app.algorithms.perceptron.settings import PerceptronSettings
from app.algorithms.perceptron.steps import Epoch, Start, Visit
from app.algorithms.shared.narration import (
    cautions,
    class_name,
    input_legend,
    new_row_fact,
    row_count_text,
    rows_right,
    shared_story,
    weighted_sum,
)
from app.arrays import Vector
from app.scene.arithmetic import Elided, Symbol, ratio, term, total
from app.scene.marks import row_key
from app.scene.numbers import coordinates, number, subscript
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, shortened

START, SCORE, UPDATE, REPEAT = range(4)
MOST_UPDATE_LINES = 3
MOST_SCORE_LINES = 4


def explain(moment: Moment[PerceptronSettings]) -> Story:
    problem = moment.problem
    match moment.lineage:
        case [Start() as step]:
            return _start(problem, step)
        case [Epoch() as step]:
            return _epoch(problem, step)
        case [Epoch() as epoch, Visit() as step]:
            return _visit(problem, epoch, step)
        case [Trained() as step]:
            return _trained(problem, step)
        case [WeightedSum() | Decision() as step]:
            return _predict(moment, step)
    aim = f"The perceptron will look for a straight {_boundary(problem)} with one class on each side."
    if len(problem.target.classes) > 2:
        aim = "A perceptron knows only two classes, so one is trained for each class against the rest."
    return shared_story(moment, aim)


def row_label(problem: Perceptron, row: int) -> str:
    """A truth table's rows go by their inputs."""
    by_inputs = (
        problem.row_count <= 8 and 2 <= len(problem.inputs) <= 3 and not problem.has_row_names and not problem.scaled
    )
    return coordinates(problem.matrix[row]) if by_inputs else problem.row_name(row)


def output_rule(problem: Perceptron) -> Fact:
    settings = problem.settings
    fires = "is 0 or more" if settings.at_zero == "positive" else "is above 0"
    at_zero = "; exactly 0 is a mistake" * (settings.at_zero == "mistake")
    return Fact("Output", f"1 if the score {fires}, else {number(settings.low)}{at_zero}")


def _boundary(problem: Perceptron) -> str:
    return "line" if len(problem.inputs) == 2 else "boundary"


def _chapter(problem: Perceptron, positive: int) -> tuple[str, ...]:
    return (f"{class_name(problem, positive)} against the rest",) if len(problem.target.classes) > 2 else ()


def _weights_fact(label: str, weights: Vector) -> Fact:
    return Fact(label, coordinates(weights, most=5), key="weights")


def _score_formula(problem: Perceptron) -> Formula:
    products = [Symbol("w", j) * Symbol("x", j) for j in "12"[: len(problem.inputs)]]
    terms = [Symbol("w", "0"), *products, *([Elided()] if len(problem.inputs) > 2 else [])]
    return Formula("score", total(terms), f"w₀ is the bias; {input_legend(problem)}")


def _start(problem: Perceptron, step: Start) -> Story:
    settings, name = problem.settings, class_name(problem, step.positive)
    headline, why = (
        "Start from the given weights",
        f"They make a first {_boundary(problem)}, which each mistake will move.",
    )
    if not step.weights[1:].any():
        headline = headline if step.weights.any() else "Start with every weight at 0"
        why = f"Every row gets the same score, so there is no {_boundary(problem)} to draw yet."
    rest = class_name(problem, 1 - step.positive) if len(problem.target.classes) == 2 else "the rest"
    facts = (
        _weights_fact("Weights", step.weights),
        Fact("Target", f"1 for {name}, {number(settings.low)} for {rest}"),
        output_rule(problem),
    )
    return Story((*_chapter(problem, step.positive), "Start"), headline, why, START, facts, _score_formula(problem))


def _epoch(problem: Perceptron, step: Epoch) -> Story:
    headline = f"Epoch {step.epoch:,} has {counted(step.mistakes, 'mistake')}"
    why = "Each correction helps its own row but may upset another, so the rows need another pass."
    if not step.mistakes:
        headline = f"Epoch {step.epoch:,} has no mistakes"
        why = f"Every row is on the right side of the {_boundary(problem)}, so the weights stay as they are."
    elif np.array_equal(step.weights, step.before):
        why = "But the corrections cancel out: the weights are back where the epoch began."
    facts = (
        _weights_fact("Before", step.before),
        _weights_fact("After", step.weights),
        Fact("Updates", f"{step.updates:,} so far"),
    )
    working = (Line("Share wrong", ratio(step.mistakes, problem.row_count), step.mistakes / problem.row_count),)
    return Story(
        (*_chapter(problem, step.positive), f"Epoch {step.epoch:,}"), headline, why, REPEAT, facts, working=working
    )


def _visit(problem: Perceptron, epoch: Epoch, step: Visit) -> Story:
    settings, point, name = problem.settings, problem.matrix[step.row], row_label(problem, step.row)
    side = "exactly 0" if not step.score else "above 0" if step.score > 0 else "below 0"
    why = f"Its score is {side}, so the output is {number(step.output)}"
    if not step.score and settings.at_zero == "mistake":
        why = f"A score of exactly 0 counts as a mistake, so the output is taken as {number(step.output)}"
    error = term(step.target) - step.output
    if settings.error_size != 1 - settings.low:
        error /= 2
    working = [
        Line("Score", weighted_sum(step.before, point), step.score, key="score", chosen=not step.error),
        Line("Error", error, step.error, key="output"),
    ]
    facts = [_weights_fact("Weights", step.before)]
    if name != coordinates(point):
        facts.insert(0, Fact(name, f"is at {coordinates(point)}", key=row_key(step.row)))
    if step.error:
        headline, formula = f"{name} is wrong, so the weights change", _UPDATE
        why += f". The target is {number(step.target)}, so each weight moves by rate × error × its input."
        inputs = np.array([1, *point])
        for j in (
            range(len(inputs))
            if len(inputs) <= MOST_UPDATE_LINES
            else np.flatnonzero(inputs)[:MOST_UPDATE_LINES].tolist()
        ):
            change = term(settings.learning_rate) * step.error * inputs[j]
            working.append(
                Line(
                    f"New w{subscript(j)}",
                    term(step.before[j]) + change,
                    step.weights[j],
                    key=f"weight-{j}",
                    chosen=True,
                )
            )
    else:
        headline, formula = f"{name} is right, so nothing changes", _score_formula(problem)
        why += ", which is its target."
    where = (
        *_chapter(problem, epoch.positive),
        f"Epoch {epoch.epoch:,}",
        row_count_text(problem, step.row),
    )
    return Story(where, headline, why, UPDATE if step.error else SCORE, tuple(facts), formula, tuple(working))


_UPDATE = Formula(
    "new w",
    Symbol("w") + Symbol("rate") * Symbol("error") * Symbol("x"),
    "error is target − output; x is 1 for the bias w₀",
)


def _trained(problem: Perceptron, step: Trained) -> Story:
    endings, settings = step.endings, problem.settings
    updates, epochs = sum(ending.updates for ending in endings), max(ending.epochs for ending in endings)
    headline, offer = f"Learned after {counted(updates, 'update')}", None
    if step.stopped.reason == "cycling":
        first = next(ending for ending in endings if ending.reason == "cycling")
        classes = f"{class_name(problem, first.positive)} from the rest" if endings[1:] else "these classes"
        headline = f"No straight {_boundary(problem)} separates {classes}"
    elif step.stopped.reason == "limit":
        headline = f"Not settled after {counted(epochs, 'epoch')}" if epochs else "The weights are untrained"
        if epochs and _is_sorted_by_class(problem):
            offer = Offer("Shuffle the rows, which are sorted by class", {"order": "shuffled"})
        elif 0 < epochs <= 300 and 5 * epochs * problem.row_count * len(endings) <= MOST_VISITS and len(endings) <= 20:
            offer = Offer(f"Allow {5 * epochs:,} epochs", {"max_epochs": 5 * epochs})
    model = Weights(problem, endings)
    units = " in the data’s units" if problem.scaled else ""
    facts = [
        Fact(
            class_name(problem, end.positive),
            coordinates(problem.weights_in_data_units(end.weights), 5) + units,
            end.positive,
        )
        if len(endings) > 1
        else Fact("Weights", coordinates(problem.weights_in_data_units(end.weights), 5) + units, key="weights")
        for end in endings[:3]
    ]
    if len(endings) > 3:
        facts.append(Fact("…", f"and {len(endings) - 3} more"))
    on_line = np.flatnonzero(model.scores(problem.matrix)[0] == 0)
    if step.stopped.succeeded and len(endings) == 1 and len(on_line) == 1:
        facts.append(
            Fact(row_label(problem, int(on_line[0])), f"lies exactly on the line, which counts as {settings.at_zero}")
        )
    working = (rows_right(problem, model.predict(problem.matrix)),)
    return Story(("Done",), headline, step.stopped.text, REPEAT, tuple(facts), working=working, offer=offer)


def _is_sorted_by_class(problem: Perceptron) -> bool:
    return problem.row_count > 20 and int(np.count_nonzero(np.diff(problem.target.codes))) < len(problem.target.classes)


def _predict(moment: Moment[PerceptronSettings], step: WeightedSum | Decision) -> Story:
    problem, trained, query = moment.problem, moment.steps[-1], moment.query
    assert query and isinstance(trained, Trained)
    weights = {ending.positive: ending.weights for ending in trained.endings}
    facts, several = (new_row_fact(query.point),), len(weights) > 1

    def line(positive: int, score: float, chosen: bool) -> Line:
        label, tone = (class_name(problem, positive), positive) if several else ("Score", None)
        return Line(label, weighted_sum(weights[positive], query.point), score, tone=tone, key="score", chosen=chosen)

    if isinstance(step, WeightedSum):
        headline = f"Its score{f' for {class_name(problem, step.positive)}' * several} is {number(step.score)}"
        why = "Each input is multiplied by its weight, and the bias is added."
        working = (line(step.positive, step.score, True),)
        return Story(("Predict", "Score"), headline, why, None, facts, _score_formula(problem), working)
    scores = step.scores.tolist()
    if several:
        why = "The perceptron with the highest score wins"
        why += "; here there is a tie, which goes to the first." if np.isclose(scores, max(scores)).sum() > 1 else "."
        highest = sorted(
            np.argsort(-step.scores, kind="stable")[: MOST_SCORE_LINES if len(query.point) <= 2 else 2].tolist()
        )
        lines = tuple(line(positive, scores[positive], positive == step.winner) for positive in highest)
    else:
        (positive,) = weights
        side = "exactly 0, on the line" if not scores[0] else "above 0" if scores[0] > 0 else "below 0"
        why = f"The score is {side}, so the output is {number(1 if step.winner == positive else problem.settings.low)}."
        lines = (line(positive, scores[0], True),)
    doubt = "" if trained.stopped.succeeded else " Training did not settle, so the weights may be poor."
    headline = f"{shortened(problem.target.name)}: {shortened(problem.target.labels[step.winner])}"
    return Story(("Predict", "Answer"), headline, why + cautions(moment) + doubt, None, facts, working=lines)
