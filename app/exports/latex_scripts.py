"""The part of a LaTeX preamble that selects the engine and fonts for the characters in a document."""

import re
import unicodedata

# The complement of what pdflatex typesets with T1 and TS1 fonts.
_NEEDS_UNICODE_FONT = re.compile("[^\x00-\x7f\xa0-\u017f\u0218-\u021b–—‘’\u201a“”„†‡•…‰\u2039\u203a€™]|[ĦħĸĿŀŉŦŧſ]")
_CJK_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC")
# By the first word of a character's Unicode name: its babel locale, and fonts in order of preference.
_SCRIPTS = {
    "ARABIC": ("arabic", ("Noto Naskh Arabic", "Noto Sans Arabic", "DejaVu Sans", "Arial")),
    "HEBREW": ("hebrew", ("Noto Sans Hebrew", "DejaVu Sans", "Arial")),
    "DEVANAGARI": ("hindi", ("Noto Sans Devanagari", "Nirmala UI", "Devanagari Sangam MN")),
    "THAI": ("thai", ("Noto Sans Thai", "Tahoma")),
    "CJK": ("chinese", _CJK_FONTS),
    "HIRAGANA": ("japanese", ("Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans")),
    "HANGUL": ("korean", ("Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo")),
}
_SCRIPTS["KATAKANA"] = _SCRIPTS["HIRAGANA"]
_MAIN_FONTS = ("DejaVu Serif", "Noto Serif", "Times New Roman")  # all cover Greek, Cyrillic and extended Latin
_XETEX_FONTS = ("DejaVu Sans", "Arial")  # xelatex gets one font for everything; these also cover Arabic and Hebrew

_ANY_ENGINE = r"\ifPDFTeX \usepackage[T1]{fontenc}\usepackage{lmodern} \else \usepackage{fontspec} \fi"
_UNICODE_ENGINE = r"""% This paper has characters that pdflatex cannot typeset. Compile it with lualatex, or xelatex.
% If that stops at "Missing character", name an installed font that has the character in the lines below.
\RequireTUTeX
\usepackage{fontspec}"""


def build_font_setup(body: str) -> str:
    """Return preamble lines with which every character of `body` is either typeset or reported as an error."""
    lines = [r"\usepackage{iftex}", r"\tracinglostchars=3"]
    characters = set(_NEEDS_UNICODE_FONT.findall(body))
    if not characters:
        return "\n".join([*lines, _ANY_ENGINE])
    scripts = {unicodedata.name(character, "").partition(" ")[0] for character in characters}
    locales = dict(sorted(_SCRIPTS[script] for script in scripts & _SCRIPTS.keys()))
    cjk_fonts = [font for locale in ("japanese", "korean", "chinese") for font in locales.get(locale, ())]
    lines += [_UNICODE_ENGINE, r"\ifXeTeX", _select_font(r"\setmainfont", (*cjk_fonts, *_XETEX_FONTS)), r"\else"]
    lines += [
        r"\usepackage[english,bidi=basic]{babel}",
        _select_font(r"\babelfont{rm}[Renderer=HarfBuzz]", _MAIN_FONTS),
    ]
    for locale, fonts in locales.items():
        lines.append(rf"\babelprovide[import,onchar=ids fonts]{{{locale}}}")
        lines.append(_select_font(rf"\babelfont[{locale}]{{rm}}[Renderer=HarfBuzz]", fonts))
    return "\n".join([*lines, r"\fi"])


def _select_font(command: str, fonts: tuple[str, ...]) -> str:
    """Return LaTeX that passes the first installed one of `fonts` to `command`."""
    if not fonts:
        return ""
    return rf"\IfFontExistsTF{{{fonts[0]}}}{{{command}{{{fonts[0]}}}}}{{{_select_font(command, fonts[1:])}}}"
