"""The words and working of one picture's way through the network."""

import numpy as np

from app.algorithms.convolutional_network.focus import Now, place_name
from app.algorithms.convolutional_network.steps import Convolve, Look, Pool, Rectify, Score, Stage, WorkOut
from app.algorithms.shared.narration import class_name
from app.arrays import Vector
from app.scene.arithmetic import Exp, Expression, Sigma, Words, largest, long_total, term
from app.scene.marks import class_key
from app.scene.numbers import OpenProbability, number, percent
from app.scene.story import Formula, Line, Story
from app.words import counted

START, CONVOLVE, POOL, VOTE, DESCEND = range(5)
SAFE_POWER = 30  # beyond this the top score is taken off every score, which changes no probability


def stage_story(moment: Now, stage: Stage) -> Story:
    """A whole stage is told with the working of its largest number, and a detail with its own."""
    index = moment.step.index if isinstance(moment.step, WorkOut) else None
    lead = "Predict" if moment.query else "One picture"
    match stage:
        case Convolve():
            return _convolve(lead, stage, index)
        case Rectify():
            return _rectify(lead, stage, index)
        case Pool():
            return _pool(lead, stage, index)
        case Score():
            return _score(moment, lead, stage, index)
    return _share(moment, lead, stage, index)


def products(left: Vector, right: Vector, most: int = 4) -> Expression:
    """A sum of products, without those that are 0."""
    used = np.flatnonzero(left * right)
    return (
        long_total((left * right)[used], lambda i: term(left[used[i]]) * right[used[i]], most) if len(used) else term(0)
    )


def _located(stage: Stage, index: int | None, side: int) -> tuple[int, int, str]:
    which, place = divmod(int(stage.values.argmax()) if index is None else index, side**2)
    return which, place, f"Map {which + 1}, {place_name(place, side)}"


def _convolve(lead: str, stage: Stage, index: int | None) -> Story:
    look, network = stage.look, stage.look.network
    which, place, name = _located(stage, index, network.map_side)
    patch, weights = look.seen.patches[:, place, 0], look.weights.filters[which]
    value, summed = float(look.seen.sums[which, place, 0]), float(patch @ weights)
    working = (
        Line("Products", products(patch, weights, 9 if index is not None else 4), summed),
        Line("Sum", term(summed) / network.ink + look.weights.filter_biases[which], value, chosen=True),
    )
    legend = f"{number(network.ink)} is the darkest pixel in training" + f". The largest sum is in {name.lower()}:" * (
        index is None
    )
    rule = Formula("sum", Sigma(Words("pixel") * Words("weight")) / network.ink + Words("bias"), legend)
    if index is None:
        headline = f"{counted(network.filters, 'filter slides', 'filters slide')} over the picture"
        why = f"At each of {network.map_side**2} places a filter gives one number: high where the ink matches it."
        return Story((lead, "Convolution"), headline, why, CONVOLVE, formula=rule, working=working)
    headline = f"Here filter {which + 1} gives {number(value)}"
    why = "Multiply each pixel by the weight that lies on it, and add up." + " Blank pixels add nothing." * (
        not patch.all()
    )
    return Story((lead, "Convolution", name), headline, why, CONVOLVE, formula=rule, working=working)


def _rectify(lead: str, stage: Stage, index: int | None) -> Story:
    sums, side = stage.look.seen.sums.ravel(), stage.look.network.map_side
    rule = Formula("ReLU", largest(0, Words("sum")))

    def line(at: int) -> Line:
        which = at // side**2
        label = f"Map {which + 1}" if index is None else "ReLU"
        return Line(label, largest(0, sums[at]), stage.values[at], key=f"filter-{which}", chosen=index is not None)

    if index is None:
        headline = f"ReLU turns {counted(int((sums < 0).sum()), 'negative sum')} into 0"
        why = "What is left is a feature map for each filter: where in the picture its pattern was found."
        working = (line(int(sums.argmin())), line(int(sums.argmax())))
        return Story((lead, "ReLU"), headline, why, CONVOLVE, formula=rule, working=working)
    headline = f"{number(sums[index])} {'becomes 0' if sums[index] < 0 else 'stays as it is'}"
    why = (
        "The pattern is here, and its strength is kept."
        if sums[index] > 0
        else "The pattern is not here, and by how much does not matter."
    )
    return Story(
        (lead, "ReLU", _located(stage, index, side)[2]), headline, why, CONVOLVE, formula=rule, working=(line(index),)
    )


def _pool(lead: str, stage: Stage, index: int | None) -> Story:
    network, seen = stage.look.network, stage.look.seen
    which, place, name = _located(stage, index, network.pooled_side)
    block, value = seen.maps[which, np.unique(network.blocks[:, place]), 0], float(seen.pooled[which, place, 0])
    kept = largest(*block) if len(block) > 1 else term(value)
    working = (Line(f"Map {which + 1}", kept, value, key=f"filter-{which}", chosen=True),)
    why = (
        "Only the largest number of each 2 × 2 block is kept, so a stroke may shift a little and still count the same."
    )
    if index is None:
        sides = (f"{side} × {side}" for side in (network.map_side, network.pooled_side))
        return Story(
            (lead, "Pooling"), f"Pooling shrinks each map from {' to '.join(sides)}", why, POOL, working=working
        )
    return Story((lead, "Pooling", name), f"The largest in this block is {number(value)}", why, POOL, working=working)


def _score(moment: Now, lead: str, stage: Stage, index: int | None) -> Story:
    look, code = stage.look, int(stage.values.argmax()) if index is None else index
    name, pooled, weights = class_name(moment.problem, code), look.seen.pooled.ravel(), look.weights.votes[code]
    votes, score = float(pooled @ weights), float(stage.values[code])
    working = (
        Line("Votes", products(pooled, weights), votes),
        Line("Score", term(votes) + look.weights.class_biases[code], score, key=class_key(code), chosen=True),
    )
    rule = Formula("score", Sigma(Words("pooled") * Words("weight")) + Words("bias"))
    why = f"Each class has its own weight for each of the {len(pooled):,} pooled numbers."
    if index is None:
        why += " Blue lines vote for a class, and orange against."
        return Story(
            (lead, "Scores"),
            f"The top score, {number(score)}, goes to {name}",
            why,
            VOTE,
            formula=rule,
            working=working,
        )
    return Story(
        (lead, "Scores", name), f"The score of {name} is {number(score)}", why, VOTE, formula=rule, working=working
    )


def softmax_lines(look: Look, code: int) -> tuple[Line, Line]:
    scores = look.seen.scores[0]
    shift = float(scores.max()) if abs(scores.max()) > SAFE_POWER else 0.0
    powers = np.exp(scores - shift)

    def power(each: int) -> Expression:
        return Exp(term(scores[each]) - shift if shift else term(scores[each]))

    order = np.argsort(-scores, kind="stable")
    summed = long_total(powers[order], lambda rank: power(order[rank]))
    chance = OpenProbability(look.seen.probabilities[0, code])
    return (
        Line("Total", summed, float(powers.sum())),
        Line("Probability", power(code) / float(powers.sum()), chance, key=class_key(code), chosen=True),
    )


def _share(moment: Now, lead: str, stage: Stage, index: int | None) -> Story:
    code = int(stage.values.argmax()) if index is None else index
    name = class_name(moment.problem, code)
    return Story(
        (lead, "Softmax", *[name] * (index is not None)),
        f"Softmax gives {name} {chance_text(stage.values[code])}",
        "exp makes every score positive, and dividing by the total makes them add up to 1."
        + " Taking the top score off each changes nothing." * bool(abs(stage.look.seen.scores.max()) > SAFE_POWER),
        VOTE,
        formula=Formula("probability", Exp(Words("score")) / Sigma(Exp(Words("score")))),
        working=softmax_lines(stage.look, code),
    )


def chance_text(share: float) -> str:
    return "under 0.1%" if share < 0.001 else "over 99.9%" if share > 0.999 else percent(share)
