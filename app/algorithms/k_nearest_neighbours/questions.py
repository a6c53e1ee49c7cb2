"""What is worth asking about k-nearest neighbours: a distance, the nearest row, and what the neighbours say."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.k_nearest_neighbours.draw import Around, shortlisted
from app.algorithms.k_nearest_neighbours.model import MeasureAll, MeasureRow, Rank, Verdict
from app.algorithms.k_nearest_neighbours.settings import Knn, NeighboursSettings
from app.algorithms.k_nearest_neighbours.steps import LeaveOut, TryK
from app.algorithms.k_nearest_neighbours.tables import ranking
from app.algorithms.k_nearest_neighbours.vote import Neighbours, distances_from
from app.algorithms.k_nearest_neighbours.working import short_name, tone_of, votes_of
from app.algorithms.shared.asking import class_options
from app.algorithms.shared.cells import target_cell
from app.algorithms.shared.distance_questions import (
    HOW,
    build_distances,
    distance_blank,
    distance_slips,
    is_workable,
    metric_fact,
)
from app.algorithms.shared.narration import tally_text
from app.arrays import Integers, Vector, ties_for_lowest
from app.scene.arithmetic import term, total
from app.scene.marks import row_key
from app.scene.numbers import coordinates, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story
from app.words import shortened

Now = Moment[NeighboursSettings]
MEASURED = 2  # an answer shows every distance so far, so only the first rows are asked about
SHORTLIST = 4
MOST_LISTED = 9
TURNS = 3  # the rows are shared out among successive k, so that the same one is not left out again and again


def ask(moment: Now, story: Story, option_count: int = SHORTLIST) -> Question | None:
    problem, query = moment.problem, moment.query
    match moment.lineage:
        case [TryK(k=k), LeaveOut() as step] if (step.row + k) % TURNS == 0:
            return _left_out(moment, step)
        case [MeasureAll(point=point), MeasureRow() as step] if step.row < MEASURED and is_workable(problem):
            return _distance(moment, point, step)
        case [Rank(neighbours=neighbours)] if query:
            return _nearest(
                moment, Around(query.point, neighbours), "Which row is nearest to the new row?", option_count
            )
        case [Verdict(neighbours=neighbours, value=value)] if query:
            prompt = f"With k = {len(neighbours.rows)}, what is the new row’s {shortened(problem.target.name, 24)}?"
            return _say(moment, Around(query.point, neighbours), neighbours.rows, value, "new row", prompt)
    return None


def _fact(problem: Knn, row: int, text: str) -> Fact:
    return Fact(short_name(problem, row), text, tone_of(problem, row), row_key(row))


def _places(problem: Knn, point: Vector, left_out: int | None, rows: Integers) -> tuple[Fact, ...]:
    """Where a row and some others are; or, with too many features to work through, how far apart."""
    lengths = distances_from(problem, point)
    if not is_workable(problem):
        return tuple(_fact(problem, row, f"is {number(lengths[row])} away") for row in rows.tolist())
    name, key = ("New row", "query") if left_out is None else (short_name(problem, left_out), row_key(left_out))
    others = (_fact(problem, row, f"is at {coordinates(problem.matrix[row])}") for row in rows.tolist())
    return Fact(name, f"is at {coordinates(point)}", key=key), *others, metric_fact(problem)


def _distance(moment: Now, point: Vector, step: MeasureRow) -> Question:
    problem, rows = moment.problem, np.array([step.row])
    return Question(
        "distance",
        f"How far is {short_name(problem, step.row)} from the new row?",
        HOW[problem.settings.distance],
        _places(problem, point, None, rows),
        distance_blank(problem, point, problem.matrix[step.row]),
        slips=distance_slips(problem, point - problem.matrix[step.row]),
        figure=lambda: shortlisted(moment, point, None, rows),
    )


def _shortlist(problem: Knn, around: Around, count: int) -> Integers:
    """The nearest few, in the table's order, which tells nothing."""
    return np.sort(ranking(problem, around.point, around.neighbours, around.left_out)[0][:count])


def _nearest(moment: Now, around: Around, prompt: str, option_count: int = SHORTLIST) -> Question | None:
    problem, rows = moment.problem, _shortlist(moment.problem, around, option_count)
    if (are_nearest := ties_for_lowest(distances_from(problem, around.point)[rows])).all():
        return None
    options = (
        Option(short_name(problem, row), is_nearest, tone_of(problem, row), row_key(row))
        for row, is_nearest in zip(rows.tolist(), are_nearest.tolist(), strict=True)
    )
    return Question(
        "nearest row",
        prompt,
        "It is the one with the smallest distance. Every feature counts.",
        _places(problem, around.point, around.left_out, rows),
        options=tuple(options),
        subject=f"nearest to {around.left_out}",
        compared=build_distances(problem, around.point, problem.matrix[rows]),
        figure=lambda: shortlisted(moment, around.point, around.left_out, rows, "Click a named row to choose it."),
    )


def _left_out(moment: Now, step: LeaveOut) -> Question | None:
    problem, name = moment.problem, short_name(moment.problem, step.row)
    around, rows = Around(problem.matrix[step.row], step.neighbours, step.row), step.neighbours.rows
    if step.k == 1:
        return _nearest(moment, around, f"{name} is left out. Which row is nearest to it?")
    if step.k <= SHORTLIST and not step.neighbours.tie:  # then picking the neighbours is part of the question
        rows = _shortlist(problem, around, SHORTLIST + 1)
    prompt = f"{name} is left out. With k = {step.k}, what do its neighbours say?"
    return _say(moment, around, rows, step.value, "left-out row", prompt)


def _ballots(problem: Knn, around: Around, rows: Integers) -> tuple[Fact, ...]:
    target, lengths = problem.target, distances_from(problem, around.point)
    said = [target_cell(problem, row).text for row in rows.tolist()]
    if len(rows) <= SHORTLIST + 1:
        texts = (f"{shortened(text, 20)}, {number(lengths[row])} away" for row, text in zip(rows, said, strict=True))
        return tuple(_fact(problem, row, text) for row, text in zip(rows.tolist(), texts, strict=True))
    if len(rows) <= MOST_LISTED:
        return (Fact("The nearest", "; ".join(shortened(text, 14) for text in said)),)
    if target.classes:
        return (Fact("The nearest", tally_text(target, votes_of(problem, around.neighbours).tolist(), MOST_LISTED)),)
    return (Fact("The nearest", f"add up to {number(target.values[rows].sum())}"),)


def _say(moment: Now, around: Around, rows: Integers, value: object, topic: str, prompt: str) -> Question | None:
    """The vote or the mean of the neighbours, which are among `rows`."""
    problem, neighbours = moment.problem, around.neighbours
    how = "Count their votes." if problem.target.classes else "Take their mean."
    question = Question(
        topic,
        prompt,
        f"Only the k nearest have a say, and each counts the same. {how}",
        _ballots(problem, around, rows),
        figure=lambda: shortlisted(moment, around.point, around.left_out, rows),
        compared=tuple(map(term, distances_from(problem, around.point)[rows])) * (len(rows) > len(neighbours.rows)),
        discloses=(f"nearest to {around.left_out}",),
    )
    if problem.target.classes:
        options = _votes(problem, neighbours, around.left_out)
        return None if all(option.is_right for option in options) else replace(question, options=options)
    assert isinstance(value, float)
    values = problem.target.values
    slips = (
        Slip((values[neighbours.rows].sum(),), "That is their total: it has still to be divided by k."),
        Slip((values[neighbours.rows[0]],), "That asks only the nearest row."),
        Slip((values[rows].mean(),), "That asks every row listed, which is more than k."),
    )
    nearest = values[neighbours.rows]
    mean = total(nearest if len(rows) <= MOST_LISTED else [nearest.sum()]) / len(nearest)
    return replace(question, blanks=(Blank("Mean", value, mean),), slips=slips)


def _votes(problem: Knn, neighbours: Neighbours, left_out: int | None) -> tuple[Option, ...]:
    votes, codes = votes_of(problem, neighbours), problem.target.codes
    winners = np.flatnonzero(votes == votes.max()).tolist()
    slips = {int(codes[neighbours.rows[0]]): "That is the class of the very nearest, but it has only one vote."}
    if left_out is not None:
        slips[int(codes[left_out])] = "That is what it really is, but a row that is left out has no vote."
    return class_options(problem, winners, {code: text for code, text in slips.items() if code not in winners})
