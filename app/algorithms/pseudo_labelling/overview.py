"""A whole run of pseudo-labelling at a glance: its timeline, and its working as tables."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Steps
from app.algorithms.pseudo_labelling.hiding import NO_LABEL, given_labels
from app.algorithms.pseudo_labelling.ledger import best_guesses
from app.algorithms.pseudo_labelling.settings import Pseudo
from app.algorithms.pseudo_labelling.steps import Adopt, Guess, Train, start_of, waiting_probabilities
from app.algorithms.shared.sheets import MOST_ROWS, cut_short, first_of
from app.scene.numbers import mark_probabilities, number
from app.scene.story import Sheet
from app.scene.timeline import Timeline

MOST_CLASSES = 8


def timeline(problem: Pseudo, steps: Steps) -> Timeline:
    hidden = start_of(steps).hidden
    rounds = [f"Round {step.round}" for step in steps if isinstance(step, Train | Guess | Adopt)]
    chapters = ["Data", "Data", *rounds, "Done"]
    trainings = [step if isinstance(step, Train) else None for step in steps]
    if hidden:
        return Timeline(
            chapters,
            "Hidden labels right",
            [(step.right or 0) / hidden if step else None for step in trainings],
            is_higher_better=True,
        )
    return Timeline(chapters, "Rows with a label", [int(step.sizes.sum()) if step else None for step in trainings])


def sheets(problem: Pseudo, steps: Steps) -> list[Sheet]:
    adoptions = [step for step in steps if isinstance(step, Adopt)]
    return [_rounds(steps), *first_of((_round(problem, step) for step in adoptions), len(adoptions))]


def _rounds(steps: Steps) -> Sheet:
    hidden, adoptions = start_of(steps).hidden, {step.round: step for step in steps if isinstance(step, Adopt)}

    def line(step: Train) -> list[str]:
        adoption = adoptions.get(step.round)
        counts = step.round, int(step.sizes.sum()), adoption and adoption.adopted
        scores = (adoption and adoption.wrong, step.right) if hidden else ()
        return ["" if count is None else f"{count:,}" for count in (*counts, *scores)]

    scored = ("Wrongly", f"Right, of {hidden:,} hidden") if hidden else ()
    rows = [line(step) for step in steps if isinstance(step, Train)]
    return Sheet("Round by round", ("Round", "Trained on", "Adopted", *scored), rows)


def _round(problem: Pseudo, step: Adopt) -> Sheet:
    ledger, names, is_scored = step.ledger, problem.target.labels, step.wrong is not None
    rows = ledger.waiting(step.round)[:MOST_ROWS]
    classes = names if len(names) <= MOST_CLASSES else ()

    def line(turn: int, row: int) -> list[str]:
        shares, truth = waiting_probabilities(problem, ledger, step.round, turn), problem.target.codes[row]
        (guess,), _ = best_guesses(shares[None])
        texts = list(map(number, mark_probabilities(shares)))
        cells = [problem.row_name(row), *texts[: len(classes)], names[guess], texts[guess]]
        cells.append("yes" if ledger.adopted_in[row] == step.round else "no")
        return cells + ["" if truth == NO_LABEL else names[truth]] * is_scored

    header = ("Row", *(f"P({name})" for name in classes), "Guess", "Confidence", "Adopted")
    marked = frozenset(
        (turn, len(header) - 2) for turn in np.flatnonzero(ledger.adopted_in[rows] == step.round).tolist()
    )
    note = f"A confidence above {number(problem.settings.threshold)} is adopted."
    note += cut_short(len(rows), step.waiting, "rows")
    lines = [line(turn, row) for turn, row in enumerate(rows.tolist())]
    return Sheet(f"Round {step.round}: guess and adopt", header + ("Hidden label",) * is_scored, lines, marked, note)


def on_paper(problem: Pseudo, table: Sheet) -> Sheet:
    labels = given_labels(problem)
    rows = [[*cells[:-1], "?"] if label == NO_LABEL else cells for cells, label in zip(table.rows, labels, strict=True)]
    return replace(table, rows=rows)
