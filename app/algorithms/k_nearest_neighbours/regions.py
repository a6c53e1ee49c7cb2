"""What a given k answers at every place in the plane."""

import numpy as np

from app.algorithms.k_nearest_neighbours.search import nearest_rows
from app.algorithms.k_nearest_neighbours.settings import Knn, chosen_k
from app.algorithms.k_nearest_neighbours.vote import decide
from app.algorithms.shared.plots import View
from app.arrays import Integers, Matrix, Vector, sampled
from app.modelling.problem import remembered
from app.scene.figures.neighbourhood import Profile, Shading
from app.scene.figures.plane import Layer
from app.scene.figures.regions import CurvedRegions

MOST_VOTERS = 1000
MOST_BLOCK_GAPS = 4000  # rows × inputs: city blocks have no short cut by matrix product


@remembered
def voters(problem: Knn) -> Integers:
    """The rows that regions are worked out from. Thousands of places are asked, so a large table gives a sample."""
    count = MOST_VOTERS
    if problem.settings.distance == "manhattan":
        count = min(count, MOST_BLOCK_GAPS // len(problem.inputs))
    count = max(count, 2 * chosen_k(problem), 50)
    return sampled(problem.row_count, count)


def regions(view: View, k: int) -> Layer:
    problem, target, rows = view.problem, view.problem.target, voters(view.problem)

    def ask(xs: Vector, ys: Vector) -> tuple[Vector, Vector]:
        """Each place's answer, and how much farther than its last neighbour the next row is."""
        places, count = view.inputs_at(xs, ys), min(k + 1, len(rows))
        found, lengths = nearest_rows(problem.matrix[rows], places, count, problem.settings.distance)
        return decide(target, rows[found[:, :k]]), np.abs(lengths[:, -1] - lengths[:, k - 1])

    def scores(xs: Vector, ys: Vector) -> Matrix:
        """A vote changes only where that lead is 0, so tracing it gives clean edges where counts would give stairs."""
        winners, leads = ask(xs, ys)
        leads = leads / (leads.max() or 1) + 1e-6
        return np.where(winners == np.arange(len(target.classes))[:, None], leads, 0.0)

    if target.classes:
        return CurvedRegions(scores)
    if view.target_is_up:
        return Profile(lambda xs: ask(xs, np.zeros(len(xs)))[0])
    return Shading(lambda xs, ys: ask(xs, ys)[0], float(target.values.min()), float(target.values.max()))


def regions_caption(view: View) -> str:
    problem, count = view.problem, len(voters(view.problem))
    noun = "regions" if problem.target.classes else "line" if view.target_is_up else "shades"
    parts = ["Darker is higher."] * (noun == "shades")
    if count == problem.row_count:
        return " ".join([*parts, view.caption(f"The {noun} {'is' if noun == 'line' else 'are'}")]).strip()
    # One sentence covers both samples and the slice, as a caption has only three lines.
    drawn = f"{len(view.rows):,} are drawn" if len(view.rows) < problem.row_count else "all are drawn"
    parts.append(f"Of {problem.row_count:,} rows, {drawn} and a sample of {count:,} makes the {noun}")
    return " ".join(parts) + (", in a slice that hides some features." if view.hides_inputs else ".")
