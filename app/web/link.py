"""A link to something that is played, and the parameters that say how it is being looked at."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, quote

from markupsafe import Markup
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from app.algorithms.sweeps import MOST_VALUES, Value
from app.errors import Refusal
from app.lazy import cached_property
from app.runs.run import Parameters, setting_text, url_of
from app.scene.layout import Room
from app.scene.numbers import DEFAULT_DIGITS
from app.web.guard import PLAYED
from app.web.problems import checked
from app.words import quoted


def list_in(name: str, text: str) -> Any:
    try:
        # People type lists as the page prints them too: (−3, 2, 1).
        listed = text.strip()
        if '"' not in listed:
            listed = re.sub(r"(?<!\d)\.(?=\d)", "0.", listed.translate(str.maketrans("()−", "[]-")))
        return json.loads(listed if listed.startswith("[") else f"[{listed}]")
    except (ValueError, RecursionError):
        raise Refusal(
            f"{quoted(name)} should be a list in square brackets, such as [1, 2], not {quoted(text)}.", name
        ) from None


class Viewing(BaseModel):
    """The parameters that are not the run's. No setting may share a name with one."""

    model_config = ConfigDict(frozen=True)

    mode: Literal["watch", "your-turn", "by-hand", "predict", "evaluate", "compare", "working"] = "watch"
    across: str | None = None
    up: str | None = None
    digits: int | None = Field(None, ge=2, le=12)
    present: bool = False
    embed: bool = False
    step: str | None = None
    detail: int | None = Field(None, ge=0, le=8)
    # change: go on from `step` to the next one that alters something. nearest: if the run lacks `step`, the closest.
    seek: Literal["change", "nearest"] | None = None
    expand: int = Field(0, ge=0)  # the line of working, from 1, whose omitted terms are written out
    terms_page: int = Field(1, ge=1)  # the page of those terms
    by: str | None = None  # in Evaluate: the column whose groups are scored apart
    cut: float | None = Field(None, allow_inf_nan=False)  # go to the step of the ROC curve for this threshold
    compare: Literal["pair", "sweep", "glance", "algorithms"] = "pair"
    vary: str | None = None  # the setting to sweep, and
    among: Annotated[list[Value] | None, BeforeValidator(partial(list_in, "among")), Field(max_length=MOST_VALUES)] = (
        None
    )
    round: int = Field(1, ge=1, le=9999)  # in Your turn: which questions
    marks: str = Field("", pattern="^[rhw]{0,200}$")  # for each so far: right, right after a hint, or wrong
    tried: bool = False  # whether this one has had a wrong answer
    placed: bool = False  # whether the answer was given by pointing
    reveal: bool = False
    lesson: str = Field("", max_length=90, pattern=r"^([\w-]+:[0-9]{1,4}(\.[0-9]{1,4})?)?$")  # name:stop.click
    room: str = Field(
        "", pattern=r"^(\d{3,4}x\d{1,4}x\d{3,4})?$"
    )  # measured by the script: the stage, then the timeline

    @property
    def shown_digits(self) -> int:
        """Tables have room for more digits than a line of working has."""
        return self.digits or (6 if self.mode == "working" else DEFAULT_DIGITS)

    @property
    def rooms(self) -> tuple[Room, int]:
        if not self.room:
            return (Room(524, 528), 200) if self.present else (Room(), 636)  # what any 16:9 screen measures
        width, height, strip = map(int, self.room.split("x"))
        return Room(min(max(width, 280), 1600), height and min(max(height, 300), 1200)), min(max(strip, 200), 1600)


@dataclass(frozen=True)
class Link:
    path: str
    parameters: Parameters  # as given, so that a page with an error can keep what was typed

    @cached_property
    def texts(self) -> dict[str, str]:
        return dict(self.parameters)

    def every(self, name: str) -> list[str]:
        return [value for key, value in self.parameters if key == name]

    def under(self, prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): value for name, value in self.parameters if name.startswith(prefix)}

    @cached_property
    def viewing(self) -> Viewing:
        return checked(Viewing, self.texts)

    def changed(self, **changes: Any) -> Self:
        """A parameter that is set to None is taken out."""
        kept = [(name, value) for name, value in self.parameters if name not in changes]
        return replace(self, parameters=[*kept, *((n, setting_text(v)) for n, v in changes.items() if v is not None)])

    @property
    def ignored(self) -> list[str]:
        return []

    @cached_property
    def lasting(self) -> Parameters:
        passing = {"room", "seek", "cut", "expand", "terms_page", *self.ignored}
        return [pair for pair in self.parameters if pair[0] not in passing]

    @cached_property
    def url(self) -> str:
        return url_of(self.path, self.lasting)

    @property
    def return_url(self) -> str:
        return lesson_url(self.texts)

    @property
    def is_embedded(self) -> bool:
        return self.texts.get("embed") == "1"

    def format_href(self, url: str) -> Markup:
        """Return the attributes of a link from this page to `url`.

        In an embedded page the link keeps embed=1 if `url` may be framed, and otherwise opens in a new tab.
        """
        path, _, query = url.partition("?")
        if self.is_embedded and not PLAYED.search(path):
            return Markup('href="{}" target="_blank"').format(url)
        if self.is_embedded and ("embed", "1") not in parse_qsl(query):
            url = f"{path}?{query}{'&' * bool(query)}embed=1"
        return Markup('href="{}"').format(url)


def lesson_url(texts: Mapping[str, str]) -> str:
    """The way back, for a page that was opened from a lesson."""
    name, _, position = texts.get("lesson", "").partition(":")
    stop, _, click = position.partition(".")
    view = [(option, "1") for option in ("present", "embed") if texts.get(option) == "1"]
    parameters = [("stop", stop), *[("click", click)] * bool(click), *view]
    return name and url_of(f"/lessons/{quote(name, safe='')}", parameters)
