"""Keeping left-to-right sentences and arithmetic in order around right-to-left names."""

import re

LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"

_RTL = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RTL_WORDS = rf"{_RTL}(?:[ 0-9_/.\u200c\u200d-]*{_RTL})*"
# Words, then perhaps a bracketed unit, a final number or an ellipsis. Operators and commas are not part of it.
RTL_NAME = re.compile(rf"({_RTL_WORDS}(?: ?\({_RTL_WORDS}\)| [0-9]+(?=<|$)|…)?)")
_RTL_CHARACTER = re.compile(_RTL)
_TAG_OR_TEXTAREA = re.compile(r"(<textarea[^>]*>[^<]*|<[^>]*>)")


def mark_text_direction(text: str) -> str:
    """Add a left-to-right mark after each right-to-left name, so that arithmetic after the name keeps its order."""
    return RTL_NAME.sub(rf"\1{LEFT_TO_RIGHT_MARK}", text)


def mark_html_text_direction(html: str) -> str:
    """Apply `mark_text_direction` to the text of `html`, but not to attributes or textareas, which forms submit."""
    if not _RTL_CHARACTER.search(html):
        return html
    parts = _TAG_OR_TEXTAREA.split(html)
    parts[::2] = map(mark_text_direction, parts[::2])
    return "".join(parts)
