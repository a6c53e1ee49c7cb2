"""Tables with values near the smallest float give a finite page, or a message that names the column."""

import re

import numpy as np
import pytest

from app.scene.portraits import pearson
from tests.support import FOR_ANY_TABLE, text_of, upload

NON_FINITE = re.compile(r"(?<![a-zA-Z])(nan|NaN|inf|Infinity)(?![a-zA-Z]{2})|[MLhv](nan|inf)\b")
ROW_COUNT = 12
MODES = ["step=1", "step=2", "step=3", "step=3.1", "step=last", "mode=predict", "mode=evaluate", "mode=your-turn"]
MODES += ["mode=by-hand", "mode=by-hand&step=2", "mode=working", "mode=compare&step=last"]
MODES += ["mode=evaluate&test_share=0.25&step=last"]
TINY_VALUES = [1e-160, 1e-300, 5e-324]


def create_columns(layout, tiny):
    """Return the columns a, b and y, with multiples of `tiny` where `layout` says."""
    a, b = [i + 1 for i in range(ROW_COUNT)], [i * 7 % 5 + 0.5 * (i % 2) for i in range(ROW_COUNT)]
    tiny_a, tiny_b = ([value * 2 * tiny for value in column] for column in (a, b))
    half, classes = ROW_COUNT // 2, ["pq"[i >= ROW_COUNT // 2] for i in range(ROW_COUNT)]
    return {
        "both features": (tiny_a, tiny_b, classes),
        "one feature": (tiny_a, b, classes),
        "target": (a, b, [x + y for x, y in zip(tiny_a, tiny_b, strict=True)]),
        "one class": (tiny_a[:half] + a[half:], tiny_b[:half] + b[half:], classes),
        "constant": ([tiny] * ROW_COUNT, b, classes),
        "all but one cell": ([*tiny_a[1:], 1], [*tiny_b[1:], 1], classes),
    }[layout]


def upload_columns(client, layout, tiny):
    rows = zip(*create_columns(layout, tiny), strict=True)
    return (
        upload(client, "\n".join(["a,b,y", *(",".join(map(str, row)) for row in rows)])).raise_for_status().json()["id"]
    )


def get_finite_page(client, url):
    response = client.get(url)
    assert response.status_code < 500 and not NON_FINITE.search(response.text), url
    return response


@pytest.mark.parametrize("tiny", TINY_VALUES)
@pytest.mark.parametrize("layout", ["both features", "one feature", "target"])
def test_a_column_that_varies_too_little_is_shown_but_refused_by_name(client, layout, tiny):
    dataset_id = upload_columns(client, layout, tiny)
    assert "Plot of" in get_finite_page(client, f"/data/{dataset_id}").text
    names = ["linear-regression", "decision-tree"] if layout == "target" else [each.id for each in FOR_ANY_TABLE]
    for name in names:
        target = "b&features=a" if name == "linear-regression" and layout != "target" else "y&features=a&features=b"
        response = get_finite_page(client, f"/explore/{name}?dataset={dataset_id}&target={target}")
        column = "y" if layout == "target" else "a"
        assert response.status_code == 422 and f"“{column}” differ by less than 10⁻⁶⁰" in text_of(response), name


def test_the_other_columns_of_such_a_table_can_be_used(client):
    dataset_id = upload_columns(client, "one feature", 1e-300)
    assert get_finite_page(client, f"/explore/pca?dataset={dataset_id}&features=b&step=last").status_code == 200


@pytest.mark.parametrize(("layout", "tiny"), [("both features", 1e-60), ("one class", 1e-160), ("constant", 5e-324)])
@pytest.mark.parametrize("algorithm", FOR_ANY_TABLE)
def test_every_mode_is_finite_where_tiny_values_are_accepted(client, algorithm, layout, tiny):
    url = f"/explore/{algorithm.name}?dataset={upload_columns(client, layout, tiny)}&max_epochs=20&"
    url += "target=b&features=a" if algorithm.name == "linear-regression" else "target=y&features=a&features=b"
    statuses = [get_finite_page(client, f"{url}&{mode}").status_code for mode in MODES]
    assert statuses[0] == 200


@pytest.mark.parametrize(
    ("tiny", "query"),
    [
        (1e-160, "k-means?mode=compare&compare=sweep"),
        (1e-300, "svm?step=3"),
        (5e-324, "linear-regression?features=a&target=b&mode=evaluate&test_share=0.25&step=last"),
    ],
)
def test_figures_are_finite_when_all_rows_but_one_are_tiny(client, tiny, query):
    dataset_id = upload_columns(client, "all but one cell", tiny)
    assert get_finite_page(client, f"/explore/{query}&dataset={dataset_id}").status_code == 200


@pytest.mark.parametrize("scale", ["auto", "none"])
def test_a_polynomial_in_tiny_values_is_refused_before_its_coefficients_overflow(client, scale):
    dataset_id = upload_columns(client, "one feature", 1e-45)
    url = f"/explore/linear-regression?dataset={dataset_id}&features=a&target=b&step=last&scale={scale}"
    assert get_finite_page(client, f"{url}&degree=3").status_code == 200
    assert "“a” are too small to raise" in text_of(get_finite_page(client, f"{url}&degree=9"))


@pytest.mark.parametrize("tiny", TINY_VALUES)
def test_a_correlation_does_not_depend_on_the_unit(tiny):
    a, b = np.array([[1.0, 2, 4, 8], [3, 1, 4, 9]])
    assert pearson(a * tiny, b * tiny) == pytest.approx(np.corrcoef(a, b)[0, 1])
