"""A whole run of the SVM at a glance: its timeline, and its tables of pairs and of rows."""

from app.algorithms.entry import Steps
from app.algorithms.shared.sheets import MOST_ROWS, cut_short, first_of
from app.algorithms.svm.machine import Contest, standings
from app.algorithms.svm.model import in_data_units
from app.algorithms.svm.settings import Svm
from app.algorithms.svm.steps import Candidate, Start, Street, Sweep, replayed
from app.algorithms.svm.working import contest_name, place_name, row_label
from app.scene.numbers import coordinates, number
from app.scene.story import Sheet
from app.scene.timeline import Timeline
from app.trace.step import Step
from app.words import counted


def timeline(problem: Svm, steps: Steps) -> Timeline:
    def chapter(step: Step) -> str:
        if not isinstance(step, Start | Sweep | Street):
            return "The idea"
        if len(problem.target.classes) > 2:
            return contest_name(problem, step.contest if isinstance(step, Start) else step.machine.contest)
        return "Sweeps" if isinstance(step, Sweep) else step.kind.title()

    curve = [step.disagreement if isinstance(step, Sweep | Street) else None for step in steps]
    return Timeline(["Data", *map(chapter, steps[1:-1]), "Done"], "Disagreement", curve)


def sheets(problem: Svm, steps: Steps) -> list[Sheet]:
    """Each contest's first sweeps and its street: the later sweeps would crowd the result out."""
    shown = [step for step in steps if isinstance(step, Street) or (isinstance(step, Sweep) and step.sweep <= 6)]
    made = (_pairs(problem, step) if isinstance(step, Sweep) else _street(problem, step) for step in shown)
    lines = [step for step in steps if isinstance(step, Candidate)]
    total = sum(isinstance(step, Sweep | Street) for step in steps)
    return ([_lines(problem, lines)] if lines else []) + first_of(made, total)


def _title(problem: Svm, contest: Contest, title: str) -> str:
    return f"{contest_name(problem, contest)}: {title.lower()}" if len(problem.target.classes) > 2 else title


def _lines(problem: Svm, lines: list[Candidate]) -> Sheet:
    rows = [
        [str(line.number), coordinates(line.weights, most=6), row_label(problem, line.nearest), number(line.margin)]
        for line in lines
    ]
    title = _title(problem, lines[0].contest, "Lines that separate")
    return Sheet(title, ("Line", "Weights", "Nearest row", "Margin"), rows, frozenset({(len(rows) - 1, 3)}))


def _pairs(problem: Svm, sweep: Sweep) -> Sheet:
    rows = []
    for index, made in enumerate(replayed(problem, sweep).adjustments[:MOST_ROWS]):
        pair = sweep.pair(problem, index)
        names = (row_label(problem, row) for row in pair.rows)
        numbers = map(number, (made.first_wish - made.second_wish, made.distance, made.step))
        rows.append([f"{pair.pairs:,}", *names, coordinates(pair.before), *numbers, coordinates(pair.after)])
    header = ("Pair", "First row", "Second row", "Pushes", "Gap in wishes", "Distance²", "Step", "New pushes")
    note = f"The disagreement afterwards is {number(sweep.disagreement)}."
    note += cut_short(len(rows), sweep.count, "pairs")
    return Sheet(_title(problem, sweep.machine.contest, f"Sweep {sweep.sweep}"), header, rows, note=note)


def _street(problem: Svm, street: Street) -> Sheet:
    machine = street.machine
    clearances = dict(zip(*(each.tolist() for each in standings(problem, machine)), strict=True))
    shown = list(clearances) if len(clearances) <= MOST_ROWS else machine.support[:MOST_ROWS].tolist()
    rows = [
        [
            row_label(problem, row),
            problem.target.labels[problem.target.codes[row]],
            number(machine.push_of(row)),
            number(clearances[row]),
            place_name(clearances[row]),
        ]
        for row in shown
    ]
    note = f"{counted(len(machine.support), 'support vector')}{', not settled' * (not street.converged)}. "
    if machine.weights is None:
        note += f"The bias is {number(machine.bias)}."
    else:
        note += f"In the data’s units the weights are {coordinates(in_data_units(problem, machine.weights), most=6)}."
    if len(shown) < len(clearances):
        note += f" {len(shown)} support vectors are shown, and no other rows."
    marked = frozenset((index, 2) for index, row in enumerate(shown) if machine.push_of(row))
    header = ("Row", "Class", "Push", "Side × score", "Place")
    return Sheet(_title(problem, machine.contest, "The street"), header, rows, marked, note)
