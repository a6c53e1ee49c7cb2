"""Each step of k-nearest neighbours as figures: the plane with its regions or a neighbourhood, and a table."""

from dataclasses import dataclass, replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.k_nearest_neighbours import tables
from app.algorithms.k_nearest_neighbours.model import MeasureAll, MeasureRow, Rank, Ready, Verdict
from app.algorithms.k_nearest_neighbours.regions import regions, regions_caption
from app.algorithms.k_nearest_neighbours.settings import NeighboursSettings
from app.algorithms.k_nearest_neighbours.steps import LeaveOut, TryK, left_out_misses, tested_rows
from app.algorithms.k_nearest_neighbours.vote import Neighbours
from app.algorithms.k_nearest_neighbours.working import short_name, tone_of
from app.algorithms.shared.cells import table_of
from app.algorithms.shared.plots import MOST_NAMED, View, tones_of
from app.arrays import Integers, Vector
from app.scene.figures.bars import Bars
from app.scene.figures.layers import Halos, Points, Segment, Spotlight
from app.scene.figures.legend import Legend
from app.scene.figures.neighbourhood import Reach
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Layout, Wide, above, beside
from app.scene.marks import row_key
from app.scene.numbers import brief
from app.scene.scales import Axis

MOST_LABELLED = 5
MOST_LINKED = 40
MOST_HALOS = 200
CROWDED = 60  # with more rows than this, a neighbourhood is too small to make out among them


@dataclass(frozen=True)
class Around:
    """A point and its neighbours."""

    point: Vector
    neighbours: Neighbours
    left_out: int | None = None


def draw(moment: Moment[NeighboursSettings]) -> Layout:
    problem, step, view = moment.problem, moment.step, View(moment)
    tried = [each for each in moment.steps if isinstance(each, TryK)]
    below: Layout | None = None
    if around := _around(moment):
        rows, lengths = tables.ranking(problem, around.point, around.neighbours, around.left_out)
        others = problem.row_count - (around.left_out is not None)
        table = tables.ranking_table(problem, rows, lengths, len(around.neighbours.rows), others)
        is_crowded = len(view.inputs) == 2 and problem.row_count > CROWDED
        if is_crowded and (isinstance(step, Rank) or not view.hides_inputs):
            below = _close_up(view, around, rows)
        elif problem.target.classes and not isinstance(step, Rank):
            below = tables.vote_bars(problem, around.neighbours)
    elif isinstance(top := moment.lineage[0], MeasureAll):
        table = tables.distance_table(problem, top.point, step.row if isinstance(step, MeasureRow) else None)
    elif isinstance(step, TryK | Ready) and tried[0].tested:
        table = tables.left_out_table(problem, step.k)
        if isinstance(step, Ready) or not moment.axes:
            below = tables.score_bars(problem, tried, step.k)
    else:
        table = tables.rows_table(problem)
    if not moment.axes:
        return above((table, 2.6), (below, 1)) if below else table
    share = 2.6 if isinstance(below, Bars) and len(below.bars) <= 4 else 1
    side = above((table, share), (below, 1)) if below else table
    return beside((_plane(moment, view, around), 1.6), (Wide(side), 1))


def shortlisted(
    moment: Moment[NeighboursSettings], point: Vector, left_out: int | None, rows: Integers, caption: str = ""
) -> Layout:
    """For a question: the new or left-out row among some others, with no region, ranking or distance."""
    problem, view = moment.problem, View(moment)
    if not moment.axes:
        return table_of(problem, lambda row: row in rows, int(rows.min()))
    tones, axes, others = (
        tones_of(problem),
        view.axes(),
        np.setdiff1d(view.rows, [*rows, -1 if left_out is None else left_out]),
    )
    if problem.row_count > CROWDED and not view.is_strip:
        centre = np.array(view.place(point))
        if (half := 1.4 * np.abs(np.column_stack(view.places(rows)) - centre).max()) > 1e-9 * np.abs(centre).max():
            axes = _about(axes[0], centre[0], half), _about(axes[1], centre[1], half)
            others = others[np.abs(np.column_stack(view.places(others)) - centre).max(axis=1) < half]
    names = [short_name(problem, row) for row in rows.tolist() if len(rows) <= MOST_LABELLED]
    layers: list[Layer] = [
        view.points(tones, others, faded=True),
        *(view.query_point(None) if left_out is None else [view.spotlight(left_out, None)]),
        Points(*view.places(rows), tones[rows], rows, names, radius=7),
    ]
    caption = f"{caption} {'Distances also count features out of sight.' * view.hides_inputs}".strip()
    description, is_to_scale = view.description("with a few picked out"), not view.is_strip and not view.hides_inputs
    return Plane("plane", description, *axes, layers, is_to_scale, Legend(problem.target.labels), caption)


def _about(axis: Axis, middle: float, half: float) -> Axis:
    return replace(axis, low=float(middle - half), high=float(middle + half))


def _around(moment: Moment[NeighboursSettings]) -> Around | None:
    step = moment.step
    if isinstance(step, LeaveOut):
        return Around(moment.problem.matrix[step.row], step.neighbours, step.row)
    return Around(moment.query.point, step.neighbours) if moment.query and isinstance(step, Rank | Verdict) else None


def _plane(moment: Moment[NeighboursSettings], view: View, around: Around | None) -> Plane:
    problem, step, target = moment.problem, moment.step, moment.problem.target
    layers: list[Layer] = []
    caption, showing, picked = view.caption(), "as they are remembered", np.empty(0, np.intp)
    if isinstance(step, TryK | Ready | Verdict):
        k = len(step.neighbours.rows) if isinstance(step, Verdict) else step.k
        layers.append(regions(view, k))
        caption, showing = regions_caption(view), f"with what k = {k} answers at every place"
    if isinstance(step, TryK | Ready) and target.classes:
        wrong = tested_rows(problem)[left_out_misses(problem, step.k) != 0]
        layers.append(Halos(*view.places(wrong[:MOST_HALOS]), view.radius * 2.1))
    if around:
        picked, showing = around.neighbours.rows, "with the neighbours picked out"
        layers += _neighbourhood(view, around, problem.row_count <= MOST_NAMED, tinted=not isinstance(step, Verdict))
        if view.hides_inputs and not isinstance(step, Verdict):
            caption = f"Distances also count features out of sight, so neighbours may not look nearest. {caption}"
    if isinstance(top := moment.lineage[0], MeasureAll):
        layers += _measuring(view, top, step)
        picked = np.array([step.row]) if isinstance(step, MeasureRow) else picked
    layers += _rows(view, picked, around.left_out if around else None)
    layers += _subject(view, step)
    axes, legend = view.axes(), Legend(target.labels)
    is_to_scale = not view.is_strip and not view.hides_inputs  # otherwise no length in the plane is a distance
    return Plane("plane", view.description(showing), *axes, layers, is_to_scale, legend, caption.strip())


def _rows(view: View, picked: Integers, left_out: int | None) -> list[Layer]:
    """The picked rows stand out from a crowd, and are drawn even if its sample lacks them."""
    tones = tones_of(view.problem)
    rows = view.rows if left_out is None else view.rows[view.rows != left_out]
    if not len(picked) or len(view.rows) <= CROWDED:
        return [view.points(tones, rows)]
    crowd = replace(view.points(tones, np.setdiff1d(rows, picked)), opacity=0.3)
    return [crowd, Points(*view.places(picked), tones[picked], picked, radius=max(view.radius, 4.4), opacity=1)]


def _subject(view: View, step: object) -> list[Spotlight]:
    """The row that is left out, or the new one. It is small in a crowd, so as not to hide its neighbours."""
    target = view.problem.target
    if isinstance(step, LeaveOut):
        spots = [view.spotlight(step.row, tone_of(view.problem, step.row))]
    elif not isinstance(step, Verdict):
        spots = view.query_point(None)
    elif target.classes:
        spots = view.query_point(target.classes.index(step.value))
    else:
        spots = view.query_point(None, step.value if isinstance(step.value, float) else None)
    return [replace(spot, radius=12 if len(view.rows) <= CROWDED else 9) for spot in spots]


def _link(view: View, point: Vector, row: int, length: float | None, strong: bool) -> Segment:
    """On a strip only the gap across is distance, so the line is level."""
    (x, y), end = view.place(point), view.place_of_row(row)
    return Segment(
        (x, end[1] if view.is_strip else y),
        end,
        tone_of(view.problem, row),
        "" if length is None else brief(length),
        strong,
        cornered=view.problem.settings.distance == "manhattan" and not view.is_strip,
        key=row_key(row),
    )


def _plumb_line(view: View, point: Vector) -> list[Layer]:
    """On a strip, the upright line that gaps are measured from."""
    up, x = view.axes()[1], view.place(point)[0]
    return [Segment((x, up.low), (x, up.high))] if view.is_strip else []


def _measuring(view: View, top: MeasureAll, step: object) -> list[Layer]:
    if isinstance(step, MeasureRow):
        links = [_link(view, top.point, step.row, step.distance, strong=True)]
    else:
        links = [_link(view, top.point, row, None, False) for row in view.rows[:: len(view.rows) // MOST_LINKED + 1]]
    return [*_plumb_line(view, top.point), *links]


def _neighbourhood(view: View, around: Around, labelled: bool, tinted: bool = True) -> list[Layer]:
    rows, lengths = around.neighbours.rows, around.neighbours.distances.tolist()
    layers: list[Layer] = [Halos(*view.places(rows), max(view.radius * 1.9, 8))]
    if not view.hides_inputs:  # otherwise the circle would take in rows that are not neighbours
        centre, is_straight = view.place(around.point), view.problem.settings.distance == "euclidean"
        layers.append(
            Reach(centre, lengths[-1], "band" if view.is_strip else "circle" if is_straight else "diamond", tinted)
        )
    labelled = labelled and len(rows) <= MOST_LABELLED
    links = [
        _link(view, around.point, row, length if labelled else None, strong=len(rows) <= MOST_LABELLED)
        for row, length in zip(rows[:MOST_LINKED].tolist(), lengths, strict=False)
    ]
    return [*layers, *_plumb_line(view, around.point), *links]


def _close_up(view: View, around: Around, ranking: Integers) -> Plane | None:
    """The neighbourhood enlarged, with the rows that just missed it."""
    gaps = np.abs(view.problem.matrix[around.neighbours.rows] - around.point)[:, view.inputs]
    reach = gaps.max() if view.hides_inputs else around.neighbours.distances[-1]
    (x, y), half = view.place(around.point), 1.3 * float(reach)
    if half <= 1e-9 * max(abs(x), abs(y)):
        return None
    if view.hides_inputs:  # rows that only look near would bury the neighbours
        ranking = around.neighbours.rows
    xs, ys = view.places(ranking)
    rows, (across, up) = ranking[(np.abs(xs - x) <= half) & (np.abs(ys - y) <= half)], view.axes()
    layers = [
        *_neighbourhood(view, around, labelled=False),
        Points(*view.places(rows), tones_of(view.problem)[rows], rows, radius=5),
        Spotlight((x, y), None, radius=7),
    ]
    across, up = replace(_about(across, x, half), label="Close up"), replace(_about(up, y, half), label="")
    return Plane("close-up", "The neighbourhood, enlarged.", across, up, layers, equal=True)
