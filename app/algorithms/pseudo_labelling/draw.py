"""Each step of pseudo-labelling as figures: the rows on the learner's regions, and their confidence."""

from dataclasses import dataclass, replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.pseudo_labelling.hiding import NO_LABEL
from app.algorithms.pseudo_labelling.ledger import GIVEN, Ledger, best_guesses
from app.algorithms.pseudo_labelling.model import Labelled
from app.algorithms.pseudo_labelling.settings import Pseudo, PseudoLabellingSettings
from app.algorithms.pseudo_labelling.steps import Adopt, Guess, Judge, Start, Train, start_of, waiting_probabilities
from app.algorithms.shared.cells import name_cell, name_heading
from app.algorithms.shared.plots import View
from app.algorithms.shared.wrapped_scenes import learner_regions
from app.arrays import Integers, Mask, Vector
from app.modelling.problem import remembered
from app.modelling.sample import sample_rows
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Crosses, Curve, Halos, Points
from app.scene.figures.legend import Legend
from app.scene.figures.plane import NO_AXIS, Layer, Plane
from app.scene.figures.regions import Boxes
from app.scene.layout import Layout, Wide, above, beside
from app.scene.marks import row_key
from app.scene.palette import INK, YELLOW
from app.scene.scales import Axis

MOST_IN_STRIP = 120
MOST_HALOS = 200  # more would single nothing out


@dataclass(frozen=True)
class Position:
    """How things stand at a step."""

    ledger: Ledger
    round: int  # whose learner is drawn; 0 before any
    labels: Integers
    adopted: Mask
    row: int | None = None


def draw(moment: Moment[PseudoLabellingSettings]) -> Layout:
    problem, position = moment.problem, _position(moment)
    side: Layout = _labels(problem, position)
    if isinstance(moment.step, Guess | Adopt | Judge):
        side = above((_guesses(problem, position), 2.2), (_confidences(problem, position), 1))
    elif trainings := [step for step in moment.so_far if isinstance(step, Train) and step.right is not None]:
        side = above((side, 2.2), (_scores(trainings, len(position.ledger.hidden)), 1))
    return beside((_plane(moment, position), 1.75), (Wide(side), 1)) if moment.axes else side


def before_round(moment: Moment[PseudoLabellingSettings], round: int, row: int | None = None) -> Layout:
    """For a question: the labels as a round begins, with none of the learner's regions or guesses."""
    ledger = start_of(moment.steps).ledger
    known = ledger.adopted_in < round
    position = Position(ledger, 0, np.where(known, ledger.labels, NO_LABEL), known & (ledger.adopted_in > GIVEN), row)
    return _plane(moment, position) if moment.axes else _labels(moment.problem, position)


def _position(moment: Moment[PseudoLabellingSettings]) -> Position:
    step, ledger = moment.step, start_of(moment.steps).ledger
    if not isinstance(step, Start | Train | Guess | Adopt | Judge | Labelled):
        return Position(ledger, 0, moment.problem.target.codes, np.zeros(moment.problem.row_count, dtype=bool))
    round, row = 0 if isinstance(step, Start) else step.round, step.row if isinstance(step, Judge) else None
    known = ledger.adopted_in < max(round + isinstance(step, Adopt), 1)
    if row is not None:
        known[: row + 1] |= ledger.adopted_in[: row + 1] == round
    return Position(ledger, round, np.where(known, ledger.labels, NO_LABEL), known & (ledger.adopted_in > GIVEN), row)


@remembered
def _drawn_guesses(problem: Pseudo, ledger: Ledger, round: int) -> tuple[Integers, Integers, Vector]:
    """The waiting rows that are drawn, their guesses and their confidence."""
    rows = sample_rows(problem)[ledger.adopted_in[sample_rows(problem)] >= round]
    rows = rows if len(rows) else ledger.waiting(round)[:MOST_IN_STRIP]
    return rows, *best_guesses(ledger.probabilities(round, rows))


def _plane(moment: Moment[PseudoLabellingSettings], position: Position) -> Plane:
    view, problem, ledger, labels = View(moment), moment.problem, position.ledger, position.labels
    rows, radius = view.rows, view.radius
    adopted, grey = rows[position.adopted[rows]], rows[labels[rows] == NO_LABEL]
    given = np.setdiff1d(rows, np.concatenate([adopted, grey]))
    regions = learner_regions(ledger.fit(position.round), view.inputs) if position.round else []
    layers: list[Layer] = [*regions]
    new = adopted[ledger.adopted_in[adopted] == position.round]
    if isinstance(moment.step, Adopt) and len(new) <= MOST_HALOS:
        layers.append(Halos(*view.places(new), radius * 2.2))

    def points(tones: Integers, some: Integers) -> Points:
        drawn = view.points(tones, some, unnamed=position.row)
        return drawn if problem.has_row_names or some is given else replace(drawn, names=())

    tones = labels.copy()
    if isinstance(moment.step, Guess):
        guessed, guesses, _ = _drawn_guesses(problem, ledger, position.round)
        tones[guessed] = guesses
    layers += [
        replace(points(tones, grey), opacity=0.5),
        replace(points(labels, adopted), hollow=True),
        replace(points(labels, given), radius=radius * (1.25 if position.round or len(grey) else 1), opacity=1),
    ]
    if position.row is not None:
        layers.append(view.spotlight(position.row, int(labels[position.row])))
    layers.append(Crosses(*view.places(adopted[ledger.are_wrong(adopted)]), radius + 2))
    key = "Solid: given. Hollow: adopted." + " Crossed: wrongly." * bool(len(ledger.hidden))
    return Plane(
        "plane",
        view.description(f"{np.count_nonzero(labels == NO_LABEL):,} of them without a label"),
        *view.axes(),
        layers,
        legend=Legend(problem.target.labels),
        caption=f"{key} {view.caption('Regions are')}".strip(),
    )


def _class_cell(problem: Pseudo, code: int) -> Cell:
    return Cell("?", soft=True) if code == NO_LABEL else Cell(problem.target.labels[code], code)


def _labels(problem: Pseudo, position: Position) -> Grid:
    ledger = position.ledger

    def line(row: int) -> Row:
        label, origin = int(position.labels[row]), "given"
        if position.adopted[row]:
            origin = f"round {ledger.adopted_in[row]}" + " ×" * bool(ledger.are_wrong(np.array([row]))[0])
        cells = [name_cell(problem, row), _class_cell(problem, label), Cell(origin * (label != NO_LABEL), soft=True)]
        return Row(cells, row_key(row))

    headings = [name_heading(problem), Heading("Label", needed=True), Heading("From", needed=True)]
    return Grid("table", "The labels so far", headings, problem.row_count, line)


def _guesses(problem: Pseudo, position: Position) -> Grid:
    ledger, rows = position.ledger, position.ledger.waiting(position.round)

    def line(turn: int) -> Row:
        row = int(rows[turn])
        shares = waiting_probabilities(problem, ledger, position.round, turn)
        (guess,), (confidence,) = best_guesses(shares[None])
        text = ">0.999" if confidence > 0.999 and np.count_nonzero(shares) > 1 else f"{confidence:.3f}"
        cells = [name_cell(problem, row), _class_cell(problem, int(guess)), Cell(text)]
        return Row(cells, row_key(row), bool(position.adopted[row]) if position.row is None else row == position.row)

    headings = [name_heading(problem), Heading("Guess", needed=True), Heading("Sure", True, needed=True)]
    return Grid("table", "The grey rows", headings, len(rows), line, int(np.searchsorted(rows, position.row or 0)))


def _confidences(problem: Pseudo, position: Position) -> Plane:
    rows, guesses, confidences = _drawn_guesses(problem, position.ledger, position.round)
    some = slice(None, None, len(rows) // MOST_IN_STRIP + 1)
    rows, guesses, confidences = rows[some], guesses[some], confidences[some]
    threshold, heights = problem.settings.threshold, np.linspace(0.75, -0.75, len(rows))
    across = Axis.around("Confidence", min(1 / len(problem.target.classes), threshold), 1)
    layers: list[Layer] = [
        Boxes([((threshold, np.inf, -np.inf, np.inf), YELLOW, 0.6)]),
        Curve(np.full(2, threshold), np.array([-1.0, 1.0]), ink=INK),
        Points(confidences, heights, guesses, rows, radius=4.4 if len(rows) <= 20 else 2.6),
    ]
    return Plane(
        "confidence", f"Each grey row’s confidence, against the threshold of {threshold:g}.", across, NO_AXIS, layers
    )


def _scores(trainings: list[Train], hidden: int) -> Bars:
    bars = [
        Bar("Given alone" if step.round == 1 else f"Round {step.round}", (step.right or 0) / hidden, strong=is_last)
        for step in dict.fromkeys([trainings[0], *trainings[-3:]])
        for is_last in [step is trainings[-1]]
    ]
    return Bars("scores", "Hidden labels right", bars, 1)
