"""Grouping rows by eye: a marker gathers the rows nearest to it, and a click moves one row to the next group."""

import json
import math
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Annotated

import numpy as np
from pydantic import Field

from app.algorithms.entry import Activity, Example, Moment
from app.algorithms.k_means.draw import regions
from app.algorithms.k_means.model import Clustered
from app.algorithms.k_means.settings import KMeansSettings
from app.algorithms.k_means.steps import KMeans, cluster_name, grouping
from app.algorithms.k_means.working import error_line
from app.algorithms.shared.plots import View
from app.arrays import TOLERANCE, Integers, Matrix, mean_of
from app.errors import Refusal
from app.modelling.settings import Control, Quantity, Settings
from app.scene.figures.layers import Ring, Spokes
from app.scene.figures.plane import Canvas, Layer, Plane
from app.scene.marks import XY, Click, Grip, Group, Path, circle, row_key
from app.scene.numbers import number
from app.scene.palette import CARD
from app.scene.story import Fact, Line, Offer, Story
from app.words import counted

Now = Moment[KMeansSettings]
MOST_GROUPS = 6
FARTHEST = 100  # times the rows' extent
MOST_CLICKABLE, MOST_MOVED = 200, 100  # every dot carries all the moves, and the link must hold them


class Hand(Settings):
    markers: Annotated[
        list[tuple[Quantity, Quantity]] | None,
        Field(max_length=MOST_GROUPS, title="Your markers", description="One for each group, like [[2, 3], [7, 2]]."),
        Control("front", follows_columns=True),
    ] = None
    moved: Annotated[
        list[tuple[int, int]] | None,
        Field(max_length=MOST_MOVED, title="Moved rows", description="[[14, 3]] puts row 14 in the third group, C."),
        Control("front", follows_columns=True),
    ] = None


@dataclass(frozen=True)
class ClickableDots:
    """Something to click over each of some dots: its place, its key, and what the click does."""

    dots: list[tuple[XY, str, Click]]
    radius: float

    def draw(self, canvas: Canvas) -> None:
        for at, key, click in self.dots:
            disc = Path(circle(0, 0, self.radius), fill=CARD, opacity=0)
            canvas.marks.append(Group([disc], canvas.at(at), id=f"move-{key}", click=click))


def _markers(problem: KMeans, hand: Hand) -> list[XY]:
    """In the data's units. Those not yet placed wait in a line along the top."""
    k = problem.settings.clusters
    if len(problem.inputs) != 2 or len(problem.numeric_inputs) != 2:
        raise Refusal("To group rows by eye, choose exactly two numeric features.", "features")
    if not 2 <= k <= MOST_GROUPS:
        raise Refusal(f"To group rows by eye, choose from 2 to {MOST_GROUPS} clusters.", "k")
    (left, right), (_, top) = (feature.extent for feature in problem.features)
    decimals = 2 - math.floor(math.log10(right - left or 1))
    waiting = [(round(x, decimals), top) for x in np.linspace(left, right, 2 * k + 2)[k + 1 : -1].tolist()]
    return [*(given := hand.markers or [])[:k], *waiting[len(given) :]]


def _centres(problem: KMeans, hand: Hand) -> Matrix:
    centres: Matrix = (np.array(_markers(problem, hand)) - problem.centres) / problem.spreads
    if np.abs(centres - problem.means).max() > FARTHEST * np.ptp(problem.corners, axis=0).max():
        raise Refusal("A marker lies far outside the plot. Put it among the rows.", "my.markers")
    return centres


def _labels(problem: KMeans, hand: Hand) -> Integers:
    labels, k = grouping(problem, _centres(problem, hand)).labels.copy(), problem.settings.clusters
    for row, group in hand.moved or ():
        if not 1 <= row <= problem.table.row_count or row - 1 not in problem.rows or not 1 <= group <= k:
            raise Refusal(f"Each move needs the number of a row in use, and a group from 1 to {k}.", "my.moved")
        labels[problem.rows == row - 1] = group - 1
    return labels


def _means(problem: KMeans, labels: Integers) -> Matrix:
    means = np.zeros((problem.settings.clusters, 2))
    for group in np.unique(labels):
        means[group] = [mean_of(values) for values in problem.matrix[labels == group].T]
    return means


def _error(problem: KMeans, labels: Integers) -> Line:
    means = _means(problem, labels)
    return error_line(problem, labels, means, float(np.square(problem.matrix - means[labels]).sum()))


def _explain(moment: Now, hand: Hand) -> Story:
    problem = moment.problem
    error = _error(problem, labels := _labels(problem, hand))
    aim = "Drag a marker onto each group that you see, to make the error small."
    aim += " Click a row to move it to the next group." * (problem.row_count <= MOST_CLICKABLE)
    sizes = np.bincount(labels, minlength=problem.settings.clusters).tolist()
    facts = (
        Fact("Rows", ", ".join(f"{size:,} in {cluster_name(group)}" for group, size in enumerate(sizes))),
        Fact("Error", "adds up each row’s squared distance to its own group’s mean"),
    )
    offer = Offer("Put the moved rows back", {"my.moved": None}) if hand.moved else None
    headline = f"Your groups have a squared error of {number(error.value)}"
    return Story(("By hand",), headline, aim, facts=facts, working=(error,), offer=offer)


def _compact(values: object) -> str:
    return json.dumps(values, separators=(",", ":")).replace('"', "")


def _clicks(view: View, hand: Hand, labels: Integers) -> ClickableDots:
    problem, moved = view.problem, dict(hand.moved or ())
    gathered = grouping(problem, _centres(problem, hand)).labels

    def click(row: int) -> Click:
        group, position = (int(labels[row]) + 1) % problem.settings.clusters, problem.table_row(row) + 1
        moves = [move for move in moved.items() if move[0] != position]
        moves += [(position, group + 1)] * (group != int(gathered[row]))
        label = f"Move {problem.row_name(row)} to group {cluster_name(group)}"
        return Click(label, {"my.moved": _compact(moves[-MOST_MOVED:]) if moves else ""})

    rows = range(problem.row_count if problem.row_count <= MOST_CLICKABLE else 0)
    return ClickableDots([(view.place_of_row(row), row_key(row), click(row)) for row in rows], view.radius + 2)


def _groups(view: View, centres: Matrix, labels: Integers, over: list[Layer]) -> Plane:
    means, drawn = _means(view.problem, labels), labels[view.rows]
    spokes = [
        Spokes(*view.places(view.rows[drawn == group][:MOST_CLICKABLE]), view.place(means[group]), group)
        for group in np.unique(drawn).tolist()
    ]
    layers = [regions(view, centres), *spokes, replace(view.points(labels), keyed=False), *over]
    description, caption = view.description(f"in {len(centres)} groups"), f"Lines meet at the means. {view.caption()}"
    return Plane("plane", description, *view.axes(), layers, equal=True, caption=caption)


def _draw(moment: Now, hand: Hand) -> Plane:
    problem, markers = moment.problem, _markers(moment.problem, hand)
    view, centres, labels = View(moment, (0, 1)), _centres(problem, hand), _labels(problem, hand)

    def marker(group: int) -> Ring:
        name, places = cluster_name(group), [*markers[:group], ("{0,1,0}", "{0,0,1}"), *markers[group + 1 :]]
        grip = Grip(f"Marker {name}", {"my.markers": _compact(places)})
        return Ring(view.place(centres[group]), f"marker-{group}", group, name, grip=grip)

    return _groups(view, centres, labels, [_clicks(view, hand, labels), *map(marker, range(len(markers)))])


def _ending(moment: Now) -> tuple[Clustered, Integers]:
    assert isinstance(moment.step, Clustered)
    return moment.step, grouping(moment.problem, moment.step.centroids).labels


def _result(moment: Now) -> Plane:
    (end, labels), view = _ending(moment), View(moment, (0, 1))
    rings: list[Layer] = [
        Ring(view.place(centroid), f"centroid-{cluster}", cluster, cluster_name(cluster))
        for cluster, centroid in enumerate(end.centroids)
    ]
    return _groups(view, end.centroids, labels, rings)


def _differing(mine: Integers, its: Integers, k: int) -> int:
    """How many rows are grouped differently, whatever the groups are called."""
    shared = np.bincount(mine * k + its, minlength=k * k).reshape(k, k)
    return len(mine) - max(int(shared[range(k), order].sum()) for order in permutations(range(k)))


def _verdict(moment: Now, hand: Hand) -> Story:
    problem, mine, (_, labels) = moment.problem, _labels(moment.problem, hand), _ending(moment)
    yours, its = replace(_error(problem, mine), label="You"), _error(problem, labels)
    differing = _differing(mine, labels, problem.settings.clusters)
    headline, why = "k-means found tighter groups", "It moves each marker to its group’s mean, again and again."
    if abs(yours.value - its.value) <= TOLERANCE * its.value:
        headline, why = "You did as well as k-means", "It gets there with no eyes, and in any number of dimensions."
    elif yours.value < its.value:
        headline, why = "You beat k-means", "Where k-means ends depends on where it starts, and may not be the best."
    facts = (
        Fact("Unlike", f"{counted(differing, 'row') if differing else 'no row'} grouped differently"),
        Fact("Squared error", "the smaller, the tighter"),
    )
    working = yours, replace(its, label="k-means", chosen=False)
    return Story(
        ("By hand", "Side by side"), headline, f"{why} Letters and colours need not match.", None, facts, None, working
    )


BY_HAND = Activity(
    (Example("Group the fruit by eye", "fruit", {"k": 3}), Example("Group the foods by eye", "foods", {"k": 3})),
    Hand,
    _explain,
    _draw,
    _verdict,
    _result,
    in_force=lambda moment, hand: {"markers": [list(place) for place in _markers(moment.problem, hand)]},
)
