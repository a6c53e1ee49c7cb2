"""How much of a long run the all-working view sets out."""

from collections.abc import Iterable
from itertools import islice

from app.scene.story import Sheet

MOST_ROWS = 40
MOST_SHEETS = 30


def first_of(sheets: Iterable[Sheet], total: int) -> list[Sheet]:
    shown = list(islice(sheets, MOST_SHEETS))
    if total > len(shown):
        note = f"{total - len(shown):,} more tables are not set out here. The player and the API have every step."
        shown.append(Sheet("And so on", (), [], note=note))
    return shown


def cut_short(shown: int, count: int, noun: str) -> str:
    """A sentence to add to a note, if there is more than is shown."""
    return f" The first {shown} of {count:,} {noun} are shown." * (shown < count)
