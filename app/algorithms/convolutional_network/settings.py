from typing import Annotated, Any

from pydantic import Field

from app.modelling.descent import DescentSettings
from app.modelling.problem import Problem
from app.modelling.settings import ClassifierSettings, Control, Quantity

MOST_FILTERS, MOST_EPOCHS = 12, 300


class ConvolutionSettings(DescentSettings, ClassifierSettings):
    filters: Annotated[
        int,
        Field(ge=1, le=MOST_FILTERS, title="Filters", description="How many 3 × 3 patterns it learns to look for."),
        Control("front", resets=("weights",), sweep=(1, 2, 4, 8)),
    ] = 8
    batch_size: Annotated[
        int | None,
        Field(ge=1, le=10**9, title="Rows per update", description="By default about 32; more on a large table."),
    ] = None
    weights: Annotated[
        list[Quantity] | None,
        Field(
            min_length=1,
            title="Starting weights",
            description="The filters, their biases, each class’s weights, then the classes’ biases. By default random.",
        ),
        Control(follows_columns=True),
    ] = None
    max_epochs: Annotated[
        int | None,
        Field(ge=0, le=MOST_EPOCHS, title="Most epochs", description="Passes over the table. 0 trains nothing."),
    ] = None

    def uses_batches(self, problem: Problem[Any]) -> bool:
        """The default batch size is chosen during training, so it is taken to split the rows."""
        return self.batch_size is None or super().uses_batches(problem)

    def is_training_random(self, problem: Problem[Any]) -> bool:
        return not self.weights or super().is_training_random(problem)
