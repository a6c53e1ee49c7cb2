"""Decision trees in the catalogue."""

from app.algorithms.decision_tree.by_hand import BY_HAND
from app.algorithms.decision_tree.draw import draw
from app.algorithms.decision_tree.explain import explain
from app.algorithms.decision_tree.learn import learn
from app.algorithms.decision_tree.model import Grown, Question, Reached, TreeModel, grown_tree
from app.algorithms.decision_tree.overview import favoured_inputs, sheets, timeline
from app.algorithms.decision_tree.practice import ID3
from app.algorithms.decision_tree.questions import ask
from app.algorithms.decision_tree.settings import TreeSettings
from app.algorithms.decision_tree.steps import Branch, Branching, Choice, Gain, Impurity, Node, Option, Trial
from app.algorithms.entry import Algorithm, Example
from app.modelling.prepare import Needs


def _needs(settings: TreeSettings) -> Needs:
    by_variance = settings.task == "auto" and settings.criterion == "variance"
    return Needs(task="regression" if by_variance else settings.task, numbers=False)


DECISION_TREE = Algorithm(
    name="decision-tree",
    title="Decision tree",
    summary="Learn which questions to ask. See every feature’s gain worked out, and the tree grow from the winners.",
    recipe=(
        "If the rows agree, make a leaf",
        "Work out the gain of each feature",
        "Split on the feature with the highest gain",
        "Repeat in every branch",
    ),
    conventions=(
        "Logarithms are base 2, so entropy is in bits. Variance divides by n.",
        "A threshold is the midpoint of two neighbouring values, and a value equal to it goes left (≤).",
        "Ties go to the first column, the lowest threshold, and the class that comes first in the table.",
        "With gain ratio, a feature’s threshold is chosen by gain, and the features then compete by ratio.",
        "A split that gains nothing is still made, since a later one may gain, as on XOR.",
    ),
    examples=(
        Example("Play Tennis with ID3", "play-tennis", row={"Outlook": "Sunny", "Humidity": "Normal"}),
        Example("Foods: what is a tomato?", "foods", row={"Sweetness": 5, "Crunchiness": 4}),
        Example("Iris: thresholds on numbers", "iris", {"max_depth": 3}),
        Example("Fruit, by Gini", "fruit", {"criterion": "gini", "max_depth": 3}),
        Example("Gain ratio", "play-tennis", {"criterion": "gain-ratio"}),
        Example("House prices: a regression tree", "houses", {"max_depth": 2}, row={"Size": 140}),
        Example("Penguins: mixed columns", "penguins"),
    ),
    thumbnail=(10,),
    settings=TreeSettings,
    states=Node | Impurity | Trial | Option | Branch | Gain | Choice | Branching | Grown | Question | Reached,
    model=TreeModel,
    needs=_needs,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(ID3,),
    by_hand=BY_HAND,
    size=lambda problem, steps: (len(grown_tree(problem, steps).rules), "rule"),
    gives_probabilities=True,
    opening_detail=lambda problem: int(problem.row_count <= 30),
    in_force=lambda problem: {} if problem.target.classes else {"criterion": "variance"},
    favoured_inputs=favoured_inputs,
)
