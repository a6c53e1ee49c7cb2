"""Short ways to put a run's questions, and to hear what a wrong answer is told."""

from app.teaching.marking import mark
from app.teaching.rounds import round_of


def asked(recording, words):
    """The first question of round 1 with these words in its prompt."""
    return next(each.question for each in round_of(recording, 1) if words in each.question.prompt)


def verdict_on(question, *answer, placed=False):
    """An option is named by its text."""
    if question.options:
        answer = [[option.text for option in question.options].index(*answer)]
    return mark(question, [str(each) for each in answer], placed)


def remark_on(question, *answer):
    verdict = verdict_on(question, *answer)
    assert not verdict.is_right
    return verdict.remark
