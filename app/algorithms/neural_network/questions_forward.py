"""Questions on the forward pass: a neuron's sum, its output, and the row's loss."""

import math
from dataclasses import replace

import numpy as np

from app.algorithms.neural_network.focus import Focus
from app.algorithms.neural_network.names import neuron_name
from app.algorithms.neural_network.steps import Neuron
from app.algorithms.shared.givens import build_softmax, describe_products
from app.algorithms.shared.narration import class_name
from app.modelling.activations import ACTIVATIONS
from app.scene.arithmetic import Ln, Square, largest, term, total
from app.scene.numbers import number
from app.scene.question import Blank, Question, Slip
from app.scene.story import Fact, Story

RULES = {
    "sigmoid": "sigmoid, 1 / (1 + exp(−sum))",
    "tanh": "tanh of the sum",
    "relu": "ReLU, the larger of 0 and the sum",
    "linear": "none: the output is the sum",
    "softmax": "softmax, exp(sum) / the total of every output’s exp(sum)",
}
LARGEST_POWER = 30
MOST_OUTPUTS = 4
SURE = 1e-6  # a probability nearer than this to 0 or 1 has too many digits to copy


def neuron(step: Neuron, story: Story, focus: Focus) -> Question | None:
    """A layer's neurons take turns: one is asked for its sum, and the next for its output."""
    name, (summed, bent) = neuron_name(focus.design, step.layer, step.neuron), story.working
    activation, sums = focus.objective.network.activation_of(step.layer), focus.sums(step.layer)
    weighted = _sum(step, name, summed.label, focus)
    if len(sums) > 1 and step.neuron % 2 == 0:
        return weighted
    prompt, rule = f"what is the output of {name}?", Fact("Activation", RULES[activation])
    if activation in ("relu", "linear"):  # the sum would give the answer away
        expression = weighted.blanks[0].expression
        assert expression
        blank = Blank("Output", step.output, largest(0, expression) if activation == "relu" else expression)
        slip = Slip((step.sum,), "That is the sum. ReLU turns a negative sum into 0.")
        slips = weighted.slips if step.output == step.sum else (slip,)
        hint = f"{weighted.hint} Then apply the activation."
        return Question("activation", prompt, hint, (*weighted.given, rule), (blank,), slips=slips)
    if np.abs(sums).max() > LARGEST_POWER:
        return weighted
    blank, given = Blank.of(bent, "Output"), [Fact("Its sum", number(step.sum)), rule]
    slips = (Slip((step.sum,), "That is still the sum. The activation has to bend it."),)
    if activation == "softmax":
        others = float(np.exp(np.delete(sums, step.neuron)).sum())
        given.insert(1, Fact("The others", f"their exp(sum) add up to {number(others)}"))
        blank = replace(blank, expression=build_softmax(step.sum, [others]))
        slips += (Slip((math.exp(step.sum),), "That is exp(sum). Divide it by the total, which includes itself."),)
    elif activation == "sigmoid":
        slips += (Slip((1 - step.output,), "That uses exp(sum). The sigmoid has exp(−sum)."),)
    else:
        sigmoid = ACTIVATIONS["sigmoid"].of(sums)[step.neuron]
        slips += (Slip((sigmoid,), "That is the sigmoid. This neuron uses tanh."),)
    hint = "Put the sum into the activation. A scientific calculator has exp, written eˣ, and tanh."
    return Question("activation", prompt, hint, tuple(given), (blank,), slips=slips)


def _sum(step: Neuron, name: str, label: str, focus: Focus) -> Question:
    weights = focus.objective.network.layers(focus.weights)[step.layer - 1][step.neuron]
    given, expression = describe_products(
        lambda source: f"From {neuron_name(focus.design, step.layer - 1, source)}",
        ("input", "weight"),
        focus.outputs(step.layer - 1),
        weights[1:],
        weights[0],
    )
    slips = (
        Slip((step.sum - weights[0],), "That leaves out the bias, which is added whatever the inputs are."),
        Slip((step.output,), "That is the output. The sum comes before the activation."),
    )
    hint = "Multiply each input by its weight, and add up, with the bias."
    blank = Blank(label, step.sum, expression)
    return Question("weighted sum", f"what is the weighted sum of {name}?", hint, given, (blank,), slips=slips)


def loss(story: Story, focus: Focus) -> Question | None:
    network, blank = focus.objective.network, Blank.of(story.working[0], "Loss")
    question = Question("loss", "what is the loss?", "", blanks=(blank,))
    if network.loss == "cross-entropy":
        return _cross_entropy(question, blank, focus)
    outputs, targets, half = focus.outputs(-1), focus.targets, network.error_factor / 2
    if (count := len(outputs)) > MOST_OUTPUTS:
        return None

    squares = total(Square(term(output) - target) for output, target in zip(outputs, targets, strict=True))
    question = replace(question, blanks=(replace(blank, expression=term(half) * squares),))
    given = (
        Fact(
            neuron_name(focus.design, network.depth, each),
            f"output {number(outputs[each])}, target {number(targets[each])}",
        )
        for each in range(count)
    )
    rule = Fact("Loss", f"{'½ × ' * (half < 1)}{'the sum of ' * (count > 1)}(output − target)²")
    halving = "That leaves out the ½." if half < 1 else "That is halved, and this loss has no ½."
    slips = (
        Slip((blank.value * (2 if half < 1 else 0.5),), halving),
        Slip((half * float(np.abs(outputs - targets).sum()),), "That leaves the error unsquared."),
    )
    return replace(
        question, hint="Take the target from the output, and square that.", given=(*given, rule), slips=slips
    )


def _cross_entropy(question: Question, blank: Blank, focus: Focus) -> Question | None:
    network, outputs, targets = focus.objective.network, focus.outputs(-1), focus.targets
    judged = int(targets.argmax())
    chance = outputs[judged] if targets[judged] else 1 - outputs[judged]
    if not SURE < chance < 1 - SURE or (len(outputs) > 1 and network.output != "softmax"):
        return None

    probability = term(outputs[judged]) if targets[judged] else term(1) - outputs[judged]
    question = replace(question, blanks=(replace(blank, expression=-Ln(probability)),))
    given = [
        Fact(neuron_name(focus.design, network.depth, judged, 27), number(outputs[judged])),
        Fact("Right class", class_name(focus.design.problem, int(focus.design.problem.target.codes[focus.row]))),
        Fact("Loss", "−ln(the probability of the right class)"),
    ]
    slips = (
        Slip((-math.log(1 - chance),), "That uses the probability of being wrong, and not that of the right class."),
        Slip((-math.log10(chance),), "That uses the log key, which is base 10. Use ln."),
    )
    hint = "Find the right class’s probability first. Those of all the classes add up to 1."
    return replace(question, hint=hint, given=tuple(given), slips=slips)
