"""One step as the page shows it: its scene, and where each control leads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from app.runs.recording import Playback
from app.scene.layout import Layout, arrange
from app.scene.story import Story
from app.scene.timeline import Timeline
from app.trace.route import ClickerRoute, Route
from app.trace.trace import Path, Trace, parse_path, path_text
from app.web.address import Address
from app.web.link import Link
from app.web.rendering import page

AHEAD, AHEAD_WHEN_LARGE = 8, 2
LARGE = 5000


@dataclass(frozen=True)
class Scrub:
    top: int
    top_count: int
    url: str  # lacks only the step


@dataclass(frozen=True)
class StepView:
    path: str
    link: Link  # to this very step
    story: Story
    layout: Layout
    timeline: Timeline
    position: float  # along the timeline
    finished: int  # the last of its steps whose result may show
    links: dict[str, str | None]
    ahead: Sequence[str] = ()  # worth fetching before they are asked for
    scrub: Scrub | None = None
    recipe: Sequence[str] = ()
    offer_url: str = ""
    mode: str = "watch"
    is_wide: bool = False  # whether the figures need more of the screen than usual

    @property
    def room(self) -> str:
        room, strip = self.link.viewing.rooms
        return f"{room.width}x{room.height}x{strip}"

    def picture(self) -> Markup:
        return arrange(self.layout, self.link.viewing.rooms[0]).svg()

    def strip(self) -> Markup:
        return self.timeline.picture(self.link.viewing.rooms[1], self.position, self.finished).svg("timeline")


def wants_fragment(request: Request) -> bool:
    return request.headers.get("HX-Request-Type") == "partial"


def stage_page(
    request: Request, step: StepView, title: str, ways: Sequence[tuple[str, str]], **more: Any
) -> HTMLResponse:
    """A step with no settings round it."""
    template = "player/step.html" if wants_fragment(request) else "player/stage.html"
    response = page(template, step=step, title=title, ways=ways, **more)
    response.headers["Vary"] = "HX-Request-Type"
    return response


def step_view(address: Address, playback: Playback, axes: tuple[int, ...]) -> StepView:
    viewing, trace = address.viewing, playback.trace
    path, route = _place(address, playback)
    moment = playback.moment(path, axes)
    if viewing.seek == "change":
        path = route.next_change(path) or route.last()
        moment = playback.moment(path, axes)
    base = address.changed(step=None, detail=None).url

    def link(to: Path | None, detail: int = route.detail) -> str | None:
        return (
            to and f"{base}&step={path_text(to)}" + f"&detail={detail}" * (detail != _detail_of(to, playback))
        ) or None

    ahead = list(islice(route.onward(path), AHEAD if trace.problem.row_count < LARGE else AHEAD_WHEN_LARGE))
    back = route.following(path, -1)
    links = {
        "first": link(route.first()),
        "back": link(back),
        "next": link(ahead[0] if ahead else None),
        "last": link(route.last()),
        "up": link(path[:-1], len(path) - 2) if len(path) > 1 else link(path, 0) if route.detail else None,
        "down": link((*path, 1), len(path)) if trace.details(path).count else None,
        "change": f"{link(path)}&seek=change" if ahead else None,
    }
    story, is_usual = playback.explain(moment), route.detail == _detail_of(path, playback)
    return StepView(
        path_text(path),
        address.changed(step=path_text(path), detail=None if is_usual else route.detail),
        story,
        playback.draw(moment),
        playback.timeline,
        _position(trace, path),
        path[0] - 1 - (len(path) > 1),
        links,
        [url for url in (*map(link, ahead), links["down"], links["back"], links["up"]) if url],
        Scrub(path[0], len(trace.steps), f"{base}&detail={route.detail}&step="),
        address.algorithm.recipe_for(address.run.settings) if viewing.mode == "watch" else (),
        address.changed(step=None, detail=None, **story.offer.settings).url if story.offer else "",
        viewing.mode,
        viewing.mode == "compare" or (viewing.mode == "by-hand" and path == (2,)),
    )


def _detail_of(path: Path, playback: Playback) -> int:
    """The level of detail that a link to `path` has unless it says otherwise."""
    return playback.opening_detail if path == (1,) else len(path) - 1


def _place(address: Address, playback: Playback) -> tuple[Path, Route]:
    """Training opens at its start. A prediction opens at its answer, with the steps to it behind."""
    viewing, trace = address.viewing, playback.trace
    step = viewing.step or ("last" if playback.opens_at_end else "1")
    path = (len(trace.steps),) if step == "last" else parse_path(step)
    if viewing.seek == "nearest":
        path = _find_nearest_path(trace, path)
    detail = _detail_of(path, playback) if viewing.detail is None else viewing.detail
    return path, (ClickerRoute if viewing.present and not detail else Route)(trace, detail)


def _find_nearest_path(trace: Trace, path: Path) -> Path:
    """Return `path` with each number limited to the steps that `trace` has at that depth."""
    nearest: Path = ()
    for number in path:
        if count := trace.details(nearest).count:
            nearest = (*nearest, min(number, count))
    return nearest


def _position(trace: Trace, path: Path) -> float:
    if len(path) == 1:
        return path[0] - 0.5
    return path[0] - 1 + (path[1] - 0.5) / trace.details(path[:1]).count
