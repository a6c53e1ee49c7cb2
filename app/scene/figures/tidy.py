"""Where the nodes of a tree go, and which to fold away when they do not all fit."""

from collections.abc import Sequence
from dataclasses import dataclass

Shape = dict[int, list[int]]  # the open nodes, each with the children that it shows
MOST_OPENED = 40


@dataclass(frozen=True)
class Placed:
    places: dict[int, tuple[float, int]]  # by node: its column (a card is 1 wide) and level
    shape: Shape

    @property
    def columns(self) -> float:
        return max(column for column, _ in self.places.values()) + 1

    @property
    def levels(self) -> int:
        return max(level for _, level in self.places.values()) + 1


def more_of(parent: int) -> int:
    """The stand-in for those of a node's children that there is no room for."""
    return -1 - parent


def tidy(root: int, shape: Shape) -> Placed:
    """Each subtree as close to its left neighbour as every level allows, and each parent over its children."""

    def place(node: int) -> list[list[tuple[int, float]]]:
        levels: list[list[tuple[int, float]]] = []
        for child in shape.get(node, ()):
            subtree = place(child)
            shift = max(
                (left[-1][1] + 1 - right[0][1] for left, right in zip(levels, subtree, strict=False)), default=0
            )
            levels += [[] for _ in subtree[len(levels) :]]
            for level, nodes in zip(levels, subtree, strict=False):
                level.extend((other, column + shift) for other, column in nodes)
        return [[(node, (levels[0][0][1] + levels[0][-1][1]) / 2 if levels else 0)], *levels]

    levels = place(root)
    left = min(level[0][1] for level in levels)
    return Placed({node: (column - left, depth) for depth, level in enumerate(levels) for node, column in level}, shape)


def fold(
    children: Sequence[Sequence[int]], sizes: Sequence[int], path: Sequence[int], columns: int, levels: int
) -> Placed:
    """As much of the tree as fits, largest nodes first, and always the end of `path` with its children."""

    def fits(placed: Placed) -> bool:
        return placed.columns <= columns and placed.levels <= levels

    def some_children(node: int, most: int) -> list[int]:
        if len(children[node]) <= most:
            return list(children[node])
        first = next((index for index, child in enumerate(children[node]) if child in path), 0)
        first = min(first // (most - 1) * (most - 1), len(children[node]) - most + 1)
        return [*children[node][first : first + most - 1], more_of(node)]

    def opened_further(root: int, placed: Placed) -> Placed:
        refused: set[int] = set()
        for _ in range(MOST_OPENED):
            shut = [
                node
                for node in placed.places
                if node >= 0 and children[node] and node not in placed.shape.keys() | refused
            ]
            if not shut:
                break
            node = max(shut, key=sizes.__getitem__)
            wider = tidy(root, placed.shape | {node: some_children(node, columns)})
            if fits(wider):
                placed = wider
            else:
                refused.add(node)
        return placed

    # The same view serves every step that it can, so that the tree holds still.
    steady = opened_further(0, tidy(0, {}))
    if all(node in steady.places and (node in steady.shape or not children[node]) for node in path):
        return steady
    for start in range(max(len(path) - levels, 0), len(path)):
        for most in range(columns, 1, -1):
            placed = tidy(path[start], {node: some_children(node, most) for node in path[start:] if children[node]})
            if fits(placed):
                return opened_further(path[start], placed)
    return tidy(path[-1], {})
