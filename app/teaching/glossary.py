"""Terms that explain themselves where they appear."""

import re

from markupsafe import Markup, escape

GLOSSARY = {
    "accuracy": "The share of rows that a model gets right.",
    "activation": "What a neuron does to its weighted sum before passing it on. It lets a network bend.",
    "backpropagation": "Working backwards through a network to find how much each weight is to blame for the loss.",
    "batch": "The rows that one update looks at.",
    "bias": "A number added to a weighted sum whatever the inputs are. It shifts the line without turning it.",
    "centroid": "The middle of a cluster: the mean of its rows.",
    "classification": "Predicting which of a few classes a row belongs to.",
    "cluster": "A group of rows that are like one another, found without labels.",
    "confusion matrix": "A table that counts rows by their real class and by the model’s answer.",
    "correlation": "How closely two columns rise and fall together, from −1 through 0 (not at all) to 1.",
    "covariance": "How two columns vary together: positive if they rise together, negative if one falls.",
    "cross-entropy": "A loss for probabilities. It is small when the right class gets a high one.",
    "discount": "How much a reward one move away is worth now, as a share of its size.",
    "entropy": "How mixed a group of rows is: 0 if they all agree, and 1 for an even split of two classes.",
    "episode": "One try at the task, from the start until the robot finishes or gives up.",
    "epoch": "One pass over all the training rows.",
    "feature": "A column that the model may look at. Also called a predictor, or an input.",
    "filter": "A small grid of weights that slides over a picture, looking for one pattern.",
    "fold": "One of the parts that the rows are dealt into, each held out in turn.",
    "gain": "How much a question lowers the entropy, or another measure of how mixed the rows are.",
    "Gini": "The chance that two rows drawn at random from a group have different classes.",
    "gradient": "For each weight, how fast the loss rises as that weight grows. It points uphill.",
    "hidden layer": "Neurons between the inputs and the output, which learn features of their own.",
    "intercept": "A model’s answer when every input is 0.",
    "kernel": "A measure of how alike two rows are, which lets a straight method draw curves.",
    "leaf": "An end of a tree, where it gives its answer.",
    "loss": "One number for how badly a model fits. Training tries to bring it down.",
    "margin": "The distance from a separating line to the nearest row.",
    "neuron": "A unit that weighs its inputs, adds them up, and turns the sum into an output.",
    "one-hot": "A column for each category, holding 1 in that category’s rows and 0 in the others.",
    "outlier": "A row that lies far from the others like it. It may be an error.",
    "overfit": "To learn the training rows’ accidents too, and so do worse on new rows.",
    "policy": "What to do in each situation.",
    "precision": "Of the rows that a model calls positive, the share that are.",
    "prior": "How likely a class is before looking at any feature: its share of the rows.",
    "recall": "Of the rows that are positive, the share that a model finds.",
    "regression": "Predicting a number.",
    "ReLU": "An activation that keeps a positive number, and turns a negative one into 0.",
    "residual": "The real value minus the model’s answer.",
    "sigmoid": "An S-shaped curve that squeezes any number to between 0 and 1.",
    "smoothing": "Adding a little to every count, so that nothing unseen is called impossible.",
    "softmax": "Turns one score for each class into probabilities that add up to 1.",
    "standardise": "To shift and stretch a column so that its mean is 0 and its usual distance from that is 1.",
    "support vector": "A row on or inside the margin. Only these decide where the line lies.",
    "target": "The column that a model learns to predict. Also called the response, or the label.",
    "threshold": "The value at which an answer changes from one side to the other.",
    "underfit": "To be too simple for the pattern, and so do badly even on the training rows.",
    "variance": "How spread out numbers are: the mean of their squared distances from their mean.",
    "weight": "How much one input counts. Learning is finding good weights.",
}
_MEANINGS = {term.lower(): meaning for term, meaning in GLOSSARY.items()}
_TERMS = re.compile(
    rf"(?<![\w-])({'|'.join(sorted(_MEANINGS, key=len, reverse=True))})(?:s|es|d|ting)?(?![\w-])",
    re.IGNORECASE | re.ASCII,
)


def glossed(text: str, seen: set[str] | None = None) -> Markup:
    """The text as HTML, with each term marked where it first appears. `seen` carries that over several texts."""
    seen, parts, end = set() if seen is None else seen, [], 0
    for found in _TERMS.finditer(text):
        if (term := found[1].lower()) not in seen:
            seen.add(term)
            word = Markup('<dfn tabindex="0" aria-description="{}">{}</dfn>').format(_MEANINGS[term], found[0])
            parts += [escape(text[end : found.start()]), word]
            end = found.end()
    return Markup().join([*parts, text[end:]])
