"""How numbers are printed: about four significant digits, real minus signs, thousands separators."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from app.words import superscript

DEFAULT_DIGITS = 4
MOST_DIGITS = 17
LONGEST_WHOLE = 12  # digits; a larger result prints as a power of ten, since its last ones mean nothing
MAX_DECIMALS_BELOW_ONE = 6
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

shown_digits = ContextVar("shown_digits", default=DEFAULT_DIGITS)


@contextmanager
def showing(digits: int) -> Iterator[None]:
    token = shown_digits.set(digits)
    try:
        yield
    finally:
        shown_digits.reset(token)


def same(a: float, b: float) -> bool:
    """Equal but for the last few bits, as 0.1 + 0.2 and 0.3 are."""
    return math.isclose(a, b, rel_tol=1e-13)


class OpenProbability(float):
    """A probability strictly between 0 and 1, such as a sigmoid's, even where floating point rounds it to 0 or 1.

    Near either end it prints as a bound. Arithmetic on it gives a plain float.
    """


class Bound(NamedTuple):
    relation: str
    word: str
    literal: str


def get_bound(value: float) -> Bound | None:
    """Return the bound to print in place of an `OpenProbability` that is too close to 0 or 1 to print."""
    if not isinstance(value, OpenProbability):
        return None
    if value > float(highest := "0." + "9" * MAX_DECIMALS_BELOW_ONE):
        return Bound(">", "over", highest)
    return Bound("<", "under", "1e-300") if value < 1e-300 else None


def mark_probabilities(distribution: Iterable[float]) -> list[float]:
    """Return a distribution that may hold exact zeros, with its other entries open unless one of them is certain."""
    values = list(distribution)
    is_certain = sum(map(bool, values)) == 1
    return [OpenProbability(value) if value and not is_certain else value for value in values]


def numeral(value: float, digits: int | None = None, *, spare: int = 2) -> str:
    """A float literal. A value that is exact within `spare` more digits is given whole: 3.125, never 3.13."""
    digits = digits or shown_digits.get()
    if value == 0:
        return "0"
    if digits >= MOST_DIGITS:
        return repr(float(value)).removesuffix(".0")
    power = math.floor(math.log10(abs(value)))
    if not -6 <= power < LONGEST_WHOLE + 3 * (digits >= 12):
        mantissa, exponent = f"{value:.{max(digits - 2, 1)}e}".split("e")
        return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    decimals = max(digits - 1 - power, 0) if power >= -1 else digits - 2 - power
    while decimals < MAX_DECIMALS_BELOW_ONE and power == -1 and abs(round(value, decimals)) == 1:
        decimals += 1  # 0.99997 must not print as 1.0000
    longer = f"{value:.{decimals + spare}f}"
    # With a dozen digits to play with, any number would pass for exact.
    if same(float(longer), value) and (digits >= 12 or power + decimals + spare < 11):
        return longer.rstrip("0").rstrip(".") if "." in longer else longer
    return f"{value:.{decimals}f}"


def typeset(literal: str) -> str:
    mantissa, _, exponent = literal.partition("e")
    whole, point, fraction = mantissa.removeprefix("-").partition(".")
    text = f"{'−' * mantissa.startswith('-')}{int(whole):,}{point}{fraction}"
    return f"{text} × 10{superscript(int(exponent))}" if exponent else text


def number(value: float, digits: int | None = None) -> str:
    if bound := get_bound(value):
        return f"{bound.word} {typeset(bound.literal)}"
    return typeset(numeral(value, digits))


def brief(value: float) -> str:
    """For figures, where room is short."""
    if bound := get_bound(value):
        return bound.relation + typeset(bound.literal)
    return typeset(numeral(value, spare=0))


def datum(value: float) -> str:
    """A cell or a threshold, with every digit that it has."""
    return typeset(numeral(value, 12, spare=3))


def percent(share: float) -> str:
    """Never 100% or 0% unless it is."""
    decimals = next((d for d in range(1, 6) if 0 < round(100 * share, d) < 100), None)
    if decimals is None and (isinstance(share, OpenProbability) or (0 < share < 1 and not same(share, 1))):
        return "over 99.99999%" if share > 0.5 else "under 0.00001%"
    return f"{100 * share:.{decimals or 1}f}".removesuffix(".0") + "%"


def coordinates(values: Iterable[float], most: int = 4) -> str:
    texts = [number(value) for value in values]
    separator = "; " if any("," in text for text in texts) else ", "
    return f"({separator.join(texts if len(texts) <= most else [*texts[: most - 2], '…', texts[-1]])})"


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)
