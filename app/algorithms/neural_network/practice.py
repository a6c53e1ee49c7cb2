"""Practice with a tiny network: one row forward, and its blame back."""

from collections.abc import Iterable, Sequence

from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.neural_network.explain import explain
from app.algorithms.neural_network.questions import ask
from app.algorithms.neural_network.steps import Neuron
from app.algorithms.shared.givens import build_sigmoid, build_weighted_sum
from app.scene.arithmetic import Expression, Operand, Square, Withheld, largest, ratio, term
from app.scene.numbers import datum
from app.scene.story import Sheet
from app.trace.trace import Path

H1, H2, OUTPUT, LOSS = (3, 1, 1), (3, 1, 2), (3, 1, 3), (3, 2)
BACKWARD = [(3, 3, 1), (3, 3, 3), (3, 3, 5), (3, 3, 7), (3, 4, 8)]  # y, h₁ → y, h₁, x₁ → h₁; and the move of h₁ → y
LARGEST_SUM = 3  # past this a sigmoid is all but flat, and a squared error is large
BENDS = {
    "relu": "Each hidden neuron applies ReLU to its weighted sum, and the output neuron y passes its sum on as it is.",
    "sigmoid": "Every neuron applies the sigmoid, 1 / (1 + exp(−sum)), to its weighted sum.",
}


def _draft(random: RandomState) -> Draft:
    is_relu = bool(random.randint(2))
    settings = {
        "hidden": [2],
        "activation": "relu" if is_relu else "sigmoid",
        "output": "linear" if is_relu else "sigmoid",
        "loss": "half-sum",
        "task": "regression",
        "optimizer": "sgd",
        "learning_rate": 0.1 if is_relu else 0.5,
        "weights": random.choice([-1, -0.5, 0.5, 1, 1.5], 9).tolist(),
        "max_epochs": 1,
    }
    row = [*random.choice([-2, -1, 2, 3], 2, replace=False).tolist(), int(random.randint(4 if is_relu else 2))]
    return Draft(["x₁", "x₂", "y"], [row], settings, ["x₁", "x₂"], "y")


def _posed(solved: Solved, task: str, paths: list[Path]) -> Posed | None:
    settings, moments = solved.draft.settings, [solved.at(path) for path in paths]
    neurons = (solved.at(path).step for path in (H1, H2, OUTPUT))
    if not all(isinstance(each, Neuron) and 0 < abs(each.sum) <= LARGEST_SUM for each in neurons):
        return None
    questions = (ask(moment, explain(moment)) for moment in moments)
    # A ReLU that gives 0 is worth meeting, but a blame or a loss of 0 leaves nothing to do.
    if not all(each and each.blanks and (each.blanks[0].value or each.topic == "activation") for each in questions):
        return None
    weights = [datum(weight) for weight in settings["weights"]]
    sheets = (
        Sheet("The row", ("x₁", "x₂", "Target"), [[datum(float(cell or 0)) for cell in solved.draft.rows[0]]]),
        Sheet(
            "Hidden weights", ("Neuron", "Bias", "From x₁", "From x₂"), [["h₁", *weights[:3]], ["h₂", *weights[3:6]]]
        ),
        Sheet("Output weights", ("Neuron", "Bias", "From h₁", "From h₂"), [["y", *weights[6:]]]),
    )
    network = f"A network has two inputs, two hidden neurons and one output. {BENDS[settings['activation']]}"
    return Posed(f"{network} The loss is ½ × (output − target)². {task}", moments, sheets)


def _forward(solved: Solved) -> Posed | None:
    return _posed(solved, "Pass the row forward.", [H1, H2, OUTPUT, LOSS])


def _backward(solved: Solved) -> Posed | None:
    settings = solved.draft.settings
    slope = (
        "1 for y; for ReLU it is 1 above 0, and otherwise 0"
        if settings["activation"] == "relu"
        else "output × (1 − output)"
    )
    task = (
        "Pass the row forward, then work backward. A neuron’s blame (δ) is how fast the loss grows with its sum. "
        f"The activation’s slope is {slope}. "
        f"Update by plain gradient descent at a rate of {datum(settings['learning_rate'])}."
    )
    return _posed(solved, task, [OUTPUT, *BACKWARD])


def _add_sum(part: Part, name: str, first_weight: int, inputs: Iterable[Operand], label: str = "Sum") -> Expression:
    bias, *weights = part.moment.problem.settings.weights[first_weight : first_weight + 3]
    return part.add_line(f"{label} of {name}", build_weighted_sum(bias, weights, inputs))


def _add_output(part: Part, name: str, weighted_sum: Expression) -> Expression:
    is_relu = part.moment.problem.settings.activation == "relu"
    return part.add_line(f"Output of {name}", largest(0, weighted_sum) if is_relu else build_sigmoid(weighted_sum))


def _add_forward_pass(first: Part, second: Part, output: Part) -> tuple[Expression, Expression]:
    """Add the sum of h₁ to `first`, both hidden outputs to `second`, and y to `output`. Return h₁ and y."""
    inputs = first.moment.problem.matrix[0]
    first_sum = _add_sum(first, "h₁", 0, inputs)
    hidden = _add_output(second, "h₁", first_sum), _add_output(second, "h₂", _add_sum(second, "h₂", 3, inputs))
    if first.moment.problem.settings.output == "linear":
        return hidden[0], _add_sum(output, "y", 6, hidden, "Output")
    return hidden[0], _add_output(output, "y", _add_sum(output, "y", 6, hidden))


def _scaffold_forward(parts: Sequence[Part]) -> None:
    first, second, output, loss = parts
    _, y = _add_forward_pass(first, second, output)
    loss.add_line("Loss", ratio(1, 2) * Square(y - loss.moment.problem.target.values[0]))


def _scaffold_backward(parts: Sequence[Part]) -> None:
    """ReLU's slope is set out in words, since its value would disclose the sign of the sum."""
    output, output_delta, output_gradient, hidden_delta, hidden_gradient, update = parts
    problem, (h1, y) = output.moment.problem, _add_forward_pass(output, output, output)
    error, weight = y - problem.target.values[0], term(problem.settings.weights[7])
    if problem.settings.activation == "relu":
        delta, slope = output_delta.add_line("δ of y", error), Withheld("slope of h₁", value=float(h1.evaluate() > 0))
        hidden = delta * weight * slope
    else:
        delta = output_delta.add_line("δ of y", error * y * (term(1) - y))
        hidden = delta * weight * h1 * (term(1) - h1)
    gradient = output_gradient.add_line("Gradient", delta * h1)
    hidden_gradient.add_line("Gradient", hidden_delta.add_line("δ of h₁", hidden) * problem.matrix[0, 0])
    update.add_line("New weight", weight - term(problem.settings.learning_rate) * gradient)


FORWARD_PASS = Exercise("forward-pass", "A network’s forward pass", _draft, _forward, _scaffold_forward)
BACKWARD_PASS = Exercise("backward-pass", "A network’s backward pass", _draft, _backward, _scaffold_backward)
