"""Expression trees over a step's numbers. They evaluate themselves and print in any notation."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import IntEnum
from itertools import pairwise
from typing import Any, ClassVar

from app.arrays import Vector
from app.scene.notation import MATHML, TEXT, Notation
from app.scene.numbers import LONGEST_WHOLE, numeral

LONGEST_PIECE = 24  # letters; a longer part of a line must be able to break on a narrow page


class Binding(IntEnum):
    """How tightly an expression holds together. A looser one is bracketed inside a tighter one."""

    SUM = 0
    NEGATIVE = 1
    PRODUCT = 2
    FRACTION = 3
    ATOM = 4


class Expression:
    binding = Binding.ATOM

    def evaluate(self, digits: int | None = None) -> float:
        """Exactly, or as a calculator would from operands printed to `digits`."""
        raise NotImplementedError

    def write(self, notation: Notation, digits: int) -> str:
        return notation.row(self.pieces(notation, digits))

    def pieces(self, notation: Notation, digits: int) -> list[str]:
        """The parts between which a narrow page may break the line."""
        return [self.write(notation, digits)]

    def operand(self, notation: Notation, digits: int, least: Binding) -> str:
        text = self.write(notation, digits)
        return notation.fenced(text) if self.binding < least else text

    def is_long(self, digits: int) -> bool:
        return len(self.write(TEXT, digits)) > LONGEST_PIECE

    def operand_pieces(self, notation: Notation, digits: int, least: Binding) -> list[str]:
        if notation is not MATHML or not self.is_long(digits):
            return [self.operand(notation, digits, least)]
        pieces = self.pieces(notation, digits)
        return _bracketed(notation, "(", pieces, ")") if self.binding < least else pieces

    def __add__(self, other: Operand) -> Expression:
        return Sum((*self.terms, ("+", term(other))))

    def __sub__(self, other: Operand) -> Expression:
        return Sum((*self.terms, ("−", term(other))))

    def __neg__(self) -> Expression:
        return Sum((("−", self),))

    def __mul__(self, other: Operand) -> Expression:
        return Product(self, term(other))

    def __truediv__(self, other: Operand) -> Expression:
        return Fraction(self, term(other))

    @property
    def terms(self) -> Terms:
        return self.signed if isinstance(self, Sum) else (("+", self),)


Operand = Expression | float
Terms = tuple[tuple[str, Expression], ...]  # each with its sign


def _led_by(notation: Notation, lead: str, pieces: list[str]) -> list[str]:
    return [notation.row([lead, pieces[0]]), *pieces[1:]]


def _bracketed(notation: Notation, opening: str, pieces: list[str], closing: str) -> list[str]:
    *most, last = _led_by(notation, notation.words(opening), pieces)
    return [*most, notation.row([last, notation.words(closing)])]


def term(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Number(float(operand))


@dataclass
class Number(Expression):
    value: float
    least_digits: int = 0

    def __post_init__(self) -> None:
        self.binding = Binding.NEGATIVE if self.value < 0 else Binding.ATOM
        if self.value and not 1e-6 <= abs(self.value) < 10**LONGEST_WHOLE:
            self.binding = Binding.NEGATIVE  # it prints as a product with a power of ten

    def evaluate(self, digits: int | None = None) -> float:
        return float(numeral(self.value, max(digits, self.least_digits))) if digits else self.value

    def write(self, notation: Notation, digits: int) -> str:
        return notation.number(numeral(self.value, max(digits, self.least_digits)))


@dataclass
class Symbol(Expression):
    name: str
    index: str = ""

    def write(self, notation: Notation, digits: int) -> str:
        return notation.symbol(self.name, self.index)


@dataclass
class Withheld(Symbol):
    """A number that is the answer to something else, and so goes by a name."""

    value: float = 0.0

    def evaluate(self, digits: int | None = None) -> float:
        return self.value


@dataclass
class Words(Expression):
    text: str

    def write(self, notation: Notation, digits: int) -> str:
        return notation.words(self.text)


@dataclass
class Elided(Expression):
    """The terms of a long sum, or the factors of a long product, that are not shown.

    `get_term(index)` builds the omitted term for each of `indices`. It is called only when the line is expanded.
    """

    value: float = 0.0
    indices: range = range(0)
    get_term: Callable[[int], Operand] = float
    operator: str = "+"

    def evaluate(self, digits: int | None = None) -> float:
        return self.value

    def write(self, notation: Notation, digits: int) -> str:
        return notation.ellipsis

    def expand(self, window: slice) -> Expression:
        """Return the terms at `indices[window]`, with an ellipsis on each side where more remain."""
        if not (shown := self.indices[window]):
            return self
        before, after = [Elided()] * (shown[0] > self.indices[0]), [Elided()] * (shown[-1] < self.indices[-1])
        return Expanded(self.value, (*before, *(term(self.get_term(index)) for index in shown), *after), self.operator)


@dataclass
class Expanded(Expression):
    """Terms that replace an `Elided` inside its sum or product, so they take no brackets of their own."""

    value: float
    parts: tuple[Expression, ...]
    operator: str

    def evaluate(self, digits: int | None = None) -> float:
        if any(isinstance(part, Elided) for part in self.parts):
            return self.value
        values = (part.evaluate(digits) for part in self.parts)
        return math.prod(values) if self.operator == "×" else math.fsum(values)

    def pieces(self, notation: Notation, digits: int) -> list[str]:
        pieces, *rest = (part.operand_pieces(notation, digits, Binding.PRODUCT) for part in self.parts)
        for following in rest:
            pieces += _led_by(notation, notation.operator(self.operator), following)
        return pieces


@dataclass
class Sum(Expression):
    signed: Terms
    binding = Binding.SUM

    def evaluate(self, digits: int | None = None) -> float:
        parts = [part.evaluate(digits) * (1 if sign == "+" else -1) for sign, part in self.terms]
        result = math.fsum(parts)
        return result if abs(result) > 1e-14 * max(map(abs, parts)) else 0.0  # as on paper, 0.1 + 0.2 − 0.3 is 0

    def pieces(self, notation: Notation, digits: int) -> list[str]:
        (sign, first), *rest = self.terms
        pieces = first.operand_pieces(notation, digits, Binding.NEGATIVE if sign == "+" else Binding.PRODUCT)
        if sign != "+":
            pieces = _led_by(notation, notation.prefix(sign), pieces)
        for sign, part in rest:
            pieces += _led_by(notation, notation.operator(sign), part.operand_pieces(notation, digits, Binding.PRODUCT))
        return pieces


@dataclass
class Product(Expression):
    left: Expression
    right: Expression
    binding = Binding.PRODUCT

    def evaluate(self, digits: int | None = None) -> float:
        return self.left.evaluate(digits) * self.right.evaluate(digits)

    def pieces(self, notation: Notation, digits: int) -> list[str]:
        is_letter = isinstance(self.left, Symbol) and isinstance(self.right, Symbol) and len(self.right.name) == 1
        implied = notation.stacks_fractions and (is_letter or isinstance(self.right, Log2 | Ln))
        sign = notation.words("\u2009") if implied else notation.operator("×")
        left, right = (part.operand_pieces(notation, digits, Binding.PRODUCT) for part in (self.left, self.right))
        pieces = [*left, *_led_by(notation, sign, right)]
        return pieces if notation is MATHML and self.is_long(digits) else [notation.row(pieces)]


@dataclass
class Fraction(Expression):
    top: Expression
    bottom: Expression
    binding = Binding.FRACTION

    def evaluate(self, digits: int | None = None) -> float:
        return self.top.evaluate(digits) / self.bottom.evaluate(digits)

    def write(self, notation: Notation, digits: int) -> str:
        least = Binding.SUM if notation.stacks_fractions else Binding.ATOM
        return notation.fraction(
            self.top.operand(notation, digits, least), self.bottom.operand(notation, digits, least)
        )

    def pieces(self, notation: Notation, digits: int) -> list[str]:
        """A bar cannot run along a broken line, so a long fraction is written as a division."""
        if max(len(part.write(TEXT, digits)) for part in (self.top, self.bottom)) <= LONGEST_PIECE + 4:
            return [self.write(notation, digits)]
        top, bottom = (part.operand_pieces(notation, digits, Binding.ATOM) for part in (self.top, self.bottom))
        return [*top, *_led_by(notation, notation.operator("÷"), bottom)]


@dataclass
class Square(Expression):
    base: Expression

    def evaluate(self, digits: int | None = None) -> float:
        return self.base.evaluate(digits) ** 2

    def write(self, notation: Notation, digits: int) -> str:
        return notation.square(self.base.operand(notation, digits, Binding.ATOM))


@dataclass
class Root(Expression):
    inner: Expression

    def evaluate(self, digits: int | None = None) -> float:
        return math.sqrt(self.inner.evaluate(digits))

    def write(self, notation: Notation, digits: int) -> str:
        return notation.root(self.inner.write(notation, digits))

    def pieces(self, notation: Notation, digits: int) -> list[str]:
        if len(self.inner.write(TEXT, digits)) <= LONGEST_PIECE + 6:
            return [self.write(notation, digits)]
        return _bracketed(notation, "√(", self.inner.pieces(notation, digits), ")")


@dataclass
class Absolute(Expression):
    inner: Expression

    def evaluate(self, digits: int | None = None) -> float:
        return abs(self.inner.evaluate(digits))

    def write(self, notation: Notation, digits: int) -> str:
        return notation.fenced(self.inner.write(notation, digits), "|", "|")


@dataclass
class Power(Expression):
    base: Expression
    exponent: Expression
    binding = Binding.FRACTION

    def evaluate(self, digits: int | None = None) -> float:
        return math.pow(self.base.evaluate(digits), self.exponent.evaluate(digits))

    def write(self, notation: Notation, digits: int) -> str:
        return notation.power(self.base.operand(notation, digits, Binding.ATOM), self.exponent.write(notation, digits))


@dataclass
class Call(Expression):
    inner: Expression
    name: ClassVar[str]
    function: ClassVar[Callable[[float], float]]

    def evaluate(self, digits: int | None = None) -> float:
        return type(self).function(self.inner.evaluate(digits))

    def write(self, notation: Notation, digits: int) -> str:
        bare = self.name != "exp" and isinstance(self.inner, Fraction | Symbol)
        return notation.call(self.name, self.inner.write(notation, digits), bare)

    def pieces(self, notation: Notation, digits: int) -> list[str]:
        if not self.inner.is_long(digits):
            return [self.write(notation, digits)]
        return _bracketed(notation, f"{self.name}(", self.inner.pieces(notation, digits), ")")


class Log2(Call):
    name, function = "log₂", math.log2


class Ln(Call):
    name, function = "ln", math.log


class Exp(Call):
    name, function = "exp", math.exp


class Tanh(Call):
    name, function = "tanh", math.tanh


@dataclass
class Largest(Expression):
    among: tuple[Expression, ...]

    def evaluate(self, digits: int | None = None) -> float:
        return max(part.evaluate(digits) for part in self.among)

    def write(self, notation: Notation, digits: int) -> str:
        # A semicolon, since a comma is also the thousands separator.
        parts = [piece for part in self.among for piece in (notation.words(";\u00a0"), part.write(notation, digits))]
        return notation.call("max", notation.row(parts[1:]), bare=False)


class Pi(Expression):
    def evaluate(self, digits: int | None = None) -> float:
        return math.pi

    def write(self, notation: Notation, digits: int) -> str:
        return notation.symbol("π", "")


@dataclass
class Sigma(Expression):
    """A sum in symbols."""

    inner: Expression

    def write(self, notation: Notation, digits: int) -> str:
        return notation.row([notation.sigma, self.inner.operand(notation, digits, Binding.PRODUCT)])


def rebuilt(part: Any, change: Callable[[Expression], Expression]) -> Any:
    """An expression with `change` applied to each of its parts, from the innermost out."""
    if isinstance(part, tuple):
        return tuple(rebuilt(each, change) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        part = replace(part, **{each.name: rebuilt(getattr(part, each.name), change) for each in fields(part)})
    return change(part) if isinstance(part, Expression) else part


def find_elided(part: Any) -> Iterator[Elided]:
    """Yield every `Elided` in an expression, or in a tuple of expressions."""
    if isinstance(part, Elided):
        yield part
    elif isinstance(part, tuple | Expression):
        for child in part if isinstance(part, tuple) else vars(part).values():
            yield from find_elided(child)


def expand_elided(expression: Expression, window: slice) -> Expression:
    """Return `expression` with the `window` of the omitted terms of each `Elided` written out."""
    expanded: Expression = rebuilt(expression, lambda part: part.expand(window) if isinstance(part, Elided) else part)
    return expanded


def ratio(top: float, bottom: float) -> Expression:
    return term(top) / bottom


def largest(*parts: Operand) -> Expression:
    return Largest(tuple(map(term, parts)))


def total(parts: Iterable[Operand], sign: str = "+") -> Expression:
    terms = tuple((sign, term(part)) for part in parts)
    return terms[0][1] if len(terms) == 1 and sign == "+" else Sum(terms)


def long_total(values: Vector, write: Callable[[int], Operand], most: int = 4, sign: str = "+") -> Expression:
    """The sum of `values`, with `write(i)` for each term shown. A long one shows its first few and its last.

    If those are all equal, the first term that differs is shown too: 1 + ⋯ + 1 would read as a sum of ones.
    """
    count = len(values)
    if count <= most:
        return total(map(write, range(count)), sign)
    shown = [*range(most - 2), count - 1]
    if (values[shown] == values[0]).all() and (differing := int((values != values[0]).argmax())):
        shown = [*range(max(most - 3, 1)), differing, count - 1]
    parts = [write(0)]
    for previous, index in pairwise(shown):
        if len(omitted := range(previous + 1, index)) > 1:
            parts.append(Elided(math.fsum(values[previous + 1 : index].tolist()), omitted, write, sign))
        else:
            parts += map(write, omitted)
        parts.append(write(index))
    return total(parts, sign)


def long_mean(values: Vector, most: int = 4) -> Expression:
    return long_total(values, values.item, most) / len(values)
