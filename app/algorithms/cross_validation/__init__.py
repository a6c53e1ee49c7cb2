"""Cross-validation in the catalogue."""

from app.algorithms.cross_validation.draw import draw
from app.algorithms.cross_validation.explain import explain
from app.algorithms.cross_validation.folds import fold_count
from app.algorithms.cross_validation.learn import check, learn
from app.algorithms.cross_validation.overview import sheets, timeline
from app.algorithms.cross_validation.questions import ask
from app.algorithms.cross_validation.settings import CrossValidationSettings
from app.algorithms.cross_validation.steps import Check, Deal, Fold, Trial, Validated, ValidationModel
from app.algorithms.entry import Algorithm, Example
from app.algorithms.learners import learner_effort, learner_needs
from app.algorithms.sweeps import sweep_menu

CROSS_VALIDATION = Algorithm(
    name="cross-validation",
    title="Cross-validation",
    summary="Let every row be a test row once. Sweep a setting, and see overfitting as two curves that part.",
    recipe=(
        "Deal the rows into folds",
        "Train on all the folds but one",
        "Test on that one, and repeat for each",
        "Take the mean of the scores",
    ),
    conventions=(
        "Classes are scored by accuracy, and numbers by RMSE. Each fold counts the same in the mean.",
        "Scaling and one-hot columns are worked out afresh from each fold’s training rows.",
        "Of values that tie for best, the first wins.",
    ),
    examples=(
        Example(
            "Foods: three folds",
            "foods",
            {"learner": "k-nearest-neighbours", "folds": 3},
            row={"Sweetness": 5, "Crunchiness": 4},
        ),
        Example("Fruit: how deep a tree?", "fruit", {"sweep": "max_depth"}),
        Example("Crime: how bent a curve?", "crime", {"learner": "linear-regression", "sweep": "degree"}),
    ),
    thumbnail=(3,),
    settings=CrossValidationSettings,
    states=Deal | Fold | Check | Trial | Validated,
    model=ValidationModel,
    needs=learner_needs,
    check=check,
    does="Tests how well {target} is predicted from {features}.",
    effort=lambda problem: learner_effort(problem, fold_count(problem) * len(check(problem))),
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    in_force=lambda problem: {"folds": fold_count(problem)},
    menus=lambda problem: {"sweep": {"": "Nothing"} | sweep_menu(problem.settings.wrapped.settings)},
)
