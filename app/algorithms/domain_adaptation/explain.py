"""Each step of domain adaptation in words and working."""

from dataclasses import replace

import numpy as np

from app.algorithms.domain_adaptation.alignment import Stage, is_singular
from app.algorithms.domain_adaptation.model import Adapted, AlignRow, Verdict
from app.algorithms.domain_adaptation.settings import AdaptationSettings
from app.algorithms.domain_adaptation.steps import Correlate, Shift, Stretch, Train, Trial, TryRow, Weigh, transfer_of
from app.algorithms.domain_adaptation.transfer import Transfer
from app.algorithms.domain_adaptation.working import (
    MOST_LINES,
    STAGE_NAMES,
    correlation_line,
    deviation_line,
    feature_name,
    has_diagonals,
    mean_line,
    move_lines,
    result_text,
    said,
    score_line,
    weight_lines,
)
from app.algorithms.entry import Moment
from app.algorithms.shared.narration import shared_story
from app.algorithms.shared.wrapped import caution_about
from app.algorithms.shared.wrapped_scenes import cells_of, learner_name, learner_reasons
from app.arrays import TOLERANCE, Vector
from app.modelling.steps import Ask
from app.scene.arithmetic import ratio, term
from app.scene.numbers import coordinates, number
from app.scene.story import Fact, Line, Story
from app.words import counted, listed, shortened

TRAIN = 0  # each later line of the recipe is the stage of that number
MOVES = (
    "",
    "Every row of the domain gets the same shift.",
    "Its distance from the mean is multiplied by each feature’s factor.",
    "Its standard scores are mixed, then turned back into units.",
)


def explain(moment: Moment[AdaptationSettings]) -> Story:
    transfer = transfer_of(moment.steps)
    match moment.lineage:
        case [Train() as step]:
            return _train(transfer, step)
        case [Trial() as step]:
            return _trial(transfer, step, shown_features(moment, transfer))
        case [_, Shift() as step]:
            return _shift(transfer, step)
        case [_, Stretch() as step]:
            return _stretch(transfer, step)
        case [_, Correlate() as step]:
            return _correlate(transfer, step)
        case [_, Weigh() as step]:
            return _weigh(transfer, step)
        case [Trial(stage=stage), TryRow() as step]:
            return _try_row(transfer, stage, step, shown_features(moment, transfer))
        case [Adapted() as step]:
            return _done(transfer, step)
        case [AlignRow() as step] if moment.query:
            return _align_row(transfer, step, moment.query.point[transfer.measured], shown_features(moment, transfer))
        case [Verdict() as step]:
            return _verdict(transfer, step)
    source, second = transfer.source.title, transfer.second.title
    story = shared_story(
        moment, f"They come from two places. A model will learn from {source}, and be used on {second}."
    )
    if isinstance(moment.step, Ask):
        return replace(story, text=f"It comes from {second}, so it is aligned before the model sees it.")
    return story


def shown_features(moment: Moment[AdaptationSettings], transfer: Transfer) -> list[int]:
    """The measured features whose working is set out: those that are drawn, if they are."""
    drawn = [transfer.measured.index(axis) for axis in moment.axes if axis in transfer.measured]
    return list(dict.fromkeys([*drawn, *range(len(transfer.measured))]))[:MOST_LINES]


def _no_score(transfer: Transfer) -> str:
    return f"{transfer.second.title} has no labels, so no score can be given."


def _train(transfer: Transfer, step: Train) -> Story:
    source, second, problem = transfer.source.title, transfer.second.title, transfer.problem
    facts = [Fact(second, f"{counted(step.second_rows, 'row')}, drawn hollow")]
    if step.other_rows:
        facts.append(Fact("Not used", f"{counted(step.other_rows, 'row')} from neither; the settings choose the two"))
    if kept := [shortened(each.name, 16) for each in problem.features if each.name not in step.measured]:
        facts.append(Fact("Not aligned", f"{listed(kept, most=3)}: categories mean the same anywhere"))
    why = f"The learner, {learner_name(problem)}, is trained once. It never sees a label from {second}."
    headline = f"Train on {counted(step.trained_on, 'row')} from {source}"
    return Story(("Train",), headline, why + caution_about(transfer.fit), TRAIN, tuple(facts))


def _trial(transfer: Transfer, step: Trial, shown: list[int]) -> Story:
    source, second, alignment = transfer.source.title, transfer.second.title, transfer.alignment
    ours, theirs, facts = alignment.source, alignment.second, []
    working: list[Line] = []
    if step.stage == Stage.RAW:
        headline = f"Try it on {second}"
        why = f"The model knows only how {source} measures. If {second} measures differently, it is misled."
        facts = [Fact(source, f"mean {coordinates(ours.means)}"), Fact(second, f"mean {coordinates(theirs.means)}")]
    elif step.stage == Stage.MEANS:
        headline, why = (
            "Shift the means",
            f"All of {second}’s rows slide together, until their mean lies on {source}’s.",
        )
        working = [_shift_line(transfer, feature, feature_name(transfer, feature)) for feature in shown]
    elif step.stage == Stage.SPREADS:
        headline = "Match the spreads"
        why = f"Each feature is stretched or squeezed about its mean, to have {source}’s standard deviation."
        working = [_factor_line(transfer, feature, feature_name(transfer, feature)) for feature in shown]
        if constant := np.flatnonzero(theirs.deviations == 0).tolist():
            names = listed((feature_name(transfer, each) for each in constant), most=2)
            why = f"Features are stretched to {source}’s spread, except {names}: constant in {second}."
    else:
        headline, why = "Match the covariances", f"The cloud is tilted, so that features rise together as in {source}."
        if is_singular(alignment.correlations[1]):
            why = f"{second} has too few rows, or a feature that follows from others, so this may match only in part."
        facts = [_widest_gap(transfer)]
    if step.score is None:
        facts.append(Fact("Score", _no_score(transfer)))
    else:
        headline += f": {result_text(step.score)}"
        working.append(score_line("Typical miss" if step.score.right is None else "Right", step.score, chosen=True))
    return Story((STAGE_NAMES[step.stage],), headline, why, step.stage, tuple(facts), working=tuple(working))


def _widest_gap(transfer: Transfer) -> Fact:
    source, second = transfer.alignment.correlations
    i, j = divmod(int(np.triu(np.abs(source - second) + 1, 1).argmax()), len(source))
    names = listed(feature_name(transfer, each) for each in transfer.alignment.varying[[i, j]])
    ours, theirs = (
        f"{number(source[i, j])} in {transfer.source.title}",
        f"{number(second[i, j])} in {transfer.second.title}",
    )
    return Fact("Correlation", f"of {names}: {ours}, and was {theirs}")


def _shift_line(transfer: Transfer, feature: int, label: str) -> Line:
    alignment = transfer.alignment
    gap = term(alignment.source.means[feature]) - alignment.second.means[feature]
    return Line(label, gap, float(alignment.shifts[feature]))


def _factor_line(transfer: Transfer, feature: int, label: str) -> Line:
    alignment = transfer.alignment
    ours, theirs = alignment.source.deviations[feature], alignment.second.deviations[feature]
    return Line(label, ratio(ours, theirs) if theirs else term(1), float(alignment.factors[feature]))


def _shift(transfer: Transfer, step: Shift) -> Story:
    name = feature_name(transfer, step.feature)
    means = (mean_line(transfer, domain, moments, step.feature) for domain, moments in transfer.sides)
    return Story(
        (STAGE_NAMES[Stage.MEANS], name),
        f"{name} will shift by {number(step.shift)}",
        "Find its mean in each domain. The shift is the gap between them.",
        Stage.MEANS,
        working=(*means, replace(_shift_line(transfer, step.feature, "Shift"), chosen=True)),
    )


def _stretch(transfer: Transfer, step: Stretch) -> Story:
    name = feature_name(transfer, step.feature)
    headline = f"{name} will be scaled by {number(step.factor)}"
    why = "A standard deviation comes from each row’s gap from the mean. The factor is the ratio of the two."
    if not step.second_deviation:
        headline, why = (
            f"{name} stays as it is",
            f"It is constant in {transfer.second.title}: no stretch can spread it.",
        )
    elif not step.source_deviation:
        why = f"It is constant in {transfer.source.title}, so every row is given that one value."
    deviations = (deviation_line(transfer, domain, moments, step.feature) for domain, moments in transfer.sides)
    factor = replace(_factor_line(transfer, step.feature, "Factor"), chosen=True)
    return Story((STAGE_NAMES[Stage.SPREADS], name), headline, why, Stage.SPREADS, working=(*deviations, factor))


def _correlate(transfer: Transfer, step: Correlate) -> Story:
    names = listed(feature_name(transfer, feature) for feature in step.features)
    sides = zip(transfer.sides, (step.source_correlation, step.second_correlation), strict=True)
    return Story(
        (STAGE_NAMES[Stage.COVARIANCES], "Correlation"),
        f"How {names} vary together",
        "Multiply each row’s two gaps from the mean, and add up. Then divide by n − 1 and by both deviations.",
        Stage.COVARIANCES,
        working=tuple(correlation_line(transfer, *side, step.features, value) for side, value in sides),
    )


def _weigh(transfer: Transfer, step: Weigh) -> Story:
    name = feature_name(transfer, step.feature)
    why = (
        f"One matrix takes {transfer.second.title}’s correlations out, and another puts {transfer.source.title}’s in. "
        "Their product gives each feature’s share; the largest are shown."
    )
    if has_diagonals(transfer):
        why = "The correlations give a stretch for each diagonal, and those give each feature’s share."
    where = (STAGE_NAMES[Stage.COVARIANCES], "Mix")
    return Story(
        where, f"The mix that makes the new {name}", why, Stage.COVARIANCES, working=weight_lines(transfer, step)
    )


def _origin(transfer: Transfer, measured: Vector, stage: Stage) -> Fact:
    if stage == Stage.COVARIANCES:
        return Fact("Standard scores", coordinates(transfer.alignment.standard_scores(measured[None])[0]))
    return Fact("Was at", coordinates(transfer.alignment.moved(measured[None], Stage(stage - 1))[0]))


def _try_row(transfer: Transfer, stage: Stage, step: TryRow, shown: list[int]) -> Story:
    problem, answer = transfer.problem, said(step.answer)
    row, where = problem.row_name(step.row), (STAGE_NAMES[stage], problem.row_name(step.row))
    headline = f"{row} is {'still ' * (stage > Stage.RAW) if step.answer == step.was else 'now '}"
    headline += f"called {answer}" if problem.target.classes else f"put at {answer}"
    check = "It has no label to check." if step.label is None else f"Its label is {said(step.label)}."
    if step.label == step.answer:
        check = "That is right."
    elif step.label is not None and problem.target.classes:
        check = f"That is wrong: its label is {said(step.label)}."
    if stage == Stage.RAW:
        facts, working = learner_reasons(transfer.fit, cells_of(problem, step.row))
        return Story(
            where, headline, f"{check} The model sees it at {coordinates(step.values)}.", stage, facts, working=working
        )
    measured = transfer.measurements(np.array([step.row]))[0]
    facts, working = (_origin(transfer, measured, stage),), move_lines(transfer, measured, stage, shown)
    return Story(where, headline, f"{check} {MOVES[stage]}", stage, facts, working=working)


def _done(transfer: Transfer, step: Adapted) -> Story:
    if not step.scores:
        headline = f"{transfer.second.title} is aligned with {transfer.source.title}"
        return Story(("Done",), headline, f"{step.stopped.text} {_no_score(transfer)}")
    first, *_, last = step.scores.values()
    gain = (last.value - first.value) * (-1 if last.right is None else 1)
    gain *= abs(gain) > TOLERANCE * abs(first.value)
    before = number(first.value) if first.right is None else f"{first.right:,}"
    headline, why = f"Aligning left the score as it was: {result_text(last)}", step.stopped.text
    if gain:
        headline = f"Aligning {'helped' if gain > 0 else 'did harm'}: {result_text(last)}, from {before}"
    if gain < 0 and step.stopped.succeeded:
        why = "Aligning assumes the same mix of rows, measured differently. Here the rows themselves may differ."
    working = score_line("Before", first), score_line("Aligned", last, chosen=True)
    return Story(("Done",), headline, why, working=working)


def _align_row(transfer: Transfer, step: AlignRow, measured: Vector, shown: list[int]) -> Story:
    return Story(
        ("Predict", STAGE_NAMES[step.stage]),
        f"The new row moves to {coordinates(step.values, most=3)}",
        MOVES[step.stage],
        facts=(_origin(transfer, measured, step.stage),),
        working=move_lines(transfer, measured, step.stage, shown),
    )


def _verdict(transfer: Transfer, step: Verdict) -> Story:
    facts, working = learner_reasons(transfer.fit, step.row)
    otherwise = "the same" if step.unaligned == step.value else said(step.unaligned)
    why = f"The model answers for the aligned row. For the row as measured, it would have said {otherwise}."
    return Story(("Predict", "Answer"), f"The answer is {said(step.value)}", why, None, facts, working=working)
