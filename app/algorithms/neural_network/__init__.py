"""The neural network in the catalogue."""

from typing import Any

from app.algorithms.entry import Algorithm, Example
from app.algorithms.neural_network.design import Design, Neural, hidden_widths
from app.algorithms.neural_network.draw import draw
from app.algorithms.neural_network.effort import effort
from app.algorithms.neural_network.explain import explain
from app.algorithms.neural_network.learn import learn
from app.algorithms.neural_network.model import LayerOutputs, NetworkModel, Trained, Verdict
from app.algorithms.neural_network.overview import sheets, timeline
from app.algorithms.neural_network.practice import BACKWARD_PASS, FORWARD_PASS
from app.algorithms.neural_network.questions import ask
from app.algorithms.neural_network.settings import NetworkSettings
from app.algorithms.neural_network.steps import Adjust, Backward, Blame, ChainRule, Forward, Loss, Neuron
from app.modelling.descent import Batch, Begin, Epoch, MoveWeight
from app.modelling.prepare import Needs

_MAZUR = {
    "hidden": [2],
    "activation": "sigmoid",
    "output": "sigmoid",
    "loss": "half-sum",
    "optimizer": "sgd",
    "learning_rate": 0.5,
    "train_biases": False,
    "weights": [0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55],
    "max_epochs": 100,
}
_DEEP = {"hidden": [5] * 6, "activation": "sigmoid", "optimizer": "sgd", "learning_rate": 0.1, "max_epochs": 200}
_TESTED: dict[str, Any] = {"test_share": 0.25}
_TRAINING = Begin | Epoch | Batch | Forward | Neuron | Loss | Backward | Blame | ChainRule | Adjust | MoveWeight


def _needs(settings: NetworkSettings) -> Needs:
    return Needs(
        settings.task,
        numbers=True,
        scale="none" if settings.weights and settings.scale == "auto" else settings.scale,
        scale_because="a network learns far sooner on a standard scale",
        many_targets=True,
    )


def _in_force(problem: Neural) -> dict[str, Any]:
    return {"hidden": hidden_widths(problem)}


NEURAL_NETWORK = Algorithm(
    name="neural-network",
    title="Neural network",
    summary="Layers of simple neurons draw any shape. See what each one learns, and follow the blame back to a weight.",
    recipe=(
        "Start with random weights",
        "Forward: pass a batch of rows through",
        "Measure the loss",
        "Backward: find each weight’s gradient",
        "Move every weight downhill, and repeat",
    ),
    conventions=(
        "A mean loss is the mean over the rows of each row’s sum over the outputs. Logarithms are natural.",
        "Two classes share one output, the probability of the positive one. With more, each has its own.",
        "A neuron’s blame, which books call δ, is the slope of one row’s loss along that neuron’s sum.",
        "ReLU’s slope at exactly 0 is 0.",
        "Momentum keeps 0.9 of its velocity. Adam keeps 0.9 of its mean and 0.999 of its squares.",
    ),
    examples=(
        Example(
            "XOR: why a hidden layer",
            "xor",
            {"hidden": [6], "optimizer": "sgd", "learning_rate": 1},
            row={"A": 1, "B": 0},
        ),
        Example(
            "Backpropagation, digit for digit",
            "backpropagation",
            _MAZUR,
            features=["i1", "i2"],
            target=["o1", "o2"],
            view={"digits": "9"},
            stands_for_dataset=True,
        ),
        Example("Circles", "circles", {"hidden": [6, 4], "l2": 0.003} | _TESTED),
        Example("Spiral", "spiral", _TESTED),
        Example("Penguins: three classes", "penguins", {"hidden": [4]} | _TESTED),
        Example("Deep sigmoids: the gradient vanishes", "circles", _DEEP),
    ),
    thumbnail=(60,),
    settings=NetworkSettings,
    states=_TRAINING | Trained | LayerOutputs | Verdict,
    model=NetworkModel,
    needs=_needs,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(FORWARD_PASS, BACKWARD_PASS),
    effort=effort,
    in_force=_in_force,
    check=lambda problem: Design(problem).check(),
    gives_probabilities=True,
    size=lambda problem, steps: (Design(problem).network.weight_count, "weight"),
)
