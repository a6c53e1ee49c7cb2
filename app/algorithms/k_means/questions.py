"""What is worth asking about k-means: a row's centroid, a distance, a mean, and whether anything changes.

The answer to one question shows its whole assignment, so each iteration has only one on where rows go.
"""

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.k_means.draw import Position, undecided
from app.algorithms.k_means.model import Clustered, NearestCluster
from app.algorithms.k_means.settings import KMeansSettings
from app.algorithms.k_means.steps import Assign, AssignRow, KMeans, MoveCentroid, Update, cluster_name, grouping
from app.algorithms.k_means.working import nearest_few
from app.algorithms.shared.distance_questions import (
    HOW,
    build_distances,
    distance_blank,
    distance_slips,
    is_workable,
    metric_fact,
)
from app.arrays import Matrix, Vector
from app.modelling.distances import distances
from app.scene.arithmetic import total
from app.scene.marks import class_key, row_key
from app.scene.numbers import coordinates, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story
from app.words import shortened

Now = Moment[KMeansSettings]
FIRST_ROWS = 4  # those of an assignment that a round is sure to look at
MOST_ADDED = 8
REACH = 0.05  # how near a click must come to a mean, as a share of the rows' extent


def ask(moment: Now, story: Story) -> Question | None:
    problem = moment.problem
    has_choice = problem.settings.clusters > 1
    match moment.lineage:
        case [Assign() as parent, AssignRow() as step] if _is_asked_by_row(parent):
            if has_choice and step.row == _telling_row(problem, parent):
                return _nearest(moment, parent, step)
            if step.row == problem.row_count - 1 and is_workable(problem) and step.distances.any():
                return _distance(moment, parent, step)
        case [Assign() as step] if has_choice and not _is_asked_by_row(step):
            return ask_any_change(moment, step)
        case [Update() as parent, MoveCentroid() as step] if step.cluster in parent.shifted() and step.size > 1:
            return ask_mean(moment, story, parent, step)
        case [NearestCluster() as step] if has_choice:
            return _new_row(moment, step)
    return None


def _list_assignment_subjects(iteration: int) -> tuple[str, ...]:
    """Return the subjects of all assignments before `iteration`. Most rows keep their cluster, so one shows all."""
    return tuple(f"assignment in {earlier}" for earlier in range(1, iteration))


def _is_asked_by_row(assign: Assign) -> bool:
    """The others are asked about as a whole, and some of those change something too."""
    return assign.grouped_by is None or (assign.changes and assign.iteration % 2 == 0)


def _telling_row(problem: KMeans, assign: Assign) -> int:
    """The first that changes cluster; or, at the start, the closest call among the first few."""
    if assign.grouped_by is not None:
        return int(assign.movers(problem)[0])
    lengths = np.sort(distances(problem.matrix[:FIRST_ROWS].T, assign.centroids, problem.settings.distance), axis=0)
    return int((lengths[1] - lengths[0]).argmin())


def _places(problem: KMeans, row: Fact, point: Vector, centroids: Matrix, clusters: list[int]) -> tuple[Fact, ...]:
    """Where a row and some centroids are; or, with too many features to work through, how far apart."""
    lengths = distances(point[:, None], centroids[clusters], problem.settings.distance)[:, 0]
    texts = [f"is {number(length)} from {row.label}" for length in lengths.tolist()]
    around: list[Fact] = []
    if is_workable(problem):
        texts = [f"is at {coordinates(centroids[cluster])}" for cluster in clusters]
        around = [Fact(row.label, f"{row.text} at {coordinates(point)}", key=row.key), metric_fact(problem)]
    facts = (Fact(cluster_name(c), text, c, class_key(c)) for c, text in zip(clusters, texts, strict=True))
    return *around[:1], *facts, *around[1:]


def _row(problem: KMeans, row: int) -> Fact:
    return Fact(problem.row_name(row), "is", key=row_key(row))


def _options(step: AssignRow | NearestCluster, was: int | None = None) -> tuple[Option, ...]:
    stale = "That is where it was, but the centroids have moved since."
    return tuple(
        Option(cluster_name(c), c in (step.cluster, *step.tied), c, class_key(c), stale * (c == was != step.cluster))
        for c in nearest_few(step.distances)
    )


def _before(moment: Now, assign: Assign, row: int) -> Position:
    return Position(assign.labels_before(moment.problem), assign.centroids, row=row)


def _nearest(moment: Now, parent: Assign, step: AssignRow) -> Question:
    problem = moment.problem
    row, shown = _row(problem, step.row), nearest_few(step.distances)
    return Question(
        "nearest centroid",
        f"Iteration {parent.iteration}: which centroid gets {row.label}?",
        "A row goes to the centroid that is now the least distance away.",
        _places(problem, row, problem.matrix[step.row], parent.centroids, shown),
        options=_options(step, step.was),
        subject=f"assignment in {parent.iteration}",
        compared=build_distances(problem, problem.matrix[step.row], parent.centroids[shown]),
        figure=lambda: undecided(moment, _before(moment, parent, step.row)),
    )


def _distance(moment: Now, parent: Assign, step: AssignRow) -> Question:
    problem, shown = moment.problem, nearest_few(step.distances)
    row, gaps = _row(problem, step.row), problem.matrix[step.row] - parent.centroids
    cluster = max(shown, key=lambda each: np.count_nonzero(gaps[each]))  # a gap of 0 leaves little to work out
    return Question(
        "distance",
        f"Iteration {parent.iteration}: how far is {row.label} from centroid {cluster_name(cluster)}?",
        HOW[problem.settings.distance],
        _places(problem, row, problem.matrix[step.row], parent.centroids, [cluster]),
        distance_blank(problem, problem.matrix[step.row], parent.centroids[cluster]),
        slips=distance_slips(problem, gaps[cluster]),
        figure=lambda: undecided(moment, _before(moment, parent, step.row)),
    )


def ask_any_change(moment: Now, step: Assign) -> Question:
    """The row with the best reason to leave settles it for them all."""
    problem, rows = moment.problem, np.arange(moment.problem.row_count)
    labels, lengths = (
        step.labels_before(problem),
        distances(problem.matrix.T, step.centroids, problem.settings.distance),
    )
    own = lengths[labels, rows]
    lengths[labels, rows] = np.inf
    among = step.movers(problem) if step.changes else rows
    row = int(among[(own - lengths.min(axis=0))[among].argmax()])
    was, name = int(labels[row]), problem.row_name(row)
    clusters = sorted([was, int(lengths[:, row].argmin())])
    places = _places(problem, _row(problem, row), problem.matrix[row], step.centroids, clusters)
    return Question(
        "any change",
        f"Iteration {step.iteration}: does any row change cluster?",
        "A row leaves when another centroid has come nearer than its own. A tie goes to the first centroid.",
        (Fact("Closest call", f"{name}, now in {cluster_name(was)}", key=row_key(row)), *places),
        options=(Option("Yes", step.changes), Option("No", not step.changes)),
        predicts_state=True,
        discloses=_list_assignment_subjects(step.iteration),
        compared=build_distances(problem, problem.matrix[row], step.centroids[clusters]),
        figure=lambda: undecided(moment, _before(moment, step, row), "The centroids have moved; the rows have not."),
    )


def ask_mean(moment: Now, story: Story, parent: Update, step: MoveCentroid) -> Question | None:
    problem, name, lines = moment.problem, cluster_name(step.cluster), story.working[:2]
    labels, old = grouping(problem, parent.grouped_by).labels, parent.grouped_by[step.cluster, :2]
    values, centroids = problem.matrix[labels == step.cluster, :2], step.centroids.copy()
    centroids[step.cluster], totals = parent.grouped_by[step.cluster], values.sum(axis=0)
    can_point = len(problem.inputs) == len(moment.axes) and not problem.scaled
    extent = float(np.ptp(problem.corners, axis=0).max())
    if any(Blank.of(line).unit > extent for line in lines):
        return None  # so far from zero, as timestamps are, any place among the rows would pass for the mean
    reach = REACH * extent * can_point
    columns = (values if step.size <= MOST_ADDED else totals[None]).T.tolist()
    texts = ["adds up to " * (step.size > MOST_ADDED) + "; ".join(map(number, column)) for column in columns]
    given = [Fact(shortened(line.label, 20), text) for line, text in zip(lines, texts, strict=True)]
    blanks = (
        Blank(shortened(line.label, 20), line.value, total(column) / step.size, line.label * can_point, reach)
        for line, column in zip(lines, columns, strict=True)
    )
    caption = "Click the place where it goes." * can_point
    return Question(
        "new centroid",
        f"Iteration {parent.iteration}: where does centroid {name} go?",
        "It goes to the mean of its own rows, one feature at a time.",
        (Fact(name, f"has {step.size:,} rows{', standardised' * problem.scaled}", step.cluster), *given),
        tuple(blanks),
        slips=(
            Slip(tuple(totals), "That is the total: it has still to be shared out over the rows."),
            Slip(tuple(old), "That is where it stands now."),
            Slip(tuple((totals + old) / (step.size + 1)), "That counts the old centroid as one of the rows."),
        ),
        figure=lambda: undecided(moment, Position(np.where(labels == step.cluster, labels, -1), centroids), caption),
        discloses=_list_assignment_subjects(parent.iteration) * (step.size <= MOST_ADDED),
    )


def _new_row(moment: Now, step: NearestCluster) -> Question:
    problem, result = moment.problem, moment.steps[-1]
    assert moment.query and isinstance(result, Clustered)
    row, position = Fact("New row", "is", key="query"), Position(np.full(problem.row_count, -1), result.centroids)
    return Question(
        "new row",
        "With the final centroids, which cluster gets the new row?",
        "It is measured against the centroids, not against the other rows.",
        _places(problem, row, moment.query.point, result.centroids, nearest_few(step.distances)),
        options=_options(step),
        compared=build_distances(problem, moment.query.point, result.centroids[nearest_few(step.distances)]),
        figure=lambda: undecided(moment, position),
    )
