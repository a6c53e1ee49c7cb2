from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator, Field

from app.algorithms.learners import WrapperSettings, learner_setting
from app.modelling.problem import Problem
from app.modelling.settings import Control, as_label

if TYPE_CHECKING:
    Learner = str
else:
    Learner = learner_setting()
Value = Annotated[str | None, BeforeValidator(as_label)]


class AdaptationSettings(WrapperSettings):
    learner: Learner = "decision-tree"
    domain: Annotated[
        str | None,
        Field(title="Domain column", description="The column that says where each row comes from."),
        Control(resets=("source", "second")),
    ] = None
    source: Annotated[
        Value,
        Field(title="Source", description="The domain to train on. By default the first that is most fully labelled."),
        Control(resets=("second",)),
    ] = None
    second: Annotated[
        Value, Field(title="Second domain", description="The domain to align. By default the largest of the others.")
    ] = None


Adaptation = Problem[AdaptationSettings]
