"""Each step of PCA in words and working."""

from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.pca import working
from app.algorithms.pca.analysis import Pca, analysis_of
from app.algorithms.pca.directions import largest_loading, ties_with_next
from app.algorithms.pca.model import Reduced, Scores
from app.algorithms.pca.settings import PcaSettings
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
    Turn,
    centred_column,
)
from app.algorithms.pca.working import input_name
from app.algorithms.shared.narration import cautions, row_count_text, shared_story
from app.arrays import TOLERANCE, Vector
from app.modelling.steps import Ask
from app.scene.arithmetic import Sigma, Symbol, Words, long_total, term
from app.scene.marks import row_key
from app.scene.numbers import coordinates, number, percent
from app.scene.story import Fact, Formula, Line, Story
from app.words import counted, listed

Now = Moment[PcaSettings]
CENTRE, COVARIANCE, DIRECTION, PROJECT, REBUILD = range(5)
AIM = "PCA looks for the few directions in which the rows differ most, so that fewer numbers can describe each one."
_COVARIANCE = Formula(
    "covariance", Sigma(Symbol("a") * Symbol("b")) / (Symbol("n") - 1), "a and b are a row’s centred values"
)
_SCORE = Formula("score", Sigma(Words("centred value") * Words("loading")))
_REBUILT = Formula("rebuilt", Words("mean") + Sigma(Words("score") * Words("loading")))


def explain(moment: Now) -> Story:
    problem = moment.problem
    match moment.lineage:
        case [*_, Centre() | Mean() as step]:
            return _means(problem, step)
        case [*_, CentreRow() as step]:
            return _centre_row(moment, step)
        case [Covariance() as step]:
            return _covariance(problem, step)
        case [_, Entry() as step]:
            return _entry(problem, step)
        case [_, Entry() as entry, Product() as step]:
            return _product(problem, entry, step)
        case [Direction() as step]:
            return _direction(problem, step)
        case [Direction() as best, Turn() as step]:
            return _turn(problem, best, step)
        case [Direction() as best, Check() as step]:
            return _check(problem, best, step)
        case [Project() as step]:
            return _project(problem, step)
        case [*_, ProjectRow() as step]:
            return _project_row(moment, step)
        case [Rebuild() as step]:
            return _rebuild(problem, step)
        case [*_, RebuildRow() | AddComponent() as step]:
            return _rebuild_row(moment, step)
        case [Reduced() as step]:
            return _done(problem, step)
        case [Scores() as step]:
            return _answer(moment, step)
        case [Ask()] if problem.picture_side:
            why = "Draw on the grid. The components stay as they are, so they rebuild best what is like the table."
            return Story(("Predict", "The picture"), "How well do the components hold this picture?", why)
        case [Ask()]:
            return replace(shared_story(moment, AIM), headline="What are the new row’s scores?")
    return shared_story(moment, AIM)


def point_of(moment: Now, row: int | None) -> Vector:
    if row is not None:
        return np.asarray(moment.problem.matrix[row])
    assert moment.query
    return moment.query.point


def _who(problem: Pca, row: int | None, chapter: str) -> tuple[tuple[str, str], str]:
    """Where a step about one row is, and that row's name."""
    if row is None:
        return ("Predict", chapter), "The new picture" if problem.picture_side else "The new row"
    return (chapter, row_count_text(problem, row)), problem.row_name(row)


def _constant_columns(problem: Pca) -> str:
    flat = np.flatnonzero(analysis_of(problem).covariance.diagonal() == 0).tolist()
    if not flat:
        return ""
    names, verb = listed((input_name(problem, index) for index in flat), most=3), "is" if len(flat) == 1 else "are"
    return f" {names} {verb} the same in every row, and can play no part in a direction that has any variance."


def _means(problem: Pca, step: Centre | Mean) -> Story:
    if isinstance(step, Mean):
        name = input_name(problem, step.input)
        why = "Add up the column, and divide by the number of rows." + " Standardising has already centred it." * (
            problem.scaled and problem.inputs[step.input].category is None
        )
        line = replace(working.mean_line(problem, step.input), chosen=True)
        return Story(("Centre", name), f"The mean of {name} is {number(step.mean)}", why, CENTRE, working=(line,))
    headline = (
        "The mean picture is taken from every picture"
        if problem.picture_side
        else f"The rows centre on {coordinates(step.means)}"
    )
    why = (
        "Standardising has already taken off the means, so" if problem.scaled else "Each column’s mean is taken off, so"
    )
    lines = tuple(
        working.mean_line(problem, index) for index in working.telling(analysis_of(problem).covariance.diagonal(), 2)
    )
    return Story(
        ("Centre",),
        headline,
        f"{why} only the differences between rows are left.{_constant_columns(problem)}",
        CENTRE,
        working=lines,
    )


def _centre_row(moment: Now, step: CentreRow) -> Story:
    where, name = _who(moment.problem, step.row, "Centre")
    headline = (
        f"{name} loses the mean picture"
        if moment.problem.picture_side
        else f"{name} is {coordinates(step.centred)} from the mean"
    )
    lines = working.centring_lines(moment.problem, point_of(moment, step.row), step.centred)
    return Story(
        where,
        headline,
        "Each value has its column’s mean taken off: above 0 is more than usual.",
        CENTRE,
        working=lines,
    )


def strongest_pair(step: Covariance) -> tuple[int, int]:
    """The two inputs with the largest covariance; or, if none has any, the input that varies most, twice."""
    apart = np.abs(np.tril(step.covariance, -1))
    return divmod(int(apart.argmax()), len(apart)) if apart.any() else (int(step.variances.argmax()),) * 2


def _pair_text(problem: Pca, first: int, second: int) -> str:
    value = analysis_of(problem).covariance[first, second]
    if first == second:
        return f"{input_name(problem, first)} has a variance of {number(value)}"
    way = "rise together" if value > 0 else "go opposite ways" if value else "have no trend in common"
    return f"{input_name(problem, second)} and {input_name(problem, first)} {way}"


def _covariance(problem: Pca, step: Covariance) -> Story:
    first, second = strongest_pair(step)
    diagonal = step.variances
    return Story(
        ("Covariance",),
        _pair_text(problem, first, second),
        "The matrix C says how each pair of columns varies together. Its diagonal adds up to all the variance.",
        COVARIANCE,
        formula=_COVARIANCE,
        working=(
            working.entry_line(problem, second, first, "Covariance"),
            Line("Diagonal", long_total(diagonal, lambda i: diagonal[i]), float(diagonal.sum())),
        ),
    )


def _entry(problem: Pca, step: Entry) -> Story:
    why = "A row counts for the pair if both its values lie on the same side of their means, and otherwise against."
    if step.first == step.second:
        why = "A column’s covariance with itself is its variance: how widely it spreads."
        why = why if step.value else "It is the same in every row, so it has no spread at all."
    line = working.entry_line(
        problem, step.second, step.first, "Variance" if step.first == step.second else "Covariance"
    )
    where = ("Covariance", f"Row {step.first + 1}, column {step.second + 1} of C")
    return Story(
        where, _pair_text(problem, step.first, step.second), why, COVARIANCE, formula=_COVARIANCE, working=(line,)
    )


def _product(problem: Pca, entry: Entry, step: Product) -> Story:
    a, b = (centred_column(problem, index) for index in (entry.second, entry.first))
    name, so_far = problem.row_name(step.row), (a * b)[: step.row + 1]
    return Story(
        ("Covariance", row_count_text(problem, step.row)),
        f"{name} adds {number(step.product)}",
        f"That is its {input_name(problem, entry.second)} times its {input_name(problem, entry.first)}, both centred.",
        COVARIANCE,
        working=(
            Line(name, term(a[step.row]) * b[step.row], step.product, key=row_key(step.row), chosen=True),
            Line("Total so far", long_total(so_far, lambda i: so_far[i], 5), step.total),
        ),
    )


def _direction(problem: Pca, step: Direction) -> Story:
    analysis, index = analysis_of(problem), step.component
    top = largest_loading(step.direction)
    why = "No direction spreads the rows more widely than this one."
    if index:
        earlier = "component 1" if index == 1 else "the earlier ones"
        why = f"Of the directions at right angles to {earlier}, it spreads the rows most."
    if not step.variance:
        rank = int(np.count_nonzero(analysis.variances))
        why = f"The rows lie flat in {counted(rank, 'direction')}, so nothing is left.{_constant_columns(problem)}"
    elif ties_with_next(analysis.variances)[max(index - 1, 0) : index + 1].any():
        why = "It ties with another, so any mixture of them would do as well. The one nearest a column’s axis is taken."
    headline = f"Component {index + 1} holds {percent(step.share)} of the variance"
    return Story(
        (f"Component {index + 1}",),
        headline + ", and is left out" * (index >= analysis.kept),
        why,
        DIRECTION,
        (
            Fact("Loadings, v", coordinates(step.direction)),
            Fact("Sign", f"−v would do too; the largest loading, for {input_name(problem, top)}, is made positive"),
            Fact("Variance, λ", number(step.variance)),
        ),
        working=(working.share_line(analysis, index, index + 1, "Share"),),
    )


def _turn(problem: Pca, best: Direction, step: Turn) -> Story:
    verdict = (
        "No line does better"
        if step.variance >= best.variance * (1 - TOLERANCE)
        else f"The best line reaches {number(best.variance)}"
    )
    return Story(
        (f"Component {step.component + 1}", "Turning a line"),
        f"At {number(step.degrees)}° the variance is {number(step.variance)}",
        f"Drop each row onto the line, and see how widely they spread along it. {verdict}.",
        DIRECTION,
        (Fact("Direction", coordinates(step.direction)),),
        working=working.turn_lines(problem, step),
    )


def _check(problem: Pca, best: Direction, step: Check) -> Story:
    return Story(
        (f"Component {step.component + 1}", f"Check {step.input + 1} of {len(best.direction)}"),
        f"For {input_name(problem, step.input)}, C × v equals λ × v",
        "The best direction is an eigenvector: the covariance matrix only stretches it, by the variance along it.",
        DIRECTION,
        (Fact("v", coordinates(best.direction)), Fact("λ", number(best.variance))),
        working=working.check_lines(analysis_of(problem), step),
    )


def _project(problem: Pca, step: Project) -> Story:
    analysis = analysis_of(problem)
    scores = analysis.scores(problem.matrix[0])
    return Story(
        ("Project",),
        f"Each row is reduced to {counted(analysis.kept, 'score')}",
        "A score says how far from the mean a row lies along one component.",
        PROJECT,
        formula=replace(_SCORE, legend=f"For {problem.row_name(0)}:"),
        working=working.score_lines(analysis, problem.matrix[0], scores)[:2],
    )


def _scores_text(scores: Vector) -> str:
    if len(scores) > 3:
        return f"becomes {len(scores)} scores"
    return f"scores {number(scores[0]) if len(scores) == 1 else coordinates(scores)}"


def _project_row(moment: Now, step: ProjectRow) -> Story:
    where, name = _who(moment.problem, step.row, "Project")
    lines = working.score_lines(analysis_of(moment.problem), point_of(moment, step.row), step.scores)
    why = "Multiply each centred value by the component’s loading for its column, and add up."
    return Story(where, f"{name} {_scores_text(step.scores)}", why, PROJECT, formula=_SCORE, working=lines)


def _rebuild(problem: Pca, step: Rebuild) -> Story:
    analysis = analysis_of(problem)
    lost = analysis.variances[analysis.kept :] if step.total_error else np.zeros(1)
    summed = term(problem.row_count - 1) * long_total(lost, lambda i: lost[i])
    return Story(
        ("Rebuild",),
        f"Rebuilding loses {percent(1 - analysis.share_of_first(analysis.kept))} of the variance"
        if step.total_error
        else "The scores rebuild every row exactly",
        "From the mean, go along each component as far as its score says. What lay in other directions is lost.",
        REBUILD,
        formula=Formula("squared error", (Symbol("n") - 1) * Words("variance left out")),
        working=(Line("All rows", summed, step.total_error, chosen=True),),
    )


def _rebuild_row(moment: Now, step: RebuildRow | AddComponent) -> Story:
    problem, row = moment.problem, step.row if isinstance(step, RebuildRow) else None
    (where, name), used = _who(problem, row, "Rebuild"), counted(len(step.scores), "score")
    headline = f"{name} comes back as {coordinates(step.rebuilt)}"
    if len(step.rebuilt) > 3:
        headline = f"{name} is rebuilt from {used}"
    why = "The squared error adds up how far each rebuilt value is from the true one, squared."
    why += " All are in standardised units." * problem.scaled
    lines = working.rebuilding_lines(problem, point_of(moment, row), step.scores, step.rebuilt, step.error)
    return Story(
        (*where, *[used] * isinstance(step, AddComponent)), headline, why, REBUILD, formula=_REBUILT, working=lines
    )


def _done(problem: Pca, step: Reduced) -> Story:
    analysis, width = analysis_of(problem), len(problem.inputs)
    facts, verb = [], "keeps" if step.components == 1 else "keep"
    if problem.picture_side:
        facts.append(Fact("Each picture", f"takes {counted(step.components, 'number')} in place of {width}"))
    return Story(
        ("Done",),
        f"{step.components} of {counted(width, 'direction')} {verb} {percent(step.share)} of the variance",
        step.stopped.text + _constant_columns(problem),
        facts=tuple(facts),
        working=(working.share_line(analysis, 0, step.components, "Share kept"),),
    )


def _answer(moment: Now, step: Scores) -> Story:
    problem, scores = moment.problem, np.array(step.value)
    name, why = _who(problem, None, "")[1], f"From {counted(len(scores), 'score')} it comes back as "
    why += "the second picture." if problem.picture_side else f"{coordinates(step.rebuilt)}.{cautions(moment)}"
    lines = working.score_lines(analysis_of(problem), point_of(moment, None), scores)
    return Story(("Predict", "Answer"), f"{name} {_scores_text(scores)}", why, working=lines)
