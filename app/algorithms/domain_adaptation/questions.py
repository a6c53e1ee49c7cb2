"""What is worth asking about domain adaptation: a shift, a factor, and where they take a row."""

from dataclasses import replace

import numpy as np

from app.algorithms.domain_adaptation.alignment import Stage
from app.algorithms.domain_adaptation.draw import before_moving
from app.algorithms.domain_adaptation.explain import shown_features
from app.algorithms.domain_adaptation.model import AlignRow
from app.algorithms.domain_adaptation.settings import AdaptationSettings
from app.algorithms.domain_adaptation.steps import Shift, Stretch, Trial, TryRow, transfer_of
from app.algorithms.domain_adaptation.transfer import Transfer
from app.algorithms.domain_adaptation.working import feature_name
from app.algorithms.entry import Moment
from app.arrays import Vector
from app.scene.arithmetic import term
from app.scene.numbers import number
from app.scene.question import Blank, Question, Slip
from app.scene.story import Fact, Story

Now = Moment[AdaptationSettings]


def ask(moment: Now, story: Story) -> Question | None:
    transfer = transfer_of(moment.steps)
    match moment.lineage:
        case [_, Shift() as step] if step.shift:
            return _shift(transfer, story, step)
        case [_, Stretch() as step] if step.source_deviation and step.second_deviation:
            return _factor(transfer, story, step)
        case [Trial(stage=Stage.MEANS | Stage.SPREADS as stage), TryRow(row=row)] if row == transfer.second.rows[-1]:
            measured, name = transfer.measurements(np.array([row]))[0], moment.problem.row_name(row)
            question = _moved(moment, story, stage, measured, name)
            return replace(question, figure=lambda: before_moving(moment, stage, row))
        case [AlignRow(stage=Stage.MEANS | Stage.SPREADS as stage)] if moment.query:
            return _moved(moment, story, stage, moment.query.point[transfer.measured], "the new row")
    return None


def _both(transfer: Transfer, measure: str, source: float, second: float) -> tuple[Fact, Fact]:
    return (
        Fact(transfer.source.title, f"the source, has {measure} {number(source)}"),
        Fact(transfer.second.title, f"has {measure} {number(second)}"),
    )


def _shift(transfer: Transfer, story: Story, step: Shift) -> Question:
    name = feature_name(transfer, step.feature)
    return Question(
        "shift",
        f"To match the means, what is added to every {name} in {transfer.second.title}?",
        "After the shift, its mean must be the source’s.",
        _both(transfer, "mean", step.source_mean, step.second_mean),
        (Blank.of(story.working[-1]),),
        slips=(Slip((-step.shift,), "That is the wrong way round: it would move the source, which stays put."),),
    )


def _factor(transfer: Transfer, story: Story, step: Stretch) -> Question:
    name = feature_name(transfer, step.feature)
    return Question(
        "factor",
        f"To match the spreads, by what factor is {name} scaled in {transfer.second.title}?",
        "Multiplied by the factor, its standard deviation must be the source’s.",
        _both(transfer, "standard deviation", step.source_deviation, step.second_deviation),
        (Blank.of(story.working[-1]),),
        slips=(
            Slip((1 / step.factor,), "That is upside down: it would scale the source, which stays put."),
            Slip((step.factor**2,), "That compares the variances, not the standard deviations."),
        ),
    )


def _moved(moment: Now, story: Story, stage: Stage, measured: Vector, who: str) -> Question:
    transfer = transfer_of(moment.steps)
    feature, alignment = shown_features(moment, transfer)[0], transfer.alignment
    was, name = float(alignment.moved(measured[None], Stage(stage - 1))[0, feature]), feature_name(transfer, feature)
    mean, shift, factor = (
        float(each[feature]) for each in (alignment.source.means, alignment.shifts, alignment.factors)
    )
    given: tuple[Fact, ...] = _both(transfer, "mean", mean, mean - shift)
    hint, slip = (
        "It moves just as far as its domain’s mean must.",
        Slip((was - shift,), "That shifts it the wrong way."),
    )
    moved = term(was) + (term(mean) - (mean - shift))
    if stage == Stage.SPREADS:
        moved = term(mean) + term(factor) * (term(was) - mean)
        given = Fact("Mean", f"{number(mean)}, in both domains"), Fact("Factor", number(factor))
        hint = "The mean stays where it is, and the row’s gap from it is multiplied by the factor."
        slip = Slip((was * factor,), "That scales the value itself, not its gap from the mean.")
    return Question(
        "aligned value",
        f"Once the {stage.name.lower()} match, what is the {name} of {who}?",
        hint,
        (Fact(name, f"is {number(was)} so far, in {transfer.second.title}"), *given),
        (Blank(story.working[0].label, story.working[0].value, moved),),
        slips=(slip,),
    )
