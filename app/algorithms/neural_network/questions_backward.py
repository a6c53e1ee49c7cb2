"""Questions on the backward pass and the update: a neuron's blame, a weight's gradient, and its move."""

from dataclasses import replace

from app.algorithms.neural_network.focus import Focus
from app.algorithms.neural_network.names import neuron_name, weight_name
from app.algorithms.neural_network.steps import Blame, ChainRule
from app.algorithms.neural_network.working import LOST_IN_ROUNDING, blame_factors, has_shortcut
from app.algorithms.shared.givens import describe_products
from app.modelling.descent import MoveWeight
from app.scene.arithmetic import term
from app.scene.numbers import datum, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story

SLOPES = {
    "sigmoid": "output × (1 − output)",
    "tanh": "1 − output²",
    "relu": "1 if the output is above 0, else 0",
    "linear": "1",
}
DIRECTIONS = {"sgd": "Gradient", "momentum": "Velocity", "adam": "Scaled gradient"}
# A smaller move is asked as a direction. Practice drafts are filtered by this: a change alters the problem of a seed.
MIN_MOVE, MIN_RELATIVE_MOVE = 0.0075075, 0.003


def blame(step: Blame, focus: Focus) -> Question | None:
    if 0 < abs(step.blame) < LOST_IN_ROUNDING:
        return None
    network, output = focus.objective.network, float(focus.outputs(step.layer)[step.neuron])
    prompt = f"what is the blame (δ) of {neuron_name(focus.design, step.layer, step.neuron)}?"
    if has_shortcut(focus, step.layer):
        return _plain_error(prompt, output, focus.targets[step.neuron])
    activation, (effect, slope) = network.activation_of(step.layer), blame_factors(focus, step.layer, step.neuron)
    rule, slips = (
        Fact("Its slope", SLOPES[activation]),
        (Slip((effect.value,), "That leaves out the neuron’s own slope."),),
    )
    if step.layer < network.depth:
        onward, summed = describe_products(
            lambda later: f"To {neuron_name(focus.design, step.layer + 1, later)}",
            ("blame", "weight"),
            focus.blames(step.layer + 1),
            network.layers(focus.weights)[step.layer][:, step.neuron + 1],
        )
        own, blank = Fact("Its output", number(output)), Blank("Blame", step.blame, summed * slope.expression)
        hint = "Add up each later blame × the weight that leads there. Then multiply by this neuron’s slope."
        return Question("hidden blame", prompt, hint, (*onward, own, rule), (blank,), slips=slips)
    factor = network.error_factor
    blank = Blank("Blame", step.blame, effect.expression * slope.expression)
    formula = Fact("Blame", f"{'2 × ' * (factor == 2)}(output − target) × slope")
    return Question(
        "output blame",
        prompt,
        "Work out the error and the slope from the output, and multiply.",
        (Fact("Output", number(output)), Fact("Target", number(focus.targets[step.neuron])), rule, formula),
        (blank,),
        slips=(*slips, Slip((-step.blame,), "That has the wrong sign. The error is output − target.")),
    )


def _plain_error(prompt: str, output: float, target: float) -> Question | None:
    """A choice, since with a target of 0 the answer is the output itself."""
    choices = {
        target - output: "That has the wrong sign. A blame is above 0 when the output is too high.",
        (output - target) * output * (1 - output): "With cross-entropy the output’s slope cancels, so leave it out.",
        output - target: "",
    }
    options = {number(value): Option(number(value), not slip, slip=slip) for value, slip in sorted(choices.items())}
    if len(options) < 3:
        return None
    given = Fact("Output", number(output)), Fact("Target", number(target)), Fact("Loss", "cross-entropy")
    hint = "With cross-entropy, an output’s blame is just how far it lies above its target."
    return Question("output blame", prompt, hint, given, options=tuple(options.values()))


def gradient(step: ChainRule, story: Story, focus: Focus) -> Question:
    design, (layer, neuron, source) = focus.design, focus.place
    blamed, carried = focus.blames(layer)[neuron], focus.outputs(layer - 1)[source - 1]
    weight = focus.weights[step.index]
    return Question(
        "gradient",
        f"what is the gradient of {weight_name(design, focus.place)}?",
        "By the chain rule, multiply the blame where the weight ends by what comes in along it.",
        (
            Fact(f"Blame of {neuron_name(design, layer, neuron)}", number(blamed)),
            Fact(f"Input from {neuron_name(design, layer - 1, source - 1)}", number(carried)),
            Fact("The weight", number(weight)),
        ),
        (Blank(story.working[-1].label, story.working[-1].value, term(blamed) * carried),),
        slips=(
            Slip((blamed * weight,), "That multiplies by the weight. Its gradient uses the input that it carries."),
            Slip((blamed,), "That is the blame alone. The weight’s input multiplies it."),
        ),
    )


def move(step: MoveWeight, story: Story, focus: Focus) -> Question | None:
    assert focus.work
    update, name = focus.work.update, weight_name(focus.design, focus.place)
    before, after, rate = update.before[step.index], step.weights[step.index], update.descent.rate or 0
    if after == before:
        return None
    direction = story.working[-2].value
    blank = Blank("New weight", after, term(before) - term(rate) * direction)
    label = DIRECTIONS[focus.objective.settings.optimizer]
    given: tuple[Fact, ...] = (
        Fact("It is now", number(before)),
        Fact(label, number(direction)),
        Fact("Rate", datum(rate)),
    )
    if label != DIRECTIONS["sgd"]:
        given += (Fact("Optimiser", f"uses the {label.lower()} in place of the gradient"),)
    hint = f"The {label.lower()} points uphill on the loss. Take the rate times that off the weight."
    question = Question("new weight", f"what does {name} become?", hint, given)
    uphill = "That goes uphill, and would raise the loss."
    if abs(after - before) < max(MIN_MOVE, MIN_RELATIVE_MOVE * abs(after)):
        ways = ("Up", after > before), ("Down", after < before)
        options = tuple(Option(way, is_right, slip=uphill * (not is_right)) for way, is_right in ways)
        return replace(question, prompt=f"which way does {name} move?", options=options, predicts_state=True)
    slips: tuple[Slip, ...] = (
        Slip((2 * before - after,), uphill),
        Slip((before - direction,), "That leaves out the rate."),
    )
    slips += (Slip((before,), "That is the weight before the update."),)
    if label == DIRECTIONS["sgd"] and len(focus.work.rows) == 1:
        error_term = focus.work.done.blames[focus.place.layer][focus.place.neuron, 0]
        slips += (Slip((before - rate * error_term,), "That uses δ as the gradient. The gradient is δ × the input."),)
    return replace(question, blanks=(blank,), slips=slips)
