"""The JSON API for practice problems."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Path
from pydantic import BaseModel, Field

from app.modelling.settings import CHECKED, Seed
from app.scene.notation import TEXT
from app.teaching.marking import answer_text
from app.teaching.practice import Item, Level, exercise_for, practice_problem, practice_url
from app.web.api_shapes import run_body
from app.web.problems import PROBLEMS

router = APIRouter(prefix="/api/v1/algorithms", responses=PROBLEMS)


class PracticeRequest(BaseModel):
    model_config = CHECKED

    seed: Seed = Field(0, description="The same seed gives the same problem.")
    level: Level = "unaided"
    kind: str | None = Field(None, description="Where an algorithm has several kinds of problem. By default its first.")


class QuestionAnswer(BaseModel):
    prompt: str
    options: list[str] | None
    answer: float | list[float] | str = Field(description="A number, one for each blank, or the right option.")
    digits: int | None = Field(description="The significant digits that each number must have; null for a choice.")
    precision: str = Field(description="That requirement as a sentence, to print with the prompt; empty for a choice.")
    tolerance: float = Field(description="How far a number may be off. With several blanks, the least of `tolerances`.")
    tolerances: list[float] = Field(description="How far each blank's number may be off.")
    solution: str


class PracticeAnswer(BaseModel):
    url: str
    run: dict[str, Any]
    statement: str
    tables: list[dict[str, Any]]
    questions: list[QuestionAnswer]


def _question(item: Item) -> QuestionAnswer:
    question, story = item.question, item.story
    values = [blank.value for blank in question.blanks]
    tolerances = [blank.tolerance for blank in question.blanks]
    names = f" Give {', '.join(blank.label for blank in question.blanks)}." * (len(values) > 1)
    if item.scaffold:
        names = "".join(f"\n{line.label}: {line.left_side(TEXT)} = ?" for line in item.scaffold)
    lines = [
        *(f"{fact.label}: {fact.text}" for fact in story.facts),
        *(f"{line.label}: {line.text}" for line in story.working),
    ]
    return QuestionAnswer(
        prompt=question.prompt + names,
        options=[option.text for option in question.options] or None,
        answer=values if values[1:] else values[0] if values else answer_text(question),
        digits=question.blanks[0].digits if values else None,
        precision=question.precision,
        tolerance=min(tolerances, default=0),
        tolerances=tolerances,
        solution="\n".join([story.text, *lines, f"Answer: {answer_text(question)}"]),
    )


@router.post("/{name}/practice", tags=["Teaching"], summary="A practice problem, with its answers")
def practice(
    name: Annotated[str, Path(examples=["k-means"])],
    body: Annotated[PracticeRequest, Body(openapi_examples={"A seed": {"value": {"seed": 7}}})],
) -> PracticeAnswer:
    """`run` holds the problem's table, and is a body for the algorithm's other calls."""
    _, exercise = exercise_for(name, body.kind)
    problem = practice_problem(exercise.name, body.seed)
    return PracticeAnswer(
        url=practice_url(exercise.name, body.seed, body.level),
        run=run_body(problem.run, exclude_defaults=True),
        statement=problem.statement,
        tables=[{"title": sheet.title, "columns": sheet.header, "rows": sheet.rows} for sheet in problem.sheets],
        questions=list(map(_question, problem.at_level(body.level))),
    )
