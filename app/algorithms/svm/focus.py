"""Which street, and which rows, a moment is about."""

from dataclasses import dataclass

from app.algorithms.entry import Moment
from app.algorithms.svm.machine import Contest, Machine
from app.algorithms.svm.model import Influence, Trained, Vote
from app.algorithms.svm.settings import SvmSettings
from app.algorithms.svm.steps import Candidate, Check, Pair, Start, Street, Sweep, Wish, replayed


@dataclass(frozen=True)
class Focus:
    contest: Contest | None = None  # None where every class is in play
    machine: Machine | None = None
    before: Machine | None = None
    rows: tuple[int, ...] = ()
    voting: bool = False  # whether all the finished streets are shown together


def focus_of(moment: Moment[SvmSettings]) -> Focus:
    problem, trained = moment.problem, moment.steps[-1]
    assert isinstance(trained, Trained)
    match moment.lineage:
        case [Candidate(contest=contest, nearest=row)]:
            return Focus(contest, rows=(row,))
        case [Start(contest=contest)]:
            return Focus(contest)
        case [Sweep(machine=machine, before=before)]:
            return Focus(machine.contest, machine, before)
        case [Sweep() as sweep, Pair(index=index, rows=rows), *algebra]:
            replay, contest = replayed(problem, sweep), sweep.machine.contest
            earlier = replay.machine(index) if index else sweep.before
            if algebra and isinstance(algebra[0], Wish):
                return Focus(contest, earlier, rows=(algebra[0].row,))
            return Focus(contest, replay.machine(index + 1), earlier, rows)
        case [Street(machine=machine) | Vote(machine=machine), *details]:
            return Focus(
                machine.contest, machine, rows=tuple(d.row for d in details if isinstance(d, Check | Influence))
            )
    if moment.step is not trained and not moment.query:
        return Focus()
    move = None if moment.query else trained.move
    moved = (move.row,) if move else ()
    if len(trained.streets) > 1:
        return Focus(rows=moved, voting=True)
    machine = trained.streets[0].machine
    return Focus(machine.contest, machine, move.before[0] if move and move.changed else None, moved)
