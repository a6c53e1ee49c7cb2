"""Colours and shapes. A tone is the position of a class or cluster, and gives it one of each."""

import math
from functools import lru_cache

INK = "#1d2330"
SOFT = "#5a6272"
RULE = "#e3dfd4"
TRACK = "#f0ede4"
EDGE = "#c4bfb0"
GREY = "#8b93a1"
CARD = "#ffffff"
YELLOW = "#ffe9a3"
# static/css/theme.css gives each of these a colour for the dark theme.
CLASS_COLOURS = (
    "#0b69b3",
    "#c8560a",
    "#0a7d5c",
    "#9c3f96",
    "#8a6d00",
    "#c22b4d",
    "#00798c",
    "#5b4bc4",
    "#5c7a1a",
    "#7a4a2b",
    "#c2458f",
    "#33506b",
)
DISTINCT_BY_LOOK = 8  # past this many classes, marks need labels too

_SQUARE = ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88))
_TRIANGLE = ((0, -1.2), (1.12, 0.85), (-1.12, 0.85))
_DIAMOND = ((0, -1.25), (1.15, 0), (0, 1.25), (-1.15, 0))
_WEDGE = ((0, 1.2), (-1.12, -0.85), (1.12, -0.85))
_STAR = tuple(
    (reach * math.sin(point * math.pi / 5), -reach * math.cos(point * math.pi / 5))
    for point, reach in enumerate((1.35, 0.62) * 5)
)
_BOW = ((-1.05, -1), (0, -0.3), (1.05, -1), (1.05, 1), (0, 0.3), (-1.05, 1))
_OUTLINES = (None, _SQUARE, _TRIANGLE, _DIAMOND, _WEDGE, _STAR, _BOW)  # seven, so that pairs last 84 tones


def colour(tone: int | None) -> str:
    return GREY if tone is None or tone < 0 else CLASS_COLOURS[tone % len(CLASS_COLOURS)]


@lru_cache(maxsize=2048)
def outline(tone: int | None, radius: float) -> str:
    """The tone's shape as path commands relative to its centre."""
    corners = None if tone is None or tone < 0 else _OUTLINES[tone % len(_OUTLINES)]
    if corners is None:
        return (
            f"m{-radius:g} 0a{radius:g} {radius:g} 0 1 0 {2 * radius:g} 0a{radius:g} {radius:g} 0 1 0 {-2 * radius:g} 0"
        )
    moves = zip(((0.0, 0.0), *corners), corners, strict=False)
    return "m" + " ".join(f"{(x - x0) * radius:.1f} {(y - y0) * radius:.1f}" for (x0, y0), (x, y) in moves) + "z"
