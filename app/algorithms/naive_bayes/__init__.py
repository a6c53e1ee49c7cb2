"""Naive Bayes in the catalogue."""

from app.algorithms.entry import Algorithm, Example
from app.algorithms.naive_bayes.draw import draw
from app.algorithms.naive_bayes.explain import explain
from app.algorithms.naive_bayes.learn import check, learn
from app.algorithms.naive_bayes.model import NaiveBayesModel, Trained, classifier
from app.algorithms.naive_bayes.overview import sheets, timeline
from app.algorithms.naive_bayes.practice import ONE_PREDICTION
from app.algorithms.naive_bayes.prediction import Factor, Likelihood, Normalise, Scores, Skip, Smooth, Verdict
from app.algorithms.naive_bayes.questions import ask
from app.algorithms.naive_bayes.settings import NaiveBayesSettings
from app.algorithms.naive_bayes.steps import Addend, Bells, Conditional, Counts, Mean, Prior, Priors, Tally, Variance
from app.modelling.prepare import Needs

_TRAINING = Priors | Prior | Counts | Conditional | Tally | Bells | Mean | Variance | Addend | Trained
_PREDICTING = Smooth | Skip | Factor | Likelihood | Scores | Normalise | Verdict

NAIVE_BAYES = Algorithm(
    name="naive-bayes",
    title="Naive Bayes",
    summary="Count how common each clue is in each class. Then multiply the fractions to see which class is likeliest.",
    recipe=(
        "Find each class’s share of the rows: its prior",
        "For categories, count their shares in each class",
        "For numbers, fit a bell curve to each class",
        "To predict, multiply these and compare",
    ),
    conventions=(
        "Smoothing changes the counts of categories, never the priors.",
        "A feature that is left blank, or whose category was never seen, is skipped.",
        "A variance of 0 is replaced by a billionth of the feature’s variance over all rows.",
        "If every class scores 0, the priors decide. A tie goes to the first class.",
        "Where a product would pass 10⁻³⁰⁰ or 10³⁰⁰, the working adds natural logarithms instead.",
    ),
    examples=(
        Example("Is it an apple?", "apples", row={"Colour": "Red", "Shape": "Round", "Diameter": "10 cm or more"}),
        Example(
            "Play Tennis, with a zero count",
            "play-tennis",
            row={"Outlook": "Sunny", "Temperature": "Cool", "Humidity": "High", "Wind": "Strong"},
        ),
        Example("Foods: bell curves and a tomato", "foods", row={"Sweetness": 5, "Crunchiness": 4}),
        Example("Penguins: categories and numbers", "penguins"),
    ),
    thumbnail=(3, 1),
    settings=NaiveBayesSettings,
    states=_TRAINING | _PREDICTING,
    model=NaiveBayesModel,
    needs=lambda settings: Needs(settings.task, numbers=False, classes_only=True),
    check=check,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    exercises=(ONE_PREDICTION,),
    size=lambda problem, steps: (classifier(problem, steps).size, "number"),
    gives_probabilities=True,
    opening_detail=lambda problem: int(problem.row_count <= 30),
)
