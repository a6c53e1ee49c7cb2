import math
from statistics import mode

from tests.support import check_exercise, numbers_in, run
from tests.teaching.answering import asked, remark_on, verdict_on

NAME = "k-nearest-neighbours"


def test_the_key_agrees_with_an_independent_calculation():
    def solve(statement, tables, prompts):
        *new, k = numbers_in(statement)
        away = {name: math.dist(new, place) for name, *place, _ in tables[0]}
        ranked = sorted(tables[0], key=lambda row: away[row[0]])
        yield from (away[prompt.split()[3]] for prompt in prompts[:-2])
        yield ranked[0][0]
        yield mode(row[-1] for row in ranked[: int(k)])

    check_exercise("nearest-neighbours", solve)


def test_every_tied_row_is_right():
    question = asked(run(NAME, "foods"), "Shrimp is left out")
    assert [verdict_on(question, name).is_right for name in ("Cheese", "Fish", "Bacon")] == [True, True, False]


def test_the_usual_slips_are_named():
    assert "squared distance" in remark_on(asked(run(NAME, "foods"), "How far is Cheese"), 25)
    mean = asked(run(NAME, "houses"), "Row 8 is left out. With k = 2")
    assert "total" in remark_on(mean, 185000)
    assert "only the nearest" in remark_on(mean, 95000)
    assert "more than k" in remark_on(mean, 76000)
    assert "no vote" in remark_on(asked(run(NAME, "xor"), "Row 1 is left out. With k = 3"), "class 0")
