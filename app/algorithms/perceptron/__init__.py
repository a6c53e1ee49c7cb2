"""The perceptron in the catalogue."""

from app.algorithms.entry import Algorithm, Effort, Example
from app.algorithms.perceptron.by_hand import BY_HAND
from app.algorithms.perceptron.draw import draw
from app.algorithms.perceptron.explain import explain
from app.algorithms.perceptron.learn import learn
from app.algorithms.perceptron.model import Decision, PerceptronModel, Trained, WeightedSum
from app.algorithms.perceptron.overview import sheets, timeline
from app.algorithms.perceptron.practice import ONE_EPOCH
from app.algorithms.perceptron.questions import ask
from app.algorithms.perceptron.settings import PerceptronSettings
from app.algorithms.perceptron.steps import Epoch, Start, Visit
from app.modelling.prepare import Needs


def _needs(settings: PerceptronSettings) -> Needs:
    scale = "none" if settings.weights and settings.scale == "auto" else settings.scale
    return Needs(
        settings.task,
        numbers=True,
        classes_only=True,
        scale=scale,
        offset_matters=True,
        may_need_scaling=scale == "auto" and settings.max_epochs is None,
        shuffle_seed=settings.seed if settings.order == "shuffled" else None,
    )


PERCEPTRON = Algorithm(
    name="perceptron",
    title="Perceptron",
    summary="One neuron learns a straight line from its mistakes. Follow every score, error and weight update.",
    recipe=(
        "Start with some weights",
        "Score the next row, and compare output with target",
        "After a mistake, add rate × error × row to the weights",
        "Repeat until an epoch has no mistakes",
    ),
    conventions=(
        "The bias is the first weight, and its input is always 1.",
        "Every epoch takes the rows in the same order, and the weights change straight after each mistake.",
        "With more than two classes each gets its own perceptron, and the highest score wins (the first, in a tie).",
    ),
    examples=(
        Example("AND", "and", row={"A": 1, "B": 1}),
        Example("OR", "or"),
        Example("XOR: no line will do", "xor"),
        Example("Foods: each type against the rest", "foods", row={"Sweetness": 5, "Crunchiness": 4}),
        Example("Penguins: scaled and one-hot", "penguins"),
    ),
    thumbnail=(5, 4),
    settings=PerceptronSettings,
    states=Start | Epoch | Visit | Trained | WeightedSum | Decision,
    model=PerceptronModel,
    needs=_needs,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(ONE_EPOCH,),
    by_hand=BY_HAND,
    size=lambda problem, steps: (sum(len(step.weights) for step in steps if isinstance(step, Start)), "weight"),
    effort=lambda problem: Effort(min(3e5 * problem.row_count, 1e9)),
    opening_detail=lambda problem: int(problem.row_count <= 10),
)
