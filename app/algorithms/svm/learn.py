"""The support vector machine: for each two classes, adjust pushes a pair at a time until no pair disagrees."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from app.algorithms.svm.idea import candidates, separates
from app.algorithms.svm.machine import CLOSE_ENOUGH, Arena, Contest, arena_of, violates
from app.algorithms.svm.model import Move, Trained
from app.algorithms.svm.moves import before_last_move, moves_of, placed
from app.algorithms.svm.settings import Svm
from app.algorithms.svm.smo import applied, solved_exactly, sweep
from app.algorithms.svm.steps import Start, Street, Sweep
from app.arrays import TOLERANCE
from app.errors import TooLarge
from app.trace.step import Step, Stopped

MOST_ROWS, MOST_KERNEL_ROWS = 10_000, 5_000
MOST_PAIRS = 200_000  # in all the contests together
MOST_KERNEL_ROW_PAIRS = 200_000_000  # rows × pairs, since a kernel makes each sweep dearer
LONGEST_SWEEP = 2_000
FIRST_SWEEPS, PAIRS_PER_SWEEP = 30, 500  # even a short sweep scores every row, so sweeps have a budget too
SMALL_TABLE = 200
TRIAL_PAIRS = 3_000  # spent on finding out whether a line separates two classes


def learn(problem: Svm) -> Iterator[Step]:
    check(problem)
    streets = []
    for step in _contests(problem):
        streets += [step] if isinstance(step, Street) else []
        yield step
    yield Trained(_stopped(streets), tuple(streets), _last_move(problem, streets))


def _contests(problem: Svm) -> Iterator[Step]:
    target, asked, pairs_left = problem.target, problem.settings.c, pair_budget(problem)
    two = [(target.positive, 1 - target.positive)]
    contests = [
        Contest(*each, None)
        for each in (two if len(target.classes) == 2 else combinations(range(len(target.classes)), 2))
    ]
    may_separate = problem.settings.kernel == "linear" and problem.row_count <= SMALL_TABLE
    separable = may_separate and all(_is_separable(arena_of(problem, contest)) for contest in contests)
    c = asked if asked != "auto" else None if separable else 1.0
    if separable:
        yield from _idea(arena_of(problem, contests[0]), pairs_left // len(contests))
    for done, contest in enumerate(contests):
        arena = arena_of(problem, replace(contest, c=c))
        yield Start(arena.contest)
        for step in _train(arena, pairs_left // (len(contests) - done)):
            yield step
        pairs_left -= step.pairs


def _train(arena: Arena, most_pairs: int) -> Iterator[Sweep | Street]:
    pushes, wishes = np.zeros(len(arena.rows)), arena.sides
    before, pairs, number, tolerance, exact = None, 0, 0, CLOSE_ENOUGH, None
    length = max(len(arena.rows) // 20, 2)  # early sweeps are short, because that is when the street moves most
    while number < FIRST_SWEEPS + most_pairs // PAIRS_PER_SWEEP:
        if not (made := sweep(arena, pushes, wishes, min(length, most_pairs - pairs), tolerance)):
            break
        pushes, pairs, number = applied(pushes, made), pairs + len(made), number + 1
        wishes = arena.wishes(pushes)
        machine, gap = arena.machine(pushes, wishes), arena.disagreement(pushes, wishes)
        inside = int(violates(1 + arena.sides * (machine.level - wishes)).sum())
        yield Sweep(number, len(made), pairs, float(np.abs(pushes).sum()), gap, inside, machine, before, tolerance)
        before, length = machine, min(length * 3 // 2, LONGEST_SWEEP)
        if gap < tolerance:
            exact = solved_exactly(arena, pushes, wishes)
            if exact is not None or len(arena.rows) > SMALL_TABLE or gap < 100 * TOLERANCE:
                break
            tolerance = gap / 10  # a small table is worth going on with until it can be solved exactly
    if exact is not None:
        pushes, wishes = exact, arena.wishes(exact)
    machine, gap = arena.machine(pushes, wishes), arena.disagreement(pushes, wishes)
    inside = int(violates(1 + arena.sides * (machine.level - wishes)).sum())
    yield Street(machine, gap < CLOSE_ENOUGH, gap, pairs, inside)


def _is_separable(arena: Arena) -> bool:
    return any(separates(arena, arena.slopes(arena.pushes_of(step.machine))) for step in _train(arena, TRIAL_PAIRS))


def _idea(arena: Arena, most_pairs: int) -> Iterator[Step]:
    *_, street = _train(arena, most_pairs)
    if street.disagreement < CLOSE_ENOUGH:
        yield from candidates(arena, arena.slopes(arena.pushes_of(street.machine)))


def pair_budget(problem: Svm) -> int:
    if problem.settings.kernel == "linear":
        return MOST_PAIRS
    return min(MOST_PAIRS, MOST_KERNEL_ROW_PAIRS // problem.row_count)


def check(problem: Svm) -> None:
    rows = problem.row_count
    if rows > MOST_ROWS:
        advice = "Keep a sample of the rows on the dataset’s page, or choose another algorithm."
        raise TooLarge(f"An SVM takes at most {MOST_ROWS:,} rows, and this table has {rows:,}. {advice}", "dataset")
    if rows > MOST_KERNEL_ROWS and problem.settings.kernel != "linear":
        advice = "Choose the linear kernel, or keep a sample of the rows on the dataset’s page."
        raise TooLarge(f"This kernel takes at most {MOST_KERNEL_ROWS:,} rows, not {rows:,}. {advice}", "kernel")


def _stopped(streets: list[Street]) -> Stopped:
    unsettled = [street for street in streets if not street.converged]
    if not unsettled:
        return Stopped("converged", "No two rows disagree any more, so no change of pushes would give a better street.")
    which = f"{len(unsettled):,} of {len(streets):,} streets were" if len(streets) > 1 else "the street was"
    return Stopped("limit", f"When the work budget ran out, {which} still moving. A smaller C or scaling may help.")


def _last_move(problem: Svm, streets: list[Street]) -> Move | None:
    """What the last move did is found by training without it, not by trusting the theory."""
    if not (moves := moves_of(problem)):
        return None
    earlier, row, points = before_last_move(problem), moves[-1][0], placed(problem).matrix
    before = [step for step in _contests(earlier) if isinstance(step, Street)]
    shift = max(
        float(np.abs(new.machine.scores(problem, points) - old.machine.scores(earlier, points)).max())
        for new, old in zip(streets, before, strict=True)
    )
    doubt = max(street.disagreement for street in (*streets, *before))
    was, now = (any(street.machine.push_of(row) for street in run) for run in (before, streets))
    changed = shift > max(1e-6, 20 * doubt) if doubt < CLOSE_ENOUGH else None
    return Move(row, was, now, changed, tuple(street.machine for street in before))
