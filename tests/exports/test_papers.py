"""Worksheets and exams: as pages, as LaTeX and for Moodle."""

import html
import os
import re
import shutil
import subprocess
import unicodedata
from xml.etree import ElementTree

import pytest

from app.exports.latex import as_latex
from app.exports.latex_scripts import build_font_setup
from app.exports.moodle import as_moodle
from app.teaching.papers import Paper, run_task
from app.teaching.practice import EXERCISES, practice_problem
from tests.exports.printed_pages import check_page_numbers, read_pdf_pages
from tests.support import HOSTILE, run, table, text_of, upload

SECRET = "0123456789abcdef" * 2
EVERY_KIND = [{"problem": name} for name in EXERCISES]


def paper(client, problems, **order):
    return client.post("/api/v1/worksheets", json={"problems": problems, **order})


@pytest.fixture(scope="module")
def hostile_run(client):
    rows = [f'{x},{x * 3 % 7},"{label}"' for x, label in enumerate(["$&#%_^~[{1:SA:=x}", HOSTILE[0], HOSTILE[3]] * 3)]
    made = upload(client, "\n".join(["*a\\end,[b],y", *rows]).encode()).json()
    return {"run": f"https://any.example/explore/decision-tree?dataset={made['id']}&step=2"}


def test_variants_differ_and_their_links_open_the_same_problems(client):
    sheet = paper(client, [{"problem": "perceptron", "marks": 7}], variants=3, seed=5)
    statements = [practice_problem("perceptron", seed).statement for seed in (5, 6, 7)]
    assert len(set(statements)) == 3 and all(each in text_of(sheet) for each in statements)
    assert re.findall(r"/practice/perceptron\?seed=(\d+)", sheet.text) == ["5", "6", "7"]
    assert "Variant 3, 7 marks" in text_of(sheet) and 'class="result"' not in sheet.text


@pytest.mark.parametrize("format", ["html", "latex"])
def test_an_exam_carries_no_link_and_only_its_key_has_the_seed(client, format):
    problems = [{"problem": "perceptron"}, {"run": "/explore/perceptron?dataset=and"}]
    questions, key = (
        paper(client, problems, exam_seed=SECRET, format=format, part=part).text for part in ("questions", "key")
    )
    assert SECRET in key and SECRET not in questions
    assert not re.search("/practice/|/explore/|seed", questions)
    assert questions != paper(client, problems, exam_seed=SECRET[::-1], format=format).text
    assert paper(client, problems, exam_seed="123").status_code == 422


def test_the_form_posts_an_order(client):
    form = {
        "problem": ["perceptron", "confusion-matrix"],
        "marks.perceptron": "4",
        "output": "html key",
        "suggested_exam_seed": SECRET,
    }
    text = text_of(client.post("/worksheet", data=form))
    assert "Worksheet: solutions" in text and "9 marks" in text and SECRET not in text
    assert "Tick at least one" in text_of(client.post("/worksheet", data={"title": "x"}))
    assert "Use a smaller one" in text_of(client.post("/worksheet", data={"run": "/explore/svm?dataset=iris"}))


@pytest.mark.parametrize("fields", [{"exam_seed": SECRET}, {"exam": "1", "suggested_exam_seed": SECRET}])
def test_an_exam_seed_or_the_checkbox_alone_makes_an_exam(client, fields):
    printed = client.post("/worksheet", data={"problem": "perceptron", "seed": "5", **fields})
    assert printed.text == paper(client, [{"problem": "perceptron"}], exam_seed=SECRET).text


def test_every_variant_has_the_total_of_variant_1(client):
    problems = [{"problem": "q-update"}, {"run": "/explore/decision-tree"}, {"run": "/explore/perceptron"}]
    many, one = (
        re.findall(r"Variant \d+, (\d+) marks", paper(client, problems, variants=count).text) for count in (8, 1)
    )
    assert len({len(practice_problem("q-update", seed).items) for seed in range(8)}) > 1
    assert many == one * 8


@pytest.mark.parametrize("format", ["html", "latex", "moodle"])
@pytest.mark.parametrize("level", ["unaided", "blanks"])
def test_every_numeric_question_states_its_precision(client, format, level):
    text = paper(client, [{"problem": "backward-pass"}], seed=12, level=level, format=format).text
    expected = [item.question.precision for item in practice_problem("backward-pass", 12).at_level(level)]
    assert re.findall(r"Give \d significant digits[^.]*\.", text) == expected != []


def compile_latex(source, directory, engine="pdflatex"):
    """Return the engine's exit code and log."""
    has_fonts = engine == "pdflatex" or shutil.which("luaotfload-tool")
    if not (shutil.which(engine) and has_fonts):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{engine} was not found")
    (directory / "paper.tex").write_text(source, encoding="utf-8")
    command = [engine, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, errors="replace")
    return result.returncode, result.stdout


def upload_labelled_run(client, feature, first_class, second_class):
    rows = [f"{x},{(first_class, second_class)[x > 3]}" for x in range(8)]
    dataset = upload(client, "\n".join([f"{feature},y", *rows]).encode()).json()["id"]
    return {"run": f"/explore/naive-bayes?dataset={dataset}"}


@pytest.mark.parametrize("order", [{"part": "key"}, {"level": "blanks"}, {}])
def test_the_latex_compiles(client, hostile_run, tmp_path, order):
    problems = [*EVERY_KIND, hostile_run, {"run": "/explore/q-learning"}, {"run": "/explore/neural-network"}]
    code, log = compile_latex(paper(client, problems, format="latex", title="A & B_1 \\x", **order).text, tmp_path)
    assert code == 0, log[-1500:]


def test_every_page_of_the_latex_names_its_variant_and_a_long_link_stays_on_it(client, tmp_path):
    link = f"/explore/perceptron?dataset=and&weights=[{','.join(['0.' + '123456789' * 8] * 3)}]"
    source = paper(client, [{"run": link}, *EVERY_KIND[:3]], format="latex", variants=2).text
    code, log = compile_latex(source, tmp_path)
    assert code == 0 and "Overfull \\hbox" not in log, log[-1500:]
    pages = read_pdf_pages(tmp_path / "paper.pdf")
    check_page_numbers([re.match(r"Worksheet, variant (\d+) (\d+)", page).groups() for page in pages])


def test_pdflatex_typesets_every_character_that_is_left_to_it(tmp_path):
    characters = [chr(code) for code in range(0xA0, 0x2200) if "RequireTUTeX" not in build_font_setup(chr(code))]
    body = " ".join(characters)
    source = rf"\documentclass{{article}}{build_font_setup(body)}\begin{{document}}{body}\end{{document}}"
    code, log = compile_latex(source, tmp_path)
    assert code == 0 and {"é", "ł", "ß"} <= set(characters), log[-1500:]


@pytest.mark.parametrize("engine", ["lualatex", "xelatex"])
def test_other_scripts_compile_with_a_unicode_engine_and_stop_pdflatex_with_advice(client, tmp_path, engine):
    labels = "Цвет λόγος", "שלום", "سلام"
    source = paper(client, [upload_labelled_run(client, *labels)], format="latex", part="key").text
    code, log = compile_latex(source, tmp_path)
    assert code and "LuaTeX or XeTeX is required" in log
    code, log = compile_latex(source, tmp_path, engine)
    assert code == 0, log[-1500:]
    printed = unicodedata.normalize("NFKC", "".join(read_pdf_pages(tmp_path / "paper.pdf")))
    assert set("".join(labels)) <= set(printed)


def test_a_character_in_no_font_stops_lualatex(client, tmp_path):
    source = paper(client, [upload_labelled_run(client, "x\U0010fffd", "a", "b")], format="latex").text
    code, log = compile_latex(source, tmp_path, "lualatex")
    assert code and "Missing character" in log


def test_control_characters_in_labels_leave_valid_xml_and_latex(client, tmp_path):
    rows = [[x, ("c\x1bd", "e\x08f")[x > 3]] for x in range(8)]
    task = run_task(run("naive-bayes", table(["a\x01b\x7f", "y"], rows)), 1, None, "", True)
    worksheet = Paper("\ufffe", [[task]], None)
    assert "a b" in "".join(ElementTree.fromstring(as_moodle(worksheet)).itertext())
    code, log = compile_latex(as_latex(worksheet, True, ""), tmp_path)
    assert code == 0, log[-1500:]


def test_moodle_asks_for_decimals_and_has_the_tolerance_of_the_page(client):
    text = paper(client, [{"problem": "id3"}], seed=6, format="moodle").text
    blanks = [blank for item in practice_problem("id3", 6).on_paper().items for blank in item.question.blanks]
    tolerances = [float(tolerance) for tolerance in re.findall(r"NUMERICAL:=[^:]+:([^}]+)", text)]
    assert tolerances == pytest.approx([blank.tolerance for blank in blanks], rel=1e-5)
    assert "Fractions (1/8) and percentages (12.5%) are not understood" in text


def test_moodle_gets_each_variant_with_its_answers(client, hostile_run):
    bank = ElementTree.fromstring(
        paper(client, [{"problem": "perceptron"}, hostile_run], format="moodle", variants=2).content
    )
    assert [question.get("type") for question in bank] == ["category", "cloze", "cloze"] * 2
    first, hostile = (bank[place].findtext("questiontext/text") for place in (1, 4))
    answers = [blank.value for item in practice_problem("perceptron", 0).items for blank in item.question.blanks]
    assert [float(value) for value in re.findall(r"\{1:NUMERICAL:=([-\d.e]+):[\d.e-]+\}", first)] == answers
    assert "<script>" not in hostile and "{1:SA" not in hostile and "{1:SA:=x}" in html.unescape(hostile)


@pytest.mark.parametrize(
    ("path", "words"),
    [("q-learning", "Row 2 Start Pit"), ("domain-adaptation", "Valley"), ("pseudo-labelling", "Cheese 1 1 ?")],
)
def test_a_runs_table_is_printed_as_its_questions_need_it(client, path, words):
    sheet = paper(client, [{"run": f"/explore/{path}"}])
    printed = re.search("<table.*?</table>", sheet.text, re.S)[0]
    assert words in " ".join(re.sub("<.*?>", " ", printed).split())
    assert "learner.k" not in sheet.text.partition("Check your answers")[0]


def test_a_paper_leaves_out_the_question_that_names_the_roots_feature(client):
    follow_up = practice_problem("id3", 0).items[-1].question.prompt
    assert follow_up.startswith("Where") and follow_up not in text_of(paper(client, [{"problem": "id3"}]))
