"""Reading a student's answer, and judging it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from app.scene.numbers import number, shown_digits
from app.scene.question import MAX_ROUNDING_ERROR, Blank, Question
from app.tables.numerals import OTHER_MARK, read_number
from app.teaching.precision import count_exact_digits, is_equal, round_significant
from app.words import listed, quoted


@dataclass(frozen=True)
class Verdict:
    is_right: bool
    remark: str = ""  # the slip that it looks like, or why it cannot be read
    is_read: bool = True
    is_near_miss: bool = False  # right, but to too few digits

    @property
    def is_wrong(self) -> bool:
        """Whether the answer uses up an attempt."""
        return self.is_read and not self.is_right and not self.is_near_miss


def readings(text: str) -> list[float]:
    """What the text may mean: 3/5, 0,6 and 60% all may mean 0.6, and 1,250 two things."""
    text = text.strip().removeprefix("=").removeprefix("≈")
    top, is_fraction, bottom = text.partition("/")
    values = []
    for mark in list(OTHER_MARK)[: 1 + ("," in text)]:
        numerator, divisor = read_number(top, mark), read_number(bottom, mark) if is_fraction else 1
        if numerator is not None and divisor:
            values.append(numerator / divisor / (100 if "%" in text else 1))
    return values


def mark(question: Question, typed: Sequence[str], placed: bool = False) -> Verdict:
    """`typed` has a text for each blank, or the position of the chosen option. `placed` is by pointing at a figure."""
    if question.options:
        chosen = next((each for place, each in enumerate(question.options) if [str(place)] == list(typed)), None)
        return Verdict(chosen.is_right, chosen.slip) if chosen else Verdict(False, "Choose an answer.", is_read=False)
    meant = [readings(text) for text in typed]
    for text, values in zip(typed, meant, strict=True):
        if not values:
            remark = (
                f"{quoted(text)} is not a number. Write it like 0.25, 0,25 or 1/4." if text else "Fill in every box."
            )
            return Verdict(False, remark, is_read=False)
    return _grade_numbers(question, meant, placed)


def _grade_numbers(question: Question, candidates: list[list[float]], placed: bool) -> Verdict:
    """`candidates` holds the possible readings of the text in each blank."""

    def is_accepted(blank: Blank, value: float) -> bool:
        return abs(value - blank.value) <= max(blank.tolerance, blank.reach * placed)

    def match_blanks(expected: Sequence[float | None], *tests: Callable[[Blank, float], bool]) -> list[bool]:
        return [
            target is None
            or any(test(replace(blank, value=target), value) for value in values for test in (is_accepted, *tests))
            for blank, target, values in zip(question.blanks, expected, candidates, strict=True)
        ]

    answers = [blank.value for blank in question.blanks]
    if all(match_blanks(answers)):
        return Verdict(True)
    if all(match_blanks(answers, _is_rounded)):
        return Verdict(False, f"Close, but more digits are needed. {question.precision}", is_near_miss=True)
    for slip in question.slips:
        if all(match_blanks(slip.values)):
            return Verdict(False, slip.text)
    if all(matches := match_blanks(answers, _is_rounded, _is_close)):
        return Verdict(False, f"Close. Keep more digits in your working. {question.precision}", is_near_miss=True)
    mistakes = (
        *((slip.values, slip.text) for slip in question.slips),
        ([-answer for answer in answers], "The size is right, but the sign is wrong."),
        ([100 * answer for answer in answers], "That is in per cent. Add the % sign, or divide by 100."),
    )
    for values, remark in mistakes:
        if all(match_blanks(values, partial(_is_rounded, min_digits=2))):
            return Verdict(False, remark)
    wrong = [blank.label for blank, is_match in zip(question.blanks, matches, strict=True) if not is_match]
    return Verdict(False, f"Look again at {listed(wrong)}; the rest is right." * any(matches))


def _is_rounded(blank: Blank, value: float, min_digits: int = 1) -> bool:
    """Whether `value` is the answer rounded to too few digits. Nobody rounds an answer such as 165 or 1.5."""
    exact_digits = count_exact_digits(blank.value)
    if exact_digits and (exact_digits <= 2 or is_equal(blank.value, round(blank.value))):
        return False
    return any(is_equal(value, round_significant(blank.value, digits)) for digits in range(min_digits, blank.digits))


def _is_close(blank: Blank, value: float) -> bool:
    """Whether rounding too early can explain `value`. It cannot when the answer is exact."""
    return not count_exact_digits(blank.value) and abs(value - blank.value) <= MAX_ROUNDING_ERROR * abs(blank.value)


def answer_text(question: Question) -> str:
    if question.options:
        return listed((option.text for option in question.options if option.is_right), "or")
    # `number` prints a value under 0.1 with one significant digit fewer than its `digits` argument.
    texts = [number(blank.value, max(blank.digits + 1, shown_digits.get())) for blank in question.blanks]
    if len(texts) == 1:
        return texts[0]
    return "; ".join(f"{blank.label} = {text}" for blank, text in zip(question.blanks, texts, strict=True))
