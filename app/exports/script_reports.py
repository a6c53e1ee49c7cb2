"""Script fragments that print a fitted `estimator` in the units and order that the page uses."""

from typing import Any

from app.modelling.problem import Problem

_POLYNOMIAL_WEIGHTS = """weights = np.array([estimator.intercept_, *np.zeros(len(TERMS))])
for (column, power), weight in zip(TERMS, estimator.coef_):
    term = weight * (np.polynomial.Polynomial([-means[column], 1]) / scales[column]) ** power
    for lower_power, coefficient in enumerate(term.coef):
        weights[TERMS.index((column, lower_power)) + 1 if lower_power else 0] += coefficient
print('weights, intercept first:', weights)"""


def _format_scaling(problem: Problem[Any]) -> str:
    """Return code that sets `means` and `scales`, each with an entry per input column."""
    count = len(problem.inputs)
    numeric_features = [index for index, feature in enumerate(problem.features) if feature.numeric]
    return (
        f"means, scales = np.zeros({count}), np.ones({count})  # to undo the standardisation\n"
        f"scaler = preprocessing.StandardScaler().fit(split(ROWS)[0][:, {numeric_features}])\n"
        f"means[{problem.numeric_inputs}], scales[{problem.numeric_inputs}] = scaler.mean_, scaler.scale_\n"
    )


def format_centroids_report(problem: Problem[Any]) -> str:
    conversion, units = (" * scales + means", " of the standardised rows") if problem.scaled else ("", "")
    return (
        f"{_format_scaling(problem) if problem.scaled else ''}"
        f"print('centroids:', estimator.cluster_centers_{conversion})\n"
        "print('cluster sizes:', np.bincount(estimator.labels_))\n"
        f"print('squared error{units}:', estimator.inertia_)"
    )


def format_weights_report(problem: Problem[Any]) -> str:
    """For a linear model: a row of weights, or one per class or pair of classes."""
    conversion = f"{_format_scaling(problem)}slopes = slopes / scales\nintercepts = intercepts - slopes @ means\n"
    return (
        "intercepts, slopes = np.atleast_1d(estimator.intercept_), np.atleast_2d(estimator.coef_)\n"
        f"{conversion if problem.scaled else ''}"
        "print('weights, intercept first:', np.column_stack([intercepts, slopes]))"
    )


def format_polynomial_report(problem: Problem[Any]) -> str:
    """For a linear model on `TERMS`, a list of (input column, power)."""
    return _format_scaling(problem) + _POLYNOMIAL_WEIGHTS if problem.scaled else format_weights_report(problem)


def format_score_report(problem: Problem[Any], label: str, inputs: str, targets: str, model: str = "model") -> str:
    """Return code that scores `model` on `inputs` against `targets`, all three being Python expressions."""
    measures = (
        {"accuracy": "accuracy_score"}
        if problem.target.classes
        else {"R squared": "r2_score", "RMSE": "root_mean_squared_error"}
    )
    prints = (f"print('{label} {name}:', metrics.{function}(actual, predicted))" for name, function in measures.items())
    return "\n".join([f"actual, predicted = {targets}, {model}.predict({inputs})", *prints])
