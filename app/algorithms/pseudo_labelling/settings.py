from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from app.algorithms.learners import WrapperSettings, learner_setting
from app.modelling.problem import Problem
from app.modelling.settings import Control, Seed

if TYPE_CHECKING:
    Learner = str
else:
    Learner = learner_setting(lambda algorithm: algorithm.gives_probabilities)


class PseudoLabellingSettings(WrapperSettings):
    learner: Learner = "naive-bayes"
    threshold: Annotated[
        float,
        Field(ge=0, lt=1, title="Threshold", description="A guess is adopted when its probability is above this."),
        Control("front", sweep=(0.5, 0.75, 0.9, 0.99)),
    ] = 0.75
    hide_share: Annotated[
        float | None,
        Field(
            ge=0,
            lt=1,
            title="Share hidden",
            description="The share of each class’s labels that is hidden, and used only for scoring. "
            "By default most of them, or none if some rows already have no label.",
        ),
        Control(follows_columns=True),
    ] = None
    seed: Annotated[Seed, Field(title="Seed", description="Decides which labels are hidden.")] = 0
    max_rounds: Annotated[
        int, Field(ge=1, le=100, title="Most rounds", description="A round is train, guess and adopt.")
    ] = 20


Pseudo = Problem[PseudoLabellingSettings]
