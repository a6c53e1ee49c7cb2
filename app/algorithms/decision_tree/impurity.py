"""How mixed a group of rows is.

Each measure follows from a few sums over the group (a count per class, or the total of the target), so the same
code scores one group or, from running sums, every threshold at once. All work with size × impurity, which adds up
over branches.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.algorithms.decision_tree.settings import TreeSettings
from app.arrays import Integers, Vector, mean_of
from app.errors import Refusal
from app.modelling.problem import Problem, remembered
from app.words import quoted

Tree = Problem[TreeSettings]


@dataclass(frozen=True, eq=False)
class Tally:
    rows: int
    counts: tuple[int, ...]  # by class; empty in regression
    mean: float | None  # in regression
    impurity: float


class Measure:
    name: str

    def __init__(self, problem: Tree) -> None:
        self.target = problem.target

    def tally(self, rows: Integers) -> Tally:
        raise NotImplementedError

    def summands(self, rows: Integers, whole: Tally) -> Iterator[tuple[Any, float]]:
        """For each sum that the measure needs: what each row adds to it, and its total over the node."""
        raise NotImplementedError

    def term(self, sums: Any) -> Any:
        return np.square(sums, dtype=float)

    def weighted(self, sizes: Any, terms: Any) -> Any:
        """Size × impurity, from the group's size and the total of its terms (less a constant, for variance)."""
        raise NotImplementedError

    def gain(self, whole: Tally, weighted_branches: Any) -> Any:
        return np.maximum(whole.impurity - weighted_branches / whole.rows, 0)


class ClassMeasure(Measure):
    def __init__(self, problem: Tree) -> None:
        super().__init__(problem)
        self.codes = self.target.codes.astype(np.int16)

    def tally(self, rows: Integers) -> Tally:
        counts = np.bincount(self.codes[rows], minlength=len(self.target.classes))
        weighted = float(self.weighted(len(rows), self.term(counts).sum()))
        return Tally(len(rows), tuple(counts.tolist()), None, weighted / len(rows))

    def summands(self, rows: Integers, whole: Tally) -> Iterator[tuple[Any, float]]:
        codes = self.codes.take(rows)
        return ((codes == code, count) for code, count in enumerate(whole.counts) if count)


class Entropy(ClassMeasure):
    """n × −Σ p log₂ p = n log₂ n − Σ c log₂ c, for class counts c."""

    name = "entropy"

    def __init__(self, problem: Tree) -> None:
        super().__init__(problem)
        counts = np.arange(problem.row_count + 1)
        self.n_log_n = counts * np.log2(np.maximum(counts, 1))

    def term(self, sums: Any) -> Any:
        return self.n_log_n.take(np.asarray(sums, dtype=np.intp))

    def weighted(self, sizes: Any, terms: Any) -> Any:
        return self.n_log_n[sizes] - terms


class Gini(ClassMeasure):
    """n × (1 − Σ p²) = n − Σ c² / n."""

    name = "Gini"

    def weighted(self, sizes: Any, terms: Any) -> Any:
        return sizes - terms / sizes


class Variance(Measure):
    """n × variance = Σ y² − (Σ y)² / n. Splitting never changes Σ y², so it is left out."""

    name = "variance"

    def tally(self, rows: Integers) -> Tally:
        values = self.target.values[rows]
        gaps = values - (mean := mean_of(values))
        return Tally(len(rows), (), mean, float(gaps @ gaps) / len(rows))

    def summands(self, rows: Integers, whole: Tally) -> Iterator[tuple[Any, float]]:
        gaps = self.target.values.take(rows) - (whole.mean or 0)
        yield gaps, float(gaps.reshape(-1, whole.rows)[0].sum())

    def weighted(self, sizes: Any, terms: Any) -> Any:
        return -terms / sizes

    def gain(self, whole: Tally, weighted_branches: Any) -> Any:
        return -weighted_branches / whole.rows


@remembered
def measure_of(problem: Tree) -> Measure:
    criterion, target = problem.settings.criterion, problem.target
    if not target.classes:
        if criterion in ("gini", "gain-ratio"):
            raise Refusal(
                f"{quoted(target.name)} is a number, and {criterion} needs classes. Choose variance, "
                "or set the task to classification.",
                "criterion",
            )
        return Variance(problem)
    if criterion == "variance":
        raise Refusal("Variance is for regression. Choose another measure, or change the task.", "criterion")
    return Gini(problem) if criterion == "gini" else Entropy(problem)


def split_information(sizes: Iterable[int]) -> float:
    shares: Vector = np.array(list(sizes), dtype=float)
    shares /= shares.sum()
    return float(-(shares * np.log2(shares)).sum())
