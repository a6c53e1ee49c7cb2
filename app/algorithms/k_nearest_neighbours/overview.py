"""A whole run of k-nearest neighbours at a glance: its timeline, and each row's neighbours for each k."""

from app.algorithms.entry import Steps
from app.algorithms.k_nearest_neighbours.settings import Knn
from app.algorithms.k_nearest_neighbours.steps import (
    TryK,
    left_out_answers,
    left_out_misses,
    others_nearest,
    tested_rows,
)
from app.algorithms.k_nearest_neighbours.vote import count_votes
from app.algorithms.k_nearest_neighbours.working import error_name, score_line, tested_text
from app.algorithms.shared.cells import target_cell
from app.algorithms.shared.narration import tally_text
from app.algorithms.shared.sheets import MOST_ROWS
from app.modelling.distances import distances
from app.scene.numbers import number
from app.scene.story import Sheet
from app.scene.timeline import Timeline
from app.words import listed

MOST_LISTED = 5


def timeline(problem: Knn, steps: Steps) -> Timeline:
    tried = [step for step in steps if isinstance(step, TryK)]
    sample = f" (sample of {tried[0].tested:,})" * (tried[0].tested < problem.row_count)
    return Timeline(
        ["Data", "Remember", *(f"k = {step.k}" for step in tried), "Done"],
        f"{error_name(problem)}{sample}",
        [step.error if isinstance(step, TryK) and step.tested else None for step in steps],
    )


def sheets(problem: Knn, steps: Steps) -> list[Sheet]:
    tried = [step for step in steps if isinstance(step, TryK) and step.tested]
    if not tried:
        return [Sheet("Nothing to work out", (), [], note="With one row, there is no other to measure it against.")]
    return [_left_out(problem, step) for step in tried]


def _left_out(problem: Knn, step: TryK) -> Sheet:
    target, answers, misses = problem.target, left_out_answers(problem, step.k), left_out_misses(problem, step.k)

    def line(turn: int) -> list[str]:
        row, nearest = int(tested_rows(problem)[turn]), others_nearest(problem)[turn, : step.k]
        lengths = distances(problem.matrix[nearest].T, problem.matrix[[row]], problem.settings.distance)[0]
        named = (
            f"{problem.row_name(other)} ({number(length)})" for other, length in zip(nearest, lengths, strict=True)
        )
        if target.classes:
            said = tally_text(target, count_votes(target, nearest[None])[0].tolist())
            results = [said, target.labels[int(answers[turn])], target.labels[target.codes[row]]]
        else:
            results = [number(answers[turn]), target_cell(problem, row).text, number(misses[turn])]
        return [problem.row_name(row), listed(named, most=MOST_LISTED), *results]

    shown, score = range(min(step.tested, MOST_ROWS)), score_line(problem, step)
    results = ("Votes", "Answer", "True class") if target.classes else ("Mean", "True value", "Miss")
    note = f"Tested on {tested_text(problem, step.tested)}. {score.label}: {score.text}."
    note += f" The first {len(shown)} are shown." * (len(shown) < step.tested)
    wrong = frozenset((turn, 3) for turn in shown if target.classes and misses[turn])
    return Sheet(f"k = {step.k}", ("Left out", "Neighbours (distance)", *results), list(map(line, shown)), wrong, note)
