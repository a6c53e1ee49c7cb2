"""Each step of k-nearest neighbours in words and working."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.k_nearest_neighbours.model import MeasureAll, MeasureRow, Rank, Ready, Verdict
from app.algorithms.k_nearest_neighbours.settings import Knn, NeighboursSettings
from app.algorithms.k_nearest_neighbours.steps import LeaveOut, Remember, TryK, left_out_answers
from app.algorithms.k_nearest_neighbours.vote import Neighbours
from app.algorithms.k_nearest_neighbours.working import (
    distance_line,
    distance_tie,
    lines_that_fit,
    mean_line,
    row_distance_formula,
    score_line,
    short_name,
    tested_text,
    tone_of,
    vote_lines,
    vote_result,
)
from app.algorithms.shared.narration import (
    cautions,
    class_name,
    input_names,
    new_row_fact,
    row_count_text,
    shared_story,
)
from app.arrays import TOLERANCE, Vector, first_highest
from app.scene.arithmetic import Root, Sigma, Square, Symbol, term
from app.scene.marks import row_key
from app.scene.numbers import coordinates, number
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, listed, shortened

REMEMBER, MEASURE, RANK, VOTE = range(4)
TYPICAL_MISS = Formula(
    "typical miss", Root(Sigma(Square(Symbol("miss"))) / Symbol("n")), "a miss is the neighbours’ mean − the true value"
)


def explain(moment: Moment[NeighboursSettings]) -> Story:
    problem = moment.problem
    match moment.lineage:
        case [Remember() as step]:
            return _remember(problem, step)
        case [TryK() as step]:
            return _try_k(problem, step, moment.so_far[-2])
        case [TryK() as parent, LeaveOut() as step]:
            return _leave_out(problem, parent, step)
        case [Ready() as step]:
            return _ready(problem, step, [each for each in moment.steps if isinstance(each, TryK)])
        case [MeasureAll() as step]:
            return _measure_all(problem, step)
        case [MeasureAll(point=point), MeasureRow() as step]:
            return _measure_row(problem, point, step)
        case [Rank(neighbours=neighbours)] if moment.query:
            return _rank(problem, moment.query.point, neighbours)
        case [Verdict() as step]:
            return _verdict(problem, step, cautions(moment))
    aim = f"A new row’s {shortened(problem.target.name, 24)} will come from the rows that are most like it."
    return shared_story(moment, aim)


def _nearest(k: int) -> str:
    return "the nearest row" if k == 1 else f"the {k} nearest rows"


def _row_fact(problem: Knn, row: int) -> Fact:
    return Fact(
        short_name(problem, row), f"is at {coordinates(problem.matrix[row])}", tone_of(problem, row), row_key(row)
    )


def _remember(problem: Knn, step: Remember) -> Story:
    place = input_names(problem) if step.inputs <= 2 else counted(step.inputs, "input")
    metric = "along a straight line" if problem.settings.distance == "euclidean" else "in city blocks"
    return Story(
        ("Remember",),
        f"Training only remembers the {counted(step.rows, 'row')}",
        "No line is fitted and no rule is made. The one big choice is k, how many neighbours to ask.",
        REMEMBER,
        (Fact("Kept", f"each row’s {place}, and its {shortened(problem.target.name, 24)}"), Fact("Distance", metric)),
    )


def _try_k(problem: Knn, step: TryK, before: object) -> Story:
    where, k = (f"k = {step.k}",), step.k
    if not step.tested:
        return Story(where, "With k = 1, the only row decides", "There is no other row to test it on.", VOTE)
    facts = [Fact("Tested on", tested_text(problem, step.tested))]
    if problem.target.classes:
        headline = f"With k = {k}, neighbours get {step.right:,} of {step.tested:,} right"
        why = f"Every place goes to the commonest class among {_nearest(k)}."
        why = why if k > 1 else "Every place goes to the class of the nearest row."
        why += " Yellow marks rows that their neighbours get wrong." * (step.right != step.tested)
        if isinstance(before, TryK):
            changed = int((left_out_answers(problem, k) != left_out_answers(problem, before.k)).sum())
            facts.append(Fact(f"k = {before.k}", f"had {before.right:,} right; {counted(changed, 'answer')} changed"))
    else:
        headline = f"With k = {k}, the typical miss is {number(step.score)}"
        why = f"Every prediction is the mean of {_nearest(k)}. More neighbours smooth it, but come from farther away."
        why = why if k > 1 else "Every prediction copies the nearest row, so it jumps halfway between rows."
        if isinstance(before, TryK):
            facts.append(Fact(f"k = {before.k}", f"had a typical miss of {number(before.score)}"))
    if k == problem.row_count:
        why = f"Every row has a say, so the answer is the same everywhere. A row left out has only {k - 1} to ask."
    formula = None if problem.target.classes else TYPICAL_MISS
    return Story(where, headline, why, VOTE, tuple(facts), formula, (score_line(problem, step),))


def _leave_out(problem: Knn, parent: TryK, step: LeaveOut) -> Story:
    target, name, neighbours = problem.target, short_name(problem, step.row), step.neighbours
    turn = row_count_text(problem, step.row)
    if parent.tested < problem.row_count:
        turn = f"{step.tested:,} of a sample of {parent.tested:,}"
    facts, tie = [_row_fact(problem, step.row)], distance_tie(problem, neighbours)
    if target.classes:
        said, own = class_name(problem, target.classes.index(step.value)), class_name(problem, target.codes[step.row])
        headline = f"Left out, {name} is {'rightly called' if step.is_right else 'mistaken for'} {said}"
        why = vote_result(problem, neighbours) + f" It is really {own}." * (not step.is_right)
        facts.append(Fact("So far", f"{step.right:,} of {step.tested:,} right"))
        working = vote_lines(problem, neighbours)
    else:
        assert isinstance(step.value, float) and step.miss is not None
        actual = float(target.values[step.row])
        headline = f"Left out, {name} is predicted as {number(step.value)}"
        why = f"That comes from {_nearest(len(neighbours.rows))}. Its true value is {number(actual)}."
        working = (mean_line(problem, neighbours, step.value), Line("Miss", term(step.value) - actual, step.miss))
    if lines_that_fit(problem) > 1:
        last = distance_line(problem, problem.matrix[step.row], int(neighbours.rows[-1]), neighbours.distances[-1])
        working = (replace(last, label=f"to {last.label}"), *working)
    where = (f"k = {step.k}", "Leave one out", turn)
    return Story(where, headline, f"{why} {tie}".strip(), VOTE, tuple(facts), working=working)


def _ready(problem: Knn, step: Ready, tried: list[TryK]) -> Story:
    last, headline = tried[-1], f"Ready to ask {_nearest(step.k)}"
    if not last.tested:
        return Story(("Done",), headline, step.stopped.text)
    merits = np.array([-each.error for each in tried])
    best, why, offer = first_highest(merits, last.error), step.stopped.text, None
    if merits[best] > merits[-1] + TOLERANCE * last.error:
        why += f" In this test k = {tried[best].k} did better."
        offer = Offer(f"Use k = {tried[best].k}", {"k": tried[best].k})
    facts = (Fact("Tested on", tested_text(problem, last.tested)),)
    return Story(("Done",), headline, why, None, facts, working=(score_line(problem, last),), offer=offer)


def _measure_all(problem: Knn, step: MeasureAll) -> Story:
    rows = range(min(lines_that_fit(problem), step.measured))
    working = tuple(distance_line(problem, step.point, row, step.measure(problem, row).distance) for row in rows)
    why = "The smaller the distance, the more alike two rows are."
    if len(rows) < step.measured:
        why += f" The first {'is' if len(rows) == 1 else f'{len(rows)} are'} worked here, and the rest in the details."
    headline = f"Measure its distance to {f'all {step.measured:,} rows' if step.measured > 1 else 'the only row'}"
    facts = (new_row_fact(step.point),)
    return Story(("Predict", "Distances"), headline, why, MEASURE, facts, row_distance_formula(problem), working)


def _measure_row(problem: Knn, point: Vector, step: MeasureRow) -> Story:
    why = "Square the gap in each feature, add them up, and take the root."
    if len(point) == 1:
        why = "With one feature, the distance is just the size of the gap."
    elif problem.settings.distance == "manhattan":
        why = "Add up the gaps in each feature, as if walking along streets."
    if len(problem.numeric_inputs) < len(problem.inputs):
        why += " A different category makes two gaps of 1."
    return Story(
        ("Predict", "Distances", row_count_text(problem, step.row)),
        f"{short_name(problem, step.row)} is {number(step.distance)} away",
        why,
        MEASURE,
        (new_row_fact(point), _row_fact(problem, step.row)),
        row_distance_formula(problem),
        (distance_line(problem, point, step.row, step.distance, chosen=True),),
    )


def _rank(problem: Knn, point: Vector, neighbours: Neighbours) -> Story:
    rows, lengths, k = neighbours.rows.tolist(), neighbours.distances.tolist(), len(neighbours.rows)
    names = listed(short_name(problem, row) for row in rows)
    headline = f"{names} is the nearest" if k == 1 else f"{names} are the {k} nearest"
    if k > 3 or len(names) > 36:
        headline = f"The {k} nearest lie within {number(lengths[-1])}"
    why = f"Sort the rows by distance, and keep the first{f' {k}' * (k > 1)}."
    # The last neighbour is always worked, since it sets how far they reach.
    places = [*range(min(lines_that_fit(problem), k) - 1), k - 1]
    working = tuple(distance_line(problem, point, rows[place], lengths[place], place == k - 1) for place in places)
    why = f"{why} {distance_tie(problem, neighbours) or 'The others have no say.' * (k < problem.row_count)}".strip()
    return Story(("Predict", "Ranking"), headline, why, RANK, (new_row_fact(point),), working=working)


def _verdict(problem: Knn, step: Verdict, caution: str) -> Story:
    target, neighbours, k = problem.target, step.neighbours, len(step.neighbours.rows)
    if target.classes:
        where, answer, why = "Vote", shortened(str(step.value)), vote_result(problem, neighbours)
        working = vote_lines(problem, neighbours)
    else:
        assert isinstance(step.value, float)
        where, answer, working = "Mean", number(step.value), (mean_line(problem, neighbours, step.value),)
        why = f"Numbers are not voted on: the answer is the {'mean' if k > 1 else 'value'} of {_nearest(k)}."
    facts = (Fact("Nearest", listed((short_name(problem, row) for row in neighbours.rows.tolist()), most=4)),)
    why = f"{why} {distance_tie(problem, neighbours)}".strip() + caution
    return Story(("Predict", where), f"{shortened(target.name)}: {answer}", why, VOTE, facts, working=working)
