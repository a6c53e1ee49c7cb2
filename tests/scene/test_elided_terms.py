"""A shortened sum or product expands to every one of its terms."""

import re

import numpy as np
import pytest

from app.scene.arithmetic import long_mean, long_total
from app.scene.story import TERMS_PER_PAGE, Line
from tests.algorithms.test_contract import check_line, some_paths
from tests.support import EACH_ALGORITHM, answer, recorded, run, table


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 1, 1, 1, 1, 1, 1], "1 + 1 + ⋯ + 1"),
        ([1, 1, 1, 5, 1, 1, 1], "1 + ⋯ + 5 + ⋯ + 1"),
        ([1, 1, 5, 1, 1, 1, 1], "1 + 1 + 5 + ⋯ + 1"),
        ([1, 2, 5, 1, 1, 1, 1], "1 + 2 + ⋯ + 1"),
    ],
)
def test_shortened_sum_does_not_suggest_that_unequal_terms_are_equal(values, expected):
    line = Line("", long_total(np.array(values), values.__getitem__), sum(values))
    assert line.text == f"{expected} = {sum(values)}"
    assert line.expand().text == f"{' + '.join(map(str, values))} = {sum(values)}"


def test_expanded_terms_keep_their_signs_and_brackets():
    values = np.array([1.0, 2, -3, 4, 5])
    assert Line("", long_total(values, values.item, sign="−"), -9).expand().text == "−1 − 2 − (−3) − 4 − 5 = −9"
    assert Line("", long_mean(values), 1.8).expand().text == "(1 + 2 + (−3) + 4 + 5)/5 = 1.8"


def test_pages_list_each_omitted_term_once():
    values = np.arange(1.0, 2 * TERMS_PER_PAGE + 50)
    line = Line("", long_total(values, values.item), values.sum())
    pages = [re.findall(r"\d+", line.expand(page).text.partition("=")[0])[2:-1] for page in (1, 2, 3)]
    assert line.page_count == 3 and [int(each) for page in pages for each in page] == values[2:-1].tolist()


def test_terms_are_built_only_for_the_requested_page():
    values, built = np.arange(200_000.0), []
    line = Line("", long_total(values, lambda index: built.append(index) or values[index]), values.sum())
    assert line.mathml and line.omitted_count == 199_997 and len(built) == 3
    assert "199,998 + 199,999" in line.expand(line.page_count).text and len(built) <= 3 + TERMS_PER_PAGE


def test_shortened_product_expands():
    rows = table(
        [*"abcdef", "y"], [[*("uv"[row >> column & 1] for column in range(6)), "pq"[row % 3 > 0]] for row in range(64)]
    )
    line = answer(run("naive-bayes", rows), **dict.fromkeys("abcdef", "u"))[1].working[0]
    assert line.omitted_count == 4 and line.expand().text.partition(" = ")[0].count("×") == 6
    check_line(line.expand())


@pytest.mark.parametrize("algorithm", EACH_ALGORITHM)
def test_every_shortened_line_expands_to_its_result(algorithm):
    playback = recorded(algorithm, algorithm.examples[-1]).training()
    for path in some_paths(playback.trace, most=4):
        for line in playback.explain(playback.moment(path)).working:
            assert bool(line.omitted_count) == ("⋯" in line.text), line.text
            if line.page_count == 1:
                assert "⋯" not in line.expand().text
                check_line(line.expand())
