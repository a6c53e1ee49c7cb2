"""Logistic regression in the catalogue."""

from app.algorithms.entry import Algorithm, Effort, Example
from app.algorithms.evaluation.practice import CONFUSION_MATRIX
from app.algorithms.logistic_regression.draw import draw
from app.algorithms.logistic_regression.explain import explain
from app.algorithms.logistic_regression.learn import learn
from app.algorithms.logistic_regression.model import LogisticModel, Score, Squash, Trained, Verdict, weight_names
from app.algorithms.logistic_regression.overview import sheets, timeline
from app.algorithms.logistic_regression.practice import LOGISTIC_PREDICTION
from app.algorithms.logistic_regression.questions import ask
from app.algorithms.logistic_regression.settings import LogisticSettings
from app.modelling.descent import Batch, Begin, Epoch, MoveWeight
from app.modelling.linear import RowError
from app.modelling.prepare import Needs


def _needs(settings: LogisticSettings) -> Needs:
    return Needs(
        settings.task,
        numbers=True,
        classes_only=True,
        baseline=True,
        scale="none" if settings.weights and settings.scale == "auto" else settings.scale,
        scale_because="gradient descent settles far sooner on a standard scale"
        * (settings.method == "gradient-descent"),
        offset_matters=True,
    )


LOGISTIC_REGRESSION = Algorithm(
    name="logistic-regression",
    title="Logistic regression",
    summary="Turn a weighted sum into a probability. See the S-curve bend to the data, and drag the threshold.",
    recipe=(
        "Start with some weights",
        "Score each row, and turn that into a probability",
        "Work out the gradient of the cross-entropy",
        "Step downhill, and repeat until it is flat",
    ),
    conventions=(
        "The cross-entropy is the mean over the rows, with natural logarithms.",
        "A probability equal to the threshold counts as positive.",
        "With more than two classes each has its own weights, and softmax shares out the probability.",
        "A feature’s first category is the baseline, and has no column of its own.",
    ),
    examples=(
        Example("Heights: the S-curve", "heights", row={"Height": 150}),
        Example(
            "The lecture’s weights at 150 cm",
            "heights",
            {"weights": [-120, 0.5], "max_epochs": 0},
            view={"mode": "predict"},
        ),
        Example("Moons, by Newton’s method", "moons", {"method": "newton"}),
        Example("Foods: softmax", "foods", row={"Sweetness": 5, "Crunchiness": 4}),
    ),
    thumbnail=(12, 6),
    settings=LogisticSettings,
    states=Begin | Epoch | Batch | RowError | MoveWeight | Trained | Score | Squash | Verdict,
    model=LogisticModel,
    needs=_needs,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(LOGISTIC_PREDICTION, CONFUSION_MATRIX),
    size=lambda problem, steps: (len(weight_names(problem)), "weight"),
    effort=lambda problem: Effort(min(2e8 + 2e4 * problem.row_count * len(problem.inputs), 2e9)),
    gives_probabilities=True,
)
