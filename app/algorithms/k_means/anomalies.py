"""The rows that fit their cluster worst."""

from dataclasses import dataclass

import numpy as np

from app.algorithms.k_means.steps import KMeans
from app.arrays import Integers, Matrix, Vector, first_highest


@dataclass(frozen=True)
class Anomaly:
    row: int
    cluster: int
    distance: float


def distances_from_own(problem: KMeans, labels: Integers, centroids: Matrix) -> Vector:
    """Each row's distance to the centroid of its cluster."""
    power, total = 1 if problem.settings.distance == "manhattan" else 2, np.zeros(problem.row_count)
    for values, centres in zip(problem.matrix.T, centroids.T, strict=True):
        total += np.abs(values - centres.take(labels)) ** power
    return total ** (1 / power)


def farthest_rows(problem: KMeans, labels: Integers, centroids: Matrix, count: int) -> tuple[Anomaly, ...]:
    """The farthest first. A row that sits on its centroid is never one."""
    lengths, found = distances_from_own(problem, labels, centroids), list[Anomaly]()
    while len(found) < count and (longest := lengths.max()):
        row = first_highest(lengths, longest)
        found.append(Anomaly(row, int(labels[row]), float(lengths[row])))
        lengths[row] = 0
    return tuple(found)


def anomaly_name(problem: KMeans, row: int) -> str:
    """A row with no name of its own is easier to judge beside its class, which k-means never saw."""
    table, name = problem.table, problem.row_name(row)
    if problem.has_row_names or not table.target:
        return name
    label = table.column(table.target).cell(problem.table_row(row))
    return f"{name} ({label})" if isinstance(label, str) and len(label) <= 12 else name
