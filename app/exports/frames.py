"""The steps that an export holds."""

from dataclasses import dataclass
from itertools import islice, takewhile

from app.errors import Refusal
from app.runs.recording import Playback
from app.scene.layout import Layout
from app.scene.story import Story
from app.trace.route import Route, key_steps
from app.trace.trace import Path

MOST_FRAMES = 40


@dataclass(frozen=True)
class Frame:
    story: Story
    layout: Layout

    @classmethod
    def of(cls, playback: Playback, path: Path, axes: tuple[int, ...]) -> "Frame":
        moment = playback.moment(path, axes)
        return cls(playback.explain(moment).remove_instruction(), playback.draw(moment))

    @property
    def lines(self) -> list[tuple[str, str]]:
        """The facts and the working as text, each with its label."""
        story = self.story
        rule = [(story.formula.label, story.formula.text)] if story.formula else []
        return [
            *((fact.label, fact.text) for fact in story.facts),
            *rule,
            *((line.label, line.text) for line in story.working),
        ]


def chosen_paths(playback: Playback, first: int, last: int | None, detail: int) -> list[Path]:
    """Every step that Next visits from `first` to `last`. If there are too many, the key steps of the top level."""
    count = len(playback.trace.steps)
    last = min(last or count, count)
    if first > last:
        raise Refusal(f"There are no steps from {first:,} to {last:,}: this run has {count:,}.", "first")
    for route in (Route(playback.trace, depth) for depth in range(detail, -1, -1)):
        visited = takewhile(lambda path: path[0] <= last, route.starting_at(first))
        if len(paths := list(islice(visited, MOST_FRAMES + 1))) <= MOST_FRAMES:
            return paths
    return [(top,) for top in key_steps(playback.timeline.chapters, first, last, MOST_FRAMES)]
