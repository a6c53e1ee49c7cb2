from typing import Annotated

from pydantic import Field

from app.modelling.settings import Control, ScaleSetting, Settings


class PcaSettings(Settings):
    components: Annotated[
        int | None,
        Field(
            ge=1,
            title="Components",
            description="How many directions to keep. By default, the fewest that hold 95% of the variance.",
        ),
        Control("front", follows_columns=True, sweep=(1, 2, 4, 8, 16, 32)),
    ] = None
    scale: ScaleSetting = "auto"
