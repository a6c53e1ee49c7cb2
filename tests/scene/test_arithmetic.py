import numpy as np
import pytest

from app.scene.arithmetic import Log2, Square, Words, long_total, ratio, term
from app.scene.notation import LATEX, MATHML
from app.scene.numbers import OpenProbability, brief, mark_probabilities, number, percent
from app.scene.story import Line


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (-1234567.891, "−1,234,568"),
        (3.125, "3.125"),
        (2 / 3, "0.6667"),
        (0.97095, "0.97095"),
        (0.970951234, "0.9710"),
        (0.0292226, "0.0292"),
        (2.8625e-20, "2.86 × 10⁻²⁰"),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [percent(share) for share in (0, 0.00004, 0.5, 0.9996, 1)] == ["0%", "0.004%", "50%", "99.96%", "100%"]


def test_brackets_go_where_a_calculator_needs_them():
    expression = Square(term(-2)) - (term(1) + 2) * -3 - ratio(1, 2) * Log2(ratio(1, 2))
    assert Line("", expression, 13.5).text == "(−2)² − (1 + 2) × (−3) − 1/2 × log₂(1/2) = 13.5"


def test_operands_gain_digits_until_they_give_the_result():
    a, b = 1000 + 1 / 3, 1000 + 1 / 7
    assert Line("", term(a) - b, a - b).text == "1,000.33333 − 1,000.14286 ≈ 0.1905"


def test_terms_that_cancel_come_to_nothing():
    assert Line("", term(0.1) + 0.2 - 0.3, 0.1 + 0.2 - 0.3).text == "0.1 + 0.2 − 0.3 = 0"


def test_a_long_sum_shows_a_few_terms_and_still_evaluates():
    values = np.arange(1.0, 101)
    expression = long_total(values, lambda index: values[index])
    assert expression.evaluate() == 5050
    assert Line("", expression, 5050).text == "1 + 2 + ⋯ + 100 = 5,050"


def test_words_stay_words():
    words = Words(r"<b>\frac{1}$")
    assert "<b>" not in words.write(MATHML, 4)
    assert words.write(LATEX, 4) == r"\text{<b>\textbackslash{}frac\{1\}\$}"


def test_value_below_one_is_not_rounded_to_one():
    assert [number(value) for value in (0.9994321, 0.9999712345, -0.9999971234, 1)] == [
        "0.9994",
        "0.99997",
        "−0.999997",
        "1",
    ]
    assert [percent(share) for share in (1 - 1e-10, 1e-10)] == ["over 99.99999%", "under 0.00001%"]


@pytest.mark.parametrize(
    ("value", "in_words", "in_figure", "in_line"),
    [
        (1, "over 0.999999", ">0.999999", "1/1 > 0.999999"),
        (0, "under 1 × 10⁻³⁰⁰", "<1 × 10⁻³⁰⁰", "0/1 < 1 × 10⁻³⁰⁰"),
        (0.25, "0.25", "0.25", "0.25/1 = 0.25"),
    ],
)
def test_open_probability_prints_as_a_bound_near_zero_and_one(value, in_words, in_figure, in_line):
    probability = OpenProbability(value)
    assert (number(probability), brief(probability)) == (in_words, in_figure)
    assert Line("", ratio(value, 1), probability).text == in_line


def test_only_a_certain_outcome_keeps_a_probability_of_one():
    assert [*map(number, mark_probabilities([1.0, 0.0]))] == ["1", "0"]
    assert [*map(number, mark_probabilities([1.0, 1e-30, 0.0]))] == ["over 0.999999", "1 × 10⁻³⁰", "0"]
