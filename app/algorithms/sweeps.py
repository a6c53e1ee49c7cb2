"""Trying one setting at several values."""

from collections.abc import Collection, Sequence
from typing import Any

from pydantic import ValidationError

from app.errors import Refusal
from app.modelling.settings import Settings, control_of
from app.words import listed, quoted

Value = int | float | str | list[int]
MOST_VALUES = 12


def usual_values(settings: type[Settings]) -> dict[str, Sequence[Value]]:
    """The settings that are worth sweeping, the most telling first."""
    controls = {name: control_of(info) for name, info in settings.model_fields.items()}
    sweeps: dict[str, Sequence[Value]] = {name: each.sweep for name, each in controls.items() if each.sweep}
    menus = {name: tuple(each.options) for name, each in controls.items() if each.options and each.place == "front"}
    return dict(sorted(sweeps.items(), key=lambda pair: controls[pair[0]].place != "front")) | menus | sweeps


def sweep_menu(settings: type[Settings]) -> dict[str, str]:
    return {name: settings.model_fields[name].title or name for name in usual_values(settings)}


def is_reset(name: str, resets: Collection[str]) -> bool:
    return name in resets or f"{name.partition('.')[0]}.*" in resets


def with_changes(settings: Settings, changes: dict[str, Any]) -> Settings:
    """What a change resets is dropped, such as one learner's settings for another."""
    resets = [other for name in changes for other in control_of(type(settings).model_fields[name]).resets]
    kept = {name: value for name, value in settings.model_dump().items() if not is_reset(name, resets)}
    return settings.model_validate(kept | changes)


def varied(settings: Settings, name: str, value: Value, field: str, values_field: str) -> dict[str, Any]:
    """The changes that give a setting this value. A refusal points at the field that named the one, or the other."""
    kind = type(settings)
    if name not in kind.model_fields or name == "test_share":
        raise Refusal(f"There is no setting {quoted(name)} to vary. Try {listed(usual_values(kind), 'or')}.", field)
    dropped = (other for other in control_of(kind.model_fields[name]).resets if other in kind.model_fields)
    changes = {other: kind.model_fields[other].default for other in dropped} | {name: value}
    try:
        with_changes(settings, changes)
    except ValidationError as error:
        complaint = error.errors()[0]["msg"].replace("Input", "It")
        raise Refusal(f"{quoted(name)} cannot be {quoted(value)}. {complaint}.", values_field) from None
    return changes
