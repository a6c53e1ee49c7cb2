"""Q-learning in the catalogue."""

from app.algorithms.entry import Algorithm, Example
from app.algorithms.q_learning.explain import explain, recipe, sheets
from app.algorithms.q_learning.learn import learn
from app.algorithms.q_learning.practice import Q_UPDATE
from app.algorithms.q_learning.questions import ask
from app.algorithms.q_learning.settings import QLearningSettings
from app.algorithms.q_learning.steps import ValueMove
from app.algorithms.worlds.overview import opening_detail, timeline, world_on_paper
from app.algorithms.worlds.plots import world_figures
from app.algorithms.worlds.stories import CONVENTIONS
from app.modelling.episodes import Episode, Episodes
from app.modelling.floor_plan import misfit
from app.modelling.policy import Arrival, Follow, PolicyModel, Trained
from app.modelling.world import NEEDS, world_of

Q_LEARNING = Algorithm(
    name="q-learning",
    title="Q-learning",
    summary="A robot finds its way by trial and error. Watch a reward spread back, cell by cell, into values.",
    recipe=recipe,
    conventions=(
        "Every value starts at 0. Exploring picks any of the four actions, and in training ties are broken at random.",
        *CONVENTIONS,
    ),
    examples=(
        Example(
            "A tiny world, move by move",
            "tiny-world",
            {"episodes": 10, "goal_bonus": 11, "pit_reward": -10, "discount": 0.9, "epsilon": 0.2, "seed": 2},
            row={"Row": 2, "Column": 1},
        ),
        Example("A maze to rebuild", "maze", row={"Row": 4, "Column": 1}),
        Example("The cliff: Q-learning walks the edge", "cliff", row={"Row": 4, "Column": 1}),
        Example("The cliff: SARSA keeps away", "cliff", {"method": "sarsa"}),
        Example("Values or a policy?", "maze", view={"mode": "compare", "versus.algorithm": "policy-gradient"}),
    ),
    thumbnail=(8, 2),
    settings=QLearningSettings,
    states=Episode | Episodes | ValueMove | Trained | Follow | Arrival,
    model=PolicyModel,
    needs=lambda settings: NEEDS,
    misfit=misfit,
    check=world_of,
    does="Learns a way through this world, from the value of each move.",
    learn=learn,
    explain=explain,
    draw=world_figures,
    timeline=timeline,
    sheets=sheets,
    on_paper=world_on_paper,
    ask=ask,
    exercises=(Q_UPDATE,),
    opening_detail=opening_detail,
    plots_inputs=lambda problem: False,
)
