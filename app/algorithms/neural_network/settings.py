from typing import Annotated, Any, Literal

from pydantic import Field

from app.modelling.descent import MOST_EPOCHS, DescentSettings
from app.modelling.problem import Problem
from app.modelling.settings import NO_NUMBERS, ClassifierSettings, Control, Quantity, ScaleSetting

MOST_LAYERS, WIDEST = 8, 128
DEFAULT_BATCH_SIZE = 32
LOSS_NAMES = {
    "cross-entropy": "cross-entropy",
    "mean": "mean squared error",
    "half-mean": "half mean squared error",
    "sum": "squared error",
    "half-sum": "half squared error",
}
_EXTRA_INPUT = Control(options={"False": "No", "True": "Yes"}, resets=("weights",))


class NetworkSettings(DescentSettings, ClassifierSettings):
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=WIDEST)]] | None,
        Field(max_length=MOST_LAYERS, title="Hidden layers", description="The neurons in each, such as [4,2]."),
        Control(resets=("weights",), sweep=([], [2], [4], [8], [8, 8])),
    ] = None
    activation: Annotated[
        Literal["tanh", "sigmoid", "relu", "linear"],
        Field(title="Activation", description="How each hidden neuron bends its sum."),
        Control("front", {"tanh": "tanh", "sigmoid": "Sigmoid", "relu": "ReLU", "linear": "Linear"}),
    ] = "tanh"
    optimizer: Annotated[
        Literal["adam", "sgd", "momentum"],
        Field(title="Optimiser", description="Momentum and Adam remember earlier gradients, and get there sooner."),
        Control(options={"adam": "Adam", "sgd": "Plain descent", "momentum": "Momentum"}, resets=("learning_rate",)),
    ] = "adam"
    batch_size: Annotated[
        int | None,
        Field(ge=1, le=10**9, title="Rows per update", description="32 by default, and more on a large table."),
    ] = None
    max_epochs: Annotated[
        int | None,
        Field(ge=0, le=MOST_EPOCHS, title="Epochs", description="By default it trains until the loss levels off."),
    ] = None
    weights: Annotated[
        list[Quantity] | None,
        Field(
            min_length=1,
            title="Starting weights",
            description="Layer by layer and neuron by neuron, bias first. By default they are random.",
        ),
        Control(follows_columns=True),
    ] = None
    l2: Annotated[
        float,
        Field(ge=0, le=1e6, title="L2 penalty", description="Adds l2 / 2 × the squared weights, bar the biases."),
        Control(sweep=(0, 0.001, 0.01, 0.1)),
    ] = 0
    l1: Annotated[
        float,
        Field(ge=0, le=1e6, title="L1 penalty", description="Adds l1 × the sizes of the weights, bar the biases."),
    ] = 0
    squares: Annotated[
        bool, Field(title="Squares", description="Each numeric input squared is an input too."), _EXTRA_INPUT
    ] = False
    products: Annotated[
        bool,
        Field(title="Products", description="Each pair of numeric inputs multiplied is an input too."),
        _EXTRA_INPUT,
    ] = False
    sines: Annotated[
        bool, Field(title="Sines", description="The sine of 3 × each numeric input is an input too."), _EXTRA_INPUT
    ] = False
    loss: Annotated[
        Literal["auto", "cross-entropy", "mean", "half-mean", "sum", "half-sum"],
        Field(
            title="The loss", description="By default cross-entropy for classes, and mean squared error for numbers."
        ),
        Control(
            "convention", {"auto": "From the target"} | {key: name.capitalize() for key, name in LOSS_NAMES.items()}
        ),
    ] = "auto"
    output: Annotated[
        Literal["auto", "sigmoid", "linear"],
        Field(title="Output neurons", description="By default sigmoid or softmax for classes, and linear for numbers."),
        Control("convention", {"auto": "From the target", "sigmoid": "Sigmoid", "linear": "Linear"}),
    ] = "auto"
    train_biases: Annotated[
        bool,
        Field(title="Biases", description="Some worked examples leave the biases as they started."),
        Control("convention", {"True": "Are trained", "False": "Stay fixed"}),
    ] = True
    scale: ScaleSetting = "auto"

    def uses_batches(self, problem: Problem[Any]) -> bool:
        return (self.batch_size or DEFAULT_BATCH_SIZE) < problem.row_count

    def is_training_random(self, problem: Problem[Any]) -> bool:
        return not self.weights or super().is_training_random(problem)

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if self.hidden == []:
            inactive["activation"] = "there is no hidden layer"
        if len(problem.numeric_inputs) < 2:
            inactive["products"] = "no two features are numeric"
        if not problem.numeric_inputs:
            inactive |= dict.fromkeys(("squares", "sines"), NO_NUMBERS)
        return inactive
