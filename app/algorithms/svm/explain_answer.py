"""Each step of a prediction in words and working."""

from app.algorithms.entry import Moment
from app.algorithms.shared.narration import cautions, class_name, new_row_fact
from app.algorithms.svm import working
from app.algorithms.svm.machine import CLOSE_ENOUGH
from app.algorithms.svm.model import Decision, Influence, Trained, Vote
from app.algorithms.svm.moves import placed
from app.algorithms.svm.settings import Svm, SvmSettings
from app.scene.arithmetic import term
from app.scene.marks import row_key
from app.scene.numbers import number
from app.scene.story import Fact, Line, Story
from app.words import counted, shortened


def explain_answer(moment: Moment[SvmSettings]) -> Story:
    match moment.lineage:
        case [Vote() as step]:
            return _vote(moment.problem, step)
        case [Vote() as vote, Influence() as step]:
            return _influence(moment.problem, vote, step)
        case [Decision() as step]:
            return _decision(moment, step)
    raise TypeError(f"no story for {moment.step}")


def _where(problem: Svm, vote: Vote) -> tuple[str, ...]:
    return "Predict", working.contest_name(problem, vote.contest) if len(problem.target.classes) > 2 else "Score"


def _score(problem: Svm, vote: Vote) -> Line:
    return Line("Score", working.score(problem, vote.machine, vote.point), vote.score, key="score", chosen=True)


def _reason(problem: Svm, vote: Vote) -> str:
    side = (
        "exactly 0, a tie that goes to"
        if not vote.score
        else f"{'above' if vote.score > 0 else 'below'} 0, which means"
    )
    close = " The row is inside the street, so it is a close call." * (abs(vote.score) < 1 - CLOSE_ENOUGH)
    return f"The score is {side} {class_name(problem, vote.winner)}.{close}"


def _vote(problem: Svm, step: Vote) -> Story:
    headline = f"Its score is {number(step.score)}"
    if len(problem.target.classes) > 2:
        headline = f"This street votes for {class_name(problem, step.winner)}"
    facts, formula = (new_row_fact(step.point),), working.score_formula(problem)
    return Story(
        _where(problem, step), headline, _reason(problem, step), None, facts, formula, (_score(problem, step),)
    )


def _influence(problem: Svm, vote: Vote, step: Influence) -> Story:
    push = float(vote.machine.signed(problem)[vote.machine.support == step.row][0])
    likeness = working.likeness(problem, placed(problem).matrix[step.row], vote.point)
    return Story(
        _where(problem, vote),
        f"{working.row_label(problem, step.row)} adds {number(step.part)} to the score",
        "A support vector’s push, signed by its side, counts for as much as it is like the new row.",
        facts=(Fact("Score so far", f"{number(step.score)}, from a bias of {number(vote.machine.bias)}"),),
        working=(
            Line("Likeness", likeness, step.likeness, key=row_key(step.row)),
            Line("Adds", term(push) * step.likeness, step.part, chosen=True),
        ),
    )


def _decision(moment: Moment[SvmSettings], step: Decision) -> Story:
    problem, trained, query = moment.problem, moment.steps[-1], moment.query
    assert query and isinstance(trained, Trained)
    facts, lines, votes = [new_row_fact(query.point)], [], step.votes.tolist()
    if len(votes) == 2:
        vote = next(trained.model(problem).answer(query))
        assert isinstance(vote, Vote)
        why, lines = _reason(problem, vote), [_score(problem, vote)]
    else:
        why = "Each street votes for one of its two classes, and most votes win"
        why += "; here there is a tie, which goes to the first." if votes.count(max(votes)) > 1 else "."
        leaders = sorted(range(len(votes)), key=lambda code: -votes[code])[:3]
        facts += [Fact(class_name(problem, code), counted(votes[code], "vote"), code) for code in leaders]
    doubt = "" if trained.stopped.succeeded else " Training did not settle, so the answer may be poor."
    headline = f"{shortened(problem.target.name)}: {shortened(problem.target.labels[step.winner])}"
    return Story(
        ("Predict", "Answer"), headline, why + cautions(moment) + doubt, None, tuple(facts), None, tuple(lines)
    )
