"""Which questions can share a paper, where the text of every question is in sight at once."""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from app.scene.arithmetic import Expression, Number, rebuilt
from app.scene.question import MIN_DIGITS, Question
from app.teaching.precision import is_equal, round_significant

_NUMBER = re.compile(
    r"(?<![\w.])(−?\d+(?:,\d{3})*(?:\.\d+)?)(?:/(\d(?:[\d,.]*\d)?))?(?: × 10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?", re.ASCII
)
_POINT = re.compile(r"\bat \([^()]*[,;] [^()]*\)")
_TO_ASCII = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
MIN_DISTINCTIVE_INTEGER = 100  # smaller integers are common as counts, indices and cells


def list_independent_subsets(questions: Sequence[Question]) -> list[list[int]]:
    """Return the sorted indices of each maximal subset of `questions` that discloses no answer and repeats no question.

    `questions` must be in run order. The largest subsets come first, and ties are in lexicographic order.
    """
    summaries = [_Summary(question) for question in questions]
    conflicts: list[set[int]] = [set() for _ in questions]
    for earlier, later in combinations(range(len(questions)), 2):
        if _has_conflict(summaries[earlier], summaries[later]):
            conflicts[earlier].add(later)
            conflicts[later].add(earlier)

    def extend_subset(selected: list[int], candidates: set[int], excluded: set[int]) -> Iterator[list[int]]:
        """Bron-Kerbosch with a pivot, on the complement of the conflict graph."""
        if not candidates | excluded:
            yield sorted(selected)
            return
        pivot = min(candidates | excluded)
        for index in sorted(candidates & {pivot, *conflicts[pivot]}):
            candidates = candidates - {index}
            yield from extend_subset([*selected, index], candidates - conflicts[index], excluded - conflicts[index])
            excluded = excluded | {index}

    return sorted(extend_subset([], set(range(len(questions))), set()), key=lambda subset: (-len(subset), subset))


class _Summary:
    """The numbers that a question prints, and those that its solution computes."""

    def __init__(self, question: Question) -> None:
        self.question, self.answers = question, _list_answers(question)
        self.disclosed_subjects = {*question.discloses, *(fact.label for fact in question.given)}
        given_text = " | ".join(fact.text for fact in question.given)
        self.given = list(_parse_numbers(given_text))
        self.given_scalars = list(_parse_numbers(_POINT.sub("", given_text)))
        labels = (*(fact.label for fact in question.given), *(option.text for option in question.options))
        self.printed = {abs(value) for value in (*self.given, *_parse_numbers(" | ".join([question.prompt, *labels])))}
        expressions = (*(blank.expression for blank in question.blanks if blank.expression), *question.compared)
        operands, intermediates = _evaluate_nodes(expressions)
        # The printed forms that would disclose a result. An intermediate result that this question prints is exempt.
        self.results: set[float] = set().union(
            *(_list_roundings(abs(answer)) for answer in self.answers if _is_distinctive(answer)),
            *(
                roundings
                for value in intermediates
                if _is_distinctive(value) and not (roundings := _list_roundings(abs(value))) & self.printed
            ),
        )
        self.calculation: Hashable = (
            tuple(round_significant(answer, 10) for answer in self.answers),
            tuple(option.text for option in question.options if option.is_right),
            tuple(sorted(round_significant(operand, 10) for operand in operands)) or (question.topic, given_text),
        )


def _has_conflict(earlier: _Summary, later: _Summary) -> bool:
    """Whether the questions are the same calculation, or the text of either discloses a result of the other."""
    return (
        earlier.question.predicts_state
        or (bool(earlier.question.subject) and earlier.question.subject in later.disclosed_subjects)
        or earlier.calculation == later.calculation
        or _prints_result(later, earlier)
        or _prints_result(earlier, later)
    )


def _evaluate_nodes(expressions: tuple[Expression, ...]) -> tuple[list[float], list[float]]:
    """Return the values of the leaf nodes of `expressions`, and those of the inner nodes."""
    operands: list[float] = []
    intermediates: list[float] = []

    def record_value(node: Expression) -> Expression:
        with suppress(ValueError, ArithmeticError):
            if math.isfinite(value := float(node.evaluate())):
                (operands if isinstance(node, Number) else intermediates).append(value)
        return node

    rebuilt(expressions, record_value)
    return operands, intermediates


def _is_distinctive(value: float) -> bool:
    """Whether `value` is unlikely to be printed by coincidence."""
    return abs(value) >= MIN_DISTINCTIVE_INTEGER or not is_equal(value, round(value))


def _parse_numbers(text: str) -> Iterator[float]:
    for numerator, denominator, exponent in _NUMBER.findall(text):
        value = float(f"{numerator}e{exponent or 0}".translate(_TO_ASCII))
        yield round_significant(value / (float(denominator.translate(_TO_ASCII) or 1) or 1), 10)


def _list_answers(question: Question) -> list[float]:
    """Return the values of the blanks, or of the right option if it is a number."""
    options = (option.text for option in question.options if option.is_right and _NUMBER.fullmatch(option.text))
    return [blank.value for blank in question.blanks] or [value for text in options for value in _parse_numbers(text)]


def _prints_result(shown: _Summary, other: _Summary) -> bool:
    """Whether the text of `shown` contains an answer or an intermediate result of `other`, even by coincidence.

    A number within the tolerance of a blank counts as its answer. Small integers count only among the givens, and only
    if every answer of `other` is there, in order. A coordinate of a point does not count as a single answer.
    """
    if shown.printed & other.results:
        return True
    blanks = (blank for blank in other.question.blanks if _is_distinctive(blank.value))
    if any(abs(value - abs(blank.value)) <= blank.tolerance for blank in blanks for value in shown.printed):
        return True
    roundings = [_list_roundings(answer) for answer in other.answers]
    given = shown.given if len(roundings) > 1 else shown.given_scalars
    windows = (given[start : start + len(roundings)] for start in range(len(given) - len(roundings) + 1))
    return bool(roundings) and any(all(map(set.__contains__, roundings, window)) for window in windows)


def _list_roundings(value: float) -> set[float]:
    """Return `value` rounded to each number of significant digits from MIN_DIGITS to 10."""
    return {round_significant(value, digits) for digits in range(MIN_DIGITS, 11)}
