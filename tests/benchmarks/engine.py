"""Preparing a table and recording a whole run, against scikit-learn's fit on the same work."""

import statistics
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import sqrtm
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron, SGDRegressor
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import OneHotEncoder
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils._testing import ignore_warnings

from app.algorithms.cross_validation.folds import rows_in
from app.tables.builtin import built_in_table
from app.tables.table import Column, Kind
from tests.benchmarks.measuring import GROUPS, SIZES, Result, as_table, generated, medians
from tests.support import run


def k_means(table):
    """The same start, so the same iterations."""
    k = GROUPS if table.row_count > 100 else 3
    points = run("k-means", table, k=1, seed=0).problem.matrix.copy(order="C")
    start = points[:k] if table.row_count > 100 else points[[0, 9, 10]]
    ours = partial(run, "k-means", table, centroids=start.tolist())
    return ours, lambda: KMeans(k, init=start, n_init=1, tol=0).fit(points)


def decision_tree(table):
    problem = run("decision-tree", table, max_depth=0).problem
    points = (
        problem.matrix if problem.numeric_inputs else OneHotEncoder(sparse_output=False).fit_transform(problem.matrix)
    )
    ours = partial(run, "decision-tree", table, max_depth=5)
    return ours, lambda: DecisionTreeClassifier(criterion="entropy", max_depth=5).fit(points, problem.target.codes)


def perceptron(table):
    ours = partial(run, "perceptron", table, at_zero="mistake", max_epochs=5)
    problem = ours().problem
    points = problem.matrix.copy(order="C")
    return ours, lambda: Perceptron(shuffle=False, tol=None, max_iter=5).fit(points, problem.target.codes)


def naive_bayes(table):
    problem = run("naive-bayes", table).problem
    peer, points = GaussianNB if problem.numeric_inputs else CategoricalNB, problem.matrix.copy(order="C")
    return partial(run, "naive-bayes", table), lambda: peer().fit(points, problem.target.codes)


def linear_regression(table):
    problem = run("linear-regression", table).problem
    points = problem.matrix.copy(order="C")
    return partial(run, "linear-regression", table), lambda: LinearRegression().fit(points, problem.target.values)


def one_row_descent(table):
    settings = {"method": "gradient-descent", "batch_size": 1, "max_epochs": 1, "learning_rate": 0.001}
    problem = run("linear-regression", table, **settings).problem
    points = problem.matrix.copy(order="C")
    peer = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.002, max_iter=1, tol=None)
    return partial(run, "linear-regression", table, **settings), lambda: peer.fit(points, problem.target.values)


def logistic_regression(table):
    """Newton's method on both sides: scikit-learn has no plain descent over all the rows."""
    ours = partial(run, "logistic-regression", table, method="newton")
    problem = ours().problem
    peer, points = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10), problem.matrix.copy(order="C")
    return ours, lambda: peer.fit(points, problem.target.codes)


def svm(table):
    ours = partial(run, "svm", table, c=1)
    problem = ours().problem
    points = problem.matrix.copy(order="C")
    return ours, lambda: SVC(kernel="linear").fit(points, problem.target.codes)


def neighbours(table):
    """Our record scores some rows by their neighbours, so the peer finds the neighbours of as many."""
    ours = partial(run, "k-nearest-neighbours", table)
    recording = ours()
    points, codes = recording.problem.matrix.copy(order="C"), recording.problem.target.codes
    tested = points[: recording.trace.steps[2].tested]
    return ours, lambda: KNeighborsClassifier(4).fit(points, codes).kneighbors(tested)


def pseudo_labelling(table):
    """The same tenth of the labels on both sides, and none kept for scoring."""
    hiding = run("pseudo-labelling", table, max_rounds=1)
    problem, hidden = hiding.problem, hiding.trace.steps[1].ledger.hidden
    values, given = table.column(problem.target.name).values.copy(), problem.target.codes.copy()
    values[hidden], given[hidden] = np.nan, -1
    settings = {"max_rounds": 10, "learner.variance": "population"}
    ours = partial(run, "pseudo-labelling", table.with_values({problem.target.name: values}), **settings)
    points = problem.matrix.copy(order="C")
    return ours, lambda: SelfTrainingClassifier(GaussianNB(), max_iter=10).fit(points, given)


def domain_adaptation(table):
    """scikit-learn has no alignment, so the peer is its tree, scored after each stage of a plain numpy one."""
    if table.id is None:
        site = Column("Site", Kind.NOMINAL, np.arange(table.row_count) % 2.0, ("A", "B"))
        table = replace(table, columns=(site, *table.columns))
    ours = partial(run, "domain-adaptation", table, **{"learner.max_depth": 5})
    transfer = ours().model.transfer
    points, codes = transfer.problem.matrix, transfer.problem.target.codes
    (source, known), (second, unknown) = ((points[each.rows], codes[each.rows]) for each, _ in transfer.sides)

    def theirs():
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=5).fit(source, known)
        gaps, mean, spread = second - second.mean(axis=0), source.mean(axis=0), source.std(axis=0)
        scores = gaps / second.std(axis=0)
        mixed = scores @ np.linalg.inv(sqrtm(np.corrcoef(second.T))) @ sqrtm(np.corrcoef(source.T))
        stages = second, mean + gaps, mean + scores * spread, mean + mixed * spread
        return [(tree.predict(stage) == unknown).mean() for stage in stages]

    return ours, theirs


def cross_validation(table):
    """The same five folds, both scores for each, and a last fit to all the rows."""
    ours = partial(run, "cross-validation", table, folds=5, **{"learner.max_depth": 5})
    problem = ours().problem
    points, codes, folds = problem.matrix.copy(order="C"), problem.target.codes, np.empty(problem.row_count)
    for fold in range(5):
        folds[rows_in(problem, fold)] = fold

    def theirs():
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=5)
        cross_validate(tree, points, codes, cv=PredefinedSplit(folds), return_train_score=True)
        tree.fit(points, codes)

    return ours, theirs


def neural_network(table):
    """A 4-2 network by Adam, with the same batches and epochs."""
    size, epochs = (10, 300) if table.row_count < 1000 else (200, 5)
    ours = partial(run, "neural-network", table, hidden=[4, 2], batch_size=size, max_epochs=epochs, learning_rate=0.01)
    problem = ours().problem
    points = problem.matrix.copy(order="C")
    peer = MLPClassifier(
        (4, 2), "tanh", alpha=0, batch_size=size, learning_rate_init=0.01, max_iter=epochs, n_iter_no_change=epochs
    )
    return ours, ignore_warnings(lambda: peer.fit(points, problem.target.codes))


def pca(table):
    ours = partial(run, "pca", table, components=2 if table.row_count > 100 else 1)
    problem = ours().problem
    points = problem.matrix.copy(order="C")
    return ours, lambda: PCA(problem.settings.components).fit(points)


def convolutional_network(table):
    """scikit-learn has no convolution. Its dense network gets the same batches, and as many multiplications."""
    ours = partial(run, "convolutional-network", table, batch_size=32, max_epochs=10)
    problem = ours().problem
    points, codes = problem.matrix.copy(order="C") / 16, problem.target.codes
    peer = MLPClassifier((45,), solver="sgd", momentum=0, alpha=0, batch_size=32, learning_rate_init=0.4, max_iter=10)
    return ours, ignore_warnings(lambda: peer.fit(points, codes))


class Case(NamedTuple):
    rivals: Callable
    lecture: str
    by_row: bool = False  # work that goes row by row is reported apart
    most_rows: int = SIZES[-1]
    has_sites: bool = False  # whether its tables need a column of domains


CASES = {
    "k-means": Case(k_means, "foods"),
    "decision-tree": Case(decision_tree, "play-tennis"),
    "perceptron": Case(perceptron, "and", by_row=True),
    "naive-bayes": Case(naive_bayes, "apples"),
    "linear-regression": Case(linear_regression, "houses"),
    "logistic-regression": Case(logistic_regression, "heights"),
    "svm": Case(svm, "foods", by_row=True, most_rows=SIZES[0]),
    "k-nearest-neighbours": Case(neighbours, "foods"),
    "convolutional-network": Case(convolutional_network, "digits", by_row=True, most_rows=2000),
    "pca": Case(pca, "exam-marks"),
    "neural-network": Case(neural_network, "circles"),
    "pseudo-labelling": Case(pseudo_labelling, "iris"),
    "cross-validation": Case(cross_validation, "iris"),
    "domain-adaptation": Case(domain_adaptation, "orchards", has_sites=True),
}
ENGINE_CASES = CASES | {"one-row descent": Case(one_row_descent, "houses", by_row=True)}


def peak_bytes(work):
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def measure(seed):
    large = {f"{rows:,} rows": as_table(*generated(seed, rows)) for rows in SIZES}
    tenth = as_table(*(part[: SIZES[-1] // 10] for part in generated(seed, SIZES[-1])))
    ratios = {}
    for name, (rivals, lecture, by_row, most_rows, _) in ENGINE_CASES.items():
        for size, table in {"lecture table": built_in_table(lecture), **large}.items():
            if table.row_count > most_rows:
                continue
            ours, theirs = medians(*rivals(table))
            if not by_row:
                ratios.setdefault(size, []).append(ours / theirs)
            yield Result(
                f"Engine: {name}, {size}",
                ours / theirs,
                "×",
                10 if by_row else 3,
                f"{ours:.3g} ms against {theirs:.3g}",
            )
        if table.row_count > most_rows:
            continue
        works = [rivals(each)[0] for each in (tenth, table)]
        small, big = medians(*works)
        steps = " and ".join(str(len(work().trace.steps)) for work in works)
        yield Result(f"Ten times the rows: {name}, time", big / small, "×", 13, f"{steps} steps")
        yield Result(f"Ten times the rows: {name}, memory", peak_bytes(works[1]) / peak_bytes(works[0]), "×", 13)
    for size, target in (("lecture table", 0.5), (f"{SIZES[-1]:,} rows", 1)):
        yield Result(f"Engine: geometric mean, {size}", statistics.geometric_mean(ratios[size]), "×", target)
