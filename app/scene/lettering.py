"""How wide text will be, so that the server can lay figures out without overlaps."""

import json
from functools import lru_cache
from importlib.resources import files
from unicodedata import east_asian_width

SIZE = 15
SMALL = 14  # nothing in a figure is smaller
LINE = 1.43  # the height of the font's box, in ems

# Source Sans 3's advance widths, in thousandths of an em.
_ADVANCES: dict[str, dict[str, int]] = json.loads(files("app.scene").joinpath("advances.json").read_bytes())


def width(text: str, size: float = SIZE, bold: bool = False) -> float:
    return _ems(text[:200], bold) * size


@lru_cache(maxsize=8192)
def _ems(text: str, bold: bool) -> float:
    advances = _ADVANCES["bold" if bold else "regular"]
    return sum(advances.get(char) or (1150 if east_asian_width(char) in "WF" else 720) for char in text) / 1000


def fitted(text: str, room: float, size: float = SIZE, bold: bool = False) -> str:
    """The text, shortened with an ellipsis if it would not fit in `room`."""
    if width(text, size, bold) <= room + 0.01:
        return text
    stem, _, last = text.rpartition(" ")
    ending = f"…{last}" if stem and last.isdigit() and len(last) <= 3 else "…"  # Column 3 must not lose its 3
    kept = text[: int(room / size * 4) + 1]
    while kept and width(kept.rstrip() + ending, size, bold) > room:
        kept = kept[:-1]
    return kept.rstrip() + ending


def wrapped(text: str, room: float, size: float = SIZE) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
