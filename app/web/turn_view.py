"""Your turn as the page shows it: a question, then a hint or the working, and in the end a score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from app.algorithms.shared.plots import over_bars
from app.errors import Refusal
from app.scene.figures.bars import Bar, Bars
from app.scene.figures.multiples import frozen
from app.scene.layout import Layout, main_figure
from app.scene.question import Question
from app.scene.story import Story
from app.scene.timeline import Timeline
from app.teaching.marking import answer_text, mark
from app.teaching.rounds import Asked
from app.web.address import ANSWER
from app.web.link import Link
from app.web.step_view import StepView

RIGHT, HINTED, WRONG = "rhw"
PREVIOUS_ANSWER = "previous"  # answer.previous holds the wrong answer that used up the first try
TURN_PARAMETERS = ("marks", "step", "tried", "placed", "reveal", f"{ANSWER}*")


@dataclass(frozen=True)
class TurnView(StepView):
    question: Question | None = None  # while it is open
    typed: Sequence[str] = ()
    form: Link | None = None  # what an answer is added to
    feedback: str = ""
    is_right: bool = False
    further: Sequence[tuple[str, str]] = ()  # titles and links
    start: str = ""  # the first question's link, by which the browser remembers its place


def turn_view(link: Link, questions: Sequence[Asked], step_url: Callable[[Asked], str] | None = None) -> TurnView:
    """The link holds all the progress, so the server keeps none. Only the questions of a run have a `step_url`."""
    if not questions:
        raise Refusal("Nothing in this run can be worked out by hand. Try fewer features, or an example.", "mode")
    viewing = link.viewing
    marks = viewing.marks[: len(questions)]
    reviewed = _get_reviewed_index(viewing.step, len(marks))
    index, answers = len(marks) if reviewed is None else reviewed, link.under(ANSWER)
    cleared = dict.fromkeys(["step", "tried", "placed", "reveal", *(ANSWER + name for name in answers)])
    fresh = link.changed(**cleared)
    names = [
        f"{number}{' ✓' * (marks[number - 1 : number] in (RIGHT, HINTED))}" for number in range(1, len(questions) + 1)
    ]

    def view(story: Story, layout: Layout, progress: Link, onward: Link | None, **more: Any) -> TurnView:
        """`progress` holds every result so far. Back keeps it, and only shows an earlier question with its answer."""
        links = {"back": progress.changed(step=index).url if index else None, "next": onward.url if onward else None}
        timeline, start = Timeline([*names, "Score"]), fresh.changed(marks=None, present=None).url
        return TurnView(
            str(index + 1),
            link,
            story,
            layout,
            timeline,
            index + 0.5,
            index,
            links,
            mode="your-turn",
            start=start,
            **more,
        )

    def view_solution(progress: Link, onward: Link, is_right: bool, remark: str = "") -> TurnView:
        answer = answer_text(asked.question)
        feedback = f"Right: {answer}." if is_right else f"The answer is {answer}. {remark}".rstrip()
        story = replace(asked.story.remove_instruction(), where=where, offer=None)
        return view(story, frozen(asked.after()), progress, onward, feedback=feedback, is_right=is_right)

    if index == len(questions):
        missed = [
            (asked.question.prompt, step_url(asked) if step_url else fresh.changed(step=number).url)
            for number, (asked, got) in enumerate(zip(questions, marks, strict=True), 1)
            if got != RIGHT
        ]
        another = fresh.changed(marks=None, round=viewing.round + 1) if step_url else None
        return view(_score(marks), _tally(questions, marks), fresh, another, further=missed)
    asked, where = questions[index], (f"Question {index + 1} of {len(questions)}",)
    if reviewed is not None:
        onward = link.changed(step=index + 2 if index + 1 < len(marks) else None)
        return view_solution(link, onward, marks[index] != WRONG)
    question = asked.question
    typed = [answers.get(str(place), "") for place in range(1, (len(question.blanks) or 1) + 1)]
    verdict, answer_key = mark(question, typed, viewing.placed) if "1" in answers else None, " ".join(typed)
    is_right, is_wrong = bool(verdict and verdict.is_right), bool(verdict and verdict.is_wrong)
    is_second_try = viewing.tried and answer_key != answers.get(PREVIOUS_ANSWER)
    if viewing.reveal or is_right or (is_wrong and is_second_try):
        progress = fresh.changed(marks=marks + ((HINTED if viewing.tried else RIGHT) if is_right else WRONG))
        return view_solution(progress, progress, is_right, verdict.remark if verdict else "")
    feedback = "" if not verdict else f"Not yet. {verdict.remark} {question.hint}" if is_wrong else verdict.remark
    previous = answer_key if is_wrong else answers.get(PREVIOUS_ANSWER)
    form = fresh.changed(tried=1, **{ANSWER + PREVIOUS_ANSWER: previous}) if is_wrong or viewing.tried else fresh
    return view(
        Story(where, question.prompt, "", facts=question.given),
        frozen(asked.before()),
        form,
        fresh.changed(reveal=1),
        question=question,
        typed=typed,
        form=form,
        feedback=feedback,
    )


def _get_reviewed_index(step: str | None, answered_count: int) -> int | None:
    """Return the index of the answered question that the `step` parameter names, if it names one."""
    return next((index for index in range(answered_count) if step == str(index + 1)), None)


def _score(marks: str) -> Story:
    hinted = f" {marks.count(HINTED)} more came with a hint." * (HINTED in marks)
    why = (
        "Every one, at the first try."
        if set(marks) == {RIGHT}
        else f"That counts first tries.{hinted} Look at these again:"
    )
    return Story(("Your score",), f"You got {marks.count(RIGHT)} of {len(marks)}", why)


def _tally(questions: Sequence[Asked], marks: str) -> Layout:
    topics: dict[str, list[bool]] = {}
    for asked, got in zip(questions, marks, strict=True):
        topics.setdefault(asked.question.topic, []).append(got == RIGHT)
    bars = [
        Bar(f"{topic.capitalize()}: {sum(got)} of {len(got)}", sum(got) / len(got), strong=True)
        for topic, got in topics.items()
    ]
    return over_bars(frozen(main_figure(questions[-1].after())), Bars("score", "Your share right, by topic", bars, 1))
