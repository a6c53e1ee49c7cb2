"""Drawing one step against matplotlib, and a tree from data to picture against dtreeviz."""

import io
import logging
import shutil

import dtreeviz
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier

from app.algorithms.catalogue import algorithm_named
from app.scene.figures.plane import Plane
from app.scene.figures.space import Space
from app.scene.layout import Room, arrange, figures_in, main_figure
from tests.benchmarks.engine import CASES
from tests.benchmarks.measuring import Result, as_table, generated, medians
from tests.support import run

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def layout_of(recording, path):
    return recording.algorithm.draw(recording.training().moment(path, recording.axes()))


def plane_of(recording):
    layout = layout_of(recording, (len(recording.trace.steps),))
    plots = (figure for figure in figures_in(layout, Room().width) if isinstance(figure, Plane | Space))
    return arrange(next(plots, main_figure(layout)), Room()).svg()


def scatter(points, classes):
    """Less than our plane has: the points, three centres and the axes, but no regions."""
    figure = Figure(figsize=(7, 5.2))
    axes = figure.subplots()
    axes.scatter(*points.T, c=classes)
    axes.scatter(*points[:3].T, marker="+", s=200)
    axes.set(xlabel="x0", ylabel="x1")
    figure.savefig(io.StringIO(), format="svg")


def measure(seed):
    points, classes = generated(seed, 150)
    points = points[:, :2]
    for name in CASES:
        if not algorithm_named(name).suits(table := as_table(points, classes)):
            continue
        recording = run(name, table)
        ours, theirs = medians(lambda recording=recording: plane_of(recording), lambda: scatter(points, classes))
        yield Result(
            f"Drawing: {name}, 150 points", ours / theirs, "×", 0.1, f"{ours:.3g} ms against matplotlib’s {theirs:.3g}"
        )
    if not shutil.which("dot"):
        print("dtreeviz is left out: it needs Graphviz, which is not installed.\n")
        return
    iris = run("decision-tree", "iris").problem

    def our_tree():
        recording = run("decision-tree", "iris", max_depth=3)
        arrange(layout_of(recording, (len(recording.trace.steps),)), Room()).svg()

    def their_tree():
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=3).fit(iris.matrix, iris.target.codes)
        names = {"feature_names": list(iris.feature_index), "class_names": list(iris.target.labels)}
        dtreeviz.model(tree, iris.matrix, iris.target.codes, **names).view().svg()

    ours, theirs = medians(our_tree, their_tree)
    yield Result(
        "Drawing: depth-3 iris tree, data to picture",
        ours / theirs,
        "×",
        0.05,
        f"{ours:.3g} ms against dtreeviz’s {theirs:.3g}",
    )
