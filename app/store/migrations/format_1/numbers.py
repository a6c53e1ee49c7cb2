"""Format 1: parsing numbers and normalising text."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from app.arrays import Vector
from app.tables.table import Kind

MISSING_TEXTS = frozenset({"", "?"})
MISSING_NUMBERS = MISSING_TEXTS | {"na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "..", "#div/0!"}
OTHER_MARK = {".": ",", ",": "."}

_SPACES = " \u00a0\u202f\u2009"
_SYMBOL = re.compile(rf"[{_SPACES}]?[$€£¥₹%][{_SPACES}]?")
_PARENTHESIZED = re.compile(r"^\((.*)\)$", re.MULTILINE)


def _compile_number_lines(mark: str) -> re.Pattern[str]:
    group = f"[{OTHER_MARK[mark]}'’{_SPACES}]"
    integer = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{2}})*(?:{group}\d{{3}})+(?!\d)|\d++)"
    return re.compile(rf"(?:[-+]?(?:{integer}(?:[{mark}]\d*+)?|[{mark}]\d++)(?:[eE][-+]?\d++)?\n)*+", re.ASCII)


_NUMBER_LINES = {mark: _compile_number_lines(mark) for mark in OTHER_MARK}
_TRANSLATIONS = {mark: str.maketrans(mark, ".", f"{other}'’{_SPACES}") for mark, other in OTHER_MARK.items()}


def parse_numbers(texts: Sequence[str], mark: str) -> Vector | None:
    """Return all of `texts` as numbers with the decimal mark `mark`, or None if any is not one."""
    lines = _PARENTHESIZED.sub(r"-\1", _SYMBOL.sub("", "\n".join(texts))).replace("−", "-").replace("–", "-") + "\n"
    if lines.count("\n") != len(texts) or not _NUMBER_LINES[mark].fullmatch(lines):
        return None
    return np.array(lines.translate(_TRANSLATIONS[mark]).split(), dtype=float)


def parse_number(text: str, preferred_mark: str = ".") -> float | None:
    for mark in (preferred_mark, OTHER_MARK[preferred_mark]):
        if (numbers := parse_numbers([text.strip()], mark)) is not None:
            return float(numbers[0])
    return None


def format_both_readings(text: str, mark: str) -> str:
    first, second = (f"{parse_number(text, candidate):.15g}" for candidate in (mark, OTHER_MARK[mark]))
    return f"is read as {first}. Is that right, or is it {second}?"


def normalize_text(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def infer_numeric_kind(values: Vector) -> Kind:
    present = values[~np.isnan(values)]
    if not len(present) or (present != np.rint(present)).any():
        return Kind.REAL
    return Kind.BINARY if present.min() == 0 and present.max() == 1 else Kind.WHOLE
