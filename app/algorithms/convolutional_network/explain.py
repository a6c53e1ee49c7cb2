"""The words and working of training, and of the answer."""

from dataclasses import replace

import numpy as np

from app.algorithms.convolutional_network.explain_stages import (
    DESCEND,
    START,
    VOTE,
    chance_text,
    products,
    softmax_lines,
    stage_story,
)
from app.algorithms.convolutional_network.focus import Now, Slope, place_name, slope_of
from app.algorithms.convolutional_network.model import Marks, Reading, Trained, marked
from app.algorithms.convolutional_network.steps import JudgePicture, Stage
from app.algorithms.convolutional_network.training import network_of
from app.algorithms.shared.descent_scenes import crumbs, update_of
from app.algorithms.shared.narration import class_name, describe_change, shared_story
from app.modelling.descent import Batch, Begin, Epoch, MoveWeight, Update
from app.modelling.steps import Ask
from app.scene.arithmetic import Ln, Sigma, Words, long_mean, long_total, ratio, term
from app.scene.numbers import number, percent
from app.scene.story import Fact, Formula, Line, Story
from app.words import counted, shortened

AIM = "To a computer a picture is a grid of numbers: the more ink, the higher. The network will learn to read them."


def explain(moment: Now) -> Story:
    if isinstance(stage := moment.lineage[0], Stage):
        return stage_story(moment, stage)
    match moment.step:
        case Begin() as step:
            return _begin(moment, step)
        case JudgePicture() as step:
            return _picture(moment, step)
        case Epoch() as step:
            return _epoch(moment, step)
        case Batch() as step:
            return _batch(moment, step)
        case MoveWeight() as step:
            return _weight(moment, step, slope_of(moment))
        case Trained() as step:
            return _trained(moment, step)
        case Reading() as step:
            return _reading(moment, step)
        case Ask():
            why = "Draw from the top of the grid to the bottom. The network knows only pictures like those beneath it."
            return Story(("Predict", "The picture"), f"Which {shortened(moment.problem.target.name)} is this?", why)
    story, side = shared_story(moment, AIM), moment.problem.picture_side
    facts = tuple(replace(fact, text=fact.text.replace(", drawn hollow,", "")) for fact in story.facts[1:])
    return replace(
        story, headline=f"{counted(moment.problem.row_count, 'picture')} of {side} × {side} pixels", facts=facts
    )


def _begin(moment: Now, step: Begin) -> Story:
    network, given = network_of(moment.problem), moment.problem.settings.weights
    pooled = network.filters * network.pooled_side**2
    return Story(
        ("Start",),
        f"Start with {counted(network.filters, 'given filter' if given else 'random filter')}",
        "A filter is a 3 × 3 grid of weights, blue above 0 and orange below. First, follow one picture through them.",
        START,
        (
            Fact("Loss", f"{number(step.loss)} on the training pictures"),
            Fact(
                "Each update",
                f"uses {counted(step.descent.batch_size, 'picture')}, at a rate of {number(step.learning_rate or 0)}",
            ),
        ),
        working=(
            Line(
                "Weights",
                term(network.filters) * (term(9) + 1) + term(network.classes) * (term(pooled) + 1),
                network.weight_count,
            ),
        ),
    )


def _picture(moment: Now, step: JudgePicture) -> Story:
    problem = moment.problem
    code, scores = int(problem.target.codes[step.row]), step.look.seen.scores[0]
    chance, name = float(step.probabilities[code]), problem.row_name(step.row)
    # A probability that has rounded to 0 or 1 no longer holds the loss, but the scores do.
    if 1e-300 < chance < 1 - 1e-9:
        loss = -Ln(term(chance))
    else:
        loss = Ln(term(float(np.exp(scores - scores.max()).sum()))) + float(scores.max() - scores[code])
    return Story(
        (*crumbs(moment), name) if len(moment.lineage) > 1 else ("One picture", "Loss"),
        f"{name} is {class_name(problem, code)}, which gets {chance_text(chance)}",
        "The less probability the right class gets, the higher the loss. Training moves every weight to bring it down.",
        DESCEND,
        formula=Formula("loss", -Ln(Words("probability of the right class"))),
        working=(replace(softmax_lines(step.look, code)[1], chosen=False), Line("Loss", loss, step.loss, chosen=True)),
    )


def _right(label: str, marks: Marks) -> Line:
    return Line(f"{label} rows right", ratio(marks.right, marks.rows), marks.right / marks.rows)


def _epoch(moment: Now, step: Epoch) -> Story:
    earlier = [each for each in moment.so_far if isinstance(each, Begin | Epoch)][-2]
    facts, working = [Fact("It was", number(earlier.loss))], []
    if test := moment.problem.held_out:
        marks = marked(network_of(moment.problem), step.weights, test)
        facts.append(Fact("Test loss", f"{number(marks.loss)}, on pictures that it never learns from"))
        working.append(_right("Test", marks))
    return Story(
        crumbs(moment),
        f"The training loss {describe_change(earlier.loss, step.loss)} {number(step.loss)}",
        f"Every picture has been seen once more, in {counted(step.descent.batch_count, 'batch', 'batches')}. "
        "Nobody designs the filters: each batch nudges them.",
        DESCEND,
        tuple(facts),
        working=tuple(working),
    )


def _move(update: Update, index: int, label: str) -> Line:
    assert update.gradient is not None
    moved = term(update.before[index]) - term(update.descent.rate or 0) * update.gradient[index]
    return Line(label, moved, update.weights[index], chosen=True)


def _batch(moment: Now, step: Batch) -> Story:
    assert step.gradient is not None
    network = network_of(moment.problem)
    which, place = divmod(index := int(np.abs(step.gradient[: network.ends[0]]).argmax()), 9)
    return Story(
        crumbs(moment),
        f"A batch of {counted(len(step.rows(moment.problem)), 'picture')} moves the {network.weight_count:,} weights",
        "The gradient points uphill on the loss, so each weight moves the other way.",
        DESCEND,
        (Fact("For example", f"filter {which + 1} at {place_name(place)}", key=f"filter-{which}"),),
        Formula("new", Words("weight") - Words("rate") * Words("gradient")),
        (_move(step, index, "New weight"),),
    )


def _weight(moment: Now, step: MoveWeight, slope: Slope) -> Story:
    update, problem, weight, network = update_of(moment), moment.problem, slope.weight, slope.look.network
    assert update
    who, which = problem.row_name(slope.row), (weight.filter or 0) + 1
    if weight.code is None:
        blame = slope.blame[weight.filter]
        why = "Blame is how fast the loss grows with a sum. It reaches only the sums that ReLU and pooling let through."
        if weight.part == "filter":
            name, pull = f"Filter {which} at {place_name(weight.place)}", products(blame, slope.under, 3) / network.ink
            rule = Sigma(Words("blame") * Words("pixel")) / network.ink
        else:
            blamed = blame[blame != 0] if blame.any() else blame[:1]
            name, pull, rule = (
                f"The bias of filter {which}",
                long_total(blamed, lambda i: blamed[i]),
                Sigma(Words("blame")),
            )
        first = _blame_line(slope)
    else:
        label, error = class_name(problem, weight.code), float(slope.errors[weight.code])
        why = "A picture’s error is the probability that this class got, less 1 if it is the right class."
        truth = int(problem.target.codes[slope.row] == weight.code)
        first = Line("Error", term(slope.look.seen.probabilities[0, weight.code]) - truth, error)
        name, pull, rule = f"The bias of {label}", term(error), Words("error")
        if weight.filter is not None:
            name = f"A weight from map {which} to {label}"
            pull, rule = pull * slope.look.seen.pooled[weight.filter, weight.place, 0], rule * Words("pooled")
    change = step.weights[step.index] - update.before[step.index]
    way = "goes up to" if change > 0 else "goes down to" if change else "stays at"
    pulls = slope.pulls[np.argsort(-np.abs(slope.pulls), kind="stable")]
    return Story(
        (*crumbs(moment), f"Weight {step.index + 1:,} of {len(step.weights):,}"),
        f"{name} {way} {number(step.weights[step.index])}",
        why,
        DESCEND,
        formula=Formula("pull", rule, f"The gradient is the pictures’ mean pull. {who} pulls hardest:"),
        working=(
            first,
            Line("Its pull", pull, slope.pull),
            Line("Gradient", long_mean(pulls, 3), step.slope),
            _move(update, step.index, "New weight"),
        ),
    )


def _blame_line(slope: Slope) -> Line:
    """Where the first blame comes from: each class's error, times its weight for that pooled number."""
    network, which = slope.look.network, slope.weight.filter or 0
    blamed = np.flatnonzero(slope.blame[which] * (slope.under if slope.weight.part == "filter" else 1))
    if not len(blamed):
        return Line("Blame", term(0), 0)
    block = int((network.blocks == blamed[0]).any(axis=0).argmax())
    weights = slope.look.weights.votes[:, which * network.pooled_side**2 + block]
    order = np.argsort(-np.abs(slope.errors * weights), kind="stable")
    return Line("First blame", products(slope.errors[order], weights[order], 3), slope.blame[which, blamed[0]])


def _trained(moment: Now, step: Trained) -> Story:
    marks, rows = (step.test, "test") if step.test else (step.training, "training")
    score = f"{percent(marks.right / marks.rows)} of the {rows} pictures"
    headlines = {"finished": f"The network reads {score} rightly", "diverged": "Training blew up"}
    facts = [Fact("Training loss", number(step.training.loss))]
    if step.test:
        facts.append(Fact("Test loss", number(step.test.loss)))
    headline = headlines.get(step.stopped.reason, f"Stopped unfinished, with {score} right")
    return Story(
        ("Done",), headline, step.stopped.text, facts=tuple(facts), working=(_right("Training", step.training),)
    )


def _reading(moment: Now, step: Reading) -> Story:
    problem, chances = moment.problem, step.look.seen.probabilities[0]
    second = next(code for code in np.argsort(-chances, kind="stable").tolist() if code != step.winner)
    why = f"It gets {chance_text(chances[step.winner])}. "
    why += f"Next comes {class_name(problem, second)}, with {chance_text(chances[second])}."
    if not step.look.picture.any():
        why = "The picture is blank, so this is only what the biases favour. Draw on the grid."
    elif (step.look.picture < problem.corners[0].min()).any() or (step.look.picture > problem.corners[1].max()).any():
        why += " Some pixels lie outside the range of the training pictures."
    return Story(
        ("Predict", "Answer"),
        f"{shortened(problem.target.name)}: {shortened(problem.target.labels[step.winner])}",
        why,
        VOTE,
        working=softmax_lines(step.look, step.winner),
    )
