import math

import numpy as np
import pytest

from app.algorithms.catalogue import algorithm_named
from app.teaching.marking import mark
from app.teaching.rounds import asked_at, round_of
from tests.support import check_exercise, numbers_in, recorded, run, text_of

NETWORK = algorithm_named("neural-network")
TOPICS = {"weighted sum", "activation", "loss", "output blame", "gradient", "hidden blame", "new weight"}


def solve(statement, tables, prompts):
    ((*inputs, target),), hidden, ((_, bias, *onward),) = tables
    is_relu = "ReLU" in statement
    bend = (lambda z: max(z, 0)) if is_relu else (lambda z: 1 / (1 + math.exp(-z)))
    sums = [own + np.dot(weights, inputs) for _, own, *weights in hidden]
    h1, h2 = map(bend, sums)
    y = bias + onward[0] * h1 + onward[1] * h2
    y = y if is_relu else bend(y)
    blame = (y - target) * (1 if is_relu else y * (1 - y))
    earlier = blame * onward[0] * (h1 > 0 if is_relu else h1 * (1 - h1))
    rate = numbers_in(statement)[-1] if "rate" in statement else 0
    answers = {
        "sum of h₁?": sums[0],
        "output of h₂?": h2,
        "output of y?": y,
        "loss?": (y - target) ** 2 / 2,
        "(δ) of y?": blame,
        "h₁ → y?": blame * h1,
        "(δ) of h₁?": earlier,
        "x₁ → h₁?": earlier * inputs[0],
        "h₁ → y become?": onward[0] - rate * blame * h1,
    }
    return [next(value for ending, value in answers.items() if prompt.endswith(ending)) for prompt in prompts]


@pytest.mark.parametrize("kind", ["forward-pass", "backward-pass"])
def test_the_key_agrees_with_an_independent_calculation(kind):
    check_exercise(kind, solve)


@pytest.mark.parametrize("settings", [{}, {"batch_size": 200}, {"activation": "relu", "optimizer": "momentum"}])
def test_a_round_reaches_every_topic_however_deep_the_trace(settings):
    questions = round_of(run("neural-network", "circles", max_epochs=3, **settings), 1)
    assert {asked.question.topic for asked in questions} == {*TOPICS, "class"}


@pytest.mark.parametrize(
    ("path", "right", "wrong", "remark"),
    [
        ((3, 1, 1), "0.3775", "0.0275", "bias"),
        ((3, 1, 1), "3775/10000", "0.593", "before the activation"),
        ((3, 1, 2), "0.597", "0.403", "exp(−sum)"),
        ((3, 1, 2), "0.5969", "0.3925", "still the sum"),
        ((3, 2), "0.298", "0.597", "½"),
        ((3, 2), "0.2984", "0.479", "unsquared"),
        ((3, 3, 1), "0.1385", "0.741", "slope"),
        ((3, 3, 1), "0.138", "-0.1385", "wrong sign"),
        ((3, 3, 2), "0.082", "0.0554", "multiplies by the weight"),
        ((3, 3, 2), "0.082", "0.1385", "blame alone"),
        ((3, 3, 7), "0.0088", "0.0364", "slope"),
        ((3, 4, 5), "0.359", "0.441", "uphill"),
        ((3, 4, 5), "0.3589", "0.318", "rate"),
    ],
)
def test_slips_in_the_published_example_are_named(path, right, wrong, remark):
    question = asked_at(recorded(NETWORK, NETWORK.examples[1]).training(), path).question
    assert mark(question, [right]).is_right
    assert remark in mark(question, [wrong]).remark


def test_slips_in_cross_entropy_are_named():
    question = asked_at(recorded(NETWORK, NETWORK.examples[0]).training(), (3, 2, 4)).question
    (wrongly,) = numbers_in(question.given[0].text)
    assert mark(question, [f"{-math.log(1 - wrongly)}"]).is_right
    assert "base 10" in mark(question, [f"{-math.log10(1 - wrongly)}"]).remark
    assert "being wrong" in mark(question, [f"{-math.log(wrongly)}"]).remark


def test_a_move_that_rounding_would_hide_is_asked_as_a_direction():
    question = asked_at(recorded(NETWORK, NETWORK.examples[1]).training(), (3, 4, 1)).question
    assert [option.text for option in question.options if option.is_right] == ["Down"]


def test_the_published_table_alone_opens_its_example(client):
    url = "/explore/neural-network?dataset=backpropagation"
    assert "0.2984" in text_of(client.get(f"{url}&step=3.2"))
    assert "0.2984" not in text_of(client.get(f"{url}&step=3.2&features=i1&target=o1"))


def test_effort_grows_with_the_epochs_and_the_neurons():
    def effort(**settings):
        return NETWORK.effort(run("neural-network", "circles", **settings).problem).training

    assert effort(max_epochs=4) == 2 * effort(max_epochs=2) < effort(max_epochs=4, hidden=[40, 40])
