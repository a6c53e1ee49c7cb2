"""Linear regression in the catalogue."""

from app.algorithms.entry import Algorithm, Effort, Example
from app.algorithms.linear_regression.by_hand import BY_HAND
from app.algorithms.linear_regression.draw import draw
from app.algorithms.linear_regression.explain import explain
from app.algorithms.linear_regression.learn import learn
from app.algorithms.linear_regression.model import Estimate, Fitted, LinearModel
from app.algorithms.linear_regression.overview import sheets, timeline
from app.algorithms.linear_regression.practice import GRADIENT_STEP, LEAST_SQUARES
from app.algorithms.linear_regression.questions import ask
from app.algorithms.linear_regression.settings import LinearSettings
from app.algorithms.linear_regression.steps import (
    AddRow,
    Equation,
    Errors,
    Intercept,
    Products,
    Residual,
    Slopes,
    Sums,
    TermProducts,
)
from app.algorithms.linear_regression.terms import term_names
from app.modelling.descent import Batch, Begin, Epoch, MoveWeight
from app.modelling.linear import RowError
from app.modelling.prepare import Needs

BY_FORMULA = (
    "Add up the sums of products",
    "Solve for the slopes",
    "Put the fit through the means",
    "Judge it by its squared errors",
)
BY_DESCENT = (
    "Start with some weights",
    "Predict each row, and take its error",
    "Work out the gradient: which way is uphill",
    "Step downhill, and repeat until it is flat",
)


def _needs(settings: LinearSettings) -> Needs:
    """The formula gives the same line whatever the units, so it is left to work on the raw numbers."""
    because = (
        "gradient descent settles far sooner on a standard scale"
        if settings.descends
        else "powers of large numbers lose digits"
    )
    is_raw = settings.weights is not None or not (settings.descends or settings.degree > 1)
    scale = "none" if settings.scale == "auto" and is_raw else settings.scale
    return Needs("regression", numbers=True, baseline=True, scale=scale, scale_because=because)


LINEAR_REGRESSION = Algorithm(
    name="linear-regression",
    title="Linear regression",
    summary="Find the line with the least squared error, by the formula’s table of sums or by walking downhill.",
    recipe=lambda settings: BY_DESCENT if settings.descends else BY_FORMULA,
    conventions=(
        "β₀ is the intercept, and its input is always 1.",
        "In a gradient, error is prediction − target. A residual is the other way round.",
        "A feature’s first category is the baseline, and has no column of its own.",
    ),
    examples=(
        Example("Houses, by formula", "houses", row={"Size": 140}),
        Example("Houses, by gradient descent", "houses", {"method": "gradient-descent"}),
        Example(
            "A rate too large", "houses", {"method": "gradient-descent", "learning_rate": 0.000061, "scale": "none"}
        ),
        Example("Crime, one row at a time", "crime", {"method": "gradient-descent", "batch_size": 1, "max_epochs": 10}),
        Example("Penguins: a plane", "penguins", {}, ["bill_depth_mm", "flipper_length_mm"], "body_mass_g"),
    ),
    thumbnail=(5,),
    settings=LinearSettings,
    states=(Sums | AddRow | Products | TermProducts | Slopes | Equation | Intercept | Errors | Residual)
    | (Begin | Epoch | Batch | RowError | MoveWeight | Fitted | Estimate),
    model=LinearModel,
    needs=_needs,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(LEAST_SQUARES, GRADIENT_STEP),
    by_hand=BY_HAND,
    size=lambda problem, steps: (len(term_names(problem)), "weight"),
    effort=lambda problem: Effort(
        1e9 if problem.settings.descends else 20 * problem.row_count * len(term_names(problem))
    ),
    plots_inputs=lambda problem: len(term_names(problem)) <= 3,
    in_force=lambda problem: {"method": "gradient-descent"} if problem.settings.descends else {},
)
