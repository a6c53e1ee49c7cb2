"""A round of questions from any run: a few of each topic, in the order that the run comes to them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from numpy.random import RandomState

from app.arrays import random_stream
from app.modelling.problem import Problem, remembered
from app.modelling.query import typical_row
from app.runs.recording import Playback, Recording
from app.scene.layout import Layout
from app.scene.question import Question
from app.scene.story import Story
from app.tables.table import Cell, plain_number
from app.teaching.precision import create_question
from app.trace.step import Details
from app.trace.trace import Path, path_text

MOST, PREDICTING, EVALUATING = 10, 4, 2  # questions in all, and of those on a new row and on the test scores
LOOKED_AT = (6, 8, 3, 3)  # steps at each level; opening a step takes work
LOOKED_AT_WHEN_LARGE, LARGE = (3, 4, 1, 1), 5000
SHORT_PREDICTION = 12  # steps, all of which are looked at: those that decide come just before the end


@dataclass(frozen=True)
class Asked:
    question: Question
    story: Story  # which answers it
    before: Callable[[], Layout]
    after: Callable[[], Layout]
    place: dict[str, Cell]  # the link parameters that open the step

    @property
    def is_training(self) -> bool:
        """Whether the step belongs to the algorithm's own trace, not to a prediction or an evaluation."""
        return "mode" not in self.place


def asked_at(playback: Playback, path: Path, axes: tuple[int, ...] = (), **place: Cell) -> Asked | None:
    moment = playback.moment(path, axes)
    story = playback.explain(moment)
    if not (question := create_question(lambda: playback.ask(moment, story))):
        return None
    before = question.figure or (lambda: playback.draw(playback.moment(_earlier(path), axes)))
    return Asked(question, story, before, lambda: playback.draw(moment), place | {"step": path_text(path)})


def _earlier(path: Path) -> Path:
    """The last step that is over before this one begins."""
    while len(path) > 1 and path[-1] == 1:
        path = path[:-1]
    return *path[:-1], max(path[-1] - 1, 1)


def round_of(
    recording: Recording, number: int, across: str | None = None, up: str | None = None, max_count: int = MOST
) -> list[Asked]:
    """Round 1 keeps to the start of the run, where the numbers are simplest."""
    row, axes = _row_to_predict(recording, number), recording.axes(across, up)
    training, predicting, evaluating = _chosen(recording.problem, recording, number, max_count)
    to_the_row = {f"row.{name}": cell for name, cell in row.items()}
    prediction, its_axes = recording.prediction(row), recording.predictor.axes(across, up)
    found = [
        *(asked_at(recording.training(), path, axes) for path in training),
        *(asked_at(prediction, path, its_axes, mode="predict", **to_the_row) for path in predicting),
        *(asked_at(recording.evaluation(), path, axes, mode="evaluate") for path in evaluating),
    ]
    return [each for each in found if each]


@remembered
def _chosen(
    problem: Problem[Any], recording: Recording, number: int, max_count: int
) -> tuple[list[Path], list[Path], list[Path]]:
    predicting = _paths(recording.prediction(_row_to_predict(recording, number)), PREDICTING, number)
    evaluating = _paths(recording.evaluation(), EVALUATING, number) if problem.held_out else []
    return _paths(recording.training(), max_count - len(predicting) - len(evaluating), number), predicting, evaluating


def _row_to_predict(recording: Recording, number: int) -> dict[str, Cell]:
    problem, random = recording.predictor.problem, random_stream(number, 1)
    known = (each.row for each in recording.algorithm.examples if each.dataset == problem.table.id and each.row)
    if number == 1:
        # A picture leaves out its blank pixels.
        whole = (row for row in known if problem.picture_side or row.keys() == problem.feature_index.keys())
        return next(whole, None) or typical_row(problem)
    rows = random.randint(problem.row_count, size=len(problem.features))
    values = (
        float(each.values[rows[0] if problem.picture_side else row])
        for each, row in zip(problem.features, rows, strict=True)
    )
    return {
        feature.name: feature.categories[int(value)] if feature.categories else plain_number(value)
        for feature, value in zip(problem.features, values, strict=True)
    }


def _paths(playback: Playback, most: int, number: int) -> list[Path]:
    random, topics = random_stream(number), dict[str, list[Path]]()
    widths = LOOKED_AT if playback.trace.problem.row_count <= LARGE else LOOKED_AT_WHEN_LARGE
    if playback.moment((1,)).query and len(playback.trace.steps) <= SHORT_PREDICTION:
        widths = (SHORT_PREDICTION, *widths[1:])
    order = list(_candidates(playback, (), widths, random))
    for path in order if number == 1 else [order[place] for place in random.permutation(len(order))]:
        if asked := asked_at(playback, path):
            topics.setdefault(asked.question.topic, []).append(path)
    for paths in topics.values():
        paths.sort(key=lambda path: not playback.trace.lineage(path)[-1].changes)
    in_turn = [path for paths in zip_longest(*topics.values()) for path in paths if path]
    return sorted(in_turn[:most], key=order.index)


def _candidates(playback: Playback, under: Path, widths: tuple[int, ...], random: RandomState) -> Iterator[Path]:
    """Some steps of each level, each after its details. Landmarks are followed however deep they lie."""
    details = playback.trace.details(under)
    picks = set(details.landmarks or (_sample(details, widths[0], random) if widths else ()))
    if not under:
        picks |= {index for index, step in enumerate(playback.trace.steps) if step.is_landmark}
    for index in sorted(picks):
        yield from _candidates(playback, (*under, index + 1), widths[1:], random)
        yield *under, index + 1


def _sample(details: Details, most: int, random: RandomState) -> Sequence[int]:
    """The first, the last, and some that change something."""
    if details.count <= most:
        return range(details.count)
    changes = details.changes()
    drawn = [changes[place] for place in random.randint(len(changes), size=most)] if changes else []
    wanted = [details.count - 1, *changes[: most // 2], *drawn[:2], 0, *drawn, *range(most)]
    return list(dict.fromkeys(wanted))[:most]
