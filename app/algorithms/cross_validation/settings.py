from typing import Annotated, Any

from pydantic import Field

from app.algorithms.learners import LEARNER, WrapperSettings, learner_setting
from app.algorithms.sweeps import MOST_VALUES, Value
from app.modelling.problem import Problem
from app.modelling.settings import Control, Seed
from app.words import quoted


class CrossValidationSettings(WrapperSettings):
    learner: learner_setting() = "decision-tree"  # type: ignore[valid-type]
    folds: Annotated[
        int | None,
        Field(
            ge=2, le=100, title="Folds", description="How many parts the rows are dealt into: 5, or one for each row."
        ),
        Control("front", sweep=(2, 3, 5, 10)),
    ] = None
    sweep: Annotated[
        str | None,
        Field(title="Sweep", description="One of the learner’s settings, to try at several values."),
        Control("front", resets=("values",)),
    ] = None
    values: Annotated[
        list[Value] | None,
        Field(min_length=1, max_length=MOST_VALUES, title="Values", description="Those to try, like [1, 2, 4, 8]."),
    ] = None
    seed: Annotated[Seed, Field(title="Seed", description="Decides how the rows are dealt.")] = 0

    def describe_inactive(self, problem: Problem[Any]) -> list[str]:
        """A swept value can activate other settings, so a sweep reports only on the setting that it varies."""
        if not self.sweep:
            return super().describe_inactive(problem)
        reason = self.find_inactive(problem).get(LEARNER + self.sweep)
        return [f"Sweeping {quoted(self.sweep)} has no effect here: {reason}."] if reason else []


Validation = Problem[CrossValidationSettings]
