"""What is worth asking about a confusion matrix."""

from typing import Any

from app.algorithms.entry import Moment
from app.algorithms.evaluation.explain import MEANINGS, TITLES
from app.algorithms.evaluation.steps import Accuracy, Share
from app.algorithms.shared.narration import class_name
from app.modelling.evaluation import MEASURES, Exam
from app.scene.figures.confusion import ConfusionMatrix
from app.scene.question import Blank, Question, Slip
from app.scene.story import Fact, Story


def ask(moment: Moment[Any], story: Story) -> Question | None:
    step = moment.step
    if not isinstance(step, Accuracy | Share) or len(step.exam.confusion) != 2 or not story.working:
        return None
    exam, blanks = step.exam, (Blank.of(story.working[0], "Answer"),)
    given = _describe_matrix(exam)
    if isinstance(step, Accuracy):
        slip = Slip((1 - step.accuracy,), "That is the share of mistakes. Accuracy counts the rows that are right.")
        hint = "Add up the diagonal, and divide by all the rows."
        return Question(
            "accuracy", "What is the accuracy?", hint, given, blanks, slips=(slip,), figure=lambda: _matrix(exam)
        )
    name, counts = class_name(exam.rows, exam.rows.target.positive), exam.outcomes(exam.rows.target.positive)
    precision, recall = counts.value("precision") or 0, counts.value("recall") or 0
    slips = [
        Slip((value,), f"That is the {other}. {MEANINGS[other].format(name)}")
        for other in MEASURES[:3]
        if other != step.measure and (value := counts.value(other)) is not None
    ]
    hint = MEANINGS[step.measure].format(name)
    if step.measure == "f1":
        slips = [Slip(((precision + recall) / 2,), "That is the plain mean of precision and recall.")]
        hint = "It is 2 × precision × recall, over precision + recall."
    prompt = f"With {name} as the positive class, what is the {TITLES[step.measure].lower().replace('f1', 'F1 score')}?"
    return Question(step.measure, prompt, hint, given, blanks, slips=tuple(slips), figure=lambda: _matrix(exam))


def _describe_matrix(exam: Exam) -> tuple[Fact, ...]:
    """Return the confusion matrix as givens, positive class first, since a paper prints no figure."""
    positive = exam.rows.target.positive
    names = {code: class_name(exam.rows, code) for code in (positive, 1 - positive)}
    return tuple(
        Fact(f"Really {name}", ", ".join(f"{exam.confusion[actual, code]:,} called {names[code]}" for code in names))
        for actual, name in names.items()
    )


def _matrix(exam: Exam) -> ConfusionMatrix:
    return ConfusionMatrix("matrix", exam.rows.target.labels, exam.confusion, (0, 1))
