"""The words and working of a step."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

from markupsafe import Markup

from app.lazy import cached_property
from app.scene.arithmetic import Expression, Number, expand_elided, find_elided
from app.scene.notation import LATEX, MATHML, TEXT, Notation
from app.scene.numbers import MOST_DIGITS, get_bound, numeral, same, shown_digits, typeset

TERMS_PER_PAGE = 200


def _mathml(pieces: list[str]) -> Markup:
    return Markup("".join(f"<math>{piece}</math>" for piece in pieces))


@dataclass(frozen=True)
class Line:
    """One line of working. `value` is the number that the algorithm computed, which `expression` must come to."""

    label: str
    expression: Expression
    value: float
    then: Expression | None = None  # a simpler form on the way, such as 19/6 after a long sum over 6
    tone: int | None = None
    key: str = ""
    chosen: bool = False
    digits: int = field(default_factory=shown_digits.get)

    @cached_property
    def _literal(self) -> str:
        return bound.literal if (bound := get_bound(self.value)) else numeral(self._shown, self.digits)

    @cached_property
    def _shown(self) -> float:
        """0 where the terms cancel, and the algorithm was left with 1e-17 or so of rounding."""
        return 0.0 if 0 < abs(self.value) < 1e-11 and self.expression.evaluate() == 0 else self.value

    @cached_property
    def _forms(self) -> list[tuple[Expression, int]]:
        """Each form with the fewest digits from which a calculator gets the printed result."""
        forms = [self.expression] if self.then is None else [self.expression, self.then]
        return [(form, self._digits_for(form)) for form in forms if not isinstance(form, Number)]

    def _digits_for(self, form: Expression) -> int:
        if get_bound(self.value):
            return self.digits
        mantissa, _, exponent = self._literal.partition("e")
        last_place = 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
        printed = float(self._literal)
        # A short exact result such as 0.5 is held to all the digits on show, not just to its own.
        leeway = min(last_place, 10.0 ** (1 - self.digits) * abs(printed) or 1e-6) if self._exact else last_place
        for digits in range(self.digits, MOST_DIGITS):
            try:
                if abs(form.evaluate(digits) - printed) < leeway / 2:
                    return digits
            except (ValueError, ArithmeticError):
                continue
        return self.digits + 2  # the result lies on a rounding edge, where no number of digits decides it

    @property
    def _exact(self) -> bool:
        return same(float(self._literal), self._shown)

    @property
    def is_calculation(self) -> bool:
        """Whether there is working, and all of it shows."""
        return bool(self._forms) and "⋯" not in self.text

    @property
    def omitted_count(self) -> int:
        """The length of the longest run of terms that an ellipsis stands for."""
        return max((len(elided.indices) for elided in find_elided((self.expression, self.then))), default=0)

    @property
    def page_count(self) -> int:
        return math.ceil(self.omitted_count / TERMS_PER_PAGE)

    def expand(self, page: int = 1) -> Self:
        """Return this line with its omitted terms written out, TERMS_PER_PAGE on each `page` (from 1)."""
        window = slice((page - 1) * TERMS_PER_PAGE, page * TERMS_PER_PAGE)
        then = self.then and expand_elided(self.then, window)
        return replace(self, expression=expand_elided(self.expression, window), then=then)

    def left_side(self, notation: Notation) -> str:
        return notation.operator("=").join(form.write(notation, digits) for form, digits in self._forms)

    @property
    def relation(self) -> str:
        if bound := get_bound(self.value):
            return bound.relation
        return "=" if self._exact else "≈"

    @property
    def result(self) -> str:
        return typeset(self._literal)

    def _write(self, notation: Notation) -> str:
        left = self.left_side(notation)
        has_relation = left or get_bound(self.value)
        return (left + notation.operator(self.relation) if has_relation else "") + notation.number(self._literal)

    @property
    def text(self) -> str:
        return self._write(TEXT)

    @property
    def latex(self) -> str:
        return self._write(LATEX)

    @property
    def mathml(self) -> Markup:
        """Everything left of the result."""
        pieces: list[str] = []
        for form, digits in self._forms:
            first, *rest = form.pieces(MATHML, digits)
            pieces += [MATHML.operator("=") + first if pieces else first, *rest]
        return _mathml(pieces)


@dataclass(frozen=True)
class Formula:
    """The working's rule in symbols."""

    label: str
    expression: Expression
    legend: str = ""  # what each symbol stands for

    @property
    def text(self) -> str:
        return self.expression.write(TEXT, shown_digits.get())

    @property
    def latex(self) -> str:
        return self.expression.write(LATEX, shown_digits.get())

    @property
    def mathml(self) -> Markup:
        first, *rest = self.expression.pieces(MATHML, shown_digits.get())
        return _mathml([MATHML.operator("=") + first, *rest])


@dataclass(frozen=True)
class Fact:
    """Where some of the working's numbers come from, or a result that needs no arithmetic."""

    label: str
    text: str
    tone: int | None = None
    key: str = ""


@dataclass(frozen=True)
class Offer:
    """A link to the same run with other settings."""

    text: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class Story:
    where: tuple[str, ...]
    headline: str
    text: str
    recipe_line: int | None = None
    facts: tuple[Fact, ...] = ()
    formula: Formula | None = None
    working: tuple[Line, ...] = ()
    offer: Offer | None = None
    instruction: str = ""  # the end of `text`, if that tells the reader to drag or click the figure

    def add_instruction(self, sentence: str) -> Self:
        return replace(self, text=f"{self.text} {sentence}", instruction=sentence) if sentence else self

    def remove_instruction(self) -> Self:
        """Return the story for a figure that does not respond, such as one in a lesson or an export."""
        return replace(self, text=self.text.removesuffix(self.instruction).rstrip(), instruction="")


@dataclass(frozen=True)
class Sheet:
    """A table of the all-working view, as an exam answer would set it out."""

    title: str
    header: tuple[str, ...]
    rows: list[list[str]]
    marked: frozenset[tuple[int, int]] = frozenset()  # (row, column) of the cells that decide something
    note: str = ""
