"""Every algorithm, in the order of the gallery."""

from typing import Any

from app.algorithms.cross_validation import CROSS_VALIDATION
from app.algorithms.domain_adaptation import DOMAIN_ADAPTATION
from app.algorithms.entry import Algorithm
from app.algorithms.k_means import K_MEANS
from app.algorithms.learners import LEARNERS
from app.algorithms.pca import PCA
from app.algorithms.policy_gradient import POLICY_GRADIENT
from app.algorithms.pseudo_labelling import PSEUDO_LABELLING
from app.algorithms.q_learning import Q_LEARNING
from app.errors import NotFound
from app.words import listed, quoted

ALGORITHMS: tuple[Algorithm[Any], ...] = (
    K_MEANS,
    *LEARNERS.values(),
    CROSS_VALIDATION,
    PSEUDO_LABELLING,
    Q_LEARNING,
    POLICY_GRADIENT,
    PCA,
    DOMAIN_ADAPTATION,
)


def algorithm_named(name: str, field: str | None = None) -> Algorithm[Any]:
    for algorithm in ALGORITHMS:
        if algorithm.name == name:
            return algorithm
    names = listed((algorithm.name for algorithm in ALGORITHMS), "or", most=30)
    raise NotFound(f"There is no algorithm {quoted(name)}. Choose {names}.", field)
