"""The marks and tries of a round of Your turn, followed through its links and forms."""

import html
import re

import pytest

from app.teaching.rounds import round_of
from tests.support import right_answer, run, text_of

START = "/explore/decision-tree?dataset=play-tennis&mode=your-turn"  # question 1 is the entropy, 0.9403
QUESTIONS = [asked.question for asked in round_of(run("decision-tree", "play-tennis"), 1)]


def follow(client, page, move):
    return client.get(html.unescape(re.search(rf'data-move="{move}" href="([^"]+)"', page.text)[1]))


def submit(client, page, *texts):
    form = re.search(r'<form id="answer.*?</form>', page.text, re.S)[0]
    fields = {name: html.unescape(value) for name, value in re.findall(r'hidden" name="(.*?)" value="(.*?)"', form)}
    answers = {f"answer.{number}": text for number, text in enumerate(texts, 1)}
    return client.get(re.search(r'action="(.*?)"', form)[1], params=fields | answers)


def get_marks_after(client, page):
    return follow(client, page, "next").url.params["marks"]


def test_back_reviews_a_missed_question_and_keeps_the_score(client):
    score = client.get(f"{START}&marks={'r' * 8}wr")
    review = follow(client, follow(client, score, "back"), "back")
    assert "Question 9 of 10" in text_of(review) and "The answer is" in text_of(review)
    assert 'class="answer"' not in review.text
    assert "You got 9 of 10" in text_of(follow(client, follow(client, review, "next"), "next"))


def test_back_from_a_revealed_answer_records_the_miss(client):
    revealed = follow(client, client.get(f"{START}&marks=r"), "next")
    review = follow(client, revealed, "back")
    assert "Question 1 of 10" in text_of(review) and get_marks_after(client, review) == "rw"


def test_back_after_a_first_miss_keeps_the_try_spent(client):
    missed = submit(client, client.get(f"{START}&marks=r"), "77")
    reopened = follow(client, follow(client, missed, "back"), "next")
    assert get_marks_after(client, submit(client, reopened, *right_answer(QUESTIONS[1]))) == "rh"


@pytest.mark.parametrize(
    ("answers", "marks"),
    [
        (["0.5", "0.5", "0.940"], "h"),
        (["0.5", "", "0.5", "0.940"], "h"),
        (["0.9", "0.93", "0.940"], "r"),
        (["0.5", "0.9", "0.940"], "h"),
        (["0.5", "0.6"], "w"),
    ],
)
def test_a_repeated_answer_or_a_near_miss_spends_no_try(client, answers, marks):
    page = client.get(START)
    for answer in answers:
        assert "Give 3 significant digits" in text_of(page)
        page = submit(client, page, answer)
    assert get_marks_after(client, page) == marks


@pytest.mark.parametrize("step", ["0", "3", "2.1", "last"])
def test_a_step_that_names_no_answered_question_shows_the_open_one(client, step):
    page = client.get(f"{START}&marks=rr&step={step}")
    assert "Question 3 of 10" in text_of(page) and 'class="answer"' in page.text


@pytest.mark.parametrize("start", [START, "/data/bank/quiz?about=columns"])
def test_the_links_of_an_embedded_score_may_be_framed(client, start):
    score = client.get(f"{start}&embed=1&marks={'w' * 10}")
    links = re.findall(r'href="(.*?)"', re.search(r'<ul class="further">.*?</ul>', score.text, re.S)[0])
    assert len(links) >= 5
    for link in links:
        page = client.get(html.unescape(link)).raise_for_status()
        assert "frame-ancestors" not in page.headers["Content-Security-Policy"]
