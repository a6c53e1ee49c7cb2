"""The player's form, derived from an algorithm's settings model and the table's columns."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from app.algorithms.catalogue import ALGORITHMS
from app.algorithms.fitting import Fit
from app.algorithms.learners import LEARNER
from app.algorithms.sweeps import sweep_menu
from app.errors import Refusal
from app.modelling.groups import group_columns
from app.runs.comparing.pair import VERSUS
from app.runs.recording import Recording
from app.runs.run import setting_text
from app.tables.table import Table
from app.teaching.by_hand import MY
from app.web.address import ROW, Address, Setting
from app.web.link import Viewing
from app.web.modes import shown_fit
from app.web.turn_view import TURN_PARAMETERS

MOST_ROW_FIELDS_IN_VIEW = 4
MOST_CATEGORIES_OFFERED = 200


@dataclass(frozen=True)
class FormField:
    name: str
    title: str
    place: str
    value: str
    help: str = ""
    options: dict[str, str] = field(default_factory=dict)  # a menu, if there are any
    kind: str = "text"  # or integer, number, or ticks
    ticked: tuple[str, ...] = ()
    resets: tuple[str, ...] = ("step", "detail")
    opens: str = ""  # the step to go to when it changes
    inactive_reason: str = ""  # why the setting has no effect on this run


def form_fields(address: Address, table: Table, recording: Recording | None, axes: tuple[int, ...]) -> list[FormField]:
    """Without a recording, as after an error, the fields show just what was typed."""
    follows = (name for name, setting in address.settings.items() if setting.control.follows_columns)
    on_new_columns = ("step", "detail", "across", "up", "row.*", f"{MY}*", *follows)
    shown, mode = recording and shown_fit(address, recording), address.texts.get("mode")
    fields = [
        *_target_field(address, table, recording, ("features", *on_new_columns)),
        *_setting_fields(address, recording),
        *_axis_fields(shown, axes),
        FormField(
            "features",
            "Features",
            "more",
            "",
            "The columns to learn from.",
            {column.name: column.name for column in table.columns if not _is_target(column.name, recording)},
            "ticks",
            tuple(feature.name for feature in recording.problem.features) if recording else tuple(address.features),
            on_new_columns,
        ),
        FormField(
            "digits",
            "Digits shown",
            "convention",
            address.texts.get("digits", ""),
            "Only what is printed is rounded. The calculation keeps every digit.",
            {"": "4, or 6 under All working"} | {str(digits): str(digits) for digits in (2, 3, 4, 5, 6, 8, 9, 10)},
            resets=(),
        ),
    ]
    own: list[FormField] = []
    if mode == "predict" and shown:
        own = _row_fields(address, shown)
    elif mode == "evaluate" and recording and recording.algorithm.is_supervised:
        own = [
            *(replace(each, place="front") for each in fields if each.name == "test_share"),
            _group_field(address, recording),
        ]
    elif mode == "compare":
        own = _compare_fields(address, table)
    elif mode == "by-hand":
        own = _hand_fields(address, recording, axes)
    elif mode == "your-turn":
        fields = [replace(each, resets=(*each.resets, *TURN_PARAMETERS)) for each in fields]
    is_crowded = len(own) > 2 or mode in (
        "your-turn",
        "by-hand",
        "evaluate",
        "compare",
    )  # then the settings fold away to make room
    others = (each for each in fields if each.name not in {field.name for field in own})
    return [*own, *(replace(each, place="more") if each.place == "front" and is_crowded else each for each in others)]


def _hand_fields(address: Address, recording: Fit | None, axes: tuple[int, ...]) -> list[FormField]:
    activity, in_force, menus = address.algorithm.by_hand, {}, {}
    if activity and recording:
        with suppress(Refusal):  # the page is saying so already
            moment = recording.moment(axes=axes)
            in_force, menus = activity.in_force(moment, address.hand), activity.menus(moment, address.hand)
    prefixed = {MY + name: value for name, value in in_force.items()}
    return [
        replace(
            made, options=menus.get(name, made.options), resets=tuple(MY + other for other in setting.control.resets)
        )
        for name, setting in address.hand_settings.items()
        for made in [_setting_field(address, MY + name, setting, prefixed)]
    ]


def _group_field(address: Address, recording: Fit) -> FormField:
    options = {column.name: column.name for column in group_columns(recording.problem)}
    value = address.texts.get("by", next(iter(options), ""))
    return FormField(
        "by", "Groups by", "front", value, "Who does the model fail?", options, resets=("detail",), opens="last"
    )


def _compare_fields(address: Address, table: Table) -> list[FormField]:
    algorithm, kind = address.algorithm, address.texts.get("compare", "pair")
    kinds = {"pair": "Two runs", "sweep": "A sweep", "glance": "At a glance"}
    kinds |= {"algorithms": "Every algorithm"} if algorithm.is_supervised else {}
    resets = ("step", "detail", "vary", "among", f"{VERSUS}*")
    fields = [FormField("compare", "Compare", "front", kind, "", kinds, resets=resets)]
    if kind == "sweep":
        menu = sweep_menu(algorithm.settings)
        name, values = address.texts.get("vary", next(iter(menu), "")), address.texts.get("among", "")
        fields.append(FormField("vary", "Setting", "front", name, "", menu, resets=("step", "among")))
        fields.append(FormField("among", "Values", "front", values, "Those to try, like [2, 3, 4, 6]."))
    elif kind == "pair":
        titles = {each.name: each.title for each in ALGORITHMS if each.suits(table)}
        name = address.texts.get(f"{VERSUS}algorithm", algorithm.name)
        fields.append(FormField(f"{VERSUS}algorithm", "Run B", "front", name, "", titles, resets=resets))
        with suppress(Refusal):
            fields += [
                replace(each, name=VERSUS + each.name, place="versus", resets=tuple(_rivals(each.resets)))
                for each in _setting_fields(address.versus, None)
            ]
    return fields


def _rivals(names: tuple[str, ...]) -> Iterator[str]:
    return (name if name in Viewing.model_fields else VERSUS + name for name in names)


def _is_target(name: str, recording: Fit | None) -> bool:
    return bool(recording and any(target.name == name for target in recording.problem.targets))


def _target_field(address: Address, table: Table, recording: Fit | None, resets: tuple[str, ...]) -> list[FormField]:
    algorithm = address.algorithm
    if algorithm.needs(algorithm.settings()).task is None:
        return []
    value = recording.problem.target.name if recording else address.texts.get("target", table.target or "")
    options = {column.name: column.name for column in table.columns if not column.names_rows}
    if len(targets := address.every("target")) > 1:
        return [FormField("target", "Targets", "more", "", "", options, "ticks", tuple(targets), resets)]
    return [FormField("target", "Target", "front", value, "The column to predict.", options, resets=resets)]


def _setting_fields(address: Address, recording: Fit | None) -> list[FormField]:
    algorithm = address.algorithm
    in_force, menus = (
        (algorithm.in_force(recording.problem), algorithm.menus(recording.problem)) if recording else ({}, {})
    )
    fields = (_setting_field(address, name, setting, in_force) for name, setting in address.settings.items())
    inactive = recording.problem.settings.find_inactive(recording.problem) if recording else {}
    return [
        replace(each, options=menus.get(each.name, each.options), inactive_reason=inactive.get(each.name, ""))
        for each in fields
    ]


def _setting_field(address: Address, name: str, setting: Setting, in_force: dict[str, Any]) -> FormField:
    (info, types), control = setting, setting.control
    prefix = LEARNER * name.startswith(LEARNER)
    value, options = address.texts.get(name, setting_text(in_force.get(name, info.default))), control.options
    if control.overruled_by and control.overruled_by[0] in address.texts:
        value, options = "", {"": control.overruled_by[1]} | options
    kind = next((kind for kind in ("integer", "number") if kind in types), "text")
    resets = ("step", "detail", *(prefix + other for other in control.resets))
    place = "learner" if prefix else control.place
    return FormField(name, info.title or name, place, value, info.description or "", options, kind, resets=resets)


def _axis_fields(recording: Fit | None, axes: tuple[int, ...]) -> list[FormField]:
    if recording is None or len(axes) < 2 or not recording.algorithm.plots_inputs(recording.problem):
        return []
    inputs = recording.problem.inputs
    options = {inputs[index].name: inputs[index].name for index in recording.problem.numeric_inputs}
    place = "front" if len(options) > 2 else "more"
    return [
        FormField(name, name.title(), place, inputs[index].name, "Only the picture changes.", options, resets=())
        for name, index in zip(("across", "up"), axes, strict=True)
    ]


def _row_fields(address: Address, recording: Fit) -> list[FormField]:
    fields = []
    for position, feature in enumerate(recording.problem.features):
        categories = (feature.categories or ())[:MOST_CATEGORIES_OFFERED]
        options = {"": "not given"} | {category: category for category in categories} if categories else {}
        place = "front" if position < MOST_ROW_FIELDS_IN_VIEW and not recording.problem.picture_side else "row"
        fields.append(
            FormField(ROW + feature.name, feature.name, place, address.row.get(feature.name, ""), "", options, "number")
        )
    return fields
