"""Practice problems as pages and in the API, and questions about a table."""

import pytest

from app.teaching.practice import EXERCISES, LEVELS, practice_problem
from tests.support import right_answer, text_of, wrong_answer


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("kind", EXERCISES)
def test_the_api_and_the_page_set_the_same_problem_and_mark_it(client, kind, level):
    name = EXERCISES[kind][0].name
    body = {"seed": 11, "level": level, "kind": kind}
    posed = client.post(f"/api/v1/algorithms/{name}/practice", json=body).raise_for_status().json()
    assert client.post(f"/api/v1/algorithms/{name}/trace", json=posed["run"]).status_code == 200
    questions = [item.question for item in practice_problem(kind, 11).at_level(level)]
    assert len(posed["questions"]) == len(questions) and all(each["solution"] for each in posed["questions"])
    for served, question in zip(posed["questions"], questions, strict=True):
        assert served["tolerances"] == [blank.tolerance for blank in question.blanks]
        assert (f"{served['digits']} significant digits" in served["precision"]) == bool(question.blanks)
    for answer, score in ((right_answer, len(questions)), (wrong_answer, 0)):
        typed = "".join(
            f"&answer.{number}.{place}={text.replace('+', '')}"
            for number, question in enumerate(questions, 1)
            for place, text in enumerate(answer(question), 1)
        )
        text = text_of(client.get(posed["url"] + typed))
        assert posed["statement"] in text and "for self-study" in text and f"{score} of {len(questions)} right" in text
        assert level == "worked" or all(question.precision in text for question in questions)


def test_a_link_without_a_seed_draws_one_and_an_algorithm_without_problems_says_so(client):
    assert "seed=" in str(client.get("/practice/k-means").url)
    assert "no practice problems for “pca”" in client.post("/api/v1/algorithms/pca/practice", json={}).json()["detail"]


def test_naming_a_columns_kind_and_a_task(client):
    education = "/data/bank/quiz?about=columns&marks=rrrr&answer.1="
    assert "Right: Ordinal" in text_of(client.get(education + "4")) and "Not yet" in text_of(
        client.get(education + "3")
    )
    tasks = [text_of(client.get(f"/data/people/quiz?about=tasks&marks={'r' * n}&answer.1={n}")) for n in range(3)]
    assert all(
        f"Right: {task}" in text
        for task, text in zip(("Regression", "Classification", "Clustering"), tasks, strict=True)
    )
