"""Each step of a prediction in words and working."""

import math
from dataclasses import dataclass, replace

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.naive_bayes import working
from app.algorithms.naive_bayes.model import Classifier, classifier, weighing_of
from app.algorithms.naive_bayes.prediction import (
    Factor,
    Likelihood,
    Normalise,
    Scores,
    Skip,
    Smooth,
    Weighing,
    relative,
)
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import Bayes, Bells, Counts
from app.algorithms.naive_bayes.working import amount, class_line, feature_name, fraction_line, joined, value_name
from app.algorithms.shared.narration import cautions, class_name
from app.arrays import Vector, ties_for_highest
from app.scene.arithmetic import Exp, Expression, Ln, Pi, Root, Square, Symbol, Words, long_total, ratio, term
from app.scene.numbers import number, percent
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, listed, quoted, shortened

ADD_ONE = Offer("Add 1 to every count", {"smoothing": 1})
NO_SMOOTHING = Offer("See it without smoothing", {"smoothing": 0})
MOST_CLASSES = 3
IN_LOGS = "The products get too extreme for a computer, so their logarithms are added instead."
ALL_ZERO = "Every class scores 0, so the features cannot decide and the priors are used."


def explain_prediction(moment: Moment[NaiveBayesSettings]) -> Story:
    assert moment.query
    problem, steps = moment.problem, moment.steps
    teller = _Teller(classifier(problem, steps), weighing_of(problem, steps, moment.query))
    match moment.step:
        case Smooth() as step:
            return teller.smooth(step)
        case Skip() as step:
            return teller.skip(step, str(moment.query.cells[problem.features[step.feature].name]))
        case Factor(feature=feature):
            return teller.factor(feature)
        case Likelihood() as step:
            return teller.likelihood(step)
        case Scores():
            return teller.scores()
        case Normalise():
            return teller.normalise()
    return teller.verdict(cautions(moment))


def _names(problem: Bayes, features: list[int]) -> str:
    return listed((feature_name(problem, feature) for feature in features), most=3)


def _density(x: Expression, mean: Expression, variance: Expression, in_logs: bool) -> Expression:
    exponent, scale = -(Square(x - mean) / (term(2) * variance)), term(2) * Pi() * variance
    return exponent - Ln(scale) / 2 if in_logs else Exp(exponent) / Root(scale)


@dataclass(frozen=True)
class _Teller:
    model: Classifier
    weighing: Weighing

    def _name(self, code: int) -> str:
        return class_name(self.model.problem, code)

    def _shown(self, logs: Vector, most: int = MOST_CLASSES) -> list[int]:
        """The classes that end highest, so that the same ones are followed throughout. 0 has no logarithm to show."""
        ranked = sorted(
            range(len(logs)), key=lambda code: (code != self.weighing.winner, -self.weighing.deciding[code])
        )
        return sorted(code for code in ranked[:most] if math.isfinite(amount(self.weighing, logs[code])))

    def _line(self, code: int, expression: Expression, logs: Vector) -> Line:
        leads = bool(ties_for_highest(logs)[code]) and math.isfinite(logs[code])
        return class_line(self.model.problem, code, expression, amount(self.weighing, logs[code]), leads)

    def _ruled_out(self, logs: Vector) -> str:
        names = listed(map(self._name, np.flatnonzero(np.isneginf(logs)).tolist()), most=3)
        return names and f"A zero count rules out {names}, whatever the other features say."

    def smooth(self, step: Smooth) -> Story:
        problem, counts, whose = self.model.problem, self.model.features[step.feature], self._name(step.of_class)
        assert isinstance(counts, Counts)
        plain = counts.of(step.category, step.of_class)
        mended = math.exp(self.weighing.log_likelihoods[step.feature][step.of_class])
        lines = (
            Line("Plain", ratio(plain.count, plain.among), plain.probability),
            replace(fraction_line("Smoothed", counts, step.category, step.of_class, 1, mended), tone=None),
        )
        name, value = feature_name(problem, step.feature), value_name(problem, step.feature, step.category)
        return Story(
            ("Predict", "Smoothing"),
            f"{value} never occurs with {whose}, so 1 is added to every count",
            f"One 0 would rule {whose} out, whatever the other features say.",
            facts=(Fact(name, f"has {counted(len(counts.counts[0]), 'category', 'categories')}, and each gains 1"),),
            working=lines,
            offer=NO_SMOOTHING,
        )

    def skip(self, step: Skip, given: str) -> Story:
        name = feature_name(self.model.problem, step.feature)
        reason = {
            "blank": "It was left blank, so it gives no clue.",
            "unseen": f"The training data never has {quoted(shortened(given))}, so no class has a fraction for it.",
            "constant": "It is the same in every training row, so it gives no clue.",
        }[step.reason]
        return Story(("Predict", name), f"{name} is skipped", f"{reason} The products stay as they are.")

    def factor(self, feature: int) -> Story:
        model, weighing = self.model, self.weighing
        name, value = feature_name(model.problem, feature), value_name(model.problem, feature, weighing.point[feature])
        count, own = weighing.used_by(feature), weighing.log_likelihoods[feature]
        logs, is_counted = weighing.running[count], isinstance(model.features[feature], Counts)

        def so_far(code: int) -> Expression:
            if count == 1 or (count <= working.MOST_FACTORS and self._all_counted(count) and not weighing.in_logs):
                return working.product(model, weighing, code, count)
            before = term(amount(weighing, weighing.running[count - 1, code]))
            return joined(weighing, before, working.factor(model, weighing, feature, code))

        best = np.flatnonzero(ties_for_highest(own)).tolist()
        favoured = "no class" if len(best) == len(own) else listed(map(self._name, best), most=2)
        what = f"the share of its rows with {value}" if is_counted else f"the height of its bell curve at {value}"
        why = f"Each class starts with {what}." if count == 1 else f"Each class’s product is multiplied by {what}."
        if weighing.in_logs:
            why = f"{IN_LOGS} Each class adds that of {what}."
        zero = self._ruled_out(own)
        return Story(
            ("Predict", name),
            f"{name} is {value}, which favours {favoured}",
            zero or why,
            working=tuple(self._line(code, so_far(code), logs) for code in self._shown(logs)),
            offer=ADD_ONE if zero else None,
        )

    def _all_counted(self, count: int) -> bool:
        return all(isinstance(self.model.features[feature], Counts) for feature in self.weighing.used[:count])

    def likelihood(self, step: Likelihood) -> Story:
        problem, weighing, code = self.model.problem, self.weighing, step.of_class
        learned, x = self.model.features[step.feature], float(weighing.point[step.feature])
        name, value, whose = feature_name(problem, step.feature), value_name(problem, step.feature, x), self._name(code)
        log, where = weighing.log_likelihoods[step.feature][code], ("Predict", name, whose)
        if isinstance(learned, Counts):
            plain = learned.of(int(x), code)
            return Story(
                where,
                f"{name} is {value} in {plain.count:,} of {working.rows_of(whose, plain.among)}",
                f"That gives {working.given(value, whose)}{', after smoothing' * bool(weighing.added)}.",
                working=(fraction_line(whose, learned, int(x), code, weighing.added, math.exp(log)),),
            )
        mean, variance = float(learned.means[code]), float(learned.widths[code])
        label = "ln height" if weighing.in_logs else "height"
        rule = _density(Symbol("x"), Symbol("mean"), Symbol("var"), weighing.in_logs)
        expression = _density(term(x), term(mean), term(variance), weighing.in_logs)
        stands_in = "" if learned.variances[code] else ", standing in for 0"
        return Story(
            where,
            f"How typical is {value} of {whose}?",
            "The curve’s height says so. It is a density, not a chance, so it can be above 1.",
            facts=(Fact(whose, f"mean {number(mean)}, variance {number(variance)}{stands_in}", code),),
            formula=Formula(label, rule),
            working=(Line(label.replace("height", "Height"), expression, amount(weighing, log), chosen=True),),
        )

    def _score(self, code: int) -> Expression:
        weighing = self.weighing
        product = term(amount(weighing, weighing.running[-1, code]))
        return joined(weighing, product, working.prior(self.model, weighing, code))

    def scores(self) -> Story:
        logs, rule = self.weighing.log_scores, Formula("score", Words("product") * Words("prior"))
        if self.weighing.in_logs:
            rule = Formula("ln score", Ln(Symbol("product")) + Ln(Symbol("prior")))
        return Story(
            ("Predict", "Priors"),
            "Each product is weighted by its prior",
            "A common class needs less evidence than a rare one. The prior is the class’s share of the training rows.",
            formula=rule,
            working=tuple(self._line(code, self._score(code), logs) for code in self._shown(logs)),
        )

    def _size(self, code: int) -> Expression:
        logs = self.weighing.log_scores
        return Exp(term(logs[code]) - logs.max()) if self.weighing.in_logs else term(math.exp(logs[code]))

    def _total(self) -> Line:
        logs = self.weighing.log_scores
        codes = np.flatnonzero(np.isfinite(logs)) if self.weighing.in_logs else np.arange(len(logs))
        sizes = (relative(logs) if self.weighing.in_logs else np.exp(logs))[codes]
        return Line("Total", long_total(sizes, lambda index: self._size(codes[index]), most=3), float(sizes.sum()))

    def _probability(self, code: int, spelled_out: bool = False) -> Line:
        model, weighing = self.model, self.weighing
        if weighing.all_zero:
            share = ratio(model.priors.counts[code], model.priors.rows)
        else:
            total = self._total()
            share = self._size(code) / (total.expression if spelled_out else total.value)
        line = class_line(model.problem, code, share, working.get_posteriors(weighing)[code], code == weighing.winner)
        return replace(line, label=f"P({shortened(line.label, 20)})")

    def normalise(self) -> Story:
        weighing, where = self.weighing, ("Predict", "Normalise")
        lines = tuple(map(self._probability, self._shown(weighing.deciding, 2 if weighing.in_logs else MOST_CLASSES)))
        if weighing.all_zero:
            return Story(where, "There is no total to divide by", ALL_ZERO, working=lines, offer=ADD_ONE)
        why = "Each score is divided by their total, so that together they come to 1."
        if weighing.in_logs:
            why = "Taking away the highest logarithm lets exp undo them safely. Then each is divided by the total."
        return Story(where, "The scores become probabilities", why, working=(self._total(), *lines))

    def verdict(self, cautions: str) -> Story:
        model, weighing, problem = self.model, self.weighing, self.model.problem
        winner, logs, count = weighing.winner, weighing.log_scores, len(weighing.used)

        def whole(code: int) -> Line:
            """Fractions are written out as the lecture has them. Other factors are in the figure."""
            line = self._line(code, self._score(code), logs)
            if weighing.in_logs or not count or not self._all_counted(count):
                return replace(line, chosen=False)
            written = working.product(model, weighing, code, count) * working.prior(model, weighing, code)
            return replace(line, expression=written, then=line.expression if count > 1 else None, chosen=False)

        why = f"It has the highest probability, {percent(working.get_posteriors(weighing)[winner])}."
        if ties_for_highest(weighing.deciding).sum() > 1:
            why = f"There is a tie at {percent(weighing.probabilities[winner])}, which goes to the first class."
        note, offer = self._note()
        lines = [*map(whole, self._shown(logs, 2 if weighing.in_logs else MOST_CLASSES))]
        lines.append(self._probability(winner, spelled_out=not weighing.in_logs))
        return Story(
            ("Predict", "Answer"),
            f"{shortened(problem.target.name)}: {shortened(problem.target.labels[winner])}",
            f"{why} {note}".strip() + cautions,
            facts=self._facts(),
            working=tuple(lines),
            offer=offer,
        )

    def _note(self) -> tuple[str, Offer | None]:
        """The one thing that most needs saying about how the answer came about."""
        weighing, problem = self.weighing, self.model.problem
        if weighing.all_zero:
            return ALL_ZERO, ADD_ONE
        if zero := weighing.mended:
            pair = f"{value_name(problem, zero.feature, zero.category)} never occurs with {self._name(zero.of_class)}"
            return f"{pair}, so 1 was added to every count.", NO_SMOOTHING
        if ruled_out := self._ruled_out(weighing.log_scores):
            return ruled_out, ADD_ONE
        return "No feature could be used, so the priors decide." * (not weighing.used), None

    def _facts(self) -> tuple[Fact, ...]:
        weighing, problem = self.weighing, self.model.problem
        facts = [Fact("Scores", "are logarithms: the products are too extreme")] * weighing.in_logs
        used = (self.model.features[feature] for feature in weighing.used)
        if flat := [each.feature for each in used if isinstance(each, Bells) and not each.variances.all()]:
            facts.append(Fact("Variance 0", f"in {_names(problem, flat)}, so a tiny one stands in"))
        if weighing.skipped:
            facts.append(Fact("Skipped", _names(problem, list(weighing.skipped))))
        return tuple(facts)
