"""Which labels the learner is given."""

import numpy as np

from app.algorithms.pseudo_labelling.settings import Pseudo
from app.arrays import Integers
from app.errors import Refusal
from app.modelling.split import held_out_mask
from app.tables.table import Table
from app.words import quoted

NO_LABEL = -1
USUAL_ROWS_KEPT = 3  # for each class: fewer say little about its spread


def hidden_share(problem: Pseudo) -> float:
    if problem.settings.hide_share is not None:
        return problem.settings.hide_share
    if (problem.target.codes == NO_LABEL).any():
        return 0
    kept = USUAL_ROWS_KEPT * len(problem.target.classes) / problem.row_count
    return round(1 - min(max(kept, 0.1), 0.4), 2)


def given_labels(problem: Pseudo) -> Integers:
    """Each row's class, or NO_LABEL where it has none or that is hidden. Every class keeps a row."""
    labels, name = problem.target.codes.copy(), quoted(problem.target.name)
    labelled = np.flatnonzero(labels != NO_LABEL)
    if share := hidden_share(problem):
        if len(labelled) == len(problem.target.classes):
            raise Refusal(
                f"Each class of {name} has only one labelled row, so no label can be hidden. Label more rows.",
                "hide_share",
            )
        labels[labelled[held_out_mask(labels[labelled], share, problem.settings.seed)]] = NO_LABEL
    elif len(labelled) == problem.row_count:
        raise Refusal(
            f"Every row has a value for {name}, so none is left to label. Hide a share of them, such as 0.9.",
            "hide_share",
        )
    return labels


def misfit(table: Table) -> str:
    """An empty column is never offered as the target, so this is where it gets its sentence."""
    empty = [column for column in table.columns if column.missing == table.row_count]
    if empty and not any(column.holds_classes and column.distinct for column in table.columns if not column.names_rows):
        return f"No row has a value for {quoted(empty[-1].name)}, so there is nothing to learn from. Label a few."
    return ""
