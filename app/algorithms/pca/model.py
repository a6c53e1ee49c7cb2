"""The result of PCA, and how it projects and rebuilds a new row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from app.algorithms.pca.analysis import Analysis, Pca, analysis_of
from app.algorithms.pca.steps import CentreRow, ProjectRow, rebuild_row
from app.arrays import Matrix, Vector
from app.modelling.query import Query
from app.modelling.steps import Answer, Outcome
from app.trace.step import Step, state


@state
class Reduced(Outcome):
    kind = "done"
    components: int
    share: float  # of the variance, that they keep

    def model(self, problem: Pca, steps: tuple[Step, ...]) -> Projection:
        return Projection(problem, analysis_of(problem))


@state
class Scores(Answer):
    rebuilt: Vector  # in the data's units


@dataclass(frozen=True)
class PcaModel:
    """A row's scores are ((row − means) / scales) · components."""

    features: list[str]
    means: Vector
    scales: Vector  # 1 where a column is not standardised
    components: Matrix  # a row of loadings for each
    explained_variance: Vector
    explained_variance_ratio: Vector


@dataclass(frozen=True)
class Projection:
    problem: Pca
    analysis: Analysis

    def predict(self, matrix: Matrix) -> Matrix:
        return self.analysis.scores(matrix)

    def answer(self, query: Query) -> Iterator[Step]:
        means, scores = self.analysis.means, self.predict(query.point[None])[0]
        yield CentreRow(None, means, query.point - means)
        yield ProjectRow(None, scores)
        yield (row := rebuild_row(self.analysis, query.point, scores))
        yield Scores(scores.tolist(), None, self.in_data_units(row.rebuilt))

    def in_data_units(self, point: Vector) -> Vector:
        return self.problem.centres + self.problem.spreads * point

    def described(self) -> PcaModel:
        analysis, kept = self.analysis, self.analysis.kept
        return PcaModel(
            [column.name for column in self.problem.inputs],
            self.in_data_units(analysis.means),
            self.problem.spreads,
            analysis.components,
            analysis.variances[:kept],
            analysis.shares[:kept],
        )
