"""The idea before the method: several lines that separate two classes, and the margin that each leaves."""

from collections.abc import Iterator

import numpy as np

from app.algorithms.svm.machine import Arena
from app.algorithms.svm.steps import Candidate
from app.arrays import Vector, ties_for_lowest


def separates(arena: Arena, slopes: Vector) -> bool:
    low, high = _gap(arena, slopes)
    return high - low > 1e-9 * max(abs(low), abs(high))


def candidates(arena: Arena, widest: Vector) -> Iterator[Candidate]:
    """Two poorer lines, made by tilting and sliding the one whose slopes are `widest`, and then that one."""
    best = widest / np.linalg.norm(widest)
    lines = [(_tilted(arena, best, 1), 0.3), (_tilted(arena, best, -1), 0.6), (best, 0.5)]
    for number, (direction, share) in enumerate(lines, 1):
        low, high = _gap(arena, direction)
        level = -(low + share * (high - low))
        distances = np.abs((arena.points - arena.kernel.origin) @ direction + level)
        nearest = int(ties_for_lowest(distances).argmax())
        weights = np.array([level - direction @ arena.kernel.origin, *direction])
        margin, row = float(distances[nearest]), int(arena.rows[nearest])
        yield Candidate(arena.contest, number, weights, row, margin, number == len(lines))


def _gap(arena: Arena, direction: Vector) -> tuple[float, float]:
    """Along a direction, where the negative class ends and the positive one begins."""
    along = (arena.points - arena.kernel.origin) @ direction
    return float(along[arena.sides < 0].max()), float(along[arena.sides > 0].min())


def _tilted(arena: Arena, best: Vector, way: int) -> Vector:
    """Turned half as far as it can be while it still separates."""
    if len(best) == 1:
        return best
    sideways = np.eye(len(best))[np.abs(best).argmin()]
    sideways -= best * (best @ sideways)
    sideways *= way / np.linalg.norm(sideways)
    good, bad = 0.0, np.pi / 2
    for _ in range(30):
        angle = (good + bad) / 2
        good, bad = (angle, bad) if separates(arena, np.cos(angle) * best + np.sin(angle) * sideways) else (good, angle)
    direction: Vector = np.cos(good / 2) * best + np.sin(good / 2) * sideways
    return direction
