"""Each step of PCA where the rows are pictures, and so are the mean and the components."""

from dataclasses import replace

import numpy as np

from app.algorithms.pca import charts
from app.algorithms.pca.analysis import Pca, analysis_of
from app.algorithms.pca.charts import Now
from app.algorithms.pca.explain import point_of, strongest_pair
from app.algorithms.pca.model import Reduced, Scores
from app.algorithms.pca.steps import (
    AddComponent,
    Centre,
    CentreRow,
    Check,
    Covariance,
    Direction,
    Entry,
    Mean,
    Product,
    Project,
    ProjectRow,
    Rebuild,
    RebuildRow,
)
from app.algorithms.shared.pictures import pad, picture, square
from app.arrays import Vector
from app.modelling.steps import Ask
from app.scene.figures.pixels import SIGN_KEY, Frame, Pixels, Wall
from app.scene.layout import Layout, above, beside
from app.scene.numbers import brief
from app.words import counted

SAMPLES, MOST_COMPONENTS, STAGES = 5, 12, 6


def draw_pictures(moment: Now) -> Layout:
    problem, analysis = moment.problem, analysis_of(moment.problem)
    match moment.lineage:
        case [Centre()]:
            return _centring(problem, 0, problem.matrix[0])
        case [_, Mean(input=pixel)]:
            mean = replace(picture(problem, analysis.means, "The mean picture", True), frame=_frame(problem, pixel))
            return Wall("mean", "The mean picture.", [mean])
        case [*_, CentreRow(row=row)]:
            return _centring(problem, row, point_of(moment, row))
        case [Covariance() as step]:
            return _covariances(problem, *strongest_pair(step))
        case [_, Entry() as entry]:
            return _covariances(problem, entry.first, entry.second)
        case [_, Entry() as entry, Product(row=row)]:
            centred = _signed(problem.matrix[row] - analysis.means, f"{problem.row_name(row)}, centred")
            pair = [replace(centred, frame=_frame(problem, pixel)) for pixel in (entry.second, entry.first)]
            return Wall("product", "The two pixels that are multiplied.", pair, signs="×", note=SIGN_KEY)
        case [Direction(component=index)]:
            return above((_comparison(problem, index + 1), 1.3), (_components(problem, index + 1, index), 1))
        case [Direction(direction=direction, variance=variance), Check(input=pixel)]:
            sides = (analysis.covariance @ direction, "C × v"), (variance * direction, "λ × v")
            pair = [replace(_signed(*side), frame=_frame(problem, pixel)) for side in sides]
            return Wall("check", "Both sides of the check, as pictures.", pair, signs="=", note=SIGN_KEY)
        case [Project()] | [Reduced()]:
            return charts.score_plot(moment) if isinstance(moment.step, Project) else _summary(problem)
        case [*_, ProjectRow(row=row, scores=scores)]:
            shown = picture(problem, point_of(moment, row), _name(problem, row), numbered=True)
            return above(
                (Wall("original", "The picture.", [shown]), 1.2), (_components(problem, len(scores), scores=scores), 1)
            )
        case [Rebuild()]:
            return _comparison(problem, analysis.kept, errors=True)
        case [*_, RebuildRow() as step]:
            return _stages(problem, step)
        case [RebuildRow() as whole, AddComponent() as step]:
            return _adding(problem, whole, step)
        case [Ask()]:
            return pad(problem, point_of(moment, None))
        case [Scores()]:
            point = point_of(moment, None)
            rebuilt = _rebuilt(problem, analysis.scores(point), numbered=True)
            return beside(
                (pad(problem, point), 1),
                (
                    Wall(
                        "rebuilt",
                        "The picture, rebuilt.",
                        [replace(rebuilt, caption="")],
                        f"Rebuilt from {rebuilt.caption}",
                    ),
                    1,
                ),
            )
    firsts = [picture(problem, problem.matrix[row], problem.row_name(row)) for row in range(min(problem.row_count, 12))]
    return Wall("pictures", "The first few pictures.", firsts)


def before_centring_picture(problem: Pca, row: int | None, point: Vector, pixel: int) -> Wall:
    terms = picture(problem, point, _name(problem, row), True), picture(problem, analysis_of(problem).means, "The mean")
    framed = [replace(each, frame=_frame(problem, pixel)) for each in terms]
    return Wall("centring", "A picture, and the mean picture.", framed, signs="−")


def before_entry_picture(problem: Pca, entry: Entry) -> Wall:
    means, pixels = analysis_of(problem).means, dict.fromkeys((entry.second, entry.first))
    pair = [replace(picture(problem, means, problem.inputs[i].name), frame=_frame(problem, i)) for i in pixels]
    return Wall("pixels", "Where the pixels lie.", pair, note="Framed on the mean picture.")


def before_scoring_picture(problem: Pca, row: int | None, point: Vector) -> Wall:
    analysis = analysis_of(problem)
    terms = [
        _signed(point - analysis.means, f"{_name(problem, row)}, centred", False),
        _signed(analysis.directions[0], "Component 1", False),
    ]
    return Wall("scoring", "A centred picture, and the first component’s loadings.", terms, signs="×", note=SIGN_KEY)


def _name(problem: Pca, row: int | None) -> str:
    return "New picture" if row is None else problem.row_name(row)


def _frame(problem: Pca, pixel: int) -> Frame:
    return Frame(*divmod(pixel, problem.picture_side or 1))


def _signed(values: Vector, caption: str = "", numbered: bool = True) -> Pixels:
    return Pixels(square(values), float(np.abs(values).max()), caption, signed=True, numbered=numbered)


def _rebuilt(problem: Pca, scores: Vector, numbered: bool = False) -> Pixels:
    caption = counted(len(scores), "score") if len(scores) else "The mean"
    return picture(problem, analysis_of(problem).rebuilt(scores), caption, numbered)


def _centring(problem: Pca, row: int | None, point: Vector) -> Wall:
    means = analysis_of(problem).means
    terms = [
        picture(problem, point, _name(problem, row)),
        picture(problem, means, "The mean"),
        _signed(point - means, "Centred", False),
    ]
    return Wall("centring", "A picture, less the mean picture.", terms, signs="−=", note=SIGN_KEY)


def _covariances(problem: Pca, first: int, second: int) -> Wall:
    covariance = analysis_of(problem).covariance
    pair = [
        replace(_signed(covariance.diagonal(), "Each pixel’s variance"), frame=_frame(problem, first)),
        replace(
            _signed(covariance[first], f"Covariances with {problem.inputs[first].name}"), frame=_frame(problem, second)
        ),
    ]
    note = f"The diagonal of C and one of its {len(covariance)} rows, each laid out as a picture. {SIGN_KEY}"
    return Wall("covariances", "Parts of the covariance matrix, as pictures.", pair, columns=2, note=note)


def _components(problem: Pca, count: int, lit: int | None = None, scores: Vector | None = None) -> Wall:
    """The first few, or the few up to the lit one."""
    first = 0 if lit is None else lit // MOST_COMPONENTS * MOST_COMPONENTS
    directions, shown = analysis_of(problem).directions, range(first, min(count, first + MOST_COMPONENTS))
    pictures = [
        replace(_signed(directions[i], str(i + 1) if scores is None else brief(scores[i]), False), lit=i == lit)
        for i in shown
    ]
    if lit is not None:  # room is kept for those still to be found, so that these hold still
        blank = Pixels(square(np.full(len(directions), np.nan)), 1)
        pictures += [blank] * (min(analysis_of(problem).kept, first + MOST_COMPONENTS) - count)
    title = "The components" if scores is None else "Its score on each component"
    title += f" ({first + 1} to {shown[-1] + 1})" * (len(shown) < count)
    return Wall("components", "Each component’s loadings, as a picture.", pictures, title)


def _comparison(problem: Pca, count: int, errors: bool = False) -> Wall:
    """A few pictures, over what their first scores make of them."""
    analysis, points = analysis_of(problem), problem.matrix[:SAMPLES]
    rebuilt = analysis.rebuilt(analysis.scores(points, analysis.directions[:count]))
    pictures = [picture(problem, point) for point in (*points, *rebuilt)]
    if errors:
        lost = (points - rebuilt) * problem.spreads
        pictures += [replace(_signed(each, numbered=False), full=pictures[0].full) for each in lost]
    title = f"Originals; rebuilt from {counted(count, 'score')}" + "; what is lost" * errors
    return Wall("comparison", f"{title}.", pictures, title, columns=len(points))


def _summary(problem: Pca) -> Layout:
    kept = analysis_of(problem).kept
    return above(
        (_comparison(problem, kept), 1.2),
        (beside((_components(problem, kept), 1.4), (charts.share_bars(problem, kept), 1)), 1),
    )


def _stages(problem: Pca, step: RebuildRow) -> Wall:
    counts = sorted({0, *np.geomspace(1, len(step.scores), STAGES).round().astype(int).tolist()})
    stages = [_rebuilt(problem, step.scores[:count]) for count in counts]
    original = replace(picture(problem, step.point, _name(problem, step.row)), lit=True)
    return Wall("stages", "One picture, rebuilt from more and more of its scores.", [*stages, original])


def _adding(problem: Pca, whole: RebuildRow, step: AddComponent) -> Layout:
    index = len(step.scores) - 1
    added = step.scores[index] * analysis_of(problem).directions[index]
    terms = [
        _rebuilt(problem, step.scores[:index]),
        _signed(added, f"{brief(step.scores[index])} × component {index + 1}", numbered=False),
        _rebuilt(problem, step.scores),
    ]
    original = picture(problem, whole.point, "The aim")
    return above(
        (Wall("adding", "One more component is added.", terms, signs="+="), 1),
        (Wall("aim", "The picture.", [original]), 1),
    )
