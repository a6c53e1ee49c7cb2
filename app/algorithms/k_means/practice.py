"""Practice with k-means: assign six rows, move both centroids, and place a new row."""

from collections.abc import Sequence

from numpy.random import RandomState

from app.algorithms.entry import Draft, Exercise, Part, Posed, Solved
from app.algorithms.k_means.explain import explain
from app.algorithms.k_means.model import NearestCluster
from app.algorithms.k_means.questions import Now, ask, ask_any_change, ask_mean
from app.algorithms.k_means.steps import Assign, AssignRow, MoveCentroid, Update, cluster_name
from app.scene.arithmetic import Root, Square, Withheld, term, total
from app.scene.numbers import coordinates
from app.scene.question import Question
from app.scene.story import Story
from app.tables.table import Cell

NAMES = "Ana", "Ben", "Cem", "Dee", "Eli", "Fay"
FEATURES = ["Coffees", "Cakes"]
ASSIGN, UPDATE, ASSIGN_AGAIN = 3, 4, 5


def _draft(random: RandomState) -> Draft:
    *places, first, second, new = [[cell // 9 + 1, cell % 9 + 1] for cell in random.permutation(81)[:9].tolist()]
    rows: list[list[Cell]] = [[name, *place] for name, place in zip(NAMES, places, strict=True)]
    settings = {"centroids": [first, second], "max_iterations": 2, "scale": "none", "anomalies": 0}
    return Draft(["Customer", *FEATURES], rows, settings, FEATURES, row=dict(zip(FEATURES, new, strict=True)))


def _pose(solved: Solved) -> Posed | None:
    first, answer = solved.at((ASSIGN,)).step, solved.predicted[-1]
    if not isinstance(first, Assign) or first.sizes.min() < 2:
        return None
    rows, again = ([solved.at((top, row + 1)) for row in range(len(NAMES))] for top in (ASSIGN, ASSIGN_AGAIN))
    steps = (each.step for each in (*rows, *again, answer))
    if any(step.tied for step in steps if isinstance(step, AssignRow | NearestCluster)):
        return None
    means = [solved.at((UPDATE, cluster)) for cluster in (1, 2)]
    asked_rows = (moment for moment in rows if ask(moment, explain(moment)))
    start = " and B at ".join(map(coordinates, solved.draft.settings["centroids"]))
    new = coordinates(answer.query.point) if answer.query else ""
    return Posed(
        f"A café groups its customers by what they buy in a month, with k-means and straight-line distance. "
        f"Centroid A starts at {start}. Iteration 1 assigns each row to a centroid. Iteration 2 moves the centroids "
        f"and assigns the rows again. There the run stops, and a new row arrives at {new}.",
        [*asked_rows, *means, solved.at((ASSIGN_AGAIN,)), answer],
    )


def _ask(moment: Now, story: Story) -> Question | None:
    """Ask the same questions about iteration 2 whether or not anything moves."""
    match moment.lineage:
        case [Update() as update, MoveCentroid() as step]:
            return ask_mean(moment, story, update, step)
        case [Assign() as assign]:
            return ask_any_change(moment, assign)
    return ask(moment, story)


def _scaffold(parts: Sequence[Part]) -> None:
    """A mean is set out in words, since its terms would disclose which rows each centroid got."""
    nearest, distance, *means, _, new_row = parts
    for index in range(len(means)):
        nearest.copy_line(index)
    assert distance.question.blanks[0].expression
    distance.add_line("Distance", distance.question.blanks[0].expression)
    centroids = {
        name: [
            part.add_line(line.label, Withheld(f"mean over the rows of {name}", value=line.value))
            for line in part.story.working[: len(FEATURES)]
        ]
        for name, part in zip(map(cluster_name, range(len(means))), means, strict=True)
    }
    assert new_row.moment.query
    for name, centroid in centroids.items():
        gaps = (term(x) - coordinate for x, coordinate in zip(new_row.moment.query.point, centroid, strict=True))
        new_row.add_line(f"to {name}", Root(total(map(Square, gaps))))


TWO_ITERATIONS = Exercise("k-means", "Two iterations of k-means", _draft, _pose, _scaffold, _ask)
