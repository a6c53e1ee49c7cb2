"""The numbers that a question gives: few enough to work from by hand."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from app.arrays import Vector
from app.scene.arithmetic import Exp, Expression, Operand, term, total
from app.scene.numbers import DEFAULT_DIGITS, number
from app.scene.question import Question
from app.scene.story import Fact
from app.words import counted

LARGEST_ANSWER = 1e9
MOST_INPUTS = 3  # more are no longer worked by hand


def in_brackets(values: Vector | list[float], write: Callable[[float], str] = number) -> str:
    texts = [write(value) for value in values]
    return texts[0] if len(texts) == 1 else f"({('; ' if ',' in ''.join(texts) else ', ').join(texts)})"


def build_weighted_sum(start: Operand, weights: Iterable[Operand], inputs: Iterable[Operand]) -> Expression:
    """Return start + Σ weight × input with no term elided."""
    return total([start, *(term(weight) * x for weight, x in zip(weights, inputs, strict=True))])


def build_sigmoid(score: Expression) -> Expression:
    return term(1) / (term(1) + Exp(-score))


def build_softmax(score: float, other_terms: Iterable[Operand]) -> Expression:
    """Return exp(score) / (exp(score) + Σ other_terms)."""
    return Exp(term(score)) / total([Exp(term(score)), *other_terms])


class SumToDo:
    """An intercept plus weights times inputs. Of a long one, all but the largest product is done already."""

    def __init__(self, weights: Vector, inputs: Vector, scaled: bool) -> None:
        self.start, self.weights, self.inputs = float(weights[0]), weights[1:], inputs
        self.is_whole, self.units = len(inputs) <= MOST_INPUTS, ", standardised" * scaled
        if not self.is_whole:
            products = self.weights * inputs
            left = int(np.abs(products).argmax())
            self.start += float(np.delete(products, left).sum())
            self.weights, self.inputs = self.weights[[left]], inputs[[left]]

    @property
    def expression(self) -> Expression:
        return build_weighted_sum(self.start, self.weights, self.inputs)

    def facts(self) -> tuple[Fact, ...]:
        weights, inputs = in_brackets(self.weights), in_brackets(self.inputs) + self.units
        if not self.is_whole:
            so_far = f"{number(self.start)}, from the intercept and all inputs but one"
            return Fact("Sum so far", so_far), Fact("Weight left", weights), Fact("Its input", inputs)
        plural = "s" * (len(self.inputs) > 1)
        return Fact("Intercept", number(self.start)), Fact(f"Weight{plural}", weights), Fact(f"Input{plural}", inputs)

    def shows(self, answer: float) -> bool:
        """Whether the answer is simply the first number given, as when every input is 0."""
        return bool(answer) and number(answer) == number(self.start)

    @property
    def start_forgotten(self) -> str:
        return f"That leaves out the {'intercept' if self.is_whole else 'sum so far'}."


def describe_products(
    name: Callable[[int], str], words: tuple[str, str], left: Vector, right: Vector, bias: float | None = None
) -> tuple[tuple[Fact, ...], Expression]:
    """Return the givens for bias + Σ left × right, and that sum in terms of them.

    Of a long sum, only the two largest products are left to compute.
    """
    products, is_long = left * right, len(left) > MOST_INPUTS
    shown = sorted(np.argsort(-np.abs(products), kind="stable")[: 2 if is_long else None].tolist())
    others = float(np.delete(products, shown).sum())
    facts = (
        *(Fact(name(i), f"{words[0]} {number(left[i])}, {words[1]} {number(right[i])}") for i in shown),
        *[Fact("The rest", f"{counted(len(left) - len(shown), 'product')} add up to {number(others)}")] * is_long,
        *[Fact("Bias", number(bias or 0))] * (bias is not None),
    )
    return facts, build_weighted_sum(term(bias or 0) + others, left[shown], right[shown])


def worth_asking(question: Question | None) -> Question | None:
    """Not if the answer is too long to type, or is among the givens, as when a number is multiplied by 1."""
    if question and question.blanks:
        if (value := question.blanks[0].value) and not 1 / LARGEST_ANSWER < abs(value) < LARGEST_ANSWER:
            return None
        answer = number(value)
        given = re.findall(r"−?\d(?:[\d,.]*\d)?", " ".join(fact.text for fact in question.given))
        could_be_chance = len(re.sub(r"\D", "", answer).strip("0")) < DEFAULT_DIGITS
        if answer in given and not could_be_chance:
            return None
    return question
