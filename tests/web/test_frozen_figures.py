"""A story beside a figure that does not respond gives no instruction to drag or click."""

import pytest

from tests.support import text_of


@pytest.mark.parametrize(
    ("url", "is_interactive"),
    [
        ("/explore/k-means?dataset=fruit&k=3&step=2", True),
        ("/lessons/classical-methods?stop=26&click=2", False),
        ("/lessons/machine-learning?stop=7&click=2", False),
    ],
)
def test_only_an_interactive_figure_is_to_be_dragged(client, url, is_interactive):
    text = text_of(client.get(url))
    assert "guess at a cluster’s centre" in text and ("Drag one" in text) == is_interactive
