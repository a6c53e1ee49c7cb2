"""Each step of domain adaptation as figures: both domains on the learner's regions, and the score so far."""

from dataclasses import dataclass, replace

import numpy as np

from app.algorithms.domain_adaptation.alignment import Stage, power
from app.algorithms.domain_adaptation.model import Adapted, AlignRow, Verdict
from app.algorithms.domain_adaptation.settings import Adaptation, AdaptationSettings
from app.algorithms.domain_adaptation.steps import Train, Trial, TryRow, transfer_of
from app.algorithms.domain_adaptation.transfer import Transfer
from app.algorithms.domain_adaptation.working import STAGE_NAMES
from app.algorithms.entry import Moment
from app.algorithms.shared.cells import name_cell, name_heading
from app.algorithms.shared.wrapped_scenes import learner_regions
from app.arrays import Integers, Matrix
from app.modelling.problem import remembered
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Crosses, Curve, Points, Ring, Spotlight, dot_radius
from app.scene.figures.legend import Legend
from app.scene.figures.moving import Gliders, Oval, Tracks
from app.scene.figures.plane import NO_AXIS, Layer, Plane
from app.scene.layout import Layout, Wide, above, beside
from app.scene.marks import XY, Grip, row_key
from app.scene.numbers import brief
from app.scene.palette import INK
from app.scene.scales import Axis

MOST_DRAWN = 300  # of each domain
MOST_TRACKS = 80


@dataclass(frozen=True)
class Position:
    """How things stand at a step."""

    stage: Stage
    moved: int  # how many of the second domain's rows have reached that stage; the rest are at the one before
    is_tried: bool = True  # whether the model has answered yet
    turn: int | None = None  # of the row that the step is about

    @property
    def complete(self) -> Stage:
        """The last stage that every row has been through."""
        return self.stage if self.turn is None and self.moved else Stage(max(self.stage - 1, 0))


def draw(moment: Moment[AdaptationSettings]) -> Layout:
    transfer = transfer_of(moment.steps)
    position = _position(moment, transfer)
    side: Layout = _table(transfer, position)
    if transfer.score(Stage.RAW):
        side = above((_scores(moment, transfer), 1), (side, 1.9))
    return beside((_plane(moment, transfer, position), 1.9), (Wide(side), 1))


def before_moving(moment: Moment[AdaptationSettings], stage: Stage, row: int) -> Layout:
    """For a question: one row picked out, while none has yet made this stage's move."""
    transfer, rows = transfer_of(moment.steps), np.array([row])
    plane = _plane(moment, transfer, Position(stage, 0))
    place = _way(transfer, moment.problem.matrix[rows], _axes(moment, transfer), rows)[stage - 1]
    spotlight = Spotlight(_point(place), None, moment.problem.row_name(row), row_key(row))
    return replace(plane, layers=[*plane.layers, spotlight])


def _axes(moment: Moment[AdaptationSettings], transfer: Transfer) -> tuple[int, ...]:
    return tuple(dict.fromkeys(moment.axes or transfer.measured[:2]))


def _position(moment: Moment[AdaptationSettings], transfer: Transfer) -> Position:
    rows = transfer.second.rows
    match moment.lineage:
        case [Trial(stage=stage)]:
            return Position(stage, len(rows))
        case [Trial(stage=stage), TryRow(row=row)]:
            turn = int(np.searchsorted(rows, row))
            return Position(stage, turn + 1, turn=turn)
        case [Trial(stage=stage), _]:
            return Position(stage, 0)
    if moment.query or isinstance(moment.step, Adapted):
        return Position(transfer.alignment.stages[-1], len(rows))
    return Position(Stage.RAW, 0, is_tried=False)


@dataclass(frozen=True, eq=False)
class Clouds:
    """The rows that are drawn, as places (x, y)."""

    source_rows: Integers
    source: Matrix
    turns: Integers
    second: list[Matrix]  # at each stage


def _evenly(count: int) -> Integers:
    return np.unique(np.linspace(0, count - 1, min(count, MOST_DRAWN)).astype(np.intp))


def _places(matrix: Matrix, axes: tuple[int, ...], rows: Integers, height: float) -> Matrix:
    """A strip keeps each domain at a height of its own."""
    ys = matrix[:, axes[1]] if axes[1:] else height + (rows * 0.618 % 1 - 0.5) * 0.6
    return np.column_stack([matrix[:, axes[0]], ys])


def _way(transfer: Transfer, matrix: Matrix, axes: tuple[int, ...], rows: Integers) -> list[Matrix]:
    return [_places(transfer.moved(matrix, stage), axes, rows, -0.45) for stage in transfer.alignment.stages]


@remembered
def _clouds(problem: Adaptation, transfer: Transfer, axes: tuple[int, ...]) -> Clouds:
    source, turns = transfer.source.rows[_evenly(len(transfer.source.rows))], _evenly(len(transfer.second.rows))
    second = transfer.second.rows[turns]
    way = _way(transfer, problem.matrix[second], axes, second)
    return Clouds(source, _places(problem.matrix[source], axes, source, 0.45), turns, way)


def _class_order(transfer: Transfer) -> list[str]:
    """The learner's classes keep its colours, and any that only the second domain has come after."""
    return list(dict.fromkeys([*transfer.fit.problem.target.labels, *transfer.problem.target.labels]))


def _tones(transfer: Transfer, values: Matrix) -> Integers:
    """None for a number, or for no label."""
    order, labels = _class_order(transfer), transfer.problem.target.labels
    if not labels:
        return np.full(len(values), -1)
    return np.array([*map(order.index, labels), -1])[np.nan_to_num(values, nan=-1).astype(np.intp)]


def _plane(moment: Moment[AdaptationSettings], transfer: Transfer, position: Position) -> Plane:
    problem, axes = moment.problem, _axes(moment, transfer)
    clouds = _clouds(problem, transfer, axes)
    radius, ovals = dot_radius(len(clouds.source) + len(clouds.turns)), _ovals(transfer, axes)
    tones = _tones(transfer, problem.target.values[clouds.source_rows])
    regions = learner_regions(transfer.fit, list(axes)) if position.is_tried or isinstance(moment.step, Train) else []
    layers: list[Layer] = [
        *regions,
        *ovals[:1],
        *ovals[position.complete + 1 : position.complete + 2],
        Points(clouds.source[:, 0], clouds.source[:, 1], tones, clouds.source_rows, (), radius, bool(moment.query)),
    ]
    seen = [clouds.source, *clouds.second, *(oval.corners for oval in ovals)]
    if moment.query:
        way = _way(transfer, moment.query.point[None], axes, np.array([1]))
        layers += _new_row(moment, transfer, axes, way)
        seen += way
    else:
        layers += _second_domain(transfer, clouds, position, axes, radius)
    places = np.vstack(seen)
    extents = zip(axes, np.nanmin(places, axis=0).tolist(), np.nanmax(places, axis=0).tolist(), strict=False)
    across, *up = (Axis.around(problem.features[axis].name, low, high, 0.05) for axis, low, high in extents)
    description = f"Plot of {transfer.source.title} and {transfer.second.title}: {STAGE_NAMES[position.stage].lower()}."
    caption = _caption(moment, transfer, clouds, len(axes))
    legend = Legend(_class_order(transfer))
    return Plane("plane", description, across, up[0] if up else NO_AXIS, layers, legend=legend, caption=caption)


def _caption(moment: Moment[AdaptationSettings], transfer: Transfer, clouds: Clouds, drawn: int) -> str:
    parts = [f"Solid: {transfer.source.title}. Hollow: {transfer.second.title}."]
    if (score := transfer.score(Stage.RAW)) and score.right is not None:
        parts.append("Crossed: wrong.")
    if moment.query:
        parts = [f"The marks are {transfer.source.title}’s rows."]
    if len(clouds.turns) + len(clouds.source) < len(transfer.source.rows) + len(transfer.second.rows):
        parts.append("A sample is drawn.")
    return " ".join(parts + ["Some features are out of sight."] * (drawn < len(moment.problem.features)))


def _ovals(transfer: Transfer, axes: tuple[int, ...]) -> list[Oval]:
    """The source's, and then the second domain's at each stage."""
    if len(axes) < 2 or not set(axes) <= set(transfer.measured):
        return []
    alignment, drawn = transfer.alignment, [transfer.measured.index(axis) for axis in axes]

    def oval(means: Matrix, covariances: Matrix, is_second: bool) -> Oval:
        own = covariances[np.ix_(drawn, drawn)]
        deviations = np.sqrt(own.diagonal().clip(0))
        units = np.where(deviations > 0, deviations, 1)
        shape = deviations[:, None] * power(own / np.outer(units, units), 0.5)
        return Oval(means[drawn], shape, "second-oval" if is_second else "source-oval", is_second)

    ovals = [oval(alignment.source.means, alignment.source.covariances, False)]
    for stage in alignment.stages:
        matrix, centre = alignment.matrix(stage), (alignment.source if stage else alignment.second).means
        ovals.append(oval(centre, matrix @ alignment.second.covariances @ matrix.T, True))
    return ovals


def _second_domain(
    transfer: Transfer, clouds: Clouds, position: Position, axes: tuple[int, ...], radius: float
) -> list[Layer]:
    problem, turns, stage = transfer.problem, clouds.turns, position.stage
    before, has_moved = Stage(max(stage - 1, 0)), turns < position.moved
    places = np.where(has_moved[:, None], clouds.second[stage], clouds.second[before])
    answers = np.where(has_moved, transfer.answers(stage)[turns], transfer.answers(before)[turns])
    truths, rows = transfer.truths[turns], transfer.second.rows[turns]
    layers: list[Layer] = [Gliders(places[:, 0], places[:, 1], _tones(transfer, truths), rows, radius)]
    if position.turn is not None:
        row = transfer.second.rows[[position.turn]]
        way, tone = _way(transfer, problem.matrix[row], axes, row), _tones(transfer, problem.target.values[row])[0]
        name, key = problem.row_name(row[0]), row_key(row[0])
        layers += [Tracks(way[before], way[stage]), Spotlight(_point(way[stage]), int(tone), name, key)]
    elif stage and position.moved:
        some = slice(None, None, len(turns) // MOST_TRACKS + 1)
        layers.append(Tracks(clouds.second[before][some], places[some]))
    if problem.target.classes:
        wrong = (answers != truths) & ~np.isnan(truths) & (has_moved | (stage > Stage.RAW))
        layers.append(Crosses(places[wrong, 0], places[wrong, 1], radius + 2))
    return layers


def _point(places: Matrix) -> XY:
    return float(places[0, 0]), float(places[0, 1])


def _new_row(
    moment: Moment[AdaptationSettings], transfer: Transfer, axes: tuple[int, ...], way: list[Matrix]
) -> list[Layer]:
    """It is dragged by the place where it was measured."""
    step, places = moment.step, np.vstack(way)
    if np.isnan(places).any():
        return []
    stage = step.stage if isinstance(step, AlignRow) else len(way) - 1 if isinstance(step, Verdict) else 0
    names = (moment.problem.features[axis].name for axis in axes)
    fields = {f"row.{name}": part for name, part in zip(names, ("{0,1,0}", "{0,0,1}"), strict=False)}
    layers: list[Layer] = [
        Ring(_point(way[0]), "measured", None, "As measured", radius=8, grip=Grip("The new row", fields | {"step": ""}))
    ]
    if stage:
        order = _class_order(transfer)
        tone = order.index(str(step.value)) if isinstance(step, Verdict) and order else None
        layers += [
            Curve(places[: stage + 1, 0], places[: stage + 1, 1], dotted=True, ink=INK),
            Spotlight(_point(way[stage]), tone, "New row", "query"),
        ]
    return layers


def _scores(moment: Moment[AdaptationSettings], transfer: Transfer) -> Bars:
    finished = moment.so_far[: -1 if moment.lineage[1:] else None]
    trials = [step for step in moment.steps if isinstance(step, Trial)]
    bars = [
        Bar(STAGE_NAMES[trial.stage], trial.score.value if trial in finished else None, lit=trial is moment.lineage[0])
        for trial in trials
        if trial.score
    ]
    if moment.problem.target.classes:
        return Bars("scores", f"Share right in {transfer.second.title}", bars, 1)
    worst = max(trial.score.value for trial in trials if trial.score)
    return Bars("scores", f"Typical miss in {transfer.second.title}", bars, worst)


def _table(transfer: Transfer, position: Position) -> Grid:
    problem, rows = transfer.problem, transfer.second.rows

    def cell(value: float) -> Cell:
        if np.isnan(value) or not problem.target.classes:
            return Cell("" if np.isnan(value) else brief(value))
        return Cell(problem.target.labels[int(value)], int(_tones(transfer, np.array([value]))[0]))

    def line(turn: int) -> Row:
        stage = position.stage - (turn >= position.moved)
        answer = Cell("") if stage < 0 else cell(transfer.answers(Stage(stage))[turn])
        cells = [name_cell(problem, rows[turn]), answer, cell(problem.target.values[rows[turn]])]
        return Row(cells, row_key(rows[turn]), turn == position.turn)

    is_number = not problem.target.classes
    headings = [name_heading(problem), *(Heading(text, is_number, needed=True) for text in ("Answer", "Label"))]
    return Grid("table", f"The rows of {transfer.second.title}", headings, len(rows), line, position.turn or 0)
