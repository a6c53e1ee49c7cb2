"""Each step of training naive Bayes in words and working."""

import math
from dataclasses import replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.naive_bayes.explain_prediction import ADD_ONE, explain_prediction
from app.algorithms.naive_bayes.model import Trained, classifier, training_answers
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import (
    Addend,
    Bayes,
    Bells,
    Conditional,
    Counts,
    Mean,
    Prior,
    Priors,
    Tally,
    Variance,
    class_values,
)
from app.algorithms.naive_bayes.working import class_line, feature_name, fraction_line, given, rows_of, value_name
from app.algorithms.shared.narration import class_name, rows_right, shared_story
from app.arrays import ties_for_highest
from app.modelling.steps import Ask
from app.scene.arithmetic import Root, Sigma, Square, Symbol, Words, long_total, ratio, term
from app.scene.marks import class_key, row_key
from app.scene.numbers import number, percent
from app.scene.story import Fact, Formula, Line, Story
from app.words import listed, shortened

PRIORS, CATEGORIES, NUMBERS, PREDICT = range(4)
MOST_CLASSES = 3
_PRIOR = Formula("prior", Words("rows of the class") / Words("all rows"))


def explain(moment: Moment[NaiveBayesSettings]) -> Story:
    problem = moment.problem
    if moment.query and not isinstance(moment.step, Ask):
        return explain_prediction(moment)
    match moment.lineage:
        case [Priors() as step]:
            return _priors(problem, step)
        case [Priors(), Prior() as step]:
            return _prior(problem, step)
        case [Counts() as step]:
            return _counts(problem, step)
        case [Counts() as counts, Conditional() as step]:
            return _conditional(problem, counts, step)
        case [_, Prior() | Conditional() as parent, Tally() as step]:
            return _tally(problem, parent, step)
        case [Bells() as step]:
            return _bells(problem, step)
        case [Bells(), Mean() as step]:
            return _mean(problem, step)
        case [Bells() as bells, Variance() as step]:
            return _variance(problem, bells, step)
        case [Bells(), Mean() | Variance() as parent, Addend() as step]:
            return _addend(problem, parent, step)
        case [Trained() as step]:
            return _trained(moment, step)
    return shared_story(moment, "Naive Bayes will learn what each class looks like, one feature at a time.")


def _commonest(problem: Bayes) -> list[int]:
    return sorted(problem.target.commonest_first[:MOST_CLASSES])


def _priors(problem: Bayes, step: Priors) -> Story:
    top = int(step.counts.argmax())
    headline = f"Before any clue, {class_name(problem, top)} is likeliest"
    if (level := int((step.counts == step.counts[top]).sum())) > 1:
        which = "every class is equally likely" if level == len(step.counts) else f"{level} classes share the lead"
        headline = f"Before any clue, {which}"
    lines = [
        class_line(problem, code, ratio(step.counts[code], step.rows), step.priors[code])
        for code in _commonest(problem)
    ]
    why = "A class’s prior is its share of the rows: what to believe before looking at a single feature."
    return Story(("Priors",), headline, why, PRIORS, formula=_PRIOR, working=tuple(lines))


def _prior(problem: Bayes, step: Prior) -> Story:
    name = class_name(problem, step.of_class)
    return Story(
        ("Priors", name),
        f"{step.count:,} of the {step.rows:,} rows {'is' if step.count == 1 else 'are'} {name}",
        f"So, knowing nothing else, a new row has a {percent(step.prior)} chance of being {name}. That is its prior.",
        PRIORS,
        formula=_PRIOR,
        working=(class_line(problem, step.of_class, ratio(step.count, step.rows), step.prior, chosen=True),),
    )


def _counts(problem: Bayes, step: Counts) -> Story:
    """It is told by the category on which the classes differ most."""
    name, added = feature_name(problem, step.feature), problem.settings.added
    gaps = np.ptp(step.probabilities, axis=0).round(12)
    category = int(gaps.argmax())
    value, column = value_name(problem, step.feature, category), step.probabilities[:, category]
    high, low = int(column.argmax()), int(column.argmin())
    leaders = (class_name(problem, code) for code in np.flatnonzero(ties_for_highest(column)).tolist())
    headline = f"{name}: {value} points to {listed(leaders, 'or', most=2)}"
    why = f"Within each class, count how often each category occurs. The classes differ most on {value}."
    if not gaps.any():
        headline, why = f"{name} does not tell the classes apart", "Each category is as common in every class."
    facts = []
    if zeros := step.zeros():
        pair = f"{value_name(problem, step.feature, zeros[0][0])} with {class_name(problem, zeros[0][1])}"
        facts.append(Fact("Zero count", pair + f", and {len(zeros) - 1:,} more" * (len(zeros) > 1)))
    lines = [
        replace(
            fraction_line(class_name(problem, code), step, category, code, added, float(column[code])),
            chosen=code == high,
        )
        for code in (_commonest(problem) if len(column) <= MOST_CLASSES else sorted({high, low}))
    ]
    return Story((name,), headline, why, CATEGORIES, tuple(facts), _fraction_formula(added), tuple(lines))


def _fraction_formula(added: float) -> Formula:
    top, bottom = Words("rows with both"), Words("rows of the class")
    if not added:
        return Formula("chance", top / bottom)
    legend = f"a is the smoothing, {number(added)}; k is the number of categories"
    return Formula("chance", (top + Symbol("a")) / (bottom + Symbol("a") * Symbol("k")), legend)


def _conditional(problem: Bayes, counts: Counts, step: Conditional) -> Story:
    name, whose = feature_name(problem, step.feature), class_name(problem, step.of_class)
    value, settings, offer = value_name(problem, step.feature, step.category), problem.settings, None
    headline = f"{name} is {value} in {step.count:,} of {rows_of(whose, step.among)}"
    why = f"Look only at the {rows_of(whose)}. The share with {value} is written {given(value, whose)}."
    if not step.count:
        headline = f"{value} never occurs with {whose}"
        why = f"Smoothing adds {number(settings.added)} to every count, so this is unlikely but not impossible."
        if not settings.added:
            why, offer = f"Multiplying by this 0 would rule {whose} out, whatever the other features say.", ADD_ONE
            why += " A prediction that meets it will be smoothed." * (settings.smoothing == "auto")
    line = fraction_line(whose, counts, step.category, step.of_class, settings.added, step.probability)
    where = (name, f"{value}, given {whose}")
    return Story(where, headline, why, CATEGORIES, (), _fraction_formula(settings.added), (line,), offer)


def _tally(problem: Bayes, parent: Prior | Conditional, step: Tally) -> Story:
    whose, row = class_name(problem, parent.of_class), problem.row_name(step.row)
    where, why = ("Priors", whose), f"Its {shortened(problem.target.name, 24)} is {whose}"
    if isinstance(parent, Conditional):
        name, value = feature_name(problem, parent.feature), value_name(problem, parent.feature, parent.category)
        where, why = (name, f"{value}, given {whose}"), f"{why} and its {name} is {value}"
    return Story(
        (*where, f"{step.count:,} of {parent.count:,}"),
        f"{row} is counted",
        f"{why}, so the count goes up by one.",
        PRIORS if isinstance(parent, Prior) else CATEGORIES,
        working=(Line("Count", term(step.count - 1) + 1, step.count, key=row_key(step.row), chosen=True),),
    )


def _bells(problem: Bayes, step: Bells) -> Story:
    name = feature_name(problem, step.feature)
    headline = f"{name} gets a bell curve for each class"
    why = "Numbers seldom repeat, so they are not counted. The less the curves overlap, the better the clue."
    if not step.stand_in:
        headline, why = f"{name} is the same in every row", "It cannot tell the classes apart, so it will be skipped."
    elif flat := [class_name(problem, code) for code in np.flatnonzero(step.variances == 0).tolist()]:
        why = (
            f"It has variance 0 within {listed(flat, most=2)}. A curve needs some width, so a tiny variance stands in."
        )
    facts = [
        Fact(
            class_name(problem, code),
            f"mean {number(step.means[code])}, variance {number(step.variances[code])}",
            code,
            class_key(code),
        )
        for code in _commonest(problem)
    ]
    if more := len(step.means) - len(facts):
        facts.append(Fact("…", f"and {more} more"))
    return Story((name,), headline, why, NUMBERS, tuple(facts))


def _mean(problem: Bayes, step: Mean) -> Story:
    name, whose = feature_name(problem, step.feature), class_name(problem, step.of_class)
    values = class_values(problem, step.feature, step.of_class)
    added_up = long_total(values, lambda index: values[index], most=5)
    return Story(
        (name, f"Mean for {whose}"),
        f"{name} averages {number(step.mean)} for {whose}",
        f"The mean of the {rows_of(whose, len(values))} is where their bell curve will peak.",
        NUMBERS,
        formula=Formula("mean", Sigma(Symbol("x")) / Symbol("n")),
        working=(Line("Mean", added_up / len(values), step.mean, key=class_key(step.of_class), chosen=True),),
    )


def _variance(problem: Bayes, bells: Bells, step: Variance) -> Story:
    name, whose = feature_name(problem, step.feature), class_name(problem, step.of_class)
    values = class_values(problem, step.feature, step.of_class)
    count, is_sample = len(values), problem.settings.variance == "sample"
    squares = long_total(np.square(values - step.mean), lambda i: Square(term(values[i]) - step.mean), most=3)
    divisor = term(count) - 1 if problem.settings.divisor(count) < count else term(count)
    working = [
        Line("Squares", squares, step.total),
        Line("Variance", term(step.total) / divisor, step.variance, key=class_key(step.of_class), chosen=True),
    ]
    why = "The variance sets the curve’s width: about two thirds of it lies within one deviation of the mean."
    if step.variance:
        working.append(Line("Deviation", Root(term(step.variance)), math.sqrt(step.variance)))
    else:
        why = f"There is only {rows_of(whose, 1)}" if count == 1 else f"The {rows_of(whose)} all have the same value"
        why += f". A curve needs some width, so {number(bells.stand_in)} stands in." if bells.stand_in else "."
    formula = Sigma(Square(Symbol("x") - Symbol("mean"))) / (Symbol("n") - 1 if is_sample else Symbol("n"))
    headline = f"{name} has variance {number(step.variance)} for {whose}"
    return Story((name, f"Variance for {whose}"), headline, why, NUMBERS, (), Formula("variance", formula), (*working,))


def _addend(problem: Bayes, parent: Mean | Variance, step: Addend) -> Story:
    name, whose = feature_name(problem, parent.feature), class_name(problem, parent.of_class)
    row, value = problem.row_name(step.row), float(problem.features[parent.feature].values[step.row])
    working = [Line("Total", term(step.before) + step.amount, step.total, chosen=True)]
    what, why = "Mean", f"The values of {name} in the {rows_of(whose)} are added up, to be divided by their number."
    if isinstance(parent, Variance):
        what, why = "Variance", "Its distance from the mean is squared, so that both sides count alike."
        working.insert(0, Line("Square", Square(term(value) - parent.mean), step.amount, key=row_key(step.row)))
    headline = f"{row} adds {number(step.amount)}"
    return Story((name, f"{what} for {whose}", row), headline, why, NUMBERS, working=tuple(working))


def _trained(moment: Moment[NaiveBayesSettings], step: Trained) -> Story:
    problem, features = moment.problem, classifier(moment.problem, moment.steps).features
    facts = []
    if zeros := sum(len(each.zeros()) for each in features if isinstance(each, Counts)):
        cure = "smoothed when a prediction meets one" if problem.settings.smoothing == "auto" else "left at 0"
        facts.append(Fact("Zero counts", f"{zeros:,}, {'smoothed' if problem.settings.added else cure}"))
    if flat := [each.feature for each in features if isinstance(each, Bells) and not each.variances.all()]:
        facts.append(Fact("Variance 0", f"in {listed((feature_name(problem, each) for each in flat), most=2)}"))
    why = (
        f"{step.stopped.text} It is “naive” because it multiplies the features as separate clues: "
        "two that say the same thing are counted twice."
    )
    working = (rows_right(problem, training_answers(problem, moment.steps)),)
    headline = f"Ready to predict {shortened(problem.target.name, 24)}"
    return Story(("Done",), headline, why, PREDICT, tuple(facts), working=working)
