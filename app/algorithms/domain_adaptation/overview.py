"""A whole run of domain adaptation at a glance: its timeline, and its working as tables."""

import numpy as np

from app.algorithms.domain_adaptation.alignment import Stage
from app.algorithms.domain_adaptation.domains import domain_column
from app.algorithms.domain_adaptation.settings import Adaptation
from app.algorithms.domain_adaptation.steps import Trial, transfer_of
from app.algorithms.domain_adaptation.transfer import Transfer
from app.algorithms.domain_adaptation.working import STAGE_NAMES, result_text, said
from app.algorithms.entry import Steps
from app.algorithms.shared.sheets import MOST_ROWS, cut_short
from app.algorithms.shared.wrapped_scenes import learner_axes
from app.scene.numbers import number
from app.scene.story import Sheet
from app.scene.timeline import Timeline

MOST_COLUMNS = 8


def timeline(problem: Adaptation, steps: Steps) -> Timeline:
    stages = [STAGE_NAMES[step.stage] for step in steps if isinstance(step, Trial)]
    scores = [step.score.value if isinstance(step, Trial) and step.score else None for step in steps]
    has_classes, is_scored = bool(problem.target.classes), any(score is not None for score in scores)
    chapters, measure = ["Data", "Train", *stages, "Done"], "Share right" if has_classes else "Typical miss"
    return Timeline(chapters, measure, scores, is_higher_better=has_classes if is_scored else None)


def favoured_inputs(problem: Adaptation, steps: Steps) -> list[int]:
    transfer = transfer_of(steps)
    return [*(axis for axis in learner_axes(transfer.fit) if axis in transfer.measured), *transfer.measured]


def sheets(problem: Adaptation, steps: Steps) -> list[Sheet]:
    transfer = transfer_of(steps)
    mixing = _mixing(transfer) if Stage.COVARIANCES in transfer.alignment.stages else []
    return [_moments(transfer), *mixing, *(_rows(transfer, step) for step in steps if isinstance(step, Trial))]


def _moments(transfer: Transfer) -> Sheet:
    alignment, names = transfer.alignment, (transfer.source.title, transfer.second.title)
    source, second = alignment.source, alignment.second
    numbers = [source.means, second.means, alignment.shifts, source.deviations, second.deviations, alignment.factors]
    rows = [[name, *map(number, row)] for name, row in zip(transfer.measured_names, np.transpose(numbers), strict=True)]
    header = (*(f"Mean, {name}" for name in names), "Shift", *(f"Deviation, {name}" for name in names), "Factor")
    return Sheet("Means and spreads", ("Feature", *header), rows, note="Deviations divide by n − 1.")


def _some_features(count: int) -> str:
    return cut_short(MOST_COLUMNS, count, "features")


def _mixing(transfer: Transfer) -> list[Sheet]:
    alignment, source, second = transfer.alignment, transfer.source.title, transfer.second.title
    names = [transfer.measured_names[feature] for feature in alignment.varying[:MOST_COLUMNS]]
    matrices = [
        (f"Correlations in {source}", alignment.correlations[0]),
        (f"Correlations in {second}", alignment.correlations[1]),
        (f"The square root of {source}’s correlations", alignment.roots[0]),
        (f"The inverse square root of {second}’s correlations", alignment.roots[1]),
        ("Their product: each new standard score as a mix of the old", alignment.mixing),
    ]
    return [
        Sheet(
            title,
            ("Feature", *names),
            [[name, *map(number, row[:MOST_COLUMNS])] for name, row in zip(names, matrix, strict=False)],
            note=_some_features(len(matrix)).strip(),
        )
        for title, matrix in matrices
    ]


def _rows(transfer: Transfer, step: Trial) -> Sheet:
    count, names = len(transfer.second.rows), transfer.measured_names
    tried = [step.try_row(turn) for turn in range(min(count, MOST_ROWS))]
    rows = [
        [
            transfer.problem.row_name(each.row),
            *map(number, each.values[:MOST_COLUMNS]),
            said(each.answer),
            said(each.label),
        ]
        for each in tried
    ]
    header = ("Row", *names[:MOST_COLUMNS], "Answer", "Label")
    right = frozenset((turn, len(header) - 2) for turn, each in enumerate(tried) if each.answer == each.label)
    note = f"{result_text(step.score).capitalize()}." if step.score else "With no labels, no score can be given."
    note += cut_short(len(rows), count, "rows") + _some_features(len(names))
    title = f"with its {step.stage.name.lower()} aligned" if step.stage else "as measured"
    return Sheet(f"{transfer.second.title}, {title}", header, rows, right, note)


def on_paper(problem: Adaptation, table: Sheet) -> Sheet:
    column = domain_column(problem.table, problem.settings.domain)
    names = ["" if cell is None else str(cell) for cell in column.cells(0, problem.table.row_count)]
    rows = [[*cells, names[row]] for cells, row in zip(table.rows, problem.rows, strict=True)]
    return Sheet("", (*table.header, column.name), rows)
