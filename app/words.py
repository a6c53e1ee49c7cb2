"""Small pieces of English that sentences are built from."""

import re
from collections.abc import Iterable

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def replace_control_characters(text: str) -> str:
    """Return `text` with a space in place of each character that XML 1.0 or LaTeX cannot hold.

    These are the C0 and C1 controls and DEL (except tab, line feed and carriage return), surrogates, U+FFFE and U+FFFF.
    The replacement is a space because pdflatex has no U+FFFD.
    """
    return _CONTROL_CHARACTERS.sub(" ", text)


def shortened(text: str, longest: int = 32) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def quoted(text: object) -> str:
    return f"“{shortened(str(text), 60)}”"


def listed(items: Iterable[object], joiner: str = "and", most: int = 8) -> str:
    """'a, b and c', with the tail of a long list counted instead of named."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def superscript(power: int) -> str:
    return str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
