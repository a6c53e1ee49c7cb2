"""A tree of cards, each the bag of its rows."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from app.scene import lettering
from app.scene.figures.legend import Legend
from app.scene.figures.tidy import Placed, fold, more_of, tidy
from app.scene.lettering import SMALL
from app.scene.marks import XY, Box, Dots, Group, Mark, Path, Text, rectangle
from app.scene.palette import CARD, EDGE, INK, SOFT, YELLOW, colour

LEAST_COLUMN, MOST_COLUMN, WIDEST_CARD = 80, 190, 150
TALL_CARD, SHORT_CARD = 54, 37
LABEL = 18  # the answer, written above the card that it leads to
LEAST_EDGE, MOST_EDGE = 11, 48


@dataclass(frozen=True)
class Card:
    title: str
    edge: str = ""
    counts: Sequence[tuple[int, int]] = ()  # each tone, and its rows
    share: float = 0  # of all rows, for the width of its edge
    words: Sequence[str] = ()  # what it holds, from the fullest wording to the briefest
    shape: Literal["question", "leaf", "open", "trial", "folded"] = "question"
    tone: int | None = None
    lit: bool = False
    key: str = ""


@dataclass(frozen=True)
class TreeDiagram:
    """Laid out from the whole tree, so that nothing jumps as it grows."""

    name: str
    description: str
    children: Sequence[Sequence[int]]
    sizes: Sequence[int]
    card: Callable[[int], Card | None]  # None for a node that is yet to grow
    path: Sequence[int]  # from the root to the active node
    trial: Sequence[Card]  # branches that are only being tried, under the active node
    trial_title: str
    legend: Legend
    titles: Sequence[str]  # every question that it will ask, so that the cards are wide enough
    _: KW_ONLY
    bare: bool = False  # for a miniature: the whole tree as an outline, since folded cards would hide its size

    def natural_height(self, width: float) -> float:
        return self._fold(width, 5).levels * 92 - 30 + self.legend.height(width)

    def _fold(self, width: float, levels: int) -> Placed:
        children, sizes = self.children, self.sizes
        if self.trial and not children[active := self.path[-1]]:  # it ends as a leaf, but needs room below for now
            children = [*children[:active], [len(sizes), len(sizes) + 1], *children[active + 1 :], [], []]
            sizes = [*sizes, 0, 0]
        longest = max((lettering.width(title, SMALL, bold=True) for title in self.titles), default=0)
        column = min(max(longest + 12, LEAST_COLUMN), LEAST_COLUMN * 1.45)
        return fold(children, sizes, self.path, max(int(width // column), 2), max(levels, 2))

    def marks(self, box: Box) -> list[Mark]:
        if self.bare:
            return self._draw_outline(box.inset(14, 14, 14, 14))
        area = box.inset(top=self.legend.height(box.width) + 2, bottom=5)
        placed = self._fold(area.width, int((area.height + LEAST_EDGE) // (SHORT_CARD + LABEL + LEAST_EDGE)))
        if 0 not in placed.places:
            area = area.inset(top=LABEL)
        column = min(area.width / placed.columns, MOST_COLUMN)
        left = area.left + (area.width - column * placed.columns + column) / 2
        if 0 in placed.places and self.legend.fits(left + placed.places[0][0] * column - WIDEST_CARD / 2 - area.left):
            area = box.inset(bottom=5)  # the legend goes beside the root
        gaps = placed.levels - 1
        height = TALL_CARD if placed.levels * TALL_CARD + gaps * (LABEL + LEAST_EDGE) <= area.height else SHORT_CARD
        pitch = min((area.height - height) / max(gaps, 1), height + LABEL + MOST_EDGE)
        spots = {node: (left + x * column, area.top + level * pitch) for node, (x, level) in placed.places.items()}
        cards = self._cards(placed)
        size = min(column - 6, WIDEST_CARD), height

        edges: list[Mark] = []
        nodes: list[Mark] = []
        for parent, children in placed.shape.items():
            for child in children:
                if child in cards:
                    edges.append(
                        _edge(spots[parent], spots[child], height, cards[child], child in self.path, f"edge{child}")
                    )
        for node, card in cards.items():
            nodes.append(
                Group(
                    _card_marks(card, *size, column - 6),
                    spots[node],
                    id=f"node{node}",
                    key=card.key,
                    title=_tooltip(card),
                )
            )
        if self.trial:
            x, y = spots[self.path[-1]]
            taken = [spots[node][0] + column / 2 for node in cards if abs(spots[node][1] - y - pitch) < 1]
            free = max(taken, default=area.left), area.right
            for index, (card, centre, room) in enumerate(self._trial_places(x, *free, column)):
                edges.append(_edge((x, y), (centre, y + pitch), height, card, False, f"trial-edge{index}"))
                marks = _card_marks(card, min(room - 8, WIDEST_CARD), height, room - 6)
                nodes.append(Group(marks, (centre, y + pitch), id=f"trial{index}", key=card.key, title=_tooltip(card)))
        return [*edges, *nodes, *self.legend.marks(box)]

    def _draw_outline(self, box: Box) -> list[Mark]:
        """Draw every grown node as a dot, with each leaf in the colour of its class."""
        placed = tidy(0, {node: list(children) for node, children in enumerate(self.children) if children})
        column_width, level_height = box.width / placed.columns, box.height / max(placed.levels - 1, 1)
        cards = {node: card for node in placed.places if (card := self.card(node))}
        points = {
            node: (box.left + (column + 0.5) * column_width, box.top + level * level_height)
            for node, (column, level) in placed.places.items()
            if node in cards
        }
        edges = "".join(
            "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*points[parent], *points[child])
            for parent in points
            for child in self.children[parent]
            if child in points
        )
        xs, ys = zip(*points.values(), strict=True)
        tones = [-1 if (tone := cards[node].tone) is None else tone for node in points]
        return [
            Path(edges, SOFT, 2),
            Dots(xs, ys, tones, round(max(min(column_width / 2, level_height / 2, 9), 1.5), 1)),
        ]

    def _cards(self, placed: Placed) -> dict[int, Card]:
        cards: dict[int, Card] = {}
        for node in placed.places:
            if node < 0:
                siblings = self.children[more_of(node)]
                if self.card(siblings[0]):
                    cards[node] = _more(len(siblings) - len(placed.shape[more_of(node)]) + 1)
            elif node < len(self.sizes) and (card := self.card(node)):
                if self.children[node] and node not in placed.shape and self.card(self.children[node][0]):
                    card = self._fold_card(node, card)
                if node and not placed.places[node][1]:
                    card = replace(card, edge=f"… {card.edge}")
                cards[node] = (
                    replace(card, title=self.trial_title, lit=False) if self.trial and node == self.path[-1] else card
                )
        return cards

    def _fold_card(self, node: int, card: Card) -> Card:
        """Return `card` as a stack. Once its subtree has grown, it counts the leaves that it hides."""
        pending, leaves = [node], []
        while pending:
            current = pending.pop()
            pending += self.children[current]
            leaves += [current] * (not self.children[current])
        if not self.card(max(leaves)):
            return replace(card, shape="folded")
        return replace(card, shape="folded", counts=(), words=(f"{len(leaves):,} leaves",))

    def _trial_places(self, under: float, left: float, right: float, column: float) -> list[tuple[Card, float, float]]:
        cards = list(self.trial)
        if len(cards) > (most := max(int((right - left) // (LEAST_COLUMN - 10)), 2)):
            first = min(next((index for index, card in enumerate(cards) if card.lit), 0), len(cards) - most + 1)
            cards = [*cards[first : first + most - 1], _more(len(cards) - most + 1)]
        room = min((right - left) / len(cards), max(column, 130))
        start = min(max(under - room * len(cards) / 2, left), right - room * len(cards))
        return [(card, start + room * (index + 0.5), room) for index, card in enumerate(cards)]


def _more(count: int) -> Card:
    return Card(f"+{count:,} more", shape="folded")


def _tooltip(card: Card) -> str:
    return " · ".join(filter(None, [card.edge, card.title, *card.words[:1], "more below" * (card.shape == "folded")]))


def _edge(parent: XY, child: XY, height: float, card: Card, on_path: bool, mark_id: str) -> Path:
    x0, y0, x1, y1 = parent[0], parent[1] + height, child[0], child[1] - (LABEL + 1 if card.edge else 0)
    bend = (y0 + y1) / 2
    curve = f"M{x0:.1f} {y0:.1f}C{x0:.1f} {bend:.1f} {x1:.1f} {bend:.1f} {x1:.1f} {y1:.1f}"
    if card.shape == "trial":
        return Path(curve, SOFT, 1.6, dashed=True, id=mark_id)
    return Path(curve, INK if on_path else EDGE, 1.8 + 6 * card.share, id=mark_id)


def _card_marks(card: Card, width: float, height: float, label_room: float) -> list[Mark]:
    """Drawn about the middle of the card's top edge."""
    outline = colour(card.tone) if card.tone is not None else SOFT if card.shape in ("trial", "folded") else INK
    radius = 15 if card.shape == "leaf" else 7
    marks: list[Mark] = []
    if card.shape == "folded":  # a stack of cards
        marks += [
            Path(rectangle(Box(-width / 2 + 2 * n, 2.5 * n, width - 4 * n, height), radius), SOFT, 1, CARD)
            for n in (2, 1)
        ]
    body = rectangle(Box(-width / 2, 0, width, height), radius)
    marks.append(Path(body, outline, 1.8, YELLOW if card.lit else CARD, dashed=card.shape in ("open", "trial")))
    marks.append(Text(0, -LABEL / 2 - 1, card.edge, "middle", size=SMALL, room=label_room))

    room = width - 6
    words = next(
        (text for text in card.words if lettering.width(text, SMALL) <= room), card.words[-1] if card.words else ""
    )
    lines = ["title"] * bool(card.title) + ["bag"] * bool(card.counts) + ["words"] * bool(words)
    lines = lines[: 3 if height == TALL_CARD else 2]
    heights = [11 if line == "bag" else 18 for line in lines]
    top = (height - sum(heights)) / 2
    for line, line_height in zip(lines, heights, strict=True):
        y, top = top + line_height / 2, top + line_height
        if line == "title":
            size = lettering.SIZE if lettering.width(card.title, bold=True) <= room else SMALL
            marks.append(
                Text(
                    0,
                    y,
                    card.title,
                    "middle",
                    colour(card.tone) if card.tone is not None else INK,
                    size,
                    True,
                    room=room,
                )
            )
        elif line == "words":
            marks.append(Text(0, y, words, "middle", SOFT, SMALL, room=room))
        else:
            marks += _bag(card.counts, y, width - 20)
    return marks


def _bag(groups: Sequence[tuple[int, int]], y: float, room: float) -> list[Mark]:
    """A dot for each row where they fit, and otherwise a bar in the same proportions."""
    total = sum(count for _, count in groups)
    if total * 7.5 <= room:
        pitch = min(room / total, 11)
        tones = [tone for tone, count in groups for _ in range(count)]
        return [
            Dots(
                [(index - (total - 1) / 2) * pitch for index in range(total)],
                [y] * total,
                tones,
                round(pitch * 0.42, 1),
            )
        ]
    bars: list[Mark] = []
    left = -room / 2
    for tone, count in groups:
        bars.append(Path(rectangle(Box(left, y - 3.5, room * count / total, 7)), fill=colour(tone)))
        left += room * count / total
    return bars
