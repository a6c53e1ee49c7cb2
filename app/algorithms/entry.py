"""What an algorithm gives the catalogue, and what its scenes are given in return."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from numpy.random import RandomState

from app.algorithms.sweeps import usual_values
from app.errors import Refusal
from app.modelling.prepare import Needs
from app.modelling.problem import Problem
from app.modelling.query import Query
from app.modelling.settings import Settings, SupervisedSettings
from app.scene.arithmetic import Expression
from app.scene.layout import Figure, Layout
from app.scene.numbers import subscript
from app.scene.question import Question, Reference
from app.scene.story import Line, Sheet, Story
from app.scene.timeline import Timeline
from app.tables.table import Cell, Table
from app.trace.step import Step
from app.trace.trace import Path, Trace

S = TypeVar("S", bound=Settings)
H = TypeVar("H", bound=Settings)
Steps = tuple[Step, ...]


@dataclass(frozen=True)
class Moment(Generic[S]):
    """One step, with all that may be known while explaining or drawing it."""

    problem: Problem[S]
    steps: Steps  # the recorded top level of training, also while predicting
    path: Path
    lineage: Steps  # from the top level down to this step
    axes: tuple[int, ...]  # the inputs across and up: two, one for a strip, or none
    query: Query | None = None

    @property
    def step(self) -> Step:
        return self.lineage[-1]

    @property
    def so_far(self) -> Steps:
        """The top-level steps of training up to and including this one's."""
        return self.steps if self.query else self.steps[: self.path[0]]


@dataclass(frozen=True)
class Example:
    title: str
    dataset: str
    settings: dict[str, Any] = field(default_factory=dict)
    features: list[str] | None = None
    target: str | list[str] | None = None
    row: dict[str, Cell] | None = None  # what Predict opens on for this dataset
    view: dict[str, str] = field(default_factory=dict)  # more parameters of its link, such as the mode
    stands_for_dataset: bool = False  # whether a link that names only its dataset opens it


@dataclass(frozen=True)
class Draft:
    """A made-up table, and a run on it, which may become a practice problem."""

    columns: list[str]
    rows: list[list[Cell]]
    settings: dict[str, Any] = field(default_factory=dict)
    features: list[str] | None = None
    target: str | list[str] | None = None
    row: dict[str, Cell] | None = None  # to predict


@dataclass(frozen=True)
class Solved:
    """A draft that has been run."""

    draft: Draft
    trace: Trace
    at: Callable[[Path], Moment[Any]]
    predicted: list[Moment[Any]]  # the top-level steps for the draft's row
    evaluated: Callable[[], list[Moment[Any]]]


@dataclass(frozen=True)
class Posed:
    """A practice problem: with its table, all that is needed to answer the question of each moment."""

    statement: str
    moments: list[Moment[Any]]
    sheets: tuple[Sheet, ...] | None = None  # in place of the draft's table
    follow_ups: int = 0  # how many of the last questions name an earlier answer, and so stay off a paper


@dataclass(frozen=True)
class Part:
    """One question of a practice problem, and the lines of working that level=blanks sets out for it."""

    moment: Moment[Any]
    story: Story
    question: Question
    line_numbers: Iterator[int]  # shared by the parts of a problem
    lines: list[Line] = field(default_factory=list)

    def add_line(self, label: str, expression: Expression) -> Reference:
        """Append a line whose result is a blank. Return the operand that stands for that result in later lines."""
        number, value = next(self.line_numbers), expression.evaluate()
        self.lines.append(Line(f"{label} (a{subscript(number)})", expression, value))
        return Reference("a", str(number), value, get_source=lambda: expression)

    def copy_line(self, index: int, label: str = "") -> Reference:
        """Append line `index` of the step's own working, which must use no earlier blank's result."""
        line = self.story.working[index]
        return self.add_line(label or line.label, line.expression)


@dataclass(frozen=True)
class Exercise:
    """A kind of practice problem. Drafts are made until one is worth posing: no tie, and friendly numbers."""

    name: str
    title: str
    draft: Callable[[RandomState], Draft]
    pose: Callable[[Solved], Posed | None]
    # Adds each part's lines, in order. A part's last lines must compute its question's blanks.
    scaffold: Callable[[Sequence[Part]], None]
    # Replaces the algorithm's `ask` where the choice of question would disclose an answer.
    ask: Callable[[Moment[Any], Story], Question | None] | None = None


@dataclass(frozen=True)
class Activity(Generic[H]):
    """Doing an algorithm's job by hand. Each function gets the run's last moment, and the hand's my.NAME settings."""

    examples: tuple[Example, ...]
    hand: type[H]
    explain: Callable[[Moment[Any], H], Story]  # with the score so far
    draw: Callable[[Moment[Any], H], Layout]
    verdict: Callable[[Moment[Any], H], Story]  # beside the algorithm's result
    result: Callable[[Moment[Any]], Figure] | None = None  # the algorithm's, if not its last main figure
    in_force: Callable[[Moment[Any], H], dict[str, Any]] = lambda moment, hand: {}
    menus: Callable[[Moment[Any], H], dict[str, dict[str, str]]] = lambda moment, hand: {}


class Effort(NamedTuple):
    """Roughly how much work, in multiplications: a billion takes about a second."""

    training: float
    per_answer: float = 1


@dataclass(frozen=True, eq=False)
class Algorithm(Generic[S]):
    name: str
    title: str
    summary: str
    recipe: tuple[str, ...] | Callable[[S], tuple[str, ...]]  # it may depend on the method
    conventions: tuple[str, ...]  # those that no setting switches
    examples: tuple[Example, ...]
    thumbnail: Path  # a step of the first example
    settings: type[S]
    states: Any  # the union of its step types, and
    model: type  # the type of its described model, for the API's schema
    needs: Callable[[S], Needs]
    learn: Callable[[Problem[S]], Iterator[Step]]
    explain: Callable[[Moment[S]], Story]
    draw: Callable[[Moment[S]], Layout]
    timeline: Callable[[Problem[S], Steps], Timeline]
    sheets: Callable[[Problem[S], Steps], list[Sheet]]
    opening_detail: Callable[[Problem[S]], int] = lambda problem: 0
    in_force: Callable[[Problem[S]], dict[str, Any]] = lambda problem: {}  # what automatic settings came to
    check: Callable[[Problem[S]], object] = lambda problem: None  # refuses, cheaply, a table that it cannot run on
    plots_inputs: Callable[[Problem[S]], bool] = lambda problem: True  # whether there are axes to choose
    favoured_inputs: Callable[[Problem[S], Steps], list[int]] = lambda problem, steps: []  # the best ones to plot

    misfit: Callable[[Table], str] | None = None  # if it needs a special kind of table, why this one is not that
    gives_probabilities: bool = False
    does: str = "Predicts {target} from {features}."  # with a table that suits it
    ask: Callable[[Moment[S], Story], Question | None] = lambda moment, story: None
    exercises: tuple[Exercise, ...] = ()
    on_paper: Callable[[Problem[S], Sheet], Sheet] = lambda problem, table: table  # its table, as a worksheet needs it
    by_hand: Activity[Any] | None = None
    effort: Callable[[Problem[S]], Effort] = lambda problem: Effort(400 * problem.row_count * len(problem.inputs))
    menus: Callable[[Problem[S]], dict[str, dict[str, str]]] = lambda problem: {}  # choices that depend on the run
    size: Callable[[Problem[S], Steps], tuple[int, str]] | None = None  # how many of what its model is made of

    def __post_init__(self) -> None:
        assert any(example.row for example in self.examples), f"an example of {self.name} needs a row to predict"
        assert usual_values(self.settings), f"a setting of {self.name} needs a Control with a sweep, for Compare"
        assert self.size or not self.is_supervised, f"{self.name} is supervised, so it needs a size"

    @property
    def is_supervised(self) -> bool:
        return issubclass(self.settings, SupervisedSettings)

    def suits(self, table: Table) -> bool:
        return not (self.misfit and self.misfit(table))

    def check_table(self, table: Table) -> None:
        if self.misfit and (reason := self.misfit(table)):
            raise Refusal(reason, "dataset")

    def recipe_for(self, settings: S) -> tuple[str, ...]:
        return self.recipe(settings) if callable(self.recipe) else self.recipe
