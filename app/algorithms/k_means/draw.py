"""Each step of k-means as figures: the plane with its centroids, and a table of distances."""

import json
from dataclasses import dataclass, replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.k_means.anomalies import Anomaly, anomaly_name, farthest_rows
from app.algorithms.k_means.model import Clustered, Measure, NearestCluster
from app.algorithms.k_means.settings import KMeansSettings
from app.algorithms.k_means.steps import (
    Assign,
    AssignRow,
    KMeans,
    MoveCentroid,
    Pick,
    Repair,
    Start,
    Update,
    cluster_name,
    distances_to,
    grouping,
)
from app.algorithms.k_means.working import nearest_few
from app.algorithms.shared.cells import feature_text, name_cell, name_heading, table_of
from app.algorithms.shared.plots import View
from app.arrays import Integers, Matrix, Vector
from app.modelling.distances import distances
from app.modelling.problem import remembered
from app.scene.figures.flag import Flag
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Halos, Ring, Segment, Spokes, Trail
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.regions import CurvedRegions, LinearRegions
from app.scene.layout import Layout, Wide, above, beside
from app.scene.marks import Grip, class_key, row_key
from app.scene.numbers import brief, coordinates, percent
from app.words import counted

RANKED = 15
MOST_DRAGGED_NUMBERS = 400  # every handle carries the whole start, and the link must hold it


@dataclass(frozen=True)
class Position:
    """How things stand at a step."""

    labels: Integers
    centroids: Matrix
    grouped_by: Matrix | None = None  # the centroids that the regions belong to
    row: int | None = None
    assigned: int | None = None  # part-way through an assignment, how many rows have had their turn


def draw(moment: Moment[KMeansSettings]) -> Layout:
    position = _position(moment)
    if not moment.axes:
        return above((_profiles(moment.problem, position), 1), (_table(moment, position), 1))
    return beside((_plane(moment, position), 1.95), (Wide(_table(moment, position)), 1))


def undecided(moment: Moment[KMeansSettings], position: Position, caption: str = "") -> Layout:
    """For a question: the rows and the centroids, without the regions and distances that would answer it."""
    problem, view, row = moment.problem, View(moment), position.row
    if not moment.axes:
        return table_of(problem, lambda each: each == row, row or 0)
    layers: list[Layer] = [
        view.points(position.labels, unnamed=row),
        *_centroids(moment, view, position.centroids),
        *([] if row is None else [view.spotlight(row, int(position.labels[row]))]),
        *view.query_point(None),
    ]
    description = view.description(f"with {counted(len(position.centroids), 'centroid')}")
    caption = f"{caption} {'Some features are out of sight. ' * view.hides_inputs}{view.caption()}".strip()
    return Plane("plane", description, *view.axes(also=position.centroids), layers, equal=True, caption=caption)


def _position(moment: Moment[KMeansSettings]) -> Position:
    problem, unassigned = moment.problem, np.full(moment.problem.row_count, -1)
    match moment.lineage if moment.query is None else moment.steps[-1:]:
        case [Start(centroids=centroids)]:
            return Position(unassigned, centroids)
        case [Start(), Pick(centroids=centroids, row=row)]:
            return Position(unassigned, centroids, row=row)
        case [Assign(centroids=centroids) | Clustered(centroids=centroids)]:
            return Position(grouping(problem, centroids).labels, centroids, centroids)
        case [Assign(centroids=centroids) as parent, AssignRow(row=row)]:
            labels = np.concatenate(
                [grouping(problem, centroids).labels[: row + 1], parent.labels_before(problem)[row + 1 :]]
            )
            return Position(labels, centroids, centroids, row, row + 1)
        case [Update(grouped_by=old), MoveCentroid(centroids=centroids)] | [
            Update(grouped_by=old, centroids=centroids)
        ]:
            return Position(grouping(problem, old).labels, centroids, old)
        case [Repair(grouped_by=old, centroids=centroids, row=row)]:
            return Position(grouping(problem, old).labels, centroids, old, row)
    return Position(unassigned, np.empty((0, len(problem.inputs))))


def _plane(moment: Moment[KMeansSettings], position: Position) -> Plane:
    view, step, start = View(moment), moment.step, moment.steps[1]
    assert isinstance(start, Start)
    layers: list[Layer] = []
    if position.grouped_by is not None:
        layers.append(regions(view, position.grouped_by))
    if isinstance(step, Assign) and step.grouped_by is not None:
        layers.append(Halos(*view.places(np.intersect1d(step.movers(view.problem), view.rows)), view.radius * 2.3))
    if isinstance(step, MoveCentroid):
        members = view.rows[position.labels[view.rows] == step.cluster][:200]
        layers.append(Spokes(*view.places(members), view.place(step.centroids[step.cluster]), step.cluster))
    if not moment.query:
        layers += _trails(moment, view, position.centroids)
    layers += _distance_lines(moment, view, position)
    points = view.points(position.labels, unnamed=position.row)
    if isinstance(step, Clustered):
        far = {each.row for each in step.anomalies}
        names = ["" if row in far else name for row, name in zip(view.rows.tolist(), points.names, strict=False)]
        points = replace(points, names=names)
        layers += _anomalies(view, step)
    is_crowded = len(view.rows) > 60 and isinstance(step, AssignRow | Measure | NearestCluster)
    layers += [replace(points, opacity=0.3) if is_crowded else points, *_centroids(moment, view, position.centroids)]
    if position.row is not None:
        layers.append(view.spotlight(position.row, int(position.labels[position.row])))
    layers += view.query_point(step.cluster if isinstance(step, NearestCluster) else None)
    return Plane(
        "plane",
        view.description(f"with {counted(len(position.centroids), 'centroid')}"),
        *view.axes(also=start.centroids),
        layers,
        equal=True,
        caption=view.caption("The regions are"),
    )


def regions(view: View, centroids: Matrix) -> Layer:
    point, directions = view.slice()
    offsets, (x0, y0) = centroids - point, view.place(point)
    if view.problem.settings.distance == "manhattan":
        return CurvedRegions(lambda xs, ys: -distances(view.inputs_at(xs, ys).T, centroids, "manhattan"))
    # The nearest centroid has the highest 2 c·x − |c|², which is linear in x.
    return LinearRegions(np.column_stack([-np.square(offsets).sum(axis=1), 2 * offsets @ directions.T]), (x0, y0))


def _trails(moment: Moment[KMeansSettings], view: View, centroids: Matrix) -> list[Layer]:
    earlier = [step.centroids for step in moment.so_far[:-1] if isinstance(step, Start | Update | Repair)]
    trails: list[Layer] = []
    for cluster, centroid in enumerate(centroids):
        places = [view.place(visited[cluster]) for visited in earlier[:: len(earlier) // 20 + 1]] + [
            view.place(centroid)
        ]
        trails.append(
            Trail([place for place, last in zip(places, [None, *places], strict=False) if place != last], cluster)
        )
    return trails


def _distance_lines(moment: Moment[KMeansSettings], view: View, position: Position) -> list[Layer]:
    step = moment.step
    if not isinstance(step, AssignRow | Measure | NearestCluster):
        return []
    start = view.place(moment.query.point) if moment.query else view.place_of_row(position.row or 0)
    return [
        Segment(
            start,
            view.place(position.centroids[cluster]),
            cluster,
            brief(step.distances[cluster]),
            strong=not isinstance(step, Measure) and cluster == step.cluster,
            short_by=13,
            cornered=moment.problem.settings.distance == "manhattan",
            id=f"distance-{cluster}",
            key=class_key(cluster),
        )
        for cluster in nearest_few(step.distances)
    ]


def _anomalies(view: View, result: Clustered) -> list[Layer]:
    """Each is drawn even where a sample has passed it over."""
    layers: list[Layer] = []
    for each in result.anomalies:
        at, centroid, key = view.place_of_row(each.row), view.place(result.centroids[each.cluster]), row_key(each.row)
        cornered = view.problem.settings.distance == "manhattan"
        layers += [
            Segment(at, centroid, each.cluster, brief(each.distance), short_by=13, cornered=cornered, key=key),
            Flag(at, each.cluster, anomaly_name(view.problem, each.row), key, view.radius),
        ]
    return layers


def _centroids(moment: Moment[KMeansSettings], view: View, centroids: Matrix) -> list[Layer]:
    problem, k = moment.problem, len(centroids)
    draggable = not moment.query and k == problem.settings.clusters and centroids.size <= MOST_DRAGGED_NUMBERS
    places = [
        [f"{value:.15g}" for value in place] for place in (problem.centres + problem.spreads * centroids).tolist()
    ]
    spelled_out = k <= 4 and not view.hides_inputs and not problem.scaled

    def ring(cluster: int) -> Ring:
        name, grip = cluster_name(cluster), None
        if draggable:
            moved = dict(enumerate(places[cluster])) | dict(zip(view.inputs, ("{0,1,0}", "{0,0,1}"), strict=False))
            start = json.dumps([*places[:cluster], list(moved.values()), *places[cluster + 1 :]], separators=(",", ":"))
            grip = Grip(f"Centroid {name}", {"centroids": start.replace('"', ""), "step": "2", "detail": ""})
        label = f"{name} {coordinates(centroids[cluster])}" if spelled_out else name
        at = view.place(centroids[cluster])
        return Ring(at, f"centroid-{cluster}", cluster, label, class_key(cluster), 12 if k <= 12 else 7, grip)

    return [ring(cluster) for cluster in range(k)]


def _table(moment: Moment[KMeansSettings], position: Position) -> Grid:
    """Distances while rows are being assigned; otherwise the values that means are made of."""
    problem, step, k = moment.problem, moment.step, len(position.centroids)
    if isinstance(moment.lineage[0], Assign):
        return _distance_table(problem, position, moment.lineage[0])
    if isinstance(step, Clustered) and step.anomalies:
        return _farthest_table(problem, step)
    rows, title = np.arange(problem.row_count), counted(problem.row_count, "row")
    if isinstance(step, MoveCentroid):
        rows = np.flatnonzero(position.labels == step.cluster)
        title = f"The {counted(len(rows), 'row')} of {cluster_name(step.cluster)}"
    features = range(min(len(problem.features), 8))
    headings = [
        name_heading(problem),
        *(Heading(problem.features[j].name, problem.features[j].numeric) for j in features),
    ]
    grouped = k > 0 and position.grouped_by is not None and not isinstance(step, MoveCentroid)

    def line(index: int) -> Row:
        row = int(rows[index])
        cells = [name_cell(problem, row), *(Cell(feature_text(problem, j, row)) for j in features)]
        cluster = int(position.labels[row])
        return Row(
            [*cells, Cell(cluster_name(cluster), cluster)] if grouped else cells, row_key(row), row == position.row
        )

    return Grid(
        "table",
        title,
        [*headings, Heading("In", needed=True)] if grouped else headings,
        len(rows),
        line,
        position.row or 0,
    )


def _farthest_table(problem: KMeans, result: Clustered) -> Grid:
    """The anomalies, above the rows that come next, to show how far they stand out."""
    ranked = _ranked_rows(problem, result)

    def line(rank: int) -> Row:
        each = ranked[rank]
        cells = [
            name_cell(problem, each.row),
            Cell(cluster_name(each.cluster), each.cluster),
            Cell(brief(each.distance)),
        ]
        return Row(cells, row_key(each.row), rank < len(result.anomalies))

    headings = [name_heading(problem), Heading("In", needed=True), Heading("Distance", True, needed=True)]
    return Grid("table", "Farthest from their centroid", headings, len(ranked), line)


@remembered
def _ranked_rows(problem: KMeans, result: Clustered) -> tuple[Anomaly, ...]:
    labels = grouping(problem, result.centroids).labels
    return farthest_rows(problem, labels, result.centroids, max(RANKED, len(result.anomalies)))


def _distance_table(problem: KMeans, position: Position, assign: Assign) -> Grid:
    k, before = len(position.centroids), assign.labels_before(problem)
    columns = [Heading(cluster_name(cluster), True, cluster, needed=True, widest="00.00") for cluster in range(k)]

    def line(row: int) -> Row:
        cluster, cells = int(position.labels[row]), [Cell("")] * (k if k <= 3 else 2)
        if position.assigned is None or row < position.assigned:
            lengths: Vector = distances_to(problem, problem.matrix[row], position.centroids)
            cells = [
                Cell(brief(length), other if other == cluster else None, soft=True)
                for other, length in enumerate(lengths[:3])
            ]
            cells = cells if k <= 3 else [Cell(cluster_name(cluster), cluster), Cell(brief(lengths[cluster]))]
        lit = row == position.row if position.assigned else 0 <= before[row] != cluster
        return Row([name_cell(problem, row), *cells], row_key(row), bool(lit))

    nearest = [Heading("Nearest"), Heading("Distance", True, widest="00.00")]
    headings = [name_heading(problem), *(columns if k <= 3 else nearest)]
    return Grid(
        "table",
        "Distance to each centroid" if k <= 3 else "Nearest centroid",
        headings,
        problem.row_count,
        line,
        position.row or 0,
    )


def _profiles(problem: KMeans, position: Position) -> Grid:
    """With only categories there is no plane, and a centroid reads as the share of its rows in each category."""
    centroids = position.centroids[:12]
    headings = [Heading(cluster_name(cluster), True, cluster, widest="100.0%") for cluster in range(len(centroids))]

    order = np.argsort(-np.ptp(centroids, axis=0), kind="stable") if len(centroids) else np.arange(len(problem.inputs))

    def line(position: int) -> Row:
        index = int(order[position])
        shares = centroids[:, index].tolist()
        cells = [
            Cell(percent(share), cluster if share > 0.5 else None, soft=True) for cluster, share in enumerate(shares)
        ]
        return Row([Cell(problem.inputs[index].name), *cells])

    title = "Each centroid’s share in each category, where they differ most first"
    return Grid("profiles", title, [Heading("Category", needed=True), *headings], len(problem.inputs), line)
