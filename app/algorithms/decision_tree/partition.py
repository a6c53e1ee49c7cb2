"""The tree on a plane: the boxes that its thresholds cut, and the gain of every threshold of one feature."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from app.algorithms.decision_tree.focus import Focus
from app.algorithms.decision_tree.model import Reached, majority
from app.algorithms.decision_tree.settings import TreeSettings
from app.algorithms.decision_tree.splits import Split
from app.algorithms.decision_tree.steps import Node, Option, options_of, rows_of
from app.algorithms.entry import Moment
from app.algorithms.shared.plots import View, tones_of
from app.scene.figures.layers import Curve, Segment, Spotlight
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.regions import TINT, Boxes
from app.scene.marks import XY
from app.scene.numbers import brief, datum
from app.scene.palette import CLASS_COLOURS, YELLOW, colour
from app.scene.scales import Axis

Bounds = tuple[float, float, float, float]  # left, right, bottom, top
MOST_CURVE_POINTS = 400


def _view(moment: Moment[TreeSettings], focus: Focus) -> View:
    """The chosen axes, but with a feature that is being tried brought into sight."""
    axes = list(moment.axes)
    if focus.tried:
        tried = moment.problem.feature_index[focus.tried.feature]
        if tried not in axes or (len(moment.path) > 2 and tried != axes[0]):  # the gain curve runs across
            axes = [tried, *(axis for axis in axes[::-1] if axis != tried)][: len(axes)]
    return View(moment, axes)


def partition(moment: Moment[TreeSettings], focus: Focus) -> Plane:
    problem, view, step = moment.problem, _view(moment, focus), moment.step
    across, up = view.axes(margin=0.05)
    cutter = Cutter(view, focus)
    cells = list(cutter.cells(focus.tree.nodes[0], (across.low, across.high, up.low, up.high)))
    layers: list[Layer]
    if view.target_is_up:  # the tree is a staircase
        layers = [Boxes([(bounds, YELLOW, 0.6) for node, bounds in cells if node is focus.node])]
        for node, (left, right, _, _) in cells:
            layers.append(Segment((left, node.tally.mean or 0), (right, node.tally.mean or 0), 0, strong=True))
    else:
        layers = [Boxes([(bounds, *cutter.paint(node)) for node, bounds in cells])]
    layers += [_cut_line(view, *cut) for cut in cutter.cuts if cut[-1] or not view.target_is_up]

    node = focus.node if focus.node and not moment.query else focus.tree.nodes[0]
    here = np.isin(view.rows, rows_of(problem, node))
    for rows, faded in ((view.rows[~here], True), (view.rows[here], False)):
        layers.append(
            replace(view.points(tones_of(problem), rows, faded=faded), radius=max(view.radius * 0.75, 2), names=())
        )
    tally = step.tally if isinstance(step, Reached) else None
    layers += view.query_point(majority(tally) if tally and tally.counts else None, tally.mean if tally else None)
    caption = "A slice: other features matter too. " * cutter.sliced
    caption += "Stronger blue is a higher answer. " * (not problem.target.classes and not view.target_is_up)
    description = view.description("cut into boxes by the tree")
    return Plane("plane", description, across, up, layers, caption=caption + view.caption())


class Cutter:
    """Follows the tree over the plane. At a question about another feature it follows one branch only."""

    def __init__(self, view: View, focus: Focus) -> None:
        self.view, self.focus = view, focus
        self.path = focus.tree.path_to(focus.node.number) if focus.node else []
        self.cuts: list[tuple[Split, Bounds, bool]] = []
        self.sliced = False

    def cells(self, node: Node, bounds: Bounds) -> Iterator[tuple[Node, Bounds]]:
        focus, split = self.focus, node.split
        if node is focus.node and focus.tried:
            self.cuts.append((focus.tried, bounds, True))
        if split is None or node.number >= focus.branched:
            yield node, bounds
            return
        children = [focus.tree.nodes[child] for child in focus.tree.children[node.number]]
        feature = self.view.problem.feature_index[split.feature]
        if feature not in self.view.inputs or split.threshold is None:
            self.sliced = True
            yield from self.cells(
                max(children, key=lambda child: (child.number in self.path, child.tally.rows)), bounds
            )
            return
        self.cuts.append((split, bounds, False))
        (left, right, bottom, top), ((x0, y0), (x1, y1)) = bounds, cut_ends(self.view, split, bounds)
        halves = (left, x1, bottom, y1), (x0, right, y0, top)
        for child, half in zip(children, halves, strict=True):
            yield from self.cells(child, half)

    def paint(self, node: Node) -> tuple[str, float]:
        if node is self.focus.node and node.number > 0:
            return YELLOW, 0.6
        if node.number >= self.focus.decided or node.split:
            return YELLOW, 0
        if node.tally.mean is None:
            return colour(majority(node.tally)), TINT * 1.4
        values = self.view.problem.target.values
        return CLASS_COLOURS[0], 0.04 + 0.5 * (node.tally.mean - values.min()) / (np.ptp(values) or 1)


def cut_ends(view: View, split: Split, bounds: Bounds) -> tuple[XY, XY]:
    """A cut that was dragged out of its box stays on the box's edge."""
    (left, right, bottom, top), cut = bounds, split.threshold or 0
    x, y = min(max(cut, left), right), min(max(cut, bottom), top)
    upright = view.problem.feature_index[split.feature] == view.inputs[0]
    return ((x, bottom), (x, top)) if upright else ((left, y), (right, y))


def _cut_line(view: View, split: Split, bounds: Bounds, tried: bool) -> Layer:
    start, end = cut_ends(view, split, bounds)
    if tried:
        return Segment(start, end, strong=True, id="threshold", key="threshold")
    return Curve(np.array([start[0], end[0]]), np.array([start[1], end[1]]), width=1.2)


def rival_cuts(moment: Moment[TreeSettings], focus: Focus, splits: Sequence[Split]) -> Plane:
    """Several cuts on one feature, through the node's own rows."""
    assert focus.node
    view = _view(moment, replace(focus, tried=splits[0]))
    plane = partition(replace(moment, axes=tuple(view.inputs)), focus)
    frame = plane.across.low, plane.across.high, plane.up.low, plane.up.high
    bounds = next(box for node, box in Cutter(view, focus).cells(focus.tree.nodes[0], frame) if node is focus.node)
    lines = (
        Segment(*cut_ends(view, split, bounds), label=datum(split.threshold or 0), key=f"cut-{place}")
        for place, split in enumerate(splits)
    )
    return replace(plane, layers=[*plane.layers, *lines], legend=Legend(moment.problem.target.labels))


def gain_curve(moment: Moment[TreeSettings], focus: Focus) -> Plane:
    assert focus.node and focus.tried and focus.tried.threshold is not None
    options, step = options_of(moment.problem, focus.node, focus.tried.feature), moment.step
    assert options.lows is not None and options.highs is not None
    known = moment.path[-1] if isinstance(step, Option) else len(options.gains)
    shown = np.unique(
        [*range(0, known, len(options.gains) // MOST_CURVE_POINTS + 1), known - 1, int(options.gains[:known].argmax())]
    )
    gain = step.gain if isinstance(step, Option) else float(options.gains.max())
    highest = float(options.gains.max()) or 1
    layers: list[Layer] = [
        Curve((options.lows[shown] + options.highs[shown]) / 2, options.gains[shown], dotted=len(options.gains) <= 50),
        Segment(
            (focus.tried.threshold, -highest),
            (focus.tried.threshold, 2 * highest),
            strong=True,
            id="threshold",
            key="threshold",
        ),
        Spotlight((focus.tried.threshold, gain), None, brief(gain), radius=9),
    ]
    description = f"The gain of each threshold on {focus.tried.feature}; this one gains {brief(gain)}."
    return Plane(
        "curve",
        description,
        _view(moment, focus).axes(margin=0.05)[0],
        Axis("Gain", -0.08 * highest, 1.2 * highest),
        layers,
    )
