"""Principal component analysis: centre, take the covariance, find its directions, project, and rebuild."""

from collections.abc import Iterator

from app.algorithms.pca.analysis import Pca, analysis_of
from app.algorithms.pca.model import Reduced
from app.algorithms.pca.steps import Centre, Covariance, Direction, Project, Rebuild
from app.errors import Refusal, TooLarge
from app.trace.step import Step, Stopped
from app.words import counted

MOST_INPUTS = 400
ALL_SHOWN = 4  # with so few inputs, even the directions that are not kept get a step


def learn(problem: Pca) -> Iterator[Step]:
    check(problem)
    analysis, width = analysis_of(problem), len(problem.inputs)
    variances, kept = analysis.variances, analysis.kept
    yield Centre(analysis.means)
    yield Covariance(analysis.covariance.diagonal(), analysis.covariance)
    for component in range(width if width <= ALL_SHOWN else kept):
        share = float(analysis.shares[component])
        yield Direction(component, analysis.directions[component], float(variances[component]), share)
    # The directions are at right angles, so these totals follow from the variances. The details add them up by row.
    yield Project(float(variances[:kept].sum()) * (problem.row_count - 1))
    yield Rebuild(float(variances[kept:].sum()) * (problem.row_count - 1))
    why = f"No other {counted(kept, 'direction').removeprefix('1 ')} would keep more of the variance."
    yield Reduced(Stopped("finished", why), kept, analysis.share_of_first(kept))


def check(problem: Pca) -> None:
    width = len(problem.inputs)
    if problem.row_count < 2:
        raise Refusal("One row has no spread, so PCA needs at least two. Add some rows.", "dataset")
    if all(feature.extent[0] == feature.extent[1] for feature in problem.features):
        raise Refusal(
            "Every row is the same in these columns, so there is no direction to find. Choose others.", "features"
        )
    if width > MOST_INPUTS:
        raise TooLarge(f"PCA takes at most {MOST_INPUTS} columns, and these make {width:,}. Choose fewer.", "features")
    if (problem.settings.components or 0) > width:
        raise Refusal(
            f"With {counted(width, 'column')} there can be at most {counted(width, 'component')}.", "components"
        )
