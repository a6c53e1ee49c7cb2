"""Hard cases that hold for every algorithm."""

import re

import pytest

from app.scene.layout import Room, arrange
from app.scene.palette import colour
from tests.support import FOR_ANY_TABLE, SAMPLES, needs_samples, read, run, table


def picture(recording, axes):
    moment = recording.training().moment((len(recording.trace.steps),), axes)
    return arrange(recording.algorithm.draw(moment), Room(1200, 800)).svg()


@needs_samples
@pytest.mark.parametrize("algorithm", FOR_ANY_TABLE)
def test_rows_with_missing_categories_are_all_used(algorithm):
    assert run(algorithm.name, read((SAMPLES / "vote.arff").read_bytes())).problem.row_count == 435


@pytest.mark.parametrize("algorithm", FOR_ANY_TABLE)
def test_the_same_column_on_both_axes_draws(algorithm):
    recording = run(algorithm.name, "iris")
    assert picture(recording, recording.axes("Petal length", "Petal length")).count('data-key="row-149"') >= 1


@pytest.mark.parametrize("name", ["decision-tree", "perceptron"])
def test_twelve_classes_have_one_colour_each_in_points_and_legend(name):
    labels = [f"kind {letter}" for letter in "mazbycxdwevf"]
    recording = run(name, table(["a", "b", "y"], [[i % 12 + i / 99, i % 12 % 5, labels[i % 12]] for i in range(24)]))
    svg = picture(recording, recording.axes())
    legend = {label: fill for fill, label in re.findall(r'fill="(#\w+)"/><text[^>]*>(kind \w)</text></g>', svg)}
    dots = {int(row): fill for fill, row in re.findall(r'fill="(#\w+)" data-key="row-(\d+)"', svg)}
    assert legend == {label: colour(tone) for tone, label in enumerate(labels)} and len(set(legend.values())) == 12
    assert dots == {row: legend[labels[row % 12]] for row in range(24)}
