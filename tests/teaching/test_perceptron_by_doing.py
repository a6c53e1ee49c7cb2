import numpy as np

from tests.support import check_exercise, numbers_in, text_of


def test_the_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        *weights, _, _, _, rate = numbers_in(statement)
        for *inputs, target in tables[0]:
            score = np.dot(weights, [1, *inputs])
            weights = np.add(weights, rate * (target - (score >= 0)) * np.array([1, *inputs]))
            yield weights

    check_exercise("perceptron", solve)


def test_weights_set_by_hand_are_scored_and_set_beside_the_perceptrons(client):
    url = "/explore/perceptron?mode=by-hand"
    assert "Your weights get 1 row wrong" in text_of(client.get(url))
    assert "Every row is right" in text_of(client.get(f"{url}&my.weights=[-3,2,2]"))
    assert "You did as well" in text_of(client.get(f"{url}&my.weights=[-3,2,2]&step=2"))
    assert "two classes" in text_of(client.get(f"{url}&dataset=iris"))
