"""Each step of k-means in words and working."""

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.k_means.learn import best_start, tries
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
    grouping,
)
from app.algorithms.k_means.working import (
    MOST_LINES,
    anomaly_lines,
    centroid_distance_formula,
    centroid_facts,
    distance_lines,
    error_line,
    mean_lines,
    squared_distance,
)
from app.algorithms.shared.narration import cautions, new_row_fact, row_count_text, shared_story
from app.modelling.problem import remembered
from app.modelling.sample import sample_rows
from app.scene.arithmetic import Sigma, Square, Symbol, ratio
from app.scene.marks import class_key, row_key
from app.scene.numbers import coordinates, number
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, listed

CHOOSE, ASSIGN, UPDATE, REPEAT = range(4)
ERROR = Formula(
    "error", Sigma(Square(Symbol("d"))), "d is a row’s distance to its centroid; each cluster’s rows are added up first"
)


def explain(moment: Moment[KMeansSettings]) -> Story:
    problem = moment.problem
    match moment.lineage:
        case [Start() as step]:
            return _start(problem, step)
        case [Start(), Pick() as step]:
            return _pick(problem, step)
        case [Assign() as step]:
            return _assign(problem, step)
        case [Assign() as parent, AssignRow() as step]:
            return _assign_row(problem, parent, step)
        case [Update() as step]:
            return _update(problem, step, moment.so_far[-2])
        case [Update() as parent, MoveCentroid() as step]:
            return _move(problem, parent, step)
        case [Repair() as step]:
            return _repair(problem, step)
        case [Clustered() as step]:
            return _done(problem, step)
        case [Measure() | NearestCluster() as step]:
            return _predict(moment, step)
    groups = counted(problem.settings.clusters, "group")
    return shared_story(
        moment, f"k-means is told no labels. It will look for {groups} of rows that lie close together."
    )


def _start(problem: KMeans, step: Start) -> Story:
    k = len(step.centroids)
    if not step.rows:
        headline, why = (
            f"Start from {counted(k, 'centroid')} placed by hand",
            "A centroid is a guess at a cluster’s centre.",
        )
    else:
        on = (
            listed(map(problem.row_name, step.rows))
            if k == 1 or (k <= 3 and problem.has_row_names)
            else counted(k, "row")
        )
        headline = f"The {'centroid starts' if k == 1 else 'centroids start'} on {on}"
        why = "A row drawn at random is a first guess at a cluster’s centre."
        if problem.settings.init == "k-means++":
            why = "k-means++ draws them one by one, favouring rows far from those already drawn."
        if problem.settings.seed is None and tries(problem) > 1:
            on_sample = " on a sample" * (len(sample_rows(problem)) < problem.row_count)
            why += f" Of {tries(problem)} such draws, none ends better{on_sample} than this one, seed {step.seed}."
    story = Story(("Iteration 1", "Choose"), headline, why, CHOOSE, centroid_facts(problem, step.centroids))
    return story.add_instruction("Drag one to try another." if problem.numeric_inputs else "")


def _pick(problem: KMeans, step: Pick) -> Story:
    name, row = cluster_name(step.cluster), problem.row_name(step.row)
    formula = None
    if step.weight is None:
        why = f"Every row {'at another place ' * bool(step.cluster)}had the same chance of being drawn."
        working = [Line("Chance", ratio(1, round(1 / step.probability)), step.probability, chosen=True)]
    else:
        why = (
            "A row’s chance grows with D, its distance to the nearest centroid so far. That spreads the centroids out."
        )
        formula = Formula("chance", Square(Symbol("D")) / Sigma(Square(Symbol("D"))), "the sum runs over all rows")
        point, earlier = problem.matrix[step.row], step.centroids[:-1]
        working = [
            Line("D²", squared_distance(problem, point, earlier), step.weight),
            Line("Chance", ratio(step.weight, step.weight / step.probability), step.probability, chosen=True),
        ]
    facts = (Fact(row, coordinates(problem.matrix[step.row]), key=row_key(step.row)),)
    where = ("Iteration 1", "Choose", f"Centroid {name}")
    return Story(where, f"Centroid {name} starts on {row}", why, CHOOSE, facts, formula, tuple(working))


def _assign(problem: KMeans, step: Assign) -> Story:
    movers, labels = step.movers(problem), grouping(problem, step.centroids).labels
    if step.grouped_by is None:
        headline = "Each row joins its nearest centroid"
        why = "The squared error says how far the rows are from their centroids. The smaller, the tighter the clusters."
    elif not step.moved:
        headline, why = (
            "No row changes cluster",
            "Every row is already with its nearest centroid, so the search is over.",
        )
    else:
        headline = f"{step.moved:,} rows change cluster"
        why = "The centroids have moved, so these rows are now nearer to another one."
        if step.moved == 1:
            headline = f"{problem.row_name(movers[0])} moves to cluster {cluster_name(labels[movers[0]])}"
            why = "The centroids have moved, and it is now nearer to that one. Every other row stays."
    if empty := np.flatnonzero(step.sizes == 0).tolist():
        why = f"No row is nearest to {listed(map(cluster_name, empty), 'or')}, which leaves an empty cluster to repair."
    return Story(
        (f"Iteration {step.iteration}", "Assign"),
        headline,
        why,
        ASSIGN,
        centroid_facts(problem, step.centroids, step.sizes),
        ERROR,
        (error_line(problem, labels, step.centroids, step.error),),
    )


def _assign_row(problem: KMeans, parent: Assign, step: AssignRow) -> Story:
    row, name = problem.row_name(step.row), cluster_name(step.cluster)
    if step.was is None:
        headline, why = f"{row} joins cluster {name}", f"Of all the centroids, {name} is the nearest."
    elif step.changes:
        headline = f"{row} moves to cluster {name}"
        why = f"It was in {cluster_name(step.was)}, but the centroids have moved, and {name} is now the nearest."
    else:
        headline, why = f"{row} stays in cluster {name}", f"{name} is still its nearest centroid."
    point = problem.matrix[step.row]
    return Story(
        (f"Iteration {parent.iteration}", "Assign", row_count_text(problem, step.row)),
        headline,
        _tie(step.cluster, step.tied) or why + _only_nearest(len(step.distances)),
        ASSIGN,
        (Fact(row, f"is at {coordinates(point)}", key=row_key(step.row)),),
        centroid_distance_formula(problem),
        distance_lines(problem, point, parent.centroids, step.distances, step.cluster),
    )


def _tie(cluster: int, tied: tuple[int, ...]) -> str:
    return (
        f"{listed(map(cluster_name, (cluster, *tied)))} are equally near: a tie, which goes to the first."
        if tied
        else ""
    )


def _only_nearest(k: int) -> str:
    return f" The nearest {MOST_LINES} of {k} are shown." if k > MOST_LINES else ""


def _update(problem: KMeans, step: Update, before: object) -> Story:
    assert isinstance(before, Assign)
    shifted = step.shifted()
    headline, why = (
        "Each centroid moves to the mean of its rows",
        "The mean is the place with the least squared error, so the error falls",
    )
    if not shifted:
        headline, why = "No centroid moves", "Each is already the mean of its rows."
    else:
        why += f" from {number(before.error)} to {number(step.error)}."
        if len(shifted) < min(len(step.centroids), 4):
            names = listed(map(cluster_name, shifted))
            headline = (
                f"{names} moves to the mean of its rows"
                if len(shifted) == 1
                else f"{names} move to the means of their rows"
            )
    labels = grouping(problem, step.grouped_by).labels
    return Story(
        (f"Iteration {step.iteration}", "Update"),
        headline,
        why,
        UPDATE,
        centroid_facts(problem, step.centroids, step.sizes),
        ERROR,
        (error_line(problem, labels, step.centroids, step.error),),
    )


def _move(problem: KMeans, parent: Update, step: MoveCentroid) -> Story:
    name, place = cluster_name(step.cluster), step.centroids[step.cluster]
    moves = step.cluster in parent.shifted()
    at = coordinates(place) if len(place) <= 2 else f"the mean of its {counted(step.size, 'row')}"
    members = np.flatnonzero(grouping(problem, parent.grouped_by).labels == step.cluster)
    some = f" The first {MOST_LINES} of {len(place)} are shown." if len(place) > MOST_LINES else ""
    return Story(
        (f"Iteration {parent.iteration}", "Update", f"Centroid {name}"),
        f"Centroid {name} {'moves to' if moves else 'stays at'} {at}",
        f"Its place is the mean of its {counted(step.size, 'row')}, one feature at a time.{some}",
        UPDATE,
        (Fact(name, f"was at {coordinates(parent.grouped_by[step.cluster])}", step.cluster, class_key(step.cluster)),),
        working=mean_lines(problem, members, place, step.cluster),
    )


def _repair(problem: KMeans, step: Repair) -> Story:
    name, row, point = cluster_name(step.cluster), problem.row_name(step.row), problem.matrix[step.row]
    own = int(grouping(problem, step.grouped_by).labels[step.row])
    gap = squared_distance(problem, point, step.grouped_by[[own]], "euclidean")
    return Story(
        (f"Iteration {step.iteration}", "Repair"),
        f"Empty cluster {name} starts again at {row}",
        "With no rows it has no mean. So its centroid jumps to the row that is farthest from its own centroid.",
        UPDATE,
        (Fact(row, f"is at {coordinates(point)}", key=row_key(step.row)),),
        working=(Line(f"to {cluster_name(own)}, squared", gap, step.squared_gap, tone=own, chosen=True),),
    )


def _done(problem: KMeans, step: Clustered) -> Story:
    iterations, why, offer = counted(step.iteration, "iteration"), step.stopped.text, None
    headline = f"Stopped after {iterations}, still unsettled"
    if step.stopped.succeeded:
        headline = f"{counted(len(step.centroids), 'cluster')}, settled after {iterations}"
        if offer := _better_start(problem, step):
            why = "But another start ends with a smaller error. Where k-means ends depends on where it begins."
    labels = grouping(problem, step.centroids).labels
    facts = centroid_facts(problem, step.centroids, step.sizes, in_data_units=True)
    if step.anomalies and step.stopped.succeeded and not offer:
        names = listed((problem.row_name(each.row) for each in step.anomalies), most=3)
        lie = "lie farthest from their centroids" if step.anomalies[1:] else "lies farthest from its centroid"
        why = f"Check for anomalies: {names} {lie}."
    working = (  # an offer takes the room of one line
        error_line(problem, labels, step.centroids, step.error),
        *anomaly_lines(problem, step.centroids, step.anomalies[:1] if offer else step.anomalies),
    )
    return Story(("Done",), headline, why, REPEAT, facts, None, working, offer)


def _better_start(problem: KMeans, result: Clustered) -> Offer | None:
    start, end = _best_spread_start(problem)
    if end is None or grouping(problem, end.centroids).squared_gaps.sum() >= 0.999 * result.error:
        return None
    changes = {"k": len(start.centroids), "init": "k-means++", "seed": start.seed, "centroids": None}
    return Offer("Try that start", changes)


@remembered
def _best_spread_start(problem: KMeans) -> tuple[Start, Clustered | None]:
    return best_start(problem, "k-means++")


def _predict(moment: Moment[KMeansSettings], step: Measure | NearestCluster) -> Story:
    problem, result, query = moment.problem, moment.steps[-1], moment.query
    assert query and isinstance(result, Clustered)
    where, headline, cluster = "Distances", "Measure its distance to every centroid", None
    why = "The centroids stay where training left them." + _only_nearest(len(step.distances))
    if isinstance(step, NearestCluster):
        where, headline, cluster = "Answer", f"The new row belongs to cluster {step.value}", step.cluster
        why = (
            (_tie(cluster, step.tied) or f"Of all the centroids, {step.value} is the nearest.")
            + _only_nearest(len(step.distances))
            + cautions(moment)
        )
    return Story(
        ("Predict", where),
        headline,
        why,
        facts=(new_row_fact(query.point),),
        formula=centroid_distance_formula(problem),
        working=distance_lines(problem, query.point, result.centroids, step.distances, cluster),
    )
