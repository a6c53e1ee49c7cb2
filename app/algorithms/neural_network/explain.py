"""The top level of a network's run in words: its start, each epoch and batch, its end, and a prediction."""

import numpy as np

from app.algorithms.neural_network.explain_update import FORWARD, START, UPDATE, neuron_story, part_story
from app.algorithms.neural_network.focus import Focus, NetworkMoment, focus_of, gradient_sizes
from app.algorithms.neural_network.model import LayerOutputs, Trained, Verdict
from app.algorithms.neural_network.names import layer_name, neuron_name
from app.algorithms.neural_network.overview import held_out_losses, is_deep
from app.algorithms.neural_network.settings import LOSS_NAMES
from app.algorithms.neural_network.steps import Neuron
from app.algorithms.neural_network.training import PLATEAU, STUCK
from app.algorithms.neural_network.working import mark_output, output_line
from app.algorithms.shared.descent_scenes import crumbs
from app.algorithms.shared.narration import (
    cautions,
    class_name,
    describe_change,
    describe_highest,
    rows_right,
    shared_story,
)
from app.modelling.descent import Batch, Begin, Epoch
from app.modelling.sample import SAMPLE_SIZE, sample_rows
from app.scene.arithmetic import term
from app.scene.numbers import OpenProbability, coordinates, number
from app.scene.story import Fact, Line, Offer, Story
from app.words import counted, listed, shortened

OPTIMIZER_NAMES = {"sgd": "plain descent", "momentum": "momentum", "adam": "Adam"}
MOST_LINES = 3
FEW_ROWS = 8
OVERFITTED = 1.5  # times its lowest test loss
VANISHING = 100  # times smaller in the first layer than in the last


def explain(moment: NetworkMoment) -> Story:
    focus = focus_of(moment)
    match moment.step:
        case Begin() as step:
            return _begin(step, focus)
        case Epoch() as step:
            return _epoch(moment, step, focus)
        case Batch() as step:
            return _batch(moment, step, focus)
        case Trained() as step:
            return _trained(moment, step, focus)
        case LayerOutputs() as step:
            return _layer(step, focus)
        case Neuron() as step if moment.query:
            return neuron_story(("Predict", layer_name(focus.design, step.layer)), step, focus)
        case Verdict() as step:
            return _verdict(moment, step, focus)
    if focus.work:
        return part_story(moment, focus)
    names = listed((shortened(target.name, 24) for target in moment.problem.targets), most=3)
    if focus.objective.network.depth == 1:
        return shared_story(moment, f"With no hidden layer, one weighted sum must do for each answer about {names}.")
    return shared_story(
        moment, f"Each hidden neuron will learn one simple pattern. Together they will predict {names}."
    )


def _begin(step: Begin, focus: Focus) -> Story:
    design, descent, settings = focus.design, step.descent, focus.objective.settings
    rows = counted(descent.batch_size, "row")
    facts = [
        Fact("Loss", f"{number(step.loss)}, the {LOSS_NAMES[design.network.loss]}"),
        Fact(
            "Each update", f"{rows}, by {OPTIMIZER_NAMES[settings.optimizer]} at a rate of {number(descent.rate or 0)}"
        ),
    ]
    if design.scales_targets:
        centre, spread = (number(part[0]) for part in design.target_scale)
        facts.append(Fact("Target", f"is standardised: less {centre}, and divided by {spread}"))
    count = counted(len(step.weights), "weight")
    if settings.weights:
        return Story(
            ("Start",), f"Start from the {count} given", "The loss says how badly they do.", START, tuple(facts)
        )
    why = "Neurons that started alike would stay alike. The loss says how badly the network does."
    return Story(("Start",), f"Start with {count}, drawn at random", why, START, tuple(facts))


def _right(focus: Focus) -> tuple[Line, ...]:
    problem = focus.design.problem
    if not problem.target.classes:
        return ()
    return (rows_right(problem, focus.predictor.predict(problem.matrix).astype(np.intp)),)


def _test_loss(moment: NetworkMoment, epoch: int) -> list[Fact]:
    losses = held_out_losses(moment.problem, moment.steps)
    return [Fact("Test loss", number(losses[epoch]))] if len(losses) else []


def _epoch(moment: NetworkMoment, step: Epoch, focus: Focus) -> Story:
    earlier, batches = moment.steps[moment.path[0] - 2], step.descent.batch_count
    assert isinstance(earlier, Begin | Epoch)
    why = "The rows went forward, the blame went backward, and the weights were updated."
    if batches > 1:
        why = f"Each of {batches:,} batches went forward, sent its blame backward, and updated the weights."
    verb = describe_change(earlier.loss, step.loss)
    facts = (Fact("It was", number(earlier.loss)), *_test_loss(moment, step.epoch))
    working = _right(focus) if moment.problem.row_count <= SAMPLE_SIZE else ()
    return Story(crumbs(moment), f"The training loss {verb} {number(step.loss)}", why, UPDATE, facts, working=working)


def _batch(moment: NetworkMoment, step: Batch, focus: Focus) -> Story:
    problem, rows = moment.problem, step.rows(moment.problem)
    who = problem.row_name(int(rows[0])) if len(rows) == 1 else f"A batch of {len(rows):,} rows"
    facts = (
        Fact("Rows", listed([*map(problem.row_name, rows[:3].tolist()), *rows[3:]], most=3 + (len(rows) > 3))),
        Fact("Largest move", number(np.abs(step.weights - step.before).max())),
    )
    why = "An update has four parts: the forward pass, the loss, the backward pass, and the move itself."
    return Story(crumbs(moment), f"{who} moves the weights", why, UPDATE, facts)


def _trained(moment: NetworkMoment, step: Trained, focus: Focus) -> Story:
    epochs, right = len(moment.steps) - 3, _right(focus)
    taken = counted(epochs, "epoch")
    headline = f"Did not converge in {taken}" if epochs else "The weights are untrained"
    if step.stopped.reason == "diverged":
        headline = "Training diverged"
    elif step.stopped.text == STUCK:
        headline = f"Still guessing after {taken}"
    elif step.stopped.text == PLATEAU:
        headline = f"On a plateau after {taken}"
    elif step.stopped.succeeded:
        headline = f"The loss converges after {taken}"
        if right and right[0].value == 1:
            headline = f"After {taken} every training row is right"
    why, offer = _advice(moment, step, focus, right)
    facts = (Fact("Training loss", number(step.loss)), *_test_loss(moment, epochs))
    return Story(("Done",), headline, why, UPDATE, facts, working=right, offer=offer)


def _advice(moment: NetworkMoment, step: Trained, focus: Focus, right: tuple[Line, ...]) -> tuple[str, Offer | None]:
    settings, network, why = moment.problem.settings, focus.objective.network, step.stopped.text
    tests, epochs = held_out_losses(moment.problem, moment.steps), len(moment.steps) - 3
    is_poor = step.loss > focus.objective.guessing / 2
    if step.stopped.reason == "diverged":
        rate = moment.steps[1].learning_rate if isinstance(moment.steps[1], Begin) else None
        return why, Offer("Try a tenth of the rate", {"learning_rate": float(f"{(rate or 1) / 10:.2g}")})
    if not epochs:
        return why, None
    if is_poor and is_deep(network) and network.activation == "sigmoid":
        sizes = gradient_sizes(focus.objective.passed(step.weights, sample_rows(moment.problem)))
        if sizes[0] * VANISHING < sizes[-1]:
            why = "Each sigmoid passes back at most a quarter of the blame, so the first layers hardly learn."
            return why, Offer("Try ReLU", {"activation": "relu"})
    if is_poor and network.depth == 1:
        if not (settings.squares or settings.products or settings.sines):
            why += " With no hidden layer it can only draw straight lines."
        return why, Offer("Add a hidden layer", {"hidden": [4], "weights": None})
    if len(tests) and tests[-1] > OVERFITTED * tests.min() + focus.objective.guessing / 5 and not settings.l2:
        why = f"The test loss was lowest at epoch {tests.argmin():,}. Since then the network has been overfitting."
        return why, Offer("Hold the weights with a penalty", {"l2": 0.01})
    if right and network.depth > 1 and not settings.weights and moment.problem.row_count <= FEW_ROWS:
        if right[0].value < 1:
            return f"{why} Another start may do better.", Offer("Try one", {"seed": (settings.seed + 1) % 2**32})
        return why, Offer("Try it with no hidden layer", {"hidden": []})
    return why, None


def _layer(step: LayerOutputs, focus: Focus) -> Story:
    name, count = layer_name(focus.design, step.layer), len(step.outputs)
    shown = sorted(np.argsort(-np.abs(step.outputs), kind="stable")[:MOST_LINES].tolist())
    headline = f"{name} turns {counted(len(focus.outputs(step.layer - 1)), 'number')} into {count:,}"
    if step.layer == focus.objective.network.depth:
        outputs = [mark_output(focus.objective.network, step.layer, output) for output in step.outputs]
        headline = f"The output is {coordinates(outputs, 3) if count > 1 else number(outputs[0])}"
    why = "Each neuron weighs what comes in, adds its bias, and bends that sum."
    working = tuple(output_line(focus, step.layer, neuron) for neuron in shown)
    return Story(("Predict", name), headline, why, FORWARD, (Fact("Sums", coordinates(step.sums)),), working=working)


def _verdict(moment: NetworkMoment, step: Verdict, focus: Focus) -> Story:
    problem, design, depth = moment.problem, focus.design, focus.objective.network.depth
    name = shortened(problem.target.name)
    if step.winner is not None and step.probabilities:
        label = problem.target.labels[step.winner]
        chance = number(OpenProbability(step.probabilities[label]))
        rank = describe_highest(np.array([*step.probabilities.values()]))
        why = f"The probability of {class_name(problem, step.winner)} is {chance}, {rank}."
        working = (output_line(focus, depth, step.winner if len(step.outputs) > 1 else 0, chosen=True),)
        return Story(("Predict", "Answer"), f"{name}: {shortened(label)}", why + cautions(moment), working=working)
    values, (centres, spreads) = np.atleast_1d(np.array(step.value, dtype=float)), design.target_scale
    lines = tuple(
        Line(neuron_name(design, depth, index), term(output) * spreads[index] + centres[index], values[index])
        if design.scales_targets
        else output_line(focus, depth, index)
        for index, output in enumerate(step.outputs[:MOST_LINES].tolist())
    )
    why = "The output is put back in the target’s own units." if design.scales_targets else "The output is the answer."
    answers = [
        f"{shortened(each.name, 20)}: {number(value)}" for each, value in zip(problem.targets, values, strict=True)
    ]
    return Story(("Predict", "Answer"), listed(answers, most=2), why + cautions(moment), working=lines)
