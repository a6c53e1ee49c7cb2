"""Pseudo-labelling in the catalogue."""

from dataclasses import replace
from functools import reduce
from operator import or_

from app.algorithms.entry import Algorithm, Effort, Example
from app.algorithms.learners import LEARNERS, learner_effort
from app.algorithms.pseudo_labelling.draw import draw
from app.algorithms.pseudo_labelling.explain import explain
from app.algorithms.pseudo_labelling.hiding import given_labels, hidden_share, misfit
from app.algorithms.pseudo_labelling.learn import learn
from app.algorithms.pseudo_labelling.model import Labelled, PseudoLabellingModel
from app.algorithms.pseudo_labelling.overview import on_paper, sheets, timeline
from app.algorithms.pseudo_labelling.questions import ask
from app.algorithms.pseudo_labelling.settings import PseudoLabellingSettings
from app.algorithms.pseudo_labelling.steps import Adopt, Guess, Judge, Start, Train
from app.algorithms.shared.wrapped import WORK_BUDGET, raw_needs

_PREDICTING = reduce(or_, (learner.states for learner in LEARNERS.values() if learner.gives_probabilities))
USUAL_ROUNDS = 5
_NEIGHBOURS = {"learner": "k-nearest-neighbours"}

PSEUDO_LABELLING = Algorithm(
    name="pseudo-labelling",
    title="Pseudo-labelling",
    summary="Start from a few labelled rows among many grey ones. Watch confident guesses become labels, and spread.",
    recipe=(
        "Train on the rows that have a label",
        "Guess the others, each with a confidence",
        "Adopt the guesses above the threshold",
        "Repeat until nothing more is adopted",
    ),
    conventions=(
        "A confidence that only equals the threshold is not enough.",
        "An adopted label is never taken back, and counts as much as a given one.",
        "Each round trains the learner afresh. A tie between classes goes to the first.",
        "Hidden labels serve only for scoring. Every class keeps at least one labelled row.",
    ),
    examples=(
        Example(
            "Foods: six labels become fifteen",
            "foods",
            _NEIGHBOURS | {"learner.k": 2, "seed": 76},
            row={"Sweetness": 5, "Crunchiness": 4},
        ),
        Example("Moons: the labels flow along", "moons", _NEIGHBOURS | {"hide_share": 0.93, "seed": 80}),
        Example("Moons: an early mistake spreads", "moons", _NEIGHBOURS | {"hide_share": 0.93, "seed": 95}),
        Example("Iris, from one label in ten", "iris"),
    ),
    thumbnail=(5,),
    settings=PseudoLabellingSettings,
    states=Start | Train | Guess | Adopt | Judge | Labelled | _PREDICTING,
    model=PseudoLabellingModel,
    needs=lambda settings: replace(raw_needs(settings), classes_only=True),
    check=given_labels,
    misfit=misfit,
    does="Learns {target} from a few labelled rows.",
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    on_paper=on_paper,
    ask=ask,
    effort=lambda problem: Effort(min(learner_effort(problem, USUAL_ROUNDS).training, WORK_BUDGET)),
    in_force=lambda problem: {"hide_share": hidden_share(problem)},
)
