"""Practice with the perceptron: one epoch by hand."""

from collections.abc import Sequence
from functools import partial

from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.perceptron.questions import ask
from app.algorithms.perceptron.steps import Visit
from app.algorithms.shared.givens import build_weighted_sum
from app.scene.arithmetic import Expression, Withheld, term
from app.scene.numbers import coordinates, datum
from app.tables.table import Cell

ROWS = 4


def _draft(random: RandomState) -> Draft:
    targets = random.permutation([0, 0, 1, 1]).tolist()
    rows: list[list[Cell]] = [[*random.randint(-2, 4, 2).tolist(), target] for target in targets]
    weights, rate = random.randint(-2, 3, 3).tolist(), float(random.choice([1, 1, 0.5, 2]))
    settings = {"weights": weights, "learning_rate": rate, "max_epochs": 1, "scale": "none"}
    return Draft(["x₁", "x₂", "Target"], rows, settings, ["x₁", "x₂"], "Target")


def _pose(solved: Solved) -> Posed | None:
    moments, settings = [solved.at((3, row)) for row in range(1, ROWS + 1)], solved.draft.settings
    visits = [each.step for each in moments if isinstance(each.step, Visit)]
    is_distinct = len({tuple(row[:2]) for row in solved.draft.rows}) == ROWS
    if (
        not is_distinct
        or not all(visit.score for visit in visits)
        or sum(visit.changes for visit in visits) not in (2, 3)
    ):
        return None
    return Posed(
        f"A perceptron starts with weights (w₀, w₁, w₂) = {coordinates(settings['weights'])}, where w₀ is the bias. "
        f"Its output is 1 if the score w₀ + w₁x₁ + w₂x₂ is 0 or more, and otherwise 0. With a learning rate of "
        f"{datum(settings['learning_rate'])}, take the rows in order, and update the weights after each mistake.",
        moments,
    )


def _scaffold(parts: Sequence[Part]) -> None:
    """Every row has the same lines, and its output goes by name, so that no line discloses which rows are mistakes."""
    problem = parts[0].moment.problem
    weights: list[Expression] = list(map(term, problem.settings.weights))
    for part, inputs in zip(parts, problem.matrix, strict=True):
        visit = part.moment.step
        assert isinstance(visit, Visit)
        part.add_line("Score", build_weighted_sum(weights[0], weights[1:], inputs))
        error = part.add_line("Error", term(visit.target) - Withheld("output", value=visit.output))
        weights = [
            part.add_line(f"New {blank.label}", weight + term(problem.settings.learning_rate) * error * x)
            for blank, weight, x in zip(part.question.blanks, weights, [1, *inputs], strict=True)
        ]


ONE_EPOCH = Exercise(
    "perceptron", "An epoch of the perceptron", _draft, _pose, _scaffold, partial(ask, always_weights=True)
)
