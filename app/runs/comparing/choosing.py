"""The runs that a comparison needs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from app.algorithms.learners import LEARNERS
from app.algorithms.sweeps import Value, usual_values, varied, with_changes
from app.errors import Refusal, TooLarge
from app.modelling.prepare import prepare
from app.runs.comparing.contest import Contest
from app.runs.comparing.series import Sweep
from app.runs.library import Library
from app.runs.recording import Recording
from app.runs.run import Run
from app.words import listed, quoted

BUDGET = 1.5e10
MOST_FOR_ONE = 3e9
USUAL_TEST_SHARE, LEAST_ROWS_TO_SPLIT = 0.25, 30


def _with(run: Run[Any], changes: dict[str, Any]) -> Run[Any]:
    return run.model_copy(update={"settings": with_changes(run.settings, changes)})


def _predicts_classes(recording: Recording) -> bool:
    return any(target.classes for target in recording.problem.targets)


def usual_rival(recording: Recording) -> dict[str, Any]:
    """Some changed settings that are worth setting beside the run's own."""
    settings = recording.problem.settings
    own = settings.model_dump() | recording.algorithm.in_force(recording.problem)
    for name, values in usual_values(type(settings)).items():
        if others := [value for value in values if value != own[name]]:
            return varied(settings, name, others[0], "compare", "compare")
    return {}


def sweep(
    library: Library, recording: Recording, run: Run[Any], name: str | None, given: Sequence[Value] | None
) -> Sweep:
    algorithm, usual = recording.algorithm, usual_values(type(run.settings))
    name = name or next(iter(usual))
    values = given or usual.get(name)
    if not values:
        raise Refusal(f"Give values to try for {quoted(name)}, or vary {listed(usual, 'or')}.", "vary")
    if algorithm.effort(recording.problem).training * len(values) > BUDGET:
        raise TooLarge(f"{len(values)} runs on this table would take too long. Try fewer values.", "among")
    kept: list[Value] = []
    runs: list[Recording] = []
    for value in values:
        try:
            tried = library.recording(algorithm, _with(run, varied(run.settings, name, value, "vary", "among")))
            if _predicts_classes(tried) != _predicts_classes(recording):
                raise Refusal(f"With {quoted(value)} the task is another, so the scores cannot be compared.", "among")
            runs.append(tried)
            kept.append(value)
        except Refusal:
            if given or (value == values[-1] and not runs):  # a usual value that does not suit the table is skipped
                raise
    return Sweep(name, kept, runs)


def contest(library: Library, recording: Recording, run: Run[Any]) -> Contest:
    """All on the same columns and the same test rows. This run's algorithm keeps its settings."""
    problem = recording.problem
    if not recording.algorithm.is_supervised:
        raise Refusal(f"{recording.algorithm.title} predicts no target. Open this from one that does.", "compare")
    share = run.settings.test_share or USUAL_TEST_SHARE * (problem.row_count >= LEAST_ROWS_TO_SPLIT)
    task = "classification" if problem.target.classes else "regression"
    common = {"test_share": share, "seed": run.settings.seed, "task": task}
    features, target = [feature.name for feature in problem.features], problem.target.name
    runs, too_slow = [], []
    for algorithm in LEARNERS.values():
        own = run.settings.model_dump() if algorithm is recording.algorithm else {}
        settings = algorithm.settings(
            **own | {name: common[name] for name in common if name in algorithm.settings.model_fields}
        )
        with suppress(Refusal):  # it does not suit the table
            algorithm.check_table(problem.table)
            prepared = prepare(problem.table, features, target, settings, algorithm.needs(settings), problem.limits)
            if bool(prepared.target.classes) != bool(problem.target.classes):
                continue
            if algorithm.effort(prepared).training > MOST_FOR_ONE and not own:
                too_slow.append(algorithm.title)
            else:
                runs.append(
                    library.recording(
                        algorithm, Run(dataset=run.dataset, features=features, target=target, settings=settings)
                    )
                )
    return Contest(runs, too_slow)
