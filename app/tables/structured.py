"""Formats that say for themselves where their table is: ARFF, and JSON records."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import arff

from app.config import Limits
from app.errors import Refusal
from app.tables.build import check_size
from app.tables.extent import Record
from app.words import quoted


def _text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def arff_records(lines: Iterable[str]) -> Iterator[Record]:
    try:
        relation = arff.load((line.lstrip("\ufeff") for line in lines), return_type=arff.DENSE_GEN)
        yield Record(0, [name for name, _ in relation["attributes"]])
        for number, row in enumerate(relation["data"], 1):
            yield Record(number, list(map(_text, row)))
    except (arff.ArffException, ValueError, IndexError) as error:
        raise Refusal(f"The ARFF file cannot be read: {_complaint(error)}") from None


def _complaint(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):  # liac-arff formats its message with %, which a line of the file may hold
        return "one of its lines is not valid."


def json_records(text: str, limits: Limits) -> Iterator[Record]:
    """A list of objects, perhaps under one key, or an object on each line."""
    rows = _objects(text.lstrip("\ufeff").strip())
    names = list(dict.fromkeys(name for row in rows for name in row))
    check_size(len(rows), len(names), limits)
    yield Record(0, names)
    for number, row in enumerate(rows, 1):
        if nested := next((name for name, value in row.items() if isinstance(value, dict | list)), None):
            raise Refusal(
                f"In record {number:,}, {quoted(nested)} holds more than one value. A table needs flat records."
            )
        yield Record(number, [_text(row.get(name)) for name in names])


def _objects(text: str) -> list[dict[str, Any]]:
    one_per_line = text.startswith("{") and text.partition("\n")[0].rstrip().endswith("}")
    try:
        data = [json.loads(line) for line in text.split("\n") if line.strip()] if one_per_line else json.loads(text)
        json.dumps(data, ensure_ascii=False).encode()  # an escape may have spelt half a surrogate pair
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The file looks like JSON, but cannot be read as it: {error}.") from None
    wrapper = data[0] if one_per_line and len(data) == 1 else data
    if (
        isinstance(wrapper, dict)
        and len(lists := [value for value in wrapper.values() if isinstance(value, list)]) == 1
    ):
        data = lists[0]
    if not (isinstance(data, list) and any(data) and all(isinstance(row, dict) for row in data)):
        raise Refusal('This JSON is not a table. Give a list of records, such as [{"x": 1, "y": "a"}].')
    return data
