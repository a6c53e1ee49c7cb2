"""How many digits a question requires of an answer, and how many its givens are printed with."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from app.arrays import TOLERANCE
from app.scene.arithmetic import Expression, Number, rebuilt
from app.scene.numbers import DEFAULT_DIGITS, MOST_DIGITS, showing, shown_digits
from app.scene.question import GIVENS_ERROR, MAX_ROUNDING_ERROR, MIN_DIGITS, Blank, Question, Reference

MAX_DIGITS = 6
MAX_EXACT_DIGITS = 4  # a value that terminates within this many significant digits is never rounded
SLIP_DISTANCE = 2  # in tolerances, so that a mistaken result is also rejected after rounding


def round_significant(value: float, digits: int) -> float:
    """Round as on paper: a tie goes away from 0, even if floating point stores it slightly short."""
    return float(f"{value * (1 + 1e-13):.{digits - 1}e}")


def is_equal(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=TOLERANCE)


def count_exact_digits(value: float) -> int | None:
    """Return the number of significant digits of `value`, or None if it exceeds MAX_EXACT_DIGITS."""
    text = f"{abs(value):.{MAX_EXACT_DIGITS - 1}e}"
    mantissa = text.partition("e")[0].replace(".", "").rstrip("0")
    return max(len(mantissa), 1) if is_equal(float(text), abs(value)) else None


def round_result(value: float, digits: int) -> float:
    """Return `value` as a student writes it down: exact if it is short, and otherwise rounded to `digits`."""
    return value if count_exact_digits(value) else round_significant(value, digits)


def create_question(ask: Callable[[], Question | None]) -> Question | None:
    """Return the question of `ask` with its precision set and its givens printed to enough digits.

    `ask` must format rounded givens with the digits in force. Return None if the question cannot be graded.
    """
    with showing(DEFAULT_DIGITS):
        question = ask()
    question = question and set_precision(question)
    if not question:
        return None
    counts = range(max(shown_digits.get(), DEFAULT_DIGITS), MOST_DIGITS + 1)
    digits = next((digits for digits in counts if _are_givens_sufficient(question, digits)), None)
    if digits in (None, DEFAULT_DIGITS):
        return question if digits else None
    with showing(digits):
        reprinted = ask()
    return reprinted and replace(question, given=reprinted.given, figure=reprinted.figure)


def set_precision(question: Question) -> Question | None:
    """Return `question` with the fewest digits that reject every slip, or None if MAX_DIGITS are too few."""
    for digits in range(MIN_DIGITS, MAX_DIGITS + 1):
        if graded := require_digits(question, digits, must_cover_rounding=digits == MIN_DIGITS):
            return graded
    return None


def set_common_precision(questions: Sequence[Question]) -> list[Question]:
    """Return `questions` with the fewest digits that suit them all, so that an answer can be carried into the next.

    No question is left out: one whose slips agree with its answer to MAX_DIGITS is returned without them.
    """
    for digits in range(MIN_DIGITS, MAX_DIGITS):
        graded = [result for question in questions if (result := require_digits(question, digits, True))]
        if len(graded) == len(questions):
            return graded
    return [
        require_digits(question, MAX_DIGITS) or require_digits(replace(question, slips=()), MAX_DIGITS) or question
        for question in questions
    ]


def require_digits(question: Question, digits: int, must_cover_rounding: bool = False) -> Question | None:
    """Return `question` graded to `digits`, or None if that would round an exact answer or accept a slip.

    With `must_cover_rounding`, also return None if working to `digits` errs by more than MAX_ROUNDING_ERROR.
    A slip that yields the right answer in every blank is removed, since no grading can detect it. So is one
    that overflows.
    """
    blanks = []
    for blank in (replace(blank, value=0.0) if _is_float_residue(blank) else blank for blank in question.blanks):
        if (count_exact_digits(blank.value) or 0) > digits:
            return None
        errors, limit = _measure_rounding(blank, digits), MAX_ROUNDING_ERROR * abs(blank.value)
        if must_cover_rounding and max(errors, default=0) > limit > 0:
            return None
        allowance = max([blank.rounding_error, *(error for error in errors if error <= limit)])
        blanks.append(replace(blank, digits=digits, rounding_error=allowance))
    slips = []
    for slip in question.slips:
        distances = [_measure_distance(blank, value) for blank, value in zip(blanks, slip.values, strict=True)]
        if any(0 < gap <= SLIP_DISTANCE * blank.tolerance for blank, gap in zip(blanks, distances, strict=True)):
            return None
        if 0 < sum(distances) < math.inf:
            slips.append(slip)
    return replace(question, blanks=tuple(blanks), slips=tuple(slips))


def _is_float_residue(blank: Blank) -> bool:
    """Whether `blank.value` is only the floating-point error of terms that cancel."""
    if not blank.expression:
        return False
    return abs(blank.value) < TOLERANCE and not is_equal(blank.expression.evaluate(), blank.value)


def _measure_distance(blank: Blank, value: float | None) -> float:
    """Return the distance of `value` from the answer; 0 if it is None or equals the answer."""
    if value is None or is_equal(value, blank.value) or (not blank.value and abs(value) < TOLERANCE):
        return 0
    return abs(value - blank.value)


def _evaluate_rounded(expression: Expression, digits: int, rounded_type: type) -> float:
    """Evaluate with earlier answers, and the value of every part of `rounded_type`, rounded to `digits`."""

    def round_part(part: Expression) -> Expression:
        if isinstance(part, Reference):
            return Number(_carry_answer(part.get_source, digits, rounded_type))
        return Number(round_result(part.evaluate(), digits)) if isinstance(part, rounded_type) else part

    return float(rebuilt(expression, round_part).evaluate())


@lru_cache(maxsize=256)
def _carry_answer(get_source: Callable[[], Expression], digits: int, rounded_type: type) -> float:
    return round_significant(_evaluate_rounded(get_source(), digits, rounded_type), digits)


def _measure_rounding(blank: Blank, digits: int) -> list[float]:
    """Return the error from rounding to `digits` only earlier answers, also operands, and also every result."""
    if not blank.expression:
        return []
    errors = []
    for rounded_type in (Reference, Number, Expression):
        with suppress(ValueError, ArithmeticError):  # rounding can leave the domain of a logarithm or a division
            errors.append(abs(_evaluate_rounded(blank.expression, digits, rounded_type) - blank.value))
    return errors


def _are_givens_sufficient(question: Question, digits: int) -> bool:
    """Whether working from givens printed to `digits` leads to the right answer."""
    ranked = sorted(question.compared, key=lambda expression: expression.evaluate())
    try:
        return all(
            abs(blank.expression.evaluate(digits) - blank.value) <= GIVENS_ERROR * blank.unit
            for blank in question.blanks
            if blank.expression
        ) and all(
            lower.evaluate(digits) < higher.evaluate(digits) or is_equal(lower.evaluate(), higher.evaluate())
            for lower, higher in pairwise(ranked)
        )
    except (ValueError, ArithmeticError):
        return False
