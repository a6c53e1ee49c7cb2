"""A whole run of PCA at a glance: its timeline, and its working as tables."""

from collections.abc import Sequence

from app.algorithms.entry import Steps
from app.algorithms.pca.analysis import Pca, analysis_of
from app.algorithms.pca.steps import Direction
from app.algorithms.shared.sheets import MOST_ROWS
from app.arrays import Matrix
from app.scene.numbers import number, percent
from app.scene.story import Sheet
from app.scene.timeline import Timeline

MOST_COLUMNS = 12


def timeline(problem: Pca, steps: Steps) -> Timeline:
    analysis, found = analysis_of(problem), [step.component + 1 for step in steps if isinstance(step, Direction)]
    left = [float(analysis.variances[min(count, analysis.kept) :].sum()) for count in (0, *found)]
    chapters = [
        "Data",
        "Centre",
        "Covariance",
        *(f"Component {count}" for count in found),
        "Project",
        "Rebuild",
        "Done",
    ]
    return Timeline(chapters, "Variance left out", [None, None, *left, *[left[-1]] * 3])


def favoured_inputs(problem: Pca, steps: Steps) -> list[int]:
    """Those that the first component leans on most."""
    loadings = analysis_of(problem).directions[0]
    return sorted(problem.numeric_inputs, key=lambda index: -round(abs(loadings[index]), 9))[:2]


def sheets(problem: Pca, steps: Steps) -> list[Sheet]:
    analysis, points = analysis_of(problem), problem.matrix[:MOST_ROWS]
    inputs = [column.name for column in problem.inputs]
    rows = [problem.row_name(row) for row in range(len(points))]
    components = [f"Component {index + 1}" for index in range(len(inputs))]
    scores, units = analysis.scores(points), "In standardised units. " * problem.scaled
    some = f"The first {len(points)} of {problem.row_count:,} rows are shown. " * (len(points) < problem.row_count)
    variances = [
        [
            name,
            number(analysis.variances[index]),
            percent(analysis.shares[index]),
            percent(analysis.share_of_first(index + 1)),
        ]
        for index, name in enumerate(components[:MOST_ROWS])
    ]
    kept = frozenset((index, 0) for index in range(min(analysis.kept, MOST_ROWS)))
    return [
        _sheet("The means", ["Mean"], inputs, analysis.means[None], units),
        _sheet("Centred", rows, inputs, points - analysis.means, units + some),
        _sheet(
            "The covariance matrix",
            inputs,
            inputs,
            analysis.covariance,
            f"Divided by n − 1 = {problem.row_count - 1:,}. ",
        ),
        Sheet(
            "Variance explained",
            ("Direction", "Variance", "Share", "So far"),
            variances,
            kept,
            "Those kept are marked.",
        ),
        _sheet("Loadings", components, inputs, analysis.directions, "The largest loading of each is positive. "),
        _sheet("Scores", rows, components[: analysis.kept], scores, some),
        _sheet(
            "Rebuilt, in the data’s units",
            rows,
            inputs,
            problem.centres + problem.spreads * analysis.rebuilt(scores),
            some,
        ),
    ]


def _sheet(title: str, rows: Sequence[str], columns: Sequence[str], values: Matrix, note: str) -> Sheet:
    shown = values[:MOST_ROWS, :MOST_COLUMNS]
    if shown.shape != values.shape:
        note += f"Only the top left of {len(values):,} × {len(columns):,} numbers is set out."
    lines = [[name, *map(number, line)] for name, line in zip(rows, shown.tolist(), strict=False)]
    return Sheet(title, ("Name", *columns[:MOST_COLUMNS]), lines, note=note.strip())
