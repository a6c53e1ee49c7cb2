"""The figures that training and predicting share: the rows, a feature's fractions or curves, and the regions."""

import math
from collections.abc import Sequence

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.naive_bayes.model import classifier
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import Bayes, Bells, Counts
from app.algorithms.naive_bayes.working import fraction_text
from app.algorithms.shared.cells import feature_text, name_cell, name_heading, target_cell
from app.algorithms.shared.plots import View
from app.arrays import Integers, Matrix, Vector
from app.modelling.sample import sample_rows
from app.scene.figures.bells import Bell, peak
from app.scene.figures.grid import Cell, Grid, Heading, Row
from app.scene.figures.layers import Points, dot_radius
from app.scene.figures.legend import Legend
from app.scene.figures.plane import Layer, Plane
from app.scene.figures.regions import CurvedRegions
from app.scene.marks import class_key, row_key
from app.scene.scales import Axis

MOST_COLUMNS = 8
MOST_BESIDE_ONE = 4  # with more features, or a plot to share the room, a step about one shows it alone
NO_ROWS = np.zeros(0, dtype=np.intp)


def table(
    problem: Bayes,
    title: str,
    lit: Integers = NO_ROWS,
    feature: int | None = None,
    of_class: int | None = None,
    focus: int | None = None,
    answers: Integers | None = None,
) -> Grid:
    """The training rows. Those outside `of_class` are greyed, so that a fraction's top and bottom can both be seen."""
    columns = list(range(min(len(problem.features), MOST_COLUMNS)))
    if feature is not None and (problem.features[feature].numeric or len(problem.features) > MOST_BESIDE_ONE):
        columns = [feature]

    def line(row: int) -> Row:
        outside = of_class is not None and problem.target.codes[row] != of_class
        target = target_cell(problem, row)
        cells = [name_cell(problem, row), *(Cell(feature_text(problem, j, row), soft=outside) for j in columns)]
        cells.append(Cell(target.text, soft=True) if outside else target)
        if answers is not None:
            cells.append(Cell(problem.target.labels[answers[row]], int(answers[row])))
        return Row(cells, row_key(row), row in lit)

    headings = [
        name_heading(problem),
        *(Heading(problem.features[j].name, problem.features[j].numeric, lit=j == feature) for j in columns),
        Heading(problem.target.name, needed=True),
        *([] if answers is None else [Heading("Answer", needed=True)]),
    ]
    if focus is None:
        focus = int(lit[0]) if len(lit) else 0
    return Grid("table", title, headings, problem.row_count, line, focus)


def fractions(problem: Bayes, counts: Counts, added: float, at: tuple[int, int] | None, known: int) -> Grid:
    """`at` is a category and a class. The first `known` cells are filled in, in reading order."""
    feature, labels = problem.features[counts.feature], problem.target.labels
    categories = feature.categories or ()

    def line(category: int) -> Row:
        cells = [
            Cell(fraction_text(counts, category, code, added) if category * len(labels) + code < known else "", code)
            for code in range(len(labels))
        ]
        return Row([Cell(categories[category]), *cells], lit=at is not None and category == at[0])

    headings = [Heading(feature.name, needed=True)] + [
        Heading(label, True, code, at is not None and code == at[1], widest=fraction_text(counts, 0, code, added))
        for code, label in enumerate(labels)
    ]
    title = "Smoothed shares" if added else "Share of each class"
    return Grid("fractions", title, headings, len(categories), line, at[0] if at else 0)


def top_of(bells: Bells) -> float:
    """The height of the plot: that of the tallest curve that is no spike."""
    real = bells.variances[bells.variances > 0]
    return 1.12 * peak(math.sqrt(real.min())) if len(real) else 1.0


def lanes(bells: Bells, codes: Integers) -> Vector:
    """Each class's rows lie at their own height, just above the axis."""
    return top_of(bells) * (0.04 + 0.05 * (codes % 4))


def curves(
    problem: Bayes,
    bells: Bells,
    drawn: int,
    of_class: int | None = None,
    over: Sequence[Layer] = (),
    also: Sequence[float] = (),
) -> Plane:
    """The curves of the first `drawn` classes above their rows. The axis also takes in `also`."""
    feature, rows = problem.features[bells.feature], sample_rows(problem)
    codes, radius = problem.target.codes[rows], min(dot_radius(len(rows)), 5)
    layers: list[Layer] = [
        Bell(float(bells.means[code]), math.sqrt(width), code, of_class not in (None, code), class_key(code))
        for code, width in enumerate(bells.widths[:drawn].tolist())
        if width
    ]
    own = np.full(len(rows), True) if of_class is None else codes == of_class
    for part, faded in ((~own, True), (own, False)):
        places = feature.values[rows[part]], lanes(bells, codes[part])
        layers.append(Points(*places, codes[part], rows[part], radius=radius, faded=faded))
    ends = [*feature.extent, *also]
    if test := problem.held_out:
        shown = sample_rows(test)
        xs, tones = test.features[bells.feature].values[shown], test.target.codes[shown]
        layers.append(Points(xs, lanes(bells, tones), tones, shown + problem.row_count, radius=radius, hollow=True))
        ends += test.features[bells.feature].extent
    return Plane(
        "bells",
        f"The rows along {feature.name}, under a bell curve for each class.",
        Axis.around(feature.name, min(ends), max(ends), 0.2),
        Axis("Density", 0, top_of(bells)),
        [*layers, *over],
        legend=Legend(problem.target.labels),
        caption=f"A sample of {len(rows):,} rows is drawn." * (len(rows) < problem.row_count),
    )


def plane(
    moment: Moment[NaiveBayesSettings], point: Vector | None, under: Sequence[Layer] = (), winner: int | None = None
) -> Plane:
    """With a `point`, regions too: the features out of sight keep its values, and are skipped where it has none."""
    problem, view, model = moment.problem, View(moment), classifier(moment.problem, moment.steps)
    layers: list[Layer] = []
    caption = view.caption()
    if point is not None:

        def scores(xs: Vector, ys: Vector) -> Matrix:
            matrix = np.tile(point, (len(xs), 1))
            matrix[:, view.inputs] = np.column_stack([xs, ys])[:, : len(view.inputs)]
            logs = model.log_scores(matrix)
            leads: Matrix = np.maximum(logs - logs.max(axis=0), -1e12)  # a contour needs finite numbers
            return leads

        layers.append(CurvedRegions(scores))
        if view.hides_inputs:
            hidden = "keep the new row’s other values" if moment.query else "use only the features on the axes"
            caption = f"The regions {hidden}. {caption}".strip()
    layers += [*under, view.points(problem.target.codes), *view.query_point(winner)]
    description = view.description("coloured by class" if point is None else "with the region where each class wins")
    return Plane("plane", description, *view.axes(), layers, legend=Legend(problem.target.labels), caption=caption)
