"""What is worth asking while naive Bayes predicts: a factor, a product, the class, and its probability.

The class is asked for when the priors come in, since every later step shows it.
"""

import math
from dataclasses import dataclass
from functools import reduce
from operator import mul

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.naive_bayes import working
from app.algorithms.naive_bayes.draw_prediction import ledger
from app.algorithms.naive_bayes.figures import curves, table, top_of
from app.algorithms.naive_bayes.model import Classifier, classifier, weighing_of
from app.algorithms.naive_bayes.prediction import Factor, Likelihood, Normalise, Scores, Smooth, Verdict, Weighing
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import Bayes, Bells, Conditional, Counts
from app.algorithms.naive_bayes.working import feature_name, value_name
from app.algorithms.shared.asking import class_options, new_row_fact, rows_alone
from app.algorithms.shared.narration import class_name
from app.arrays import first_highest, ties_for_highest
from app.scene.arithmetic import term, total
from app.scene.figures.layers import Segment
from app.scene.layout import Layout, Wide, beside
from app.scene.marks import class_key
from app.scene.numbers import number
from app.scene.question import Blank, Question, Slip
from app.scene.story import Fact, Line, Story
from app.words import counted, listed

MOST_FEATURES = 7  # with more, only the class is asked for
MOST_CLASSES = 3
SMALLEST = 1e-6  # a smaller answer is no fun to type
NEARLY_SURE = 0.99  # above this, "1" would do for an answer


def fraction_question(problem: Bayes, counts: Counts, step: Conditional, added: float, line: Line) -> Question:
    name, whose = feature_name(problem, step.feature), class_name(problem, step.of_class)
    value, kinds = value_name(problem, step.feature, step.category), len(counts.counts[0])
    with_value = sum(own[step.category] for own in counts.counts)
    given = [
        Fact("All rows", f"{problem.row_count:,}, and {step.among:,} of them {whose}"),
        Fact(f"Rows with {value}", f"{with_value:,}, and {step.count:,} of them {whose}"),
    ]
    hint = f"The bar means “among”: look only at the {working.rows_of(whose)}."
    slips = [
        Slip((step.count / max(with_value, 1),), f"That is {working.given(whose, value)}, the other way round."),
        Slip((step.count / problem.row_count,), "That divides by all the rows. Count only this class’s."),
    ]
    if added:
        given.append(Fact("Smoothing", f"add {number(added)} for each of {counted(kinds, 'category', 'categories')}"))
        hint += " Every category’s count grows, and so their total does too."
        top = step.count + added
        slips = [
            Slip((step.count / step.among,), "That is the plain fraction, without smoothing."),
            Slip((top / step.among,), "The bottom grows too, by what was added to all the categories."),
            Slip((top / (step.among + added),), "The bottom grows once for each category, not just once."),
            *slips,
        ]
    chance = working.given(value, whose)
    return Question(
        "fraction",
        f"Counting {name}: what is {chance}{', with smoothing' * bool(added)}?",
        hint,
        tuple(given),
        (Blank.of(line, chance),),
        slips=tuple(slips),
        figure=lambda: table(problem, "The training rows", feature=step.feature),
    )


def ask_predicting(moment: Moment[NaiveBayesSettings], story: Story) -> Question | None:
    assert moment.query
    problem, step = moment.problem, moment.step
    model, weighing = classifier(problem, moment.steps), weighing_of(problem, moment.steps, moment.query)
    asker = _Asker(moment, model, weighing)
    if weighing.all_zero or not weighing.used:
        return None
    if weighing.in_logs or len(problem.features) > MOST_FEATURES:
        return asker.winner() if isinstance(step, Verdict) else None
    match step:
        case Smooth() if isinstance(counts := model.features[step.feature], Counts):
            plain = counts.of(step.category, step.of_class)
            return fraction_question(problem, counts, plain, weighing.added, story.working[-1])
        case Likelihood() if isinstance(bells := model.features[step.feature], Bells):
            return asker.height(bells, step.of_class, story.working[0])
        case Factor() if weighing.used[1:][-1:] == [step.feature]:
            return asker.product()
        case Scores():
            return asker.winner()
        case Normalise():
            return asker.probability()
    return None


@dataclass(frozen=True)
class _Asker:
    moment: Moment[NaiveBayesSettings]
    model: Classifier
    weighing: Weighing

    def _fact(self, code: int, text: str) -> Fact:
        return Fact(class_name(self.model.problem, code), text, code, class_key(code))

    def _leaders(self) -> list[int]:
        """In the table's order, which tells nothing."""
        others = np.argsort(-self.weighing.log_scores, kind="stable").tolist()
        return sorted(list(dict.fromkeys([self.weighing.winner, *others]))[: MOST_CLASSES + 1])

    def _factors(self) -> Layout:
        """With many classes the ledger would keep the winner's column and drop others."""
        rows, weighing = rows_alone(self.moment), self.weighing
        if len(weighing.log_priors) > MOST_CLASSES:
            return rows
        factors = ledger(self.model, weighing, Factor(weighing.used[-1], None, None, []), None)
        return Wide(beside((rows, 1), (factors, 1)), factors)

    def height(self, bells: Bells, code: int, line: Line) -> Question | None:
        """One height is enough. The last feature's would show the products, which are asked for next."""
        problem, weighing, feature = self.model.problem, self.weighing, bells.feature
        first = next(each for each in weighing.used if isinstance(self.model.features[each], Bells))
        is_last = weighing.used[1:][-1:] == [feature]
        if weighing.mended or feature != first or is_last or code != first_highest(weighing.log_likelihoods[feature]):
            return None
        x, mean, variance = float(weighing.point[feature]), float(bells.means[code]), float(bells.variances[code])
        if line.value < SMALLEST or not variance:
            return None
        value, whose = value_name(problem, feature, x), class_name(problem, code)
        top, blank = math.exp(-((x - mean) ** 2) / (2 * variance)), Blank.of(line)
        return Question(
            "bell curve",
            f"The new row’s {feature_name(problem, feature)} is {value}. How high is the curve of {whose} there?",
            "Work out the part inside exp first. It is never above 0.",
            (
                self._fact(code, f"mean {number(mean)}, variance {number(variance)}"),
                Fact("Height", "exp(−(x − mean)² / (2 × variance)) / √(2π × variance)"),
            ),
            (blank,),
            slips=(
                Slip((top,), "That is only the top. Divide it by √(2π × variance)."),
                Slip((top / math.sqrt(2 * math.pi) / variance,), "The variance belongs under the root as well."),
            ),
            figure=lambda: curves(
                problem, bells, len(bells.means), code, [Segment((x, 0), (x, top_of(bells)), None, value)], [x]
            ),
        )

    def product(self) -> Question | None:
        model, weighing = self.model, self.weighing
        products = np.exp(weighing.running[-1]).tolist()
        code = next((code for code, product in enumerate(products) if product >= SMALLEST), None)
        if code is None:
            return None
        factors = [weighing.log_likelihoods[feature][code] for feature in weighing.used]
        if np.count_nonzero(factors) < 2:  # all but one are 1, so the answer is among them
            return None
        whose = class_name(model.problem, code)
        texts = (working.factor_text(model, weighing, feature, code) for feature in weighing.used)
        product = reduce(mul, (working.factor(model, weighing, feature, code) for feature in weighing.used))
        blank = Blank("Product", products[code], product)
        return Question(
            "product",
            f"For the new row, what do the factors of {whose} come to, before the prior?",
            "Each feature gives one factor. Naive Bayes treats them as separate clues that must all hold at once.",
            (new_row_fact(self.moment), self._fact(code, f"factors {listed(texts)}")),
            (blank,),
            slips=(
                Slip((math.exp(weighing.log_scores[code]),), "That has the prior in it already. It comes next."),
                Slip((float(np.exp(factors).sum()),), "That adds the factors. They are multiplied."),
            ),
            figure=self._factors,
        )

    def winner(self) -> Question:
        problem, weighing, priors = self.model.problem, self.weighing, self.model.priors
        right = np.flatnonzero(ties_for_highest(weighing.deciding)).tolist()
        hint, noun = "A class’s score is its product times its prior.", "product"
        if weighing.in_logs:
            hint, noun = "Add the logarithm of each prior. The highest total wins, even below 0.", "ln product"
        products = weighing.running[-1]
        given = (
            self._fact(code, f"{noun} {working.amount_text(weighing, products[code])}, prior {prior}")
            for code in self._leaders()
            for prior in [f"{priors.counts[code]:,}/{priors.rows:,}"]
        )
        leader = first_highest(products)
        slips = {} if leader in right else {leader: "That has the highest product, but it forgets the priors."}
        return Question(
            "class",
            "With the priors counted in, which class does the new row get?",
            hint,
            tuple(given),
            options=class_options(problem, right, slips),
            compared=tuple(
                working.joined(weighing, term(amount), working.prior(self.model, weighing, code))
                for code in self._leaders()
                if math.isfinite(amount := working.amount(weighing, products[code]))
            ),
            subject="class",
            figure=self._factors,
        )

    def probability(self) -> Question | None:
        """Ask about the first class whose probability is not near 0 or 1; asking about the winner would name it."""
        weighing = self.weighing
        code = next((c for c in self._leaders() if 1 - NEARLY_SURE <= weighing.probabilities[c] <= NEARLY_SURE), None)
        if code is None:
            return None
        scores, products, shown = np.exp(weighing.log_scores), np.exp(weighing.running[-1]), self._leaders()
        given = [self._fact(each, f"scores {number(scores[each])}") for each in shown]
        others = float(np.delete(scores, shown).sum())
        if len(shown) < len(scores):
            given.append(Fact("The others", f"score {number(others)} together"))
        share = term(scores[code]) / total([*scores[shown], others])
        blank = Blank(f"P({class_name(self.model.problem, code)})", float(weighing.probabilities[code]), share)
        return Question(
            "probability",
            f"What is the probability that the new row is {class_name(self.model.problem, code)}?",
            "The probabilities keep the proportions of the scores, but must add up to 1.",
            tuple(given),
            (blank,),
            slips=(
                Slip((float(scores[code]),), "That is its score. Divide by the total of all the scores."),
                Slip((float(products[code] / products.sum()),), "That forgets the priors."),
            ),
            discloses=("class",),
        )
