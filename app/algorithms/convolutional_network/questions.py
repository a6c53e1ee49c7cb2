"""What is worth asking about one picture's way through the network: a number from each stage, and who wins."""

import math
from dataclasses import replace

import numpy as np

from app.algorithms.convolutional_network.draw import before_step
from app.algorithms.convolutional_network.focus import Now, look_of
from app.algorithms.convolutional_network.model import Reading
from app.algorithms.convolutional_network.steps import Convolve, JudgePicture, Look, Pool, Rectify, WorkOut
from app.algorithms.shared.asking import class_options
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.pictures import square
from app.arrays import Vector, ties_for_highest
from app.scene.arithmetic import Ln, term
from app.scene.numbers import brief, number
from app.scene.question import MAX_ROUNDING_ERROR, Blank, Option, Question, Slip
from app.scene.story import Fact, Story

SURE = 1e-6  # a probability nearer than this to 0 or 1 has too many digits to copy


def ask(moment: Now, story: Story) -> Question | None:
    if not (question := _question(moment, story)):
        return None
    row = look_of(moment)[1]
    who = "The new picture" if row is None else f"{moment.problem.row_name(row)}, before training"
    return replace(question, prompt=f"{who}: {question.prompt}", figure=lambda: before_step(moment))


def _question(moment: Now, story: Story) -> Question | None:
    match moment.lineage:
        case [Convolve(look=look), WorkOut(index=index)]:
            return _products(look, index, story)
        case [Rectify(look=look), WorkOut(index=index, value=value)]:
            return _relu(float(look.seen.sums.flat[index]), value, story)
        case [Pool(look=look), WorkOut(index=index, value=value)]:
            return _pooled(look, index, value, story)
        case [JudgePicture() as step]:
            return _loss(moment, step, story)
        case [Reading() as step]:
            return _winner(moment, step)
    return None


def _lines(values: Vector) -> str:
    return " / ".join(", ".join(map(number, line)) for line in square(values).tolist())


def _products(look: Look, index: int, story: Story) -> Question | None:
    """From the numbers as the figure has them, with two decimals."""
    which, place = divmod(index, look.network.map_side**2)
    pixels, weights = look.seen.patches[:, place, 0].round(2), look.weights.filters[which].round(2)
    value, by_hand = story.working[0].value, float(pixels @ weights)
    blank = Blank("Sum of products", value, rounding_error=abs(by_hand - value))
    if not by_hand or blank.rounding_error > MAX_ROUNDING_ERROR * abs(value):
        return None
    return Question(
        "convolution",
        f"what do the products under filter {which + 1} add up to?",
        "Multiply each pixel in the frame by the weight in the same place, and add up. Blank pixels add nothing.",
        (Fact("For", story.where[-1]), Fact("Pixels", _lines(pixels)), Fact("Filter", _lines(weights))),
        (blank,),
        slips=(
            Slip(
                (float(pixels @ np.abs(weights)),),
                "That drops the minus signs. Ink under a negative weight counts against.",
            ),
            Slip((float(pixels @ weights[::-1]),), "That flips the filter. Here it lies on the picture as it is."),
            Slip((story.working[1].value,), "That goes on to divide and add the bias. Only add up the products."),
        ),
    )


def _choice(right: float, wrong: list[tuple[float, str]]) -> tuple[Option, ...]:
    """In order of size. Numbers that print alike are one option."""
    options = {brief(value): Option(brief(value), False, slip=slip) for value, slip in wrong}
    options[brief(right)] = Option(brief(right), True)
    return tuple(options[text] for text in dict.fromkeys(map(brief, sorted([right, *(value for value, _ in wrong)]))))


def _relu(summed: float, value: float, story: Story) -> Question:
    wrong = [
        (summed, "ReLU lets no negative number through."),
        (-summed, "ReLU never turns a sign round."),
        (0.0, "Only a negative sum is wiped out."),
        (1.0, "That is a switch, on or off. ReLU keeps the strength of what it lets through."),
    ]
    hint, given = "ReLU takes the larger of 0 and the sum.", (Fact("In", story.where[-1]), Fact("Sum", brief(summed)))
    return Question("ReLU", "what does ReLU make of this sum?", hint, given, options=_choice(value, wrong))


def _pooled(look: Look, index: int, value: float, story: Story) -> Question | None:
    which, place = divmod(index, look.network.pooled_side**2)
    block = look.seen.maps[which, np.unique(look.network.blocks[:, place]), 0]
    if np.count_nonzero(block) < 2:
        return None
    wrong = [
        (float(block.min()), "That is the weakest match. Pooling asks whether the pattern is anywhere in the block."),
        (float(block.mean()), "That is the mean. This network keeps one of the block’s own numbers."),
        (float(block.sum()), "That adds them up. This network keeps one of the block’s own numbers."),
    ]
    return Question(
        "pooling",
        "what does pooling make of this block?",
        "It keeps the strongest match, wherever in the block that is.",
        (Fact("For", story.where[-1]), Fact("The block", ", ".join(map(brief, block.tolist())))),
        options=_choice(value, wrong),
    )


def _loss(moment: Now, step: JudgePicture, story: Story) -> Question | None:
    code = int(moment.problem.target.codes[step.row])
    if not SURE < (chance := float(step.probabilities[code])) < 1 - SURE:
        return None
    blank = Blank(story.working[-1].label, story.working[-1].value, -Ln(term(chance)))
    return Question(
        "loss",
        "what is its loss?",
        "Take the natural logarithm, ln, and change its sign.",
        (
            Fact("Right class", f"{class_name(moment.problem, code)}, with a probability of {number(chance)}"),
            Fact("Loss", "−ln(the probability of the right class)"),
        ),
        (blank,),
        slips=(Slip((-math.log10(chance),), "That uses the log key, which is base 10. Use ln."),),
    )


def _winner(moment: Now, step: Reading) -> Question:
    seen = step.look.seen
    scores, right = seen.scores[0], np.flatnonzero(ties_for_highest(seen.probabilities[0])).tolist()
    slips = {
        code: "A score below 0 is a vote against." for code in np.flatnonzero(scores < 0).tolist() if code not in right
    }
    options = class_options(moment.problem, [step.winner, *right], slips)
    return Question(
        "class",
        "which class wins?",
        "Softmax keeps the order of the scores, so there is no need to work it out.",
        options=tuple(
            replace(each, text=f"{each.text}, scoring {number(scores[each.tone])}", key="") for each in options
        ),
    )
