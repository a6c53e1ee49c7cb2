"""Policy gradient in the catalogue."""

from app.algorithms.entry import Algorithm, Example
from app.algorithms.policy_gradient.draw import draw
from app.algorithms.policy_gradient.explain import RECIPE, explain, sheets
from app.algorithms.policy_gradient.learn import learn
from app.algorithms.policy_gradient.questions import ask
from app.algorithms.policy_gradient.settings import PolicyGradientSettings
from app.algorithms.policy_gradient.steps import BASELINE_RATE, Baselines, ChanceMove, Returns, Update
from app.algorithms.worlds.overview import opening_detail, timeline, world_on_paper
from app.algorithms.worlds.stories import CONVENTIONS
from app.modelling.episodes import Episode, Episodes
from app.modelling.floor_plan import misfit
from app.modelling.policy import Arrival, Follow, PolicyModel, Trained
from app.modelling.world import NEEDS, world_of

POLICY_GRADIENT = Algorithm(
    name="policy-gradient",
    title="Policy gradient",
    summary="A robot moves by chance, then makes the moves that paid off likelier. Watch its odds become a route.",
    recipe=RECIPE,
    conventions=(
        "A push is learning rate ÷ the episode’s moves × (return − baseline), discounted for each earlier move.",
        "Preferences start at 0. Every update of an episode uses the chances that it was played with.",
        f"A baseline starts at 0, and each episode moves it {BASELINE_RATE} of the way to the cell’s mean return.",
        *CONVENTIONS,
    ),
    examples=(
        Example(
            "A tiny world, move by move",
            "tiny-world",
            {"episodes": 20, "goal_bonus": 11, "pit_reward": -10, "learning_rate": 0.5},
            row={"Row": 2, "Column": 1},
        ),
        Example("A maze to rebuild", "maze", row={"Row": 4, "Column": 1}),
        Example("A slippery maze", "maze", {"slip": 0.2}),
    ),
    thumbnail=(21, 2),
    settings=PolicyGradientSettings,
    states=Episode | Episodes | ChanceMove | Returns | Update | Baselines | Trained | Follow | Arrival,
    model=PolicyModel,
    needs=lambda settings: NEEDS,
    misfit=misfit,
    check=world_of,
    does="Learns a way through this world, from whole episodes.",
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    on_paper=world_on_paper,
    ask=ask,
    opening_detail=opening_detail,
    plots_inputs=lambda problem: False,
)
