from typing import Annotated, Literal

from pydantic import Field

from app.modelling.settings import Control
from app.modelling.world import WorldSettings


class QLearningSettings(WorldSettings):
    method: Annotated[
        Literal["q-learning", "sarsa"],
        Field(title="Method", description="Q-learning counts on the best next action, SARSA on the one it takes."),
        Control("front", {"q-learning": "Q-learning", "sarsa": "SARSA"}),
    ] = "q-learning"
    epsilon: Annotated[
        float,
        Field(ge=0, le=1, title="Explore ε", description="The chance of a random action in place of the best one."),
        Control("front", sweep=(0, 0.1, 0.3, 0.6)),
    ] = 0.1
    step_size: Annotated[
        float,
        Field(gt=0, le=1, title="Step size α", description="How much of the way a value moves towards its target."),
        Control(sweep=(0.05, 0.2, 0.5, 1)),
    ] = 0.5
