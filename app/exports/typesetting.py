"""Fonts and text direction for labels in scripts that Source Sans 3 lacks.

resvg shapes a whole line with one script and one fallback font, so a line that mixes scripts comes out with missing or
misordered glyphs. Each such line is therefore split into runs of one font, and each run is a text chunk of its own.
"""

import re
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]
from fontTools.unicodedata import script, script_name  # type: ignore[import-untyped]
from PIL import Image
from resvg_py import svg_to_bytes

from app.scene import lettering
from app.scene.text_direction import LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK, RTL_NAME

PRIMARY_FAMILY = "Source Sans 3"
FONT_FILES = [
    str(files("app.exports") / "fonts" / f"{name}.ttf")
    for name in (
        "SourceSans3-Regular",
        "SourceSans3-Bold",
        "NotoSansArabic-Regular",
        "NotoSansDevanagari-Regular",
        "NotoSansHebrew-Regular",
        "NotoSansThai-Regular",
    )
]
MEASURING_ROW_HEIGHT, MEASURING_WIDTH, MEASURING_FONT_SIZE = 48, 2000, 16

_TEXT_ELEMENT = re.compile(r"<text ([^>]*)>([^<]*)")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_ANCHOR_OFFSETS = {"start": 0, "middle": 0.5, "end": 1}  # as a fraction of the line's width


class TextRun(NamedTuple):
    family: str
    text: str


def rasterize_svg(svg: str, zoom: float) -> bytes:
    """Return `svg` as a PNG. System fonts are slow to load, so they are used only for characters that ours lack."""
    families = _get_bundled_families()
    is_bundled = all(character in families for character in set(svg) if character.isprintable())
    return _render_png(_split_text_elements(svg, is_bundled), zoom, is_bundled)


def _render_png(svg: str, zoom: float, skip_system_fonts: bool) -> bytes:
    return bytes(svg_to_bytes(svg, zoom=zoom, font_files=FONT_FILES, skip_system_fonts=skip_system_fonts))


@cache
def _get_bundled_families() -> dict[str, str]:
    """Map each character to the family of the first of FONT_FILES that has it."""
    families: dict[str, str] = {}
    for path in reversed(FONT_FILES):
        with TTFont(path) as font:
            families |= dict.fromkeys(map(chr, font.getBestCmap()), font["name"].getBestFamilyName())
    return families


def _split_by_family(text: str) -> list[TextRun]:
    runs: list[TextRun] = []
    for character in text:
        family = _get_bundled_families().get(character) or f"Noto Sans {script_name(script(character))}"
        if runs and (family == runs[-1].family or script(character) == "Zinh"):  # combining marks and joiners
            runs[-1] = TextRun(runs[-1].family, runs[-1].text + character)
        else:
            runs.append(TextRun(family, character))
    return runs


def _split_in_visual_order(text: str) -> Iterator[TextRun]:
    for index, part in enumerate(RTL_NAME.split(text.replace(LEFT_TO_RIGHT_MARK, ""))):
        if index % 2 == 0:
            yield from _split_by_family(part)
        else:
            for family, run_text in reversed(_split_by_family(part)):
                yield TextRun(family, f"{RIGHT_TO_LEFT_MARK}{run_text}{RIGHT_TO_LEFT_MARK}")


def _format_chunks(runs: list[TextRun], x: float, y: float) -> str:
    """Lay `runs` out from (x, y). A tspan with `y` but no `x` starts a new chunk where the previous one ended."""
    chunks = "".join(
        f"<tspan y=\"{y:.1f}\" font-family=\"'{family}', '{PRIMARY_FAMILY}'\">{escape(text)}</tspan>"
        for family, text in runs
    )
    return f'<tspan x="{x:.1f}" text-anchor="start">{chunks}</tspan>'


def _measure_widths(lines: list[tuple[list[TextRun], str]], skip_system_fonts: bool) -> list[float]:
    """Return the width in ems of each (runs, font weight) in `lines`. Only resvg knows which fonts it will use."""
    height = MEASURING_ROW_HEIGHT
    rows = "".join(
        f'<text font-weight="{weight}">{_format_chunks(runs, 0, (index + 0.7) * height)}</text>'
        for index, (runs, weight) in enumerate(lines)
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{MEASURING_WIDTH}" height="{len(lines) * height}" '
        f'font-size="{MEASURING_FONT_SIZE}">{rows}</svg>'
    )
    image = Image.open(BytesIO(_render_png(svg, 1, skip_system_fonts)))
    boxes = (image.crop((0, top, image.width, top + height)).getbbox() for top in range(0, image.height, height))
    return [box[2] / MEASURING_FONT_SIZE if box else 0 for box in boxes]


def _split_text_elements(svg: str, skip_system_fonts: bool) -> str:
    """Rewrite each text element that needs a family other than PRIMARY_FAMILY as start-anchored chunks."""
    elements = {}
    for match in _TEXT_ELEMENT.finditer(svg):
        runs = [] if match[2].isascii() else list(_split_in_visual_order(unescape(match[2])))
        if any(run.family != PRIMARY_FAMILY for run in runs):
            elements[match[0]] = (match[1], dict(_ATTRIBUTE.findall(match[1])), runs)
    if not elements:
        return svg
    lines = [(runs, attributes.get("font-weight", "400")) for _, attributes, runs in elements.values()]
    replacements = {}
    for element, width in zip(elements, _measure_widths(lines, skip_system_fonts), strict=True):
        source, attributes, runs = elements[element]
        offset = _ANCHOR_OFFSETS[attributes.get("text-anchor", "start")] * width
        x = float(attributes.get("x", 0)) - offset * float(attributes.get("font-size", lettering.SIZE))
        replacements[element] = f"<text {source}>{_format_chunks(runs, x, float(attributes.get('y', 0)))}"
    return _TEXT_ELEMENT.sub(lambda match: replacements.get(match[0], match[0]), svg)
