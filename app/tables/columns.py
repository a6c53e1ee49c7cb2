"""From cells of text to typed columns, with a note for each decision that a reader might not expect."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np
from pydantic import FailFast, TypeAdapter

from app.arrays import Vector
from app.errors import Refusal
from app.tables.formula_escape import unescape_formula
from app.tables.numerals import OTHER_MARK, DecimalMark, read_number, read_numbers, symbols_in
from app.tables.table import Column, Kind
from app.words import counted, listed, quoted

MISSING_ANYWHERE = frozenset({"", "?"})
MISSING_NUMBER = MISSING_ANYWHERE | {"na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "..", "#div/0!"}
NaInText = Literal["auto", "missing", "category"]
Strays = Literal["refuse", "missing", "category"]
MOST_CATEGORIES = 50
LARGEST_NUMBER = 1e60  # sums of squares of anything smaller stay finite

_PLAIN_DIGITS = re.compile(r"[-+.\deE ]*", re.ASCII)
_FLOATS = TypeAdapter[list[float]](Annotated[list[float], FailFast()])  # about twice as fast as numpy
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|#|no\.?|nr\.?|index|row|rownames|unnamed: 0|)|.*[a-z](ID|Id)")
_COUNTER_NAME = re.compile(r".*id|day|example|instance|sample|case|obs\w*|s\.? ?no\.?", re.IGNORECASE)
_WITH_UNIT = re.compile(r"[-+−]?[\d.,]*\d(?P<space>\s?)(?P<unit>(?:[^\W\d_]|°)[^\s\d]{0,7})")
_DATE = re.compile(r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d{4}|\d\d))([ T]\d\d?:\d\d.*)?")


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


@dataclass
class ColumnReader:
    decimal_mark: DecimalMark
    place_of: Callable[[int], str]  # where a row is, in words that lead a person to it
    notes: list[str] = field(default_factory=list)
    na_in_text: NaInText = "auto"
    strays: Strays = "refuse"
    doubts: dict[str, str] = field(default_factory=dict)
    missing_words: set[str] = field(default_factory=set)

    def read(self, names: list[str], headings: list[str], cells: list[Sequence[str]]) -> tuple[Column, ...]:
        """`headings` are the names as the file gave them, which may be blank."""
        # Numbers come first, because they show how this file writes a missing cell.
        numbers = [self._numbers(name, column) for name, column in zip(names, cells, strict=True)]
        if self.na_in_text != "auto":
            self.missing_words = set()
        if self.missing_words:
            words = listed(map(quoted, sorted(self.missing_words)))
            self.notes.append(f"{words} stands among numbers, so it is read as a missing cell in every column.")
        columns: list[Column] = []
        for position, (name, values) in enumerate(zip(names, numbers, strict=True)):
            leading = is_leading_column(columns, len(names))
            if values is None:
                columns.append(self._categories(name, cells[position], leading))
            else:
                columns.append(Column(name, infer_kind_of_numbers(values, headings[position], leading), values))
        return tuple(columns)

    def _numbers(self, name: str, cells: Sequence[str]) -> Vector | None:
        numbers = self._plain_numbers(cells)
        if numbers is None:
            numbers = self._written_numbers(name, cells)
        if numbers is not None and (huge := np.abs(numbers) > LARGEST_NUMBER).any():
            raise self._bad_cell(name, cells, int(huge.argmax()), "is too large to calculate with")
        return numbers

    def _plain_numbers(self, cells: Sequence[str]) -> Vector | None:
        if self.decimal_mark == "." and _PLAIN_DIGITS.fullmatch("".join(cells)):
            with suppress(ValueError):
                return np.array(_FLOATS.validate_python(cells))
        return None

    def _written_numbers(self, name: str, cells: Sequence[str]) -> Vector | None:
        written = [cell for cell in dict.fromkeys(cells) if cell.strip().lower() not in MISSING_NUMBER]
        texts = [cell.strip() for cell in written]
        if not texts or all(map(is_date, texts)):
            return None
        if unit := _shared_unit(texts):
            self.notes.append(f"{quoted(name)} is read as numbers, in {quoted(unit)}.")
            texts = [text.removesuffix(unit).rstrip() for text in texts]
        for mark in (self.decimal_mark, OTHER_MARK[self.decimal_mark]):
            if (numbers := read_numbers(texts, mark)) is not None:
                if len(symbols := symbols_in(texts)) > 1:
                    raise Refusal(
                        f"{quoted(name)} mixes numbers in different units ({listed(symbols)}). Use one of them."
                    )
                self._note_other_reading(name, texts, mark)
                self.missing_words |= {cell.strip() for cell in set(cells).difference(written)} - MISSING_ANYWHERE
                number_of = dict(zip(written, numbers.tolist(), strict=True))
                return np.array([number_of.get(cell, np.nan) for cell in cells])
        if not (strays := self._strays(name, cells, written)):
            if len(texts) > 2 and all(map(_WITH_UNIT.fullmatch, texts)) and " " in texts[0]:
                self.notes.append(f"{quoted(name)} holds numbers in different units, so it is read as categories.")
            return None
        if self.strays == "refuse":
            fault = "is not a number, unlike the rest of its column"
            raise self._bad_cell(name, cells, cells.index(strays[0]), fault, ", or choose how to read stray words")
        outcome = "is read as missing" if self.strays == "missing" else "makes it a column of categories"
        self.notes.append(f"In {quoted(name)}, {listed(map(quoted, strays))} is not a number, and {outcome}.")
        blanked = set(strays)
        return (
            self._written_numbers(name, ["" if cell in blanked else cell for cell in cells])
            if self.strays == "missing"
            else None
        )

    def _note_other_reading(self, name: str, texts: list[str], mark: DecimalMark) -> None:
        grouped = next((text for text in texts if "," in text or OTHER_MARK[mark] in text), None)
        if grouped and read_numbers(texts, OTHER_MARK[mark]) is not None:
            one, other = (f"{read_number(grouped, each):.15g}" for each in (mark, OTHER_MARK[mark]))
            doubt = f"In {quoted(name)}, {quoted(grouped)} is read as {one}. Is that right, or is it {other}?"
            self.doubts.setdefault("decimal_mark", doubt)

    def _strays(self, name: str, cells: Sequence[str], written: list[str]) -> list[str]:
        """The few words in a column of numbers, which must not quietly turn it into categories."""
        counts = Counter(cells)
        present = sum(counts[cell] for cell in written)
        most_slips = min(max(1, present // 20), present // 3)
        strays: list[str] = []
        slips = 0
        for cell in written:
            if read_number(cell) is None:
                strays.append(cell)
                slips += counts[cell]
                if slips > most_slips:
                    return []
        if strays:
            return strays
        odd = next(cell for cell in written if read_numbers([cell.strip()], self.decimal_mark) is None)
        raise self._bad_cell(name, cells, cells.index(odd), "has a different decimal mark from the rest of its column")

    def _bad_cell(self, name: str, cells: Sequence[str], row: int, fault: str, way_out: str = "") -> Refusal:
        where = f"{self.place_of(row)}, column {quoted(name)}"
        return Refusal(f"{quoted(cells[row].strip())} ({where}) {fault}. Correct that cell or leave it blank{way_out}.")

    def _is_missing(self, text: str) -> bool:
        asked = self.na_in_text == "missing" and text.lower() in MISSING_NUMBER
        return asked or text in MISSING_ANYWHERE or text in self.missing_words

    def _categories(self, name: str, cells: Sequence[str], leading: bool) -> Column:
        counts = Counter(cells)
        spellings: dict[str, list[str]] = {}
        for cell in counts:
            if not self._is_missing(text := tidy(cell)):
                text = unescape_formula(text)
                # Case tells short codes apart: Aa and aa are different genotypes, but No and no are one answer.
                folded = unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
                spellings.setdefault(folded if len(text) > 2 or folded in ("no", "y", "n") else text, []).append(cell)
        labels = tuple(unescape_formula(tidy(max(group, key=counts.__getitem__))) for group in spellings.values())
        code_of = {cell: float(code) for code, group in enumerate(spellings.values()) for cell in group}
        if merged := [group for group in spellings.values() if len(group) > 1]:
            others = f", and likewise for {counted(len(merged) - 1, 'more value')}" if merged[1:] else ""
            self.notes.append(f"In {quoted(name)}, {listed(map(quoted, merged[0]))} are read as one value{others}.")
        if kept := [label for label in labels if label.lower() in MISSING_NUMBER]:
            self.notes.append(f"In {quoted(name)}, {listed(map(quoted, kept))} is kept as a category, not as missing.")
        codes = np.array([code_of.get(cell, np.nan) for cell in cells])
        return Column(name, infer_kind_of_text(labels, len(cells), leading), codes, labels)


def is_leading_column(preceding: Sequence[Column], column_count: int) -> bool:
    """Return whether the column after `preceding` is positioned where an identifier is expected."""
    return column_count > 2 and len(preceding) < column_count - 1 and all(column.names_rows for column in preceding)


def _shared_unit(texts: list[str]) -> str:
    """The unit, where every cell is a number and the same unit. 1A, 2A and 3A are more likely names."""
    first = _WITH_UNIT.fullmatch(texts[0])
    if not first or len(texts) < 3 or not all(text.endswith(first["unit"]) for text in texts):
        return ""
    if not (first["space"] or first["unit"] not in "ABCDEFabcdef" or any("." in text or "," in text for text in texts)):
        return ""
    amounts = [text.removesuffix(first["unit"]).rstrip() for text in texts]
    return first["unit"] if any(read_numbers(amounts, mark) is not None for mark in OTHER_MARK) else ""


def plain_kind(numbers: Vector) -> Kind:
    present = numbers[~np.isnan(numbers)]
    if not len(present) or (present != np.rint(present)).any():
        return Kind.REAL
    return Kind.BINARY if present.min() == 0 and present.max() == 1 else Kind.WHOLE


def infer_kind_of_numbers(numbers: Vector, heading: str, leading: bool) -> Kind:
    if (kind := plain_kind(numbers)) != Kind.WHOLE:
        return kind
    is_plausible = len(numbers) >= 30 or _COUNTER_NAME.fullmatch(heading)
    counts_rows = leading and is_plausible and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    named_as_id = _ID_NAME.fullmatch(heading) and len(np.unique(numbers)) == len(numbers)
    return Kind.IDENTIFIER if counts_rows or named_as_id else Kind.WHOLE


def infer_kind_of_text(labels: tuple[str, ...], row_count: int, leading: bool) -> Kind:
    if labels and all(map(is_date, labels)):
        return Kind.DATE
    if len(labels) > MOST_CATEGORIES or (leading and len(labels) == row_count > 2):
        return Kind.IDENTIFIER
    return Kind.BINARY if len(labels) == 2 else Kind.NOMINAL
