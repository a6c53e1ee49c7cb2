"""Papers of pasted runs, over many exam seeds: no disclosure, no truncation, no repetition, and enough parts."""

import re
from functools import cache
from itertools import combinations, permutations
from typing import Any

import pytest

from app.runs.recording import Recording
from app.scene.arithmetic import term
from app.scene.question import Blank, Option, Question
from app.scene.story import Fact
from app.teaching.disclosure import list_independent_subsets
from app.teaching.marking import answer_text
from app.teaching.papers import run_task, seed_for
from tests.support import EXAMPLES, recorded, run, table, text_of
from tests.teaching.solving import parse_numbers
from tests.teaching.test_disclosure import fits_on_paper, get_printed_text

EXAM_SEED = "ab" * 16
PAPER_EXAMPLES = {case.id: case.values for case in EXAMPLES if fits_on_paper(case.values[1])}
STATE_CHOICE = re.compile(r"which way does .* move\?|does any row change cluster\?")


def list_exam_papers(recording: Recording, count: int = 20) -> list[list[Question]]:
    tasks = (run_task(recording, seed_for(0, EXAM_SEED, variant, 0), None, "", False) for variant in range(count))
    return [[item.question for item in task.items] for task in tasks]


@cache
def list_example_papers(example_id: str) -> list[list[Question]]:
    return list_exam_papers(recorded(*PAPER_EXAMPLES[example_id]), 8)


def create_numeric_question(blank: Blank, given: str) -> Question:
    return Question("topic", "Prompt", "Hint", (Fact("Given", given),), (blank,))


@pytest.mark.parametrize("example_id", PAPER_EXAMPLES)
def test_every_example_has_three_distinct_parts_and_no_part_after_a_state_choice(example_id: str) -> None:
    # This example is not trained. Of its three questions, the second prints the first's answer.
    min_count = 2 if example_id == "logistic-regression-2" else 3
    for questions in list_example_papers(example_id):
        assert len(questions) >= min_count
        assert not any(STATE_CHOICE.search(question.prompt) for question in questions[:-1])
        numeric = [question for question in questions if question.blanks]
        calculations = [(answer_text(question), *(fact.text for fact in question.given)) for question in numeric]
        assert len(set(calculations)) == len(calculations)


@pytest.mark.parametrize(
    ("algorithm", "dataset", "settings"),
    [
        ("k-means", "people", {"k": 2}),
        ("linear-regression", "houses", {"method": "gradient-descent"}),
        ("neural-network", "xor", {}),
    ],
)
def test_no_part_follows_a_choice_about_the_next_state(algorithm: str, dataset: str, settings: dict[str, Any]) -> None:
    for questions in list_exam_papers(run(algorithm, dataset, **settings)):
        assert not any(STATE_CHOICE.search(question.prompt) for question in questions[:-1])


def test_a_choice_about_the_next_state_is_still_asked_as_the_last_part() -> None:
    assert any(
        STATE_CHOICE.search(questions[-1].prompt) for questions in list_exam_papers(run("k-means", "people", k=2))
    )


@pytest.mark.parametrize("example_id", ["q-learning-1", "q-learning-2", "policy-gradient-1", "policy-gradient-2"])
def test_a_choice_in_a_cell_is_not_followed_by_the_values_of_that_cell(example_id: str) -> None:
    checked_count = 0
    for questions in list_example_papers(example_id):
        for choice, later in combinations(questions, 2):
            if choice.topic in ("best action", "preference") and later.topic in ("best action", "chance", "new value"):
                checked_count += 1
                assert re.findall(r"\(\d+,\s\d+\)", get_printed_text(choice))[0] not in get_printed_text(later)
    assert checked_count


def test_no_part_prints_the_weighted_entropy_of_a_gain_that_is_asked() -> None:
    checked_count = 0
    for questions in list_exam_papers(run("decision-tree", "play-tennis")):
        for gain, other in permutations(questions, 2):
            if gain.topic == "gain" and other.topic == "best question":
                checked_count += 1
                weighted_entropy = parse_numbers(gain.given[0].text)[-1] - gain.blanks[0].value
                assert min(abs(parse_numbers(get_printed_text(other)) - weighted_entropy)) > 2e-4
    assert checked_count


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("3.75", [[0], [1]]),  # the intermediate result 1.5 × 2.5
        ("1,003.75", [[0], [1]]),  # the answer
        ("1,001.2", [[0], [1]]),  # within the tolerance of the answer
        ("2.5", [[0, 1]]),  # an operand
        ("1,100", [[0, 1]]),
    ],
)
def test_a_printed_result_conflicts_and_an_operand_does_not(printed: str, expected: list[list[int]]) -> None:
    first = create_numeric_question(Blank("Sum", 1003.75, term(1000) + term(1.5) * 2.5), "1,000; 1.5; 2.5")
    second = create_numeric_question(Blank("Other", 0.123), printed)
    assert list_independent_subsets([first, second]) == list_independent_subsets([second, first]) == expected


@pytest.mark.parametrize(("printed", "expected"), [("is at (1, 6)", [[0, 1]]), ("1; 6", [[0], [1]])])
def test_a_coordinate_does_not_disclose_a_small_integer(printed: str, expected: list[list[int]]) -> None:
    questions = [create_numeric_question(Blank("A", 1), "5 of 5"), create_numeric_question(Blank("B", 7), printed)]
    assert list_independent_subsets(questions) == expected


def test_every_maximal_subset_is_listed_once_with_the_largest_first() -> None:
    questions = [
        Question(
            f"topic {index}", "", "", options=(Option("Yes", True),), subject=f"s{index}", discloses=(f"s{index - 1}",)
        )
        for index in range(5)
    ]
    assert list_independent_subsets(questions) == [[0, 2, 4], [0, 3], [1, 3], [1, 4]]


def test_a_pseudo_label_that_is_asked_is_not_printed_as_a_neighbour() -> None:
    checked_count = 0
    for questions in list_exam_papers(recorded(*PAPER_EXAMPLES["pseudo-labelling-1"])):
        for choice, later in combinations(questions, 2):
            if match := re.search(r"what becomes of (.*)\?", choice.prompt):
                checked_count += 1
                assert match[1] not in [fact.label for fact in later.given]
    assert checked_count


def test_every_cross_validation_paper_asks_about_the_folds() -> None:
    for questions in list_exam_papers(run("cross-validation", "foods", learner="k-nearest-neighbours", folds=3)):
        assert len(questions) >= 3 and any("fold" in question.prompt for question in questions)


def test_some_variants_ask_for_the_slope_and_others_print_it() -> None:
    papers = list_exam_papers(run("linear-regression", "houses"))
    topics = [{question.topic for question in questions} & {"slope", "residual"} for questions in papers]
    assert {"slope"} in topics and {"residual"} in topics and {"slope", "residual"} not in topics


def test_a_pca_worksheet_centres_no_value_twice() -> None:
    recording = run("pca", "exam-marks", components=1)
    for round_number in range(1, 21):
        questions = [item.question for item in run_task(recording, round_number, None, "", False).items]
        givens = [question.given for question in questions]
        assert len(set(givens)) == len(givens)


def test_the_statement_has_every_setting_and_the_table_has_every_target(client: Any) -> None:
    problems = [{"run": "/explore/neural-network?dataset=backpropagation"}]
    response = client.post("/api/v1/worksheets", json={"problems": problems, "exam_seed": EXAM_SEED})
    assert response.status_code == 200 and not re.search(r"and \d+ more", text_of(response))
    recording = recorded(*PAPER_EXAMPLES["neural-network-2"])
    task, settings = run_task(recording, 1, None, "", False), recording.problem.settings
    titles = [type(settings).model_fields[name].title for name in settings.model_dump(exclude_defaults=True)]
    assert len(titles) > 8 and all(str(title) in task.statement for title in titles)
    assert task.sheets[0].header[-2:] == ("o1", "o2") and task.sheets[0].rows[0][-2:] == ["0.01", "0.99"]


def test_the_table_is_not_rounded() -> None:
    data = table(["x", "y"], [[1000.123456 + index, 2.000000125 * index**2] for index in range(1, 7)])
    task = run_task(run("linear-regression", data), 1, None, "", False)
    assert task.sheets[0].rows[0][1:] == ["1,001.123456", "2.000000125"]


def test_a_new_row_has_all_of_eight_features() -> None:
    names = [f"f{index}" for index in range(8)]
    rows = [[*("ab"[(row >> index % 4) & 1] for index in range(8)), "pq"[row % 2]] for row in range(16)]
    papers = list_exam_papers(run("decision-tree", table([*names, "y"], rows)), 4)
    texts = [fact.text for questions in papers for part in questions for fact in part.given if fact.label == "New row"]
    assert texts and all(name in text for name in names for text in texts)


def test_no_part_has_truncated_class_counts() -> None:
    data = table(["x", "y"], [[index, "abcdef"[index * 7 % 11 % 6]] for index in range(30)])
    for questions in list_exam_papers(run("decision-tree", data, max_depth=1), 8):
        assert "…" not in " ".join(map(get_printed_text, questions))
