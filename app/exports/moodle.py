"""A paper as a Moodle XML question bank: a category for each problem, with a cloze question for each variant."""

from collections.abc import Iterator
from string import ascii_uppercase
from xml.etree.ElementTree import Element, SubElement, tostring

from app.scene.notation import TEXT
from app.scene.story import Sheet
from app.teaching.marking import answer_text
from app.teaching.papers import Paper, Task
from app.teaching.practice import Item
from app.words import replace_control_characters

# Besides HTML's own signs: those that begin an embedded answer or a formula.
_ENTITIES = str.maketrans({sign: f"&#{ord(sign)};" for sign in "&<>\"'{}$\\[]"})
# Moodle's numerical question parses only a leading decimal: it reads 1/3 as 1 and 82% as 82.
NUMBER_FORMAT = "Type numbers as decimals, such as 0.125. Fractions (1/8) and percentages (12.5%) are not understood."


def _text(text: str) -> str:
    return replace_control_characters(text).translate(_ENTITIES)


def as_moodle(paper: Paper) -> str:
    quiz = Element("quiz")
    for place, variants in enumerate(zip(*paper.variants, strict=True), 1):
        path = (name.replace("/", " ") for name in (paper.title, f"{place}. {variants[0].title}"))
        _holding(SubElement(quiz, "question", type="category"), "category", "/".join(["$course$", "top", *path]))
        for number, task in enumerate(variants, 1):
            question = SubElement(quiz, "question", type="cloze")
            _holding(question, "name", f"{task.title}, variant {number}")
            _holding(question, "questiontext", "".join(_questions(task)), format="html")
            _holding(question, "generalfeedback", f"<ol>{''.join(map(_solution, task.items))}</ol>", format="html")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, encoding="unicode")}\n'


def _holding(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = replace_control_characters(text)


def _questions(task: Task) -> Iterator[str]:
    yield f"<p>{_text(task.statement)}</p>{''.join(map(_table, task.sheets))}"
    yield f"<p>{NUMBER_FORMAT}</p>" * any(item.question.blanks for item in task.items) + "<ol>"
    for item in task.items:
        given = (f"<br>{_text(f'{fact.label}: {fact.text}')}" for fact in item.question.given * task.shows_given)
        prompt = _text(f"{item.question.prompt} {item.question.precision}")
        yield f"<li>{prompt}{''.join(given)}{''.join(_answers(item))}</li>"
    yield "</ol>"


def _answers(item: Item) -> Iterator[str]:
    """The menu offers only letters, so that no label has to pass through Moodle's answer syntax."""
    question = item.question
    labels = [f"{line.label}: {line.left_side(TEXT)} =" for line in item.scaffold] or [
        each.label for each in question.blanks
    ]
    for label, blank in zip(labels, question.blanks, strict=True):
        yield f"<br>{_text(label)} {{1:NUMERICAL:={blank.value:.12g}:{blank.tolerance:.6g}}}"
    if lettered := list(zip(ascii_uppercase, question.options, strict=False)):
        yield from (f"<br>{letter}. {_text(option.text)}" for letter, option in lettered)
        yield f"<br>{{1:MULTICHOICE:{'~'.join('=' * option.is_right + letter for letter, option in lettered)}}}"


def _solution(item: Item) -> str:
    lines = (f"<br>{_text(f'{line.label}: {line.text}')}" for line in item.story.working)
    return f"<li><b>{_text(answer_text(item.question))}.</b> {_text(item.story.text)}{''.join(lines)}</li>"


def _table(sheet: Sheet) -> str:
    head = "".join(f"<th>{_text(heading)}</th>" for heading in sheet.header)
    rows = "".join(f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>" for row in sheet.rows)
    return f'<table class="table table-sm w-auto"><caption>{_text(sheet.title)}</caption><tr>{head}</tr>{rows}</table>'
