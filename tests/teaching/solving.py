"""An independent solver for each topic with blanks. It reads only the printed prompt and givens."""

import math
import re

import numpy as np

NUMBER = re.compile(r"(?<![\w.])(−?\d+(?:,\d{3})*(?:\.\d+)?)(?:/([\d,.]*\d))?(?: × 10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?", re.ASCII)
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def parse_numbers(text):
    return np.array(
        [
            float(f"{top}e{exponent or 0}".translate(PLAIN)) / float(bottom.translate(PLAIN) or 1)
            for top, bottom, exponent in NUMBER.findall(text)
        ]
    )


class Givens:
    """Indexing by position, or by the start of a label, returns the numbers of that fact."""

    def __init__(self, question):
        self.prompt = question.prompt
        self.facts = [fact for fact in question.given if fact.label != "New row" or "is at" in fact.text]
        self.text = " ".join(f"{fact.label}: {fact.text}" for fact in self.facts)
        self.rows = [parse_numbers(fact.text) for fact in self.facts]

    def __getitem__(self, key):
        if isinstance(key, str):
            key = next(index for index, fact in enumerate(self.facts) if fact.label.startswith(key))
        return self.rows[key]

    def __contains__(self, text):
        return text in self.text


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def compute_shares(givens):
    counts = np.array(
        [float(count.replace(",", "")) for count in re.findall(r"(?:^|, )([\d,]+) ", givens.facts[0].text)]
    )
    return counts / counts.sum()


def count_rows(fact):
    text = fact.text.rpartition(":")[0]
    return sum(int(count.replace(",", "")) for count in re.findall(r"(?:^|, )([\d,]+) ", text))


def solve_gain(givens):
    branches = [index for index, fact in enumerate(givens.facts) if fact.key.startswith("branch")]
    sizes = [count_rows(givens.facts[index]) for index in branches]
    after = np.average([givens[index][-1] for index in branches], weights=sizes) if branches else givens["After"][0]
    return (givens[0][-1] - after) / (givens["Split"][0] if "Split information" in givens else 1)


def solve_products(givens):
    pairs = (row for fact, row in zip(givens.facts, givens.rows, strict=True) if re.search("weight|loading", fact.text))
    rest, bias = (givens[label][-1] if f"{label}:" in givens else 0 for label in ("The rest", "Bias"))
    return sum(map(math.prod, pairs)) + rest + bias


def solve_linear(givens):
    if "bias first" in givens:
        return givens[0] @ [1, *givens[1]]
    return givens[0][0] + givens[1] @ givens[2]


def solve_distance(givens):
    return np.linalg.norm(givens[0] - givens[1], 1 if "blocks" in givens else 2)


def solve_variance(givens):
    if "Divide by" in givens:
        count = givens[0][0] if "add up" in givens else len(givens[0])
        squares = givens[1][0] if "add up" in givens else np.square(givens[0] - givens[1][0]).sum()
        return squares / (count - ("n − 1" in givens))
    if "Squared distances" in givens:
        return givens[1][0] / givens[0][0]
    if "Rows, n" in givens:
        return givens[0][0] / (givens[1][0] - 1)
    return givens[0] @ givens[-1] / (len(givens[0]) - 1)


def solve_mean(givens):
    if "Their values" in givens:
        return givens[1][0] / givens[0][0]
    return givens[0][0] / parse_numbers(givens.prompt)[-1] if "add up" in givens else givens[0].mean()


def solve_fraction(givens):
    added, categories = givens[2] if "Smoothing" in givens else (0, 0)
    return (givens[1][1] + added) / (givens[0][1] + added * categories)


def solve_density(givens):
    x, (mean, variance) = parse_numbers(givens.prompt.rpartition(" is ")[0].rpartition(" is ")[2])[0], givens[0]
    return math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)


def solve_probability(givens):
    if "Other scores" in givens:
        return 1 / (1 + np.exp(givens[1] - givens[0][0]).sum())
    if "Other classes" in givens:
        return 1 / (1 + givens[1][0] / math.exp(givens[0][0]))
    if "Score:" in givens:
        return sigmoid(givens[0][0])
    return givens[givens.prompt.rpartition(" is ")[2][:-1]][0] / sum(row[0] for row in givens.rows)


def solve_new_weight(givens):
    if "It is now" in givens:
        return givens[0][0] - givens[2][0] * givens[1][0]
    if "Its gradient" in givens:
        return givens[0][0] - givens[1][0] * givens[2][0]
    terms = givens[2] * (givens[3] if "Input" in givens else 1)
    gradient = terms.mean() * (2 if "is 2" in givens else 1)
    return gradient, givens[0][0] - givens[1][0] * gradient


def solve_update(givens):
    inputs = np.append(1, givens["Inputs"])
    return givens[0] + givens["Rate"][0] * (givens["Target"][0] - (givens[0] @ inputs >= 0)) * inputs


def solve_activation(givens):
    if "Its sum" not in givens:
        return max(solve_products(givens), 0 if "ReLU" in givens else -math.inf)
    value = givens[0][0]
    if "softmax" in givens:
        return math.exp(value) / (math.exp(value) + givens[1][0])
    return math.tanh(value) if "tanh" in givens else sigmoid(value)


def compute_slope(givens, output):
    slopes = {"× (1 − output)": output * (1 - output), "1 − output²": 1 - output**2, "above 0": output > 0}
    return next((slope for text, slope in slopes.items() if text in givens), 1)


def solve_loss(givens):
    if "target" in givens:
        return sum((output - target) ** 2 for output, target in givens.rows[:-1]) / (1 + ("½" in givens))
    if "Its class" in givens:
        is_own = f"gives {givens.facts[0].text} a" in givens
        return -math.log(givens[1][-1] if is_own else 1 - givens[1][-1])
    if givens.facts[0].label == "Right class":
        return -math.log(givens[0][-1])
    is_own = givens.facts[1].text.removeprefix("class ") in givens.facts[0].label
    return -math.log(givens[0][0] if is_own else 1 - givens[0][0])


def solve_neighbours(givens):
    k = int(re.search(r"k = (\d+)", givens.prompt)[1])
    if "away" in givens:
        return np.mean([row[0] for row in sorted(givens.rows, key=lambda row: row[1])[:k]])
    return givens[0].sum() / k


def solve_fold(givens):
    count = givens[0][0]
    if "Their errors" in givens:
        return math.sqrt((givens[1][0] if "squared" in givens else givens[1] @ givens[1]) / count)
    if "Mistakes" in givens:
        return 1 - givens[1][0] / count
    return len(re.findall(r"is (.+?); the model says \1", givens.text)) / count


def solve_new_value(givens):
    ahead = givens[2] if "Ahead" in givens else [0]
    action = re.search(r"SARSA goes: (\w+)", givens.text)
    future = ahead[["up", "right", "down", "left"].index(action[1])] if action else max(ahead)
    (old,), (step_size, discount) = givens[0], givens["Step size"]
    return old + step_size * (givens[1][0] + discount * future - old)


def solve_return(givens):
    rewards = givens[0] if "Rewards" in givens else [givens[0][0], givens[1][0]]
    return sum(reward * givens[-1][0] ** index for index, reward in enumerate(rewards))


def solve_measure(givens):
    """The first fact is the positive class's row of the confusion matrix."""
    (tp, fn), (fp, tn) = (
        [int(n.replace(",", "")) for n in re.findall(r"([\d,]+) called", f.text)] for f in givens.facts
    )
    fractions = {
        "accuracy": (tp + tn, tp + fn + fp + tn),
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "F1": (2 * tp, 2 * tp + fp + fn),
    }
    return next(top / bottom for name, (top, bottom) in fractions.items() if name in givens.prompt)


SOLVERS = {
    "distance": solve_distance,
    "new centroid": lambda g: [row.sum() / g[0][0] for row in g.rows[1:]],
    "entropy": lambda g: -compute_shares(g) @ np.log2(compute_shares(g)),
    "Gini": lambda g: 1 - compute_shares(g) @ compute_shares(g),
    "gain": solve_gain,
    "first cut": lambda g: g[0].mean(),
    "variance": solve_variance,
    "covariance": solve_variance,
    "update": solve_update,
    "score": lambda g: (
        1 - g[1][0] / g[0][0] if "Hidden" in g else solve_products(g) if "loading" in g else solve_linear(g)
    ),
    "new score": solve_linear,
    "prediction": solve_linear,
    "margin": lambda g: abs(solve_linear(g)),
    "residual": lambda g: g["Actual"][0] - solve_linear(g),
    "error": lambda g: solve_linear(g) - g["Actual"][0],
    "prior": lambda g: g[0][0] / (g[0][0] + g[0][-1]),
    "fraction": solve_fraction,
    "product": lambda g: g[0].prod(),
    "probability": solve_probability,
    "mean": solve_mean,
    "bell curve": solve_density,
    "terms": lambda g: (g[0][0] * g[1][0], g[0][0] ** 2),
    "sums": lambda g: (g[0].sum(), g[1].sum(), g[0] @ g[1], g[0] @ g[0]),
    "slope": lambda g: (g[0] * g[3] - g[1] * g[2]) / (g[0] * g[4] - g[1] ** 2),
    "intercept": lambda g: g[-1][0] - (g[0] @ g[1] if len(g.rows) == 3 else g[0][0]),
    "R²": lambda g: 1 - g[0] / g[1],
    "new weight": solve_new_weight,
    "loss": solve_loss,
    "width": lambda g: 2 / (np.linalg.norm(g[0][1:]) if "bias first" in g else math.sqrt(g[0][0])),
    "support vector’s part": lambda g: g[0] * g[1] * g[2],
    "left-out row": solve_neighbours,
    "new row": solve_neighbours,
    "weighted sum": solve_products,
    "activation": solve_activation,
    "gradient": lambda g: g[0] * g[1],
    "hidden blame": lambda g: solve_products(g) * compute_slope(g, g["Its output"][0]),
    "output blame": lambda g: (1 + ("2 × " in g)) * (g[0][0] - g[1][0]) * compute_slope(g, g[0][0]),
    **dict.fromkeys(["accuracy", "precision", "recall", "specificity", "f1"], solve_measure),
    "convolution": lambda g: g["Pixels"] @ g["Filter"],
    "fold’s score": solve_fold,
    "how many": lambda g: np.count_nonzero(g[0] > g[1][0]),
    "new value": solve_new_value,
    "total reward": lambda g: g[0][0] * g[1][0] + (g[2][0] if "Goal" in g else 0),
    "chance": lambda g: 1 / np.exp(g[0] - g[0].max()).sum(),
    "return": solve_return,
    "centring": lambda g: (g[0] - g[1]) / (g[2] if len(g.rows) == 3 else 1),
    "share of variance": lambda g: (
        g[0 if "Its variance" in g else int(parse_numbers(g.prompt)[0]) - 1][0] / sum(row[0] for row in g.rows)
    ),
    "shift": lambda g: g[0] - g[1],
    "factor": lambda g: g[0] / g[1],
    "aligned value": lambda g: g[1][0] + (g[2][0] * (g[0][0] - g[1][0]) if "Factor" in g else g[0][0] - g[2][0]),
}


def solve_from_givens(question):
    """Return the text that a student types in each blank: the result, rounded as the question asks."""
    digits = int(re.search(r"(\d) significant digits", question.precision)[1])
    return [f"{value:.{digits}g}" for value in np.ravel(SOLVERS[question.topic](Givens(question)))]
