"""A player's address: the run, and how it is being looked at."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl

from pydantic.fields import FieldInfo

from app.algorithms.catalogue import algorithm_named
from app.algorithms.entry import Algorithm
from app.algorithms.learners import LEARNER, LEARNERS
from app.algorithms.sweeps import is_reset
from app.errors import Refusal
from app.lazy import cached_property
from app.modelling.settings import Control, Settings, control_of
from app.modelling.world import WorldSettings
from app.runs.comparing.pair import VERSUS
from app.runs.run import Parameters, Run, example_run, player_url
from app.tables.numerals import read_number
from app.tables.table import Table
from app.teaching.by_hand import MY
from app.web.link import Link, Viewing, list_in
from app.web.problems import checked
from app.words import quoted

ROW, ANSWER = "row.", "answer."
RUN_PARAMETERS = ("dataset", "features", "target")
TASK_SETTINGS = {"test_share", *WorldSettings.model_fields}  # they define the task, whichever algorithm solves it


class Setting(NamedTuple):
    info: FieldInfo
    types: set[str]  # as JSON Schema names them

    @property
    def control(self) -> Control:
        return control_of(self.info)


def _read_settings_of(model: type[Settings]) -> dict[str, Setting]:
    properties = model.model_json_schema()["properties"]
    return {
        name: Setting(info, {part.get("type") for part in properties[name].get("anyOf", [properties[name]])})
        for name, info in model.model_fields.items()
    }


_settings_of: Callable[[type[Settings]], dict[str, Setting]] = cache(_read_settings_of)


def _alike(first: Algorithm[Any], second: Algorithm[Any]) -> set[str]:
    """The settings that mean the same to both. k does not, to k-means and to nearest neighbours."""
    ours, theirs = first.settings.model_fields, second.settings.model_fields
    same = (name for name in ours if name in theirs and ours[name].description == theirs[name].description)
    return {*same} - {"weights"}


@dataclass(frozen=True)
class Address(Link):
    algorithm: Algorithm[Any]

    @classmethod
    def of(cls, algorithm: Algorithm[Any], given: Parameters) -> Self:
        """With no dataset it is the first example, whose settings hold unless others are given."""
        address = cls(
            f"/explore/{algorithm.name}",
            [(name, value) for name, value in given if value or name.startswith(ROW)],
            algorithm,
        )
        if "dataset" in address.texts:
            own = [
                each
                for each in algorithm.examples
                if each.stands_for_dataset and each.dataset == address.texts["dataset"]
            ]
            if not own or address.texts.keys() & {*RUN_PARAMETERS[1:], *address.settings}:
                return address
            return replace(address, parameters=[*address.parameters, *example_run(algorithm, own[0]).parameters()[1:]])
        is_by_hand = address.texts.get("mode") == "by-hand"
        examples = algorithm.by_hand.examples if algorithm.by_hand and is_by_hand else algorithm.examples
        example = example_run(algorithm, examples[0]).parameters()
        altered = address.texts.keys() & {*RUN_PARAMETERS, *address.settings}
        return replace(address, parameters=[*(example[:1] if altered else example), *address.parameters])

    @classmethod
    def of_link(cls, url: str, field: str | None = None) -> Self:
        """From a link as it is pasted, whichever server it names."""
        path, _, query = url.partition("#")[0].partition("?")
        _, is_played, name = path.rpartition("/explore/")
        if not is_played:
            raise Refusal(f"{quoted(url)} is not a link to a run. Copy one from the player.", field)
        return cls.of(algorithm_named(name, field), parse_qsl(query, keep_blank_values=True))

    @cached_property
    def settings(self) -> dict[str, Setting]:
        """The algorithm's own, and those of a learner that it wraps."""
        own = _settings_of(self.algorithm.settings)
        learner = "learner" in own and LEARNERS.get(self.texts.get("learner", own["learner"].info.default))
        wrapped = _settings_of(learner.settings) if learner else {}
        return own | {LEARNER + name: setting for name, setting in wrapped.items() if name != "test_share"}

    @property
    def features(self) -> list[str]:
        return self.every("features")

    @property
    def row(self) -> dict[str, str]:
        return self.under(ROW)

    @property
    def ignored(self) -> list[str]:
        known = {*RUN_PARAMETERS, *Viewing.model_fields, *self.settings, *(MY + name for name in self.hand_settings)}
        if self.under(VERSUS):
            with suppress(Refusal):
                known |= {VERSUS + name for name in ("algorithm", *self.versus.settings)}
        return [name for name in self.texts if name not in known and not name.startswith((ROW, ANSWER))]

    @cached_property
    def versus(self) -> "Address":
        """The second run of a pair: like the first in all that the two share, but for what versus.NAME says."""
        given = self.under(VERSUS)
        algorithm = algorithm_named(given.pop("algorithm", self.algorithm.name), f"{VERSUS}algorithm")
        own = _settings_of(algorithm.settings)
        alike = self.settings if algorithm is self.algorithm else _alike(self.algorithm, algorithm)
        undone = {other for name in given if name in own for other in own[name].control.resets}
        kept = [
            (name, value)
            for name, value in self.parameters
            if name in RUN_PARAMETERS or (name in alike and name not in given and not is_reset(name, undone))
        ]
        return Address.of(algorithm, [*kept, *given.items()])

    def build_switch_url(self, algorithm: Algorithm[Any], table: Table) -> str:
        """Return a link to `algorithm` with as much of this table, columns, task and row to predict as it accepts."""
        names = {"digits", "lesson"}
        if algorithm.suits(table):
            names |= {"dataset", *(TASK_SETTINGS & _alike(self.algorithm, algorithm))}
            if _accepts_columns(algorithm, table, self.features, self.every("target")):
                names |= {"features", "target", *(ROW + name for name in self.row)}
        return player_url(algorithm.name, [pair for pair in self.parameters if pair[0] in names]).removesuffix("?")

    @cached_property
    def run(self) -> Run[Any]:
        settings = _read(self.algorithm.settings, self.settings, self.texts)
        dataset, targets = self.texts["dataset"], self.every("target")
        target = targets if targets[1:] else self.texts.get("target")
        return Run(dataset=dataset, features=self.features or None, target=target, settings=settings)

    @property
    def hand_settings(self) -> dict[str, Setting]:
        return _settings_of(self.algorithm.by_hand.hand) if self.algorithm.by_hand else {}

    @cached_property
    def hand(self) -> Settings:
        if not self.algorithm.by_hand:
            raise Refusal(f"{self.algorithm.title} has nothing to do by hand. Try its questions instead.", "mode")
        return _read(self.algorithm.by_hand.hand, self.hand_settings, self.under(MY), MY)


def _accepts_columns(algorithm: Algorithm[Any], table: Table, features: list[str], targets: list[str]) -> bool:
    needs = algorithm.needs(algorithm.settings())
    if len(targets) > 1 and not needs.many_targets:
        return False
    columns = [column for column in table.columns if column.name in targets]
    if needs.classes_only or needs.task == "classification":
        return all(column.holds_classes for column in columns)
    return needs.task != "regression" or all(column.numeric or column.distinct == 2 for column in columns)


def _read(model: type[Settings], settings: dict[str, Setting], texts: dict[str, str], prefix: str = "") -> Settings:
    values = {name: _value(prefix + name, texts[name], settings[name].types) for name in texts if name in settings}
    try:
        return checked(model, values)
    except Refusal as refusal:
        raise Refusal(str(refusal), f"{prefix}{refusal.field}") from None


def _value(name: str, text: str, types: set[str]) -> Any:
    if "array" in types:
        return list_in(name, text)
    if "number" in types and (number := read_number(text)) is not None:
        return number
    return text
