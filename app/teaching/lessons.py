"""Reading a lesson: a plain text file of prose and links. docs/lessons.md has the format."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from app.errors import NotFound, Refusal
from app.tables.delimited import encoding_of, text_of
from app.words import listed, quoted

BUILT_IN_FOLDER = Path(__file__).parent / "lectures"
SUFFIXES = (".md", ".txt")
LONGEST_FILE = 1_000_000
MOST_LINKS = 6
_HEADING = re.compile(r"(#+)\s*(.*)")
_LINK = re.compile(r"(?:(?P<caption>[^/]*?):\s+)?<?(?P<url>(?:https?://[^/\s]+)?/[^\s>]*)>?")
_LABELLED = re.compile(r"(?P<label>question|answer):\s*(?P<text>.*)", re.IGNORECASE)


class Mistake(Refusal):
    def __init__(self, file: str, line: int, sentence: str) -> None:
        super().__init__(f"{file}, line {line}: {sentence}")


@dataclass(frozen=True)
class Written:
    text: str
    line: int
    caption: str = ""


@dataclass
class Click:
    """What one press of the clicker brings."""

    links: list[Written] = field(default_factory=list)  # with none, the figure stays as it was
    prose: list[Written] = field(default_factory=list)
    question: list[Written] = field(default_factory=list)
    is_answer: bool = False


@dataclass
class Stop:
    title: str
    chapter: str
    line: int
    clicks: list[Click] = field(default_factory=lambda: [Click()])


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    file: str
    title: str
    about: str
    stops: list[Stop]

    @property
    def chapters(self) -> list[tuple[str, list[tuple[int, Stop]]]]:
        return [(name, list(stops)) for name, stops in groupby(enumerate(self.stops, 1), lambda pair: pair[1].chapter)]


def parse_lesson(file: str, text: str) -> Lesson:
    title, chapter, about, stops = "", "", list[str](), list[Stop]()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := _HEADING.fullmatch(line):
            if len(heading[1]) > 3 or not heading[2] or (len(heading[1]) == 1) == bool(title):
                raise Mistake(file, number, "Begin with one “# Title”. Then “## Chapter” and “### Stop” may follow.")
            if len(heading[1]) == 3:
                stops.append(Stop(heading[2], chapter or title, number))
            title, chapter = title or heading[2], heading[2] if len(heading[1]) == 2 else chapter
        elif line and stops and stops[-1].chapter == (chapter or title):
            _add(file, stops[-1], Written(line, number))
        elif line and (chapter or not title or _LINK.fullmatch(line)):
            raise Mistake(file, number, f"This needs a {'“### Stop” heading' if title else '“# Title”'} above it.")
        elif line:
            about.append(line)
    if not stops:
        raise Mistake(file, 1, "There is no stop. Begin each with a line such as “### The first step”.")
    for stop in stops:
        if not stop.clicks[0].links:
            raise Mistake(file, stop.line, "This stop has nothing to show. Paste a link on a line of its own.")
        if stop.clicks[-1].question:
            raise Mistake(file, stop.clicks[-1].question[0].line, "This question has no “Answer:” after it.")
    return Lesson(Path(file).stem, file, title, " ".join(about), stops)


def _add(file: str, stop: Stop, written: Written) -> None:
    click, labelled = stop.clicks[-1], _LABELLED.fullmatch(written.text)
    if labelled and labelled["label"].lower() == "answer":
        if not click.question:
            raise Mistake(file, written.line, "This answer has no “Question:” before it.")
        stop.clicks.append(Click(prose=[Written(labelled["text"], written.line)], is_answer=True))
    elif labelled:
        if click.is_answer:  # the next question gets a click of its own
            stop.clicks.append(click := Click())
        click.question.append(Written(labelled["text"], written.line))
    elif written.text == "---":
        stop.clicks.append(Click())
    elif link := _LINK.fullmatch(written.text):
        if len(click.links) == MOST_LINKS:
            raise Mistake(file, written.line, f"At most {MOST_LINKS} links can be shown at once. Put “---” between.")
        click.links.append(Written(link["url"], written.line, link["caption"] or ""))
    else:
        (click.question or click.prose).append(written)


def lesson_files(folder: Path | None) -> dict[str, Path]:
    """By name. One of a teacher's own replaces a built-in one of that name."""
    paths = (path for each in (BUILT_IN_FOLDER, folder) if each for path in sorted(each.iterdir()))
    return {
        _name_of(path): path
        for path in paths
        if path.suffix.lower() in SUFFIXES and path.is_file() and path.name[0] != "."
    }


def _name_of(path: Path) -> str:
    return re.sub(r"[^\w-]+", "-", path.stem)[:80]


def lesson_named(name: str, folder: Path | None) -> Lesson:
    """A file is read again when it changes, so a teacher can write with the lesson open."""
    if not (path := (files := lesson_files(folder)).get(name)):
        raise NotFound(f"There is no lesson {quoted(name)}. Choose {listed(files, 'or', most=20)}.")
    status = path.stat()
    if status.st_size > LONGEST_FILE:
        raise Mistake(path.name, 1, "The file is over 1 MB, so it cannot be a lesson.")
    return _read(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=64)
def _read(path: Path, changed: int, size: int) -> Lesson:
    content = path.read_bytes()
    try:
        text = text_of(content, encoding_of(content)).read()
    except Refusal:
        raise Mistake(path.name, 1, "This is not plain text. Save it as a .txt or .md file.") from None
    return replace(parse_lesson(path.name, text), name=_name_of(path))
