"""Applying an edit that was made on one version of a table to a later or earlier version."""

from typing import Any

import numpy as np

from app.errors import Refusal
from app.tables.edits import DeleteRow, Edit, SetCells
from app.tables.table import Table


def rebase_edit(edit: Edit, displayed: Table, current: Table) -> Edit:
    """Return `edit`, whose row index and column names refer to `displayed`, with those of `current`.

    Rows are matched by ID, and columns by position, since edits never add, remove or reorder columns.
    """
    names = {old.name: new.name for old, new in zip(displayed.columns, current.columns, strict=False)}
    changes: dict[str, Any] = {}
    if isinstance(edit, SetCells | DeleteRow):
        matches = np.flatnonzero(np.isin(current.row_ids, displayed.row_ids[edit.row : edit.row + 1]))
        if not len(matches):
            raise Refusal(f"Row {edit.row + 1:,} has already been deleted.", "row")
        changes["row"] = int(matches[0])
    if cells := getattr(edit, "cells", None):
        changes["cells"] = {names.get(name, name): cell for name, cell in cells.items()}
    if column := getattr(edit, "column", None):
        changes["column"] = names.get(column, column)
    return edit.model_copy(update=changes)
