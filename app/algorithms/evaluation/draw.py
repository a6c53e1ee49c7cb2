"""Each step of an evaluation as figures: the rows, and the matrix, curve or bars that count them."""

from dataclasses import replace
from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.evaluation.explain import TITLES, leaning_name, worst_first
from app.algorithms.evaluation.steps import (
    Accuracy,
    Answers,
    ClassShare,
    Confusion,
    Count,
    Curve,
    Cut,
    Groups,
    Judging,
    Marked,
    OneGroup,
    Share,
    is_many,
)
from app.algorithms.shared.cells import feature_text, name_cell, name_heading, target_cell
from app.algorithms.shared.plots import View, over_bars
from app.arrays import Integers, Mask, Vector
from app.modelling.evaluation import MEASURES, Exam
from app.modelling.sample import sample_rows
from app.scene.figures import layers
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.confusion import ConfusionMatrix, cell_key
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Area, Crosses, Halos, Points, Ring, Segment, Spotlight, Stems
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.layout import Figure, Layout, Wide, above, beside
from app.scene.marks import Click, Grip, row_key
from app.scene.numbers import brief
from app.scene.palette import INK
from app.scene.scales import Axis
from app.words import counted, shortened

MOST_CURVE_POINTS = 400


def draw(moment: Moment[Any]) -> Layout:
    step, top = moment.step, moment.lineage[0]
    assert isinstance(step, Judging)
    exam = step.exam
    if isinstance(step, Curve | Cut):
        return _roc_figures(exam, step.index if isinstance(step, Cut) else None)
    if isinstance(top, Groups):
        group = step if isinstance(step, OneGroup) else worst_first(top)[0]
        return over_bars(_rows(moment, exam, top.grouping.groups == group.index), _group_bars(top, group))
    if not exam.has_classes:
        return Wide(
            beside((_rows(moment, exam, None), 1.5), (_table(moment, exam, None), 1)), _rows(moment, exam, None)
        )
    cells, size = _lit_cells(step), len(exam.confusion)
    lit = np.isin(exam.cells, [actual * size + answer for actual, answer in cells]) if isinstance(step, Count) else None
    matrix, rows = _matrix(step, cells), _rows(moment, exam, lit)
    if isinstance(step, Answers | Marked | Confusion | Count):
        return Wide(beside((rows, 1.15), (matrix, 1)), matrix if size > 4 else above((rows, 1.5), (matrix, 1)))
    return over_bars(matrix, _measure_bars(moment, step))


def _lit_cells(step: Judging) -> set[tuple[int, int]]:
    """Those that the step's fraction is made of."""
    codes = range(len(step.exam.confusion))
    if isinstance(step, Marked | Count):
        return {(int(step.actual), int(step.predicted))}
    if isinstance(step, Accuracy):
        return {(code, code) for code in codes}
    if not isinstance(step, Share | ClassShare) or (code := _class_of(step)) is None:
        return set()
    called, actual = {(other, code) for other in codes}, {(code, other) for other in codes}
    others = {(line, column) for line in codes for column in codes if line != code}
    return {"precision": called, "recall": actual, "specificity": others, "f1": called | actual}[step.measure]


def _class_of(step: Judging) -> int | None:
    if isinstance(step, ClassShare):
        return step.code
    return None if is_many(step.exam) else step.exam.rows.target.positive


def _matrix(step: Judging, lit: set[tuple[int, int]]) -> ConfusionMatrix:
    labels = step.exam.rows.target.labels

    def click(actual: int, answer: int) -> Click:
        label = f"Show the rows of {labels[actual]} that are called {labels[answer]}"
        return Click(label, {"step": f"2.{actual * len(labels) + answer + 1}", "detail": ""})

    return ConfusionMatrix("matrix", labels, step.exam.confusion, range(len(labels)), _class_of(step), lit, click)


def _measure_bars(moment: Moment[Any], step: Judging) -> Bars:
    exam, top = step.exam, moment.lineage[0]
    if isinstance(top, Share) and is_many(exam):
        labels, own = exam.rows.target.labels, _class_of(step)
        bars = [Bar(labels[code], top.of_class(code).share, code, lit=code == own) for code in exam.classes_met]
        return Bars("scores", f"{TITLES[top.measure]} on the {exam.on} rows", bars, 1)
    bars = [Bar("Always guessing", exam.baseline), Bar("Accuracy", exam.score, strong=True, lit=top.kind == "accuracy")]
    for place, measure in enumerate(() if is_many(exam) else MEASURES, 4):
        value = exam.overall(measure) if place <= moment.path[0] else None
        bars.append(Bar(TITLES[measure], value, strong=True, lit=place == moment.path[0]))
    return Bars("scores", f"On the {exam.on} rows", bars, 1)


def _group_bars(step: Groups, lit: OneGroup) -> Bars:
    groups, exam = step.each(), step.exam
    bars = [
        Bar(
            f"{shortened(each.group, 22)}: {counted(each.rows, 'row')}",
            each.score,
            None,
            f"group-{each.index}",
            each.index == lit.index,
        )
        for each in groups
    ]
    title = f"{exam.on.capitalize()} {'accuracy' if exam.has_classes else 'MAE'} by {step.column}"
    return Bars("groups", title, bars, 1 if exam.has_classes else max(each.score for each in groups))


def _rows(moment: Moment[Any], exam: Exam, lit: Mask | None) -> Figure:
    if not exam.has_classes:
        return _against_actual(moment, exam, lit)
    if not moment.axes or exam.rows.picture_side:
        return _table(moment, exam, lit)
    view, rows, size = View(moment), sample_rows(exam.rows), len(exam.confusion)
    xs, ys = view.places(rows, exam.rows)
    drawn: list[Layer] = [view.points(moment.problem.target.codes, faded=True)] * (exam.on == "test")
    if lit is not None:
        drawn.append(Halos(xs[lit[rows]], ys[lit[rows]], view.radius + 6))
    for cell in np.unique(exam.cells[rows]).tolist():
        inside = exam.cells[rows] == cell
        points = _points(exam, rows[inside], xs[inside], ys[inside])
        drawn.append(replace(points, radius=max(view.radius, 3), key=cell_key(*divmod(cell, size))))
    wrong = exam.faults[rows] > 0
    drawn.append(Crosses(xs[wrong], ys[wrong], view.radius + 4))
    if isinstance(step := moment.step, Marked):
        x, y = view.places(np.array([step.row]), exam.rows)
        name, key = exam.rows.row_name(step.row), row_key(exam.keys[step.row])
        drawn.append(Spotlight((x[0], y[0]), int(step.actual), name, key))
    caption = "Mistakes are crossed. " * bool(wrong.any()) + view.caption()
    description = view.description(f"with the mistakes on the {exam.on} rows crossed")
    return Plane("plane", description, *view.axes(), drawn, legend=Legend(exam.rows.target.labels), caption=caption)


def _points(exam: Exam, rows: Integers, xs: Vector, ys: Vector) -> Points:
    tones = exam.rows.target.codes[rows] if exam.has_classes else np.zeros(len(rows), dtype=np.intp)
    return Points(xs, ys, tones, exam.keys[rows], radius=layers.dot_radius(exam.count), hollow=exam.on == "test")


def _against_actual(moment: Moment[Any], exam: Exam, lit: Mask | None) -> Plane:
    target, rows = exam.rows.target, sample_rows(exam.rows)
    actual, answers = target.values[rows], exam.predicted[rows]
    axis = Axis.around(f"Actual {target.name}", min(actual.min(), answers.min()), max(actual.max(), answers.max()))
    ends = np.array([axis.low, axis.high])
    drawn: list[Layer] = [layers.Curve(ends, ends, dashed=True), Stems(actual, answers, actual)]
    if lit is not None:
        drawn.insert(0, Halos(actual[lit[rows]], answers[lit[rows]], layers.dot_radius(exam.count) + 6))
    drawn.append(_points(exam, rows, actual, answers))
    if isinstance(step := moment.step, Marked):
        name, key = exam.rows.row_name(step.row), row_key(exam.keys[step.row])
        drawn.append(Spotlight((step.actual, step.predicted), 0, name, key))
    description = f"The model’s answers for the {exam.on} rows against their actual {target.name}."
    caption = "A perfect answer lies on the dashed line. Each stem is an error."
    return Plane("plane", description, axis, replace(axis, label="The model says"), drawn, caption=caption)


def _table(moment: Moment[Any], exam: Exam, lit: Mask | None) -> Grid:
    """With so many rows that not all show, only the lit ones are listed."""
    problem, step = exam.rows, moment.step
    rows = np.flatnonzero(lit) if lit is not None and lit.any() and exam.count > 20 else np.arange(exam.count)
    features = range(0 if problem.picture_side or not exam.has_classes else min(len(problem.features), 6))
    here = step.row if isinstance(step, Marked) else None

    def line(index: int) -> Row:
        row = int(rows[index])
        answer, key = exam.predicted[row], row_key(exam.keys[row])
        said = Cell(brief(answer))
        if exam.has_classes:
            said = Cell(problem.target.labels[int(answer)], int(answer))
            key += " " + cell_key(problem.target.codes[row], int(answer))
        values = (Cell(feature_text(problem, feature, row)) for feature in features)
        cells = [name_cell(problem, row), *values, target_cell(problem, row), said]
        return Row(cells, key, row == here or (lit is not None and bool(lit[row])))

    headings = [
        name_heading(problem),
        *(Heading(problem.features[feature].name) for feature in features),
        *(Heading(text, not exam.has_classes, needed=True) for text in ("Actual", "Answer")),
    ]
    return Grid("table", f"{exam.on.capitalize()} rows", headings, len(rows), line, here or 0)


def _roc_figures(exam: Exam, index: int | None) -> Layout:
    roc, target = exam.roc, exam.rows.target
    assert roc
    (across, up), name = roc.curve, shortened(target.labels[target.positive], 20)
    reach = len(across) if index is None else index + 2
    whole, so_far = (np.unique(np.linspace(0, end - 1, MOST_CURVE_POINTS).astype(int)) for end in (len(across), reach))
    drawn: list[Layer] = [
        Area(across[so_far], up[so_far], target.positive),
        layers.Curve(np.arange(2.0), np.arange(2.0), dashed=True, width=1.3),
        layers.Curve(across[whole], up[whole], width=1.5),
        layers.Curve(across[so_far], up[so_far], width=3.5, ink=INK),
    ]
    if index is not None:
        drawn.append(Spotlight((across[index + 1], up[index + 1]), target.positive, radius=10))
    axes = Axis("False alarms (false positive rate)", -0.04, 1.04), Axis("Found (true positive rate)", -0.04, 1.04)
    curve = Plane("roc", f"ROC curve for {name}, with an area of {brief(roc.area)}.", *axes, drawn)
    strip = _leanings(exam, name, None if index is None else roc.thresholds[index])
    if index is None:
        return above((curve, 2), (strip, 1))
    counts = roc.outcomes(index)
    table = [[counts.true_positives, counts.false_negatives], [counts.false_positives, counts.true_negatives]]
    matrix = ConfusionMatrix("at-threshold", (name, "Other"), np.array(table), (target.positive, None), 0)
    return above((beside((curve, 1.35), (Wide(matrix), 1)), 2), (strip, 1))


def _leanings(exam: Exam, name: str, threshold: float | None) -> Plane:
    """The rows along the model's score, the positive ones above the others, and a threshold to drag."""
    rows, is_chance = sample_rows(exam.rows), leaning_name(exam) == "probability"
    is_positive, xs = exam.rows.target.codes[rows] == exam.rows.target.positive, exam.leanings[rows]
    low, high = (0, 1) if is_chance else (exam.leanings.min(), exam.leanings.max())
    at = (low + high) / 2 if threshold is None else threshold
    points = _points(exam, rows, xs, is_positive + (rows * 0.618 % 1 - 0.5) * 0.55)
    drawn: list[Layer] = [
        Segment((at, -0.5), (at, 1.5), strong=threshold is not None, id="threshold"),
        replace(points, radius=min(layers.dot_radius(len(rows)), 4.4)),
        Ring((at, 0.5), "threshold-grip", radius=7, grip=Grip("The threshold", {"cut": "{0,1,0}", "detail": ""})),
    ]
    across = Axis.around(f"The model’s {leaning_name(exam)} for {name}", low, high, 0.04)
    description = f"The {exam.on} rows along that {leaning_name(exam)}, with a threshold at {brief(at)}."
    return Plane("leanings", description, across, Axis.of_names("", ("Other", shortened(name, 10))), drawn)
