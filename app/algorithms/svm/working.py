"""The SVM's formulas and sums, and the names that its stories and figures share."""

import numpy as np

from app.algorithms.shared.narration import class_name, input_legend
from app.algorithms.svm.kernels import kernel_of
from app.algorithms.svm.machine import Contest, Machine, violates
from app.algorithms.svm.moves import placed
from app.algorithms.svm.settings import Svm
from app.arrays import Vector
from app.scene.arithmetic import Elided, Exp, Expression, Power, Root, Sigma, Square, Symbol, long_total, term, total
from app.scene.numbers import coordinates, number
from app.scene.story import Formula, Line


def row_label(problem: Svm, row: int) -> str:
    """A truth table's rows go by their inputs."""
    is_tiny = problem.row_count <= 8 and len(problem.inputs) == 2 and not (problem.has_row_names or problem.scaled)
    place = coordinates(placed(problem).matrix[row]) if is_tiny else ""
    return place if 0 < len(place) <= 14 else problem.row_name(row)


def contest_name(problem: Svm, contest: Contest) -> str:
    return f"{class_name(problem, contest.positive)} or {class_name(problem, contest.negative)}"


def place_name(clearance: float) -> str:
    if violates(np.array([clearance]))[0]:
        return "wrong side" if clearance < 0 else "inside"
    return "clear" if violates(np.array([2 - clearance]))[0] else "on kerb"


def score_formula(problem: Svm) -> Formula:
    if problem.settings.kernel != "linear":
        pushes = Sigma(Symbol("y") * Symbol("α") * Symbol("K"))
        return Formula("score", Symbol("b") + pushes, "b is the bias, y a side, α a push, K a likeness")
    products = [Symbol("w", j) * Symbol("x", j) for j in "12"[: len(problem.inputs)]]
    terms = [Symbol("b"), *products, *([Elided()] if len(problem.inputs) > 2 else [])]
    return Formula("score", total(terms), f"b is the bias; {input_legend(problem)}")


def kernel_formula(problem: Svm) -> Formula:
    kernel, gamma = kernel_of(problem), Symbol("γ")
    legend = f"γ (gamma) is {number(kernel.gamma)}"
    if kernel.name == "rbf":
        return Formula("likeness", Exp(-(gamma * Square(Symbol("distance")))), legend)
    inner = gamma * Sigma(Symbol("x") * Symbol("z")) + 1
    return Formula("likeness", Power(inner, term(kernel.degree)), f"{legend}; x and z are two rows")


def products(first: Vector, second: Vector, most: int = 3) -> Expression:
    """Among many inputs, those that are 0 are left out: most of a one-hot row is."""
    used = np.flatnonzero(second) if len(second) > 3 and second.any() else np.arange(len(second))
    return long_total((first * second)[used], lambda i: term(first[used[i]]) * second[used[i]], most)


def squared_distance(first: Vector, second: Vector) -> Expression:
    return long_total(np.square(first - second), lambda j: Square(term(first[j]) - second[j]), most=3)


def likeness(problem: Svm, first: Vector, second: Vector) -> Expression:
    kernel = kernel_of(problem)
    if kernel.name == "rbf":
        return Exp(-(term(kernel.gamma) * squared_distance(first, second)))
    return Power(term(kernel.gamma) * products(first, second) + 1, term(kernel.degree))


def pull(problem: Svm, machine: Machine, point: Vector) -> Expression:
    """A point's score, but for the bias."""
    if machine.weights is not None:
        return products(machine.weights[1:], point)
    if not len(machine.support):
        return term(0)
    likenesses = kernel_of(problem).between(point[None], placed(problem).matrix[machine.support])[0]
    return products(machine.signed(problem), likenesses)


def score(problem: Svm, machine: Machine, point: Vector) -> Expression:
    return total([machine.bias, *(part for _, part in pull(problem, machine, point).terms)])


def width_lines(machine: Machine) -> list[Line]:
    if machine.weights is None or machine.width is None:
        return []
    slopes = machine.weights[1:]
    length = Root(long_total(np.square(slopes), lambda j: Square(term(slopes[j])), most=3))
    return [Line("Street width", term(2) / length, machine.width, chosen=True)]
