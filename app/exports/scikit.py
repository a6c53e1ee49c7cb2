"""scikit-learn's counterpart of each algorithm that has one, with a run's settings."""

from collections.abc import Callable
from dataclasses import dataclass

from app.algorithms.decision_tree.learn import depth_limit
from app.algorithms.fitting import Fit
from app.algorithms.linear_regression.terms import terms_of
from app.algorithms.naive_bayes.learn import STAND_IN_SHARE
from app.algorithms.neural_network.design import Design
from app.errors import Refusal
from app.exports import script_estimators as estimators
from app.exports.script_reports import (
    format_centroids_report,
    format_polynomial_report,
    format_score_report,
    format_weights_report,
)
from app.modelling.descent import Epoch


@dataclass(frozen=True)
class Peer:
    source: str  # such as cluster.KMeans
    arguments: str = ""
    report: str = ""  # code that prints the fitted estimator
    remark: str = ""
    before: str = ""  # a step between preparing and the estimator
    definition: str = ""  # of a subclass called Estimator, to use in its place
    constants: str = ""  # code that `before` or `definition` needs
    has_positive_class: bool = False  # whether the second of two classes is the one that its weights speak for
    scales_target: bool = False

    @property
    def module(self) -> str:
        return self.source.partition(".")[0]

    @property
    def estimator(self) -> str:
        estimator = f"{'Estimator' if self.definition else self.source}({self.arguments})"
        if self.scales_target:
            return f"compose.TransformedTargetRegressor({estimator}, transformer=preprocessing.StandardScaler())"
        return estimator


def unlike(reason: str) -> Refusal:
    return Refusal(f"scikit-learn cannot rebuild this run: {reason}", "format")


def _k_means(fit: Fit) -> Peer:
    settings, start = fit.problem.settings, fit.trace.steps[1]
    if settings.distance != "euclidean":
        raise unlike("its k-means has only straight-line distance.")
    centroids = vars(start)["centroids"].tolist()
    arguments = f"{len(centroids)}, init=np.array({centroids}), n_init=1, tol=0, max_iter={settings.max_iterations}"
    remark = "It starts from the same centroids. A tie, or a cluster that empties, may be settled another way."
    return Peer("cluster.KMeans", arguments, format_centroids_report(fit.problem), remark)


def _tree(fit: Fit) -> Peer:
    problem, settings = fit.problem, fit.problem.settings
    if settings.criterion == "gain-ratio" or settings.min_gain:
        raise unlike("its trees have no gain ratio, and weigh a least gain another way.")
    if settings.categorical_splits == "multiway" and any(len(each.code_of) > 2 for each in problem.features):
        raise unlike("its trees split only in two. Set “Splits on categories” to one against the rest.")
    kind = f"Classifier({settings.criterion!r}" if problem.target.classes else "Regressor('squared_error'"
    name, _, criterion = kind.partition("(")
    depth = depth_limit(problem)
    if depth == 0:
        raise unlike("its trees have a depth of at least 1.")
    arguments = f"criterion={criterion}, max_depth={depth}, min_samples_leaf={settings.min_rows}, random_state=0"
    names = [
        feature.name if feature.numeric else f"{feature.name} = {category}"
        for feature in problem.features
        for category in feature.categories or [""]
    ]
    classes = ", class_names=CLASSES" if problem.target.classes else ""
    return Peer(
        f"tree.DecisionTree{name}",
        arguments,
        f"print(tree.export_text(estimator, feature_names={names!a}{classes}, decimals=4, max_depth=100))",
        "Between splits that tie, it chooses at random.",
    )


def _perceptron(fit: Fit) -> Peer:
    settings, described = fit.problem.settings, fit.model.described()
    epochs = max(unit.epochs for unit in described.perceptrons)
    if settings.at_zero != "mistake" or settings.weights or not epochs:
        raise unlike(
            "its perceptron starts from 0. Set “A score of exactly 0” to be always a mistake, and give no weights."
        )
    if len(described.perceptrons) > 1 and not fit.outcome.stopped.succeeded:
        raise unlike("it would train every class for equally long, and here some did not settle.")
    arguments = f"eta0={settings.learning_rate * settings.error_size}, shuffle=False, tol=None, max_iter={epochs}"
    return Peer("linear_model.Perceptron", arguments, format_weights_report(fit.problem), has_positive_class=True)


def _naive_bayes(fit: Fit) -> Peer:
    settings, kinds = fit.problem.settings, {feature.numeric for feature in fit.problem.features}
    if len(kinds) > 1:
        raise unlike("its naive Bayes takes either numbers or categories. Choose features of one kind.")
    if kinds == {False}:
        definition = estimators.CATEGORICAL_BAYES.format(smooths_zeros=settings.smoothing == "auto")
        report = "print('counts of each feature, by class and category:', estimator.category_count_)"
        return Peer("naive_bayes.CategoricalNB", f"alpha={settings.added or 1e-10}", report, definition=definition)
    definition = estimators.GAUSSIAN_BAYES.format(ddof=int(settings.variance == "sample"), fraction=STAND_IN_SHARE)
    report = "print('means:', estimator.theta_)\nprint('variances:', estimator.var_)"
    return Peer("naive_bayes.GaussianNB", "var_smoothing=0", report, definition=definition)


def _require_the_best_weights(fit: Fit) -> None:
    if not fit.outcome.stopped.succeeded:
        raise unlike(f"it goes straight to the best weights, and this run stopped as “{fit.outcome.stopped.reason}”.")


def _linear(fit: Fit) -> Peer:
    _require_the_best_weights(fit)
    problem, source = fit.problem, "linear_model.LinearRegression"
    if problem.settings.degree == 1:
        return Peer(source, "tol=1e-15", format_weights_report(problem))
    powers = "lambda X: np.column_stack([X[:, column] ** power for column, power in TERMS])"
    return Peer(
        source,
        "tol=1e-15",
        format_polynomial_report(problem),
        before=f"preprocessing.FunctionTransformer({powers})",
        constants=f"TERMS = {terms_of(problem)}  # (input column, power)\n",
    )


def _logistic(fit: Fit) -> Peer:
    _require_the_best_weights(fit)
    settings = fit.problem.settings
    strength = 1 / (settings.l2 * fit.problem.row_count) if settings.l2 else "np.inf"
    is_binary = len(fit.problem.target.classes) == 2
    has_threshold = is_binary and settings.threshold != 0.5
    return Peer(
        "linear_model.LogisticRegression",
        f"C={strength}, tol=1e-10, max_iter=10_000",
        format_weights_report(fit.problem),
        "" if is_binary else "Its intercepts may differ from ours by a constant, which changes no probability.",
        definition=estimators.THRESHOLD.format(threshold=settings.threshold) if has_threshold else "",
        has_positive_class=True,
    )


def _svm(fit: Fit) -> Peer:
    model = fit.model.described()
    if fit.problem.settings.moved:
        raise unlike("some rows have been moved. Clear them, or edit the table itself.")
    kernel = {"linear": "'linear'", "rbf": f"'rbf', gamma={model.gamma}"}.get(model.kernel)
    kernel = kernel or f"'poly', gamma={model.gamma}, degree={model.degree}, coef0=1"
    report = "print('support vectors:', len(estimator.support_))"
    if model.kernel == "linear":
        report += f"\n{format_weights_report(fit.problem)}"
    return Peer("svm.SVC", f"C={model.c or 1e10}, kernel={kernel}, tol=1e-6", report, has_positive_class=True)


def _neighbours(fit: Fit) -> Peer:
    model = fit.model.described()
    name = f"neighbors.KNeighbors{'Classifier' if model.classes else 'Regressor'}"
    # Given None, it predicts each training row from the others.
    report = format_score_report(fit.problem, "leave-one-out", "None", "split(ROWS)[1]", "estimator")
    report = report if model.k < fit.problem.row_count else ""
    return Peer(name, f"{model.k}, metric={model.distance!r}", report, "Ties may be settled another way.")


def _pca(fit: Fit) -> Peer:
    count = len(fit.model.described().components)
    report = (
        "print('components:', estimator.components_)\n"
        "print('variances:', estimator.explained_variance_)\n"
        "print('share of the variance kept:', estimator.explained_variance_ratio_.sum())"
    )
    return Peer("decomposition.PCA", f"{count}, svd_solver='full'", report)


def _network(fit: Fit) -> Peer:
    problem, settings = fit.problem, fit.problem.settings
    is_usual = settings.train_biases and settings.output == "auto" and settings.loss in ("auto", "cross-entropy")
    if (
        not is_usual
        or len(problem.targets) > 1
        or settings.l1
        or settings.squares
        or settings.products
        or settings.sines
    ):
        raise unlike("its network has no extra inputs, L1 penalty, fixed biases, or choice of loss and output.")
    start, epoch_count = vars(fit.trace.steps[1]), sum(isinstance(step, Epoch) for step in fit.trace.steps)
    if not epoch_count:
        raise unlike("its network trains for at least one epoch.")
    descent, design = start["descent"], Design(problem)
    layers = design.network.layers(start["weights"])
    # Its loss for regression is half the mean squared error, so its gradients are half of ours.
    gradient_ratio = 1 if problem.target.classes else 2
    rate = descent.rate * (1 if settings.optimizer == "adam" else gradient_ratio)
    activation = {"sigmoid": "logistic", "linear": "identity"}.get(settings.activation, settings.activation)
    solver = (
        "'adam'"
        if settings.optimizer == "adam"
        else f"'sgd', nesterovs_momentum=False, momentum={0.9 * (settings.optimizer == 'momentum')}"
    )
    arguments = (
        f"\n    hidden_layer_sizes={[len(layer) for layer in layers[:-1]]}, activation={activation!r}, "
        f"solver={solver}, learning_rate_init={rate}, shuffle=False\n"
    )
    source = f"neural_network.MLP{'Classifier' if problem.target.classes else 'Regressor'}"
    definition = estimators.NETWORK.format(
        source=source,
        epoch_count=epoch_count,
        order="np.arange(len(X))"
        if settings.order == "table"
        else f"np.random.RandomState([{settings.seed}, epoch]).permutation(len(X))",
        batch_size=descent.batch_size,
        l2=settings.l2 / gradient_ratio,
        options=", classes=np.arange(len(CLASSES))" if problem.target.classes else "",
    )
    return Peer(
        source,
        arguments,
        remark="It starts from the same weights and takes the same batches. Rounding may grow over a long run.",
        constants=f"START = {[layer.tolist() for layer in layers]}  # by layer and neuron, bias first\n",
        definition=definition,
        has_positive_class=True,
        scales_target=design.scales_targets,
    )


PEERS: dict[str, Callable[[Fit], Peer]] = {
    "k-means": _k_means,
    "decision-tree": _tree,
    "perceptron": _perceptron,
    "naive-bayes": _naive_bayes,
    "linear-regression": _linear,
    "logistic-regression": _logistic,
    "svm": _svm,
    "k-nearest-neighbours": _neighbours,
    "neural-network": _network,
    "pca": _pca,
}


def peer_of(fit: Fit) -> Peer:
    if fit.algorithm.name not in PEERS:
        raise unlike(f"no estimator of its own is known to do what “{fit.algorithm.title}” does here.")
    return PEERS[fit.algorithm.name](fit)
