"""k-means in the catalogue."""

from app.algorithms.entry import Algorithm, Example
from app.algorithms.k_means.by_hand import BY_HAND
from app.algorithms.k_means.draw import draw
from app.algorithms.k_means.explain import explain
from app.algorithms.k_means.learn import learn
from app.algorithms.k_means.model import Clustered, KMeansModel, Measure, NearestCluster
from app.algorithms.k_means.overview import favoured_inputs, sheets, timeline
from app.algorithms.k_means.practice import TWO_ITERATIONS
from app.algorithms.k_means.questions import ask
from app.algorithms.k_means.settings import KMeansSettings
from app.algorithms.k_means.starts import check_k
from app.algorithms.k_means.steps import Assign, AssignRow, MoveCentroid, Pick, Repair, Start, Update
from app.modelling.prepare import Needs

K_MEANS = Algorithm(
    name="k-means",
    title="k-means",
    summary="Find groups in unlabelled rows. Watch each row pick its nearest centroid, and each centroid move.",
    recipe=(
        "Choose k starting centroids",
        "Assign each row to its nearest centroid",
        "Move each centroid to the mean of its rows",
        "Repeat until no row changes cluster",
    ),
    conventions=(
        "Iteration 1 is choose, then assign. Each later one is update, then assign.",
        "A row that is equally near two centroids goes to the first.",
        "The squared error adds up each row’s squared straight-line distance to its centroid.",
        "The centroid of an empty cluster moves to the row that is farthest from its own centroid.",
        "The anomalies are simply the rows farthest from their centroid. They may be slips, or just unusual.",
    ),
    examples=(
        Example(
            "Foods: Orange changes sides",
            "foods",
            {"centroids": [[1, 1], [7, 10], [10, 9]]},
            row={"Sweetness": 5, "Crunchiness": 4},
        ),
        Example("Fruit, without its labels", "fruit", {"k": 3}),
        Example("Anomalies: two slips of the pen", "fruit-raw", {"k": 3}),
        Example("People: children and adults", "people", {"k": 2}),
        Example("A k-means++ start", "blobs", {"k": 4, "init": "k-means++"}),
        Example("An empty cluster", "foods", {"centroids": [[2, 3], [5, 8], [15, 13]]}),
        Example(
            "Fruit: which k?", "fruit", {"k": 3}, view={"mode": "compare", "compare": "sweep", "among": "[2,3,4,6,91]"}
        ),
        Example("Penguins, in four dimensions", "penguins", {"k": 3}),
    ),
    thumbnail=(5, 14),
    settings=KMeansSettings,
    states=Start | Pick | Assign | AssignRow | Update | MoveCentroid | Repair | Clustered | Measure | NearestCluster,
    model=KMeansModel,
    needs=lambda settings: Needs(task=None, numbers=True, scale=settings.scale),
    check=check_k,
    does="Finds groups by {features}.",
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(TWO_ITERATIONS,),
    by_hand=BY_HAND,
    favoured_inputs=favoured_inputs,
    in_force=lambda problem: {"k": problem.settings.clusters},
)
