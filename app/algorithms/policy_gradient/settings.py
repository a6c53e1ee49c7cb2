from typing import Annotated, Literal

from pydantic import Field

from app.modelling.settings import Control
from app.modelling.world import WorldSettings


class PolicyGradientSettings(WorldSettings):
    learning_rate: Annotated[
        float,
        Field(
            gt=0,
            le=10,
            title="Learning rate α",
            description="How far an episode moves the preferences. It is shared out among the episode’s moves.",
        ),
        Control("front", sweep=(0.03, 0.1, 0.3, 1, 3)),
    ] = 0.1
    baseline: Annotated[
        Literal["usual", "none"],
        Field(title="Baseline", description="What a move’s return is compared with, to call it good or bad."),
        Control("convention", {"usual": "The cell’s usual return", "none": "None: plain REINFORCE"}),
    ] = "usual"
