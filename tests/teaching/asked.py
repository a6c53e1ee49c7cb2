"""Finding a question in a run, and seeing what a typed answer is told."""

from app.scene.figures.multiples import frozen
from app.scene.layout import Room, arrange
from app.teaching.marking import mark
from app.teaching.rounds import asked_at


def question_at(playback, *path):
    return asked_at(playback, path).question


def remark(question, *values):
    verdict = mark(question, [str(value) for value in values])
    assert not verdict.is_right
    return verdict.remark


def given(question):
    return {fact.label: fact.text for fact in question.given}


def svg_of(layout):
    """As Your turn shows it."""
    return arrange(frozen(layout), Room()).svg()
