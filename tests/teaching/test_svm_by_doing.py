import math
import re

import numpy as np
import pytest

from tests.support import check_exercise, numbers_in, run, text_of
from tests.teaching.answering import asked, remark_on

URL = "/explore/svm?mode=by-hand"


def test_the_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        weights, new = map(numbers_in, re.findall(r"\([−\d].*?\)", statement))
        scores = {name: np.dot(weights, [1, *place]) for name, *place, _ in tables[0]}
        width = 2 / math.hypot(*weights[1:])
        # No street is wider than the gap between the nearest two rows of different classes.
        assert width == pytest.approx(
            min(math.dist(a[1:3], b[1:3]) for a in tables[0] for b in tables[0] if a[3] != b[3])
        )
        yield "Yes" if math.isclose(abs(scores[prompts[0].split()[1]]), 1) else "No"
        yield scores[prompts[1].split()[-1].rstrip("?")]
        yield width
        yield "Yes" if np.dot(weights, [1, *new]) > 0 else "No"

    check_exercise("svm-margin", solve)


def test_the_usual_slips_are_named():
    recording = run("svm", "and")
    width = asked(recording, "How wide")
    assert "half the street" in remark_on(width, 0.354)
    assert "squared length" in remark_on(width, 0.25)
    assert "counts the bias" in remark_on(width, 0.485)
    assert "leaves out the bias" in remark_on(asked(recording, "score of (1, 1)"), 4)
    assert "whole street" in remark_on(asked(recording, "its margin"), 0.23)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", "Your street is 1 wide"),
        ("&step=2", "35.4% as wide"),
        ("&my.weights=[-10,1,1]", "Your street is 2.828 wide"),
        ("&my.weights=[20,-2,-2]&step=2", "about as wide"),
        ("&my.weights=[-6,1,0]", "gets 1 row wrong"),
        ("&my.weights=[-5,1,0]&step=2", "The SVM gets more rows right"),
        ("&my.weights=[1,0,0]", "no line"),
        ("&my.weights=[1e50,1e-40,0]", "5 rows wrong"),
        ("&dataset=iris", "two classes"),
        ("&kernel=rbf", "linear kernel"),
        ("&dataset=xor&step=2", "no straight street"),
    ],
)
def test_a_line_drawn_by_hand_is_scored_or_refused(client, more, words):
    assert words in text_of(client.get(URL + more))
