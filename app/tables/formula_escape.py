"""A reversible escape for text that a spreadsheet would evaluate as a formula."""

import re

_FORMULA = re.compile(r"'*[-=+@\t\r]")


def escape_formula(text: str) -> str:
    """Prefix an apostrophe. Text that only looks escaped gets one too, so that `unescape_formula` is the inverse."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
