"""Each step of pseudo-labelling in words and working."""

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.pseudo_labelling.hiding import NO_LABEL
from app.algorithms.pseudo_labelling.ledger import Ledger, best_guesses
from app.algorithms.pseudo_labelling.model import Labelled
from app.algorithms.pseudo_labelling.settings import Pseudo, PseudoLabellingSettings
from app.algorithms.pseudo_labelling.steps import Adopt, Guess, Judge, Start, Train, start_of
from app.algorithms.shared.narration import class_name, shared_story, tally_text
from app.algorithms.shared.wrapped_scenes import cells_of, learner_name, learner_reasons
from app.arrays import Vector
from app.scene.arithmetic import largest, ratio, term
from app.scene.marks import row_key
from app.scene.numbers import get_bound, mark_probabilities, number, same
from app.scene.story import Fact, Line, Offer, Story
from app.words import counted, listed

TRAIN, GUESS, ADOPT, REPEAT = range(4)
MOST_SHARES = 3
MOST_ROWS_FOR_NEIGHBOURS = 5000
BASELINE = "Given alone"


def explain(moment: Moment[PseudoLabellingSettings]) -> Story:
    problem, start = moment.problem, start_of(moment.steps)
    match moment.step:
        case Start():
            return _start(problem, start)
        case Train() as step:
            return _train(problem, start, step, moment.steps[2])
        case Guess() as step:
            return _guess(problem, start.ledger, step)
        case Adopt() as step:
            return _adopt(problem, step)
        case Judge() as step:
            return _judge(problem, start.ledger, step)
        case Labelled() as step:
            return _done(problem, step)
    return shared_story(moment, "Labels are costly. Pseudo-labelling starts from a few, and guesses the rest itself.")


def _start(problem: Pseudo, step: Start) -> Story:
    given = int(step.labelled.sum())
    headline = f"{given:,} rows have a label, and {step.unlabelled:,} {'does' if step.unlabelled == 1 else 'do'} not"
    why = "The grey rows have no label, but where they lie says something about the classes."
    if step.hidden:
        headline = f"{counted(step.hidden, 'label')} hidden, and {given:,} kept"
        why = "The learner never sees a hidden label. We keep them aside, only to check its guesses."
    facts = Fact("Labelled", tally_text(problem.target, step.labelled.tolist())), Fact("Grey", f"{step.unlabelled:,}")
    return Story(("Start",), headline, why, None, facts)


def _score(label: str, right: int | None, hidden: int, chosen: bool = False) -> tuple[Line, ...]:
    return () if right is None else (Line(label, ratio(right, hidden), right / hidden, chosen=chosen),)


def _train(problem: Pseudo, start: Start, step: Train, first: object) -> Story:
    assert isinstance(first, Train)
    given, rows = int(start.labelled.sum()), int(step.sizes.sum())
    headline = f"Train on the {given:,} labelled rows"
    why = f"The learner, {learner_name(problem)}, sees nothing of the grey rows yet."
    working = _score(BASELINE, first.right, start.hidden, step is first)
    if step is not first:
        headline = f"Train again, on {rows:,} rows"
        why = f"It trusts its {counted(rows - given, 'adopted label')} just as much as the {given:,} it was given."
        working += _score("Now", step.right, start.hidden, chosen=True)
    facts = [Fact("Trained on", tally_text(problem.target, step.sizes.tolist()))]
    if working:
        facts.append(Fact("Score", f"the share of the {counted(start.hidden, 'hidden label')} that it gets right"))
    return Story((f"Round {step.round}", "Train"), headline, why + step.caution, TRAIN, tuple(facts), working=working)


def _confidence(label: str, shares: Vector, key: str) -> Line:
    """Of many classes, the likeliest few."""
    (guess,), _ = best_guesses(shares[None])
    shown = np.sort(np.argsort(-shares, kind="stable")[:MOST_SHARES])
    confidence = mark_probabilities(shares)[guess]
    expression = term(confidence) if get_bound(confidence) else largest(*shares[shown].tolist())
    return Line(label, expression, confidence, tone=int(guess), key=key)


def _guess(problem: Pseudo, ledger: Ledger, step: Guess) -> Story:
    rows = list(dict.fromkeys([step.surest, step.least_sure]))
    shares = ledger.probabilities(step.round, np.array(rows))
    names = [problem.row_name(row) for row in rows]
    facts = [Fact("Guesses", tally_text(problem.target, step.guessed.tolist()))]
    if len(rows) > 1:
        facts.append(Fact("Surest", f"of {names[0]}, and least sure of {names[1]}"))
    return Story(
        (f"Round {step.round}", "Guess"),
        f"Guess a label for {counted(int(step.guessed.sum()), 'grey row')}",
        "Each class gets a probability. The likeliest class is the guess, and its probability is the confidence.",
        GUESS,
        tuple(facts),
        working=tuple(map(_confidence, names, shares, map(row_key, rows))),
    )


def _adopt(problem: Pseudo, step: Adopt) -> Story:
    ledger, threshold = step.ledger, number(problem.settings.threshold)
    rows = np.flatnonzero(ledger.adopted_in == step.round)
    where = (f"Round {step.round}", "Adopt")
    if not step.adopted:
        why = f"No confidence is above {threshold}, so there is nothing new to train on."
        return Story(where, "No guess is adopted", why, ADOPT, (Fact("Still grey", f"{step.waiting:,}"),))
    headline = f"{step.adopted:,} confident guesses become labels"
    if step.adopted == 1:
        headline = f"{problem.row_name(rows[0])} is labelled {class_name(problem, ledger.labels[rows[0]])}"
    facts = [
        Fact(
            "Adopted",
            tally_text(problem.target, np.bincount(ledger.labels[rows], minlength=_classes(problem)).tolist()),
        )
    ]
    if step.wrong is not None:
        facts.append(Fact("Wrong", _wrong_rows(problem, rows[ledger.are_wrong(rows)].tolist())))
    why = f"A guess with a confidence above {threshold} counts as a label from now on."
    why += " The learner cannot tell which are wrong, and will learn from those too." * bool(step.wrong)
    left = Line("Still grey", term(step.waiting) - step.adopted, step.waiting - step.adopted, chosen=True)
    return Story(where, headline, why, ADOPT, tuple(facts), working=(left,))


def _classes(problem: Pseudo) -> int:
    return len(problem.target.classes)


def _wrong_rows(problem: Pseudo, rows: list[int]) -> str:
    if not rows:
        return "none, by the hidden labels"
    return f"{listed(map(problem.row_name, rows)) if len(rows) <= 2 else counted(len(rows), 'row')}, crossed out"


def _judge(problem: Pseudo, ledger: Ledger, step: Judge) -> Story:
    row, guess, threshold = problem.row_name(step.row), class_name(problem, step.guess), problem.settings.threshold
    headline, why = f"{row} is labelled {guess}", f"Its confidence is above the threshold of {number(threshold)}."
    truth = int(problem.target.codes[step.row])
    if not step.is_adopted:
        relation = "only equals" if same(step.confidence, threshold) else "is not above"
        headline = f"{row} stays grey"
        why = f"The guess is {guess}, but its confidence {relation} the threshold of {number(threshold)}."
    elif truth not in (NO_LABEL, step.guess):
        why += f" But it is wrong: the hidden label is {class_name(problem, truth)}."
    margin = step.confidence - threshold
    facts, reasons = learner_reasons(ledger.fit(step.round), cells_of(problem, step.row))
    confidence = _confidence("Confidence", step.probabilities, row_key(step.row))
    difference = term(margin) if get_bound(confidence.value) else term(step.confidence) - threshold
    working = (*reasons, confidence, Line("Margin", difference, margin, chosen=True))
    return Story((f"Round {step.round}", "Adopt", row), headline, why, ADOPT, facts, working=working)


def _done(problem: Pseudo, step: Labelled) -> Story:
    adopted = f"{counted(step.adopted, 'label')} adopted"
    facts = [Fact("Adopted", f"{step.adopted:,}" + (f", and {step.wrong:,} of them wrongly" if step.wrong else ""))]
    facts += [Fact("Still grey", f"{step.unlabelled:,}")] * bool(step.unlabelled)
    headline, why, offer = adopted, " No label was hidden, so no score can be given.", None
    if step.right_before is not None and step.right_after is not None:
        change = f"{step.right_after:,} of {step.hidden:,} right"
        headline, why = f"No better, no worse: {change}", ""
        if step.right_after > step.right_before:
            headline = f"The grey rows helped: {change}, up from {step.right_before:,}"
        elif step.right_after < step.right_before:
            headline = f"The guesses did harm: {change}, down from {step.right_before:,}"
            why = " It learned from its own mistakes as if they were true." * bool(step.wrong)
            if problem.settings.learner == "naive-bayes" and problem.row_count <= MOST_ROWS_FOR_NEIGHBOURS:
                if step.wrong:
                    why = " Naive Bayes is often surer than it should be, and learns from its own mistakes."
                offer = Offer("Try neighbours as the learner", {"learner": "k-nearest-neighbours"})
    if not step.stopped.succeeded:
        headline = f"Stopped early, with {adopted}"
    working = _score(BASELINE, step.right_before, step.hidden) + _score("Now", step.right_after, step.hidden, True)
    return Story(("Done",), headline, step.stopped.text + why, REPEAT, tuple(facts), None, working, offer)
