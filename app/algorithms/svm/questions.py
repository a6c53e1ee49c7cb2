"""What is worth asking about the SVM: margins, support vectors, scores, the street's width, and a new row's class."""

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.shared.asking import class_options, new_row_fact
from app.algorithms.shared.distance_questions import is_workable
from app.algorithms.shared.givens import build_weighted_sum
from app.algorithms.shared.narration import class_name
from app.algorithms.svm.lines import Named, line_key, rows_with_lines
from app.algorithms.svm.machine import Contest, Machine, standings
from app.algorithms.svm.model import Decision, Influence, Trained, Vote
from app.algorithms.svm.moves import placed
from app.algorithms.svm.settings import Svm, SvmSettings
from app.algorithms.svm.steps import Candidate, Check, Street
from app.algorithms.svm.working import contest_name, place_name, row_label
from app.arrays import Vector, ties_for_highest
from app.scene.arithmetic import Absolute, Expression, Root, Square, term, total
from app.scene.marks import row_key
from app.scene.numbers import coordinates, number
from app.scene.question import Blank, Option, Question, Slip
from app.scene.story import Fact, Story
from app.words import counted

Now = Moment[SvmSettings]
JUDGED = 2  # an answer shows every ring, so just one row of each street is asked about as a support vector
MOST_STREETS = 3
MOST_INFLUENCES = 3
SCORING = "Multiply each input by its weight, and add the bias."


def ask(moment: Now, story: Story) -> Question | None:
    problem = moment.problem
    match moment.lineage:
        case [Candidate(number=1) as step] if is_workable(problem):
            return _margin(moment, story, step)
        case [Candidate(number=2) as step]:
            return _wider(moment, [each for each in moment.so_far if isinstance(each, Candidate)])
        case [Street(converged=True, machine=machine), Check() as step] if moment.path[1] == JUDGED:
            return _support(moment, machine, step)
        case [Street(machine=machine), Check(row=row)] if row == standings(problem, machine)[0][-1]:
            return _score(moment, story, machine, placed(problem).matrix[row], row)
        case [Street(machine=machine)]:
            return _width(moment, machine)
        # With two classes the score's answer names the class, so only the class is asked for.
        case [Vote() as step] if len(problem.target.classes) > 2 and moment.path[0] <= MOST_STREETS:
            return _score(moment, story, step.machine, step.point)
        case [Vote() as vote, Influence() as step] if moment.path[1] <= MOST_INFLUENCES:
            return _influence(moment, story, vote, step)
        case [Decision() as step]:
            return _class(moment, step)
    return None


def _prompt(problem: Svm, contest: Contest, text: str) -> str:
    return (
        f"{contest_name(problem, contest)}: {text}" if len(problem.target.classes) > 2 else text[0].upper() + text[1:]
    )


def _sum_facts(weights: Vector, point: Vector, name: str, key: str) -> tuple[Fact, Fact]:
    texts = coordinates(weights, len(weights)), coordinates(point)
    return Fact("Weights", f"{texts[0]}, bias first"), Fact(name, f"is at {texts[1]}", key=key)


def _build_score(weights: Vector, point: Vector) -> Expression:
    return build_weighted_sum(weights[0], weights[1:], point)


def _row_facts(problem: Svm, weights: Vector, row: int) -> tuple[Fact, Fact]:
    return _sum_facts(weights, placed(problem).matrix[row], problem.row_name(row), row_key(row))


def _line(machine: Machine) -> list[Named]:
    return [] if machine.weights is None else [("", None, machine.weights)]


def _candidate(problem: Svm, step: Candidate) -> Named:
    return f"Line {step.number}", len(problem.target.classes) + step.number - 1, step.weights


def _margin(moment: Now, story: Story, step: Candidate) -> Question:
    problem, line = moment.problem, story.working[0]
    return Question(
        "margin",
        _prompt(
            problem, step.contest, f"line 1 passes nearest to {row_label(problem, step.nearest)}. What is its margin?"
        ),
        f"The margin is the distance to that row, and a distance is never negative. {SCORING}",
        (*_row_facts(problem, step.weights, step.nearest), Fact("Distance", "is the size of the score, for this line")),
        (Blank(line.label, line.value, Absolute(_build_score(step.weights, placed(problem).matrix[step.nearest]))),),
        slips=(Slip((2 * step.margin,), "That is the whole street. The margin runs from the line to one kerb."),),
        figure=lambda: rows_with_lines(moment, step.contest, [_candidate(problem, step)], step.nearest),
    )


def _wider(moment: Now, steps: list[Candidate]) -> Question | None:
    problem, margins = moment.problem, np.array([step.margin for step in steps])
    if (are_widest := ties_for_highest(margins, margins.max())).all():
        return None
    lines, points = [_candidate(problem, step) for step in steps], placed(problem).matrix
    scores = (step.weights[0] + step.weights[1:] @ points[step.nearest] for step in steps)
    given = (
        Fact(name, f"gives its nearest row, {row_label(problem, step.nearest)}, a score of {number(score)}", tone)
        for (name, tone, _), step, score in zip(lines, steps, scores, strict=True)
    )
    options = (
        Option(name, is_widest, tone, line_key(tone))
        for (name, tone, _), is_widest in zip(lines, are_widest.tolist(), strict=True)
    )
    return Question(
        "wider margin",
        _prompt(problem, steps[0].contest, "which line has the wider margin?"),
        "The margin is the distance to the nearest row, on whichever side. Here that is the size of its score.",
        tuple(given),
        options=tuple(options),
        compared=tuple(map(term, margins)),
        figure=lambda: rows_with_lines(moment, steps[0].contest, lines),
    )


def _support(moment: Now, machine: Machine, step: Check) -> Question | None:
    problem, is_support = moment.problem, step.multiplier > 0
    if is_support == (place_name(step.clearance) == "clear"):
        return None  # it is on a kerb but does not push, which no score can tell
    side = float(machine.sides(problem, np.array([step.row]))[0])
    given: tuple[Fact, ...] = (Fact("Its score", number(side * step.clearance), key=row_key(step.row)),)
    score = term(side * step.clearance)
    if machine.weights is not None and is_workable(problem):
        given = _row_facts(problem, machine.weights, step.row)
        score = _build_score(machine.weights, placed(problem).matrix[step.row])
    return Question(
        "support vector",
        _prompt(problem, machine.contest, f"is {row_label(problem, step.row)} a support vector?"),
        "A support vector is on its own kerb, or has strayed past it towards the other class.",
        (*given, Fact("Its kerb", f"is where the score is {'+1' if side > 0 else '−1'}")),
        options=(Option("Yes", is_support), Option("No", not is_support)),
        subject=f"support vector {step.row}",
        compared=(score, term(side)) * (not is_support),
        figure=lambda: rows_with_lines(moment, machine.contest, _line(machine), step.row),
    )


def _score(moment: Now, story: Story, machine: Machine, point: Vector, row: int | None = None) -> Question | None:
    problem, line = moment.problem, story.working[0]
    if machine.weights is None or not is_workable(problem):
        return None
    name = "the new row" if row is None else row_label(problem, row)
    weights = machine.weights
    blank = Blank(line.label, line.value, _build_score(weights, point))
    return Question(
        "score",
        _prompt(problem, machine.contest, f"with the final weights, what is the score of {name}?"),
        SCORING,
        _sum_facts(weights, point, "New row", "query") if row is None else _row_facts(problem, weights, row),
        (blank,),
        slips=(Slip((blank.value - machine.bias,), "That leaves out the bias, which is added whatever the inputs."),),
        figure=lambda: rows_with_lines(moment, machine.contest, _line(machine), row),
    )


def _width(moment: Now, machine: Machine) -> Question | None:
    if machine.weights is None or not (width := machine.width):
        return None
    problem, length = moment.problem, 2 / width
    given = Fact("Weights", f"{coordinates(machine.weights, len(machine.weights))}, bias first")
    squares = total(Square(term(weight)) for weight in machine.weights[1:]) if is_workable(problem) else term(length**2)
    return Question(
        "width",
        _prompt(problem, machine.contest, "how wide is the street, from kerb to kerb?"),
        "The length of the weights is the root of the sum of their squares. The bias is no part of it.",
        (
            given if is_workable(problem) else Fact("Weights", f"their squares add up to {number(length**2)}"),
            Fact("Width", "is 2 over the length of the weights"),
        ),
        (Blank("Width", width, term(2) / Root(squares)),),
        slips=(
            Slip((width / 2,), "That is the margin, from the line to one kerb: half the street."),
            Slip((2 / length**2,), "That divides by the squared length: its root is still to be taken."),
            Slip((2 / float(np.linalg.norm(machine.weights)),), "That counts the bias, which only slides the street."),
        ),
        figure=lambda: rows_with_lines(moment, machine.contest, _line(machine)),
    )


def _influence(moment: Now, story: Story, vote: Vote, step: Influence) -> Question | None:
    problem, machine = moment.problem, vote.machine
    side = machine.sides(problem, np.array([step.row]))[0]
    if number(step.part) in (number(step.likeness), number(machine.push_of(step.row))):
        return None  # there is nothing to work out
    return Question(
        "support vector’s part",
        _prompt(problem, vote.contest, f"what does {row_label(problem, step.row)} add to the new row’s score?"),
        "Its push counts for its own side, and for as much as it is like the new row: multiply all three.",
        (
            Fact("Its side", "+1" if side > 0 else "−1", key=row_key(step.row)),
            Fact("Its push", number(machine.push_of(step.row))),
            Fact("Likeness", f"{number(step.likeness)}, to the new row"),
        ),
        (Blank(story.working[-1].label, step.part, term(side) * machine.push_of(step.row) * step.likeness),),
        figure=lambda: rows_with_lines(moment, vote.contest, row=step.row),
        discloses=(f"support vector {step.row}",),
    )


def _class(moment: Now, step: Decision) -> Question | None:
    problem, trained, query = moment.problem, moment.steps[-1], moment.query
    assert query and isinstance(trained, Trained)
    options = class_options(problem, np.flatnonzero(step.votes == step.votes.max()).tolist())
    if all(option.is_right for option in options):
        return None
    votes = [each for each in trained.model(problem).answer(query) if isinstance(each, Vote)]
    hint = "Each street votes for one of its two classes, and most votes win."
    compared: tuple[Expression, ...] = ()
    if len(votes) == 1:
        hint, weights = "The sign of the score says which side of the line it is on.", votes[0].machine.weights
        given = [new_row_fact(moment), Fact("Its score", number(votes[0].score))]
        if weights is not None and is_workable(problem):
            given = [*_sum_facts(weights, query.point, "New row", "query")]
            compared = _build_score(weights, query.point), term(0)
        given.append(Fact("A score", f"of 0 or more means {class_name(problem, votes[0].contest.positive)}"))
    elif len(votes) <= MOST_STREETS:
        given = [Fact(contest_name(problem, vote.contest), f"scores {number(vote.score)}") for vote in votes]
        given.append(Fact("A score", "of 0 or more is a vote for the first of the two"))
    else:
        leaders = sorted(np.argsort(-step.votes, kind="stable")[:4].tolist())
        given = [Fact(class_name(problem, code), counted(int(step.votes[code]), "vote"), code) for code in leaders]
    prompt = "Which class does the new row get?"
    return Question(
        "class",
        prompt,
        hint,
        tuple(given),
        options=options,
        figure=lambda: rows_with_lines(moment, None),
        compared=compared,
    )
