"""Each step of PCA on an ordinary table: the cloud of rows, with the tables and bars that go with it."""

from dataclasses import replace

import numpy as np

from app.algorithms.pca import charts
from app.algorithms.pca.analysis import analysis_of
from app.algorithms.pca.charts import Now, drawn_rows
from app.algorithms.pca.draw_pictures import (
    before_centring_picture,
    before_entry_picture,
    before_scoring_picture,
    draw_pictures,
)
from app.algorithms.pca.explain import point_of, strongest_pair
from app.algorithms.pca.model import Reduced, Scores
from app.algorithms.pca.steps import (
    AddComponent,
    Centre,
    CentreRow,
    Check,
    Covariance,
    Direction,
    Entry,
    Product,
    Project,
    ProjectRow,
    Rebuild,
    RebuildRow,
    Turn,
    all_scores,
    turning_plane,
)
from app.algorithms.shared.cells import table_of
from app.algorithms.shared.plots import View
from app.arrays import Matrix
from app.scene.figures.layers import Ring, dot_radius
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.projection import Areas, Bearing, CrossHairs, Drops
from app.scene.layout import Layout, Wide, above, beside
from app.scene.numbers import coordinates

MOST_AREAS, MOST_ARROWS = 20, 3
ARROW = 1.2  # standard deviations


def draw(moment: Now) -> Layout:
    problem, analysis = moment.problem, analysis_of(moment.problem)
    if isinstance(moment.step, Turn):
        return _turning(moment, moment.step)
    if problem.picture_side:
        return draw_pictures(moment)
    names = [column.name for column in problem.inputs]
    row = moment.step.row if isinstance(moment.step, CentreRow | ProjectRow | RebuildRow) else None
    match moment.lineage:
        case [Centre(), *_] | [CentreRow()]:
            table = charts.row_table(problem, "Centred", names, lambda i: problem.matrix[i] - analysis.means, row)
            return _with(_cloud(moment, _centre(moment), row), table)
        case [Covariance() as step, *details]:
            entry = next((each for each in details if isinstance(each, Entry)), None)
            row = next((each.row for each in details if isinstance(each, Product)), None)
            pair = (entry.second, entry.first) if entry else strongest_pair(step)[::-1]
            return _covariance(moment, pair, charts.matrix_table(problem, entry.first if entry else None, entry), row)
        case [Direction() as step, *details]:
            index = step.component
            cloud = _cloud(moment, _arrows(moment, index + 1, index), caption=_shadows(moment))
            if details and isinstance(details[0], Check):
                return _over_matrix(moment, cloud, charts.matrix_table(problem, details[0].input))
            return _with(
                cloud,
                above((charts.share_bars(problem, index + 1, index), 1), (charts.loading_bars(problem, index), 1)),
            )
        case [Project(), *_] | [ProjectRow()]:
            headings = [f"Score {index + 1}" for index in range(analysis.kept)]
            table = charts.row_table(problem, "Scores", headings, lambda i: all_scores(problem)[i], row)
            return _with((len(names) == 2 and _rebuilt(moment, row)) or charts.score_plot(moment, row), table)
        case [Rebuild(), *_] | [RebuildRow(), *_] | [Scores()]:
            table = charts.row_table(
                problem,
                "Rebuilt" + ", standardised" * problem.scaled,
                names,
                lambda i: analysis.rebuilt(all_scores(problem)[i]),
                row,
            )
            return _with(_rebuilt(moment, row) or charts.score_plot(moment, row), table)
        case [Reduced()]:
            bars = above((charts.share_bars(problem, len(names)), 1), (charts.loading_bars(problem, 0), 1))
            return _with(charts.score_plot(moment), bars)
    return _with(
        _cloud(moment, []),
        charts.row_table(
            problem, "The rows" + ", standardised" * problem.scaled, names, lambda i: problem.matrix[i], None
        ),
    )


def before_centring(moment: Now, row: int | None, index: int) -> Layout:
    if moment.problem.picture_side:
        return before_centring_picture(moment.problem, row, point_of(moment, row), index)
    return _cloud(moment, _centre(moment), row) or table_of(moment.problem)


def before_entry(moment: Now, entry: Entry) -> Layout:
    problem = moment.problem
    if problem.picture_side:
        return before_entry_picture(problem, entry)
    return _covariance(
        moment, (entry.second, entry.first), charts.matrix_table(problem, entry.first, entry, is_blank=True)
    )


def before_scoring(moment: Now, row: int | None) -> Layout:
    if moment.problem.picture_side:
        return before_scoring_picture(moment.problem, row, point_of(moment, row))
    return _with(_cloud(moment, _arrows(moment, 1), row, _shadows(moment)), charts.loading_bars(moment.problem, 0))


def lines_through_cloud(moment: Now, turns: dict[str, Turn]) -> Layout:
    """On a table of two columns. The arrows are equally long, so that only the rows tell them apart."""
    analysis = analysis_of(moment.problem)
    reach = ARROW * np.sqrt(analysis.variances.mean())
    lines: list[Layer] = [
        Bearing(analysis.means, reach * each.direction, f"line{each.degrees}", name) for name, each in turns.items()
    ]
    return _cloud(replace(moment, axes=(0, 1)), lines) or table_of(moment.problem)


def _with(plane: Plane | None, side: Layout) -> Layout:
    return beside((plane, 1.95), (Wide(side), 1)) if plane else side


def _cloud(moment: Now, layers: list[Layer], row: int | None = None, caption: str = "") -> Plane | None:
    """The rows on two of the table's own columns, if it has two that are numbers."""
    view, problem = View(moment), moment.problem
    if len(view.inputs) < 2:
        return None
    rows = drawn_rows(problem)
    points = replace(view.points(np.full(problem.row_count, -1), rows, unnamed=row), radius=dot_radius(len(rows)))
    layers = [*layers, points, *([] if row is None else [view.spotlight(row, None)]), *view.query_point(None)]
    caption = (caption + charts.sample_note(problem)).strip()
    return Plane("plane", view.description("for PCA"), *view.axes(), layers, equal=True, caption=caption)


def _flat(moment: Now, points: Matrix) -> Matrix:
    """Only the coordinates that are drawn."""
    return points[..., list(moment.axes)]


def _centre(moment: Now) -> list[Layer]:
    problem = moment.problem
    means = analysis_of(problem).means
    centre, label = _flat(moment, means), coordinates(_flat(moment, problem.centres + problem.spreads * means))
    return [CrossHairs(centre), Ring(tuple(centre), "mean", label=f"Mean {label}", radius=7)]


def _shadows(moment: Now) -> str:
    return "Some columns are out of sight, so only the arrows’ shadows are seen." * (len(moment.problem.inputs) > 2)


def _arrows(moment: Now, count: int, strong: int | None = None) -> list[Layer]:
    analysis = analysis_of(moment.problem)
    centre, reaches = _flat(moment, analysis.means), _flat(moment, analysis.directions) * ARROW
    return [
        Bearing(
            centre,
            reaches[i] * np.sqrt(analysis.variances[i]),
            f"component{i}",
            f"Component {i + 1}",
            strong in (i, None),
        )
        for i in (range(min(count, MOST_ARROWS)) if strong is None else range(max(count - MOST_ARROWS, 0), count))
    ]


def _covariance(moment: Now, pair: tuple[int, int], table: Layout, row: int | None = None) -> Layout:
    problem = moment.problem
    if is_pair := pair[0] != pair[1] and set(pair) <= set(problem.numeric_inputs):
        moment = replace(moment, axes=pair)
    layers, caption = _centre(moment)[:1], ""
    if is_pair and (row is not None or problem.row_count <= MOST_AREAS):
        points = problem.matrix if row is None else problem.matrix[[row]]
        layers.append(
            Areas(_flat(moment, analysis_of(problem).means), _flat(moment, points), 0.12 if row is None else 0.25)
        )
        caption = "A row’s product is the area of its rectangle: blue counts for, and orange against."
    return _over_matrix(moment, _cloud(moment, layers, row, caption), table)


def _over_matrix(moment: Now, cloud: Plane | None, matrix: Layout) -> Layout:
    return above((cloud, 9), (matrix, 1.3 + min(len(moment.problem.inputs), 5) * 0.6)) if cloud else matrix


def _turning(moment: Now, step: Turn) -> Layout:
    problem, analysis = moment.problem, analysis_of(moment.problem)
    along = turning_plane(analysis, step.component) @ step.direction

    def layers(centred: Matrix, centre: Matrix, along: Matrix) -> list[Layer]:
        landings = np.outer(centred @ along, along)
        reach = along * ARROW * np.sqrt(max(step.variance, analysis.variances[step.component] * 1e-6))
        return [Bearing(centre, reach, "trial"), Drops(centre + centred, centre + landings)]

    plane = None
    if len(problem.inputs) == 2:
        centred = problem.matrix[drawn_rows(problem)] - analysis.means
        own = replace(moment, axes=(0, 1))  # so that angles are measured from the first column's axis
        plane = _cloud(own, layers(centred, analysis.means, along)) if len(problem.numeric_inputs) == 2 else None
        along = analysis.directions @ step.direction
    pair = (step.component, step.component + 1)
    plane = plane or charts.seen_along(moment, pair, under=lambda scores: layers(scores, np.zeros(2), along))
    return above((plane, 2.4), (charts.variance_curve(problem, step), 1))


def _rebuilt(moment: Now, row: int | None) -> Plane | None:
    """Each row, and where its scores put it back. One row is picked out, if the step is about one."""
    problem, analysis, step = moment.problem, analysis_of(moment.problem), moment.step
    points = problem.matrix[drawn_rows(problem)]
    layers = _arrows(moment, analysis.kept)
    if row is not None or moment.query:
        points = point_of(moment, row)[None]
    scores = step.scores[None] if isinstance(step, AddComponent) else analysis.scores(points)
    layers.append(Drops(_flat(moment, points), _flat(moment, analysis.rebuilt(scores)), strong=len(points) == 1))
    return _cloud(moment, layers, row, "Blue is what the scores keep of a row, and orange is what is lost.")
