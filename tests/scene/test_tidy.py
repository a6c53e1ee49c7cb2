from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.scene.figures.tidy import fold


@given(st.integers(0, 10**6), st.integers(2, 8), st.integers(2, 6))
def test_a_folded_tree_fits_shows_the_active_node_and_never_overlaps(seed, columns, levels):
    random = np.random.RandomState(seed)
    children, paths = [[]], [[0]]
    for _ in range(25):
        leaf = int(random.choice([node for node, below in enumerate(children) if not below]))
        for _ in range(random.choice([2, 2, 3, 12])):
            children[leaf].append(len(children))
            paths.append([*paths[leaf], len(children)])
            children.append([])
    path = paths[random.randint(len(paths))]
    placed = fold(children, random.randint(1, 99, len(children)).tolist(), path, columns, levels)
    assert placed.columns <= columns and placed.levels <= levels
    assert path[-1] in placed.places and (path[-1] in placed.shape or not children[path[-1]])
    by_level = sorted((level, column) for column, level in placed.places.values())
    assert all(a[0] < b[0] or b[1] - a[1] >= 1 for a, b in pairwise(by_level))
