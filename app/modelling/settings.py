"""One Pydantic model per algorithm drives its form, its links, validation, OpenAPI and the reference page."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.fields import FieldInfo

from app.modelling.distances import Metric
from app.tables.columns import LARGEST_NUMBER
from app.words import listed, quoted

if TYPE_CHECKING:
    from app.modelling.problem import Problem

# Giving strings a length also makes Pydantic refuse those that are not valid Unicode.
CHECKED = ConfigDict(extra="forbid", frozen=True, str_max_length=100_000)
NO_NUMBERS, NO_CATEGORIES = "no feature is numeric", "no feature is categorical"


class Settings(BaseModel):
    model_config = CHECKED | ConfigDict(allow_inf_nan=False)

    def find_inactive(self, problem: "Problem[Any]") -> dict[str, str]:
        """Return the settings that have no effect on this run, each with a clause that gives the reason."""
        inactive = {}
        if not problem.numeric_inputs:
            inactive["scale"] = NO_NUMBERS
        if len(problem.inputs) == 1:
            inactive["distance"] = "with one feature every distance is the same"
        return {name: reason for name, reason in inactive.items() if name in type(self).model_fields}

    def describe_inactive(self, problem: "Problem[Any]") -> list[str]:
        """Return a sentence for each reason why settings that differ from their defaults have no effect."""
        fields, titles = type(self).model_fields, defaultdict(list)
        for name, reason in self.find_inactive(problem).items():
            if getattr(self, name) != fields[name].default:
                titles[reason].append(quoted(fields[name].title))
        return [
            f"{listed(names)} {'have' if names[1:] else 'has'} no effect here: {reason}."
            for reason, names in titles.items()
        ]


@dataclass(frozen=True, eq=False)
class Control:
    """How a setting appears on the page. Conventions are listed under "My book does it differently"."""

    place: Literal["front", "more", "convention"] = "more"
    options: dict[str, str] = field(default_factory=dict)  # a menu: each value, and what to call it
    resets: tuple[str, ...] = ()  # settings that stop making sense when this one changes
    overruled_by: tuple[str, str] | None = None  # another setting, and what the menu says while that is given
    follows_columns: bool = False  # stops making sense when the features or the target change
    sweep: tuple[Any, ...] = ()  # the values worth trying one after another


def as_label(value: Any) -> Any:
    return f"{value:g}" if isinstance(value, int | float) else value


Task = Literal["auto", "classification", "regression"]
Scale = Literal["auto", "none", "standard"]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Quantity = Annotated[float, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]

ScaleSetting = Annotated[
    Scale,
    Field(
        title="Scaling",
        description="Standardising gives each numeric feature mean 0 and standard deviation 1 (dividing by n). "
        "Without it, every number matches a calculation by hand on the raw table.",
    ),
    Control("convention", {"auto": "When units differ widely", "none": "Never", "standard": "Always standardise"}),
]
DistanceSetting = Annotated[
    Metric,
    Field(title="Distance", description="Decides what counts as nearest."),
    Control("convention", {"euclidean": "Straight line (Euclidean)", "manhattan": "City block (Manhattan)"}),
]
TaskSetting = Annotated[
    Task,
    Field(title="Task", description="Categories, and whole numbers with at most 12 values that repeat, are classes."),
    Control(
        options={"auto": "From the target", "classification": "Classification", "regression": "Regression"},
        resets=("criterion",),
        follows_columns=True,
    ),
]
PositiveSetting = Annotated[
    str | None,
    BeforeValidator(as_label),
    Field(title="Positive class", description="Of two classes, the one that counts as 1. By default 1, yes or true."),
    Control(follows_columns=True),
]


def control_of(info: FieldInfo) -> Control:
    return next((part for part in reversed(info.metadata) if isinstance(part, Control)), Control())


class SupervisedSettings(Settings):
    """What every algorithm with a target takes."""

    test_share: Annotated[
        float,
        Field(
            ge=0,
            le=0.9,
            title="Test share",
            description="The share of each class that is held out of training, to test the model on. Such as 0.25.",
        ),
    ] = 0
    seed: Annotated[Seed, Field(title="Seed", description="Decides every random choice, such as the test rows.")] = 0

    def is_training_random(self, problem: "Problem[Any]") -> bool:
        """Return whether training itself draws from `seed`."""
        return False

    def find_inactive(self, problem: "Problem[Any]") -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if not self.test_share and not self.is_training_random(problem):
            inactive["seed"] = "no rows are held out, and nothing else is random"
        return inactive


class ClassifierSettings(SupervisedSettings):
    positive: PositiveSetting = None
    task: TaskSetting = "auto"

    def find_inactive(self, problem: "Problem[Any]") -> dict[str, str]:
        inactive = super().find_inactive(problem)
        if not problem.target.classes:
            inactive["positive"] = "the target is a number"
        return inactive
