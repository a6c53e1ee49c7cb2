"""Each step of an evaluation in words and working."""

from typing import Any

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.evaluation.steps import (
    Accuracy,
    Answers,
    ClassShare,
    Confusion,
    Count,
    Curve,
    Cut,
    Groups,
    Marked,
    Miss,
    OneGroup,
    Share,
    is_many,
)
from app.algorithms.shared.narration import class_name
from app.arrays import Vector, mean_of
from app.modelling.evaluation import Exam, Outcomes
from app.modelling.steps import Probabilistic
from app.scene.arithmetic import (
    Absolute,
    Expression,
    Root,
    Sigma,
    Square,
    Symbol,
    Words,
    long_mean,
    long_total,
    ratio,
    term,
)
from app.scene.figures.confusion import cell_key
from app.scene.marks import row_key
from app.scene.numbers import OpenProbability, number, percent
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, listed, shortened

TITLES = {"precision": "Precision", "recall": "Recall", "specificity": "Specificity", "f1": "F1"}
TITLES |= {"mae": "MAE", "rmse": "RMSE", "r_squared": "R²"}
MEANINGS = {
    "precision": "Of the rows called {}, the share that really are.",
    "recall": "Of the rows that really are {}, the share that the model finds.",
    "specificity": "Of the rows that are not {}, the share that the model leaves alone.",
    "f1": "Precision and recall for {} in one number, which is high only when both are.",
}
NONE_BECAUSE = {
    "precision": "No row is called {}",
    "recall": "No row is {}",
    "specificity": "Every row is {}",
    "f1": "No row is {} or is called that",
}
FEW = 10  # rows, whose score is mostly chance


def explain(moment: Moment[Any]) -> Story:
    match moment.step:
        case Answers() as step:
            return _answers(step.exam)
        case Marked() as step:
            return _marked(step)
        case Confusion() as step:
            return _confusion(step.exam)
        case Count() as step:
            return _count(step)
        case Accuracy() as step:
            return _accuracy(step)
        case Share() as step:
            return _mean_share(step) if is_many(step.exam) else _share(step.of_class(moment.problem.target.positive))
        case ClassShare() as step:
            return _share(step)
        case Curve() as step:
            return _curve(step)
        case Cut() as step:
            return _cut(step)
        case Miss() as step:
            return _miss(step)
        case Groups() as step:
            return _groups(step)
        case OneGroup() as step:
            return _group(step)
    raise TypeError(f"no story for {moment.step}")


def score_line(exam: Exam, chosen: bool = True) -> Line:
    rows = f"{exam.on.capitalize()} rows"
    if exam.has_classes:
        return Line(f"{rows} right", ratio(exam.right, exam.count), exam.score, chosen=chosen)
    return Line(f"{exam.on.capitalize()} RMSE", Root(ratio(exam.squared_error, exam.count)), exam.rmse, chosen=chosen)


def _where(exam: Exam, *parts: str) -> tuple[str, ...]:
    return f"On the {exam.on} rows", *parts


def _answers(exam: Exam) -> Story:
    rows, whole = counted(exam.count, f"{exam.on} row"), exam.training.held_out or exam.training
    headline = f"The model gets {exam.right:,} of {rows} right" if exam.has_classes else f"The model answers {rows}"
    why, offer = "It never saw these rows while it learned, so they show how it will do on new ones.", None
    if exam.on == "training":
        why = "It learned from these very rows, so its score on them is likely to flatter it."
        offer = Offer("Hold a quarter out for a fair test", {"test_share": 0.25}) if exam.count >= FEW else None
    facts = [Fact("Learned from", counted(exam.training.row_count, "row"))]
    if exam.count < whole.row_count:
        facts.append(Fact("A sample", f"of the {whole.row_count:,} {exam.on} rows, as answering them all takes long"))
    if len(exam.training.targets) > 1:
        facts.append(Fact("Judged on", f"its first target, {shortened(exam.training.target.name)}"))
    return Story(_where(exam, "Answers"), headline, why, facts=tuple(facts), working=(score_line(exam),), offer=offer)


def _marked(step: Marked) -> Story:
    exam, name = step.exam, step.exam.rows.row_name(step.row)
    where, key = _where(exam, "Answers", f"{step.marked:,} of {exam.count:,}"), row_key(exam.keys[step.row])
    if not exam.has_classes:
        error = Line("Error", term(step.actual) - step.predicted, step.actual - step.predicted, key=key, chosen=True)
        formula = Formula("error", Words("actual") - Words("answer"))
        why = f"Its {shortened(exam.rows.target.name)} is {number(step.actual)}."
        return Story(where, f"For {name} the model says {number(step.predicted)}", why, None, (), formula, (error,))
    actual, answer = (class_name(exam.rows, int(code)) for code in (step.actual, step.predicted))
    facts = (Fact("It is", actual, int(step.actual), key), Fact("The model says", answer, int(step.predicted)))
    headline = f"{name} is mistaken for {answer}" if step.changes else f"{name} is rightly called {answer}"
    return Story(where, headline, f"It is counted in the line for {actual}, under the answer {answer}.", facts=facts)


def _outcome_facts(outcomes: Outcomes, name: str, wanted: str = "TP FN FP TN") -> tuple[Fact, ...]:
    texts = {
        "TP": f"{outcomes.true_positives:,} rightly called {name}",
        "FN": f"{outcomes.false_negatives:,} missed",
        "FP": f"{outcomes.false_positives:,} wrongly called {name}",
        "TN": f"{outcomes.true_negatives:,} rightly left alone",
    }
    names = {"TP": "True positives", "FN": "False negatives", "FP": "False positives", "TN": "True negatives"}
    return tuple(Fact(f"{names[short]}, {short}", texts[short], key=short) for short in wanted.split())


def _confusion(exam: Exam) -> Story:
    problem, mistakes = exam.rows, exam.confusion * (1 - np.eye(len(exam.confusion), dtype=int))
    actual, answer = divmod(int(mistakes.argmax()), len(mistakes))
    headline = "No class is mistaken for another"
    if mistakes.any():
        mistake = f"to take {class_name(problem, actual)} for {class_name(problem, answer)}"
        is_tied = np.count_nonzero(mistakes == mistakes.max()) > 1
        headline = f"{'One of its commonest mistakes' if is_tied else 'Its commonest mistake'} is {mistake}"
    why = "The confusion matrix counts rows by their class and their answer. Those off the diagonal are mistakes."
    facts: tuple[Fact, ...] = (Fact("Right", f"{exam.right:,}"), Fact("Mistakes", f"{exam.count - exam.right:,}"))
    if len(mistakes) == 2:
        facts = _outcome_facts(exam.outcomes(problem.target.positive), class_name(problem, problem.target.positive))
    return Story(_where(exam, "Confusion"), headline, why, facts=facts)


def _count(step: Count) -> Story:
    exam = step.exam
    actual, answer = class_name(exam.rows, step.actual), class_name(exam.rows, step.predicted)
    rows = np.flatnonzero(exam.cells == step.actual * len(exam.confusion) + step.predicted)
    names = [exam.rows.row_name(row) for row in rows[:4].tolist()] + [f"{len(rows) - 4:,} more"] * (len(rows) > 4)
    facts = (Fact("They are", listed(names), key=cell_key(step.actual, step.predicted)),) * bool(names)
    verb = f"{'is' if step.rows == 1 else 'are'} {'rightly ' * (step.actual == step.predicted)}called"
    headline = f"{counted(step.rows, 'row')} of {actual} {verb} {answer}"
    why = "This cell is on the diagonal." if step.actual == step.predicted else "Rows in this cell are mistakes."
    return Story(_where(exam, "Confusion", f"{actual} as {answer}"), headline, why, facts=facts)


def _accuracy(step: Accuracy) -> Story:
    exam, commonest = step.exam, class_name(step.exam.rows, step.exam.majority)
    diagonal = exam.confusion.diagonal().astype(float)
    verdict = "The model does better." if step.accuracy > step.baseline else "The model does no better than that."
    if step.accuracy < step.baseline:
        verdict = "The model does worse."
    return Story(
        _where(exam, "Accuracy"),
        f"{exam.on.capitalize()} accuracy is {percent(step.accuracy)}",
        f"Always guessing {commonest}, the commonest class in training, gets {percent(step.baseline)}. {verdict}",
        formula=Formula("accuracy", Words("right") / Words("all")),
        working=(
            Line("Model", long_total(diagonal, diagonal.item, 5) / exam.count, step.accuracy, chosen=True),
            Line("Guessing", ratio(exam.confusion[exam.majority].sum(), exam.count), step.baseline),
        ),
    )


def _fraction(measure: str, hits: Expression, alarms: Expression, misses: Expression, rest: Expression) -> Expression:
    return {
        "precision": hits / (hits + alarms),
        "recall": hits / (hits + misses),
        "specificity": rest / (rest + alarms),
        "f1": term(2) * hits / (term(2) * hits + alarms + misses),
    }[measure]


def _share(step: ClassShare) -> Story:
    exam, title, name = step.exam, TITLES[step.measure], class_name(step.exam.rows, step.code)
    where = _where(exam, title, *[name] * is_many(exam))
    used = {"precision": "TP FP", "recall": "TP FN", "specificity": "TN FP", "f1": "TP FP FN"}[step.measure]
    facts = _outcome_facts(step.outcomes, name, used)
    formula = Formula(title, _fraction(step.measure, *map(Words, ("TP", "FP", "FN", "TN"))))
    if step.share is None:
        why = f"{NONE_BECAUSE[step.measure].format(name)}, so it would be 0 out of 0."
        return Story(where, f"{title} for {name} has no value", why, None, facts, formula)
    line = Line(title, _fraction(step.measure, *map(term, vars(step.outcomes).values())), step.share, chosen=True)
    headline = f"{title} for {name} is {percent(step.share)} on the {exam.on} rows"
    return Story(where, headline, MEANINGS[step.measure].format(name), None, facts, formula, (line,))


def _mean_share(step: Share) -> Story:
    exam, title = step.exam, TITLES[step.measure]
    shares = [step.of_class(code).share for code in exam.classes_met]
    values, value = np.array([share or 0 for share in shares], dtype=float), step.value or 0
    why = MEANINGS[step.measure].format("a class") + " Each class has its own, and this is their mean."
    facts = (Fact("0 out of 0", "counts as 0 in the mean"),) * (None in shares)
    line = Line("Mean", long_mean(values), value, chosen=True)
    headline = f"Mean {title.lower().replace('f1', 'F1')} is {percent(value)} on the {exam.on} rows"
    return Story(_where(exam, title), headline, why, facts=facts, working=(line,))


def leaning_name(exam: Exam) -> str:
    return "probability" if isinstance(exam.model, Probabilistic) else "score"


def _curve(step: Curve) -> Story:
    exam, roc, name = step.exam, step.exam.roc, class_name(step.exam.rows, step.exam.rows.target.positive)
    assert roc
    (across, up), wide = roc.curve, np.flatnonzero(np.diff(roc.curve[0]))
    area = long_total(roc.strips[wide], lambda i: term(np.diff(across)[wide[i]]) * up[wide[i] : wide[i] + 2].mean(), 3)
    return Story(
        _where(exam, "ROC"),
        f"The area under the ROC curve is {number(step.area)} on the {exam.on} rows",
        f"That is the chance that a row of {name} gets a higher {leaning_name(exam)} than a row that is not. "
        "Guessing gives 0.5.",
        formula=Formula("area", Sigma(Words("width") * Words("height")), "each point of the curve is one threshold"),
        working=(Line("Area", area, step.area, chosen=True),),
    )


def _cut(step: Cut) -> Story:
    exam, counts, name = step.exam, step.outcomes, class_name(step.exam.rows, step.exam.rows.target.positive)
    hits, alarms = counts.true_positives, counts.false_positives
    positives, negatives = hits + counts.false_negatives, alarms + counts.true_negatives
    is_open = leaning_name(exam) == "probability" and 0 < step.threshold < 1
    threshold = OpenProbability(step.threshold) if is_open else step.threshold
    advice = "Lower it to find more." if hits < positives else "It finds them all."
    return Story(
        _where(exam, "ROC", f"Threshold {step.index + 1:,}"),
        f"At {number(threshold)} it finds {hits:,} of {positives:,}, with {counted(alarms, 'false alarm')}",
        f"Rows whose {leaning_name(exam)} reaches the threshold are called {name}. {advice}",
        working=(
            Line("Found", term(hits) / (term(hits) + counts.false_negatives), hits / positives, chosen=True),
            Line("False alarms", term(alarms) / (term(alarms) + counts.true_negatives), alarms / negatives),
        ),
    )


def _mean_size(errors: Vector) -> Expression:
    return long_total(np.abs(errors), lambda row: Absolute(term(errors[row])), 3) / len(errors)


def _miss(step: Miss) -> Story:
    exam, title = step.exam, TITLES[step.measure]
    errors, where, error = exam.rows.target.values - exam.predicted, _where(exam, title), Words("error")
    if step.value is None:
        return Story(where, "R² has no value here", "These rows all have the same target, so it would divide by 0.")
    headline = f"{title} is {number(step.value)} on the {exam.on} rows"
    if step.measure == "mae":
        why = "The mean absolute error: how far off an answer usually is, in the target’s own units."
        rule, expression = Sigma(Absolute(error)) / Symbol("n"), _mean_size(errors)
    elif step.measure == "rmse":
        guess = f"Always answering {number(mean_of(exam.training.target.values))}, the training mean,"
        why = f"The root mean squared error counts large misses more. {guess} gets {number(exam.baseline)}."
        squares = long_total(errors**2, lambda row: Square(term(errors[row])), 3)
        rule, expression = Root(Sigma(Square(error)) / Symbol("n")), Root(squares / exam.count)
    else:
        why = "1 is perfect, 0 is no better than answering with these rows’ mean, and below 0 is worse."
        rule = term(1) - Sigma(Square(error)) / Sigma(Square(Words("actual") - Words("mean")))
        expression = term(1) - ratio(exam.squared_error, exam.variation)
    line = Line(title, expression, step.value, chosen=True)
    return Story(where, headline, why, formula=Formula(title, rule), working=(line,))


def worst_first(step: Groups) -> list[OneGroup]:
    return sorted(step.each(), key=lambda group: group.score if step.exam.has_classes else -group.score)


def _group_line(group: OneGroup, chosen: bool) -> Line:
    expression = ratio(group.rows - group.faults if group.exam.has_classes else group.faults, group.rows)
    return Line(group.group, expression, group.score, key=f"group-{group.index}", chosen=chosen)


def _caution(group: OneGroup) -> str:
    return f" With only {counted(group.rows, 'row')}, that may be chance." * (group.rows < FEW)


def _groups(step: Groups) -> Story:
    exam, ranked, column = step.exam, worst_first(step), shortened(step.column)
    headline = f"It does worst where {column} is {shortened(ranked[0].group)}"
    if len(ranked) > 1 and np.isclose(ranked[0].score, ranked[1].score):
        headline = f"{column} {shortened(ranked[0].group)} ties for its worst group"
    is_slight = exam.has_classes and (exam.score - ranked[0].score) * ranked[0].rows < 2
    caution = " But this gap is under two rows, and may be chance." if is_slight else _caution(ranked[0])
    why = f"A good score overall can hide a group that the model fails.{caution}"
    if np.isclose(ranked[0].score, ranked[-1].score):
        headline, why = f"Its score is the same for every {column}", "Try another column: a gap may be hiding there."
    rule = Formula("accuracy", Words("right") / Words("rows"))
    if not exam.has_classes:
        rule = Formula("MAE", Sigma(Absolute(Words("error"))) / Words("rows"))
    lines = (_group_line(group, group is ranked[0]) for group in dict.fromkeys([*ranked[:2], ranked[-1]]))
    return Story(_where(exam, "Groups"), headline, why, formula=rule, working=tuple(lines))


def _group(step: OneGroup) -> Story:
    exam = step.exam
    result = f"{percent(step.score)} are right" if exam.has_classes else f"the MAE is {number(step.score)}"
    overall = percent(exam.score) if exam.has_classes else number(exam.mae)
    return Story(
        _where(exam, "Groups", shortened(step.group)),
        f"Where {shortened(step.column)} is {shortened(step.group)}, {result}",
        f"Over all the {exam.on} rows it is {overall}.{_caution(step)}",
        working=(_group_line(step, True),),
    )
