"""Domain adaptation in the catalogue."""

from dataclasses import replace

from app.algorithms.domain_adaptation.domains import domain_column, misfit, two_domains
from app.algorithms.domain_adaptation.draw import draw
from app.algorithms.domain_adaptation.explain import explain
from app.algorithms.domain_adaptation.learn import learn
from app.algorithms.domain_adaptation.model import AdaptationModel, Adapted, AlignRow, Verdict
from app.algorithms.domain_adaptation.overview import favoured_inputs, on_paper, sheets, timeline
from app.algorithms.domain_adaptation.questions import ask
from app.algorithms.domain_adaptation.settings import Adaptation, AdaptationSettings
from app.algorithms.domain_adaptation.steps import (
    AlignCovariances,
    AlignMeans,
    AlignSpreads,
    Correlate,
    Shift,
    Stretch,
    Train,
    Trial,
    TryRow,
    Weigh,
)
from app.algorithms.entry import Algorithm, Example
from app.algorithms.learners import learner_effort
from app.algorithms.shared.wrapped import raw_needs
from app.modelling.prepare import Needs

_BODY = ["bill_length_mm", "bill_depth_mm"]
_STAGES = Trial | AlignMeans | AlignSpreads | AlignCovariances


def _needs(settings: AdaptationSettings) -> Needs:
    return replace(raw_needs(settings), keeps_apart=lambda table: [domain_column(table, settings.domain).name])


def _in_force(problem: Adaptation) -> dict[str, str]:
    source, second = two_domains(problem)
    column = domain_column(problem.table, problem.settings.domain)
    return {"domain": column.name, "source": source.name, "second": second.name}


DOMAIN_ADAPTATION = Algorithm(
    name="domain-adaptation",
    title="Domain adaptation",
    summary="A model fails on data that was measured differently. Slide, stretch and tilt that data until it works.",
    recipe=(
        "Train on the source, and try the second domain",
        "Shift its means onto the source’s",
        "Stretch it to the source’s spreads",
        "Tilt it to the source’s covariances",
    ),
    conventions=(
        "The second domain’s labels serve only for scoring.",
        "Standard deviations and covariances divide by n − 1.",
        "Covariances are aligned on standard scores, with symmetric square roots, so units and order do not matter.",
        "Categories, and columns of only 0 and 1, are not aligned.",
    ),
    examples=(
        Example(
            "Twelve fruits from two orchards",
            "orchards-small",
            {"learner": "k-nearest-neighbours", "learner.k": 1},
            row={"Length": 12, "Width": 12},
        ),
        Example("Two orchards, three kinds of fruit", "orchards", {"learner": "logistic-regression"}),
        Example("Penguins: from males to females", "penguins", {"learner": "k-nearest-neighbours"}, _BODY),
        Example("Islands: when aligning does harm", "penguins", {"domain": "island"}, _BODY),
    ),
    thumbnail=(4,),
    settings=AdaptationSettings,
    states=Train | _STAGES | Shift | Stretch | Correlate | Weigh | TryRow | Adapted | AlignRow | Verdict,
    model=AdaptationModel,
    needs=_needs,
    check=two_domains,
    misfit=misfit,
    does="Carries a model of {target} over to a second domain.",
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    on_paper=on_paper,
    ask=ask,
    effort=learner_effort,
    in_force=_in_force,
    favoured_inputs=favoured_inputs,
)
