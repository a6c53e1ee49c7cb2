"""The pages for learning by doing: the list of them, and one practice problem."""

import secrets
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.algorithms.catalogue import ALGORITHMS
from app.runs.run import Parameters, example_run, player_url, url_of
from app.site import rooted
from app.teaching.glossary import GLOSSARY
from app.teaching.marking import answer_text, mark
from app.teaching.practice import EXERCISES, LEVELS, Level, exercise_for, practice_problem, practice_url
from app.teaching.table_questions import column_questions, task_questions
from app.web.link import Link
from app.web.rendering import TheLibrary, page
from app.web.step_view import stage_page
from app.web.turn_view import turn_view
from app.words import shortened

router = APIRouter(include_in_schema=False)
SHORT_SEEDS = 100_000  # short enough to read out to a class


@router.get("/practice")
def practice_list() -> HTMLResponse:
    by_hand = [
        (
            example.title,
            player_url(
                algorithm.name,
                [*example_run(algorithm, example).parameters(), ("mode", "by-hand"), *example.view.items()],
            ),
        )
        for algorithm in ALGORITHMS
        for example in (algorithm.by_hand.examples if algorithm.by_hand else ())
    ]
    problems = [(exercise.title, practice_url(name)) for name, (_, exercise) in EXERCISES.items()]
    return page("practice/list.html", by_hand=by_hand, problems=problems)


@router.get("/glossary")
def glossary() -> HTMLResponse:
    return page("glossary.html", terms=GLOSSARY)


@router.get("/data/{dataset}/quiz")
def table_quiz(
    library: TheLibrary, request: Request, dataset: str, about: Literal["columns", "tasks"] = "columns"
) -> HTMLResponse:
    table, link = library.table(dataset), Link(f"/data/{dataset}/quiz", [("about", about), *_others(request, "about")])
    questions = column_questions(table) if about == "columns" else task_questions(library, table)
    step = turn_view(link, questions)
    ways = [
        ("Kinds of column", url_of(link.path, [("about", "columns")])),
        ("Kinds of task", url_of(link.path, [("about", "tasks")])),
        ("Data", rooted(f"/data/{dataset}")),
    ]
    return stage_page(request, step, f"Your turn on {shortened(table.name, 20)}", ways)


def _others(request: Request, name: str) -> Parameters:
    return [pair for pair in request.query_params.multi_items() if pair[0] != name]


@router.get("/practice/{name}")
def practice(
    request: Request,
    name: str,
    kind: str | None = None,
    seed: Annotated[int | None, Query(ge=0, lt=2**32)] = None,
    level: Level = "unaided",
) -> Response:
    algorithm, exercise = exercise_for(name, kind)
    if seed is None:
        return RedirectResponse(practice_url(exercise.name, secrets.randbelow(SHORT_SEEDS), level), 303)
    problem, rows = practice_problem(exercise.name, seed), []
    for number, item in enumerate(problem.at_level(level), 1):
        names = [f"answer.{number}.{place}" for place in range(1, (len(item.question.blanks) or 1) + 1)]
        typed = [request.query_params.get(each, "") for each in names]
        verdict = mark(item.question, typed) if any(typed) else None
        rows.append(
            {"item": item, "names": names, "typed": typed, "verdict": verdict, "answer": answer_text(item.question)}
        )
    return page(
        "practice/problem.html",
        problem=problem,
        rows=rows,
        asked={"kind": exercise.name, "seed": seed, "level": level},
        levels={title: (practice_url(exercise.name, seed, each), each == level) for each, title in LEVELS.items()},
        kinds=[
            (each.title, practice_url(each.name, None, level)) for each in algorithm.exercises if each is not exercise
        ],
        another=practice_url(exercise.name, None, level),
        worksheet=url_of("/worksheet", [("problem", exercise.name), ("seed", str(seed))]),
        algorithm=algorithm,
    )
