"""A whole run of k-means at a glance: its timeline, and its working as tables."""

from app.algorithms.entry import Steps
from app.algorithms.k_means.anomalies import anomaly_name
from app.algorithms.k_means.model import Clustered
from app.algorithms.k_means.steps import Assign, KMeans, Repair, Start, Update, cluster_name, distances_to, grouping
from app.algorithms.shared.plots import telling_inputs
from app.algorithms.shared.sheets import MOST_ROWS, cut_short, first_of
from app.scene.numbers import coordinates, number
from app.scene.story import Sheet
from app.scene.timeline import Timeline

MOST_COLUMNS = 12


def timeline(problem: KMeans, steps: Steps) -> Timeline:
    chapters = [
        f"Iteration {step.iteration if isinstance(step, Assign | Update | Repair) else 1}" for step in steps[1:-1]
    ]
    errors = [step.error if isinstance(step, Assign | Update | Clustered) else None for step in steps]
    return Timeline(["Data", *chapters, "Done"], "Squared error", errors, is_higher_better=False)


def favoured_inputs(problem: KMeans, steps: Steps) -> list[int]:
    result = steps[-1]
    assert isinstance(result, Clustered)
    return telling_inputs(problem, grouping(problem, result.centroids).labels)


def sheets(problem: KMeans, steps: Steps) -> list[Sheet]:
    made = (
        _distances(problem, step) if isinstance(step, Assign) else _centroids(problem, step)
        for step in steps
        if isinstance(step, Start | Assign | Update | Repair)
    )
    result = steps[-1]
    assert isinstance(result, Clustered)
    return first_of(made, len(steps) - 2) + [_anomalies(problem, result)] * bool(result.anomalies)


def _anomalies(problem: KMeans, result: Clustered) -> Sheet:
    rows = [
        [
            anomaly_name(problem, each.row),
            coordinates(problem.matrix[each.row]),
            f"{cluster_name(each.cluster)} {coordinates(result.centroids[each.cluster])}",
            number(each.distance),
        ]
        for each in result.anomalies
    ]
    return Sheet("Anomalies: the rows farthest from their centroid", ("Row", "At", "Centroid", "Distance"), rows)


def _centroids(problem: KMeans, step: Start | Update | Repair) -> Sheet:
    title, note = "Iteration 1: starting centroids", ""
    if isinstance(step, Update):
        title, note = f"Iteration {step.iteration}: update", f"Squared error {number(step.error)}."
    elif isinstance(step, Repair):
        title = f"Iteration {step.iteration}: empty cluster {cluster_name(step.cluster)} starts again"
    names = [column.name for column in problem.inputs[:MOST_COLUMNS]]
    rows = [[cluster_name(cluster), *map(number, place[:MOST_COLUMNS])] for cluster, place in enumerate(step.centroids)]
    note += cut_short(MOST_COLUMNS, len(problem.inputs), "inputs")
    return Sheet(title, ("Centroid", *names), rows, note=note + " In standardised units." * problem.scaled)


def _distances(problem: KMeans, step: Assign) -> Sheet:
    labels, k = grouping(problem, step.centroids).labels, min(len(step.centroids), MOST_COLUMNS)
    shown = range(min(problem.row_count, MOST_ROWS))
    rows = [
        [
            problem.row_name(row),
            coordinates(problem.matrix[row]),
            *map(number, distances_to(problem, problem.matrix[row], step.centroids[:k])),
            cluster_name(labels[row]),
        ]
        for row in shown
    ]
    header = ("Row", "At", *(f"to {cluster_name(cluster)}" for cluster in range(k)), "Cluster")
    nearest = frozenset((row, int(labels[row]) + 2) for row in shown if labels[row] < k)
    note = f"Squared error {number(step.error)}." + (
        f" Rows that changed: {step.moved:,}." if step.iteration > 1 else ""
    )
    note += cut_short(len(shown), problem.row_count, "rows")
    return Sheet(f"Iteration {step.iteration}: assign", header, rows, nearest, note)
