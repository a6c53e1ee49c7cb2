"""The steps of the formula in words and working: the sums, the slopes and the intercept."""

from app.algorithms.entry import Moment
from app.algorithms.linear_regression.least_squares import centred
from app.algorithms.linear_regression.settings import LinearSettings
from app.algorithms.linear_regression.steps import (
    AddRow,
    Equation,
    Intercept,
    Products,
    Slopes,
    Sums,
    TermProducts,
    products_of,
    sum_columns,
)
from app.algorithms.linear_regression.terms import Linear, term_names
from app.algorithms.shared.narration import row_count_text
from app.scene.arithmetic import Sigma, Square, Sum, Symbol, Words, long_total, term
from app.scene.marks import row_key
from app.scene.numbers import coordinates, datum, number, subscript
from app.scene.story import Fact, Formula, Line, Story
from app.words import counted, shortened

SUM_NAMES = ("Σx", "Σy", "Σxy", "Σx²")
SUMS, SLOPES, MEANS = range(3)
X, Y, N = Symbol("x"), Symbol("y"), Symbol("n")


def formula_story(moment: Moment[LinearSettings]) -> Story | None:
    problem = moment.problem
    match moment.step, moment.steps[1]:
        case Sums() as step, _:
            return _sums(problem, step)
        case AddRow() as step, _:
            return _add_row(problem, step)
        case Slopes() as step, Sums() as sums:
            return _slope(problem, step, sums)
        case Products() as step, _:
            return _products(problem, step)
        case TermProducts() as step, _:
            return _term_products(problem, step)
        case Slopes() as step, _:
            return _slopes(problem, step)
        case Equation() as step, _:
            return _equation(problem, step)
        case Intercept() as step, _:
            return _intercept(problem, step)
    return None


def _names(problem: Linear) -> tuple[str, str]:
    return shortened(problem.inputs[0].name, 24), shortened(problem.target.name, 24)


def _sums(problem: Linear, step: Sums) -> Story:
    x, y = (
        name + f" less {datum(origin)}" * bool(origin)
        for name, origin in zip(_names(problem), step.origin, strict=True)
    )
    working = tuple(
        Line(name, long_total(column, column.item), value)
        for name, column, value in zip(SUM_NAMES, sum_columns(problem)[1].T, step.sums, strict=True)
    )
    return Story(
        ("Sums",), "Four sums are all that the formula needs", f"Here x is {x} and y is {y}.", SUMS, working=working
    )


def _add_row(problem: Linear, step: AddRow) -> Story:
    x, y, product, square = step.values.tolist()
    key = row_key(step.row)
    return Story(
        ("Sums", row_count_text(problem, step.row)),
        f"{problem.row_name(step.row)} is added in",
        "Its x and y go into the sums, with their product and the square of x.",
        SUMS,
        tuple(Fact(name, f"is {number(value)} so far") for name, value in zip(SUM_NAMES, step.sums, strict=True)),
        working=(Line("xy", term(x) * y, product, key=key), Line("x²", Square(term(x)), square, key=key)),
    )


def _slope(problem: Linear, step: Slopes, sums: Sums) -> Story:
    (x, y), n, slope = _names(problem), problem.row_count, float(step.slopes[0])
    sx, sy, sxy, sxx = sums.sums.tolist()
    top, bottom = term(n) * sxy - term(sx) * sy, term(n) * sxx - Square(term(sx))
    rule = (N * Sigma(X * Y) - Sigma(X) * Sigma(Y)) / (N * Sigma(Square(X)) - Square(Sum((("+", Sigma(X)),))))
    unit = "standard deviation" if problem.scaled and problem.inputs[0].category is None else "unit"
    change = f"goes {'down' if slope < 0 else 'up'} by {number(abs(slope))}" if slope else "stays the same"
    return Story(
        ("Slope",),
        f"The slope is {number(slope)}",
        f"For each extra {unit} of {x}, the line’s {y} {change}.",
        SLOPES,
        formula=Formula("β₁", rule, f"n is the number of rows, {n:,}"),
        working=(
            Line("Top", top, top.evaluate()),
            Line("Bottom", bottom, bottom.evaluate()),
            Line("Slope β₁", term(top.evaluate()) / bottom.evaluate(), slope, key="weight-1", chosen=True),
        ),
    )


def _products(problem: Linear, step: Products) -> Story:
    count = len(step.means) - 1
    return Story(
        ("Sums",),
        f"Sum the products of {counted(count, 'term')} and {shortened(problem.target.name)}",
        "Each column is measured from its mean. The sum S of two columns’ products says how they vary together.",
        SUMS,
        (
            Fact("Means", coordinates(step.means[:-1])),
            Fact(shortened(problem.target.name), f"has mean {number(step.means[-1])}"),
        ),
        Formula("S", Sigma((Symbol("a") - Words("its mean")) * (Symbol("b") - Words("its mean")))),
    )


def _term_products(problem: Linear, step: TermProducts) -> Story:
    columns, name = centred(problem)[1], shortened(term_names(problem)[step.term + 1])
    own, target = columns[:, step.term], columns[:, -1]
    working = (
        Line("With itself", long_total(own * own, lambda row: Square(term(own[row])), 3), step.products[step.term]),
        Line(
            "With the target",
            long_total(own * target, lambda row: term(own[row]) * target[row], 3),
            step.products[-1],
            chosen=True,
        ),
    )
    way = "rises" if step.products[-1] > 0 else "falls" if step.products[-1] else "does not change"
    headline = f"{shortened(problem.target.name)} {way} with {name}"
    why = f"The numbers are each row’s distance from the mean, which for {name} is {number(step.means[step.term])}."
    return Story(("Sums", name), headline, why, SUMS, working=working)


def _slopes(problem: Linear, step: Slopes) -> Story:
    names, count = term_names(problem)[1:], len(step.slopes)
    facts = [
        Fact(f"β{subscript(j + 1)}", f"{number(step.slopes[j])} for {shortened(names[j])}", key=f"weight-{j + 1}")
        for j in range(min(count, 5))
    ]
    why = "Each says how the prediction changes with its own term while the others are held still."
    if not step.unique:
        why = "Some terms repeat what others say, so many answers fit equally well. This one shares the weight out."
    headline = f"Solving {counted(count, 'equation')} gives {counted(count, 'slope')}"
    return Story(("Slopes",), headline, why, SLOPES, (*facts, *[Fact("…", f"and {count - 5} more")] * (count > 5)))


def _equation(problem: Linear, step: Equation) -> Story:
    products, name = products_of(problem)[step.term], shortened(term_names(problem)[step.term + 1])
    left = long_total(products[:-1] * step.slopes, lambda j: term(products[j]) * step.slopes[j])
    return Story(
        ("Slopes", f"Equation {step.term + 1:,} of {len(step.slopes):,}"),
        f"The slopes satisfy the equation for {name}",
        f"Its sums of products, each times a slope, must come to its sum with the target, {number(products[-1])}.",
        SLOPES,
        working=(Line("Left side", left, products[-1], chosen=True),),
    )


def _intercept(problem: Linear, step: Intercept) -> Story:
    means, slopes = centred(problem)[0], step.weights[1:]
    pulls = long_total(slopes * means[:-1], lambda j: term(slopes[j]) * means[j], sign="−")
    target = problem.target.values
    return Story(
        ("Intercept",),
        f"The intercept is {number(step.weights[0])}",
        "The best fit passes through the means, and that fixes its height.",
        MEANS,
        formula=Formula("β₀", Words("mean of y") - Sigma(Words("slope") * Words("mean of its x"))),
        working=(
            Line("Mean of y", term(float(target.sum())) / len(target), means[-1]),
            Line(
                "Intercept β₀",
                Sum((("+", term(means[-1])), *pulls.terms)),
                step.weights[0],
                key="weight-0",
                chosen=True,
            ),
        ),
    )
