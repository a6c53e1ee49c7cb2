"""A run is a value: it decides the whole trace, so a link to it is the whole state."""

import json
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

from pydantic import BaseModel, Discriminator, FailFast, Field, StrictBool, Tag

from app.algorithms.entry import Algorithm, Example
from app.modelling.settings import CHECKED, Settings
from app.site import rooted
from app.tables.table import Cell, plain_number

S = TypeVar("S", bound=Settings)
Parameters = list[tuple[str, str]]


class GivenTable(BaseModel):
    """A table given in place. It is not stored."""

    model_config = CHECKED

    columns: list[str]
    rows: Annotated[list[Annotated[list[StrictBool | Cell], FailFast()]], FailFast()]


Dataset = Annotated[
    Annotated[str, Tag("id")] | Annotated[GivenTable, Tag("table")],
    Discriminator(lambda dataset: "id" if isinstance(dataset, str) else "table"),
]


class Run(BaseModel, Generic[S]):
    model_config = CHECKED

    dataset: Dataset = Field(description="A dataset’s id, or a table given in place.")
    features: list[str] | None = Field(None, description="Column names. By default, every column that suits.")
    target: str | list[str] | None = Field(
        None, description="The column to predict; for a neural network, perhaps a list. By default, the dataset’s own."
    )
    settings: S = Field(default={}, validate_default=True)

    def parameters(self) -> Parameters:
        """The run as a link's query, without what is default."""
        assert isinstance(self.dataset, str)
        settings = self.settings.model_dump(exclude_defaults=True)
        return [
            ("dataset", self.dataset),
            *(("features", name) for name in self.features or ()),
            *(("target", name) for name in ([self.target] if isinstance(self.target, str) else self.target or ())),
            *((name, setting_text(value)) for name, value in settings.items()),
        ]


def example_run(algorithm: Algorithm[Any], example: Example) -> Run[Any]:
    settings = algorithm.settings(**example.settings)
    return Run(dataset=example.dataset, features=example.features, target=example.target, settings=settings)


def setting_text(value: Any) -> str:
    """A setting as a link and a form hold it. Lists are JSON."""
    if isinstance(value, list):
        return f"[{','.join(json.dumps(each) if isinstance(each, str) else setting_text(each) for each in value)}]"
    if isinstance(value, float):
        return json.dumps(plain_number(value))
    return "" if value is None else str(value)


def url_of(path: str, parameters: Parameters) -> str:
    return f"{rooted(path)}?{urlencode(parameters, safe='[],')}"


def player_url(algorithm: str, parameters: Parameters) -> str:
    return url_of(f"/explore/{algorithm}", parameters)


def example_url(algorithm: Algorithm[Any], example: Example) -> str:
    return player_url(algorithm.name, [*example_run(algorithm, example).parameters(), *example.view.items()])


def example_links(algorithm: Algorithm[Any]) -> list[tuple[str, str]]:
    return [(example.title, example_url(algorithm, example)) for example in algorithm.examples]
