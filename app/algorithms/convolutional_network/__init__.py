"""The convolutional network in the catalogue."""

from app.algorithms.convolutional_network.draw import draw
from app.algorithms.convolutional_network.effort import effort
from app.algorithms.convolutional_network.explain import explain
from app.algorithms.convolutional_network.learn import check, learn, misfit
from app.algorithms.convolutional_network.model import ConvolutionModel, Reading, Trained
from app.algorithms.convolutional_network.overview import sheets, timeline
from app.algorithms.convolutional_network.questions import ask
from app.algorithms.convolutional_network.settings import ConvolutionSettings
from app.algorithms.convolutional_network.steps import Convolve, JudgePicture, Pool, Rectify, Score, Share, WorkOut
from app.algorithms.convolutional_network.training import network_of
from app.algorithms.entry import Algorithm, Example
from app.algorithms.shared.pictures import DRAWN_THREE
from app.modelling.descent import Batch, Begin, Epoch, MoveWeight
from app.modelling.prepare import Needs

_DIGITS = {"test_share": 0.25, "seed": 7}  # with seed 0 it often takes a drawn 7 with no crossbar for a 2
_Stages = Convolve | Rectify | Pool | Score | Share | WorkOut

CONVOLUTIONAL_NETWORK = Algorithm(
    name="convolutional-network",
    title="Convolutional network",
    summary="Read handwriting. See a filter slide over the pixels, watch it learn, then draw a digit yourself.",
    recipe=(
        "Start with random filters",
        "Slide each over the picture; keep what is positive",
        "Pool each 2 × 2 block to its largest number",
        "Score each class, and take the softmax",
        "Move every weight downhill, batch by batch",
    ),
    conventions=(
        "A filter is 3 × 3, is not flipped, moves one pixel at a time, and stays inside the picture.",
        "Each sum of products is divided by the darkest training pixel, as if pixels ran from 0 to 1.",
        "Where a map’s side is odd, its last pooling blocks are one line thick.",
        "If a block’s largest numbers tie, the first takes the blame. A sum of exactly 0 takes none.",
        "The loss is the mean cross-entropy, with natural logarithms.",
    ),
    examples=(
        Example("Digits: learning to read", "digits", _DIGITS, row=DRAWN_THREE),
        Example("Draw a digit", "digits", _DIGITS, view={"mode": "predict"}),
    ),
    thumbnail=(18, 1),
    settings=ConvolutionSettings,
    states=Begin | _Stages | JudgePicture | Epoch | Batch | MoveWeight | Trained | Reading,
    model=ConvolutionModel,
    needs=lambda settings: Needs(settings.task, numbers=True, classes_only=True),
    misfit=misfit,
    check=check,
    learn=learn,
    explain=explain,
    draw=draw,
    timeline=timeline,
    sheets=sheets,
    ask=ask,
    effort=effort,
    plots_inputs=lambda problem: False,
    gives_probabilities=True,
    size=lambda problem, steps: (network_of(problem).weight_count, "weight"),
)
