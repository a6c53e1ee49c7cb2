"""Control characters in a table's text never reach a format that cannot hold them."""

import ast
import io
import sys
import unicodedata
import zipfile
from html import escape
from xml.etree import ElementTree

import pytest
from PIL import Image
from pptx import Presentation

from app.exports.frames import Frame
from app.exports.pictures import as_svg
from app.exports.slides import as_slides
from app.words import replace_control_characters
from tests.support import FOR_ANY_TABLE, run, table, upload

COLUMNS = ["na\x02me", "len\x01gth", "wid\x1bth", "col\x7four", "ki\uffffnd"]
ROWS = [[f"row\x03{i}", i, i * 7 % 5, ["r\x04ed", "bl\x08ue"][i % 2], ["y\x0ees", "n\x90o"][i > 5]] for i in range(12)]


@pytest.fixture(scope="module")
def dataset_id(client):
    content = "\n".join(",".join(map(str, row)) for row in [COLUMNS, *ROWS])
    dataset = upload(client, content.encode()).raise_for_status().json()
    assert [column["name"] for column in dataset["columns"]] == COLUMNS
    return dataset["id"]


def export_run(client, dataset_id, file_format, **options):
    body = {"dataset": dataset_id, "format": file_format, "last": 3, "features": COLUMNS[1:3]} | options
    return client.post("/api/v1/algorithms/naive-bayes/export", json=body).raise_for_status()


@pytest.mark.parametrize("algorithm", FOR_ANY_TABLE)
def test_every_algorithm_exports_well_formed_svg(algorithm):
    recording = run(algorithm.name, table(COLUMNS, ROWS))
    for index in (1, 2, len(recording.trace.steps)):
        ElementTree.fromstring(as_svg(Frame.of(recording.training(), (index,), recording.axes())))


def test_a_control_character_becomes_a_space_in_svg_and_the_handout(client, dataset_id):
    svg = ElementTree.fromstring(export_run(client, dataset_id, "svg", step="1").text)
    assert "len gth" in "".join(svg.itertext())
    handout = export_run(client, dataset_id, "handout").text
    assert "len gth" in handout and handout == replace_control_characters(handout)


@pytest.mark.parametrize("file_format", ["png", "gif"])
def test_raster_formats_are_rendered(client, dataset_id, file_format):
    image = Image.open(io.BytesIO(export_run(client, dataset_id, file_format).content))
    assert image.format == file_format.upper()


def test_slides_hold_neither_control_characters_nor_their_escapes(client, dataset_id):
    archive = zipfile.ZipFile(io.BytesIO(export_run(client, dataset_id, "pptx").content))
    parts = [ElementTree.fromstring(archive.read(name)) for name in archive.namelist() if name.endswith(".xml")]
    text = " ".join(text for part in parts for text in part.itertext())
    assert "len gth" in text and "_x00" not in text


def test_a_table_name_is_cleaned_in_the_title_of_the_slides():
    deck = Presentation(io.BytesIO(as_slides("k-means on ta\x01ble", [])))
    assert deck.core_properties.title == "k-means on ta ble"


def test_a_formula_that_names_a_column_is_cleaned_in_the_handout_and_absent_from_the_json(client, dataset_id):
    body = {"dataset": dataset_id, "features": [COLUMNS[1]], "target": COLUMNS[2]}
    body |= {"settings": {"method": "gradient-descent"}, "first": 3, "last": 3, "detail": 2}
    url = "/api/v1/algorithms/linear-regression/export"
    assert ">wid th</mi>" in client.post(url, json=body | {"format": "handout"}).raise_for_status().text
    trace = client.post(url, json=body | {"format": "json"}).raise_for_status().json()
    latex = "".join(line["latex"] for step in trace["steps"] for line in step["working"])
    assert trace["run"]["target"] == COLUMNS[2] and latex and latex == replace_control_characters(latex)


def test_the_script_keeps_the_cells_as_escapes(client, dataset_id):
    script = export_run(client, dataset_id, "python").text
    strings = {node.value for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Constant)}
    assert {"len\x01gth", "y\x0ees"} <= strings and script == replace_control_characters(script)


def test_only_control_characters_are_replaced_and_the_result_is_valid_xml():
    original = "".join(map(chr, range(sys.maxunicode + 1)))
    replaced = replace_control_characters(original)
    ElementTree.fromstring(f"<text>{escape(replaced)}</text>")
    changed = {old for old, new in zip(original, replaced, strict=True) if old != new}
    controls = {character for character in original if unicodedata.category(character) in ("Cc", "Cs")}
    assert changed == controls - set("\t\n\r") | {"\ufffe", "\uffff"}
