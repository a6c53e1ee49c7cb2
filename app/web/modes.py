"""The ways to look at a run, and what each one plays."""

import numpy as np

from app.algorithms.evaluation.steps import Curve
from app.algorithms.fitting import Fit
from app.errors import Refusal
from app.modelling.query import typical_row
from app.runs.comparing.choosing import contest, sweep, usual_rival
from app.runs.comparing.pair import VERSUS, Pair
from app.runs.comparing.series import Glance
from app.runs.library import Library
from app.runs.recording import Playback, Recording
from app.runs.run import url_of
from app.site import rooted
from app.teaching.by_hand import by_hand
from app.teaching.rounds import round_of
from app.web.address import ROW, Address
from app.web.step_view import StepView, step_view
from app.web.turn_view import turn_view

TITLES = {
    "watch": "Watch",
    "your-turn": "Your turn",
    "predict": "Predict",
    "evaluate": "Evaluate",
    "compare": "Compare",
    "working": "All working",
}


def bare(address: Address) -> Address:
    """The run, its axes and the row to predict, without what belongs to one mode."""
    kept = {"dataset", "features", "target", "across", "up", "digits", "lesson", "embed", *address.settings}
    return address.changed(**{name: None for name in address.texts if name not in kept and not name.startswith(ROW)})


def ways_to_practise(address: Address) -> dict[str, str]:
    """What Your turn leads on to, by title."""
    algorithm, run = address.algorithm, bare(address)
    ways = {"Questions": run.changed(mode="your-turn").url}
    if algorithm.by_hand:
        ways["By hand"] = run.changed(mode="by-hand").url
    if algorithm.exercises:
        ways["Practice problems"] = rooted(f"/practice/{algorithm.name}")
    return ways | {"Worksheet": url_of("/worksheet", [("run", run.url)])}


def mode_links(address: Address) -> dict[str, tuple[str, str]]:
    """Each mode's title and link."""
    run = bare(address)
    return {
        mode: (title, run.changed(mode=None if mode == "watch" else mode).url)
        for mode, title in TITLES.items()
        if mode != "evaluate" or address.algorithm.is_supervised
    }


def shown_fit(address: Address, recording: Recording) -> Fit:
    """The fit whose rows and inputs are on screen."""
    return recording.predictor if address.texts.get("mode") == "predict" else recording


def completed(address: Address, recording: Recording) -> Address:
    """With what its mode needs and the link left open filled in, so that the form shows it and links hold it."""
    viewing = address.viewing
    if viewing.mode == "predict":
        return _fill_required_numbers(address, recording) if address.row else _with_a_row(address, recording)
    if viewing.mode == "compare" and viewing.compare == "pair" and not address.under(VERSUS):
        changes = usual_rival(recording)
        return address.changed(**{VERSUS + name: value for name, value in changes.items() if value is not None})
    if viewing.mode == "evaluate" and viewing.cut is not None:
        return _at_the_cut(address, recording, viewing.cut)
    return address


def view_of(library: Library, address: Address, recording: Recording, axes: tuple[int, ...]) -> StepView:
    viewing = address.viewing
    if viewing.mode != "your-turn":
        return step_view(address, playback_of(library, address, recording), axes)
    questions = round_of(recording, viewing.round, viewing.across, viewing.up)
    return turn_view(address, questions, lambda asked: bare(address).changed(**asked.place).url)


def playback_of(library: Library, address: Address, recording: Recording) -> Playback:
    viewing = address.viewing
    match viewing.mode, viewing.compare:
        case "predict", _:
            return recording.prediction(address.row)
        case "by-hand", _:
            return by_hand(recording, address.hand)
        case "evaluate", _:
            return recording.evaluation(viewing.by)
        case "compare", "pair":
            return Pair((recording, rival_of(library, address))).playback()
        case "compare", "sweep":
            return sweep(library, recording, address.run, viewing.vary, viewing.among).playback()
        case "compare", "glance":
            return Glance(recording).playback()
        case "compare", "algorithms":
            return contest(library, recording, address.run).playback()
    return recording.training()


def rival_of(library: Library, address: Address) -> Recording:
    versus = address.versus
    try:
        return library.recording(versus.algorithm, versus.run)
    except Refusal as refusal:
        raise type(refusal)(f"Run B: {refusal}", f"{VERSUS}{refusal.field}") from None


def _with_a_row(address: Address, recording: Recording) -> Address:
    """Predict opens on the lecture's own question where there is one, and otherwise on a typical row."""
    problem = recording.predictor.problem
    asked = (each.row for each in address.algorithm.examples if each.dataset == address.run.dataset and each.row)
    is_as_in_the_example = not address.features and "target" not in address.texts
    row = next((row for row in asked if row.keys() <= problem.feature_index.keys() and is_as_in_the_example), None)
    return address.changed(**{ROW + name: value for name, value in (row or typical_row(problem)).items()})


def _fill_required_numbers(address: Address, recording: Recording) -> Address:
    """Give a typical value to each required feature that the row omits, as a row from another algorithm may."""
    fit = recording.predictor
    omitted = [each.name for each in fit.problem.features if each.numeric and each.name not in address.row]
    if not omitted or fit.problem.picture_side or not fit.algorithm.needs(fit.problem.settings).numbers:
        return address
    typical = typical_row(fit.problem)
    return address.changed(**{ROW + name: typical[name] for name in omitted})


def _at_the_cut(address: Address, recording: Recording, cut: float) -> Address:
    """The threshold at which the same rows are called positive as at `cut`."""
    for top, step in enumerate(recording.evaluation(address.viewing.by).trace.steps, 1):
        if isinstance(step, Curve) and step.exam.roc:
            return address.changed(step=f"{top}.{max(np.count_nonzero(step.exam.roc.thresholds >= cut), 1)}")
    return address
