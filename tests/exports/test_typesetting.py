"""Labels in other scripts are drawn with the right glyphs, in the right order and at the right position."""

import io

import numpy as np
import pytest
from PIL import Image
from resvg_py import svg_to_bytes

from app.exports import typesetting
from app.exports.typesetting import FONT_FILES, rasterize_svg
from app.scene.marks import Text
from app.scene.text_direction import LEFT_TO_RIGHT_MARK, mark_text_direction

# Each has a ligature, a reordered vowel or stacked marks, which a fallback by character would get wrong.
LABELS = {
    "Noto Sans Arabic": "السلام",
    "Noto Sans Hebrew": "שָׁלוֹם",
    "Noto Sans Devanagari": "क्षत्रिय",
    "Noto Sans Thai": "น้ำหนัก",
    "Source Sans 3": "Ύψοςрост",
}
WIDTH = 600


def create_svg(content):
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="80" font-size="15" '
        f"font-family=\"'Source Sans 3'\">{content}</svg>"
    )


def read_alpha(png):
    return np.array(Image.open(io.BytesIO(png)).getchannel("A"), dtype=float)


def render_text(text, x=10, anchor="start"):
    return read_alpha(rasterize_svg(create_svg(Text(x, 40, text, anchor, size=30).svg("")), 1))


def find_horizontal_extent(alpha):
    columns = np.flatnonzero(alpha.any(axis=0))
    return columns[0], columns[-1] + 1


def find_text(alpha, text, family):
    """Return the x at which `alpha` shows `text` as resvg draws it alone in `family`, or None."""
    svg = create_svg(f"<g font-family=\"'{family}'\">{Text(10, 40, text, size=30).svg('')}</g>")
    alone = read_alpha(bytes(svg_to_bytes(svg, font_files=FONT_FILES, skip_system_fonts=True)))
    expected = alone[:, slice(*find_horizontal_extent(alone))]
    windows = np.lib.stride_tricks.sliding_window_view(alpha, expected.shape)[0]
    errors = np.abs(windows - expected).sum(axis=(1, 2)) / expected.sum()
    return int(errors.argmin()) if errors.min() < 0.35 else None  # the rest is subpixel positioning


@pytest.mark.parametrize(("family", "label"), LABELS.items())
def test_a_label_inside_an_english_line_is_shaped_as_it_is_alone(family, label):
    assert find_text(render_text(f"The first {label} ≤ 5"), label, family)
    assert find_text(render_text("The first label ≤ 5"), label, family) is None


def test_a_name_runs_right_to_left_and_the_arithmetic_around_it_left_to_right():
    alpha = render_text("גובה גוף (מטר) + 7 × משקל")
    positions = [find_text(alpha, word, "Noto Sans Hebrew") for word in ("מטר", "גוף", "גובה", "משקל")]
    assert positions == sorted(positions)
    assert positions[2] < find_text(alpha, "+", "Source Sans 3") < find_text(alpha, "7", "Source Sans 3") < positions[3]
    assert mark_text_direction("גובה גוף: 5 − 3") == f"גובה גוף{LEFT_TO_RIGHT_MARK}: 5 − 3"


@pytest.mark.parametrize(("anchor", "fraction"), [("start", 0), ("middle", 0.5), ("end", 1)])
def test_a_mixed_line_keeps_its_anchor(anchor, fraction):
    left, right = find_horizontal_extent(render_text("الطول ≤ 5.5", WIDTH / 2, anchor))
    assert left + fraction * (right - left) == pytest.approx(WIDTH / 2, abs=4)


@pytest.mark.parametrize(("label", "is_bundled"), [("الطول", True), ("身長", False), ("বাংলা", False), ("♞", False)])
def test_system_fonts_are_loaded_exactly_when_the_bundled_fonts_lack_a_character(monkeypatch, label, is_bundled):
    skipped = []

    def record_call(svg, **options):
        skipped.append(options["skip_system_fonts"])
        return svg_to_bytes(svg, **options)

    monkeypatch.setattr(typesetting, "svg_to_bytes", record_call)
    render_text(f"x {label}")
    assert set(skipped) == {is_bundled}


def test_an_exported_png_depends_on_the_letters_of_a_label(client):
    def export_png(label):
        dataset = {"columns": [label, "y"], "rows": [[1, 2], [2, 5], [4, 6]]}
        body = {"dataset": dataset, "format": "png"}
        return client.post("/api/v1/algorithms/linear-regression/export", json=body).raise_for_status().content

    assert export_png("אבג") != export_png("דהו")  # as boxes they would be identical
