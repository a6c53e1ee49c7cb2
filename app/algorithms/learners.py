"""The supervised algorithms, and the settings of an algorithm that wraps one of them."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from app.algorithms.convolutional_network import CONVOLUTIONAL_NETWORK
from app.algorithms.decision_tree import DECISION_TREE
from app.algorithms.entry import Algorithm, Effort
from app.algorithms.fitting import Fit
from app.algorithms.k_nearest_neighbours import K_NEAREST_NEIGHBOURS
from app.algorithms.linear_regression import LINEAR_REGRESSION
from app.algorithms.logistic_regression import LOGISTIC_REGRESSION
from app.algorithms.naive_bayes import NAIVE_BAYES
from app.algorithms.neural_network import NEURAL_NETWORK
from app.algorithms.perceptron import PERCEPTRON
from app.algorithms.svm import SVM
from app.arrays import Integers
from app.errors import Refusal
from app.modelling.prepare import Needs, prepare
from app.modelling.problem import Problem
from app.modelling.settings import Control, Settings, SupervisedSettings
from app.tables.table import Table

LEARNER = "learner."
_SUPERVISED: tuple[Algorithm[Any], ...] = (
    DECISION_TREE,
    PERCEPTRON,
    NAIVE_BAYES,
    LINEAR_REGRESSION,
    LOGISTIC_REGRESSION,
    SVM,
    K_NEAREST_NEIGHBOURS,
    NEURAL_NETWORK,
    CONVOLUTIONAL_NETWORK,
)
LEARNERS = {algorithm.name: algorithm for algorithm in _SUPERVISED}


def learner_setting(wanted: Callable[[Algorithm[Any]], bool] = lambda algorithm: True) -> Any:
    """The type of a `learner` setting that offers some of the supervised algorithms."""
    titles = {name: algorithm.title for name, algorithm in LEARNERS.items() if wanted(algorithm)}
    field = Field(title="Learner", description="The algorithm to train. Its own settings go by learner.NAME.")
    return Annotated[Literal[tuple(titles)], field, Control("front", titles, resets=(f"{LEARNER}*", "sweep", "values"))]


class WrapperSettings(Settings):
    """Besides its own, it takes its learner's settings, as learner.NAME."""

    model_config = ConfigDict(extra="allow")

    learner: str

    @property
    def wrapped(self) -> Algorithm[Any]:
        return LEARNERS[self.learner]

    def learner_settings(self, **changes: Any) -> SupervisedSettings:
        given = {name.removeprefix(LEARNER): value for name, value in (self.model_extra or {}).items()}
        settings: SupervisedSettings = self.wrapped.settings.model_validate(given | changes)
        return settings

    def find_inactive(self, problem: Problem[Any]) -> dict[str, str]:
        return {LEARNER + name: reason for name, reason in self.learner_settings().find_inactive(problem).items()}

    def describe_inactive(self, problem: Problem[Any]) -> list[str]:
        return self.learner_settings().describe_inactive(problem)

    @model_validator(mode="after")
    def _check_the_learners_settings(self) -> Self:
        faults: list[Any] = [
            {"type": "extra_forbidden", "loc": (name,), "input": value}
            for name, value in (self.model_extra or {}).items()
            if not name.startswith(LEARNER) or name == f"{LEARNER}test_share"  # the wrapper chooses the rows
        ]
        try:
            self.learner_settings()
        except ValidationError as error:
            faults += [fault | {"loc": (f"{LEARNER}{fault['loc'][0]}", *fault["loc"][1:])} for fault in error.errors()]
        if faults:
            raise ValidationError.from_exception_data(type(self).__name__, faults)
        return self


def learner_needs(settings: WrapperSettings) -> Needs:
    """The learner's choice of columns and task, with no encoding: each fit does that for itself."""
    needs = settings.wrapped.needs(settings.learner_settings())
    return Needs(needs.task, numbers=False, classes_only=needs.classes_only)


def learner_effort(problem: Problem[Any], fits: int = 1) -> Effort:
    """Of training the learner so many times, and each time answering for every row."""
    settings: WrapperSettings = problem.settings
    own, learner, features = settings.learner_settings(), settings.wrapped, [each.name for each in problem.features]
    learner.check_table(problem.table)
    once = learner.effort(
        prepare(problem.table, features, problem.target.name, own, learner.needs(own), problem.limits)
    )
    return Effort(fits * (once.training + once.per_answer * problem.row_count))


def fit_learner(
    problem: Problem[Any], table: Table | None = None, held_out: Integers | None = None, **changes: Any
) -> Fit:
    """A wrapper's learner, trained on the same columns of its table, or of a changed copy, but for some rows."""
    settings: WrapperSettings = problem.settings
    features, learner = [feature.name for feature in problem.features], settings.wrapped
    try:
        own = settings.learner_settings(**changes)
        return Fit.of(learner, table or problem.table, features, problem.target.name, own, problem.limits, held_out)
    except Refusal as refusal:
        if refusal.field in learner.settings.model_fields:
            refusal.field = f"{LEARNER}{refusal.field}"
        raise
