"""An algorithm's job done by hand, and then set beside its result."""

from typing import Any

from app.algorithms.entry import Moment
from app.modelling.settings import Settings
from app.runs.comparing.series import turns
from app.runs.recording import Playback, Recording
from app.scene.figures.multiples import Titled
from app.scene.layout import Layout, beside, main_figure
from app.scene.story import Story
from app.scene.timeline import Timeline

MY = "my."


def by_hand(recording: Recording, hand: Settings) -> Playback:
    activity = recording.algorithm.by_hand
    assert activity

    def explain(moment: Moment[Any]) -> Story:
        tell = activity.explain if moment.path == (1,) else activity.verdict
        return tell(recording.moment(axes=moment.axes), hand)

    def draw(moment: Moment[Any]) -> Layout:
        end = recording.moment(axes=moment.axes)
        mine = activity.draw(end, hand)
        if moment.path == (1,):
            return mine
        its = activity.result(end) if activity.result else recording.figure(axes=moment.axes)
        return beside(
            (Titled("yours", "Yours", main_figure(mine), str), 1), (Titled("its", recording.algorithm.title, its), 1)
        )

    return Playback(turns(2, recording), recording.trace, explain, draw, Timeline(["By hand", "Side by side"]))
