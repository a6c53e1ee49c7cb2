"""Dealing rows into a training set and a test set, or into folds. Each class is shared out evenly."""

import numpy as np

from app.arrays import Integers, Mask, random_stream
from app.errors import Refusal
from app.words import counted

STREAM = 2**31  # apart from the streams that training draws on


def _dealing_order(groups: Integers, seed: int) -> Integers:
    """Shuffled, and then gathered by group."""
    order = random_stream(seed, STREAM).permutation(len(groups))
    return order[np.argsort(groups[order], kind="stable")]


def held_out_mask(groups: Integers, share: float, seed: int) -> Mask:
    """Which rows are held out. Every group keeps a row for training."""
    sizes = np.bincount(groups)
    spare = np.maximum(sizes - 1, 0)
    counts = np.minimum(np.floor(sizes * share + 1e-9).astype(np.intp), spare)
    wanted = min(max(int(len(groups) * share + 0.5), 1), int(spare.sum()))
    if not wanted:
        raise Refusal(
            f"With {counted(len(groups), 'row')}, none can be spared for testing. Set the test share to 0.",
            "test_share",
        )
    while counts.sum() < wanted:  # what rounding down left over goes to the groups that lost most by it
        counts[np.where(counts < spare, sizes * share - counts, -np.inf).argmax()] += 1
    order, mask = _dealing_order(groups, seed), np.zeros(len(groups), dtype=bool)
    place_in_group = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    mask[order] = place_in_group < np.repeat(counts, sizes)
    return mask


def fold_numbers(groups: Integers, folds: int, seed: int) -> Integers:
    """Each row's fold, dealt in turn like cards."""
    numbers = np.empty(len(groups), dtype=np.intp)
    numbers[_dealing_order(groups, seed)] = np.arange(len(groups)) % folds
    return numbers
