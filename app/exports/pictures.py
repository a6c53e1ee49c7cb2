"""A step as a picture that stands alone, and a run as an animation."""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached
from PIL import Image

from app.config import MEGABYTE
from app.exports.frames import Frame
from app.exports.typesetting import rasterize_svg
from app.scene import lettering
from app.scene.figures.multiples import frozen
from app.scene.layout import Panel, Picture, Room, arrange
from app.scene.marks import Box, Mark, Text
from app.scene.palette import CARD, INK, SOFT
from app.scene.text_direction import mark_text_direction
from app.words import replace_control_characters

WIDTH = 1088
FIGURE = Room(704, 612)
WORDS = Box(716, 22, 352, 574)  # beside it, making 16:9
BEAT, LAST_BEAT = 1500, 4000  # milliseconds


def _words(frame: Frame) -> list[Mark]:
    """In the largest type that fits."""
    story, marks = frame.story, list[Mark]()
    for size in (21, 19, 17, 15, 14):
        paragraphs = [
            (" › ".join(story.where), 14, SOFT, False),
            (story.headline, size * 1.4, INK, True),
            (story.text, size, INK, False),
        ]
        paragraphs += [(f"{label}: {text}", max(size - 2, 14), INK, False) for label, text in frame.lines]
        marks, y = [], WORDS.top
        for text, height, fill, bold in paragraphs:
            for line in lettering.wrapped(text, WORDS.width / (1.07 if bold else 1), height):
                y += height * 1.25
                marks += [
                    Text(WORDS.left, y - height * 0.6, line, "start", fill, height, bold, room=WORDS.width + 8)
                ] * (y <= WORDS.bottom)
            y += size / 2
        if y <= WORDS.bottom:
            break
    return marks


def as_svg(frame: Frame, with_words: bool = True) -> str:
    picture = arrange(frozen(frame.layout), FIGURE if with_words else Room())
    if with_words:
        picture = Picture(WIDTH, FIGURE.height, (*picture.panels, Panel("words", frame.story.headline, _words(frame))))
    svg = mark_text_direction(replace_control_characters(str(picture.svg())))
    opening, _, rest = svg.replace("⋯", "…").partition(">")  # the font has no raised dots
    paper = f'<rect width="100%" height="100%" fill="{CARD}"/>'
    return f'{opening} width="{picture.width}" height="{picture.height}">{paper}{rest}'


def with_fonts(svg: str, folder: Path) -> str:
    """So that it looks the same on a computer that lacks them."""
    return svg.replace(">", f"><style>{_font_faces(folder)}</style>", 1)


@cache
def _font_faces(folder: Path) -> str:
    def face(name: str, letters: str) -> str:
        source = f"data:font/woff2;base64,{b64encode((folder / f'{name}.woff2').read_bytes()).decode()}"
        return (
            f'@font-face{{font-family:"Source Sans 3";font-weight:200 900;src:url({source});unicode-range:{letters}}}'
        )

    return face("symbols", "U+03A3,U+2070-2713") + face("source-sans-3-latin", "U+0-FF,U+2000-206F,U+20AC,U+2212")


@cached(LRUCache(24 * MEGABYTE, len), key=lambda svg, zoom: (sha256(svg.encode()).digest(), zoom), lock=Lock())
def as_png(svg: str, zoom: float) -> bytes:
    # An opacity would have a layer made for each mark, as large as the mark, and half-planes are huge.
    quick = re.sub(r'(<path [^>]*) opacity="([\d.]+)"', r'\1 fill-opacity="\2" stroke-opacity="\2"', svg)
    return rasterize_svg(quick, zoom)


def as_large_png(svg: str) -> bytes:
    return as_png(svg, 1920 / WIDTH)


def gif_frame(frame: Frame) -> bytes:
    return as_png(as_svg(frame), 1)


def as_gif(frames: Iterable[Frame]) -> bytes:
    pictures = [
        Image.open(BytesIO(gif_frame(frame))).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
        for frame in frames
    ]
    beats, file = [BEAT] * (len(pictures) - 1) + [LAST_BEAT], BytesIO()
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=beats if pictures[1:] else BEAT, loop=0
    )
    return file.getvalue()
