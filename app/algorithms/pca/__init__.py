"""Principal component analysis in the catalogue."""

from app.algorithms.entry import Algorithm, Example
from app.algorithms.pca import steps
from app.algorithms.pca.analysis import analysis_of
from app.algorithms.pca.draw import draw
from app.algorithms.pca.explain import explain
from app.algorithms.pca.learn import check, learn
from app.algorithms.pca.model import PcaModel, Reduced, Scores
from app.algorithms.pca.overview import favoured_inputs, sheets, timeline
from app.algorithms.pca.questions import ask
from app.algorithms.pca.settings import PcaSettings
from app.algorithms.shared.pictures import DRAWN_THREE
from app.modelling.prepare import Needs

_Centring = steps.Centre | steps.Mean | steps.CentreRow
_Finding = steps.Covariance | steps.Entry | steps.Product | steps.Direction | steps.Turn | steps.Check
_Using = steps.Project | steps.ProjectRow | steps.Rebuild | steps.RebuildRow | steps.AddComponent

PCA = Algorithm(
    name="pca",
    title="PCA",
    summary="Describe each row with fewer numbers. Turn a line through the cloud until it holds the most spread.",
    recipe=(
        "Take each column’s mean off",
        "Work out the covariance of each pair of columns",
        "Find the directions with the most variance",
        "Project each row onto those that are kept",
        "Rebuild the rows from their scores",
    ),
    conventions=(
        "Variances and covariances divide by n − 1. Standardising divides by n, as scikit-learn does.",
        "A component has length 1, and points so that its largest loading is positive; the first, if two tie.",
        "Where variances are equal, the direction nearest a column’s axis comes first.",
    ),
    examples=(
        Example("Exam marks: two become one", "exam-marks", {"components": 1}, row={"Maths": 65, "Physics": 80}),
        Example("Iris: four become two", "iris", {"components": 2}),
        Example("Digits: compressing pictures", "digits", {"components": 12}, row=DRAWN_THREE),
    ),
    thumbnail=(6,),
    settings=PcaSettings,
    states=_Centring | _Finding | _Using | Reduced | Scores,
    model=PcaModel,
    needs=lambda settings: Needs(task=None, numbers=True, scale=settings.scale),
    check=check,
    does="Finds the main directions among {features}.",
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    favoured_inputs=favoured_inputs,
    in_force=lambda problem: {"components": analysis_of(problem).kept},
    plots_inputs=lambda problem: not problem.picture_side,
)
