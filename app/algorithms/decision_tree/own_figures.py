"""A student's own tree as figures that she can work on: the plane in boxes, the tree, and the buttons."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from app.algorithms.decision_tree.draw import tree_diagram
from app.algorithms.decision_tree.focus import Focus
from app.algorithms.decision_tree.impurity import Tree
from app.algorithms.decision_tree.model import in_words, majority
from app.algorithms.decision_tree.number_questions import Now
from app.algorithms.decision_tree.own_tree import Hand, OwnTree, own_tree, written
from app.algorithms.decision_tree.partition import Bounds, Cutter, cut_ends
from app.algorithms.decision_tree.splits import Split
from app.algorithms.decision_tree.steps import Node
from app.algorithms.shared.narration import class_name
from app.algorithms.shared.plots import View
from app.scene.figures.chips import Chip, Chips
from app.scene.figures.layers import Ring, Segment
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Canvas, Layer, Plane
from app.scene.figures.regions import TINT
from app.scene.figures.tree import TreeDiagram
from app.scene.layout import MEDIUM, Layout, Wide, above, beside
from app.scene.marks import Box, Click, Grip, Group, Mark, Path, rectangle
from app.scene.palette import YELLOW, colour
from app.words import shortened

MOST_CHIPS = 6


def draw(moment: Now, hand: Hand) -> Layout:
    own = own_tree(moment.problem, hand)
    tree, buttons = _diagram(moment.problem, own, bool(moment.axes)), _buttons(moment, own)
    if not moment.axes:
        return Wide(above((tree, 4), (buttons, 1)), above((tree, 2.2), (buttons, 1)))
    plane = _plane(moment, own)
    narrow = above((plane, 3), (buttons, 1), (tree, 2))  # on a phone the buttons stay next to the plane
    return Wide(above((beside((plane, 1), (tree, 1)), 7), (buttons, 1)), narrow, least=MEDIUM)


def leaf_name(leaf: Node) -> str:
    return " and ".join(in_words(leaf.conditions)) or "all the rows"


def row_title(problem: Tree, row: int) -> str:
    return problem.row_name(row) if problem.has_row_names else class_name(problem, int(problem.target.codes[row]))


def _choosing(leaf: Node) -> Click:
    return Click(f"Choose the leaf with {leaf_name(leaf)}", {"my.leaf": str(leaf.number + 1), "my.drop": ""})


def _focus(own: OwnTree) -> Focus:
    return Focus(own.tree, len(own.tree.nodes), len(own.tree.nodes), own.chosen)


@dataclass(frozen=True)
class _Clickable(TreeDiagram):
    clicks: Mapping[str, Click]  # by the id of a card

    def marks(self, box: Box) -> list[Mark]:
        return [
            replace(mark, click=self.clicks.get(mark.id)) if isinstance(mark, Group) else mark
            for mark in super().marks(box)
        ]


def _diagram(problem: Tree, own: OwnTree, is_beside_plane: bool) -> TreeDiagram:
    plain = tree_diagram(problem, _focus(own))
    if is_beside_plane:  # which has the legend
        plain = replace(plain, legend=Legend())
    if own.dropped is not None:
        card_of, path = plain.card, plain.path
        plain = replace(plain, card=lambda number: (card := card_of(number)) and replace(card, lit=number in path))
    # A question leads to its first leaf, which opens a part of the tree that was folded.
    clicks: dict[str, Click] = {}
    for leaf in own.leaves[::-1]:
        clicks |= {f"node{number}": _choosing(leaf) for number in own.tree.path_to(leaf.number)}
    return _Clickable(**vars(plain), clicks=clicks)


@dataclass(frozen=True)
class _Region:
    leaf: Node
    bounds: Bounds
    is_chosen: bool

    def draw(self, canvas: Canvas) -> None:
        left, right, bottom, top = self.bounds
        (x0, y0), (x1, y1) = canvas.at((left, top)), canvas.at((right, bottom))
        box, tally = Box(x0, y0, x1 - x0, y1 - y0), self.leaf.tally
        marks = [Path(rectangle(box), fill=colour(majority(tally)), opacity=1.4 * TINT * bool(tally.rows))]
        if self.is_chosen and min(box.width, box.height) > 8:
            marks.append(Path(rectangle(box.inset(4, 4, 4, 4)), YELLOW, 7))
        canvas.ground.append(Group(marks, id=f"box-{self.leaf.number + 1}", click=_choosing(self.leaf)))


def _handle(view: View, own: OwnTree, split: Split, bounds: Bounds) -> Ring:
    place = next(place for place, cut in enumerate(own.hand.tree) if own.tree.nodes[cut[0] - 1].split is split)
    is_across = view.problem.feature_index[split.feature] == view.inputs[0]
    cuts = [written([cut])[1:-1] for cut in own.hand.tree]
    cuts[place] = f"{cuts[place].rpartition(',')[0]},{'{0,1,0}' if is_across else '{0,0,1}'}]"
    # The chosen leaf is pinned, or it would hop about as the mistakes move.
    fields = {"my.tree": f"[{','.join(cuts)}]", "my.leaf": str(own.chosen.number + 1)}
    (x0, y0), (x1, y1) = cut_ends(view, split, bounds)
    grip = Grip(f"Cut {place + 1}, on {split.feature}", fields)
    return Ring(((x0 + x1) / 2, (y0 + y1) / 2), f"cut-{place + 1}", radius=6, grip=grip)


def _plane(moment: Now, own: OwnTree) -> Plane:
    view, target = View(moment), moment.problem.target
    across, up = view.axes(margin=0.05)
    cutter = Cutter(view, _focus(own))
    cells = list(cutter.cells(own.tree.nodes[0], (across.low, across.high, up.low, up.high)))
    layers: list[Layer] = [
        *(_Region(leaf, bounds, leaf is own.chosen) for leaf, bounds in cells),
        *(Segment(*cut_ends(view, split, bounds), strong=True) for split, bounds, _ in cutter.cuts),
        view.points(target.codes),
    ]
    if own.dropped is not None:
        layers.append(view.spotlight(own.dropped, int(target.codes[own.dropped])))
    layers += [_handle(view, own, split, bounds) for split, bounds, _ in cutter.cuts]
    caption = "A slice: other features matter too. " * cutter.sliced + view.caption()
    description = view.description("cut into your boxes")
    return Plane("plane", description, across, up, layers, legend=Legend(target.labels), caption=caption)


def _offers(moment: Now, own: OwnTree) -> Iterator[Chip]:
    features = moment.problem.features
    for index in [*moment.axes, *(index for index, feature in enumerate(features) if not feature.numeric)]:
        if cut := own.next_cut(features[index]):
            name = shortened(features[index].name, 22)
            text = f"{name}?"
            if index in moment.axes:
                text = f"{name} ({'across' if index == moment.axes[0] else 'up'})"
            fields = {"my.tree": written([*own.hand.tree, cut]), "my.leaf": ""}
            yield Chip(f"ask-{index}", text, Click(f"Split the chosen leaf on {name}", fields))


def _buttons(moment: Now, own: OwnTree) -> Chips:
    problem, cuts = moment.problem, own.hand.tree
    offers = list(_offers(moment, own))[:MOST_CHIPS]
    undo = Click("Undo the last cut", {"my.tree": written(cuts[:-1]), "my.leaf": ""})
    sets = [("Cut" if moment.axes else "Ask", offers)] * bool(offers)
    sets += [("", [Chip("undo", "Undo", undo)])] * bool(cuts)
    if not moment.axes and problem.row_count <= MOST_CHIPS:
        drops = [
            Chip(f"drop-{number}", title, Click(f"Drop {title}", {"my.drop": str(number)}), row == own.dropped)
            for row, number in enumerate((problem.rows + 1).tolist())
            for title in [shortened(row_title(problem, row), 12)]
        ]
        sets.append(("Drop", drops))
    return Chips("buttons", "Buttons that build your tree.", sets)
