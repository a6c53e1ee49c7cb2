"""Numbers as people write them: 1,5 and 1.5, 30,000 and $30 000, 12% and −3."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from app.arrays import Vector
from app.errors import Refusal
from app.words import quoted

DecimalMark = Literal[".", ","]
OTHER_MARK: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}

_SPACES = " \u00a0\u202f\u2009"
_DECORATION = re.compile(rf"[{_SPACES}]?[$€£¥₹%][{_SPACES}]?")
_BRACKETED = re.compile(r"^\((.*)\)$", re.MULTILINE)  # an accountant's minus sign


def _lines_of_numerals(mark: DecimalMark) -> re.Pattern[str]:
    group = f"[{OTHER_MARK[mark]}'’{_SPACES}]"
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{2}})*(?:{group}\d{{3}})+(?!\d)|\d++)"
    return re.compile(rf"(?:[-+]?(?:{whole}(?:[{mark}]\d*+)?|[{mark}]\d++)(?:[eE][-+]?\d++)?\n)*+", re.ASCII)


_NUMERALS = {mark: _lines_of_numerals(mark) for mark in OTHER_MARK}
_TO_PLAIN = {mark: str.maketrans(mark, ".", f"{other}'’{_SPACES}") for mark, other in OTHER_MARK.items()}


def read_numbers(texts: Sequence[str], mark: DecimalMark) -> Vector | None:
    """All of the texts as numbers, or None. They are joined first, so a long column takes one pass of each pattern."""
    lines = _BRACKETED.sub(r"-\1", _DECORATION.sub("", "\n".join(texts))).replace("−", "-").replace("–", "-") + "\n"
    if lines.count("\n") != len(texts) or not _NUMERALS[mark].fullmatch(lines):
        return None
    return np.array(lines.translate(_TO_PLAIN[mark]).split(), dtype=float)


def read_number(text: str, mark: DecimalMark = ".") -> float | None:
    """One number, in either style but preferring `mark`."""
    for candidate in (mark, OTHER_MARK[mark]):
        if (numbers := read_numbers([text.strip()], candidate)) is not None:
            return float(numbers[0])
    return None


def typed_number(text: str) -> float | None:
    """A number typed into the page or sent to the API, where a point is always the decimal mark."""
    point, comma = (read_number(text, mark) for mark in OTHER_MARK)
    if "," in text and point != comma:
        raise Refusal(f"{quoted(text)} could be {point:.15g} or {comma:.15g}. Write it as one of those.")
    return point


def symbols_in(texts: Sequence[str]) -> list[str]:
    """The different signs of money or per cent. Among per cents, a bare number counts as one more."""
    symbols = sorted(set(re.findall("[$€£¥₹%]", "".join(texts))))
    return (
        [*symbols, "none"] if symbols == ["%"] and any("%" not in text and text != "0" for text in texts) else symbols
    )


def decimal_mark_of(cells: Iterable[str], usual: DecimalMark) -> tuple[DecimalMark, str]:
    """The mark that the cells give away, as 2,25 does and 4,120 does not.

    Failing that, the usual one, with a cell that would read otherwise under the other.
    """
    votes, unsure = dict.fromkeys((usual, OTHER_MARK[usual]), 0), ""
    for cell in cells:
        if "," in cell or "." in cell:
            readings = [mark for mark in votes if read_numbers([cell.strip()], mark) is not None]
            if len(readings) == 1:
                votes[readings[0]] += 1
            elif readings:
                unsure = unsure or cell.strip()
    return max(votes, key=lambda mark: votes[mark]), "" if any(votes.values()) else unsure
