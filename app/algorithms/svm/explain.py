"""Each step of training in words and working. Rows push on a street; the algebra lies under each pair."""

import numpy as np

from app.algorithms.entry import Moment
from app.algorithms.shared.narration import class_name, rows_right, shared_story
from app.algorithms.svm import working
from app.algorithms.svm.explain_answer import explain_answer
from app.algorithms.svm.kernels import kernel_of
from app.algorithms.svm.learn import MOST_KERNEL_ROWS
from app.algorithms.svm.machine import Contest, Machine
from app.algorithms.svm.model import Decision, Influence, Move, Trained, Vote, in_data_units
from app.algorithms.svm.moves import can_drag, placed
from app.algorithms.svm.settings import Svm, SvmSettings
from app.algorithms.svm.steps import Candidate, Check, Pair, Start, Street, Stride, Sweep, Wish, replayed
from app.algorithms.svm.working import contest_name, place_name, row_label
from app.arrays import first_highest
from app.scene.arithmetic import Absolute, Sigma, Symbol, Words, ratio, term, total
from app.scene.marks import row_key
from app.scene.numbers import coordinates, number, subscript
from app.scene.story import Fact, Formula, Line, Offer, Story
from app.words import counted, shortened

IDEA, CHOOSE, ADJUST, REPEAT = range(4)


def explain(moment: Moment[SvmSettings]) -> Story:
    problem = moment.problem
    match moment.lineage:
        case [Candidate() as step]:
            return _candidate(problem, step)
        case [Start() as step]:
            return _start(problem, step.contest)
        case [Sweep() as step]:
            return _sweep(problem, step)
        case [Sweep(), Pair() as step]:
            return _pair(problem, step)
        case [Sweep(), Pair() as pair, Wish() as step]:
            return _wish(problem, pair, step)
        case [Sweep(), Pair() as pair, Stride() as step]:
            return _stride(problem, pair, step)
        case [Street() as step]:
            return _street(problem, step)
        case [Street() as street, Check() as step]:
            return _check(problem, street, step)
        case [Trained() as step]:
            return _trained(problem, step)
        case [*_, Vote() | Influence() | Decision()]:
            return explain_answer(moment)
    aim = "The SVM will look for the widest street that runs between the two classes."
    if len(problem.target.classes) > 2:
        aim = "The SVM will look for the widest street between each two classes. Then the streets vote."
    return shared_story(moment, aim)


def _where(problem: Svm, contest: Contest, *rest: str) -> tuple[str, ...]:
    return (contest_name(problem, contest), *rest) if len(problem.target.classes) > 2 else rest


def _where_pair(problem: Svm, pair: Pair) -> tuple[str, ...]:
    sweep = pair.parent
    return _where(problem, sweep.machine.contest, f"Sweep {sweep.sweep}", f"Pair {pair.index + 1:,} of {sweep.count:,}")


def _side(problem: Svm, machine: Machine, row: int) -> float:
    return float(machine.sides(problem, np.array([row]))[0])


def _cap(contest: Contest) -> Fact:
    return Fact("Cap C", f"{number(contest.c)}, the hardest push" if contest.c else "none: the street must be empty")


def _candidate(problem: Svm, step: Candidate) -> Story:
    name, point = row_label(problem, step.nearest), placed(problem).matrix[step.nearest]
    headline = f"Line {step.number} separates the classes{' too' * (step.number > 1)}"
    why = f"But it passes close to {name}. Its margin is the distance to that nearest row."
    if step.widest:
        headline = f"Line {step.number} has the widest margin"
        why = "Its empty street leaves most room for new rows. The next steps show how such a line is found."
    elif step.number > 1:
        why = f"Many lines do. This one comes nearest to {name}, and a new row just there could fall on the wrong side."
    score = total([step.weights[0], *(part for _, part in working.products(step.weights[1:], point).terms)])
    return Story(
        _where(problem, step.contest, "The idea"),
        headline,
        why,
        IDEA,
        (Fact("Line", f"{coordinates(step.weights)}, bias first"),),
        working=(Line("Margin", Absolute(score), step.margin, key=row_key(step.nearest), chosen=True),),
    )


def _start(problem: Svm, contest: Contest) -> Story:
    why = "Rows will push the street away from themselves. Those that push are the support vectors."
    sides = f"+1 for {class_name(problem, contest.positive)}, −1 for {class_name(problem, contest.negative)}"
    formula = working.score_formula(problem)
    if problem.settings.kernel != "linear":
        why = "Rows will push the street away. A push is felt most by rows that are alike, so the street can bend."
        formula = working.kernel_formula(problem)
    facts = (Fact("Sides", sides), Fact("Kerbs", "where the score is +1 and −1"), _cap(contest))
    return Story(_where(problem, contest, "Start"), "No row pushes yet", why, IDEA, facts, formula)


def _sweep(problem: Svm, step: Sweep) -> Story:
    machine = step.machine
    why = "Rows that are in the way push harder, and rows with room to spare ease off."
    if step.disagreement < step.tolerance:
        why = "The rows now agree on where the street belongs, very nearly or exactly."
    facts = (
        Fact("In the way", f"{counted(step.violations, 'row')} in or across the street"),
        Fact("Disagreement", f"{number(step.disagreement)} (the aim is 0)"),
    )
    headline = f"After {counted(step.pairs, 'pair')}, {counted(len(machine.support), 'row')} push on the street"
    where = _where(problem, machine.contest, f"Sweep {step.sweep}")
    return Story(where, headline, why, REPEAT, facts, working=tuple(working.width_lines(machine)))


def _pair(problem: Svm, step: Pair) -> Story:
    machine, names = step.parent.machine, [row_label(problem, row) for row in step.rows]
    rises = [_side(problem, machine, row) == way for row, way in zip(step.rows, (1, -1), strict=True)]
    headline = f"{names[0]} and {names[1]} {'push harder' if rises[0] else 'ease off'}"
    why = "They face each other, so both pushes change alike and the two sides stay in balance."
    if rises[0] != rises[1]:
        headline = f"{names[rises[1]]} takes over push from {names[rises[0]]}"
        why = "They are on the same side, so one gains what the other gives up."
    if not step.after.all():
        why += " A row whose push falls to 0 is no longer a support vector."
    elif machine.contest.c in step.after.tolist():
        why += " No push may pass the cap C."
    lines = tuple(
        Line(name, term(old) + step.step if up else term(old) - step.step, new, key=row_key(row), chosen=True)
        for name, row, up, old, new in zip(names, step.rows, rises, step.before, step.after, strict=True)
    )
    facts = (Fact("Step", f"{number(step.step)}, worked out one level down"),)
    return Story(
        _where_pair(problem, step), headline, why, ADJUST, facts, Formula("new push", Words("old push ± step")), lines
    )


def _wish(problem: Svm, pair: Pair, step: Wish) -> Story:
    before, name = replayed(problem, pair.parent).machine(pair.index), row_label(problem, step.row)
    pull = working.pull(problem, before, placed(problem).matrix[step.row])
    why = "That bias would put it exactly on its kerb. "
    why += (
        "It is picked for the highest wish among the rows that can act on theirs."
        if step.row == pair.rows[0]
        else "It is picked as the partner with which a step gains most."
    )
    if before.weights is None:
        symbols, legend = Symbol("y") * Symbol("α") * Symbol("K"), "y is a side, α a push, K a likeness"
    else:
        symbols, legend = Symbol("w") * Symbol("x"), "y is the row’s side, x its inputs, w the weights so far"
    line = Line(name, term(_side(problem, before, step.row)) - pull, step.wish, key=row_key(step.row), chosen=True)
    headline = f"{name} wishes for a bias of {number(step.wish)}"
    formula = Formula("wish", Symbol("y") - Sigma(symbols), legend)
    return Story(_where_pair(problem, pair), headline, why, CHOOSE, (), formula, (line,))


def _stride(problem: Svm, pair: Pair, step: Stride) -> Story:
    lines = [Line("Gap in wishes", term(step.wishes[0]) - step.wishes[1], step.gap)]
    why = "A step of this size makes their two wishes equal. Rows that are close together need a larger one."
    if step.ideal is None:
        why = "The two rows are in the same place, so the step goes on until a push reaches 0 or the cap."
    else:
        points = placed(problem).matrix[list(pair.rows)]
        distance = working.squared_distance(*points)
        if problem.settings.kernel != "linear":
            kernels = kernel_of(problem).between(points, points)
            distance = term(kernels[0, 0]) + kernels[1, 1] - term(2) * kernels[0, 1]
            why = "This step makes their wishes equal. Distance² is each row’s likeness to itself, less twice theirs."
        lines.append(Line("Distance²", distance, step.squared_distance))
        lines.append(Line("Step", ratio(step.gap, step.squared_distance), step.ideal, chosen=step.ideal == step.step))
        if step.step < step.ideal:
            why = "The full step would take a push below 0 or past the cap C, so it is cut short there."
    headline = f"The pushes change by {number(step.step)}"
    return Story(_where_pair(problem, pair), headline, why, ADJUST, working=tuple(lines))


def _street(problem: Svm, step: Street) -> Story:
    machine, lines = step.machine, working.width_lines(step.machine)
    headline = f"{counted(len(machine.support), 'support vector')} hold the street"
    why = "Sweeps stop this near to agreement. No other row has any say."
    if not step.converged:
        headline, why = "The street has not settled", "Its share of the work budget is spent."
    elif not step.disagreement:
        why = "These rows alone fix the line. No other row has any say."
    facts = [Fact("In the way", f"{counted(step.violations, 'row')} in or across the street")] * bool(step.violations)
    formula = None
    if machine.weights is None:
        facts += [_cap(machine.contest), Fact("Bias", number(machine.bias))]
    elif len(problem.inputs) <= 2:
        formula = Formula("w", Sigma(Symbol("push") * Symbol("input")), "pushes from the −1 side count as negative")
        columns = placed(problem).matrix[machine.support].T
        lines[:0] = [
            Line(f"w{subscript(j)}", working.products(machine.signed(problem), column), machine.weights[j])
            for j, column in enumerate(columns, 1)
        ]
    else:
        facts.append(Fact("Weights", coordinates(machine.weights)))
    return Story(
        _where(problem, machine.contest, "The street"), headline, why, REPEAT, tuple(facts), formula, tuple(lines)
    )


_PLACES = {
    "clear": ("is clear of the street", "Side × score is above 1. Such a row has no need to push."),
    "on kerb": ("is on its kerb", "Side × score is 1. Such a row pushes just as hard as is needed to stay there."),
    "inside": ("is inside the street", "Side × score is below 1. Such a row pushes as hard as the cap allows."),
    "wrong side": ("is on the wrong side", "Side × score is below 0. Such a row pushes as hard as the cap allows."),
}


def _check(problem: Svm, street: Street, step: Check) -> Story:
    machine, side = street.machine, _side(problem, street.machine, step.row)
    place, why = _PLACES[place_name(step.clearance)]
    score = side * step.clearance + 0.0
    return Story(
        _where(problem, machine.contest, "The street", "Each row"),
        f"{row_label(problem, step.row)} {place}",
        why + " But this street has not settled." * (not street.converged),
        REPEAT,
        (Fact("Its push", number(step.multiplier), key=row_key(step.row)),),
        working=(
            Line("Score", working.score(problem, machine, placed(problem).matrix[step.row]), score),
            Line("Side × score", term(side) * score, step.clearance, chosen=True),
        ),
    )


def _trained(problem: Svm, step: Trained) -> Story:
    model = step.model(problem)
    first, several = model.machines[0], len(step.streets) > 1
    right = rows_right(problem, model.predict(placed(problem).matrix))
    headline = "The best street is found" if first.contest.c else "The widest street is found"
    why, offer = step.stopped.text, None
    invitation = "Only the ringed rows have a say."
    if can_drag(problem):
        why = invitation
    if several:
        headline = f"{len(step.streets):,} streets will vote, one for each two classes"
    elif first.weights is not None and not first.width:
        headline, why = "No straight street helps", "The pushes cancel out, so every row gets the same answer."
    if not step.stopped.succeeded:
        headline, why = f"Not settled after {counted(sum(s.pairs for s in step.streets), 'pair')}", step.stopped.text
    elif step.move:
        headline, why = _move(problem, step.move)
    elif first.weights is not None and right.value < 0.9 and problem.row_count <= MOST_KERNEL_ROWS:
        offer = Offer("Let the street bend", {"kernel": "rbf"})
    if step.move:
        offer = Offer("Put the rows back", {"moved": None})
    facts = [Fact("Support vectors", f"{len(model.support):,} of {counted(problem.row_count, 'row')}")]
    if first.weights is not None and not several:
        units = " in the data’s units" * problem.scaled
        facts.append(Fact("Weights", coordinates(in_data_units(problem, first.weights)) + units))
        if len(problem.inputs) > 3 and first.width:
            strongest = problem.inputs[first_highest(np.abs(first.weights[1:]) * problem.matrix.std(axis=0))]
            facts.append(Fact("Counts most", shortened(strongest.name)))
    story = Story(("Done",), headline, why, REPEAT, (*facts, _cap(first.contest)), working=(right,), offer=offer)
    return story.add_instruction(
        "Drag one of them, then one of the others, and see what changes." * (why == invitation)
    )


def _move(problem: Svm, move: Move) -> tuple[str, str]:
    moved = f"{problem.row_name(move.row)} moved, and"
    line = "line" if problem.settings.kernel == "linear" and len(problem.target.classes) == 2 else "boundary"
    if move.changed is None:
        return f"{moved} training settled", "It had not settled before the move, so the two cannot be compared."
    if not move.changed:
        why = "It is no support vector, here or where it was, so it has no say."
        if move.was_support or move.is_support:
            why = "It pushes here or where it was, but the pushes add up to the same street."
        return f"{moved} the {line} did not change", why
    why = "It does not push, but the street had some play, and sits midway between the rows that limit it."
    if move.was_support:
        why = "It was a support vector, so the street rested on it."
    elif move.is_support:
        why = "It was no support vector, but here it is in the way, so it has become one."
    return f"{moved} the {line} changed", why
