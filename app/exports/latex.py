"""A paper or its key as a LaTeX document."""

import re
from collections.abc import Iterator

from app.exports.latex_scripts import build_font_setup
from app.scene.notation import LATEX, LATEX_ESCAPES
from app.scene.story import Sheet
from app.teaching.marking import answer_text
from app.teaching.papers import Paper, Task
from app.teaching.practice import Item
from app.words import counted, replace_control_characters, shortened

DOCUMENT_CLASS = r"\documentclass[11pt,a4paper]{article}"
PAGE_SETUP = r"""\usepackage[margin=2cm,includehead]{geometry}
\usepackage{amsmath,amssymb,array,longtable}
\setlength{\parindent}{0pt}\setlength{\parskip}{6pt}\raggedright
\pagestyle{myheadings}\setlength{\extrarowheight}{2pt}
\renewcommand{\labelenumi}{(\alph{enumi})}
\begin{document}"""
_GREEK = zip(
    "αβγδεηθλμπσΣΔ",
    ("alpha", "beta", "gamma", "delta", "varepsilon", "eta", "theta", "lambda", "mu", "pi", "sigma", "Sigma", "Delta"),
    strict=True,
)
_SIGNS = {letter: f"\\{name}" for letter, name in _GREEK}
_SIGNS |= {
    "−": "-",
    "×": r"\times",
    "÷": r"\div",
    "≈": r"\approx",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "·": r"\cdot",
}
_SIGNS |= {
    "√": r"\surd",
    "∂": r"\partial",
    "\u2032": "{}'",
    "‖": r"\|",
    "⋯": r"\cdots",
    "∞": r"\infty",
    "±": r"\pm",
    "✓": r"\checkmark",
    "⁻": "{}^{-}",
    "<": "<",
    ">": ">",
}
_SIGNS |= {
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "\u2009": r"\,",
    "\u200a": r"\,",
}
_SIGNS |= {low: f"{{}}_{{{digit}}}" for digit, low in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_SIGNS |= {high: f"{{}}^{{{digit}}}" for digit, high in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_SIGN_COMMANDS = str.maketrans({sign: rf"\ensuremath{{{command}}}" for sign, command in _SIGNS.items()})
_GREEK_WORD = re.compile("([\u0370-\u03ff]{3,})")
_RIGHT_TO_LEFT_END = re.compile(r"(?<=[\u0590-\u08ff])(?=[,:;?)”])")
MAX_WORD_LENGTH = 24


def _replace_signs(latex: str) -> str:
    """Return `latex` with maths commands in place of signs and Greek letters. Greek words stay text."""
    parts = _GREEK_WORD.split(replace_control_characters(latex))
    return "".join(part if index % 2 else part.translate(_SIGN_COMMANDS) for index, part in enumerate(parts))


def _text(text: str) -> str:
    """The braces keep a leading [ or * from being read as an option of the command before."""
    words = replace_control_characters(text).split()
    latex = _replace_signs(" ".join(map(_escape_word, words)))
    # The left-to-right mark keeps a number that follows a right-to-left label on the label's right.
    return "{" + _RIGHT_TO_LEFT_END.sub("\u200e", latex) + "}"


def _escape_word(word: str) -> str:
    """A word of more than MAX_WORD_LENGTH ASCII characters, such as a link, may break after any of them."""
    pieces = word if len(word) > MAX_WORD_LENGTH and word.isascii() else [word]
    return r"\allowbreak{}".join(piece.translate(LATEX_ESCAPES) for piece in pieces)


def _maths(latex: str) -> str:
    return f"${_replace_signs(latex)}$"


def as_latex(paper: Paper, is_key: bool, site: str) -> str:
    body = "\n".join(_body(paper, is_key, site))
    return "\n".join([DOCUMENT_CLASS, build_font_setup(body), PAGE_SETUP, body, r"\end{document}", ""])


def _body(paper: Paper, is_key: bool, site: str) -> Iterator[str]:
    for variant, tasks in enumerate(paper.variants, 1):
        yield rf"\clearpage\setcounter{{page}}{{1}}\section*{{{_text(paper.title)}{': solutions' * is_key}}}"
        yield rf"\markright{{{_text(shortened(paper.title, 60))}{': solutions' * is_key}, variant {variant}}}"
        yield rf"Variant {variant}, {counted(sum(task.marks for task in tasks), 'mark')}.\hfill"
        yield (
            r"Name: \rule{7cm}{.4pt}"
            if not is_key
            else rf"Exam seed: \texttt{{{paper.exam_seed}}}" * bool(paper.exam_seed)
        )
        for place, task in enumerate(tasks, 1):
            yield rf"\subsection*{{{place}. {_text(task.title)} \hfill \textnormal{{{counted(task.marks, 'mark')}}}}}"
            yield from _task(task, is_key)
            if task.link:
                yield rf"{{\footnotesize Check your answers at {_text(site + task.link)}\par}}"


def _task(task: Task, is_key: bool) -> Iterator[str]:
    yield _text(task.statement) + "\n"
    for sheet in task.sheets:
        yield from _table(sheet)
    yield r"\begin{enumerate}"
    for item in task.items:
        prompt = rf"{_text(item.question.prompt)} {{\footnotesize {_text(item.question.precision)}}}"
        paragraphs = "\n\n".join([prompt, *(_solution(item) if is_key else _question(item, task.shows_given))])
        # A question stays on one page with the space for its answer. A solution may be longer than a page.
        yield (
            rf"\item {paragraphs}"
            if is_key
            else rf"\item \parbox[t]{{\linewidth}}{{\raggedright\parskip=4pt {paragraphs}}}"
        )
    yield r"\end{enumerate}"
    for sheet in task.working if is_key else ():
        yield from _table(sheet)


def _question(item: Item, shows_given: bool) -> Iterator[str]:
    question, gap = item.question, r"\rule{2.2cm}{.4pt}"
    if shows_given and question.given:
        yield _text("; ".join(f"{fact.label}: {fact.text}" for fact in question.given))
    if item.scaffold:
        yield from (f"{_text(line.label)}: {_maths(line.left_side(LATEX) + ' =')} {gap}" for line in item.scaffold)
        return
    choices = (rf"\mbox{{$\square$ {_text(option.text)}}}" for option in question.options)
    yield r"\vspace{1.6cm}" + r" \quad ".join(
        [*choices, *(rf"\mbox{{{_text(blank.label)} {gap}}}" for blank in question.blanks)]
    )


def _solution(item: Item) -> Iterator[str]:
    story = item.story
    yield rf"\textbf{{{_text(answer_text(item.question))}.}} {_text(story.text)}"
    yield from (_text(f"{fact.label}: {fact.text}") for fact in story.facts)
    if story.formula:
        yield f"{_text(story.formula.label)} {_maths('= ' + story.formula.latex)}"
    yield from (f"{_text(line.label)}: {_maths(line.latex)}" for line in story.working)


def _table(sheet: Sheet) -> Iterator[str]:
    if sheet.title or sheet.note:
        yield rf"\textbf{{{_text(sheet.title)}}} {_text(sheet.note)}\nopagebreak"
    if sheet.rows:
        widths = [max(map(len, column)) + 2 for column in zip(sheet.header, *sheet.rows, strict=True)]
        share = min(0.2, (16.5 - 0.45 * len(widths)) / sum(widths))  # centimetres to a letter
        columns = "".join(rf">{{\raggedright\arraybackslash}}p{{{width * share:.2f}cm}}" for width in widths)
        yield rf"\begin{{longtable}}[l]{{{columns}}}"
        yield " & ".join(map(_text, sheet.header)) + r" \\ \hline \endhead"
        yield from (" & ".join(map(_text, row)) + r" \\" for row in sheet.rows)
        yield r"\end{longtable}"
