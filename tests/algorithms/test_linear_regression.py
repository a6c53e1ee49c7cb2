from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from tests.support import SAMPLES, answer, needs_samples, numbered, read, run, steps_of, story, table, text_of


def weights(recording):
    model = recording.model.described()
    return [model.intercept, *model.coefficients]


def test_houses_follow_the_lecture():
    recording = run("linear-regression", "houses")
    assert steps_of(recording, "sums")[0].sums.tolist() == [950, 560_000, 77_150_000, 133_900]
    assert weights(recording) == pytest.approx([10_026.67, 505.0385], rel=1e-6)
    assert recording.outcome.r_squared == pytest.approx(0.969128, abs=5e-7)
    assert answer(recording, Size=140)[0].value == pytest.approx(80_732.07, abs=0.005)
    assert story(recording, 3).working[0].text == "8 × 77,150,000 − 950 × 560,000 = 85,200,000"


@pytest.mark.parametrize(
    ("view", "shown"),
    [
        ("mode=working", ["950 560,000 77,150,000 133,900", "10,026.67", "505.0385", "0.969128"]),
        ("step=5", ["171,339,656", "30,000 + 392 × Size", "784,009,600"]),
        ("mode=predict&digits=7", ["80,732.07", "84,880, printed as 85,000"]),
    ],
)
def test_the_page_shows_the_lectures_line_beside_the_computed_one(client, view, shown):
    text = text_of(client.get(f"/explore/linear-regression?{view}"))
    assert [each for each in shown if each not in text] == []


@pytest.mark.parametrize("method", ["formula", "gradient-descent"])
def test_agrees_with_scikit_learn_whatever_the_units(method):
    random = np.random.RandomState(0)
    points = random.normal(size=(5000, 4)) * [1, 1000, 0.01, 5] + [0, 5000, 0, -20]
    target = points @ [2, -0.003, 400, 1] + random.normal(size=5000)
    ours, theirs = (
        run("linear-regression", numbered(points, target), method=method),
        LinearRegression(tol=1e-12).fit(points, target),
    )
    assert ours.outcome.stopped.succeeded
    assert weights(ours) == pytest.approx(
        [theirs.intercept_, *theirs.coef_], rel=1e-9 if method == "formula" else 1e-4, abs=1e-4 * (method != "formula")
    )
    assert ours.outcome.r_squared == pytest.approx(theirs.score(points, target))


def test_a_polynomial_comes_back_in_the_datas_units():
    random = np.random.RandomState(1)
    x = random.uniform(5, 30, 40)
    y = 3 - x + 0.2 * x**2 - 0.01 * x**3 + random.normal(size=40)
    assert weights(run("linear-regression", numbered(x[:, None], y), degree=3)) == pytest.approx(
        np.polyfit(x, y, 3)[::-1]
    )


def test_the_formula_is_accurate_on_badly_conditioned_columns():
    times, values = [1_700_000_000 + second for second in (0, 1, 3, 4, 9)], [3, 4, 9, 10, 25]
    n, sx, sy = 5, sum(times), sum(values)
    slope = Fraction(n * sum(map(int.__mul__, times, values)) - sx * sy, n * sum(t * t for t in times) - sx * sx)
    recording = run("linear-regression", table(["t", "y"], zip(times, values, strict=True)))
    assert weights(recording) == pytest.approx([float((sy - slope * sx) / n), float(slope)], rel=1e-12)
    assert story(recording, 3).working[-1].expression.evaluate() == pytest.approx(float(slope), rel=1e-12)

    random = np.random.RandomState(2)
    first = random.normal(size=200)
    twins = np.column_stack([first, first + 1e-7 * random.normal(size=200)])
    assert weights(run("linear-regression", numbered(twins, twins @ [2, 3] + 1))) == pytest.approx([1, 2, 3], rel=1e-6)


@pytest.mark.parametrize("scale", ["auto", "standard", "none"])
def test_descent_reports_slope_2_and_intercept_5_whatever_the_scaling(scale):
    line = table(["x", "y"], [[10, 25], [20, 45], [30, 65]])
    assert weights(run("linear-regression", line, method="gradient-descent", scale=scale)) == pytest.approx(
        [5, 2], abs=2e-3
    )


def test_too_large_a_rate_diverges_and_says_why():
    recording = run(
        "linear-regression",
        table(["x", "y"], [[1, 3], [2, 5], [3, 7]]),
        method="gradient-descent",
        learning_rate=1,
        scale="none",
    )
    assert recording.outcome.stopped.reason == "diverged" and "rate is too large" in story(recording).text
    assert np.isfinite(weights(recording)).all()


def test_raw_house_sizes_diverge_above_a_rate_of_about_six_hundred_thousandths():
    def reason(rate):
        return run(
            "linear-regression", "houses", method="gradient-descent", scale="none", learning_rate=rate, max_epochs=300
        ).outcome.stopped.reason

    assert (reason(0.000059), reason(0.000061)) == ("limit", "diverged")


@pytest.mark.parametrize("method", ["formula", "gradient-descent"])
def test_identical_features_give_a_fit_and_a_note(method):
    recording = run("linear-regression", table(["a", "b", "y"], [[1, 1, 3.0], [2, 2, 5.0], [4, 4, 9.0]]), method=method)
    assert weights(recording) == pytest.approx([1, 1, 1], abs=1e-4)
    assert "not unique" in recording.outcome.stopped.text


def test_a_column_that_is_constant_once_rows_are_left_out_is_not_used():
    rows = [[1, "u", 3.0], [2, "u", 5.0], [4, "u", 9.0], [5, "v", None]]
    model = run("linear-regression", table(["x", "unit", "y"], rows)).model.described()
    assert model.terms == ["x"] and model.unique


def test_the_first_category_is_the_baseline():
    recording = run("linear-regression", table(["kind", "y"], [["u", 1.5], ["v", 4], ["w", 9], ["u", 2.5]]))
    assert weights(recording) == pytest.approx([2, 2, 7]) and recording.model.described().unique


@needs_samples
@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("Advertising.csv", None),
        ("ex1data1.txt", None),
        ("consumo_cerveja.csv", None),
        ("auto-mpg.data", "Column 1"),
        ("penguins.csv", None),
        ("bank.csv", None),
    ],
)
def test_default_descent_ends_within_one_per_cent_of_the_formula(file, target):
    data = read((SAMPLES / file).read_bytes())
    found, exact = (
        weights(run("linear-regression", data, None, target, method=method))
        for method in ("gradient-descent", "formula")
    )
    assert found == pytest.approx(exact, rel=0.01)
