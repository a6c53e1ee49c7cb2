"""Sequential minimal optimisation: adjust two pushes at a time, with the pair chosen as LIBSVM chooses it."""

from typing import NamedTuple

import numpy as np

from app.algorithms.svm.machine import Arena, tidied
from app.arrays import Integers, Vector

SHORTLIST = 600  # a sweep picks its pairs among this many rows, and holds only their kernels
MOST_SOLVED_TOGETHER = 400


class Adjustment(NamedTuple):
    """The first row's signed push rises by `step`, and the second's falls by as much."""

    first: int
    second: int
    first_wish: float
    second_wish: float
    distance: float  # squared, as the kernel measures it
    step: float
    first_push: float  # signed, afterwards
    second_push: float


def sweep(arena: Arena, pushes: Vector, wishes: Vector, most_pairs: int, tolerance: float) -> list[Adjustment]:
    """Training and replay both come here, so the details are the pairs that training took."""
    listed = _shortlist(arena, pushes, wishes)
    if len(listed) < len(pushes):  # agreeing closely is wasted while other rows are not heard
        tolerance = max(tolerance, arena.disagreement(pushes, wishes) / 10)
    kernels = arena.kernel.between(arena.points[listed], arena.points[listed])
    own = kernels.diagonal()
    distances = own[:, None] + own - 2 * kernels
    least_distance = max(1e-13 * own.max(), 1e-200)
    distances[distances <= least_distance] = 0
    nearness = 1 / np.sqrt(np.maximum(distances, least_distance))

    wishes, now, rows = wishes[listed], pushes[listed].tolist(), listed.tolist()
    least, most = (bound[listed].tolist() for bound in arena.bounds)
    cannot_rise, cannot_fall = (np.where(pushes[listed] == bound, np.inf, 0) for bound in (most, least))
    made: list[Adjustment] = []
    while len(made) < most_pairs:
        # First the row with the highest wish; then the partner with which a step gains most, gap² / distance².
        i = int((wishes - cannot_rise).argmax())
        gaps = wishes[i] - wishes - cannot_fall
        if cannot_rise[i] or gaps[gaps.argmax()] < tolerance:
            break
        j = int((gaps * nearness[i]).argmax())
        distance, room_i, room_j = distances.item(i, j), most[i] - now[i], now[j] - least[j]
        step = min(gaps.item(j) / (distance or least_distance), room_i, room_j)
        # A push that reaches its bound but for rounding is put on it, or it would linger as a support vector.
        now[i] = most[i] if step >= room_i * (1 - 1e-12) else now[i] + step
        now[j] = least[j] if step >= room_j * (1 - 1e-12) else now[j] - step
        made.append(Adjustment(rows[i], rows[j], wishes.item(i), wishes.item(j), distance, step, now[i], now[j]))
        wishes -= step * (kernels[i] - kernels[j])
        for k in (i, j):
            cannot_rise[k] = np.inf if now[k] == most[k] else 0
            cannot_fall[k] = np.inf if now[k] == least[k] else 0
    return made


def _shortlist(arena: Arena, pushes: Vector, wishes: Vector) -> Integers:
    """Rows on a kerb, which most pairs involve, and then those that disagree most in each direction."""
    if len(pushes) <= SHORTLIST:
        return np.arange(len(pushes))
    least, most = arena.bounds
    rising = np.argsort(np.where(pushes < most, -wishes, np.inf), kind="stable")[:SHORTLIST]
    falling = np.argsort(np.where(pushes > least, wishes, np.inf), kind="stable")[:SHORTLIST]
    free = arena.free(pushes)
    ranked = np.concatenate([free if len(free) <= SHORTLIST * 2 // 3 else free[:0], np.ravel([rising, falling], "F")])
    return np.sort(list(dict.fromkeys(ranked.tolist()))[:SHORTLIST])


def applied(pushes: Vector, adjustments: list[Adjustment]) -> Vector:
    pushes = pushes.copy()
    for each in adjustments:
        pushes[each.first], pushes[each.second] = each.first_push, each.second_push
    return pushes


def solved_exactly(arena: Arena, pushes: Vector, wishes: Vector) -> Vector | None:
    """Pairs only ever come near the answer. Once they have found the rows on the kerbs, equations give the rest.

    Nothing, if that answer is not the optimum: then the rows were not yet the right ones.
    """
    free, (least, most) = arena.free(pushes), arena.bounds
    if len(free) > MOST_SOLVED_TOGETHER:
        return None
    exact = pushes.copy()
    if len(free):
        kernels = arena.kernel.between(arena.points[free], arena.points[free])
        size = np.abs(kernels).max() or 1
        equations = np.pad(kernels / size, (0, 1), constant_values=1)
        equations[-1, -1] = 0  # the changes add up to 0, and all these rows come to wish for one level
        moved = pushes[free] + np.linalg.lstsq(equations, np.append(wishes[free], 0))[0][:-1] / size
        exact[free] = tidied(np.where(np.abs(moved) > 1e-11 * np.abs(moved).max(), moved, 0))
    if (exact < least).any() or (exact > most).any() or arena.disagreement(exact, arena.wishes(exact)):
        return None
    return exact
