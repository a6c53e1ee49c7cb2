"""k-nearest neighbours in the catalogue."""

from app.algorithms.entry import Algorithm, Effort, Example
from app.algorithms.k_nearest_neighbours.draw import draw
from app.algorithms.k_nearest_neighbours.explain import explain
from app.algorithms.k_nearest_neighbours.learn import learn
from app.algorithms.k_nearest_neighbours.model import MeasureAll, MeasureRow, NeighboursModel, Rank, Ready, Verdict
from app.algorithms.k_nearest_neighbours.overview import sheets, timeline
from app.algorithms.k_nearest_neighbours.practice import NEW_FILM
from app.algorithms.k_nearest_neighbours.questions import ask
from app.algorithms.k_nearest_neighbours.settings import NeighboursSettings, chosen_k
from app.algorithms.k_nearest_neighbours.steps import LeaveOut, Remember, TryK
from app.modelling.prepare import Needs

K_NEAREST_NEIGHBOURS = Algorithm(
    name="k-nearest-neighbours",
    title="k-nearest neighbours",
    summary="A new row is judged by the rows most like it. Follow every distance, the ranking and the vote.",
    recipe=(
        "Remember every row",
        "Measure the distance from a new row to each",
        "Keep the k nearest",
        "Let them vote, or take their mean",
    ),
    conventions=(
        "Exactly k rows have a say, and each counts the same. A tie in distance goes to the first row.",
        "A tie in the vote goes to the first class.",
        "Each k is scored by leaving out one row at a time, since a row would always be its own nearest neighbour.",
    ),
    examples=(
        Example("Foods: what is a tomato?", "foods", row={"Sweetness": 5, "Crunchiness": 4}),
        Example("Houses: the mean of the nearest", "houses", row={"Size": 140}),
        Example("Fruit: a larger k smooths the regions", "fruit", {"k": 15}),
        Example("Penguins: scaled and one-hot", "penguins", {"k": 5}),
    ),
    thumbnail=(5,),
    settings=NeighboursSettings,
    states=Remember | TryK | LeaveOut | Ready | MeasureAll | MeasureRow | Rank | Verdict,
    model=NeighboursModel,
    needs=lambda settings: Needs(settings.task, numbers=True, scale=settings.scale),
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(NEW_FILM,),
    size=lambda problem, steps: (problem.row_count, "stored row"),
    effort=lambda problem: Effort(1e4 * problem.row_count, problem.row_count * (len(problem.inputs) / 4 + 4)),
    gives_probabilities=True,
    in_force=lambda problem: {"k": chosen_k(problem)},
)
