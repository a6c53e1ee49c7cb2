"""What is worth asking before a step is shown."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from app.scene.arithmetic import Expression, Withheld
from app.scene.layout import Layout
from app.scene.story import Fact, Line

MIN_DIGITS = 3
GIVENS_ERROR = 0.25  # in units of the last required digit: the maximum effect of rounding in the printed givens
MAX_ROUNDING_ERROR = 0.02  # relative to the answer: the maximum allowance for rounded intermediate results


@dataclass(kw_only=True)
class Reference(Withheld):
    """The result of an earlier line, printed as that line's name."""

    get_source: Callable[[], Expression]  # a function, so that `rebuilt` does not descend into every earlier line


@dataclass(frozen=True)
class Blank:
    """A number to fill in. `app.teaching.precision` sets `digits` and `rounding_error`."""

    label: str
    value: float
    expression: Expression | None = None  # computes `value` from the givens; None if no given is rounded
    column: str = ""  # if it can be given by pointing along the axis for this column,
    reach: float = 0  # how near is near enough
    digits: int = MIN_DIGITS  # significant digits that the answer must have
    rounding_error: float = 0  # the effect of rounding intermediate results to `digits`

    @classmethod
    def of(cls, line: Line, label: str = "") -> Self:
        """For a line whose operands are the question's givens."""
        return cls(label or line.label, float(line.value), line.expression)

    @property
    def unit(self) -> float:
        """The place value of the last required digit. An answer of 0 has `digits` decimal places."""
        exponent = math.floor(math.log10(abs(self.value) + self.rounding_error)) if self.value else -1
        return 10.0 ** (exponent + 1 - self.digits)

    @property
    def tolerance(self) -> float:
        """Half a unit for rounding the answer, plus the error of the working that leads to it."""
        return self.unit / 2 + max(GIVENS_ERROR * self.unit, self.rounding_error * 1.001)


@dataclass(frozen=True)
class Slip:
    """What a usual mistake would put in the blanks (None matches any number), and a sentence that names the mistake."""

    values: tuple[float | None, ...]
    text: str


@dataclass(frozen=True)
class Option:
    text: str
    is_right: bool  # in a tie, several are
    tone: int | None = None
    key: str = ""  # clicking a mark with this key chooses it
    slip: str = ""  # names the usual mistake that leads to it


@dataclass(frozen=True)
class Question:
    """It has blanks or options. The prompt says where in the run it is, so that it can stand on paper."""

    topic: str  # a word or two; a round takes a few questions of each
    prompt: str
    hint: str
    given: tuple[Fact, ...] = ()  # all that is needed to answer, besides the table
    blanks: tuple[Blank, ...] = ()
    options: tuple[Option, ...] = ()
    slips: tuple[Slip, ...] = ()
    figure: Callable[[], Layout] | None = None  # by default, that of the step before
    compared: tuple[Expression, ...] = ()  # computed from the givens; their order decides the right option
    # Identifies what is asked, if a later question can disclose it other than as a number: by having it in `discloses`
    # or as the label of a given.
    subject: str = ""
    discloses: tuple[str, ...] = ()  # the subjects of earlier questions whose answers can be read from this one's text
    predicts_state: bool = False  # a choice about the model's next state, which any later question may disclose

    @property
    def precision(self) -> str:
        """The instruction that accompanies the blanks; empty for a choice."""
        if not self.blanks:
            return ""
        return f"Give {self.blanks[0].digits} significant digits, or the exact value{'s' * (len(self.blanks) > 1)}."
