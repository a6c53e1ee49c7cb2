"""The questions of cross-validation, pseudo-labelling and domain adaptation."""

from tests.support import run
from tests.teaching.answering import asked, remark_on, verdict_on

NEIGHBOURS = {"learner": "k-nearest-neighbours"}


def test_cross_validation_names_the_slips_with_accuracy():
    recording = run("cross-validation", "fruit", sweep="max_depth")
    fold, mean = asked(recording, "Depth 1: what is the accuracy"), asked(recording, "Depth 1: what is the cross")
    assert verdict_on(fold, "10/19").is_right
    assert "gets wrong" in remark_on(fold, "9/19")
    assert "as a share" in remark_on(fold, 10)
    assert "whole table" in remark_on(fold, "10/92")
    assert "total" in remark_on(mean, 5 * mean.blanks[0].value)


def test_cross_validation_names_the_slips_with_errors():
    recording = run("cross-validation", "crime", learner="linear-regression", sweep="degree")
    fold, best = asked(recording, "on fold 1"), asked(recording, "should be chosen")
    assert "root is still" in remark_on(fold, fold.blanks[0].value ** 2)
    assert "root of the total" in remark_on(fold, fold.blanks[0].value * 5**0.5)
    assert "training rows" in remark_on(best, best.options[-1].text)


def test_a_guess_that_only_equals_the_threshold_stays_grey():
    recording = run("pseudo-labelling", "foods", **NEIGHBOURS, **{"learner.k": 2}, seed=76)
    assert verdict_on(asked(recording, "becomes of Cheese"), "Labelled Proteins").is_right
    assert "stay grey" in remark_on(
        asked(recording, "2: how many"), recording.trace.steps[7].waiting - recording.trace.steps[7].adopted
    )
    assert "given too" in remark_on(asked(recording, "1: what share"), "11/15")
    level = asked(
        run("pseudo-labelling", "and", **NEIGHBOURS, **{"learner.k": 2}, threshold=0.5, hide_share=0.5), "becomes of"
    )
    assert verdict_on(level, "It stays grey").is_right
    assert any("only equals" in option.slip for option in level.options)


def test_domain_adaptation_names_its_slips():
    recording = run("domain-adaptation", "orchards-small")
    shift, factor = asked(recording, "every Length"), asked(recording, "factor is Length")
    assert verdict_on(shift, -6).is_right and "wrong way round" in remark_on(shift, 6)
    assert "upside down" in remark_on(factor, 0.5)
    assert "variances" in remark_on(factor, 4)
    assert "wrong way" in remark_on(asked(recording, "means match, what is the Length of the new row"), 18)
    assert "gap from the mean" in remark_on(asked(recording, "spreads match, what is the Length of Row 12"), 17)
