"""The arithmetic of k-means as lines of working."""

import numpy as np

from app.algorithms.k_means.anomalies import Anomaly
from app.algorithms.k_means.steps import KMeans, cluster_name
from app.algorithms.shared.distance_working import distance_between, distance_formula, summed_gaps
from app.arrays import Integers, Matrix, Vector
from app.modelling.distances import Metric, distances
from app.scene.arithmetic import Expression, Square, long_total, ratio
from app.scene.marks import class_key, row_key
from app.scene.numbers import coordinates
from app.scene.story import Fact, Formula, Line
from app.words import counted

MOST_LINES = 4
MOST_ANOMALY_LINES = 2


def squared_distance(problem: KMeans, point: Vector, centroids: Matrix, metric: Metric | None = None) -> Expression:
    """To the nearest of the centroids."""
    metric = metric or problem.settings.distance
    gaps = summed_gaps(point, centroids[distances(point[:, None], centroids, metric).argmin()], metric)
    return Square(gaps) if metric == "manhattan" else gaps


def centroid_distance_formula(problem: KMeans) -> Formula:
    return distance_formula(problem, problem.settings.distance, "c", "the centroid")


def nearest_few(lengths: Vector) -> list[int]:
    return sorted(np.argsort(lengths, kind="stable")[:MOST_LINES].tolist())


def distance_lines(
    problem: KMeans, point: Vector, centroids: Matrix, lengths: Vector, chosen: int | None
) -> tuple[Line, ...]:
    metric = problem.settings.distance

    def line(cluster: int) -> Line:
        expression = distance_between(point, centroids[cluster], metric)
        label, value = f"to {cluster_name(cluster)}", float(lengths[cluster])
        return Line(label, expression, value, tone=cluster, key=class_key(cluster), chosen=cluster == chosen)

    return tuple(map(line, nearest_few(lengths)))


def anomaly_lines(problem: KMeans, centroids: Matrix, anomalies: tuple[Anomaly, ...]) -> tuple[Line, ...]:
    def line(anomaly: Anomaly) -> Line:
        row, cluster = anomaly.row, anomaly.cluster
        expression = distance_between(problem.matrix[row], centroids[cluster], problem.settings.distance)
        return Line(problem.row_name(row), expression, anomaly.distance, tone=cluster, key=row_key(row))

    return tuple(map(line, anomalies[:MOST_ANOMALY_LINES]))


def mean_lines(problem: KMeans, members: Integers, centroid: Vector, cluster: int) -> tuple[Line, ...]:
    def line(index: int) -> Line:
        values, count = problem.matrix[members, index], len(members)
        most = 7 if (values == np.rint(values)).all() and np.abs(values).max() < 100 else 4
        summed = long_total(values, lambda member: values[member], most)
        then = ratio(summed.evaluate(), count) if count > most else None
        return Line(problem.inputs[index].name, summed / count, float(centroid[index]), then, key=class_key(cluster))

    return tuple(map(line, range(min(len(centroid), MOST_LINES))))


def error_line(problem: KMeans, labels: Integers, centroids: Matrix, error: float) -> Line:
    """Added up cluster by cluster."""
    squares = np.zeros(problem.row_count)
    for values, centres in zip(problem.matrix.T, centroids.T, strict=True):
        squares += np.square(values - centres.take(labels))
    shares = np.bincount(labels, squares, len(centroids)).astype(float)
    return Line("Squared error", long_total(shares, lambda cluster: shares[cluster], most=5), error, chosen=True)


def centroid_facts(
    problem: KMeans, centroids: Matrix, sizes: Integers | None = None, in_data_units: bool = False
) -> tuple[Fact, ...]:
    places = problem.centres + problem.spreads * centroids if in_data_units else centroids
    units = ", standardised" if problem.scaled and not in_data_units else ""
    shown = len(places) if len(places) <= MOST_LINES else MOST_LINES - 1
    facts = [
        Fact(
            cluster_name(cluster),
            ("" if sizes is None else f"{counted(int(sizes[cluster]), 'row')}, ") + f"at {coordinates(place)}{units}",
            cluster,
            class_key(cluster),
        )
        for cluster, place in enumerate(places[:shown])
    ]
    return (*facts, Fact("…", f"and {len(places) - shown} more")) if shown < len(places) else tuple(facts)
