"""The support vector machine in the catalogue."""

from app.algorithms.entry import Algorithm, Effort, Example, Steps
from app.algorithms.svm.by_hand import BY_HAND
from app.algorithms.svm.draw import draw
from app.algorithms.svm.explain import explain
from app.algorithms.svm.learn import check, learn
from app.algorithms.svm.model import Decision, Influence, SvmModel, Trained, Vote
from app.algorithms.svm.overview import sheets, timeline
from app.algorithms.svm.practice import WIDEST_STREET
from app.algorithms.svm.questions import ask
from app.algorithms.svm.settings import Svm, SvmSettings
from app.algorithms.svm.steps import Candidate, Check, Pair, Start, Street, Stride, Sweep, Wish
from app.modelling.prepare import Needs


def _needs(settings: SvmSettings) -> Needs:
    return Needs(
        settings.task,
        numbers=True,
        classes_only=True,
        scale=settings.scale,
        offset_matters=settings.kernel == "polynomial",
        may_need_scaling=settings.scale == "auto" and settings.c == "auto",
    )


def _size(problem: Svm, steps: Steps) -> tuple[int, str]:
    machines = [step.machine for step in steps if isinstance(step, Street)]
    if problem.settings.kernel == "linear":
        return len(machines) * (len(problem.inputs) + 1), "weight"
    return sum(len(machine.support) for machine in machines), "support vector"


SVM = Algorithm(
    name="svm",
    title="Support vector machine",
    summary="Many lines separate two classes. Find the one with the widest street, and the few rows that hold it.",
    recipe=(
        "Aim for the widest street between the classes",
        "Pick two rows that disagree on where it belongs",
        "Adjust how hard those two push",
        "Repeat until no two rows disagree",
    ),
    conventions=(
        "A row’s push is its Lagrange multiplier α. The margin runs from the line to a kerb: half the street’s width.",
        "The cost is half the squared length of the weights, plus C times the sum of the violations.",
        "The RBF kernel is exp(−γ × distance²), and the polynomial one is (γ x·z + 1) to the power of the degree.",
        "A score of exactly 0 is positive. With more classes, each two get a street and a vote; ties go to the first.",
    ),
    examples=(
        Example("AND: the widest street", "and", row={"A": 1, "B": 1}),
        Example("Foods: three streets vote", "foods", row={"Sweetness": 5, "Crunchiness": 4}),
        Example("Moons: a street that bends", "moons", {"kernel": "rbf", "c": 10}),
        Example("Circles: a polynomial kernel", "circles", {"kernel": "polynomial", "degree": 2}),
    ),
    thumbnail=(11,),
    settings=SvmSettings,
    states=Candidate | Start | Sweep | Pair | Wish | Stride | Street | Check | Trained | Vote | Influence | Decision,
    model=SvmModel,
    needs=_needs,
    check=check,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(WIDEST_STREET,),
    by_hand=BY_HAND,
    size=_size,
    effort=lambda problem: Effort(2e7 + 50 * problem.row_count**2, problem.row_count * len(problem.inputs)),
)
