"""A short script that rebuilds a run's result with scikit-learn.

A person's text reaches it only through `ascii`, which writes a literal.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from app.algorithms.fitting import Fit, HandsOver
from app.exports.scikit import PEERS, Peer, peer_of, unlike
from app.exports.script_reports import format_score_report
from app.modelling.problem import MISSING, Problem
from app.tables.table import plain_number


def has_script(algorithm: str) -> bool:
    return algorithm in PEERS | _WRAPPED


def as_script(fit: Fit) -> str:
    learner = fit.outcome.fit if isinstance(fit.outcome, HandsOver) and fit.algorithm.name in _WRAPPED else fit
    peer, use = peer_of(learner), _WRAPPED.get(fit.algorithm.name, _fitted)
    lines = [*_opening(fit, peer), *_model(learner.problem, peer), *use(fit, peer)]
    return "\n".join(lines) + "\n"


def _opening(fit: Fit, peer: Peer) -> Iterator[str]:
    problem = fit.problem
    yield (
        f'"""{fit.algorithm.title} with scikit-learn, on the rows that Chalktrace used.\n{peer.remark}'.strip()
        + '"""\n'
    )
    modules = ["compose", peer.module, "pipeline", "preprocessing", *["metrics"] * bool(problem.targets)]
    yield "import numpy as np"
    yield f"from sklearn import {', '.join(sorted(modules))}\n"
    yield f"COLUMNS = {[each.name for each in problem.features] + [each.name for each in problem.targets]!a}"
    yield f"ROWS = {_literal(problem)}"
    if problem.held_out:
        yield f"TEST_ROWS = {_literal(problem.held_out)}"
    if not problem.targets:
        yield "\n\ndef split(rows):\n    return np.array(rows, dtype=object), None\n\n"
        return
    target = "row[-1]"
    if problem.target.classes:
        target = "CLASSES.index(row[-1]) if row[-1] in CLASSES else -1"
        classes = [problem.target.labels[code] for code in _order_classes(problem, peer)]
        yield f"CLASSES = {classes!a}  # the model takes and gives indices into this list"
    yield "\n\ndef split(rows):"
    yield f"    return np.array([row[:-1] for row in rows], dtype=object), np.array([{target} for row in rows])\n\n"


def _order_classes(problem: Problem[Any], peer: Peer) -> list[int]:
    """Return the class codes in the script's order, which decides ties and the sign of the weights."""
    target = problem.target
    if peer.has_positive_class and len(target.classes) == 2:
        return [1 - target.positive, target.positive]
    return list(range(len(target.classes)))


def _model(problem: Problem[Any], peer: Peer) -> Iterator[str]:
    yield from [peer.constants + "\n" * bool(peer.definition)] if peer.constants else ()
    yield f"{peer.definition}prepare = compose.make_column_transformer("
    yield from (f"    ({step})," for step in _preparing(problem, is_counted="CategoricalNB" in peer.source))
    yield f"    sparse_threshold=0,\n)\nestimator = {peer.estimator}"
    steps = [
        "prepare",
        "preprocessing.FunctionTransformer(np.float64)",
        *[peer.before] * bool(peer.before),
        "estimator",
    ]
    yield f"model = pipeline.make_pipeline({', '.join(steps)})"


def _fitted(fit: Fit, peer: Peer) -> Iterator[str]:
    problem = fit.problem
    yield "model.fit(*split(ROWS))\n"
    yield from [peer.report] if peer.report else ()
    for rows, label in (("ROWS", "training"), ("TEST_ROWS", "test"))[: len(problem.targets) + bool(problem.held_out)]:
        yield format_score_report(problem, label, f"split({rows})[0]", f"split({rows})[1]")


def _validated(fit: Fit, peer: Peer) -> Iterator[str]:
    """For the best value of a sweep."""
    scoring, sign = ("accuracy", "") if fit.problem.target.classes else ("neg_root_mean_squared_error", "-")
    measure = "accuracy" if fit.problem.target.classes else "RMSE"
    yield "\nfrom sklearn.model_selection import PredefinedSplit, cross_val_score\n"
    yield "# A setting that Chalktrace derives from the rows, such as the epochs, has here its value for all rows."
    yield f"folds = PredefinedSplit({fit.model.described().folds.tolist()})"
    yield f"scores = {sign}cross_val_score(model, *split(ROWS), cv=folds, scoring={scoring!r})"
    yield f"print('{measure} of each fold:', scores)\nprint('mean {measure}:', scores.mean())"


def _self_trained(fit: Fit, peer: Peer) -> Iterator[str]:
    problem, settings, ledger = fit.problem, fit.problem.settings, vars(fit.trace.steps[1])["ledger"]
    if not all(feature.numeric for feature in problem.features):
        raise unlike("its self-training takes only numbers. Choose numeric features.")
    yield "\nfrom sklearn.semi_supervised import SelfTrainingClassifier\n"
    order = _order_classes(problem, peer)
    given = [order.index(code) if code in order else -1 for code in ledger.given.tolist()]
    yield f"GIVEN = {given}  # each row's class, or -1 where it has no label"
    yield f"model = SelfTrainingClassifier(model, threshold={settings.threshold}, max_iter={settings.max_rounds})"
    yield "model.fit(split(ROWS)[0].astype(float), GIVEN)"
    yield "print('adopted:', (model.labeled_iter_ > 0).sum())\nprint('labels:', model.transduction_)"
    if len(ledger.hidden):
        yield "X, y = split(ROWS)\nis_hidden = (np.array(GIVEN) == -1) & (y != -1)"
        yield format_score_report(problem, "hidden rows", "X[is_hidden].astype(float)", "y[is_hidden]")


_WRAPPED = {"cross-validation": _validated, "pseudo-labelling": _self_trained}


def _preparing(problem: Problem[Any], is_counted: bool) -> Iterator[str]:
    for is_numeric, group in groupby(range(len(problem.features)), lambda index: problem.features[index].numeric):
        places = list(group)
        if is_numeric:
            yield f"{'preprocessing.StandardScaler()' if problem.scaled else repr('passthrough')}, {places}"
        elif is_counted:
            yield f"preprocessing.OrdinalEncoder(handle_unknown='use_encoded_value', unknown_value=-1), {places}"
        else:
            categories = [_list_encoded_categories(problem, index) for index in places]
            yield f"preprocessing.OneHotEncoder(categories={categories!a}, handle_unknown='ignore'), {places}"


def _list_encoded_categories(problem: Problem[Any], feature_index: int) -> list[str]:
    """Return the categories that get a column. A regression's baseline category has none."""
    codes = {column.category for column in problem.inputs if column.feature == feature_index}
    return [name for name, code in problem.features[feature_index].code_of.items() if code in codes or None in codes]


def _literal(problem: Problem[Any]) -> str:
    def cells(name: str) -> list[Any]:
        column = problem.table.column(name)
        found = (column.cell(row) for row in problem.rows.tolist())
        return [MISSING if cell is None else cell for cell in found]

    columns = [cells(feature.name) for feature in problem.features]
    for target in problem.targets:
        labels = (
            np.array([*target.labels, None], dtype=object)[target.codes]
            if target.classes
            else map(plain_number, target.values.tolist())
        )
        columns.append(list(labels))
    return "[\n" + "".join(f"    {list(row)!a},\n" for row in zip(*columns, strict=True)) + "]"
