"""Each step as the plane with its street, beside the pushes, the margins or the votes."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.shared.cells import feature_text, name_heading, target_cell
from app.algorithms.shared.plots import View
from app.algorithms.svm.focus import Focus, focus_of
from app.algorithms.svm.machine import Machine, rows_in, violates
from app.algorithms.svm.model import Decision, Streets, Trained, Vote
from app.algorithms.svm.moves import before_last_move, can_drag, moves_of, placed
from app.algorithms.svm.settings import Svm, SvmSettings
from app.algorithms.svm.steps import Candidate
from app.algorithms.svm.working import place_name, row_label
from app.arrays import Integers, Matrix, Vector
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Halos, Ring, Segment, Trail
from app.scene.figures.legend import Legend
from app.scene.figures.plane import NO_AXIS, Layer, Plane
from app.scene.figures.regions import Boundary, CurvedRegions
from app.scene.figures.street import BentStreet, Handles, SizedRings, StraightStreet, Strikes
from app.scene.layout import Figure, Layout, Wide, beside
from app.scene.marks import Grip, class_key, row_key
from app.scene.numbers import brief
from app.scene.scales import Axis

CROWD = 400


def draw(moment: Moment[SvmSettings]) -> Layout:
    focus = focus_of(moment)
    side = _votes(moment) or _margins(moment) or _table(moment, focus)
    if not moment.axes:
        return side
    plane = _plane(moment, focus)
    return Wide(beside((plane, 1.9), (side, 1)), plane)


def _model(moment: Moment[SvmSettings]) -> Streets:
    trained = moment.steps[-1]
    assert isinstance(trained, Trained)
    return trained.model(moment.problem)


def _plane(moment: Moment[SvmSettings], focus: Focus) -> Plane:
    problem, step, codes = moment.problem, moment.step, moment.problem.target.codes
    # The frame and the slice come from the table as given, so that moving a row shifts nothing else.
    frame, view = View(moment), View(replace(moment, problem=placed(problem)))
    playing = np.isin(view.rows, rows_in(problem, focus.contest)) if focus.contest else np.full(len(view.rows), True)
    rows = view.rows[playing]
    layers = _streets(moment, focus, frame)
    if focus.rows:
        layers.append(Halos(*view.places(np.array(focus.rows)), max(view.radius * 3.2, 13)))
    if isinstance(step, Trained) and step.move and not view.is_strip:
        was = frame.place(placed(before_last_move(problem)).matrix[step.move.row])
        layers.append(Trail([was, view.place_of_row(step.move.row)], int(codes[step.move.row])))
    points = view.points(codes, rows)
    names = dict(zip(rows.tolist(), points.names, strict=False)) | {row: row_label(problem, row) for row in focus.rows}
    marks, ringed = _marks(moment, focus, view, rows, names)
    points = replace(points, names=["" if row in ringed else names.get(row, "") for row in rows.tolist()])
    layers += [view.points(codes, view.rows[~playing], faded=True), points]
    if isinstance(step, Trained) and can_drag(problem):
        layers.append(_handles(problem, view))
    layers += [*marks, *view.query_point(step.winner if isinstance(step, Decision | Vote) else None)]
    if len(rows) > CROWD:  # a halo would be buried
        layers += [Ring(view.place_of_row(r), f"focus-{i}", int(codes[r]), radius=9) for i, r in enumerate(focus.rows)]
    has_street = bool(focus.machine or focus.voting or isinstance(step, Candidate))
    return Plane(
        "plane",
        view.description("with the street between the classes" if has_street else "with no street yet"),
        *_axes(frame, view),
        layers,
        equal=not view.hides_inputs,
        legend=Legend(problem.target.labels),
        caption=_caption(view, bool(marks)),
    )


def _caption(view: View, has_marks: bool) -> str:
    """About as long at every step, so that the frame holds still."""
    key = "Ring: its push. Stroke: in the street. Cross: wrong side."
    if not has_marks:
        key = "A street is shaded, and runs between two dashed kerbs."
    return f"{key}{' The street is seen in a slice.' * view.hides_inputs} {view.caption()}".strip()


def _axes(frame: View, view: View) -> tuple[Axis, Axis]:
    """They grow about their middle to hold a moved row, which leaves a frame that already shows it as it was."""

    def holding(axis: Axis, values: Vector) -> Axis:
        reach = 2 * float(np.abs(values - (axis.low + axis.high) / 2).max())
        return axis if axis is NO_AXIS or reach <= axis.span else axis.widened_to(reach * 1.04)

    (across, up), (xs, ys) = frame.axes(margin=0.12), view.places(view.rows)
    return holding(across, xs), holding(up, ys)


def _line(view: View, weights: Vector) -> tuple[float, float, float]:
    a, b, c = view.slice_of(weights[:1], weights[None, 1:])[0].tolist()
    return a, b, c


def _street(problem: Svm, view: View, machine: Machine, ghost: bool = False) -> Layer:
    tones = machine.contest.negative, machine.contest.positive
    if machine.weights is None:
        return BentStreet(lambda xs, ys: machine.scores(problem, view.inputs_at(xs, ys)), tones, ghost)
    line = _line(view, machine.weights)
    return Boundary(line, "ghost", ghost=True) if ghost else StraightStreet(line, tones)


def _streets(moment: Moment[SvmSettings], focus: Focus, view: View) -> list[Layer]:
    problem, step = moment.problem, moment.step
    if isinstance(step, Candidate):
        return _candidates(moment, step, view)
    if focus.voting:
        model = _model(moment)

        def leads(xs: Vector, ys: Vector) -> Matrix:
            """Votes jump, so the winner is given a lead that shrinks to 0 at its border, to trace that smoothly."""
            votes, closest = model.tally(view.inputs_at(xs, ys))
            return np.where(np.arange(len(votes))[:, None] == votes.argmax(axis=0), closest + 1e-12, 0)

        return [CurvedRegions(leads)]
    layers = [_street(problem, view, focus.machine)] if focus.machine else []
    if focus.before:
        layers.append(
            _street(before_last_move(problem) if step is moment.steps[-1] else problem, view, focus.before, True)
        )
    return layers


def _candidates(moment: Moment[SvmSettings], step: Candidate, view: View) -> list[Layer]:
    earlier = [each for each in moment.so_far[:-1] if isinstance(each, Candidate)]
    layers: list[Layer] = [
        StraightStreet(_line(view, step.weights / step.margin), (step.contest.negative, step.contest.positive)),
        *(Boundary(_line(view, each.weights), f"tried-{each.number}", ghost=True) for each in earlier),
    ]
    if not view.hides_inputs and not view.is_strip:
        point, slopes = placed(moment.problem).matrix[step.nearest], step.weights[1:]
        foot = point - slopes * (step.weights[0] + slopes @ point)
        layers.append(Segment(view.place(point), view.place(foot), label=brief(step.margin), strong=True))
    return layers


def _marks(
    moment: Moment[SvmSettings], focus: Focus, view: View, rows: Integers, names: dict[int, str]
) -> tuple[list[Layer], set[int]]:
    """Rings for each row’s hardest push and strokes for its worst violation; and which rows are ringed."""
    problem = moment.problem
    machines = _model(moment).machines if focus.voting else [focus.machine] if focus.machine else []
    if not machines:
        return [], set()
    pushes, clearances = np.zeros(problem.row_count), np.full(problem.row_count, np.inf)
    for machine in machines:
        pushes[machine.support] = np.maximum(pushes[machine.support], machine.multipliers)
        own = np.intersect1d(rows, rows_in(problem, machine.contest))
        if len(own):
            clearances[own] = np.minimum(clearances[own], machine.clearances(problem, own))
    pushing, inside = rows[pushes[rows] > 0], rows[violates(clearances[rows])]
    final = next(each for each in _model(moment).machines if each.contest == machines[0].contest)
    hardest = max(pushes.max(), final.multipliers.max(initial=0))  # so that a ring grows as its push does
    labels = [(names.get(row, ""), row_key(row)) for row in pushing.tolist()]
    layers: list[Layer] = [
        SizedRings(*view.places(pushing), pushes[pushing] / hardest, view.radius, labels),
        Strikes(*view.places(inside), clearances[inside] < 0, view.radius),
    ]
    return layers, set(pushing.tolist())


def _handles(problem: Svm, view: View) -> Handles:
    numeric = [feature for feature in view.problem.features if feature.numeric]
    earlier = dict(moves_of(problem))
    dragged = {problem.inputs[i].name: part for i, part in zip(view.inputs, ("{0,1,0}", "{0,0,1}"), strict=False)}
    kept = "".join(f"[{problem.rows[row] + 1},{','.join(f'{v:.15g}' for v in to)}]," for row, to in earlier.items())

    def grip(row: int) -> Grip:
        values = ",".join(dragged.get(feature.name) or f"{feature.values[row]:.15g}" for feature in numeric)
        fields = {"moved": f"[{kept}[{problem.rows[row] + 1},{values}]]", "step": "last", "detail": ""}
        return Grip(problem.row_name(row), fields)

    codes = problem.target.codes.tolist()
    return Handles([(view.place_of_row(r), codes[r], row_key(r), grip(r)) for r in view.rows.tolist()], view.radius)


def _margins(moment: Moment[SvmSettings]) -> Figure | None:
    if not isinstance(step := moment.step, Candidate):
        return None
    lines = [each for each in moment.steps if isinstance(each, Candidate)]
    bars = [
        Bar(f"Line {each.number}", each.margin if each.number <= step.number else None, lit=each is step)
        for each in lines
    ]
    return Bars("margins", "Margins", bars, lines[-1].margin)


def _votes(moment: Moment[SvmSettings]) -> Figure | None:
    labels, step = moment.problem.target.labels, moment.step
    if not moment.query or len(labels) == 2 or not isinstance(step, Vote | Decision):
        return None
    cast = [each.winner for each in _model(moment).answer(moment.query) if isinstance(each, Vote)][: moment.path[0] - 1]
    bars = [
        Bar(label, cast.count(code), code, class_key(code), code == step.winner) for code, label in enumerate(labels)
    ]
    return Bars("votes", "Votes", bars, len(labels) - 1)


def _table(moment: Moment[SvmSettings], focus: Focus) -> Grid:
    """A long table lists only the rows that push, and those that the step is about."""
    problem, machine = moment.problem, focus.machine
    machines = _model(moment).machines if focus.voting else [machine] if machine else []
    rows = rows_in(problem, focus.contest) if focus.contest else np.arange(problem.row_count)
    title = "Each row’s hardest push" if focus.voting else "Pushes" if focus.contest else "The rows"
    if len(rows) > 20 and machines:
        rows = np.unique(np.concatenate([np.array(focus.rows, np.intp), *(each.support for each in machines)]))
    features = range(0 if moment.axes else min(len(problem.features), 6))
    shows_class = not (machine and moment.axes)  # otherwise the plane’s legend explains the colours

    def line(index: int) -> Row:
        row = int(rows[index])
        cells = [Cell(row_label(problem, row), int(problem.target.codes[row]))]
        cells += [Cell(feature_text(problem, feature, row)) for feature in features]
        if focus.contest or focus.voting:
            push = max((each.push_of(row) for each in machines), default=0)
            cells.append(Cell(brief(push), soft=not push))
        if machine:
            place = place_name(float(machine.clearances(problem, rows[index : index + 1])[0]))
            cells.append(Cell(place, soft=place == "clear"))
        if shows_class:
            cells.append(target_cell(problem, row))
        return Row(cells, row_key(row), row in focus.rows)

    headings = [name_heading(problem), *(Heading(problem.features[j].name) for j in features)]
    headings += [Heading("Push", True, needed=True, widest="0.000")] * bool(focus.contest or focus.voting)
    headings += [Heading("Place")] * bool(machine) + [Heading("Class", needed=not moment.axes)] * shows_class
    return Grid(
        "table", title, headings, len(rows), line, int(np.searchsorted(rows, focus.rows[0])) if focus.rows else 0
    )
