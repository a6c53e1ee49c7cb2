"""Format 1: text cells as typed columns."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from app.arrays import Vector
from app.store.migrations.format_1.numbers import (
    MISSING_NUMBERS,
    MISSING_TEXTS,
    OTHER_MARK,
    format_both_readings,
    infer_numeric_kind,
    normalize_text,
    parse_number,
    parse_numbers,
)
from app.tables.table import Column, Kind
from app.words import counted, listed, quoted

MAX_CATEGORIES = 50
_PLAIN_DIGITS = re.compile(r"[-+.\deE ]*", re.ASCII)
_FLOATS = TypeAdapter(list[float])
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|#|no\.?|nr\.?|index|row|rownames|unnamed: 0|)|.*[a-z](ID|Id)")
_COUNTER_NAME = re.compile(r".*id|day|example|instance|sample|case|obs\w*|s\.? ?no\.?", re.IGNORECASE)
_NUMBER_WITH_UNIT = re.compile(r"[-+−]?[\d.,]*\d(?P<space>\s?)(?P<unit>(?:[^\W\d_]|°)[^\s\d]{0,7})")
_DATE = re.compile(r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d{4}|\d\d))([ T]\d\d?:\d\d.*)?")


@dataclass
class ColumnParser:
    reading: dict[str, Any]
    notes: list[str]
    questions: dict[str, str]
    missing_markers: set[str] = field(default_factory=set)

    def parse_columns(self, names: list[str], headings: list[str], cells: list[list[str]]) -> tuple[Column, ...]:
        numbers = [self._parse_numeric(name, column) for name, column in zip(names, cells, strict=True)]
        if self.reading["na_in_text"] != "auto":
            self.missing_markers = set()
        if self.missing_markers:
            markers = listed(map(quoted, sorted(self.missing_markers)))
            self.notes.append(f"{markers} stands among numbers, so it is read as a missing cell in every column.")
        columns: list[Column] = []
        for index, (name, values) in enumerate(zip(names, numbers, strict=True)):
            is_leading = len(names) > 2 and index < len(names) - 1 and all(map(is_row_label, columns))
            if values is None:
                columns.append(self._parse_categorical(name, cells[index], is_leading))
            else:
                columns.append(Column(name, _infer_kind_of_numbers(values, headings[index], is_leading), values))
        return tuple(columns)

    def _parse_numeric(self, name: str, cells: list[str]) -> Vector | None:
        if self.reading["decimal_mark"] == "." and _PLAIN_DIGITS.fullmatch("".join(cells)):
            with suppress(ValueError):
                return np.array(_FLOATS.validate_python(cells))
        return self._parse_formatted_numbers(name, cells)

    def _parse_formatted_numbers(self, name: str, cells: list[str]) -> Vector | None:
        distinct_cells = [cell for cell in dict.fromkeys(cells) if cell.strip().lower() not in MISSING_NUMBERS]
        texts = [cell.strip() for cell in distinct_cells]
        if not texts or all(map(_DATE.fullmatch, texts)):
            return None
        if unit := _find_common_unit(texts):
            self.notes.append(f"{quoted(name)} is read as numbers, in {quoted(unit)}.")
            texts = [text.removesuffix(unit).rstrip() for text in texts]
        for mark in (self.reading["decimal_mark"], OTHER_MARK[self.reading["decimal_mark"]]):
            if (numbers := parse_numbers(texts, mark)) is None:
                continue
            ambiguous = next((text for text in texts if "," in text or OTHER_MARK[mark] in text), None)
            if ambiguous and parse_numbers(texts, OTHER_MARK[mark]) is not None:
                question = f"In {quoted(name)}, {quoted(ambiguous)} {format_both_readings(ambiguous, mark)}"
                self.questions.setdefault("decimal_mark", question)
            self.missing_markers |= {cell.strip() for cell in set(cells).difference(distinct_cells)} - MISSING_TEXTS
            values = dict(zip(distinct_cells, numbers.tolist(), strict=True))
            return np.array([values.get(cell, np.nan) for cell in cells])
        if not (outliers := _find_non_numeric_outliers(cells, distinct_cells)):
            if len(texts) > 2 and all(map(_NUMBER_WITH_UNIT.fullmatch, texts)) and " " in texts[0]:
                self.notes.append(f"{quoted(name)} holds numbers in different units, so it is read as categories.")
            return None
        is_missing = self.reading["strays"] == "missing"
        outcome = "is read as missing" if is_missing else "makes it a column of categories"
        self.notes.append(f"In {quoted(name)}, {listed(map(quoted, outliers))} is not a number, and {outcome}.")
        if not is_missing:
            return None
        return self._parse_formatted_numbers(name, ["" if cell in outliers else cell for cell in cells])

    def _parse_categorical(self, name: str, cells: list[str], is_leading: bool) -> Column:
        counts = Counter(cells)
        spellings: dict[str, list[str]] = {}
        for cell in counts:
            text = normalize_text(cell)
            is_na = self.reading["na_in_text"] == "missing" and text.lower() in MISSING_NUMBERS
            if not (is_na or text in MISSING_TEXTS or text in self.missing_markers):
                folded = unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
                spellings.setdefault(folded if len(text) > 2 or folded in ("no", "y", "n") else text, []).append(cell)
        labels = tuple(normalize_text(max(group, key=counts.__getitem__)) for group in spellings.values())
        if merged := [group for group in spellings.values() if len(group) > 1]:
            others = f", and likewise for {counted(len(merged) - 1, 'more value')}" if merged[1:] else ""
            self.notes.append(f"In {quoted(name)}, {listed(map(quoted, merged[0]))} are read as one value{others}.")
        if na_labels := [quoted(label) for label in labels if label.lower() in MISSING_NUMBERS]:
            self.notes.append(f"In {quoted(name)}, {listed(na_labels)} is kept as a category, not as missing.")
        codes = {cell: float(code) for code, group in enumerate(spellings.values()) for cell in group}
        values = np.array([codes.get(cell, np.nan) for cell in cells])
        return Column(name, _infer_kind_of_text(labels, len(cells), is_leading), values, labels)


def is_row_label(column: Column) -> bool:
    return column.kind in (Kind.IDENTIFIER, Kind.DATE)


def _find_non_numeric_outliers(cells: list[str], distinct_cells: list[str]) -> dict[str, int]:
    """Return the count of each non-numeric cell, or nothing if they are too many for a numeric column."""
    counts = Counter(cells)
    present_count = sum(counts[cell] for cell in distinct_cells)
    outliers = {cell: counts[cell] for cell in distinct_cells if parse_number(cell) is None}
    return outliers if sum(outliers.values()) <= min(max(1, present_count // 20), present_count // 3) else {}


def _find_common_unit(texts: list[str]) -> str:
    match = _NUMBER_WITH_UNIT.fullmatch(texts[0])
    if not match or len(texts) < 3 or not all(text.endswith(match["unit"]) for text in texts):
        return ""
    if not (match["space"] or match["unit"] not in "ABCDEFabcdef" or any("." in text or "," in text for text in texts)):
        return ""
    amounts = [text.removesuffix(match["unit"]).rstrip() for text in texts]
    return match["unit"] if any(parse_numbers(amounts, mark) is not None for mark in OTHER_MARK) else ""


def _infer_kind_of_numbers(values: Vector, heading: str, is_leading: bool) -> Kind:
    if (kind := infer_numeric_kind(values)) != Kind.WHOLE:
        return kind
    may_be_counter = is_leading and (len(values) >= 30 or _COUNTER_NAME.fullmatch(heading))
    is_counter = may_be_counter and values[0] in (0, 1) and (np.diff(values) == 1).all()
    is_named_id = _ID_NAME.fullmatch(heading) and len(np.unique(values)) == len(values)
    return Kind.IDENTIFIER if is_counter or is_named_id else Kind.WHOLE


def _infer_kind_of_text(labels: tuple[str, ...], row_count: int, is_leading: bool) -> Kind:
    if labels and all(map(_DATE.fullmatch, labels)):
        return Kind.DATE
    if len(labels) > MAX_CATEGORIES or (is_leading and len(labels) == row_count > 2):
        return Kind.IDENTIFIER
    return Kind.BINARY if len(labels) == 2 else Kind.NOMINAL
