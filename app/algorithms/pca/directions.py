"""The eigenvectors of a covariance matrix, with every choice that the mathematics leaves open made one way."""

import numpy as np

from app.arrays import TOLERANCE, Mask, Matrix, Vector, first_highest

NOISE = 1e-13  # a result this much smaller than the terms that made it is only rounding


def without_noise(values: Matrix, sizes: Matrix | float) -> Matrix:
    return np.where(np.abs(values) > NOISE * sizes, values, 0.0)


def principal_directions(covariance: Matrix) -> tuple[Vector, Matrix]:
    """The variances, largest first, and a row for the direction of each."""
    deviations = np.sqrt(np.diag(covariance))
    # Widest first keeps small variances precise beside huge ones. A constant column is a direction all by itself.
    varying = np.argsort(-deviations, kind="stable")[: np.count_nonzero(deviations)]
    variances, directions = np.zeros(len(covariance)), np.eye(len(covariance))
    variances[varying], vectors = np.linalg.eigh(covariance[np.ix_(varying, varying)])
    directions[np.ix_(varying, varying)] = vectors.T
    variances = without_noise(variances.clip(0), (np.abs(directions) @ deviations) ** 2)
    order = np.argsort(-variances, kind="stable")
    variances, directions = variances[order], directions[order]
    for equals in np.split(np.arange(len(order)), np.flatnonzero(~ties_with_next(variances)) + 1):
        if len(equals) > 1:
            directions[equals] = _nearest_the_axes(directions[equals])
    signs = [np.sign(direction[largest_loading(direction)]) for direction in directions]
    return variances, without_noise(directions * np.array(signs)[:, None], 0.01)


def ties_with_next(variances: Vector) -> Mask:
    return variances[1:] >= variances[:-1] * (1 - TOLERANCE)


def largest_loading(direction: Vector) -> int:
    return first_highest(np.abs(direction))


def _nearest_the_axes(directions: Matrix) -> Matrix:
    """With equal variances any mixture would do, so each in turn is the one that lies closest to a column's axis."""
    shadows, chosen = directions.T @ directions, []
    for _ in directions:
        shadow = shadows[first_highest(np.diag(shadows))]
        chosen.append(shadow / np.linalg.norm(shadow))
        shadows = shadows - np.outer(chosen[-1], chosen[-1])
    return np.array(chosen)
